// CSS and script animations. A hidden page's timeline stands still, so each
// animation is moved on by the time that has really passed, and sends the
// events of the phases that it crosses.

import { ANIMATION_STEP_MS, SHORT_ANIMATION_MS } from "../core/timing.js";
import { isAttached, windowOf } from "../dom/nodes.js";

/** @import { Repeats } from "./repeats.js" */
/** @import { StandIns } from "./stand-ins.js" */
/** @import { View, WakeState } from "./state.js" */

/**
 * @typedef {object} Progress
 * @property {number | null} time the current time that we left it at
 * @property {number} at when that was
 * @property {"new" | "before" | "active" | "after"} phase
 * @property {number} iteration
 * @property {Element | null} target kept, as a cancelled animation may lose its effect
 * @property {string} pseudoElement
 */

export class Animations {
  /** @type {Map<Animation, Progress>} */
  running = new Map();

  /** @param {WakeState} state @param {Repeats} repeats */
  constructor(state, repeats) {
    this.state = state;
    this.repeats = repeats;
  }

  /** @param {View} view @param {StandIns} standIns */
  patch(view, standIns) {
    /** @param {object} owner @param {string} name */
    const notice = (owner, name) =>
      standIns.wrap(owner, name, (original, self, args) => {
        const result = Reflect.apply(original, self, args);
        if (this.state.isActive()) this.track(result ?? self);
        this.state.invalidate();
        return result;
      });
    notice(view.Element.prototype, "animate");
    for (const name of ["play", "reverse"]) notice(view.Animation.prototype, name);
  }

  /** @param {Animation} animation */
  track(animation) {
    if (this.running.has(animation)) return;
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    const [target, pseudoElement] = [effect?.target ?? null, effect?.pseudoElement ?? ""];
    this.running.set(animation, { time: null, at: 0, phase: "new", iteration: 0, target, pseudoElement });
    this.repeats.watch(animation);
  }

  /** Finds the animations that styles have started. @param {Iterable<Document | ShadowRoot>} roots */
  find(roots) {
    for (const root of roots) {
      for (const animation of root.getAnimations()) if (animation.playState === "running") this.track(animation);
    }
  }

  /** @returns {number} the time until one of them next needs a step */
  step() {
    let wait = Number.POSITIVE_INFINITY;
    for (const [animation, progress] of [...this.running]) {
      if (animation.playState === "running") wait = Math.min(wait, advance(animation, progress));
      else progress.time = null;
      const ended = /^(idle|finished)$/.test(animation.playState);
      if (ended) this.running.delete(animation);
      this.announce(animation, progress);
      if (ended || wait <= ANIMATION_STEP_MS) this.state.invalidate();
    }
    return wait;
  }

  /** @param {Animation & Partial<CSSAnimation & CSSTransition>} animation @param {Progress} progress */
  announce(animation, progress) {
    const { target, pseudoElement, phase: was, iteration } = progress;
    const { animationName, transitionProperty: propertyName, playState, currentTime } = animation;
    const view = target ? windowOf(target) : window;
    const timing = animation.effect?.getComputedTiming();
    const activeMs = Number(timing?.activeDuration ?? 0);
    const elapsedMs = Number(currentTime) - (timing?.delay ?? 0);
    /** @param {string} phase @param {number} ms */
    const send = (phase, ms) => {
      if (!target || !isAttached(target) || !(animationName ?? propertyName)) return;
      const init = { bubbles: true, elapsedTime: ms / 1000, pseudoElement, animationName, propertyName };
      const event = propertyName
        ? new view.TransitionEvent(`transition${phase}`, init)
        : new view.AnimationEvent(`animation${phase}`, init);
      this.repeats.send(target, event);
    };
    /** @param {string} type */
    const sendOwn = (type) => this.repeats.send(animation, new view.AnimationPlaybackEvent(type, { currentTime }));

    if (playState === "idle") {
      if (was !== "new") send("cancel", 0);
      return sendOwn("cancel");
    }
    progress.phase = playState === "finished" ? "after" : elapsedMs < 0 ? "before" : "active";
    progress.iteration = timing?.currentIteration ?? iteration;
    if (was === "new" && propertyName) send("run", 0);
    if (was !== "active" && progress.phase !== "before") send("start", 0);
    if (was === "active" && progress.phase === "active" && progress.iteration !== iteration) send("iteration", elapsedMs);
    if (progress.phase !== "after") return;
    send("end", activeMs);
    sendOwn("finish");
  }
}

/** @param {Animation} animation @param {Progress} progress @returns {number} the time until its next step */
function advance(animation, progress) {
  const { currentTime, startTime, playbackRate } = animation;
  // One that follows the scroll position has no time of its own.
  if (typeof currentTime !== "number" || !playbackRate) return Number.POSITIVE_INFINITY;
  const at = (progress.target ? windowOf(progress.target) : window).performance.now();
  let time = currentTime;
  // If it has moved since our last step, the browser or the page has moved it.
  if (time === progress.time) time += (at - progress.at) * playbackRate;
  // A script has set its start by the real clock, which is ahead of the timeline.
  else if (time < 0 && typeof startTime === "number") time = (at - startTime) * playbackRate;

  const end = Number(animation.effect?.getComputedTiming().endTime ?? 0);
  const left = (playbackRate > 0 ? end - time : time) / Math.abs(playbackRate);
  if (left <= 0) animation.finish();
  else animation.currentTime = time;
  Object.assign(progress, { time: animation.currentTime, at });
  return left > SHORT_ANIMATION_MS ? left - SHORT_ANIMATION_MS : Math.min(left, ANIMATION_STEP_MS);
}
