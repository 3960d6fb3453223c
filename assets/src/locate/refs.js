// A ref names one element for as long as it stands for the same thing.

import { checkedStateOf, formOf, isField, isLink, labelElementsOf, takesTyping } from "../aria/controls.js";
import { drawingOf } from "../aria/editors.js";
import { roleOf } from "../aria/roles.js";
import { Fault } from "../core/fault.js";
import { memoize } from "../core/memo.js";
import { attr, boxOf, documentOf, isAttached, matchesCSS, styleOf, tagOf } from "../dom/nodes.js";
import { closestOf, selectDeep } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { describe, nameOf } from "../secrets/shown.js";
import { descriptionOf, fitsDescription, isHighRisk } from "./descriptions.js";
import { editOf, explainsHeading, explainsMark, explainsName } from "./edits.js";
import { factsOf } from "./facts.js";
import { brokenMarksOf, hasSameHeading, looksAlike, placeOf } from "./marks.js";
import { cellsAround } from "./neighbours.js";
import { chainOf, noteOwnEdit, noteValueBeforeEdit } from "./records.js";
import { countMoves, SEARCH_FIELDS, visitOf } from "./visits.js";

/** @import { PageRequest } from "../core/request.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Place } from "./marks.js" */

/** The most elements around a field whose refs are carried through an edit of it. */
const MAX_EDIT_SCOPE = 500;
/** The most high-risk refs whose descriptions follow our own edits. */
const MAX_DESCRIBED = 30;

/**
 * @typedef {object} RefEntry
 * @property {number} number
 * @property {WeakRef<Element>} element
 * @property {string} tag
 * @property {string} identity
 * @property {object} visit
 * @property {Place} place
 * @property {string[]} [description] of a high-risk control that is in no list
 * @property {number} made the look at the page in which it was given out
 * @property {number} seen the last in which it held
 * @property {boolean} [renamed] it has taken the one new name that filling it may bring
 * @property {Edit} [edit] our latest in its record, which it held before
 */

/** @typedef {{next: number, kept: number, described: RefEntry[], byNumber: Map<number, RefEntry>, byElement: WeakMap<Element, RefEntry>}} RefBook */

/** Each session has its own. @type {Map<string, RefBook>} */
const refBooks = new Map();

let looks = 0;
const currentLook = memoize(() => ++looks);

/** The session's book, whose next number is above every one that the session has given out. @param {PageRequest} request */
export function refBook(request) {
  let book = refBooks.get(request.owner);
  if (!book) {
    book = { next: 1, kept: 0, described: [], byNumber: new Map(), byElement: new WeakMap() };
    refBooks.set(request.owner, book);
  }
  book.next = Math.max(book.next, request.nextRef);
  return book;
}

/** @param {Element} element */
function firstFactOf(element) {
  const { texts, pictures } = factsOf(element);
  return texts[0] ?? pictures[0] ?? "";
}

/** A pane that scrolls, or a drawing, is not named by what it shows at the moment. @param {Element} element */
function isPane(element) {
  return /auto|scroll/.test(styleOf(element).overflowY) || (tagOf(element) === "svg" && boxOf(element).width > 200);
}

/** @param {Element} element @param {string} [role] @param {string} [name] */
function identityOf(element, role = roleOf(element), name = nameOf(element, role)) {
  // A code editor's field may be named for where the caret is.
  if (role === "textbox" && drawingOf(element)) return `${role}\t\t`;
  const label = name || (isField(element) || role === "combobox" || isPane(element) ? "" : firstFactOf(element));
  return `${role}\t${label}\t${attr(element, "href") ?? ""}`;
}

/** @param {RefEntry} entry @param {Element} element @param {Edit} [edit] one that may account for a difference */
function isInSameRecord({ place }, element, edit) {
  return !!brokenMarksOf(place, element)?.every(([before, present]) => edit && present && explainsMark(edit, before, present));
}

/** @param {RefEntry} entry @param {Element} element */
function isAsDescribed({ description }, element) {
  return !description || fitsDescription(description, element);
}

/** How the element has stopped being what the ref named, or "". @param {RefEntry} entry @param {Element} element @param {string} identity */
function refChangeOf(entry, element, identity) {
  const edit = entry.element.deref() === element ? entry.edit : undefined;
  // A field's name may grow by a validation message inside its label.
  if (identity !== entry.identity && !(isField(element) && identity.startsWith(`${entry.identity.trimEnd()} `))) {
    if (!edit || entry.renamed || !explainsName(edit, element)) return `has changed, and is now ${describe(element)}`;
    Object.assign(entry, { identity, renamed: true });
  }
  if (!isInSameRecord(entry, element, edit)) return "is in a row that shows other data now";
  if (!isAsDescribed(entry, element)) return "is described by other words now, and may act on something else";
  const moved = entry.visit !== visitOf(documentOf(element));
  if (!moved && (hasSameHeading(entry.place, element) || (edit && explainsHeading(edit, element)))) return "";
  // Navigation, and a search box that rewrites the address, outlast the view.
  if (isLink(element) && closestOf(element, (at) => roleOf(at) === "navigation")) return "";
  if (matchesCSS(element, SEARCH_FIELDS)) return "";
  return moved ? "belongs to an earlier route of this page" : "is under another heading now";
}

/** @param {Element} element */
function isPresent(element) {
  return isDisplayed(element) || labelElementsOf(element).some(isDisplayed);
}

/** What is switched off loses its name and its heading, but not its record. @param {RefEntry} entry @param {Element} element */
function presentChangeOf(entry, element) {
  if (isPresent(element)) return refChangeOf(entry, element, identityOf(element));
  if (entry.visit !== visitOf(documentOf(element))) return "belongs to an earlier route of this page";
  const place = { ...entry.place, marks: entry.place.marks.filter(({ source }) => source !== "pinned") };
  return isInSameRecord({ ...entry, place }, element, entry.edit) ? "" : "is in a row that shows other data now";
}

/**
 * @param {PageRequest} request
 * @param {Element} element
 * @param {string} [role]
 * @param {string} [name]
 * @returns {string} such as e3; the same as last time while that still holds
 */
export function refOf(request, element, role = roleOf(element), name = nameOf(element, role)) {
  const book = refBook(request);
  const identity = identityOf(element, role, name);
  const look = currentLook(0);
  let entry = book.byElement.get(element);
  if (!entry || refChangeOf(entry, element, identity)) {
    const owner = documentOf(element);
    if (request.ours) countMoves(owner);
    const number = book.next++;
    const visit = visitOf(owner);
    const place = placeOf(element);
    entry = { number, element: new WeakRef(element), tag: tagOf(element), identity, visit, place, made: look, seen: look };
    if (!place.hasTwins && isHighRisk(element, role, name)) {
      entry.description = descriptionOf(element);
      book.described = [...book.described.slice(-MAX_DESCRIBED), entry];
    }
    book.byElement.set(element, entry);
    book.byNumber.set(number, entry);
    if (book.byNumber.size > 2 * book.kept + 20000) pruneRefs(book);
  }
  entry.seen = look;
  return `e${entry.number}`;
}

/** Keeps a long-lived page's book from growing without end. @param {RefBook} book */
function pruneRefs(book) {
  for (const [number, entry] of book.byNumber) {
    const element = entry.element.deref();
    if (!element || book.byElement.get(element) !== entry) book.byNumber.delete(number);
  }
  book.kept = book.byNumber.size;
}

/** Lets the refs in a field's record outlast the edit that we are about to make. @param {PageRequest} request @param {Element} field */
export function expectOwnEdit(request, field) {
  const book = refBook(request);
  if (!book.byNumber.size || (!isField(field) && checkedStateOf(field) === undefined && roleOf(field) !== "combobox")) return;
  visitOf(documentOf(field));
  noteValueBeforeEdit(field);
  const { marks, list } = placeOf(field);
  const mark = marks.findLast(({ source }) => source === "row" || source === "run");
  const record = chainOf(field)[mark?.level ?? 0];
  const edit = editOf(field, mark);
  const scopes = [...cellsAround(record, edit.span.length ? edit.span : [0, 0]), (!list && formOf(field)) || ""];
  const around = scopes.flatMap((scope) => (typeof scope === "string" ? [] : [scope, ...selectDeep(scope, "*")]));
  for (const element of around.slice(0, MAX_EDIT_SCOPE)) {
    const entry = book.byElement.get(element);
    if (!entry || presentChangeOf(entry, element)) continue;
    // What an earlier edit changed is now part of the record.
    Object.assign(entry, { place: entry.edit ? placeOf(element) : entry.place, edit });
  }
}

/**
 * Lets high-risk refs outlast what typing in a field or ticking a box does to the words around them,
 * such as a total or a count. A search, a choice or Enter may bring another record instead.
 * @param {PageRequest} request
 * @param {Element} field
 * @returns {() => void} to call when the edit is over
 */
export function carryDescriptions(request, field) {
  const isTyped =
    /fill|press/.test(request.op) && request.private?.key !== "Enter" && takesTyping(field) && !matchesCSS(field, SEARCH_FIELDS);
  const entries = isTyped || roleOf(field) === "checkbox" ? refBook(request).described : [];
  const holding = entries.flatMap((entry) => {
    const element = entry.element.deref();
    return element && isAttached(element) && isAsDescribed(entry, element) ? { entry, element } : [];
  });
  return () => {
    if (isTyped && holding.length) noteOwnEdit(field);
    for (const { entry, element } of holding)
      if (isTyped || fitsDescription(entry.description ?? [], element, true)) entry.description = descriptionOf(element);
  };
}

/** The elements that may have taken a ref's place: not its old twins. @param {RefBook} book @param {RefEntry} entry */
function successorsOf(book, entry) {
  const [role] = entry.identity.split("\t");
  return selectDeep(document, CSS.escape(entry.tag)).filter((element) => {
    if (roleOf(element) !== role || identityOf(element, role) !== entry.identity || !isPresent(element)) return false;
    const own = book.byElement.get(element);
    return !own || own.made > entry.seen || !!refChangeOf(own, element, entry.identity);
  });
}

/** The one element with a stale ref's role, name and record. @param {PageRequest} request @param {number} number */
export function lookAlikeOfRef(request, number) {
  const book = refBook(request);
  const entry = book.byNumber.get(number);
  if (!entry) return null;
  const successors = successorsOf(book, entry);
  let found = successors.filter((element) => !refChangeOf(entry, element, entry.identity));
  // This is only an offer, which shows the row, so it asks less than a ref does.
  if (!found.length)
    found = successors.filter(
      (element) =>
        (entry.place.title || entry.visit === visitOf(documentOf(element))) &&
        isAsDescribed(entry, element) &&
        looksAlike(entry.place, placeOf(element), element),
    );
  return found.length === 1 ? found[0] : null;
}

/** What may still be a stale ref's element: itself, or a redrawn one whose record starts alike. @param {PageRequest} request @param {number} number */
export function remainsOfRef(request, number) {
  const book = refBook(request);
  const entry = entryOf(book, number);
  if (!entry) return [];
  /** @param {Place} place */
  const leadOf = ({ marks }) => marks[0]?.texts[0]?.replace(/\d+([.,]\d+)? ?(%|[kMG]?B\b|s\b)/g, "");
  const redrawn = successorsOf(book, entry).filter((element) => leadOf(placeOf(element)) === leadOf(entry.place));
  return [entry.element.deref() ?? [], redrawn].flat();
}

/** @param {RefBook} book @param {number} number */
function entryOf(book, number) {
  if (number >= book.next) throw new Fault("stale", `e${number} has not been given out in this session`);
  return book.byNumber.get(number);
}

/** @param {PageRequest} request @param {number} number @returns {Element} */
export function elementOfRef(request, number) {
  const entry = entryOf(refBook(request), number);
  if (!entry) throw new Fault("stale", `the page changed: e${number} belongs to an earlier page, or to another tab`);
  const element = entry.element.deref();
  const change = element && isAttached(element) ? presentChangeOf(entry, element) : "was removed or replaced";
  if (element && !change) return element;
  const other = lookAlikeOfRef(request, number);
  if (!other) throw new Fault("stale", `the element e${number} ${change}`);
  throw new Fault(
    "stale",
    `the element e${number} ${change}; one other looks like it`,
    (ref) => `if that is the one, use @${ref(other)}`,
    [other],
  );
}

/** Whether the session has a ref to the element that no longer holds. @param {PageRequest} request @param {Element} element */
export function hasStaleRef(request, element) {
  const entry = refBook(request).byElement.get(element);
  return !!entry && !!refChangeOf(entry, element, identityOf(element));
}
