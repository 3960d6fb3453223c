// The control that an action works: what a person would call it, and what its words say that it does.

import { fieldValueOf, formOf, isControl, isField, isSubmitButton, optionLabelOf, takesTyping } from "../aria/controls.js";
import {
  riskOfLabel,
  riskOfSentence,
  saysNo,
  saysPublished,
  saysReply,
  saysRight,
  saysSave,
  saysSearch,
  saysYes,
} from "../aria/meaning.js";
import { roleOf } from "../aria/roles.js";
import { squash } from "../core/text.js";
import { attr, isInput, isSelect, matchesCSS, rootOf, tagOf } from "../dom/nodes.js";
import { ancestorsOf, closestOf, isWithin, selectIn } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { captionOf } from "../locate/hints.js";
import { isBesideTwin } from "../locate/neighbours.js";
import { containersOf } from "../locate/records.js";
import { shortenSafely } from "../secrets/echoes.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";
import { describe, nameOf, visibleTextOf } from "../secrets/shown.js";
import { recentCauses } from "./cause.js";
import { notes } from "./state.js";

/** @import { PageRequest } from "../core/request.js" */
/** @import { Cause } from "./cause.js" */

/**
 * @typedef {object} Control
 * @property {Element} [element]
 * @property {Element} [field] the one that Enter was pressed in
 * @property {"" | "typing" | "key" | "passing"} how a plain press, text, a key that presses no button, or a pointer or focus that passes
 * @property {string} name
 * @property {string} place the words of its dialog or row
 * @property {boolean} [inDialog]
 * @property {string} risk "" if its words show none
 * @property {boolean} changes its words or its form say that it changes stored data
 */

const MAX_NAME_LENGTH = 80;
const MAX_PLACE_LENGTH = 120;
/** A longer dialog is a form, whose text names many things that its button does not do. */
const MAX_QUESTION_LENGTH = 400;
const MAX_TOUCHED = 200;
const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal";
const BUTTONS = "button, [role=button], [role=menuitem]";
/** A bare "Close" may answer "Close your account?". */
const CLOSES = /^(dismiss|close (dialog|modal|window))$/i;
const UNTICKED = "label:has([type=checkbox]:not(:checked))";
/** How far above a "Yes" its question is looked for. */
const MAX_QUESTION_LEVELS = 5;
/** A button that names a price charges it. */
const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}/u;
const PASSING_OPERATIONS = /^(focus|hover|scroll|highlight|collect|find\.scroll|upload)$/;

/** The fields that we have worked, each with the text that we last left in it. @type {Map<Element, string>} */
export const touchedFields = new Map();

/** @param {Element} element */
export function labelOf(element) {
  const name = nameOf(element) || (isField(element) ? captionOf(element) : squash(visibleTextOf(element)));
  return /\p{L}/u.test(name) ? shortenSafely(name, MAX_NAME_LENGTH) : "";
}

/** @param {HTMLFormElement} form @returns {Element[]} */
export function controlsOf(form) {
  return selectIn(rootOf(form), "input, select, textarea, button").filter((control) => formOf(control) === form);
}

/** The button that Enter presses. @param {HTMLFormElement} form */
export function defaultButtonOf(form) {
  return /** @type {HTMLElement | undefined} */ (controlsOf(form).find(isSubmitButton));
}

/** @param {Element} element */
export function isSearchField(element) {
  if (!takesTyping(element) || tagOf(element) === "textarea") return false;
  const name = attr(element, "name") ?? "";
  if (roleOf(element) === "searchbox" || /^_?(q|s|query|keywords?|term)$/i.test(name)) return true;
  return saysSearch(name) || saysSearch(labelOf(element)) || !!closestOf(element, (at) => roleOf(at) === "search");
}

/** A container's text, less that of its buttons and of the boxes that are not ticked. @param {Element} container @param {string} name of the control in it */
function wordsOf(container, name) {
  let text = ` ${squash(visibleTextOf(container))} `;
  const others = selectIn(container, `${BUTTONS}, ${UNTICKED}`).slice(0, 20).map(visibleTextOf);
  for (const own of others.includes(name) ? others : [name, ...others]) {
    const at = own ? text.lastIndexOf(` ${squash(own)} `) : -1;
    if (at >= 0) text = text.slice(0, at) + text.slice(at + squash(own).length + 1);
  }
  return text.trim();
}

/** A question with no dialog around it, as in a popover or on a page of its own. @param {Element} answer */
function questionBefore(answer) {
  for (const around of ancestorsOf(answer).slice(0, MAX_QUESTION_LEVELS)) {
    if (selectIn(around, "input, textarea").some((field) => takesTyping(field) && isDisplayed(field))) break;
    const question = /[^\n]*[?？]/.exec(visibleTextOf(around))?.[0];
    if (question) return question.length > MAX_QUESTION_LENGTH ? "" : question;
  }
  return "";
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {Element | null} dialog
 * @returns {{place: string, asked: string}} the words of its dialog or record, and those that it is the answer to
 */
function placeOf(element, name, dialog) {
  if (!dialog) {
    const asked = saysYes(name) ? questionBefore(element) : "";
    const { row, repeated } = containersOf(element);
    const record = row ?? (repeated && isBesideTwin(repeated) ? repeated : undefined);
    return { place: asked || (record ? wordsOf(record, name) : ""), asked };
  }
  const words = wordsOf(dialog, name);
  const title = nameOf(dialog) || visibleTextOf(dialog).split("\n")[0];
  if (CLOSES.test(name)) return { place: title, asked: "" };
  if (words.length <= MAX_QUESTION_LENGTH) return { place: words, asked: words };
  // A warning may be long, and have a name typed to confirm it.
  const isForm = selectIn(dialog, "input:not([type=hidden]), select, textarea, [contenteditable], li, tr").length > 1;
  return { place: title, asked: isForm ? title : `${title}\n${words.slice(0, MAX_QUESTION_LENGTH)}` };
}

/** @param {Element} target @param {Pick<PageRequest, "op" | "private">} request @returns {Control} */
export function describeControl(target, { op, private: key }) {
  let element = closestOf(target, isControl) ?? target;
  const isKey = op === "press";
  const isPlainKey = isKey && !key.ctrlKey && !key.metaKey && !key.altKey;
  const submits = op.endsWith("submit") || op === "secret" || (isKey && key.key === "Enter" && tagOf(element) !== "textarea");
  const form = formOf(element);
  const field = submits && isField(element) ? element : undefined;
  if (submits && form && (field || element === form)) element = defaultButtonOf(form) ?? element;

  /** @type {Control["how"]} */
  let how = "";
  if (PASSING_OPERATIONS.test(op) || (isKey && /^(Tab|Escape)$/.test(key.key))) how = "passing";
  else if (takesTyping(element) && (isKey ? isPlainKey && key.key !== "Enter" : !submits)) how = "typing";
  else if (isKey && !(isPlainKey && /^(Enter| )$/.test(key.key) && isControl(element) && !takesTyping(element))) how = "key";
  if (isField(target) && !submits && how !== "passing") noteTouched(target);

  const name = /^(body|html)$/.test(tagOf(element)) ? "" : labelOf(element);
  const dialog = closestOf(element, (at) => matchesCSS(at, DIALOGS));
  const { place, asked } = placeOf(element, name, dialog);
  const isSearch = field ? isSearchField(field) : saysSearch(name);
  const isGesture = how === "" || how === "key";
  const said = (how === "" && riskOfName(element, name)) || (isGesture ? riskOfSentence(asked) : "");
  const isMute = how === "key" ? !(field && isSearch) : isGesture && !name;
  return {
    element,
    field,
    how,
    name,
    place: shortenSafely(place, MAX_PLACE_LENGTH),
    inDialog: !!dialog,
    risk: said || (isMute ? "unknown" : ""),
    changes: !!said || (isGesture && ((!how && saysSave(name)) || (!isSearch && !!form && (submits || isSubmitButton(element))))),
  };
}

/** @param {Element} element @param {string} name */
function riskOfName(element, name) {
  const isButton = matchesCSS(element, BUTTONS) || isSubmitButton(element);
  // "Reply" opens an editor, or sends what was written in one.
  const hasWritten = () => [...touchedFields].some(([field, text]) => text && !isInput(field) && isDisplayed(field));
  return riskOfLabel(name) || (isButton && PRICE.test(name) ? "pay" : saysReply(name) && hasWritten() ? "send" : "");
}

/** A form that holds a card, or a new password. @param {Element} scope */
function riskOfSecrets(scope) {
  const filled = selectIn(scope, "input").filter((field) => fieldValueOf(field) && isDisplayed(field));
  const kinds = filled.map(sensitiveKindOf);
  if (kinds.includes("card")) return "pay";
  return kinds.filter((kind) => kind === "password").length > 1 ||
    filled.some((field) => matchesCSS(field, "[autocomplete~=new-password]"))
    ? "access"
    : "";
}

/** @param {Element} field */
export function noteTouched(field) {
  touchedFields.set(field, (takesTyping(field) && fieldValueOf(field)) || (touchedFields.get(field) ?? ""));
  if (touchedFields.size > MAX_TOUCHED) touchedFields.delete(/** @type {Element} */ (touchedFields.keys().next().value));
}

/** The risk of what is chosen in a form or beside a control, as "Move to Trash" beside Apply. @param {Control} [control] @param {Element} [form] */
export function riskOfChoices(control, form) {
  const element = control?.element;
  const isGesture = element && !control.how;
  const scope = form ?? (isGesture ? (formOf(element) ?? ancestorsOf(element).slice(0, 3).pop()) : undefined);
  const menus = scope ? selectIn(scope, "select, [role=combobox]:not(input), input[type=radio]:checked") : [];
  if (element && isSelect(element)) menus.push(element);
  // Outside a form, a menu nearby counts only if we chose in it.
  const chosen = menus
    .filter((menu) => form || formOf(menu) || touchedFields.has(menu) || !isField(menu))
    .flatMap((menu) =>
      isSelect(menu) ? [...menu.selectedOptions].map(optionLabelOf) : isField(menu) ? labelOf(menu) : visibleTextOf(menu),
    );
  // A role or a right that we have set is sent by its own field, or by the button beside it.
  const isSent = (/** @type {Element} */ field) => field === element || (!!scope && isWithin(field, scope));
  const set = [...touchedFields.keys()]
    .filter((field) => !takesTyping(field) && isSent(field))
    .flatMap((field) => [labelOf(field), ...(isSelect(field) ? [...field.selectedOptions].map(optionLabelOf) : [])]);
  const own = form ?? (isGesture && isSubmitButton(element) ? formOf(element) : undefined);
  const risks = [
    ...chosen.map(riskOfLabel),
    set.some(saysRight) && "access",
    set.some(saysPublished) && "send",
    own && riskOfSecrets(own),
  ];
  return risks.find(Boolean) || "";
}

/** Notes an element that an action sets about. Of several, a cause keeps the riskiest. @param {Cause} cause @param {Element} element @param {PageRequest} request */
export function aimCause(cause, element, request) {
  const earlier = cause.control;
  if (earlier && request.op === "press") return;
  const control = describeControl(element, request);
  if (!earlier) notes.target = describe(element);
  // The press that opened the dialog has been called off.
  if (!earlier && control.inDialog && saysNo(control.name)) for (const press of recentCauses.slice(0, 2)) press.isAnswered = true;
  notes.acts ||=
    control.changes && (!!control.risk || saysSave(control.name)) && !!control.element && isSubmitButton(control.element);
  if (!earlier || (!earlier.risk && (earlier.how === "typing" || (control.risk && control.risk !== "unknown"))))
    cause.control = control;
}
