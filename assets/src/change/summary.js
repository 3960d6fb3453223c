// A short account of what an action changed.

import { shortenWords } from "../core/text.js";
import {
  attr,
  bodyOf,
  documentOf,
  isAttached,
  isElement,
  matchesCSS,
  nativeByTag,
  rootOf,
  sampleElement,
  styleOf,
} from "../dom/nodes.js";
import { closestOf, isWithin, parentOf, selectIn } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { differingRows, holdsText } from "../locate/diff.js";
import { MAX_NAME_LENGTH, outlineOf, rowsText, textRow } from "../locate/outline.js";
import { withPinnedJoined } from "../locate/pinned.js";
import { leadingTextsOf, rowOf } from "../locate/records.js";
import { hasStaleRef } from "../locate/refs.js";
import { PassingAlerts } from "./alerts.js";

/** @import { PageRequest } from "../core/request.js" */
/** @import { Row } from "../locate/outline.js" */

/** Up to this size the whole outline is compared, which sees CSS effects too. */
const MAX_COMPARED_ELEMENTS = 4000;
const MAX_MUTATED_ELEMENTS = 200;
const MAX_ROWS_CAME = 20;
/** A new dialog or view is listed down to its last button, which saves a snapshot. */
const MAX_CONTROLS_CAME = 80;
const LAST_CONTROLS = 10;
const MIN_PROSE_ROWS = 6;
const MAX_ROWS_WENT = 6;
const URGENT_ROLES = new Set(["alert", "alertdialog", "dialog", "status"]);
const STATE_ATTRIBUTES = ["aria-expanded", "aria-invalid", "disabled"];

/**
 * Starts looking for changes.
 * @param {Element | null} acted
 * @returns {{stop: () => void, look: () => void, passed: () => Row[], rows: () => Row[]}} passed gives the alerts that have come and gone
 */
export function trackChanges(acted) {
  const trees = [...new Set([document, acted ? documentOf(acted) : document, rootOf(acted ?? document)])];
  const alerts = new PassingAlerts(trees);
  const all = nativeByTag(document, "*");
  const isLarge = all.length > MAX_COMPARED_ELEMENTS;
  /** @type {MutationRecord[]} */
  const records = [];
  const observer = new MutationObserver((batch) => {
    if (isLarge) records.push(...batch.slice(0, 20 * MAX_MUTATED_ELEMENTS - records.length));
    alerts.follow(batch);
  });
  const attributeFilter = ["class", "style", "hidden", "open", "aria-hidden", ...STATE_ATTRIBUTES];
  for (const tree of trees) observer.observe(tree, { subtree: true, childList: true, characterData: true, attributeFilter });
  const tracker = { stop: () => observer.disconnect(), look: () => alerts.look(), passed: () => alerts.gone() };
  if (!isLarge) {
    const before = outlineOf(bodyOf(document));
    return { ...tracker, rows: () => differingRows(before, outlineOf(bodyOf(document))) };
  }
  // On a large page only the neighbourhood of the action is compared; elsewhere, mutations tell.
  const near = acted && (rowOf(acted) ?? acted);
  const before = near ? outlineOf(near) : [];
  const undrawn = [...all].filter(isUndrawn);
  /** @param {Node} node */
  const isFar = (node) => !near || !isWithin(node, near);
  return {
    ...tracker,
    rows: () => [
      ...differingRows(before, near && isDisplayed(near) ? outlineOf(near) : []),
      ...mutatedRows(
        records.filter(({ target }) => isFar(target)),
        undrawn.filter((element) => !isUndrawn(element) && isFar(element)),
      ),
    ],
  };
}

/** Quick enough to ask of every element. @param {Element} element */
function isUndrawn(element) {
  return /** @type {HTMLElement} */ (element).offsetParent === null && !element.getClientRects().length;
}

/** @param {MutationRecord[]} records @param {Element[]} revealed @returns {Row[]} */
function mutatedRows(records, revealed) {
  const marks = new Map(revealed.map((element) => [element, "+"]));
  /** Those whose own state has changed, and nothing in them. @type {Set<Element>} */
  const restated = new Set();
  /** @type {Row[]} */
  const gone = [];
  for (const { type, target, attributeName, addedNodes, removedNodes } of records) {
    /** A redraw that makes the same again is no change. @param {NodeList} nodes @param {NodeList} others */
    const unlike = (nodes, others) => [...nodes].filter((node, at) => !node.isEqualNode(others[at] ?? null));
    for (const node of type === "childList" ? unlike(addedNodes, removedNodes) : [target]) {
      const element = isElement(node) ? node : parentOf(node);
      if (!element || marks.has(element) || marks.size >= revealed.length + MAX_MUTATED_ELEMENTS) continue;
      // A new class or style brings nothing into view, except in a layer that slides or fades in.
      if (attributeName && STATE_ATTRIBUTES.includes(attributeName)) restated.add(element);
      else if (attributeName && attributeName !== "aria-hidden" && !mayFadeIn(element)) continue;
      else if ((type === "childList" && node === element) || selectIn(element, "*").length < MAX_MUTATED_ELEMENTS)
        marks.set(element, type === "childList" ? "+" : "~");
    }
    for (const node of unlike(removedNodes, addedNodes)) {
      const text = isElement(node) && !isAttached(node) && gone.length < MAX_ROWS_WENT ? leadingTextsOf(node).join(" ") : "";
      if (text) gone.push({ ...textRow(/** @type {Element} */ (node), text), mark: "-" });
    }
  }
  /** @param {Element} element */
  const isTop = (element) => !closestOf(parentOf(element), (at) => marks.has(at)) && isDisplayed(element);
  /** @param {Row[]} rows @param {string} mark */
  const marked = (rows, mark) => rows.map((row) => ({ ...row, mark, depth: 0 }));
  return [
    ...[...marks].flatMap(([element, mark]) => (isTop(element) ? marked(outlineOf(element), mark) : [])),
    ...[...restated]
      .slice(0, MAX_MUTATED_ELEMENTS)
      .flatMap((element) => (isTop(element) && !marks.has(element) ? marked(outlineOf(element).slice(0, 1), "~") : [])),
    ...gone,
  ];
}

/** @param {Element} element */
function mayFadeIn(element) {
  const { position, transitionProperty } = styleOf(element);
  return (
    /fixed|absolute/.test(position) ||
    /opacity|height|visibility/.test(`${transitionProperty} ${attr(element, "style")}`) ||
    matchesCSS(element, "[role=alert], [role=status]")
  );
}

/** Controls and what names them come before prose. The order stays. @param {Row[]} came */
function mostUseful(came) {
  /** @param {Row} row */
  const isKey = (row) => row.control || URGENT_ROLES.has(row.role) || /^(heading|row|listitem)$/.test(row.role);
  const key = came.filter(isKey);
  const cut = key.splice(MAX_CONTROLS_CAME - LAST_CONTROLS, key.length - MAX_CONTROLS_CAME);
  const prose = came.filter((row) => !isKey(row)).slice(0, Math.max(MIN_PROSE_ROWS, MAX_ROWS_CAME - key.length));
  const kept = new Set([...key, ...prose, ...cut.filter(holdsText).slice(0, MAX_CONTROLS_CAME)]);
  return came.filter((row) => kept.has(row));
}

/**
 * The rows to report, the urgent ones first.
 * @param {PageRequest} request
 * @param {Row[]} rows
 * @param {Set<Element>} written fields whose new text the caller supplied, and is not sent back
 */
export function summaryOf(request, rows, written) {
  const news = withPinnedJoined(rows)
    .filter((row) => row.role !== "row" || row.control || row.value)
    .filter((row) => !row.repeated || hasStaleRef(request, row.element))
    .map((row) => ({ ...row, value: written.has(row.element) ? "" : shortenWords(row.value, MAX_NAME_LENGTH) }))
    .filter((row) => !written.has(row.element) || row.states.includes("invalid") || row.states.includes("expanded"));
  const came = news
    .filter((row) => row.mark !== "-")
    .sort((a, b) => Number(URGENT_ROLES.has(b.role)) - Number(URGENT_ROLES.has(a.role)));
  // A dialog hides the page from screen readers, which is no news.
  const hasDialog = came.some(({ role }) => role === "dialog" || role === "alertdialog");
  const went = news.filter((row) => row.mark === "-" && !(hasDialog && isDisplayed(row.element)));
  const shown = [...mostUseful(came), ...went.slice(0, MAX_ROWS_WENT)];
  const left = came.length + went.length - shown.length;
  if (left) {
    shown.push({
      ...textRow(sampleElement, `${left} more; run \`safari snapshot\``),
      role: "omitted",
      mark: "~",
    });
  }
  return rowsText(request, shown);
}
