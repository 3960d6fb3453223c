package page

import (
	"context"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

// abandon takes the watch and the indicator off the page after a change has
// failed midway, and returns that failure. A watch that stayed would cancel the
// user's own submits.
func (p *Page) abandon(ctx context.Context, id string, err error) error {
	failure, limit := fault.From(err), timing.Cleanup
	switch failure.Code {
	case fault.DialogOpen:
		return err // the change goes on once the dialog is answered
	case fault.Interrupted:
		failure = failure.With(fault.Unknown)
	case fault.Timeout:
		limit = timing.SilentCleanup
	}
	if p.tidy(ctx, id, limit) != nil {
		return failure.Then("%s; the indicator could not be removed, and goes by itself within a minute", failure.Next)
	}
	return failure
}

// Tidy ends whatever change the session has left on the page, and takes the
// indicator down. It works after ctx has ended.
func (c Changer) Tidy(ctx context.Context) error { return c.page.tidy(ctx, "", timing.Cleanup) }

func (p *Page) tidy(ctx context.Context, id string, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	err := p.send(ctx, newID(), Request{Op: "abandon", Args: Args{"id": id}, purpose: Following}, nil)
	if fault.Is(err, fault.Stale, fault.Crashed, fault.NotRunning) {
		return nil // what was on the page went with it
	}
	return err
}
