// Getting a file: catch what a click offers, let Go judge its address, then
// fetch it or hand it back to the browser.

import { atMostOnce, begin, change } from "../change/change.js";
import { recordOutcome } from "../change/ledger.js";
import { Catcher } from "../change/offers.js";
import { now } from "../core/clock.js";
import { Fault } from "../core/fault.js";
import { absoluteURL } from "../dom/addresses.js";
import { attr, builtIn, createHTML, documentOf, matchesCSS } from "../dom/nodes.js";
import { selectDeep } from "../dom/tree.js";
import { sendCopy } from "../gate/forms.js";
import { sendJudged } from "../gate/gate.js";
import { rule } from "../gate/rule.js";
import { findOne } from "../locate/targets.js";
import { Transfer } from "../observe/transfer.js";
import { assembled, withoutAnySecrets } from "../secrets/echoes.js";
import { operations as held, heldWrites } from "./held.js";
import { operations as pointer } from "./pointer.js";
import { operations as forms } from "./submit.js";

/** @import { Offer } from "../change/offers.js" */
/** @import { Operation, Operations, PageRequest } from "../core/request.js" */

/** @type {Catcher | undefined} */
let catcher;
/** @type {Transfer | undefined} */
let transfer;

function end() {
  catcher?.stop();
  transfer?.stop();
  catcher = transfer = undefined;
}

/** @param {Operation} act @returns {Operation} */
function catching(act) {
  return (args, request) => {
    if (catcher?.id !== request.id) {
      end();
      catcher = new Catcher(request.id);
    }
    try {
      return act(args, request);
    } catch (error) {
      end();
      throw error;
    }
  };
}

/** The address that Go has sent, or else what was caught. @param {PageRequest} request @returns {Offer} */
function offerFor(request) {
  const offer = request.private ? { url: request.private } : catcher?.offer;
  if (!offer) throw new Fault("stale", "the page changed before the file was asked for");
  catcher?.stop();
  return offer;
}

/** What the gate has let go is not judged a second time. @template T @param {Offer} offer @param {() => T} send */
function asJudged({ judged }, send) {
  return judged ? sendJudged(judged, send) : send();
}

/** @type {Operations} */
export const operations = {
  "file.redact": (_, request) => withoutAnySecrets(request.private),

  "file.click": catching(pointer.click),
  "file.submit": catching(forms.submit),

  // A held link is left to the browser: after a failed fetch it would have to go out a second time.
  "file.send": (args, request) => {
    const links = heldWrites(args.ids).filter(({ isLoad, form }) => isLoad && !form);
    const loads = links.length > 0;
    if (links.some(({ save }) => !save)) {
      throw new Fault(
        "unsupported",
        "the answer to a held link to another origin would replace the page, so the write is still held",
        "with the user's consent, run `safari send` without --download; a file then goes to the browser's downloads folder",
      );
    }
    if (loads && rule?.denied) {
      throw new Fault(
        "denied",
        "only the browser itself can get this file, so it cannot be checked against the sites that the user's rules deny",
        "ask the user to download it by hand",
      );
    }
    return (loads ? held["held.send"] : catching(held["held.send"]))(args, request);
  },

  "file.state": () => {
    for (const held of [catcher, transfer]) if (held) held.askedAt = now();
    const offer = catcher?.offer;
    return {
      // A data or blob address is only long; it names no site.
      offer: offer && { url: offer.url.startsWith("http") ? offer.url : "", name: offer.name, method: offer.method },
      answer: transfer?.state,
      shows: builtIn(document, "contentType")(document),
      charset: builtIn(document, "characterSet")(document),
      hasPassword: selectDeep(document, "input[type=password]").length > 0,
    };
  },

  "file.embedded": ({ target }, request) => {
    const element = findOne(request, target);
    if (!matchesCSS(element, "embed, object, iframe, frame")) return "";
    const address = absoluteURL(attr(element, "data") ?? attr(element, "src") ?? "about:blank", documentOf(element));
    if (!/^(https?|blob|data):/.test(address)) throw new Fault("not_found", "the element names no file");
    return address.startsWith("data:") ? assembled(address) : address; // no reply shows a data address
  },

  "file.fetch": change(function* (_, request) {
    const offer = offerFor(request);
    begin(null, { quiet: true });
    transfer?.stop();
    transfer = asJudged(offer, () => new Transfer(offer));
    yield {};
    return {};
  }),

  // The file that the tab shows, which the cache may still have.
  "file.shown": atMostOnce((_, request) => {
    end();
    transfer = new Transfer({ url: location.href }, "force-cache");
    return recordOutcome(request.id, { state: "done" });
  }),

  "file.handOver": change(function* (_, request) {
    const offer = offerFor(request);
    begin(null, { quiet: true, maySubmit: true });
    const link = /** @type {HTMLAnchorElement} */ (createHTML("a"));
    asJudged(offer, () => {
      if (offer.fields) sendCopy(document, { action: offer.url, method: "post", enctype: offer.encoding ?? null }, offer.fields);
      else Object.assign(link, { href: offer.url, download: offer.name ?? "" }).click();
    });
    yield {};
    return {};
  }),

  "file.piece": ({ offset }) => {
    if (!transfer) throw new Fault("network", "the page changed during the transfer");
    transfer.askedAt = now();
    const { data, end } = transfer.piece(offset);
    return { data: assembled(data), end }; // a password can occur in base64 by chance
  },

  "file.end": end,
};
