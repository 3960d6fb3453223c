// How long the page scripts wait for each thing, and why. Go has its own in internal/timing.

// Following a change.

/** The longest wait for the page to go quiet after a step. */
export const MAX_QUIET_WAIT_MS = 2000;
/** Timers up to this long count as part of the page's answer. */
export const MAX_FOLLOWED_TIMER_MS = 400;
/** In a recipe, where the next step would cut it off, a press's own timer counts up to this. */
export const MAX_LATE_TIMER_MS = 5000;
/** How long callbacks that schedule one another are followed. */
export const MAX_CHAIN_MS = 500;
/** Time for a response's body to be read and drawn. */
export const AFTER_RESPONSE_MS = 40;
/** An animation with longer to run is the page's state, like a toast's life, and not a passage to one. */
export const MAX_BRIEF_ANIMATION_MS = 1500;
/** A page that has been still for this long, which is more than a clock's tick, does not change by itself. */
export const STILL_MS = 1200;
/** Between two tries within a change: a little more than a frame. */
export const MOMENT_MS = 25;
/** How long a control that the page redraws may take to show its value. */
export const READ_BACK_MS = 300;
/** How long an editor may take to draw what was typed. */
export const EDITOR_REDRAW_MS = 200;
/** A page that has neither loaded nor changed for this long is idle. */
export const IDLE_AFTER_MS = 500;
/** A tab that closed itself at once would take our reply with it. */
export const CLOSE_DELAY_MS = 50;
/** How long a change's outcome is kept, for a command that has lost the reply. */
export const KEEP_OUTCOME_MS = 60000;
/** How long after a change a print() is put down to it, and how long after a person's input to them. */
export const PRINT_CAUSE_MS = 5000;

// Input.

/** The longest that a key or button stays down, or that two clicks lie apart. */
export const PRESS_MS = 30;
/** A quick person's press. A list of suggestions is often taken away 100 ms after its field is left. */
export const LEAVING_PRESS_MS = 50;
/** The longest press, while what the field has started goes on. A held button starts to repeat from about 300 ms. */
export const MAX_LEAVING_PRESS_MS = 280;
/** How long the system may take to deliver an input. */
export const NATIVE_DELIVERY_MS = 1000;
/** The longest wait after a move of a drag, for a page that does not rest. */
export const DRAG_MOVE_MS = 120;
/** The same where a library may wait for a hold or an animation. */
export const DRAG_HOLD_MS = 450;
/** The longest wait for a zone to answer the files' arrival, often with a layer that takes the drop. */
export const DROP_HOVER_MS = 150;
/** How long a caret, a list or a slider may go on moving after the action's timeout, which is for finding it. */
export const OVERTIME_MS = 6000;

// Reading.

/** How long a page that shows no sign of work gets to draw rows, or to load more. */
export const ROWS_IDLE_MS = 1500;
/** How long one that is working gets. */
export const ROWS_BUSY_MS = 10000;
/** A timer up to this long may be the one that brings more rows. */
export const MAX_LOAD_TIMER_MS = 4000;
/** That is so only if it was set this soon after our scrolling. */
export const AFTER_SCROLL_MS = 200;
/** A longer timer is no part of turning a page. */
export const MAX_TURN_TIMER_MS = 15000;
/** How long a view waits for the pictures and requests that scrolling to it began. */
export const VIEW_LOAD_MS = 2500;
/** Our copy of a response's stream keeps its connection open after the page has cancelled it, so it is read for no longer. */
export const BODY_READ_MS = 5000;
/** Reading a large page's text at every poll would slow the person's typing. */
export const HANDOFF_TEXT_EVERY_MS = 500;

// The gate.

/** How long an action stays a cause. A page may restart its polling in answer, and would then have that cause for ever. */
export const CAUSE_LASTS_MS = 15000;
/** A saved fetch that fails gives no sign, so it is given up after this long. */
export const SAVED_FETCH_ANSWER_MS = 30000;
/** A Request that has not reached our fetch by then is taken to have gone to a saved one. */
export const REQUEST_CLAIM_MS = 100;
/** The browser's clock for requests is not ours. */
export const CLOCK_SLACK_MS = 100;
/** The Navigation API tells of a load this soon after we have let it go. */
export const ANNOUNCED_WITHIN_MS = 2000;
/** With the Navigation API, the browser gathers a form's data a second time this soon after it was let go. */
export const GATHERED_AGAIN_MS = 2000;
/** Native input of ours can arrive this long after its change has given up on it. */
export const LATE_INPUT_MS = 5000;

// Waking a hidden page.

/** The pace of a 60 Hz display. */
export const FRAME_MS = 16;
/** The pace of an idle page, for what starts without a sign. */
export const IDLE_TICK_MS = 500;
/** A browser whose updates run has answered a new observer by then. */
export const OBSERVER_PROBE_MS = 60;
/** Our own tab stays awake for this long after a command. */
export const OUR_TAB_AWAKE_MS = 30000;
/** The user's tab, after a step of a change. It runs out only if the command has died. */
export const USERS_TAB_AWAKE_MS = 1500;
/** Short animations move in steps of this length, for the scripts that measure them. */
export const ANIMATION_STEP_MS = 32;
/** A longer animation is left alone until it has this much to run. */
export const SHORT_ANIMATION_MS = 2000;
/** A timer this late was slowed, so it belongs to a chain that began before we came. */
export const SLOWED_AFTER_MS = 50;
/** As browsers clamp a repeating timer. */
export const MIN_INTERVAL_MS = 4;
/** An interval whose own ticks stay away for this long was cleared by a function that the page had saved. */
export const CLEARED_AFTER_MS = 2000;

// Leases: what a command leaves in the page ends by itself this long after its last call, should the command die.

/** Short, since a change's watch would cancel the user's own submits. */
export const CHANGE_LEASE_MS = 3000;
/** Short, since the gate stands open during a handoff. */
export const HANDOFF_LEASE_MS = 5000;
/** Short, since the catcher would take the user's own downloads. */
export const OFFER_LEASE_MS = 5000;
/** For a PDF's changes of style and a transfer, between whose calls Go captures or writes. */
export const WORK_LEASE_MS = 30000;
/** Longer than a list's next page may take to load. */
export const PAGING_LEASE_MS = 40000;
/** Longer than most steps of a batch. */
export const INDICATOR_LEASE_MS = 60000;
