// Which requests are writes, how they are routed, and which the person has let pass.

import { ignoreErrors } from "../core/fault.js";
import { REDACTED } from "../secrets/redact.js";
import { CSRF_PARAMETER, isSecretParameter } from "../secrets/sensitive.js";
import shapes from "../secrets/shapes.json";
import { hideTypedValues, isTypedSecret } from "../secrets/typed.js";
import { enteredTextTest, fieldsOf } from "./fields.js";
import { holdsOnlyQueries, isGraphQL } from "./graphql.js";
import { hostOf, isSameSite, rule } from "./rule.js";

/** @import { Cause } from "./cause.js" */
/** @import { Action } from "./state.js" */

/**
 * Something that the page is about to send.
 * @typedef {object} Outgoing
 * @property {string} method in capitals; WS for a WebSocket's message, and MESSAGE for one to a worker or a frame
 * @property {URL} [url] unknown for a call to a saved fetch
 * @property {"worker" | "frame"} [to] where a MESSAGE goes
 * @property {string} [text] its body
 * @property {Promise<string>} [reading] for a body that takes time to read
 * @property {(name: string) => string | null | undefined} [header]
 * @property {boolean} [isBeacon]
 * @property {boolean} [isLoad] it would show a document
 * @property {HTMLFormElement} [form]
 * @property {string | null} [target] the frame that a form is sent to
 * @property {boolean} [acts] it is a GET that holds a secret, or a GET form that saves or is high-risk
 * @property {{name?: string, fields?: FormData, encoding?: string}} [file] given if its answer can be taken as a file
 * @property {Window} [view] the frame that it comes from
 * @property {() => void} [send] given if it can wait
 * @property {() => boolean} [canSend]
 * @property {() => void} [save] like send, but has the browser save the answer
 * @property {() => void} [fail]
 * @property {boolean} [isDescribed] the next four are known
 * @property {boolean} [isForFile] the action wants its answer as a file
 * @property {Cause} [cause]
 * @property {Action} [during]
 * @property {Cause} [queuedBy] what other actions had stored for it
 * @property {Outgoing} [original] the write that it carries out, which was judged already
 * @property {boolean} [isKeepAlive]
 * @property {"sent" | "held" | "stopped" | "denied" | "cancelled" | "dropped" | "replaced" | "unchecked"} [state]
 * @property {string} [why] it could not be checked
 * @property {number} [status] of its answer, or 0 if it failed
 */

const ROUTING_PARAMETER = new RegExp(shapes.routingPattern, "i");
const OPERATION_NAME = /^(operationName|doc_id|documentId|queryId|mode|func(tion)?|fn|type|page|view|event|service|step|[ar])$/i;
const PLAIN_VALUE = /^[\w./:-]{1,80}$/;

/** @param {URL} url */
export function carriesToken({ searchParams }) {
  // OpenID Connect's sign-in has a nonce too.
  return [...searchParams].some(
    ([name, value]) => value && CSRF_PARAMETER.test(name) && !(name === "nonce" && searchParams.has("client_id")),
  );
}

/** @param {string} segment */
const decoded = (segment) => ignoreErrors(() => decodeURIComponent(segment)) ?? segment;

/** @param {URL} url */
export function carriesSecret({ pathname, searchParams }) {
  return [...pathname.split("/").map(decoded), ...searchParams.values()].some(isTypedSecret);
}

/** A path, with a stand-in for each segment that holds a secret or is picked. @param {URL} url @param {string} standIn @param {(text: string) => boolean} [isPicked] */
export function pathWithout({ pathname }, standIn, isPicked) {
  const isHidden = (/** @type {string} */ segment) =>
    isTypedSecret(decoded(segment)) || (segment.length > 5 && hideTypedValues(segment, false) !== segment);
  return pathname.replace(/[^/]+/g, (segment) => (isHidden(segment) || isPicked?.(decoded(segment)) ? standIn : segment));
}

/** Whether it is a write, unless its body shows otherwise. @param {Outgoing} outgoing */
export function mayWrite({ method, url, acts }) {
  if (url && !/^(http|ws)s?:/.test(url.protocol)) return false;
  return !/^(GET|HEAD|OPTIONS)$/.test(method) || !!acts || (!!url && carriesToken(url));
}

/** @param {Outgoing} outgoing */
export function isWrite(outgoing) {
  if (!mayWrite(outgoing)) return false;
  const { method, text = "", header } = outgoing;
  if (method === "WS") return !holdsOnlyQueries(payloadOf(text));
  return meantMethodOf(outgoing) !== "POST" || !holdsOnlyQueries(text, header?.("content-type") ?? "");
}

/** The request in a message of the graphql-ws protocols, or "". @param {string} message */
function payloadOf(message) {
  try {
    const { type, payload } = JSON.parse(message);
    return /^(subscribe|start)$/.test(type) ? (JSON.stringify(payload) ?? "") : "";
  } catch {
    return "";
  }
}

/** Those of its address, then those of its body. @param {Outgoing} outgoing */
const parametersOf = (outgoing) => [...(outgoing.url?.searchParams ?? []), ...fieldsOf(outgoing)];

/** @param {string} name @param {string} value */
const isRouting = (name, value) => ROUTING_PARAMETER.test(name) && PLAIN_VALUE.test(value);

/** Its values in the address and in the body. @param {Outgoing} outgoing @param {string} name */
function parameter(outgoing, name) {
  return parametersOf(outgoing).flatMap(([key, value]) => (key === name ? [value] : []));
}

/** Frameworks send a DELETE as a POST that says so. @param {Outgoing} outgoing */
export function meantMethodOf(outgoing) {
  const { method, header } = outgoing;
  const override = method === "POST" && (header?.("x-http-method-override") || parameter(outgoing, "_method")[0]);
  return override && /^(put|patch|delete)$/i.test(override) ? override.toUpperCase() : method;
}

/** Go matches a load in the same way, and both are tested by one table. @param {Outgoing} outgoing */
export function isPassed(outgoing) {
  const { url } = outgoing;
  if (!url) return false;
  const segments = url.pathname.split("/");
  return !!rule?.pass?.some((pass) => {
    const [, method, host, path, query] = /^(\S+) ([^/]*)([^?]*)(.*)/.exec(pass) ?? [];
    const wanted = path.split("/");
    return (
      method === meantMethodOf(outgoing) &&
      (host ? host === hostOf(url) : isSameSite(url)) &&
      wanted.length === segments.length &&
      wanted.every((segment, i) => segment === "*" || segment === segments[i]) &&
      [...new URLSearchParams(query)].every(([name, value]) => {
        const given = parameter(outgoing, name);
        return given.length > 0 && given.every((one) => one === value);
      })
    );
  });
}

/** The parameters that say what it does, on a site that does everything at one path. @param {Outgoing} outgoing */
export function routingOf(outgoing) {
  return parametersOf(outgoing).filter(([name, value]) => isRouting(name, value));
}

/** Whether a field tells a person nothing that the route does not. @param {string} name @param {string} value */
export function isRoutingOrToken(name, value) {
  return CSRF_PARAMETER.test(name) || isRouting(name, value);
}

/** @param {[string, string][]} parameters */
function queryOf(parameters) {
  const pairs = [...new Set(parameters.map(([name, value]) => `${name}=${value}`))];
  return pairs.length ? `?${pairs.join("&")}` : "";
}

/** Its address with only the parameters that route it. @param {Outgoing} outgoing @param {boolean} [forLog] which has no typed text, even in a path */
export function routeOf(outgoing, forLog) {
  const { url } = outgoing;
  const isEntered = enteredTextTest();
  const routing = routingOf(outgoing).filter(([name, value]) => name !== "_method" && !isEntered(value));
  if (!url) return "";
  return `${url.protocol}//${url.host}${pathWithout(url, REDACTED, forLog ? isEntered : undefined)}${queryOf(routing)}`;
}

/** The fields of its body that may name what it does, and that a pass therefore keeps. @param {Outgoing} outgoing */
function operationNamesOf(outgoing) {
  const names = isGraphQL(outgoing.text) ? /^(operationName|id|name)$/ : OPERATION_NAME;
  const isEntered = enteredTextTest();
  return fieldsOf(outgoing).filter(
    ([name, value]) =>
      names.test(name) && PLAIN_VALUE.test(value) && !isEntered(value) && !(name === "page" && /^\d+$/.test(value)),
  );
}

/** The narrowest pass that would let it through again: any parameter of its address may route it. @param {Outgoing} outgoing */
export function passFor(outgoing) {
  const { url } = outgoing;
  if (!url) return "";
  const isEntered = enteredTextTest();
  const fixed = [...url.searchParams].filter(
    ([name, value]) => PLAIN_VALUE.test(name + value) && !/\d{4}|^\d+$/.test(value) && !isSecretParameter(name, value),
  );
  const routing = routingOf(outgoing).filter(([name]) => name !== "_method");
  const operations = operationNamesOf(outgoing);
  // All of a GraphQL, SOAP or XML-RPC service is at one path.
  if (!operations.length && (isGraphQL(outgoing.text) || /<(\w+:)?(Envelope|methodCall)\b/.test(outgoing.text ?? ""))) return "";
  const query = queryOf([...fixed.filter(([, value]) => !isEntered(value) && !isTypedSecret(value)), ...routing, ...operations]);
  return `${meantMethodOf(outgoing)} ${isSameSite(url) ? "" : hostOf(url)}${pathWithout(url, "*")}${query}`;
}
