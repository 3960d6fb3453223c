// The animations that a person would wait for.

import { MAX_BRIEF_ANIMATION_MS } from "../core/timing.js";
import { rawTextOf, rootOf, styleOf } from "./nodes.js";
import { isWithin, outerOf } from "./tree.js";

/** Keyframe members that move nothing and reveal nothing. */
const PAINT_ONLY = /^(offset|computedOffset|easing|composite|fill|stroke|outline.*|background.*|.*[cC]olor|.*Shadow)$/;

/** @param {Animation} animation */
function targetOf({ effect }) {
  return /** @type {KeyframeEffect | null} */ (effect)?.target ?? null;
}

/** @param {Animation} animation */
function isBrief(animation) {
  const { playState, currentTime, playbackRate } = animation;
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const target = targetOf(animation);
  if (playState !== "running" || !target || typeof currentTime !== "number") return false;
  const left = (playbackRate > 0 ? Number(effect.getComputedTiming().endTime) - currentTime : -currentTime) / playbackRate;
  if (!(left <= MAX_BRIEF_ANIMATION_MS)) return false;
  // Decoration, such as a button's ripple.
  if (styleOf(target).pointerEvents === "none" && !target.firstElementChild?.firstChild && !rawTextOf(target)) return false;
  return effect.getKeyframes().some((keyframe) => Object.keys(keyframe).some((name) => !PAINT_ONLY.test(name)));
}

/** Those that move or reveal something, and end soon. @param {Document | ShadowRoot} root */
export function briefAnimationsIn(root) {
  return root.getAnimations().filter(isBrief);
}

/** Whether the element, or something around it, is on its way in or out. @param {Element} element */
export function isInMotion(element) {
  const roots = new Set();
  for (let at = /** @type {Element | null} */ (element); at; at = outerOf(at)) roots.add(rootOf(at));
  return [...roots]
    .flatMap(briefAnimationsIn)
    .some((animation) => isWithin(element, /** @type {Element} */ (targetOf(animation))));
}
