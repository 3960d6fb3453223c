// Finding words in an outline, with what stands beside them.

import { squash } from "../core/text.js";
import { tagOf } from "../dom/nodes.js";
import { isWithin, parentOf, selectIn } from "../dom/tree.js";
import { containerKindOf, rowOf } from "./records.js";

/** @import { Row } from "./outline.js" */

/** How many rows on each side of a match can belong to its record. */
const MAX_NEIGHBOURS = 8;
/** A group with more rows than this is a section, and not a label with its value and buttons. */
const MAX_GROUP_ROWS = 6;
/** Longer text is prose, and not a label or a value. */
const MAX_VALUE_LENGTH = 80;

/** The run of rows around one that lie in an element. @param {Row[]} rows @param {number} at @param {Element} element */
function spanOf(rows, at, element) {
  /** @param {number} index */
  const belongs = (index) => Math.abs(index - at) <= MAX_NEIGHBOURS && !!rows[index] && isWithin(rows[index].element, element);
  let [first, last] = [at, at];
  while (belongs(first - 1)) first--;
  while (belongs(last + 1)) last++;
  return [first, last];
}

/** The row or card that is, or holds, a row's element. @param {Row} row */
function recordOf({ element, role, control }) {
  if (role === "row" || role === "listitem") return element;
  const kind = !control && containerKindOf(element);
  return kind === "row" || (kind === "repeated" && selectIn(element, "a, button, input").length) ? element : rowOf(element);
}

/** @param {Row} row */
const isProse = (row) => !row.control && row.value.length > MAX_VALUE_LENGTH;

/** The smallest group that gives some words their value and their buttons. @param {Row[]} rows @param {number} at */
function groupAround(rows, at) {
  let span = spanOf(rows, at, rows[at].element);
  /** @type {Element | null} */
  let element = rows[at].element;
  for (; element && !/^(body|main|nav|ul|ol|dl)$/.test(tagOf(element)); element = parentOf(element)) {
    const wider = spanOf(rows, at, element);
    const added = [...rows.slice(wider[0], span[0]), ...rows.slice(span[1] + 1, wider[1] + 1)];
    const hasValue = span[1] > span[0];
    // Once the words have their value, more text is another entry's.
    const isRelated = added.every((row) => (hasValue ? row.control : !isProse(row) && row.role !== "heading"));
    if (wider[1] - wider[0] >= MAX_GROUP_ROWS || !isRelated) break;
    span = wider;
    if (rows.slice(span[0], span[1] + 1).some((row) => row.control)) break;
  }
  // In a flat list of terms, the value is the next row.
  const next = rows[at + 1];
  const isTerm = tagOf(rows[at].element) === "dt" || /[:：]$/.test(rows[at].value);
  return span[1] === at && isTerm && next && !isProse(next) ? [span[0], at + 1] : span;
}

/** The rows that hold text, each with the rest of its record or group. @param {Row[]} rows @param {string} text */
export function matchingRows(rows, text) {
  const wanted = squash(text).toLowerCase();
  /** @param {string} seen */
  const test = (seen) => seen.toLowerCase().includes(wanted);
  /** @type {Map<number, Row>} */
  const found = new Map();
  let matches = 0;
  rows.forEach((row, at) => {
    if (!test(row.name) && !test(row.value) && !test(row.fullName ?? "")) return;
    matches++;
    const line = row.record ?? row;
    if (row.record || rows[at + 1]?.record === row) {
      for (let i = rows.indexOf(line); rows[i] === line || rows[i]?.record === line; i++)
        found.set(i, { ...rows[i], depth: rows[i] === line ? 0 : 1 });
      return;
    }
    const record = recordOf(row);
    const whole = record && spanOf(rows, at, record);
    // A record that runs past the neighbours is a section, unless the page itself calls it a row.
    const fits = whole && (whole[1] - whole[0] < MAX_NEIGHBOURS || containerKindOf(record) === "row");
    const [first, last] = fits && whole[1] > whole[0] ? whole : groupAround(rows, at);
    const base = Math.min(...rows.slice(first, last + 1).map(({ depth = 0 }) => depth));
    for (let i = first; i <= last; i++) if (!found.has(i)) found.set(i, { ...rows[i], depth: (rows[i].depth ?? 0) - base });
  });
  return { matches, rows: [...found].sort(([a], [b]) => a - b).map(([, row]) => row) };
}
