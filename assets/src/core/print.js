// A page's print() opens a sheet that stops every script until a person closes it.

import { addListener } from "./builtins.js";
import { now } from "./clock.js";
import { ignoreErrors } from "./fault.js";
import { PRINT_CAUSE_MS } from "./timing.js";

/** The waker and the runtime each have a copy of this module, and share its state. */
const KEY = Symbol.for("safari-agent.print");

/** @returns {{until: number, isOurs: boolean, inputAt: number, caught: boolean} | undefined} */
const stateOf = () => /** @type {any} */ (window)[KEY];

/** Catches it in a window and its frames, as far as their origin allows. @param {any} view */
export function catchPrintIn(view) {
  const state = stateOf();
  ignoreErrors(() => {
    const { print, document: owner } = view;
    if (state && !print[KEY]) {
      const wrapper = () => {
        if (now() < state.until || (state.isOurs && now() > state.inputAt + PRINT_CAUSE_MS)) state.caught = true;
        else Reflect.apply(print, view, []);
      };
      view.print = Object.assign(wrapper, { [KEY]: true });
      addListener(owner, "load", (event) => catchPrintIn(/** @type {any} */ (event.target).contentWindow), true);
      for (const type of ["pointerdown", "keydown"])
        addListener(view, type, ({ isTrusted }) => isTrusted && Object.assign(state, { inputAt: now() }), true);
    }
  });
  for (let at = 0; ignoreErrors(() => view[at]); at++) catchPrintIn(view[at]);
}

/** @param {boolean} isOurs in our tab, whenever no person has asked; else for a change @param {boolean} [isChange] */
export function catchPrint(isOurs, isChange) {
  if (!stateOf()) Object.defineProperty(window, KEY, { value: { until: 0, isOurs, inputAt: 0, caught: false } });
  const state = /** @type {NonNullable<ReturnType<typeof stateOf>>} */ (stateOf());
  state.isOurs ||= isOurs;
  if (isChange) state.until = now() + PRINT_CAUSE_MS;
  catchPrintIn(window);
}

/** Whether one was caught since the last time of asking. */
export function takePrint() {
  const state = stateOf();
  if (!state?.caught) return undefined;
  state.caught = false;
  return true;
}
