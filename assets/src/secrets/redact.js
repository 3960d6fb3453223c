// The rules of internal/redact, so that the observers never store a secret.
// That package's table of cases tests both. Callers bound the text's length.

import shapes from "./shapes.json";

export const REDACTED = "[REDACTED]";

const AMBIGUOUS_KEY = new RegExp(`^(${shapes.ambiguousNames.join("|")})$`);
const SECRET_KEY = new RegExp(
  `^(?!(${shapes.publicNames.join("|")})$)(${shapes.secretNames.join("|")}|.*(${shapes.secretEndings.join("|")}))$`,
);
/** @type {Record<string, number>} the least length of what follows each */
const KEY_PREFIXES = shapes.keyPrefixes;
const STARTS_WORD = "(?<=^|[^A-Za-z\\d]|%[\\dA-Fa-f]{2}|\\\\[nrt])";

/** Starts a character that was percent-encoded up to four times. */
const PERCENT = "%(?:25){0,3}";
const KEY_PATTERN = `(?:[\\w.[\\]-]|\\\\_|\\\\u00[4-7][\\da-f]|${PERCENT}(?:2[de]|3\\d|[467][\\da-f]|5[\\dabdf]))+`;
const ADDRESS_END = /^(?:[\0- "<>`\xa0«»\u2000-\u206f\u3000-\u301f\uff01-\uff0f]|\\(?![/_*]|u00[3-7]))/;

/** @typedef {{start: number, end: number, text?: string} | null} Redaction text is the marker, if left out */

/**
 * @param {string} text
 * @param {string} pattern matched in any case
 * @param {(match: RegExpExecArray, end: number) => Redaction} decide
 */
function redactMatches(text, pattern, decide) {
  const search = new RegExp(pattern, "gi");
  let out = "";
  let copied = 0;
  for (let match = search.exec(text); match; match = search.exec(text)) {
    const found = decide(match, search.lastIndex);
    if (!found || found.end <= found.start) continue;
    out += text.slice(copied, found.start) + (found.text ?? REDACTED);
    copied = search.lastIndex = found.end;
  }
  return out + text.slice(copied);
}

/** @param {string} key @returns {"secret" | "ambiguous" | ""} ambiguous names are words of prose too */
export function secrecyOfKey(key) {
  const segments = key
    .replace(/(?:%(?:25)*|\\u00)([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .toLowerCase()
    .replace(/[\\_-]/g, "")
    .split(/[.[\]]/);
  if (segments.some((name) => SECRET_KEY.test(name))) return "secret";
  return segments.some((name) => AMBIGUOUS_KEY.test(name)) ? "ambiguous" : "";
}

/**
 * A parameter's value, up to where the text around it resumes.
 * @param {string} text
 * @param {number} start
 * @param {string} equals the = as written, which shows how often the value was encoded
 * @returns {Redaction}
 */
function parameterValueAt(text, start, equals) {
  if (text[start] === "=") return null; // a comparison, in code
  const depth = equals[0] === "%" ? (equals.length - 1) / 2 : 0;
  const separator = new RegExp(`^(?:[&#]|\\\\u002[36]${depth ? `|%(?:25){0,${depth - 1}}2[36]` : ""})`);
  const least = start + (/^(\[REDACTED\]|\$?\{[A-Za-z_.]*\})?/.exec(text.slice(start))?.[0].length ?? 0);
  let wordStart = start;
  while (wordStart > 0 && text[wordStart - 1] > " ") wordStart--;
  const word = text.slice(wordStart, start).split(REDACTED).join("");
  let end = least;
  for (let open = 0; end < text.length; end++) {
    const ahead = text.slice(end, end + 9);
    if (separator.test(ahead)) return end > least ? { start, end } : null;
    const closer = ")]}".indexOf(ahead[0]);
    if (ADDRESS_END.test(ahead) || (ahead[0] === "'" && word.includes("'"))) break;
    if (closer >= 0 && !open && word.includes("([{"[closer])) break;
    if ("([{".includes(ahead[0])) open++;
    else if (closer >= 0 && open) open--;
  }
  // In a text that is one address, there is no sentence to own the punctuation.
  if (end < text.length || wordStart > 0 || !/^[a-z\d/?#]/i.test(text)) {
    while (end > least && ".,;:!?')]}*|".includes(text[end - 1])) end--;
  }
  return end > least ? { start, end } : null;
}

/** @param {string} text @param {boolean} cut */
function redactAddresses(text, cut) {
  const user = "[\\w.~%+@-]*";
  const password = ':(?!\\d+(?:[^\\w.~%+@:-]|$))[^\\s/?#[\\]"<>`\\\\]*';
  const userinfo = `${user}(?:${password})?@${cut ? `|${user}${password}$` : ""}`;
  let out = text
    .replace(new RegExp(`([:"'(=](?:\\\\?/){2})(?<![Mm]ailto://)(?!git@)(?:${userinfo})`, "g"), "$1")
    .replace(/((%(?:25)*)3A(?:\2(?:2F)){2})(?:(?!\2(?:2F|3F|23|26))[\w.~%+-])*\2(?:40)/gi, "$1");

  const sign = `(?:[?&#;=]|\\\\u002[36]|${PERCENT}(?:3[fbd]|2[36]))`;
  out = redactMatches(out, `(${sign})(?=(${KEY_PATTERN})(=|\\\\u003d|${PERCENT}3d))`, (match, end) => {
    const [, before, key, equals] = match;
    if (/=|3d/i.test(before) && equals.length <= before.length) return null; // only state=token%3D…
    if (before === ";" && !/[?&#/]\S*$/.test(match.input.slice(0, end))) return null;
    return secrecyOfKey(key) ? parameterValueAt(match.input, end + key.length + equals.length, equals) : null;
  });
  const quote = `${PERCENT}22`;
  const member = `${quote}(${KEY_PATTERN})${quote}(?::|${PERCENT}3a)${quote}`;
  return redactMatches(out, `${member}(?=((?:${PERCENT}5c%|(?!${quote})[^\\s&"<>\\\\])*))`, ([, key, value], end) =>
    secrecyOfKey(key) ? { start: end, end: end + value.length } : null,
  );
}

/** @param {boolean} cut */
function keyPatterns(cut) {
  const atCut = cut ? "$" : "(?!)";
  const gap = "(?:\\s|\\\\[nr])";
  const line = `(?:[A-Za-z\\d+/=]{16,}|[A-Za-z\\d+/=]+(?=${gap}*-----|${atCut}))`;
  return [
    `(-----BEGIN [A-Z ]*PRIVATE KEY-----${gap}*)${line}(?:${gap}+${line})*`,
    `${cut ? "eyJ[\\w.-]*$|" : ""}eyJ[\\w-]{7,}(?:\\.[\\w-]*(?:\\.[\\w-]+){1,3}|\\.eyJ[\\w-]*)`,
    `${STARTS_WORD}A[KS]IA(?:[A-Z\\d]{16}(?![A-Za-z\\d])|[A-Z\\d]{1,15}${atCut})`,
    `${STARTS_WORD}(${Object.keys(KEY_PREFIXES).join("|").replaceAll(".", "\\.")})([\\w-]+)`,
  ].map((pattern) => new RegExp(pattern, "g"));
}

const [WHOLE_KEYS, CUT_KEYS] = [false, true].map(keyPatterns);

/** Redacts private keys, JWTs, and keys with a prefix that their issuer documents. @param {string} text @param {boolean} cut */
function redactKeys(text, cut) {
  const [pem, jwt, aws, prefixed] = cut ? CUT_KEYS : WHOLE_KEYS;
  return text
    .replace(pem, `$1${REDACTED}`)
    .replace(jwt, REDACTED)
    .replace(aws, REDACTED)
    .replace(prefixed, (key, prefix, tail, at, whole) => {
      const isKey = tail.length >= KEY_PREFIXES[prefix] && /[A-Z]|[a-z\d]{16}/.test(tail);
      return isKey || (cut && at + key.length === whole.length) ? REDACTED : key;
    });
}

/** Whether it holds something that can be nothing but a key. @param {string} text */
export function holdsKey(text) {
  return redactKeys(text, false) !== text;
}

/** An issuer's prefix and length, and the Luhn check digit (ISO/IEC 7812-1). @param {string} digits */
export function isCardNumber(digits) {
  const prefix = Number(digits.slice(0, 2));
  let sum = 0;
  for (let i = 0; i < digits.length; i++) {
    const weighted = Number(digits[digits.length - 1 - i]) * (1 + (i % 2));
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return (
    sum % 10 === 0 &&
    shapes.cardIssuers.some(([low, high, ...lengths]) => prefix >= low && prefix <= high && lengths.includes(digits.length))
  );
}

const CARD_GAP = "(?: - |  |[ +./\\xa0–-]|%20)";
const CARD_END = "(?![a-z\\d]|\\.\\d|[_-][a-z\\d])";
const BEFORE_OTHER_NUMBER = new RegExp(`(?:${shapes.beforeOtherNumbers.join("|")})$`, "i");
/** Groups that go on from an IBAN's or a tracking code's. */
const BEFORE_OTHER_GROUPS = new RegExp(`(?:${shapes.beforeOtherGroups.join("|")})$`, "i");
/** How far before a number its label may start. */
const LABEL_REACH = 60;

/** Card numbers, whole or in the groups that are printed on cards. @param {string} text @param {boolean} cut */
function redactCards(text, cut) {
  const grouped = `\\d{4}${CARD_GAP}(?:\\d{6}${CARD_GAP}\\d{4,5}|\\d{4}${CARD_GAP}\\d{4}${CARD_GAP}\\d{4})`;
  const atCut = cut ? `(?=((?:\\d${CARD_GAP}?){7,18}\\d$))|` : "()";
  const number = `${atCut}(?=(\\d{14,19}|${grouped})${CARD_END}(${CARD_GAP}\\d{3}${CARD_END})?)`;
  let lastEnd = 0;
  return redactMatches(
    text,
    `(?=[2-6])${STARTS_WORD}(?<!/|\\d\\.|[a-z\\d](?<!${shapes.cardNames.join("|")})[_-])(?:${number})\\d`,
    (match) => {
      const { 1: cutShort, 2: whole, 3: tail = "", index: start } = match;
      const found = cutShort || [whole, whole + tail].find((card) => isCardNumber(card.replace(/%20|\D/g, "")));
      if (!found) return null;
      const before = cutShort ? "" : text.slice(Math.max(lastEnd, start - LABEL_REACH), start);
      if (BEFORE_OTHER_NUMBER.test(before) || (/\D/.test(found) && BEFORE_OTHER_GROUPS.test(before))) return null;
      lastEnd = start + found.length;
      return { start, end: lastEnd };
    },
  );
}

/** @param {string} text @param {boolean} cut */
function redactCredentials(text, cut) {
  const out = redactKeys(text, cut);
  const header = `(authorization[\\\\"' ]{0,3}[:=][\\\\"' ]{0,4}(?:bearer|basic|token))`;
  const token = `(?:[\\w.~+/=-]|\\\\[/_]|${PERCENT}(?:2[bf]|3d))*(?:[\\w~+/=-])`;
  return redactMatches(out, `${STARTS_WORD}(?:${header}|bearer)(?:[ \\t+]|${PERCENT}20)+(?=(${token}))`, (match, start) => {
    const [, inHeader, found] = match;
    const end = start + found.length;
    const isRandom = found.length >= 6 && (/[\d_=]/.test(found) || (/[a-z]/.test(found) && /.[A-Z]/.test(found)));
    return inHeader || isRandom || found.length >= 20 || (cut && end === out.length) ? { start, end } : null;
  });
}

/**
 * Redacts URLs, Bearer credentials, JWTs, well-known kinds of key and card numbers.
 * @param {string} text
 * @param {boolean} [cut] its end may be the start of a secret
 */
export function redactText(text, cut = false) {
  return redactCards(redactCredentials(redactAddresses(text, cut), cut), cut);
}

/**
 * Where a string's closing quote starts, or the end of the text.
 * @param {string} text
 * @param {number} start
 * @param {string} quote with the backslashes that it has in JSON inside JSON
 */
function quotedEndAt(text, start, quote) {
  const own = quote.length - 1;
  for (let at = start + quote.length, slashes = 0; at < text.length; at++) {
    if (text[at] === quote[own] && (slashes % (2 * own + 2) === own || slashes < own)) return at - Math.min(own, slashes);
    slashes = text[at] === "\\" ? slashes + 1 : 0;
  }
  return text.length;
}

/** The end of the number, array or object that starts here. @param {string} text @param {number} start */
function bareValueEndAt(text, start) {
  if (!/[{[]/.test(text[start])) return start + text.slice(start).search(/[^\w.+-]|$/);
  const parts = /[{}[\]]|\\*["']/g;
  parts.lastIndex = start;
  for (let open = 0, part = parts.exec(text); part; part = parts.exec(text)) {
    if (/["']/.test(part[0])) parts.lastIndex = quotedEndAt(text, part.index, part[0]) + part[0].length;
    else if (/[{[]/.test(part[0])) open++;
    else if (--open === 0) return parts.lastIndex;
  }
  return text.length;
}

/**
 * Also redacts the values of secret keys in JSON, forms, multipart, headers and markup.
 * @param {string} text
 * @param {boolean} [cut]
 */
export function redactBody(text, cut = false) {
  const parts = redactMatches(text, `form-data; ?name="?(${KEY_PATTERN})[^]{0,512}?(\r?\n)\\2`, ([, key, newline], start) => {
    const end = text.indexOf(`${newline}--`, start);
    return secrecyOfKey(key) ? { start, end: end < 0 ? text.length : end } : null;
  });
  const tags = redactMatches(parts, `<(${KEY_PATTERN})>(?=([^<"]*))`, ([, key, value], start) =>
    secrecyOfKey(key) === "secret" ? { start, end: start + value.length } : null,
  );

  let namedUntil = 0; // the end of the tag or object that has a secret's name
  const field = `(?:\\\\[nrt])?((?![[\\]])${KEY_PATTERN})(?:(\\\\*["'])\\s*([:=])\\s*|\\s*([:=])[ \\t]*)?`;
  const fields = redactMatches(tags, field, (match, start) => {
    const [, key, closing, signAfterQuote, sign = signAfterQuote] = match;
    if (!sign) return null;
    const rest = tags.slice(start);
    const [, quote, word] = /^(\\*["'])?([\w.[\]-]*)/.exec(rest) ?? [];
    if (/^(name|type)$/i.test(key) && (secrecyOfKey(word) || /^hidden$/i.test(word))) namedUntil = start + rest.search(/[>}]|$/);
    const secrecy = start < namedUntil && /^(value|content)$/i.test(key) ? "secret" : secrecyOfKey(key);
    if (!secrecy) return null;
    if (quote && (sign === ":" || !/[?&]/.test(tags[match.index - 1]))) {
      return { start: start + quote.length, end: quotedEndAt(tags, start, quote) };
    }
    if (!closing && sign === "=") return parameterValueAt(tags, start, sign);
    if (!closing) return secrecy === "secret" && rest[0] !== "/" ? { start, end: start + rest.search(/[\r\n"\\<]|$/) } : null;
    const end = bareValueEndAt(tags, start);
    const isEmpty = /^(true|false|null|\{\}|\[\]|\[REDACTED\])$/.test(tags.slice(start, end));
    return isEmpty ? null : { start, end, text: closing + REDACTED + closing };
  });
  return redactText(fields, cut);
}
