// When a page is woken, and for how long.

import { requestFrame } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { catchPrint } from "../core/print.js";
import { OUR_TAB_AWAKE_MS, USERS_TAB_AWAKE_MS } from "../core/timing.js";

/** @import { PageRequest } from "../core/request.js" */
/** @import { Waker } from "./waker.js" */

/** Every bundle in a page shares one waker, so a change to the methods used here needs a new name. */
const KEY = "__safariAgentWaker1";
/** Its class travels in a script of its own, which only a hidden page is sent. */
const CLASS_KEY = "__safariAgentWakerClass1";

/** @type {{[KEY]?: Waker, [CLASS_KEY]?: typeof Waker}} */
const page = /** @type {any} */ (window);
let seenVisible = false;

/** The page's waker, while the page is hidden. @param {boolean} ours whether the tab is ours */
function wakerOf(ours) {
  if (document.hidden !== true) {
    seenVisible = true;
    return null;
  }
  if (!page[KEY] && page[CLASS_KEY]) {
    const wasShown = seenVisible || (!ours && window.performance.getEntriesByType("paint").length > 0);
    Object.defineProperty(page, KEY, { value: new page[CLASS_KEY](wasShown) });
  }
  return page[KEY];
}

/** @param {typeof Waker} value */
export function supplyWaker(value) {
  if (!page[CLASS_KEY]) Object.defineProperty(page, CLASS_KEY, { value });
}

let hasAskedForWaker = false;

/** Whether to ask Go for the waker's script, which is done once. */
export function asksForWaker() {
  if (document.hidden !== true || page[CLASS_KEY] || hasAskedForWaker) return false;
  hasAskedForWaker = true;
  return true;
}

/** The waker, while it is doing the browser's work. */
function activeWaker() {
  return page[KEY]?.isActive() ? page[KEY] : null;
}

/** A page that has broken what waking needs can still be worked as far as it runs. */
export function wakeOurTab() {
  catchPrint(true);
  ignoreErrors(() => wakerOf(true)?.keepAwake(OUR_TAB_AWAKE_MS));
}

/** Wakes a tab of the user's too. Call it at each step of what scrolls or acts there. @param {PageRequest} request */
export function wakeForChange(request) {
  catchPrint(!!request.ours, true);
  if (!request.ours) ignoreErrors(() => wakerOf(false)?.keepAwake(USERS_TAB_AWAKE_MS));
}

/** @param {PageRequest} request */
export function sleepAfterChange(request) {
  if (!request.ours) page[KEY]?.sleep();
}

/** Whether the page is hidden, and waits for something that we cannot give it. @param {PageRequest} request @param {boolean} lacksContent */
export function isStalled(request, lacksContent) {
  return !!ignoreErrors(() => wakerOf(!!request.ours)?.isStalled(lacksContent));
}

/** Calls back after the page's next frame, the browser's or ours. @param {() => void} callback */
export function afterFrame(callback) {
  const waker = activeWaker();
  if (waker) waker.afterFrame(callback);
  else if (document.hidden === true) callback();
  else requestFrame(callback);
}

/** Has a hidden page told of the scrolling that our scripts have done. @returns whether there was any */
export function noticeScrolling() {
  return !!activeWaker()?.noticeScrolling();
}
