// The entry point of the page scripts: it serves Go's requests. No module may
// use eval, innerHTML or <style> (CSP, Trusted Types), or wait: Go polls instead.

import { refuseDuringHandoff } from "./change/handoff.js";
import { hideIndicator } from "./change/indicator.js";
import { outcomeOf } from "./change/ledger.js";
import { now } from "./core/clock.js";
import { Fault, ignoreErrors } from "./core/fault.js";
import { toJSON } from "./core/json.js";
import { clearMemoized } from "./core/memo.js";
import { takePrint } from "./core/print.js";
import { splitWhole } from "./core/text.js";
import { auditArrival, flushAudit } from "./gate/audit.js";
import { takeNews } from "./gate/news.js";
import { isGated, learnRule, siteAddress } from "./gate/rule.js";
import { errorData } from "./locate/errors.js";
import { refBook } from "./locate/refs.js";
import { addressWithout, echoedSecrets, hasHeldSecrets, withoutSecrets } from "./secrets/echoes.js";
import { learnDigests, newDigests } from "./secrets/entered.js";
import { asksForWaker, isStalled, wakeOurTab } from "./wake/wake.js";

/** @import { Operation, Operations, PageRequest } from "./core/request.js" */

/** Safari answers with nothing above about 1 MB (PsychQuant/safari-browser#1). */
const CHUNK_UNITS = 262144;
const MAX_RESULT_UNITS = 64 * 1024 * 1024;

/** @type {Map<string, Operation>} */
const byName = new Map();

/** The gate's hooks, which come with the operations that change a page. @type {typeof import("./gate/entry.js").gateEntry | undefined} */
let gateEntry;

/**
 * Each part of the bundle calls this as it arrives.
 * @param {Operations[]} lists
 * @param {typeof gateEntry} [gate]
 */
export function addOperations(lists, gate) {
  for (const [name, run] of lists.flatMap((list) => Object.entries(list))) byName.set(name, run);
  gateEntry ??= gate;
}

/** A change that has led to a new document is followed there, though none has begun in it. @type {Operations} */
const beforeAnyChange = {
  recall: ({ id }) => outcomeOf(id),
  settle: ({ id }) => outcomeOf(id),
  abandon({ id }) {
    if (id) outcomeOf(id);
    hideIndicator("action");
  },
};

/** @param {PageRequest} request @param {string} documentId */
function serve(request, documentId) {
  refuseDuringHandoff(request.op);
  // Go has locked another document, so it must lock this one and ask again.
  if (request.document && request.document !== documentId) return { state: "late" };
  if (request.origin && request.origin !== location.origin) {
    throw new Fault(
      "stale",
      `the tab is on ${location.origin}, not ${request.origin}`,
      "check where the tab is with `safari get url`",
    );
  }
  const run = byName.get(request.op);
  if (!run) throw new Fault("internal", `the page scripts have no operation ${request.op}`);
  if (request.ours) wakeOurTab();
  if (request.ours && isGated()) ignoreErrors(auditArrival);
  if (request.policy?.changes) gateEntry?.raiseGate(request);
  return run(request.args, request);
}

/** The envelope, with a value or an error in it. @param {PageRequest} request @param {string} documentId @param {number} parts */
function replyTo(request, documentId, parts) {
  /** @type {ReturnType<typeof echoedSecrets>} */
  let secrets = [];
  /** @param {unknown} data */
  const serialize = (data) => {
    // The user's own script gets what it asks for.
    secrets = request.op === "evaluate" || request.op === "evaluation" ? [] : echoedSecrets();
    return toJSON(data, (text) => withoutSecrets(text, secrets));
  };
  let body;
  let lacksContent = false;
  try {
    body = `"value":${serialize(serve(request, documentId))}`;
    if (body.length > MAX_RESULT_UNITS)
      throw new Fault("too_large", `the result is over the limit of ${MAX_RESULT_UNITS} characters`, "ask for a smaller part");
  } catch (error) {
    lacksContent = error instanceof Fault && (error.code === "not_found" || error.code === "assertion");
    if (error instanceof Fault && error.submits) gateEntry?.offerSubmit(request, error.submits);
    body = `"error":${serialize(errorData(request, error))}`;
  }
  const head = toJSON({
    document: documentId,
    parts,
    url: addressWithout(secrets),
    heldSecrets: hasHeldSecrets(),
    digests: newDigests,
    now: now(),
    nextRef: refBook(request).next,
    hidden: document.hidden === true,
    printed: takePrint(),
    stalled: isStalled(request, lacksContent),
  });
  flushAudit();
  const news = takeNews(request);
  return `${head.slice(0, -1)},${news ? `"gate":${serialize(news)},` : ""}${body}}`;
}

/**
 * @param {string} documentId
 * @param {unknown[][]} shared the exports of each part of the bundle that has arrived, for the later ones
 * @param {number} allParts
 */
export function createRuntime(documentId, shared, allParts) {
  addOperations([beforeAnyChange]);
  let large = { id: "", pieces: [""] };

  /** @param {number} index @returns {string} "+" and a piece, or "=" and the last, after which none is kept */
  const piece = (index) => {
    const { pieces } = large;
    if (index + 1 < pieces.length) return `+${pieces[index]}`;
    large = { id: "", pieces: [""] };
    return `=${pieces[index]}`;
  };

  return {
    /** Takes a part of the bundle, if it is the next. @param {number} index @param {(exports: typeof shared) => void} part */
    extend(index, part) {
      if (index !== shared.length) return;
      part(shared);
      /** @type {Operations} */
      const operations = { operations: () => [...byName.keys()] };
      if (shared.length === allParts) addOperations([operations]);
    },

    /**
     * @param {ArrayLike<string>} input the spec, private data and form, each as JSON
     * @param {() => unknown} [code]
     * @returns {string} always, since Safari turns a throw into an empty reply
     */
    call(input, code) {
      /** @type {PageRequest} */
      const request = JSON.parse(input[0]);
      if (request.op === "piece") return large.id === request.args.id ? piece(request.args.index) : "!gone";
      if (asksForWaker()) return "!wake";
      const isLacking = !byName.has(request.op) || (request.policy?.changes && !gateEntry);
      if (isLacking && shared.length < allParts) return `!extend ${shared.length}`;
      if (!learnRule(request.policy)) return `!rule ${siteAddress()}`;
      gateEntry?.applyRule();
      learnDigests(request.digests);
      large = { id: "", pieces: [""] };
      request.private = input[1] ? JSON.parse(input[1]) : null;
      request.form = input[2] ? JSON.parse(input[2]) : null;
      request.code = code;

      clearMemoized();
      const reply = replyTo(request, documentId, shared.length);
      clearMemoized();
      request.private = request.form = null;
      if (reply.length <= CHUNK_UNITS) return reply;
      large = { id: request.id, pieces: splitWhole(reply, CHUNK_UNITS) };
      return piece(0);
    },
  };
}
