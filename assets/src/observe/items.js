// The items of a list that is no table, and the fields that `extract` takes from each.

import { isField } from "../aria/controls.js";
import { squash } from "../core/text.js";
import { addressOf } from "../dom/addresses.js";
import { attr, boxOf, hasAttr, matchesCSS } from "../dom/nodes.js";
import { outerOf } from "../dom/tree.js";
import { isHidden } from "../locate/drawn.js";
import { splitRowOf } from "../locate/pinned.js";
import { findAll } from "../locate/targets.js";
import { echoedSecrets, withoutSecrets } from "../secrets/echoes.js";
import { REDACTED } from "../secrets/redact.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";
import { markedTextOf, shownValueOf } from "../secrets/shown.js";
import { inOrderShown, originOf } from "./lists.js";
import { isWithheldAttribute, shownAttributeOf } from "./markup.js";

/** @import { PageRequest, Target } from "../core/request.js" */

/** A field with no target is of the item itself. @typedef {{target: Target, attribute: string}} Field */

/** The matches that a person sees. @param {PageRequest} request @param {Target} target */
export function itemsOf(request, target) {
  const items = new Set(findAll(request, target).filter((item) => !isHidden(item)));
  return [...items].filter((item) => partsOf(item).find((part) => items.has(part)) === item);
}

/** The item or, if it is a row of a grid with pinned columns, all of that row. @param {Element} item */
function partsOf(item) {
  const parts = matchesCSS(item, "tr, [role=row]") ? splitRowOf(item) : [];
  return parts.includes(item) ? parts : [item];
}

/** The items with their places in a pane, as a Sweep takes them. @param {Element[]} items @param {Element} pane */
export function placedIn(items, pane) {
  const origin = originOf(pane);
  return items
    .map((element) => {
      const { top, bottom, left, right } = boxOf(element);
      return { element, parts: [element], top: top - origin, bottom: bottom - origin, left, right };
    })
    .sort(inOrderShown);
}

/** @param {PageRequest} request @param {Element} item @param {Field[]} fields */
export function cellsOf(request, item, fields) {
  const parts = partsOf(item);
  return fields.map(({ target, attribute }) => {
    const found = parts.flatMap((part) => findAll(request, target, false, part));
    const values = attribute ? found.map((element) => attributeOf(element, attribute)) : outermost(found).map(textOf);
    return values
      .filter(Boolean)
      .map((value) => squash(withoutSecrets(value, echoedSecrets())))
      .join("; ");
  });
}

/** The text of a match inside another is there already. @param {Element[]} elements */
function outermost(elements) {
  if (elements.length < 2) return elements;
  const all = new Set(elements);
  return elements.filter((element) => {
    for (let at = outerOf(element); at; at = outerOf(at)) if (all.has(at)) return false;
    return true;
  });
}

/** @param {Element} element */
function textOf(element) {
  if (isHidden(element)) return "";
  if (sensitiveKindOf(element)) return REDACTED;
  return isField(element) ? shownValueOf(element) : markedTextOf(element);
}

/** @param {Element} element @param {string} name */
function attributeOf(element, name) {
  if (!hasAttr(element, name)) return "";
  const isAddress = /^(href|src|action|poster|cite)$/i.test(name) && attr(element, name) && !isWithheldAttribute(element, name);
  return (isAddress ? addressOf(element, name.toLowerCase()) : shownAttributeOf(element, name)) ?? "";
}
