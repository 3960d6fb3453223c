// Serialising without the page's help: it may have put toJSON on a prototype.

import { Fault } from "./fault.js";

const MAX_JSON_DEPTH = 200;
/** Fields that hold only our own words. Redacting one would break it, and tell the secret. */
const OWN_FIELD = /^(state|ready|code|next|role|ref|type|reason|level|area|method)$/;

/**
 * @param {unknown} value plain data; anything else, and a cycle, becomes null
 * @param {(text: string) => string} [redact] applied to every string that is a value, except in our own fields
 * @param {unknown[]} [parents]
 * @returns {string}
 */
export function toJSON(value, redact = (text) => text, parents = []) {
  if (typeof value === "string") return JSON.stringify(redact(value));
  if (typeof value === "boolean" || (typeof value === "number" && Number.isFinite(value))) return `${value}`;
  if (typeof value !== "object" || value === null || parents.includes(value)) return "null";
  refuseDeepNesting(parents.length);
  parents.push(value);
  const isList = Array.isArray(value);
  const parts = [];
  if (isList) {
    for (let i = 0; i < value.length; i++) parts.push(toJSON(value[i], redact, parents));
  } else {
    for (const [key, item] of Object.entries(value)) {
      const isOwn = typeof item === "string" && OWN_FIELD.test(key);
      if (item !== undefined) parts.push(`${JSON.stringify(key)}:${toJSON(item, isOwn ? undefined : redact, parents)}`);
    }
  }
  parents.pop();
  return isList ? `[${parts.join(",")}]` : `{${parts.join(",")}}`;
}

/** @param {number} depth */
export function refuseDeepNesting(depth) {
  if (depth < MAX_JSON_DEPTH) return;
  throw new Fault("too_large", `the result is nested deeper than the limit of ${MAX_JSON_DEPTH}`, "ask for a smaller part");
}
