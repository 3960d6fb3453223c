// Listing a form's fields, and filling many in one call.

import { BUTTON_TYPES, checkedStateOf, formOf, isDisabled, isField, optionLabelOf, takesTyping } from "../aria/controls.js";
import { roleOf } from "../aria/roles.js";
import { begin, change } from "../change/change.js";
import { now } from "../core/clock.js";
import { Fault, ignoreErrors, isRetryable } from "../core/fault.js";
import { squash } from "../core/text.js";
import { MOMENT_MS } from "../core/timing.js";
import { isElement, isInput, isSelect, matchesCSS, rootOf, sampleElement, tagOf } from "../dom/nodes.js";
import { isWithin, selectDeep, selectIn } from "../dom/tree.js";
import {
  exclusionOf,
  FIELD_SELECTOR,
  fieldLabelOf,
  fieldStateOf,
  fieldTypeOf,
  groupLabelOf,
  radioLeftAsItWas,
  setField,
} from "../input/form.js";
import { verifyLeftField } from "../input/leaving.js";
import { trackControl } from "../input/readback.js";
import { errorData } from "../locate/errors.js";
import { captionOf } from "../locate/hints.js";
import { noteOwnEdit } from "../locate/records.js";
import { refOf } from "../locate/refs.js";
import { durableSelectorOf } from "../locate/selectors.js";
import { findOne, partialMatchOf } from "../locate/targets.js";
import { textBefore } from "../secrets/cues.js";

/** @import { Operations } from "../core/request.js" */
/** @import { FieldSpec, SetField } from "../input/form.js" */

const MAX_OPTIONS_LISTED = 300;

/** A searchable select empties its input once an option is chosen. @param {Element} field @param {SetField["chosen"]} chosen */
function stateAfter(field, chosen) {
  const state = fieldStateOf(field);
  return chosen && state.value === "" ? { value: chosen } : state;
}

/** Words before a box are its caption. Before a checkbox or a drawn select, they may be its neighbour's. @param {Element} field */
function guessLabelOf(field) {
  if (checkedStateOf(field) !== undefined) return "";
  return !isField(field) && roleOf(field) === "combobox" ? captionOf(field) : squash(textBefore(field));
}

/** @type {Operations} */
export const operations = {
  "form.discover": ({ target }, request) => {
    const scope = target?.steps ? findOne(request, target) : document;
    const found = selectDeep(scope, FIELD_SELECTOR);
    // A form owns fields that stand elsewhere and name it.
    if (isElement(scope) && tagOf(scope) === "form") {
      found.push(
        ...selectIn(rootOf(scope), "[form]").filter((element) => formOf(element) === scope && !isWithin(element, scope)),
      );
    }
    if (isElement(scope) && matchesCSS(scope, FIELD_SELECTOR)) found.unshift(scope);
    const fields = [];
    const excluded = [];
    for (const element of found) {
      if (isInput(element) && (BUTTON_TYPES.has(element.type) || element.type === "hidden")) continue;
      const label = fieldLabelOf(element) || guessLabelOf(element);
      const named = { selector: durableSelectorOf(element) || `@${refOf(request, element)}`, label };
      const reason = exclusionOf(element);
      if (reason) {
        excluded.push({ ...named, reason });
        continue;
      }
      const options = isSelect(element) ? [...element.options] : undefined;
      fields.push({
        ...named,
        type: fieldTypeOf(element),
        group: groupLabelOf(element),
        required: matchesCSS(element, ":required, [aria-required=true]"),
        ...fieldStateOf(element),
        options: options
          ?.slice(0, MAX_OPTIONS_LISTED)
          .map((option) => ({ value: option.value, label: optionLabelOf(option), disabled: isDisabled(option) })),
        option_count: options?.length,
      });
    }
    return { fields, excluded };
  },

  "form.fill": change(function* (_, request) {
    /** @type {FieldSpec[]} */
    const specs = request.form;
    const running = begin(null);
    /** @type {(Partial<SetField> & {error?: unknown, touched?: boolean, matched?: string, taken?: boolean})[]} */
    const slots = specs.map(() => ({ error: new Fault("stale", "the page changed before this field was reached") }));
    /** @param {boolean} verified */
    const results = (verified) => ({
      fields: slots.map(({ field, error, touched, matched, taken, typed, chosen }) => ({
        ok: verified && !error,
        touched,
        matched,
        taken,
        typed: typed && !error,
        ...(field && stateAfter(field(), verified && !error ? chosen : undefined)),
        error: error
          ? errorData(request, error)
          : verified
            ? undefined
            : { code: "not_verified", message: "the page changed before the field was read back" },
      })),
    });

    // A radio that discover found checked must not undo the choice of another in its group.
    const radios = specs.map((spec) => (spec.checked ? ignoreErrors(() => radioLeftAsItWas(request, spec)) : undefined));

    // A field that is missing or locked may be waiting for an earlier one, so it gets further turns.
    for (let waiting = [...specs.keys()]; waiting.length; ) {
      for (const index of waiting) {
        const [steps, started] = [running.begun, now()];
        try {
          const radio = radios[index];
          slots[index] = radio ? { field: trackControl(radio) } : yield* setField(request, specs[index]);
        } catch (error) {
          slots[index] = { error };
        }
        slots[index].touched = running.begun > steps;
        // The time that one field takes is not taken from the waits of the others.
        if (slots[index].touched) running.deadline += now() - started;
        const element = slots[index].field?.();
        if (element) {
          running.written.add(element);
          // The change's end notes it too, which is too late for the refs of the next fields.
          noteOwnEdit(element);
          slots[index].matched = roleOf(element) === "radio" ? undefined : partialMatchOf(specs[index].target, element);
        }
        if (running.watch.submitBlocked || running.watch.isLeaving()) return results(false);
        if (running.watch.requests || (running.watch.timers && !takesTyping(element ?? sampleElement))) yield results(false);
      }
      waiting = waiting.filter((index) => {
        const { error, touched } = slots[index];
        return !touched && isRetryable(error) && /** @type {Fault} */ (error).code !== "not_verified" && now() < running.deadline;
      });
      if (waiting.length) running.watch.restUntil = now() + MOMENT_MS;
      yield results(false);
    }
    for (const slot of slots) {
      try {
        slot.taken = /** @type {{taken?: boolean} | undefined} */ (slot.verify?.())?.taken;
      } catch (error) {
        slot.error = error;
      }
    }
    running.value = results(true);
    if (slots.some(({ error }) => error)) throw new Fault("partial", "some fields failed");
    verifyLeftField();
    return running.value;
  }),
};
