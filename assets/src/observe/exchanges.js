// The network observer's log of requests and responses.

import { cancelTimer, now, startTimer } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { BODY_READ_MS } from "../core/timing.js";
import { redactBody, redactText } from "../secrets/redact.js";
import { MAX_TYPED_VALUE, scanTypedValues } from "../secrets/typed.js";
import { excerptOf, MAX_OBSERVED_CHARACTERS, Observer } from "./observer.js";

/** @import { Excerpt } from "./observer.js" */

const MAX_NETWORK_ENTRIES = 100;
export const TEXT_TYPE = /^text\/|[/+-](json|ndjson|xml|javascript|graphql|x-www-form-urlencoded)\b|^multipart\/form-data/i;

/**
 * @typedef {object} Exchange
 * @property {Excerpt} url
 * @property {string} method
 * @property {number} started
 * @property {boolean} bodies whether they are captured
 * @property {number} [duration] once it has an answer or has failed
 * @property {number} [status]
 * @property {string} [type]
 * @property {boolean} [failed]
 * @property {string} [route]
 * @property {Excerpt} [request]
 * @property {Excerpt} [response]
 */

/** Whose bodies are captured. @type {"none" | "origin" | "all"} */
let capturedBodies = "none";
/** @type {Observer<Exchange>} */
export const networkObserver = new Observer(MAX_NETWORK_ENTRIES);

/** @param {typeof capturedBodies} whose */
export function captureBodies(whose) {
  capturedBodies = whose;
}

/** @param {string} method @param {URL} url @param {{action: string}} [route] */
export function beginExchange(method, url, route) {
  const bodies = capturedBodies === "all" || (capturedBodies === "origin" && url.origin === location.origin);
  if (bodies) scanTypedValues();
  const address = url.protocol === "data:" ? "data:" : url.href; // the rest of it is a body
  /** @type {Exchange} */
  const exchange = {
    url: excerptOf(address, redactText),
    method: method.toUpperCase(),
    started: now(),
    bodies,
    route: route?.action,
  };
  networkObserver.add(exchange);
  return exchange;
}

/** @param {Exchange} exchange @param {number} status @param {string | null} type @param {boolean} failed */
export function endExchange(exchange, status, type, failed) {
  Object.assign(exchange, { status, type: type ?? "", failed, duration: now() - exchange.started });
}

/**
 * @param {Exchange} exchange
 * @param {"request" | "response"} side
 * @param {string} text
 * @param {boolean} [unfinished]
 */
function keepBody(exchange, side, text, unfinished) {
  const isBinary = /[\0-\b]/.test(text.slice(0, MAX_OBSERVED_CHARACTERS));
  exchange[side] = text && !isBinary ? excerptOf(text, redactBody, unfinished) : undefined;
}

/**
 * Reads the start of a stream that is our own copy.
 * @param {Exchange} exchange
 * @param {"request" | "response"} side
 * @param {ReadableStream<Uint8Array> | null} stream
 * @param {string} type
 */
export function readBody(exchange, side, stream, type) {
  if (!stream) return;
  const reader = stream.getReader();
  const decoder = ignoreErrors(() => new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1])) ?? new TextDecoder();
  const signal = networkObserver.run?.signal;
  let cancelled = false;
  const cancel = () => {
    cancelled = true;
    cancelTimer(timer);
    signal?.removeEventListener("abort", cancel);
    reader.cancel().catch(() => {});
  };
  const timer = startTimer(cancel, BODY_READ_MS);
  signal?.addEventListener("abort", cancel);
  const read = async () => {
    for (let text = ""; [...text].length <= MAX_OBSERVED_CHARACTERS; ) {
      const { value, done } = await reader.read();
      if (cancelled) return;
      // A character takes at most four bytes.
      text += decoder.decode(value?.subarray(0, 4 * (MAX_OBSERVED_CHARACTERS + 1)), { stream: !done });
      keepBody(exchange, side, text, !done);
      if (done) return;
    }
  };
  read().then(cancel, cancel);
}

/** Files, bytes and streams are left alone. @param {Exchange} exchange @param {unknown} body */
export function keepRequestBody(exchange, body) {
  if (typeof body === "string" || body instanceof URLSearchParams) {
    keepBody(exchange, "request", `${body}`);
  } else if (body instanceof FormData) {
    const fields = new URLSearchParams();
    for (const [name, value] of body) fields.append(name, typeof value === "string" ? value.slice(0, MAX_TYPED_VALUE) : "file");
    keepBody(exchange, "request", `${fields}`);
  } else if (body instanceof Blob && !(body instanceof File) && TEXT_TYPE.test(body.type)) {
    readBody(exchange, "request", body.stream(), body.type);
  }
}

/** A redirect may have led to another origin. @param {Exchange} exchange @param {string} address */
export function mayKeepResponse(exchange, address) {
  if (!exchange.bodies || capturedBodies === "none" || !networkObserver.run) return false;
  return capturedBodies === "all" || new URL(address, location.href).origin === location.origin;
}

/** @type {WeakMap<XMLHttpRequest, {method: string, url: URL, async: boolean, exchange?: Exchange}>} */
export const openedRequests = new WeakMap();

/** Ends the request's exchange, once. @param {XMLHttpRequest} xhr */
export function settleRequest(xhr) {
  const exchange = openedRequests.get(xhr)?.exchange;
  if (!exchange || exchange.duration !== undefined) return;
  const status = xhr.readyState === xhr.DONE ? xhr.status : 0;
  const type = status ? xhr.getResponseHeader("content-type") : "";
  endExchange(exchange, status, type, status === 0);
  if (!mayKeepResponse(exchange, xhr.responseURL) || !TEXT_TYPE.test(type ?? "")) return;
  if (xhr.responseType === "json") keepBody(exchange, "response", JSON.stringify(xhr.response));
  else if (xhr.responseType === "" || xhr.responseType === "text") keepBody(exchange, "response", xhr.responseText);
}
