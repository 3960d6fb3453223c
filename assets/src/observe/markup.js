// Attributes and HTML, without secrets.

import { fieldValueOf } from "../aria/controls.js";
import { indicator } from "../change/indicator.js";
import {
  attr,
  attributeNamesOf,
  firstChildOf,
  isElement,
  isSelect,
  isText,
  nextSiblingOf,
  rawTextOf,
  shadowOf,
  tagOf,
} from "../dom/nodes.js";
import { closestOf, selectDeep } from "../dom/tree.js";
import { HOVER_MARK } from "../input/hover.js";
import { assembled, echoedSecrets, piecesWithoutSecrets, withoutOwnSecrets, withoutSecrets } from "../secrets/echoes.js";
import { labelledSecretsIn } from "../secrets/labelled.js";
import { REDACTED, redactBody } from "../secrets/redact.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";

/** Attributes that can hold a sensitive control's value; the others describe it. */
const DESCRIPTIVE_ATTRIBUTE =
  /^(id|class|name|type|role|style|for|form|placeholder|autocomplete|inputmode|required|disabled|readonly|hidden|(min|max)length|pattern|accept|multiple|tabindex|contenteditable|data-testid|aria-(label|labelledby|describedby|invalid|required|hidden))$/;
const SECRET_ATTRIBUTE_NAME = /token|secret|passw|csrf|xsrf|nonce|api-?key|sess(ion|key)|authoriz/i;
/** Longer data is withheld whole, as searching it would take too long. */
const MAX_DATA_LENGTH = 200_000;

/** @param {Element} element @param {string} name */
export function isWithheldAttribute(element, name) {
  if (tagOf(element) === "meta" && /^(content|value)$/.test(name))
    return ["name", "property", "http-equiv", "itemprop", "id"].some((key) =>
      SECRET_ATTRIBUTE_NAME.test(attr(element, key) ?? ""),
    );
  if (SECRET_ATTRIBUTE_NAME.test(name) || name === "srcdoc") return true;
  // The button beside a masked secret has all of it.
  if (/clipboard|copy/.test(name) && /[•●*]{4}/.test(rawTextOf(element.parentElement ?? element))) return true;
  const select = tagOf(element) === "option" && closestOf(element, isSelect);
  if (select) return name === "selected" && !!sensitiveKindOf(select);
  if (DESCRIPTIVE_ATTRIBUTE.test(name)) return false;
  // A web component may reflect the value of the field inside it.
  const inner = shadowOf(element) ? selectDeep(element, "input, textarea") : [];
  return [element, ...inner].some((control) => {
    if (!sensitiveKindOf(control)) return false;
    const value = fieldValueOf(control);
    return /value|^title$/.test(name) || (value.length >= 3 && (attr(element, name) ?? "").includes(value));
  });
}

/** An attribute's value without secrets, such as the tokens in its JSON or script. @param {Element} element @param {string} name */
export function shownAttributeOf(element, name) {
  const value = attr(element, name);
  labelledSecretsIn(element); // a copy button repeats one in an attribute
  if (isWithheldAttribute(element, name.toLowerCase())) return REDACTED;
  const shown = value && withoutSecrets(value, echoedSecrets());
  return !shown || (/^(style|class|d|href|src)$/.test(name) && !shown.startsWith("javascript:"))
    ? shown
    : withoutData(shown, /[{(]|":|=["']/);
}

/** @param {string} text @param {RegExp} isData */
function withoutData(text, isData) {
  if (!isData.test(text)) return text;
  return text.length > MAX_DATA_LENGTH ? REDACTED : redactBody(text);
}

/** @param {string} text */
function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** An element's HTML without secrets or scripts. @param {Element} root */
export function safeHTMLOf(root) {
  /** The tags before each text, and after the last. */
  const tags = [""];
  /** @type {string[]} */
  const texts = [];
  /** @param {string} html */
  const add = (html) => tags.push(tags.pop() + html);
  /** @param {Element} element */
  const write = (element) => {
    const tag = tagOf(element);
    add(`<${tag}`);
    for (const name of attributeNamesOf(element)) {
      if (name === HOVER_MARK || (name === "selected" && isWithheldAttribute(element, name))) continue;
      add(` ${name}="${escaped(shownAttributeOf(element, name) ?? "").replaceAll('"', "&quot;")}"`);
    }
    add(">");
    if (/^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/.test(tag)) return;
    // Scripts and noscript hold tokens as plain text.
    const isWithheld = tag === "script" || tag === "noscript" || (!isSelect(element) && sensitiveKindOf(element));
    if (isWithheld) add(REDACTED);
    for (let child = isWithheld ? null : firstChildOf(element); child; child = nextSiblingOf(child)) {
      if (isElement(child) && child !== indicator) write(child);
      if (!isText(child)) continue;
      texts.push(withoutOwnSecrets(child.data, element));
      tags.push("");
    }
    add(`</${tag}>`);
  };
  write(root);
  const redacted = piecesWithoutSecrets(texts).map((text) => escaped(withoutData(text, /^\s*[{[][\s{[]*"/)));
  return assembled(tags.map((html, index) => html + (redacted[index] ?? "")).join(""));
}
