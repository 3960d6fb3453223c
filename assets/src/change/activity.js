// Following the requests that a page starts, beside the work that it schedules.

import { now } from "../core/clock.js";
import { AFTER_RESPONSE_MS } from "../core/timing.js";
import { watchRequests } from "../gate/cover.js";
import { ScheduledWork } from "./scheduled.js";

/** Requests that were seen to start and have not ended, in any Activity. */
export let requestsOut = 0;

export class Activity extends ScheduledWork {
  constructor() {
    super();
    this.requests = 0;
    this.requestsSeen = 0;
    /** When the server last answered that it was in trouble, or was asked too much. */
    this.refusedAt = 0;
    this.restUntil = 0;
    this.undo.push(watchRequests(this).end);
  }

  /** @returns {(status?: number) => void} to call when the request ends */
  requestStarted() {
    this.requests++;
    this.requestsSeen++;
    requestsOut++;
    return (status = 0) => {
      if (status >= 500 || status === 429) this.refusedAt = now();
      this.requests--;
      requestsOut--;
      this.restUntil = now() + AFTER_RESPONSE_MS;
      this.ranLate = true;
    };
  }

  isQuiet() {
    return this.isDone() && !this.requests && now() >= this.restUntil;
  }
}
