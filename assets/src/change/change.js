// Changes run at most once. Each is a generator: it checks its target, calls
// begin(), acts, and yields wherever the page needs time. Go resumes it with
// `settle` until it has returned and the page has come to rest.
//
// It yields its result so far once its work is done, and nothing before that,
// so that Go can tell what a navigation has cut short.

import { saysWorking } from "../aria/meaning.js";
import { cancelTimer, now, startTimer } from "../core/clock.js";
import { Fault, isRetryable } from "../core/fault.js";
import { clearMemoized } from "../core/memo.js";
import { CHANGE_LEASE_MS, MAX_LATE_TIMER_MS, MAX_QUIET_WAIT_MS, MOMENT_MS } from "../core/timing.js";
import { documentElementOf } from "../dom/nodes.js";
import { endCause, runAs, startCause } from "../gate/cause.js";
import { aimCause, noteTouched } from "../gate/control.js";
import { offerSubmit } from "../gate/forms.js";
import { gate } from "../gate/state.js";
import { noteUnseenMessages } from "../gate/workers.js";
import { errorData } from "../locate/errors.js";
import { noteOwnEdit } from "../locate/records.js";
import { carryDescriptions, expectOwnEdit } from "../locate/refs.js";
import { partialMatchOf } from "../locate/targets.js";
import { noticeScrolling, sleepAfterChange, wakeForChange } from "../wake/wake.js";
import { downloadsOf } from "./downloads.js";
import { hideIndicator, showIndicator } from "./indicator.js";
import { isRecorded, openEntry, outcomeOf, recordOutcome } from "./ledger.js";
import { summaryOf, trackChanges } from "./summary.js";
import { Watch } from "./watch.js";

/** @import { Operation, PageRequest } from "../core/request.js" */
/** @import { Cause } from "../gate/cause.js" */

/** @typedef {Generator<object | undefined, object, void>} Steps */

/**
 * @typedef {object} Running
 * @property {PageRequest} request the one that started it
 * @property {Steps} steps
 * @property {Watch} watch
 * @property {Element | null} [element] the first that it set about
 * @property {ReturnType<typeof trackChanges> | null} changes
 * @property {Set<Element>} written
 * @property {string[]} secretNames of the sensitive fields that it fills or sends
 * @property {string} [matched] its element's text, if the target gave only a part
 * @property {string} from the address before it
 * @property {number} deadline for its waits
 * @property {number} steppedAt
 * @property {number} [patience] the longest wait for quiet after a step, if not the usual
 * @property {number} abandonAt when its command, if silent until then, is taken to have died
 * @property {number} inputsSent
 * @property {number} begun how many times it has set about an element
 * @property {object} [input] the native input that it is waiting for
 * @property {object} [value]
 * @property {unknown} [error]
 * @property {boolean} [returned]
 * @property {string} [warning]
 * @property {number} [timer]
 */

/** The change under way. @type {Running | null} */
export let running = null;
/** The one that is checking its target, and has not begun. @type {{request: PageRequest, steps: Steps, cause?: Cause} | null} */
let starting = null;

/**
 * Makes an operation that must not run twice or late.
 * @param {Operation} run records what became of the request's id before it acts
 * @returns {Operation}
 */
export function atMostOnce(run) {
  return (args, request) => {
    if (running?.request.id === request.id || isRecorded(request.id)) return recall(request.id);
    if (now() > request.deadline) return { state: "late" };
    // Ending another session's change would take down its guard against submits.
    if (running && running.request.owner !== request.owner && now() < running.abandonAt)
      throw new Fault("covered", "another session's action is under way in this tab", "try again when it has ended");
    if (running) finish(running, false);
    openEntry(request);
    return run(args, request);
  };
}

/**
 * Makes an operation of a change. A Fault before begin() means that nothing happened.
 * @param {(args: any, request: PageRequest) => Steps} run
 */
export function change(run) {
  return atMostOnce((args, request) => {
    wakeForChange(request);
    const steps = run(args, request);
    starting = { request, steps, cause: startCause(request) };
    runStep(steps);
    if (!running) throw new Fault("internal", `${request.op} did not begin`);
    return running.returned && running.watch.isLeaving() ? finish(running) : progressOf(running);
  });
}

/**
 * Marks the point after which the page may have changed. A later call only
 * extends the watch to another element.
 * @param {Element | null} element what is acted on
 * @param {{maySubmit?: boolean, quiet?: boolean}} [options] a quiet change reports no changes
 */
export function begin(element, { maySubmit = false, quiet = false } = {}) {
  const { request, steps } = /** @type {NonNullable<typeof starting>} */ (running ?? starting);
  running ??= {
    request,
    steps,
    matched: request.lastFound && partialMatchOf(request.lastFound.target, request.lastFound.element),
    changes: quiet || request.quiet ? null : trackChanges(element),
    warning: showIndicator("action", request.holdIndicator),
    watch: new Watch(maySubmit || gate.judgesForms, !!request.posted, starting?.cause),
    written: new Set(),
    secretNames: [],
    from: location.href,
    deadline: now() + request.waitMs,
    steppedAt: now(),
    abandonAt: 0,
    inputsSent: 0,
    begun: 0,
  };
  running.begun++;
  running.watch.followsLate = !!request.patient && /click|submit|press/.test(request.op);
  if (element) expectOwnEdit(request, element);
  if (element) running.watch.undo.push(carryDescriptions(request, element));
  if (element && running.watch.cause) aimCause(running.watch.cause, element, request);
  running.element ??= element;
  running.watch.cover(element);
  running.watch.followSchedule(element ?? documentElementOf(document));
  running.watch.beginStep();
  return running;
}

/** Runs a change up to its next yield. @param {Steps} steps */
function runStep(steps) {
  try {
    running?.watch.beginStep();
    const { value, done } = runAs(running?.watch.cause ?? starting?.cause, () => steps.next());
    if (running) Object.assign(running, { value: value ?? running.value, returned: done });
  } catch (error) {
    if (!running) {
      endCause(starting?.cause);
      throw error;
    }
    Object.assign(running, { error, returned: true });
  } finally {
    starting = null;
    clearMemoized();
    if (noticeScrolling()) running?.watch.awaitFrame();
    if (running) running.steppedAt = now();
  }
}

/**
 * Tries again after each pause until attempt stops throwing, or time is up.
 * @template T
 * @param {() => T} attempt
 * @param {number} [deadline]
 * @returns {Generator<undefined, T, void>}
 */
export function* retry(attempt, deadline = running?.deadline ?? 0) {
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      if (!isRetryable(error) || now() > deadline) throw error;
    }
    yield* pause();
  }
}

/** Lets a moment go by. @returns {Generator<undefined, void, void>} */
export function* pause() {
  if (running) running.watch.restUntil = now() + MOMENT_MS;
  yield;
}

/** @param {Running} change */
function progressOf(change) {
  const { watch, input, value, from, secretNames, matched } = change;
  // The only timer of ours that acts: it cleans up after a command that was killed.
  cancelTimer(change.timer);
  const lease = input ? 20 * CHANGE_LEASE_MS : CHANGE_LEASE_MS;
  change.abandonAt = now() + lease;
  change.timer = startTimer(() => running === change && finish(change, false), lease);
  const waited = now() - change.steppedAt;
  const usualPause = Math.min(50, Math.round((watch.requests || watch.timers ? 10 : 6) + waited / 2));
  const pauseMs = watch.isQuiet() ? 0 : Math.max(usualPause, watch.restUntil - now());
  return {
    state: input ? "input" : "busy",
    input,
    value,
    from,
    secretNames,
    matched,
    pauseMs,
    closable: watch.isClosable(),
    leaving: watch.isLeaving(),
    popups: watch.popups(),
  };
}

/** Ends a change and records its outcome. @param {Running} change @param {boolean} [whole] false if it was cut short */
function finish(change, whole = true) {
  const { request, watch, changes } = change;
  running = null;
  cancelTimer(change.timer);
  watch.stop();
  sleepAfterChange(request);
  changes?.stop();
  endCause(watch.cause);
  noteUnseenMessages(watch.cause);
  for (const field of change.written) {
    noteOwnEdit(field);
    noteTouched(field);
  }
  if (change.element && (watch.submitBlocked || (watch.hasUnheld && /click$/.test(request.op))) && !watch.writes)
    offerSubmit(request, (/click$/.test(request.op) ? undefined : watch.blockedForm) ?? change.element);
  if (!request.holdIndicator || !whole) hideIndicator("action");
  let { error } = change;
  if (watch.submitBlocked) {
    // A listener that the page added before ours may have sent the form's data by script.
    const outcome = watch.writes
      ? "; the form was stopped, but the page's own script sent data (see `sent`)"
      : ", and was stopped";
    error = new Fault(
      "guarded",
      `${change.written.size ? "the value was entered; " : ""}the page tried to submit a form in answer${outcome}`,
      watch.writes ? "look at the page before repeating anything" : undefined,
    );
  } else if (watch.repostBlocked) {
    error = new Fault(
      "guarded",
      "the page tried to reload the answer to a form, which would send the form again, and was stopped",
      "run `safari open URL` for a fresh copy or, with the user's consent, `safari discard reload`",
    );
  } else if (watch.picker && !change.written.has(watch.picker)) {
    error ??= new Fault(
      "guarded",
      "the page tried to open a file picker, and was stopped",
      "with the user's consent, run `safari upload TARGET PATH`",
    );
  } else if (!change.returned && !watch.isLeaving()) {
    error ??= new Fault("not_verified", "the action was cut short");
  }
  return recordOutcome(request.id, {
    state: "done",
    value: change.value,
    error: error === undefined ? undefined : errorData(request, error),
    // The form is known not to have gone, so `submit` is safe.
    effect: !watch.submitBlocked || watch.writes ? undefined : change.written.size ? "done" : "none",
    from: change.from,
    secretNames: change.secretNames,
    matched: change.matched,
    leaving: watch.isLeaving(),
    closable: watch.isClosable(),
    busy: watch.requests > 0,
    posted: watch.destinations().some(({ method }) => method === "post"),
    popups: watch.popups(),
    downloads: downloadsOf(watch.linkClicks),
    warning: change.warning,
    changes:
      changes && whole && !watch.isLeaving() ? summaryOf(request, [...changes.passed(), ...changes.rows()], change.written) : "",
  });
}

/** @param {string} id */
export function recall(id) {
  if (running?.request.id === id) return progressOf(running);
  return outcomeOf(id);
}

/** The running change, if it has this id or, with no id, is this session's. @param {PageRequest} request @param {string} [id] */
function changeMeantBy(request, id) {
  return running && (id ? running.request.id === id : running.request.owner === request.owner) ? running : null;
}

/** Cuts a change short, or bars it if it has not arrived. @param {PageRequest} request @param {string} [id] */
export function abandon(request, id) {
  const change = changeMeantBy(request, id);
  if (change) finish(change, false);
  else if (id) outcomeOf(id);
  if (!running) hideIndicator("action");
}

/**
 * Takes a change as far as the page allows.
 * @param {PageRequest} request
 * @param {string} id
 * @param {number} inputsSent how many native inputs Go has sent for it
 */
export function settle(request, id, inputsSent) {
  const change = changeMeantBy(request, id);
  if (!change) return recall(id);
  const { watch } = change;
  wakeForChange(change.request);
  change.changes?.look();
  watch.followsAll = false;
  if (change.input && inputsSent <= change.inputsSent) return id ? progressOf(change) : finish(change, false);
  if (change.input) {
    Object.assign(change, { input: undefined, inputsSent, steppedAt: now() });
    watch.awaitFrame();
  }
  // WebKit announces a navigation only after a word with its other process, so it gets one more look.
  if (watch.ranLate && watch.isQuiet()) Object.assign(watch, { ranLate: false, restUntil: now() + 5 });
  const isOverdue = () => now() > Math.max(change.steppedAt, watch.lateRanAt) + (change.patience ?? MAX_QUIET_WAIT_MS);
  const awaitsLate = () => change.patience === undefined && watch.awaitsLate();
  const rested = () => watch.isLeaving() || (!awaitsLate() && (watch.isQuiet() || isOverdue()));
  if (rested() && !change.returned) {
    const stillBusy = !watch.isQuiet();
    runStep(change.steps);
    if (stillBusy && change.returned) return finish(change);
  }
  return rested() && change.returned && !isStillSaving(change) ? finish(change) : progressOf(change);
}

/** A page may save in several requests, with pauses between. In a recipe, the next row would cut that off. @param {Running} change */
function isStillSaving({ watch, changes, steppedAt }) {
  if (!watch.followsLate || watch.isLeaving() || now() > steppedAt + MAX_LATE_TIMER_MS) return false;
  const isSaving = !!changes?.rows().some(({ mark, name, value }) => mark !== "-" && saysWorking(name || value));
  if (isSaving) watch.restUntil = now() + MOMENT_MS;
  return isSaving;
}
