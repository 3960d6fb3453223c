// Keeps a hidden page running, by doing in a tick of our own what the browser
// does in a frame. Time is never skipped, and `document.hidden` is never faked:
// sites mark mail as read by it.

import { cancelTimer, now, startTimer } from "../core/clock.js";
import { FRAME_MS, IDLE_TICK_MS, OBSERVER_PROBE_MS } from "../core/timing.js";
import { documentElementOf, isDocument, viewOf } from "../dom/nodes.js";
import { Animations } from "./animations.js";
import { loadLazyContent, overrideDeferringStyles } from "./deferred.js";
import { Frames } from "./frames.js";
import { Observers } from "./observers.js";
import { Repeats } from "./repeats.js";
import { Scrolling } from "./scrolling.js";
import { StandIns } from "./stand-ins.js";
import { Task } from "./tasks.js";
import { Timers } from "./timers.js";
import { Trees } from "./trees.js";

/** @import { View, WakeState } from "./state.js" */

/** @typedef {{standIns: StandIns, frames: Frames, timers: Timers}} WindowParts */

/** As it is before its stand-in is made. */
const { ResizeObserver } = window;

/** @implements {WakeState} */
export class Waker {
  /** When waking ends; 0 while asleep. */
  until = 0;
  /** @type {boolean | undefined} */
  updatesStopped = undefined;
  isProbing = false;
  /** Styles or layout may have changed since the last tick. */
  isStale = false;
  timer = 0;
  /** When the next tick is due. */
  tickAt = Number.POSITIVE_INFINITY;
  /** No tick comes sooner, which leaves a slow page time for its own work. */
  restUntil = 0;
  /** @type {(() => void)[]} */
  undo = [];
  /** What waits for the end of a whole tick. @type {(() => void)[]} */
  waiting = [];
  /** By each window's own Element, which tells a frame's windows apart. @type {WeakMap<object, WindowParts>} */
  parts = new WeakMap();
  /** The windows whose stand-ins are in place. @type {Set<WindowParts>} */
  patched = new Set();
  frame = new Task();
  unnested = new Task();
  isActive = () => this.until > 0 && document.hidden === true;
  repeats = new Repeats(this.isActive);
  animations = new Animations(this, this.repeats);
  observers = new Observers(this);
  scrolling = new Scrolling(this);
  trees = new Trees(
    (root) => this.enter(root),
    () => this.invalidate(),
  );

  /** @param {boolean} wasShown whether the page may have had frames before we came */
  constructor(wasShown) {
    this.wasShown = wasShown;
    document.addEventListener("visibilitychange", () => this.visibilityChanged());
  }

  /** @param {number} ms how long from now */
  keepAwake(ms) {
    const wasAsleep = !this.until;
    this.until = Math.max(this.until, now() + ms);
    if (wasAsleep) {
      this.trees.add(document);
      if (this.wasShown) this.scrolling.search(this.trees.roots, true);
      this.wasShown = false;
      this.doubtUpdates();
    }
    for (const { timers } of this.patched) timers.nesting = 0;
    this.invalidate();
  }

  /** Ends waking, and restores what it replaced. */
  sleep() {
    cancelTimer(this.timer);
    Object.assign(this, { until: 0, tickAt: Number.POSITIVE_INFINITY });
    this.refresh();
    this.trees.stop();
    for (const { standIns, frames } of this.patched) {
      standIns.swap(false);
      frames.watchCancelling();
    }
    this.patched.clear();
    for (const undo of [...this.undo.splice(0), ...this.waiting.splice(0)]) undo();
  }

  /**
   * Whether the page waits for a frame or an observer that it asked the browser for, unseen by us.
   * @param {boolean} lacksContent something that was looked for is not there; after scrolling, an observer is the likely reason
   */
  isStalled(lacksContent) {
    const { missed, mayBeMissed } = this.observers;
    if (this.updatesStopped && (missed || (mayBeMissed && lacksContent && this.scrolling.hasAnnounced))) return true;
    return (this.until ? this.trees.windows() : [window]).some((view) => this.partsOf(view).frames.countMissed() > 0);
  }

  /** Calls back once the page has had a whole frame, or at once if it has no use for one. @param {() => void} callback */
  afterFrame(callback) {
    if (!this.hasFrameRequests() && !this.observers.haveTargets() && !this.scrolling.hasMoves()) return callback();
    this.waiting.push(callback);
    this.invalidate();
  }

  /** Looks for scrolling by our own scripts, which hold the browser's functions and not the stand-ins. */
  noticeScrolling() {
    if (this.updatesStopped === false) return false;
    this.scrolling.search(this.trees.roots);
    return this.scrolling.hasMoves();
  }

  hasFrameRequests() {
    return [...this.patched].some(({ frames }) => frames.pending.size);
  }

  invalidate() {
    this.isStale = true;
    this.requestTick();
  }

  requestTick() {
    if (!this.until || this.tickAt <= Math.max(this.restUntil, now())) return;
    this.tickAt = 0;
    this.unnested.run(() => this.scheduleTick(0));
  }

  /** @param {number} delay */
  scheduleTick(delay) {
    cancelTimer(this.timer);
    if (!this.until) return;
    this.tickAt = Math.max(this.restUntil, now() + delay);
    this.timer = startTimer(() => this.tick(), this.tickAt - now());
  }

  tick() {
    if (now() > this.until) return this.sleep();
    const started = now();
    const waiting = this.updatesStopped === undefined && this.isActive() ? [] : this.waiting.splice(0);
    this.tickAt = 0;
    let wait = IDLE_TICK_MS;
    const end = () => {
      this.restUntil = Math.max(started + FRAME_MS, now() + (now() - started) / 2);
      const wanted = this.isStale || this.waiting.length || this.hasFrameRequests();
      this.scheduleTick(wanted && this.isActive() ? 0 : wait);
      for (const callback of waiting) callback();
    };
    if (!this.isActive()) return end();
    try {
      wait = Math.min(wait, this.update());
    } finally {
      this.frame.run(end);
    }
  }

  /** The steps of a frame, in the order of the HTML standard's "update the rendering". @returns {number} the time until the next is due */
  update() {
    const { trees, isStale } = this;
    this.isStale = false;
    this.refresh();
    if (this.updatesStopped === undefined) this.probe();
    if (this.updatesStopped) this.scrolling.announce(trees.windows());
    if (isStale) this.animations.find(trees.roots);
    const wait = this.animations.step();
    for (const { frames } of this.patched) frames.time = frames.view.performance.now();
    if (isStale) for (const { frames } of this.patched) frames.recover();
    if (this.updatesStopped === false) for (const needless of [trees.takeChanged(), this.scrolling.suspects]) needless.clear();
    if (this.updatesStopped && isStale) {
      overrideDeferringStyles(trees.takeChanged(), this);
      for (const root of trees.roots) loadLazyContent(root, this);
      this.observers.queue();
    }
    return wait;
  }

  /** Follows frames from one document to the next. */
  refresh() {
    this.trees.refresh();
    this.patched = new Set(this.trees.windows().map((view) => this.partsOf(view)));
  }

  /** @param {Document | ShadowRoot} root */
  enter(root) {
    const view = isDocument(root) ? viewOf(root) : null;
    this.repeats.watch(view ?? root);
    this.scrolling.watch(view ?? root);
    if (!view) return;
    const parts = this.partsOf(view);
    parts.standIns.swap(true);
    parts.frames.watchCancelling();
    this.patched.add(parts);
  }

  /** @param {View} view @returns {WindowParts} */
  partsOf(view) {
    let parts = this.parts.get(view.Element);
    if (!parts) {
      const standIns = new StandIns();
      parts = { standIns, frames: new Frames(view, standIns, this, this.wasShown), timers: new Timers(view, standIns, this) };
      this.animations.patch(view, standIns);
      this.observers.patch(view, standIns);
      this.scrolling.patch(view, standIns);
      this.trees.patch(view, standIns, this.isActive);
      this.parts.set(view.Element, parts);
    }
    return parts;
  }

  /** Has the probe run again, unless its last question is still unanswered. */
  doubtUpdates() {
    if (!this.isProbing) this.updatesStopped = undefined;
  }

  /** Finds out whether updates run while hidden: WebKitGTK stops them, and by its source WebKit on macOS does not. */
  probe() {
    const root = documentElementOf(document);
    if (this.isProbing || !root) return;
    this.isProbing = true;
    const probe = new ResizeObserver(() => {
      probe.disconnect();
      this.isProbing = this.updatesStopped = this.observers.missed = false;
    });
    const { missed } = this.observers;
    probe.observe(root);
    this.observers.missed = missed;
    startTimer(() => {
      if (this.isProbing) this.updatesStopped = true;
      this.invalidate();
    }, OBSERVER_PROBE_MS);
  }

  visibilityChanged() {
    this.invalidate();
    if (document.hidden) return this.doubtUpdates();
    // The browser takes over. It repeats its events in its first frame.
    this.wasShown = true;
    this.animations.running.clear();
    const { request } = this.partsOf(window).frames;
    request(() => startTimer(() => this.repeats.forget()));
  }
}
