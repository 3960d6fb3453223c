// The writes that a rule holds.

import { begin, change } from "../change/change.js";
import { Fault } from "../core/fault.js";
import { addressOf } from "../dom/addresses.js";
import { selectDeep } from "../dom/tree.js";
import { recentCauses } from "../gate/cause.js";
import { describeControl } from "../gate/control.js";
import { cancel, release } from "../gate/gate.js";
import { isCovered, twinsOf } from "../gate/judge.js";
import { recordOf } from "../gate/news.js";
import { held } from "../gate/state.js";

/** @import { Operations } from "../core/request.js" */
/** @import { Outgoing } from "../gate/writes.js" */

/** All of them or none. @param {string[]} ids */
export function heldWrites(ids) {
  return [...new Set(ids)].map((id) => {
    const write = held.get(id);
    if (write) return write;
    throw new Fault("stale", `no write ${id} is held in this tab: it was sent, cancelled or dropped`, "run `safari held`");
  });
}

/**
 * What an earlier press of the control that `submit` would press has left held.
 * @param {Element} target
 * @returns {{fresh: Outgoing[], outdated: Outgoing[]}} fresh if we have worked no other control since
 */
export function heldCopiesOf(target) {
  const { element } = held.size ? describeControl(target, { op: "submit", private: null }) : {};
  const copies = [...held.values()].filter(
    ({ cause }) => cause?.control && cause.control.element === element && cause.control.how !== "typing",
  );
  const latest = recentCauses.find(({ control }) => control && control.how !== "passing");
  return { fresh: copies.filter(({ cause }) => cause === latest), outdated: copies.filter(({ cause }) => cause !== latest) };
}

/** @param {Outgoing[]} writes @returns {Generator<object, object, void>} */
export function* sending(writes) {
  const { watch } = begin(null, { maySubmit: writes.some(({ isLoad }) => isLoad) });
  for (const write of writes) release(write);
  watch.awaitFrame();
  if (!watch.isLeaving()) yield {};
  return {};
}

/** @type {Operations} */
export const operations = {
  held: () => [...held.values()].map(recordOf),

  "held.send": change(function* ({ ids, asFile }) {
    const writes = heldWrites(ids);
    for (const write of asFile ? writes : []) write.send = write.save ?? write.send;
    return yield* sending(writes);
  }),

  // A page goes to one place, so of its held loads only the last can go.
  "held.sendGranted": change(function* () {
    const covered = [...held.values()].filter((write) => isCovered(write) && !recordOf(write).risk);
    // Another action's copy of a write may be a retry or be meant, so it stays held.
    const isCopy = (/** @type {Outgoing} */ write, /** @type {number} */ at) =>
      !write.isLoad && twinsOf(write).some((twin) => twin.cause !== write.cause && covered.slice(0, at).includes(twin));
    const granted = covered.filter((write, at) => !isCopy(write, at));
    // Its file would go to the browser's own folder, so the download is to be repeated.
    for (const write of granted) if (write.isForFile) cancel(write, "replaced");
    const loads = granted.filter(({ isLoad, isForFile }) => isLoad && !isForFile);
    return yield* sending([...granted.filter(({ isLoad }) => !isLoad), ...loads.slice(-1)]);
  }),

  "held.cancel": change(function* ({ ids }) {
    const writes = heldWrites(ids?.length ? ids : [...held.keys()]);
    const { watch } = begin(null);
    for (const write of writes) cancel(write, "cancelled");
    watch.awaitFrame();
    yield {};
    return {};
  }),

  // Whether the page has given the address, so that the agent has not composed it.
  linksTo: (_, request) => {
    const wanted = new URL(request.private).href;
    const links = selectDeep(document, "a[href], area[href]").map((link) => addressOf(link));
    const embedded = selectDeep(document, "[src]").map((element) => addressOf(element, "src"));
    return [location.href, ...links, ...embedded].includes(wanted);
  },
};
