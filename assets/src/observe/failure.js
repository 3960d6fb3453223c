// A page that says that its request has failed. WebKit does not tell a script a document's status.

import { shortenWords, squash } from "../core/text.js";
import { selectIn } from "../dom/tree.js";
import { visibleTextOf } from "../secrets/shown.js";

const STATUS_WORDS =
  "(internal )?server error|bad (gateway|request)|service (temporarily )?unavailable|gateway time-?out|too many requests|forbidden|" +
  "access denied|(page )?not found|unprocessable \\w+|(we.re sorry, but )?something went wrong|application error|error";
/** The whole of a title or heading, as a record may be named after an error. */
const ERROR_PAGE = new RegExp(`^((http )?(error )?\\(?[45]\\d\\d\\)?\\W*)?(${STATUS_WORDS})\\W*([45]\\d\\d\\W*)?$`, "i");
/** How a message says it. */
export const SAYS_FAILED =
  /^\W*(error|fehler|erreur)\b|\b(failed to|could(n.t| not)|unable to|went wrong|try again|fehlgeschlagen|konnte nicht)\b|失败|失敗/i;
const MAX_LENGTH = 100;

/** What marks the document as an error page, or "". */
export function failureOf() {
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (window.performance.getEntriesByType("navigation"));
  if (timing?.responseStatus >= 400) return `status ${timing.responseStatus}`;
  const names = [document.title, ...selectIn(document, "h1").slice(0, 2).map(visibleTextOf)].map(squash);
  return shortenWords(names.find((name) => ERROR_PAGE.test(name)) ?? "", MAX_LENGTH);
}
