// A page may keep an unsent write in Web Storage, and send it on its next load before we are there.
// So what the write's own cause has stored is undone while the write has not left.

import { ignoreErrors } from "../core/fault.js";

/** @import { Cause } from "./cause.js" */

/** A larger store is not followed, as it is read at every step of an action. */
const MAX_KEYS = 2000;
/** A shorter text is in a write by chance. */
const MIN_CARRIED = 4;

/** A sandboxed page has none. They are opened only under a rule. @type {Storage[] | undefined} */
let areas;

function contents() {
  areas ??= ignoreErrors(() => [window.localStorage, window.sessionStorage]) ?? [];
  return areas.map((area) => ({ area, content: contentOf(area) }));
}

/** @param {Storage} area @returns {Map<string, string | null> | undefined} */
function contentOf(area) {
  const keys = Object.keys(area);
  return keys.length > MAX_KEYS ? undefined : new Map(keys.map((key) => [key, area.getItem(key)]));
}

/** Sets a key, unless other code has changed it since. @param {Storage} area @param {string} key @param {string | null} from @param {string | null} to */
function swap(area, key, from, to) {
  ignoreErrors(() => area.getItem(key) === from && (to === null ? area.removeItem(key) : area.setItem(key, to)));
}

/** The cause whose code is running, with what the stores held when it began. @type {{cause: Cause, stores: ReturnType<typeof contents>} | undefined} */
let watched;

/** Puts what has changed since the last look down to the cause that was running. @param {Cause} [next] the one that runs from now on */
function look(next) {
  const stores = ignoreErrors(contents) ?? [];
  const last = watched;
  watched = next && { cause: next, stores };
  if (!last) return;
  const { cause } = last;
  for (const [at, { area, content }] of stores.entries()) {
    const earlier = last.stores[at]?.content;
    if (!content || !earlier) continue;
    for (const key of new Set([...earlier.keys(), ...content.keys()])) {
      const [before, after] = [earlier.get(key) ?? null, content.get(key) ?? null];
      if (before === after) continue;
      cause.stored.push({ area, key, before, after });
      if (!cause.isRefused) continue;
      swap(area, key, after, before);
      if (before === null) content.delete(key);
      else content.set(key, before);
    }
  }
}

/** Follows Web Storage while a cause's code runs. @param {Cause} [cause] the one that runs from now on */
export function followStorage(cause) {
  if (cause !== watched?.cause) look(cause);
}

/** Undoes what a cause has stored, and what it stores from now on. @param {Cause} [cause] */
export function undoStorage(cause) {
  if (!cause || cause.isRefused) return;
  look(watched?.cause);
  cause.isRefused = true;
  for (const { area, key, before, after } of [...cause.stored].reverse()) swap(area, key, after, before);
  if (watched) watched.stores = contents();
}

/** Puts it back as the write leaves, so that the page finds what it expects. @param {Cause} [cause] */
export function restoreStorage(cause) {
  if (!cause?.isRefused) return;
  cause.isRefused = false;
  for (const { area, key, before, after } of cause.stored.splice(0)) swap(area, key, before, after);
}

/**
 * What earlier actions have stored for a write, as when typing fills an outbox that a button or a timer sends.
 * @param {Cause[]} causes
 * @param {string} body
 * @param {string[]} values of its fields
 * @returns {Cause} one that has just those entries
 */
export function storedFor(causes, body, values) {
  /** @param {Cause["stored"][number]} entry */
  const isCarried = ({ after }) =>
    !!after && after.length >= MIN_CARRIED && (values.includes(after) || (body.length >= MIN_CARRIED && after.includes(body)));
  // A choice of workspace, or what a sign-in has stored, travels with many writes and is no outbox.
  const queuing = causes.filter(({ control, isAnswered }) => !isAnswered && (control?.changes || control?.how === "typing"));
  return { owner: "", endedAt: 0, stored: queuing.reverse().flatMap(({ stored }) => stored.filter(isCarried)) };
}
