package page

import (
	"context"
	"errors"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

// poller spaces out attempts until a deadline.
type poller struct {
	deadline time.Time
	pause    time.Duration
}

func pollFor(limit time.Duration) *poller {
	return &poller{deadline: time.Now().Add(limit), pause: timing.FirstPause}
}

// again waits for the next attempt, and reports whether there is one.
func (p *poller) again(ctx context.Context) bool {
	left := time.Until(p.deadline)
	if left <= 0 {
		return false
	}
	pause := min(p.pause, left)
	p.pause = min(p.pause*3/2, timing.LongestPause)
	return sleep(ctx, pause)
}

func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}

// isRetryable reports whether waiting could cure a refusal of the page's.
func isRetryable(err error) bool {
	return fault.Is(err, fault.NotFound, fault.Hidden, fault.Covered, fault.Disabled, fault.Readonly, fault.Assertion)
}

// read calls an operation that is safe to repeat, and decodes its value into
// out. It waits up to p.Timeout for a target that is not there or not ready.
func (p *Page) read(ctx context.Context, request Request, out any) error {
	return p.repeat(ctx, request, out, isRetryable)
}

// peek is read without the wait for a target.
func (p *Page) peek(ctx context.Context, request Request, out any) error {
	return p.repeat(ctx, request, out, func(error) bool { return false })
}

// await is read for a condition. It outlasts a page that is too busy to answer.
func (p *Page) await(ctx context.Context, request Request) error {
	return p.repeat(ctx, request, nil, func(err error) bool { return isRetryable(err) || fault.Is(err, fault.Timeout) })
}

func (p *Page) repeat(ctx context.Context, request Request, out any, worthWaiting func(error) bool) error {
	for poll := pollFor(p.Timeout); ; {
		err := p.send(ctx, newID(), request, out)
		if err == nil {
			return nil
		}
		if !errors.Is(err, errNoReply) && !worthWaiting(err) || !poll.again(ctx) {
			return fault.From(cause(ctx, err)).With(fault.None)
		}
	}
}

// cause prefers an interruption to the error that it cut short.
func cause(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return err
}
