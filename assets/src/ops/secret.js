// Entering a password or code, in one field or in a row of boxes.

import { fieldValueOf, formOf, labelledControlOf, takesTyping } from "../aria/controls.js";
import { isSpeck } from "../aria/editors.js";
import { begin, change } from "../change/change.js";
import { Fault } from "../core/fault.js";
import { boxOf, isInput } from "../dom/nodes.js";
import { ancestorsOf, selectDeep } from "../dom/tree.js";
import { isDisplayed, isVisible } from "../dom/visibility.js";
import { editableOf, requireWritable, valueToHold } from "../input/editing.js";
import { selectAll } from "../input/editor.js";
import { trackControl, verifyText } from "../input/readback.js";
import { typeText, writeText } from "../input/typing.js";
import { refOf } from "../locate/refs.js";
import { findOne } from "../locate/targets.js";
import { rememberEntered, secretNamesOf } from "../secrets/echoes.js";
import { secretControls, sensitiveKindOf } from "../secrets/sensitive.js";
import { describe, refuseSensitive } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */

const MIN_BOXES = 2;
/** In pixels. A wider field is not a box for one character. */
const MAX_BOX_WIDTH = 90;
/** In pixels. A box further above or below is in another row. */
const MAX_DROP = 20;

/** The row of boxes that an element holds or is one of, if any. @param {Element} element @returns {HTMLInputElement[]} */
function codeBoxesAt(element) {
  /** @param {Element} at @returns {at is HTMLInputElement} */
  const isBox = (at) =>
    isInput(at) && takesTyping(at) && isVisible(at) && !isSpeck(at) && (at.maxLength === 1 || boxOf(at).width < MAX_BOX_WIDTH);
  if (isInput(element) && !isBox(element)) return [];
  /** @type {HTMLInputElement[]} */
  let row = [];
  // The row may be in groups, as in 123-456; it ends where another kind of field comes in.
  for (const around of isInput(element) ? ancestorsOf(element).slice(0, 4) : [element]) {
    const fields = selectDeep(around, "input, select").filter((at) => isVisible(at) && !isSpeck(at) && takesTyping(at));
    const narrow = fields.filter(isBox);
    const model = isInput(element) ? element : narrow[0];
    const boxes = narrow.filter(
      (box) => box.type === model.type && (box.maxLength === 1 || Math.abs(boxOf(box).top - boxOf(model).top) < MAX_DROP),
    );
    if (boxes.length > row.length) row = boxes;
    if (boxes.length < fields.length) break;
  }
  return row.length < MIN_BOXES ? [] : row;
}

/** What goes in each box; nothing if the secret does not fit them. @param {HTMLInputElement[]} boxes @param {string} secret */
function partsFor(boxes, secret) {
  const sizes = boxes.map(({ maxLength }) => Math.max(maxLength, 1));
  for (const text of [secret, secret.replace(/[ -]/g, "")]) {
    const characters = [...text];
    if (characters.length === boxes.length) return characters;
    if (characters.length === sizes.reduce((sum, size) => sum + size, 0))
      return sizes.map((size) => characters.splice(0, size).join(""));
  }
  return undefined;
}

/** @type {Operations} */
export const operations = {
  secret: change(function* ({ target, submit }, request) {
    const found = labelledControlOf(findOne(request, target));
    const row = codeBoxesAt(found);
    const split = row.length ? partsFor(row, request.private) : undefined;
    const elements = split ? row : [editableOf(isInput(found) ? found : (row[0] ?? found))];
    for (const element of elements) if (/card|file|hidden/.test(sensitiveKindOf(element))) refuseSensitive(element);
    const [first] = elements;
    const kind = sensitiveKindOf(first);
    if (!kind && elements.length < 4) {
      throw new Fault(
        "not_editable",
        `${describe(first)} is not a password, code or token field, and would show the secret`,
        "check the target; `safari fill --secret-stdin` fills an ordinary field",
      );
    }
    // One box may be asked for alone, as in "the third character of your password".
    if (!split && row.length > 3 && [...request.private].length > 1)
      throw new Fault("not_verified", `the secret does not fit the ${row.length} boxes; nothing was entered`, "check the code");
    requireWritable(first);
    const parts = split ?? [valueToHold(first, request.private)];
    const fields = elements.map(trackControl);
    const { watch, written, secretNames } = begin(first, { quiet: true, maySubmit: submit });
    rememberEntered(request.private);
    secretNames.push(...secretNamesOf(elements));
    const withhold = () => {
      for (const field of fields) {
        secretControls.add(field());
        written.add(field());
      }
    };
    withhold();
    let requests = 0;
    for (const [index, field] of fields.entries()) {
      // A row of boxes follows keys, and may redraw or unlock the next box after each.
      if (index) yield;
      withhold();
      requests = watch.requestsSeen;
      if (split) {
        selectAll(field());
        typeText(field(), parts[index]);
      } else {
        yield* writeText(field, parts[0]);
      }
    }
    yield { sent: watch.isLeaving() || undefined };
    withhold();
    // Many pages send a code as soon as it is whole, and then clear or remove its boxes.
    const last = fields[fields.length - 1]();
    const isCode = !!split || kind === "one-time-code";
    const sent =
      watch.isLeaving() || watch.submissions.length > 0 || (isCode && (watch.requestsSeen > requests || !isDisplayed(last)));
    for (const [index, field] of fields.entries()) {
      const isDots = split && /^[•●*]+$/.test(fieldValueOf(field()));
      if (!isDots && !(sent && !isDisplayed(field()))) verifyText(field(), parts[index]);
    }
    return { sent, field: sent ? undefined : refOf(request, last), inForm: !!formOf(last) };
  }),
};
