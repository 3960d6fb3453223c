// What each session has yet to hear from the gate.

import { ignoreErrors } from "../core/fault.js";
import { REDACTED } from "../secrets/redact.js";
import { hideTypedValues, scanTypedValues } from "../secrets/typed.js";
import { shownBody } from "./bodies.js";
import { isRunning, recentCauses } from "./cause.js";
import { shownFieldsOf } from "./fields.js";
import { riskOf } from "./judge.js";
import { rule } from "./rule.js";
import { gate, held, notes } from "./state.js";
import { isRoutingOrToken, meantMethodOf, passFor, pathWithout, routeOf } from "./writes.js";

/** @import { PageRequest } from "../core/request.js" */
/** @import { Control } from "./control.js" */
/** @import { Outgoing } from "./writes.js" */

/** Of each state, in one reply. */
const MAX_NEWS = 100;

/** What is fixed about a write when it is first reported. @type {WeakMap<Outgoing, {id: string, late: boolean, owner?: string, risk?: string}>} */
const labels = new WeakMap();
/** Writes whose state Go has yet to hear. @type {Set<Outgoing>} */
const news = new Set();
/** By session, in case a reply is lost. @type {Map<string, Outgoing[]>} */
const lastNews = new Map();
/** An id from an earlier document must not name a write of this one. */
const idPrefix = `w${Math.random().toString(36).slice(2, 6)}`;
let lastId = 0;

/** The parts of the summary that a person approves, which Go puts in words. @param {Control} [control] @param {Outgoing} [outgoing] */
export function partsOf(control, outgoing) {
  const cause = control && { how: control.how, name: control.name, place: control.place };
  if (!outgoing) return { cause };
  return { cause, ...routingPartsOf(outgoing), ...shownFieldsOf(outgoing, isRoutingOrToken) };
}

/** @param {Outgoing} outgoing */
function routingPartsOf(outgoing) {
  scanTypedValues();
  return { method: outgoing.method, meant: meantMethodOf(outgoing), route: routeOf(outgoing), logged: routeOf(outgoing, true) };
}

/** Whether the running action fails if it is refused. One with no known cause may be the work of a button that says it saves. @param {Outgoing} outgoing */
function belongsToAction({ cause, during }) {
  if (!gate.closed || !during?.cause) return !!during;
  return cause ? isRunning(cause) : !!during.cause.control?.changes && !during.cause.isAnswered;
}

/** @param {Outgoing} outgoing @param {Outgoing["state"]} state */
export function report(outgoing, state) {
  const { cause, during } = outgoing;
  if (state === "sent" && outgoing.state !== "sent" && during) during.writes = (during.writes ?? 0) + 1;
  outgoing.state = state;
  let label = labels.get(outgoing);
  if (!label) {
    const late = !belongsToAction(outgoing);
    const alike = [...news].filter((other) => other.state === state && labels.get(other)?.late === late);
    if (alike.length >= MAX_NEWS && state !== "held") return void notes.untold++;
    const isHeld = state === "held";
    const whole = isHeld && ignoreErrors(() => ({ ...partsOf(cause?.control, outgoing), ...shownBody(outgoing.text ?? "") }));
    label = {
      id: idPrefix + ++lastId,
      late,
      ...(whole || ignoreErrors(() => ({ ...partsOf(cause?.control), ...routingPartsOf(outgoing) }))),
      ...(isHeld && { risk: ignoreErrors(() => riskOf(outgoing)) ?? "unknown" }),
    };
    labels.set(outgoing, label);
    if (cause && state !== "unchecked") cause.isAnswered = true;
  }
  // The session that is working in the tab hears of it, unless another caused it.
  label.owner = (state === "held" || state === "stopped" ? cause : undefined)?.owner ?? recentCauses[0]?.owner;
  news.add(outgoing);
  if (state === "held") held.set(label.id, outgoing);
  else held.delete(label.id);
}

/** Lists something that the gate could not check. @param {string} why @param {Partial<Outgoing>} [known] */
export function reportUnchecked(why, known) {
  if (![...news].some((other) => other.why === why && other.url?.href === known?.url?.href))
    report({ method: "UNKNOWN", during: gate.action, ...known, why }, "unchecked");
}

/** @param {Outgoing} outgoing */
export function recordOf(outgoing) {
  const { url, method, state, status, why, to } = outgoing;
  return {
    ...labels.get(outgoing),
    method,
    url: url ? `${url.protocol}//${url.host}${pathWithout(url, REDACTED)}${hideTypedValues(url.search, false)}` : "",
    state,
    status,
    why,
    to,
    pass: state === "stopped" ? passFor(outgoing) : undefined,
  };
}

/** What has happened since the session's last reply. @param {PageRequest} request */
export function takeNews({ owner, op }) {
  for (const cause of recentCauses) {
    const isUnsent = cause.isRefused || (cause.control?.changes && !cause.isAnswered && !isRunning(cause));
    if (!isUnsent || !cause.usedDatabase) continue;
    cause.usedDatabase = false;
    reportUnchecked("database", { cause });
  }
  const fresh = [...news].filter((outgoing) => !gate.closed || (labels.get(outgoing)?.owner ?? owner) === owner);
  for (const outgoing of fresh) news.delete(outgoing);
  // The last reply may have been lost, as to a dialog.
  const writes = [...new Set([...(op === "recall" || op === "settle" ? (lastNews.get(owner) ?? []) : []), ...fresh])];
  lastNews.set(owner, writes);
  const told = { ...notes, writes: writes.map(recordOf), holding: held.size, letLoad: gate.hasLetLoad, address: rule?.address };
  Object.assign(notes, { droppedBeacons: 0, untold: 0, target: "", acts: false, offer: undefined, arrival: undefined });
  gate.hasLetLoad = false;
  return rule || writes.length || told.offer ? told : undefined;
}
