// Walking the DOM as it is drawn: through open shadow roots, slots and same-origin frames.

import { memoize } from "../core/memo.js";
import {
  attr,
  documentElementOf,
  domParentOf,
  ELEMENT_NODE,
  firstChildOf,
  firstElementOf,
  isDocument,
  isElement,
  isFrame,
  matchesCSS,
  nativeConnected,
  nativeDocumentById,
  nativeDocumentSelect,
  nativeElementSelect,
  nativeSlot,
  nextSiblingOf,
  rawTextOf,
  rootOf,
  shadowOf,
  TEXT_NODE,
  tagOf,
  typeOf,
  windowOf,
} from "./nodes.js";

/** @import { Scope } from "./nodes.js" */

/** @param {Element} element @returns {Document | null} null unless it is a same-origin frame */
export function frameDocumentOf(element) {
  // WebKit logs a security error for contentDocument, and returns null.
  const inner = isFrame(element) ? element.contentDocument : null;
  return inner && documentElementOf(inner) ? inner : null;
}

/** The parent as drawn, within one document. @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const slot = isElement(node) ? nativeSlot(node) : /** @type {Text} */ (node).assignedSlot;
  const parent = slot ?? domParentOf(node);
  if (!parent || isDocument(parent)) return null;
  return isElement(parent) ? parent : (parent.host ?? null);
}

/** Like parentOf, but steps out of frames too. @param {Node} node @returns {Element | null} */
export function outerOf(node) {
  const view = windowOf(node);
  return parentOf(node) ?? (view !== window && nativeConnected(node) ? view.frameElement : null);
}

/** The children as drawn, within one document. @param {Element} element @returns {Node[]} */
export function childrenOf(element) {
  if (tagOf(element) === "slot") {
    const assigned = /** @type {HTMLSlotElement} */ (element).assignedNodes?.();
    if (assigned?.length) return assigned;
  }
  const children = [];
  for (let child = firstChildOf(shadowOf(element) ?? element); child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

/**
 * The child elements as drawn, and each run of text between them. It spares a
 * leaf the objects for its text nodes, which are much of a snapshot's cost.
 * @type {(element: Element) => readonly (Element | string)[]}
 */
export const piecesOf = memoize((element) => {
  if (!firstElementOf(element) && !shadowOf(element) && tagOf(element) !== "slot") return [rawTextOf(element)];
  const content = [];
  let text = "";
  for (const child of childrenOf(element)) {
    const type = typeOf(child);
    if (type === TEXT_NODE) text += /** @type {Text} */ (child).data;
    if (type !== ELEMENT_NODE) continue;
    if (text) content.push(text);
    content.push(/** @type {Element} */ (child));
    text = "";
  }
  if (text) content.push(text);
  return content;
});

/**
 * The element or its nearest ancestor in the same document that passes the test.
 * @param {Element | null} element
 * @param {(element: Element) => unknown} test
 */
export function closestOf(element, test) {
  let at = element;
  while (at && !test(at)) at = parentOf(at);
  return at;
}

/** @param {Node | null} node @param {Element} ancestor @returns {boolean} also for the ancestor itself */
export function isWithin(node, ancestor) {
  let at = node;
  while (at && at !== ancestor) at = outerOf(at);
  return at !== null;
}

/** Looks an id up in the tree that holds node. @param {Node} node @param {string} id @returns {Element | null} */
export function elementById(node, id) {
  const root = rootOf(node);
  if (isDocument(root)) return nativeDocumentById(root, id);
  return isElement(root) ? null : root.getElementById(id);
}

/** The elements that an attribute lists by id. @param {Element} element @param {string} name */
export function referencedBy(element, name) {
  const ids = attr(element, name)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => elementById(element, id) ?? []);
}

/** @param {Scope} scope @param {string} css @returns {Element[]} matches in that one tree */
export function selectIn(scope, css) {
  if (isDocument(scope)) return [...nativeDocumentSelect(scope, css)];
  return [...(isElement(scope) ? nativeElementSelect(scope, css) : scope.querySelectorAll(css))];
}

/** How many elements are asked one by one, before one search of the document is cheaper. */
const MAX_SINGLE_MATCHES = 500;
/** @type {(css: string) => {asked: number, found?: Set<Element>}} */
const matchesOf = memoize(() => ({ asked: 0 }));

/** matchesCSS, for a selector that a walk asks of every element. @param {Element} element @param {string} css */
export function matchesInWalk(element, css) {
  const matches = matchesOf(css);
  if (++matches.asked < MAX_SINGLE_MATCHES || rootOf(element) !== document) return matchesCSS(element, css);
  matches.found ??= new Set(selectIn(document, css));
  return matches.found.has(element);
}

/** The scope, and every open shadow root and same-origin frame in it. @param {Scope} scope */
export function treesIn(scope) {
  const trees = [scope];
  /** @param {Element} element */
  const enter = (element) => {
    const inner = shadowOf(element) ?? frameDocumentOf(element);
    if (inner) trees.push(inner);
  };
  if (isElement(scope)) enter(scope);
  for (const tree of trees) for (const element of selectIn(tree, "*")) enter(element);
  return trees;
}

/** @param {Scope} scope @param {string} css @returns {Element[]} matches in every tree of the scope */
export function selectDeep(scope, css) {
  return treesIn(scope).flatMap((tree) => selectIn(tree, css));
}

/** @param {Element} element @returns {Element[]} from its parent outwards */
export function ancestorsOf(element) {
  const chain = [];
  for (let at = outerOf(element); at; at = outerOf(at)) chain.push(at);
  return chain;
}

/** @param {Element} element @param {string} tag @returns {Element | null} its first child of that kind */
export function childByTag(element, tag) {
  for (let child = firstChildOf(element); child; child = nextSiblingOf(child)) {
    if (isElement(child) && tagOf(child) === tag) return child;
  }
  return null;
}
