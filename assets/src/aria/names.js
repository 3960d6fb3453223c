// Accessible names, by https://www.w3.org/TR/accname-1.2/#computation-steps.
// A name is there to be read and typed back, so it departs from the standard
// in three ways: a no-break space is a space, the glyphs of icon fonts are
// dropped, and a hidden element has the name that it would have if shown.

import { memoize } from "../core/memo.js";
import { pairsOf, squash, unlessBlank } from "../core/text.js";
import { labelsOf } from "../dom/labels.js";
import {
  attr,
  boxOf,
  domParentOf,
  hasAttr,
  isDocument,
  isElement,
  isInput,
  isSelect,
  nativeClosest,
  rawTextOf,
  rootOf,
  shadowOf,
  sheetsOf,
  styleOf,
  tagOf,
} from "../dom/nodes.js";
import { childByTag, piecesOf, referencedBy, selectIn } from "../dom/tree.js";
import { drawnPiecesOf, isDisplayed, isInline, OPAQUE_TAGS } from "../dom/visibility.js";
import { declaredRoleOf, roleOf } from "./roles.js";

/** @import { Phrase } from "../dom/phrase.js" */

/** Text nested deeper adds nothing to a name. The HTML parser nests no further. */
const MAX_NAME_DEPTH = 512;

/** https://www.w3.org/TR/wai-aria-1.2/#namefromcontent */
const ROLES_NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row rowheader
  switch tab tooltip treeitem`.split(/\s+/),
);
const LABELABLE_TAGS = new Set("button input meter output progress select textarea".split(" "));
const CAPTION_TAGS = pairsOf("fieldset:legend figure:figcaption table:caption svg:title");

/** @typedef {(element: Element) => unknown} IsSecret whether a control's value must stay out of names */

/**
 * The state of one computation.
 * @typedef {object} Naming
 * @property {Element} root the element being named
 * @property {Set<Element>} used no element gives its text twice
 * @property {IsSecret} isSecret
 * @property {Phrase} phrase
 * @property {boolean} referenced within the target of an aria-labelledby
 * @property {boolean} withHidden within a label that is itself hidden
 */

/**
 * The accessible name, on one line.
 * @param {Element} element
 * @param {string} role
 * @param {IsSecret} isSecret
 * @param {Phrase} phrase reads its text
 * @returns {string}
 */
export function accessibleNameOf(element, role, isSecret, phrase) {
  if (isInSensitiveEditor(element, isSecret)) return "";
  /** @type {Naming} */
  const naming = { root: element, used: new Set(), isSecret, phrase, referenced: false, withHidden: false };
  let name = referencedName(element, naming, 0);
  naming.used.add(element);
  name ||= givenName(element, naming, 0);
  if (!name && ROLES_NAMED_BY_CONTENT.has(role) && !isSecret(element)) {
    const style = styleOf(element);
    naming.withHidden = style.visibility !== "visible";
    name = unlessBlank(contentName(element, style, naming, 0));
  }
  return squash(name || lastResortName(element));
}

/** Whether its text is part of a secret that an editor around it holds. @param {Element} element @param {IsSecret} isSecret */
function isInSensitiveEditor(element, isSecret) {
  for (let at = domParentOf(element); at && isElement(at); at = domParentOf(at)) {
    at = /** @type {Element | null} */ (nativeClosest(at, "[contenteditable], [role~=textbox i]"));
    if (!at) break;
    if (isSecret(/** @type {Element} */ (at))) return true;
  }
  return false;
}

/**
 * https://www.w3.org/TR/accname-1.2/#comp_labelledby
 * @param {Element} element @param {Naming} naming @param {number} depth
 */
function referencedName(element, naming, depth) {
  if (naming.referenced || !hasAttr(element, "aria-labelledby")) return "";
  return labelsName(referencedBy(element, "aria-labelledby"), { ...naming, referenced: true }, depth);
}

/** @param {Element[]} labels @param {Naming} naming @param {number} depth @returns {string} */
function labelsName(labels, naming, depth) {
  const texts = labels.map((label) => {
    if (isInSensitiveEditor(label, naming.isSecret)) return "";
    const style = styleOf(label);
    const withHidden =
      style.visibility !== "visible" ||
      (boxOf(label).width === 0 && !isDisplayed(label)) ||
      !!nativeClosest(label, "[aria-hidden=true i]");
    return partName(label, style, { ...naming, withHidden }, depth + 1);
  });
  return unlessBlank(texts.join(" "));
}

/** @param {Element} element */
function isAriaHidden(element) {
  return attr(element, "aria-hidden")?.toLowerCase() === "true";
}

/**
 * https://www.w3.org/TR/accname-1.2/#comp_label, then
 * https://www.w3.org/TR/html-aam-1.0/#accessible-name-computations-by-html-element
 * @param {Element} element @param {Naming} naming @param {number} depth
 */
function givenName(element, naming, depth) {
  const ariaLabel = unlessBlank(attr(element, "aria-label"));
  if (ariaLabel) return ariaLabel;
  const tag = tagOf(element);
  if (LABELABLE_TAGS.has(tag)) {
    return labelsName(labelsOf(element), naming, depth) || (isInput(element) ? inputButtonName(element) : "");
  }
  if (tag === "img" || tag === "area") return declaredRoleOf(element) === "none" ? "" : unlessBlank(attr(element, "alt"));
  if (tag === "option" || tag === "optgroup") return unlessBlank(attr(element, "label"));
  const captionTag = CAPTION_TAGS.get(tag);
  const caption = captionTag && childByTag(element, captionTag);
  if (!caption) return "";
  if (tag === "svg") return unlessBlank(rawTextOf(caption));
  // Inside another name, the caption comes with the rest of the content.
  return element === naming.root ? labelsName([caption], naming, depth) : "";
}

/** @param {HTMLInputElement} input */
export function inputButtonName(input) {
  const value = attr(input, "value");
  switch (input.type) {
    case "button":
      return unlessBlank(value);
    case "submit":
      return unlessBlank(value ?? "Submit");
    case "reset":
      return unlessBlank(value ?? "Reset");
    case "image":
      return unlessBlank(attr(input, "alt")) || unlessBlank(value) || unlessBlank(attr(input, "title")) || "Submit";
    default:
      return "";
  }
}

/** https://www.w3.org/TR/accname-1.2/#comp_tooltip, then a field's placeholder. @param {Element} element */
function lastResortName(element) {
  const tag = tagOf(element);
  const placeholder = attr(element, tag === "input" || tag === "textarea" ? "placeholder" : "aria-placeholder");
  return unlessBlank(attr(element, "title")) || unlessBlank(placeholder);
}

/**
 * What an element adds to the name of another.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Naming} naming @param {number} depth
 * @returns {string}
 */
function partName(element, style, naming, depth) {
  if (naming.used.has(element) || depth > MAX_NAME_DEPTH) return "";
  // https://www.w3.org/TR/accname-1.2/#comp_hidden_not_referenced
  if (!naming.withHidden && (style.display === "none" || isAriaHidden(element))) return "";
  const shown = naming.withHidden || style.visibility === "visible";
  const referenced = shown ? referencedName(element, naming, depth) : "";
  naming.used.add(element);
  if (referenced) return referenced;
  if (naming.isSecret(element)) return shown && element === naming.root ? givenName(element, naming, depth) : "";
  if (!shown) return contentName(element, style, naming, depth);

  const value = element === naming.root ? null : embeddedValue(element, style, naming, depth);
  if (value !== null) return value;
  const given = givenName(element, naming, depth);
  if (given) return given;
  const content = contentName(element, style, naming, depth);
  return unlessBlank(content) || (attr(element, "alt") === "" ? "" : lastResortName(element)) || content;
}

/**
 * https://www.w3.org/TR/accname-1.2/#comp_embedded_control
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Naming} naming @param {number} depth
 * @returns {string | null} null if it is no such control
 */
function embeddedValue(element, style, naming, depth) {
  const tag = tagOf(element);
  if (isSelect(element)) return [...element.selectedOptions].map((option) => option.label).join(" ");
  if (tag === "textarea") return /** @type {HTMLTextAreaElement} */ (element).value;
  if (tag !== "input" && !hasAttr(element, "role")) return null;
  const typed = isInput(element) ? element.value : null;
  switch (roleOf(element)) {
    case "textbox":
    case "searchbox":
    case "combobox":
      return typed ?? contentName(element, style, naming, depth);
    case "listbox":
      return selectIn(element, "[aria-selected=true]")
        .map((option) => partName(option, styleOf(option), naming, depth + 1))
        .join(" ");
    case "slider":
    case "spinbutton":
    case "scrollbar":
    case "progressbar":
    case "meter":
      return attr(element, "aria-valuetext") ?? attr(element, "aria-valuenow") ?? typed ?? "";
    default:
      return null;
  }
}

/**
 * https://www.w3.org/TR/accname-1.2/#comp_name_from_content
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Naming} naming @param {number} depth
 */
function contentName(element, style, naming, depth) {
  if (OPAQUE_TAGS.has(tagOf(element))) return "";
  const shown = naming.withHidden || style.visibility === "visible";
  let text = "";
  for (const child of naming.withHidden ? piecesOf(element) : drawnPiecesOf(element, style)) {
    if (typeof child === "string") {
      if (shown) text += naming.withHidden ? child : naming.phrase.read(child, element);
    } else {
      const childStyle = styleOf(child);
      const part = partName(child, childStyle, naming, depth + 1);
      const tag = tagOf(child);
      const isApart = tag === "br" || (part && (tag === "img" || tag === "svg")) || takesOwnBox(childStyle, naming);
      text += isApart ? ` ${part} ` : part;
    }
  }
  return shown && mayGenerateText(shadowOf(element) ?? rootOf(element))
    ? generatedText(element, "::before") + text + generatedText(element, "::after")
    : text;
}

/** @param {CSSRuleList | undefined} rules @returns {boolean} */
function setsContent(rules) {
  for (const rule of /** @type {Iterable<CSSStyleRule & CSSImportRule>} */ (rules ?? [])) {
    if (rule.style?.content || setsContent(rule.styleSheet?.cssRules ?? rule.cssRules)) return true;
  }
  return false;
}

/** A pseudo-element's style is the dearest part of a name, so it is asked for only where a rule could give it text. */
const mayGenerateText = memoize((/** @type {Document | ShadowRoot} */ root) => {
  try {
    if (!isDocument(root)) return true; // rules reach into a shadow root as ::part
    return sheetsOf(root).some((sheet) => setsContent(sheet.cssRules));
  } catch {
    return true; // another origin's sheet cannot be read
  }
});

/** @param {CSSStyleDeclaration} style @param {Naming} naming */
function takesOwnBox(style, naming) {
  const display = style.display;
  return display === "none" ? naming.withHidden : display !== "inline" && !isInline(style);
}

/**
 * The text of CSS `content`, or the alternative after its slash:
 * https://www.w3.org/TR/css-content-3/#alt
 * @param {Element} element @param {string} pseudo
 */
function generatedText(element, pseudo) {
  const style = styleOf(element, pseudo);
  const content = style.content;
  if (!content || content === "none" || content === "normal" || style.display === "none") return "";
  if (style.visibility !== "visible") return "";
  let text = "";
  // Functions other than attr() are matched to pass over the strings in them.
  const tokens = /"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|\//g;
  for (const [token, quoted, attribute] of content.matchAll(tokens)) {
    if (token === "/") text = "";
    else if (attribute) text += attr(element, attribute) ?? "";
    else if (quoted) text += quoted.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, control, literal) => (control ? " " : literal));
  }
  text = text.replace(/[\ue000-\uf8ff]/g, "");
  return isInline(style) ? text : ` ${text} `;
}
