// fill and type.

import { fieldValueOf, takesTyping } from "../aria/controls.js";
import { isCodeEditor, isEditor } from "../aria/editors.js";
import { begin, change, retry } from "../change/change.js";
import { now } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { EDITOR_REDRAW_MS, NATIVE_DELIVERY_MS } from "../core/timing.js";
import { isEditorRoot, isInput } from "../dom/nodes.js";
import { closestOf } from "../dom/tree.js";
import { editableOf, requireWritable, valueToHold } from "../input/editing.js";
import { pasteText, selectAll, wholeTextOf } from "../input/editor.js";
import { verifyLeftField } from "../input/leaving.js";
import { nativeInput } from "../input/native.js";
import { setAndVerify, trackControl, verifyText } from "../input/readback.js";
import { isDrawnSlider, setSlider } from "../input/slider.js";
import { typeText, writeText } from "../input/typing.js";
import { findOne } from "../locate/targets.js";
import { rememberEntered, secretNamesOf } from "../secrets/echoes.js";
import { secretControls } from "../secrets/sensitive.js";
import { describe, refuseSensitive, shownValueOf } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */

/** @type {Operations} */
export const operations = {
  fill: change(function* ({ target, append, native, secret }, request) {
    const found = findOne(request, target);
    const slider = closestOf(found, isDrawnSlider);
    if (slider && !append && !native && !secret) return yield* setAndVerify(setSlider(slider, request.private));
    const element = editableOf(found);
    refuseSensitive(element);
    requireWritable(element);
    const isRich = isEditor(element);
    if ((append || native) && !takesTyping(element))
      throw new Fault("not_editable", `${describe(element)} is not typed into`, "use `safari fill` without --native");
    let wanted = valueToHold(element, request.private, append && !isRich ? fieldValueOf(element) : "");
    const text = isInput(element) ? request.private.replace(/\r?\n$/, "") : request.private;
    const field = trackControl(element);
    const running = begin(element, { quiet: secret });
    if (secret) {
      secretControls.add(element);
      rememberEntered(text);
      running.secretNames.push(...secretNamesOf([element]));
    }
    running.written.add(element);
    /** The other text that it may end up with. */
    let spaced = wanted;
    if (append && !native && isCodeEditor(element)) {
      wanted = yield* pasteText(element, wanted, true);
    } else if (append || native) {
      const kept = append && isRich ? wholeTextOf(element) : "";
      // An editor's markup does not show whether it ended in a space.
      [wanted, spaced] = [kept + wanted, `${kept} ${wanted}`];
      selectAll(element, append);
      if (native) yield* nativeInput(element, "keydown");
      else typeText(element, text);
    } else {
      yield* writeText(field, wanted);
    }
    yield {};
    if (secret) secretControls.add(field());
    running.written.add(field());
    const result = yield* retry(
      () => {
        const isSpaced = append && isEditorRoot(element) && !isCodeEditor(element) && wholeTextOf(field()) === spaced;
        const outcome = verifyText(field(), isSpaced ? spaced : wanted);
        return { ...outcome, value: outcome.reformatted ? shownValueOf(field()) : undefined };
      },
      now() + (native ? NATIVE_DELIVERY_MS : isRich ? EDITOR_REDRAW_MS : -1),
    );
    verifyLeftField();
    return result;
  }),
};
