// The network observer's stage of the gate, for the top frame's fetch and XMLHttpRequest. The
// page gets each response as soon as it arrives, never after our reading of it.

import { Fault, ignoreErrors } from "../core/fault.js";
import { watchRequests } from "../gate/cover.js";
import { gate } from "../gate/state.js";
import {
  beginExchange,
  captureBodies,
  endExchange,
  keepRequestBody,
  mayKeepResponse,
  networkObserver,
  openedRequests,
  readBody,
  settleRequest,
  TEXT_TYPE,
} from "./exchanges.js";
import { clearRoutes, mockedRequests, mockFetch, mockRequest, routeFor, unmockRequest } from "./routes.js";

/** @param {() => Promise<Response>} proceed @param {unknown} _self @param {any[]} args */
function aroundFetch(proceed, _self, [input, init]) {
  const request = input instanceof Request ? input : undefined;
  const url = ignoreErrors(() => new URL(request?.url ?? input, document.baseURI));
  if (!url) return proceed(); // which rejects
  const route = routeFor(url);
  const exchange = ignoreErrors(() => beginExchange(`${init?.method ?? request?.method ?? "GET"}`, url, route));
  ignoreErrors(() => {
    if (!exchange?.bodies) return;
    const type = request?.headers.get("content-type") ?? "";
    if (init?.body != null) keepRequestBody(exchange, init.body);
    else if (request && TEXT_TYPE.test(type)) readBody(exchange, "request", request.clone().body, type);
  });

  const answer = route ? mockFetch(route, url, init?.signal ?? request?.signal) : proceed();
  if (!exchange || typeof answer?.then !== "function") return answer;
  // The page gets the derived promise, so a rejection that it ignores is still reported.
  return answer.then(
    (response) => {
      ignoreErrors(() => {
        const type = response.headers.get("content-type") ?? "";
        endExchange(exchange, response.status, type, false);
        if (mayKeepResponse(exchange, response.url) && TEXT_TYPE.test(type))
          readBody(exchange, "response", response.clone().body, type);
      });
      return response;
    },
    (error) => {
      endExchange(exchange, 0, "", true);
      throw error;
    },
  );
}

/** @this {XMLHttpRequest} */
function onRequestProgress() {
  if (this.readyState === this.DONE || this.readyState === this.UNSENT) ignoreErrors(() => settleRequest(this));
}

/** @param {() => void} proceed @param {XMLHttpRequest} xhr @param {any[]} args */
function aroundOpen(proceed, xhr, args) {
  // The page's own handler may open it again before our listener has run.
  ignoreErrors(() => settleRequest(xhr));
  // Noted first, as a handler of the event that opening fires may send at once.
  ignoreErrors(() => {
    openedRequests.delete(xhr);
    unmockRequest(xhr);
    openedRequests.set(xhr, {
      method: `${args[0]}`,
      url: new URL(args[1], document.baseURI),
      async: args.length < 3 || !!args[2],
    });
  });
  return proceed();
}

/** @param {() => void} proceed @param {XMLHttpRequest} xhr @param {any[]} args */
function aroundSend(proceed, xhr, [body]) {
  const opened = openedRequests.get(xhr);
  if (opened?.exchange && mockedRequests.has(xhr)) throw new DOMException("The request was already sent.", "InvalidStateError");
  if (!opened || opened.exchange || xhr.readyState !== xhr.OPENED) return proceed();
  const route = routeFor(opened.url);
  ignoreErrors(() => {
    opened.exchange = beginExchange(opened.method, opened.url, route);
    xhr.addEventListener("readystatechange", onRequestProgress);
    if (opened.exchange.bodies) keepRequestBody(opened.exchange, body);
  });
  try {
    return route ? mockRequest(xhr, route, opened.url, opened.async) : proceed();
  } finally {
    if (!opened.async && openedRequests.get(xhr) === opened) ignoreErrors(() => settleRequest(xhr));
  }
}

export function startNetworkObserver() {
  networkObserver.start((signal) => {
    signal.addEventListener("abort", () => {
      captureBodies("none");
      clearRoutes();
    });
    const { prototype } = XMLHttpRequest;
    const wrapped = Object.entries({ fetch: window, open: prototype, send: prototype }).map(([name, owner]) => ({
      name,
      owner,
      original: /** @type {any} */ (owner)[name],
    }));
    const wasHooked = gate.hooked;
    const { end, isWhole } = watchRequests({});
    gate.observer = { fetch: aroundFetch, open: aroundOpen, send: aroundSend };
    signal.addEventListener("abort", () => {
      gate.observer = undefined;
      end();
    });
    if (!isWhole) throw new Fault("not_verified", "the page does not let its requests be observed", "read the page instead");
    // So that stop() can say which of them the page has replaced since.
    if (!wasHooked)
      networkObserver.hooks.unshift(...wrapped.map((one) => ({ ...one, hook: /** @type {any} */ (one.owner)[one.name] })));
  });
}
