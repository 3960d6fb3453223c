// A page's alert, confirm and prompt. Its script goes on as soon as one is answered, before Go can say
// that the answer was approved. So what it sends then is held, and let go with that word.

import { riskOfSentence } from "../aria/meaning.js";
import { shortenSafely } from "../secrets/echoes.js";
import { continueAs, currentCause, endCause, recentCauses, startCause } from "./cause.js";
import { release } from "./gate.js";
import { isCovered } from "./judge.js";
import { gate, held } from "./state.js";

/** @import { Hooks } from "../core/hooks.js" */
/** @import { PageRequest } from "../core/request.js" */
/** @import { Cause } from "./cause.js" */

const MAX_QUESTION_LENGTH = 200;

/** The cause of what follows the dialog that was last accepted, until Go has spoken. @type {Cause | undefined} */
let accepted;

/** @param {Window} view @param {string} text @param {boolean} isAccepted */
function answered(view, text, isAccepted) {
  const before = currentCause(view);
  const { action } = gate;
  const cause = startCause({ owner: (before ?? recentCauses[0])?.owner });
  if (!cause) return;
  const control = before?.control ?? { how: "", name: "", place: "", risk: "unknown", changes: false };
  const risk = (isAccepted && riskOfSentence(text)) || control.risk;
  cause.control = { ...control, place: shortenSafely(text, MAX_QUESTION_LENGTH), risk, changes: control.changes || isAccepted };
  // The question has been settled, either way.
  cause.isAnswered = true;
  if (before) before.isAnswered = true;
  if (action) {
    endCause(action.cause);
    action.cause = cause;
  } else {
    endCause(cause);
  }
  accepted = isAccepted ? cause : undefined;
  continueAs(cause);
}

/** Takes Go's word on the answer to a dialog. Only `dialog accept` brings an approval. @param {PageRequest} request */
export function followDialog({ policy }) {
  const cause = accepted;
  accepted = undefined;
  if (!cause || !policy?.approval) return;
  cause.approval = policy.approval;
  for (const outgoing of held.values()) if (outgoing.cause === cause && isCovered(outgoing, policy.approval)) release(outgoing);
}

/** @param {Hooks} hooks @param {any} view */
export function hookDialogs(hooks, view) {
  for (const name of ["alert", "confirm", "prompt"]) {
    hooks.wrap(view, name, (proceed, _, args) => {
      gate.action?.dialogOpening?.(args);
      // A dialog ends the command, and whoever answers it must get the browser's own download.
      gate.catcher?.stop();
      const answer = proceed();
      answered(view, `${args[0] ?? ""}`, answer !== false && answer !== null);
      return answer;
    });
  }
}
