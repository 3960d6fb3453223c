// How one outline differs from another.

import { isField } from "../aria/controls.js";
import { shortenWords } from "../core/text.js";
import { isInput, matchesCSS, sampleElement } from "../dom/nodes.js";
import { ancestorsOf, closestOf, isWithin } from "../dom/tree.js";
import { textRow } from "./outline.js";

/** @import { Row } from "./outline.js" */

const PANELS = "form, dialog, aside, section, [role=dialog], [role=tabpanel], [role=region], [role=form]";
const PANEL_TITLE = /^(heading|dialog|form|region|tabpanel)$/;

/** @param {Row} row */
function signatureOf(row) {
  return `${row.role}\t${row.name}\t${row.states}\t${row.value}`;
}

/**
 * What appeared (+), changed (~) or went (-).
 * @param {Row[]} before
 * @param {Row[]} after
 */
export function differingRows(before, after) {
  /** Rows of `rows` that `others` lacks. Of equal rows, those on the same element pair up first. @param {Row[]} rows @param {Row[]} others */
  const unpaired = (rows, others) => {
    /** @type {Map<string, Element[]>} */
    const spare = new Map();
    for (const row of others) if (!spare.get(signatureOf(row))?.push(row.element)) spare.set(signatureOf(row), [row.element]);
    const pools = new Map([...spare].map(([key, elements]) => [key, { elements: new Set(elements), left: elements.length }]));
    /** @param {Row} row @param {boolean} sameElement */
    const take = (row, sameElement) => {
      const pool = pools.get(signatureOf(row));
      return !!pool && (!sameElement || pool.elements.has(row.element)) && pool.left > 0 && pool.left-- > 0;
    };
    return rows.filter((row) => !take(row, true)).filter((row) => !take(row, false));
  };
  const came = unpaired(after, before);
  const went = unpaired(before, after);
  /** @param {Row[]} rows */
  const byElement = (rows) => new Map(rows.map((row) => [row.element, row.role]));
  const cameAs = byElement(came);
  const wentAs = byElement(went);
  /** @param {Row} row @param {string} mark */
  const marked = (row, mark) => ({ ...row, mark, depth: 0 });
  return [
    ...withUnchanged(came, after, before).map((row) =>
      marked(row, row.repeated || wentAs.get(row.element) === row.role ? "~" : "+"),
    ),
    ...went.filter((row) => cameAs.get(row.element) !== row.role).map((row) => marked(row, "-")),
    ...reorderingOf(before, after),
  ];
}

/**
 * Adds the controls of records, which look like the old ones but may need new refs, and
 * the fields of a new panel that hold text already.
 * @param {Row[]} came
 * @param {Row[]} after
 * @param {Row[]} before
 */
function withUnchanged(came, after, before) {
  if (!came.length) return came;
  const wanted = new Set(came);
  const earlier = new Map(before.map((row) => [row.element, row]));
  const fresh = came.filter(({ role, name, control, element }) =>
    control ? !earlier.has(element) : !!name && PANEL_TITLE.test(role),
  );
  /** @type {Row | undefined} */
  let record;
  /** @param {Row} [row] */
  const leadOf = (row) => row?.value.split(" | ").find(Boolean);
  return after.flatMap((row) => {
    if (wanted.has(row)) {
      if (row.role === "row" || row.role === "listitem") record = row;
      return row;
    }
    if (record && row.control && isWithin(row.element, record.element))
      return { ...row, repeated: earlier.has(row.element) && leadOf(earlier.get(record.element)) === leadOf(record) };
    if (!holdsText(row)) return [];
    const panel =
      closestOf(row.element, (at) => matchesCSS(at, PANELS)) ??
      ancestorsOf(row.element)
        .filter((at) => !matchesCSS(at, "html, body, main"))
        .slice(0, 3)
        .pop();
    // A field that has stayed is news only under a new title, or if it is a message's body.
    const isNews = !earlier.has(row.element) || !isInput(row.element);
    return panel && fresh.some(({ element, control }) => (!control || (isNews && isField(element))) && isWithin(element, panel))
      ? row
      : [];
  });
}

/** @param {Row} row */
export function holdsText({ role, value }) {
  return role === "textbox" && !!value;
}

/** One row that says where the order first differs, if it does. @param {Row[]} before @param {Row[]} after @returns {Row[]} */
function reorderingOf(before, after) {
  if (before.length === after.length && before.every((row, at) => row.value === after[at].value && row.name === after[at].name))
    return [];
  /** @param {Row} row */
  const wordsOf = (row) => signatureOf({ ...row, states: "" });
  // A row that has a twin cannot be followed, nor can a tick that moves among twins.
  /** @param {Row[]} rows */
  const singles = (rows) => {
    /** @type {Map<string, Row | null>} */
    const byKey = new Map();
    for (const row of rows) byKey.set(wordsOf(row), byKey.has(wordsOf(row)) ? null : row);
    return byKey;
  };
  const [old, present] = [singles(before), singles(after)];
  /** @param {Map<string, Row | null>} rows */
  const shared = (rows) => [...rows].flatMap(([key, row]) => (row && old.get(key) && present.get(key) ? [row] : []));
  const [was, is] = [shared(old), shared(present)];
  const at = is.findIndex((row, index) => wordsOf(row) !== wordsOf(was[index]));
  if (at < 0) return [];
  /** @param {Row} row */
  const quoted = (row) => JSON.stringify(shortenWords(row.name || row.value || row.role, 60));
  return [{ ...textRow(sampleElement, `${quoted(is[at])} now comes before ${quoted(was[at])}`), role: "order", mark: "~" }];
}
