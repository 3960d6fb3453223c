// The sign that an agent is at work. Its styles go through the CSSOM, which a
// strict CSP allows, and it lives in a closed shadow root outside the body.

import { cancelTimer, startTimer } from "../core/clock.js";
import { INDICATOR_LEASE_MS } from "../core/timing.js";
import { createHTML, documentElementOf } from "../dom/nodes.js";

export const INDICATOR_ID = "safari-agent-indicator";

/** Why it is up: for an "action", or because of a "request". @type {Set<string>} */
const indicatorReasons = new Set();
/** @type {HTMLElement | null} */
export let indicator = null;
let indicatorTimer = 0;

function buildIndicator() {
  /** @param {string} css @param {(Node | string)[]} children */
  const part = (css, ...children) => {
    const element = createHTML("div");
    element.style.cssText = css;
    element.append(...children);
    return element;
  };
  const dot = part("width:8px;height:8px;border-radius:50%;background:#7dd3fc;box-shadow:0 0 0 3px #7dd3fc55");
  const pill = part(
    `position:absolute;top:12px;left:50%;transform:translateX(-50%);display:flex;align-items:center;gap:10px;
     padding:8px 16px;border-radius:99px;background:#0f172aee;color:#fff;white-space:nowrap;direction:ltr;
     font:500 13px/16px system-ui,-apple-system,sans-serif;box-shadow:0 2px 8px #0004`,
    dot,
    "AI agent is controlling this tab",
  );
  const host = part("");
  const hostStyle =
    "all:initial;display:block;position:fixed;inset:0;z-index:2147483647;pointer-events:none;border:3px solid #38bdf8";
  host.style.cssText = `${hostStyle.replaceAll(";", "!important;")}!important`;
  host.id = INDICATOR_ID;
  host.setAttribute("aria-hidden", "true");
  host.attachShadow({ mode: "closed" }).append(pill);
  return host;
}

/**
 * @param {string} reason
 * @param {boolean} [held] it outlasts the request, as it does in a batch
 * @returns {string | undefined} why it could not be shown
 */
export function showIndicator(reason, held) {
  try {
    indicator ??= buildIndicator();
    if (!indicator.isConnected) documentElementOf(document).append(indicator);
    indicatorReasons.add(reason);
    if (held) {
      cancelTimer(indicatorTimer);
      indicatorTimer = startTimer(() => hideIndicator("action"), INDICATOR_LEASE_MS);
    }
  } catch (error) {
    return `${error}`;
  }
}

/** @param {string} reason */
export function hideIndicator(reason) {
  indicatorReasons.delete(reason);
  if (!indicatorReasons.size) indicator?.remove();
}
