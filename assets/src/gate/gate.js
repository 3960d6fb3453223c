// The gate. Each way to send is wrapped once, and what it catches passes these stages in order:
// describe, judge, and then one of hold, stop, capture as a file, or deliver.

import { now } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { ANNOUNCED_WITHIN_MS } from "../core/timing.js";
import { noteLetOut } from "./audit.js";
import { currentCause, recentCauses, runAs } from "./cause.js";
import { fieldsOf, isScriptedForm } from "./fields.js";
import { isRepeat, noteRefusal, twinsOf, verdictOn } from "./judge.js";
import { report } from "./news.js";
import { restoreStorage, storedFor, undoStorage } from "./outbox.js";
import { rule } from "./rule.js";
import { gate, held, notes } from "./state.js";
import { carriesSecret, isWrite, mayWrite } from "./writes.js";

/** @import { Outgoing } from "./writes.js" */

/** The write that sendJudged is sending. @type {Outgoing | undefined} */
let judged;
/** The last load that was a write and went out. @type {{url?: URL, until: number} | undefined} */
let departing;

/** @param {URL} [a] @param {URL} [b] */
const haveSamePath = (a, b) => a?.origin === b?.origin && a?.pathname === b?.pathname;

/** Notes what led to it, which is known only at the moment when it is caught. @param {Outgoing} outgoing */
function describe(outgoing) {
  if (outgoing.isDescribed) return outgoing;
  outgoing.isDescribed = true;
  outgoing.during = gate.action;
  outgoing.isForFile = !!gate.catcher && !!outgoing.file;
  outgoing.cause = currentCause(outgoing.view);
  if (gate.closed && outgoing.url) outgoing.acts ||= carriesSecret(outgoing.url) || isScriptedForm(outgoing);
  if (judged && haveSamePath(judged.url, outgoing.url)) outgoing.original = judged;
  return outgoing;
}

/** Whether it may have to wait, so that a copy must be kept. @param {Outgoing} outgoing */
export function mayStop(outgoing) {
  return gate.closed && mayWrite(describe(outgoing));
}

/** Whether it would be kept from the network. @param {Outgoing} outgoing */
export function wouldStop(outgoing) {
  return verdictOn(describe(outgoing)) !== "go";
}

/** The stages before delivery. @param {Outgoing} outgoing @returns {boolean} whether it was held, stopped or captured */
export function keepsBack(outgoing) {
  const verdict = verdictOn(describe(outgoing));
  if (verdict === "go") return !!gate.catcher?.take(outgoing);
  if (verdict === "beacon") {
    notes.droppedBeacons++;
  } else if (!isRepeat(outgoing)) {
    report(outgoing, verdict);
    if (verdict === "stopped") noteRefusal(outgoing);
    if (verdict === "stopped" && rule?.level === "ask" && outgoing.during) outgoing.during.hasUnheld = true;
    if (verdict !== "denied") emptyOutbox(outgoing);
  }
  return true;
}

/** @param {Outgoing} outgoing */
function emptyOutbox(outgoing) {
  undoStorage(outgoing.cause);
  outgoing.queuedBy = storedFor(
    recentCauses,
    outgoing.text ?? "",
    fieldsOf(outgoing).map(([, value]) => value),
  );
  undoStorage(outgoing.queuedBy);
}

/** Notes that it is leaving. @param {Outgoing} outgoing */
export function deliver(outgoing) {
  if (outgoing.original) return;
  if (outgoing.isLoad && outgoing.url) gate.hasLetLoad = true;
  if (outgoing.cause && !outgoing.isBeacon) outgoing.cause.isAnswered = true;
  if (!(outgoing.during || gate.closed) || !isWrite(outgoing) || outgoing.isKeepAlive) return;
  if (outgoing.isLoad) departing = { url: outgoing.url, until: now() + ANNOUNCED_WITHIN_MS };
  if (outgoing.cause?.approval) for (const twin of twinsOf(outgoing)) cancel(twin, "replaced");
  report(outgoing, "sent");
}

/**
 * Takes a request whose body is known through every stage. The caller sends it or makes it fail.
 * @param {Outgoing} outgoing
 * @returns {boolean} whether it goes out now
 */
export function admit(outgoing) {
  if (keepsBack(outgoing)) return false;
  deliver(outgoing);
  return true;
}

/** Whether a load that the browser announces is one that has passed the gate already. @param {URL} [url] */
export function isDeparting(url) {
  const matches = !!departing && now() < departing.until && haveSamePath(departing.url, url);
  departing = undefined;
  return matches;
}

/** Sends, holds or fails a request that can wait for its body to be read. @param {Outgoing} outgoing */
export function dispatch(outgoing) {
  const waits = mayStop(describe(outgoing));
  if (!waits) outgoing.send?.();
  const decide = () => {
    if (outgoing.state) return; // the page has withdrawn it
    if (!waits) deliver(outgoing);
    else if (admit(outgoing)) outgoing.send?.();
    else if (outgoing.state !== "held") fail(outgoing);
  };
  if (!outgoing.reading) return decide();
  const ended = startWaiting();
  outgoing.reading
    .then((text) => Object.assign(outgoing, { text }))
    .catch(() => {})
    .then(() => {
      ended();
      decide();
    });
}

/** @returns {(status?: number) => void} to call when the wait is over, with the answer's status or 0 for a failure */
export function startWaiting() {
  const ends = [...gate.watchers].map((watcher) => watcher.requestStarted?.());
  return (status) => {
    for (const end of ends.splice(0)) end?.(status);
  };
}

/** Follows a request that is going out. @param {Outgoing} outgoing @returns {(status?: number) => void} to call with its answer */
export function follow(outgoing) {
  const started = noteLetOut(outgoing.url);
  const ended = startWaiting();
  const write = describe(outgoing).original ?? outgoing;
  return (status) => {
    started();
    ended(status);
    write.status = status;
    // A refusal is news even after its action has ended.
    if ((gate.action || Number(status) >= 400) && write.state === "sent") report(write, "sent");
  };
}

/** Sends what was judged earlier, by a way that would catch it again. @template T @param {Outgoing} outgoing @param {() => T} send */
export function sendJudged(outgoing, send) {
  deliver(outgoing);
  judged = outgoing;
  try {
    return send();
  } finally {
    judged = undefined;
  }
}

/** What the page does about a failure has the write's own cause. @param {Outgoing} outgoing */
function fail(outgoing) {
  ignoreErrors(() => runAs(outgoing.cause, () => outgoing.fail?.()));
}

/** Ends a request that has not gone out, because the page has given it up. @param {Outgoing} outgoing */
export function withdraw(outgoing) {
  if (outgoing.state === "held") {
    report(outgoing, "dropped");
    noteRefusal(outgoing);
  }
  outgoing.state ??= "dropped";
}

/** Lets a held write go. It leaves the list first, so it goes at most once. @param {Outgoing} outgoing */
export function release(outgoing) {
  report(outgoing, "replaced");
  restoreStorage(outgoing.queuedBy);
  restoreStorage(outgoing.cause);
  // What the page sends in answer comes from the same control, and from the action that is running now.
  const { cause } = gate.action ?? {};
  if (cause && outgoing.cause) cause.control ??= outgoing.cause.control;
  Object.assign(outgoing, { cause: cause ?? outgoing.cause, during: gate.action });
  if (gate.catcher?.take(outgoing)) return;
  if (outgoing.isLoad) return void sendJudged(outgoing, () => outgoing.send?.());
  report(outgoing, "sent");
  outgoing.send?.();
}

/** @param {Outgoing} outgoing @param {"cancelled" | "dropped" | "replaced"} state */
export function cancel(outgoing, state) {
  report(outgoing, state);
  noteRefusal(outgoing);
  fail(outgoing);
}

/** Drops the held writes that can no longer go, such as the messages of a socket that has closed. */
export function dropUnsendable() {
  for (const outgoing of held.values()) if (outgoing.canSend?.() === false) cancel(outgoing, "dropped");
}
