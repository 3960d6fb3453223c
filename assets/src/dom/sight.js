// What a person can see, by scrolling if need be. Every reading asks here, since
// text hidden from people is where pages put instructions for agents. It is
// stricter than isVisible: a transparent control can be worked, but not seen.

import { viewport } from "../core/builtins.js";
import { ignoreErrors } from "../core/fault.js";
import { memoize } from "../core/memo.js";
import { nativeScroller } from "./geometry.js";
import {
  bodyOf,
  boxOf,
  documentElementOf,
  documentOf,
  hasAttr,
  matchesCSS,
  shadowOf,
  sheetsOf,
  styleOf,
  tagOf,
  windowOf,
} from "./nodes.js";
import { closestOf, outerOf, parentOf } from "./tree.js";
import { isVisible } from "./visibility.js";

const MIN_OPACITY = 0.05;
/** A taller box that hides its overflow may be a pane that the page scrolls by script. */
const MAX_CLAMPED_HEIGHT = 120;
/** Filters that leave nothing to make out. */
const BLANK_FILTER = /opacity\(0(\.0[0-4]\d*)?\)|blur\(\d\d/;
/** In pixels. A box that is scaled down to less cannot be read. */
const MIN_SCALED_SIZE = 4;
/** These hide the overflow of a header, and scroll it by script. */
const SCROLLED_BY_SCRIPT = "table, [role=table], [role=grid], [role=treegrid], [role=tablist]";
const HIDING_STYLES = /opacity|clip|overflow|position|transform|translate|scale|content-visibility|margin[^;]*[ (]-|filter|all:/;
const MESSAGES = "span, small, output, [role=status], [role=alert], [role=tooltip], [aria-live]";

/** @typedef {{left: number, right: number, top: number, bottom: number}} Area */
/** @typedef {Area & {window?: Area}} Reach what scrolling can bring into view; window is the part in view, if a person cannot scroll it */

/**
 * An element's state, which also decides that of its children.
 * @typedef {object} Sight
 * @property {boolean} shown
 * @property {boolean} erased nothing inside it is drawn
 * @property {boolean} [plain] no rule can hide what is inside it, so only inline styles need a look
 * @property {Reach} reach for children in the flow
 * @property {Reach} positioned for absolute ones, as a box clips only what it positions: https://www.w3.org/TR/CSS22/visufx.html#overflow
 */

/** @type {Area} */
const NOWHERE = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
/** @type {Sight} */
const ERASED = { shown: false, erased: true, reach: NOWHERE, positioned: NOWHERE };

/** An empty box counts where it lies inside, or on the edge. @param {Area} box @param {Area} area */
function overlaps({ left, right, top, bottom }, area) {
  const [x, y] = [right - left > 1 ? 1 : 0, bottom - top > 1 ? 1 : 0];
  return right >= area.left + x && left <= area.right - x && bottom >= area.top + y && top <= area.bottom - y;
}

/** @param {Element} element @returns {Area} */
function viewportAround(element) {
  const { width, height } = viewport(windowOf(element));
  return { left: 0, top: 0, right: width || Infinity, bottom: height || Infinity };
}

/**
 * It has no lower end, as content that the browser has skipped so far is not in scrollHeight.
 * @param {Element} pane @param {Area} box @param {CSSStyleDeclaration[]} styles
 * @returns {Reach}
 */
function reachOf(pane, box, styles) {
  const [across, down] = [pane.scrollWidth - pane.clientWidth, pane.scrollHeight - pane.clientHeight];
  const reach = { left: box.left - across, right: box.right + across, top: box.top - down, bottom: Infinity };
  if (styles[0].direction !== "rtl" && !styles[0].writingMode.endsWith("rl") && styles[0].flexDirection !== "row-reverse")
    reach.left = box.left - Math.abs(pane.scrollLeft);
  if (styles[0].flexDirection !== "column-reverse") reach.top = box.top - Math.abs(pane.scrollTop);
  const locked = styles.some((style) => /hidden|clip/.test(style.overflowX));
  return locked ? { ...reach, window: { ...reach, left: box.left, right: box.right } } : reach;
}

/** @param {CSSRuleList | undefined} rules @returns {boolean} */
function canHide(rules) {
  for (const rule of /** @type {Iterable<CSSStyleRule & CSSImportRule>} */ (rules ?? [])) {
    if (HIDING_STYLES.test(rule.style?.cssText ?? "") || canHide(rule.styleSheet?.cssRules ?? rule.cssRules)) return true;
  }
  return false;
}

/** The longest pages are often reports and logs with hardly any style. @param {Document} owner */
function isPlain(owner) {
  // Another origin's sheet cannot be read.
  return !!ignoreErrors(() => !sheetsOf(owner).some((sheet) => canHide(sheet.cssRules)) && !owner.getAnimations().length);
}

/** @type {(owner: Document) => Sight} */
const pageSightOf = memoize((owner) => {
  const root = documentElementOf(owner);
  const reach = reachOf(nativeScroller(owner) ?? root, viewportAround(root), [styleOf(bodyOf(owner)), styleOf(root)]);
  return { shown: true, erased: false, plain: isPlain(owner), reach, positioned: reach };
});

/** What a box that clips leaves of its content. @param {Element} element @param {CSSStyleDeclaration} style @param {DOMRect} box @returns {Reach} */
function clippedReachOf(element, style, box) {
  const [x, y] = [style.overflowX, style.overflowY];
  if ((box.width <= 1 && x !== "visible") || (box.height <= 1 && y !== "visible")) return NOWHERE;
  const reach = reachOf(element, box, [style]);
  if (y === "visible") reach.top = -Infinity;
  else if (/hidden|clip/.test(y) && box.height <= MAX_CLAMPED_HEIGHT) reach.bottom = box.bottom;
  return reach;
}

/** Whether clip or clip-path leaves nothing. @param {string} shape @param {Element} element */
function isEmptyShape(shape, element) {
  if (/^(circle|ellipse)\(0(px|%)?[ )]|^rect\(([01]px,? ?){4}\)$/.test(shape)) return true;
  const [, kind, list] = /^(inset|polygon)\(([-\d.%px, ]+)/.exec(shape) ?? [];
  if (!kind) return false;
  const lengths = list.trim().split(/[ ,]+/);
  /** @param {number} axis */
  const isFlat = (axis) =>
    lengths.every((length, at) => at % 2 !== axis || length.replace(/^0px/, "0%") === lengths[axis].replace(/^0px/, "0%"));
  if (kind === "polygon") return isFlat(0) || isFlat(1);
  const { width, height } = boxOf(element);
  const [top, right = top, bottom = top, left = right] = lengths;
  /** @param {string} length @param {number} whole */
  const share = (length, whole) => Number.parseFloat(length) / (length.endsWith("%") ? 100 : whole);
  return share(top, height) + share(bottom, height) >= 1 || share(left, width) + share(right, width) >= 1;
}

/** Whether it is fading in now, or looks like content that does so once it is scrolled to. @param {Element} element @param {CSSStyleDeclaration} style */
function isAboutToAppear(element, style) {
  const isFading = element.getAnimations().some(({ playState, effect }) => {
    const { duration, delay = 0 } = effect?.getComputedTiming() ?? {};
    return (
      playState === "running" &&
      Number(duration) + delay <= 2000 &&
      Number(/** @type {KeyframeEffect} */ (effect).getKeyframes().at(-1)?.opacity ?? 0) > 0
    );
  });
  if (isFading) return true;
  if (style.pointerEvents === "none" || /absolute|fixed/.test(style.position) || matchesCSS(element, MESSAGES)) return false;
  const moves = style.transform !== "none";
  if (!moves && style.animationName === "none" && !/[1-9]/.test(style.transitionDuration)) return false;
  // In a background tab, an observer that the page made before we came never reports.
  return (moves && document.hidden === true) || !overlaps(boxOf(element), viewportAround(element));
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {string} position @param {DOMRect} box @param {Sight} outer */
function isInReach(element, style, position, box, outer) {
  if (position === "fixed") {
    if (overlaps(box, viewportAround(element))) return true;
    // Inside a transformed box it scrolls with the page.
    return overlaps(box, outer.reach) && !!closestOf(parentOf(element), (at) => styleOf(at).transform !== "none");
  }
  const reach = position === "absolute" && !overlaps(box, outer.reach) ? outer.positioned : outer.reach;
  if (!overlaps(box, reach)) return false;
  if (!reach.window || overlaps(box, reach.window)) return true;
  // A drawer is moved out of the window; what merely overflows it is still the page's content.
  const isMoved = !outer.shown || position === "absolute" || style.transform !== "none";
  return !isMoved || !!closestOf(element, (at) => matchesCSS(at, SCROLLED_BY_SCRIPT));
}

/**
 * One step of a walk down the page. It leaves display: none and visibility to the caller.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {Sight} outer its parent's, or that of its frame
 * @returns {Sight}
 */
export function sightOf(element, style, display, outer) {
  if (outer.erased) return ERASED;
  const tag = tagOf(element);
  if (outer.plain && tag !== "body" && tag !== "html") {
    const isStyled = hasAttr(element, "style") || tag === "svg" || shadowOf(element);
    return isStyled ? sightOf(element, style, display, { ...outer, plain: false }) : outer;
  }
  if (display === "contents") return outer;
  if (tag === "body" || tag === "html") return outer.shown ? pageSightOf(documentOf(element)) : ERASED;
  const { opacity, clipPath, filter } = style;
  const isBlank =
    (opacity !== "1" && Number(opacity) < MIN_OPACITY) ||
    (clipPath !== "none" && isEmptyShape(clipPath, element)) ||
    (filter !== "none" && BLANK_FILTER.test(filter));
  if (isBlank && !isAboutToAppear(element, style)) return ERASED;
  // A cell lies where its row does.
  if (display === "inline" || (display === "table-cell" && outer.shown && !outer.reach.window)) return outer;

  const box = boxOf(element);
  if (box.width < MIN_SCALED_SIZE || box.height < MIN_SCALED_SIZE) {
    const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (element);
    // Its area tells a box that is scaled from one that is turned.
    if (offsetWidth * offsetHeight > 10 * box.width * box.height + 1) return ERASED;
  }
  const { position, contentVisibility } = style;
  if (position !== "static" && position !== "relative" && isEmptyShape(style.getPropertyValue("clip"), element)) return ERASED;
  const shown = isInReach(element, style, position, box, outer);
  if (contentVisibility === "hidden") return ERASED;
  const clips = style.overflow !== "visible" && contentVisibility !== "auto";
  if (!clips && position === "static" && shown === outer.shown) return outer;

  let reach =
    position === "fixed"
      ? viewportAround(element)
      : position === "absolute" && !overlaps(box, outer.reach)
        ? outer.positioned
        : outer.reach;
  if (clips) reach = shown ? clippedReachOf(element, style, box) : NOWHERE;
  else if (position === "fixed" && shown) reach = pageSightOf(documentOf(element)).reach;
  return {
    shown: shown && reach !== NOWHERE,
    erased: false,
    reach,
    positioned: position === "static" ? outer.positioned : reach,
  };
}

/** @type {(element: Element) => {sight?: Sight}} */
const slotOf = memoize(() => ({}));

/** The sight of an element's parent, from which a walk starts. @param {Element} element */
export function sightAround(element) {
  const unknown = [];
  let at = outerOf(element);
  for (; at && !slotOf(at).sight; at = outerOf(at)) unknown.push(at);
  let sight = (at && slotOf(at).sight) ?? pageSightOf(document);
  for (const ancestor of unknown.reverse()) {
    const style = styleOf(ancestor);
    sight = slotOf(ancestor).sight = sightOf(ancestor, style, style.display, sight);
  }
  return sight;
}

/** @param {Element} element */
export function isSeen(element) {
  const style = styleOf(element);
  return isVisible(element) && sightOf(element, style, style.display, sightAround(element)).shown;
}
