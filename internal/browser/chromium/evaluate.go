package chromium

import (
	"context"
	"errors"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

func (a *adapter) Evaluate(ctx context.Context, tab *browser.Tab, script browser.Script) (string, error) {
	p, err := a.page(ctx, tab)
	if err != nil {
		return "", err
	}
	var outcome struct {
		Result           struct{ Value any }
		ExceptionDetails *struct{}
	}
	err = a.instance.ask(ctx, p, tab.Navigating, command{"Runtime.evaluate", object{
		"expression":                  script.Expression(),
		"returnByValue":               true,
		"userGesture":                 true, // so that popups open
		"allowUnsafeEvalBlockedByCSP": false,
	}}, &outcome)
	if _, lostDocument := errors.AsType[*refusal](err); lostDocument || errors.Is(err, errLeaving) {
		return "", nil
	}
	if err != nil || outcome.ExceptionDetails != nil {
		return "", a.explain(ctx, err, fault.Unknown)
	}
	text, _ := outcome.Result.Value.(string)
	return text, nil
}

var errLeaving = errors.New("the page is waiting for its next document")

// command is one that a page must answer.
type command struct {
	method string
	params object
}

// ask sends a command once the page is free, since behind a busy script or a
// load it would run after its caller had given up. An impatient caller gets
// errLeaving rather than wait out a slow server.
func (in *instance) ask(ctx context.Context, p *page, impatient bool, c command, result any) error {
	if before := in.state(p); before.leaving {
		// No event marks a load that ends with no document, such as a download,
		// while the old page is still loading. A reply to this does.
		in.send(p.session, "Runtime.getIsolateId", nil, func(message) {
			in.update(func() { p.leaving = p.leaving && p.loads != before.loads })
		})
	}
	free := func() bool { return p.unanswered == 0 && !p.leaving && !p.blocked() }
	if err := in.await(ctx, p, impatient, free); err != nil {
		if ctx.Err() != nil {
			return in.silence(ctx, p).With(fault.None)
		}
		return err
	}
	var reply *message
	in.update(func() { p.unanswered++ })
	in.send(p.session, c.method, c.params, func(m message) {
		in.update(func() { reply = &m; p.unanswered-- })
	})
	err := in.await(ctx, p, impatient, func() bool { return reply != nil })
	if failure, known := errors.AsType[*fault.Error](err); known {
		return failure.With(fault.Unknown)
	}
	switch {
	case err == nil:
		return reply.decode(result)
	case ctx.Err() != nil:
		return in.silence(ctx, p).With(fault.Unknown)
	}
	return err
}

// await waits for a condition, and gives up at once on a blocked page.
func (in *instance) await(ctx context.Context, p *page, impatient bool, condition func() bool) error {
	var outcome error
	overdue := false
	if impatient {
		defer time.AfterFunc(timing.ChromiumCommit, func() { in.update(func() { overdue = true }) }).Stop()
	}
	err := in.until(ctx, func() bool {
		switch {
		case condition():
		case p.blocked():
			outcome = p.obstacle()
		case overdue && p.leaving:
			outcome = errLeaving
		default:
			return false
		}
		return true
	})
	if err != nil {
		return err
	}
	return outcome
}

// silence gives the likeliest reason that the page had not answered when ctx
// ended.
func (in *instance) silence(ctx context.Context, p *page) *fault.Error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	// A popup and its opener can share one thread.
	related := func(other *page) bool { return other.opener == p.target || other.target == p.opener }
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return fault.From(ctx.Err())
	case p.leaving:
		return fault.New(fault.Timeout, "the tab is still waiting for the page that it is loading").
			Then("try again with a longer --timeout, open another address, or run `safari tab close`")
	case in.find(func(other *page) bool { return other.dialog.Open && related(other) }) != nil:
		return fault.New(fault.DialogOpen, "the tab waits for a dialog in its popup or its opener").
			Then("go to that tab (`safari tabs`, `safari tab use ID`), then answer its dialog or close it")
	}
	return browser.NoAnswer()
}
