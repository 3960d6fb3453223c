// Files arrive in chunks, and reach their input or drop zone through a DataTransfer.

import { activatedBy, isControl, isDisabled, isField, takesTyping } from "../aria/controls.js";
import { begin, change } from "../change/change.js";
import { Fault, ignoreErrors } from "../core/fault.js";
import { attr, hasAttr, isAttached, isInput, styleOf, windowOf } from "../dom/nodes.js";
import { closestOf, selectDeep } from "../dom/tree.js";
import { aimAt, requireUsable } from "../input/aim.js";
import { dropFiles } from "../input/dropping.js";
import { announceValue } from "../input/editing.js";
import { aimClick, clickInSteps } from "../input/pointer.js";
import { findOne } from "../locate/targets.js";
import { describe } from "../secrets/shown.js";

/** @import { Operations, PageRequest, Target } from "../core/request.js" */

/** The upload being received: each file's chunks. @type {{id: string, files: BlobPart[][]}} */
let received = { id: "", files: [] };

/** Keeps the files as we made them; the browser would forget what we added to them. @type {WeakMap<Element, unknown>} */
const attached = new WeakMap();

/** The file input that an element is, labels or alone holds. @param {Element} element @returns {HTMLInputElement | null} */
function fileInputOf(element) {
  const control = activatedBy(element) ?? element;
  const inputs = isInput(control) ? [control] : selectDeep(element, "input[type=file]");
  return inputs.length === 1 && isInput(inputs[0]) && inputs[0].type === "file" ? inputs[0] : null;
}

/** @typedef {{count: number, folders: number}} Load how many paths were given, and how many of them are folders */

/** @param {HTMLInputElement} input @param {Load} load */
function requireTakesFiles(input, { count, folders }) {
  if (isDisabled(input)) throw new Fault("disabled", `${describe(input)} is disabled`);
  if (folders && !input.webkitdirectory)
    throw new Fault("bad_path", `${describe(input)} takes no folder`, "name the files in it");
  if (count > 1 && !input.multiple && (folders || !input.webkitdirectory))
    throw new Fault("usage", `${describe(input)} takes one ${folders ? "folder" : "file"}`, "give one path");
}

/** Checks the target before any data is sent. What opens a picker or takes a drop will do too. @param {PageRequest} request @param {Target} target @param {Load} load */
function uploadTargetOf(request, target, load) {
  const element = findOne(request, target);
  const input = fileInputOf(element);
  if (input) requireTakesFiles(input, load);
  else if (isField(element) && (isInput(element) || !takesTyping(element)))
    throw new Fault(
      "not_editable",
      `${describe(element)} is not a file input`,
      "find one with `safari query 'input[type=file]'`",
    );
  else requireUsable(element);
  if (input) return { element, input };
  // A zone that does not look clickable may be a row or a folder, which a click would open.
  const isButton =
    !isField(element) &&
    (!!closestOf(element, isControl) || styleOf(element).cursor === "pointer" || hasAttr(element, "onclick"));
  return { element, isButton, aim: isButton ? aimClick(element) : aimAt(element, null, true) };
}

/**
 * Makes the files of an upload from its chunks.
 * @param {{name: string, type: string, size: number, modified: number}[]} wanted
 * @param {BlobPart[][]} chunks
 * @param {Window & typeof globalThis} view
 */
function assemble(wanted, chunks, view) {
  return wanted.map(({ name: path, type, size, modified }, index) => {
    const file = new view.File(chunks[index]?.filter(Boolean) ?? [], path, { type, lastModified: modified });
    if (file.size !== size)
      throw new Fault("stale", "the page changed while the file was being sent; nothing was attached", "upload it again");
    // A form sends a folder's file under its whole path, while script sees its name.
    if (path.includes("/"))
      Object.defineProperties(file, { name: { value: path.split("/").pop() }, webkitRelativePath: { value: path } });
    return { file, path };
  });
}

/** @param {{name: string, type: string}} file @param {string} accept an input's attribute */
function isAccepted({ name, type }, accept) {
  const kinds = accept.toLowerCase().match(/[^\s,]+/g);
  const own = [type, type.replace(/\/.*/, "/*"), "*/*"];
  return !kinds || kinds.some((kind) => (kind[0] === "." ? name.toLowerCase().endsWith(kind) : own.includes(kind)));
}

/** @type {Operations} */
export const operations = {
  "upload.check": ({ target, load }, request) => {
    uploadTargetOf(request, target, load);
  },

  "upload.chunk": ({ id, file, index }, request) => {
    if (received.id !== id) received = { id, files: [] };
    const binary = atob(request.private);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    received.files[file] ??= [];
    received.files[file][index] = bytes;
  },

  upload: change(function* ({ target, id, load }, request) {
    const { element, input: named, isButton, aim } = uploadTargetOf(request, target, load);
    const view = windowOf(element);
    const uploads = assemble(request.private, received.id === id ? received.files : [], view);
    received = { id: "", files: [] };

    const { watch, written } = begin(element);
    if (aim && !isButton && (yield* dropFiles(aim, uploads))) return {};
    const mayClick = aim && !isField(element) && (isButton || ignoreErrors(() => aimClick(element)));
    if (mayClick) {
      yield* clickInSteps(element, isButton ? aim : aimClick(element));
      if (!watch.picker) yield;
    }
    const input = named ?? watch.picker;
    if (!input) {
      const zone = isButton && isAttached(element) && !watch.isLeaving() && ignoreErrors(() => aimAt(element, null, true));
      if (zone && (yield* dropFiles(zone, uploads))) return {};
      throw new Fault(
        "not_verified",
        `${describe(element)} took no dropped file${mayClick ? ", and asked for none when it was clicked" : ""}`,
        "find the input with `safari query 'input[type=file]'`",
      );
    }
    const transfer = new view.DataTransfer();
    for (const { file } of uploads) transfer.items.add(file);
    attached.set(input, uploads);
    written.add(input);
    requireTakesFiles(input, load);
    input.files = transfer.files;
    // Read back first: a page may take the files and empty the input.
    if (input.files?.length !== uploads.length) throw new Fault("not_verified", `${describe(input)} did not take the files`);
    const accept = attr(input, "accept") ?? "";
    announceValue(input);
    return { expects: uploads.every(({ file }) => isAccepted(file, accept)) ? "" : accept };
  }),
};
