// What the person is shown: the aim of an action that they are to approve, and a handoff.

import { handoff } from "../change/handoff.js";
import { addListener } from "../core/builtins.js";
import { cancelTimer, now, startTimer } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { squash } from "../core/text.js";
import { HANDOFF_LEASE_MS, HANDOFF_TEXT_EVERY_MS } from "../core/timing.js";
import { bodyOf, createHTML, documentElementOf } from "../dom/nodes.js";
import { selectIn } from "../dom/tree.js";
import { liftGate } from "../gate/cover.js";
import { partsOfSubmit } from "../gate/forms.js";
import { recordOf } from "../gate/news.js";
import { gate } from "../gate/state.js";
import { findOne } from "../locate/targets.js";
import { describe, visibleTextOf } from "../secrets/shown.js";
import { heldCopiesOf } from "./held.js";

/** @import { Operations } from "../core/request.js" */

/** @type {{banner: HTMLElement, wasClosed: boolean, done: boolean, timer: number, readAt: number} | undefined} */
let current;

/** Its styles go through the CSSOM, which a strict CSP allows. @param {string} message */
function buildBanner(message) {
  /** @param {string} tag @param {string} css @param {(Node | string)[]} children */
  const part = (tag, css, ...children) => {
    const element = createHTML(tag);
    element.style.cssText = `${css.replaceAll(";", "!important;")}!important`;
    element.append(...children);
    return element;
  };
  const button = part(
    "button",
    "flex:none;padding:10px 24px;border:0;border-radius:8px;background:#38bdf8;color:#0f172a;font:inherit;font-weight:600",
    "Done",
  );
  addListener(button, "click", (event) => {
    if (event.isTrusted && current) current.done = true;
  });
  const bar = part(
    "div",
    `display:flex;align-items:center;gap:16px;padding:10px 16px;background:#0f172a;color:#fff;direction:ltr;
     font:15px/20px system-ui,-apple-system,sans-serif`,
    part("div", "flex:1;overflow-wrap:anywhere", part("b", "color:#7dd3fc", "Your AI agent asks: "), message),
    button,
  );
  const banner = part("div", "all:initial;display:block;position:fixed;inset:auto 0 0;z-index:2147483647");
  banner.id = "safari-agent-handoff";
  banner.attachShadow({ mode: "closed" }).append(bar);
  return banner;
}

/**
 * Lifting it sooner would let an agent that is alone send what a page retries or saves late.
 * @param {Event} event WebKit also reports a pointer that lies still as the page changes under it
 */
function liftForPerson(event) {
  const { movementX, movementY } = /** @type {PointerEvent} */ (event);
  if (current && event.isTrusted && (event.type !== "pointermove" || movementX || movementY)) liftGate();
}

function end() {
  if (!current) return;
  cancelTimer(current.timer);
  current.banner.remove();
  gate.closed ||= current.wasClosed;
  handoff.until = 0;
  current = undefined;
}

/** @type {Operations} */
export const operations = {
  aim: ({ target }, request) => {
    const element = findOne(request, target);
    const [copy] = heldCopiesOf(element).fresh;
    return { element: describe(element), ...(copy ? recordOf(copy) : partsOfSubmit(element)) };
  },

  handoff: ({ message, url, text }) => {
    current ??= { banner: buildBanner(message), wasClosed: gate.closed, done: false, timer: 0, readAt: 0 };
    handoff.until = now() + HANDOFF_LEASE_MS;
    cancelTimer(current.timer);
    current.timer = startTimer(end, HANDOFF_LEASE_MS);
    addListener(window, "pagehide", end);
    for (const type of ["pointermove", "pointerdown", "keydown", "input"]) addListener(window, type, liftForPerson, true);
    // All that is outside a modal dialog is inert.
    const parent = ignoreErrors(() => [...selectIn(document, "dialog:modal")].pop()) ?? documentElementOf(document);
    if (current.banner.parentNode !== parent) parent.append(current.banner);

    if (current.done) return "done";
    if (url && location.href.includes(url)) return "url";
    if (!text || now() < current.readAt + HANDOFF_TEXT_EVERY_MS) return "";
    current.readAt = now();
    return squash(visibleTextOf(bodyOf(document))).includes(squash(text)) ? "text" : "";
  },

  "handoff.end": end,
};
