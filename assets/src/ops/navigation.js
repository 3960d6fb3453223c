// The state of the document.

import { showIndicator } from "../change/indicator.js";
import { addListener } from "../core/builtins.js";
import { MAX_CANDIDATES } from "../core/fault.js";
import { catchPrint } from "../core/print.js";
import { shortenWords, squash } from "../core/text.js";
import { absoluteURL } from "../dom/addresses.js";
import { bodyOf, builtIn, rawTextOf, titleOf } from "../dom/nodes.js";
import { selectIn } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";
import { MAX_NAME_LENGTH, rowsText, textRow } from "../locate/outline.js";
import { visibleTextOf } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */

/** Counts moves that can leave both the document and the address as they were. */
let historyMoves = 0;
let countsHistoryMoves = false;

export function countHistoryMoves() {
  if (!countsHistoryMoves) addListener(window, "popstate", () => historyMoves++);
  countsHistoryMoves = true;
}

function alertRows() {
  return selectIn(document, "[role=alert]")
    .slice(0, MAX_CANDIDATES)
    .filter(isDisplayed)
    .map((alert) => ({
      ...textRow(alert, shortenWords(squash(visibleTextOf(alert)), MAX_NAME_LENGTH)),
      role: "alert",
      mark: "+",
    }))
    .filter(({ value }) => value);
}

/** @type {Operations} */
export const operations = {
  document: ({ alerts }, request) => {
    if (alerts) catchPrint(!!request.ours, true); // our action has led here
    // Each browser shows a failed load in a page of its own; WebKitGTK's is about:blank with text.
    const blank = location.href === "about:blank" || location.href === "";
    const body = bodyOf(document);
    const failed = /^(chrome-error|safari-resource):/.test(location.href) || (blank && !!body && /\S/.test(rawTextOf(body)));
    const timing = /** @type {any} */ (window.performance?.getEntriesByType?.("navigation")[0]);
    if (request.holdIndicator && !blank && body) showIndicator("action", true);
    return {
      title: titleOf(document),
      // WebKitGTK leaves a PDF's document loading for ever.
      ready: builtIn(document, "contentType")(document).endsWith("/pdf") ? "complete" : builtIn(document, "readyState")(document),
      status: timing?.responseStatus ?? 0,
      redirected: timing?.redirectCount > 0,
      blank: blank && !failed,
      failed,
      moves: historyMoves,
      alerts: alerts ? rowsText(request, alertRows()) : "",
      there: !!request.private?.includes("#") && absoluteURL(request.private, document) === location.href,
    };
  },
};
