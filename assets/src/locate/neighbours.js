// The parts of a record that lie outside its element: the cells beside a control
// in a list without row elements, and the same row in a grid's pinned column.

import { isField, labelElementsOf } from "../aria/controls.js";
import { memoize } from "../core/memo.js";
import {
  attr,
  boxOf,
  firstElementOf,
  matchesCSS,
  nativeClosest,
  nextElementOf,
  previousElementOf,
  shadowOf,
  styleOf,
  tagOf,
} from "../dom/nodes.js";
import { childrenOf, parentOf, piecesOf, selectIn } from "../dom/tree.js";
import { factsOf } from "./facts.js";

/** The most siblings that one record is taken to have. */
const MAX_RUN = 24;
const MAX_CONTROLS = 40;
const MAX_PANE_LEVELS = 5;
export const GRIDS = "table, [role=table], [role=grid], [role=treegrid]";
const CONTROLS = "a, button, input, select, textarea, summary, [role], [onclick], [tabindex], [contenteditable]";

/** What a control has in common with its twins in other records. @type {(element: Element) => string} */
export const kindOfControl = memoize((element) => {
  const named = (isField(element) && labelElementsOf(element)[0]) || element;
  const words = factsOf(named).texts[0] ?? attr(element, "aria-label") ?? attr(element, "placeholder") ?? attr(element, "title");
  return `${tagOf(element)} ${words ?? attr(element, "type") ?? attr(element, "class")}`;
});

/** @type {(element: Element) => Set<string>} */
const kindsIn = memoize((element) => {
  const inner =
    firstElementOf(element) || shadowOf(element) ? selectIn(shadowOf(element) ?? element, CONTROLS).slice(0, MAX_CONTROLS) : [];
  return new Set([element, ...inner].map(kindOfControl));
});

/** Whether the sibling before or after it has a control like one of its own, as the rows of a list do. @type {(element: Element) => boolean} */
export const isBesideTwin = memoize((element) => {
  // Rows that end in the same words are the usual case, and the quickest to see.
  const { texts } = factsOf(element);
  const beside = nextElementOf(element) ?? previousElementOf(element);
  if (beside && texts.length > 1 && texts.at(-1) === factsOf(beside).texts.at(-1)) return true;
  const own = [...kindsIn(element)].slice(matchesCSS(element, CONTROLS) && !firstElementOf(element) ? 0 : 1);
  return [previousElementOf(element), nextElementOf(element)].some(
    (other) => other && own.some((kind) => kindsIn(other).has(kind)),
  );
});

/** An element's children and the texts between them. @type {(parent: Element) => {pieces: (Element | string)[], places: Map<unknown, number>}} */
const cellsOf = memoize((parent) => {
  const pieces = piecesOf(parent).filter((piece) => typeof piece !== "string" || /\S/.test(piece));
  return { pieces, places: new Map(pieces.map((piece, at) => [piece, at])) };
});

/** The siblings from `before` places ahead of a cell to `after` places behind it. @param {Element} cell @param {number[]} run */
export function cellsAround(cell, [before, after]) {
  const parent = parentOf(cell);
  if (!parent) return [];
  const { pieces, places } = cellsOf(parent);
  const at = places.get(cell) ?? 0;
  return pieces.slice(Math.max(at - before, 0), at + after + 1);
}

/** Whether a cell's siblings hold another such control. @param {Element} cell @param {Element} control */
export function hasTwinAround(cell, control) {
  return cellsAround(cell, [MAX_RUN, MAX_RUN]).some(
    (piece) => typeof piece !== "string" && piece !== cell && kindsIn(piece).has(kindOfControl(control)),
  );
}

/** @param {DOMRect} a @param {DOMRect} b */
function areLevel(a, b) {
  return Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;
}

/** @type {(parent: Element) => boolean} */
const isGrid = memoize((parent) => styleOf(parent).display.endsWith("grid"));

/**
 * How many siblings before and after a cell belong to its record, or null if it is in no list.
 * @param {Element} cell
 * @param {Element} control the cell itself, or in it
 * @returns {number[] | null}
 */
export function runAround(cell, control) {
  const parent = parentOf(cell);
  if (!parent) return null;
  const { pieces, places } = cellsOf(parent);
  if (pieces.length < 2) return null;
  const kind = kindOfControl(control);
  /** @param {Element | string} piece */
  const isTwin = (piece) => typeof piece !== "string" && kindsIn(piece).has(kind);
  /** @param {number} from @param {number} step @param {(piece: Element | string) => boolean} ends */
  const count = (from, step, ends) => {
    let length = 0;
    for (let at = from + step; length < MAX_RUN && pieces[at] && !ends(pieces[at]); at += step) length++;
    return length;
  };
  const at = places.get(cell) ?? 0;
  const gaps = [count(at, -1, isTwin), count(at, 1, isTwin)];
  const hasTwin = [at - gaps[0] - 1, at + gaps[1] + 1].some((index) => pieces[index] && isTwin(pieces[index]));
  if (isGrid(parent)) {
    const box = boxOf(cell);
    /** A column of the page's layout is far taller than a cell. @param {Element | string} piece */
    const leavesLine = (piece) => {
      const other = typeof piece !== "string" && boxOf(piece);
      return isTwin(piece) || (!!other && (!areLevel(box, other) || (!hasTwin && other.height > 120)));
    };
    const line = [count(at, -1, leavesLine), count(at, 1, leavesLine)];
    if (line[0] || line[1]) return line;
  }
  if (!hasTwin) return null;
  // Which side is the record's shows only at the ends of the list, or by a line between records. In doubt, both are.
  /** @param {Element | string} piece */
  const ends = (piece) => isTwin(piece) || (typeof piece !== "string" && tagOf(piece) === "hr");
  return [isTwin(pieces[0]) ? 0 : count(at, -1, ends), isTwin(pieces[pieces.length - 1]) ? 0 : count(at, 1, ends)];
}

/** A list's rows by where they start. @type {(list: Element) => Map<number, Element>} */
const rowsByTop = memoize((list) => {
  const rows = new Map();
  for (let row = firstElementOf(list); row; row = nextElementOf(row)) rows.set(Math.round(boxOf(row).top), row);
  return rows;
});

/** Borders can set the parts of a row a little apart. @param {Element} list @param {number} top */
function rowAt(list, top) {
  const rows = rowsByTop(list);
  return rows.get(top + ([0, 1, -1, 2, -2, 3, -3].find((offset) => rows.has(top + offset)) ?? 0));
}

/** The lists drawn beside this one, row for row. @type {(list: Element) => Element[]} */
const parallelListsOf = memoize((list) => {
  /** @type {Element[]} */
  const found = [];
  let left = 200;
  /** @param {Element} candidate @param {number} depth */
  const search = (candidate, depth) => {
    if (left-- < 0 || !areLevel(boxOf(candidate), boxOf(list))) return;
    const isAligned = () => [...rowsByTop(list).keys()].filter((top) => !rowAt(candidate, top)).length <= 1;
    const [own, other] = [list.childElementCount, candidate.childElementCount];
    if (other > 1 && Math.abs(own - other) <= 1 && isAligned()) found.push(candidate);
    else if (depth < MAX_PANE_LEVELS)
      for (let child = firstElementOf(candidate); child && left > 0; child = nextElementOf(child)) search(child, depth + 1);
  };
  for (
    let at = list, level = 0, parent = parentOf(at);
    parent && level < MAX_PANE_LEVELS;
    at = parent, parent = parentOf(at), level++
  ) {
    const siblings = childrenOf(parent);
    if (siblings.length > MAX_RUN) break;
    for (const sibling of cellsOf(parent).pieces) if (sibling !== at && typeof sibling !== "string") search(sibling, 0);
  }
  return found.length && rowsByTop(list).size > 1 ? found : [];
});

/** @type {(grid: Element) => Map<string | null, Element[]>} */
const rowsByIndex = memoize((grid) => {
  const rows = new Map();
  for (const row of selectIn(grid, "[role=row][aria-rowindex], tr[aria-rowindex]")) {
    const index = attr(row, "aria-rowindex");
    if (nativeClosest(row, GRIDS) === grid) rows.set(index, [...(rows.get(index) ?? []), row]);
  }
  return rows;
});

/** The other parts of a row that is split over lists side by side. @param {Element} row @returns {Element[]} */
export function pinnedPartsOf(row) {
  const list = parentOf(row);
  const grid = attr(row, "aria-rowindex") && nativeClosest(row, GRIDS);
  /** @type {Element[]} */
  const sameIndex = (grid && rowsByIndex(grid).get(attr(row, "aria-rowindex"))) || [];
  // Groups of rows one above the other may each count from 1.
  const indexed = sameIndex.filter((other) => parentOf(other) !== list && boxOf(other).left !== boxOf(row).left);
  if (indexed.length && sameIndex.includes(row)) return indexed;
  return (list ? parallelListsOf(list) : []).flatMap((other) => rowAt(other, Math.round(boxOf(row).top)) ?? []);
}
