// Keys, with the default effects that a browser gives only to real ones.

import { BUTTON_TYPES, checkedStateOf, formOf, isDisabled, isField, isLink, takesTyping } from "../aria/controls.js";
import { running } from "../change/change.js";
import { nextFrame } from "../change/pace.js";
import { Fault } from "../core/fault.js";
import { PRESS_MS } from "../core/timing.js";
import { fire } from "../dom/events.js";
import { drawnBoxOf } from "../dom/geometry.js";
import { documentOf, isEditorRoot, isFrame, isInput, isSelect, matchesCSS, tagOf, windowOf } from "../dom/nodes.js";
import { closestOf, selectIn } from "../dom/tree.js";
import { implicitSubmission, refuseSubmit } from "../gate/forms.js";
import { describe, refuseSensitive } from "../secrets/shown.js";
import { commitEdit, followEdits } from "./commit.js";
import { announceValue, chooseOptions, editFocused, selectContent } from "./editing.js";
import { focusedElement, moveFocus, radioGroupOf, tabStopAfter } from "./focus.js";
import { codesOf, shifted } from "./keycodes.js";
import { fireAt, heldKeys } from "./mouse.js";
import { openPopoversIn, refuseGuardedClick } from "./pointer.js";
import { paneOf, scrollPane } from "./scroll.js";

/** @typedef {{key: string, altKey?: boolean, ctrlKey?: boolean, metaKey?: boolean, shiftKey?: boolean}} Key */

/** The flag that each modifier key sets in events. @type {Record<string, "altKey" | "ctrlKey" | "metaKey" | "shiftKey">} */
const MODIFIER_FLAGS = { Control: "ctrlKey", Alt: "altKey", Shift: "shiftKey", Meta: "metaKey" };

/** @param {Key} key */
function isPrintable({ key, ctrlKey, metaKey }) {
  return !ctrlKey && !metaKey && !/^[A-Z][A-Za-z0-9]+$/.test(key);
}

/** @param {Key} key */
function keyInit(key) {
  const codes = codesOf(key.key);
  return { ...key, ...codes, shiftKey: key.shiftKey || codes.shiftKey, which: codes.keyCode };
}

/** The names of the modifiers that a key has. @param {Key} key */
export function modifiersOf(key) {
  return Object.keys(MODIFIER_FLAGS).filter((name) => key[MODIFIER_FLAGS[name]]);
}

/** Puts modifier keys down, in a change that has begun. @param {string[]} names @returns {() => void} lets them go, as the change's end does */
export function holdKeys(names) {
  const held = [...names];
  /** @param {string} key @param {boolean} down */
  const send = (key, down) => {
    heldKeys[MODIFIER_FLAGS[key]] = down;
    fire(focusedElement(), "KeyboardEvent", down ? "keydown" : "keyup", { ...keyInit({ key, ...heldKeys }), location: 1 });
  };
  const release = () => {
    for (const key of held.splice(0).reverse()) send(key, false);
  };
  running?.watch.undo.push(release);
  for (const key of held) send(key, true);
  return release;
}

/**
 * Runs steps with modifier keys down, once the page has had time to notice them.
 * @template T
 * @param {string[]} names
 * @param {Generator<object | undefined, T, void>} steps
 * @returns {Generator<object | undefined, T, void>}
 */
export function* holdingKeys(names, steps) {
  const release = holdKeys(names);
  if (names.length) yield* nextFrame(PRESS_MS);
  const result = yield* steps;
  release();
  return result;
}

/** Presses and releases a key on the focused element. @param {Key} key */
export function pressKey(key) {
  keyDown(key)();
}

/** Presses a key for the page alone, without the browser's default effect. @param {Key} key */
export function offerKey(key) {
  for (const type of ["keydown", "keyup"]) fire(focusedElement(), "KeyboardEvent", type, keyInit(key));
}

/** Puts a key down on the focused element. @param {Key} pressed @returns {() => void} lets it go */
export function keyDown(pressed) {
  const key = pressed.shiftKey && isPrintable(pressed) ? { ...pressed, key: shifted(pressed.key) } : pressed;
  const element = focusedElement();
  const init = keyInit(key);
  const charCode = key.key === "Enter" ? 13 : isPrintable(key) ? key.key.codePointAt(0) : 0;
  followEdits(element);
  const form = key.key === "Enter" && isInput(element) && isField(element) && formOf(element);
  const submit = form && implicitSubmission(form);
  const allowed =
    fire(element, "KeyboardEvent", "keydown", init) &&
    (!charCode || fire(element, "KeyboardEvent", "keypress", { ...init, charCode, keyCode: charCode, which: charCode }));
  // If a handler has moved the focus, the text would land in another field.
  const doDefault = () => {
    const applies = allowed && focusedElement() === element;
    if (applies) doKeyDefault(element, key);
    if (submit) submit(applies);
  };
  const actsOnRelease = key.key === " " && keyActivates(element, " ");
  if (!actsOnRelease) doDefault();
  return () => {
    if (fire(focusedElement(), "KeyboardEvent", "keyup", init) && actsOnRelease) doDefault();
  };
}

/** @param {Element} element @param {Key} key */
function doKeyDefault(element, key) {
  const name = key.key;
  if (name === "Tab") {
    const next = tabStopAfter(element, !!key.shiftKey);
    moveFocus(next && tagOf(next) === "body" ? null : next);
    if (next && isInput(next) && takesTyping(next)) next.select();
  } else if (name === "Escape") {
    closeTopLayer(element);
  } else if (name === "ContextMenu" || (name === "F10" && key.shiftKey)) {
    const { x, y, width, height } = drawnBoxOf(element);
    fireAt({ x: x + width / 2, y: y + height / 2, hit: element }, "PointerEvent", "contextmenu", { button: -1 });
  } else if (takesTyping(element)) {
    editByKey(element, key);
  } else if (keyActivates(element, name)) {
    /** @type {HTMLElement} */ (element).click();
  } else if (!/^(Arrow|Page|Home$|End$| $)/.test(name)) {
    return;
  } else if (isInput(element) || isSelect(element)) {
    stepByKey(element, name);
  } else {
    const direction = { Home: "top", End: "bottom", " ": "down" }[name] ?? name.replace(/^(Arrow|Page)/, "").toLowerCase();
    const pane = paneOf(tagOf(element) === "body" ? null : element, direction === "left" || direction === "right");
    scrollPane(pane, direction, name.startsWith("Arrow") ? 40 : undefined);
  }
}

/** @param {Element} element @param {string} name */
function keyActivates(element, name) {
  const isButton =
    /^(button|summary)$/.test(tagOf(element)) ||
    (isInput(element) && (BUTTON_TYPES.has(element.type) || element.type === "file"));
  if (name === "Enter") return isButton || isLink(element);
  return name === " " && (isButton || (isInput(element) && checkedStateOf(element) !== undefined));
}

/** @param {Element} element */
function closeTopLayer(element) {
  const owner = documentOf(element);
  const popover = openPopoversIn(owner).pop();
  if (popover) return /** @type {HTMLElement} */ (popover).hidePopover();
  const dialog = closestOf(element, (at) => matchesCSS(at, "dialog:modal")) ?? selectIn(owner, "dialog:modal").pop();
  if (dialog && fire(dialog, "Event", "cancel", { bubbles: false })) /** @type {HTMLDialogElement} */ (dialog).close();
}

/** Arrow keys on a select, radio, slider or number. @param {HTMLInputElement | HTMLSelectElement} element @param {string} name */
function stepByKey(element, name) {
  if (!name.startsWith("Arrow")) return;
  const onwards = name === "ArrowDown" || name === "ArrowRight";
  if (isSelect(element)) {
    const options = [...element.options].filter((option) => option.selected || !isDisabled(option));
    const next = options[options.findIndex((option) => option.selected) + (onwards ? 1 : -1)];
    if (next) chooseOptions(element, [next]);
  } else if (element.type === "radio") {
    const group = radioGroupOf(element).filter((radio) => !isDisabled(radio));
    const next = group[(group.indexOf(element) + (onwards ? 1 : group.length - 1)) % group.length];
    moveFocus(next);
    next.click();
  } else if ((element.type === "range" || element.type === "number") && !element.readOnly && element.step !== "any") {
    element.stepUp(name === "ArrowUp" || name === "ArrowRight" ? 1 : -1);
    announceValue(element);
  }
}

/** @param {Element} element @param {Key} key */
function editByKey(element, key) {
  const name = key.key;
  const isShortcut = key.ctrlKey || key.metaKey;
  if (isPrintable(key)) editFocused(element, "insertText", name);
  else if (name === "Backspace") editFocused(element, "deleteContentBackward");
  else if (name === "Delete") editFocused(element, "deleteContentForward");
  else if (name === "Enter" && isInput(element)) commitEdit(element);
  else if (name === "Enter" && !isShortcut)
    editFocused(element, key.shiftKey || !isEditorRoot(element) ? "insertLineBreak" : "insertParagraph");
  else if (isShortcut && name.toLowerCase() === "a") selectContent(element);
  else if (isShortcut && name.toLowerCase() === "z") editFocused(element, key.shiftKey ? "historyRedo" : "historyUndo");
  else if (isInput(element) && element.type === "number" && /^Arrow(Up|Down)$/.test(name)) stepByKey(element, name);
  else if (/^(Arrow|Home$|End$)/.test(name)) {
    const direction = /Left|Up|Home/.test(name) ? "backward" : "forward";
    const unit = /Up|Down/.test(name)
      ? "line"
      : !name.startsWith("Arrow") || key.metaKey
        ? "lineboundary"
        : key.altKey || key.ctrlKey
          ? "word"
          : "character";
    windowOf(element)
      .getSelection()
      ?.modify(key.shiftKey ? "extend" : "move", direction, unit);
  }
}

/** Refuses a key that would submit a form or edit a secret. @param {Element} element @param {Key} key */
export function refuseGuardedKey(element, key) {
  if (keyActivates(element, key.key)) refuseGuardedClick(element);
  const breaksLine = tagOf(element) === "textarea" && !key.ctrlKey && !key.metaKey;
  if (key.key === "Enter" && isField(element) && formOf(element) && !breaksLine)
    refuseSubmit(element, `Enter in ${describe(element)} submits its form`);
  if (!/^(Tab|Escape|Enter)$/.test(key.key)) refuseSensitive(element);
  if (isFrame(element))
    throw new Fault("hidden", "the focus is in a frame of another origin", "focus an element of this page first");
}
