// The network observer and its routes.

import { raiseGate } from "../gate/cover.js";
import { captureBodies, networkObserver } from "../observe/exchanges.js";
import { startNetworkObserver } from "../observe/network.js";
import { shownExcerpt } from "../observe/observer.js";
import { addRoute } from "../observe/routes.js";

/** @import { Operations, PageRequest } from "../core/request.js" */

/** Under a rule the gate's hooks stay for good, so the observer has none to take out again. @param {PageRequest} request */
function start(request) {
  raiseGate(request);
  startNetworkObserver();
}

/** @type {Operations} */
export const operations = {
  "network.start": ({ bodies }, request) => {
    start(request);
    captureBodies(bodies);
    return { origin: location.origin };
  },

  "network.list": () =>
    networkObserver.list((exchange) => ({
      ...exchange,
      url: shownExcerpt(exchange.url),
      request: shownExcerpt(exchange.request),
      response: shownExcerpt(exchange.response),
    })),

  "network.clear": () => networkObserver.clear(),

  "network.stop": () => networkObserver.stop(),

  "network.route": (_, request) => {
    start(request);
    return { count: addRoute(request.private) };
  },
};
