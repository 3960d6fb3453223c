// The timers, frames and animations with which a page answers an action.

import { now, startTimer } from "../core/clock.js";
import { Hooks } from "../core/hooks.js";
import { MAX_CHAIN_MS, MAX_FOLLOWED_TIMER_MS, MAX_LATE_TIMER_MS } from "../core/timing.js";
import { briefAnimationsIn } from "../dom/motion.js";
import { rootOf, windowOf } from "../dom/nodes.js";
import { afterFrame } from "../wake/wake.js";

export class ScheduledWork extends Hooks {
  timers = 0;
  frames = 0;
  /** The page's code has run in a timer or a response since the last look. */
  ranLate = false;
  /** From a step to the next look, all that is scheduled is followed. Later, a page's own ticking would never end. */
  followsAll = false;
  /** The code that is running descends from the step. */
  inChain = false;
  chainUntil = 0;
  /** Longer timers that the step sets are waited for too, as one that sends after a time to undo. */
  followsLate = false;
  /** When each of those is due, by its id. @type {Map<number, number>} */
  lateTimers = new Map();
  lateRanAt = 0;
  /** @type {Set<Document | ShadowRoot>} */
  roots = new Set();
  /** Those that ran before the action. @type {Set<Animation>} */
  earlier = new Set();
  wasAnimating = false;

  /** Call this as the action touches the page. */
  beginStep() {
    this.followsAll = this.inChain = true;
    this.chainUntil = now() + MAX_CHAIN_MS;
    startTimer(() => {
      this.inChain = false;
    });
  }

  /** Extends the following to an element's window and shadow root. @param {Element} element */
  followSchedule(element) {
    const view = windowOf(element);
    if (!this.roots.has(view.document)) this.followCallbacks(view);
    for (const root of [view.document, rootOf(element)]) this.followAnimations(root);
  }

  /** @param {Window & typeof globalThis} view */
  followCallbacks(view) {
    this.wrap(view, "setTimeout", (proceed, _, args) => {
      const delay = args[1];
      const isLate = delay > MAX_FOLLOWED_TIMER_MS;
      if (isLate && delay <= MAX_LATE_TIMER_MS && this.followsLate && this.inChain) return this.followLate(proceed, args);
      if (isLate || !this.joins(args)) return proceed();
      const id = proceed();
      this.timers++;
      // Through the page's own function, so that it keeps its place behind the page's timer.
      args[0] = () => {
        this.timers--;
        this.ranLate = true;
      };
      proceed();
      return id;
    });
    if (this.followsLate)
      this.wrap(view, "clearTimeout", (proceed, _, [id]) => {
        this.lateTimers.delete(id);
        return proceed();
      });
    this.wrap(view, "requestAnimationFrame", (proceed, _, args) => {
      const followed = this.joins(args);
      const id = proceed();
      if (followed) this.awaitFrame();
      return id;
    });
  }

  /** @param {() => number} proceed sets the timer @param {any[]} args */
  followLate(proceed, args) {
    const id = proceed();
    this.lateTimers.set(id, now() + Number(args[1]));
    args[0] = () => {
      if (this.lateTimers.delete(id)) Object.assign(this, { lateRanAt: now(), ranLate: true });
    };
    proceed();
    return id;
  }

  awaitsLate() {
    return [...this.lateTimers.values()].some((dueAt) => now() < dueAt + MAX_CHAIN_MS);
  }

  /** Whether a callback is waited for. In a chain, it is wrapped to carry the chain on. @param {any[]} args the callback first */
  joins(args) {
    const [callback] = args;
    if (!this.inChain || now() > this.chainUntil || typeof callback !== "function") return this.followsAll;
    const work = this;
    /** @this {unknown} @param {unknown[]} values */
    args[0] = function (...values) {
      work.inChain = true;
      try {
        return Reflect.apply(callback, this, values);
      } finally {
        // After the promises that it has settled, as `await nextFrame()` goes on in one.
        Promise.resolve().then(() => {
          work.inChain = false;
        });
      }
    };
    return true;
  }

  /** Waits for the animations that start there from now on. @param {Document | ShadowRoot} root */
  followAnimations(root) {
    if (this.roots.has(root) || !root.getAnimations) return;
    this.roots.add(root);
    for (const animation of root.getAnimations()) this.earlier.add(animation);
  }

  awaitFrame() {
    this.frames++;
    afterFrame(() => this.frames--);
  }

  isDone() {
    if (this.timers || this.frames) return false;
    const { wasAnimating } = this;
    this.wasAnimating = [...this.roots].flatMap(briefAnimationsIn).some((animation) => !this.earlier.has(animation));
    // The page acts on the end in that frame or the next.
    if (wasAnimating && !this.wasAnimating) this.awaitFrame();
    return !wasAnimating && !this.wasAnimating;
  }
}
