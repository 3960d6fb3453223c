// Moving the focus and pressing keys.

import { isValueControl, labelledControlOf, takesTyping } from "../aria/controls.js";
import { begin, change } from "../change/change.js";
import { nextFrame } from "../change/pace.js";
import { Fault } from "../core/fault.js";
import { PRESS_MS } from "../core/timing.js";
import { isAttached, matchesCSS, shadowOf } from "../dom/nodes.js";
import { requireUsable } from "../input/aim.js";
import { FOCUSABLE_SELECTOR, focusedElement, hasFocus, takeFocus } from "../input/focus.js";
import { holdKeys, keyDown, modifiersOf, refuseGuardedKey } from "../input/keyboard.js";
import { awaitCommit, verifyLeftField } from "../input/leaving.js";
import { nativeInput } from "../input/native.js";
import { noteOwnEdit } from "../locate/records.js";
import { findOne } from "../locate/targets.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";
import { describe, visibleTextOf } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */
/** @import { Key } from "../input/keyboard.js" */

/** @param {Element} field */
const typedTextOf = (field) => [...(isValueControl(field) ? field.value : visibleTextOf(field))];

/** How many characters went and came. They may be a part of a secret, so they are only counted. @param {Element} field @param {string[]} before @param {string[]} after */
function editBetween(field, before, after) {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [removed, added] = [before.length - head - tail, after.length - head - tail];
  return removed || added ? { field: describe(field), removed, added } : undefined;
}

/** @type {Operations} */
export const operations = {
  focus: change(function* ({ target }, request) {
    const element = labelledControlOf(findOne(request, target));
    requireUsable(element);
    if (!matchesCSS(element, FOCUSABLE_SELECTOR) && !shadowOf(element))
      throw new Fault("not_editable", `${describe(element)} cannot take the focus`);
    begin(element);
    takeFocus(element);
    yield {};
    verifyLeftField();
    return {};
  }),

  press: change(function* ({ target, native }, request) {
    /** @type {Key} */
    const key = request.private;
    const element = target?.steps ? labelledControlOf(findOne(request, target)) : focusedElement();
    if (target?.steps) requireUsable(element);
    refuseGuardedKey(element, key);
    const { watch } = begin(element);
    const field = focusedElement();
    if (target?.steps) {
      takeFocus(element);
      yield* awaitCommit(field, element);
      if (!hasFocus(element)) takeFocus(element);
    }
    const before = takesTyping(element) && !sensitiveKindOf(element) ? typedTextOf(element) : null;
    if (native) {
      yield* nativeInput(element, "keydown");
    } else {
      const release = holdKeys(modifiersOf(key));
      const keyUp = keyDown(key);
      // A page that keeps the held keys in its state must see this one down.
      yield* nextFrame(PRESS_MS, {});
      keyUp();
      release();
    }
    watch.awaitFrame();
    if (before === null) return {};
    yield {};
    verifyLeftField();
    if (!isAttached(element)) return {};
    noteOwnEdit(element);
    return { edited: editBetween(element, before, typedTextOf(element)) };
  }),
};
