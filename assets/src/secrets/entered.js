// Knowing a secret that we entered when a later page of the site prints it. Go keeps
// its digest, and the tab's session storage the key. Either says nothing without the
// other: the digest is a rolling hash plus a pad that is used only once.

import { addListener } from "../core/builtins.js";
import { ignoreErrors } from "../core/fault.js";
import { secretOf } from "./spellings.js";

/** @import { Secret } from "./spellings.js" */
/** @typedef {{id: number, base: number, pad: number, length: number, anyCase: boolean}} Key */

const STORAGE_NAME = "__safariAgentKeys";
const MAX_KEYS = 16;

/** Those of earlier pages, which are known only by their digests. @type {Secret[]} */
export const enteredSecrets = [];
/** Those of this page, each a key's id and the digest, for Go. @type {number[][]} */
export const newDigests = [];
/** @type {Key[] | undefined} */
let keys;
/** The keys that are dealt with. @type {Set<number>} */
const used = new Set();

function storeKeys() {
  if (keys?.length) ignoreErrors(() => sessionStorage.setItem(STORAGE_NAME, JSON.stringify(keys?.slice(-MAX_KEYS))));
}

function loadKeys() {
  // Many sites clear their storage as one signs in.
  if (!keys) addListener(window, "pagehide", storeKeys);
  keys ??= ignoreErrors(() => JSON.parse(sessionStorage.getItem(STORAGE_NAME) ?? "").filter(Boolean)) ?? [];
  return /** @type {Key[]} */ (keys);
}

/** Gives the digest of each stretch of text that has the key's length. @param {string} text @param {Key} key @param {(digest: number, end: number) => void} visit */
function roll(text, { base, pad, length }, visit) {
  for (let at = 0, hash = 0, power = 1; at < text.length; at++) {
    hash = (Math.imul(hash, base) + text.charCodeAt(at)) | 0;
    if (at < length) power = Math.imul(power, base);
    else hash = (hash - Math.imul(power, text.charCodeAt(at - length))) | 0;
    if (at + 1 >= length) visit((hash + pad) | 0, at + 1);
  }
}

/** @param {string} value */
export function digestSecret(value) {
  const { forms, anyCase } = secretOf(value);
  if (!forms.length) return;
  const [id, base, pad] = crypto.getRandomValues(new Int32Array(3));
  const key = { id, base: base | 1, pad, length: forms[0].length, anyCase };
  roll(forms[0], key, (digest) => newDigests.push([id, digest]));
  used.add(id);
  loadKeys().push(key);
  storeKeys();
}

/** @param {number[][]} [digests] all that the session has */
export function learnDigests(digests = []) {
  for (const [id, wanted] of digests) {
    const key = !used.has(id) && loadKeys().find((stored) => stored.id === id);
    used.add(id);
    if (!key) continue;
    /** @type {string[]} */
    const forms = [];
    /** @param {string} text */
    const discover = (text) =>
      roll(text, key, (digest, end) => {
        const form = digest === wanted && text.slice(end - key.length, end);
        if (form && !forms.includes(form)) forms.push(form);
      });
    enteredSecrets.push({ value: "", forms, anyCase: key.anyCase, discover });
  }
}
