// The browser's own globals and methods, whatever the page has made of them. The bundler sends
// every use of one through this file (bundler/isolate.go), so no module keeps a list.
// This file alone runs as it is written, and so calls no method that it has not first recovered.

/** @type {any} */
const page = window;

/**
 * Libraries wrap or polyfill these, as do our own hooks, and the page's requests and callbacks
 * go through the wrappers. So any function will do that the page did not declare under the name.
 */
const WRAPPED =
  /^(fetch|(set|clear)(Timeout|Interval)|\w+AnimationFrame|queueMicrotask|\w+Observer|XMLHttpRequest|WebSocket|EventSource|Message\w+|Abort\w+|Request|Response|Headers|FormData|URLSearchParams|Blob|File\w*)$/;

/** @param {string} tag */
const create = (tag) => document.createElementNS("http://www.w3.org/1999/xhtml", tag);

/** Only a page that has replaced a built-in gets this frame, and cannot see into its holder. @type {any} */
let spare;
/** @type {HTMLElement | undefined} */
let holder;
/** The browser's classes, unlike the language's, stop working once their frame has gone. */
let isSpareNeeded = false;

function spareWindow() {
  if (!spare) {
    holder = create("div");
    holder.style.cssText = "display:none!important";
    spare = holder.attachShadow({ mode: "closed" }).appendChild(create("iframe"));
    document.documentElement.appendChild(holder);
  }
  return spare.contentWindow;
}

/** Call this once a script has recovered all that it uses. */
export function removeSpareFrame() {
  if (isSpareNeeded) return;
  holder?.parentNode?.removeChild(holder);
  spare = undefined;
}

/** @param {unknown} value @param {string} name */
function isNative(value, name) {
  const source = typeof value === "function" && `${value}`;
  // As JavaScriptCore and V8 write it, or a proxy for it such as the waker's stand-ins.
  return (
    source === `function ${name}() {\n    [native code]\n}` ||
    source === "function ProxyObject() {\n    [native code]\n}" ||
    source === `function ${name}() { [native code] }` ||
    source === "function () { [native code] }"
  );
}

/**
 * Reads from the page's window or, if what is there is not the browser's, from a fresh one.
 * @param {(view: any) => any} read
 * @param {(value: any) => boolean} isIntact
 */
function recover(read, isIntact) {
  let value;
  try {
    value = read(page);
    if (isIntact(value)) return value;
  } catch {
    // Its owner is gone too.
  }
  try {
    return read(spareWindow());
  } catch {
    return value; // a sandboxed page cannot reach into its own frames
  }
}

/** A function or constant of a global, such as `Math.max`. @param {string} owner @param {string} name */
export const member = (owner, name) =>
  recover(
    (view) => view[owner][name],
    (value) => (typeof value === "function" ? isNative(value, name) : value !== undefined && value !== null),
  );

/** Such as `Array.prototype.map`. @param {string} owner @param {string} name @returns {Function} */
export const inherited = (owner, name) =>
  recover(
    (view) => view[owner].prototype[name],
    (value) => isNative(value, name) || isNative(value, "values"), // a set's `keys`
  );

const describe = member("Object", "getOwnPropertyDescriptor");
const prototypeOf = member("Object", "getPrototypeOf");
const isArray = member("Array", "isArray");
const bind = inherited("Function", "bind");
const test = inherited("RegExp", "test");

/** A class from another window would not be that of the page's objects, so these are found by an instance. @param {string} name */
function classOfSample(name) {
  for (const sample of [create("span"), document.createEvent("Event"), page.clientInformation, (async () => {})(), create, /./]) {
    for (let at = sample; at; at = prototypeOf(at)) if (isNative(at.constructor, name)) return at.constructor;
  }
}

/** A class or function of the language, or a class of the browser. @param {string} name */
export function original(name) {
  if (isNative(page[name], name)) return page[name];
  return (
    classOfSample(name) ??
    recover(
      (view) => view[name],
      () => false,
    )
  );
}

/** A class such as Map, whose instances keep these methods. @param {string} name @param {string[]} methods */
export function collection(name, ...methods) {
  const Own = class extends original(name) {};
  for (const key of methods) define(Own.prototype, key, { value: inherited(name, key) });
  return Own;
}

/**
 * A global of the browser's, which may be missing, or change as `scrollY` does.
 * @param {string} name
 * @returns {(view?: Window) => any} what reads it; an attribute can be read from a frame's window too
 */
export function platform(name) {
  if (!describe(page, name)) return () => page[name];
  const isWrapped = test.call(WRAPPED, name);
  const isClass = name < "a";
  if (isClass && !isWrapped) {
    const found = original(name);
    isSpareNeeded ||= found !== page[name];
    return () => found;
  }
  const { get, value } = recover(
    (view) => /** @type {any} */ (bare(describe(view, name))),
    (found) => {
      if (isWrapped) return found.configurable && typeof page[name] === "function";
      // A namespace, such as `console`. What a page assigns over an attribute is enumerable.
      if (typeof found.value === "object") return !found.enumerable;
      return isNative(found.value ?? found.get, name) || isNative(found.get, `get ${name}`);
    },
  );
  if (isWrapped && (get || value === page[name])) return () => page[name];
  if (get) return (view = page) => get.call(view);
  isSpareNeeded ||= isClass;
  const usable = isClass || typeof value !== "function" ? value : bind.call(value, page);
  return () => usable;
}

/** `view.Name`, for a window that may be the page's own. @param {any} view @param {string} name @param {unknown} own */
export const classIn = (view, name, own) => (view === page ? own : view[name]);

const Pattern = original("RegExp");
const Element = original("Element");

/** The receivers of methods other than strings, by the class that defines the method. @type {Record<string, (self: any) => boolean>} */
const RECEIVERS = {
  Array: isArray,
  RegExp: (self) => self instanceof Pattern,
  Function: (self) => typeof self === "function",
  Number: (self) => typeof self === "number",
};

/**
 * @param {string} name
 * @param {string | 0} owner the class other than String that has such a method
 * @param {0 | 1} [isOfStrings]
 * @returns {(self: any, ...args: any[]) => any} what `self.name(...args)` becomes
 */
export function method(name, owner, isOfStrings) {
  const ofStrings = isOfStrings && inherited("String", name);
  const ofOthers = owner && inherited(owner, name);
  const isOther = RECEIVERS[owner] ?? (() => false);
  return (self, ...args) =>
    (ofStrings && typeof self === "string" ? ofStrings : isOther(self) ? ofOthers : self[name]).apply(self, args);
}

/** Like method, for one of elements. The waker may put a stand-in there at any time, which must see our calls too. @param {string} name */
export function elementMethod(name) {
  const first = inherited("Element", name);
  return (/** @type {any} */ self, /** @type {unknown[]} */ ...args) => {
    const present = Element.prototype[name];
    return (self instanceof Element ? (isNative(present, name) ? present : first) : self[name]).apply(self, args);
  };
}

/** For `self?.name(…)`. @param {ReturnType<typeof method>} call @param {unknown} self */
export const unlessNull = (call, self) =>
  self === undefined || self === null ? undefined : (/** @type {unknown[]} */ ...args) => call(self, ...args);

/** In a descriptor or a proxy's handler, a page's `Object.prototype.get` would be taken for ours. @param {object} [fields] */
export const bare = (fields) => fields && { __proto__: null, ...fields };

/** @param {Function} define such as `Object.defineProperty` @returns {(owner: object, key: PropertyKey, descriptor: object) => any} */
export const takingBare = (define) => (owner, key, descriptor) => define(owner, key, bare(descriptor));

/** @param {Function} read such as `Object.getOwnPropertyDescriptor` @returns {(owner: object, key: PropertyKey) => any} */
export const givingBare = (read) => (owner, key) => bare(read(owner, key));

const define = takingBare(member("Object", "defineProperty"));
