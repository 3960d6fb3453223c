// Going through a page one view after another, so that strips of the views add
// up to all of it: its scrolling panes too, and nothing hidden by what floats.

import { viewport } from "../core/builtins.js";
import { WORK_LEASE_MS } from "../core/timing.js";
import { nativeScroller, nativeScrollIntoView, pageBoxOf } from "../dom/geometry.js";
import { bodyOf, documentElementOf, documentOf, rawTextOf, styleOf, tagOf } from "../dom/nodes.js";
import { ancestorsOf, frameDocumentOf, isWithin, selectDeep } from "../dom/tree.js";
import { hasArea } from "../dom/visibility.js";
import { isForeignFrame } from "../gate/embedded.js";
import { walkDrawn } from "../locate/drawn.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";
import { offsetOf, overflows } from "./lists.js";
import { scrollNow } from "./sweep.js";

/** A part of the top viewport. @typedef {{left: number, right: number, top: number, bottom: number}} Area */
/** A box that scrolls. For a frame, the scroller is its document's. @typedef {{box: Element, scroller: Element}} Pane */
/** With `only`, the strip is of those floating elements. @typedef {Area & {only?: Element[]}} Strip */

/** In pixels. Less overflow than this is a margin or a shadow. */
const MIN_OVERFLOW = 8;
/** In views. A feed that has grown by more is taken to be endless. */
const MAX_GROWTH = 20;

/** @param {Area} a @param {Area} b @returns {Area} */
export function common(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

/** @param {Element} element @returns {Area} */
export function areaOf(element) {
  const { x, y, width, height } = pageBoxOf(element);
  return { left: x, top: y, right: x + width, bottom: y + height };
}

/** The area without borders and scroll bars. @param {Pane} pane @returns {Area} */
function innerAreaOf({ box, scroller }) {
  if (box === documentElementOf(document)) {
    const { width, height } = viewport();
    return { left: 0, top: 0, right: Math.min(width, scroller.clientWidth), bottom: Math.min(height, scroller.clientHeight) };
  }
  const outer = areaOf(box);
  const [left, top] = [outer.left + box.clientLeft, outer.top + box.clientTop];
  return { left, top, right: left + scroller.clientWidth, bottom: top + scroller.clientHeight };
}

/** @param {Element} element @returns {Pane | undefined} */
function paneOf(element) {
  const inner = frameDocumentOf(element);
  const scroller = inner ? nativeScroller(inner) : element;
  if (!scroller || (!inner && element === nativeScroller(documentOf(element))) || !overflows(scroller)) return undefined;
  const style = styleOf(element);
  // A box that hides its overflow is a pane only if it is large, and a body's overflow is the viewport's.
  if (!inner && style.overflowY === "hidden" && element.clientHeight < viewport().height / 2) return undefined;
  if (!inner && !canScroll(element)) return undefined;
  return scroller.scrollHeight - scroller.clientHeight >= MIN_OVERFLOW ? { box: element, scroller } : undefined;
}

/** @param {Element} element */
function canScroll(element) {
  return tagOf(element) !== "body" || styleOf(documentElementOf(documentOf(element))).overflowY !== "visible";
}

export class Tour {
  /** What the strips lack: wide, frame, field, stuck or endless. @type {Set<string>} */
  lacks = new Set();
  /** @type {Map<Element, Pane>} */
  panes = new Map();
  /** @type {Animation[]} */
  effects = [];
  /** The floating elements that are out of the view now. @type {Set<Element>} */
  lifted = new Set();
  views = 0;

  /** @param {Element} [target] only this element */
  constructor(target) {
    const root = documentElementOf(document);
    this.target = target;
    /** @type {Pane} */
    this.page = { box: root, scroller: nativeScroller(document) ?? root };
    this.panes.set(root, this.page);
    walkDrawn(bodyOf(document), {
      enter: ({ element, shown }) => {
        const isOurs = !target || isWithin(element, target);
        const pane = shown && (isOurs || isWithin(target ?? null, element)) && paneOf(element);
        if (pane && !sensitiveKindOf(element) && !/^(textarea|select)$/.test(tagOf(element))) this.panes.set(element, pane);
        if (shown && isOurs) this.noteLacks(element, !!pane);
        return true;
      },
    });
    const scrollers = [...this.panes.values()].map(({ scroller }) => scroller);
    this.places = scrollers.map((scroller) => ({ scroller, top: scroller.scrollTop, left: scroller.scrollLeft }));
  }

  /** @param {Element} element @param {boolean} isPane */
  noteLacks(element, isPane) {
    const inner = frameDocumentOf(element);
    const across = inner ? nativeScroller(inner) : /auto|scroll/.test(styleOf(element).overflowX) && element;
    if (across && across.scrollWidth - across.clientWidth >= MIN_OVERFLOW && tagOf(element) !== "input") this.lacks.add("wide");
    if (isPane && tagOf(element) === "textarea") this.lacks.add("field");
    if (isForeignFrame(element) && element.clientHeight > MIN_OVERFLOW && element.clientWidth > MIN_OVERFLOW)
      this.lacks.add("frame");
  }

  /** @param {Element} element @returns {Pane} the one that scrolls it */
  paneAround(element) {
    const box = ancestorsOf(element).find((at) => this.panes.has(at));
    return (box && this.panes.get(box)) || this.page;
  }

  /** The part of a pane that is in view. @param {Pane} pane @returns {Area} */
  viewOf(pane) {
    const own = innerAreaOf(pane);
    return pane === this.page ? own : common(own, this.viewOf(this.paneAround(pane.box)));
  }

  /** @returns {Generator<Strip, void, void>} */
  *strips() {
    const { target, page } = this;
    for (const { scroller } of this.places) scrollNow(scroller, { top: scroller.scrollTop - offsetOf(scroller), left: 0 });
    if (target) {
      nativeScrollIntoView(target, { block: "start", inline: "start", behavior: "instant" });
      this.arrange(target);
      const pane = this.paneAround(target);
      const [area, view] = [areaOf(target), this.viewOf(pane)];
      if (area.right - view.right >= MIN_OVERFLOW) this.lacks.add("wide");
      const from = Math.max(this.offsetIn(pane, area.top), 0);
      const end = () => Math.min(this.offsetIn(pane, areaOf(target).bottom), pane.scroller.scrollHeight);
      return yield* this.through(pane, from, end, area);
    }
    const isLocked = [page.box, bodyOf(document)].some((at) => /hidden|clip/.test(styleOf(at).overflowX));
    if (!isLocked && page.scroller.scrollWidth - page.scroller.clientWidth >= MIN_OVERFLOW) this.lacks.add("wide");
    // What floats over the content comes after it, in a strip of its own.
    const covers = this.covers();
    yield* this.through(page, 0, () => page.scroller.scrollHeight);
    for (const cover of covers.filter((at) => /\S/.test(rawTextOf(at)))) {
      this.arrange(cover);
      const area = common(areaOf(cover), this.viewOf(page));
      if (area.bottom - area.top < 1 || area.right - area.left < 1) continue;
      yield { ...area, only: [cover] };
      for (const pane of this.panes.values())
        if (isWithin(pane.box, cover) && this.paneAround(pane.box) === page) yield* this.rest(pane, [cover]);
    }
  }

  /** From a height in the viewport to one in a pane's content. @param {Pane} pane @param {number} y */
  offsetIn(pane, y) {
    return y - innerAreaOf(pane).top + offsetOf(pane.scroller);
  }

  /**
   * Yields a pane's content between two offsets. The rest of a wide pane inside it follows that pane's first view, and that
   * of a narrow one comes last, so as not to break the text beside it.
   * @param {Pane} pane @param {number} done @param {() => number} end
   * @param {Area} [sides] bounds the strips' width @param {Element[]} [only]
   * @returns {Generator<Strip, void, void>}
   */
  *through(pane, done, end, sides, only) {
    const { scroller } = pane;
    const covers = pane === this.page ? this.covers() : [];
    const inner = [...this.panes.values()]
      .filter(({ box }) => box !== this.page.box && this.paneAround(box) === pane && (!this.target || isWithin(box, this.target)))
      .filter(({ box }) => !covers.some((cover) => isWithin(box, cover)) || !!this.target)
      .sort((a, b) => innerAreaOf(a).bottom - innerAreaOf(b).bottom);
    const width = sides ? sides.right - sides.left : scroller.clientWidth;
    const wide = inner.filter(({ scroller }) => scroller.clientWidth >= width / 2);
    const narrow = inner.filter((other) => !wide.includes(other));
    const limit = end() + MAX_GROWTH * viewport().height;
    const stop = () => Math.min(end(), wide.length ? this.offsetIn(pane, innerAreaOf(wide[0]).bottom) : Infinity);
    while (end() - done >= 1 || wide.length) {
      if (wide.length && stop() - done < 1) {
        yield* this.rest(/** @type {Pane} */ (wide.shift()), only);
        continue;
      }
      if (done > limit) return void this.lacks.add("endless");
      scrollNow(scroller, { top: scroller.scrollTop + done - this.offsetIn(pane, this.viewOf(pane).top) });
      this.arrange(this.target ?? pane.box);
      const view = this.viewOf(pane);
      const top = view.top + done - this.offsetIn(pane, view.top);
      const bottom = Math.min(view.bottom, top + stop() - done);
      if (top < view.top - 1 || bottom - top < 1) {
        if (end() - done >= MIN_OVERFLOW) this.lacks.add("stuck");
        break;
      }
      yield { ...(sides ? common(view, sides) : view), top: Math.max(top, view.top), bottom, only };
      done += bottom - top;
    }
    for (const other of [...wide, ...narrow]) yield* this.rest(other, only);
  }

  /** Yields what a pane did not show at first. @param {Pane} pane @param {Element[]} [only] @returns {Generator<Strip, void, void>} */
  *rest(pane, only) {
    for (let at = pane; at !== this.page; at = this.paneAround(at.box)) {
      const outer = this.paneAround(at.box);
      const [own, view] = [innerAreaOf(pane), innerAreaOf(outer)];
      if (own.top < view.top || own.bottom > view.bottom)
        scrollNow(outer.scroller, { top: outer.scroller.scrollTop + own.bottom - view.bottom });
    }
    yield* this.through(pane, pane.scroller.clientHeight, () => pane.scroller.scrollHeight, undefined, only);
  }

  /** The fixed elements, but for backgrounds. @param {Element[]} [all] */
  floating(all = selectDeep(document, "*")) {
    const fixed = all.filter((at) => {
      const style = styleOf(at);
      return style.position === "fixed" && !(Number(style.zIndex) < 0) && style.visibility === "visible" && hasArea(at);
    });
    // In a document that does not scroll they are its layout.
    return fixed.filter((at) => {
      const scroller = nativeScroller(documentOf(at));
      return scroller && scroller.scrollHeight - scroller.clientHeight >= MIN_OVERFLOW;
    });
  }

  /** The floating elements that a page keeps no room for, as it does for a bar at its top or side. @param {Element[]} [floating] */
  covers(floating = this.floating()) {
    const { width, height } = viewport();
    const covers = floating.filter((at) => {
      const { left, right, top, bottom } = areaOf(at);
      return bottom > height / 4 && !(bottom - top > height / 2 && right - left < width / 3);
    });
    return covers.filter((cover) => !covers.some((outer) => outer !== cover && isWithin(cover, outer)));
  }

  /**
   * Keeps sticky elements in their own places, and floating ones out of the way of an element. Animations do that without
   * touching the DOM.
   * @param {Element} subject
   */
  arrange(subject) {
    this.dropEffects();
    const all = selectDeep(document, "*");
    const floating = this.floating(all);
    const isFirst = !this.target && !this.views++;
    this.lifted = new Set((isFirst ? this.covers(floating) : floating).filter((at) => !isWithin(subject, at)));
    for (const at of this.lifted) if (isWithin(at, subject) && subject !== this.page.box) this.lifted.delete(at);
    /** @param {Element} element @param {Keyframe} style */
    const hold = (element, style) => this.effects.push(element.animate([style, style], WORK_LEASE_MS));
    for (const element of this.lifted) hold(element, { opacity: 0 });
    for (const element of all)
      if (styleOf(element).position === "sticky") hold(element, { top: "-999999px", bottom: "-999999px" });
  }

  dropEffects() {
    for (const effect of this.effects.splice(0)) effect.cancel();
  }

  /** Leaves the page as it was. */
  end() {
    this.dropEffects();
    for (const { scroller, top, left } of this.places) scrollNow(scroller, { top, left });
  }
}
