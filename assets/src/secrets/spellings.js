// Finds known secrets in text, however the page has spelt them: encoded for an
// address, quoted, grouped, in another case, split over elements, or cut short.

import { REDACTED } from "./redact.js";

/** A shorter value would blank out ordinary words and numbers. */
export const MIN_ECHO_LENGTH = 6;
/** How much of a secret's start is hidden before an ellipsis. */
const MIN_CUT_LENGTH = 4;
/** A longer value is found only as it is. */
const MAX_SPELLED_LENGTH = 4096;

/** What may stand between the characters of a secret, or be lost from them. */
const SEPARATOR = /[\s+~^\\/|·•,.;:()[\]»›>\u00ad\u200b-\u200d\u2010-\u2015\u2060-]/;
const SEPARATORS = new RegExp(SEPARATOR, "g");
/** One character of UTF-8, percent-encoded any number of times, or as JSON escapes it. */
const ENCODED_CHARACTER = new RegExp(
  "%[cd]H%[89ab]H|%eH(%[89ab]H){2}|%f[0-4](%[89ab]H){3}|%[0-7]H|\\\\uH{4}"
    .replaceAll("%", "%(?:25)*")
    .replaceAll("H", "[\\da-f]"),
  "gi",
);
const ONE_CHARACTER = new RegExp(`${ENCODED_CHARACTER.source}|[^]`, "gi");

/** @param {string} encoded */
function decoded(encoded) {
  try {
    return encoded[0] === "%" ? decodeURIComponent(encoded.replace(/%(25)+(?=\w\w)/g, "%")) : JSON.parse(`"${encoded}"`);
  } catch {
    return encoded;
  }
}

/** Text without what its spellings differ in. @param {string} text */
function bare(text) {
  return text.replace(ENCODED_CHARACTER, decoded).replace(SEPARATORS, "");
}

/** Lowers only the letters whose length cannot change. @param {string} text */
function lowered(text) {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** Where each unit of bare(text) starts and ends in text. @param {string} text */
function placesOf(text) {
  const starts = [];
  const ends = [];
  for (const { 0: found, index } of text.matchAll(ONE_CHARACTER)) {
    const character = found.length > 1 ? decoded(found) : found;
    if (SEPARATOR.test(character)) continue;
    for (let unit = 0; unit < character.length; unit++) {
      starts.push(index);
      ends.push(index + found.length);
    }
  }
  return { starts, ends };
}

/**
 * @typedef {object} Secret
 * @property {string} value "" if only its digest is known
 * @property {(text: string) => void} [discover] adds to its forms those in a bare text
 * @property {string[]} forms its bare spellings
 * @property {boolean} anyCase it has a digit, so no word is mistaken for it
 */

/** @param {string} value @returns {Secret} */
export function secretOf(value) {
  const anyCase = /\d/.test(value);
  if (value.length > MAX_SPELLED_LENGTH) return { value, forms: [], anyCase };
  const inHTML = value.replace(/[&<>"]/g, (char) => `&${{ "&": "amp", "<": "lt", ">": "gt" }[char] ?? "quot"};`);
  const forms = [bare(value), bare(inHTML), value.replace(SEPARATORS, "")];
  return {
    value,
    anyCase,
    forms: [...new Set(anyCase ? forms.map(lowered) : forms)].filter((form) => form.length >= MIN_ECHO_LENGTH),
  };
}

/** The parts of text that hold a secret, in order. Those that overlap are joined. @param {string} text @param {Secret[]} secrets */
function spansIn(text, secrets) {
  /** @type {number[][]} */
  const spans = [];
  const plain = bare(text);
  const lower = lowered(plain);
  /** @type {ReturnType<typeof placesOf> | undefined} */
  let places;
  for (const { value, forms, anyCase, discover } of secrets) {
    for (let at = value ? text.indexOf(value) : -1; at >= 0; at = text.indexOf(value, at + value.length))
      spans.push([at, at + value.length]);
    const searched = anyCase ? lower : plain;
    discover?.(searched);
    for (const form of forms) {
      const start = form.slice(0, MIN_CUT_LENGTH);
      for (let at = searched.indexOf(start); at >= 0; ) {
        let end = at;
        while (end - at < form.length && searched[end] === form[end - at]) end++;
        const isFound = end - at === form.length || searched[end] === "…";
        if (isFound) {
          places ??= placesOf(text);
          spans.push([places.starts[at], places.ends[end - 1]]);
        }
        at = searched.indexOf(start, isFound ? end : at + 1);
      }
    }
  }
  /** @type {number[][]} */
  const joined = [];
  for (const span of spans.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else joined.push(span);
  }
  return joined;
}

/**
 * Redacts pieces of text that a reader takes one after another. The marker goes
 * in the piece where a secret starts.
 * @param {string[]} pieces
 * @param {Secret[]} secrets
 */
export function redactPieces(pieces, secrets) {
  const spans = secrets.length ? spansIn(pieces.join(""), secrets) : [];
  if (!spans.length) return pieces;
  let offset = 0;
  let next = 0;
  return pieces.map((piece) => {
    const end = offset + piece.length;
    let out = "";
    let copied = 0;
    for (; next < spans.length && spans[next][0] < end; next++) {
      const [from, to] = spans[next];
      if (from >= offset) out += piece.slice(copied, from - offset) + REDACTED;
      copied = to - offset;
      if (to > end) break;
    }
    offset = end;
    return out + piece.slice(copied);
  });
}
