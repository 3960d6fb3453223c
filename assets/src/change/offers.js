// The gate's stage that takes a load as a file, before the browser asks for it.

import { now, startTimer } from "../core/clock.js";
import { Hooks } from "../core/hooks.js";
import { OFFER_LEASE_MS } from "../core/timing.js";
import { viewOf } from "../dom/nodes.js";
import { frameDocumentOf, selectDeep } from "../dom/tree.js";
import { watchRequests } from "../gate/cover.js";
import { gate } from "../gate/state.js";
import { running } from "./change.js";

/** @import { Outgoing } from "../gate/writes.js" */

/**
 * @typedef {object} Offer
 * @property {string} url
 * @property {string} [name] from a link's download attribute
 * @property {string} [method] a form's
 * @property {FormData} [fields] of a form that posts
 * @property {string} [encoding]
 * @property {Blob} [blob] kept, as pages revoke its address at once and a CSP may forbid fetching it
 * @property {Outgoing} [judged] the load that the gate has let go
 */

export class Catcher extends Hooks {
  /** @param {string} id of the change whose click it follows */
  constructor(id) {
    super();
    this.id = id;
    this.askedAt = now();
    /** @type {Offer | undefined} */
    this.offer = undefined;
    /** @type {Map<string, Blob>} */
    this.blobs = new Map();
    const frames = selectDeep(document, "iframe, frame").flatMap((frame) => frameDocumentOf(frame) ?? []);
    for (const view of [window, ...frames.map(viewOf)]) {
      this.wrap(view?.URL, "createObjectURL", (proceed, _, [blob]) => {
        const url = proceed();
        this.blobs.set(url, blob);
        return url;
      });
    }
    gate.catcher = this;
    this.undo.push(watchRequests({}).end, () => {
      if (gate.catcher === this) gate.catcher = undefined;
    });
    const expire = () => {
      if (running?.request.id === id || now() < this.askedAt + OFFER_LEASE_MS) startTimer(expire, OFFER_LEASE_MS);
      else this.stop();
    };
    expire();
  }

  /** @param {Outgoing} judged @returns {boolean} whether it was taken, and the browser must leave it */
  take(judged) {
    const { file, form, method } = judged;
    const url = judged.url?.href ?? "";
    if (!file || this.offer || !/^(https?|blob|data):/.test(url) || (running && running.request.id !== this.id)) return false;
    this.offer = { ...file, url, method: form && method, blob: this.blobs.get(url.split("#")[0]), judged };
    return true;
  }
}
