// Where an action leads: navigations, popups, file pickers, and attempts to
// submit a form.

import { now, startTimer } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { clearMemoized } from "../core/memo.js";
import { CLOSE_DELAY_MS } from "../core/timing.js";
import { absoluteURL } from "../dom/addresses.js";
import { attr, documentOf, hasAttr, isAttached, isElement, isFrame, isInput, viewOf, windowOf } from "../dom/nodes.js";
import { frameDocumentOf, selectDeep, selectIn } from "../dom/tree.js";
import { expectOwnInput } from "../gate/cover.js";
import { formSetting } from "../gate/forms.js";
import { isReloadingSafely, reloadSafely } from "../gate/reload.js";
import { gate } from "../gate/state.js";
import { echoedSecrets, withoutAnySecrets, withoutSecrets } from "../secrets/echoes.js";
import { Activity } from "./activity.js";

/** @import { Cause } from "../gate/cause.js" */

export class Watch extends Activity {
  /** @param {boolean} maySubmit @param {boolean} posted the document is the answer to a form's POST @param {Cause} [cause] */
  constructor(maySubmit, posted, cause) {
    super();
    this.maySubmit = maySubmit;
    this.posted = posted;
    this.cause = cause;
    this.writes = 0;
    this.hasUnheld = false;
    this.sendsInput = false;
    gate.action = this;
    this.undo.push(() => {
      if (gate.action === this) gate.action = undefined;
      if (this.sendsInput) expectOwnInput();
    });
    this.unloading = false;
    this.closing = false;
    this.framesLoaded = 0;
    /** @type {Set<string>} */
    this.frameNames = new Set();
    this.submitBlocked = false;
    /** @type {HTMLFormElement | undefined} */
    this.blockedForm = undefined;
    this.repostBlocked = false;
    /** @type {{form: HTMLFormElement, event?: SubmitEvent}[]} */
    this.submissions = [];
    /** @type {{link: HTMLAnchorElement, event: MouseEvent}[]} */
    this.linkClicks = [];
    /** @type {string[]} */
    this.opened = [];
    /** A file input whose picker the page tried to open. @type {HTMLInputElement | null} */
    this.picker = null;
    /** @type {Set<EventTarget>} */
    this.covered = new Set();
    this.cover(null);
    this.listen(window, "beforeunload", () => {
      this.unloading = true;
    });
    this.wrap(window, "close", (proceed) => {
      this.closing = true;
      this.restUntil = now() + 2 * CLOSE_DELAY_MS;
      startTimer(proceed, CLOSE_DELAY_MS);
    });
    this.secrets = echoedSecrets();
    /** @type {Event | undefined} */
    this.departure = undefined;
  }

  /** Extends the watch to an element's frame. @param {Element | null} element */
  cover(element) {
    const view = element ? windowOf(element) : window;
    if (this.covered.has(view)) return;
    this.covered.add(view);
    this.hook(view);
  }

  /** @param {Window & typeof globalThis} view */
  hook(view) {
    this.wrap(view.HTMLInputElement?.prototype, "showPicker", (proceed, input) =>
      this.opensPicker(input) ? undefined : proceed(),
    );
    this.listen(view, "click", (event) => {
      if (event.composedPath().some((/** @type {any} */ node) => node !== view && isElement(node) && this.opensPicker(node)))
        event.preventDefault();
    });
    for (const owner of new Set([view.document, view === window ? document : view.parent.document])) {
      this.listen(owner, "load", (event) => {
        if (isElement(event.target) && isFrame(event.target)) this.framesLoaded++;
      });
    }
  }

  /** A file picker would block the tab until a person closed it. @param {Element} element */
  opensPicker(element) {
    if (isInput(element) && element.type === "file") this.picker = element;
    return this.picker === element;
  }

  /** @param {Element} element */
  clicking(element) {
    if (isAttached(element)) this.cover(element);
    return !this.opensPicker(element);
  }

  /** @param {HTMLAnchorElement} link @param {MouseEvent} event */
  linkClicked(link, event) {
    if (event.type === "click" && (isAttached(link) || hasAttr(link, "download"))) this.linkClicks.push({ link, event });
  }

  /** @param {string} address @param {string} name @param {Window} view the opener */
  windowOpened(address, name, view) {
    if (this.placeNamed(`${name || "_blank"}`, view.document) === "popup") this.opened.push(address);
  }

  /** Go reads a dialog's text from outside, while no script can run to redact it. @param {any[]} args */
  dialogOpening(args) {
    clearMemoized();
    if (typeof args[0] === "string") args[0] = withoutAnySecrets(withoutSecrets(args[0], this.secrets));
  }

  /** Where it exists, the Navigation API tells of a navigation before it starts. @param {any} event */
  navigating(event) {
    const { navigationType, cancelable, destination, downloadRequest } = event;
    if (navigationType === "reload" && cancelable && !isReloadingSafely() && (!this.maySubmit || gate.closed)) {
      event.preventDefault();
      if (this.posted) this.repostBlocked = true;
      else reloadSafely();
    } else if (!destination?.sameDocument && typeof downloadRequest !== "string" && /^http/.test(destination?.url)) {
      this.departure = event;
    }
  }

  /** The gate asks, for a form in any frame or shadow root. @param {HTMLFormElement} form @param {SubmitEvent} [event] @returns {boolean} whether it may go on */
  submitting(form, event) {
    if (!this.maySubmit) {
      this.submitBlocked = true;
      this.blockedForm = form;
    } else if (!event || !this.submissions.some((seen) => seen.event === event)) {
      this.cover(form);
      this.submissions.push({ form, event });
      this.destinations(); // while the frame that it goes into is there
    }
    return this.maySubmit;
  }

  /** @param {HTMLFormElement} form */
  notSubmitted(form) {
    this.submissions = this.submissions.filter((seen) => seen.form !== form);
  }

  /** Where the default actions of clicks and submissions lead. */
  destinations() {
    const links = this.linkClicks
      .filter(({ link, event }) => !event.defaultPrevented && !hasAttr(link, "download"))
      .map(({ link }) => ({
        from: /** @type {Element} */ (link),
        target: attr(link, "target"),
        url: attr(link, "href") ?? "",
        method: "",
      }));
    const forms = this.submissions
      .filter(({ event }) => !event?.defaultPrevented)
      .map(({ form, event }) => {
        /** @param {string} name */
        const setting = (name) => formSetting(form, event?.submitter, name);
        return {
          from: form,
          target: setting("target"),
          url: setting("action") ?? "",
          method: setting("method")?.toLowerCase() || "get",
        };
      });
    return [...links, ...forms].flatMap(({ from, target, url, method }) => {
      const owner = documentOf(from);
      const address = absoluteURL(url, owner);
      const base = selectIn(owner, "base[target]")[0];
      const name = target || (base && attr(base, "target")) || "_self";
      const onlyScrolls = !method && address.includes("#") && address.split("#")[0] === owner.URL.split("#")[0];
      if (method === "dialog" || !/^https?:/.test(address) || (onlyScrolls && name === "_self")) return [];
      return [{ address, method, place: this.placeNamed(name, owner) }];
    });
  }

  /** What a link's or a form's target stands for. @param {string} name @param {Document} owner the one that it is in */
  placeNamed(name, owner) {
    if (/^_top$/i.test(name) || name === window.name) return "tab";
    if (/^_self$/i.test(name)) return owner === document ? "tab" : "frame";
    if (/^_parent$/i.test(name)) return viewOf(owner)?.parent === window ? "tab" : "frame";
    // A frame stays one for us when the page takes it away after use.
    for (const frame of name === "_blank" || this.frameNames.has(name) ? [] : selectDeep(document, "iframe, frame")) {
      if (attr(frame, "name") !== name && ignoreErrors(() => frameDocumentOf(frame)?.defaultView?.name) !== name) continue;
      this.frameNames.add(name);
      this.listen(frame, "load", () => this.framesLoaded++);
    }
    return this.frameNames.has(name) ? "frame" : "popup";
  }

  /** Whether the tab may go of its own accord, as a popup does when its work is done. */
  isClosable() {
    return this.closing || !!window.opener;
  }

  /** Whether the tab is on its way to another document. */
  isLeaving() {
    return (
      this.unloading ||
      (!!this.departure && !this.departure.defaultPrevented) ||
      this.destinations().some(({ place }) => place === "tab")
    );
  }

  /** A frame that the action has sent elsewhere is waited for, like a request. */
  isQuiet() {
    return super.isQuiet() && (this.framesLoaded > 0 || !this.destinations().some(({ place }) => place === "frame"));
  }

  popups() {
    return [...this.opened, ...this.destinations().flatMap(({ place, address }) => (place === "popup" ? [address] : []))];
  }
}
