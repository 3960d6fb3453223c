// Timers at their real pace. They stay the browser's own, and only their
// nesting is kept low, so ids and cancelling work as ever.

import { now } from "../core/clock.js";
import { CLEARED_AFTER_MS, MIN_INTERVAL_MS, SLOWED_AFTER_MS } from "../core/timing.js";

/** @import { StandIns } from "./stand-ins.js" */
/** @import { View, WakeState } from "./state.js" */

/** Well under the depth at which WebKit slows a chain. */
const MAX_NESTING = 4;

/** The timers of one window. */
export class Timers {
  /** How deep the running timer may be nested. */
  nesting = 0;
  /** Timeouts that are due, and wait for a task of their own. @type {Set<number>} */
  due = new Set();
  /** What starts each interval's chain of timeouts. @type {Map<number, () => void>} */
  intervals = new Map();

  /** @param {View} view @param {StandIns} standIns @param {WakeState} state */
  constructor(view, standIns, state) {
    this.state = state;
    this.setTimeout = view.setTimeout.bind(view);
    this.setInterval = view.setInterval.bind(view);
    for (const [name, start] of /** @type {const} */ ([
      ["setTimeout", this.startTimeout],
      ["setInterval", this.startInterval],
    ])) {
      standIns.wrap(view, name, (original, _, args) => {
        const [callback, delay, ...values] = args;
        if (typeof callback !== "function") return Reflect.apply(original, view, args);
        return start.call(this, () => Reflect.apply(callback, view, values), Math.max(0, delay | 0));
      });
    }
    for (const name of ["clearTimeout", "clearInterval"]) {
      standIns.wrap(view, name, (original, _, args) => {
        this.due.delete(args[0]);
        this.intervals.delete(args[0]);
        return Reflect.apply(original, view, args);
      });
    }
  }

  /** @param {() => void} callback @param {number} delay @returns {number} */
  startTimeout(callback, delay) {
    const nesting = this.nesting + 1;
    const dueAt = now() + delay;
    const id = this.setTimeout(() => {
      // The first timers of a chain run as they are, since a new task would lose the user's gesture.
      if (!this.state.isActive() || (nesting < MAX_NESTING && now() < dueAt + SLOWED_AFTER_MS)) {
        this.nesting = nesting;
        return callback();
      }
      this.due.add(id);
      this.state.unnested.run(() => {
        this.nesting = 0;
        if (this.due.delete(id)) callback();
      });
    }, delay);
    return id;
  }

  /**
   * WebKit slows an interval from its fifth tick, so a chain of timeouts does
   * its work while the page is kept awake.
   * @param {() => void} callback
   * @param {number} delay
   * @returns {number}
   */
  startInterval(callback, delay) {
    const period = Math.max(delay, MIN_INTERVAL_MS);
    let chained = false;
    let tickedAt = now();
    let dueAt = now() + period;
    const chain = () => {
      if (chained || !this.state.isActive()) return;
      chained = true;
      this.startTimeout(() => {
        chained = false;
        if (this.intervals.get(id) !== chain || now() > tickedAt + period + CLEARED_AFTER_MS) return;
        dueAt = Math.max(dueAt + period, now() + period / 2);
        chain();
        callback();
      }, dueAt - now());
    };
    const id = this.setInterval(() => {
      tickedAt = now();
      // Half a period keeps it from repeating the tick that the chain has just made.
      if (chained || now() < dueAt - period / 2) return chain();
      dueAt = now() + period;
      chain();
      callback();
    }, delay);
    this.intervals.set(id, chain);
    chain();
    return id;
  }
}
