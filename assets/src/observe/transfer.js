// Fetching a file with the page's login, and handing it to Go a piece at a time.

import { now, startTimer } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { Hooks } from "../core/hooks.js";
import { WORK_LEASE_MS } from "../core/timing.js";
import { builtIn } from "../dom/nodes.js";
import { urlEncoded } from "../gate/forms.js";

/** @import { Offer } from "../change/offers.js" */

/** As base64 it is just under four of the runtime's chunks. */
const PIECE_BYTES = 780000;
/**
 * Reading pauses while this much, the largest file, waits for Go. An earlier pause would save no memory in WebKit,
 * which goes on receiving, in a time that grows with the square of what is unread. The page hangs meanwhile.
 */
const MAX_WAITING_BYTES = 2 ** 30;

export class Transfer {
  /** @param {Offer} offer @param {RequestCache} [cache] */
  constructor(offer, cache) {
    /** What Go is told: the head of the answer, or why there is none. @type {object} */
    this.state = {};
    /** @type {Uint8Array[]} */
    this.waiting = [];
    this.received = 0;
    this.sent = 0;
    /** The last piece, in case its reply is lost. */
    this.last = { offset: -1, data: "", end: "" };
    /** done or cut, once the body has ended */
    this.end = "";
    this.resume = () => {};
    this.aborter = new AbortController();
    this.askedAt = now();
    const expire = () => (now() < this.askedAt + WORK_LEASE_MS ? startTimer(expire, WORK_LEASE_MS) : this.stop());
    expire();
    this.run(offer, cache).then(
      () => (this.end = "done"),
      () => (this.end = "cut"),
    );
  }

  /** @param {Offer} offer @param {RequestCache} [cache] */
  async run(offer, cache) {
    const { url, method, fields, encoding } = offer;
    const hooks = new Hooks();
    let blocked = false;
    hooks.listen(window, "securitypolicyviolation", (event) => (blocked ||= forbidsOwnOrigin(event)));
    let response;
    try {
      const blob = offer.blob ?? (url.startsWith("data:") ? blobOfDataURL(url) : undefined);
      const body = fields && (encoding === "multipart/form-data" ? fields : urlEncoded(fields));
      response = blob ? new Response(blob) : await fetch(url, { method, body, cache, signal: this.aborter.signal });
    } catch {
      await new Promise((resolve) => startTimer(resolve, 50)); // word of a violation comes later
      this.state = { failure: blocked ? "blocked" : "failed" };
      return;
    } finally {
      hooks.stop();
    }
    const { headers, status } = response;
    this.state = {
      status,
      url: response.url.startsWith("http") ? response.url : "",
      contentType: headers.get("content-type"),
      disposition: headers.get("content-disposition"),
      charset: builtIn(document, "characterSet")(document),
      // A compressed body's length is not the file's, and another origin does not say which it is.
      length:
        headers.get("content-encoding") || response.type === "cors"
          ? 0
          : Number(headers.get("content-length")) || offer.blob?.size,
    };
    for (const reader = response.body?.getReader(); reader; ) {
      const { done, value } = await reader.read();
      if (done) return;
      this.waiting.push(value);
      this.received += value.length;
      while (this.received - this.sent > MAX_WAITING_BYTES) await new Promise((resolve) => (this.resume = () => resolve(0)));
    }
  }

  /** The bytes from offset on that have arrived, as base64. @param {number} offset */
  piece(offset) {
    if (offset === this.last.offset && offset < this.sent) return this.last;
    if (offset !== this.sent) throw new Fault("network", "the transfer lost its place");
    const bytes = new Uint8Array(Math.min(PIECE_BYTES, this.received - this.sent));
    for (let at = 0, { waiting } = this; at < bytes.length; ) {
      const part = waiting[0].subarray(0, bytes.length - at);
      bytes.set(part, at);
      at += part.length;
      waiting[0] = waiting[0].subarray(part.length);
      if (!waiting[0].length) waiting.shift();
    }
    this.sent += bytes.length;
    this.resume();
    this.last = { offset, data: base64Of(bytes), end: this.sent < this.received ? "" : this.end };
    return this.last;
  }

  stop() {
    this.aborter.abort();
    this.waiting = [];
    this.sent = -1;
  }
}

/** @param {Uint8Array & {toBase64?: () => string}} bytes */
function base64Of(bytes) {
  if (bytes.toBase64) return bytes.toBase64(); // from Safari 18.2, and many times as fast
  let binary = "";
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 0x4000)
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 0x4000));
  return btoa(binary);
}

/**
 * Whether a policy surely let nothing out. One that allows the page's own origin
 * has refused a redirect, after the request was sent.
 * @param {SecurityPolicyViolationEvent} violation
 */
function forbidsOwnOrigin({ disposition, effectiveDirective, originalPolicy }) {
  if (disposition !== "enforce" || !/^(connect|default)-src/.test(effectiveDirective)) return false;
  const sources = (/connect-src[^;]*/i.exec(originalPolicy) ?? /default-src[^;]*/i.exec(originalPolicy))?.[0].toLowerCase();
  return !!sources && !/'self'|\*|\shttps?:(\s|$)/.test(sources) && !sources.includes(location.hostname);
}

/** Decoded here, as a CSP may forbid fetching it: https://fetch.spec.whatwg.org/#data-urls. @param {string} url */
function blobOfDataURL(url) {
  const comma = url.indexOf(",");
  const [type, base64] = url.slice("data:".length, comma).split(/;\s*(base64)\s*$/i);
  const text = url
    .slice(comma + 1)
    .split("#")[0]
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const binary = base64 ? atob(text) : text;
  return new Blob([new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at))], { type: type || "text/plain" });
}
