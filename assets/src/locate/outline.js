// The page as a short tree of roles, names, states and text.

import { CONTROL_ROLES, isField, labelledControlOf, optionLabelOf } from "../aria/controls.js";
import { roleOf } from "../aria/roles.js";
import { squash } from "../core/text.js";
import {
  attr,
  bodyOf,
  firstElementOf,
  hasAttributes,
  isEditorRoot,
  isInput,
  isSelect,
  matchesCSS,
  nextElementOf,
  previousElementOf,
  rawTextOf,
  styleOf,
  tagOf,
} from "../dom/nodes.js";
import { marked, Phrase, unmarked } from "../dom/phrase.js";
import { CLOSED_COMPONENT_NOTE, embeddedFileOf, isClosedComponent } from "../dom/sealed.js";
import { isSeen, sightAround, sightOf } from "../dom/sight.js";
import { closestOf, frameDocumentOf, matchesInWalk, parentOf, piecesOf } from "../dom/tree.js";
import { drawnPiecesOf, hasArea, isDisplayed } from "../dom/visibility.js";
import { assembled, echoedSecrets, piecesWithoutSecrets, shortenSafely, withoutOwnSecrets } from "../secrets/echoes.js";
import { holdsSecretText, sensitiveKindOf } from "../secrets/sensitive.js";
import { markedNameOf, markedTextOf, nameOf, phrasedNameOf, shownValueOf, statesOf, visibleTextOf } from "../secrets/shown.js";
import { isWorkedUnseen } from "./drawn.js";
import { hintOf, identifierOf } from "./hints.js";
import { refOf } from "./refs.js";

/** @import { PageRequest } from "../core/request.js" */
/** @import { Sight } from "../dom/sight.js" */
/**
 * @typedef {object} Row
 * @property {string} role
 * @property {string} name
 * @property {string} states
 * @property {string} value
 * @property {Element} element for text, the element around it
 * @property {boolean} [control] it can be acted on, and gets a ref
 * @property {string} [fullName] the accessible name, uncut
 * @property {Row[]} [children]
 * @property {number} [depth]
 * @property {Element} [part] the part of a split row that it is in
 * @property {Row} [record] the line of the split row that it is listed under
 * @property {boolean} [repeated] it is unchanged, and its record was there before
 * @property {string} [mark] + or ~ in an account of changes
 */

const MAX_PAGE_DEPTH = 1000;
export const MAX_NAME_LENGTH = 160;
export const MAX_VALUE_LENGTH = 500;
const MAX_CELL_LENGTH = 300;
const MAX_OPTIONS_SHOWN = 12;

/** Roles worth a row of their own. Any other element only passes its content on. */
const STRUCTURE_ROLES = new Set(
  `heading banner main navigation contentinfo complementary search form region dialog alertdialog alert status log
   table grid treegrid row cell gridcell columnheader rowheader listitem article group radiogroup menu menubar tablist
   tabpanel toolbar tree tooltip progressbar meter img image`.split(/\s+/),
);
const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const DRAG_CURSORS = new Set(["move", "grab", "all-scroll", "col-resize", "row-resize", "ew-resize", "ns-resize"]);
/** Roles whose name would only repeat their content. */
const CONTENT_ROLES = new Set(["row", "listitem", "tooltip", ...CELL_ROLES]);

/** @param {Element} element @param {string} role @returns {Row} */
export function controlRow(element, role) {
  const phrased = phrasedNameOf(element, role);
  const fullName = unmarked(phrased);
  const field = isField(element);
  const label = marked(phrased) || (field || role === "combobox" ? "" : markedTextOf(element));
  const hint = label ? "" : hintOf(element);
  const row = {
    role:
      role && role !== "none" && role !== "generic"
        ? role
        : tagOf(element) === "summary"
          ? "button"
          : field
            ? "textbox"
            : "generic",
    name: shortenSafely(squash(label || hint), MAX_NAME_LENGTH),
    states: statesOf(element, role) + (hint ? " hint" : ""),
    value: role === "link" || role === "button" ? "" : shortenSafely(squash(shownValueOf(element)), MAX_VALUE_LENGTH),
    element,
    control: true,
    fullName,
  };
  if (role === "combobox" && !field) row.value = shortenSafely(squash(visibleTextOf(element)), MAX_NAME_LENGTH);
  if (isSelect(element) && !sensitiveKindOf(element)) {
    const { options } = element;
    row.value +=
      options.length > MAX_OPTIONS_SHOWN ? ` (${options.length} options)` : ` (${[...options].map(optionLabelOf).join(" | ")})`;
  }
  return row;
}

/** @param {Element} element @param {string} value @returns {Row} */
export function textRow(element, value) {
  return { role: "text", name: "", states: "", value, element };
}

/** Collects rows, joining runs of text that are drawn in one block. */
class RowList {
  constructor() {
    /** @type {Row[]} */
    this.rows = [];
    this.text = "";
    this.phrase = new Phrase();
    /** @type {Element | null} */
    this.holder = null;
  }

  /** @param {Element} holder @param {string} text not blank */
  write(holder, text) {
    const piece = this.phrase.read(text, holder);
    if (piece === " ") this.space();
    if (piece === " " || !piece) return;
    this.holder ??= holder;
    this.text += piece;
  }

  /** Parts the text before from the text after. */
  space() {
    this.phrase.part();
    if (this.holder) this.text += " ";
  }

  /** Ends the run of text. */
  flush() {
    if (!this.holder) return this.rows;
    this.phrase.part();
    const text = marked(squash(this.text));
    // A lone separator between links says nothing, nor does a label after its box.
    if (!/^[|·•,.;:/()[\]»›>–—-]*$/.test(text) && !repeatsName(text, this.rows.at(-1)))
      this.rows.push(textRow(this.holder, text));
    this.text = "";
    this.holder = null;
    return this.rows;
  }

  /** @param {Row} row */
  add(row) {
    const last = this.flush().at(-1);
    // A picture and its caption are often two links, alike in every way.
    if (row.role === "link" && last?.role === "link" && last.name === row.name && haveSameHref([last, row])) return;
    if (last?.role === "text" && repeatsName(last.value, row)) this.rows.pop();
    this.rows.push(row);
  }
}

/** @param {Row[]} links */
export function haveSameHref(links) {
  const href = attr(links[0].element, "href");
  return !!href && !/^(#$|javascript:)/.test(href) && links.every((link) => attr(link.element, "href") === href);
}

/** @param {string} text @param {Row} [row] */
function repeatsName(text, row) {
  return !!row?.control && text === row.name && isField(row.element);
}

/**
 * Why an element without a control's role can be acted on, or "".
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} newCursor its cursor, if its parent has another
 * @param {boolean} attributes
 */
function interactionOf(element, style, newCursor, attributes) {
  const tag = tagOf(element);
  if (tag === "body" || tag === "html" || tag === "form") return "";
  if (tag === "label" && labelledControlOf(element) !== element) return "";
  if (newCursor === "pointer" || newCursor === "crosshair") return "clickable";
  if (DRAG_CURSORS.has(newCursor)) return "draggable";
  // A link without an address is worked by a script. With a name, it is only a place to scroll to.
  if (tag === "a" && (style.cursor === "pointer" || !matchesCSS(element, "[name], [id], :empty"))) return "clickable";
  if (/** @type {HTMLElement} */ (element).onclick) return "handler";
  if (!attributes) return "";
  if (attr(element, "draggable") === "true") return "draggable";
  if (matchesInWalk(element, "[onclick], [ondblclick], [onmousedown], [tabindex='0']:not([role]), [role=gridcell][tabindex]"))
    return "handler";
  const scrolls = style.overflowY === "auto" || style.overflowY === "scroll";
  return scrolls && element.scrollHeight > element.clientHeight + 40 ? "scrollable" : "";
}

/**
 * Tags and prices are often written twice, once for the eye and once for screen
 * readers. The second is left out as unseen, so the first has to stay.
 * @param {Element} element
 */
function hasSpokenTwin(element) {
  /** @param {Element} part */
  const lettersOf = (part) => rawTextOf(part).replace(/[^\p{L}\p{N}]/gu, "");
  const letters = matchesCSS(element, "span:not([inert])") && lettersOf(element);
  return (
    !!letters &&
    [previousElementOf(element), nextElementOf(element)].some(
      (twin) => twin && lettersOf(twin).includes(letters) && isDisplayed(twin) && !isSeen(twin),
    )
  );
}

/**
 * @param {Element} element
 * @param {RowList} list
 * @param {string} outerCursor
 * @param {number} depth
 * @param {Sight} outer
 */
function outlineInto(element, list, outerCursor, depth, outer) {
  const style = styleOf(element);
  const display = style.display;
  const attributes = hasAttributes(element);
  if (display === "none") return;
  if (attributes && matchesInWalk(element, "[aria-hidden=true]:not(body), [inert]") && !hasSpokenTwin(element)) return;
  if (depth > MAX_PAGE_DEPTH)
    return list.add({ ...textRow(element, `nested deeper than ${MAX_PAGE_DEPTH} levels; use -s`), role: "omitted" });
  const sight = sightOf(element, style, display, outer);
  const shown = style.visibility === "visible" && (sight.shown || isWorkedUnseen(element));
  const cursor = style.cursor;
  const tag = tagOf(element);
  const role = !shown || (!attributes && (tag === "span" || tag === "div")) ? "generic" : roleOf(element);

  /** @param {RowList} into */
  const descend = (into) => {
    for (const child of drawnPiecesOf(element, style)) {
      if (typeof child !== "string") outlineInto(child, into, cursor, depth + 1, sight);
      else if (!shown || !child) continue;
      else if (child === " " || !/\S/.test(child)) into.space();
      else into.write(element, withoutOwnSecrets(child, element));
    }
    return into;
  };

  // A script's show() can give one a display, though it is never drawn.
  if (tag === "input" && /** @type {HTMLInputElement} */ (element).type === "hidden") return;
  const sealed = shown && (attributes || tag.includes("-")) && sealedRow(element);
  if (sealed) return list.add(sealed);
  if (tag === "iframe" || tag === "frame") return shown && hasArea(element) ? list.add(frameRow(element, depth)) : undefined;
  if (shown && tag === "label") {
    const control = labelledControlOf(element);
    if (control !== element && !isDisplayed(control) && isInput(control) && /^(checkbox|radio|file)$/.test(control.type)) {
      const row = controlRow(control, roleOf(control));
      if (!row.fullName) row.name = shortenSafely(squash(visibleTextOf(element)), MAX_NAME_LENGTH) || row.name;
      return list.add(withContent(row, descend(new RowList()).flush()));
    }
  }
  if (shown && (CONTROL_ROLES.has(role) || tag === "input" || tag === "summary" || (attributes && isEditorRoot(element)))) {
    const row = controlRow(element, role);
    const pieces = piecesOf(element);
    const saysAll = pieces.length === 1 && typeof pieces[0] === "string" && row.name === squash(pieces[0]);
    const isLeaf = saysAll || isField(element) || row.states.includes("sensitive") || (!firstElementOf(element) && !attributes);
    return list.add(isLeaf ? row : withContent(row, descend(new RowList()).flush()));
  }

  const affordance = shown ? interactionOf(element, style, cursor === outerCursor ? "" : cursor, attributes) : "";
  if (affordance || STRUCTURE_ROLES.has(role)) {
    const content = descend(new RowList()).flush();
    // A handler on a container usually serves what is inside it; React puts one on its root.
    const delegates =
      role !== "row" && role !== "listitem" && (content.length > 4 || content.some((row) => row.control || row.children?.length));
    const own = affordance !== "handler" ? affordance : delegates || (!content.length && !hasArea(element)) ? "" : "clickable";
    for (const row of own || STRUCTURE_ROLES.has(role) ? structureRows(element, role, own, content) : content) list.add(row);
  } else if (display === "inline" ? tag !== "br" : display === "contents" || display.startsWith("ruby")) {
    descend(list);
  } else if (display.startsWith("inline") || tag === "br") {
    list.space();
    descend(list).space();
  } else {
    list.flush();
    descend(list).flush();
  }
}

/** Gives a control the content that its name does not already say. @param {Row} row @param {Row[]} content */
function withContent(row, content) {
  const said = `${row.name} ${row.value}`;
  /** @param {Row} child @returns {Row[]} */
  const unsaid = (child) => {
    if (child.control) return [child];
    const inner = child.children?.flatMap(unsaid) ?? [];
    return said.includes(child.name) && said.includes(child.value) ? inner : [{ ...child, children: inner }];
  };
  row.children = content.flatMap(unsaid);
  return row;
}

/** The sign of content that we cannot enter. @param {Element} element @returns {Row | undefined} */
function sealedRow(element) {
  const file = embeddedFileOf(element);
  if (file ? !hasArea(element) : !isClosedComponent(element)) return undefined;
  const row = controlRow(element, file ? file.kind : roleOf(element));
  if (file) return { ...row, name: row.fullName ?? "", states: "", value: squash(file.address) };
  return { ...row, name: row.fullName || tagOf(element), states: "closed", value: CLOSED_COMPONENT_NOTE };
}

/** A frame of another origin is named and never entered. @param {Element} frame @param {number} depth @returns {Row} */
function frameRow(frame, depth) {
  const inner = frameDocumentOf(frame);
  const row = { role: "iframe", name: shortenSafely(nameOf(frame), MAX_NAME_LENGTH), states: "", value: "", element: frame };
  if (!inner) return { ...row, states: "cross-origin", value: squash(/** @type {HTMLIFrameElement} */ (frame).src) };
  const list = new RowList();
  outlineInto(bodyOf(inner), list, "", depth + 1, sightAround(bodyOf(inner)));
  return { ...row, children: list.flush() };
}

/**
 * The rows for a container: one of its own where that says something, else its content's.
 * @param {Element} element
 * @param {string} role
 * @param {string} affordance
 * @param {Row[]} content
 * @returns {Row[]}
 */
function structureRows(element, role, affordance, content) {
  const onlyText = content.length === 1 && content[0].role === "text";
  if (affordance === "clickable" && content.length === 1 && content[0].control) return content;
  if (affordance && affordance !== "scrollable" && role !== "row") {
    const row = controlRow(element, role);
    row.states += ` ${affordance}`;
    if (content.some((child) => child.control || child.children?.length)) row.name = shortenSafely(row.name, 40);
    return [withContent(row, content)];
  }
  const name = CONTENT_ROLES.has(role)
    ? ""
    : shortenSafely(markedNameOf(element, role), role === "heading" ? MAX_VALUE_LENGTH : MAX_NAME_LENGTH);
  /** @type {Row} */
  const row = { role: role || "generic", name, states: affordance, value: "", element, control: !!affordance, children: content };
  if (role === "row") return tableRow(row);
  if (affordance && !name && identifierOf(element))
    return [{ ...row, name: identifierOf(element), states: `${affordance} hint` }];
  if (CELL_ROLES.has(role) || affordance) return [row];
  if (role === "img" || role === "image") return name ? [{ ...row, role: "img", children: [] }] : [];
  if (role === "progressbar" || role === "meter") {
    return [{ ...row, value: shownValueOf(element) || (attr(element, "value") ?? ""), children: [] }];
  }
  if (role === "listitem" || role === "article") {
    if (content.length < 2 || !content.some((child) => child.control)) return content;
  } else {
    row.states = statesOf(element, role);
  }
  if (role === "heading") return name ? [withContent(row, content)] : content;
  if (!content.length || (!name && /^(group|form|region)$/.test(role))) return content;
  if (name && content[0].role === "text" && content[0].value === name) content.shift();
  else if (onlyText || (role === "listitem" && content[0].role === "text")) row.value = content.splice(0, 1)[0].value;
  return [row];
}

/** A row's cells go on one line, with its controls below. Layout tables dissolve. @param {Row} row */
function tableRow(row) {
  const cells = (row.children ?? []).map((cell) => (CELL_ROLES.has(cell.role) && !cell.control ? (cell.children ?? []) : [cell]));
  const parts = cells.flat();
  const isData =
    cells.length > 1 &&
    parts.every(
      (part) => part.control || (!part.children?.length && part.role !== "heading" && part.value.length < MAX_CELL_LENGTH),
    );
  if (!isData) return row.control ? [{ ...row, children: parts }] : parts;
  /** @param {Row} part */
  const wordsOf = (part) =>
    !part.control ? part.value || part.name : part.role === "link" || part.states.includes("clickable") ? part.name : "";
  const texts = cells.map((cell) => cell.map(wordsOf).filter(Boolean).join(" "));
  while (texts.at(-1) === "") texts.pop();
  row.value = texts.join(" | ");
  row.children = parts.filter((part) => part.control);
  if (attr(row.element, "aria-selected") === "true") row.states += " selected";
  return parts.length ? [row] : [];
}

/** The rows of an element's outline in reading order, but with open dialogs first. @param {Element | null} root null in an emptied document @returns {Row[]} */
export function outlineOf(root) {
  if (!root) return [];
  const list = new RowList();
  if (!closestOf(parentOf(root), holdsSecretText)) outlineInto(root, list, "", 0, sightAround(root));
  /** @type {Row[]} */
  const dialogs = [];
  /** @type {Row[]} */
  const rest = [];
  /** @param {Row[]} rows @param {number} depth @param {Row[]} into */
  const flatten = (rows, depth, into) => {
    for (const row of rows) {
      const lifted = into === rest && (row.role === "dialog" || row.role === "alertdialog");
      row.depth = lifted ? 0 : depth;
      (lifted ? dialogs : into).push(row);
      if (row.children) flatten(row.children, row.depth + 1, lifted ? dialogs : into);
    }
  };
  flatten(list.flush(), 0, rest);
  return redactRows(dialogs.concat(rest));
}

/** A secret may run over several rows, so they are redacted together, before any is left out. @param {Row[]} rows */
function redactRows(rows) {
  if (!echoedSecrets().length) return rows;
  const pieces = rows.flatMap((row) => [row.name, row.value]);
  const redacted = piecesWithoutSecrets(pieces);
  if (redacted !== pieces) {
    for (const [index, row] of rows.entries()) [row.name, row.value] = redacted.slice(2 * index, 2 * index + 2);
  }
  return rows;
}

/**
 * Rows as Go reads them, with refs for controls.
 * @param {PageRequest} request
 * @param {Row[]} rows
 * @param {number} [budget] stop once past this many characters; 0 is no limit
 */
export function rowsText(request, rows, budget = 0) {
  let text = "";
  for (const row of redactRows(rows)) {
    if (budget && text.length > budget) break;
    const gone = row.mark === "-";
    const ref = row.control && !gone ? refOf(request, row.element, undefined, row.fullName).slice(1) : "";
    text += `${row.mark ?? ""}\t${row.depth ?? 0}\t${row.role}\t${row.name}\t${ref}\t${row.states}\t${row.value}\n`;
  }
  return assembled(text);
}
