// A grid's rows in the order shown. Grids sort and recycle rows without moving
// them in the DOM, and draw pinned columns as separate rows.

import { roleOf } from "../aria/roles.js";
import { memoize } from "../core/memo.js";
import { attr, boxOf, firstElementOf, nativeClosest, styleOf, tagOf } from "../dom/nodes.js";
import { closestOf, parentOf, selectIn } from "../dom/tree.js";
import { walkDrawn } from "../locate/drawn.js";
import { isTable } from "./content.js";
import { inOrderShown, isPositioned, overflows, paneAround } from "./lists.js";

/** @import { Placed } from "./lists.js" */

/** What stays above the scrolling rows, those rows, and what stays below them. */
export const HEAD = 0;
export const BODY = 1;
export const FOOT = 2;

/** One line of a table, which may be drawn in several parts. @typedef {Placed & {parts: Element[], zone: number, index: number}} Line */

const DATA_CELLS = "td:not([role=columnheader]), [role=cell], [role=gridcell]";
const HEADER_CELLS = "th, [role=columnheader]";

/** A table's visible rows, in the DOM's order. @param {Element} table */
export function rowsIn(table) {
  /** @type {Element[]} */
  const rows = [];
  walkDrawn(table, {
    enter({ element, shown }) {
      const isRow = tagOf(element) === "tr" || roleOf(element) === "row";
      if (isRow && shown) rows.push(element);
      return !isRow;
    },
  });
  return rows;
}

/** Whether the browser has placed them, as one table. @param {Element[]} rows */
export function arePlainRows(rows) {
  const tables = new Set(rows.map((row) => nativeClosest(row, "table")));
  return tables.size < 2 && rows.every((row) => styleOf(row).display === "table-row" && !isPositioned(row));
}

/** Whether a grid has columns that it draws only once they are scrolled to. @param {Element} table @param {Line[]} lines */
export function sidewaysPaneOf(table, lines) {
  const line = lines.find(({ zone }) => zone === BODY);
  const drawn = line?.parts.flatMap((part) => selectIn(part, `${DATA_CELLS}, [role=rowheader], th`)).length ?? 0;
  if (!line || drawn >= Number(attr(table, "aria-colcount") ?? 0)) return undefined;
  return line.parts.map((part) => closestOf(parentOf(part), (at) => overflows(at, true))).find(Boolean) ?? undefined;
}

/** @type {(element: Element) => boolean} */
const sticks = memoize((element) => {
  const parent = parentOf(element);
  return styleOf(element).position === "sticky" || (!!parent && !isTable(parent) && !overflows(parent) && sticks(parent));
});

/** @param {Element[]} rows @param {number} [origin] where tops are measured from @returns {Line[]} */
export function linesOf(rows, origin = 0) {
  const paneOfParent = memoize(paneAround);
  /** @type {Map<Element, number>} */
  const siblings = new Map();
  const parents = rows.map((row) => /** @type {Element} */ (parentOf(row)));
  for (const parent of parents) siblings.set(parent, (siblings.get(parent) ?? 0) + 1);
  const [main] = [...siblings].sort((a, b) => b[1] - a[1])[0] ?? [];
  /** @param {Element} row */
  const holdsData = (row) => selectIn(row, DATA_CELLS).length > 0 || !selectIn(row, HEADER_CELLS).length;
  /** @param {Element} row */
  const rowBoxOf = (row) => boxOf(styleOf(row).display === "contents" ? (firstElementOf(row) ?? row) : row);
  const firstData = rows.findIndex(holdsData);
  // Each side of a grid with pinned columns may have its own header, after the other side's rows.
  const headEnd = firstData > 0 ? rowBoxOf(rows[firstData - 1]).bottom : -Infinity;
  /** @param {Element} row @param {DOMRect} box */
  const isBesideHead = (row, box) =>
    box.top < headEnd - 2 && !holdsData(row) && !selectIn(row, "[role=rowheader], [scope=row]").length;

  const parts = rows.map((element, at) => {
    const parent = parents[at];
    const box = rowBoxOf(element);
    let zone = BODY;
    if (tagOf(parent) === "thead" || at < firstData || firstData < 0 || isBesideHead(element, box)) zone = HEAD;
    else if (tagOf(parent) === "tfoot") zone = FOOT;
    else if (parent !== main && (paneOfParent(parent) !== paneOfParent(main) || (sticks(parent) && !sticks(main)))) {
      // Pinned columns may stick or scroll apart too, and are as tall as the body.
      const { top, height } = boxOf(paneOfParent(main));
      if (boxOf(parent).height < height / 2) zone = box.top < top + height / 2 ? HEAD : FOOT;
    }
    const index = Number(attr(element, "aria-rowindex"));
    return {
      element,
      parts: [element],
      zone,
      index,
      top: box.top - origin,
      bottom: box.bottom - origin,
      left: box.left,
      right: box.right,
    };
  });

  // While a sort is animated, only aria-rowindex is right already.
  const body = parts.filter(({ element, zone }) => zone === BODY && parentOf(element) === main);
  const numbered =
    parts.every(({ zone, index }) => index || zone !== BODY) && new Set(body.map(({ index }) => index)).size === body.length;
  parts.sort(
    (a, b) => a.zone - b.zone || (numbered && a.zone === BODY ? a.index - b.index || a.left - b.left : inOrderShown(a, b)),
  );

  /** @type {Line[]} */
  const lines = [];
  for (const part of parts) {
    const last = lines.at(-1);
    const parent = /** @type {Element} */ (parentOf(part.element));
    const continues =
      last?.zone === part.zone &&
      parentOf(last.element) !== parent &&
      (numbered && part.zone === BODY
        ? last.index === part.index && Math.abs(last.left - part.left) > 1
        : Math.abs(last.top - part.top) < 2 &&
          last.bottom > last.top &&
          (part.zone !== BODY || siblings.get(parent) !== 1 || part.left >= last.right - 2));
    if (continues) last.parts.push(part.element);
    else lines.push(part);
  }
  return lines;
}
