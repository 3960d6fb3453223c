// A target for an element that will name it on another day too.

import { isField } from "../aria/controls.js";
import { roleOf } from "../aria/roles.js";
import { quoted, squash } from "../core/text.js";
import { attr, tagOf } from "../dom/nodes.js";
import { ancestorsOf } from "../dom/tree.js";
import { captionOf, GENERATED_ID, hintOf } from "../locate/hints.js";
import { durableSelectorOf } from "../locate/selectors.js";
import { findAll } from "../locate/targets.js";
import { nameOf, visibleTextOf } from "../secrets/shown.js";

/** @import { PageRequest, Step } from "../core/request.js" */

const MAX_LOCATOR_TEXT = 80;
/** How many of the elements around one are tried as its scope. */
const MAX_SCOPES = 12;
/** These come and go, or are made anew by each build of a site. */
const FLEETING_CLASS = /active|current|selected|focus|hover|open|odd|even|first|last|^(css|sc|jsx|svelte)-|\d/i;

/** A step, as written and as parsed. @typedef {{source: string, step: Step}} Way */

/** @param {string} engine @param {string | null} value @returns {Way[]} */
function byText(engine, value) {
  const text = squash(value ?? "");
  if (!text || text.length > MAX_LOCATOR_TEXT) return [];
  return [{ source: `${engine}=${quoted(text)}`, step: { engine, text: { kind: "exact", value: text } } }];
}

/** @param {string} css @returns {Way} */
const byCSS = (css) => ({ source: css, step: { engine: "css", value: css } });

/** From the most telling to the least. @param {Element} element @returns {Way[]} */
function waysTo(element) {
  const role = roleOf(element);
  const tag = CSS.escape(tagOf(element));
  const byRole = byText("name", /^(generic|none)$/.test(role) ? "" : nameOf(element, role)).map(({ source, step }) => ({
    source: `role=${role}[${source}]`,
    step: { ...step, engine: "role", value: role },
  }));
  const classes = (attr(element, "class") ?? "")
    .split(/\s+/)
    .filter((name) => name && !FLEETING_CLASS.test(name) && !GENERATED_ID.test(name));
  const name = attr(element, "name");
  // A list's text is that of today's records.
  const text = /^(table|grid|treegrid|list|feed)$/.test(role) || tag === "table" ? "" : visibleTextOf(element);
  return [
    ...byRole,
    ...byText("placeholder", attr(element, "placeholder")),
    ...(isField(element) ? byText("label", hintOf(element)) : byText("text", text)),
    ...(name && !/[\n\r\f]/.test(name) ? [byCSS(`${tag}[name=${quoted(name)}]`)] : []),
    ...classes.map((word) => byCSS(`${tag}.${CSS.escape(word)}`)),
    byCSS(tag),
  ];
}

/** @param {PageRequest} request @param {Element} element @returns {string} "" if only its position tells it from others */
function selectorOf(request, element) {
  /** @param {Way[]} ways @param {Element} wanted @param {Element} [scope] */
  const firstOf = (ways, wanted, scope) =>
    ways.find(({ step }) => {
      const found = findAll(request, { steps: [step] }, false, scope);
      return found.length === 1 && found[0] === wanted;
    })?.source;
  const ways = waysTo(element);
  // A bare tag says too little of a control, unless its scope says the rest.
  const own = durableSelectorOf(element) || firstOf(tagOf(element) === "table" ? ways : ways.slice(0, -1), element);
  if (own) return own;
  for (const scope of ancestorsOf(element).slice(0, MAX_SCOPES)) {
    const inner = firstOf(ways, element, scope);
    if (!inner) break;
    const outer =
      durableSelectorOf(scope) ||
      firstOf(
        waysTo(scope).filter(({ step }) => step.engine !== "text"),
        scope,
      );
    if (outer) return `${outer} >> ${inner}`;
  }
  return "";
}

/** @param {PageRequest} request @param {Element} element */
export function locatorOf(request, element) {
  const role = roleOf(element);
  const name = nameOf(element, role) || (isField(element) ? hintOf(element) : captionOf(element)) || attr(element, "name") || "";
  return { selector: selectorOf(request, element), role, name: name.length > 4 * MAX_LOCATOR_TEXT ? "" : squash(name) };
}
