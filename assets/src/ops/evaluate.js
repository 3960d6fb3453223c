// The user's own script. Go has made it a function, so no eval is needed.

import { atMostOnce, recall } from "../change/change.js";
import { outcomeOf, PENDING, recordOutcome } from "../change/ledger.js";
import { startTimer } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { refuseDeepNesting, toJSON } from "../core/json.js";
import { endCause, runAs, startCause } from "../gate/cause.js";
import { gate } from "../gate/state.js";
import { errorData } from "../locate/errors.js";

/** @import { Operations, PageRequest } from "../core/request.js" */

/** A value as JSON.stringify would see it; what JSON cannot hold is null. @param {unknown} value @param {unknown[]} parents @returns {unknown} */
function plainData(value, parents = []) {
  if (typeof value === "function" || typeof value === "symbol" || typeof value === "bigint") return null;
  if (typeof value !== "object" || value === null) return value;
  if (parents.includes(value)) return null;
  refuseDeepNesting(parents.length + 2); // the reply wraps it twice
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  const inside = [...parents, value];
  const object = /** @type {any} */ (value);
  if (Array.isArray(value)) return value.map((item) => plainData(item, inside));
  if (kind === "Window" || (kind !== "Object" && typeof object.nodeType === "number")) return null;
  if (typeof object.toJSON === "function") return plainData(object.toJSON(), inside);
  if (kind !== "Object" && !Object.keys(value).length) return null;
  const copy = Object.create(null);
  for (const [key, item] of Object.entries(value)) copy[key] = plainData(item, inside);
  return copy;
}

/** @param {PageRequest} request @param {() => unknown} produce */
function recordEvaluation(request, produce) {
  try {
    return recordOutcome(request.id, { state: "done", value: plainData(produce()) ?? null });
  } catch (error) {
    const problem = error instanceof Fault ? error : new Fault("script_error", `the script threw ${textOfThrown(error)}`);
    return recordOutcome(request.id, { state: "done", error: errorData(request, problem) });
  }
}

/** @param {unknown} thrown */
function textOfThrown(thrown) {
  try {
    return Object.prototype.toString.call(thrown) === "[object Object]" ? toJSON(plainData(thrown)) : String(thrown);
  } catch {
    return "a value that cannot be shown";
  }
}

/** @param {any} value */
function isThenable(value) {
  try {
    return typeof value?.then === "function";
  } catch {
    return false; // a window of another origin
  }
}

/** @type {Operations} */
export const operations = {
  evaluate: atMostOnce((_, request) => {
    const { id, code } = request;
    recordOutcome(request.id, PENDING);
    const action = { cause: startCause(request) };
    const end = () => {
      endCause(action.cause);
      if (gate.action === action) gate.action = undefined;
    };
    if (gate.closed) {
      gate.action = action;
      startTimer(end, request.waitMs);
    }
    /** @param {() => unknown} produce */
    const finish = (produce) => {
      end();
      return recordEvaluation(request, produce);
    };
    /** @type {any} */
    let result;
    try {
      result = runAs(action.cause, () => code?.());
    } catch (error) {
      return finish(() => {
        throw error;
      });
    }
    if (!isThenable(result)) return finish(() => result);
    result.then(
      (/** @type {unknown} */ value) => finish(() => value),
      (/** @type {unknown} */ error) =>
        finish(() => {
          throw error;
        }),
    );
    return outcomeOf(id);
  }),

  evaluation: ({ id }) => recall(id),
};
