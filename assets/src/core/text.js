// Small jobs on strings.

/** FNV-1a. @param {string} text */
export function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return hash >>> 0;
}

/** Cuts between words where it can, so that half a token does not escape redaction. @param {string} text @param {number} limit */
export function shortenWords(text, limit) {
  if (text.length <= limit) return text;
  const space = text.lastIndexOf(" ", limit);
  return space > 0 ? `${text.slice(0, space)}…` : shorten(text, limit);
}

/**
 * The largest cut at or before index that leaves no half of a surrogate pair.
 * @param {string} text
 * @param {number} index
 */
function wholeCut(text, index) {
  return (text.charCodeAt(index - 1) & 0xfc00) === 0xd800 ? index - 1 : index;
}

/** @param {string} text @param {number} size */
export function splitWhole(text, size) {
  const pieces = [];
  for (let start = 0; start < text.length; ) {
    const end = wholeCut(text, start + size);
    pieces.push(text.slice(start, end));
    start = end;
  }
  return pieces;
}

/** @param {string | null | undefined} text */
export function unlessBlank(text) {
  return text && /\S/.test(text) ? text : "";
}

/** @param {string} text words of the form key:value @returns {Map<string, string>} */
export function pairsOf(text) {
  return new Map(text.split(/\s+/).map((pair) => /** @type {[string, string]} */ (pair.split(":"))));
}

/** @param {string} text */
export function quoted(text) {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** One line, with single spaces. @param {string} text */
export function squash(text) {
  return (/\s\s|[^\S ]/.test(text) ? text.replace(/\s+/g, " ") : text).trim();
}

/** @param {string} text @param {number} limit */
export function shorten(text, limit) {
  return text.length > limit ? `${text.slice(0, wholeCut(text, limit - 1))}…` : text;
}
