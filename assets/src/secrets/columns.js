// The cells that a label stands above, in a table or a CSS grid.

import { attr, boxOf, isElement, matchesCSS, nativeClosest, nativeSelectFirst, rawTextOf, styleOf } from "../dom/nodes.js";
import { ancestorsOf, childrenOf, isWithin, parentOf, selectIn } from "../dom/tree.js";

/** With isOnlyHeader, what follows the label in the markup is not about it. @typedef {{cells: Element[], isOnlyHeader: boolean}} Column */

const ROWS = "tr,[role=row]";
/** How far out a label's box in a grid is looked for. */
const MAX_WRAPPERS = 3;
const VALUE_COLUMN = /^(code|key|value|wert|valeur|valor|clé|schlüssel|值|値)$/i;
const OTHER_COLUMN = /ticket|order|tracking|commit|sha|invoice|issue|sku|reference|\b(id|no|number)\b/i;

/** @param {Element} parent @returns {Element[]} */
const cellsOf = (parent) => childrenOf(parent).filter(isElement);

/** Each cell of a row, once for each column that it spans. @param {Element} row */
function slotsOf(row) {
  return cellsOf(row).flatMap((cell) => Array(Math.min(Number(attr(cell, "colspan")) || 1, 1000)).fill(cell));
}

/** @param {Element} header @returns {Column | undefined} */
function inTable(header) {
  const row = /** @type {Element} */ (parentOf(header));
  const table = nativeClosest(row, "[role=grid],[role=table]") ?? nativeClosest(row, "table");
  const rows = table ? selectIn(table, ROWS) : [];
  const slots = slotsOf(row);
  const isOnlyHeader = !selectIn(row, "td").length;
  // Old pages write their header row with td. Its first cell may be a label for the second.
  if (row.childElementCount < 2 || !(isOnlyHeader || (rows[0] === row && slots[0] !== header))) return undefined;
  // Above a row's own cells, a span from an earlier row shifts them, which only the layout shows.
  const isShifted = selectIn(table ?? row, "[rowspan]").length > 0;
  /** @param {Element} other */
  const under = (other) =>
    isShifted ? cellsOf(other).filter((cell) => isBelow(cell, header)) : slotsOf(other).filter((_, at) => slots[at] === header);
  return { cells: rows.filter((other) => other !== row).flatMap(under), isOnlyHeader };
}

/** @param {Element} cell @param {Element} label */
function isBelow(cell, label) {
  const [own, above] = [boxOf(cell), boxOf(label)];
  return own.width > 0 && own.top >= above.bottom - 1 && Math.abs(own.left - above.left) < 2;
}

/** @param {Element} holder @returns {Column | undefined} */
function inGrid(holder) {
  for (let box = holder, left = MAX_WRAPPERS; left > 0; left--) {
    const grid = parentOf(box);
    if (!grid) break;
    if (styleOf(grid).display.endsWith("grid")) {
      const later = cellsOf(grid).slice(cellsOf(grid).indexOf(box) + 1);
      const below = later.find((cell) => isBelow(cell, box));
      return below && { cells: [below], isOnlyHeader: boxOf(later[0]).left < boxOf(box).left - 2 };
    }
    if (grid.childElementCount > 1) break;
    box = grid;
  }
  return undefined;
}

/** @param {Element} holder of a label's text */
export function columnUnder(holder) {
  const cell = nativeClosest(holder, "th,td,[role=columnheader]");
  const row = cell && parentOf(cell);
  return (cell && row && matchesCSS(row, ROWS) ? inTable(cell) : undefined) ?? inGrid(holder);
}

/** The first row of a table, if that is a header. @param {Element | null} table */
function headerOf(table) {
  const row = table && nativeSelectFirst(table, ROWS);
  return row && row.childElementCount > 1 && !selectIn(row, "td").length ? row : undefined;
}

/** Whether the next cell is in a column of other things, so that "Lost password" is a ticket's subject and no label. @param {Element} holder */
export function isBeforeOtherColumn(holder) {
  const cell = nativeClosest(holder, "td");
  const header = cell && headerOf(nativeClosest(cell, "table"));
  const title = header && slotsOf(header)[slotsOf(/** @type {Element} */ (parentOf(cell))).lastIndexOf(cell) + 1];
  return !!title && OTHER_COLUMN.test(rawTextOf(title));
}

/** The cells under "Key" or "Value" in the table that a heading such as "API keys" is over. @param {Element} heading */
export function valuesInTableAfter(heading) {
  const scope = ancestorsOf(heading)
    .slice(0, MAX_WRAPPERS + 1)
    .find((at) => nativeSelectFirst(at, "table"));
  const parts = scope ? selectIn(scope, "h1,h2,h3,h4,caption,table") : [];
  const at = parts.findIndex((part) => isWithin(heading, part) && !matchesCSS(part, "table"));
  const table = nativeClosest(heading, "caption") ? nativeClosest(heading, "table") : at >= 0 ? parts[at + 1] : null;
  const header = table && matchesCSS(table, "table") ? headerOf(table) : undefined;
  const titles = header ? cellsOf(header).filter((title) => VALUE_COLUMN.test(rawTextOf(title).trim())) : [];
  return titles.flatMap((title) => inTable(title)?.cells ?? []);
}
