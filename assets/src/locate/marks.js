// What to compare later, to tell whether an element still stands for the same
// record. A list that reuses its nodes changes nothing else.

import { isField, isLink } from "../aria/controls.js";
import { drawingOf } from "../aria/editors.js";
import { memoize } from "../core/memo.js";
import {
  attr,
  isInput,
  matchesCSS,
  nativeClosest,
  nativeSelectFirst,
  nextElementOf,
  previousElementOf,
  rootOf,
  tagOf,
} from "../dom/nodes.js";
import { closestOf, parentOf, piecesOf, selectIn } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { collectFacts, factsOf, keepsAll, keysOf, MAX_FACTS, valuesOf, withoutNumbers } from "./facts.js";
import { cellsAround, GRIDS, hasTwinAround, isBesideTwin, pinnedPartsOf, runAround } from "./neighbours.js";
import { chainOf, containerKindOf, containersOf, HEADING_SELECTOR, headingPathOf, valuesReplacedIn } from "./records.js";

/** @import { Facts } from "./facts.js" */

/** @type {number[]} */
const NO_SPAN = [];
/** @type {string[]} */
const NO_VALUES = [];
const NO_QUESTION = "button, label, li, table, [role=button], [role=alert], [role=status], [role=timer]";
export const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
export const COUNTDOWN = /\d+(:\d\d| ?(s|secs?|seconds?|mins?|minutes?|%)(?!\w))/g;
/** With fewer texts than this, a box is about one thing, and is no part of the page's layout. */
const MAX_SMALL_TEXTS = 12;
const MAX_COMPARED_ROWS = 200;

/**
 * Where a mark's facts come from, given the ancestor at its level:
 * - row: all of it, as a row of a list;
 * - run: it and the siblings beside it;
 * - pinned: its other parts, in lists beside its own;
 * - outer: a record around the inner list, without that list;
 * - lead: the first text of such a one that is not known to be in a list itself;
 * - card: the texts before the control in a small box. What follows is often the control's own status message.
 * @typedef {"row" | "run" | "pinned" | "outer" | "lead" | "card"} Source
 */

/**
 * @typedef {object} Mark
 * @property {Source} source
 * @property {number} level how far above the element
 * @property {number[]} span for a run, its length on each side; for outer and lead, the level of the inner row, if any
 * @property {string} keys
 * @property {string[]} texts
 * @property {string[]} pictures
 * @property {string[]} values
 */

/**
 * @typedef {object} Place
 * @property {Mark[]} marks
 * @property {string} keys
 * @property {string} heading its list's title, if it has a list
 * @property {WeakRef<Element>} [list]
 * @property {boolean} [hasTwins] the list has other records like its own
 * @property {string} [title] its record's first text, if no other record of the list starts so
 */

/** The facts around an inner list, which gains and loses rows without its record changing. @type {(outer: Element) => (list: Element) => Facts} */
const factsAround = memoize((outer) => {
  /** @type {Map<Element, Facts>} */
  const known = new Map();
  return (list) => {
    if (!known.has(list))
      known.set(
        list,
        collectFacts([outer], (at) => parentOf(at) === list && containerKindOf(at)),
      );
    return /** @type {Facts} */ (known.get(list));
  };
});

/**
 * @param {Element[]} chain @param {Source} source @param {number} level @param {number[]} [span]
 * @param {string[]} [known] values to report in place of those that we have entered over them
 * @returns {Mark | undefined}
 */
function markOf(chain, source, level, span = NO_SPAN, known = NO_VALUES) {
  const at = chain[level];
  if (!at) return undefined;
  const list = (source === "outer" || source === "lead") && span.length ? parentOf(chain[span[0]]) : null;
  const parts = source === "run" ? cellsAround(at, span) : source === "pinned" ? pinnedPartsOf(at) : null;
  const { texts, pictures, fields } = parts ? collectFacts(parts) : list ? factsAround(at)(list) : factsOf(at);
  const keys = parts ? parts.map((part) => (typeof part === "string" ? "" : keysOf(part))).join("") : rowKeysOf(at);
  const values = fields.length ? valuesOf(fields) : NO_VALUES;
  if (known.length)
    fields.forEach((field, at) => {
      if (!known.includes(values[at]))
        values[at] = valuesReplacedIn(field).find((value) => value && known.includes(value)) ?? values[at];
    });
  // A field's own value tells its record only where no text does.
  if (texts.length && fields.includes(chain[0])) values[fields.indexOf(chain[0])] = "";
  return { source, level, span, keys, texts, pictures, values };
}

/** Elsewhere an id may be made up anew at each drawing. @type {(row: Element) => string} */
const rowKeysOf = memoize((row) => keysOf(row) + ((containerKindOf(row) && attr(row, "id")) || ""));

/** Whether a row's own content could tell it from those beside it. @type {(row: Element) => boolean} */
export const namesItself = memoize((row) => {
  const { texts } = factsOf(row);
  /** @param {Element | null} other */
  const isAlike = (other) => !!other && factsOf(other).texts.every((text, at) => text === texts[at]);
  const before = previousElementOf(row);
  const after = nextElementOf(row);
  return !(
    isAlike(before) ||
    isAlike(after) ||
    isAlike(before && previousElementOf(before)) ||
    isAlike(after && nextElementOf(after))
  );
});

/** The heading over a list, without a count that it may hold. @type {(list: Element) => string} */
const titleOfList = memoize((list) => {
  for (let at = /** @type {Element | null} */ (list); at; at = containerKindOf(at) === "section" ? null : parentOf(at)) {
    const heading = nativeSelectFirst(at, HEADING_SELECTOR);
    const scope = at;
    if (!heading || !isDisplayed(heading)) continue;
    if (closestOf(parentOf(heading), (inner) => inner === scope || containerKindOf(inner)) === scope)
      return withoutNumbers(factsOf(heading).texts.join(" "))
        .replace(/[#() ]+/g, " ")
        .trim();
  }
  return "";
});

/** The first texts that several of a list's first rows have. @type {(list: Element) => Set<string>} */
const sharedLeadsIn = memoize((list) => {
  const [seen, shared] = [new Set(), new Set()];
  for (const row of piecesOf(list)
    .filter((piece) => typeof piece !== "string")
    .slice(0, MAX_COMPARED_ROWS)) {
    const [lead] = factsOf(row).texts;
    (seen.has(lead) ? shared : seen).add(lead);
  }
  return shared;
});

/** @type {(row: Element) => Element | null} */
const listOf = memoize(parentOf);

/** @type {(element: Element) => WeakRef<Element>} */
const weakRefTo = memoize((element) => new WeakRef(element));

/** The keys on a control and on the wrappers up to its record. @param {Element[]} chain @param {Mark[]} marks */
function ownKeysOf(chain, marks) {
  const element = chain[0];
  let keys = keysOf(element);
  for (let level = 1; level < (marks[0]?.level ?? 0); level++) keys += keysOf(chain[level] ?? element);
  const hasKeyAsValue = isInput(element) ? /checkbox|radio/.test(element.type) : tagOf(element) === "button";
  return hasKeyAsValue ? keys + (attr(element, "value") ?? "") : keys;
}

/** @type {(root: Document | ShadowRoot) => Set<string | null>} */
const sharedAddressesIn = memoize((root) => {
  const [seen, shared] = [new Set(), new Set(["", "#"])];
  for (const link of selectIn(root, "a[href]")) {
    const address = attr(link, "href") ?? "";
    (seen.has(address) ? shared : seen).add(address);
  }
  return shared;
});

/** The headings over an element and, as a site asks many questions in one dialog, a small one's first words. @param {Element} element */
function subjectOf(element) {
  const dialog = !isField(element) && nativeClosest(element, DIALOGS);
  const asks = dialog && factsOf(dialog).texts.length < MAX_SMALL_TEXTS;
  const { texts } = asks ? collectFacts([dialog], (at) => matchesCSS(at, NO_QUESTION), 3) : { texts: [] };
  return [...headingPathOf(element), ...texts.slice(0, 2).map((text) => text.replace(COUNTDOWN, ""))].join("\n");
}

/** @type {(list: Element) => boolean} */
const isInGrid = memoize((list) => !!nativeClosest(list, GRIDS));

/** @param {Element} element @returns {Place} */
export function placeOf(element) {
  const chain = chainOf(element);
  const field = isField(element);
  // The text around a code editor's field is its own content.
  if (field && drawingOf(element)) return { marks: [], keys: ownKeysOf(chain, []), heading: subjectOf(element) };
  const { row, repeated, card } = containersOf(element, chain);
  /** @type {Mark[]} */
  const marks = [];
  /** @param {Source} source @param {number} level @param {number[]} [span] */
  const add = (source, level, span) => {
    const mark = /** @type {Mark} */ (markOf(chain, source, level, span));
    if (source === "row" || mark.keys || mark.texts.length || mark.pictures.length || mark.values.length) marks.push(mark);
  };
  // A link's address says what it is about, unless other links have it too.
  const isAnonymous = !isLink(element) || sharedAddressesIn(rootOf(element)).has(attr(element, "href"));
  /** The level of the outermost row so far. */
  let inner = -1;
  /** That row is in a list of records, and is not, say, an item of one record's menu. */
  let isListed = false;
  let hasTwins = false;
  const record = repeated ?? row;
  // Whatever lies within a record is marked with it, unless the record is too long for that.
  const covers = record && factsOf(record).texts.length < MAX_FACTS && (record === row || isBesideTwin(record));
  const first = covers ? chain.indexOf(record) : 0;
  for (let level = Math.max(first, 0); level < chain.length; level++) {
    const at = chain[level];
    const kind = containerKindOf(at);
    if (isListed && !kind) continue;
    const hasTwin = !!kind && isBesideTwin(at);
    const isRecord = at === row || at === repeated || (marks.length > 0 && hasTwin) || (kind === "row" && (!level || inner >= 0));
    if (isRecord && inner < 0) add("row", level);
    else if (isRecord) add(hasTwin || factsOf(at).texts.length < MAX_SMALL_TEXTS ? "outer" : "lead", level, [inner]);

    /** @type {boolean} */
    const searches = isAnonymous && !isListed;
    /** @type {number[] | null} */
    const run = searches && !(isRecord && hasTwin && namesItself(at)) ? runAround(at, element) : null;
    if (run && run[0] + run[1] > 0) add("run", level, run);
    else if (run && !isRecord && level) add("row", level);
    if (!run && !(isRecord && (kind === "row" || hasTwin))) continue;
    if (searches && (!namesItself(at) || isInGrid(listOf(at) ?? at)) && pinnedPartsOf(at).length) add("pinned", level);
    // A group of like controls inside one row, such as its stars, is no list of records.
    if (row && chain.indexOf(row) > level) continue;
    inner = level;
    isListed ||= hasTwin || !!run;
    // A grid may only lay out a page.
    hasTwins ||= hasTwin || (!!run && hasTwinAround(at, element));
  }
  if (!marks.length && card && !field) add("card", chain.indexOf(card));
  const list = inner >= 0 && (row || !field) ? listOf(chain[inner]) : null;
  const keys = ownKeysOf(chain, marks);
  if (!list) return { marks, keys, hasTwins, heading: subjectOf(element) };
  const [lead] = factsOf(chain[inner]).texts;
  const title = hasTwins && !sharedLeadsIn(list).has(lead) ? lead : undefined;
  return { marks, keys, hasTwins, heading: titleOfList(list), list: weakRefTo(list), title };
}

/**
 * Text may have been added, such as a validation message, but none may have gone or been put first.
 * @param {Mark} before @param {Mark} present @param {Element} element
 */
export function agrees(before, present, element) {
  const { source, keys, texts } = before;
  if (keys !== present.keys || (texts.length > 0 && texts[0] !== present.texts[0])) return false;
  if (source === "lead") return true;
  if (source === "card") {
    // Only the first text's digits count, as a card may hold a counter.
    const ahead = texts.slice(0, Math.max(texts.indexOf(factsOf(element).texts[0]), 1));
    return keepsAll(ahead.map(withoutNumbers), present.texts.map(withoutNumbers)) && before.pictures[0] === present.pictures[0];
  }
  return (
    keepsAll(texts, present.texts) &&
    keepsAll(before.pictures, present.pictures) &&
    keepsAll(before.values.filter(Boolean), present.values)
  );
}

/**
 * The marks that no longer hold, each with what is there now.
 * @param {Place} place @param {Element} element
 * @returns {[Mark, Mark | undefined][] | null} null if the element's own keys have changed
 */
export function brokenMarksOf({ marks, keys }, element) {
  const chain = chainOf(element);
  if (keys !== ownKeysOf(chain, marks)) return null;
  /** @type {[Mark, Mark | undefined][]} */
  const broken = [];
  for (const mark of marks) {
    const present = markOf(chain, mark.source, mark.level, mark.span, mark.values);
    if (!present || !agrees(mark, present, element)) broken.push([mark, present]);
  }
  return broken;
}

/** A row that has moved to another list is still the same row. @param {Place} place @param {Element} element */
export function hasSameHeading({ heading, list }, element) {
  if (!heading) return true;
  if (!list) return heading === subjectOf(element);
  const same = list.deref();
  return !same || titleOfList(same) === heading || !closestOf(element, (at) => at === same);
}

/**
 * Whether a redrawn element shows the same record, though ids may be made up anew and a state may have moved on.
 * @param {Place} before
 * @param {Place} present
 * @param {Element} element
 */
export function looksAlike(before, present, element) {
  if (before.heading !== present.heading || before.marks.length !== present.marks.length) return false;
  const isTitled = !!before.title && before.title === present.title;
  return before.marks.every((mark, at) => {
    const other = present.marks[at];
    if (isTitled && at === before.marks.length - 1) return true;
    return agrees({ ...mark, keys: other.keys, values: mark.texts.length ? NO_VALUES : mark.values }, other, element);
  });
}
