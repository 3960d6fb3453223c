// Finding the elements that a target names. Go has parsed it into steps.

import { BUTTON_TYPES, isControl, isField, labelElementsOf } from "../aria/controls.js";
import { roleOf } from "../aria/roles.js";
import { Fault, MAX_CANDIDATES } from "../core/fault.js";
import { shortenWords, squash } from "../core/text.js";
import { attr, bodyOf, isDocument, isElement, isInput, isText, styleOf, tagOf } from "../dom/nodes.js";
import { closestOf, frameDocumentOf, selectDeep } from "../dom/tree.js";
import { drawnChildrenOf, isDisplayed, isInline } from "../dom/visibility.js";
import { holdsSecretText } from "../secrets/sensitive.js";
import { nameOf, statesOf, visibleTextOf } from "../secrets/shown.js";
import { isHidden, isOnShow } from "./drawn.js";
import { captionOf, hintOf } from "./hints.js";
import { interactiveRows } from "./interactive.js";
import { outlineOf } from "./outline.js";
import { elementOfRef } from "./refs.js";

/** @import { Match, PageRequest, Step, Target } from "../core/request.js" */
/** @import { Scope } from "../dom/nodes.js" */

const LABELLED_SELECTOR =
  "input, select, textarea, [contenteditable], [aria-label], [aria-labelledby], [role=combobox], meter, progress, output";

/** @param {Match} match @returns {(text: string) => boolean} for text on one line */
function matcherOf({ kind, value, flags }) {
  if (kind === "regex") {
    try {
      const pattern = new RegExp(value, flags);
      return (text) => pattern.test(text);
    } catch (error) {
      throw new Fault("usage", `/${value}/ is not a regular expression: ${error}`, "correct the pattern, or match quoted text");
    }
  }
  const wanted = squash(value);
  if (kind === "exact") return (text) => squash(text) === wanted;
  const lower = wanted.toLowerCase();
  // Inside a word letter case counts, so that "Paid" is not found in "Unpaid".
  return (text) => text.includes(wanted) || startsAWord(lower, text.toLowerCase());
}

/** @param {string} part @param {string} text */
function startsAWord(part, text) {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    if (!at || !/^\p{Ll}{2}$/u.test(text.slice(at - 1, at + 1))) return true;
  }
  return false;
}

/** Names an element that a target has found by only a part of its text. @param {Target} target @param {Element} element */
export function partialMatchOf({ steps = [] }, element) {
  const { engine, text } = steps.findLast((step) => step.engine !== "visible" && step.engine !== "nth") ?? {};
  if (text?.kind !== "part") return undefined;
  const whole = engine === "text" ? visibleTextOf(element) : engine === "placeholder" ? attr(element, engine) : nameOf(element);
  if (!whole || bareLabel(whole) === bareLabel(text.value)) return undefined;
  return JSON.stringify(shortenWords(squash(whole), 80));
}

/** A label without its decoration, for comparing. @param {string} text */
export function bareLabel(text) {
  return squash(text.replace(/[*:：＊]/g, " ")).toLowerCase();
}

/** The smallest elements whose text matches. @param {Element} root @param {Match} match @param {boolean} hiddenToo */
function findByText(root, match, hiddenToo) {
  const test = matcherOf(match);
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} element @returns {string} its text, or "" once a match in it is known */
  const visit = (element) => {
    const style = styleOf(element);
    if ((!hiddenToo && style.display === "none") || holdsSecretText(element)) return "";
    const before = found.length;
    const inner = frameDocumentOf(element);
    let text = isInput(element) && BUTTON_TYPES.has(element.type) ? element.value : "";
    for (const child of inner ? [bodyOf(inner)] : drawnChildrenOf(element, style)) {
      text += isElement(child) ? visit(child) : isText(child) ? child.data : "";
    }
    if (found.length > before || inner) return "";
    if (/\S/.test(text) && test(squash(text))) found.push(closestOf(element, (at) => tagOf(at) !== "slot") ?? element);
    return isInline(style) && tagOf(element) !== "br" ? text : ` ${text} `;
  };
  visit(root);
  return found;
}

/** @param {Element} element @param {string} role @param {Record<string, string>} wanted */
function hasStates(element, role, wanted) {
  const states = statesOf(element, role).split(" ");
  return Object.entries(wanted).every(([state, value]) =>
    state === "level"
      ? states.includes(`level=${value}`)
      : states.includes(value === "mixed" ? value : state) === (value !== "false"),
  );
}

/** @param {Scope} scope @param {string} wanted */
export function findByRole(scope, wanted) {
  const names = wanted === "img" || wanted === "image" ? ["img", "image"] : [wanted];
  return selectDeep(scope, "*").filter((element) => names.includes(roleOf(element)));
}

/**
 * What a snapshot prints under a role and a name that are not the element's
 * own: a hint, a name cut short, or the row around some controls.
 * @param {Scope} scope
 * @param {string} role
 * @param {(text: string) => boolean} test
 */
function findAsPrinted(scope, role, test) {
  const rows = outlineOf(isDocument(scope) ? bodyOf(scope) : /** @type {Element} */ (scope));
  const printed = [...rows, ...interactiveRows(rows)].filter((row) => row.role === role && row.element !== scope);
  return [
    ...new Set(
      printed.filter((row) => test(row.name || (row.control && role !== "row" ? "" : row.value))).map((row) => row.element),
    ),
  ];
}

/** Visible, or worked through a visible label. @param {Element} element */
export function isPresented(element) {
  return isDisplayed(element) || labelElementsOf(element).some(isDisplayed);
}

/** @param {Scope} scope @param {Step} step @param {boolean} hiddenToo @returns {Element[]} */
function findStep(scope, { engine, value = "", text, states }, hiddenToo) {
  if (engine === "css") {
    try {
      return selectDeep(scope, /^[>+~]/.test(value) ? `:scope ${value}` : value);
    } catch {
      throw new Fault(
        "usage",
        `${JSON.stringify(value)} is not a CSS selector`,
        "correct it, or use a ref, role=, text= or label=",
      );
    }
  }
  const test = text ? matcherOf(text) : null;
  /** @param {Element[]} elements */
  const shown = (elements) => (hiddenToo ? elements : elements.filter(isPresented));
  if (engine === "role") {
    const named = findByRole(scope, value).filter((element) => !test || test(nameOf(element, value)));
    const found = shown(named).length || !test || hiddenToo ? shown(named) : findAsPrinted(scope, value, test);
    return found.filter((element) => !states || hasStates(element, value, states));
  }
  if (!text || !test) return [];
  if (engine === "text")
    return shown(findByText(isDocument(scope) ? bodyOf(scope) : /** @type {Element} */ (scope), text, hiddenToo));
  if (engine === "label") {
    const labelled = shown(selectDeep(scope, LABELLED_SELECTOR));
    /** @param {Element} element */
    const labelOf = (element) => nameOf(element) || (isField(element) ? hintOf(element) : captionOf(element));
    const named = labelled.filter((element) => test(nameOf(element)));
    const found = named.length ? named : labelled.filter((element) => test(labelOf(element)));
    // "Name" means the field called that, not "Last name" beside it.
    /** @param {string} label */
    const isWhole = (label) => text.kind === "part" && !!label && bareLabel(label) === bareLabel(text.value);
    let best = found.filter((element) => isWhole(labelOf(element)));
    if (!best.length) best = labelled.filter((element) => !nameOf(element) && isWhole(captionOf(element)));
    if (!best.length) best = found;
    return best.some(isField) && !hiddenToo ? best.filter((element) => isField(element) || isControl(element)) : best;
  }
  const name = engine === "testid" ? "data-testid" : "placeholder";
  const found = selectDeep(scope, `[${name}]`).filter((element) => test(squash(attr(element, name) ?? "")));
  return engine === "testid" ? found : shown(found);
}

/**
 * Every match. CSS and test ids match hidden elements; role, text, label and
 * placeholder do so only when asked.
 * @param {PageRequest} request
 * @param {Target} target
 * @param {boolean} [hiddenToo]
 * @param {Scope} [within]
 * @returns {Element[]}
 */
export function findAll(request, { steps = [] }, hiddenToo = false, within = document) {
  /** @type {Scope[]} */
  let found = [within];
  for (const step of steps) {
    if (step.engine === "ref") found = [elementOfRef(request, Number(step.value))];
    else if (step.engine === "nth") found = [found.at(Number(step.value)) ?? []].flat();
    else if (step.engine === "visible") found = found.filter((at) => isElement(at) && `${isOnShow(at)}` === step.value);
    else found = [...new Set(found.flatMap((scope) => findStep(scope, step, hiddenToo)))];
  }
  return /** @type {Element[]} */ (found);
}

/** The one match, or a Fault that says what is there instead. @param {PageRequest} request @param {Target} target @returns {Element} */
export function findOne(request, target) {
  let found = findAll(request, target);
  // A position counts what can be seen, so hidden matches must not fill it.
  if (!found.length && !target.steps?.some(({ engine }) => engine === "nth")) {
    found = findAll(request, target, true);
    if (found.length > 1) throw new Fault("hidden", `${found.length} elements match ${target.source}, and all are hidden`);
  }
  if (found.length === 1) {
    request.lastFound = { target, element: found[0] };
    return found[0];
  }
  if (found.length) throw ambiguityFault(`${found.length} elements match ${target.source}`, found);
  const near = nearestTo(target);
  throw new Fault(
    "not_found",
    `nothing matches ${target.source}${near.length ? "; the nearest are" : ""}`,
    undefined,
    near.length ? near : undefined,
  );
}

/** @param {string} message @param {Element[]} found */
export function ambiguityFault(message, found) {
  const shownFirst = found.slice(0, 200).sort((a, b) => Number(isDisplayed(b)) - Number(isDisplayed(a)));
  return new Fault("ambiguous", message, "use one's ref, or narrow the target with >>", shownFirst.slice(0, MAX_CANDIDATES));
}

/** The controls whose names are most like the one asked for. @param {Target} target */
function nearestTo({ steps = [] }) {
  const step = steps.findLast(({ text }) => text);
  if (!step?.text) return [];
  /** @param {string} text */
  const pairsOf = (text) => new Set([...text.toLowerCase().slice(0, 80)].map((char, i, all) => char + (all[i + 1] ?? "")));
  const wanted = pairsOf(step.text.value);
  return selectDeep(document, "a[href], button, input, select, textarea, summary, [role], [contenteditable]")
    .slice(0, 2000)
    .map((element) => {
      const pairs = pairsOf(nameOf(element));
      return { element, score: (2 * [...pairs].filter((pair) => wanted.has(pair)).length) / (pairs.size + wanted.size) };
    })
    .filter(({ element, score }) => score > 0.3 && isPresented(element))
    .sort((a, b) => b.score - a.score)
    .slice(0, 4)
    .map(({ element }) => element);
}

/** The element that a reading starts from. @param {PageRequest} request @param {any} target a target, which may be empty */
export function readingRootOf(request, target) {
  if (!target?.steps) return bodyOf(document);
  const element = findOne(request, target);
  if (isHidden(element)) throw new Fault("hidden", `${target.source} is not visible`, "open or reveal it first");
  return element;
}
