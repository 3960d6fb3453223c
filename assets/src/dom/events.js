// Sending events to the page.

import { clearMemoized } from "../core/memo.js";
import { builtIn, sampleElement, windowOf } from "./nodes.js";

const nativeDispatch = builtIn(sampleElement, "dispatchEvent");
const EVENTS = { Event, InputEvent, FocusEvent, KeyboardEvent, MouseEvent, PointerEvent, DragEvent, WheelEvent, ClipboardEvent };

/**
 * Dispatches an event of the element's own window. It bubbles unless told otherwise.
 * @param {Element} element
 * @param {keyof typeof EVENTS} kind
 * @param {string} type
 * @param {object} [init]
 * @returns {boolean} false if the page cancelled it
 */
export function fire(element, kind, type, init) {
  const view = windowOf(element);
  const options = { bubbles: true, cancelable: true, composed: true, view, ...init };
  // Old pages define classes of their own by these names.
  const Maker = view === window ? EVENTS[kind] : kind === "Event" ? Object.getPrototypeOf(view.UIEvent) : view[kind];
  const proceeds = nativeDispatch(element, new Maker(type, options));
  clearMemoized();
  return proceeds;
}
