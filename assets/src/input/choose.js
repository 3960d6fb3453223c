// Choices: selects of every make, checkboxes and radios.

import { checkedStateOf, isChoiceWidget, isControl, optionLabelOf, takesTyping } from "../aria/controls.js";
import { saysRefused } from "../aria/meaning.js";
import { roleOf } from "../aria/roles.js";
import { begin, running } from "../change/change.js";
import { Reaction } from "../change/reaction.js";
import { Fault, ignoreErrors } from "../core/fault.js";
import { isAttached, isInput, isSelect, matchesCSS } from "../dom/nodes.js";
import { ancestorsOf, closestOf, isWithin, selectDeep } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { describe, refuseSensitive, visibleTextOf } from "../secrets/shown.js";
import { requireUsable } from "./aim.js";
import { chooseIn } from "./dropdown.js";
import { chooseOptions, standInOf } from "./editing.js";
import { focusedElement, moveFocus } from "./focus.js";
import { awaitCommit } from "./leaving.js";
import { pickItem } from "./options.js";
import { aimClick, clickInSteps } from "./pointer.js";
import { trackControl } from "./readback.js";
import { hasAppeared } from "./taken.js";

/** @import { Setting } from "./readback.js" */

const WIDGET_SELECTOR = "[role=combobox], [aria-haspopup=listbox]";
/** A plain element with more text than this is not a closed select. */
const MAX_FACE_LENGTH = 200;

/** The first option of a menu, which is no choice. */
const PROMPT = /(…|\.\.\.|--|:)$|^(bulk |more )?actions?$|^(select|choose|add|insert|more|(move|jump|go) to)\b/i;

/**
 * Whether a select that has gone back to its prompt is a menu, such as "Add filter", and has not refused the choice.
 * @param {Reaction} reaction
 * @param {HTMLOptionElement} option
 * @param {boolean} resetAtOnce a later reset may be the undoing of a request that failed
 */
function hasTakenChoice(reaction, option, resetAtOnce) {
  const came = (running?.changes?.rows() ?? []).filter(({ mark, element }) => mark !== "-" && !isSelect(element));
  const label = optionLabelOf(option);
  const refuses = came.some(
    ({ role, value, control }) => role === "alert" || (!control && role !== "row" && saysRefused(value.replace(label, ""))),
  );
  if (refuses) return false;
  const caused = reaction.changed().filter((node) => reaction.caused.has(node));
  const isAnswered = caused.length > 0 || came.some(({ control }) => control);
  if (resetAtOnce) return isAnswered || reaction.requested || reaction.watch.popups().length > 0;
  return (
    hasAppeared(label, option) ||
    (isAnswered && (!reaction.requested || came.some(({ mark, control }) => control && mark === "+")))
  );
}

/** @param {HTMLSelectElement} select @param {string[]} wanted @returns {Setting} */
function* setSelect(select, wanted) {
  if (!select.multiple && wanted.length !== 1)
    throw new Fault("usage", `${describe(select)} takes one option`, "give exactly one");
  const current = trackControl(select);
  /** @param {string} text */
  const optionFor = (text) => pickItem([...current().options], text, (option) => [optionLabelOf(option)], select);
  const around = ancestorsOf(select)
    .slice(0, 2)
    .find((at) => matchesCSS(at, `${WIDGET_SELECTOR}, [role=listbox]`));
  const widget = standInOf(select, widgetIn) ?? around;
  if (widget) {
    // Its options may exist only once they have been searched for.
    const labels = wanted.map((text) => ignoreErrors(() => optionLabelOf(optionFor(text))) ?? text);
    return yield* setWidget(widget, labels);
  }
  requireUsable(select);
  const chosen = wanted.map(optionFor);
  const values = chosen.map((option) => option.value);
  const { watch, written } = begin(select);
  const field = focusedElement();
  moveFocus(select);
  // Within one form fill, the fields are read back together at the end.
  if (field !== select && !written.has(field)) yield* awaitCommit(field, select);
  const [first] = current().options;
  const isAtRest = !select.multiple && !!first?.selected && (!first.value || first.disabled || PROMPT.test(first.text));
  const reaction = isAtRest ? new Reaction(watch, [select]) : null;
  const choose = () => chooseOptions(current(), wanted.map(optionFor));
  if (reaction) reaction.run(choose);
  else choose();
  const resetAtOnce = current().selectedIndex <= 0;
  return () => {
    const held = [...current().selectedOptions].map((option) => option.value);
    if (isAttached(current()) && held.length === new Set(values).size && values.every((value) => held.includes(value))) return;
    if (reaction && current().selectedIndex <= 0 && hasTakenChoice(reaction, chosen[0], resetAtOnce)) return { taken: true };
    throw new Fault("not_verified", `the page did not keep the choice in ${describe(select)}`);
  };
}

/** @param {Element} widget @param {string[]} wanted @returns {Setting} */
function* setWidget(widget, wanted) {
  if (!wanted.length)
    throw new Fault("not_editable", `options can only be added to ${describe(widget)}`, "click what removes each choice");
  const current = trackControl(widget);
  /** @type {(() => unknown)[]} */
  const checks = [];
  for (const text of wanted) checks.push(yield* chooseIn(current(), text));
  return () => checks.map((check) => check()).find(Boolean);
}

/** The one select that an element is or holds. @param {Element} box */
function widgetIn(box) {
  const all = [box, ...selectDeep(box, WIDGET_SELECTOR)].filter((at) => matchesCSS(at, WIDGET_SELECTOR) && isDisplayed(at));
  return all.every((at) => isWithin(at, all[0])) ? all[0] : undefined;
}

/** Whether it could open a list. A button or link that does not say so could do anything. @param {Element} element */
function mayOpenList(element) {
  if (matchesCSS(element, "[aria-haspopup], [aria-expanded]") || (isInput(element) && takesTyping(element))) return true;
  const isPlain = !closestOf(element, isControl) && /^(generic|none|)$/.test(roleOf(element));
  return isPlain && visibleTextOf(element).length < MAX_FACE_LENGTH;
}

/** @param {Element} element @param {string[]} wanted @returns {Setting} */
export function* setChoice(element, wanted) {
  refuseSensitive(element);
  if (isSelect(element)) return yield* setSelect(element, wanted);
  const widget = isChoiceWidget(element) ? element : (widgetIn(element) ?? closestOf(element, isChoiceWidget) ?? element);
  refuseSensitive(widget);
  if (isChoiceWidget(widget) || mayOpenList(widget)) return yield* setWidget(widget, wanted);
  throw new Fault("not_editable", `${describe(element)} is not a select, combobox or listbox`, "click it, then click the option");
}

/** @param {Element} element @param {boolean} wanted @returns {Setting} */
export function* setChecked(element, wanted) {
  const state = checkedStateOf(element);
  if (state === undefined) throw new Fault("not_editable", `${describe(element)} is not a checkbox, radio or switch`);
  requireUsable(element);
  if (state === true && !wanted && roleOf(element) === "radio") {
    throw new Fault(
      "not_editable",
      `${describe(element)} is a radio, which cannot be unchecked`,
      "check another radio of its group",
    );
  }
  const aim = state === wanted ? null : aimClick(element);
  const box = trackControl(element);
  begin(element);
  if (aim) yield* clickInSteps(element, aim);
  // From "mixed", one click checks and a second unchecks.
  if (state === "mixed") yield;
  if (state === "mixed" && checkedStateOf(box()) === !wanted) yield* clickInSteps(box(), aimClick(box()));
  return () => {
    if (checkedStateOf(box()) !== wanted)
      throw new Fault("not_verified", `${describe(box())} was clicked, and is still ${wanted ? "not " : ""}checked`);
  };
}
