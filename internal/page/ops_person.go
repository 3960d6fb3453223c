package page

import (
	"context"
	"errors"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

// Aim is what a guarded action is aimed at.
type Aim struct {
	Element string
	Write   // what `submit` on it would send now
}

// DescribeAim reads what the person needs to know of a target.
func (p *Page) DescribeAim(ctx context.Context, target Target) (aim Aim, err error) {
	err = p.read(ctx, Request{Op: "aim", Args: Args{"target": target}, purpose: Describing}, &aim)
	return aim, err
}

// Handoff is what the person is asked to do, and what shows that they have done it.
type Handoff struct {
	Message   string
	URL, Text string
}

// AwaitPerson shows the message in each document that the tab comes to, for up
// to p.Timeout. It gives "done", "url" or "text" for what ended the wait.
func (p *Page) AwaitPerson(ctx context.Context, handoff Handoff) (endedBy string, err error) {
	p.config.Tab.Navigating = true // the person may go anywhere
	p.Patience = min(p.Patience, timing.Answer)
	defer func() {
		// If this is lost, the page ends it by itself a few seconds later.
		_ = p.send(context.WithoutCancel(ctx), newID(), Request{Op: "handoff.end", purpose: Following}, nil)
	}()
	request := Request{Op: "handoff", Args: Args{"message": handoff.Message, "url": handoff.URL, "text": handoff.Text}, purpose: Following}
	for deadline := time.Now().Add(p.Timeout); ; {
		err := p.send(ctx, newID(), request, &endedBy)
		switch {
		case err == nil && (endedBy == "done" || endedBy == "url" || endedBy == "text"):
			return endedBy, nil
		// A sign-in may raise a dialog, or lead through a site that is closed to us.
		case err != nil && !errors.Is(err, errNoReply) && !fault.Is(err, fault.Timeout, fault.DialogOpen, fault.Denied, fault.Hidden):
			return "", cause(ctx, err)
		case time.Now().After(deadline) || !sleep(ctx, timing.LongestPause):
			return "", cause(ctx, fault.New(fault.Timeout, "the person had not finished after %s", p.Timeout).
				Then("ask the user whether they need more time, then run this again"))
		}
	}
}
