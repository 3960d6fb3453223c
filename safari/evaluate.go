package safari

import (
	"context"
	"errors"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

func (a *adapter) Evaluate(ctx context.Context, tab *browser.Tab, script browser.Script) (result string, err error) {
	err = holding(tab, func(h *handle) error {
		h.patient, h.greets, h.presented = true, script.Arriving, a.presenting
		page, err := a.evaluate(ctx, h, script)
		if page != nil {
			result = page.result
		}
		return a.unlessBusy(ctx, h, err)
	})
	return result, err
}

// evaluate runs the script in our tab, at most once. With no facts and no
// error, its reply was empty or the tab is between documents.
func (a *adapter) evaluate(ctx context.Context, h *handle, script browser.Script) (*facts, error) {
	if err := ctx.Err(); err != nil {
		return nil, a.explain(err)
	}
	c, known := h.claim()
	for range maxRereads {
		if !known {
			found, err := a.search(ctx, h)
			switch {
			case errors.Is(err, errChanging) && h.loading():
				h.Until = now()
				return nil, nil
			case errors.Is(err, errChanging):
				continue
			case overdue(err):
				_, failure := a.diagnose(ctx, h, err)
				if h.loading() {
					h.Until = now()
				}
				return nil, failure.With(fault.None)
			case err != nil:
				return nil, a.explain(err)
			}
			c = claim{Stamp: found.stamp}
		}
		c.Name, c.Ticket, known = h.nonce(0), newNonce(), false
		c.greeting = a.greeting(h, h.place)
		sent := now()
		page, err := a.guarded(ctx, h.place, c, script)
		switch {
		case missing(err), page != nil && !page.ours:
			// It did not run.
		case page != nil:
			h.bind(page, sent)
			return page, nil
		case err == nil, errorNumber(err) == errThrown && a.permitted:
			if missed, err := a.afterSilence(ctx, h, c.Ticket, sent); !missed {
				return nil, err
			}
		case overdue(err):
			return nil, a.afterDeadline(ctx, h, c.Ticket, sent, err)
		default:
			h.noteUnansweredCall(sent)
			return nil, a.explainChange(err)
		}
	}
	if h.loading() {
		return nil, nil
	}
	return nil, a.keptChanging()
}

// afterSilence finds out what an empty reply meant. It reports a miss only when
// the call surely went to another tab, and so can be sent again.
func (a *adapter) afterSilence(ctx context.Context, h *handle, ticket string, sent instant) (missed bool, err error) {
	before := *h
	h.noteUnansweredCall(sent)
	if h.bound() {
		if s, err := a.look(ctx, h, h.place); err == nil && s.page != nil && h.recognises(s.page) {
			return false, nil
		}
	}
	// A tab that runs no script did not run ours, so its silence is no load.
	touched := *h
	*h = before
	found, err := a.search(ctx, h)
	if fault.Is(err, fault.Hidden, fault.Unsupported) {
		return false, a.explain(err)
	}
	h.From, h.Until = touched.From, touched.Until
	if fault.Is(err, fault.Stale) && h.Until != before.Until {
		h.navigating = true // a load is the usual reason for a lost reply
		found, err = a.search(ctx, h)
		h.navigating = before.navigating
	}
	switch {
	case errors.Is(err, errChanging):
		return false, nil
	case err != nil:
		return false, a.describe(err).With(fault.Unknown)
	}
	return before.missed(ticket, found, h.place), nil
}

// missed reports that a call sent to the handle's place surely went to another
// tab: our document is elsewhere, and has not seen the call's ticket.
func (h *handle) missed(ticket string, found *facts, at place) bool {
	same := h.bound() && found.nonce == h.Nonces[0] || h.onlyListed()
	return same && at != h.place && found.ticket != ticket
}

func (a *adapter) afterDeadline(ctx context.Context, h *handle, ticket string, sent instant, cause error) error {
	before := *h
	h.noteUnansweredCall(sent)
	found, failure := a.diagnose(ctx, h, cause)
	if found != nil && before.missed(ticket, found, h.place) {
		return fault.New(fault.Timeout, "our tab had moved, and the time went on waiting for the tab in its old place").
			Then("run the command again; our tab has been found").With(fault.None)
	}
	return failure.With(fault.Unknown)
}

// diagnose says why a deadline passed. Property reads still work while a dialog
// blocks script (PsychQuant/safari-browser, Tests/e2e-reference-form-edges.sh).
func (a *adapter) diagnose(ctx context.Context, h *handle, cause error) (*facts, *fault.Error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timing.Diagnosis)
	defer cancel()
	h.patient = false
	found, err := a.search(ctx, h)
	switch {
	case err == nil, errors.Is(err, errChanging):
		return found, fault.New(fault.Timeout, "the page did not answer in time")
	case overdue(err):
		// Several tabs that are blocked use up the allowance too.
		failure := a.describe(cause)
		return nil, failure.Then("%s; if Safari is well, ask the user to answer any dialog, or run `safari open URL --new-tab`", failure.Next)
	}
	return nil, a.describe(err)
}

// prove makes sure that the handle's place holds our tab, now.
func (a *adapter) prove(ctx context.Context, h *handle) (*facts, error) {
	navigating := h.navigating
	h.navigating = h.loading() // a proof starts no load
	defer func() { h.navigating = navigating }()
	var page *facts
	proved, err := eventually(ctx, loadSlack, func() (bool, error) {
		brief, cancel := context.WithTimeout(ctx, timing.Probe)
		defer cancel()
		var err error
		page, err = a.evaluate(brief, h, nothing)
		if fault.Is(err, fault.Timeout) && ctx.Err() == nil {
			page, err = a.evaluate(ctx, h, nothing) // it answers, only slowly
		}
		return page != nil, err
	})
	switch {
	case err != nil:
		return nil, a.describe(err).With(fault.None)
	case !proved:
		return nil, fault.New(fault.Timeout, "the tab is between two pages, so it cannot be proved ours yet").Then("try again").With(fault.None)
	}
	return page, nil
}
