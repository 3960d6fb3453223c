// Messages that come and go while an action waits for the page.

import { saysWorking } from "../aria/meaning.js";
import { clearMemoized } from "../core/memo.js";
import { squash } from "../core/text.js";
import { isAttached, isElement, matchesCSS, rawTextOf, shadowOf, styleOf } from "../dom/nodes.js";
import { closestOf, parentOf, selectDeep, selectIn } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { withoutNumbers } from "../locate/facts.js";
import { outlineOf } from "../locate/outline.js";

/** @import { Row } from "../locate/outline.js" */

const ALERTS =
  "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], [class*=toast i], [class*=snackbar i], [class*=notification i], [class~=alert], [class*=flash], [class*=notice], [class~=error], [class*=-error]";
const NO_MESSAGE = "input, li, [role=tooltip], [role=menu], [role=listbox], [role=dialog], [id^=safari-agent]";
const MAX_FOLLOWED = 20;
const MAX_REPORTED = 5;
/** A live region with more text than this is content, not a message. */
const MAX_TEXT_LENGTH = 600;

/** @param {Element} alert */
function textOf(alert) {
  if (!isDisplayed(alert) || rawTextOf(alert).length > 4 * MAX_TEXT_LENGTH) return "";
  const rows = outlineOf(alert).filter(({ role }) => role !== "button");
  return squash(rows.map(({ name, value }) => `${name} ${value}`).join(" "));
}

/** The message that a new element is or holds. One with no role floats over the page. @param {Element} element */
function alertIn(element) {
  if (matchesCSS(element, ALERTS)) return [element];
  const inner = selectDeep(shadowOf(element) ?? element, ALERTS).slice(0, 1);
  const floats = !inner.length && !matchesCSS(element, NO_MESSAGE) && styleOf(element).position === "fixed";
  return floats && !selectIn(element, NO_MESSAGE).length ? [element] : inner;
}

export class PassingAlerts {
  /** @type {Set<Element>} */
  followed = new Set();
  /** New components, which draw their content a little later. @type {Element[]} */
  hosts = [];
  /** By their words, so that a counter is one message. @type {Map<string, Row>} */
  seen = new Map();

  /** @param {(Document | ShadowRoot)[]} trees */
  constructor(trees) {
    const alerts = trees.flatMap((tree) => selectIn(tree, ALERTS));
    this.earlier = new Set(alerts.filter(isDisplayed).slice(0, MAX_FOLLOWED).map(textOf));
  }

  /** @param {MutationRecord[]} records */
  follow(records) {
    clearMemoized();
    for (const { type, target, addedNodes } of records.slice(0, 200)) {
      const around = closestOf(
        isElement(target) ? target : parentOf(target),
        (at) => matchesCSS(at, ALERTS) && !matchesCSS(at, "html, body"),
      );
      const added = [...addedNodes].filter(isElement).flatMap(alertIn);
      for (const node of addedNodes)
        if (isElement(node) && shadowOf(node) && this.hosts.length < MAX_FOLLOWED) this.hosts.push(node);
      if (type === "attributes" && !around && isElement(target) && rawTextOf(target).length <= MAX_TEXT_LENGTH)
        added.push(...selectIn(target, ALERTS).slice(0, 1)); // its wrapper may have been shown
      for (const alert of added.length ? added : around ? [around] : [])
        if (this.followed.size < MAX_FOLLOWED) this.followed.add(alert);
    }
    this.look();
    clearMemoized();
  }

  /** One that fades in can be read only a while after it has come. */
  look() {
    for (const alert of this.hosts.flatMap(alertIn)) this.followed.add(alert);
    for (const element of this.followed) {
      const value = textOf(element);
      if (value && value.length <= MAX_TEXT_LENGTH && !this.earlier.has(value) && !saysWorking(value)) {
        const role = matchesCSS(element, "[role=alert]") ? "alert" : "status";
        this.seen.set(withoutNumbers(value), { role, name: "", states: "gone", value, element, mark: "+" });
      }
      if (!isAttached(element)) this.followed.delete(element);
    }
  }

  /** Those that are no longer shown, each once. */
  gone() {
    const shown = [...this.followed].map(textOf);
    const rows = [...this.seen.values()];
    return rows
      .filter(({ value }) => !shown.some((text) => text.includes(value)))
      .filter((row) => !rows.some(({ value }) => value !== row.value && value.includes(row.value)))
      .slice(0, MAX_REPORTED);
  }
}
