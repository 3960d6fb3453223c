// The gate's hooks on fetch and Request.

import { startTimer } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { REQUEST_CLAIM_MS } from "../core/timing.js";
import { classOf, frozenBody } from "./bodies.js";
import { carry } from "./cause.js";
import { admit, dispatch, follow, mayStop, startWaiting, withdraw, wouldStop } from "./gate.js";
import { admitted, awaitAnswer, awaited, knownResponses, outgoingFrom, unobserved } from "./saved.js";
import { gate, observed } from "./state.js";
import { mayWrite } from "./writes.js";

/** @import { Hooks } from "../core/hooks.js" */
/** @import { Outgoing } from "./writes.js" */

/** The body that each Request was made with. @type {WeakMap<object, string>} */
const requestTexts = new WeakMap();
/** The real Request behind each stand-in. @type {WeakMap<object, Request>} */
const realRequests = new WeakMap();
/** The Request last made for a write, until one reaches our fetch. @type {Outgoing | undefined} */
let unclaimed;

/** @param {any} view @param {any[]} args of fetch or Request @returns {Outgoing} */
function describeCall(view, [input, options]) {
  const request = classOf(input) === "Request" ? input : undefined;
  const outgoing = outgoingFrom(view, options, request?.method, request?.headers);
  outgoing.url = new URL(request?.url ?? input, view.document.baseURI);
  outgoing.isBeacon = (options?.mode ?? request?.mode) === "no-cors" && !!(options?.keepalive ?? request?.keepalive);
  if (request && options?.body == null && mayWrite(outgoing)) {
    outgoing.text = requestTexts.get(request);
    const isWanted = gate.closed || /json|graphql/.test(request.headers.get("content-type"));
    if (outgoing.text === undefined && isWanted) outgoing.reading = request.clone().text();
  }
  return outgoing;
}

function forgetUnclaimed() {
  if (unclaimed) awaited.get(unclaimed)?.();
  unclaimed = undefined;
}

/** Replaces the arguments with copies that the page cannot alter. @param {any[]} args @param {Outgoing} outgoing */
function freeze(args, outgoing) {
  const [input, given] = args;
  args[0] = classOf(input) === "Request" ? input.clone() : outgoing.url?.href;
  if (!given) return;
  /** @type {any} */
  const options = {};
  for (const name in given) options[name] = given[name];
  const { headers, body } = given;
  // The page's own wrappers may expect a plain object.
  if (headers) options.headers = Symbol.iterator in headers ? new Headers(headers) : { ...headers };
  if (body != null) options.body = frozenBody(body);
  args[1] = options;
}

/** @param {any} view @param {() => any} proceed @param {any[]} args */
function aroundFetch(view, proceed, args) {
  if (realRequests.has(args[0])) args[0] = realRequests.get(args[0]);
  const outgoing = unobserved(() => ignoreErrors(() => describeCall(view, args)));
  if (!outgoing) return proceed(); // which rejects
  if (mayWrite(outgoing)) forgetUnclaimed();
  const send = () => {
    const call = { outgoing, body: args[1]?.body, isCalling: true };
    const ended = follow(outgoing);
    /** @param {any} [response] */
    const end = (response) => {
      admitted.delete(call);
      if (response) ignoreErrors(() => knownResponses.add(response));
      ended(response?.status ?? 0);
    };
    admitted.add(call);
    let answer;
    try {
      answer = proceed();
      carry(answer, outgoing.cause);
      return answer;
    } finally {
      call.isCalling = false;
      Promise.resolve(answer).then(end, () => end());
    }
  };
  if (!mayStop(outgoing)) {
    const answer = send();
    dispatch(outgoing);
    return answer;
  }
  return new view.Promise((/** @type {(answer: unknown) => void} */ resolve, /** @type {(error: unknown) => void} */ reject) => {
    const signal = args[1]?.signal ?? args[0]?.signal;
    if (signal?.aborted) return reject(signal.reason);
    signal?.addEventListener("abort", () => {
      withdraw(outgoing);
      reject(signal.reason);
    });
    freeze(args, outgoing);
    outgoing.send = () => resolve(send());
    outgoing.fail = () => reject(new view.TypeError("Load failed"));
    dispatch(outgoing);
  });
}

/**
 * A saved fetch reads nothing from a Request that we could see. So the page gets one that
 * looks the same and leads nowhere, and only our own fetch knows the real one.
 * @param {any} Class
 * @param {Request} real
 */
function standInFor(Class, real) {
  const standIn = new Class("about:invalid", { method: real.method, signal: AbortSignal.abort(new TypeError("Load failed")) });
  const source = /** @type {any} */ (real);
  for (const name in source) {
    Object.defineProperty(standIn, name, {
      configurable: true,
      get() {
        if (name === "clone") return () => unobserved(() => standInFor(Class, real.clone()));
        return typeof source[name] === "function" ? source[name].bind(real) : source[name];
      },
    });
  }
  realRequests.set(standIn, real);
  return standIn;
}

/** @param {any} view @param {() => Request} construct @param {any[]} args @param {any} Class */
function aroundRequest(view, construct, args, Class) {
  args.splice(0, 2, ...args.slice(0, 2).map((arg) => realRequests.get(arg) ?? arg));
  const outgoing = ignoreErrors(() => describeCall(view, args));
  const request = construct();
  if (!outgoing || !mayWrite(outgoing)) return request;
  if (!outgoing.reading && outgoing.text !== undefined) requestTexts.set(request, outgoing.text);
  const isAdmitted = [...admitted].some(
    (call) => call.outgoing.method === outgoing.method && (call.isCalling || call.outgoing.url?.href === request.url),
  );
  if (isAdmitted) return request;
  forgetUnclaimed();
  unclaimed = outgoing;
  if (!wouldStop(outgoing)) {
    awaitAnswer(view, outgoing);
    return request;
  }
  const ended = startWaiting();
  startTimer(() => {
    if (unclaimed === outgoing) admit(outgoing);
    ended();
  }, REQUEST_CLAIM_MS);
  return standInFor(Class, request);
}

/** @param {Hooks} hooks @param {any} view @returns {boolean} whether it could */
export function hookFetch(hooks, view) {
  return [
    hooks.wrap(
      view,
      "fetch",
      observed(view, "fetch", (proceed, _, args) => aroundFetch(view, proceed, args)),
    ),
    hooks.wrapClass(view, "Request", (construct, args, Class) => unobserved(() => aroundRequest(view, construct, args, Class))),
  ].every(Boolean);
}
