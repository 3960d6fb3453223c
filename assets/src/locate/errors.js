// An error as Go reads it, with refs for the elements that it names.

import { roleOf } from "../aria/roles.js";
import { Fault } from "../core/fault.js";
import { shortenWords, squash } from "../core/text.js";
import { tagOf } from "../dom/nodes.js";
import { closestOf, parentOf } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { visibleTextOf } from "../secrets/shown.js";
import { controlRow, rowsText } from "./outline.js";
import { splitRowOf } from "./pinned.js";
import { headingOf, rowOf } from "./records.js";
import { refOf } from "./refs.js";

/** @import { PageRequest } from "../core/request.js" */

/** Outline rows that tell candidates apart. @param {PageRequest} request @param {Element[]} elements */
function candidateRows(request, elements) {
  return rowsText(
    request,
    elements.map((element) => {
      const row = controlRow(element, roleOf(element));
      const record = rowOf(element) ?? closestOf(parentOf(element), (at) => tagOf(at) === "fieldset");
      const parts = [splitRowOf(element), record ? [record] : []].find((found) => found.length);
      const around = parts ? squash(parts.map((part) => visibleTextOf(part)).join(" ")) : headingOf(element);
      row.value = around && `in ${JSON.stringify(shortenWords(around, 60))}`;
      if (!isDisplayed(element)) row.states += " hidden";
      return row;
    }),
  );
}

/** @param {PageRequest} request @param {unknown} error */
export function errorData(request, error) {
  if (!(error instanceof Fault)) return { code: "internal", message: `a page script failed: ${error}` };
  const { code, message, next, candidates } = error;
  return {
    code,
    message,
    next: typeof next === "function" ? next((element) => refOf(request, element)) : next,
    candidates: candidates && candidateRows(request, candidates),
  };
}
