// Walking what a person sees, and the controls that they work without seeing them.

import { isControl, isField, labelElementsOf } from "../aria/controls.js";
import { bodyOf, isElement, isText, rawTextOf, styleOf, tagOf } from "../dom/nodes.js";
import { isSeen, sightAround, sightOf } from "../dom/sight.js";
import { closestOf, frameDocumentOf, parentOf } from "../dom/tree.js";
import { drawnChildrenOf, hasArea, isDisplayed } from "../dom/visibility.js";
import { holdsSecretText, sensitiveKindOf } from "../secrets/sensitive.js";
import { rowOf } from "./records.js";

/** @import { Sight } from "../dom/sight.js" */

const UNDRAWN_SVG_TAGS = new Set("defs desc metadata symbol".split(" "));

/**
 * An element as the walk meets it.
 * @typedef {object} Drawn
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {Sight} sight
 * @property {boolean} shown
 */

/**
 * Visits root and all in it, through shadow roots and same-origin frames. It
 * enters no field and no sensitive editor, and keeps its own stack, since a
 * page can nest deeper than calls can.
 * @param {Element} root
 * @param {{enter: (drawn: Drawn) => boolean, text?: (text: string, parent: Drawn) => void, leave?: (drawn: Drawn) => void}} visitor
 *   enter says whether to go into the element, and leave follows if it did
 */
export function walkDrawn(root, visitor) {
  /** @type {{drawn: Drawn, children: Node[], next: number}[]} */
  const stack = [];
  /** @param {Element} element @param {Drawn} [parent] */
  const enter = (element, parent) => {
    const style = styleOf(element);
    const display = style.display;
    if (display === "none" || UNDRAWN_SVG_TAGS.has(tagOf(element))) return;
    const sight = sightOf(element, style, display, parent?.sight ?? sightAround(element));
    const drawn = { element, style, display, sight, shown: sight.shown && style.visibility === "visible" };
    if (!visitor.enter(drawn)) return;
    const inner = drawn.shown && frameDocumentOf(element);
    const children = inner ? [bodyOf(inner)] : drawnChildrenOf(element, style);
    stack.push({ drawn, children: holdsSecretText(element) ? [] : children, next: 0 });
  };
  if (!closestOf(parentOf(root), sensitiveKindOf)) enter(root);
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    const child = top.children[top.next++];
    if (!child) {
      stack.pop();
      visitor.leave?.(top.drawn);
    } else if (isElement(child)) enter(child, top.drawn);
    else if (top.drawn.shown && isText(child)) visitor.text?.(child.data, top.drawn);
  }
}

/**
 * Whether a person works a control that is out of sight: a field under a drawing
 * of it, as a styled checkbox is, or a row's button that shows on hover.
 * @param {Element} element
 */
export function isWorkedUnseen(element) {
  if (!isControl(element) || !isDisplayed(element)) return false;
  let top = element;
  for (let at = parentOf(top); at && !sightAround(top).shown; at = parentOf(at)) top = at;
  if (isField(element) && (top === element || !/\S/.test(rawTextOf(top)) || labelElementsOf(element).some(isSeen))) return true;
  const row = styleOf(top).opacity === "0" && styleOf(top).position !== "fixed" && rowOf(element);
  return !!row && isSeen(row);
}

/** What wait, assert and `is visible` take for being on the page. @param {Element} element */
export function isOnShow(element) {
  return isSeen(element) || (isWorkedUnseen(element) && hasArea(element));
}

/** Whether a reading must refuse it. One that is merely empty is not hidden. @param {Element} element */
export function isHidden(element) {
  return !isDisplayed(element) || (!isOnShow(element) && (hasArea(element) || /\S/.test(rawTextOf(element))));
}
