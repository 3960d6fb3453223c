// The words that are drawn in a strip of the view, each with its box.

import { isField } from "../aria/controls.js";
import { inputButtonName } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { frameMatrixOf } from "../dom/geometry.js";
import { inkOf, isLegible } from "../dom/ink.js";
import { bodyOf, documentOf, isInput, isSelect, isText, tagOf } from "../dom/nodes.js";
import { childrenOf, frameDocumentOf, isWithin } from "../dom/tree.js";
import { walkDrawn } from "../locate/drawn.js";
import { piecesWithoutSecrets, withoutOwnSecrets } from "../secrets/echoes.js";
import { shownValueOf } from "../secrets/shown.js";
import { areaOf, common } from "./strips.js";

/** @import { Area, Strip, Tour } from "./strips.js" */

/**
 * A word, or the part of one that is on a line or in an element. One that is `outside` is there for its neighbours' sake,
 * since a secret may begin above the strip.
 * @typedef {Area & {text: string, joined?: boolean, outside?: boolean, secret?: boolean}} Word
 */

/** In pixels. How far around the strip words are taken. */
const MARGIN = 120;

/** The words of a text node that are near some heights of its frame. @param {Text} node @param {number} top @param {number} bottom */
function* piecesOf(node, top, bottom) {
  const range = documentOf(node).createRange();
  /** @param {number} start @param {number} end */
  const rectsOf = (start, end) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter(({ width }) => width > 0);
  };
  /** Splits a word that runs over several lines. @param {number} start @param {number} end @returns {Generator<{start: number, end: number, box: DOMRect}>} */
  function* onLines(start, end) {
    const rects = rectsOf(start, end);
    let middle = (start + end) >> 1;
    if ((node.data.charCodeAt(middle) & 0xfc00) === 0xdc00) middle++;
    if (rects.length > 1 && rects[0].top !== rects.at(-1)?.top && middle > start && middle < end) {
      yield* onLines(start, middle);
      yield* onLines(middle, end);
    } else if (rects.length) yield { start, end, box: range.getBoundingClientRect() };
  }
  const words = [...node.data.matchAll(/\S+/g)].map(({ 0: text, index }) => [index, index + text.length]);
  let [low, high] = [0, words.length];
  while (high - low > 50) {
    const middle = (low + high) >> 1;
    if ((rectsOf(words[middle][0], words[middle][1]).at(-1)?.bottom ?? top) < top) low = middle;
    else high = middle;
  }
  for (const [start, end] of words.slice(low)) {
    for (const piece of onLines(start, end)) {
      if (piece.box.top > bottom && words.length > 50) return;
      yield piece;
    }
  }
}

/** @param {Tour} tour @param {Strip} strip @returns {Word[]} */
export function wordsIn(tour, strip) {
  /** Each text with its words. @type {{text: string, words: Word[]}[]} */
  const texts = [];
  /** What the panes and frames around leave in view. @type {Area[]} */
  const clips = [strip];
  /** @param {Element} element @param {Area} area */
  const isOutside = (element, { left, right, top, bottom }) => {
    const [clip, y] = [clips[clips.length - 1], (top + bottom) / 2];
    const isWanted = (strip.only ?? (tour.target ? [tour.target] : [element])).some((at) => isWithin(element, at));
    return !isWanted || y < clip.top || y >= clip.bottom || right <= clip.left || left >= clip.right;
  };
  /** @param {Text} node @param {Element} element */
  const addText = (node, element) => {
    const matrix = frameMatrixOf(element);
    const [top, bottom] = [strip.top - MARGIN, strip.bottom + MARGIN].map((y) => matrix.inverse().transformPoint({ x: 0, y }).y);
    const isJoined = /\S$/.test(texts.at(-1)?.text ?? "");
    const words = [...piecesOf(node, top, bottom)].map(({ start, end, box }) => {
      const from = matrix.transformPoint({ x: box.left, y: box.top });
      const to = matrix.transformPoint({ x: box.right, y: box.bottom });
      const area = { left: from.x, top: from.y, right: to.x, bottom: to.y };
      const joined = start ? /\S/.test(node.data[start - 1]) : isJoined;
      return { ...area, text: node.data.slice(start, end), joined, outside: isOutside(element, area) };
    });
    texts.push({ text: node.data, words });
  };
  /** @param {Element} element */
  const addValue = (element) => {
    const isButton = isInput(element) && roleOf(element) === "button";
    const hasText =
      isButton ||
      isSelect(element) ||
      tagOf(element) === "textarea" ||
      /^(text|search|combo)box$|^spinbutton$/.test(roleOf(element));
    const text = (hasText ? (isButton ? inputButtonName(element) : shownValueOf(element)) : "").trim();
    const area = areaOf(element);
    if (text && withoutOwnSecrets(text, element) === text)
      texts.push({ text, words: [{ ...area, text: text.replace(/\s+/g, " "), outside: isOutside(element, area) }] });
  };
  /** The text nodes of the elements being walked, which the walk gives only the data of. @type {Text[][]} */
  const nodes = [];
  const gap = () => texts.push({ text: " ", words: [] });
  walkDrawn(bodyOf(document), {
    enter({ element, display, shown }) {
      const area = areaOf(element);
      const isFar = area.bottom > area.top && (area.bottom < strip.top - MARGIN || area.top > strip.bottom + MARGIN);
      // Only in the first view, or by request, is there anything fixed inside what is far away.
      const mayReach = tour.views === 1 || strip.only || tour.target || element.scrollHeight > element.clientHeight + 1;
      if (tour.lifted.has(element) || (isFar && !mayReach)) return false;
      if (display !== "inline" || tagOf(element) === "br") gap();
      if (shown && !isFar && (isInput(element) || (isField(element) && /^(select|textarea)$/.test(tagOf(element)))))
        addValue(element);
      const clip = clips[clips.length - 1];
      clips.push(tour.panes.has(element) || frameDocumentOf(element) ? common(clip, area) : clip);
      nodes.push(isFar && element.scrollHeight <= element.clientHeight + 1 ? [] : childrenOf(element).filter(isText));
      return true;
    },
    text(data, { element }) {
      const own = nodes[nodes.length - 1];
      const node = own.splice(0, own.findIndex((at) => at.data === data) + 1).at(-1);
      if (node && /\S/.test(data) && isLegible(element, inkOf(element)) && withoutOwnSecrets(data, element) === data)
        addText(node, element);
      else gap();
    },
    leave({ display }) {
      clips.pop();
      nodes.pop();
      if (display !== "inline") gap();
    },
  });
  const redacted = piecesWithoutSecrets(texts.map(({ text }) => text));
  return texts.flatMap(({ text, words }, at) => {
    const left = new Set(redacted[at].split(/\s+/));
    return words.map((word) => (redacted[at] === text || left.has(word.text) ? word : { ...word, text: "", secret: true }));
  });
}
