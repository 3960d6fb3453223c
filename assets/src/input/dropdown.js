// Selects that a page draws itself: open one, find the option by looking,
// searching or scrolling, click it, and see what the widget shows.

import { isControl, isDisabled, isLink, isReadonly, isValueControl, takesTyping } from "../aria/controls.js";
import { isSpeck } from "../aria/editors.js";
import { roleOf } from "../aria/roles.js";
import { begin, pause, retry, running } from "../change/change.js";
import { now } from "../core/clock.js";
import { Fault, ignoreErrors } from "../core/fault.js";
import { squash } from "../core/text.js";
import { OVERTIME_MS } from "../core/timing.js";
import { drawnBoxOf, elementAt } from "../dom/geometry.js";
import { attr, bodyOf, documentOf, isAttached, isElement, matchesCSS, nextElementOf, styleOf } from "../dom/nodes.js";
import { ancestorsOf, childrenOf, closestOf, isWithin, parentOf, selectDeep } from "../dom/tree.js";
import { isDisplayed, isVisible } from "../dom/visibility.js";
import { walkDrawn } from "../locate/drawn.js";
import { describe, visibleTextOf } from "../secrets/shown.js";
import { aimAt, requireUsable } from "./aim.js";
import { editFocused, selectContent, surfaceOf } from "./editing.js";
import { focusedElement, hasFocus, moveFocus } from "./focus.js";
import { pressKey } from "./keyboard.js";
import { missingOption, namesOf, OPTION_SELECTOR, optionsOf, pickItem, shownIn } from "./options.js";
import { aimClick, clickInSteps, refuseGuardedClick } from "./pointer.js";
import { trackControl } from "./readback.js";
import { typeText } from "./typing.js";

/** @import { TextControl } from "../aria/controls.js" */
/** @import { Setting } from "./readback.js" */

/** How many pauses a list gets to open or close, before another way is tried. */
const MAX_LOOKS = 8;

/** The box that shows a widget's choice, which for an input is often the one around it. @param {Element} widget */
function faceOf(widget) {
  let face = surfaceOf(widget);
  for (const outer of isValueControl(widget) ? ancestorsOf(widget).slice(0, 4) : []) {
    const others = selectDeep(outer, "input, select, textarea, label, [role=combobox]").filter(
      (at) => !isWithin(widget, at) && isVisible(at) && !isSpeck(at) && attr(at, "aria-hidden") !== "true",
    );
    if (others.length || matchesCSS(outer, "body, form, main, dialog, td, li:only-child")) break;
    face = outer;
  }
  return face;
}

/** @param {Element} element */
function isPopup(element) {
  const lifted = /absolute|fixed/.test(styleOf(element).position);
  return lifted && (matchesCSS(element, OPTION_SELECTOR) || selectDeep(element, OPTION_SELECTOR).length > 0);
}

/** The texts that a widget shows outside its list: each whole, and in the parts that name one choice. @param {Element} widget @param {Element[]} options @param {boolean} withValue */
function choicesShownBy(widget, options, withValue) {
  const texts = ["", withValue && isValueControl(widget) ? widget.value : ""];
  walkDrawn(faceOf(widget), {
    enter: ({ element }) => !options.includes(element) && (isWithin(widget, element) || !isPopup(element)),
    text(text) {
      texts[0] += text;
      texts.push(text);
    },
  });
  return texts
    .flatMap((text) => [text, ...text.split(/[,;:] |[×✕▾▼]/)])
    .map(squash)
    .filter(Boolean);
}

/** Whether it shows a choice already. Beside a text input, only a chip before it counts: other words may be a hint. @param {Element} widget @param {string[]} shown @param {string} wanted */
function holdsChoice(widget, shown, wanted) {
  if (!isValueControl(widget)) return shown.includes(wanted);
  let [isPast, hasChip] = [false, false];
  walkDrawn(faceOf(widget), {
    enter({ element }) {
      isPast ||= element === widget;
      return !isPast && !isLink(element);
    },
    text(text) {
      hasChip ||= !isPast && squash(text.replace(/[×✕]/g, "")) === wanted;
    },
  });
  return hasChip && !widget.value && shown.includes(wanted);
}

/** The texts in a box right after a widget that holds only chips, where a picker of labels lists its choices. @param {Element} widget */
function chipsAfter(widget) {
  const box = nextElementOf(widget);
  if (!box || matchesCSS(box, OPTION_SELECTOR) || selectDeep(box, OPTION_SELECTOR).length) return [];
  const parts = childrenOf(box);
  if (parts.some((part) => !isElement(part) && part.textContent?.trim())) return [];
  return parts.flatMap((part) => (isElement(part) && isVisible(part) ? squash(visibleTextOf(part)) : []));
}

/** Clicks a widget where no chip or button in it is. @param {Element} widget */
function aimAtWidget(widget) {
  refuseGuardedClick(widget);
  const surface = surfaceOf(widget);
  // An input may lie under the box that takes the click for it.
  const boxes = [surface, ...(isValueControl(surface) ? ancestorsOf(surface).slice(0, 2) : [])];
  const box = boxes.find((at) => ignoreErrors(() => aimAt(at))) ?? surface;
  const aim = aimClick(box);
  const { x: left, width } = drawnBoxOf(box);
  for (const across of [0.7, 0.85, 0.3, 0.01]) {
    const x = left + width * across;
    const hit = elementAt(documentOf(box), x, aim.y);
    if (hit && isWithin(hit, box) && ancestorsOf(hit).length < ancestorsOf(aim.hit).length && !isControl(hit))
      Object.assign(aim, { x, hit });
  }
  return clickInSteps(box, aim);
}

/** @param {() => unknown} holds @returns {Generator<undefined, boolean, void>} whether it soon did */
function* soon(holds) {
  yield;
  for (let look = 0; look < MAX_LOOKS && !holds(); look++) yield* pause();
  return !!holds();
}

/** Replaces the text of a search box by keys. @param {Element} box @param {string} text */
function search(box, text) {
  moveFocus(box);
  selectContent(box);
  // In an empty box, Backspace would remove a choice.
  if (!text && /** @type {TextControl} */ (box).value) editFocused(box, "deleteContentBackward");
  typeText(box, text);
}

/** @param {Element} element @param {string} wanted @returns {Setting} */
export function* chooseIn(element, wanted) {
  const widget = trackControl(element);
  if (isDisabled(element)) throw new Fault("disabled", `${describe(element)} is disabled`);
  requireUsable(surfaceOf(element));
  const isList = roleOf(element) === "listbox" && !matchesCSS(element, "[aria-haspopup], [aria-expanded]");
  const wasOpen = isList || attr(element, "aria-expanded") === "true";
  const earlier = wasOpen ? new Set() : shownIn(bodyOf(documentOf(element)));
  const options = () => optionsOf(widget(), earlier);
  /** Once an option has had its role, new text without one is no list. */
  let hasRoles = false;
  const isOpen = () =>
    attr(widget(), "aria-expanded") !== "false" && options().some((at) => !hasRoles || matchesCSS(at, OPTION_SELECTOR));
  const pick = () => pickItem(options(), wanted, namesOf, element);
  const click = wasOpen ? null : aimAtWidget(element);
  if (isList && !scrollerOf(options())) pick();
  const before = choicesShownBy(element, wasOpen ? options() : [], !wasOpen);
  const isChosen = holdsChoice(element, before, squash(wanted));
  const chipsBefore = chipsAfter(element);
  const { deadline, watch, changes } = begin(element);

  /** @param {Element} at */
  const isSearchBox = (at) => takesTyping(at) && !isReadonly(at) && attr(at, "inputmode") !== "none";
  /** @type {{box: Element, text: string} | undefined} */
  let searched;
  /** The labels seen on the way, for the error. @type {Set<string>} */
  const labels = new Set();
  const look = () => {
    try {
      return pick();
    } catch (error) {
      if (/** @type {Fault} */ (error).code !== "not_found") throw error;
      for (const option of options()) labels.add(namesOf(option)[0]);
      return undefined;
    }
  };

  /** @returns {Generator<undefined, Element | undefined, void>} nothing if it is chosen already, and so left off the list */
  function* find() {
    if (click) yield* click;
    const hasOpened = () => options().length || isSearchBox(focusedElement());
    if (!wasOpen && !(yield* soon(hasOpened)) && attr(widget(), "aria-expanded") !== "true") {
      moveFocus(widget());
      if (hasFocus(widget())) pressKey({ key: "ArrowDown" });
      yield;
    }
    if (look() || isChosen) return look();
    const around = ancestorsOf(options()[0] ?? element).filter((at) => !isWithin(element, at));
    const box = [widget(), focusedElement(), ...(around.length ? selectDeep(around[around.length - 1], "input") : [])].find(
      (at) => isSearchBox(at) && isDisplayed(at) && !(isList && at === focusedElement()),
    );
    if (box && !running?.request.args.onlyListed) {
      searched = { box, text: /** @type {TextControl} */ (box).value ?? "" };
      search(box, wanted);
      yield;
    }
    let scrolled = false;
    while (!look()) {
      const pane = scrollerOf(options());
      const from = pane?.scrollTop;
      if (pane) pane.scrollTo({ top: scrolled || !from ? pane.scrollTop + 0.9 * pane.clientHeight : 0, behavior: "instant" });
      scrolled ||= !!pane;
      if (now() > deadline + (pane?.scrollTop === from ? 0 : OVERTIME_MS)) throw missingOption([...labels], wanted, element);
      watch.awaitFrame();
      yield* pause();
      // A virtual list draws its rows a moment after the scroll.
      watch.awaitFrame();
      yield;
    }
    return look();
  }

  /** Escape would close a dialog too, so there it comes last. @returns {Generator<undefined, void, void>} */
  function* close() {
    const pressEscape = () => void pressKey({ key: "Escape" });
    const others = [() => void moveFocus(null), () => aimAtWidget(widget())];
    const inDialog = closestOf(element, (at) => roleOf(at).endsWith("dialog"));
    for (const way of isList ? [] : inDialog ? [...others, pressEscape] : [pressEscape, ...others]) {
      if (!isOpen() && attr(widget(), "aria-expanded") !== "true") return;
      // New text, such as a field's error, may be all that looks like a list.
      const isSurelyOpen = attr(widget(), "aria-expanded") === "true" || options().some((at) => matchesCSS(at, OPTION_SELECTOR));
      if (inDialog && way === pressEscape && !isSurelyOpen) return;
      const focused = focusedElement();
      try {
        yield* way() || [];
      } catch {
        continue; // the list covers the widget
      }
      if (!(yield* soon(() => !isOpen()))) moveFocus(focused);
    }
  }

  /** @param {Element} option */
  const isMarked = (option) => matchesCSS(option, "[aria-selected=true], [aria-checked=true]");
  let names = [squash(wanted)];
  /** @type {(() => Element) | undefined} */
  let chosen;
  try {
    const found = yield* find();
    if (found) {
      names = [...names, ...namesOf(found)];
      chosen = trackControl(found);
      hasRoles = matchesCSS(found, OPTION_SELECTOR);
      // A second click would take the choice back. The mark alone may only mean that it is highlighted.
      const isShown = isList || names.some((name) => before.includes(name));
      const marked = closestOf(found, (at) => matchesCSS(at, "[aria-selected], [aria-checked]"));
      if (!(isShown && marked && isMarked(marked))) {
        const { option, aim } = yield* retry(() => ({ option: pick(), aim: aimClick(pick()) }));
        yield* clickInSteps(option, aim, { isOption: true });
        yield;
      }
    }
  } catch (error) {
    if (searched && isAttached(searched.box)) search(searched.box, searched.text);
    yield* close();
    throw error;
  }
  const takesMany = !!chosen && !!closestOf(chosen(), (at) => attr(at, "aria-multiselectable") === "true");
  const wasMarked = !!chosen && isMarked(chosen());
  const stayedOpen = !isList && !(yield* soon(() => !isOpen()));
  if (stayedOpen) yield* close();

  return () => {
    const option = chosen?.();
    const isMarkedNow = option && isAttached(option) ? isMarked(option) : wasMarked;
    // If the click did not close the list, the box may hold only what we typed.
    const shown = isList ? [] : choicesShownBy(widget(), isOpen() ? options() : [], !(stayedOpen && searched));
    if (names.some((name) => shown.includes(name))) return;
    if (!isOpen() && chipsAfter(widget()).some((chip) => names.includes(chip) && !chipsBefore.includes(chip))) return;
    // A widget may show a short form of the choice, or a count.
    if (isMarkedNow && (isList || takesMany || `${shown}` !== `${before}`)) return;
    /** @param {import("../locate/outline.js").Row} row */
    const namesChoice = ({ mark, role, name, value }) => mark === "+" && role !== "alert" && names.includes(name || value);
    // A menu such as "Add filter" goes back to its prompt, and shows the choice elsewhere.
    if (!isList && !isOpen() && `${shown}` === `${before}` && changes?.rows().some(namesChoice)) return { taken: true };
    throw new Fault("not_verified", `the option was clicked, but ${describe(widget())} does not show it as chosen`);
  };
}

/** What scrolls a list, if it has more than it shows. @param {Element[]} options */
function scrollerOf(options) {
  return closestOf(
    options.length ? parentOf(options[options.length - 1]) : null,
    (at) => !matchesCSS(at, "html, body") && styleOf(at).overflowY !== "visible" && at.scrollHeight > at.clientHeight + 8,
  );
}
