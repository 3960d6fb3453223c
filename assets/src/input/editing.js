// Which field a target means, what it can hold, and the events of an edit.

import {
  checkedStateOf,
  isDisabled,
  isField,
  isReadonly,
  isValueControl,
  labelledControlOf,
  takesTyping,
} from "../aria/controls.js";
import { codeEditorsAt, drawingOf, EDITOR_SELECTOR, isEditor, isSpeck } from "../aria/editors.js";
import { roleOf } from "../aria/roles.js";
import { Fault } from "../core/fault.js";
import { clearMemoized } from "../core/memo.js";
import { fire } from "../dom/events.js";
import {
  attr,
  builtIn,
  createHTML,
  documentOf,
  isEditorRoot,
  isFrame,
  isInput,
  isSelect,
  nextElementOf,
  previousElementOf,
  shadowOf,
  windowOf,
} from "../dom/nodes.js";
import { ancestorsOf, closestOf, isWithin, selectDeep } from "../dom/tree.js";
import { isDisplayed, isVisible } from "../dom/visibility.js";
import { describe } from "../secrets/shown.js";
import { requireUsable } from "./aim.js";
import { hasFocus } from "./focus.js";

/** @import { TextControl } from "../aria/controls.js" */

/** The editing command for each kind of input event. @type {Record<string, string>} */
const EDIT_COMMANDS = {
  insertText: "insertText",
  insertLineBreak: "insertLineBreak",
  insertParagraph: "insertParagraph",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  historyUndo: "undo",
  historyRedo: "redo",
};

/** What a browser takes for each type of input, where that is not any text. @type {Record<string, string>} */
const VALUE_EXAMPLES = {
  number: "12.5",
  range: "50",
  date: "2027-02-28",
  time: "14:30",
  "datetime-local": "2027-02-28T14:30",
  month: "2027-02",
  week: "2027-W09",
  color: "#33aaff",
};

const nativeCommand = builtIn(document, "execCommand");

/** Sets the value past the tracker that React puts on the element. @param {TextControl} control @param {string} value */
export function setControlValue(control, value) {
  const view = windowOf(control);
  const { prototype } = isInput(control) ? view.HTMLInputElement : view.HTMLTextAreaElement;
  Object.getOwnPropertyDescriptor(prototype, "value")?.set?.call(control, value);
}

/** @param {Element} control @param {object} [typed] the input event's details, for text */
export function announceValue(control, typed) {
  fire(control, typed ? "InputEvent" : "Event", "input", { cancelable: false, ...typed });
  fire(control, "Event", "change", { cancelable: false, composed: false });
}

/**
 * Edits at the caret of the focused element.
 * @param {Element} element
 * @param {string} inputType
 * @param {string} [data]
 */
export function editFocused(element, inputType, data) {
  if (isReadonly(element)) return;
  // WebKit's commands send beforeinput themselves; Chromium's do not.
  const sendsOwn = navigator.vendor.startsWith("Apple");
  if (!sendsOwn && !fire(element, "InputEvent", "beforeinput", { inputType, data })) return;
  const { editContext } = /** @type {any} */ (element);
  if (editContext && inputType.startsWith("insert")) updateContext(element, editContext, data ?? "\n");
  else if (hasFocus(element)) nativeCommand(documentOf(element), EDIT_COMMANDS[inputType], false, data);
  clearMemoized();
}

/** Commands do not reach an EditContext (https://w3c.github.io/edit-context/). @param {Element} element @param {any} context @param {string} text */
function updateContext(element, context, text) {
  const [updateRangeStart, updateRangeEnd] = [context.selectionStart, context.selectionEnd].sort((a, b) => a - b);
  const caret = updateRangeStart + text.length;
  context.updateText(updateRangeStart, updateRangeEnd, text);
  context.updateSelection(caret, caret);
  const { TextUpdateEvent } = /** @type {any} */ (windowOf(element));
  context.dispatchEvent(
    new TextUpdateEvent("textupdate", { updateRangeStart, updateRangeEnd, text, selectionStart: caret, selectionEnd: caret }),
  );
}

/** Selects all of a field's content, or puts the caret at its end. @param {Element} element @param {boolean} [atEnd] */
export function selectContent(element, atEnd = false) {
  const selection = windowOf(element).getSelection();
  if (!isValueControl(element)) {
    selection?.selectAllChildren(element);
    if (atEnd) {
      selection?.collapseToEnd();
      selection?.modify("move", "forward", "documentboundary");
    }
    // Editors keep their own selection, and the browser tells them only later.
    fire(element, "Event", "selectionchange", { cancelable: false });
  } else if (!atEnd) {
    element.select();
  } else if (element.selectionStart !== null) {
    element.setSelectionRange(element.value.length, element.value.length);
  } else {
    selection?.modify("move", "forward", "documentboundary");
  }
}

/**
 * What a page draws beside a native control that it has put out of sight, and keeps in step with it.
 * @param {Element} control
 * @param {(box: Element) => Element | undefined} findIn
 */
export function standInOf(control, findIn) {
  if (isVisible(control) && !isSpeck(control)) return undefined;
  return [nextElementOf(control), previousElementOf(control)].map((box) => (box ? findIn(box) : undefined)).find(Boolean);
}

/** The one field or editor that an element is or holds. @param {Element} box */
function soleFieldIn(box) {
  const all = [box, ...selectDeep(box, `input, ${EDITOR_SELECTOR}`)];
  const editors = all.filter((at) => isEditor(at) && isVisible(drawingOf(at) ?? at) && !isSpeck(drawingOf(at) ?? at));
  const fields = editors.length ? editors : all.filter((at) => isValueControl(at) && isVisible(at));
  return fields.length === 1 ? fields[0] : undefined;
}

/** The field that a target means, if it takes text. @param {Element} found @returns {Element} */
export function editableOf(found) {
  const control = labelledControlOf(found);
  /** @param {Element} box */
  const editorIn = (box) => [soleFieldIn(box)].find((field) => field && isEditor(field));
  const element = isEditor(control)
    ? control
    : isField(control)
      ? (standInOf(control, editorIn) ?? control)
      : (closestOf(control, isEditorRoot) ??
        (shadowOf(control) || isFrame(control) ? soleFieldIn(control) : editorIn(control)) ??
        [...codeEditorsAt(control)].find(([drawing]) => isWithin(control, drawing))?.[1] ??
        control);
  if (!isValueControl(element) && !isEditor(element)) {
    const verb = isSelect(element) ? "select" : checkedStateOf(element) === undefined ? "" : "check";
    throw new Fault(
      "not_editable",
      `${describe(element)} takes no text`,
      verb ? `if that is the control that you meant, use \`safari ${verb}\`` : undefined,
    );
  }
  return element;
}

/** What a person sees of a control. A widget's own is often a speck inside its drawing. @param {Element} control */
export function surfaceOf(control) {
  const isSeen = (/** @type {Element} */ at) => isVisible(at) && !isSpeck(at);
  const isWidget = /^(slider|combobox)$/.test(roleOf(control)) && isDisplayed(control);
  return drawingOf(control) ?? ((isWidget && [control, ...ancestorsOf(control).slice(0, 3)].find(isSeen)) || control);
}

/** @param {Element} element */
export function requireWritable(element) {
  if (isDisabled(element)) throw new Fault("disabled", `${describe(element)} is disabled`);
  requireUsable(surfaceOf(element));
  if (isReadonly(element)) throw new Fault("readonly", `${describe(element)} is read-only`);
}

/**
 * The value that a field should hold after being given text; refuses, before
 * anything changes, text that it cannot hold.
 * @param {Element} element
 * @param {string} given
 * @param {string} [kept] what stays in front of it
 */
export function valueToHold(element, given, kept = "") {
  let text = kept + given.replace(/\r\n?/g, "\n");
  if (!isValueControl(element) || drawingOf(element)) return text;
  if (isInput(element)) {
    text = text.replace(/\n$/, "");
    if (text.includes("\n"))
      throw new Fault("usage", `${describe(element)} holds one line, and the text has several`, "remove the line breaks");
    const { type } = element;
    const probe = /** @type {HTMLInputElement} */ (createHTML("input"));
    probe.type = type === "range" ? "number" : type;
    probe.value = text;
    if (Object.hasOwn(VALUE_EXAMPLES, type) && (type === "color" ? !/^#[0-9a-f]{6}$/i.test(text) : text && !probe.value)) {
      throw new Fault(
        "usage",
        `the text is not a ${type} that ${describe(element)} takes`,
        `write it like ${VALUE_EXAMPLES[type]}`,
      );
    }
    text = probe.value;
    if (type === "range") {
      for (const name of ["min", "max", "step", "value"]) probe.setAttribute(name, attr(element, name) ?? "");
      probe.type = type;
      probe.value = text;
      if (Number(probe.value) !== Number(text)) throw unreachableValue(element, probe.value);
    }
  }
  if (element.maxLength >= 0 && text.length > element.maxLength && takesTyping(element) && element.type !== "number") {
    throw new Fault(
      "not_verified",
      `${describe(element)} takes at most ${element.maxLength} characters; nothing was entered`,
      "shorten the text",
    );
  }
  return text;
}

/** @param {HTMLSelectElement} select @param {HTMLOptionElement[]} chosen */
export function chooseOptions(select, chosen) {
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0].index;
  announceValue(select);
}

/** @param {Element} slider @param {string | number} nearest */
export function unreachableValue(slider, nearest) {
  return new Fault(
    "not_verified",
    `${describe(slider)} does not take that value; the nearest is ${nearest}`,
    "give a value that it takes",
  );
}
