// Leaving a field. Many pages take its value only then, and some change it.

import { activatedBy, fieldValueOf, isField, isLink } from "../aria/controls.js";
import { roleOf } from "../aria/roles.js";
import { running } from "../change/change.js";
import { nextFrame } from "../change/pace.js";
import { now } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { quoted } from "../core/text.js";
import { LEAVING_PRESS_MS, MAX_LEAVING_PRESS_MS } from "../core/timing.js";
import { matchesCSS, styleOf, windowOf } from "../dom/nodes.js";
import { closestOf, isWithin } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { SEARCH_FIELDS } from "../locate/visits.js";
import { shortenSafely } from "../secrets/echoes.js";
import { secretControls } from "../secrets/sensitive.js";
import { describe, shownValueOf, visibleTextOf } from "../secrets/shown.js";
import { takeLeftEntry } from "./commit.js";
import { hasFocus } from "./focus.js";
import { isAmount, isFormatted } from "./formats.js";
import { hasAppeared, newTexts } from "./taken.js";

const NAVIGATION = "nav, [role=navigation], [role=banner], body > header, body > footer";

/** Whether a press there picks a suggestion or leaves the page. Outside the site's menus, a link may send by script. @param {Element} hit */
function sendsNothing(hit) {
  const control = activatedBy(hit) ?? hit;
  return (
    !!closestOf(hit, (at) => roleOf(at) === "option") ||
    (isLink(control) && !!closestOf(control, (at) => matchesCSS(at, NAVIGATION)))
  );
}

/**
 * Gives the element that had the focus its time, if it is a field that has lost it, and checks what it holds then.
 * @param {Element} field
 * @param {Element} target what is being pressed
 * @returns {Generator<undefined, void, void>}
 */
export function* awaitCommit(field, target) {
  if (running && isField(field) && !hasFocus(field) && !closestOf(target, (at) => roleOf(at) === "option")) {
    const around = closestOf(target, (at) => isWithin(field, at) || styleOf(at).position === "absolute" || matchesCSS(at, "li"));
    const isButton = closestOf(target, (at) => /^(button|link|checkbox|switch|radio|combobox)$/.test(roleOf(at)));
    const maySuggest = !isButton || (around && !isWithin(field, around));
    running.watch.restUntil = now() + LEAVING_PRESS_MS;
    // In a suspended page, time passes for its timers only as ours does.
    windowOf(target).setTimeout(() => {}, LEAVING_PRESS_MS - 15);
    yield* nextFrame(maySuggest ? LEAVING_PRESS_MS : MAX_LEAVING_PRESS_MS);
  }
  verifyLeftField(target);
}

/**
 * Refuses to go on if the field that we have just left has changed what we entered.
 * @param {Element} [target] what is being pressed, and will not be
 */
export function verifyLeftField(target) {
  const { field: current, wanted, held, around } = takeLeftEntry() ?? {};
  const field = current?.();
  if (!field || !wanted || running?.written.has(field) || (target && sendsNothing(target))) return;
  // A cell's editor gives way to the amount that it has taken.
  const cell = isDisplayed(field) ? undefined : around?.find(isDisplayed);
  const value = cell ? visibleTextOf(cell) : fieldValueOf(field);
  if (cell && !(isAmount(value) && isAmount(wanted))) return;
  if (value === held || isFormatted(value, wanted.trim(), field)) return;
  // A search box may forget its words, and a box of recipients shows only a part of each.
  const isShown = () => hasAppeared(wanted, field) || newTexts().some((text) => text.length > 2 && wanted.includes(text));
  if (!value && (matchesCSS(field, SEARCH_FIELDS) || isShown())) return;
  const shown = secretControls.has(field) ? "" : shortenSafely(cell ? value : shownValueOf(field), 80);
  throw new Fault(
    "not_verified",
    `when ${describe(field)} was left, the page ${value ? "changed its text" : "emptied it"}${shown && ` to ${quoted(shown)}`}; ${
      target ? `${describe(target)} was not worked` : "the rest was done"
    }`,
    (ref) => `fill ${cell ? "it" : `@${ref(field)}`} again in the page's own format, unless what it holds is right`,
  );
}
