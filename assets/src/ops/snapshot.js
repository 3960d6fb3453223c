// Snapshots, and searches in them.

import { Fault } from "../core/fault.js";
import { bodyOf, titleOf } from "../dom/nodes.js";
import { isDisplayed } from "../dom/visibility.js";
import { differingRows } from "../locate/diff.js";
import { isHidden } from "../locate/drawn.js";
import { interactiveRows } from "../locate/interactive.js";
import { rowsInFront } from "../locate/modal.js";
import { outlineOf, rowsText } from "../locate/outline.js";
import { withPinnedJoined } from "../locate/pinned.js";
import { matchingRows } from "../locate/search.js";
import { findOne } from "../locate/targets.js";
import { lacksRows } from "../observe/partial.js";
import { describe } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */
/** @import { Row } from "../locate/outline.js" */

/** Each session's last outline, for --diff. @type {Map<string, {view: string, rows: Row[]}>} */
const lastOutlines = new Map();

/** @type {Operations} */
export const operations = {
  snapshot: ({ scope, interactive, diff, budget }, request) => {
    const root = scope?.steps ? findOne(request, scope) : bodyOf(document);
    const all = withPinnedJoined(outlineOf(root));
    // A box that lies out of sight can hold a panel that is fixed in view.
    if (scope?.steps && (!isDisplayed(root) || (!all.length && isHidden(root))))
      throw new Fault("hidden", `${describe(root)} is hidden`);
    const whole = scope?.steps ? all : rowsInFront(all);
    const rows = interactive ? interactiveRows(whole) : whole;
    const view = `${interactive} ${scope?.source}`;
    const last = lastOutlines.get(request.owner);
    const compared = diff && last?.view === view;
    lastOutlines.set(request.owner, { view, rows });
    const text = rowsText(request, compared && last ? differingRows(last.rows, rows) : rows, budget);
    return {
      rows: text,
      more: budget > 0 && text.length > budget,
      compared,
      incomplete: !!root && lacksRows(root, whole),
      title: titleOf(document),
    };
  },

  find: ({ text, budget }, request) => {
    const { rows, matches } = matchingRows(withPinnedJoined(outlineOf(bodyOf(document))), text);
    if (!matches)
      throw new Fault(
        "not_found",
        `no visible text has ${JSON.stringify(text)}`,
        "try fewer words, --scroll for a long list, `safari wait --text` if the page is still loading, or `safari snapshot`",
      );
    const found = rowsText(request, rows, budget);
    return { rows: found, more: budget > 0 && found.length > budget, matches };
  },
};
