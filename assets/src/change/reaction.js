// Telling a page's answer to an action from what it was doing anyway, such as a ticker.

import { now } from "../core/clock.js";
import { MAX_CHAIN_MS, MAX_LATE_TIMER_MS, STILL_MS } from "../core/timing.js";
import {
  attr,
  boxOf,
  documentOf,
  isAttached,
  isElement,
  nativeSelectFirst,
  rawTextOf,
  rootOf,
  styleOf,
  windowOf,
} from "../dom/nodes.js";
import { parentOf } from "../dom/tree.js";
import { pause } from "./change.js";

/** @import { Watch } from "./watch.js" */

/** Frameworks draw a few promises after an event. */
const PROMISE_HOPS = 30;
const MAX_RECORDS = 20000;
/** The classes and styles that a passing pointer leaves behind. */
const POINTER_TRACES =
  /\S*(hover|focus|ripple)[^\s;]*|(transition[\w-]*|cursor|[\w-]*user-select|z-index|pointer-events|will-change):[^;]*;|\s/gi;

/** @param {string | null} value */
const withoutTraces = (value) => (value ?? "").replace(POINTER_TRACES, "");

/** Whether it can be what an action was for: not a message for screen readers, or a ripple. @param {Node} node */
function isContent(node) {
  const element = isElement(node) ? node : parentOf(node);
  if (!element || !isAttached(element)) return false;
  const { width, height } = boxOf(element);
  const style = styleOf(element);
  if (style.display === "none") return !/^(head|style|script)$/.test(element.localName);
  if (width === 1 && height === 1) return false;
  const isDrawing = "ownerSVGElement" in element || nativeSelectFirst(element, "svg, img");
  return !!(isDrawing || style.pointerEvents !== "none" || style.transform !== "none" || rawTextOf(element));
}

/** Whether a node differs from how its records found it. @param {Node} node @param {MutationRecord[]} records @param {boolean} withAttributes */
function differs(node, records, withAttributes) {
  const earlier = [...node.childNodes];
  /** @type {Map<string | null, string | null>} */
  const values = new Map();
  for (const { type, attributeName, oldValue, addedNodes, removedNodes, previousSibling } of [...records].reverse()) {
    if (type !== "childList") values.set(attributeName, oldValue);
    else
      earlier.splice(
        earlier.indexOf(/** @type {ChildNode} */ (previousSibling)) + 1,
        addedNodes.length,
        .../** @type {any} */ (removedNodes),
      );
  }
  const old = new Set(earlier);
  const present = [...node.childNodes].filter(
    (child) => old.has(child) || isContent(child) || earlier.some((gone) => gone.isEqualNode(child)),
  );
  return (
    earlier.length !== present.length ||
    earlier.some((child, at) => child !== present[at] && !child.isEqualNode(present[at])) ||
    [...values].some(([name, old]) =>
      name
        ? withAttributes && withoutTraces(old) !== withoutTraces(attr(/** @type {Element} */ (node), name))
        : old !== node.nodeValue,
    )
  );
}

export class Reaction {
  /** @type {Map<Node, MutationRecord[]>} */
  records = new Map();
  /** What changed in code that the action set off. @type {Set<Node>} */
  caused = new Set();
  /** How many changes came from other code. */
  others = 0;
  /** The action's own code has started a request. */
  requested = false;
  /** Above 0 while the code that runs descends from the action. */
  depth = 0;
  kept = 0;
  /** A press has taken the focus from a field, and is not yet released. What changes meanwhile is the field's doing. */
  isLeavingField = false;
  isReleased = false;
  hasFieldChanged = false;
  /** When the last timer is due that the action's code has set. */
  dueAt = 0;

  /** @param {Watch} watch @param {Element[]} elements those that the action is about */
  constructor(watch, elements) {
    this.watch = watch;
    const observer = new MutationObserver((batch) => this.note(batch));
    this.observer = observer;
    this.requestsNoted = this.requests();
    for (const root of new Set([document, ...elements.flatMap((element) => [rootOf(element), documentOf(element)])]))
      observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
    watch.undo.push(() => observer.disconnect());
    for (const view of new Set(elements.map(windowOf))) {
      for (const name of ["setTimeout", "requestAnimationFrame"]) {
        watch.wrap(view, name, (proceed, _, args) => {
          const [callback, delay] = args;
          if (this.depth && !this.isLeavingField && delay <= MAX_LATE_TIMER_MS)
            this.dueAt = Math.max(this.dueAt, now() + Number(delay));
          if (this.depth && typeof callback === "function")
            args[0] = (/** @type {unknown[]} */ ...values) => this.run(() => callback(...values));
          return proceed();
        });
      }
    }
  }

  /** Keeps what a field does as it is left apart from what the press does. @param {Element} field */
  exceptLeaving(field) {
    for (const type of ["blur", "pointerup"]) {
      this.watch.listen(windowOf(field), type, (event) => {
        this.note();
        this.isLeavingField = type === "blur" && event.composedPath()[0] === field && !this.isReleased;
        this.isReleased ||= type === "pointerup";
      });
    }
  }

  /** Waits for the action's own timers while nothing has come of it. @returns {Generator<undefined, void, void>} */
  *awaitLate() {
    const until = Math.min(this.dueAt, now() + MAX_LATE_TIMER_MS) + MAX_CHAIN_MS;
    while (now() < until && !this.requests() && !this.records.size && !this.watch.isLeaving()) yield* pause();
  }

  requests() {
    return this.watch.requestsSeen + this.watch.writes;
  }

  /** Puts what has happened since the last call down to the action, or to other code. @param {MutationRecord[]} [batch] */
  note(batch = this.observer.takeRecords()) {
    this.hasFieldChanged ||= this.isLeavingField && batch.length > 0;
    for (const record of this.isLeavingField ? [] : batch) {
      const { target } = record;
      if (this.depth) this.caused.add(target);
      else this.others++;
      if (this.kept++ < MAX_RECORDS && !this.records.get(target)?.push(record)) this.records.set(target, [record]);
    }
    if (this.depth && this.requests() > this.requestsNoted) this.requested = true;
    this.requestsNoted = this.requests();
  }

  /** @param {1 | -1} by into the action's code, or out of it */
  cross(by) {
    this.note();
    this.depth += by;
  }

  /** Runs a part of the action. The promises that it settles count too. @template T @param {() => T} work */
  run(work) {
    // Under WebDriver, a timer of the page's can run before those promises.
    (async () => {
      await null;
      this.cross(1);
      for (let hop = 0; hop < PROMISE_HOPS; hop++) await null;
      this.cross(-1);
    })();
    this.cross(1);
    try {
      return work();
    } finally {
      this.cross(-1);
    }
  }

  /** Runs each step as a part of the action. @template T @param {Generator<object | undefined, T, void>} steps */
  *runSteps(steps) {
    for (;;) {
      const step = this.run(() => steps.next());
      if (step.done) return step.value;
      yield step.value;
    }
  }

  /** The nodes that are not as they were. @param {(node: Node) => boolean} [hasOwnTest] their attributes do not count */
  changed(hasOwnTest) {
    return [...this.records].flatMap(([node, records]) =>
      isContent(node) && differs(node, records, !hasOwnTest?.(node)) ? [node] : [],
    );
  }

  /**
   * Whether changes were the page's answer: the action's code made one, or the page makes none by itself.
   * @param {Node[]} nodes
   * @returns {Generator<undefined, boolean, void>}
   */
  *explains(nodes) {
    const count = () => this.others + this.requests();
    const before = count();
    if (!before || nodes.some((node) => this.caused.has(node))) return true;
    for (const until = now() + STILL_MS; now() < until && count() === before; ) yield* pause();
    return count() === before;
  }
}
