// Scrolling through a list from its top to its end, as part of a change.

import { running } from "../change/change.js";
import { now } from "../core/clock.js";
import { AFTER_SCROLL_MS, MAX_LOAD_TIMER_MS, ROWS_BUSY_MS, ROWS_IDLE_MS } from "../core/timing.js";
import { fire } from "../dom/events.js";
import { nativeScroller } from "../dom/geometry.js";
import { boxOf, documentOf, isAttached, rawTextOf, windowOf } from "../dom/nodes.js";
import { isWithin, selectIn } from "../dom/tree.js";
import { turnWheel } from "../input/wheel.js";
import { afterFrame } from "../wake/wake.js";
import { listIn, offsetOf, originOf } from "./lists.js";
import { holdsData, loadingSignsAround, retriesIn } from "./loading.js";

/** @import { Running } from "../change/change.js" */
/** @import { List, Placed } from "./lists.js" */

/** A row may tick for ever. */
const MAX_REDRAWS = 10;
/** In pixels. A taller row is a section of the page. */
const MAX_RECORD_HEIGHT = 200;
/** In pixels. A sign of loading that is further from a table is about something else. */
const MAX_SIGN_DISTANCE = 150;

/** @typedef {Placed & {parts: Element[], text: string, lines?: string}} Row */
/** @typedef {{rows: number, loads: number, feedMs: number, deadline: number}} Limits */

export class Sweep {
  /**
   * @param {Element} pane
   * @param {Limits} limits
   * @param {() => (Placed & {parts: Element[]})[]} [tableRows] the rows, where they are not those of the pane's list
   */
  constructor(pane, limits, tableRows) {
    this.pane = pane;
    this.limits = limits;
    this.tableRows = tableRows;
    /** Every row so far, in order. @type {Row[]} */
    this.rows = [];
    /** Those on the page now. @type {Row[]} */
    this.drawn = [];
    /** @type {List | undefined} */
    this.list = undefined;
    /** What look() last returned. */
    this.seen = "";
    /** Whether the page takes rows away again. */
    this.virtual = false;
    /** Why it ended early: rows, loads, time, loading, failed or stalled. */
    this.stopped = "";
    /** Blank or repeated texts that waiting has shown to be no placeholders. @type {Set<string>} */
    this.realTexts = new Set();
    /** Waiting has shown that room between rows is meant. */
    this.hasGaps = false;
    this.earlierSigns = loadingSignsAround(pane);
    this.scrolledAt = now();
    /** When the last timer is due that our scrolling may have started. */
    this.timerDueAt = 0;
    running?.watch.wrap(windowOf(pane), "setTimeout", (proceed, _, [, delay]) => {
      if (delay <= MAX_LOAD_TIMER_MS && now() < this.scrolledAt + AFTER_SCROLL_MS)
        this.timerDueAt = Math.max(this.timerDueAt, now() + Number(delay));
      return proceed();
    });
  }

  /** Whether the page shows that rows are on their way. */
  showsLoading() {
    const { pane, drawn } = this;
    const origin = originOf(pane);
    const [first, last] = [drawn[0], drawn.at(-1)];
    /** @param {Element} sign */
    const isNear = (sign) => {
      if (!first || !last || (!this.tableRows && isWithin(sign, pane))) return true;
      const { top, bottom, left, right } = boxOf(sign);
      const isInLine = right > first.left && left < last.right;
      return isInLine && bottom > origin + first.top - MAX_SIGN_DISTANCE && top < origin + last.bottom + MAX_SIGN_DISTANCE;
    };
    /** @param {Element} sign */
    const isInRecord = (sign) =>
      drawn.some(
        ({ parts, text, top, bottom }) =>
          bottom - top < MAX_RECORD_HEIGHT && parts.some((part) => isWithin(sign, part)) && holdsData(text),
      );
    // A feed keeps a sign at its end, which starts the load once it is in view.
    const viewEnd = offsetOf(pane) + pane.clientHeight;
    /** @param {Element} sign */
    const isAhead = (sign) => viewEnd < pane.scrollHeight - 1 && boxOf(sign).top > origin + viewEnd;
    return [...loadingSignsAround(pane)].some(
      ([sign, isCertain]) =>
        (isCertain || !isInRecord(sign)) && (!this.earlierSigns.has(sign) || (isNear(sign) && !isAhead(sign))),
    );
  }

  /** Reads the rows on the page. @returns {string} something that changes when they do */
  look() {
    const before = this.list?.parent;
    this.list = listIn(this.pane);
    if (!this.tableRows && before && this.list && before !== this.list.parent && isAttached(before) && !this.virtual)
      this.rows = [];
    this.virtual ||= !!this.list?.virtual;
    const placed = this.tableRows?.() ?? this.list?.rows.map((row) => ({ ...row, parts: [row.element] })) ?? [];
    const rows = placed.map((row) => ({ ...row, text: row.parts.map(rawTextOf).join("").trim() }));
    // Spacers stand in for the rows that are not drawn.
    /** @param {Row} row */
    const isRow = (row) => row.text || selectIn(row.element, "img, svg, input, button").length;
    this.drawn = rows.slice(Math.max(rows.findIndex(isRow), 0), rows.findLastIndex(isRow) + 1);
    this.seen = this.pane.scrollHeight + this.drawn.map(({ text }) => text).join();
    return this.seen;
  }

  /** Whether a row, or the room before it, may be waiting to be filled. @param {number} at */
  mayBePlaceholder(at) {
    const { drawn, realTexts } = this;
    const { text, top, bottom } = drawn[at];
    if (this.virtual && !this.hasGaps && at > 0 && top - drawn[at - 1].bottom > 0.9 * (bottom - top)) return true;
    return !realTexts.has(text) && (!text || text === drawn[at + 1]?.text || text === drawn[at - 1]?.text);
  }

  /** Whether the view shows blank room where rows belong. */
  showsBlank() {
    const { list, drawn, pane } = this;
    if (!this.virtual || !list || !drawn.length) return this.virtual;
    const top = offsetOf(pane);
    const bottom = top + pane.clientHeight;
    const [first, last] = [drawn[0], drawn[drawn.length - 1]];
    return (
      (first.top > top + first.bottom - first.top && first.top - list.above < top) ||
      (last.bottom < bottom - 2 && last.bottom + list.below > bottom + 2) ||
      // A grid keeps its focused row, however far away.
      drawn.some((row, at) => at > 0 && Math.min(row.top, bottom) - Math.max(drawn[at - 1].bottom, top) > pane.clientHeight / 2)
    );
  }

  /**
   * Looks at each frame until the page is ready and has stopped drawing, or has had its time. One that is still
   * loading by then stops the sweep.
   * @param {(seen: string) => boolean} isReady
   * @param {number} frames how many it gets in any case, since a busy machine draws few in a second
   * @param {string} [before] what was seen before a scroll: a page that redraws without a frame needs none
   * @returns {Generator<undefined, boolean, void>}
   */
  *waitUntil(isReady, frames, before) {
    const change = /** @type {Running} */ (running);
    change.patience = 0; // a list's timers, such as one for "still scrolling", are not worth waiting for
    const started = now();
    const limit = Math.min(started + ROWS_BUSY_MS, this.limits.deadline);
    for (let seen = this.look(), activeAt = started, idleAt = started, looks = 1; ; looks++) {
      let isDrawn = false;
      afterFrame(() => (isDrawn = true));
      do {
        change.watch.restUntil = now() + 1; // keeps Go from asking without a pause
        yield;
        if (isDrawn || looks > 1 || before === undefined) continue;
        const last = seen;
        seen = this.look();
        if (seen === last && seen !== before && isReady(seen)) return true;
      } while (!isDrawn && now() < limit);
      const last = seen;
      seen = this.look();
      if ((seen === last || looks > MAX_REDRAWS) && isReady(seen)) return true;
      if (change.watch.requests) activeAt = now();
      else idleAt = now();
      const isIdle = now() > Math.max(activeAt + ROWS_IDLE_MS, this.timerDueAt + AFTER_SCROLL_MS) && looks >= frames;
      if (!isIdle && now() < limit) continue;
      // A page that only polls is idle between its requests.
      const isLoading = now() > idleAt + ROWS_IDLE_MS || this.showsLoading();
      if (now() >= this.limits.deadline) this.stopped = "time";
      else if (isLoading && now() >= limit) this.stopped = "loading";
      if (this.stopped || !isLoading) return false;
      activeAt = now();
    }
  }

  /** Scrolls, and waits for the rows that belong there. @param {number} offset */
  *moveTo(offset) {
    const { pane, drawn } = this;
    // Rows of several heights are measured in a frame, and may then move.
    const heights = new Set(drawn.map(({ top, bottom }) => Math.round(bottom - top)));
    const before = heights.size === 1 ? this.seen : undefined;
    this.scrolledAt = now();
    scrollNow(pane, { top: pane.scrollTop + offset - offsetOf(pane) });
    const placeholders = () => {
      const top = offsetOf(pane);
      return this.drawn.filter((row, at) => row.bottom > top && row.top < top + pane.clientHeight && this.mayBePlaceholder(at));
    };
    if (yield* this.waitUntil(() => !this.showsBlank() && !placeholders().length, 30, before)) return;
    for (const { text } of placeholders()) this.realTexts.add(text);
    this.hasGaps ||= placeholders().length > 0;
    if (this.showsBlank()) this.stopped ||= "stalled";
  }

  /**
   * Adds the drawn rows that follow those already taken. The last of those is
   * taken again, since it may have been a "Loading" row.
   * @returns {Row[]} the new ones
   */
  take() {
    const { rows, drawn, pane } = this;
    const anchor = rows.at(-2);
    let from = 0;
    if (anchor) {
      // Rows move as the page measures them, so text is a better mark than place.
      const alike = drawn.filter(({ text }) => text === anchor.text);
      const same = alike.find(
        (row) => alike.length === 1 || Math.abs(row.top - anchor.top) + Math.abs(row.left - anchor.left) < 4,
      );
      from = same ? drawn.indexOf(same) + 1 : drawn.findIndex(({ top }) => top > anchor.bottom - 2);
      if (same) Object.assign(anchor, { top: same.top, bottom: same.bottom });
      if (from < 0) return [];
    }
    const viewEnd = offsetOf(pane) + pane.clientHeight;
    const end = drawn.findIndex((row, at) => at > from && row.top >= viewEnd && this.mayBePlaceholder(at));
    const fresh = drawn.slice(from, end < 0 ? undefined : end);
    if (fresh.length) rows.pop();
    for (const row of fresh) rows.push(row);
    return fresh;
  }

  /**
   * @param {(fresh: Row[]) => unknown} visit is given each row while it is drawn, and returns true to stop there
   * @param {number} [count] how many rows there are, if an earlier sweep has shown it
   * @returns {Generator<undefined, boolean, void>} whether visit stopped it
   */
  *run(visit, count) {
    const { pane, limits } = this;
    let loads = 0;
    let feedDeadline = Infinity;
    let [height, grownAt] = [pane.scrollHeight, now()];
    const retries = retriesIn(pane);
    yield* this.moveTo(0);
    while (!this.stopped) {
      if (visit(this.take())) return true;
      if (this.rows.length === count) break;
      if (pane.scrollHeight > height + MAX_RECORD_HEIGHT) [height, grownAt] = [pane.scrollHeight, now()];
      if (this.rows.length > limits.rows) this.stopped = "rows";
      else if (loads >= limits.loads || now() > feedDeadline) this.stopped = "loads";
      else if (now() > limits.deadline) this.stopped = "time";
      else if (!isAttached(pane)) this.stopped = "stalled";
      if (this.stopped) break;

      const { scrollHeight, clientHeight } = pane;
      const offset = offsetOf(pane);
      const left = scrollHeight - clientHeight - offset;
      if (left > 1) yield* this.moveTo(Math.max((this.rows.at(-2)?.bottom ?? 0) - 4, offset + clientHeight / 2));
      if (!this.stopped && offsetOf(pane) <= offset && pane.scrollHeight <= scrollHeight) {
        const before = this.look();
        const { length } = this.drawn;
        this.scrolledAt = now();
        turnWheel(pane, 0, clientHeight);
        const grew = () =>
          pane.scrollHeight > scrollHeight ||
          (this.virtual ? this.drawn.at(-1)?.top !== this.rows.at(-1)?.top : this.drawn.length > length);
        if (!(yield* this.waitUntil((seen) => seen !== before && grew(), 5))) {
          if ((running?.watch.refusedAt ?? 0) > grownAt || retriesIn(pane) > retries) this.stopped ||= "failed";
          return !!visit(this.take());
        }
        loads++;
      } else if (left < 3 * clientHeight && pane.scrollHeight > scrollHeight + clientHeight / 2) loads++;
      if (loads > 0) feedDeadline = Math.min(feedDeadline, now() + limits.feedMs);
    }
    return false;
  }
}

/** Tells the page at once, so that it draws a frame sooner. @param {Element} pane @param {{top?: number, left?: number}} place */
export function scrollNow(pane, place) {
  pane.scrollTo({ ...place, behavior: "instant" });
  fire(pane, "Event", "scroll", { bubbles: pane === nativeScroller(documentOf(pane)), cancelable: false, composed: false });
}
