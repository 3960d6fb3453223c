// What to call a control that has no name: the words beside it, its icon, or its id.

import { checkedStateOf, isControl, isField } from "../aria/controls.js";
import { roleOf } from "../aria/roles.js";
import { squash } from "../core/text.js";
import { attr, isElement, isText, matchesCSS, nextSiblingOf, previousSiblingOf, styleOf, tagOf } from "../dom/nodes.js";
import { closestOf, parentOf, selectIn } from "../dom/tree.js";
import { showsPicture, visibleTextOf } from "../secrets/shown.js";
import { leadingTextsOf } from "./records.js";

const MAX_HINT_LENGTH = 60;
const MAX_LEVELS = 3;
const MAX_SIBLINGS = 4;
const MAX_ICON_PARTS = 6;
const CONTROLS = "input:not([type=hidden]), select, textarea, button, a[href], [contenteditable], label[for]";

/** Ids that a framework makes up anew, such as :r1: or input-4821. */
export const GENERATED_ID = /^[:«_]|\d{3,}|[0-9a-f]{8}|^(ember|mui|radix|headlessui|react-aria|ui-id|v|mat-\w+)-?[\d:_]/i;
/** An icon's class is its set's prefix and its name, as in fa-trash or icon_close; or it ends in -icon. */
const ICON_CLASS =
  /^(?:(?:.*[-_])?(?:\w*icons?|fa|bi|mdi|ri|ti|ph|pi|lucide|feather)[-_]+([a-z][\w-]*)|([a-z][\w-]*?)[-_]+icon)$/i;
/** What icon sets use the same form for: sizes, weights and effects. */
const ICON_MODIFIER =
  /^(fw|[xsml]+|sm|md|lg|small|medium|large|solid|regular|light|thin|brands|spin|outlined?|only|button|btn|svg|left|right)$/;

const ACTION_CLASS =
  /(?:^|[\s_-])(close|dismiss|delete|remove|trash|edit|add|search|menu|more|settings|logout|refresh|reload|next|prev|previous|back|copy|print|download|upload|share|send|reply|forward|save|clear|expand|collapse|minimize|maximize|help)(?![a-z])/;
const TOOLTIP_ATTRIBUTES = "tooltip tooltip-content tip title original-title bs-title bs-original-title tippy-content"
  .split(" ")
  .map((name) => `data-${name}`);
const TITLE_BARS = "[class*=modal], [class*=dialog]";

/** The words nearest to an element on one side, unless another control comes first. @param {Element} element @param {(node: Node) => Node | null} next */
function wordsBeside(element, next) {
  /** @type {Element | null} */
  let at = element;
  for (let level = 0; at && level < MAX_LEVELS && !/^(body|form|tr|li)$/.test(tagOf(at)); level++, at = parentOf(at)) {
    let node = next(at);
    for (let left = MAX_SIBLINGS; node && left > 0; node = next(node), left--) {
      if (isElement(node) && matchesCSS(node, "input[type=hidden]")) continue;
      if (isElement(node) && (isControl(node) || /^h\d$/.test(tagOf(node)) || selectIn(node, CONTROLS).length)) return "";
      const words = squash(isElement(node) ? visibleTextOf(node) : isText(node) ? node.data : "");
      if (/[\p{L}\p{N}]/u.test(words)) return words.length <= MAX_HINT_LENGTH ? words : "";
    }
    if (node) break;
  }
  return "";
}

/** The address of the picture that a style draws, unless it is a sheet of many. @param {Element} part */
function backgroundOf(part) {
  const { backgroundImage, maskImage } = styleOf(part);
  return /url\("(?!.*(?:sprite|icons))([^"]*)/.exec(`${backgroundImage} ${maskImage}`)?.[1];
}

/** @param {Element} part */
function iconNameOf(part) {
  const tag = tagOf(part);
  const source =
    tag === "use" ? (attr(part, "href") ?? attr(part, "xlink:href")) : tag === "img" ? attr(part, "src") : backgroundOf(part);
  const file = source && !source.startsWith("data:") && /([a-z][\w-]*)(?:\.\w+)?$/i.exec(source.split("?")[0])?.[1];
  const declared = attr(part, "data-icon") ?? attr(part, "icon") ?? (/icon$/.test(tag) ? attr(part, "name") : null);
  const classes = (attr(part, "class") ?? "").split(/\s+/).flatMap((name) => ICON_CLASS.exec(name)?.slice(1) ?? []);
  const testId = /^(\w+)Icon$/.exec(attr(part, "data-testid") ?? "")?.[1];
  return [declared, testId, ...classes, file].find((name) => name && !ICON_MODIFIER.test(name) && !GENERATED_ID.test(name));
}

/** A name that its author gave it. @param {Element} element */
export function identifierOf(element) {
  const names = ["name", "data-testid", "data-action", "id"].map((name) => attr(element, name));
  return names.find((name) => name && !GENERATED_ID.test(name))?.slice(0, MAX_HINT_LENGTH) ?? "";
}

/** The class that says what a shape is, as in node-port; a wrapper's may say more, as in node-port-output. @param {Element} element */
function kindOf(element) {
  /** @param {Element | null} at */
  const classesOf = (at) =>
    ((at && attr(at, "class")) ?? "").split(/\s+/).filter((name) => /^[a-z]{2,}([-_]+[a-z]{2,})+$/.test(name));
  const [own] = classesOf(element);
  return own && (classesOf(parentOf(element)).find((name) => name.startsWith(own)) ?? own);
}

/** The words that a person would take for the label of a field or a drawn select, or "". @param {Element} element */
export function captionOf(element) {
  // A drawn select often holds its own title, and then the words before it are its neighbour's.
  if (!isField(element) && !(roleOf(element) === "combobox" && matchesCSS(element, "label + *"))) return "";
  return (
    (checkedStateOf(element) !== undefined && wordsBeside(element, nextSiblingOf)) || wordsBeside(element, previousSiblingOf)
  );
}

/** The label that a narrow layout hides, or the text of a tooltip that script draws. @param {Element} element @param {Element[]} parts */
function unseenLabelOf(element, parts) {
  const tips = parts.flatMap((part) => TOOLTIP_ATTRIBUTES.map((name) => attr(part, name)));
  const [text = ""] = roleOf(element) !== "link" || showsPicture(element) ? leadingTextsOf(element) : [];
  // Text that nobody sees is passed on only if it is as short as a label.
  return [text, ...tips].find(
    (words) => words && /^(?=.*\p{L})(?!true$|top$)(\S+ ?){1,4}$/u.test(words.slice(0, 40)) && words.length <= 40,
  );
}

/** The action that a class names, as in btn-close. @param {Element} element */
function actionOf(element) {
  return ACTION_CLASS.exec(attr(element, "class") ?? "")?.[1];
}

/** The words before a button, unless they are the title of its dialog. @param {Element} element */
function leadOf(element) {
  const words = wordsBeside(element, previousSiblingOf);
  const dialog = closestOf(element, (at) => /dialog$/.test(roleOf(at)) || matchesCSS(at, TITLE_BARS));
  return dialog && words.startsWith(leadingTextsOf(dialog)[0]) ? "" : words;
}

/** A guess at what a nameless control is for, or "". @param {Element} element */
export function hintOf(element) {
  const caption = captionOf(element);
  if (caption) return caption;
  const parts = [...selectIn(element, "*").slice(0, MAX_ICON_PARTS), element];
  const hint = isField(element)
    ? attr(element, "name") || identifierOf(element)
    : (isControl(element) && roleOf(element) !== "combobox" && unseenLabelOf(element, parts)) ||
      parts.map(iconNameOf).find(Boolean) ||
      identifierOf(element) ||
      parts.map(actionOf).find(Boolean) ||
      (isControl(element) ? leadOf(element) || /[a-z][\w-]*$/i.exec(attr(element, "href") ?? "")?.[0] : kindOf(element));
  return squash(hint ?? "").slice(0, MAX_HINT_LENGTH);
}
