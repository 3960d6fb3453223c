// Whether a field has only written our text in its own way, with the meaning unchanged.

import { ignoreErrors } from "../core/fault.js";
import { attr } from "../dom/nodes.js";
import { closestOf } from "../dom/tree.js";

const CURRENCY = /[A-Z]{0,2}\p{Sc}|[A-Z]{3}|%|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?|Rp|RM|^R(?=\s?\d)|[円元원]/u;
const UNIT = /(?<=\d)\s?([km]?g|[kcm]m|m²|ml|lbs?|oz|h|hrs?|min|px|°[CF])$/;

/** @param {Element} field @returns {string | undefined} */
function localeOf(field) {
  const tag = attr(closestOf(field, (at) => attr(at, "lang")) ?? field, "lang") ?? "";
  return ignoreErrors(() => new Intl.NumberFormat(tag.replace("_", "-")).resolvedOptions().locale);
}

/**
 * An amount as plain digits. The locale decides only where the shape does not, as in 1.234.
 * @param {string} text
 * @param {string} [locale]
 */
function amountOf(text, locale) {
  const bare = text
    .replace(CURRENCY, "")
    .replace(/[\s'’]/g, "")
    .replace(/^\((.*)\)$|−/, "-$1");
  const readings = [
    /^(-?)(\d*|[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+)(?:\.(\d*))?$/,
    /^(-?)(\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d*))?$/,
  ];
  if ((0.5).toLocaleString(locale).includes(",")) readings.reverse();
  const [, sign, whole, fraction = ""] = (/\d/.test(bare) && (readings[0].exec(bare) ?? readings[1].exec(bare))) || [];
  return whole !== undefined && `${sign}${whole.replace(/\D/g, "") || 0}.${fraction.replace(/0+$/, "")}`;
}

/** @param {string} text */
export const isAmount = (text) => !!amountOf(text);

/** @param {string} held @param {string} wanted @param {string} [locale] */
function isSameAmount(held, wanted, locale) {
  const amount = amountOf(wanted, locale);
  const [shown, given] = [held, wanted].map((text) => CURRENCY.exec(text)?.[0]);
  // Capitals that a field drops may have been a part of a code, as in INV17.
  const keepsUnit = !given || shown === given || (!shown && /\p{Sc}/u.test(given));
  return !!amount && keepsUnit && amount === amountOf(held, locale);
}

/** A date or a time may gain zeros, and one given as 2027-02-28 may take the locale's order. @param {string} held @param {string} wanted @param {string} [locale] */
function isSameDate(held, wanted, locale) {
  /** @param {string} text */
  const partsOf = (text) => `${text.match(/[1-9]\d*|\p{L}+/gu)}`;
  const iso = /^\d{4}-\d\d-\d\d$/.test(wanted) ? ["numeric", "short", "long"] : [];
  const spellings = iso.map((/** @type {any} */ month) =>
    new Date(wanted).toLocaleDateString(locale, { year: "numeric", month, day: "numeric", timeZone: "UTC" }),
  );
  return /^(\d{1,4}([./-])\d\d?\2\d{1,4}|\d:\d\d)$/.test(wanted) && [wanted, ...spellings].map(partsOf).includes(partsOf(held));
}

/** @param {string} held @param {string} wanted */
function addsSeparators(held, wanted) {
  let matched = 0;
  const onlyAdded = [...held].every((char, at) => {
    if (!wanted.startsWith(char, matched)) return /[ ()/]/.test(char) || (/[-:]/.test(char) && at > 0);
    matched += char.length;
    return true;
  });
  return onlyAdded && matched === wanted.length;
}

/** @param {string} held @param {string} wanted */
function isSamePhone(held, wanted) {
  /** @param {string} text */
  const phoneOf = (text) => /^\+?[\d (][\d ()-]+$/.test(text) && /^\d{9,}$/.exec(text.replace(/\D/g, ""))?.[0];
  const phone = phoneOf(wanted);
  const countryCode = !wanted.startsWith("+") && held.startsWith("+") ? "\\d{0,3}" : "";
  // A country's code takes the place of the leading zero.
  return !!phone && new RegExp(`^${countryCode}${countryCode ? phone.replace(/^0/, "0?") : phone}$`).test(phoneOf(held) || "");
}

/** @param {string} held @param {string} wanted @param {string} [locale] */
function addsUnit(held, wanted, locale) {
  return UNIT.test(held) && isSameAmount(held.replace(UNIT, ""), wanted, locale);
}

/** Whether held is what an input mask makes of the text. @param {string} held @param {string} wanted @param {Element} field */
export function isFormatted(held, wanted, field) {
  const locale = localeOf(field);
  return [addsSeparators, isSamePhone, isSameAmount, addsUnit, isSameDate].some((test) => test(held, wanted, locale));
}
