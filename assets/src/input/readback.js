// Reading a value back from the element that is on the page now.

import { isValueControl } from "../aria/controls.js";
import { isEditor } from "../aria/editors.js";
import { retry } from "../change/change.js";
import { now } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { READ_BACK_MS } from "../core/timing.js";
import { attr, bodyOf, isAttached, tagOf } from "../dom/nodes.js";
import { ancestorsOf, selectDeep } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { leadingTextsOf, rowOf } from "../locate/records.js";
import { isPresented } from "../locate/targets.js";
import { secretControls } from "../secrets/sensitive.js";
import { describe, nameOf } from "../secrets/shown.js";
import { noteEntry } from "./commit.js";
import { isSameText, wholeTextOf } from "./editor.js";
import { hasFocus } from "./focus.js";
import { isFormatted } from "./formats.js";
import { verifyLeftField } from "./leaving.js";
import { hasAppeared } from "./taken.js";

/** @import { Steps } from "../change/change.js" */

/** @typedef {Generator<undefined, () => unknown, void>} Setting makes a change, and returns the check of it */

const MAX_ITEMS = 20;

/**
 * Follows a control through redraws. Call it before acting.
 * @template {Element} T
 * @param {T} element
 * @returns {() => T} the control or the one drawn in its place; failing that, the last one, which is off the page
 */
export function trackControl(element) {
  /** @type {((at: Element) => string | null)[]} */
  const marks = [
    (at) => attr(at, "id"),
    (at) => nameOf(at),
    (at) => attr(at, "name") && attr(at, "name") + (isValueControl(at) ? "" : ` ${attr(at, "value")}`),
  ];
  const row = rowOf(element);
  const record = row && leadingTextsOf(row)[0];
  const known = marks.map((markOf) => markOf(element));
  const ancestors = ancestorsOf(element);
  let current = element;
  return () => {
    if (isAttached(current)) return current;
    const scope = ancestors.find(isAttached) ?? bodyOf(document);
    const all = /** @type {T[]} */ (selectDeep(scope, CSS.escape(tagOf(element)))).filter(
      (at) => attr(at, "type") === attr(element, "type") && attr(at, "role") === attr(element, "role") && isPresented(at),
    );
    // In a list, the next record's control may have come to look just like it.
    const alike = row && !isAttached(row) ? all.filter((at) => leadingTextsOf(rowOf(at) ?? at)[0] === record) : all;
    const matches = marks.map((markOf, index) => alike.filter((at) => known[index] && markOf(at) === known[index]));
    current = [...matches, known.some(Boolean) ? [] : alike].find((found) => found.length === 1)?.[0] ?? current;
    return current;
  };
}

/**
 * Checks what a field made of its text.
 * @param {Element} element
 * @param {string} wanted
 * @returns {{reformatted?: boolean, taken?: boolean}} taken, if the page moved the text out of the field and shows it
 */
export function verifyText(element, wanted) {
  const isGone = !isDisplayed(element);
  const isRich = isEditor(element);
  const held = !isAttached(element) ? "" : isRich ? wholeTextOf(element) : /** @type {HTMLInputElement} */ (element).value;
  const isMasked = !!held && !!wanted && !isRich && held !== wanted && isFormatted(held, wanted, element);
  // An editor may redraw its prose in any way, but not a cell's amount.
  if (hasFocus(element) && (held === wanted || isMasked) && (!isRich || /^[\d.,-]+$/.test(wanted)))
    noteEntry(trackControl(element), wanted);
  if (isAttached(element) && (isRich ? isSameText(element, held, wanted) : held === wanted)) return {};
  if (isMasked) return attr(element, "type") === "range" ? {} : { reformatted: true };
  const isLeft = isGone || !held;
  // A tag box makes an item of what stands before each comma.
  const items = wanted.split(/[,;]/).filter((item) => item.trim());
  const isShown = (/** @type {string} */ text) => hasAppeared(text, element);
  if (isLeft && items.length && (isShown(wanted) || (items.length <= MAX_ITEMS && items.every(isShown)))) return { taken: true };
  throw new Fault(
    "not_verified",
    isGone
      ? "the page removed the field, and does not show the text"
      : `the page did not keep the text: ${describe(element)} ${held ? "holds other text" : "is empty"}`,
    isLeft || secretControls.has(element)
      ? "look at the page before entering it again, since the page may have used it"
      : "see what it holds with `safari get value`",
  );
}

/** @param {Setting} setting @returns {Steps} */
export function* setAndVerify(setting) {
  const verify = yield* setting;
  yield {};
  const outcome = yield* retry(verify, now() + READ_BACK_MS);
  verifyLeftField();
  return { taken: /** @type {{taken?: boolean} | undefined} */ (outcome)?.taken };
}
