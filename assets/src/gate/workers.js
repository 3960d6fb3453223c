// Messages to workers and to other origins' frames, where no gate can be put. One is a write
// if its control says that it changes data. Any other that an action sends is reported.

import { ignoreErrors } from "../core/fault.js";
import { selectDeep } from "../dom/tree.js";
import { carry, currentCause, isRunning, noteScheduled } from "./cause.js";
import { isForeignFrame } from "./embedded.js";
import { dispatch } from "./gate.js";
import { reportUnchecked } from "./news.js";

/** @import { Hooks } from "../core/hooks.js" */
/** @import { Cause } from "./cause.js" */

/** @param {"worker" | "frame"} to @param {Cause} [cause] */
const reportMessage = (to, cause) => reportUnchecked(to, { method: "MESSAGE", to, cause });

/** @param {Window} view @param {"worker" | "frame"} to @param {() => void} proceed @param {any[]} args the message first */
function post(view, to, proceed, args) {
  const cause = currentCause(view);
  if (!cause?.control?.changes) {
    // An autosave comes after the action that typed.
    if (isRunning(cause) || cause?.control?.how === "typing") reportMessage(to, cause);
    return proceed();
  }
  // One that hands over ports or buffers cannot be copied.
  if (typeof args[1] === "string" || !args[1]) args[0] = ignoreErrors(() => structuredClone(args[0])) ?? args[0];
  const text = typeof args[0] === "string" ? args[0] : ignoreErrors(() => JSON.stringify(args[0]));
  dispatch({ method: "MESSAGE", to, text, view, send: proceed });
}

/**
 * No function of another origin's window can be wrapped, so code that is about to change data gets a stand-in for it.
 * Other code gets the window itself, which it may compare with a message's source.
 * @param {Window} view
 * @param {any} other
 */
function guarded(view, other) {
  const cause = currentCause(view);
  if (!cause || !other || typeof other !== "object" || ignoreErrors(() => other.document || !other.window)) return other;
  if (!cause.control?.changes) {
    if (isRunning(cause)) reportMessage("frame", cause);
    return other;
  }
  /** @param {any[]} args */
  const postMessage = (...args) => post(view, "frame", () => other.postMessage(...args), args);
  return forwarding(other, (value, name) => (name === "postMessage" ? postMessage : value));
}

/** @param {any} view @param {(value: any, name: string | symbol) => unknown} replace */
function forwarding(view, replace) {
  return new Proxy(
    {},
    {
      get: (_, name) => replace(typeof view[name] === "function" ? view[name].bind(view) : view[name], name),
      set: (_, name, value) => Reflect.set(view, name, value),
    },
  );
}

/** @param {Hooks} hooks @param {any} owner @param {string} name @param {(value: any) => unknown} replace */
function wrapGetter(hooks, owner, name, replace) {
  const original = Reflect.getOwnPropertyDescriptor(owner, name)?.get;
  if (!original) return;
  /** @this {unknown} */
  function get() {
    return replace(original?.call(this));
  }
  if (Reflect.defineProperty(owner, name, { get })) hooks.undo.push(() => Reflect.defineProperty(owner, name, { get: original }));
}

/** A frame's window that the page had saved takes a message unseen. @param {Cause} [cause] one whose action has ended */
export function noteUnseenMessages(cause) {
  if (cause?.control?.changes && !cause.isAnswered && selectDeep(document, "iframe").some(isForeignFrame))
    reportMessage("frame", cause);
}

/** @param {Hooks} hooks @param {any} view */
export function hookWorkers(hooks, view) {
  for (const kind of ["Worker", "ServiceWorker", "MessagePort", "BroadcastChannel"]) {
    hooks.wrap(view[kind]?.prototype, "postMessage", (proceed, target, args) => {
      // A scheduler posts nothing to itself, and a shared worker's port gets data.
      if (kind === "MessagePort" && !args[0]) {
        noteScheduled(args[0], view);
        return proceed();
      }
      carry(target, currentCause(view));
      return post(view, "worker", proceed, args);
    });
  }
  wrapGetter(hooks, view.HTMLIFrameElement.prototype, "contentWindow", (other) => guarded(view, other));
  wrapGetter(hooks, view, "frames", (own) => (currentCause(view) ? forwarding(own, (value) => guarded(view, value)) : own));
}
