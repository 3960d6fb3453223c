// A page's links, and what it says about itself.

import { shorten, squash } from "../core/text.js";
import { addressOf } from "../dom/addresses.js";
import { attr, documentElementOf, tagOf, titleOf } from "../dom/nodes.js";
import { selectIn } from "../dom/tree.js";
import { hasArea } from "../dom/visibility.js";
import { walkDrawn } from "../locate/drawn.js";
import { refOf } from "../locate/refs.js";
import { readingRootOf } from "../locate/targets.js";
import { holdsKey } from "../secrets/redact.js";
import { markedNameOf } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */

/** Only names known to describe a page are read: the rest is where sites keep tokens. */
const DESCRIPTIVE_META =
  /^(description|author|keywords|generator|robots|application-name|copyright|date|(og|twitter|article|book|product|music|video|profile):.+|(dc|dcterms)\..+|citation_.+)$/;
const SECRET_META = /token|csrf|xsrf|nonce|secret|session|passw|signature|(^|[^a-z]|api)(key|auth|sid|jwt)([^a-z]|$)/;
/** A longer value is data, not a description. */
const MAX_META_LENGTH = 4096;

/** @type {Operations} */
export const operations = {
  links: ({ target }, request) => {
    /** @type {{ref: unknown, text: string, url: string}[]} */
    const links = [];
    const seen = new Set();
    walkDrawn(readingRootOf(request, target), {
      enter({ element, shown }) {
        const url = shown && tagOf(element) === "a" ? addressOf(element) : "";
        if (!url) return true;
        const text = markedNameOf(element, "link");
        const key = `${url} ${text}`;
        if (!seen.has(key) && (text || hasArea(element))) {
          seen.add(key);
          links.push({ ref: refOf(request, element), text, url });
        }
        return true;
      },
    });
    return links;
  },

  meta: () => {
    /** @type {{name: string, content: string}[]} */
    const tags = [];
    /** @param {string} name @param {string | null} value */
    const add = (name, value) => {
      const content = squash(value ?? "");
      if (content && content.length <= MAX_META_LENGTH && !holdsKey(content)) tags.push({ name, content });
    };
    for (const link of selectIn(document, "link[rel~=canonical i]")) add("canonical", addressOf(link));
    for (const meta of selectIn(document, "meta[content]")) {
      const name = (attr(meta, "property") ?? attr(meta, "name") ?? "").trim().toLowerCase();
      if (/^[\w:.-]{1,64}$/.test(name) && DESCRIPTIVE_META.test(name) && !SECRET_META.test(name))
        add(name, attr(meta, "content"));
    }
    for (const link of selectIn(document, "link[rel~=alternate i]:is([type*=rss i], [type*=atom i])"))
      add("feed", addressOf(link));
    const lang = attr(documentElementOf(document), "lang") ?? "";
    return { title: shorten(squash(titleOf(document)), MAX_META_LENGTH), lang: /^[\w-]{1,35}$/.test(lang) ? lang : "", tags };
  },
};
