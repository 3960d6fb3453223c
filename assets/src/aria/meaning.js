// What a control's words say that it does. It is a guess from words.json, whose entries are regular expressions
// over lower-case words. There, ^ and $ are the ends of a clause, which tells the verb in "Save and post" from the
// noun in "View post", and ~ is up to three words. "harmless" is struck out first: negations, and nouns that look
// like verbs. To "save" or "set" a "key" changes access, and to "save" a "note" sends it. "will" is how a warning
// speaks of deleting, and "code" holds the words of routes and operation names.

import { memoize } from "../core/memo.js";
import { squash } from "../core/text.js";
import words from "./words.json";

/** @typedef {"pay" | "send" | "delete" | "access" | ""} Risk */

/** The first that fits is given. @type {Risk[]} */
const RISKS = ["pay", "delete", "access", "send"];
const MAX_TEXT = 2000;

const { code, ...languages } = /** @type {Record<string, Record<string, string>>} */ (words);

/** Latin words match whole, and Chinese and Japanese ones anywhere. @param {(string | undefined)[]} entries */
function compile(entries) {
  const source = entries.filter(Boolean).join("|").replaceAll("~", "(?:\\S+ ){0,3}(?:[ld]')?");
  return new RegExp(`(^|[^a-zß-ÿ])(?:${source})(?![a-zß-ÿ])`, "gm");
}

const inAnyLanguage = memoize((/** @type {string} */ kind) => compile(Object.values(languages).map((entry) => entry[kind])));

const inCode = memoize((/** @type {string} */ risk) => compile([code[risk]]));

/** One clause a line, in lower case, without marks and without what is harmless. @param {string} text */
function clauses(text) {
  return squash(
    text
      .slice(0, MAX_TEXT)
      .normalize("NFKC")
      .replace(/\p{Cf}/gu, ""),
  )
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[\u3040-\u9fff](?=[a-z])|[a-z](?=[\u3040-\u9fff])/g, "$& ")
    .replace(/[^\p{L}\p{N}' -]| - | (and|then|(wants?|like|wish|about) to) |^yes /gu, "\n")
    .replace(/^[ '-]+|[ '-]+$/gm, "")
    .replace(inAnyLanguage("harmless"), "$1\n");
}

/** @param {string} text as clauses() gives it @param {string} kind */
const says = (text, kind) => text.search(inAnyLanguage(kind)) >= 0;

/** For a control's name or a chosen option. @param {string} text @returns {Risk} */
export function riskOfLabel(text) {
  const said = clauses(text);
  const risk = RISKS.find((kind) => says(said, kind));
  if (risk) return risk;
  if (says(said, "key") && (says(said, "save") || says(said, "set"))) return "access";
  return says(said, "note") && says(said, "save") ? "send" : "";
}

/** For a dialog's text. @param {string} text @returns {Risk} */
export function riskOfSentence(text) {
  return riskOfLabel(text) || (says(clauses(text), "will") ? "delete" : "");
}

/** "bulk_delete" and "bulkDelete" as "bulk delete". @param {string} text */
export const splitIdentifier = (text) => text.replace(/([a-z])(?=[A-Z])|[\d_/.:-]/g, "$1 ");

/** For a route, an action parameter's value or a GraphQL name. @param {string} text @returns {Risk} */
export function riskOfIdentifier(text) {
  const said = splitIdentifier(text.slice(0, MAX_TEXT)).toLowerCase();
  return RISKS.find((risk) => said.search(inCode(risk)) >= 0) ?? "";
}

/** Whether a field's label says that it sets who may do or see something. @param {string} text */
export function saysRight(text) {
  return says(clauses(text), "right");
}

/** Whether a label agrees to something that it does not name. @param {string} text */
export function saysApprove(text) {
  return says(clauses(text), "approve");
}

/** Whether a label is only an answer that agrees. @param {string} text */
export const saysYes = (text) => /^yes\b/i.test(text) || saysApprove(text) || says(clauses(text), "yes");

/** Whether a label calls off what was asked. @param {string} text */
export const saysNo = (text) => says(clauses(text), "no");

/** @param {string} text */
export const saysReply = (text) => says(clauses(text), "reply");

/** Whether a choice makes something public. @param {string} text */
export const saysPublished = (text) => says(clauses(text), "published");

/** Whether a label says that it saves or changes stored data. @param {string} text */
export function saysSave(text) {
  return says(clauses(text), "save");
}

/** Whether a label or a field's name says search, find or filter. @param {string} text */
export function saysSearch(text) {
  return says(clauses(splitIdentifier(text)), "search");
}

/** Whether a page's message says that something was not done. @param {string} text */
export function saysRefused(text) {
  return /\b(not|no|cannot|\w+n['’]t|out of|sold out|un(avail)?able|errors?|invalid|fail(ed|ure)|wrong|denied|sorry|first|only|already)\b/i.test(
    text,
  );
}

/** Whether a page's message says that it is at work. @param {string} text */
export function saysWorking(text) {
  return (
    /^(loading|saving|sending|please wait)\b|(ing|ndo|ment)\b.*(…|\.\.\.)$|(wird|werden|cours|中).*(…|\.\.\.)$/i.test(text) &&
    !saysRefused(text)
  );
}
