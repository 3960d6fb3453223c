/**
 * Makes a WebKit page behave as a Safari tab. It runs ahead of each script, so
 * a page that none has reached yet is unchanged.
 * @param {(view: Window, tab: object) => void} holdBack updates.js
 * @returns {string | undefined} why the script must not run as it is
 */
// biome-ignore lint/correctness/noUnusedVariables: Go calls it
function prepare(wanted, holdBack) {
  const KEY = "__safariAgentSimulator";
  if (!wanted.onErrorPage && location.href === "about:blank" && !window.opener && document.body?.textContent) return "error-page";
  if (wanted.refuseTrustedTypes) {
    try {
      document.createElement("p").innerHTML = "";
    } catch {
      return "refused";
    }
  }

  if (!Object.getOwnPropertyDescriptor(window, KEY)) {
    const tab = { ...wanted, disguised: false, onShown: [] };
    Object.defineProperty(window, KEY, { __proto__: null, value: tab });
    if (wanted.loseStorage) sessionStorage.clear();
    const standIn = (name, apply) => {
      const real = window[name];
      window[name] = (...values) => apply((...given) => real.apply(window, given), values);
    };
    standIn("open", (real, values) => (tab.noGesture ? null : real(...values)));
    for (const side of wanted.sizeless ? ["innerWidth", "innerHeight"] : []) {
      const { get } = Object.getOwnPropertyDescriptor(window, side);
      Object.defineProperty(window, side, { get: () => (tab.sizeless ? 0 : get.call(window)), configurable: true });
    }
    // WebDriver does not say what kind a dialog is, so the kind rides on its text.
    for (const kind of ["alert", "confirm", "prompt"]) {
      standIn(kind, (real, [text = "", ...rest]) => real(`${text}${wanted.kindSeparator}${kind}`, ...rest));
    }
  }

  const tab = window[KEY];
  const reallyHidden = () => Reflect.get(Object.getPrototypeOf(document), "hidden", document);
  if (tab.document !== document) {
    tab.document = document;
    Object.defineProperty(document, "hasFocus", { __proto__: null, value: () => tab.focused, configurable: true });
    window.addEventListener("visibilitychange", (event) => tab.disguised && event.stopImmediatePropagation(), true);
  }
  Object.assign(tab, wanted);

  /** @param {Window} view */
  const disguise = (view) => {
    try {
      if (!Object.hasOwn(view.document, "hidden")) {
        Object.defineProperties(view.document, {
          hidden: { get: () => tab.disguised || reallyHidden(), configurable: true },
          visibilityState: { get: () => (document.hidden ? "hidden" : "visible"), configurable: true },
        });
        if (wanted.updates) holdBack(view, tab);
      }
      for (let i = 0; view[i]; i++) disguise(view[i]);
    } catch {
      // A frame of another origin is out of reach.
    }
  };
  const pretend = wanted.hidden && (wanted.updates || wanted.mapped);
  if (pretend) {
    tab.disguised = true;
    disguise(window);
    // A document asks once, or one that is leaving would have the next load in view.
    if (wanted.updates && tab.asked !== wanted.shows && location.href !== "about:blank") {
      tab.asked = wanted.shows;
      if (!wanted.mapped) return "disguised";
    }
  }
  if (wanted.settle && reallyHidden() === wanted.mapped) return "settling";
  if (tab.disguised && !pretend) {
    tab.disguised = false;
    if (!wanted.hidden) document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    for (const release of tab.onShown) release();
  }
}
