// The page's half of the decision: what becomes of one request under the rule that Go has sent.

import { riskOfIdentifier, saysSave } from "../aria/meaning.js";
import { now } from "../core/clock.js";
import { isRunning, recentCauses } from "./cause.js";
import { riskOfChoices, touchedFields } from "./control.js";
import { carriesChoice, carriesEnteredText, fieldsOf, riskOfFields } from "./fields.js";
import { mutationsIn } from "./graphql.js";
import { isDenied, isSameSite, rule } from "./rule.js";
import { gate, held } from "./state.js";
import { isPassed, isWrite, meantMethodOf, routeOf, routingOf } from "./writes.js";

/** @import { Cause } from "./cause.js" */
/** @import { Control } from "./control.js" */
/** @import { Outgoing } from "./writes.js" */

/** Further writes are stopped. */
const MAX_HELD = 100;
const MAX_REMEMBERED = 200;
/** How long a press that has sent nothing may still be behind a request: if it is in a field or its words say that it changes data, and if not. */
const [QUEUED_MS, DELAYED_MS] = [60000, 1000];
const KEEP_ALIVE_NAME = /^(ping|heartbeat|keep[-_]?alive|poll|refresh)$/i;
/** Plain, STOMP, Engine.IO, SignalR and Phoenix. */
const SOCKET_PING = /^(p[io]ng|heartbeat|\n|[23](probe)?|\{"type":6\}.?|\[null,"\d+","phoenix","heartbeat",\{\}\])$/i;
/** As long as a UUID. */
const MAX_PING_MARK = 36;
const MAX_SEARCHED = 10000;

/** The writes that were stopped or cancelled, by fingerprint. @type {Map<string, Outgoing>} */
const refused = new Map();
/** The first of each kind of write that the page has made by itself. @type {Map<string, Outgoing>} */
const unprompted = new Map();
/** The keep-alives that have gone out, by fingerprint. @type {Map<string, Outgoing>} */
const keepAlives = new Map();

/** @param {Map<string, Outgoing>} map @param {string} key @param {Outgoing} outgoing */
function remember(map, key, outgoing) {
  if (map.set(key, outgoing).size > MAX_REMEMBERED) map.delete(/** @type {string} */ (map.keys().next().value));
}

/** The same for a request and its retry, which may have a new timestamp. @param {Outgoing} outgoing */
function fingerprintOf({ method, url, text = "" }) {
  return `${method} ${url} ${text.slice(0, 10000)}`.replace(/(?<!\d)1\d{9}(\d{3})?(?!\d)/g, "");
}

/** Presses that have sent nothing yet, so that a page's queue may hold what they asked for. @param {Cause} [except] */
function unansweredPresses(except) {
  return recentCauses.filter((cause) => {
    const { control, endedAt, isAnswered } = cause;
    const isPress = control && (control.how === "" || control.how === "key");
    if (cause === except || !isPress || isAnswered) return false;
    const isInField = !!control.element && touchedFields.has(control.element);
    return now() < endedAt + (control.changes || isInField ? QUEUED_MS : DELAYED_MS);
  });
}

/** @param {Outgoing} outgoing */
function isKeepAlive(outgoing) {
  const { method, url, text = "", cause } = outgoing;
  if (!url || outgoing.isLoad || isRunning(cause)) return false;
  const names = [url.pathname.replace(/\/$/, "").split("/").pop() ?? "", ...routingOf(outgoing).map(([, value]) => value)];
  const isNamed =
    method === "WS" ? isPing(outgoing) : meantMethodOf(outgoing) === "POST" && names.some((name) => KEEP_ALIVE_NAME.test(name));
  if (!isNamed || (method !== "WS" && (riskOfRequest(outgoing) || carriesEnteredText(outgoing)))) return false;
  const fingerprint = fingerprintOf(outgoing);
  const wentBefore = keepAlives.has(fingerprint) || (!text && window.performance.getEntriesByName(url.href).length > 0);
  // A socket's ping is a fixed text, which has no room for what a press asked for.
  if (!wentBefore && (cause || (method !== "WS" && (unansweredPresses().length || carriesChoice(outgoing))))) return false;
  remember(keepAlives, fingerprint, outgoing);
  return true;
}

/** @param {Outgoing} outgoing */
function riskOfRequest(outgoing) {
  if (meantMethodOf(outgoing) === "DELETE") return "delete";
  const names = [outgoing.url?.pathname ?? "", ...routingOf(outgoing).map(([, value]) => value), ...mutationsIn(outgoing.text)];
  // An editor sends each deleted letter as an operation.
  if (outgoing.cause?.control?.how !== "typing") names.push(...operationsIn(outgoing.text));
  return names.map(riskOfIdentifier).find(Boolean) ?? riskOfFields(outgoing);
}

/** What a body says it does, at any depth, or as a Socket.IO event. @param {string} [body] */
function operationsIn(body = "") {
  const found = body
    .slice(0, MAX_SEARCHED)
    .matchAll(/(?:^\d+\[|"(?:action|op|command|method(?=.*"(?:params|args)"))\\?": ?\\?)"([\w.:/-]{1,80})/g);
  return [...new Set([...found].map(([, name]) => name))];
}

/** @param {Outgoing} outgoing a socket's message */
function isPing(outgoing) {
  const fields = fieldsOf(outgoing);
  /** @param {string[]} field */
  const saysPing = ([name, value]) =>
    /^([\w.]+:)?(p[io]ng|heartbeat)$/i.test(
      /^(type|event|op|action|msg|method)$/.test(name) ? value : /^\d*$/.test(value) ? name : "",
    );
  /** @param {string[]} field */
  const isMark = ([name, value]) =>
    /^\d*$/.test(value) || (/^(id|ref|topic|jsonrpc)$/.test(name) && value.length <= MAX_PING_MARK);
  return (
    SOCKET_PING.test(outgoing.text ?? "") || (fields.some(saysPing) && fields.every((field) => saysPing(field) || isMark(field)))
  );
}

/** The risk of an earlier press that this cause may be carrying out, as "Yes" does after "Delete". @param {Cause} cause */
function inheritedRisk(cause) {
  const risks = unansweredPresses(cause).map(({ control }) => control?.risk);
  return risks.find((risk) => risk && risk !== "unknown") ?? "";
}

/** Why a grant does not cover a write, or "". It is a guess, and only ever narrows a grant. @param {Outgoing} outgoing */
export function riskOf(outgoing) {
  const { cause, form } = outgoing;
  const own = cause ? (cause.control?.risk ?? "") : "unknown";
  if (own && own !== "unknown") return own;
  return riskOfChoices(cause?.control, form) || riskOfRequest(outgoing) || (cause && inheritedRisk(cause)) || own;
}

/** Whether it is the retry of a write that was refused, and not the same control worked anew. @param {Outgoing} outgoing */
function wasRefused(outgoing) {
  const earlier = refused.size ? refused.get(fingerprintOf(outgoing)) : undefined;
  if (!earlier) return false;
  const [before, again] = [earlier.cause?.control, outgoing.cause?.control];
  // Enter in a field, a click on its button and `submit` on the form all name that button.
  const isSameControl = !!before && !!again && before.name === again.name && before.place === again.place;
  const isOwnForm = !!outgoing.form && outgoing.form === earlier.form;
  return earlier.cause === outgoing.cause || !(isSameControl || isOwnForm || (outgoing.isLoad && !outgoing.form));
}

/** Whether approving the control can have meant an earlier press too. A page's own Save may only be flushing a queue. @param {Outgoing} outgoing @param {Control} control */
function mayConfirm({ form }, { changes, risk, name, inDialog }) {
  return changes && !!(form || risk || inDialog || !saysSave(name));
}

/** Whether an approval or a grant lets it out. @param {Outgoing} outgoing @param {string} [approval] the one in force */
export function isCovered(outgoing, approval = gate.action?.cause?.approval) {
  const { cause } = outgoing;
  if (!cause || wasRefused(outgoing)) return false;
  if (cause.approval && cause.approval === approval)
    return !cause.control || mayConfirm(outgoing, cause.control) || !inheritedRisk(cause);
  return cause.owner === rule?.grant?.owner && now() < rule.grant.until && !riskOf(outgoing);
}

/** @param {Outgoing} outgoing @returns {"go" | "held" | "stopped" | "denied" | "beacon"} */
export function verdictOn(outgoing) {
  const { url, isLoad, isBeacon } = outgoing;
  if (isLoad && url && isDenied(url)) return "denied";
  if (!gate.closed || outgoing.original || !isWrite(outgoing) || isPassed(outgoing)) return "go";
  if (isBeacon && url && !isSameSite(url)) return "beacon";
  outgoing.isKeepAlive = isKeepAlive(outgoing);
  if (outgoing.isKeepAlive) return "go";
  if (rule?.level !== "ask") return "stopped";
  if (isCovered(outgoing)) return "go";
  return outgoing.send && held.size < MAX_HELD ? "held" : "stopped";
}

/** Notes a write that will not leave, so that its retry does not ride on another approval. @param {Outgoing} outgoing */
export function noteRefusal(outgoing) {
  const fingerprint = fingerprintOf(outgoing);
  // The first has the control that really asked for it.
  if (outgoing.url && !refused.has(fingerprint)) remember(refused, fingerprint, outgoing);
}

/** The held writes that it would send a second time. @param {Outgoing} outgoing */
export function twinsOf(outgoing) {
  return [...held.values()].filter((other) => other !== outgoing && fingerprintOf(other) === fingerprintOf(outgoing));
}

/** Whether the page makes it by itself, and one of its kind is held or was stopped already. @param {Outgoing} outgoing */
export function isRepeat(outgoing) {
  if (isRunning(outgoing.cause)) return false;
  // A late write of ours differs from the last by its data, and the page's own only by its kind.
  const names = outgoing.cause ? fingerprintOf(outgoing) : fieldsOf(outgoing).map(([name]) => name);
  const kind = `${outgoing.method} ${routeOf(outgoing)} ${names}`;
  if (/^(held|stopped)$/.test(unprompted.get(kind)?.state ?? "")) return true;
  remember(unprompted, kind, outgoing);
  return false;
}
