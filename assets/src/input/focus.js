// Keyboard focus.

import { addListener, removeListener } from "../core/builtins.js";
import { Fault } from "../core/fault.js";
import { clearMemoized } from "../core/memo.js";
import { fire } from "../dom/events.js";
import { nativeScrollIntoView } from "../dom/geometry.js";
import {
  attr,
  bodyOf,
  builtIn,
  hasAttr,
  isAttached,
  isElement,
  isInput,
  matchesCSS,
  rootOf,
  sampleElement,
  shadowOf,
  styleOf,
  tagOf,
} from "../dom/nodes.js";
import { frameDocumentOf, isWithin, selectIn } from "../dom/tree.js";
import { drawnChildrenOf } from "../dom/visibility.js";
import { describe } from "../secrets/shown.js";
import { commitEdit, followEdits, noteLeaving } from "./commit.js";

export const FOCUSABLE_SELECTOR =
  "a[href], area[href], button, input, select, textarea, summary, [tabindex], [contenteditable]:not([contenteditable=false])";

const nativeActive = builtIn(document, "activeElement");
const nativeFocus = builtIn(sampleElement, "focus");

/** The focused element, through shadow roots and same-origin frames. @returns {Element} */
export function focusedElement() {
  /** @type {Element} */
  let active = nativeActive(document) ?? bodyOf(document);
  for (;;) {
    const frame = frameDocumentOf(active);
    const inner = frame ? nativeActive(frame) : shadowOf(active)?.activeElement;
    if (!inner) return active;
    active = inner;
  }
}

/** @param {Element} element */
export function hasFocus(element) {
  const active = focusedElement();
  return active === element || (shadowOf(element) !== null && isWithin(active, element));
}

/**
 * Moves the focus. A tab in the background gets no focus events from the
 * browser, so those that did not come are sent.
 * @param {Element | null} element null takes the focus away
 * @returns {boolean} whether the element got it
 */
export function moveFocus(element) {
  const from = focusedElement();
  if (element) followEdits(element);
  if (from === element) return true;
  noteLeaving(from);
  const seen = new Set();
  /** @param {Event} event */
  const note = (event) => seen.add(event.type);
  /** @type {[Element | null, string, string][]} */
  const moves = [
    [tagOf(from) === "body" ? null : from, "blur", "focusout"],
    [element, "focus", "focusin"],
  ];
  for (const [at, type] of moves) if (at) addListener(at, type, note, true);
  if (!element) /** @type {HTMLElement} */ (from).blur?.();
  else if (element.namespaceURI === "http://www.w3.org/2000/svg") /** @type {SVGElement} */ (element).focus();
  else nativeFocus(element, { preventScroll: true });
  clearMemoized();
  const moved = focusedElement() !== from;
  for (const [at, type, bubbling] of moves) {
    if (!at) continue;
    removeListener(at, type, note, true);
    if (!moved || seen.has(type) || !isAttached(at)) continue;
    if (at === from) commitEdit(at);
    seen.add(type);
    const relatedTarget = at === element ? from : element;
    fire(at, "FocusEvent", type, { bubbles: false, cancelable: false, relatedTarget });
    fire(at, "FocusEvent", bubbling, { cancelable: false, relatedTarget });
  }
  return seen.has("focus");
}

/** Focuses the element, or says that the page would not have it. @param {Element} element */
export function takeFocus(element) {
  nativeScrollIntoView(element, { block: "nearest", inline: "nearest", behavior: "instant" });
  moveFocus(element);
  if (!hasFocus(element)) throw new Fault("not_verified", `${describe(element)} did not take the focus`);
}

/** Where Tab goes from an element. @param {Element} from @param {boolean} backwards */
export function tabStopAfter(from, backwards) {
  /** @type {Element[]} */
  const order = [];
  /** @param {Element} element */
  const visit = (element) => {
    const style = styleOf(element);
    if (style.display === "none" || hasAttr(element, "inert")) return;
    if (element === from || (matchesCSS(element, FOCUSABLE_SELECTOR) && isTabStop(element, style))) order.push(element);
    const inner = frameDocumentOf(element);
    for (const child of inner ? [bodyOf(inner)] : drawnChildrenOf(element, style)) if (isElement(child)) visit(child);
  };
  visit(selectIn(document, "dialog:modal").pop() ?? bodyOf(document));
  /** @param {Element} element */
  const rank = (element) => (Number(attr(element, "tabindex")) > 0 ? Number(attr(element, "tabindex")) : 1e9);
  order.sort((a, b) => (tagOf(b) === "body" ? 1 : tagOf(a) === "body" ? -1 : rank(a) - rank(b)));
  const stops = backwards ? order.reverse() : order;
  const at = stops.indexOf(from);
  return [...stops.slice(at + 1), ...stops.slice(0, Math.max(at, 0))][0] ?? null;
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isTabStop(element, style) {
  if (Number(attr(element, "tabindex")) < 0 || style.visibility !== "visible" || matchesCSS(element, ":disabled")) return false;
  if (!isInput(element) || element.type !== "radio") return true;
  const group = radioGroupOf(element);
  return element === (group.find((radio) => radio.checked) ?? group[0]);
}

/** @param {HTMLInputElement} radio @returns {HTMLInputElement[]} */
export function radioGroupOf(radio) {
  const radios = /** @type {HTMLInputElement[]} */ (selectIn(rootOf(radio), "input[type=radio]"));
  return radio.name ? radios.filter((other) => other.name === radio.name && other.form === radio.form) : [radio];
}
