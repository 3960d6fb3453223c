// What the parts of the gate share, and the stages that others plug into it.

/** @import { Cause } from "./cause.js" */
/** @import { Outgoing } from "./writes.js" */

/**
 * The action under way, which the gate tells of what it sees.
 * @typedef {object} Action
 * @property {Cause} [cause] known while the gate is closed
 * @property {boolean} [maySubmit] false if no form may be submitted during it
 * @property {boolean} [sendsInput] trusted events are its own
 * @property {number} [writes] how many went out during it
 * @property {boolean} [hasUnheld] one of its writes was stopped as it could not wait, so it needs approval beforehand
 * @property {(form: HTMLFormElement, event?: SubmitEvent) => boolean} [submitting] whether the form may go on
 * @property {(form: HTMLFormElement) => void} [notSubmitted] it was kept back after all
 * @property {(link: HTMLAnchorElement, event: MouseEvent) => void} [linkClicked]
 * @property {(element: Element) => boolean} [clicking] whether a script's click() may go on
 * @property {(address: string, name: string, view: Window) => void} [windowOpened]
 * @property {(event: any) => void} [navigating] an event of the Navigation API, in the top frame
 * @property {(args: any[]) => void} [dialogOpening]
 */

/** @typedef {(proceed: () => any, self: any, args: any[]) => any} Around */

export const gate = {
  /** Whether our hooks are on the page. */
  hooked: false,
  /** Whether writes are held or stopped. */
  closed: false,
  /** Whether the latest change may submit a form without being guarded, as the gate judges what that sends. */
  judgesForms: false,
  /** Whether a link or form has passed since the last reply. */
  hasLetLoad: false,
  /** @type {Action | undefined} */
  action: undefined,
  /** Takes a load that was let go as a file. @type {{take: (outgoing: Outgoing) => boolean, stop: () => void} | undefined} */
  catcher: undefined,
  /** Sees the top frame's calls before they are judged. @type {Record<"fetch" | "open" | "send", Around> | undefined} */
  observer: undefined,
  /** Those that need the hooks, and may wait for the page's requests. @type {Set<{requestStarted?: () => (status?: number) => void}>} */
  watchers: new Set(),
};

/** The writes that wait, by id. @type {Map<string, Outgoing>} */
export const held = new Map();

/**
 * What the next reply tells besides writes.
 * @type {{droppedBeacons: number, untold: number, target: string, acts: boolean, offer?: object, arrival?: object}}
 */
export const notes = { droppedBeacons: 0, untold: 0, target: "", acts: false, offer: undefined, arrival: undefined };

/** Puts the network observer before the gate's own handling of a call. @param {Window} view @param {"fetch" | "open" | "send"} name @param {Around} around @returns {Around} */
export function observed(view, name, around) {
  return (proceed, self, args) => {
    const next = () => around(proceed, self, args);
    return gate.observer && view === window ? gate.observer[name](next, self, args) : next();
  };
}
