// What a PDF needs of the page: each strip of it brought into view, and its words.

import { Activity } from "../change/activity.js";
import { scrollPosition, viewport } from "../core/builtins.js";
import { cancelTimer, now, startTimer } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { VIEW_LOAD_MS, WORK_LEASE_MS } from "../core/timing.js";
import { builtIn, titleOf } from "../dom/nodes.js";
import { selectDeep } from "../dom/tree.js";
import { readingRootOf } from "../locate/targets.js";
import { areaOf, Tour } from "../observe/strips.js";
import { wordsIn } from "../observe/words.js";

/** @import { Operations } from "../core/request.js" */
/** @import { Strip } from "../observe/strips.js" */

/** @type {{tour: Tour, strips: Generator<Strip, void, void>, activity: Activity, number: number, strip?: Strip, shownAt: number, lease: number} | null} */
let state = null;

function end() {
  state?.tour.end();
  state?.activity.stop();
  cancelTimer(state?.lease);
  state = null;
}

function current() {
  if (!state) throw new Fault("stale", "the page changed while it was being pictured", "run the command again");
  cancelTimer(state.lease);
  state.lease = startTimer(end, WORK_LEASE_MS);
  return state;
}

/** @param {Strip} strip */
function awaitsPictures(strip) {
  return selectDeep(document, "img").some((image) => {
    if (/** @type {HTMLImageElement} */ (image).complete) return false;
    const { top, bottom } = areaOf(image);
    return bottom > strip.top && top < strip.bottom;
  });
}

/** @type {Operations} */
export const operations = {
  "pdf.start": ({ target }, request) => {
    end();
    if (builtIn(document, "contentType")(document).endsWith("/pdf"))
      throw new Fault("usage", "the tab shows a PDF already", "save it with `safari download URL PATH`");
    const tour = new Tour(target?.steps ? readingRootOf(request, target) : undefined);
    state = { tour, strips: tour.strips(), activity: new Activity(), number: 0, shownAt: 0, lease: 0 };
    current();
    return { title: titleOf(document), viewport: viewport() };
  },

  /** Brings the strip with that number into view, and refuses while it is loading. */
  "pdf.strip": ({ number }) => {
    const at = current();
    if (at.number !== number) Object.assign(at, { number, strip: at.strips.next().value, shownAt: now() });
    if (at.strip && now() < at.shownAt + VIEW_LOAD_MS && (at.activity.requests || awaitsPictures(at.strip)))
      throw new Fault("hidden", "the view is still loading");
    return { strip: at.strip && { ...at.strip, only: undefined }, scrolled: scrollPosition(), lacks: [...at.tour.lacks] };
  },

  "pdf.words": () => {
    const { tour, strip } = current();
    return strip ? wordsIn(tour, strip) : [];
  },

  "pdf.end": end,
};
