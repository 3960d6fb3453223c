// What a page shows and no script can read: embedded files and closed components.

import { attr, boxOf, builtIn, isFrame, matchesCSS, rawTextOf, shadowOf, styleOf, tagOf } from "./nodes.js";
import { frameDocumentOf, selectIn } from "./tree.js";

/** In pixels. A smaller component is an icon, or a rule. */
const MIN_COMPONENT_WIDTH = 40;
const MIN_COMPONENT_HEIGHT = 12;

/** The file that an element embeds, if any. @param {Element} element @returns {{kind: string, address: string} | undefined} */
export function embeddedFileOf(element) {
  const tag = tagOf(element);
  if (tag !== "embed" && tag !== "object" && !isFrame(element)) return undefined;
  const { src, data } = /** @type {HTMLEmbedElement & HTMLObjectElement} */ (element);
  const address = `${(tag === "object" ? data : src) || ""}`.replace(/^(data:[^;,]*).*/s, "$1");
  const inner = frameDocumentOf(element);
  const type = inner ? builtIn(inner, "contentType")(inner) : attr(element, "type");
  // A browser with no viewer leaves the frame blank.
  const isNamed = (!inner || inner.URL === "about:blank") && /^[^?#]*[./]pdf([?#]|$)/i.test(address);
  if (/pdf$/i.test(type) || isNamed) return { kind: "pdf", address };
  return address && !isFrame(element) ? { kind: "embed", address } : undefined;
}

/** A closed shadow root cannot be asked for, so it is told by the room that its empty host takes. @param {Element} element */
export function isClosedComponent(element) {
  if (!tagOf(element).includes("-") || shadowOf(element)) return false;
  const { width, height } = boxOf(element);
  if (width < MIN_COMPONENT_WIDTH || height < MIN_COMPONENT_HEIGHT) return false;
  if (/\S/.test(rawTextOf(element)) || selectIn(element, "*").length) return false;
  const { display, backgroundImage } = styleOf(element);
  const isPicture = backgroundImage !== "none" || styleOf(element, "::before").content !== "none";
  return !isPicture && (display === "inline" || matchesCSS(element, ":defined"));
}

export const CLOSED_COMPONENT_NOTE = "its content cannot be read; `screenshot` shows it, and `click --native` reaches it";
