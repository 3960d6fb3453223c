/**
 * @typedef {object} Claim what makes a document ours; with none of the first three, none is
 * @property {string} [nonce] the name that we gave it, along with origin
 * @property {string} [stamp] the stamp that it has just reported
 * @property {number} [url] the digest of its address
 * @property {number} [origin]
 * @property {string} name a nonce to give it, if it has none
 * @property {string} ticket names this call
 * @property {string[]} trail the nonces of our tab's documents, the latest first
 */

/** @typedef {{nonce: string, ticket: string, flips: number, leave: () => void, flip: () => void}} TabState */

/**
 * Runs call only in the document that the claim describes, and reports what
 * Go needs to judge any other. It changes nothing in a document that is not ours, and so
 * cannot recover what a page has replaced: it does without the methods of arrays and Math.
 * @param {Claim} claim
 * @param {() => unknown} call
 * @returns {string} a line of facts, then the result
 */
// biome-ignore lint/correctness/noUnusedVariables: Go calls it
function guard(claim, call) {
  const KEY = "__safariAgentTab";
  const KEPT_DEPARTURES = 8;

  /** @param {string} text */
  const digest = (text) => {
    let sum = 2166136261;
    for (let i = 0; i < text.length; i++) {
      sum ^= text.charCodeAt(i);
      sum = (sum << 24) + sum * 403; // times 16777619, in 32 bits
    }
    return sum >>> 0;
  };
  /**
   * Storage throws in a sandbox, and a page may have broken anything else.
   * @type {<T>(read: () => T, fallback: T) => T}
   */
  const attempt = (read, fallback) => {
    try {
      return read() ?? fallback;
    } catch {
      return fallback;
    }
  };
  const departures = () => attempt(() => window.sessionStorage.getItem(KEY)?.split(" ") ?? [], []);

  const origin = digest(location.origin);
  const url = digest(location.href);
  const stamp = `${attempt(() => +window.performance.timing.navigationStart, 0)}/${origin}`;
  /** @type {TabState | undefined} */
  let state = Object.getOwnPropertyDescriptor(window, KEY)?.value;
  const named = state !== undefined && state.nonce === claim.nonce && origin === claim.origin;
  const ours = named || stamp === claim.stamp || url === claim.url;

  if (ours && !state) {
    // The nonce enters sessionStorage only as the document leaves. The next
    // document in this tab finds it; a popup, which copies storage as it opens,
    // does not.
    const leave = () => {
      let kept = claim.name;
      let count = 1;
      for (const nonce of departures()) if (nonce !== claim.name && count++ < KEPT_DEPARTURES) kept += ` ${nonce}`;
      attempt(() => window.sessionStorage.setItem(KEY, kept), undefined);
    };
    /** @type {TabState} */
    const fresh = { nonce: claim.name, ticket: "-", flips: 0, leave, flip: () => void fresh.flips++ };
    Object.defineProperty(window, KEY, /** @type {PropertyDescriptor} */ ({ __proto__: null, value: fresh }));
    state = fresh;
  }

  const lastTicket = state?.ticket ?? "-";
  const left = ours ? [] : departures();
  const entry = attempt(
    () => /** @type {PerformanceNavigationTiming} */ (window.performance.getEntriesByType("navigation")[0]).type,
    "navigate",
  );
  const age = attempt(() => window.performance.now() + 0.5, 1e12);
  const entries = attempt(() => +window.history.length, 0);
  let result = "";
  if (ours && state) {
    state.ticket = claim.ticket;
    const { leave, flip } = state;
    // A page may declare a function of this name, which hides only the window's.
    const listen = (/** @type {any[]} */ ...args) => /** @type {Function} */ (document.addEventListener).apply(window, args);
    // Adding a listener twice adds it once, and document.open() drops them all.
    attempt(() => listen("pagehide", leave, true), undefined);
    attempt(() => listen("visibilitychange", flip, true), undefined);
    const value = attempt(call, "");
    if (typeof value === "string") result = value;
  }

  const kind = location.protocol === "safari-resource:" ? "error" : location.href === "about:blank" ? "blank" : "site";
  const referrer = attempt(() => digest(/^[^/]*\/\/[^/]*/.exec(document.referrer)?.[0] ?? ""), 0);
  let mark = -1;
  for (let i = claim.trail.length - 1; i >= 0; i--) for (const nonce of left) if (nonce === claim.trail[i]) mark = i;
  const identity = `${ours} ${state?.nonce ?? "-"} ${lastTicket} ${stamp} ${kind} ${origin} ${digest(location.href)}`;
  const past = `${referrer} ${entries} ${age - (age % 1)} ${entry} ${!!window.opener} ${mark} ${left.length > 0}`;
  const painted = attempt(() => window.performance.getEntriesByType("paint").length > 0, false);
  const view = `${state?.flips ?? 0} ${attempt(() => document.hasFocus() === true, false)} ${document.hidden === false} ${painted}`;
  return `${identity} ${past} ${view} ${document.readyState !== "complete"}\n${result}`;
}
