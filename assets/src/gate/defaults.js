// Deciding about an event's default action, once the page's own listeners have had it.

import { addListener, removeListener } from "../core/builtins.js";

/**
 * Runs work after the page's last listener, unless one has cancelled the event.
 * @param {Event} event one that is being dispatched
 * @param {() => void} work
 */
export function beforeDefault(event, work) {
  const path = event.composedPath();
  let isDecided = false;
  const decide = () => {
    if (!isDecided && !event.defaultPrevented) work();
    isDecided = true;
  };
  // A node's listeners are fixed as the event reaches it.
  if (!event.bubbles && event.currentTarget === path[0] && path.length === 1) return decide();
  for (const node of path) {
    for (const capture of [true, false]) {
      /** @param {Event} seen */
      const last = (seen) => {
        if (seen !== event && event.eventPhase) return; // a listener has dispatched another
        removeListener(node, event.type, last, capture);
        const ends = event.bubbles ? node === path.at(-1) : node === path[0];
        if (seen === event && (event.cancelBubble || (ends && !capture))) decide();
      };
      addListener(node, event.type, last, capture);
    }
  }
  event.stopImmediatePropagation = () => {
    Event.prototype.stopImmediatePropagation.call(event);
    decide();
  };
}
