// How text is painted: whether it can be read, and whether it is struck out.
// Every text asks, so the layout is looked at only where the colours leave doubt.

import { ignoreErrors } from "../core/fault.js";
import { memoize } from "../core/memo.js";
import {
  attr,
  boxOf,
  createHTML,
  documentOf,
  firstChildOf,
  isElement,
  isFrame,
  matchesCSS,
  nativeSelectFirst,
  nextSiblingOf,
  shadowOf,
  sheetsOf,
  styleOf,
  tagOf,
} from "./nodes.js";
import { closestOf, matchesInWalk, outerOf, parentOf, selectIn } from "./tree.js";

/** In pixels. */
const MIN_FONT_SIZE = 4;
const MAX_LINE_WIDTH = 3;
/** Pages indent text for screen readers further out than this. */
const OFF_PAGE_INDENT = -999;
/** In one channel of 255. */
const MIN_CONTRAST = 12;
const MIN_ALPHA = 0.05;
/** A page with more rules is not worth sorting them. */
const MAX_SORTED_RULES = 50;
/** How many children of an element may be the picture behind some text. */
const MAX_SIBLINGS = 40;
/** A gradient that is clear but for a stripe at its middle. */
const GRADIENT_LINE = /^linear-gradient\(.*rgba\(0, 0, 0, 0\) (calc\(50%|4\d).*, rgb\(.*, rgba\(0, 0, 0, 0\) (calc\(50%|5\d)/;
const PAINT_STYLES = /color|background|font|decoration|indent|security|all:/;
const SHAPES = "rect, path, circle, ellipse, polygon, polyline, line, image, use";
const PAINTED_BY_MARKUP = "[style],[color],[bgcolor],[text],body,s,strike,del";

/**
 * The paint of an element, which those inside it share until one has its own.
 * @typedef {object} Ink
 * @property {Element} element
 * @property {string} backdrop the colour behind it, as far as its ancestors tell, or ""
 * @property {boolean} struck
 * @property {boolean} [masked] its text is drawn as dots
 * @property {string} painted selects the elements inside that may have their own; "" for all
 * @property {boolean} [clear] its text can be read, beyond doubt
 */

/** The longest pages often have few rules, which spares most elements a look at their style. @param {Document} owner */
function paintedSelectorOf(owner) {
  const selectors = [PAINTED_BY_MARKUP];
  for (const { cssRules } of sheetsOf(owner)) {
    if (cssRules.length > MAX_SORTED_RULES) return "";
    for (const rule of /** @type {Iterable<CSSStyleRule>} */ (cssRules)) {
      if (!rule.selectorText || rule.cssRules?.length) return "";
      if (PAINT_STYLES.test(rule.style.cssText)) selectors.push(rule.selectorText);
    }
  }
  return selectors.join();
}

/** Has the browser convert a colour of another space, such as oklch. @param {string} colour */
function asRGB(colour) {
  const canvas = Object.assign(/** @type {HTMLCanvasElement} */ (createHTML("canvas")), { width: 1, height: 1 });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  context.fillStyle = colour.replace(/\/[^)]*/, "");
  context.fillRect(0, 0, 1, 1);
  const { data } = context.getImageData(0, 0, 1, 1);
  return [data[0], data[1], data[2]];
}

/** @type {(colour: string) => number[]} its channels and alpha, or NaN where it is not known */
const channelsOf = memoize((colour) => {
  const [r, g, b, alpha = 1] = colour.match(/(?<![a-z])\d[\d.]*/g)?.map(Number) ?? [];
  if (colour.startsWith("rgb")) return [r, g, b, alpha];
  return [...((colour && ignoreErrors(() => asRGB(colour))) || [NaN, NaN, NaN]), alpha];
});

/** @param {string} colour @param {string} backdrop */
function standsOut(colour, backdrop) {
  const front = channelsOf(colour);
  const back = channelsOf(backdrop);
  const contrast = Math.max(Math.abs(front[0] - back[0]), Math.abs(front[1] - back[1]), Math.abs(front[2] - back[2]));
  return colour !== backdrop && front[3] >= MIN_ALPHA && !(contrast * front[3] < MIN_CONTRAST);
}

/** The colour that shows through a translucent one. @param {string} colour @param {string} backdrop */
function blended(colour, backdrop) {
  const [front, back] = [channelsOf(colour), channelsOf(backdrop)];
  const mixed = [0, 1, 2].map((at) => Math.round(front[at] * front[3] + back[at] * (1 - front[3])));
  return mixed.some(Number.isNaN) ? "" : `rgb(${mixed.join(", ")})`;
}

/** The colour of a page that paints none, or "": each browser has its own dark one. @param {Element} root */
function canvasColourOf(root) {
  const meta = nativeSelectFirst(root, "meta[name=color-scheme i]");
  const { colorScheme } = styleOf(root);
  const scheme = (colorScheme === "normal" && meta && attr(meta, "content")) || colorScheme;
  const isDark = /dark/i.test(scheme) && (!/light/i.test(scheme) || matchMedia("(prefers-color-scheme: dark)").matches);
  return isDark ? "" : "rgb(255, 255, 255)";
}

/** @param {Element} element @param {Ink} [outer] @returns {Ink} */
function inkWithin(element, outer) {
  const tag = tagOf(element);
  if (outer?.painted && !outer.struck && tag !== "html" && !shadowOf(element) && !matchesInWalk(element, outer.painted))
    return outer;
  const style = styleOf(element);
  const { backgroundColor, textDecorationLine } = style;
  const alpha = backgroundColor === "rgba(0, 0, 0, 0)" ? 0 : channelsOf(backgroundColor)[3];
  const behind = outer?.backdrop ?? canvasColourOf(element);
  // https://www.w3.org/TR/css-text-decor-3/#line-decoration
  const staysStruck = !!outer?.struck && !/inline-/.test(style.display) && !/absolute|fixed/.test(style.position);
  // Another origin's sheet cannot be read, and a shadow root has sheets of its own.
  const painted = tag === "html" ? ignoreErrors(() => paintedSelectorOf(documentOf(element))) : outer?.painted;
  return {
    element,
    backdrop: alpha < MIN_ALPHA ? behind : alpha > 1 - MIN_ALPHA ? backgroundColor : blended(backgroundColor, behind),
    struck: staysStruck || tag === "del" || (textDecorationLine !== "none" && textDecorationLine.includes("line-through")),
    painted: painted && !shadowOf(element) ? painted : "",
  };
}

/** Of the leaves, which are most of a page, only the last is kept. @type {(owner: Document) => {known: Map<Element, Ink>, last?: Element, ink?: Ink}} */
const inksOf = memoize(() => ({ known: new Map() }));

/** @param {Element} element @returns {Ink} */
export function inkOf(element) {
  const inks = inksOf(document);
  if (inks.last === element && inks.ink) return inks.ink;
  const { known } = inks;
  const unknown = [];
  /** @type {Ink | undefined} */
  let ink;
  for (let at = parentOf(element) ?? outerOf(element); at; at = parentOf(at) ?? outerOf(at)) {
    ink = known.get(at);
    if (ink) break;
    unknown.push(at);
  }
  for (let at = unknown.pop(); at; at = unknown.pop()) {
    ink = inkWithin(at, ink);
    known.set(at, ink);
  }
  inks.last = element;
  inks.ink = inkWithin(element, ink);
  return inks.ink;
}

/** Whether a thin line, as shops draw one, runs through it or the words around it. @param {Element} element @returns {boolean} */
export function isCrossedOut(element) {
  const parent = styleOf(element).display.startsWith("inline") && parentOf(element);
  return hasLineThrough(element) || (!!parent && isCrossedOut(parent));
}

/** @param {Element} element */
function hasLineThrough(element) {
  const { backgroundImage, position } = styleOf(element);
  if (GRADIENT_LINE.test(backgroundImage)) return true;
  if (position === "static") return false;
  return ["::before", "::after"].some((pseudo) => {
    const line = styleOf(element, pseudo);
    if (line.content === "none" || line.position !== "absolute") return false;
    const { width, height } = boxOf(element);
    const depth = line.top.endsWith("%") ? pixelsOf(line.top) / 100 : pixelsOf(line.top) / height;
    const isDrawn =
      pixelsOf(line.borderTopWidth) + pixelsOf(line.borderBottomWidth) > 0 || channelsOf(line.backgroundColor)[3] > 0;
    return (
      isDrawn && pixelsOf(line.height) <= MAX_LINE_WIDTH && pixelsOf(line.width) > 0.8 * width && Math.abs(depth - 0.5) < 0.2
    );
  });
}

/** Whether the text of an element is drawn as dots. @param {Element} element */
export function masksText(element) {
  const ink = inkOf(element);
  // An element that is not in the page has no style.
  ink.masked ??= (styleOf(ink.element).getPropertyValue("-webkit-text-security") || "none") !== "none";
  return ink.masked;
}

const pixelsOf = memoize((/** @type {string} */ length) => Number.parseFloat(length));

/** @param {CSSStyleDeclaration} style */
function hasRoom(style) {
  const { fontSize, textIndent } = style;
  const isPushedOut = textIndent === "100%" && style.whiteSpace === "nowrap";
  return !(isPushedOut || pixelsOf(fontSize) < MIN_FONT_SIZE || pixelsOf(textIndent) < OFF_PAGE_INDENT);
}

/** Whether a list of shadows, or a gradient, has a colour that shows against another. @param {string} paint @param {string} backdrop */
function showsAgainst(paint, backdrop) {
  return (
    paint !== "none" &&
    (!/rgb/.test(paint) ||
      /url|lch|lab|color\(/.test(paint) ||
      (paint.match(/rgba?\(.*?\)/g) ?? []).some((colour) => standsOut(colour, backdrop)))
  );
}

/** A drawing has its own scale and paint. @param {Element} text @param {Ink} ink */
function isLegibleInDrawing(text, { backdrop }) {
  const { fontSize, fill, stroke } = styleOf(text);
  const { height } = boxOf(text);
  if (fontSize === "0px" || (height > 0 && height < MIN_FONT_SIZE)) return false;
  if (!("getBBox" in text) || showsAgainst(`${fill} ${stroke}`.replace("none none", "none"), backdrop)) return true;
  const drawing = /** @type {Element} */ (closestOf(text, (at) => tagOf(at) === "svg"));
  return fill !== "none" && (!!nativeSelectFirst(drawing, SHAPES) || hasBehind(text, fill));
}

/** Whether the text of an element can be read, where that is seen. @param {Element} element @param {Ink} ink its own */
export function isLegible(element, ink) {
  if (ink.clear === undefined) {
    const style = styleOf(ink.element);
    ink.clear = hasRoom(style) && standsOut(style.webkitTextFillColor, ink.backdrop);
  }
  if (ink.clear && !("getBBox" in element)) return true;
  if (matchesCSS(element, "svg *")) return isLegibleInDrawing(element, ink);
  const style = styleOf(element);
  if (!hasRoom(style)) return false;
  const colour = style.webkitTextFillColor;
  if (standsOut(colour, ink.backdrop) || showsAgainst(style.textShadow, ink.backdrop) || style.webkitTextStrokeWidth !== "0px")
    return true;
  if (channelsOf(colour)[3] >= MIN_ALPHA) return hasBehind(element, colour);
  // A gradient shows through the letters; a PDF viewer lays them over its canvas.
  return !!closestOf(element, (at) => styleOf(at).backgroundClip.includes("text")) || hasBehind(element, "");
}

/** @param {DOMRect} a @param {DOMRect} b */
const overlap = (a, b) => a.left < b.right - 2 && a.right > b.left + 2 && a.top < b.bottom - 2 && a.bottom > b.top + 2;

/**
 * Whether anything but its ancestors' colour may be painted behind an element.
 * @param {Element} element
 * @param {string} colour what it would have to differ from; with "", only a canvas counts
 */
function hasBehind(element, colour) {
  let box = boxOf(element);
  /** @param {CSSStyleDeclaration} style */
  const paints = (style) => showsAgainst(style.backgroundImage, colour) || standsOut(style.backgroundColor, colour);
  /** @param {Element} at */
  const isPainted = (at) =>
    paints(styleOf(at)) ||
    (tagOf(at) === "table" && selectIn(at, "col, colgroup").some((column) => paints(styleOf(column)))) ||
    ["::before", "::after"].some((pseudo) => styleOf(at, pseudo).content !== "none" && paints(styleOf(at, pseudo)));
  /** @param {Element} parent @param {Element | null} skipped @returns {boolean} */
  const holdsPicture = (parent, skipped) => {
    let child = firstChildOf(shadowOf(parent) ?? parent);
    for (let left = 2 * MAX_SIBLINGS; child && left > 0; child = nextSiblingOf(child), left--) {
      if (!isElement(child) || child === skipped || (parent === element && styleOf(child).position === "static")) continue;
      const own = boxOf(child);
      const isBehind = overlap(own, box);
      if (isBehind && (colour ? matchesCSS(child, "img,video,canvas,svg,iframe") || isPainted(child) : tagOf(child) === "canvas"))
        return true;
      if ((isBehind || (!own.height && styleOf(child).display !== "none")) && holdsPicture(child, null)) return true;
    }
    return false;
  };
  for (let at = /** @type {Element | null} */ (element), inner = null; at; inner = at, at = outerOf(at)) {
    if (isFrame(at)) box = boxOf(at);
    const { backgroundColor, filter, mixBlendMode, boxShadow } = styleOf(at);
    if (holdsPicture(at, inner)) return true;
    if (colour && (isPainted(at) || filter !== "none" || mixBlendMode !== "normal" || boxShadow.includes("inset"))) return true;
    // Text that hangs out of a box has what lies around that box behind it.
    if (channelsOf(backgroundColor)[3] > 1 - MIN_ALPHA && overlap(boxOf(at), box)) break;
  }
  return false;
}
