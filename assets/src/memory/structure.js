// A page's structure without its data, for fingerprints and draft profiles.
// Raise Extractor in internal/memory when a change here alters what a page gives.

import { roleOf } from "../aria/roles.js";
import { attr, bodyOf, isElement, isInput, styleOf } from "../dom/nodes.js";
import { frameDocumentOf, selectDeep, selectIn } from "../dom/tree.js";
import { drawnChildrenOf, isVisible } from "../dom/visibility.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";
import { nameOf } from "../secrets/shown.js";
import { isRepeated } from "./anchors.js";

const STRUCTURE_LANDMARKS = new Set("banner navigation main complementary contentinfo search form region dialog".split(" "));
const STRUCTURE_FRAMES = new Set("table grid tablist menubar toolbar tree".split(" "));
export const STRUCTURE_CONTROLS = new Set(
  "button textbox searchbox combobox listbox checkbox radio switch slider spinbutton tab".split(" "),
);
const STRUCTURE_RECORDS = new Set("row listitem treeitem option".split(" "));
/** The name and the password. */
const MAX_SIGN_IN_FIELDS = 2;
const SIGN_IN_BUTTON =
  /\b(log|sign) ?[io]n\b|anmelden|connexion|connecter|iniciar sesión|entrar|accedi|войти|登录|登入|ログイン|로그인/i;
const MAX_STRUCTURE_PARTS = 5000;
const MAX_STRUCTURE_NAME = 1000;

/** @typedef {{element: Element, role: string, landmark: string}} StructurePart */

/** The landmarks, headings, controls and navigation links that are no part of a record. */
export function structureParts() {
  /** @type {StructurePart[]} */
  const parts = [];
  /** @param {Element} element @param {string} landmark @param {boolean} inRecord */
  const visit = (element, landmark, inRecord) => {
    const style = styleOf(element);
    if (style.display === "none" || parts.length >= MAX_STRUCTURE_PARTS) return;
    const role = roleOf(element);
    const isLandmark = STRUCTURE_LANDMARKS.has(role);
    const inMenu = landmark === "navigation";
    const isPart =
      isLandmark ||
      role === "heading" ||
      STRUCTURE_FRAMES.has(role) ||
      STRUCTURE_CONTROLS.has(role) ||
      (role === "link" && inMenu);
    const isField = isInput(element) && sensitiveKindOf(element) !== "hidden";
    if (style.visibility === "visible" && (role === "columnheader" || (!inRecord && (isPart || isField))))
      parts.push({ element, role, landmark });

    // Lists and tables also lay out menus and forms. A feed's articles are records; a lone one is the page.
    const isRecord = STRUCTURE_RECORDS.has(role) ? !inMenu && !laysOutField(element) : role === "article" && isRepeated(element);
    const inner = frameDocumentOf(element);
    for (const child of inner ? [bodyOf(inner)] : drawnChildrenOf(element, style)) {
      if (isElement(child)) visit(child, isLandmark ? role : landmark, !isLandmark && (inRecord || isRecord));
    }
  };
  visit(bodyOf(document), "", false);
  return parts;
}

/** Whether a row is a form's label and field. @param {Element} row */
function laysOutField(row) {
  return (
    selectIn(row, "label").length > 0 &&
    selectIn(row, "input:not([type=checkbox],[type=radio],[type=hidden]),select,textarea").length > 0
  );
}

/** One password to type is a sign-in; two or three are a change of password. */
export function asksToSignIn() {
  const passwords = selectDeep(document, "input[type=password]").filter(isVisible);
  return passwords.length === 1 && attr(passwords[0], "autocomplete") !== "new-password";
}

/** Whether signing in is what the page is for, and not only one thing that it offers. */
export function isSignIn() {
  if (!asksToSignIn()) return false;
  const fields = selectDeep(document, "input, textarea, select").filter(
    (field) => isVisible(field) && roleOf(field) === "textbox",
  );
  const buttons = selectDeep(document, "button, input[type=submit], [role=button]").filter(isVisible);
  return fields.length <= MAX_SIGN_IN_FIELDS && buttons.some((button) => SIGN_IN_BUTTON.test(nameOf(button)));
}

/** A name too long to send is left out, as a cut could hide a secret from the redactor. @param {Element} element @param {string} role */
export function structureNameOf(element, role) {
  const name = nameOf(element, role);
  return name.length > MAX_STRUCTURE_NAME ? "" : name;
}
