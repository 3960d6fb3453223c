// The gate's hooks on forms. A submission is stopped at the earliest of three points: its
// submit event, a call of form.submit(), or its formdata event. Only the last is sure to
// come, since a page may have saved the browser's submit() before we did.

import { fieldValueOf, formOf, isSubmitButton, takesTyping } from "../aria/controls.js";
import { riskOfIdentifier, riskOfLabel, saysSave, saysSearch } from "../aria/meaning.js";
import { inNextTask, now } from "../core/clock.js";
import { Fault, ignoreErrors } from "../core/fault.js";
import { Hooks } from "../core/hooks.js";
import { GATHERED_AGAIN_MS } from "../core/timing.js";
import { absoluteURL } from "../dom/addresses.js";
import {
  attr,
  builtIn,
  createHTML,
  documentElementOf,
  documentOf,
  domParentOf,
  isSelect,
  matchesCSS,
  nextSiblingOf,
  rootOf,
  sampleElement,
  windowOf,
} from "../dom/nodes.js";
import { refOf } from "../locate/refs.js";
import { CSRF_PARAMETER, sensitiveKindOf } from "../secrets/sensitive.js";
import { frozenBody, readBody } from "./bodies.js";
import { currentCause } from "./cause.js";
import { controlsOf, defaultButtonOf, describeControl, isSearchField, labelOf, riskOfChoices } from "./control.js";
import { beforeDefault } from "./defaults.js";
import { admit, keepsBack } from "./gate.js";
import { partsOf } from "./news.js";
import { rule } from "./rule.js";
import { gate, notes } from "./state.js";
import { routingOf } from "./writes.js";

/** @import { PageRequest } from "../core/request.js" */
/** @import { Outgoing } from "./writes.js" */

const removeNode = builtIn(sampleElement, "remove");
const setAttr = builtIn(sampleElement, "setAttribute");
const removeAttr = builtIn(sampleElement, "removeAttribute");
const submitForm = builtIn(createHTML("form"), "submit");

/** The form that was last let go, until its navigation is announced. @type {{form: HTMLFormElement, until: number} | undefined} */
let leaving;
/** While it is not 0, a formdata event is no submission by the page. */
let reading = 0;
/** The submission that the action has been asked about. @type {{form: HTMLFormElement, event?: SubmitEvent} | undefined} */
let announced;
/** Puts back the forms that were taken out of the page. @type {(() => void)[]} */
const restorers = [];

/** @template T @param {() => T} work */
function whileReading(work) {
  reading++;
  try {
    return work();
  } finally {
    reading--;
  }
}

/** An attribute of a form, which its button may override. @param {HTMLFormElement} form @param {Element | null | undefined} button @param {string} name */
export function formSetting(form, button, name) {
  return (button && attr(button, `form${name}`)) ?? attr(form, name);
}

/** Whether a box is checked or an action chosen, so that a search form may be about to work on its rows. @param {Outgoing & {form: HTMLFormElement}} outgoing */
function hasBulkAction(outgoing) {
  const isChosen = (/** @type {Element} */ control) =>
    isSelect(control)
      ? control.selectedIndex > 0 && /action|bulk|^(op|do|cmd|task)/i.test(attr(control, "name") ?? "")
      : matchesCSS(control, "[type=checkbox]:checked");
  return controlsOf(outgoing.form).some(isChosen) || routingOf(outgoing).some(([, value]) => riskOfIdentifier(value));
}

/** Judges a GET form by its words: it acts, is a search, or is neither. @param {Outgoing & {form: HTMLFormElement}} outgoing @param {HTMLElement | null} [button] */
function kindOfForm(outgoing, button) {
  const { form, view } = outgoing;
  const control = currentCause(view)?.control;
  const label = button ? labelOf(button) : control?.how === "" ? control.name : "";
  const fields = controlsOf(form).filter(takesTyping);
  const holdsSecret = fields.some((field) => fieldValueOf(field) && sensitiveKindOf(field));
  if (holdsSecret || riskOfLabel(label) || saysSave(label)) return "acts";
  const isFromSearch = control?.field ? isSearchField(control.field) : saysSearch(label) && fields.some(isSearchField);
  const isSearch = isFromSearch && !hasBulkAction(outgoing);
  // With no rows to act on, "Refund" or "Trash" is what a search looks for.
  const isFilter =
    isSearch && !controlsOf(form).some((box) => matchesCSS(box, "[type=checkbox], tr [type=radio], [type=radio][name$=id i]"));
  if (!isFilter && riskOfChoices(undefined, form)) return "acts";
  return isSearch ? "search" : "";
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} [button] @param {FormData} [given] the browser's own, from which a search's token is taken @returns {Outgoing} */
export function describeForm(form, button, given) {
  const owner = documentOf(form);
  const settings = Object.fromEntries(
    ["method", "target", "enctype", "accept-charset"].map((name) => [name, formSetting(form, button, name)]),
  );
  const method = settings.method?.toLowerCase();
  if (method === "dialog") return { method: "GET" };
  const data = given ? frozenBody(given) : whileReading(() => new FormData(form, button));
  const action = absoluteURL(formSetting(form, button, "action") || owner.URL, owner);
  const url = ignoreErrors(() => new URL(action)) ?? new URL("about:invalid");
  const send = () => sendCopy(owner, { ...settings, action }, data);
  const outgoing = { method: "GET", url, form, target: settings.target, send, isLoad: true, view: windowOf(form), file: {} };
  if (method === "post")
    return {
      ...outgoing,
      method: "POST",
      text: readBody(data).text,
      file: { fields: data, encoding: settings.enctype?.toLowerCase() },
    };
  url.search = `${urlEncoded(data)}`;
  const kind = gate.closed && kindOfForm(outgoing, button);
  if (kind !== "search") return { ...outgoing, acts: kind === "acts" };
  for (const name of [...data.keys()].filter((key) => CSRF_PARAMETER.test(key)))
    for (const fields of [data, given]) fields?.delete(name);
  url.search = `${urlEncoded(data)}`;
  return outgoing;
}

/** As a form sends them. @param {FormData} fields */
export function urlEncoded(fields) {
  return new URLSearchParams(
    [...fields].map(([name, value]) => [name, typeof value === "string" ? value.replace(/\r?\n/g, "\r\n") : value.name]),
  );
}

/** The parts of the summary of `submit` on an element. @param {Element} element */
export function partsOfSubmit(element) {
  const control = describeControl(element, { op: "submit", private: null });
  const { element: button = element } = control;
  const form = isSubmitButton(button) || control.field || button === formOf(button) ? formOf(button) : null;
  const outgoing = form && describeForm(form, isSubmitButton(button) ? /** @type {HTMLElement} */ (button) : null);
  return partsOf(control, outgoing?.url ? outgoing : undefined);
}

/** Has the reply's next step be `submit` on an element. @param {PageRequest} request @param {Element} element */
export function offerSubmit(request, element) {
  notes.offer = ignoreErrors(() => ({ ref: refOf(request, element), ...partsOfSubmit(element) }));
}

/** Refuses to submit a form, unless the gate will judge what it sends. @param {Element} element @param {string} message */
export function refuseSubmit(element, message) {
  if (!gate.judgesForms) throw Object.assign(new Fault("guarded", message), { submits: element });
}

/**
 * Prepares what Enter does in a form's field. WebKit does it by itself, even for a key of ours.
 * @param {HTMLFormElement} form
 * @returns {(applies: boolean) => void} to call after the key's events
 */
export function implicitSubmission(form) {
  const hooks = new Hooks();
  let isDone = false;
  for (const type of ["click", "submit"])
    for (const root of [windowOf(form), rootOf(form)]) hooks.listen(root, type, () => (isDone = true));
  return (applies) => {
    hooks.stop();
    if (isDone || !applies) return;
    const button = defaultButtonOf(form);
    if (button) button.click();
    else if (controlsOf(form).filter(takesTyping).length === 1) windowOf(form).HTMLFormElement.prototype.requestSubmit.call(form);
  };
}

/** Submits what a form held, whatever has become of it. @param {Document} owner @param {Record<string, string | null>} settings @param {FormData} data */
export function sendCopy(owner, settings, data) {
  const copy = /** @type {HTMLFormElement} */ (createHTML("form", owner));
  for (const [name, value] of Object.entries(settings)) if (value) copy.setAttribute(name, value);
  copy.hidden = true;
  const fields = [...data].map(([name, value]) => {
    const field = Object.assign(/** @type {HTMLInputElement} */ (createHTML("input", owner)), { name });
    if (typeof value === "string") return Object.assign(field, { type: "hidden", value });
    const transfer = new DataTransfer();
    if (value.name) transfer.items.add(value);
    return Object.assign(field, { type: "file", files: transfer.files });
  });
  copy.append(...fields);
  documentElementOf(owner).append(copy);
  gate.action?.submitting?.(copy);
  whileReading(() => submitForm(copy));
  removeNode(copy);
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} [button] @returns {boolean} whether it was held, stopped or captured */
function keepsFormBack(form, button) {
  return !!(rule || gate.catcher) && keepsBack(describeForm(form, button));
}

/** The Navigation API has announced a load, so no form's data is gathered again. */
export function noteNavigation() {
  leaving = undefined;
}

/** @param {SubmitEvent} event */
function onSubmit(event) {
  if (!gate.hooked) return;
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (gate.action?.submitting?.(form, event) === false) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.isTrusted) {
    leaving = undefined;
    announced = { form, event };
    beforeDefault(event, () => keepsFormBack(form, event.submitter) && event.preventDefault());
  }
}

/** @param {FormDataEvent} event */
function onFormData(event) {
  if (!gate.hooked || reading || !event.isTrusted) return;
  // The page may have saved FormData too. WebKit names the browser's own functions in a stack.
  const stack = new Error().stack ?? "";
  const caller = /^(\w*)@\[native code\]/m.exec(stack)?.[1];
  if (caller === "FormData") return;
  const form = /** @type {HTMLFormElement} */ (event.target);
  const known =
    announced?.form === form && !announced.event?.defaultPrevented && !announced.event?.eventPhase ? announced : undefined;
  if (known) announced = undefined;
  const outgoing = describeForm(form, known?.event?.submitter, event.formData);
  // The Navigation API gathers the data again, with no script of the page's beneath it. Chromium's stack shows one by its address.
  const isBrowsers = stack.includes("@") ? caller !== "submit" : !stack.includes("://");
  if (!known && isBrowsers && leaving?.form === form && now() < leaving.until) return noteNavigation();
  const isBlocked = gate.action?.maySubmit === false;
  const goesOut = !isBlocked && admit(outgoing);
  if (isBlocked || (goesOut && !known)) gate.action?.submitting?.(form);
  if (goesOut) {
    if (outgoing.method === "POST" && "navigation" in windowOf(form)) leaving = { form, until: now() + GATHERED_AGAIN_MS };
    return;
  }
  gate.action?.notSubmitted?.(form);
  // The event cannot be cancelled, but a form that is not in the page is not sent.
  const owner = documentOf(form);
  const [parent, next, focused] = [domParentOf(form), nextSiblingOf(form), owner.activeElement];
  const holder = createHTML("div", owner);
  holder.append(form);
  restorers.push(() => {
    if (domParentOf(form) !== holder) return; // the page has moved or removed it
    makeSubmittable(form, owner);
    parent?.insertBefore(form, next && domParentOf(next) === parent ? next : null);
    /** @type {HTMLElement | null} */ (focused)?.focus?.({ preventScroll: true });
  });
  inNextTask(restoreForms); // a microtask can run before the browser has looked
}

/**
 * After a submission that ended that way, WebKit takes the form to be still submitting, and ignores
 * its buttons. One that runs to its end clears that, and outside a dialog this method does nothing.
 * @param {HTMLFormElement} form
 * @param {Document} owner
 */
function makeSubmittable(form, owner) {
  const method = attr(form, "method");
  documentElementOf(owner).append(form);
  setAttr(form, "method", "dialog");
  whileReading(() => submitForm(form));
  if (method === null) removeAttr(form, "method");
  else setAttr(form, "method", method);
}

export function restoreForms() {
  for (const restore of restorers.splice(0).reverse()) restore();
}

/** These events do not leave a shadow root, so each root needs them too. */
export const formListeners = Object.entries({ submit: onSubmit, formdata: onFormData });

/** @param {Hooks} hooks @param {any} view @returns {boolean} whether it could */
export function hookForms(hooks, view) {
  const prototype = view.HTMLFormElement?.prototype;
  return [
    hooks.wrapClass(view, "FormData", whileReading),
    hooks.wrap(prototype, "submit", (proceed, form) => {
      if (gate.action?.maySubmit === false) return void gate.action.submitting?.(form);
      if (keepsFormBack(form)) return undefined;
      gate.action?.submitting?.(form);
      leaving = undefined;
      announced = { form };
      return proceed();
    }),
    // Stopped here, it is not heard even by listeners that the page added before ours.
    hooks.wrap(prototype, "requestSubmit", (proceed, form) =>
      gate.action?.maySubmit === false && (attr(form, "novalidate") !== null || !matchesCSS(form, ":invalid"))
        ? void gate.action.submitting?.(form)
        : proceed(),
    ),
  ].every(Boolean);
}
