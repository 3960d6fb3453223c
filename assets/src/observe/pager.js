// The control that leads to more of a list: Next, or Load more.

import { isDisabled, isLink } from "../aria/controls.js";
import { squash } from "../core/text.js";
import { addressOf } from "../dom/addresses.js";
import { attr, hasAttr, matchesCSS, rawTextOf, styleOf, tagOf, windowOf } from "../dom/nodes.js";
import { ancestorsOf, closestOf, isWithin, parentOf, selectDeep, selectIn } from "../dom/tree.js";
import { isHidden } from "../locate/drawn.js";
import { ambiguityFault, findAll } from "../locate/targets.js";
import { nameOf, visibleTextOf } from "../secrets/shown.js";

/** @import { PageRequest, Target } from "../core/request.js" */

const CONTROL_SELECTOR = "a, button, input[type=button], input[type=submit], [role=button], [role=link]";
const DISABLED_CLASS = /(^|[\s_-])(disabled|inactive|unavailable)(\s|$)/i;
/** Whole names, without their arrows and numbers. */
const PAGER_NAME =
  /^((go to |show )?(the )?(next|previous|prev|older|newer)( (page|set|results|entries|items|rows))?|(load|show|see|view) (more|older)( \p{L}+)?|more results|weiter|zurück|nächste( seite)?|mehr (laden|anzeigen)|(page )?suivante?|précédent|voir plus|siguiente|anterior|(ver|cargar) más|下一页|上一页|加载更多|次へ|前へ|もっと見る)$/u;
const PREVIOUS = /prev|zurück|précédent|anterior|上一页|前へ/i;
const LATER_PAGE = /[?&/#](?:(?:page|paged|pg|p)[=/](?:[2-9]|[1-9]\d+)|(?:offset|start)=[1-9]\d*)(?![\w-])/i;
const PAGER_ARROW = /^[›»>→‹«<←]{1,2}$/;
const PAGER_CLASS = /pagina|pager|paging/i;

/** @param {Element} element */
const controlAt = (element) => closestOf(element, (at) => matchesCSS(at, CONTROL_SELECTOR)) ?? element;

/** Where a link leads, or "" if only a script gives it a meaning. @param {Element} control */
export function destinationOf(control) {
  return isLink(control) && !/^#?$/.test(attr(control, "href") ?? "") ? addressOf(control) : "";
}

/** Pagers often only look disabled, by a class on the control or on its list item. @param {Element} element */
export function looksDisabled(element) {
  const control = controlAt(element);
  const parent = parentOf(control);
  const marked = [element, control, ...(parent?.childElementCount === 1 ? [parent] : [])];
  return (
    isDisabled(element) ||
    styleOf(control).pointerEvents === "none" ||
    marked.some((at) => hasAttr(at, "disabled") || DISABLED_CLASS.test(attr(at, "class") ?? ""))
  );
}

/**
 * The control that a target names, and the rows that only hold it. A record
 * may have the same word, as in "Next day delivery", and is never taken for it.
 * @param {PageRequest} request @param {Target} target @param {Element[]} rows
 * @returns {{element?: Element, control?: Element, holders: Set<Element>}}
 */
export function findNext(request, target, rows) {
  const all = new Set(rows);
  /** @type {Set<Element>} */
  const holders = new Set();
  const found = findAll(request, target).filter((element) => {
    const row = closestOf(element, (at) => all.has(at));
    if (row && !holdsOnlyPager(row, element)) return false;
    if (row) holders.add(row);
    return !isHidden(element);
  });
  const controls = found.filter((element) => matchesCSS(controlAt(element), CONTROL_SELECTOR));
  const usable = (controls.length ? controls : found).filter((element) => !looksDisabled(element));
  // Many lists have the same links above and below.
  const ways = new Set(usable.map((element) => wayOf(controlAt(element))));
  if (ways.size > 1) throw ambiguityFault(`${usable.length} elements match ${target.source}`, usable);
  const element = usable[0] ?? controls[0] ?? found[0];
  return { element, control: element && controlAt(element), holders };
}

/** What two matches share if they are one control drawn twice. A link that has ended is often plain text. @param {Element} control */
function wayOf(control) {
  const isPlain = !matchesCSS(control, `${CONTROL_SELECTOR}, [onclick]`) && styleOf(control).cursor !== "pointer";
  return isPlain ? squash(rawTextOf(control)) : destinationOf(control) || control;
}

/** Whether it is a table's one cell, as "No results" is. @param {Element} row */
export function spansTable(row) {
  return row.childElementCount === 1 && Number(attr(row.children[0], "colspan")) > 1;
}

/** @param {Element} row @param {Element} element */
function holdsOnlyPager(row, element) {
  if (tagOf(row) === "tr" && spansTable(row)) return true;
  return squash(rawTextOf(row)) === squash(rawTextOf(controlAt(element)));
}

/** The pager around a control, without the list. @param {Element} control @param {Element} [row] */
function partsAround(control, row) {
  const around = ancestorsOf(control)
    .slice(0, 3)
    .findLast((at) => !row || !isWithin(row, at));
  const beside = [control.previousElementSibling, control.nextElementSibling].filter((at) => at && (!row || !isWithin(row, at)));
  return /** @type {Element[]} */ (around ? [around, ...selectIn(around, "[aria-current], .active, .current")] : beside);
}

/** What tells one page of a list from another, besides its rows. @param {Element} control @param {Element} [row] any of the list */
export function placeAround(control, row) {
  const numbers = partsAround(control, row).map((part) => rawTextOf(part).match(/\d+/g));
  return `${destinationOf(control)} ${numbers.join(" ")}`;
}

/** Whether a pager counts more than was shown, as "Page 2 of 4" does. @param {Element} control @param {Element} [row] */
export function countsMore(control, row) {
  const text = partsAround(control, row).map(rawTextOf).join(" ");
  const [, shown, all] = /(\d+) (?:of|von|de|sur|\/) (\d+)/.exec(text.replace(/(\d)[,.](?=\d{3})/g, "$1")) ?? [];
  return Number(shown) < Number(all);
}

/** A control near a list that leads to other pages of it. @param {Element} list */
export function pagerBeside(list) {
  const candidates = selectDeep(document, CONTROL_SELECTOR).filter(isPager);
  for (const scope of [list, ...ancestorsOf(list)]) {
    const near = candidates.filter((control) => isWithin(control, scope) && !isInRecord(control, list));
    if (near.length) return near.find((control) => /next|more/i.test(nameOf(control))) ?? near[near.length - 1];
  }
  return undefined;
}

/** Whether both the address and a live link say that pages come before this one. @param {Element} [next] */
export function isPastFirstPage(next) {
  const leadsBack = (/** @type {Element} */ control) => matchesCSS(control, "[rel~=prev]") || PREVIOUS.test(nameOf(control));
  if (!LATER_PAGE.test(location.href) || (next && leadsBack(next))) return false;
  return selectDeep(document, CONTROL_SELECTOR).some((control) => isPager(control) && leadsBack(control));
}

/** @param {Element} control @param {Element} list */
function isInRecord(control, list) {
  const row = closestOf(control, (at) => parentOf(at) === list || matchesCSS(at, "tbody > tr, [role=row]"));
  return !!row && isWithin(row, list) && !holdsOnlyPager(row, control) && !isInPager(control);
}

/** @param {Element} control */
function isInPager(control) {
  return !!closestOf(control, (at) => PAGER_CLASS.test(`${attr(at, "class")} ${attr(at, "aria-label")}`));
}

/** @param {Element} control */
function isPager(control) {
  if (rawTextOf(control).length > 200) return false;
  const name = squash(nameOf(control) || visibleTextOf(control)).toLowerCase();
  const isNamed =
    PAGER_NAME.test(squash(name.replace(/[^\p{L}\s]/gu, " "))) ||
    PAGER_ARROW.test(name) ||
    matchesCSS(control, "[rel~=next], [rel~=prev]") ||
    (/^(page )?\d+$/.test(name) &&
      isInPager(control) &&
      !closestOf(control, (at) => matchesCSS(at, "[aria-current], .active, .current")));
  if (!isNamed || isHidden(control) || looksDisabled(control)) return false;
  // The next chapter of a manual is no page of a table in this one.
  const address = destinationOf(control);
  /** @param {string} path */
  const stem = (path) => path.replace(/page|index|\.html?$|[\d/_-]/gi, "");
  return !address || stem(new URL(address).pathname) === stem(windowOf(control).location.pathname);
}
