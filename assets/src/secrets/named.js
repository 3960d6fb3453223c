// What a label names without coming before it in the text: by an attribute, or by where it stands.

import {
  attr,
  boxOf,
  firstElementOf,
  matchesCSS,
  nativeClosest,
  nextElementOf,
  previousElementOf,
  rawTextOf,
  rootOf,
  styleOf,
} from "../dom/nodes.js";
import { elementById, parentOf, selectIn } from "../dom/tree.js";

/** @import { Column } from "./columns.js" */

/** Those that say what an element's own text is. Tables that stack on a phone use data-label. */
export const NAMING_ATTRIBUTES = ["aria-label", "title", "data-label"];

/** The outermost element that has no more text than this one. @param {Element} element @returns {Element} */
function wrapperOf(element) {
  const text = rawTextOf(element).trim();
  const parent = parentOf(element);
  return parent && !matchesCSS(parent, "body") && rawTextOf(parent).trim() === text ? wrapperOf(parent) : element;
}

/**
 * What is level with a label, where the labels are one stack and their values the next.
 * @param {Element} holder
 * @returns {Column | undefined}
 */
export function besideInNextStack(holder) {
  const label = wrapperOf(holder);
  const stack = parentOf(label);
  const next = stack && !matchesCSS(stack, "td,th") && nextElementOf(stack);
  if (!next || next.childElementCount !== stack.childElementCount || boxOf(next).left < boxOf(label).right - 1) return undefined;
  let twin = firstElementOf(next);
  for (let at = previousElementOf(label); at; at = previousElementOf(at)) twin &&= nextElementOf(twin);
  const own = boxOf(label);
  /** @param {Element} other */
  const isLevel = (other) => Math.abs(boxOf(other).top - own.top) < own.height / 2;
  if (!twin || !isLevel(twin)) return undefined;
  // After the last label comes the first label's value.
  const first = firstElementOf(next);
  return { cells: [twin], isOnlyHeader: !nextElementOf(label) && !!first && boxOf(first).bottom < own.top + 2 };
}

/** A caption is set smaller than what it is under, while a ticket's subject is not. @param {Element} holder @param {Element} label */
function captionedBy(holder, label) {
  const before = !nextElementOf(label) && previousElementOf(label);
  if (!before || previousElementOf(before)) return null;
  // The style may reverse their order.
  if (boxOf(before).height && boxOf(before).top > boxOf(label).bottom - 2) return before;
  const isSmaller = Number.parseFloat(styleOf(holder).fontSize) < Number.parseFloat(styleOf(before).fontSize);
  return matchesCSS(label, "figcaption") || (isSmaller && boxOf(label).top > boxOf(before).bottom - 2) ? before : null;
}

/** @param {Element} holder of a label's text @returns {Element[]} */
export function namedBy(holder) {
  const label = wrapperOf(holder);
  const ids = [holder, label].map((at) => attr(at, "id")).filter(Boolean);
  const control = attr(nativeClosest(holder, "label") ?? holder, "for");
  return [
    ...(ids.length ? selectIn(rootOf(holder), "[aria-labelledby]") : []).filter((at) =>
      `${attr(at, "aria-labelledby")}`.split(/\s+/).some((id) => ids.includes(id)),
    ),
    control && elementById(holder, control),
    matchesCSS(label, "li") && nextElementOf(label),
    captionedBy(holder, label),
  ].filter((element) => !!element);
}
