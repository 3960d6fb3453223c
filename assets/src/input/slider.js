// Sliders and spinbuttons that a page draws itself.

import { isValueControl } from "../aria/controls.js";
import { roleOf } from "../aria/roles.js";
import { begin } from "../change/change.js";
import { now } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { OVERTIME_MS } from "../core/timing.js";
import { toTop } from "../dom/geometry.js";
import { attr, boxOf } from "../dom/nodes.js";
import { closestOf } from "../dom/tree.js";
import { describe, refuseSensitive } from "../secrets/shown.js";
import { aimAt } from "./aim.js";
import { dragPointer } from "./drag.js";
import { requireWritable, surfaceOf, unreachableValue } from "./editing.js";
import { hasFocus, moveFocus } from "./focus.js";
import { pressKey } from "./keyboard.js";
import { trackControl } from "./readback.js";

/** @import { Setting } from "./readback.js" */

/** Further than this, the thumb is dragged first. */
const MAX_KEY_STEPS = 12;
const MAX_DRAGS = 4;

/** @param {Element} element */
export function isDrawnSlider(element) {
  return /^(slider|spinbutton)$/.test(roleOf(element)) && !isValueControl(element);
}

/** @param {Element} element @param {string} text @returns {Setting} */
export function* setSlider(element, text) {
  const slider = trackControl(element);
  /** @param {string} name */
  const read = (name) => Number.parseFloat(attr(slider(), `aria-value${name}`) ?? "");
  const [wanted, start, min, max] = [text.trim() ? Number(text) : Number.NaN, read("now"), read("min"), read("max")];
  if (!Number.isFinite(wanted)) throw new Fault("usage", `${describe(element)} takes a number`, "write it like 70");
  refuseSensitive(element);
  requireWritable(element);
  if (wanted < min || wanted > max) throw unreachableValue(element, wanted < min ? min : max);
  const deadline = begin(element).deadline + OVERTIME_MS;
  const isUpright = attr(element, "aria-orientation") === "vertical";
  const isSlider = roleOf(element) === "slider";
  const keys = isSlider && !isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowDown", "ArrowUp"];
  /** Steps such as 0.1 add up to a little more or less. @param {number} goal */
  const gapTo = (goal) => Number((goal - read("now")).toFixed(9));

  /** @param {string} key @param {number} [times] @returns {Generator<undefined, number, void>} how far it moved */
  function* press(key, times = 1) {
    const from = read("now");
    moveFocus(slider());
    for (let count = 0; count < times && hasFocus(slider()); count++) pressKey({ key });
    yield;
    return -gapTo(from);
  }

  /** @param {number} goal @returns {Generator<undefined, void, void>} */
  function* drag(goal) {
    /** @param {Element} at */
    const lengthOf = (at) => boxOf(at)[isUpright ? "height" : "width"];
    const track = closestOf(slider(), (at) => lengthOf(at) > 60);
    let pixelsPerUnit = ((track ? lengthOf(track) : 0) / (max - min || 100)) * (isUpright ? -1 : 1);
    // Where the slider is the whole track, a press sets the value at that point.
    let along = track === slider() ? (goal - ((min + max) / 2 || 50)) * pixelsPerUnit : 0;
    for (let round = 0; round < MAX_DRAGS && gapTo(goal); round++) {
      const from = read("now");
      if (track !== slider()) along = gapTo(goal) * pixelsPerUnit;
      else if (round) along += gapTo(goal) * pixelsPerUnit;
      const aim = aimAt(surfaceOf(slider()));
      const { x, y } = toTop(slider(), aim);
      yield* dragPointer(aim, () => (isUpright ? { x, y: y + along } : { x: x + along, y }));
      yield;
      if (!gapTo(from) || Math.abs(gapTo(goal)) <= MAX_KEY_STEPS * step) return;
      if (track !== slider()) pixelsPerUnit = along / -gapTo(from);
    }
  }

  /** What one arrow key does; 0 if keys do nothing. */
  let step = 0;
  /** @param {number} goal @returns {Generator<undefined, void, void>} */
  function* moveTo(goal) {
    // An empty spinbutton gets its first value from a key.
    if (Number.isNaN(read("now"))) yield* press(keys[1]);
    /** @param {number} [times] */
    const pressTowards = (times) => press(keys[Number(gapTo(goal) > 0)], times);
    for (let turn = 0; !step && turn < 2 && gapTo(goal); turn++) {
      const direction = Math.sign(gapTo(goal));
      const moved = yield* pressTowards();
      // It may run from right to left.
      if (moved * direction <= 0) keys.reverse();
      step = Math.abs(moved);
    }
    if (isSlider && Math.abs(gapTo(goal)) > MAX_KEY_STEPS * step) yield* drag(goal);
    // Some sliders count each of many keys, and others only one between two redraws.
    for (let gap = Math.abs(gapTo(goal)); step && gap && now() < deadline; ) {
      yield* pressTowards(Math.min(Math.ceil(gap / step / 2), 200));
      if (!(Math.abs(gapTo(goal)) < gap)) break;
      gap = Math.abs(gapTo(goal));
    }
  }

  yield* moveTo(wanted);
  const reached = read("now");
  if (gapTo(wanted) !== 0) yield* moveTo(start);
  return () => {
    if (gapTo(wanted) === 0) return;
    throw new Fault(
      "not_verified",
      `${describe(slider())} went to ${reached}, and is now at ${read("now")}`,
      "give a value that it can stop at",
    );
  };
}
