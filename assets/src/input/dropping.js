// Dropping files on a page, as from the Finder.

import { takesTyping } from "../aria/controls.js";
import { nextFrame } from "../change/pace.js";
import { DROP_HOVER_MS } from "../core/timing.js";
import { toTop } from "../dom/geometry.js";
import { aimAnywhere, Transfer } from "./drag.js";

/** @import { Aim } from "./aim.js" */
/** @typedef {{file: File, path: string}} Upload path is its name, after the folders that it is in */

/**
 * What webkitGetAsEntry gives, which the browser has only for files on a disk.
 * @param {Upload[]} uploads those in the folder
 * @param {string} folder with a slash at its end, or ""
 * @returns {object[]}
 */
function entriesOf(uploads, folder) {
  const names = new Set(uploads.map(({ path }) => path.slice(folder.length).split("/")[0]));
  return [...names].map((name) => {
    const own = uploads.find(({ path }) => path === folder + name);
    const entry = { name, fullPath: `/${folder}${name}`, isFile: !!own, isDirectory: !own };
    /** @param {(value: any) => void} done @param {unknown} value */
    const answer = (done, value) => void Promise.resolve(value).then(done);
    if (own) return { ...entry, file: (/** @type {any} */ done) => answer(done, own.file) };
    const inner = `${folder}${name}/`;
    const createReader = () => {
      const unread = entriesOf(
        uploads.filter(({ path }) => path.startsWith(inner)),
        inner,
      );
      return { readEntries: (/** @type {any} */ done) => answer(done, unread.splice(0)) };
    };
    return { ...entry, createReader };
  });
}

/**
 * @param {Aim} aim
 * @param {Upload[]} uploads
 * @returns {Generator<object | undefined, boolean, void>} whether the page took them. Many cancel every drop, only to stay on their page.
 */
export function* dropFiles(aim, uploads) {
  const transfer = new Transfer();
  const { data } = transfer;
  const entries = /** @type {FileSystemEntry[]} */ (entriesOf(uploads, ""));
  for (const { name } of entries) data.items.add(uploads.find(({ path }) => path === name)?.file ?? new File([], name));
  const { files } = data;
  // Chromium makes its own items anew at each look, so entries cannot be added to them.
  const items = [...files].map((file, at) => ({
    kind: "file",
    type: file.type,
    getAsFile: () => file,
    getAsString() {},
    webkitGetAsEntry: () => entries[at],
  }));
  let asked = false;
  for (const [name, value] of Object.entries({ files, items })) {
    Object.defineProperty(data, name, {
      get() {
        asked = true;
        return value;
      },
    });
  }
  data.effectAllowed = "all";
  const point = toTop(aim.hit, aim);
  transfer.move(aim);
  yield* nextFrame(DROP_HOVER_MS);
  transfer.move(aimAnywhere(point));
  // The browser itself lets a drop into an editor.
  transfer.accepted ||= takesTyping(aim.hit) || /** @type {HTMLElement} */ (aim.hit).isContentEditable;
  asked = false;
  transfer.end(true);
  yield* nextFrame(DROP_HOVER_MS, {});
  return transfer.accepted && asked;
}
