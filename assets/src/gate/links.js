// The gate's hooks on loads that are not a form's: links, popups and scripted navigation.

import { addListener } from "../core/builtins.js";
import { startTimer } from "../core/clock.js";
import { ignoreErrors } from "../core/fault.js";
import { catchPrintIn } from "../core/print.js";
import { absoluteURL, addressOf } from "../dom/addresses.js";
import { attr, createHTML, documentOf, hasAttr, isAttached, isElement, matchesCSS, tagOf, windowOf } from "../dom/nodes.js";
import { beforeDefault } from "./defaults.js";
import { noteNavigation } from "./forms.js";
import { admit, isDeparting, keepsBack, wouldStop } from "./gate.js";
import { gate } from "./state.js";

/** @import { Hooks } from "../core/hooks.js" */
/** @import { Outgoing } from "./writes.js" */

const SCRIPTED_LINKS = ":is([data-method], [data-turbo-method], [hx-post], [hx-delete]):not([data-method=get i])";

/** @param {Window} view @param {string} address @param {string | null} [target] @param {string | null} [name] a download's @returns {Outgoing} */
function describeLoad(view, address, target, name) {
  const url = ignoreErrors(() => new URL(address, view.document.baseURI));
  const send = () => view.open(url, target || "_self");
  // Browsers ignore `download` on a link to another origin.
  const saves = url?.origin === location.origin;
  const save = saves ? () => Object.assign(createHTML("a"), { href: `${url}`, download: "" }).click() : undefined;
  // A move within the document loads nothing.
  const staysHere = url?.href.includes("#") && url.href.split("#")[0] === view.location.href.split("#")[0];
  return {
    method: "GET",
    url: address && !staysHere ? url : undefined,
    view,
    send,
    save,
    isLoad: true,
    file: { name: name ?? "" },
  };
}

/** @param {MouseEvent} event */
export function onLinkClick(event) {
  const path = /** @type {HTMLAnchorElement[]} */ (event.composedPath());
  const link = path.find((node) => "nodeType" in node && isElement(node) && /^a(rea)?$/.test(tagOf(node)));
  if (!gate.hooked || !link || event.button > 1) return;
  if (hasAttr(link, "href")) gate.action?.linkClicked?.(link, event);
  if (gate.closed && hasAttr(link, "ping")) link.removeAttribute("ping"); // it would be a POST
  const describe = () => {
    const address = addressOf(link) || (hasAttr(link, "href") ? absoluteURL(attr(link, "href") ?? "", documentOf(link)) : "");
    return describeLoad(windowOf(link), address, attr(link, "target"), attr(link, "download"));
  };
  const check = () => {
    if (admit(describe())) return;
    event.preventDefault();
    // A script's own event often cannot be cancelled, but a link with no address leads nowhere.
    const href = attr(link, "href");
    if (event.cancelable || href === null) return;
    link.removeAttribute("href");
    startTimer(() => link.setAttribute("href", href));
  };
  // Such a link is only the address for its handler's request. The handler may run where any load can be stopped.
  if ((matchesCSS(link, SCRIPTED_LINKS) && "navigation" in window) || !wouldStop(describe())) return beforeDefault(event, check);
  // The page's handler could follow the link by script, which WebKit gives no way to stop.
  check();
  event.stopImmediatePropagation();
}

/** Where the Navigation API exists, it shows what a script assigns to `location`. @param {Window} view @param {any} event */
function onNavigate(view, event) {
  if (view === window) gate.action?.navigating?.(event);
  noteNavigation();
  const { sameDocument, url } = event.destination;
  if (!event.cancelable || event.defaultPrevented || sameDocument || event.formData) return;
  const outgoing = describeLoad(view, url, null, event.downloadRequest);
  if (!/^(push|replace)$/.test(event.navigationType)) outgoing.file = undefined;
  if (!isDeparting(outgoing.url) && !admit(outgoing)) event.preventDefault();
}

/** Pages open a blank window within the click, and give it a file's address later. @param {Window} view */
function standInWindow(view) {
  /** @param {unknown} to */
  const go = (to) => void keepsBack(describeLoad(view, `${to}`, "_blank"));
  const location = Object.defineProperty({ assign: go, replace: go }, "href", { set: go });
  const nothing = () => {};
  const blank = { closed: false, close: nothing, focus: nothing, document: document.implementation.createHTMLDocument() };
  return Object.defineProperty(blank, "location", { get: () => location, set: go });
}

/** @param {Hooks} hooks @param {any} view @param {(view: any) => void} cover puts the gate in a window that the page opens */
export function hookLinks(hooks, view, cover) {
  hooks.wrap(view, "open", (proceed, _, [address, target]) => {
    const isBlank = /^(about:blank)?$/.test(address ?? "");
    const outgoing = describeLoad(view, isBlank ? "" : `${address}`, target || "_blank");
    if (isBlank ? gate.catcher : !admit(outgoing)) return outgoing.state ? null : standInWindow(view);
    const opened = proceed();
    if (gate.action) catchPrintIn(opened);
    gate.action?.windowOpened?.(outgoing.url?.href ?? "about:blank", target, view);
    // One with an address is a tab of its own, and gets its own gate.
    if (opened && gate.closed && isBlank) ignoreErrors(() => cover(opened));
    return opened;
  });
  /** The click of a link that is not in the page reaches no window. @param {any} node */
  const coverLoose = (node) => {
    if (node instanceof view.HTMLAnchorElement && !isAttached(node)) addListener(node, "click", onLinkClick, true);
  };
  hooks.wrap(view.HTMLElement?.prototype, "click", (proceed, element) => {
    coverLoose(element);
    return gate.action?.clicking?.(element) === false ? undefined : proceed();
  });
  hooks.wrap(view.EventTarget?.prototype, "dispatchEvent", (proceed, node) => {
    coverLoose(node);
    return proceed();
  });
  if (view.navigation?.addEventListener) hooks.listen(view.navigation, "navigate", (event) => onNavigate(view, event));
}
