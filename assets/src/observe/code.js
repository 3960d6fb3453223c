// Editors' text, for reading.

import { codeEditorsAt, documentTextOf, drawingOf, editorContentOf, isCodeEditor } from "../aria/editors.js";
import { masksText } from "../dom/ink.js";
import { attr, previousElementOf, styleOf } from "../dom/nodes.js";
import { isWithin } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { walkDrawn } from "../locate/drawn.js";
import { piecesWithoutSecrets } from "../secrets/echoes.js";
import { holdsSecretText, sensitiveKindOf } from "../secrets/sensitive.js";

/** An editor's text without what a person cannot see. @param {Element} editor */
export function shownContentOf(editor) {
  const { text, incomplete } = editorContentOf(editor, (element) => {
    const style = styleOf(element);
    const isUnseen = element !== editor && (style.opacity === "0" || style.fontSize === "0px");
    return isUnseen || holdsSecretText(element) || masksText(element);
  });
  // A tab is drawn as spaces, so a drawing does not give the exact indentation.
  const mayHideTabs = !!drawingOf(editor) && /^ | {2}/m.test(text) && documentTextOf(editor) === undefined;
  return { text, incomplete: incomplete || mayHideTabs };
}

/** The code editor that an element is, or draws the text of. @param {Element} element */
export function codeEditorOf(element) {
  if (isCodeEditor(element)) return element;
  const [[box, editor] = [], other] = codeEditorsAt(element);
  // The box around an editor adds only its line numbers.
  return box && !other && (box === element || !/[^\d\s\p{P}\p{S}]/u.test(textAround(element, box))) && isWithin(box, element)
    ? editor
    : undefined;
}

/** @param {Element} outer @param {Element} box */
function textAround(outer, box) {
  let around = "";
  walkDrawn(outer, {
    enter: ({ element }) => element !== box,
    text(text) {
      around += text;
    },
  });
  return around;
}

/**
 * Makes each code editor one block of code in the content of root.
 * @param {Element} root
 * @param {Map<Element, string>} copied the whole text of those editors that had to be asked for it
 * @returns {{lines: Map<Element, string>, isPart: boolean}} lines stand for an element
 */
export function codeBlocksIn(root, copied) {
  const lines = new Map();
  let isPart = false;
  for (const [box, editor] of codeEditorsAt(root)) {
    const place = editor === root ? root : box;
    if (!isWithin(place, root) || !isVisible(box) || sensitiveKindOf(editor)) continue;
    const { text, incomplete } = shownContentOf(editor);
    isPart ||= incomplete && !copied.has(editor);
    const [redacted] = piecesWithoutSecrets([copied.get(editor) ?? text]);
    lines.set(place, `<pre\tbox=block\n"${redacted.replace(/\n/g, "\n'")}\n>`);
    const gutter = previousElementOf(box);
    if (gutter && attr(gutter, "aria-hidden") === "true") lines.set(gutter, "");
  }
  return { lines, isPart };
}
