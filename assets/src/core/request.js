// What Go sends, and what answers it.

/** @typedef {{kind: "exact" | "part" | "regex", value: string, flags?: string}} Match */
/** @typedef {{engine: string, value?: string, text?: Match, states?: Record<string, string>}} Step */
/** @typedef {{source?: string, steps?: Step[]}} Target */

/**
 * @typedef {object} PageRequest
 * @property {string} op
 * @property {any} args
 * @property {string} id names this request; a change runs at most once under it
 * @property {number} deadline the time after which Go has stopped listening
 * @property {number} waitMs how long a change may wait for the page once begun
 * @property {string} owner the session that sent it, which owns its refs
 * @property {boolean} [ours] that session opened the tab
 * @property {number} nextRef
 * @property {string} [document] the one that Go has locked, and the only one in which it may run
 * @property {string} [origin] the only origin on which it may run
 * @property {boolean} [holdIndicator]
 * @property {boolean} [quiet] a change reports no changes
 * @property {boolean} [patient] a change waits for the longer timers that it sets
 * @property {any} [policy] the person's rules: see gate/rule.js
 * @property {number[][]} [digests] of the secrets that the session has entered: see secrets/entered.js
 * @property {boolean} [posted] the document is the answer to a form's POST
 * @property {{target: Target, element: Element}} [lastFound] set by findOne
 * @property {any} private typed text or content, which no reply repeats; null once the request is answered
 * @property {any} form
 * @property {() => unknown} [code] the user's own script, for eval
 */

/**
 * Returns plain data, or throws a Fault. It may run twice, unless change() or atMostOnce() has made it.
 * @typedef {(args: any, request: PageRequest) => unknown} Operation
 */

/** @typedef {Record<string, Operation>} Operations what each file of ops/ exports as `operations` */

export {};
