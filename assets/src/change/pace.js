// The pace of a gesture that takes several steps.

import { running } from "./change.js";

/**
 * Lets the page answer one part of a gesture, without waiting out all that it starts.
 * @template {object | undefined} Value
 * @param {number} patience the longest wait, in milliseconds
 * @param {Value} [value] the result so far, if the gesture's work is done
 * @returns {Generator<Value, void, void>}
 */
export function* nextFrame(patience, value) {
  const change = /** @type {NonNullable<typeof running>} */ (running);
  change.watch.awaitFrame();
  change.patience = patience;
  yield/** @type {Value} */ (value);
  change.patience = undefined;
}
