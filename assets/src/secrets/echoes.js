// A page may copy a secret out of its field, into a heading or an attribute.

import { fieldValueOf } from "../aria/controls.js";
import { memoize } from "../core/memo.js";
import { shortenWords } from "../core/text.js";
import { masksText } from "../dom/ink.js";
import { attr } from "../dom/nodes.js";
import { selectIn } from "../dom/tree.js";
import { digestSecret, enteredSecrets } from "./entered.js";
import { labelledSecrets, labelledSecretsIn, labelledSecretsOf } from "./labelled.js";
import { REDACTED, redactText, secrecyOfKey } from "./redact.js";
import { secretControls, sensitiveKindOf } from "./sensitive.js";
import { MIN_ECHO_LENGTH, redactPieces, secretOf } from "./spellings.js";

/** @import { Secret } from "./spellings.js" */

const MAX_REMEMBERED = 100;
/** A page with a form in every row has as many tokens. */
const MAX_TOKENS = 50;
/** Codes and card numbers are split over boxes of up to this many characters. */
export const MAX_BOX_VALUE = 6;

/** The secrets seen in this document. An echo may outlast the field's value. @type {Map<string, Secret>} */
const remembered = new Map();

/** @param {string} value */
function rememberSecret(value) {
  if (value.length < MIN_ECHO_LENGTH || remembered.has(value)) return;
  remembered.set(value, secretOf(value));
  if (remembered.size > MAX_REMEMBERED) remembered.delete(/** @type {string} */ (remembered.keys().next().value));
}

/** Whether the document has held a secret of the user's. */
export function hasHeldSecrets() {
  return remembered.size + labelledSecrets.size + enteredSecrets.length > 0;
}

/** Remembers a secret of our own entering, for the site's later pages too. @param {string} value */
export function rememberEntered(value) {
  rememberSecret(value);
  digestSecret(value);
}

/** An element's text without what its label, or its being drawn as dots, marks as a secret. @param {string} text @param {Element} holder */
export function withoutOwnSecrets(text, holder) {
  if (!/\S/.test(text)) return text;
  if (!masksText(holder))
    return labelledSecretsIn(holder)?.reduce((rest, value) => rest.replaceAll(value, REDACTED), text) ?? text;
  rememberSecret(text.trim());
  return REDACTED;
}

/** A dialog's or a file's text, without what its own labels mark or the page has held. @param {string} text */
export function withoutAnySecrets(text) {
  const rest = labelledSecretsOf(text).reduce((left, value) => left.replaceAll(value, REDACTED), text);
  return withoutSecrets(rest, echoedSecrets());
}

function rememberFieldValues() {
  let boxes = "";
  /** @type {Element[]} */
  let run = [];
  const endRun = () => {
    if (run.length > 1 && sensitiveKindOf(run[0]) && sensitiveKindOf(run[1])) rememberSecret(boxes);
    [boxes, run] = ["", []];
  };
  // A hidden input often repeats something that the page shows on purpose, such as an order's number.
  for (const field of selectIn(document, "input:not([type=hidden], [type=file]), textarea")) {
    const value = fieldValueOf(field);
    if (value.length >= MIN_ECHO_LENGTH && sensitiveKindOf(field) && !holdsPlaceholderText(field)) rememberSecret(value);
    else if (value.length > 2 * MIN_ECHO_LENGTH) labelledSecretsOf(value); // such as an editor for a .env file
    const isBox = value.length <= MAX_BOX_VALUE && /^[\dA-Z]+$|^.$/.test(value);
    if (run.length && (!isBox || Math.abs(value.length - fieldValueOf(run[0]).length) > 2 || !sensitiveKindOf(run[0]))) endRun();
    if (isBox && (!run.length || sensitiveKindOf(field))) {
      boxes += value;
      run.push(field);
    }
  }
  endRun();
  for (const field of secretControls) rememberSecret(fieldValueOf(field));
}

/** The tokens against forged requests, which pages repeat in addresses and attributes under any name. */
function forgeryTokens() {
  const tokens = new Set();
  for (const holder of selectIn(document, "input[type=hidden], meta[name]")) {
    const value = attr(holder, "value") ?? attr(holder, "content") ?? "";
    if (/^(?=.*\d)\S{10,}$/.test(value) && secrecyOfKey(attr(holder, "name") ?? "") === "secret") tokens.add(value);
    if (tokens.size === MAX_TOKENS) break;
  }
  return [...tokens].map(secretOf);
}

const tokensOf = memoize((/** @type {Document} */ _) => {
  rememberFieldValues();
  return forgeryTokens();
});

/** The values that no reply may hold, wherever the page has put them. */
export function echoedSecrets() {
  return [...tokensOf(document), ...remembered.values(), ...labelledSecrets.values(), ...enteredSecrets];
}

/** Old pages put the word "Password" in the field, as a placeholder. @param {Element} field */
function holdsPlaceholderText(field) {
  const value = fieldValueOf(field);
  const names = ["id", "name", "placeholder"].map((name) => attr(field, name) ?? "").join();
  return value === attr(field, "value") && /^\p{L}+$/u.test(value) && names.toLowerCase().includes(value.toLowerCase());
}

/** The texts of this request whose pieces were redacted before they were put together. */
const assembledTexts = memoize((/** @type {Document} */ _) => new Set());

/** Redacts text before it is escaped, quoted or put in rows. @param {string[]} pieces in reading order */
export function piecesWithoutSecrets(pieces) {
  return redactPieces(pieces, echoedSecrets());
}

/** Marks a text as made of redacted pieces and words of our own, which stay as they are. @param {string} text */
export function assembled(text) {
  assembledTexts(document).add(text);
  return text;
}

/** @param {string} text @param {Secret[]} secrets */
export function withoutSecrets(text, secrets) {
  return !secrets.length || assembledTexts(document).has(text) ? text : redactPieces([text], secrets)[0];
}

/** Shortens text after redacting it, as the part of a secret that is left may be too short to know. @param {string} text @param {number} limit */
export function shortenSafely(text, limit) {
  if (text.length <= limit) return text;
  const shown = withoutSecrets(text, echoedSecrets());
  return shortenWords(/\d{4}/.test(shown) ? redactText(shown.slice(0, 2 * limit)) : shown, limit);
}

/** The names under which secrets may reach an address, where no page is left to recognise them. @param {Element[]} controls */
export function secretNamesOf(controls) {
  return controls
    .filter((control) => !/^(|hidden|file)$/.test(sensitiveKindOf(control)))
    .flatMap((control) => attr(control, "name") || []);
}

/** The page's address. Its origin stays whole, as Go keeps site memory by it. @param {Secret[]} secrets */
export function addressWithout(secrets) {
  const { href, origin } = location;
  return href.startsWith(origin) ? origin + withoutSecrets(href.slice(origin.length), secrets) : href;
}
