// Operations on Safari. Each call with () on a specifier, and each assignment
// to one, is an Apple event.

// The imported types are generated from Apple's dictionaries. They lack the
// standard suite and elements, and spell url as URL, so those are added here.
/** @typedef {import("@jxa/types/src/core/Safari").Safari.Tab & {url: string, pid(): number, close(): void}} Tab */
/**
 * @typedef {object} StandardSuite
 * @property {() => boolean} running
 * @property {() => boolean} frontmost
 * @property {() => void} activate
 * @property {any} windows
 * @property {(properties: {url: string}) => Tab} Tab
 * @property {() => {make(): void}} Document
 */
/** @typedef {{window: number, index: number}} Place the index counts from 0 */
/** @typedef {Place & {showing?: string}} Pinned a place, and the URL that must be there */

/**
 * Touching a stopped application would launch it; running() does not.
 * @param {string} bundle
 * @returns {import("@jxa/types/src/core/Safari").Safari & StandardSuite}
 */
function runningApp(bundle) {
  const app = /** @type {any} */ (Application(bundle));
  if (!app.running()) throw Object.assign(new Error("Application isn't running."), { errorNumber: -600 });
  return app;
}

/**
 * With a URL, Safari checks it in the same event as the change, so a tab that
 * has just slid into the place is missed.
 * @param {string} bundle
 * @param {Pinned} at
 * @returns {Tab}
 */
function tabAt(bundle, at) {
  const tabs = runningApp(bundle).windows.byId(at.window).tabs;
  if (!at.showing) return tabs[at.index];
  return tabs.whose({ _and: [{ index: at.index + 1 }, { url: at.showing }] })[0];
}

/**
 * @template T
 * @param {() => T} read
 * @returns {T | null} null when the object has no such property
 */
function unlessMissing(read) {
  try {
    return read() ?? null;
  } catch (error) {
    const number = /** @type {{errorNumber?: number}} */ (error).errorNumber;
    if (number === -1728 || number === -1719 || number === -1700 || number === -10000) return null;
    throw error;
  }
}

/** @param {string} form */
function checkedForm(form) {
  if (form === "") return "";
  const fields = JSON.parse(form);
  if (!Array.isArray(fields)) throw Object.assign(new Error("the form spec is not an array"), { errorNumber: -50 });
  return JSON.stringify(fields);
}

const safariOperations = {
  /**
   * One event a column, however many tabs there are.
   * @param {string} bundle
   * @param {{titles?: boolean, current?: boolean, profiles?: boolean}} args
   */
  list(bundle, args) {
    const windows = runningApp(bundle).windows;
    /** @type {number[]} */
    const ids = windows.id();
    let bulk = true;
    /** @param {(of: any) => unknown} read */
    const column = (read) => {
      const all = ids.length === 0 ? [] : unlessMissing(() => read(windows));
      if (all) return all;
      bulk = false; // a window without tabs may spoil the read for all
      return ids.map((id) => unlessMissing(() => read(windows.byId(id))));
    };
    const urls = column((of) => of.tabs.url());
    const titles = args.titles ? column((of) => of.tabs.name()) : null;
    const current = args.current ? column((of) => of.currentTab.index()) : null;
    const names = args.profiles ? column((of) => of.name()) : null;
    const currentTitles = args.profiles ? column((of) => of.currentTab.name()) : null;
    return { ids, urls, titles, current, names, currentTitles, bulk };
  },

  /**
   * Runs head + the three strings as literals + tail.
   * @param {string} bundle
   * @param {Place & {head: string, tail: string, spec: string, private: string, form: string}} args
   */
  script(bundle, args) {
    const literals = [args.spec, args.private, checkedForm(args.form)].map((text) => JSON.stringify(text));
    const result = runningApp(bundle).doJavaScript(args.head + literals.join(",") + args.tail, {
      in: tabAt(bundle, args),
    });
    return typeof result === "string" ? result : "";
  },

  /** @type {(bundle: string, at: Place) => boolean} */
  loaded: (bundle, at) => Boolean(unlessMissing(() => tabAt(bundle, at).source())),

  /** Only newer dictionaries have it. @type {(bundle: string, at: Place) => number} */
  tabProcess: (bundle, at) => unlessMissing(() => tabAt(bundle, at).pid()) ?? 0,

  /** @type {(bundle: string, args: {window: number, url: string}) => void} */
  newTab(bundle, args) {
    const app = runningApp(bundle);
    app.windows.byId(args.window).tabs.push(app.Tab({ url: args.url }));
  },

  /** @type {(bundle: string) => void} */
  newWindow(bundle) {
    runningApp(bundle).Document().make();
  },

  /** @type {(bundle: string, args: {window: number}) => void} */
  closeWindow(bundle, args) {
    runningApp(bundle).windows.byId(args.window).close();
  },

  /** @type {(bundle: string, args: {window: number}) => void} */
  restoreWindow(bundle, args) {
    const window = runningApp(bundle).windows.byId(args.window);
    if (window.miniaturized()) window.miniaturized = false;
  },

  /** @type {(bundle: string, args: {window: number, bounds: object}) => void} */
  moveWindow(bundle, args) {
    runningApp(bundle).windows.byId(args.window).bounds = args.bounds;
  },

  /** @type {(bundle: string, args: Pinned & {url: string}) => void} */
  navigate(bundle, args) {
    tabAt(bundle, args).url = args.url;
  },

  /** @type {(bundle: string, at: Pinned) => void} */
  close(bundle, at) {
    tabAt(bundle, at).close();
  },

  /** @type {(bundle: string, at: Place) => void} */
  select(bundle, at) {
    runningApp(bundle).windows.byId(at.window).currentTab = tabAt(bundle, at);
  },

  /** @type {(bundle: string, args: {window: number}) => void} */
  raise(bundle, args) {
    runningApp(bundle).windows.byId(args.window).index = 1;
  },

  /** @type {(bundle: string) => void} */
  activate(bundle) {
    runningApp(bundle).activate();
  },

  /** @type {(bundle: string) => boolean} */
  frontmost: (bundle) => runningApp(bundle).frontmost(),

  /**
   * The ids are read twice so that a reordering between the reads shows.
   * @param {string} bundle
   */
  frames(bundle) {
    const windows = runningApp(bundle).windows;
    return {
      ids: windows.id(),
      bounds: windows.bounds(),
      names: windows.name(),
      minimized: windows.miniaturized(),
      idsAfter: windows.id(),
    };
  },
};
