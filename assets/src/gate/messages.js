// The gate's hooks on XMLHttpRequest, beacons and WebSocket messages.

import { addListener } from "../core/builtins.js";
import { inNextTask } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { noteLetOut } from "./audit.js";
import { frozenBody, readBody } from "./bodies.js";
import { carry, runAs } from "./cause.js";
import { admit, dispatch, follow, mayStop, startWaiting, withdraw } from "./gate.js";
import { observed } from "./state.js";

/** @import { Hooks } from "../core/hooks.js" */
/** @import { Outgoing } from "./writes.js" */

/** @typedef {{method: string, url?: URL, isAsync: boolean, headers: Map<string, string>, waiting?: Outgoing}} Opened */

/** @type {WeakMap<XMLHttpRequest, Opened>} */
const openedRequests = new WeakMap();

/** Ends a request that was never sent, with the events of one that was. @param {any} xhr @param {string} outcome */
function endUnsent(xhr, outcome) {
  Object.defineProperty(xhr, "readyState", { value: 4, configurable: true });
  xhr.dispatchEvent(new Event("readystatechange"));
  for (const type of [outcome, "loadend"]) xhr.dispatchEvent(new ProgressEvent(type));
}

/** @param {any} view @param {() => void} proceed @param {XMLHttpRequest} xhr @param {any[]} args */
function aroundSend(view, proceed, xhr, args) {
  /** One that was opened before we came may be anything. @type {Opened} */
  const opened = openedRequests.get(xhr) ?? { method: "UNKNOWN", isAsync: true, headers: new Map() };
  if (opened.waiting) throw new DOMException("The request was already sent.", "InvalidStateError");
  if (xhr.readyState !== 1) return proceed();
  const { method, url, headers } = opened;
  /** @type {Outgoing} */
  const outgoing = { method, url, view, ...readBody(args[0]), header: (name) => headers.get(name) };
  const send = () => {
    opened.waiting = undefined;
    const ended = follow(outgoing);
    carry(xhr, outgoing.cause);
    // The page's own handler may open it again, which clears the status, before `loadend`.
    let status = 0;
    addListener(xhr, "readystatechange", () => (status ||= xhr.status), true);
    addListener(xhr, "loadend", () => ended(status), { once: true });
    try {
      proceed();
    } catch (error) {
      ended(0);
      throw error;
    }
  };
  if (!opened.isAsync) {
    if (!admit(outgoing)) throw new DOMException("A network error occurred.", "NetworkError");
    return send();
  }
  if (mayStop(outgoing)) {
    args[0] = frozenBody(args[0]);
    opened.waiting = outgoing;
    openedRequests.set(xhr, opened);
  }
  outgoing.send = send;
  outgoing.fail = () => {
    const ended = startWaiting();
    inNextTask(() => {
      ended();
      if (openedRequests.get(xhr)?.waiting !== outgoing) return;
      opened.waiting = undefined;
      runAs(outgoing.cause, () => endUnsent(xhr, "error"));
    });
  };
  dispatch(outgoing);
}

/** @param {Hooks} hooks @param {any} view */
function hookXHR(hooks, view) {
  const prototype = view.XMLHttpRequest?.prototype;
  return [
    hooks.wrap(
      prototype,
      "open",
      observed(view, "open", (proceed, xhr, args) => {
        const waiting = openedRequests.get(xhr)?.waiting;
        if (waiting) withdraw(waiting);
        if (xhr.readyState === 4) Reflect.deleteProperty(xhr, "readyState");
        openedRequests.set(xhr, {
          method: `${args[0]}`.toUpperCase(),
          url: ignoreErrors(() => new URL(args[1], view.document.baseURI)),
          isAsync: args.length < 3 || !!args[2],
          headers: new Map(),
        });
        return proceed();
      }),
    ),
    hooks.wrap(prototype, "setRequestHeader", (proceed, xhr, [name, value]) => {
      const opened = openedRequests.get(xhr);
      if (opened?.waiting) throw new DOMException("The request was already sent.", "InvalidStateError");
      opened?.headers.set(`${name}`.toLowerCase(), `${value}`);
      return proceed();
    }),
    hooks.wrap(prototype, "abort", (proceed, xhr) => {
      const opened = openedRequests.get(xhr);
      if (!opened?.waiting) return proceed();
      withdraw(opened.waiting);
      opened.waiting = undefined;
      return endUnsent(xhr, "abort");
    }),
    hooks.wrap(
      prototype,
      "send",
      observed(view, "send", (proceed, xhr, args) => aroundSend(view, proceed, xhr, args)),
    ),
  ];
}

/**
 * Sends something that gets no answer.
 * @param {Outgoing} outgoing
 * @param {() => unknown} proceed
 * @param {any[]} args
 * @param {number} at the body's place among them
 */
function sendMessage(outgoing, proceed, args, at) {
  /** @type {unknown} */
  let result = true;
  if (mayStop(outgoing) && at < args.length) args[at] = frozenBody(args[at]);
  const send = () => {
    const started = outgoing.isBeacon && noteLetOut(outgoing.url);
    result = proceed();
    if (started) started();
  };
  dispatch(Object.assign(outgoing, readBody(args[at]), { send }));
  return result;
}

/** @param {Hooks} hooks @param {any} view @returns {boolean} whether it could */
export function hookMessages(hooks, view) {
  return [
    ...hookXHR(hooks, view),
    hooks.wrap(view.Navigator?.prototype, "sendBeacon", (proceed, _, args) => {
      const url = ignoreErrors(() => new URL(args[0], view.document.baseURI));
      if (!url) return proceed();
      args[0] = url.href;
      return sendMessage({ method: "POST", url, view, isBeacon: true }, proceed, args, 1);
    }),
    hooks.wrap(view.WebSocket?.prototype, "send", (proceed, socket, args) => {
      if (socket.readyState !== 1) return proceed();
      const canSend = () => socket.readyState === 1;
      return void sendMessage({ method: "WS", url: new URL(socket.url), view, canSend }, proceed, args, 0);
    }),
  ].every(Boolean);
}
