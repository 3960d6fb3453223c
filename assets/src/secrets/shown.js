// What may be said of an element: its name, text, value and states, without any secret.

import {
  CHECKABLE_ROLES,
  checkedStateOf,
  isField,
  isReadonly,
  isSubmitButton,
  isValueControl,
  optionLabelOf,
  TEXT_TYPES,
} from "../aria/controls.js";
import { drawingOf, editorContentOf } from "../aria/editors.js";
import { accessibleNameOf } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { Fault } from "../core/fault.js";
import { shorten, squash } from "../core/text.js";
import { isLegible, masksText } from "../dom/ink.js";
import {
  attr,
  bodyOf,
  firstElementOf,
  isEditorRoot,
  isElement,
  isInput,
  isSelect,
  isText,
  matchesCSS,
  styleOf,
  tagOf,
} from "../dom/nodes.js";
import { marked, Phrase, unmarked } from "../dom/phrase.js";
import { isSeen, sightAround, sightOf } from "../dom/sight.js";
import { closestOf, frameDocumentOf, matchesInWalk, selectIn } from "../dom/tree.js";
import { drawnChildrenOf, isDisplayed, isInline } from "../dom/visibility.js";
import { shortenSafely, withoutOwnSecrets } from "./echoes.js";
import { labelledSecretsIn } from "./labelled.js";
import { holdsSecretText, sensitiveKindOf } from "./sensitive.js";

/** @import { Sight } from "../dom/sight.js" */

/** @param {Element} element */
function isWithheldFromNames(element) {
  return sensitiveKindOf(element) || masksText(element) || labelledSecretsIn(element);
}

/**
 * The accessible name, which never holds a sensitive control's value.
 * @param {Element} element
 * @param {string} [role] its roleOf, if known
 */
export function nameOf(element, role = roleOf(element)) {
  return unmarked(phrasedNameOf(element, role));
}

/** The name, for marked() or unmarked(). @param {Element} element @param {string} role */
export function phrasedNameOf(element, role, phrase = new Phrase()) {
  const name = accessibleNameOf(element, role, isWithheldFromNames, phrase);
  // Unseen words are all that names an icon.
  const needsUnseen =
    !name && phrase.hasOmitted && (!/^(link|heading)$/.test(role) || !isDisplayed(element) || showsPicture(element));
  return needsUnseen ? accessibleNameOf(element, role, isWithheldFromNames, new Phrase(() => true)) : name;
}

/** A container's name for printing. A heading is prose, so it loses even what only a screen reader gets. @param {Element} element @param {string} role */
export function markedNameOf(element, role) {
  const isProse = role === "heading" && firstElementOf(element);
  return marked(phrasedNameOf(element, role, isProse ? new Phrase((at, ink) => isLegible(at, ink) && isSeen(at)) : undefined));
}

/** Whether it draws something for which unseen words could be the label. @param {Element} element */
export function showsPicture(element) {
  return [element, ...selectIn(element, "*")].some(
    (part) =>
      matchesCSS(part, "img, svg, :empty") ||
      /url/.test(styleOf(part).backgroundImage + styleOf(part).maskImage) ||
      ["::before", "::after"].some((pseudo) => styleOf(part, pseudo).content !== "none"),
  );
}

/** The value as a person sees it; "" for a sensitive control. @param {Element} element @returns {string} */
export function shownValueOf(element) {
  if (sensitiveKindOf(element)) return "";
  if (isSelect(element)) return [...element.selectedOptions].map(optionLabelOf).join(", ");
  if (drawingOf(element)) return editorContentOf(element, isWithheldFromNames).text;
  if (isValueControl(element)) return element.value;
  if (isEditorRoot(element)) return visibleTextOf(element);
  return attr(element, "aria-valuetext") ?? attr(element, "aria-valuenow") ?? "";
}

/** The states that a snapshot shows, with spaces between. @param {Element} element @param {string} role */
export function statesOf(element, role) {
  const states = [];
  if (role === "heading")
    states.push(`level=${attr(element, "aria-level") ?? (/^h\d$/.test(tagOf(element)) ? tagOf(element)[1] : 2)}`);
  const checked = CHECKABLE_ROLES.has(role) && checkedStateOf(element);
  if (checked) states.push(checked === true ? "checked" : "mixed");
  if (matchesInWalk(element, ":disabled, [aria-disabled=true]")) states.push("disabled");
  if (tagOf(element) === "summary") states.push(matchesCSS(element, "[open] > *") ? "expanded" : "collapsed");
  if (matchesInWalk(element, "[aria-expanded], [aria-selected], [aria-pressed], [aria-invalid], [aria-current], [aria-modal]")) {
    if (attr(element, "aria-expanded") === "false") states.push("collapsed");
    for (const state of ["expanded", "selected", "pressed", "invalid", "current", "modal"]) {
      if ((attr(element, `aria-${state}`) || "false") !== "false") states.push(state);
    }
  }
  if (tagOf(element) === "dialog" && matchesCSS(element, ":modal:not([aria-modal=true])")) states.push("modal");
  if (isSubmitButton(element)) states.push("submit");
  if (isField(element) || role === "textbox") {
    if (isEditorRoot(element) && !/^(generic|none|\w*box|)$/.test(role)) states.push("editable");
    if (isInput(element) && element.type !== "checkbox" && element.type !== "radio" && !TEXT_TYPES.has(element.type))
      states.push(element.type);
    if (isReadonly(element)) states.push("readonly");
    if (matchesCSS(element, ":required, [aria-required=true]")) states.push("required");
    if (sensitiveKindOf(element)) states.push("sensitive");
  }
  return states.join(" ");
}

/**
 * Refuses to read or write a sensitive control.
 * @param {Element} element
 */
export function refuseSensitive(element) {
  const kind = sensitiveKindOf(element);
  if (!kind) return;
  const next =
    kind === "file"
      ? "with the user's consent, use `safari upload`"
      : kind === "card" || kind === "hidden"
        ? undefined
        : "have the user type it with `safari handoff MESSAGE` or, with their consent, enter it with `safari secret`; nothing reads it";
  throw new Fault("sensitive", `${describe(element)} is sensitive (${kind})`, next);
}

/** A few words that name an element in a message. @param {Element} element */
export function describe(element) {
  const role = roleOf(element);
  const name = nameOf(element, role) || (isField(element) ? "" : squash(visibleTextOf(element)));
  const id = attr(element, "id");
  const kind = role === "generic" || role === "none" || !role ? tagOf(element) : role;
  return `${kind}${name ? ` ${JSON.stringify(shortenSafely(name, 60))}` : ""}${id ? ` (#${shorten(id, 40)})` : ""}`;
}

/** Refuses a sensitive control, or a part of one. @param {Element} element */
export function refuseSensitivePart(element) {
  refuseSensitive(closestOf(element, sensitiveKindOf) ?? element);
}

/**
 * The text that a person sees in an element, a line a block. It holds no
 * field's value, and nothing of a sensitive editor.
 * @param {Element} root
 */
export function visibleTextOf(root) {
  return unmarked(phrasedTextOf(root));
}

/** The same, with what is struck out marked. @param {Element} root */
export function markedTextOf(root) {
  return marked(phrasedTextOf(root));
}

/** @param {Element} root */
function phrasedTextOf(root) {
  const phrase = new Phrase();
  let text = "";
  /** @param {Element} element @param {Sight | null} outer null to read what is out of sight too */
  const visit = (element, outer) => {
    const style = styleOf(element);
    if (style.display === "none" || holdsSecretText(element)) return;
    const inner = frameDocumentOf(element);
    // An editor's text is its value, and an element that is out of sight still needs words in a message.
    let sight = outer && !isEditorRoot(element) ? sightOf(element, style, style.display, outer) : null;
    if (element === root && !sight?.shown) sight = null;
    if (inner) return visit(bodyOf(inner), sight);
    const inRow = style.display === "table-cell" || style.display.startsWith("inline-");
    const gap = tagOf(element) !== "br" && isInline(style) ? "" : inRow ? " " : "\n";
    const shown = style.visibility === "visible" && (!sight || sight.shown);
    const keepsLines = style.whiteSpace.startsWith("pre") || style.whiteSpace === "break-spaces";
    text += gap;
    if (gap) phrase.part();
    for (const child of drawnChildrenOf(element, style)) {
      if (isElement(child)) visit(child, sight);
      else if (shown && isText(child)) {
        const piece = withoutOwnSecrets(child.data, element);
        const read = sight ? phrase.read(piece, element) : piece;
        text += keepsLines ? read : read.replace(/\s+/g, " ");
      }
    }
    text += gap;
    if (gap) phrase.part();
  };
  if (isDisplayed(root) && !closestOf(root, holdsSecretText)) visit(root, sightAround(root));
  return text.split("\n").map(squash).filter(Boolean).join("\n");
}
