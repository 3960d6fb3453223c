// Where elements are drawn, and what is drawn at a point. Aiming and painting
// over fields both measure here, in the pixels of a frame's viewport.

import { scrollPosition, viewport } from "../core/builtins.js";
import { memoize } from "../core/memo.js";
import { boxOf, builtIn, createHTML, documentElementOf, isElement, sampleElement, shadowOf, styleOf, windowOf } from "./nodes.js";
import { childrenOf, isWithin, parentOf } from "./tree.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

const nativeFromPoint = builtIn(document, "elementFromPoint");
const nativeClientRects = builtIn(sampleElement, "getClientRects");
export const nativeScrollIntoView = builtIn(sampleElement, "scrollIntoView");

/** @param {Document} owner @param {number} x @param {number} y @returns {Element | null} */
export function elementAt(owner, x, y) {
  /** @type {Element | null} */
  let hit = nativeFromPoint(owner, x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    // Slotted text belongs to the host, and is drawn in what lies just under it.
    /** @type {Element | null} */
    const host = hit;
    /** @type {Element | undefined} */
    const inner = root.elementsFromPoint(x, y).find((at) => at !== host);
    if (!inner || !host || !isWithin(inner, host)) break;
    hit = inner;
  }
  return hit;
}

/** The CSS zoom of an element and its ancestors together. @type {(element: Element) => number} */
const zoomOf = memoize((element) => {
  const parent = parentOf(element);
  return (Number(styleOf(element).zoom) || 1) * (parent ? zoomOf(parent) : 1);
});

/** Whether the browser divides boxes by their zoom, as WebKit long has. Only a zoomed page is probed. @type {boolean | undefined} */
let dividesByZoom;

/** @param {Element} element @param {Box} box as the browser gives it @returns {Box} */
function zoomed(element, box) {
  const zoom = zoomOf(element);
  if (zoom === 1) return box;
  if (dividesByZoom === undefined) {
    const probe = documentElementOf(document).appendChild(createHTML("div"));
    const widthAt = (/** @type {number} */ factor) => {
      probe.style.cssText = `all:initial;position:fixed;width:9px;zoom:${factor}`;
      return boxOf(probe).width;
    };
    dividesByZoom = widthAt(2) < 1.5 * widthAt(1);
    probe.remove();
  }
  if (!dividesByZoom) return box;
  // It divides the place in the document, and then takes off the scroll.
  const { x, y } = scrollPosition(windowOf(element));
  return { x: (box.x + x) * zoom - x, y: (box.y + y) * zoom - y, width: box.width * zoom, height: box.height * zoom };
}

/** The box in its own frame's viewport. @param {Element} element */
export function drawnBoxOf(element) {
  return zoomed(element, boxOf(element));
}

/** Its first few boxes, or its children's. @param {Element} element @returns {Box[]} */
export function boxesOf(element) {
  // A straight line of a drawing has a stroke, but no height or width.
  const own = [...nativeClientRects(element)].filter(({ width, height }) =>
    "getTotalLength" in element ? width || height : width && height,
  );
  if (own.length) return own.slice(0, 4).map((box) => zoomed(element, box));
  return childrenOf(element).filter(isElement).slice(0, 4).flatMap(boxesOf);
}

/** The smallest box that holds a transformed one. @param {DOMMatrix} matrix @param {Box} box @returns {Box} */
function boundsOf(matrix, { x, y, width, height }) {
  const corners = [x, x + width].flatMap((x) => [y, y + height].map((y) => matrix.transformPoint({ x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** Takes a point of an element's frame to the top viewport. @param {Element} element @returns {DOMMatrix} */
export function frameMatrixOf(element) {
  const view = windowOf(element);
  const frame = /** @type {HTMLElement | null} */ (view === window ? null : view.frameElement);
  if (!frame) return new DOMMatrix();
  // The styles give the turn and skew. The measured box then gives the scale and the place.
  const shape = new DOMMatrix();
  for (let at = /** @type {Element | null} */ (frame); at; at = parentOf(at)) {
    const { transform, rotate, scale } = styleOf(at);
    const [across, down] = scale.split(" ").map(Number);
    const own = new DOMMatrix().rotate(Number.parseFloat(rotate) || 0).scale(across || 1, down || across || 1);
    shape.preMultiplySelf(own.multiply(new DOMMatrix(transform)));
  }
  const { a, b, c, d } = shape;
  const flat = new DOMMatrix([a, b, c, d, 0, 0]);
  const laid = boundsOf(flat, { x: 0, y: 0, width: frame.offsetWidth, height: frame.offsetHeight });
  const box = drawnBoxOf(frame);
  const style = styleOf(frame);
  const [left, top, right] = [style.paddingLeft, style.paddingTop, style.paddingRight].map(Number.parseFloat);
  return frameMatrixOf(frame)
    .translate(box.x, box.y)
    .scale(box.width / laid.width || 1, box.height / laid.height || 1)
    .translate(-laid.x, -laid.y)
    .multiply(flat)
    .translate(frame.clientLeft + left, frame.clientTop + top)
    .scale((frame.clientWidth - left - right) / viewport(view).width || 1);
}

/** A point of an element's frame, in the top viewport. @param {Element} element @param {Point} point @returns {Point} */
export function toTop(element, { x, y }) {
  return frameMatrixOf(element).transformPoint({ x, y });
}

/** A point of the top viewport, in an element's frame. @param {Element} element @param {Point} point @returns {Point} */
export function fromTop(element, { x, y }) {
  return frameMatrixOf(element).inverse().transformPoint({ x, y });
}

/** The box in the top viewport. @param {Element} element */
export function pageBoxOf(element) {
  return boundsOf(frameMatrixOf(element), drawnBoxOf(element));
}

/** The boxes of some text in the top viewport. @param {Range} range @param {Element} holder the element around it */
export function pageBoxesOf(range, holder) {
  return [...range.getClientRects()].map((box) => boundsOf(frameMatrixOf(holder), zoomed(holder, box)));
}

export const nativeScroller = builtIn(document, "scrollingElement");
