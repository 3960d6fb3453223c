// Selecting words by their text.

import { isValueControl, labelledControlOf } from "../aria/controls.js";
import { codeEditorsAt, documentTextOf, drawingOf, drawsInParts } from "../aria/editors.js";
import { begin, change } from "../change/change.js";
import { now } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { OVERTIME_MS } from "../core/timing.js";
import { fire } from "../dom/events.js";
import { bodyOf, isEditorRoot, isElement, isText, styleOf, tagOf, windowOf } from "../dom/nodes.js";
import { closestOf, frameDocumentOf, parentOf } from "../dom/tree.js";
import { drawnChildrenOf, isInline } from "../dom/visibility.js";
import { requireUsable } from "../input/aim.js";
import { surfaceOf } from "../input/editing.js";
import { copySelection, selectAll, wholeTextOf } from "../input/editor.js";
import { moveFocus, takeFocus } from "../input/focus.js";
import { pressKey } from "../input/keyboard.js";
import { findOne } from "../locate/targets.js";
import { holdsSecretText } from "../secrets/sensitive.js";
import { describe, refuseSensitivePart } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */

/**
 * Where the words stand in a text, whatever white space lies between them.
 * @param {string} text
 * @param {string} words
 * @param {number | null} nth
 * @param {Element} owner
 */
function spanOf(text, words, nth, owner) {
  const pattern = words
    .trim()
    .replace(/[^\w\s]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
  const matches = [...text.matchAll(new RegExp(pattern, "g"))];
  const match = matches[nth ?? 0];
  const seen = `${describe(owner)} has those words ${matches.length} times`;
  if (!match) throw new Fault("not_found", seen, "see its text with `safari get text`; letter case counts");
  if (nth === null && matches.length > 1) throw new Fault("ambiguous", seen, "give more words, or --nth N, counting from 0");
  return { start: match.index, end: match.index + match[0].length, text: match[0] };
}

/** The text drawn in an element, and where each of its nodes starts. @param {Element} root */
function textNodesOf(root) {
  let text = "";
  /** @type {{node: Text, at: number}[]} */
  const nodes = [];
  /** @param {Element} element */
  const visit = (element) => {
    const style = styleOf(element);
    if (style.display === "none" || holdsSecretText(element)) return;
    const gap = isInline(style) && tagOf(element) !== "br" ? "" : "\n";
    text += gap;
    for (const node of drawnChildrenOf(element, style)) {
      if (isElement(node)) visit(node);
      if (!isText(node) || style.visibility !== "visible") continue;
      nodes.push({ node, at: text.length });
      text += node.data;
    }
    text += gap;
  };
  visit(root);
  return { text, nodes };
}

/**
 * Selects text from the caret on, by keys. Copying tells how far they have got.
 * @param {Element} editor
 * @param {string} text
 * @param {number} deadline
 * @returns {Generator<undefined, void, void>}
 */
function* extendOver(editor, text, deadline) {
  for (let length = 0, count = 1; length !== text.length && now() < deadline; count++) {
    const key = length > text.length ? "ArrowLeft" : text.includes("\n", length) ? "ArrowDown" : "ArrowRight";
    pressKey({ key, shiftKey: true });
    length = copySelection(editor).length;
    if (count % 100 === 0) yield;
  }
}

/** @type {Operations} */
export const operations = {
  highlight: change(function* ({ target, nth }, request) {
    const found = labelledControlOf(findOne(request, target));
    const editors = [...codeEditorsAt(found)];
    const element = editors.length === 1 && (found === editors[0][1] || drawingOf(editors[0][1])) ? editors[0][1] : found;
    refuseSensitivePart(element);
    requireUsable(surfaceOf(element));
    /** @type {() => string} */
    let selected;
    let span;
    if (drawsInParts(element)) {
      // Where the text can be had without touching the editor, missing words leave it untouched.
      const known = documentTextOf(element);
      if (known !== undefined) spanOf(known, request.private, nth, element);
      const deadline = begin(element).deadline + OVERTIME_MS;
      const text = wholeTextOf(element);
      span = spanOf(text, request.private, nth, element);
      selectAll(element);
      pressKey({ key: "ArrowLeft" });
      yield* extendOver(element, text.slice(0, span.start), deadline);
      if (span.start) pressKey({ key: "ArrowRight" });
      yield* extendOver(element, span.text, deadline);
      selected = () => copySelection(element);
    } else if (isValueControl(element)) {
      span = spanOf(element.value, request.private, nth, element);
      if (element.selectionStart === null) throw new Fault("not_editable", `a part of ${describe(element)} cannot be selected`);
      begin(element);
      takeFocus(element);
      element.setSelectionRange(span.start, span.end);
      selected = () => element.value.slice(element.selectionStart ?? 0, element.selectionEnd ?? 0);
    } else {
      const inner = frameDocumentOf(element);
      const root = inner ? bodyOf(inner) : element;
      const { text, nodes } = textNodesOf(root);
      span = spanOf(text, request.private, nth, element);
      const { start, end } = span;
      const [from, to] = [start, end - 1].map((index) => nodes.findLast(({ at }) => at <= index) ?? nodes[0]);
      const host = closestOf(parentOf(from.node), isEditorRoot);
      begin(element);
      if (host) takeFocus(host);
      else moveFocus(null);
      const selection = windowOf(root).getSelection();
      selection?.setBaseAndExtent(from.node, start - from.at, to.node, end - to.at);
      // Editors keep their own selection, and the browser tells them only later.
      fire(host ?? root, "Event", "selectionchange", { cancelable: false });
      selected = () => `${selection}`;
    }
    yield {};
    /** Style can change the letter case and spacing of what is selected. @param {string} text */
    const bare = (text) => text.replace(/\s/g, "").toLowerCase();
    if (bare(selected()) !== bare(span.text)) throw new Fault("not_verified", "the page did not keep the selection");
    return {};
  }),
};
