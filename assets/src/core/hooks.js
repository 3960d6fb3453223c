// Listeners and wrappers on the page, which stop() takes back.

import { addListener, removeListener } from "./builtins.js";
import { ignoreErrors } from "./fault.js";

export class Hooks {
  constructor() {
    /** @type {(() => void)[]} */
    this.undo = [];
  }

  /** @param {EventTarget} target @param {string} type @param {(event: any) => void} listener @param {boolean} [capture] */
  listen(target, type, listener, capture = true) {
    addListener(target, type, listener, capture);
    this.undo.push(() => removeListener(target, type, listener, capture));
  }

  /** @param {any} owner @param {string} name @param {(proceed: () => any, self: any, args: any[]) => any} around @returns {boolean} whether it could */
  wrap(owner, name, around) {
    const original = owner?.[name];
    if (typeof original !== "function") return false;
    let active = true;
    /** @this {any} @param {any[]} args */
    function wrapper(...args) {
      const proceed = () => Reflect.apply(original, this, args);
      return active ? around(proceed, this, args) : proceed();
    }
    return this.replace(owner, name, wrapper, () => (active = false));
  }

  /**
   * Like wrap, for what `new` calls.
   * @param {any} owner @param {string} name @param {(construct: () => any, args: any[], original: any) => any} around
   */
  wrapClass(owner, name, around) {
    if (owner?.[name] === undefined) return false;
    // Where the page has something of its own by that name, it makes none of the browser's with it.
    if (Object.prototype.toString.call(owner[name]?.prototype) !== `[object ${name}]`) return true;
    let active = true;
    /** @type {Function} */
    const wrapper = new Proxy(owner[name], {
      construct(original, args, subclass) {
        const construct = () => Reflect.construct(original, args, subclass === wrapper ? original : subclass);
        return active ? around(construct, args, original) : construct();
      },
    });
    return this.replace(owner, name, wrapper, () => (active = false));
  }

  /** @param {any} owner @param {string} name @param {unknown} wrapper @param {() => void} disable the page may keep or wrap the wrapper */
  replace(owner, name, wrapper, disable) {
    const original = owner[name];
    if (!Reflect.set(owner, name, wrapper)) return false;
    this.undo.push(() => {
      disable();
      if (owner[name] === wrapper) owner[name] = original;
    });
    return true;
  }

  stop() {
    // A frame that has gone to another origin refuses, and has none of ours left.
    for (const undo of this.undo.splice(0).reverse()) ignoreErrors(undo);
  }
}
