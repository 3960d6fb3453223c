// Moves through the tab's history.

import { atMostOnce } from "../change/change.js";
import { recordOutcome } from "../change/ledger.js";
import { Fault } from "../core/fault.js";
import { reloadSafely } from "../gate/reload.js";
import { countHistoryMoves } from "./navigation.js";

/** @import { Operations } from "../core/request.js" */

/** @type {Operations} */
export const operations = {
  history: atMostOnce(({ step, resend }, request) => {
    /** @type {{canGoBack?: boolean, canGoForward?: boolean} | undefined} */
    const navigation = /** @type {any} */ (window).navigation;
    if (step !== "reload" && history.length < 2) {
      throw new Fault("not_verified", `there is no page to go ${step} to`, "run `safari open URL` instead");
    }
    countHistoryMoves();
    // The Navigation API sees only this origin's entries, so its "no" proves nothing.
    const certain = step === "reload" || !!(step === "back" ? navigation?.canGoBack : navigation?.canGoForward);
    const outcome = recordOutcome(request.id, { state: "done", value: { certain } });
    if (step === "reload" && resend) location.reload();
    else if (step === "reload") reloadSafely();
    else history.go(step === "back" ? -1 : 1);
    return outcome;
  }),
};
