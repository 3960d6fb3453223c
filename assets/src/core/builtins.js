// What any window or event target has, where a page may have put something of its own.

import { platform, removeSpareFrame } from "./originals.js";

const [innerWidth, innerHeight, scrollX, scrollY, pixelRatio] = [
  "innerWidth",
  "innerHeight",
  "scrollX",
  "scrollY",
  "devicePixelRatio",
].map(platform);
removeSpareFrame();

/** @param {Window} [view] @returns {{width: number, height: number, pixelRatio: number}} */
export const viewport = (view) => ({ width: innerWidth(view), height: innerHeight(view), pixelRatio: pixelRatio(view) });
/** @param {Window} [view] @returns {{x: number, y: number}} */
export const scrollPosition = (view) => ({ x: scrollX(view), y: scrollY(view) });

/** @typedef {(target: EventTarget, type: string, listener: (event: any) => unknown, options?: boolean | AddEventListenerOptions) => void} Listen */
/** @type {Listen} */
export const addListener = (target, ...args) => EventTarget.prototype.addEventListener.apply(target, args);
/** @type {Listen} */
export const removeListener = (target, ...args) => EventTarget.prototype.removeEventListener.apply(target, args);
