// Animation frames. Each request also goes to the browser, and whichever of
// its frame and our tick comes first runs the callback.

import { StandIns } from "./stand-ins.js";
import { revealStreamedContent } from "./streamed.js";

/** @import { View, WakeState } from "./state.js" */

/** Past this many, the page is stalled whichever of them it cancels. */
const MAX_MISSED = 100;

/** The frames of one window. */
export class Frames {
  /** Our tick's listener for each request. @type {Map<number, () => void>} */
  pending = new Map();
  /** The time that the callbacks of this tick are given. */
  time = 0;
  /** The highest id seen. Ids are consecutive, so a gap is a request that we did not see. */
  lastId = 0;
  /** @type {Set<number>} */
  missed = new Set();
  canceller = new StandIns();
  awaitsRealFrame = false;

  /** @param {View} view @param {StandIns} standIns @param {WakeState} state @param {boolean} wasShown */
  constructor(view, standIns, state, wasShown) {
    this.view = view;
    this.state = state;
    this.document = view.document;
    this.request = view.requestAnimationFrame.bind(view);
    this.cancel = view.cancelAnimationFrame.bind(view);
    standIns.wrapSaved(view, "requestAnimationFrame", (original, _, args) =>
      typeof args[0] === "function" ? this.add(args[0]) : Reflect.apply(original, view, args),
    );
    this.canceller.wrapSaved(view, "cancelAnimationFrame", (_, __, [id]) => this.remove(Number(id)));
    // In a page that has been shown, the earlier requests have most likely run.
    if (wasShown) {
      this.countMissed();
      this.missed.clear();
    }
  }

  /** @param {FrameRequestCallback} callback */
  add(callback) {
    /** @param {number} time */
    const run = (time) => {
      if (!this.pending.has(id)) return;
      this.remove(id);
      callback(time);
    };
    const onTick = () => run(this.time);
    const id = this.note(this.request(run));
    this.pending.set(id, onTick);
    if (!this.state.until) this.watchCancelling();
    this.state.frame.add(onTick);
    this.state.requestTick();
    return id;
  }

  /** @param {number} id */
  remove(id) {
    const onTick = this.pending.get(id);
    if (onTick) this.state.frame.remove(onTick);
    this.pending.delete(id);
    this.missed.delete(id);
    this.cancel(id);
    if (!this.state.until) this.watchCancelling();
  }

  /** This one stand-in outlasts waking while a request is pending, or the next waking would run a cancelled callback. */
  watchCancelling() {
    this.canceller.swap(this.state.until > 0 || this.pending.size > 0);
  }

  /** @param {number} id one that we have just been given */
  note(id) {
    // A frame's first document hands its window on to the next, where ids start again.
    if (this.document !== this.view.document) {
      Object.assign(this, { document: this.view.document, lastId: 0, missed: new Set(), awaitsRealFrame: false });
    }
    for (let unseen = Math.max(this.lastId + 1, id - MAX_MISSED); unseen < id; unseen++) this.missed.add(unseen);
    this.lastId = id;
    return id;
  }

  /** How many requests wait for a frame that only the browser can give. */
  countMissed() {
    const id = this.note(this.request(() => this.realFrameCame()));
    if (this.awaitsRealFrame) this.cancel(id);
    this.awaitsRealFrame = true;
    return this.missed.size;
  }

  /** Every earlier request has now run. While awake we follow each frame, since the tab may be hidden again at any one. */
  realFrameCame() {
    const id = this.note(this.request(() => this.realFrameCame()));
    Object.assign(this, { missed: new Set(), awaitsRealFrame: this.state.until > 0 });
    if (!this.awaitsRealFrame) this.cancel(id);
  }

  /** Does the work of missed requests, where it is known. */
  recover() {
    if (this.countMissed()) this.missed = new Set([...this.missed].slice(revealStreamedContent(this.view)));
  }
}
