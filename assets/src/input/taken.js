// Signs that a page has taken a text out of a field, and shows it elsewhere.

import { running } from "../change/change.js";
import { squash } from "../core/text.js";
import { matchesCSS } from "../dom/nodes.js";
import { closestOf } from "../dom/tree.js";
import { leadingTextsOf } from "../locate/records.js";
import { isFormatted } from "./formats.js";

/** The texts that the change has brought, outside alerts and lists of options. */
export function newTexts() {
  return (running?.changes?.rows() ?? []).flatMap(({ mark, element, name }) =>
    mark === "-" || closestOf(element, (at) => matchesCSS(at, "[role=alert], [role=option]"))
      ? []
      : [name, ...leadingTextsOf(element)],
  );
}

/** Whether the text has come to stand by itself on the page, as a new item or a cell's value does. @param {string} text @param {Element} field */
export function hasAppeared(text, field) {
  const wanted = squash(text.trimStart().slice(0, 400));
  return newTexts().some((shown) => shown === wanted || isFormatted(shown, wanted, field));
}
