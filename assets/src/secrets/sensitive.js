// The one judge of which controls hold secrets. When the cues disagree it
// withholds: a wrong "ordinary" prints a secret, and a wrong "secret" costs
// only an approval.

import { roleOf } from "../aria/roles.js";
import { memoize } from "../core/memo.js";
import { masksText } from "../dom/ink.js";
import { labelsOf } from "../dom/labels.js";
import { attr, isInput, isSelect, matchesCSS, rawTextOf, styleOf, tagOf } from "../dom/nodes.js";
import { OPAQUE_TAGS } from "../dom/visibility.js";
import { AUTOFILL_SWITCHES, cuesOf, holdsValue, MAX_CUE_LENGTH, maxLengthOf, nearbyTextsOf, regionsAround } from "./cues.js";
import { holdsKey, isCardNumber, secrecyOfKey } from "./redact.js";
import shapes from "./shapes.json";
import {
  CARD_PART_WORDS,
  CARD_WORDS,
  CODE_REQUEST_WORDS,
  CODE_WORDS,
  EXPIRY_WORDS,
  HARMLESS_PHRASES,
  LIST_WORDS,
  MAIL_WORDS,
  MONTH_OR_YEAR_WORDS,
  ONE_TIME_CODE_WORDS,
  ORDINARY_WORDS,
  OTHER_DATE_WORDS,
  PASSWORD_WORDS,
  PAYMENT_CARD_WORDS,
  PAYMENT_WORDS,
  PHRASE_WORD_WORDS,
  POSTAL_PIN_WORDS,
  plainWords,
  RECOVERY_PHRASE_WORDS,
  SECURITY_CODE_WORDS,
  STREET_WORDS,
  TOKEN_WORDS,
  TOPIC_PHRASES,
} from "./vocabulary.js";

/** @typedef {"password" | "one-time-code" | "card" | "token" | "file" | "hidden"} SensitiveKind */

/**
 * What one label or identifier says.
 * @typedef {object} Reading
 * @property {string} words
 * @property {SensitiveKind | "security-code" | ""} kind
 * @property {boolean} ordinary it names something ordinary, ahead of any secret
 */

const CONNECTION_STRING = /^(?:[\w ]+=[^;\n]*; ?)+(?:password|pwd|accountkey)=[^;\s]/i;
const MIN_CODE_BOXES = 4;
const MAX_CODE_BOXES = 12;
/** More may be an instruction that happens to mention a secret. */
const MAX_LABEL_WORDS = 5;

/** Controls that `secret` has filled. @type {Set<Element>} */
export const secretControls = new Set();

/** These stay secret after "show password". @type {WeakSet<Element>} */
const onceMasked = new WeakSet();

/** Why a control's value must not be shown, or "". @param {Element} element @returns {SensitiveKind | ""} */
export function sensitiveKindOf(element) {
  if (!holdsValue(element)) return "";
  return memoizedKindOf(element) || (secretControls.has(element) ? "password" : "");
}

const memoizedKindOf = memoize(judgeField);

/** @param {Element} element @returns {SensitiveKind | ""} */
function judgeField(element) {
  const type = isInput(element) ? element.type : "";
  if (type === "file" || type === "hidden") return type;
  if (type === "password" || masksText(element) || /text-security|dotsfont/i.test(styleOf(element).fontFamily))
    onceMasked.add(element);
  const isSecret = onceMasked.has(element) || secretControls.has(element);
  const kind = autocompleteKindOf(element) || describedKindOf(element, isSecret);
  return kind || (isSecret ? "password" : valueKindOf(element));
}

/** Whether the text inside it is a secret, as in an editor or an ARIA text box. @param {Element} element */
export function holdsSecretText(element) {
  return !OPAQUE_TAGS.has(tagOf(element)) && sensitiveKindOf(element) !== "";
}

/** https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#autofill-field @param {Element} field */
function autocompleteKindOf(field) {
  const hint = attr(field, "autocomplete")?.toLowerCase();
  if (!hint) return "";
  if (/\bcc-(number|csc|exp)/.test(hint)) return "card";
  if (!/(current|new)-password|one-time-code/.test(hint)) return "";
  if (AUTOFILL_SWITCHES.test(hint) && !onceMasked.has(field) && isPlainlyOrdinary(field)) return "";
  if (namesCard(field)) return "card";
  return hint.includes("one-time-code") ? "one-time-code" : "password";
}

/** @param {Element} field */
function isPlainlyOrdinary(field) {
  const { labels, identifiers } = cuesOf(field);
  const readings = [...labels, ...identifiers].map(readingOf);
  const seemsOrdinary = offersChoices(field) || hasOrdinaryType(field) || readings.some(({ ordinary }) => ordinary);
  return seemsOrdinary && !readings.some(({ kind, words }) => kind || CODE_WORDS.test(words));
}

/** Whether it opens a list or a calendar. @param {Element} field */
function offersChoices(field) {
  return matchesCSS(
    field,
    "select, [role=combobox], [role=combobox] *, [list], [aria-autocomplete=list], [aria-autocomplete=both], [aria-haspopup]:not([aria-haspopup=false])",
  );
}

/** A box for tags or recipients is called a "token input" or "token field". @param {Element} field @param {string[]} cues */
function isTagBox(field, cues) {
  const words = cues.map((cue) => readingOf(cue).words).join(" | ");
  if (!/\btoken (input|field)|tokens? (box|list)/.test(words)) return false;
  const rest = words.replace(/\btokens? (input|field|box|list)/g, "");
  return !TOKEN_WORDS.test(rest) && !/(api|access|auth) token/.test(words) && (offersChoices(field) || LIST_WORDS.test(rest));
}

const readingOfText = memoize(readCue);

/** The rows of a long form differ only in their numbers, so they are read once. @param {string} text */
function readingOf(text) {
  return readingOfText(text.replace(/\d{2,}/g, "0"));
}

/** @param {string} text @returns {Reading} */
function readCue(text) {
  const all = plainWords(text.trim().slice(0, MAX_CUE_LENGTH));
  const words = all.replace(HARMLESS_PHRASES, "name");
  const ordinaryAt = words.search(ORDINARY_WORDS);
  /** @type {[Reading["kind"], RegExp][]} */
  const kinds = [
    ["card", CARD_WORDS],
    ["security-code", SECURITY_CODE_WORDS],
    ["one-time-code", ONE_TIME_CODE_WORDS],
    ["password", PASSWORD_WORDS],
    ["token", TOKEN_WORDS],
  ];
  for (const [kind, pattern] of kinds) {
    const at = words.search(pattern);
    if (at < 0) continue;
    // In prose the subject comes first; an identifier has it anywhere.
    const isMixed = ordinaryAt >= 0 && (ordinaryAt < at || !/\s/.test(text.trim()));
    return { words, kind, ordinary: isMixed || TOPIC_PHRASES.test(words) };
  }
  return { words, kind: "", ordinary: ordinaryAt >= 0 };
}

/**
 * Judges by what the page says about the field.
 * @param {Element} field
 * @param {boolean} isSecret only the kind is in question
 * @returns {SensitiveKind | ""}
 */
function describedKindOf(field, isSecret) {
  const { labels, identifiers, labelled } = cuesOf(field);
  const cues = [...labels, ...identifiers];
  const own = cues.map(readingOf).filter(({ kind }) => kind !== "token" || isSecret || !isTagBox(field, cues));
  const isOrdinary = !isSecret && (hasOrdinaryType(field) || own.some(({ kind, ordinary }) => ordinary && !kind));
  const nearby = labelled || isOrdinary ? [] : nearbyReadingsOf(field);
  const readings = [...own, ...nearby];
  const words = readings.map((reading) => reading.words).join(" | ");

  const named = readings.filter((reading) => reading.kind && !(reading.ordinary && isOrdinary) && couldHold(field, reading));
  const kind = (named.find((reading) => reading.kind === "card") ?? named[0])?.kind;
  // A code in boxes of one character is never a card's.
  if ((kind === "security-code" || kind === "one-time-code") && maxLengthOf(field) === 1) return "one-time-code";
  if (kind === "security-code") return maxLengthOf(field) <= 4 || isAmongCardFields(field) ? "card" : "one-time-code";
  if (kind === "one-time-code" && maxLengthOf(field) <= 4 && isAmongCardFields(field)) return "card";
  if (kind === "password" && !isSecret && isPostalPin(field, words)) return "";
  if (kind) return kind;
  // One ordinary word in an identifier does not outweigh a label that says "Code".
  const saysCode = labels.map(readingOf).some((label) => !label.ordinary && CODE_WORDS.test(label.words));
  const saysExpiry = EXPIRY_WORDS.test(words) && MONTH_OR_YEAR_WORDS.test(words);
  return isOrdinary && !saysCode && !saysExpiry ? "" : impliedKindOf(field, words);
}

/** @param {Element} field */
function nearbyReadingsOf(field) {
  const readings = nearbyTextsOf(field).map(readingOf);
  if (!/[a-z]{3}/i.test(attr(field, "placeholder") ?? "")) return readings;
  // Above a field that names itself, a sentence on passwords is the last field's hint.
  return readings.filter((reading) => reading.kind !== "password" || isBrief(reading.words));
}

/** @param {string} words */
function isBrief(words) {
  return words.split(" ").length <= MAX_LABEL_WORDS;
}

/** @param {Element} field */
function hasOrdinaryType(field) {
  return isInput(field) && /^(email|url|search|time|week|datetime-local)$/.test(field.type);
}

/** Whether a field of this sort could hold the secret that is named. @param {Element} field @param {Reading} reading */
function couldHold(field, { kind, words }) {
  if (isInput(field)) return true;
  if (!isChoice(field)) return kind === "token" || isBrief(words);
  // Some banks ask for single characters of a password, each from a list.
  return kind === "card"
    ? EXPIRY_WORDS.test(words) || MONTH_OR_YEAR_WORDS.test(words)
    : /\b(character|digit|letter)\b/.test(words);
}

/** @param {Element} field */
function isChoice(field) {
  return isSelect(field) || (!isInput(field) && roleOf(field) === "combobox");
}

/** @param {Element} field @param {string} words */
function isPostalPin(field, words) {
  if (!POSTAL_PIN_WORDS.test(words)) return false;
  return /postal|zip/.test(words) || regionsAround(field).some((region) => STREET_WORDS.test(wordsOfRegion(region)));
}

const wordsOfRegion = memoize((/** @type {{text: string}} */ region) => plainWords(region.text));

/**
 * Judges a field whose own words settle nothing, such as "Month" or "Code", by its neighbours.
 * @param {Element} field
 * @param {string} words
 * @returns {SensitiveKind | ""}
 */
function impliedKindOf(field, words) {
  if (isCardExpiry(field, words)) return "card";
  if (!isInput(field)) return "";
  if (isCodeBox(field)) return "one-time-code";
  if (/(\b[\dx•]{4} ){3}[\dx•]{4}/.test(attr(field, "placeholder")?.toLowerCase().replace(/-/g, " ") ?? "")) return "card";
  const isCode = CODE_WORDS.test(words);
  if ((isCode || CARD_PART_WORDS.test(words)) && couldBeCardPart(field, words) && isAmongCardFields(field)) return "card";
  if (isCode) {
    const isShortNumber = maxLengthOf(field) >= 6 && maxLengthOf(field) <= 8 && takesDigits(field);
    const isAskedFor = () => isNear(field, CODE_REQUEST_WORDS) || isNear(field, ONE_TIME_CODE_WORDS);
    if (isShortNumber || isAskedFor()) return "one-time-code";
  }
  return words.split(" | ").some((cue) => PHRASE_WORD_WORDS.test(cue)) && isNear(field, RECOVERY_PHRASE_WORDS) ? "token" : "";
}

/** @param {Element} field @param {RegExp} pattern */
function isNear(field, pattern) {
  return regionsAround(field).some((region) => pattern.test(wordsOfRegion(region)));
}

/** @param {HTMLInputElement} input */
function takesDigits(input) {
  return /^(tel|number)$/.test(input.type) || attr(input, "inputmode") === "numeric" || /\\d|0-9/.test(input.pattern);
}

/** "Number" may be a house's or an order's, so it needs a card's word or length, or to stand alone. @param {Element} field @param {string} words */
function couldBeCardPart(field, words) {
  const length = maxLengthOf(field);
  // "Cc" is also a copy of a message, or the size of an engine.
  if (/\bcc\b/.test(words) && !/\b(card|pan|cid|verification|number|num)\b/.test(words)) {
    const around = regionsAround(field).map(wordsOfRegion);
    const nearest = around.find((text) => MAIL_WORDS.test(text) || PAYMENT_WORDS.test(text));
    return !!nearest && !MAIL_WORDS.test(nearest);
  }
  return /\b(card|cc|pan|cid|verification)\b|(^|\| )number( \||$)/.test(words) || length === 3 || length === 4 || length === 19;
}

/** @param {Element} field @param {string} words */
function isCardExpiry(field, words) {
  const isExpiry = EXPIRY_WORDS.test(words);
  const isMonthOrYear = MONTH_OR_YEAR_WORDS.test(words) || (isSelect(field) && listsMonthsOrYears(field));
  if ((!isExpiry && !isMonthOrYear) || OTHER_DATE_WORDS.test(words)) return false;
  if (isExpiry) return isMonthOrYear || PAYMENT_CARD_WORDS.test(words) || isAmongCardFields(field);
  if (/\bmm ?(yy|aa|jj)\b/.test(words) || PAYMENT_CARD_WORDS.test(words)) return true;
  for (const region of regionsAround(field)) {
    const around = wordsOfRegion(region);
    if (EXPIRY_WORDS.test(around) && isAmongCardFields(field)) return true;
    if (OTHER_DATE_WORDS.test(around)) return false;
    if (holdsCardField(region)) return true;
  }
  return false;
}

/** @param {HTMLSelectElement} select */
function listsMonthsOrYears({ options }) {
  const last = options[options.length - 1]?.text.trim() ?? "";
  return options.length >= 12 && options.length <= 13 && /^(12\b|de[czs]|dic)/i.test(last) ? true : /^20[3-9]\d$/.test(last);
}

/** @param {Element} field */
function namesCard(field) {
  const { labels, identifiers } = cuesOf(field);
  return (
    /cc-(number|csc|exp)/.test(attr(field, "autocomplete") ?? "") ||
    [...labels, ...identifiers].some((cue) => readingOf(cue).kind === "card")
  );
}

const holdsCardField = memoize(
  (/** @type {{text: string, fields: Element[]}} */ region) =>
    region.fields.some(namesCard) || CARD_WORDS.test(wordsOfRegion(region)) || PAYMENT_CARD_WORDS.test(wordsOfRegion(region)),
);

/** @param {Element} field */
function isAmongCardFields(field) {
  return regionsAround(field).some(holdsCardField);
}

/** Whether it is one of a row of boxes that take a character each. @param {HTMLInputElement} input */
function isCodeBox(input) {
  /** @param {Element} field */
  const isBox = (field) => maxLengthOf(field) === 1 || attr(field, "size") === "1" || attr(field, "max") === "9";
  if (!isBox(input) && !(takesDigits(input) && labelsOf(input).length === 0)) return false;
  const row = regionsAround(input).find(({ fields }) => fields.length >= MIN_CODE_BOXES);
  if (!row) return false;
  const boxes = row.fields.filter(isBox).length;
  if (isBox(input)) return boxes >= MIN_CODE_BOXES && boxes <= MAX_CODE_BOXES;
  // Boxes that take a pasted code have no maxlength.
  const isAlike = row.fields.length <= MAX_CODE_BOXES && row.fields.every((field) => isInput(field) && takesDigits(field));
  return (
    isAlike && (row.fields.some((field) => attr(field, "autocomplete") === "one-time-code") || isNear(input, ONE_TIME_CODE_WORDS))
  );
}

/** Judges by a value that can be nothing but a secret. @param {Element} field @returns {SensitiveKind | ""} */
function valueKindOf(field) {
  if (isSelect(field)) return "";
  const isNative = isInput(field) || tagOf(field) === "textarea";
  const value = isNative ? /** @type {HTMLInputElement} */ (field).value : rawTextOf(field);
  return kindOfValue(value);
}

/** @param {string} value @returns {SensitiveKind | ""} */
function kindOfValue(value) {
  if (value.length < 13) return "";
  if (holdsKey(value) || CONNECTION_STRING.test(value)) return "token";
  return (value.match(/\b\d(?:[ -]?\d){12,18}\b/g) ?? []).some((number) => isCardNumber(number.replace(/\D/g, ""))) ? "card" : "";
}

export const CSRF_PARAMETER = new RegExp(shapes.csrfPatterns.join("|"), "i");

/**
 * Whether a value that no person typed, as in a hidden input or a request, is a secret by its name or its look.
 * @param {string} name
 * @param {string} value
 */
export function isSecretParameter(name, value) {
  const secrecy = secrecyOfKey(name);
  const { kind, ordinary, words } = readingOf(name);
  if (secrecy === "secret" || CSRF_PARAMETER.test(name) || (kind && !ordinary) || kindOfValue(value)) return true;
  // "code" and "state" also name a country's.
  if (secrecy || /state$/.test(words)) return value.length >= 8 && /\d|\p{L}\p{Lu}.*\p{Ll}|\p{Ll}\p{Lu}|^\S{20}/u.test(value);
  return !/\b(u?u?ids?|guid|commit|sha|rev(ision)?)$/.test(words) && (value.match(/[\w+/-]{16,}/g) ?? []).some(looksRandom);
}

/** Words and numbers come in long runs; a token keeps changing between letters, capitals and digits. @param {string} text */
export function looksRandom(text) {
  const runs = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const isMixed = runs.filter((run) => run[0] > "9").length > 2 && runs.join("").length < 3 * runs.length;
  return isMixed || /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}|[a-z]{32}/i.test(text);
}
