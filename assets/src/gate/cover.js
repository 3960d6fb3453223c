// Putting the gate's hooks in every same-origin frame. With no rule they are there only while
// something waits for the page's requests. Under one they stay until the document goes.

import { addListener } from "../core/builtins.js";
import { now } from "../core/clock.js";
import { Fault, ignoreErrors } from "../core/fault.js";
import { Hooks } from "../core/hooks.js";
import { LATE_INPUT_MS } from "../core/timing.js";
import { attr, documentElementOf, isDocument, isElement, isFrame, viewOf } from "../dom/nodes.js";
import { frameDocumentOf, treesIn } from "../dom/tree.js";
import { rememberTypedValues } from "../secrets/typed.js";
import { wakeForChange } from "../wake/wake.js";
import { audit } from "./audit.js";
import { hookCauses, noteInput } from "./cause.js";
import { hookDialogs } from "./dialogs.js";
import { hookFetch } from "./fetch.js";
import { formListeners, hookForms, noteNavigation, restoreForms } from "./forms.js";
import { cancel, dropUnsendable, isDeparting } from "./gate.js";
import { hookLinks, onLinkClick } from "./links.js";
import { hookMessages } from "./messages.js";
import { isGated, rule } from "./rule.js";
import { hookSavedFetch } from "./saved.js";
import { gate, held } from "./state.js";
import { hookWorkers } from "./workers.js";

/** @import { PageRequest } from "../core/request.js" */

const INPUT_EVENTS = `pointerdown pointerup pointerover mousedown mouseup mouseover click dblclick contextmenu
  keydown keypress keyup input change focusin focusout focus blur submit formdata`.split(/\s+/);

const hooks = new Hooks();
/** The frames that have our wrappers, by their Function, and whether all of those could be put on. @type {WeakMap<object, boolean>} */
let wrapped = new WeakMap();
/** Those that also have the wrappers which a rule needs. @type {WeakSet<object>} */
let guarded = new WeakSet();
/** The root element of each document that has our listeners, which document.open() drops. @type {WeakSet<object>} */
let listening = new WeakSet();
/** @type {WeakSet<object>} */
let listeningToInput = new WeakSet();
/** Whether a rule keeps the hooks in place. */
let raised = false;
let liftsAtInput = false;
let ownInputUntil = 0;

/** @param {Event} event */
function onFrameLoad(event) {
  const node = /** @type {Node} */ (event.target);
  // The form would have cut short the loading of its frame's first page, which the page would take for the answer.
  const name = held.size && isElement(node) && isFrame(node) && attr(node, "name");
  if (name && [...held.values()].some(({ target }) => target === name)) event.stopImmediatePropagation();
  const inner = gate.hooked && isElement(node) && frameDocumentOf(node);
  if (inner) coverAll(inner);
}

/** @param {Event} event */
function onInput(event) {
  noteInput(event);
  if (event.isTrusted && /down$/.test(event.type) && liftsAtInput && !gate.action && now() > ownInputUntil) liftGate();
}

/** @param {Event} event */
function onPageHide({ isTrusted, currentTarget }) {
  for (const outgoing of held.values()) {
    if (isTrusted && (outgoing.view === currentTarget || currentTarget === window)) cancel(outgoing, "dropped");
  }
}

/** These stay, and do nothing while the hooks are off: a page can have thousands of roots. @param {ShadowRoot} root */
function coverRoot(root) {
  for (const [type, listener] of formListeners) addListener(root, type, /** @type {any} */ (listener), true);
  addListener(root, "load", onFrameLoad, true);
  return root;
}

/** @param {any} view @returns {boolean} whether it could */
function coverView(view) {
  const root = documentElementOf(view.document) ?? view.document;
  // Only a rule needs these, and without one they would be added and removed in each action.
  if (raised && !listeningToInput.has(root)) {
    listeningToInput.add(root);
    for (const type of INPUT_EVENTS) hooks.listen(view, type, onInput);
  }
  if (!listening.has(root)) {
    listening.add(root);
    const listeners = { click: onLinkClick, auxclick: onLinkClick, pagehide: onPageHide };
    for (const [type, listener] of [...formListeners, ...Object.entries(listeners)]) hooks.listen(view, type, listener);
    hooks.listen(view.document, "load", onFrameLoad);
  }
  if (!wrapped.has(view.Function)) {
    hookLinks(hooks, view, coverView);
    hooks.wrap(view.Element?.prototype, "attachShadow", (proceed) => coverRoot(proceed()));
    hookDialogs(hooks, view);
    const results = [hookFetch, hookSavedFetch, hookMessages, hookForms].map((hook) => ignoreErrors(() => hook(hooks, view)));
    wrapped.set(view.Function, results.every(Boolean));
  }
  // These serve only a rule, which may come after the network observer has put the others in.
  if (raised && !guarded.has(view.Function)) {
    guarded.add(view.Function);
    for (const hook of [hookCauses, hookWorkers, audit]) ignoreErrors(() => hook(hooks, view));
  }
  return !!wrapped.get(view.Function);
}

/** @param {Document} owner @returns {boolean} whether it could */
function coverAll(owner) {
  gate.hooked = true;
  const results = treesIn(owner).map((tree) =>
    isDocument(tree) ? coverView(viewOf(tree)) : coverRoot(/** @type {ShadowRoot} */ (tree)),
  );
  return results.every(Boolean);
}

function uncoverIfUnused() {
  restoreForms();
  if (raised || gate.watchers.size) return;
  hooks.stop();
  gate.hooked = false;
  wrapped = new WeakMap();
  guarded = new WeakSet();
  listening = new WeakSet();
  listeningToInput = new WeakSet();
}

/**
 * Keeps the hooks in place for a watcher, and tells it of each request that the page starts.
 * @param {{requestStarted?: () => (status?: number) => void}} watcher
 * @returns {{end: () => void, isWhole: boolean}} what ends that, and whether every function could be wrapped
 */
export function watchRequests(watcher) {
  gate.watchers.add(watcher);
  const end = () => {
    gate.watchers.delete(watcher);
    uncoverIfUnused();
  };
  return { end, isWhole: gate.closed || coverAll(document) }; // if it is closed, raiseGate has just done it
}

/** Closes the gate before a change, if a rule asks for it. @param {PageRequest} request */
export function raiseGate(request) {
  const { op, args, policy } = request;
  gate.judgesForms = isGated() && (op === "press" || op.startsWith("held.send") || (op === "click" && args.count === 1));
  if (!isGated()) return;
  // The waker replaces only the browser's own timers, so it goes beneath us.
  wakeForChange(request);
  isDeparting();
  noteNavigation();
  raised = gate.closed = true;
  liftsAtInput = !!policy?.usersTab;
  rememberTypedValues(true);
  if (!coverAll(document)) {
    throw new Fault("denied", "the site's rule cannot be enforced: the page has locked the functions that send requests");
  }
}

/** Lets the person's own writes out, until our next change. Those that are held stay held. */
export function liftGate() {
  gate.closed = false;
}

/** Keeps trusted input that we send from passing for the person's. */
export function expectOwnInput() {
  ownInputUntil = now() + LATE_INPUT_MS;
}

/** Follows a change of the rule, and of what can still be sent. */
export function applyRule() {
  dropUnsendable();
  if (rule?.level !== "ask") for (const outgoing of held.values()) cancel(outgoing, "dropped");
  if (isGated() || !raised) return;
  raised = gate.closed = false;
  uncoverIfUnused();
}
