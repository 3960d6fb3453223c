// A single-page application's views. A new address is a new view, unless the page
// has only rewritten the address and stays as it was, as after an autosave.

import { fieldValueOf } from "../aria/controls.js";
import { Hooks } from "../core/hooks.js";
import { memoize } from "../core/memo.js";
import { bodyOf, documentOf, isAttached, matchesCSS, nativeDocumentById, viewOf } from "../dom/nodes.js";
import { selectIn } from "../dom/tree.js";
import { collectFacts, keepsAll, valuesOf } from "./facts.js";

export const SEARCH_FIELDS = "[type=search], [role=searchbox], [role=search] input, search input";
const MAX_VIEW_FACTS = 200;
const CHANGEABLE = "nav, time, output, [role=navigation], [role=status], [role=alert], [role=timer], [aria-live]";
export const SAVE_STATUS = /^(?=.{0,40}$).*\b((un|auto-?)?sav(ed|ing)|sync(ed|ing)|(last )?edited)\b/i;

/** @typedef {{visit: object, route: string, moves: number, pushes: number, facts: string[], isCounted?: boolean}} View visit lasts as long as the view */

/** @type {WeakMap<Document, View>} */
const views = new WeakMap();

/** The address, without a fragment that only scrolls. @param {Document} owner */
function routeOf(owner) {
  const { pathname, search, hash } = viewOf(owner)?.location ?? location;
  return pathname + search + (nativeDocumentById(owner, hash.slice(1)) ? "" : hash);
}

/** @param {Document} owner */
function viewFactsOf(owner) {
  const main = selectIn(owner, "main, [role=main]")[0] ?? bodyOf(owner);
  const { texts, pictures, fields } = collectFacts([main], (at) => matchesCSS(at, CHANGEABLE), MAX_VIEW_FACTS);
  return [...texts.filter((text) => !SAVE_STATUS.test(text)), ...pictures, ...valuesOf(fields).filter(Boolean)];
}

/** @param {Document} owner @returns {View} */
function viewIn(owner) {
  let view = views.get(owner);
  if (!view) {
    view = { visit: {}, route: routeOf(owner), moves: -1, pushes: 0, facts: [] };
    views.set(owner, view);
  }
  return view;
}

/**
 * Counts a document's moves, as history.length stops at a limit and need not grow after a
 * step back. It wraps pushState for good, so a tab of the user's does without it.
 * @param {Document} owner
 */
export function countMoves(owner) {
  const view = viewIn(owner);
  if (view.isCounted) return;
  view.isCounted = true;
  const [hooks, frame] = [new Hooks(), viewOf(owner) ?? window];
  hooks.listen(frame, "popstate", () => view.pushes++);
  hooks.wrap(frame.history, "pushState", (proceed) => {
    view.pushes++;
    return proceed();
  });
}

/** @param {Document} owner @param {boolean} [isOurDoing] whatever has changed since the last look */
function lookAt(owner, isOurDoing) {
  const view = viewIn(owner);
  const [route, moves, facts] = [routeOf(owner), view.pushes + (viewOf(owner)?.history.length ?? 0), viewFactsOf(owner)];
  const stays =
    route === view.route || (moves === view.moves && (isOurDoing || (keepsAll(view.facts, facts) && view.facts[0] === facts[0])));
  return Object.assign(view, { visit: stays ? view.visit : {}, route, moves, facts }).visit;
}

/** An object that is the same for as long as the view is. @type {(owner: Document) => object} */
export const visitOf = memoize((owner) => lookAt(owner));

/** The view has stayed if a field that chooses nothing still holds what we have just entered. @param {Element} field */
export function followOwnEdit(field) {
  const chooses = matchesCSS(field, `${SEARCH_FIELDS}, select, [type=checkbox], [type=radio], [role=combobox]`);
  if (!chooses && isAttached(field) && fieldValueOf(field) && views.has(documentOf(field))) lookAt(documentOf(field), true);
}
