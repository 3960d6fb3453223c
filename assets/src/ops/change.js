// Following a change that is under way.

import { abandon, recall, settle } from "../change/change.js";
import { followDialog } from "../gate/dialogs.js";

/** @import { Operations } from "../core/request.js" */

/** @type {Operations} */
export const operations = {
  recall: ({ id }) => recall(id),

  settle: ({ id, inputsSent }, request) => {
    if (!id) followDialog(request); // only the answer to a dialog names no change
    return settle(request, id, inputsSent);
  },

  abandon: ({ id }, request) => abandon(request, id),
};
