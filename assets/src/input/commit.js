// The end of an edit. There is one change event for it: the browser does not know
// of those that we send, and would send its own when the field loses the focus.

import { fieldValueOf, isValueControl, takesTyping } from "../aria/controls.js";
import { addListener } from "../core/builtins.js";
import { fire } from "../dom/events.js";
import { rootOf } from "../dom/nodes.js";
import { ancestorsOf } from "../dom/tree.js";

/** Whether each field has been edited since its last change event; null until we know. @type {WeakMap<Element, boolean | null>} */
const edited = new WeakMap();

/** @param {Event} event */
function note(event) {
  const field = /** @type {Element} */ (event.target);
  const isEdit = event.type === "input";
  if (!edited.has(field)) return;
  if (!isEdit && event.isTrusted && edited.get(field) === false) event.stopImmediatePropagation();
  edited.set(field, isEdit);
}

/** Call this before a field is edited. @param {Element} field */
export function followEdits(field) {
  if (!isValueControl(field) || !takesTyping(field) || edited.has(field)) return;
  edited.set(field, null);
  for (const type of ["input", "change"]) addListener(rootOf(field), type, note, true);
}

/** Sends change, if there is an edit that the page has not been told of. @param {Element} field */
export function commitEdit(field) {
  if (edited.get(field)) fire(field, "Event", "change", { cancelable: false, composed: false });
}

/** @typedef {{field: () => Element, wanted: string, held: string, around: Element[]}} Entry field follows it through redraws */

/** What we have entered in the field that has the focus. @type {Entry | undefined} */
let focused;
/** The same once we have left that field, until it is checked. @type {Entry | undefined} */
let left;

/** @param {() => Element} field it has the focus @param {string} wanted */
export function noteEntry(field, wanted) {
  focused = { field, wanted, held: fieldValueOf(field()), around: ancestorsOf(field()) };
  for (const type of ["change", "blur", "keydown"]) addListener(rootOf(field()), type, onFieldEvent, true);
}

/** The browser takes the focus too: for native input, and when the tab goes back behind the user's. @param {Event} event */
function onFieldEvent({ type, target, isTrusted }) {
  if (type !== "keydown" && isTrusted && focused?.field() === target) noteLeaving(/** @type {Element} */ (target));
  else if (type === "keydown" && left?.field() === target) left = undefined; // it is being edited again
}

/** Call this before the page hears that the focus leaves. A value that a key or a suggestion has changed is not ours. @param {Element} field */
export function noteLeaving(field) {
  if (focused?.field() === field && fieldValueOf(field) === focused.held) left = focused;
  focused = undefined;
}

export function takeLeftEntry() {
  const entry = left;
  left = undefined;
  return entry;
}
