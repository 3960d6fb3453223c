// Reading and searching lists that the page draws a part at a time.

import { codeEditorsAt, drawingOf, editorContentOf } from "../aria/editors.js";
import { begin, change } from "../change/change.js";
import { now } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { squash } from "../core/text.js";
import { nativeScrollIntoView } from "../dom/geometry.js";
import { bodyOf, isAttached, styleOf } from "../dom/nodes.js";
import { closestOf, isWithin } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { wholeTextOf } from "../input/editor.js";
import { walkDrawn } from "../locate/drawn.js";
import { outlineOf } from "../locate/outline.js";
import { matchingRows } from "../locate/search.js";
import { readingRootOf } from "../locate/targets.js";
import { isTable, tableAt } from "../observe/content.js";
import { listIn, offsetOf, originOf, overflows, paneAround } from "../observe/lists.js";
import { BODY, FOOT, HEAD, linesOf, rowsIn, sidewaysPaneOf } from "../observe/rows.js";
import { Sweep, scrollNow } from "../observe/sweep.js";
import { contentOfLine, Gathered, joinRows, wholeContentOf } from "../observe/whole.js";
import { assembled } from "../secrets/echoes.js";

/** @import { Operations } from "../core/request.js" */
/** @import { Limits, Row } from "../observe/sweep.js" */

/** What the last sweep gathered. It is kept out of the ledger, which would hold on to it. */
let collected = "";

/** The panes with virtual lists or, with none, those that may be feeds: the largest, and the one around root. @param {Element} root */
function panesIn(root) {
  const around = paneAround(root);
  /** @type {Element[]} */
  const inner = [];
  walkDrawn(root, {
    enter({ element, shown }) {
      if (shown && element !== around && overflows(element)) inner.push(element);
      return true;
    },
  });
  const virtual = [around, ...inner].filter((pane) => {
    const list = listIn(pane);
    return list?.virtual && (isWithin(list.parent, root) || isWithin(root, list.parent));
  });
  if (virtual.length) return virtual;
  const [largest] = inner
    .filter((pane) => styleOf(pane).overflowY !== "hidden" && listIn(pane))
    .sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth);
  return largest ? (overflows(around) ? [largest, around] : [largest]) : [around];
}

/** @param {Row[]} rows */
function keepContent(rows) {
  for (const row of rows) row.lines = contentOfLine(row);
}

/**
 * Sweeps a table once for each view's width of columns.
 * @param {Element} table @param {Element} pane @param {Limits} limits @param {Gathered} gathered
 */
function* sweepTable(table, pane, limits, gathered) {
  const lines = () => linesOf(rowsIn(table), originOf(pane));
  /** @param {number} zone */
  const contentIn = (zone) => lines().flatMap((line) => (line.zone === zone ? contentOfLine(line) : []));
  const sideways = sidewaysPaneOf(table, lines());
  const start = sideways?.scrollLeft;
  /** @type {string[]} */
  let whole = [];
  let stopped = "";
  if (sideways) scrollNow(sideways, { left: 0 });
  for (let more = true, count = -1, reached = 0; more && !stopped; ) {
    const sweep = new Sweep(pane, limits, () => lines().filter(({ zone }) => zone === BODY));
    yield* sweep.run(keepContent, count);
    stopped = sweep.stopped;
    count = sweep.rows.length;
    if (!sideways && !sweep.virtual && sweep.rows.every(({ element }) => isAttached(element))) return stopped;
    const pass = [...contentIn(HEAD), ...sweep.rows.map((row) => row.lines ?? ""), ...contentIn(FOOT)];
    if (!whole.length) whole = pass;
    else if (pass.length === whole.length) whole = whole.map((row, at) => joinRows([row, pass[at]]));
    else stopped ||= "stalled";
    const left = sideways?.scrollLeft ?? 0;
    if (sideways)
      scrollNow(sideways, { left: left + (styleOf(sideways).direction === "rtl" ? -0.9 : 0.9) * sideways.clientWidth });
    // The end moves by a scroll bar's width, so only ground that is new counts.
    more = Math.abs(sideways?.scrollLeft ?? 0) > reached + 1;
    reached = Math.abs(sideways?.scrollLeft ?? 0);
  }
  if (sideways) scrollNow(sideways, { left: start });
  gathered.replace(rowsIn(table), whole);
  gathered.tables.set(table, whole.length);
  return stopped;
}

/** @param {Element} pane @param {Limits} limits @param {Gathered} gathered */
function* sweepList(pane, limits, gathered) {
  const sweep = new Sweep(pane, limits);
  yield* sweep.run(keepContent);
  if (sweep.list && (sweep.virtual || !sweep.rows.every(({ element }) => isAttached(element)))) {
    const drawn = sweep.list.rows.map(({ element }) => element);
    gathered.replace(
      drawn,
      sweep.rows.map((row) => row.lines ?? ""),
    );
  }
  return sweep.stopped;
}

/**
 * The panes to sweep, and then those that have come meanwhile: a list that is still loading does not scroll yet.
 * @param {Element} root
 * @param {Map<Element, number>} tops is told where each was scrolled to
 */
function* panesToSweep(root, tops) {
  for (let round = 0; round < 2 && isAttached(root); round++) {
    const panes = panesIn(root).filter((pane) => !tops.has(pane));
    for (const pane of panes) tops.set(pane, pane.scrollTop);
    yield* panes;
  }
}

/** @param {Map<Element, number>} tops */
function scrollBack(tops) {
  for (const [pane, top] of tops) scrollNow(pane, { top });
}

/** @type {Operations} */
export const operations = {
  collect: change(function* ({ target, asTable, limits }, request) {
    const found = readingRootOf(request, target);
    const root = asTable ? tableAt(found) : found;
    const editors = [...codeEditorsAt(root)].filter(([box]) => isVisible(box));
    const tops = new Map();
    const { watch } = begin(root, { quiet: true });
    limits.deadline = now() + limits.ms;
    const gathered = new Gathered();
    for (const [, editor] of editors)
      if (drawingOf(editor) || editorContentOf(editor).incomplete) gathered.code.set(editor, wholeTextOf(editor));
    let stopped = "";
    for (const pane of panesToSweep(root, tops)) {
      if (editors.some(([box]) => isWithin(pane, box))) continue;
      const list = listIn(pane);
      const table = asTable ? root : list && closestOf(list.parent, isTable);
      gathered.swept.add(pane);
      const ended = yield* table ? sweepTable(table, pane, limits, gathered) : sweepList(pane, limits, gathered);
      stopped ||= ended;
    }
    if (!isAttached(root)) throw new Fault("stale", "the page replaced the target as it scrolled", "name the pane around it");
    collected = wholeContentOf(root, gathered);
    scrollBack(tops);
    watch.awaitFrame();
    return { stopped };
  }),

  collected: () => assembled(collected),

  "find.scroll": change(function* ({ text, limits }) {
    const wanted = squash(text);
    /** @param {Element} element */
    const matchIn = (element) => matchingRows(outlineOf(element), wanted).rows[0]?.element;
    const body = bodyOf(document);
    const tops = new Map();
    const { watch } = begin(null, { quiet: true });
    limits.deadline = now() + limits.ms;
    let stopped = "";
    for (const pane of panesToSweep(body, tops)) {
      const sweep = new Sweep(pane, limits);
      /** @type {Element | undefined} */
      let match;
      // A table's pinned columns lie outside the list, so all of the pane is searched.
      yield* sweep.run(() => {
        match = matchIn(isWithin(body, pane) ? body : pane);
        return match;
      });
      if (match) {
        nativeScrollIntoView(match, { block: "center", inline: "nearest", behavior: "instant" });
        yield* sweep.moveTo(offsetOf(pane));
        return { found: true };
      }
      stopped ||= sweep.stopped;
    }
    scrollBack(tops);
    watch.awaitFrame();
    return { stopped };
  }),
};
