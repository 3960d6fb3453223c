// What became of each request that must not run twice. An outcome is needed only
// to make up for a lost reply, and may be large, so soon only its id is kept.

import { startTimer } from "../core/clock.js";
import { KEEP_OUTCOME_MS } from "../core/timing.js";

/** @import { PageRequest } from "../core/request.js" */

const MAX_IDS = 200;
const FORGOTTEN = { state: "done", error: { code: "not_verified", message: "it ran, and its result is no longer kept" } };
/** A script whose promise has not settled. */
export const PENDING = { state: "busy" };
const UNHEARD_OF = { state: "unheard-of" };

/** By id, oldest first. @type {Map<string, object>} */
const outcomes = new Map();
/** A session sends one command at a time, so only its latest can be asked about. @type {Map<string, string>} */
const latestByOwner = new Map();

/** @param {string} id @param {object} outcome */
function keep(id, outcome) {
  outcomes.set(id, outcome);
  if (outcomes.size > MAX_IDS) outcomes.delete(/** @type {string} */ (outcomes.keys().next().value));
  return outcome;
}

/** Makes a request its session's latest. @param {PageRequest} request */
export function openEntry({ id, owner }) {
  const earlier = latestByOwner.get(owner);
  latestByOwner.set(owner, id);
  if (earlier) forget(earlier);
}

/** @param {string} id */
function forget(id) {
  const outcome = outcomes.get(id);
  if (outcome && outcome !== PENDING) outcomes.set(id, FORGOTTEN);
}

/** @param {string} id @param {object} outcome */
export function recordOutcome(id, outcome) {
  startTimer(forget.bind(null, id), KEEP_OUTCOME_MS); // a closure would hold the outcome
  // An earlier script's promise may settle after its command has given up.
  return keep(id, [...latestByOwner.values()].includes(id) ? outcome : FORGOTTEN);
}

/** @param {string} id */
export function isRecorded(id) {
  return outcomes.has(id);
}

/** To ask about an unknown id bars its request, should that still arrive. @param {string} id */
export function outcomeOf(id) {
  return outcomes.get(id) ?? keep(id, UNHEARD_OF);
}
