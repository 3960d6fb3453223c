// The interactive view of an outline.

import { memoize } from "../core/memo.js";
import { shortenWords, squash } from "../core/text.js";
import { matchesCSS } from "../dom/nodes.js";
import { ancestorsOf, isWithin } from "../dom/tree.js";
import { visibleTextOf } from "../secrets/shown.js";
import { haveSameHref, textRow } from "./outline.js";
import { ROW_SELECTOR, rowOf } from "./records.js";

/** @import { Row } from "./outline.js" */

const MAX_CONTEXT_LENGTH = 80;
const MAX_LEAD_LEVELS = 3;
/** Containers that the interactive view keeps when they have a name. */
const NAMED_CONTEXT_ROLES = new Set(["group", "radiogroup", "form", "tabpanel", "menu"]);
const ALWAYS_KEPT_ROLES = new Set(["dialog", "alertdialog", "alert", "iframe", "omitted"]);

/** Controls that share a role and name, but lead to different things. @param {Row[]} rows */
function twinsIn(rows) {
  /** @type {Map<string, Row[]>} */
  const byLabel = new Map();
  for (const row of rows) {
    if (!row.control) continue;
    const label = `${row.role} ${row.name}`;
    if (!byLabel.get(label)?.push(row)) byLabel.set(label, [row]);
  }
  return new Set([...byLabel.values()].filter((same) => (same.length > 1 || !same[0].name) && !haveSameHref(same)).flat());
}

/** Text from another part of the page would read as the control's label. @param {Row} lead @param {Row} row */
function introduces(lead, row) {
  return (
    lead.role === "heading" || ancestorsOf(row.element).some((at, level) => level < MAX_LEAD_LEVELS && isWithin(lead.element, at))
  );
}

/** Controls only, with the row, legend or heading that tells twins apart. @param {Row[]} rows */
export function interactiveRows(rows) {
  const twins = twinsIn(rows);
  /** @type {Row[]} */
  const kept = [];
  /** The named containers around the current row. @type {{row: Row, depth: number, shown: boolean}[]} */
  const around = [];
  /** The last heading or text, until a twin has used it. @type {Row | undefined} */
  let lead;
  /** @type {Element | undefined} */
  let shownRecord;
  /** @type {Row | undefined} */
  let shownLine;
  for (const row of rows) {
    const depth = row.depth ?? 0;
    while (around.length && around[around.length - 1].depth >= depth) around.pop();
    const always = ALWAYS_KEPT_ROLES.has(row.role) && !(row.role === "iframe" && !row.name && !row.value);
    if (!row.control && !always) {
      if (row.name && NAMED_CONTEXT_ROLES.has(row.role)) around.push({ row, depth, shown: false });
      else if (row.role === "heading" || (row.role === "text" && lead?.role !== "heading")) lead = row;
      continue;
    }
    const named = around.some((container) => !container.shown);
    around.forEach((container, level) => {
      if (!container.shown) kept.push({ ...container.row, depth: level });
      container.shown = true;
    });
    if (always) {
      kept.push({ ...row, depth: around.length });
      around.push({ row, depth, shown: true });
      continue;
    }
    if (row.record) {
      if (row.record !== shownLine && !row.record.control)
        kept.push({ ...row.record, value: shortenWords(row.record.value, MAX_CONTEXT_LENGTH), depth: around.length });
      kept.push({ ...row, depth: around.length + 1 });
      shownLine = row.record;
      continue;
    }
    if (shownRecord && !isWithin(row.element, shownRecord)) shownRecord = undefined;
    const record =
      twins.has(row) && !(named && !matchesCSS(rowOf(row.element) ?? row.element, ROW_SELECTOR)) && rowOf(row.element);
    const context = record && record !== shownRecord ? recordTextOf(record, row.name) : "";
    if (record && context) {
      kept.push({ ...textRow(record, context), role: "row", depth: around.length });
      shownRecord = record;
    } else if (twins.has(row) && lead && !named && !shownRecord && introduces(lead, row)) {
      kept.push({ ...lead, states: "", value: shortenWords(lead.value, MAX_CONTEXT_LENGTH), depth: around.length });
      lead = undefined;
    }
    kept.push({ ...row, depth: around.length + (shownRecord ? 1 : 0) });
  }
  return kept;
}

/** @type {(element: Element) => string} */
const oneLineTextOf = memoize((element) => squash(visibleTextOf(element)));

/** @param {Element} record @param {string} name of a control in it, which need not be said twice */
function recordTextOf(record, name) {
  const text = oneLineTextOf(record);
  return shortenWords(name && text.endsWith(name) ? text.slice(0, -name.length).trim() : text, MAX_CONTEXT_LENGTH);
}
