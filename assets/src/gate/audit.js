// Checking the gate against Resource Timing, which lists the requests that really went out.

import { now } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { CLOCK_SLACK_MS } from "../core/timing.js";
import { reportUnchecked } from "./news.js";
import { gate, notes } from "./state.js";
import { carriesToken, isPassed, routeOf } from "./writes.js";

/** @import { Hooks } from "../core/hooks.js" */

/** Older ones are forgotten: a response that the page never reads may never be listed. */
const MAX_LET_OUT = 1000;
/** Of the requests that a document makes before the gate is there. The browser does not say which are reads, and most are. */
const MAX_EARLY = 5;
const STATIC_FILE = /\.(m?js|css|svg|png|jpe?g|gif|webp|ico|woff2?|wasm|map|html|md|txt)$/i;

/** What the gate let out, and when it can have started. @type {{url?: URL, from: number, until: number}[]} */
const letOut = [];
/** Each takes what an observer has not been told yet. @type {(() => void)[]} */
const flushers = [];
/** The routes that were reported as early. @type {Set<string>} */
const early = new Set();
/** How many of the top frame's entries were looked at for those, or -1 before the first look. */
let earlySeen = -1;

/** @param {URL} [url] unknown for a saved fetch @returns {() => void} to call once it has surely started */
export function noteLetOut(url) {
  const request = { url, from: now() - CLOCK_SLACK_MS, until: Number.POSITIVE_INFINITY };
  if (letOut.push(request) > MAX_LET_OUT) letOut.shift();
  return () => {
    request.until = now() + CLOCK_SLACK_MS;
  };
}

/** The page's own wrappers may add to the query. @param {URL} url @param {number} started */
function wasLetOut({ origin, pathname }, started) {
  const possible = letOut.filter(({ from, until }) => from <= started && started <= until);
  const match =
    possible.find(({ url }) => url?.origin === origin && url.pathname === pathname) ?? possible.find(({ url }) => !url);
  if (match) letOut.splice(letOut.indexOf(match), 1);
  return !!match;
}

/** WebKit lists a beacon as "other". @param {PerformanceResourceTiming} entry */
function isByScript({ name, initiatorType }) {
  const isOther = initiatorType === "other" && /^http/.test(name) && !STATIC_FILE.test(new URL(name).pathname);
  return isOther || /^(fetch|xmlhttprequest|beacon|ping)$/.test(initiatorType);
}

/** @param {PerformanceResourceTiming} entry */
function reportEarly(entry) {
  const url = new URL(entry.name);
  if (earlySeen < 0 || !isByScript(entry) || STATIC_FILE.test(url.pathname) || early.size >= MAX_EARLY) return;
  const route = routeOf({ method: "", url });
  if (!early.has(route) && !isPassed({ method: "POST", url })) reportUnchecked("early", { url });
  early.add(route);
}

/** Tells what a document of our own tab did before the gate was there: how it came, and what it has sent. */
export function auditArrival() {
  const { performance } = window;
  if (earlySeen < 0) {
    const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const url = new URL(location.href);
    const arrival = {
      referrer: document.referrer.split(/[?#]/)[0],
      redirected: timing?.redirectCount > 0,
      hasToken: carriesToken(url) && !isPassed({ method: "GET", url }),
      route: routeOf({ method: "", url }),
    };
    if (timing?.type === "navigate") notes.arrival = arrival;
    earlySeen = 0;
  }
  if (flushers.length) return;
  const entries = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  for (const entry of entries.slice(earlySeen)) reportEarly(entry);
  earlySeen = entries.length;
}

/** Reports each request of a frame that the gate did not see. @param {Hooks} hooks @param {any} view */
export function audit(hooks, view) {
  const since = view.performance.now();
  /** @param {PerformanceResourceTiming[]} entries */
  const check = (entries) => {
    for (const entry of gate.closed ? entries : []) {
      const { name, initiatorType, startTime } = entry;
      const url = new URL(name);
      const isUnseen = isByScript(entry)
        ? !wasLetOut(url, now() - view.performance.now() + startTime)
        : /^(img|i?frame)$/.test(initiatorType) && carriesToken(url);
      if (isUnseen && startTime > since) reportUnchecked("unseen", { url });
      else if (isUnseen) reportEarly(entry);
    }
  };
  const observer = new view.PerformanceObserver((/** @type {any} */ list) => check(list.getEntries()));
  observer.observe({ type: "resource" });
  flushers.push(() => check(observer.takeRecords()));
  hooks.undo.push(() => {
    observer.disconnect();
    flushers.length = 0;
  });
}

/** So that a reply tells of what its own action let past. */
export function flushAudit() {
  for (const flush of flushers) ignoreErrors(flush);
}
