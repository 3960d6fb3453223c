// What the runtime asks of the gate's hooks. A document that is only read is never sent them.

import { applyRule, raiseGate } from "./cover.js";
import { offerSubmit } from "./forms.js";

export const gateEntry = { applyRule, raiseGate, offerSubmit };
