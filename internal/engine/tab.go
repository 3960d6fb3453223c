package engine

import (
	"context"
	"slices"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/consent"
	"safari/internal/download"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/session"
	"safari/internal/timing"
)

// Tab is the guarded tab: the page's typed operations, the session's record of
// the tab, and what only the browser can do to it. Nothing reaches the tab on
// another origin than --origin: the page checks it in the same evaluation as each
// operation, and the methods here ask requireOrigin first.
type Tab struct {
	Page  *page.Page
	State *session.Tab
	// Consent tells what the tab holds, and what a guarded action would do there.
	Consent *consent.Tab

	browser   *Browser
	changer   page.Changer // a change must pass Change
	downloads *download.Watch
}

func (b *Browser) tab(state *session.Tab, origin command.Origin) *Tab {
	c := b.call
	patience := timing.Answer
	switch {
	case c.Options.Timeout != 0:
		patience = max(c.Timeout, timing.LeastAnswer)
	case c.Action.WholePage:
		patience = timing.WholePageAnswer
	}
	settings := page.Config{
		Browser: b.adapter, Tab: &state.Tab, Log: c.Log,
		Owner: c.Session.Owner, Ours: state.Owned, NextRef: &c.Session.NextRef, Document: &state.Document, Parts: &state.Parts,
		Digests: (*page.Digests)(&c.Session.Digests),
		Origin:  string(origin), HoldIndicator: c.sequence != nil && c.Action.ChangesPage(),
	}
	if b.shared() {
		settings.Lock = b.lockTab
	}
	tab := &Tab{State: state, Consent: c.Judge.Tab(state), browser: b}
	settings.Gate, settings.Posted = tab.Consent, state.Posted
	tab.Page, tab.changer = page.New(settings, c.Timeout, patience)
	tab.Consent.Page, tab.Consent.Dialog = tab.Page, tab.Dialog
	tab.watchDownloads()
	return tab
}

func (t *Tab) handle() *browser.Tab { return &t.State.Tab }

// requireOrigin checks --origin by the browser's own list, since a page that is
// hung or shows a dialog runs no script. A nil tab is on no origin.
func (b *Browser) requireOrigin(tab *Tab) error {
	want := b.call.Options.Origin
	if want == "" {
		return nil
	}
	listed, err := b.Tabs()
	if err != nil {
		return fault.From(err).With(fault.None)
	}
	if tab != nil && slices.ContainsFunc(listed, func(open ListedTab) bool { return open.ID == tab.State.ID && command.OriginOf(open.URL) == want }) {
		return nil
	}
	return fault.New(fault.Stale, "the tab is not on %s", want).Then("check where it is with `safari tabs`").With(fault.None)
}

// ask has the browser, not the page, do something to the tab.
func (t *Tab) ask(do func(context.Context) error) error {
	if err := t.browser.requireOrigin(t); err != nil {
		return err
	}
	ctx, cancel := t.browser.call.Within(timing.Load)
	defer cancel()
	return do(ctx)
}

// Choose makes the tab the one that the session's later commands work in.
func (t *Tab) Choose() error {
	return t.ask(func(context.Context) error { return t.browser.call.Session.Choose(t.State) })
}

// Show makes the tab the current one of its window.
func (t *Tab) Show() error {
	return t.ask(func(ctx context.Context) error { return t.browser.adapter.Show(ctx, t.handle()) })
}

// RequireOwned refuses a step that would lose the state of a tab that the user
// opened, unless the action is guarded.
func (t *Tab) RequireOwned(step string) error {
	if t.State.Owned || t.browser.call.Action.Kind == command.Guarded {
		return nil
	}
	return fault.New(fault.Guarded, "the user opened tab %s, and its unsaved state would be lost", t.State.ID).
		Then("with the user's consent, run `safari discard %s` in that tab", step)
}

// Close closes the tab, and forgets it.
func (t *Tab) Close() error {
	if err := t.RequireOwned("close"); err != nil {
		return err
	}
	if t.browser.call.Action.Kind == command.Guarded {
		if err := t.admitListed(page.Acting); err != nil {
			return err
		}
	}
	if len(t.browser.call.Judge.Grants()) > 0 { // the log must have what they let out late
		_, _ = t.glance()
	}
	return t.ask(func(context.Context) error { return t.browser.close(t.State) })
}

// Dialog returns the state of the tab's alert, confirm or prompt.
func (t *Tab) Dialog() (dialog browser.Dialog, err error) {
	dialogs, err := capability[browser.DialogHandler](t.browser, "dialogs")
	if err == nil {
		err = t.admitListed(page.Describing)
	}
	if err != nil {
		return dialog, err
	}
	err = t.ask(func(ctx context.Context) error {
		dialog, err = dialogs.Dialog(ctx, t.handle())
		return err
	})
	return dialog, err
}

// Answer answers the tab's dialog. Resume then follows what the page does.
func (t *Tab) Answer(answer browser.Answer) error {
	dialogs, err := capability[browser.DialogHandler](t.browser, "dialogs")
	if err == nil {
		err = t.admitListed(page.Acting)
	}
	if err != nil {
		return err
	}
	return t.ask(func(ctx context.Context) error { return dialogs.Answer(ctx, t.handle(), answer) })
}

// Camera takes a PNG of the tab's viewport.
type Camera func(browser.Viewport) ([]byte, error)

// Camera puts the tab on the screen until restore.
func (t *Tab) Camera() (camera Camera, restore func(), err error) {
	capturer, err := capability[browser.Capturer](t.browser, "screenshots")
	if err != nil {
		return nil, nil, err
	}
	c := t.browser.call
	if restore, err = t.stage(false); err != nil {
		return nil, nil, err
	}
	return func(viewport browser.Viewport) ([]byte, error) {
		ctx, cancel := c.Within(timing.Load)
		defer cancel()
		png, err := capturer.Capture(ctx, t.handle(), viewport)
		if err == nil && c.Judge.DeniesAnySite() { // the tab may have moved to one meanwhile
			_, _, err = t.Page.Describe(ctx)
		}
		return png, err
	}, restore, nil
}

// stage puts the tab on the screen, where the browser shares it with the user.
func (t *Tab) stage(focus bool) (restore func(), err error) {
	stager, ok := t.browser.adapter.(browser.Stager)
	if !ok {
		return func() {}, nil
	}
	var putBack func() error
	err = t.ask(func(ctx context.Context) error {
		putBack, err = stager.Stage(ctx, t.handle(), focus)
		return err
	})
	if err != nil {
		return nil, fault.From(err).With(fault.None)
	}
	return func() {
		if err := putBack(); err != nil {
			t.browser.call.Warn("the user's tab or app could not be put back in front: %v", err)
		}
	}, nil
}
