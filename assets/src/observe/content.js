// The visible DOM, for Go to turn into Markdown, text or rows. It travels as
// lines (see internal/article/decode.go) and not as HTML: no parser rebuilds it.

import { isField } from "../aria/controls.js";
import { inputButtonName } from "../aria/names.js";
import { declaredRoleOf, hasAuthorName, roleOf } from "../aria/roles.js";
import { Fault } from "../core/fault.js";
import { memoize } from "../core/memo.js";
import { pairsOf, squash } from "../core/text.js";
import { addressOf } from "../dom/addresses.js";
import { attr, hasAttr, isFrame, isInput, matchesCSS, nativeClosest, tagOf, windowOf } from "../dom/nodes.js";
import { hasSideMargin, marked, Phrase, unmarked } from "../dom/phrase.js";
import { embeddedFileOf, isClosedComponent } from "../dom/sealed.js";
import { closestOf, elementById, frameDocumentOf, selectIn } from "../dom/tree.js";
import { hasArea } from "../dom/visibility.js";
import { walkDrawn } from "../locate/drawn.js";
import { assembled, echoedSecrets, piecesWithoutSecrets, withoutOwnSecrets, withoutSecrets } from "../secrets/echoes.js";
import { labelledSecretsIn } from "../secrets/labelled.js";
import { nameOf, shownValueOf } from "../secrets/shown.js";

/** @import { Drawn } from "../locate/drawn.js" */

/** Other tags travel as div or span. */
const CONTENT_TAGS = new Set(
  `a address article aside b blockquote br button caption cite code dd dl dt em fieldset figcaption figure footer form h1 h2
  h3 h4 h5 h6 header hr i img input kbd label li main nav ol p pre rt samp section select strong sub sup table tbody td
  textarea tfoot th thead time tr ul div span`.split(/\s+/),
);
const ROLE_TAGS = pairsOf(
  `table:table grid:table treegrid:table row:tr cell:td gridcell:td columnheader:th rowheader:th list:ul listitem:li`,
);
/** Readability weighs these. */
const HINT_ATTRIBUTES = ["class", "id", "rel", "itemprop"];
const CELL_ATTRIBUTES = ["colspan", "rowspan", "aria-colspan", "aria-rowspan", "aria-colindex"];
const OWN_ATTRIBUTE = /^(box|role|landmark|modal|reversed|sealed)$/;
const MAX_HINT_LENGTH = 200;

/**
 * @param {Element} root
 * @param {(drawn: Drawn, role: string) => string | undefined} [instead] lines to stand for an element and all in it
 * @returns {string}
 */
export function contentOf(root, instead) {
  /** @type {string[]} */
  const lines = [];
  /** @type {string[]} */
  const open = [];
  let codeBlocks = 0;
  const phrase = new Phrase();
  labelledSecretsIn(root); // an address may repeat one
  /** The texts, which get their lines once they are redacted. @type {{at: number, text: string, newline: string}[]} */
  const texts = [];
  /** @param {string} text @param {string} newline how its line breaks are written */
  const write = (text, newline) => texts.push({ at: lines.push("") - 1, text, newline });
  walkDrawn(root, {
    enter(drawn) {
      const role = roleOf(drawn.element);
      const other = instead?.(drawn, role);
      if (other !== undefined) {
        lines.push(other);
        return false;
      }
      const tag = contentTagOf(drawn, role);
      if (!drawn.shown && /^(img|iframe|hr|br|tr|input)$/.test(tag)) return false;
      lines.push(`<${tag}${contentAttributesOf(drawn, tag, role)}`);
      if (isInput(drawn.element) && role === "button") write(squash(inputButtonName(drawn.element)), "");
      else if (drawn.shown && isField(drawn.element) && isInDataCell(drawn.element)) write(cellValueOf(drawn.element), "");
      if (drawn.display !== "inline" || tag === "br") phrase.part();
      if (tag === "img" || tag === "iframe") {
        lines.push(">");
        return false;
      }
      open.push(tag);
      if (tag === "pre") codeBlocks++;
      return true;
    },
    text(drawnText, { element, style }) {
      const text = (codeBlocks ? unmarked : marked)(phrase.read(withoutOwnSecrets(drawnText, element), element));
      if (codeBlocks > 0) write(text, "\n'");
      else if (text.includes("\n") && /^(pre|break-spaces)/.test(style.whiteSpace)) write(text, '\n<br\n>\n"');
      else write(text.replace(/\s+/g, " "), "");
    },
    leave({ display }) {
      if (display !== "inline") phrase.part();
      if (open.pop() === "pre") codeBlocks--;
      lines.push(">");
    },
  });
  const redacted = piecesWithoutSecrets(texts.map(({ text }) => text));
  for (const [index, { at, newline }] of texts.entries()) lines[at] = `"${redacted[index].replace(/\r?\n/g, newline)}`;
  return assembled(lines.join("\n"));
}

/** A table that only lays out a form has no header row. @param {Element} field */
function isInDataCell(field) {
  const table = matchesCSS(field, "input, select, textarea") && nativeClosest(field, "table, [role=table], [role=grid]");
  return !!table && hasHeaderRow(table) && !nativeClosest(field, "th, [role=columnheader]");
}

const hasHeaderRow = memoize((/** @type {Element} */ table) => selectIn(table, "thead, th + th, [role=columnheader]").length > 0);

/** @param {Element} field */
function cellValueOf(field) {
  if (matchesCSS(field, "[type=checkbox], [type=radio]")) return matchesCSS(field, ":checked") ? "checked" : "";
  return squash(shownValueOf(field));
}

/** @param {Drawn} drawn @param {string} role */
function contentTagOf({ element, style, display }, role) {
  const tag = tagOf(element);
  if (role === "heading") {
    const level = attr(element, "aria-level") ?? "";
    return /^[1-6]$/.test(level) ? `h${level}` : /^h\d$/.test(tag) ? tag : "h2";
  }
  if ((embeddedFileOf(element) && hasArea(element)) || isClosedComponent(element)) return "iframe";
  // A chart's own labels say more than its name.
  if (role === "img" && (tag === "svg" ? selectIn(element, "text").length === 0 : hasAuthorName(element))) return "img";
  if (isFrame(element)) return frameDocumentOf(element) ? "div" : "iframe";
  if (tag === "code" && display === "block" && style.whiteSpace.startsWith("pre")) return "pre";
  if (tag === "ol") return tag;
  return ROLE_TAGS.get(role) ?? (CONTENT_TAGS.has(tag) ? tag : display.startsWith("inline") ? "span" : "div");
}

/** @param {Drawn} drawn @param {string} tag @param {string} role */
function contentAttributesOf({ element, style, display }, tag, role) {
  let text = "";
  /** @param {string} name @param {string | null} value */
  const add = (name, value) => {
    if (value) text += `\t${name}=${squash(OWN_ATTRIBUTE.test(name) ? value : withoutSecrets(value, echoedSecrets()))}`;
  };
  if (/^(inline$|contents|ruby|math)/.test(display) && !isFrame(element)) add("box", hasSideMargin(style) ? "apart" : "inline");
  else add("box", display.startsWith("inline") || display === "table-cell" ? "apart" : "block");
  for (const name of HINT_ATTRIBUTES) add(name, attr(element, name)?.slice(0, MAX_HINT_LENGTH) ?? null);
  if (hasAttr(element, "role")) add("role", declaredRoleOf(element));
  else if (/^(banner|contentinfo|navigation|main|dialog)$/.test(role)) add("landmark", role);
  if (role.endsWith("dialog") && (attr(element, "aria-modal") === "true" || matchesCSS(element, ":modal"))) add("modal", "true");

  if (tag === "a") {
    const address = addressOf(element);
    add(leadsWithinPage(element, address) ? "anchor" : "href", address);
  } else if (tag === "img") add("alt", role === "img" ? nameOf(element, role) : "");
  else if (tag === "iframe") {
    const file = embeddedFileOf(element);
    const isClosed = !file && !isFrame(element);
    add("sealed", isClosed ? "closed component" : (file?.kind ?? "frame"));
    add("alt", nameOf(element, role) || (isClosed ? tagOf(element) : ""));
    add("href", file?.address ?? addressOf(element, "src"));
  } else if (tag === "td" || tag === "th")
    for (const name of CELL_ATTRIBUTES) add(name.replace("aria-", ""), attr(element, name));
  else if (tag === "ol") {
    add("start", attr(element, "start"));
    if (hasAttr(element, "reversed")) add("reversed", "true");
  } else if (tag === "li") add("value", attr(element, "value"));
  else if (tag === "table") add("rowcount", attr(element, "aria-rowcount"));
  return text;
}

/** Whether a link only scrolls. A fragment that names nothing may be a route. @param {Element} link @param {string} address */
function leadsWithinPage(link, address) {
  const at = address.indexOf("#");
  if (at < 0 || address.slice(0, at) !== windowOf(link).location.href.split("#")[0]) return false;
  return !/^#[!/]|[/=]/.test(address.slice(at)) || elementById(link, address.slice(at + 1)) !== null;
}

/** @param {Element} element */
export function isTable(element) {
  return tagOf(element) === "table" || ROLE_TAGS.get(declaredRoleOf(element)) === "table";
}

/** The table that an element is, holds or is part of. @param {Element} element */
export function tableAt(element) {
  /** @type {Element[]} */
  const tables = [];
  walkDrawn(element, {
    enter(drawn) {
      if (!isTable(drawn.element)) return true;
      if (drawn.shown) tables.push(drawn.element);
      return false;
    },
  });
  if (tables.length > 1) throw new Fault("ambiguous", `the target holds ${tables.length} tables`, "name one by its ref", tables);
  const table = tables[0] ?? closestOf(element, isTable);
  if (!table)
    throw new Fault("not_found", "the target is no table or grid, and holds none", "use `safari read TARGET` for its text");
  return table;
}
