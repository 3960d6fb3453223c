// The person's rule for this document's site. Go decides which one holds, so a
// page learns its own rule and not the list of their sites.

import { hashOf } from "../core/text.js";
import { builtIn } from "../dom/nodes.js";

/**
 * @typedef {object} Rule
 * @property {string} stamp of the rules that it came from
 * @property {string} address what siteAddress() was when Go chose it
 * @property {string} level
 * @property {string} site the registrable domain
 * @property {string[]} [pass]
 * @property {Record<number, boolean>} [denied] by the digest of each site with a rule
 * @property {{owner: string, until: number}} [grant] a session's routine writes go out until then
 * @property {boolean} [refusesText] what the agent composes may not be given to this site
 */

/**
 * What each request carries while there are rules.
 * @typedef {object} Policy
 * @property {string} stamp
 * @property {string[]} [consult] levels at which Go has something to decide first
 * @property {boolean} [composes] the request brings text of the agent's own
 * @property {boolean} [changes] the request may change the page, so the gate closes first
 * @property {string} [approval] names the guarded action that it is a part of, whose writes go out under `ask`
 * @property {boolean} [usersTab] the gate lifts at their own first input
 * @property {Rule} [rule]
 */

/** @type {Rule | undefined} */
export let rule;

const domainOf = builtIn(document, "domain");

/** A blank or blob document belongs to the site that made it. */
export function siteAddress() {
  const inherited = /^(about|blob):/.test(location.href) && domainOf(document);
  return inherited ? `http://${inherited}` : `${location.protocol}//${location.hostname}`;
}

/** Takes the rule that a request brings. @param {Policy} [policy] @returns {boolean} false if Go must be asked first */
export function learnRule(policy) {
  if (!policy) rule = undefined;
  else if (policy.rule?.address === siteAddress()) rule = policy.rule;
  else return rule?.stamp === policy.stamp && !policy.consult?.includes(rule.level) && !(policy.composes && rule.refusesText);
  return true;
}

export function isGated() {
  return rule?.level === "read" || rule?.level === "ask";
}

/** @param {URL} url */
export function hostOf(url) {
  return url.hostname.replace(/\.+$/, "");
}

/** @param {URL} url */
export function isSameSite(url) {
  return `.${hostOf(url)}`.endsWith(`.${rule?.site}`);
}

/** @param {URL} url */
export function isDenied(url) {
  if (!rule?.denied || !/^https?:/.test(url.protocol)) return false;
  for (let host = hostOf(url); ; host = host.replace(/^[^.]*\.?/, "")) {
    const denied = rule.denied[hashOf(host)];
    if (denied !== undefined || !host) return !!denied;
  }
}
