// Keeps what is typed in sensitive controls out of the observers' records,
// whatever the page calls it there. An app may clear or remove a field before
// it sends the value, so values are remembered while an observer runs.

import { fieldValueOf } from "../aria/controls.js";
import { addListener, removeListener } from "../core/builtins.js";
import { ignoreErrors } from "../core/fault.js";
import { clearMemoized } from "../core/memo.js";
import { attr, isInput, matchesCSS } from "../dom/nodes.js";
import { selectDeep } from "../dom/tree.js";
import { MAX_BOX_VALUE } from "./echoes.js";
import { REDACTED } from "./redact.js";
import { isSecretParameter, sensitiveKindOf } from "./sensitive.js";

const MAX_TYPED_CONTROLS = 500;
/** A shorter value is hidden only where it is a whole value, not inside a word or number. */
const MIN_TYPED_ANYWHERE = 6;
/** A hidden input with a secret's name may hold only a word, such as "true". */
const MIN_HIDDEN_VALUE = 8;
export const MAX_TYPED_VALUE = 4096;

/** The last value of each sensitive control. @type {Map<Element, {kind: string, value: string}>} */
const typedValues = new Map();
/** The value with which a control was last found ordinary. @type {WeakMap<Element, string>} */
const ordinaryValues = new WeakMap();

/** @param {Element} element */
function noteTypedValue(element) {
  if (isInput(element) && /^(checkbox|radio|button|submit|file)$/.test(element.type)) return;
  const value = fieldValueOf(element);
  if (!value || ordinaryValues.get(element) === value) return;
  const kind = typedValues.get(element)?.kind ?? sensitiveKindOf(element);
  const isToken = () =>
    value.length >= MIN_HIDDEN_VALUE && isSecretParameter(attr(element, "name") ?? attr(element, "id") ?? "", value);
  if (kind === "hidden" ? isToken() : kind) typedValues.set(element, { kind, value });
  else ordinaryValues.set(element, value);
  if (typedValues.size > MAX_TYPED_CONTROLS) {
    const known = [...typedValues];
    typedValues.delete((known.find(([, typed]) => typed.kind === "hidden") ?? known[0])[0]);
  }
}

const TYPED_CSS = "input, textarea, select, [contenteditable]";

/** @param {Element[]} elements */
function noteTypedValues(elements) {
  // The classifier remembers the page for the length of a request, and we run between them.
  clearMemoized();
  for (const element of elements) noteTypedValue(element);
}

/** Catches values that arrived without an event, or in a frame. */
export function scanTypedValues() {
  noteTypedValues(selectDeep(document, TYPED_CSS));
}

/** @param {Event} event */
function onTypedInput(event) {
  ignoreErrors(() => {
    const element = /** @type {Element} */ (event.composedPath()[0]);
    if (matchesCSS(element, TYPED_CSS)) noteTypedValues([element]);
  });
}

/** @param {boolean} on */
export function rememberTypedValues(on) {
  if (on) {
    addListener(window, "input", onTypedInput, true);
    scanTypedValues();
  } else {
    removeListener(window, "input", onTypedInput, true);
    typedValues.clear();
  }
}

/** Whether a part of an address is what a sensitive field holds, but for a hidden one. @param {string} part decoded */
export function isTypedSecret(part) {
  return part.length > 2 && [...typedValues.values()].some(({ kind, value }) => kind !== "hidden" && value === part);
}

/** @param {string} value */
function urlSpellingsOf(value) {
  const inForm = `${new URLSearchParams([["", value]])}`.slice(1);
  return /\p{Cs}/u.test(value) ? [inForm] : [inForm, encodeURIComponent(value)];
}

/** Each remembered value as a page may send it, longest first. */
function typedSpellings() {
  /** @type {string[]} */
  const values = [];
  let boxes = { kind: "", joined: "" };
  for (const { kind, value } of typedValues.values()) {
    values.push(value.slice(0, MAX_TYPED_VALUE), value.trim().slice(0, MAX_TYPED_VALUE));
    if (kind === "card" || kind === "one-time-code") values.push(value.replace(/[\s/-]/g, ""));
    if (kind === "card" && value.includes("/")) values.push(...value.split(/\s*\/\s*/).flatMap((part) => [part, `20${part}`]));
    const isBox = value.length <= MAX_BOX_VALUE;
    boxes = { kind, joined: isBox ? (boxes.kind === kind ? boxes.joined : "") + value : "" };
    values.push(boxes.joined);
  }
  /** @type {Set<string>} */
  const spellings = new Set();
  for (const value of values) {
    const inJSON = JSON.stringify(value).slice(1, -1);
    const inASCII = inJSON.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
    for (const spelling of [value, inJSON, inASCII, JSON.stringify(inJSON).slice(1, -1), ...urlSpellingsOf(value)])
      spellings.add(spelling);
    ignoreErrors(() => spellings.add(encodeURI(value)));
    if (value.length >= MIN_TYPED_ANYWHERE) ignoreErrors(() => spellings.add(btoa(value).replace(/=+$/, "")));
  }
  spellings.delete("");
  return [...spellings].sort((a, b) => b.length - a.length);
}

/**
 * @param {string} text
 * @param {boolean} cut its end may be the start of a value
 */
export function hideTypedValues(text, cut) {
  let out = text;
  for (const spelling of typedSpellings()) {
    if (spelling.length < MIN_TYPED_ANYWHERE) {
      const literal = spelling.replace(/[^\w\s]/g, "\\$&");
      out = out.replace(new RegExp(`(?<=^|[=:"'[,>\\s])${literal}(?=$|[&"'\\\\,;}\\]<\\s])`, "g"), REDACTED);
    } else if (/^\d{6,24}$/.test(spelling)) {
      out = out.replace(new RegExp(spelling.split("").join("(?:[ +-]|%20)?"), "g"), REDACTED);
    } else {
      out = out.split(spelling).join(REDACTED);
    }
    for (let length = cut ? Math.min(spelling.length - 1, out.length) : 0; length > 1; length--) {
      if (out[out.length - length] !== spelling[0] || !out.endsWith(spelling.slice(0, length))) continue;
      out = out.slice(0, -length) + REDACTED;
      break;
    }
  }
  return out;
}
