// Noticing links that make the browser save a file.

import { attr, hasAttr } from "../dom/nodes.js";

/** The names of the files that clicks have led to. @param {{link: HTMLAnchorElement, event: Event}[]} clicks */
export function downloadsOf(clicks) {
  return clicks
    .filter(({ link, event }) => !event.defaultPrevented && hasAttr(link, "download") && link.href)
    .map(({ link }) => attr(link, "download") || (link.href.startsWith("http") ? link.pathname : ""));
}
