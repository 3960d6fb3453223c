// Questions about elements: get, is and query.

import { checkedStateOf, isChoiceWidget, isDisabled, isField, labelledControlOf, selectedValueOf } from "../aria/controls.js";
import { isEditor } from "../aria/editors.js";
import { roleOf } from "../aria/roles.js";
import { Fault } from "../core/fault.js";
import { squash } from "../core/text.js";
import { pageBoxOf } from "../dom/geometry.js";
import { bodyOf, hasAttr, isSelect, rawTextOf, tagOf, titleOf } from "../dom/nodes.js";
import { isHidden, isOnShow } from "../locate/drawn.js";
import { refOf } from "../locate/refs.js";
import { findAll, findOne } from "../locate/targets.js";
import { codeEditorOf, shownContentOf } from "../observe/code.js";
import { isWithheldAttribute, safeHTMLOf, shownAttributeOf } from "../observe/markup.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";
import { describe, markedTextOf, nameOf, refuseSensitivePart, shownValueOf, visibleTextOf } from "../secrets/shown.js";

/** @import { Operations } from "../core/request.js" */

/** An editor's text; Go is told if it is only a part. @param {Element} editor */
function editorReply(editor) {
  refuseSensitivePart(editor);
  const { text, incomplete } = shownContentOf(editor);
  return incomplete ? { part: text } : text;
}

/** @type {Record<string, (element: Element, name: string) => unknown>} */
const GETTERS = {
  text(element) {
    refuseSensitivePart(element);
    if (isHidden(element) && tagOf(element) !== "option")
      throw new Fault("hidden", `${describe(element)} is hidden`, "`safari get html` shows hidden content");
    const editor = codeEditorOf(element);
    if (editor) return editorReply(editor);
    return isField(element)
      ? shownValueOf(element)
      : tagOf(element) === "option"
        ? squash(rawTextOf(element))
        : markedTextOf(element);
  },
  html(element) {
    if (!sensitiveKindOf(element)) refuseSensitivePart(element);
    return safeHTMLOf(element);
  },
  value(found) {
    const element = labelledControlOf(found);
    refuseSensitivePart(element);
    if (isSelect(element)) return selectedValueOf(element);
    const editor = isEditor(element) ? element : isField(element) ? undefined : codeEditorOf(element);
    if (editor) return editorReply(editor);
    if (isChoiceWidget(element) || hasAttr(element, "aria-valuenow")) return shownValueOf(element) || visibleTextOf(element);
    if (/^(input|textarea|output|option|button|progress|meter)$/.test(tagOf(element)))
      return `${/** @type {HTMLInputElement} */ (element).value}`;
    throw new Fault("not_editable", `${describe(element)} has no value`, "use `safari get text`");
  },
  attr(element, name) {
    if (isWithheldAttribute(element, name.toLowerCase()))
      throw new Fault("sensitive", `${name} of ${describe(element)} may hold a secret`);
    return shownAttributeOf(element, name);
  },
  box: pageBoxOf,
};

/** @type {Operations} */
export const operations = {
  get: ({ what, target, name }, request) => {
    if (what === "title") return titleOf(document);
    if (what === "url") return location.href;
    if (what === "count") return findAll(request, target).length;
    return GETTERS[what](target?.steps ? findOne(request, target) : bodyOf(document), name);
  },

  is: ({ what, target }, request) => {
    if (what === "visible") return !!findAll(request, target).length && isOnShow(findOne(request, target));
    const element = labelledControlOf(findOne(request, target));
    if (what === "enabled") return !isDisabled(element);
    const state = checkedStateOf(element);
    if (state === undefined) throw new Fault("not_editable", `${describe(element)} is not a checkbox, radio or switch`);
    return state === true;
  },

  query: ({ target, attributes, budget }, request) => {
    const found = findAll(request, target, true);
    // No element takes fewer than this many bytes of a reply.
    const elements = (budget ? found.slice(0, budget / 50) : found).map((element) => {
      const role = roleOf(element);
      const name = nameOf(element, role);
      const attrs = Object.create(null);
      for (const key of attributes ?? []) {
        if (hasAttr(element, key)) attrs[key] = shownAttributeOf(element, key);
      }
      return {
        ref: refOf(request, element, role, name),
        role,
        name,
        visible: isOnShow(element),
        sensitive: !!sensitiveKindOf(element),
        attrs,
      };
    });
    return { elements, count: found.length };
  },
};
