// The one operation that may submit a form.

import { activatedBy, formOf, isDisabled, isField, isSubmitButton } from "../aria/controls.js";
import { begin, change } from "../change/change.js";
import { Reaction } from "../change/reaction.js";
import { Fault, MAX_CANDIDATES } from "../core/fault.js";
import { documentOf, hasAttr, isEditorRoot, matchesCSS, tagOf, windowOf } from "../dom/nodes.js";
import { closestOf, selectIn } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { controlsOf } from "../gate/control.js";
import { cancel } from "../gate/gate.js";
import { gate } from "../gate/state.js";
import { aimAt, requireUsable } from "../input/aim.js";
import { focusedElement, moveFocus } from "../input/focus.js";
import { awaitCommit } from "../input/leaving.js";
import { clickInSteps } from "../input/pointer.js";
import { findOne } from "../locate/targets.js";
import { secretNamesOf } from "../secrets/echoes.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";
import { describe } from "../secrets/shown.js";
import { heldCopiesOf, sending } from "./held.js";

/** @import { Operations } from "../core/request.js" */

/** Refuses, with the browser's own words, a form that it would not send. @param {HTMLFormElement} form @param {Element | null} button */
function requireValid(form, button) {
  if (hasAttr(form, "novalidate") || (button && hasAttr(button, "formnovalidate"))) return;
  const invalid = /** @type {HTMLInputElement[]} */ (controlsOf(form)).filter(
    (control) => control.willValidate && !control.validity.valid,
  );
  if (!invalid.length) return;
  // A browser's message can quote the value or give its length.
  const reasons = invalid
    .slice(0, MAX_CANDIDATES)
    .map(
      (control) =>
        `${describe(control)}: ${sensitiveKindOf(control) && !control.validity.valueMissing ? "is not valid" : control.validationMessage.replace(/[.:]$/, "")}`,
    );
  throw new Fault(
    "not_verified",
    `the form was not sent: ${reasons.join("; ")}`,
    "correct those fields, then submit again",
    invalid.slice(0, MAX_CANDIDATES),
  );
}

/** Enter sends no form from a field of several lines, so there the first button, which may be "Close", is only a guess. @param {HTMLFormElement} form @param {Element} field */
function requireOneButton(form, field) {
  if (tagOf(field) !== "textarea" && !isEditorRoot(field)) return;
  const buttons = controlsOf(form).filter((control) => isSubmitButton(control) && isVisible(control));
  if (buttons.length < 2) return;
  throw new Fault(
    "ambiguous",
    `the form of ${describe(field)} has ${buttons.length} submit buttons`,
    "use the ref of the button that is meant",
    buttons.slice(0, MAX_CANDIDATES),
  );
}

/** @type {Operations} */
export const operations = {
  submit: change(function* ({ target }, request) {
    const found = findOne(request, target);
    const { fresh, outdated } = heldCopiesOf(found);
    for (const copy of outdated) cancel(copy, "replaced");
    if (fresh.length) return yield* sending(fresh);
    const control = activatedBy(found) ?? found;
    const whole = tagOf(control) === "form" || isField(control);
    const form = whole || isSubmitButton(control) ? (formOf(control) ?? closestOf(control, (at) => tagOf(at) === "form")) : null;
    if (whole && !form) {
      throw new Fault(
        "not_editable",
        `${describe(control)} is in no form`,
        "run `safari press Enter` in it, or submit its button",
      );
    }
    const nativeForm = /** @type {HTMLFormElement | null} */ (form);
    if (nativeForm) requireOneButton(nativeForm, control);
    // As Enter does, a form or a field uses the first submit button. Anything
    // else is clicked, for pages whose own script submits.
    const button = whole && nativeForm ? (controlsOf(nativeForm).find(isSubmitButton) ?? null) : nativeForm ? control : found;
    if (button && isDisabled(button)) throw new Fault("disabled", `${describe(button)} is disabled`);
    if (!button || !isVisible(button) || !whole) requireUsable(whole ? control : found);
    if (nativeForm) requireValid(nativeForm, button);
    const aim = button && (!whole || (isVisible(button) && tagOf(control) === "form")) ? aimAt(button) : null;
    // With novalidate, the page's script does the refusing.
    const wereInvalid = nativeForm
      ? controlsOf(nativeForm).filter((field) => isVisible(field) && matchesCSS(field, ":invalid:not(fieldset)"))
      : [];
    /** @returns {Element[]} */
    const markedInvalid = () => [
      ...new Set([
        ...(nativeForm ? selectIn(nativeForm, "[aria-invalid=true], .is-invalid") : []),
        ...wereInvalid.filter((field) => isVisible(field) && matchesCSS(field, ":invalid")),
      ]),
    ];

    const { watch, changes, from, secretNames } = begin(control, { maySubmit: true });
    secretNames.push(...secretNamesOf(nativeForm ? controlsOf(nativeForm) : selectIn(documentOf(control), "input")));
    // To press Enter in one field, a person leaves the other.
    const last = focusedElement();
    if (!aim && isField(last) && last !== control) {
      moveFocus(isField(control) ? control : null);
      yield* awaitCommit(last, button ?? control);
    }
    const reaction = new Reaction(watch, [control]);
    if (aim && isField(last)) reaction.exceptLeaving(last);
    if (button && aim) yield* reaction.runSteps(clickInSteps(button, aim));
    else if (button) reaction.run(() => /** @type {HTMLElement} */ (button).click());
    else reaction.run(() => windowOf(control).HTMLFormElement.prototype.requestSubmit.call(nativeForm));
    watch.awaitFrame();
    if (watch.isLeaving()) return {};
    yield {};
    if (!watch.submissions.some(({ event }) => !event?.defaultPrevented)) yield* reaction.awaitLate();

    const sent = watch.isLeaving() || reaction.requested || watch.destinations().length > 0 || location.href !== from;
    if (!sent && markedInvalid().length) {
      throw new Fault(
        "not_verified",
        "the page did not send the form, and marks these fields as invalid",
        "correct them, then submit again",
        markedInvalid().slice(0, MAX_CANDIDATES),
      );
    }
    // A form that the page's script has taken over must show for it as any button must.
    if (sent || gate.catcher || watch.submissions.some(({ event }) => !event?.defaultPrevented)) return {};
    const hasChanged = changes?.rows().length && (!reaction.hasFieldChanged || reaction.changed().length);
    if (!(reaction.requests() || hasChanged) || !(yield* reaction.explains(reaction.changed()))) {
      throw new Fault("not_verified", `${describe(button ?? control)} was clicked, and nothing was submitted or changed`);
    }
    return {};
  }),
};
