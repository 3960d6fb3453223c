// Errors that reach the user.

export const MAX_CANDIDATES = 8;

/** A refusal, with one of the command's error codes. */
export class Fault extends Error {
  /**
   * @param {string} code
   * @param {string} message what was seen
   * @param {string | ((ref: (element: Element) => string) => string)} [next] the next safe step, if the code's usual
   *   one does not fit; a function, if it names a ref
   * @param {Element[]} [candidates] listed with their refs
   */
  constructor(code, message, next, candidates) {
    super(message);
    this.code = code;
    this.next = next;
    this.candidates = candidates;
    /** What `submit` would be given, if that is the next step. @type {Element | undefined} */
    this.submits = undefined;
  }
}

/** Whether waiting could cure it. @param {unknown} error */
export function isRetryable(error) {
  return error instanceof Fault && /^(not_found|hidden|covered|disabled|readonly|not_verified)$/.test(error.code);
}

/** Our own failure must never reach the page's call. @template T @param {() => T} work @returns {T | undefined} */
export function ignoreErrors(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
