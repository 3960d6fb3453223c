// The words that say what a high-risk control would pay, send, delete or approve. In a
// list its row says that; elsewhere it is whatever stands nearest, to the digit.

import { isControl, isField, isValueControl } from "../aria/controls.js";
import { riskOfLabel, riskOfSentence, saysApprove } from "../aria/meaning.js";
import { memoize } from "../core/memo.js";
import { matchesCSS, nativeClosest, rawTextOf, styleOf } from "../dom/nodes.js";
import { parentOf, piecesOf, referencedBy } from "../dom/tree.js";
import { collectFacts, factsOf, keepsAll, valuesOf, withoutNumbers } from "./facts.js";
import { hintOf } from "./hints.js";
import { COUNTDOWN, DIALOGS } from "./marks.js";
import { chainOf, enteredValues } from "./records.js";
import { SAVE_STATUS } from "./visits.js";

/** How many texts describe a control, those before it first. */
const REACH = 16;
const MIN_AFTER = 4;
const MAX_NAME_LENGTH = 60;
const MAX_TEXTS = 200;
const UNRELATED = "nav, time:not([datetime]), [role=navigation], [role=timer], [role=progressbar]";
const MESSAGES = "[role=status], [role=alert]";
/** A message comes and goes, unless it is a total or counts what is selected. */
const SELECTION = /selected|ausgewählt|sélectionn|selecc?ionad|已选|選択/i;
const TICKS = /\b(ago|left|remaining|(expires?|ends?) in)\b|\d:\d\d:\d\d|\d ?(s|secs?|seconds?)\b/i;
const AMOUNT = /\p{Sc} ?\d|\d ?\p{Sc}|\d[.,]\d\d\b/u;

/** @type {(name: string) => boolean} */
const isRisky = memoize((name) => name.length <= MAX_NAME_LENGTH && (!!riskOfLabel(name) || saysApprove(name)));

/** @type {(dialog: Element) => boolean} */
const asksRisk = memoize((dialog) => !!riskOfSentence(factsOf(dialog).texts.slice(0, 3).join(". ")));

/** @param {Element} element @param {string} role @param {string} name */
export function isHighRisk(element, role, name) {
  if (isField(element)) return false;
  const dialog = role === "button" && nativeClosest(element, DIALOGS);
  return isRisky(name || hintOf(element)) || (!!dialog && asksRisk(dialog));
}

/** Other controls change their words by themselves. @param {Element} at */
const isUnrelated = (at) =>
  styleOf(at).display === "none" ||
  matchesCSS(at, UNRELATED) ||
  (matchesCSS(at, MESSAGES) && !AMOUNT.test(rawTextOf(at)) && !SELECTION.test(rawTextOf(at))) ||
  (isControl(at) && !isField(at) && !matchesCSS(at, "a[href]"));

/** @param {(Element | string)[]} parts */
function wordsIn(parts) {
  const { texts, fields } = collectFacts(parts, isUnrelated, MAX_TEXTS);
  const values = valuesOf(fields.filter((field) => isValueControl(field) && !enteredValues.has(field)));
  return [...texts, ...values].flatMap((text) =>
    !text || SAVE_STATUS.test(text) ? [] : TICKS.test(text) ? text.replace(COUNTDOWN, "").replace(/\d+ \w+ ago/, "") : text,
  );
}

/** @type {(element: Element) => string[]} */
const wordsOf = memoize((element) => wordsIn([element]));

/** @param {Element} element @param {1 | -1} step @param {number} count @returns {string[]} the nearest first */
function wordsBeside(element, step, count) {
  const found = [];
  for (const at of chainOf(element)) {
    const pieces = piecesOf(parentOf(at) ?? at);
    const start = pieces.indexOf(at);
    for (let far = 1; start >= 0 && far < 4 * count && found.length < count; far++) {
      const piece = pieces[start + far * step];
      if (piece === undefined) break;
      const words = typeof piece === "string" ? wordsIn([piece]) : wordsOf(piece);
      found.push(...(step > 0 ? words : [...words].reverse()));
    }
  }
  return found.slice(0, count);
}

/** The texts around an element, in their order. @param {Element} element @param {number} [stretch] of the reach */
export function descriptionOf(element, stretch = 1) {
  const before = wordsBeside(element, -1, REACH * stretch).reverse();
  // A button in a header is about what follows it.
  const after = wordsBeside(element, 1, Math.max(MIN_AFTER * stretch, REACH * stretch - before.length));
  return [...before, ...after, ...wordsIn(referencedBy(element, "aria-describedby"))];
}

/**
 * Words may have been added, such as a validation message, but none may have gone, and no amount have come.
 * @param {string[]} description
 * @param {Element} element
 * @param {boolean} [countsMayDiffer]
 */
export function fitsDescription(description, element, countsMayDiffer) {
  const wide = descriptionOf(element, 3);
  if (countsMayDiffer) return keepsAll(description.map(withoutNumbers), wide.map(withoutNumbers));
  return keepsAll(description, wide) && !descriptionOf(element).some((text) => AMOUNT.test(text) && !description.includes(text));
}
