// Reading a list one page after another. Go clicks, waits, and decides what is new.

import { isField, isLink } from "../aria/controls.js";
import { Activity } from "../change/activity.js";
import { begin, change } from "../change/change.js";
import { cancelTimer, now, startTimer } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { hashOf, shortenWords, squash } from "../core/text.js";
import { MAX_TURN_TIMER_MS, PAGING_LEASE_MS } from "../core/timing.js";
import { attr, bodyOf, builtIn, matchesCSS, rawTextOf, tagOf } from "../dom/nodes.js";
import { isWithin, parentOf, selectIn, treesIn } from "../dom/tree.js";
import { isHidden } from "../locate/drawn.js";
import { refOf } from "../locate/refs.js";
import { durableSelectorOf } from "../locate/selectors.js";
import { readingRootOf } from "../locate/targets.js";
import { isSignIn } from "../memory/structure.js";
import { tableAt } from "../observe/content.js";
import { failureOf, SAYS_FAILED } from "../observe/failure.js";
import { cellsOf, itemsOf, placedIn } from "../observe/items.js";
import { listIn, overflows, paneAround } from "../observe/lists.js";
import { holdsData, loadingSignsAround } from "../observe/loading.js";
import { countsMore, findNext, isPastFirstPage, looksDisabled, pagerBeside, placeAround, spansTable } from "../observe/pager.js";
import { arePlainRows, BODY, FOOT, HEAD, linesOf, rowsIn } from "../observe/rows.js";
import { Sweep, scrollNow } from "../observe/sweep.js";
import { Gathered, wholeContentOf } from "../observe/whole.js";
import { nameOf, shownValueOf, visibleTextOf } from "../secrets/shown.js";

/** @import { Operations, PageRequest, Target } from "../core/request.js" */
/** @import { Field } from "../observe/items.js" */

/** A table or, with fields, the matches of a target. @typedef {{target: Target, fields?: Field[], next?: Target}} Query */

const SAYS_EMPTY =
  /\bno (further |other |matching )?(more\b|results?|records?|data|items?|rows?|entries|\p{L}+s (found|to|yet|match))|nothing (more |else )?(found|to|here)|end of (the )?(list|results)/iu;
const MAX_NOTICE_LENGTH = 300;

/** What the page does while a list's pages are turned. */
class Turning extends Activity {
  failures = 0;
  /** When the last timer that a click set will have run. */
  dueAt = 0;
  lease = 0;
  /** The rows of the page before, with their positions. @type {Map<Element, number>} */
  before = new Map();
  /** @type {Element[]} */
  rows = [];
  /** @type {number[]} */
  marksBefore = [];
  /** @type {number[]} */
  marks = [];
  /** The signs of loading that the page before showed when it was whole. @type {Map<Element, boolean> | undefined} */
  signsBefore = undefined;
  /** @type {Map<Element, boolean>} */
  signs = new Map();

  /** @param {string} run names the command @param {number} page */
  constructor(run, page) {
    super();
    this.run = run;
    this.page = page;
    let inClick = false;
    this.listen(window, "click", () => {
      inClick = true;
      startTimer(() => (inClick = false));
    });
    this.wrap(window, "setTimeout", (proceed, _, [, delay]) => {
      if (inClick && delay <= MAX_TURN_TIMER_MS) this.dueAt = Math.max(this.dueAt, now() + Number(delay));
      return proceed();
    });
  }

  requestStarted() {
    const ended = super.requestStarted();
    return (/** @type {number | void} */ status) => {
      if (status === 0 || Number(status) >= 400) this.failures++;
      ended();
    };
  }
}

/** @type {Turning | null} */
let turning = null;

function stopTurning() {
  turning?.stop();
  cancelTimer(turning?.lease);
  turning = null;
}

/** @param {string} run @param {number} page */
function turningOf(run, page) {
  if (turning?.run !== run) stopTurning();
  turning ??= new Turning(run, page);
  if (turning.page !== page) {
    const before = new Map(turning.rows.map((row, at) => [row, at]));
    Object.assign(turning, { page, before, marksBefore: turning.marks, signsBefore: turning.signs });
  }
  cancelTimer(turning.lease);
  turning.lease = startTimer(stopTurning, PAGING_LEASE_MS);
  return turning;
}

/** Changes with what a row says or holds, and where it leads. @param {Element} row @param {boolean} hasShadows */
function markOf(row, hasShadows) {
  const parts = [row, ...selectIn(row, "a, img, input:not([type=hidden]), select, textarea")].map((part) =>
    isField(part) ? shownValueOf(part) : (attr(part, "href") ?? attr(part, "src") ?? ""),
  );
  return hashOf(`${(!hasShadows && rawTextOf(row)) || visibleTextOf(row)} ${parts.join(" ")}`);
}

/** Whether a row of ordinary cells is set as a header. An unread mail is bold too, and has a date. @param {Element} [row] */
function isBold(row) {
  const cells = row && !/\d/.test(rawTextOf(row)) ? [...row.children].filter((cell) => /\S/.test(rawTextOf(cell))) : [];
  return (
    cells.length > 1 && cells.every((cell) => rawTextOf(selectIn(cell, "b, strong")[0] ?? row).trim() === rawTextOf(cell).trim())
  );
}

/** Whether it may stand in for a record that is on its way. @param {Element} row @param {Element[]} signs of loading */
function isPlaceholder(row, signs) {
  const text = rawTextOf(row).trim() || visibleTextOf(row);
  if (signs.some((sign) => isWithin(sign, row))) return !holdsData(text) && !/\d/.test(text);
  return !text && !matchesCSS(row, "img, a, input") && !selectIn(row, "img, a, input").length;
}

/** @param {PageRequest} request @param {Query} query */
function listOf(request, { target, fields }) {
  if (fields) return { rows: itemsOf(request, target), head: 0, foot: 0 };
  const table = tableAt(readingRootOf(request, target));
  const lines = linesOf(rowsIn(table));
  /** @param {number} wanted */
  const rowsOf = (wanted) => lines.flatMap(({ zone, element }) => (zone === wanted ? [element] : []));
  const [head, rows] = [rowsOf(HEAD), rowsOf(BODY)];
  if (!head.length && rows.length > 1 && isBold(rows[0]) && !isBold(rows[1])) head.push(...rows.splice(0, 1));
  return { table, rows, head: head.length, foot: rowsOf(FOOT).length };
}

/** A later page that lacks the table is for Go to judge. @param {PageRequest} request @param {Query} query */
function listIfThere(request, query) {
  try {
    return listOf(request, query);
  } catch (error) {
    if (!(error instanceof Fault && /^(not_found|hidden)$/.test(error.code))) throw error;
    return { rows: [], head: 0, foot: 0 };
  }
}

/** What a page without rows says instead. */
function noticeOf() {
  const main = selectIn(document, "main, [role=main], #content")[0] ?? bodyOf(document);
  return squash(visibleTextOf(main));
}

/** Why a page has no records, if that is a failure. Some lists end in "not found". @param {string} text @param {boolean} saysEmpty */
function failureIn(text, saysEmpty) {
  const failure = failureOf();
  if (failure && !/404|not found/i.test(failure)) return failure;
  return !saysEmpty && SAYS_FAILED.test(text) ? shortenWords(squash(text), MAX_NOTICE_LENGTH) : "";
}

/** The text of the page's alerts. */
function alertsOf() {
  const alerts = selectIn(document, "[role=alert], p.error, div.error, .alert-danger").filter((alert) => !isHidden(alert));
  return shortenWords(squash(alerts.map(visibleTextOf).join(" ")), MAX_NOTICE_LENGTH);
}

/** @param {Element[]} items */
function areVirtual([first]) {
  const pane = first && paneAround(parentOf(first) ?? first);
  const list = pane && overflows(pane) && listIn(pane, 300);
  return !!list && list.virtual && isWithin(first, list.parent);
}

/** What the last sweep gathered. It is kept out of the ledger, which would hold on to it. @type {string[][]} */
let collected = [];

/** @type {Operations} */
export const operations = {
  /** The rows' text is left out if `known` is still their digest. */
  list: (/** @type {{query: Query, run: string, page: number, known: string}} */ { query, run, page, known }, request) => {
    const { table, rows, head, foot } = page > 1 ? listIfThere(request, query) : listOf(request, query);
    if (query.fields && page === 1 && !rows.length)
      throw new Fault("not_found", `nothing visible matches ${query.target.source}`);
    const watch = query.next?.steps ? turningOf(run, page) : undefined;
    const next = watch && query.next && findNext(request, query.next, rows);
    const hasShadows = rows.length > 0 && treesIn(rows[0]).length > 1;
    const marks = rows.map((row) => markOf(row, hasShadows));
    const digest = `${rows.length}.${hashOf(marks.join())}`;
    // Looking for signs costs more than reading the rows, and a new document that came with its records needs none.
    const isServed = page > 1 && !watch?.marks.length && rows.length > 0 && rows.every((row) => /\d/.test(rawTextOf(row)));
    const signs = watch && !isServed ? loadingSignsAround(table ?? rows[0] ?? bodyOf(document)) : new Map();
    const shownSigns = [...signs.keys()];
    const waiting = rows.map((row) => isPlaceholder(row, shownSigns));
    const others = rows.filter((row) => !next?.holders.has(row));
    const isEmpty = !!watch && ((others.length === 1 && !!table && spansTable(others[0])) || waiting.every(Boolean));
    if (watch) Object.assign(watch, { rows, marks, signs });

    // A list that only grows would otherwise be read again after each click.
    const before = watch?.marksBefore ?? [];
    const grew = rows.length > before.length && (!table || arePlainRows(rows));
    const changedAt = before.findIndex((mark, at) => marks[at] !== mark || watch?.before.get(rows[at]) !== at);
    const skipped =
      grew && !selectIn(table ?? bodyOf(document), "tbody [rowspan]").length ? (changedAt < 0 ? before.length : changedAt) : 0;
    const gathered = new Gathered();
    gathered.replace(rows.slice(0, skipped), []);

    const alert = alertsOf();
    const isKnown = digest === known;
    const notice = isEmpty ? noticeOf() : "";
    const saysEmpty = !!(notice || alert) && SAYS_EMPTY.test(`${notice} ${alert}`);
    return {
      digest,
      head,
      foot,
      skipped,
      rows: rows.map((row, at) => ({
        mark: marks[at],
        id: hashOf(attr(row, "id") ?? attr(row, "data-id") ?? attr(row, "data-key") ?? "") ^ hashOf(""),
        was: watch?.before.get(row) ?? -1,
        isRecord: !isEmpty && !next?.holders.has(row) && !(watch && waiting[at] && rawTextOf(row).trim()),
      })),
      content: table && !isKnown ? wholeContentOf(table, gathered) : undefined,
      cells: query.fields && !isKnown ? rows.slice(skipped).map((row) => cellsOf(request, row, query.fields ?? [])) : undefined,
      virtual: !!query.fields && areVirtual(rows),
      hasTable: !!table,
      hasPlaceholders: waiting.some(Boolean),
      busy:
        builtIn(document, "readyState")(document) === "loading" ||
        (!!watch && (watch.requests > 0 || now() < watch.dueAt)) ||
        [...signs].some(([sign, isCertain]) => (watch?.signsBefore ? !watch.signsBefore.has(sign) : isCertain || isEmpty)),
      failures: watch?.failures ?? 0,
      alert,
      notice: shortenWords(notice, MAX_NOTICE_LENGTH),
      saysEmpty,
      failure:
        page > 1 && (isEmpty || others.length === 1) ? failureIn(isEmpty ? notice : visibleTextOf(others[0]), saysEmpty) : "",
      isSignIn: !!watch && (page === 1 || !next?.element) && isSignIn(),
      isMidway: !!watch && page === 1 && isPastFirstPage(next?.control),
      next:
        next?.element && next.control
          ? {
              ref: refOf(request, next.element),
              name: squash(nameOf(next.control) || visibleTextOf(next.control)),
              disabled: looksDisabled(next.element),
              isLink: tagOf(next.control) === "a" && isLink(next.control),
              saysMore: countsMore(next.control, others[0]),
              place: `${hashOf(placeAround(next.control, others[0]))}`,
            }
          : undefined,
    };
  },

  "list.end": stopTurning,

  "list.pager": (/** @type {{query: Query}} */ { query }, request) => {
    const { table, rows } = listIfThere(request, query);
    const list = table ?? (rows.length ? parentOf(rows[0]) : null);
    const pager = list && pagerBeside(list);
    return pager ? { name: squash(nameOf(pager)), target: durableSelectorOf(pager) || `@${refOf(request, pager)}` } : {};
  },

  "items.collect": change(function* ({ query, limits }, request) {
    const [first] = itemsOf(request, query.target);
    if (!first) throw new Fault("not_found", `nothing visible matches ${query.target.source}`);
    const pane = paneAround(parentOf(first) ?? first);
    const top = pane.scrollTop;
    const { watch } = begin(pane, { quiet: true });
    limits.deadline = now() + limits.ms;
    const items = () => {
      const all = itemsOf(request, query.target);
      const holders = query.next?.steps && findNext(request, query.next, all).holders;
      return all.filter((item) => !holders?.has(item));
    };
    const sweep = new Sweep(pane, limits, () => placedIn(items(), pane));
    /** @type {WeakMap<object, string[]>} */
    const cells = new WeakMap();
    yield* sweep.run((fresh) => {
      for (const row of fresh) cells.set(row, cellsOf(request, row.element, query.fields));
    });
    // Where the page keeps every item, they come in its own order, and as they are now.
    const kept = !sweep.virtual && items();
    collected =
      kept && kept.length >= sweep.rows.length
        ? kept.map((item) => cellsOf(request, item, query.fields))
        : sweep.rows.map((row) => cells.get(row) ?? []);
    scrollNow(pane, { top });
    watch.awaitFrame();
    return { stopped: sweep.stopped };
  }),

  "items.collected": () => collected,
};
