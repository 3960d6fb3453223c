// Which action led to the code that is running, through the timers and answers in between.
// In doubt there is no cause.

import { addListener } from "../core/builtins.js";
import { inNextTask, now } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { CAUSE_LASTS_MS } from "../core/timing.js";
import { followStorage } from "./outbox.js";
import { gate } from "./state.js";

/** @import { Hooks } from "../core/hooks.js" */
/** @import { PageRequest } from "../core/request.js" */
/** @import { Control } from "./control.js" */

/**
 * @typedef {object} Cause
 * @property {string} owner the session whose action it is
 * @property {string} [approval] see Policy
 * @property {number} endedAt when its action did
 * @property {Control} [control]
 * @property {boolean} [isAnswered] it has led to a request, or was called off
 * @property {boolean} [isRefused] one of its writes was held or stopped
 * @property {boolean} [usedDatabase]
 * @property {{area: Storage, key: string, before: string | null, after: string | null}[]} stored what it changed in Web Storage
 */

/** A native `await` cannot be wrapped, so a cause lasts through this many turns of the promises that it has settled. */
const PROMISE_HOPS = 200;
const MAX_RECENT = 20;
/** Events that follow an action in a task of their own. */
const AFTERMATH = /^(close|toggle|transitionend|animationend|hashchange|popstate|scroll)$/;
/** The events by which a request, a reader, a database or a worker answers. */
const ANSWERS = ["readystatechange", "load", "success", "complete", "message"];
/** Methods whose answer comes in a later task, by their class. */
const ANSWERING = {
  Response: "json text blob arrayBuffer formData",
  Blob: "text arrayBuffer",
  SubtleCrypto: "digest encrypt sign",
  FileReader: "readAsText readAsDataURL readAsArrayBuffer",
  IDBFactory: "open",
  IDBObjectStore: "get getAll add put delete",
};

/** Newest first. @type {Cause[]} */
export const recentCauses = [];
/** That of the call under way. @type {{cause: Cause} | undefined} */
let calling;
/** That of the promises which are running. @type {Cause | undefined} */
let lingering;
let turn = 0;
/** The cause of the events that a request, a reader or a worker fires. @type {WeakMap<object, Cause>} */
const causesByTarget = new WeakMap();
/** A scheduler's last message to itself. Which port it arrives at cannot be seen. @type {{cause?: Cause, data: unknown} | undefined} */
let scheduled;
/** The last event whose listeners have a cause. @type {{event: Event, cause: Cause} | undefined} */
let followed;
/** The trusted event that was last dispatched. @type {Event | undefined} */
let input;

/** @param {Pick<PageRequest, "owner" | "policy">} request @returns {Cause | undefined} */
export function startCause({ owner, policy }) {
  if (!gate.closed) return undefined;
  const cause = { owner, approval: policy?.approval, endedAt: Number.POSITIVE_INFINITY, stored: [] };
  recentCauses.unshift(cause);
  recentCauses.splice(MAX_RECENT);
  return cause;
}

/** @param {Cause} [cause] */
export function endCause(cause) {
  if (cause) cause.endedAt = Math.min(cause.endedAt, now());
}

/** @param {Cause} [cause] */
export const isRunning = (cause) => cause?.endedAt === Number.POSITIVE_INFINITY;

/** `window.event` stays set while the promises that a listener has settled go on. @param {Window} view */
function causeOfEvent(view) {
  if (input?.eventPhase && gate.action?.sendsInput) return gate.action.cause;
  const event = /** @type {MessageEvent | undefined} */ (view.event ?? window.event);
  if (!event?.isTrusted) return undefined;
  const known = causesByTarget.get(/** @type {object} */ (event.target));
  if (event.type !== "message") return known ?? (AFTERMATH.test(event.type) ? gate.action?.cause : undefined);
  const cause = known ?? (scheduled && scheduled.data === event.data ? scheduled.cause : undefined);
  return isRunning(cause) ? cause : undefined;
}

/** @param {Window} [view] the frame whose code is running */
export function currentCause(view = window) {
  if (!gate.closed) return undefined;
  const cause = calling?.cause ?? lingering ?? ignoreErrors(() => causeOfEvent(view));
  return cause && now() < cause.endedAt + CAUSE_LASTS_MS ? cause : undefined;
}

function noteSwitch() {
  followStorage(calling?.cause ?? lingering ?? (followed?.event.eventPhase ? followed.cause : undefined));
}

/** The browser calls an event's listeners itself, so storage is followed from ours, which comes first. @param {Event} event */
function followListeners(event) {
  const cause = event.isTrusted ? currentCause() : undefined;
  if (!cause) return;
  followed = { event, cause };
  noteSwitch();
  inNextTask(noteSwitch);
}

/** Gives a cause to the rest of this task. @param {Cause} [cause] */
export async function resume(cause) {
  if (!cause) return;
  const own = ++turn;
  lingering = cause;
  noteSwitch();
  for (let hop = 0; hop < PROMISE_HOPS && turn === own; hop++) await null;
  if (turn !== own) return;
  lingering = undefined;
  noteSwitch();
}

/** Like resume, in the middle of a call. @param {Cause} cause */
export function continueAs(cause) {
  if (calling) calling.cause = cause;
  resume(cause);
}

/** Runs a part of an action, and the promises that it settles. @template T @param {Cause | undefined} cause @param {() => T} work */
export function runAs(cause, work) {
  if (!cause) return work();
  const [outer, call] = [calling, { cause }];
  let hasResumed = false;
  // Under WebDriver, promises run after each listener, and a timer of the page's can run before the last of them.
  const resumeSoon = async () => {
    await null;
    hasResumed = true;
    resume(call.cause);
  };
  resumeSoon();
  calling = call;
  noteSwitch();
  try {
    return work();
  } finally {
    calling = outer;
    noteSwitch();
    if (hasResumed) resumeSoon();
  }
}

/** Passes a cause on to the answer that a promise or an event target will give. @param {any} answer @param {Cause} [cause] */
export function carry(answer, cause) {
  if (!answer) return;
  if (!cause) return void causesByTarget.delete(answer);
  const go = () => void resume(cause);
  if (typeof answer.then === "function") return void answer.then(go, go);
  causesByTarget.set(answer, cause);
  for (const type of ANSWERS) ignoreErrors(() => addListener(answer, type, followListeners, true));
}

/** @param {unknown} data what a page has posted to itself @param {Window} view */
export function noteScheduled(data, view) {
  if (data !== 0) scheduled = { cause: currentCause(view), data: data ?? null }; // 0 is the waker's
}

/** @param {Event} event */
export function noteInput(event) {
  if (!event.isTrusted || input?.eventPhase) return;
  input = event;
  followListeners(event);
}

/** @param {Hooks} hooks @param {any} view */
export function hookCauses(hooks, view) {
  for (const name of ["setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback"]) {
    hooks.wrap(view, name, (proceed, _, args) => {
      const [callback] = args;
      const cause = typeof callback === "function" && currentCause(view);
      /** @this {unknown} @param {unknown[]} values */
      function caused(...values) {
        // What repeats is soon the page's own doing.
        const stillHolds = cause && (name === "setTimeout" ? now() < cause.endedAt + CAUSE_LASTS_MS : isRunning(cause));
        return runAs(stillHolds ? cause : undefined, () => Reflect.apply(callback, this, values));
      }
      if (cause) args[0] = caused;
      return proceed();
    });
  }
  for (const [kind, names] of Object.entries(ANSWERING)) {
    for (const name of names.split(" ")) {
      hooks.wrap(view[kind]?.prototype, name, (proceed, self) => {
        const cause = currentCause(view);
        const answer = proceed();
        if (cause && /^(add|put)$/.test(name)) cause.usedDatabase = true;
        for (const source of [answer ?? self, self.transaction]) carry(source, cause);
        return answer;
      });
    }
  }
}
