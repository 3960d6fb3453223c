// Waiting for a page to stop loading and changing.

import { Activity, requestsOut } from "../change/activity.js";
import { cancelTimer, now, startTimer } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { CHANGE_LEASE_MS, IDLE_AFTER_MS } from "../core/timing.js";
import { builtIn } from "../dom/nodes.js";

/** @import { Operations } from "../core/request.js" */

/** @type {{id: string, watch: Activity, lastActive: number, timer: number} | null} */
let idleWatch = null;

function stopIdleWatch() {
  idleWatch?.watch.stop();
  cancelTimer(idleWatch?.timer);
  idleWatch = null;
}

/** @param {string} id */
function startIdleWatch(id) {
  stopIdleWatch();
  const state = { id, watch: new Activity(), lastActive: now(), timer: 0 };
  const active = () => {
    state.lastActive = now();
  };
  const mutations = new MutationObserver(active);
  mutations.observe(document, { subtree: true, childList: true, characterData: true });
  const resources = new PerformanceObserver(active);
  resources.observe({ type: "resource" });
  state.watch.undo.push(
    () => mutations.disconnect(),
    () => resources.disconnect(),
  );
  idleWatch = state;
  return state;
}

/** @type {Operations} */
export const operations = {
  idle: ({ id }) => {
    const state = idleWatch && idleWatch.id === id ? idleWatch : startIdleWatch(id);
    cancelTimer(state.timer);
    state.timer = startTimer(stopIdleWatch, CHANGE_LEASE_MS);
    const loading = builtIn(document, "readyState")(document) !== "complete";
    if (loading || requestsOut) state.lastActive = now();
    if (now() - state.lastActive < IDLE_AFTER_MS) {
      throw new Fault(
        "assertion",
        loading ? "the page is still loading" : requestsOut ? "a request is still out" : "the page keeps changing",
      );
    }
    stopIdleWatch();
  },
};
