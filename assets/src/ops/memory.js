// What site memory asks of a page.

import { activatedBy, isSubmitButton } from "../aria/controls.js";
import { roleOf } from "../aria/roles.js";
import { Fault } from "../core/fault.js";
import { isInput, isSelect, matchesCSS } from "../dom/nodes.js";
import { closestOf, selectDeep } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { refOf } from "../locate/refs.js";
import { durableSelectorOf } from "../locate/selectors.js";
import { findAll, findOne } from "../locate/targets.js";
import { anchorsOf, cacheSelectorOf, recognise } from "../memory/anchors.js";
import { complaintsOf } from "../memory/complaints.js";
import { locatorOf } from "../memory/locator.js";
import { subjectHeading } from "../memory/places.js";
import { asksToSignIn, isSignIn, STRUCTURE_CONTROLS, structureNameOf, structureParts } from "../memory/structure.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";

/** @import { Operations } from "../core/request.js" */

/** @type {Operations} */
export const operations = {
  remember: ({ target }, request) => {
    const element = findOne(request, target);
    if (!isVisible(element)) throw new Fault("hidden", "the element is not visible");
    const anchors = anchorsOf(element);
    return { anchors, selector: cacheSelectorOf(element) };
  },

  recognise: ({ target, anchors, threshold, rescue }, request) => {
    // The entry was chosen for the page at this path.
    if (request.private !== location.pathname)
      throw new Fault("stale", "the tab has moved to another page", "run the command again");
    const selected = new Set(findAll(request, target));
    if (!rescue && !selected.size) throw new Fault("not_found", "the cached selector matches nothing");
    const element = recognise(anchors, selected, threshold);
    if (selected.has(element)) return { ref: refOf(request, element) };
    if (!rescue) throw new Fault("not_found", "the cached selector matches another element");
    return { ref: refOf(request, element), selector: cacheSelectorOf(element) };
  },

  locator: ({ target }, request) => {
    const element = findOne(request, target);
    const control = activatedBy(element);
    return {
      ...locatorOf(request, element),
      sensitive: !!sensitiveKindOf(element) && !(isInput(element) && element.type === "file"),
      submits: !!control && isSubmitButton(control),
      chooses: isSelect(element),
      signIn: isSignIn(),
    };
  },

  complaints: ({ target }, request) => complaintsOf(!target?.steps || findAll(request, target).length > 0),

  signIn: () => ({ possible: asksToSignIn(), certain: isSignIn() }),

  structure: () => {
    const subject = subjectHeading();
    const parts = structureParts().map(({ element, role }) => ({
      role,
      name: structureNameOf(element, role),
      subject: element === subject,
    }));
    return { signIn: asksToSignIn(), parts };
  },

  draft: ({ limit }) => {
    const parts = structureParts();
    const known = new Set(parts.map((part) => part.element));
    const links = selectDeep(document, "a[href]")
      .filter((link) => !known.has(link) && !closestOf(link, (at) => matchesCSS(at, "tr,li,p,article,[role=row]")))
      .map((element) => ({ element, role: roleOf(element), landmark: "" }));
    const fields = parts.filter(({ element, role }) => STRUCTURE_CONTROLS.has(role) || isInput(element));
    const all = fields
      .concat(
        parts.filter(({ role }) => role === "link"),
        links,
      )
      .filter(({ element }) => isVisible(element));
    const controls = all.slice(0, limit).map(({ element, role, landmark }) => {
      const { type, form } = /** @type {HTMLButtonElement} */ (element);
      const submits = Boolean(form) && (type === "submit" || `${type}` === "image");
      return { role, name: structureNameOf(element, role), selector: durableSelectorOf(element), landmark, submits };
    });
    return { signIn: asksToSignIn(), controls, more: all.length - controls.length };
  },
};
