// Dragging to a target or by an offset, and checking that something moved.

import { begin, change } from "../change/change.js";
import { Reaction } from "../change/reaction.js";
import { Fault, ignoreErrors } from "../core/fault.js";
import { drawnBoxOf, toTop } from "../dom/geometry.js";
import { documentElementOf, documentOf, isAttached, isSelect, nativeClosest, rawTextOf, tagOf } from "../dom/nodes.js";
import { ancestorsOf, isWithin, parentOf } from "../dom/tree.js";
import { aimAt, hitAt, requireUsable } from "../input/aim.js";
import { dragPointer } from "../input/drag.js";
import { holdingKeys } from "../input/keyboard.js";
import { refuseGuardedClick } from "../input/pointer.js";
import { hitsElement } from "../input/surfaces.js";
import { ROW_SELECTOR } from "../locate/records.js";
import { findOne } from "../locate/targets.js";
import { describe } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */
/** @import { Point } from "../dom/geometry.js" */

/** How far these panes are scrolled, together. @param {Element[]} panes @returns {Point} */
function scrollOf(panes) {
  return { x: panes.reduce((sum, at) => sum + at.scrollLeft, 0), y: panes.reduce((sum, at) => sum + at.scrollTop, 0) };
}

/** Its box as if nothing were scrolled. @param {Element} element @param {boolean} withScroll and then how far that is */
function placeOf(element, withScroll) {
  const { x, y, width, height } = drawnBoxOf(element);
  const scroll = scrollOf(ancestorsOf(element));
  const scrolls = withScroll ? [scroll.x + element.scrollLeft, scroll.y + element.scrollTop] : [];
  return [x + scroll.x, y + scroll.y, width, height, ...scrolls];
}

/** @param {Element} element */
const pixelsOf = (element) =>
  tagOf(element) === "canvas" && ignoreErrors(() => /** @type {HTMLCanvasElement} */ (element).toDataURL());

/**
 * Finds the point to drop at. It follows the destination until the item is lifted, which may
 * shift the page; then only the scrolling, since a sortable list moves the destination aside.
 * @param {Element} destination
 * @param {Point | null} at
 * @returns {(lifted: boolean) => Point}
 */
function goalIn(destination, at) {
  const aim = aimAt(destination, at, true);
  const first = drawnBoxOf(destination);
  const page = documentElementOf(documentOf(destination));
  const panes = ancestorsOf(destination).filter((pane) => documentOf(pane) === documentOf(page));
  let [point, scroll] = [{ x: aim.x, y: aim.y }, scrollOf(panes)];
  let [isShown, isFixed] = [true, false];
  return (lifted) => {
    // What is being dragged may cover the destination, which is no fault.
    if (lifted && !isFixed && !isShown) ignoreErrors(() => aimAt(destination, at, true));
    const [box, scrolled] = [drawnBoxOf(destination), scrollOf(panes)];
    if (!isFixed && (box.width || box.height)) point = { x: aim.x + box.x - first.x, y: aim.y + box.y - first.y };
    else point = { x: point.x + scroll.x - scrolled.x, y: point.y + scroll.y - scrolled.y };
    [scroll, isFixed] = [scrolled, lifted];
    const hit = lifted ? null : hitAt(destination, point);
    isShown = !!hit && hitsElement(hit, destination);
    return toTop(page, point);
  };
}

const MAX_BIN_NAME = 30;

/** @type {Operations} */
export const operations = {
  drag: change(function* ({ from, to, at, by, grab, keys }, request) {
    const source = findOne(request, from);
    const destination = by ? source : findOne(request, to);
    requireUsable(source);
    const goal = by ? () => ({ x: start.x + by.x, y: start.y + by.y }) : goalIn(destination, at);
    const aim = aimAt(source, grab);
    if (isSelect(aim.hit)) refuseGuardedClick(aim.hit);
    const start = toTop(source, aim);
    const { watch } = begin(source);
    watch.cover(destination);
    // A drop on "Trash" has that name's risk. Another item of the list is only a place, and a column of cards has no name.
    const [dragged, other] = [source, destination].map((at) => nativeClosest(at, `${ROW_SELECTOR}, [draggable=true]`));
    const isItem = !!dragged && !!other && parentOf(dragged) === parentOf(other);
    if (!by && !isItem && rawTextOf(destination).trim().length <= MAX_BIN_NAME) begin(destination);
    const reaction = new Reaction(watch, [source, destination]);
    const parts = [source, aim.hit];
    // Scrolling is all that some drags by an offset are for.
    const [places, pixels] = [parts.map((part) => placeOf(part, by)), pixelsOf(aim.hit)];
    const transfer = yield* reaction.runSteps(holdingKeys(keys, dragPointer(aim, goal)));
    yield {};

    if (watch.isLeaving() || transfer?.taken || reaction.requested || pixelsOf(aim.hit) !== pixels) return {};
    const moved = parts.some(
      (part, index) => isAttached(part) && placeOf(part, by).some((value, side) => Math.abs(value - places[index][side]) >= 1),
    );
    // A library leaves styles on what it has lifted and put back, so that is measured instead.
    const changed = reaction.changed((node) => isWithin(aim.hit, /** @type {Element} */ (node)) && !("ownerSVGElement" in node));
    if ((moved || changed.length) && (yield* reaction.explains(moved ? [...reaction.caused] : changed))) return {};
    if (transfer && !transfer.accepted)
      throw new Fault("not_verified", `${by ? "the page" : describe(destination)} does not accept the drop`);
    throw new Fault(
      "not_verified",
      `${describe(source)} was dragged and released, and nothing was seen to move`,
      "drag it by its handle, or choose the points with --grab and --at; `safari screenshot` shows a canvas",
    );
  }),
};
