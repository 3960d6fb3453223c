// The messages with which a page refuses what was sent.

import { shortenWords, squash } from "../core/text.js";
import { attr } from "../dom/nodes.js";
import { isWithin, selectDeep } from "../dom/tree.js";
import { isHidden } from "../locate/drawn.js";
import { failureOf, SAYS_FAILED } from "../observe/failure.js";
import { nameOf, visibleTextOf } from "../secrets/shown.js";

const MAX_COMPLAINTS = 5;
const MAX_COMPLAINT_LENGTH = 300;
const CANDIDATES =
  "[class*=error i], [id*=error i], .alert-danger, .text-danger[role=alert], .invalid-feedback, [aria-invalid=true]";
/** A record, such as a failed build, may have such a name too. */
const NO_MESSAGE = /no-?error|error-?(boundary|count|log)/i;
/** A success may quote the record, whose title can speak of a failure. */
const ECHO = /["“].*["”]|^[^:]*\b(created|saved|added|updated|sent)\b[^:]*:.*/i;

/** @param {boolean} keepsControl without it the page may have moved on, and only an outright failure counts */
export function complaintsOf(keepsControl) {
  const alerts = selectDeep(document, "[role=alert], [role=status]").flatMap((alert) =>
    isHidden(alert) ? [] : squash(visibleTextOf(alert)),
  );
  const failures = [failureOf(), ...alerts.filter((text) => SAYS_FAILED.test(text.replace(ECHO, "")))];
  return [...new Set([...failures, ...(keepsControl ? markedErrors() : [])])]
    .filter(Boolean)
    .slice(0, MAX_COMPLAINTS)
    .map((text) => shortenWords(text, MAX_COMPLAINT_LENGTH));
}

function markedErrors() {
  const shown = selectDeep(document, CANDIDATES).filter(
    (element) =>
      !NO_MESSAGE.test(`${attr(element, "class")} ${attr(element, "id")}`) &&
      !element.closest("a, button, tbody > tr > td:not(:has(input, select, textarea))") &&
      !isHidden(element),
  );
  return shown
    .filter((element) => !shown.some((inner) => inner !== element && isWithin(inner, element)))
    .map((element) => (attr(element, "aria-invalid") === "true" ? `${nameOf(element)} is not valid` : visibleTextOf(element)))
    .map(squash);
}
