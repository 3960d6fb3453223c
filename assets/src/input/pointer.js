// A click, with the focus, caret and menu that the browser adds to it.

import { activatedBy, fieldValueOf, isField, isLink, isSubmitButton } from "../aria/controls.js";
import { running } from "../change/change.js";
import { nextFrame } from "../change/pace.js";
import { Fault, ignoreErrors } from "../core/fault.js";
import { Hooks } from "../core/hooks.js";
import { PRESS_MS } from "../core/timing.js";
import { elementAt } from "../dom/geometry.js";
import { bodyOf, documentOf, isAttached, isInput, isSelect, matchesCSS, rawTextOf, rootOf, windowOf } from "../dom/nodes.js";
import { closestOf, isWithin, selectIn } from "../dom/tree.js";
import { refuseSubmit } from "../gate/forms.js";
import { describe } from "../secrets/shown.js";
import { aimAt, requireUsable } from "./aim.js";
import { FOCUSABLE_SELECTOR, focusedElement, hasFocus, moveFocus } from "./focus.js";
import { awaitCommit } from "./leaving.js";
import { fireAt, heldKeys, movePointer, pressPointer, releasePointer } from "./mouse.js";
import { hitsElement } from "./surfaces.js";

/** @import { Point } from "../dom/geometry.js" */
/** @import { Aim } from "./aim.js" */

/**
 * What a press does unless the page cancels it: it moves the focus, and an editor's caret.
 * @param {Aim} aim
 * @param {number} [detail] 1 places the caret, 2 selects the word
 * @returns {boolean} whether something took the focus
 */
export function focusAt({ x, y, hit }, detail) {
  const focused = moveFocus(closestOf(hit, (at) => matchesCSS(at, FOCUSABLE_SELECTOR)));
  const editable = detail && /** @type {HTMLElement} */ (hit).isContentEditable === true;
  const caret = editable && documentOf(hit).caretRangeFromPoint(x, y);
  const selection = windowOf(hit).getSelection();
  if (caret && selection && hit.contains(caret.startContainer)) {
    selection[heldKeys.shiftKey && selection.rangeCount ? "extend" : "collapse"](caret.startContainer, caret.startOffset);
    if (detail === 2) {
      selection.modify("move", "forward", "word");
      selection.modify("extend", "backward", "word");
    }
  }
  return focused;
}

/** Sends the click itself. @param {Aim} aim @param {number} button @param {number} detail */
function fireClick(aim, button, detail) {
  const hooks = new Hooks();
  const link = closestOf(aim.hit, isLink);
  // WebKit opens a link in a new tab only for a real button or key.
  if (link && (button === 1 || (!button && (heldKeys.metaKey || heldKeys.ctrlKey)))) {
    const view = windowOf(link);
    /** @param {Event} event */
    const openTab = (event) => {
      if (event.defaultPrevented || !/^https?:/.test(/** @type {HTMLAnchorElement} */ (link).href)) return;
      event.preventDefault();
      view.open(/** @type {HTMLAnchorElement} */ (link).href, "_blank", "noopener");
    };
    hooks.listen(view, button ? "auxclick" : "click", openTab, false);
  }
  fireAt(aim, "PointerEvent", button ? "auxclick" : "click", { button, detail });
  hooks.stop();
  if (detail === 2) fireAt(aim, "MouseEvent", "dblclick", { detail });
}

/** Those that close by themselves, outermost first. @param {Document} owner */
export function openPopoversIn(owner) {
  return CSS.supports("selector(:popover-open)") ? selectIn(owner, ":popover-open:not([popover=manual])") : [];
}

/** Closes the popovers that a press has missed, as the browser does only for a real one. @param {Element[]} open @param {Element} hit */
function dismissPopovers(open, hit) {
  const kept = [hit];
  for (const popover of /** @type {HTMLElement[]} */ (open).reverse()) {
    const invokers = selectIn(rootOf(popover), "[popovertarget], [commandfor]").filter(
      (/** @type {any} */ button) => (button.popoverTargetElement ?? button.commandForElement) === popover,
    );
    if (kept.some((at) => [popover, ...invokers].some((part) => isWithin(at, part)))) kept.push(popover, ...invokers);
    else ignoreErrors(() => popover.hidePopover());
  }
}

/**
 * Clicks. Each pause is a round trip, which the commonest click does without.
 * @param {Element} element
 * @param {Aim} aim
 * @param {{count?: number, button?: number, isSlow?: boolean, isOption?: boolean}} [options] a slow press lasts a frame;
 *   an option is clicked before its list can close
 * @returns {Generator<any, boolean, void>} false if the page removed the element on the press, as menus do,
 *   so that no click was sent
 */
export function* clickInSteps(element, aim, { count = 1, button = 0, isSlow = false, isOption = false } = {}) {
  const owner = documentOf(element);
  const beneath = () => ({ ...aim, hit: elementAt(owner, aim.x, aim.y) ?? bodyOf(owner) });
  // A handler may redraw the element's inside; the pointer then meets the new part.
  const current = () => {
    const at = isAttached(aim.hit) ? aim : beneath();
    return isAttached(element) && !matchesCSS(element, ":disabled") && (at === aim || hitsElement(at.hit, element)) ? at : null;
  };
  /** @param {string} when */
  const lost = (when) =>
    new Fault("not_verified", `the page replaced or disabled the target ${when}`, "look at the page before repeating it");
  movePointer(aim);
  for (let detail = 1; detail <= count; detail++) {
    if (detail > 1) yield* nextFrame(PRESS_MS, {});
    // The first click of two may redraw its element, and the second goes to the new one.
    const pressed = current() ?? (detail > 1 && isTwin(beneath().hit, aim.hit) ? beneath() : null);
    if (!pressed)
      throw lost(detail > 1 ? "after the first click, so there was no second" : "as the pointer arrived, so it was not clicked");
    const text = rawTextOf(bodyOf(owner));
    const isThere = () => (detail > 1 && isAttached(pressed.hit) ? pressed : current());
    const [field, popovers] = [focusedElement(), openPopoversIn(owner)];
    const allowed = pressPointer(pressed, button, detail);
    const movesFocus = allowed && isThere();
    const value = isField(field) && fieldValueOf(field);
    const focused = movesFocus && focusAt(pressed, button ? 0 : detail);
    // What is removed or disabled by the last field's blur has not acted on the press.
    let lostToBlur = movesFocus && !isThere() && (!focused || isAttached(element));
    if (!isOption && movesFocus && isThere() && isField(field) && !hasFocus(field)) {
      try {
        yield* awaitCommit(field, pressed.hit);
      } catch (error) {
        releasePointer({ ...aim, hit: bodyOf(owner) }, detail);
        throw error;
      }
      // A suggestion that acts on the press puts itself in the field.
      lostToBlur = !isThere() && fieldValueOf(field) === value;
    } else if (isSlow) {
      yield* nextFrame(PRESS_MS, detail > 1 ? {} : undefined);
    }
    dismissPopovers(popovers, pressed.hit);
    if (button === 2) fireAt(isThere() ?? beneath(), "PointerEvent", "contextmenu", { button });
    const released = isThere();
    const under = released ?? beneath();
    const redrawn =
      !released && !isAttached(pressed.hit) && under.hit.isEqualNode(pressed.hit) && text === rawTextOf(bodyOf(owner));
    // What has come under the pointer was never chosen, and some menus act on a release alone.
    releasePointer(released ?? { ...aim, hit: bodyOf(owner) }, detail);
    running?.watch.awaitFrame();
    if (button !== 2 && (lostToBlur || redrawn)) throw lost("during the press, so it was not clicked");
    if (!released) return button === 2;
    fireClick(released, button, detail);
  }
  return true;
}

/** @param {Element} element @param {Element} other */
function isTwin(element, other) {
  return element.tagName === other.tagName && rawTextOf(element) === rawTextOf(other);
}

/** Refuses a click that only a guarded or another action may make. @param {Element} element */
export function refuseGuardedClick(element) {
  const control = activatedBy(element);
  if (!control) return;
  if (isSubmitButton(control)) refuseSubmit(control, `${describe(control)} submits a form`);
  if (isInput(control) && control.type === "file") {
    throw new Fault(
      "guarded",
      `${describe(control)} opens a file picker`,
      (ref) => `with the user's consent, run \`safari upload @${ref(control)} PATH\``,
    );
  }
  // Safari's own menus and panels block script until a person closes them.
  if (isSelect(control) || (isInput(control) && control.type === "color")) {
    throw new Fault(
      "not_editable",
      `${describe(control)} opens a menu of the browser's`,
      (ref) => `use \`safari ${isSelect(control) ? "select" : "fill"} @${ref(control)} VALUE\``,
    );
  }
}

/** Checks that an element can be clicked, and finds where. @param {Element} element @param {Point | null} [at] */
export function aimClick(element, at) {
  requireUsable(element);
  refuseGuardedClick(element);
  const aim = aimAt(element, at);
  refuseGuardedClick(aim.hit);
  return aim;
}
