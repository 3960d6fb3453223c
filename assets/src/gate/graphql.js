// Telling a GraphQL query from everything else, by the grammar of spec.graphql.org.

import { ignoreErrors } from "../core/fault.js";

/** Comments, strings, names and numbers, and then any other character but a separator. */
const TOKEN = /#[^\n\r]*|"""(?:\\"""|[\s\S])*?"""|"(?:\\.|[^"\\\n\r])*"|\.\.\.|\w+|[^\s,]/g;
const NAME = /^[A-Za-z_]\w*$/;

/** Whether it is a document with at least one operation, all of them queries. @param {unknown} source */
export function isQueryDocument(source) {
  if (typeof source !== "string") return false;
  const tokens = source.match(TOKEN)?.filter((token) => token[0] !== "#") ?? [];
  let at = 0;
  let queries = 0;
  /** @param {string} token */
  const take = (token) => tokens[at] === token && ++at;
  const takeName = () => NAME.test(tokens[at] ?? "") && ++at;
  /** @param {unknown} found */
  const expect = (found) => {
    if (!found) throw new SyntaxError();
  };
  /** Arguments and variables, whose values cannot start an operation, then directives. */
  const skipArguments = () => {
    if (take("(")) {
      while (!take(")")) {
        expect(at < tokens.length && tokens[at] !== '"');
        if (tokens[at] === "(") skipArguments();
        else at++;
      }
    }
    if (take("@")) {
      expect(takeName());
      skipArguments();
    }
  };
  const selections = () => {
    expect(take("{"));
    do {
      if (take("...")) {
        take("on");
        takeName();
      } else {
        expect(takeName() && (!take(":") || takeName()));
      }
      skipArguments();
      if (tokens[at] === "{") selections();
    } while (!take("}"));
  };
  return !!ignoreErrors(() => {
    while (at < tokens.length) {
      if (take("fragment")) {
        expect(takeName() && take("on") && takeName());
      } else {
        queries++;
        if (take("query")) takeName();
      }
      skipArguments();
      selections();
    }
    return queries;
  });
}

/** A request with another member, such as the id of a stored operation, may do anything. @param {any} request */
function isQueryRequest(request) {
  return (
    isQueryDocument(request?.query) &&
    Object.keys(request).every((key) => /^(query|variables|operationName|extensions)$/.test(key))
  );
}

/** @param {string} body @param {string} [type] its content type */
export function holdsOnlyQueries(body, type = "") {
  if (/^application\/graphql\s*(;|$)/i.test(type)) return isQueryDocument(body);
  if (!body.includes("query")) return false;
  const requests = [ignoreErrors(() => JSON.parse(body)) ?? Object.fromEntries(new URLSearchParams(body))].flat();
  return requests.length > 0 && requests.every(isQueryRequest);
}

/** The names of a body's mutations and of their first fields. @param {string} [body] */
export function mutationsIn(body = "") {
  const found = body.replace(/\\[nrt]/g, " ").matchAll(/\bmutation\b\s*(\w*)[^{]{0,2000}\{\s*(\w+)(?:\s*:\s*(\w+))?/g);
  const stored = body.includes("persistedQuery") ? /"operationName":\s*"(\w+)"/.exec(body) : null;
  return [...found, stored ?? []].flatMap((match) => match.slice(1)).filter(Boolean);
}

/** Whether a body holds a GraphQL document of any kind. @param {string} [body] */
export function isGraphQL(body = "") {
  return /"query":\s*"(\s|\\n)*(query\b|mutation\b|\{)/.test(body);
}
