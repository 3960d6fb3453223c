// Where an element stands: its row, heading and landmarks. The selector cache
// knows an element by these, and keeps their text only as digests.

import { roleOf } from "../aria/roles.js";
import { hashOf, squash } from "../core/text.js";
import {
  attr,
  bodyOf,
  documentOrderOf,
  firstChildOf,
  isDocument,
  isEditorRoot,
  isElement,
  isText,
  matchesCSS,
  nextSiblingOf,
  previousSiblingOf,
  rootOf,
  shadowOf,
  tagOf,
} from "../dom/nodes.js";
import { ancestorsOf, childrenOf, closestOf, isWithin, outerOf, parentOf, selectIn } from "../dom/tree.js";
import { isDisplayed } from "../dom/visibility.js";

/** Text past this many characters is a part of the page, not a record. */
export const MAX_PLACE_TEXT = 600;
const PLACE_HEADINGS = "h1,h2,h3,h4,h5,h6,legend,[role=heading]";
const PLACE_SECTIONS = "section,article,aside,nav,li,tr,dialog,fieldset,details,[role=dialog],[role=alertdialog]";
const PLACE_DIALOGS = "dialog,[role=dialog],[role=alertdialog]";
/** Their text is not drawn, is the user's own, or comes and goes. */
const PLACE_SILENT_TAGS = new Set("script style template noscript textarea select datalist output".split(" "));
const PLACE_ZONES = new Set("dialog alertdialog navigation banner contentinfo complementary form menu heading".split(" "));

/** A short hash, or "" for no text. @param {string} text */
export function digestOf(text) {
  return text && hashOf(text).toString(36);
}

/** @param {string} text */
export function blurDigits(text) {
  return text.replace(/\d+([.,]\d+)*/g, "#");
}

/** To be in a paragraph is not to be beside it, though the words are the same. @param {Element} holder @param {string} text */
function markParagraph(holder, text) {
  return text && tagOf(holder) === "p" ? `\n${text}` : text;
}

/**
 * The texts in an element, in order. Styles are not asked, so that what shows
 * on hover makes no difference.
 * @param {Element} root
 * @param {(element: Element) => boolean} [skip]
 * @param {{limit?: number, stop?: Element}} [until] it ends soon after limit characters, or at stop
 */
export function placeTextsOf(root, skip = () => false, { limit = MAX_PLACE_TEXT, stop } = {}) {
  /** @type {string[]} */
  const texts = [];
  let room = limit;
  /** @param {string} raw */
  const add = (raw) => {
    const text = squash(raw);
    if (text) room -= texts[texts.push(text) - 1].length + 1;
  };
  /** @param {Node} node */
  const visit = (node) => {
    if (isText(node)) return add(node.data);
    if (node === stop) room = -1;
    if (room < 0 || !isElement(node) || PLACE_SILENT_TAGS.has(tagOf(node)) || isEditorRoot(node) || skip(node)) return;
    if (tagOf(node) === "img") return add(attr(node, "alt") ?? "");
    if (shadowOf(node) || tagOf(node) === "slot") return childrenOf(node).forEach(visit);
    for (let child = firstChildOf(node); child && room >= 0; child = nextSiblingOf(child)) visit(child);
  };
  visit(root);
  return texts;
}

/** @param {Element} element */
function headingRankOf(element) {
  return Number(attr(element, "aria-level") ?? tagOf(element).slice(1)) || 7;
}

/** The one heading of the highest rank, which says what the page is about. @returns {Element | undefined} */
export function subjectHeading() {
  const headings = selectIn(document, PLACE_HEADINGS).filter((heading) => tagOf(heading) !== "legend");
  for (let rank = 1; rank <= 7; rank++) {
    const top = [];
    for (const heading of headings) {
      if (top.length > 1) break;
      if (headingRankOf(heading) !== rank || !isDisplayed(heading)) continue;
      if (!closestOf(heading, (at) => matchesCSS(at, PLACE_DIALOGS))) top.push(heading);
    }
    if (top.length) return top.length === 1 ? top[0] : undefined;
  }
  return undefined;
}

/** One look at the page, which remembers what it has read. */
export class Places {
  /** @param {Element[]} namesakes the elements to tell apart, whose own text tells nothing */
  constructor(namesakes) {
    this.namesakes = new Set(namesakes);
    this.subject = subjectHeading();
    this.aroundSubject = new Set(this.subject ? ancestorsOf(this.subject) : []);
    /** @type {Map<Element, string>} */
    this.texts = new Map();
    /** @type {Map<Node, Element[]>} */
    this.headings = new Map();
  }

  /** @param {Element | undefined} element */
  textOf(element) {
    if (!element) return "";
    let text = this.texts.get(element);
    if (text === undefined) {
      text = placeTextsOf(element, (inner) => this.namesakes.has(inner)).join(" ");
      this.texts.set(element, text);
    }
    return text;
  }

  /** The digest of a container's text, and of the part of it that is nearest to the element. @param {Element} container @param {Element} element */
  recordAround(container, element) {
    const nearest = ancestorsOf(element).find((at) => this.textOf(at)) ?? container;
    return digestOf(`${this.textOf(container)}\n${markParagraph(nearest, this.textOf(nearest))}`);
  }

  /** Whether the element is the page as a whole, not one part of it. @param {Element} element */
  isWide(element) {
    return this.aroundSubject.has(element) || matchesCSS(element, "html,body,main,[role=main]");
  }

  /** The table row or list item that an element is in. @param {Element} element */
  rowOf(element) {
    let item;
    for (let at = outerOf(element); at && !this.aroundSubject.has(at); at = outerOf(at)) {
      const kind = attr(at, "role") ?? tagOf(at);
      if (kind === "tr" || kind === "row") {
        const text = this.textOf(at);
        if (text) return item && text.length >= MAX_PLACE_TEXT ? item : at;
      } else if (!item && (kind === "li" || kind === "listitem" || kind === "treeitem") && this.textOf(at)) {
        item = at;
      }
    }
    return item;
  }

  /** The digest of each text in a container. @param {Element | undefined} container */
  partsOf(container) {
    return container ? [...new Set(placeTextsOf(container, (inner) => this.namesakes.has(inner)).map(digestOf))] : [];
  }

  /** The heading of the nearest part that has any, if it has just one, before the element or after. @param {Element} element */
  soleHeadingOf(element) {
    for (const at of ancestorsOf(element)) {
      const headings = selectIn(at, PLACE_HEADINGS).filter((heading) => this.textOf(heading) && isDisplayed(heading));
      if (headings.length) return headings.length === 1 ? headings[0] : undefined;
    }
    return undefined;
  }

  /** @param {Document | ShadowRoot} root */
  headingsIn(root) {
    const headings = this.headings.get(root) ?? selectIn(root, PLACE_HEADINGS);
    this.headings.set(root, headings);
    return headings;
  }

  /** The last heading before the element, unless its section has ended. @param {Element} element @returns {Element | undefined} */
  headingOf(element) {
    const root = rootOf(element);
    const headings = this.headingsIn(root);
    let count = 0; // of those that come before it
    for (let end = headings.length; count < end; ) {
      const middle = (count + end) >> 1;
      if (documentOrderOf(headings[middle], element) & 4) count = middle + 1;
      else end = middle;
    }
    while (count-- > 0) {
      const heading = headings[count];
      const section = closestOf(heading, (at) => matchesCSS(at, PLACE_SECTIONS));
      if ((!section || isWithin(element, section)) && this.textOf(heading) && isDisplayed(heading)) return heading;
    }
    return isDocument(root) ? undefined : this.headingOf(root.host);
  }

  /** The landmarks around an element, and the label of its nearest named group. @param {Element} element */
  zoneOf(element) {
    const roles = new Set();
    let group = "";
    for (const at of ancestorsOf(element)) {
      const role = tagOf(at) === "form" ? "form" : roleOf(at);
      if (PLACE_ZONES.has(role)) roles.add(role);
      group ||= attr(at, "aria-label") ?? "";
    }
    return { zone: [...roles].join(" "), group: digestOf(blurDigits(squash(group))) };
  }

  /**
   * The words around an element that has no row: all those of the nearest part
   * that has any, and the first of the nearest part that has any before it.
   * @param {Element} element
   * @param {string} [ignored] the digest of a text to pass over
   */
  neighboursOf(element, ignored) {
    const isLink = tagOf(element) === "a";
    const title = this.subject && headingRankOf(this.subject) === 1 ? this.subject : null;
    /** @param {Element} other */
    const skip = (other) => other === element || other === title || tagOf(other) === "button" || (isLink && tagOf(other) === "a");
    /** @param {Element} at @param {Element} [stop] */
    const textsOf = (at, stop) =>
      placeTextsOf(at, skip, { stop })
        .map(blurDigits)
        .filter((text) => digestOf(text) !== ignored);
    const chain = ancestorsOf(element).filter((at) => tagOf(at) !== "html");
    let [near, lead, reach] = ["", "", 0];
    for (; reach < chain.length; reach++) {
      near ||= markParagraph(chain[reach], textsOf(chain[reach]).sort().join(" "));
      lead = textsOf(chain[reach], element)[0] ?? "";
      if (lead) break;
    }
    const path = digestOf(chain.map((at) => (tagOf(at) === "body" ? "" : [tagOf(at), attr(at, "class")])).join(" "));
    return { near: digestOf(near), lead: digestOf(lead), reach, path, wide: !lead || this.isWide(chain[reach]) };
  }

  /** The texts on both sides of an element, for a list that has no element a row. @param {Element} element */
  flanksOf(element) {
    /** @param {(node: Node) => Node | null} step */
    const first = (step) => {
      for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
        for (let node = step(at); node; node = step(node)) {
          const text = isElement(node) ? this.textOf(node) : isText(node) ? squash(node.data) : "";
          if (text) return text;
        }
      }
      return "";
    };
    return `${first(previousSiblingOf)}\n${first(nextSiblingOf)}`;
  }

  /** Whether the page still has a text with this digest. @param {string} digest */
  stillHas(digest) {
    const texts = placeTextsOf(bodyOf(document), undefined, { limit: Number.POSITIVE_INFINITY });
    return texts.some((text) => digestOf(blurDigits(text)) === digest) || this.hasHeading(digest);
  }

  /** @param {string} digest */
  hasHeading(digest) {
    return this.headingsIn(document).some((heading) => digestOf(blurDigits(this.textOf(heading))) === digest);
  }
}
