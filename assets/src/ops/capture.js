// What a screenshot needs to know of the page.

import { labelElementsOf } from "../aria/controls.js";
import { scrollPosition, viewport } from "../core/builtins.js";
import { requestFrame } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { boxesOf, elementAt, nativeScroller, nativeScrollIntoView, pageBoxOf } from "../dom/geometry.js";
import { bodyOf, boxOf, documentElementOf, documentOf } from "../dom/nodes.js";
import { isVisible } from "../dom/visibility.js";
import { hitsElement } from "../input/surfaces.js";
import { outlineOf, rowsText } from "../locate/outline.js";
import { refOf } from "../locate/refs.js";
import { findOne } from "../locate/targets.js";
import { secretBoxes } from "../observe/masks.js";
import { describe } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */

/** @param {import("../dom/geometry.js").Box} box in the top viewport */
function inDocument(box) {
  const { x, y } = scrollPosition();
  return { ...box, x: box.x + x, y: box.y + y };
}

/** Counts drawn frames, so that a picture is not taken before a scroll shows. */
let framesDrawn = 0;

/** @type {Operations} */
export const operations = {
  "capture.plan": ({ target, annotate }, request) => {
    const scrolled = scrollPosition();
    const element = target?.steps ? findOne(request, target) : null;
    if (element && !isVisible(element)) throw new Fault("hidden", `${describe(element)} is hidden`);
    if (element) nativeScrollIntoView(element, { block: "nearest", inline: "nearest", behavior: "instant" });
    /** Behind an overlay, a label would seem to belong to what is drawn there. @param {Element} at */
    const isUncovered = (at) => {
      const { x, y, width, height } = boxesOf(at)[0] ?? boxOf(at);
      const hit = elementAt(documentOf(at), x + width / 2, y + height / 2);
      return !hit || hitsElement(hit, at);
    };
    const rows = annotate ? outlineOf(element ?? bodyOf(document)).filter((row) => row.control) : [];
    const labels = rows.flatMap((row) => {
      const surface = [row.element, ...labelElementsOf(row.element)].find(isVisible);
      return surface && isUncovered(surface)
        ? [
            {
              box: inDocument(pageBoxOf(surface)),
              row: rowsText(request, [{ ...row, depth: 0 }]),
              ref: refOf(request, row.element),
            },
          ]
        : [];
    });
    const page = nativeScroller(document) ?? documentElementOf(document);
    const { width, height } = viewport();
    const { x, y } = scrollPosition();
    return {
      viewport: viewport(),
      scrolled,
      shown: { x, y, width, height },
      page: { x, y: 0, width, height: Math.max(page.scrollHeight, height) },
      target: element ? inDocument(pageBoxOf(element)) : undefined,
      labels,
    };
  },

  "capture.scroll": ({ x, y }) => {
    scrollTo({ left: x, top: y, behavior: "instant" });
    requestFrame(() => requestFrame(() => framesDrawn++));
    return { ...scrollPosition(), frames: framesDrawn };
  },

  "capture.drawn": ({ after }) => {
    if (framesDrawn <= after && !document.hidden)
      throw new Fault("hidden", "the page is not being drawn", "run `safari tab show`");
    // Asked for each view, since a fixed field moves with the scroll.
    return secretBoxes().map(inDocument);
  },
};
