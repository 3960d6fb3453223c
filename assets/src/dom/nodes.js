// One node's properties. A form's fields and a document's named images hide the
// properties of the same name, so those are read from the prototypes.

export const ELEMENT_NODE = 1;
export const TEXT_NODE = 3;
const DOCUMENT_NODE = 9;

/** @typedef {Document | ShadowRoot | Element} Scope */

/**
 * Finds a property where the browser defines it.
 * @param {object} sample
 * @param {string} name
 * @returns {(self: any, ...args: any[]) => any} its getter or method
 * @__NO_SIDE_EFFECTS__
 */
export function builtIn(sample, name) {
  let found;
  for (let owner = Object.getPrototypeOf(sample); owner; owner = Object.getPrototypeOf(owner)) {
    found = Object.getOwnPropertyDescriptor(owner, name) ?? found;
  }
  const method = found?.get ?? found?.value;
  return method ? Function.prototype.call.bind(method) : () => undefined;
}

const createNative = builtIn(document, "createElementNS");

/**
 * @param {string} tag
 * @param {Document} [owner]
 * @returns {HTMLElement}
 */
export function createHTML(tag, owner = document) {
  return createNative(owner, "http://www.w3.org/1999/xhtml", tag);
}

export const sampleElement = createHTML("div");

/** @type {(element: Element, name: string) => string | null} */
export const attr = builtIn(sampleElement, "getAttribute");
/** @type {(element: Element, name: string) => boolean} */
export const hasAttr = builtIn(sampleElement, "hasAttribute");
/** @type {(element: Element, css: string) => boolean} */
export const matchesCSS = builtIn(sampleElement, "matches");
/** @type {(node: Node) => Document | ShadowRoot} */
export const rootOf = builtIn(sampleElement, "getRootNode");
/** @type {(node: Node) => Document} */
export const documentOf = builtIn(sampleElement, "ownerDocument");
/** The box in its own frame's viewport. @type {(element: Element) => DOMRect} */
export const boxOf = builtIn(sampleElement, "getBoundingClientRect");
/** @type {(element: Element) => ShadowRoot | null} */
export const shadowOf = builtIn(sampleElement, "shadowRoot");
/** All text, hidden and secret too. @type {(node: Node) => string} */
export const rawTextOf = builtIn(sampleElement, "textContent");
/** @type {(node: Node) => Node | null} */
export const domParentOf = builtIn(sampleElement, "parentNode");
/** @type {(node: Node) => Node | null} */
export const firstChildOf = builtIn(sampleElement, "firstChild");
/** @type {(node: Node) => Node | null} */
export const nextSiblingOf = builtIn(sampleElement, "nextSibling");
/** @type {(node: Node) => Node | null} */
export const previousSiblingOf = builtIn(sampleElement, "previousSibling");
/** @type {(element: Element) => Element | null} */
export const firstElementOf = builtIn(sampleElement, "firstElementChild");
/** @type {(document: Document) => HTMLElement} */
export const documentElementOf = builtIn(document, "documentElement");
/** @type {(document: Document) => string} */
export const titleOf = builtIn(document, "title");
/** Null once the document has left its frame. @type {(document: Document) => (Window & typeof globalThis) | null} */
export const viewOf = builtIn(document, "defaultView");

const nativeBody = builtIn(document, "body");
export const nativeSlot = builtIn(sampleElement, "assignedSlot");
export const nativeConnected = builtIn(sampleElement, "isConnected");
export const nativeDocumentById = builtIn(document, "getElementById");
export const nativeDocumentSelect = builtIn(document, "querySelectorAll");
export const nativeElementSelect = builtIn(sampleElement, "querySelectorAll");

let lastStyled = /** @type {Element} */ (sampleElement);
let lastStyle = getComputedStyle(sampleElement);

/** A computed style is live, so the last one can be handed out again. @param {Element} element @param {string} [pseudo] */
export function styleOf(element, pseudo) {
  if (pseudo) return getComputedStyle(element, pseudo);
  if (element !== lastStyled) {
    lastStyle = getComputedStyle(element);
    lastStyled = element;
  }
  return lastStyle;
}

const nativeType = builtIn(sampleElement, "nodeType");
const nativeTag = builtIn(sampleElement, "localName");

// These two are asked most, and a plain read is quicker where it is not hidden.

/** @param {Node} node @returns {number} */
export function typeOf(node) {
  const type = node.nodeType;
  return typeof type === "number" ? type : nativeType(node);
}

/** @type {Element} */
let lastTagged = sampleElement;
let lastTag = "div";

/** The lower-case tag name. @param {Element} element @returns {string} */
export function tagOf(element) {
  if (element !== lastTagged) {
    const tag = element.localName;
    lastTag = typeof tag === "string" ? tag : nativeTag(element);
    lastTagged = element;
  }
  return lastTag;
}

/** @param {Node} node @returns {node is Element} */
export function isElement(node) {
  return typeOf(node) === ELEMENT_NODE;
}

/** @param {Node} node @returns {node is Text} */
export function isText(node) {
  return typeOf(node) === TEXT_NODE;
}

/** @param {Node} node @returns {node is Document} */
export function isDocument(node) {
  return typeOf(node) === DOCUMENT_NODE;
}

/** @param {Element} element @returns {element is HTMLInputElement} */
export function isInput(element) {
  return tagOf(element) === "input";
}

/** @param {Element} element @returns {element is HTMLSelectElement} */
export function isSelect(element) {
  return tagOf(element) === "select";
}

/** @param {Element} element @returns {element is HTMLIFrameElement} */
export function isFrame(element) {
  const tag = tagOf(element);
  return tag === "iframe" || tag === "frame";
}

/** @param {Document} owner @returns {HTMLElement} */
export function bodyOf(owner) {
  return nativeBody(owner) ?? documentElementOf(owner);
}

/** @param {Node} node */
export function windowOf(node) {
  return viewOf(documentOf(node)) ?? window;
}

/** Whether the node is in a document that is still shown. @param {Node} node */
export function isAttached(node) {
  return nativeConnected(node) && viewOf(documentOf(node)) !== null;
}

/** @param {Document} owner @returns {CSSStyleSheet[]} */
export function sheetsOf(owner) {
  return [...builtIn(owner, "styleSheets")(owner), ...(owner.adoptedStyleSheets ?? [])];
}

export const nativeByTag = builtIn(document, "getElementsByTagName");
export const attributeNamesOf = builtIn(sampleElement, "getAttributeNames");
export const lastChildOf = builtIn(sampleElement, "lastChild");
export const nativeClosest = builtIn(sampleElement, "closest");

/** @type {(element: Element) => boolean} */
export const hasAttributes = builtIn(sampleElement, "hasAttributes");

/** @type {(node: Node, other: Node) => number} */
export const documentOrderOf = builtIn(sampleElement, "compareDocumentPosition");

/** @type {(element: Element) => Element | null} */
export const nextElementOf = builtIn(sampleElement, "nextElementSibling");
/** @type {(element: Element) => Element | null} */
export const previousElementOf = builtIn(sampleElement, "previousElementSibling");
export const nativeSelectFirst = builtIn(sampleElement, "querySelector");

/** The outermost element of a rich editor. @param {Element} element */
export function isEditorRoot(element) {
  const value = attr(element, "contenteditable");
  return value !== null && value.toLowerCase() !== "false";
}
