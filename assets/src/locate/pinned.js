// A grid with pinned columns has each row in several parts, in lists that stand
// side by side. Here the parts are put together, as a person sees them.

import { memoize } from "../core/memo.js";
import { boxOf, nativeClosest } from "../dom/nodes.js";
import { closestOf, parentOf } from "../dom/tree.js";
import { namesItself } from "./marks.js";
import { GRIDS, pinnedPartsOf } from "./neighbours.js";
import { chainOf, containerKindOf } from "./records.js";

/** @import { Row } from "./outline.js" */

const MAX_LEVELS = 8;
/** In pixels. */
const MAX_SEAM = 2;

/** @param {Element} part */
const gridOf = (part) => nativeClosest(part, GRIDS);

/** Two tables with no room between them are drawn as one. @param {Element | null} a @param {Element | null} b */
function areOneGrid(a, b) {
  return !!a && !!b && boxOf(a).left <= boxOf(b).right + MAX_SEAM && boxOf(b).left <= boxOf(a).right + MAX_SEAM;
}

/** Lists that are merely level are one only where a row of one says nothing by itself. @type {(part: Element) => Element[]} */
const otherPartsOf = memoize((part) => {
  const isNamed = namesItself(part);
  if (isNamed && !gridOf(part)) return [];
  return pinnedPartsOf(part).filter((other) => areOneGrid(gridOf(part), gridOf(other)) || (!isNamed && namesItself(other)));
});

/** All the parts of the split row that an element is in, from left to right; or none. @param {Element} element */
export function splitRowOf(element) {
  const part = chainOf(element)
    .slice(0, MAX_LEVELS)
    .find((at) => containerKindOf(at) && otherPartsOf(at).length);
  return part ? [part, ...otherPartsOf(part)].sort((a, b) => boxOf(a).left - boxOf(b).left) : [];
}

/** The lists that hold split rows, found from one row of each list, and the first and last of like controls. @param {Row[]} rows */
function splitListsIn(rows) {
  /** @type {Map<unknown, Element[]>} */
  const samples = new Map();
  for (const { role, name, control, element } of rows) {
    const kind = role === "row" ? parentOf(element) : control && `${role} ${name}`;
    if (kind) samples.set(kind, samples.has(kind) ? [samples.get(kind)?.[0] ?? element, element] : [element]);
  }
  const parts = [...samples.values()].flatMap((pair) => (pair.length > 1 ? pair.flatMap(splitRowOf) : []));
  return new Set(parts.map(parentOf));
}

/** Lists the rest of each split row right after its first part. @param {Row[]} rows @returns {Row[]} */
export function withPinnedJoined(rows) {
  const lists = splitListsIn(rows);
  if (!lists.size) return rows;
  /** @type {Map<Element, Row[]>} */
  const groups = new Map();
  /** @type {Row[][]} */
  const ordered = [];
  for (const row of rows) {
    const part = row.mark !== "-" && closestOf(row.element, (at) => lists.has(parentOf(at)));
    const group = (part && groups.get(part)) || [];
    if (!group.length) ordered.push(group);
    group.push(part ? { ...row, part } : row);
    if (!part || groups.has(part)) continue;
    for (const each of [part, ...pinnedPartsOf(part).filter((other) => lists.has(parentOf(other)))]) groups.set(each, group);
  }
  return ordered.flatMap((group) => (group[0].part ? joinParts(group) : group));
}

/** One line with the texts of all parts, and their controls under it. @param {Row[]} group */
function joinParts(group) {
  const parts = [...new Set(group.map(({ part }) => /** @type {Element} */ (part)))].sort(
    (a, b) => boxOf(a).left - boxOf(b).left,
  );
  if (parts.length < 2) return group;
  const sorted = parts.flatMap((part) => group.filter((row) => row.part === part));
  const lines = sorted.filter(({ role, control }) => role === "row" || role === "listitem" || (role === "text" && !control));
  const first = lines.find(({ control }) => control) ?? lines[0] ?? sorted[0];
  const depth = group[0].depth ?? 0;
  const value = lines.flatMap((row) => row.value || []).join(" | ");
  /** @type {Row} */
  const line =
    lines.includes(first) && first.control
      ? first
      : {
          role: "row",
          name: "",
          states: first.role === "row" ? first.states : "",
          value,
          element: /** @type {Element} */ (first.part),
        };
  const rest = sorted.filter((row) => !lines.includes(row));
  const joined = { ...line, value, depth, mark: first.mark };
  return [joined, ...rest.map((row) => ({ ...row, depth: row.mark ? depth : depth + 1, record: joined }))];
}
