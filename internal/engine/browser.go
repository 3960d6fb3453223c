package engine

import (
	"context"
	"errors"
	"slices"

	"safari/internal/browser"
	"safari/internal/download"
	"safari/internal/fault"
	"safari/internal/session"
	"safari/internal/timing"
)

// Browser is what a handler may ask of the browser as a whole. Its methods on
// tabs are for actions that need at least command.ASession.
type Browser struct {
	call    *Call
	adapter browser.Adapter
}

// capability returns the adapter as T, or says that it cannot do that.
func capability[T any](b *Browser, what string) (T, error) {
	able, ok := b.adapter.(T)
	if !ok {
		return able, fault.New(fault.Unsupported, "the %s browser has no %s", b.call.Options.Browser, what).With(fault.None)
	}
	return able, nil
}

// shared reports whether other sessions can reach the same tabs. A browser that
// we start belongs to one session.
func (b *Browser) shared() bool {
	_, started := b.adapter.(browser.Quitter)
	return !started
}

// Doctor checks what the browser needs.
func (b *Browser) Doctor() []browser.Check {
	ctx, cancel := b.call.Within(timing.Prompt)
	defer cancel()
	return b.adapter.Doctor(ctx)
}

// SelfTest checks our assumptions against the browser.
func (b *Browser) SelfTest() ([]browser.Check, error) {
	tester, err := capability[browser.SelfTester](b, "self-test; it is for Safari")
	if err != nil {
		return nil, err
	}
	ctx, cancel := b.call.Within(timing.SelfTest)
	defer cancel()
	return tester.SelfTest(ctx)
}

// Windows lists the browser's windows, front first.
func (b *Browser) Windows() ([]browser.Window, error) {
	lister, err := capability[browser.WindowLister](b, "windows on a Mac's screen")
	if err != nil {
		return nil, err
	}
	ctx, cancel := b.call.Within(timing.Load)
	defer cancel()
	windows, err := lister.Windows(ctx)
	if err == nil {
		err = b.call.Judge.ConcealWindows(windows, func() ([]browser.Listing, error) { return b.adapter.Tabs(ctx, nil) })
	}
	return windows, err
}

// Quit closes what the session opened, stops what it started, and says how many
// tabs it closed.
func (b *Browser) Quit() (closed int, err error) {
	c := b.call
	outermost := c
	for outermost.parent != nil {
		outermost = outermost.parent
	}
	// First in the list, so that it runs after all that may still use the adapter.
	outermost.deferred = slices.Insert(outermost.deferred, 0, c.runner.Close)

	download.SweepParts()
	owned := slices.DeleteFunc(slices.Clone(c.Session.Tabs), func(tab *session.Tab) bool { return !tab.Owned })
	if quitter, ok := b.adapter.(browser.Quitter); ok {
		ctx, cancel := context.WithTimeout(c.Ctx, timing.Load)
		defer cancel()
		if err := quitter.Quit(ctx); err != nil {
			return 0, err
		}
		c.Session.Forget(func(*session.Tab) bool { return true })
		c.Session.HasLogins = false
		b.sweepDownloads()
		return len(owned), nil
	}
	for _, tab := range slices.Backward(owned) {
		switch failure := b.close(tab); {
		case failure == nil:
			closed++
		case fault.Is(failure, fault.Stale, fault.NotRunning):
			tab.Owned = false // a tab that is gone, or cannot be proved ours, is not ours to close
		default:
			err = errors.Join(err, failure)
		}
	}
	c.Session.Forget(func(tab *session.Tab) bool { return !tab.Owned })
	return closed, err
}

func (b *Browser) close(tab *session.Tab) error {
	if err := b.lockTab(tab.Document); err != nil {
		return err
	}
	ctx, cancel := b.call.Within(timing.Load)
	defer cancel()
	if err := b.adapter.Close(ctx, &tab.Tab); err != nil {
		return err
	}
	b.call.Judge.Closed(tab)
	b.call.Session.Forget(func(other *session.Tab) bool { return other == tab })
	return nil
}
