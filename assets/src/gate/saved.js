// Calls to a fetch that the page saved before we came, which no wrapper sees.
// The browser reads each member of a request's options, in alphabetical order,
// through the prototype chain. Getters on Object.prototype therefore see the
// options, though not the address, and stop the request by throwing.

import { cancelTimer, inNextTask, startTimer } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { SAVED_FETCH_ANSWER_MS } from "../core/timing.js";
import { readBody } from "./bodies.js";
import { resume } from "./cause.js";
import { admit, deliver, follow } from "./gate.js";

/** @import { Hooks } from "../core/hooks.js" */
/** @import { Outgoing } from "./writes.js" */

/** Names that pages seldom use for anything else. Options may set some themselves. */
const MEMBERS = ["integrity", "keepalive", "referrer", "referrerPolicy"];

/**
 * Calls that came through our wrapper, on their way through the page's own wrappers to the browser.
 * @type {Set<{outgoing: Outgoing, body: unknown, isCalling: boolean}>}
 */
export const admitted = new Set();
/** The responses to those. @type {WeakSet<object>} */
export const knownResponses = new WeakSet();
/** Requests whose answer is awaited, each with what ends the wait. @type {Map<Outgoing, (response?: Response) => void>} */
export const awaited = new Map();
let muted = 0;

/** Runs something that reads options and sends nothing. @template T @param {() => T} work */
export function unobserved(work) {
  muted++;
  try {
    return work();
  } finally {
    muted--;
  }
}

/** @param {any} view @param {any} options @returns {Outgoing} */
export function outgoingFrom(view, options, method = "GET", headers = undefined) {
  return {
    method: `${options?.method ?? method}`.toUpperCase(),
    ...readBody(options?.body),
    header: (name) => ignoreErrors(() => new Headers(options?.headers ?? headers).get(name)),
    view,
  };
}

/**
 * Waits for the answer to a request whose promise we do not have. Resolving a promise reads
 * `then` from its value, so a getter of that name sees each response.
 * @param {any} view
 * @param {Outgoing} outgoing
 */
export function awaitAnswer(view, outgoing) {
  const ended = follow(outgoing);
  const { prototype } = view.Response;
  /** @param {Response} [response] */
  const end = (response) => {
    cancelTimer(timer);
    awaited.delete(outgoing);
    if (!awaited.size) Reflect.deleteProperty(prototype, "then");
    if (response?.url) outgoing.url ??= new URL(response.url);
    // Only the answer shows that a Request was ever sent.
    if (response && !outgoing.state) deliver(outgoing);
    ended(response?.status);
  };
  const timer = startTimer(end, SAVED_FETCH_ANSWER_MS);
  awaited.set(outgoing, end);
  // biome-ignore lint/suspicious/noThenProperty: its value is undefined, so a response stays no thenable
  Reflect.defineProperty(prototype, "then", {
    configurable: true,
    get() {
      // With one request out, this is its answer.
      if (awaited.size === 1 && !admitted.size) resume([...awaited.keys()][0].cause);
      // By the next task, our wrapper has claimed its own.
      inNextTask(() => ignoreErrors(() => answered(this)));
      return undefined;
    },
  });
}

/** @param {Response} response */
function answered(response) {
  if (knownResponses.has(response) || response.type === "default") return;
  knownResponses.add(response);
  const all = [...awaited];
  const match = all.find(([{ url }]) => url?.href === response.url) ?? all.find(([{ url }]) => !url || response.redirected);
  match?.[1](response);
}

/** @param {any} view @param {any} options */
function optionsRead(view, options) {
  const outgoing = outgoingFrom(view, options);
  for (const call of admitted) {
    const isSame = options.method === undefined || outgoing.method === call.outgoing.method;
    if (isSame && (call.isCalling || call.body === options.body)) return void admitted.delete(call);
  }
  if (!admit(outgoing)) throw new view.TypeError("Load failed");
  awaitAnswer(view, outgoing);
}

/** @param {Hooks} hooks @param {any} view @returns {boolean} whether it could */
export function hookSavedFetch(hooks, view) {
  const prototype = Object.getPrototypeOf(view.Function.prototype);
  /** @type {unknown} */
  let reading;
  let lastRead = -1;
  hooks.undo.push(() => {
    for (const end of awaited.values()) end();
  });
  return MEMBERS.every((name, index) => {
    /** @this {any} */
    function get() {
      if (muted || typeof this !== "object") return undefined;
      // The page's own code does not read every one that is missing, in this order.
      const missing = MEMBERS.map((member) => !Object.hasOwn(this, member));
      const previous = index ? missing.lastIndexOf(true, index - 1) : -1;
      const inOrder = previous < 0 || (reading === this && lastRead === previous);
      reading = inOrder ? this : undefined;
      lastRead = index;
      if (inOrder && index === missing.lastIndexOf(true)) unobserved(() => optionsRead(view, this));
      return undefined;
    }
    /** @this {any} @param {unknown} value */
    function set(value) {
      Reflect.defineProperty(Object(this), name, { value, writable: true, enumerable: true, configurable: true });
    }
    if (Object.hasOwn(prototype, name)) return true;
    hooks.undo.push(() => Reflect.deleteProperty(prototype, name));
    return Reflect.defineProperty(prototype, name, { configurable: true, get, set });
  });
}
