// The page's half of trusted input: say when and where, then check that it arrived.

import { begin, retry } from "../change/change.js";
import { viewport } from "../core/builtins.js";
import { now } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { NATIVE_DELIVERY_MS } from "../core/timing.js";
import { elementAt, toTop } from "../dom/geometry.js";
import { documentOf, isElement, windowOf } from "../dom/nodes.js";
import { isForeignFrame } from "../gate/embedded.js";
import { isGated, rule } from "../gate/rule.js";
import { describe } from "../secrets/shown.js";
import { verifyLeftField } from "./leaving.js";
import { refuseGuardedClick } from "./pointer.js";
import { hitsElement } from "./surfaces.js";

/** @import { Aim } from "./aim.js" */

/**
 * Has Go send its next input, and waits to see it arrive on the element.
 * @param {Element} element
 * @param {string} type the trusted event that proves it
 * @param {Aim} [aim]
 * @returns {Generator<object | undefined, void, void>}
 */
export function* nativeInput(element, type, aim) {
  const hit = aim && elementAt(documentOf(element), aim.x, aim.y);
  if ((isGated() || rule?.denied) && isForeignFrame(hit ?? element))
    throw new Fault("denied", "no rule can be enforced in another site's frame", "open the frame's address in a tab instead");
  const change = begin(element);
  change.watch.sendsInput = true;
  let arrived = false;
  let listening = true;
  /** @type {unknown} */
  let refusal;
  for (const guarded of type === "mousedown" ? ["pointerdown", "mousedown", "pointerup", "mouseup", "click"] : [type]) {
    change.watch.listen(windowOf(element), guarded, (event) => {
      if (!event.isTrusted || !listening) return;
      const hit = event.composedPath()[0];
      arrived ||= hit !== windowOf(element) && isElement(hit) && hitsElement(hit, element);
      try {
        if (guarded === "pointerup") verifyLeftField(element);
      } catch (error) {
        refusal = error;
      }
      // If the page has moved under the input, it must not work something else.
      if (refusal || (!arrived && type !== "mousemove")) {
        event.preventDefault();
        event.stopImmediatePropagation();
      }
    });
  }
  const { x, y } = aim ? toTop(element, aim) : { x: 0, y: 0 };
  change.input = { number: change.inputsSent, x, y, viewport: viewport() };
  yield {};
  try {
    yield* retry(() => {
      if (arrived) return;
      throw new Fault(
        "not_verified",
        `no effect observed: the native input did not reach ${describe(element)}`,
        "run `safari doctor`, or try without --native",
      );
    }, now() + NATIVE_DELIVERY_MS);
    if (refusal) throw refusal;
  } finally {
    listening = false;
  }
}

/** @param {Element} element @param {Aim} aim */
export function* nativeMove(element, aim) {
  yield* nativeInput(element, "mousemove", aim);
}

/** Presses only once the page has seen the pointer on the target. @param {Element} element @param {Aim} aim */
export function* nativeClick(element, aim) {
  yield* nativeMove(element, aim);
  const hit = elementAt(documentOf(element), aim.x, aim.y);
  if (!hit || !hitsElement(hit, element))
    throw new Fault("not_verified", `${describe(element)} moved away as the pointer arrived, so it was not clicked`);
  refuseGuardedClick(hit);
  yield* nativeInput(element, "mousedown", aim);
}
