// Dragging, a step to a frame: by the mouse, until the browser would turn it into drag and drop.

import { activatedBy } from "../aria/controls.js";
import { running } from "../change/change.js";
import { nextFrame } from "../change/pace.js";
import { Fault } from "../core/fault.js";
import { DRAG_HOLD_MS, DRAG_MOVE_MS } from "../core/timing.js";
import { elementAt, fromTop, toTop } from "../dom/geometry.js";
import { documentElementOf, documentOf, isAttached, rawTextOf, styleOf } from "../dom/nodes.js";
import { closestOf, frameDocumentOf, isWithin } from "../dom/tree.js";
import { fireAt, movePointer, pressPointer, releasePointer } from "./mouse.js";
import { focusAt } from "./pointer.js";

/** @import { Point } from "../dom/geometry.js" */
/** @import { Aim } from "./aim.js" */

/** The first moves, in pixels. Libraries lift an item once the pointer has gone 1 to 10, and some lose that much. */
const LIFT_MOVES = [2, 6, 12];
/** Where drag and drop begins. */
const TRANSFER_MOVE = 6;
/** The later ones, as parts of the way. */
const TRAVEL_MOVES = [0.35, 0.7, 0.95];
const MAX_LAST_MOVES = 10;

/** What lies at a point of the top viewport, in an element's document. @param {Element} element @param {Point} point @returns {Aim} */
function aimIn(element, point) {
  const local = fromTop(element, point);
  const [x, y, owner] = [Math.round(local.x), Math.round(local.y), documentOf(element)];
  return { x, y, hit: elementAt(owner, x, y) ?? documentElementOf(owner) };
}

/** The same in whichever frame lies there. @param {Point} point @param {Document} [owner] @returns {Aim} */
export function aimAnywhere(point, owner = document) {
  const aim = aimIn(documentElementOf(owner), point);
  const inner = frameDocumentOf(aim.hit);
  return inner ? aimAnywhere(point, inner) : aim;
}

/** The browser's half of drag and drop. */
export class Transfer {
  data = new DataTransfer();
  /** @type {Aim | null} */
  over = null;
  accepted = false;
  /** The page has asked for the data that was dropped. */
  taken = false;

  /** @param {Aim} [source] none for what comes from outside the page */
  constructor(source) {
    this.source = source;
    // One that script has made ignores what is written to these.
    for (const [name, value] of Object.entries({ dropEffect: "none", effectAllowed: "uninitialized" }))
      Object.defineProperty(this.data, name, { value, writable: true });
    const { href, src } = /** @type {any} */ (source?.hit ?? {});
    for (const type of href || src ? ["text/uri-list", "text/plain"] : []) this.data.setData(type, href || src);
  }

  /** @param {Aim} aim @param {string} type @param {Element} [relatedTarget] */
  fire(aim, type, relatedTarget) {
    return fireAt(aim, "DragEvent", type, { dataTransfer: this.data, relatedTarget, buttons: /drop|end/.test(type) ? 0 : 1 });
  }

  /** @param {Aim} aim */
  move(aim) {
    const { data, over } = this;
    if (this.source) this.fire({ ...aim, hit: this.source.hit }, "drag");
    data.dropEffect = /** @type {any} */ (/none|copy|link|move/.exec(data.effectAllowed)?.[0] ?? "copy");
    if (over?.hit !== aim.hit) {
      this.fire(aim, "dragenter", over?.hit);
      if (over) this.fire({ ...aim, hit: over.hit }, "dragleave", aim.hit);
    }
    this.over = aim;
    this.accepted = !this.fire(aim, "dragover") && data.dropEffect !== "none";
  }

  /** @param {boolean} drops */
  end(drops) {
    const { data, over } = this;
    this.accepted &&= drops;
    if (!this.accepted) data.dropEffect = "none";
    const { getData } = data;
    data.getData = (type) => {
      this.taken = this.accepted;
      return getData.call(data, type);
    };
    if (over) this.fire(over, this.accepted ? "drop" : "dragleave");
    if (this.source) this.fire({ ...(over ?? this.source), hit: this.source.hit }, "dragend");
  }
}

/** Begins drag and drop, if the pressed element takes part in it by now. @param {Aim} from */
function startTransfer(from) {
  const hit = closestOf(from.hit, (at) => {
    const style = styleOf(at).getPropertyValue("-webkit-user-drag");
    return style === "element" || (style !== "none" && /** @type {HTMLElement} */ (at).draggable === true);
  });
  const transfer = hit && new Transfer({ ...from, hit });
  if (!transfer?.source || !transfer.fire(transfer.source, "dragstart")) return null;
  releasePointer(from, 0);
  return transfer;
}

/**
 * Presses, moves and releases, in a change that has begun. If the change is cut
 * short, the pointer goes back and lets go where it started.
 * @param {Aim} from
 * @param {(lifted: boolean) => Point} goal in the top viewport; asked again at each move once the item is lifted
 * @returns {Generator<undefined, Transfer | null, void>}
 */
export function* dragPointer(from, goal) {
  const { watch } = /** @type {NonNullable<typeof running>} */ (running);
  const start = toTop(from.hit, from);
  // The pressed element may be redrawn; its document stays.
  const page = documentElementOf(documentOf(from.hit));
  let end = goal(false);
  /** @param {number} part */
  const along = (part) => ({ x: start.x + (end.x - start.x) * part, y: start.y + (end.y - start.y) * part });
  const length = () => Math.hypot(end.x - start.x, end.y - start.y);
  movePointer(from);
  yield* nextFrame(DRAG_MOVE_MS);
  const pressed = isAttached(from.hit) ? from : aimIn(page, start);
  if (rawTextOf(pressed.hit) !== rawTextOf(from.hit))
    throw new Fault("not_verified", "the page replaced the target as the pointer arrived, so it was not dragged");
  const allowed = pressPointer(pressed);
  if (allowed) focusAt(pressed);
  let transfer = /** @type {Transfer | null} */ (null);
  let isDown = true;
  watch.undo.push(() => isDown && (transfer ? transfer.end(false) : movePointer(aimIn(page, start))));
  /** @param {number} part */
  const moveTo = (part) => (transfer ? transfer.move(aimAnywhere(along(part))) : movePointer(aimIn(page, along(part))));
  yield* nextFrame(DRAG_HOLD_MS);
  for (const pixels of LIFT_MOVES) {
    moveTo(Math.min(pixels / length(), 1));
    if (pixels === TRANSFER_MOVE && allowed) transfer = startTransfer(pressed);
    yield* nextFrame(DRAG_MOVE_MS);
  }
  for (const part of TRAVEL_MOVES) {
    end = goal(true);
    if (part * length() <= Math.max(...LIFT_MOVES)) continue;
    moveTo(part);
    yield* nextFrame(DRAG_MOVE_MS);
  }
  // Libraries act on the move before the last. Near an edge they also scroll, and the pointer follows until that stops.
  for (let move = 0; move < MAX_LAST_MOVES; move++) {
    const { x, y } = end;
    end = goal(true);
    moveTo(1);
    if (move > 1 && end.x === x && end.y === y) break;
    yield* nextFrame(move === 1 ? DRAG_HOLD_MS : DRAG_MOVE_MS);
  }
  isDown = false;
  if (transfer) {
    transfer.end(true);
  } else {
    const at = aimIn(page, end);
    const shared = closestOf(pressed.hit, (around) => isWithin(at.hit, around));
    releasePointer(at);
    // Libraries wait for this click, to swallow it. It must not work a control.
    if (shared && !activatedBy(shared)) fireAt({ ...at, hit: shared }, "PointerEvent", "click", { detail: 1 });
  }
  watch.awaitFrame();
  return transfer;
}
