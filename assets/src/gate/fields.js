// A request's fields, decoded, and as a person is shown them.

import { fieldValueOf, formOf, isSubmitButton, optionLabelOf, takesTyping } from "../aria/controls.js";
import { saysSave, splitIdentifier } from "../aria/meaning.js";
import { ignoreErrors } from "../core/fault.js";
import { addressOf } from "../dom/addresses.js";
import { attr, isInput, isSelect, matchesCSS } from "../dom/nodes.js";
import { selectDeep } from "../dom/tree.js";
import { REDACTED, redactBody } from "../secrets/redact.js";
import { isSecretParameter, sensitiveKindOf } from "../secrets/sensitive.js";
import { hideTypedValues } from "../secrets/typed.js";
import { controlsOf, labelOf, touchedFields } from "./control.js";

/** @import { Risk } from "../aria/meaning.js" */
/** @import { Outgoing } from "./writes.js" */

/** Of a JSON body, which may be a whole document. */
const MAX_FIELDS = 5000;
const MAX_SHOWN_FIELDS = 12;
/** Of a longer path into a JSON body, only the last name is shown. */
const MAX_PATH_LENGTH = 30;
const MAX_SHOWN_VALUE = 400;
/** Beside fields that a person knows from the page, no more of the page's own plumbing is shown. */
const MAX_UNLABELLED = 3;
/** What a write does to whom, and which records it is about. */
const DECISIVE =
  /(^|[^a-z])(to|b?cc|recipients?|payee|beneficiary|iban|amount|total|price|cost|qty|quantity|sum|sql|subject|title)([^a-z]|$)/i;
const IDENTIFYING = /(^|[^a-z])(status|account|email|u?ids?)([^a-z]|$)/i;
const UNLABELLED_RANK = 4;

/** @type {WeakMap<Outgoing, {text: string, fields: [string, string][]}>} */
const decoded = new WeakMap();

/** @param {unknown} value @param {string} path @param {[string, string][]} into */
function flatten(value, path, into) {
  if (into.length >= MAX_FIELDS) return into;
  if (typeof value !== "object" || !value) into.push([path, `${value ?? ""}`]);
  else
    for (const [key, item] of Object.entries(value))
      flatten(item, Array.isArray(value) ? path : path ? `${path}.${key}` : key, into);
  return into;
}

/** The names and values in its body. A body of another kind is one field without a name. @param {Outgoing} outgoing @returns {[string, string][]} */
export function fieldsOf(outgoing) {
  const { text = "" } = outgoing;
  let known = decoded.get(outgoing);
  if (known?.text !== text) {
    known = { text, fields: decode(text) };
    decoded.set(outgoing, known);
  }
  return known.fields;
}

/** @param {string} text @returns {[string, string][]} */
function decode(text) {
  const data = /^\s*[{[]/.test(text) && ignoreErrors(() => flatten(JSON.parse(text), "", []));
  if (data) return data;
  if (/^&?[^\s=&<"]+=/.test(text)) return [...new URLSearchParams(text)];
  return text ? [["", text]] : [];
}

/** @param {Outgoing} outgoing */
function allFieldsOf(outgoing) {
  const inBody = fieldsOf(outgoing);
  const isRepeated = (/** @type {string[]} */ [name, value]) => inBody.some((field) => field[0] === name && field[1] === value);
  return [...inBody, ...[...(outgoing.url?.searchParams ?? [])].filter((field) => !isRepeated(field))];
}

/** @returns {(value: string) => boolean} whether a value holds text that we have entered in this document */
export function enteredTextTest() {
  const texts = [...touchedFields].flatMap(([field, left]) => (takesTyping(field) ? [left, fieldValueOf(field)] : []));
  const lines = texts.map((text) => text.trim().split("\n")[0]).filter(Boolean);
  return (value) => lines.some((line) => (line.length < 3 ? value === line : value.includes(line)));
}

/** @param {Outgoing} outgoing */
export function carriesEnteredText(outgoing) {
  const isEntered = enteredTextTest();
  return allFieldsOf(outgoing).some(([, value]) => isEntered(value));
}

/** The risk that its fields show: those of a payment, of a message, or a flag that deletes. @param {Outgoing} outgoing @returns {Risk} */
export function riskOfFields(outgoing) {
  const names = fieldsOf(outgoing).flatMap(([name, value]) => (/^(|0|false|no|off)$/i.test(value) ? [] : splitIdentifier(name)));
  /** @param {RegExp[]} words */
  const hasAll = (...words) => words.every((word) => names.some((name) => word.test(name)));
  if (hasAll(/\b(amount|betrag|montant|importe)\b/i, /\b(payee|beneficiary|iban|recipient|to account|empfaenger)\b/i))
    return "pay";
  if (hasAll(/^(?!.*(filter|query|where|show|include))(.*[[ ])?(is )?(deleted?|destroy|remove)\]?$/i)) return "delete";
  // A draft has these fields too.
  const { how, name = "" } = outgoing.cause?.control ?? {};
  const isDraft = how !== "" || saysSave(name);
  return !isDraft && outgoing.form && hasAll(/\b(to|recipients?)\b/i, /\bsubject\b/i) ? "send" : "";
}

/** Whether it may carry what we have ticked or chosen. @param {Outgoing} outgoing */
export function carriesChoice(outgoing) {
  const choices = [...touchedFields.keys()]
    .filter((field) => !takesTyping(field))
    .flatMap((field) => [fieldValueOf(field), labelOf(field)].map((text) => text.toLowerCase()));
  return fieldsOf(outgoing).some(([, value]) => !!value && choices.includes(value.toLowerCase()));
}

/** Whether a script is sending, in an address, the fields of a form whose button saves or is high-risk. @param {Outgoing} outgoing */
export function isScriptedForm({ cause, url, form: isNative }) {
  const control = cause && !cause.isAnswered && !isNative ? cause.control : undefined;
  if (!control?.element || control.how || !isSubmitButton(control.element)) return false;
  const form = formOf(control.element);
  const isSent = (/** @type {Element} */ field) =>
    !!fieldValueOf(field) && !!url?.searchParams.getAll(attr(field, "name") ?? "").includes(fieldValueOf(field));
  /** @param {Element} sent a form that is not sent to its own page, which a script may only be reading again */
  const isItsAction = (sent) =>
    !/post/i.test(attr(sent, "method") ?? "") &&
    url?.pathname !== location.pathname &&
    addressOf(sent, "action")?.split("?")[0] === `${url?.origin}${url?.pathname}`;
  return (
    (saysSave(control.name) || !/^(|unknown)$/.test(control.risk)) &&
    !!form &&
    (controlsOf(form).some(isSent) || isItsAction(form))
  );
}

/** The controls that the page has under each name. @param {Outgoing} outgoing */
function controlsByName({ form }) {
  /** @type {Map<string, Element[]>} */
  const byName = new Map();
  for (const control of form ? controlsOf(form) : selectDeep(document, "input[name], select[name], textarea[name]")) {
    const name = attr(control, "name") ?? "";
    if (!byName.get(name)?.push(control)) byName.set(name, [control]);
  }
  return byName;
}

/**
 * Its fields under their labels, without secrets, the decisive ones first.
 * @param {Outgoing} outgoing
 * @param {(name: string, value: string) => boolean} isLeftOut
 * @returns {{fields: {label: string, value: string, length: number, count: number}[], more: number}}
 */
export function shownFieldsOf(outgoing, isLeftOut) {
  const byName = controlsByName(outgoing);
  const touched = [...touchedFields.keys()];
  /** @type {Map<string, {label: string, values: string[], rank: number}>} */
  const groups = new Map();
  for (const [name, value] of allFieldsOf(outgoing)) {
    const named = byName.get(name) ?? [];
    if (isLeftOut(name, value) && !named.some((menu) => isSelect(menu) && touchedFields.has(menu))) continue;
    const holds = (/** @type {Element} */ field) => !!value && fieldValueOf(field) === value;
    const control = named.findLast(holds) ?? named[0] ?? touched.find((field) => takesTyping(field) && holds(field));
    const kind = control ? sensitiveKindOf(control) : "";
    // Rails and others send a hidden "no" before each box.
    const boxes = named.filter((box) => isInput(box) && /^(checkbox|radio)$/.test(box.type));
    if (kind === "hidden" && boxes.some((box) => matchesCSS(box, ":checked"))) continue;
    const isTouched = !!control && touchedFields.has(control);
    const isSecret = (kind && !/^(hidden|file)$/.test(kind)) || (!(isTouched && !kind) && isSecretParameter(name, value));
    if ((!value.trim() && !isTouched) || (kind === "file" && value.startsWith(" ")) || (isSecret && kind === "hidden")) continue;
    let label = (control && kind !== "hidden" && labelOf(control)) || "";
    if (label === value && control && isSubmitButton(control)) continue; // the summary begins with it
    let shown = isSecret ? REDACTED : value;
    const option = control && isSelect(control) && [...control.options].find((one) => one.value === value);
    if (option && !isSecret) shown = optionLabelOf(option);
    // A box or a radio button is labelled with its value, and its group has the name.
    if (label && control && boxes.includes(control) && (boxes.length > 1 || name.endsWith("[]"))) [label, shown] = ["", label];
    const words = `${splitIdentifier(name)} ${label}`;
    const ranks = [DECISIVE.test(words), isTouched, IDENTIFYING.test(words), !!label, !isSecret, true];
    const rank = ranks.indexOf(true);
    const group = groups.get(name) ?? {
      label: label || (name.length > MAX_PATH_LENGTH ? name.replace(/.*\.(?=.)/, "") : name),
      values: [],
      rank,
    };
    group.values.push(shown);
    groups.set(name, group);
  }
  const fields = [...groups.values()].sort((a, b) => a.rank - b.rank);
  const known = fields.filter(({ rank }) => rank < UNLABELLED_RANK).length;
  const count = Math.min(MAX_SHOWN_FIELDS, known > 2 ? known + MAX_UNLABELLED : MAX_SHOWN_FIELDS);
  return {
    fields: fields.slice(0, count).map(({ label, values }) => {
      const whole = values.join(values.some((value) => value.includes(" ")) ? " | " : " ");
      const cut = whole.length > MAX_SHOWN_VALUE;
      const value = redactBody(hideTypedValues(whole.slice(0, MAX_SHOWN_VALUE), cut), cut);
      return {
        label,
        value: /[\0-\b]/.test(value) ? "(binary data)" : value,
        length: cut ? whole.length : 0,
        count: values.length,
      };
    }),
    more: Math.max(fields.length - count, 0),
  };
}
