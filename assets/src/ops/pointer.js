// Clicking and hovering.

import { isControl } from "../aria/controls.js";
import { begin, change } from "../change/change.js";
import { Fault } from "../core/fault.js";
import { isClosedComponent } from "../dom/sealed.js";
import { closestOf } from "../dom/tree.js";
import { aimAt } from "../input/aim.js";
import { showHover } from "../input/hover.js";
import { holdingKeys } from "../input/keyboard.js";
import { movePointer } from "../input/mouse.js";
import { nativeClick, nativeMove } from "../input/native.js";
import { aimClick, clickInSteps } from "../input/pointer.js";
import { findOne } from "../locate/targets.js";
import { describe } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */

/** @type {Operations} */
export const operations = {
  click: change(function* ({ target, count, button, at, keys, native }, request) {
    const element = findOne(request, target);
    // Only the main button works a control.
    const aimNow = () => (button ? aimAt(element, at) : aimClick(element, at));
    const aim = aimNow();
    const { watch, changes } = begin(element);
    function* click() {
      if (native) return yield* nativeClick(element, aim);
      // The page has had time to answer the keys, and may have moved.
      const isSlow = !!(at || button || count > 1);
      const isSealed = isClosedComponent(aim.hit) && !closestOf(aim.hit, isControl);
      const clicked = yield* clickInSteps(element, keys.length ? aimNow() : aim, { count, button, isSlow });
      if (clicked && !isSealed) return;
      yield {};
      if (watch.isLeaving() || watch.requestsSeen || watch.popups().length || changes?.rows().length) return;
      if (!clicked) throw new Fault("not_verified", "the page replaced the target during the press, so it was not clicked");
      throw new Fault(
        "not_verified",
        `the click changed nothing that can be seen: ${describe(aim.hit)} may be a closed component, which script cannot reach into`,
        "if `safari screenshot` shows no effect, repeat it with --native",
      );
    }
    yield* holdingKeys(keys, click());
    return {};
  }),

  hover: change(function* ({ target, at, keys, native }, request) {
    const element = findOne(request, target);
    const aim = aimAt(element, at, true);
    const { watch } = begin(element);
    let styled = true;
    function* hover() {
      if (native) return yield* nativeMove(element, aim);
      styled = showHover(aim.hit);
      // A hand is never still, and some pages ignore the first move.
      movePointer({ ...aim, x: aim.x - 1 });
      movePointer(aim);
    }
    yield* holdingKeys(keys, hover());
    watch.awaitFrame();
    return { unreadStyles: !styled };
  }),
};
