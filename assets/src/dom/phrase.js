// Text as a person takes it in. Joined as it stands in the DOM, $24 with raised
// cents would be $2450, and a struck-out price would pass for a current one.

import { inkOf, isCrossedOut, isLegible } from "./ink.js";
import { styleOf, tagOf } from "./nodes.js";
import { isWithin, parentOf } from "./tree.js";

/** Stands on each side of struck-out text, until the text is whole. It is no character, so no page has it. */
const STRIKE = "\ufdd0";
/** An invisible copy of ASCII, whose one use is in the flags of regions. */
const TAG_CHARACTERS = /(\u{1f3f4}[\u{e0030}-\u{e007a}]{2,6}\u{e007f})|[\u{e0000}-\u{e007f}]/gu;
/** Only a price is worth a look for a line drawn through it. */
const PRICE =
  /^\s*(([A-Z]{0,3}\p{Sc}|[A-Z]{3}|Rs\.?|kr\.?)\s?\d[\d.,']*|\d[\d.,'\s]*(\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč|[円元])|\d[\d.,]*[.,]\d\d)(\s?\/\s?\p{L}+)?\s*$/u;
/** In pixels. */
const MIN_WORD_GAP = 3;

/** Whether it is set off from the words beside it without a space. @param {CSSStyleDeclaration} style */
export function hasSideMargin(style) {
  return Number.parseFloat(style.marginLeft) >= MIN_WORD_GAP || Number.parseFloat(style.marginRight) >= MIN_WORD_GAP;
}

/** How an element's text stands in the line that it shares with another. @param {Element} element @param {Element} other */
function settingOf(element, other) {
  const setting = { size: Number.parseFloat(styleOf(element).fontSize), lift: 0, isApart: false };
  for (let at = /** @type {Element | null} */ (element); at && !isWithin(other, at); at = parentOf(at)) {
    const style = styleOf(at);
    if (tagOf(at) === "sup") setting.lift++;
    if (!style.display.startsWith("inline")) break;
    const { verticalAlign, position, top, transform } = style;
    const shift = Number.parseFloat(verticalAlign) || (position === "relative" && -Number.parseFloat(top));
    if (tagOf(at) !== "sup") setting.lift += /super|top/.test(verticalAlign) ? 1 : Math.sign(Number(shift) || 0);
    setting.isApart ||= hasSideMargin(style) || verticalAlign === "sub" || transform !== "none";
  }
  return setting;
}

/** What must part the digits of two elements, if they are not one number. @param {Element} first @param {Element} second */
function jointOf(first, second) {
  const drawn = [
    !isWithin(second, first) && styleOf(first, "::after").content,
    !isWithin(first, second) && styleOf(second, "::before").content,
  ];
  const point = /"([.,])"/.exec(drawn.join(" "))?.[1];
  if (point) return point;
  const [a, b] = [settingOf(first, second), settingOf(second, first)];
  if (b.lift > a.lift && b.size <= a.size) return "^";
  return a.lift !== b.lift || a.isApart || b.isApart || Math.abs(a.size - b.size) > 1 ? " " : "";
}

/** Takes the pieces of a text in reading order. */
export class Phrase {
  /** @param {(holder: Element, ink: import("./ink.js").Ink) => boolean} [isShown] whether an element's text counts */
  constructor(isShown = isLegible) {
    this.isShown = isShown;
    this.hasOmitted = false;
    /** The holder of the last piece, if that ended in a digit. @type {Element | null} */
    this.numeral = null;
  }

  /**
   * @param {string} text
   * @param {Element} holder
   * @returns {string} what to add for it: nothing if nobody can read it. The whole goes through marked() or unmarked().
   */
  read(text, holder) {
    const { numeral } = this;
    if (!/\S/.test(text)) {
      if (text) this.numeral = null;
      return text;
    }
    const ink = inkOf(holder);
    if (!this.isShown(holder, ink)) {
      this.hasOmitted = true;
      return /^\s|\s$/.test(text) ? " " : "";
    }
    const last = text[text.length - 1];
    this.numeral = last >= "0" && last <= "9" ? holder : null;
    const isNumberNext = numeral && numeral !== holder && /^[-−+]?\d/.test(text);
    const joint = isNumberNext && (jointOf(numeral, holder) || (inkOf(numeral).struck !== ink.struck && " "));
    const drawn = text.includes("\udb40") ? text.replace(TAG_CHARACTERS, "$1") : text;
    const isStruck = ink.struck || (PRICE.test(text) && isCrossedOut(holder));
    return (joint || "") + (isStruck ? drawn.replace(/\S(.*\S)?/g, `${STRIKE}$&${STRIKE}`) : drawn);
  }

  /** Notes that the next piece starts a line or a box of its own. */
  part() {
    this.numeral = null;
  }
}

/** Writes what is struck out as ~~this~~. @param {string} text */
export function marked(text) {
  return text.includes(STRIKE) ? text.replaceAll(STRIKE + STRIKE, "").replaceAll(STRIKE, "~~") : text;
}

/** For comparing: a task keeps its name when it is struck out. @param {string} text */
export function unmarked(text) {
  return text.includes(STRIKE) ? text.replaceAll(STRIKE, "") : text;
}
