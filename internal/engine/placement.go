package engine

import (
	"context"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/session"
)

// Destination says which tab Open may load its address in.
type Destination struct {
	NewTab bool
	// Window asks for a window of our own, or a new tab where every tab has one.
	Window bool
	// NeedsView asks for a window of our own only where tabs are hidden otherwise.
	NeedsView bool
	// Size, if set, is for the page. Where windows are the user's, it needs one of our own.
	Size browser.Size
}

func (b *Browser) placement(to Destination) browser.Placement {
	return browser.Placement{OwnWindow: to.Window || to.NeedsView || to.Size.Width > 0, Profile: b.call.Options.Profile, Width: to.Size.Width}
}

// reusable reports whether the tab is our own, and already where it is wanted.
func (b *Browser) reusable(tab *Tab, to Destination) bool {
	if tab == nil || !tab.State.Owned || to.NewTab {
		return false
	}
	placer, ok := b.adapter.(browser.Placer)
	if !ok {
		return !to.Window
	}
	is, want := placer.PlacementOf(*tab.handle()), b.placement(to)
	return (is.OwnWindow || !want.OwnWindow) && (want.Profile == "" || strings.EqualFold(is.Profile, want.Profile))
}

// openTab adds a new tab to the session. Where tabs outlive us it is saved before
// it is made, so that `quit` finds it even if this command is killed.
func (b *Browser) openTab(ctx context.Context, address string, where browser.Placement) (state *session.Tab, err error) {
	s := b.call.Session
	placer, ok := b.adapter.(browser.Placer)
	if !ok {
		opened, err := b.adapter.Open(ctx, address)
		if err != nil {
			return nil, err
		}
		return s.Add(opened, true), nil
	}
	opened, err := placer.OpenIn(ctx, address, where, func(planned browser.Tab) error {
		state = s.Add(planned, true)
		return s.Save()
	})
	if err != nil {
		if fault.From(err).Effect == fault.None {
			s.Forget(func(tab *session.Tab) bool { return tab == state })
		}
		return nil, err
	}
	state.Tab = opened
	return state, nil
}

// resize sets the size of the tab's page, if one is given.
func (t *Tab) resize(ctx context.Context, size browser.Size) error {
	if size.Width == 0 {
		return nil
	}
	sizer, err := capability[browser.Sizer](t.browser, "--size")
	if err != nil {
		return err
	}
	got, err := sizer.Resize(ctx, t.handle(), size)
	if err == nil && got != size {
		t.browser.call.Warn("the page is %s: its window would not make it %s", got, size)
	}
	return err
}

// Window names the window that Open put the tab in, or is "" in a browser whose
// windows are not the user's.
func (t *Tab) Window() string {
	placer, ok := t.browser.adapter.(browser.Placer)
	if !ok {
		return ""
	}
	where := placer.PlacementOf(*t.handle())
	switch {
	case where.OwnWindow && where.Profile != "":
		return where.Profile + " (our own)"
	case where.OwnWindow:
		return "our own"
	case where.Profile != "":
		return where.Profile
	}
	return "the user's"
}

// CaptureMayBeStale reports whether a picture from Camera was of a page that was out of view.
func (t *Tab) CaptureMayBeStale() bool {
	capturer, ok := t.browser.adapter.(browser.ScreenCapturer)
	return ok && capturer.CapturedHidden()
}
