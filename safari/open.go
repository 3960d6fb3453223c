package safari

import (
	"context"
	"slices"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

func (a *adapter) Open(ctx context.Context, url string) (browser.Tab, error) {
	return a.OpenIn(ctx, url, browser.Placement{}, unrecorded)
}

func unrecorded(browser.Tab) error { return nil }

func (a *adapter) OpenIn(ctx context.Context, url string, where browser.Placement, record func(browser.Tab) error) (browser.Tab, error) {
	h, _, err := a.open(ctx, url, where, record)
	if err != nil {
		return browser.Tab{}, err
	}
	return h.tab(), nil
}

// open also reports whether Safari selected the new tab, which open undoes.
func (a *adapter) open(ctx context.Context, url string, where browser.Placement, record func(browser.Tab) error) (h *handle, selected bool, err error) {
	if !a.permitted { // wait out a prompt before holding the lock
		if _, err := a.list(ctx, columns{}); err != nil {
			return nil, false, a.explain(err)
		}
	}
	unlock, err := a.lock(ctx, tabsLock)
	if err != nil {
		return nil, false, err
	}
	defer unlock()
	before, err := a.list(ctx, columns{current: true, profiles: true})
	if err != nil {
		return nil, false, a.explain(err)
	}
	host, err := a.windowFor(before, where)
	if err != nil {
		return nil, false, err
	}
	h = &handle{URL: addressDigest(url), Empty: true, Seed: newNonce(), Profile: host.profile, navigating: true, greets: true}
	newWindow := where.OwnWindow || len(host.urls) == 0
	if newWindow {
		if err := a.addWindow(ctx, h, before, host, where.Profile); err != nil {
			return nil, false, err
		}
		if where.OwnWindow {
			a.widen(ctx, h.Window, where.Width)
		}
	} else { // where the tab will probably be
		h.moveTo(place{host.id, len(host.urls)}, layout{{id: host.id, urls: append(slices.Clone(host.urls), url)}})
	}
	h.noteRequest(url, now())
	if err := record(h.tab()); err != nil {
		if newWindow {
			_ = a.call(ctx, "closeWindow", args{"window": h.Window}, nil)
		}
		return nil, false, fault.From(err).With(fault.None)
	}
	if !newWindow {
		selected, err = a.addTab(ctx, h, host, url)
	} else if err = a.call(ctx, "navigate", h.with(args{"url": url}), nil); err != nil {
		err = a.describe(err).With(fault.Unknown)
	}
	if err != nil {
		return nil, false, err
	}
	h.noteRequest(url, h.From)
	// Name its first document while no other session can move it. If that fails,
	// the caller's first Evaluate meets the same failure and reports it.
	if found, err := a.search(ctx, h); err == nil {
		if page, _ := a.guarded(ctx, h.place, claim{Stamp: found.stamp, Name: h.nonce(0)}, nothing); page != nil && page.ours {
			h.bind(page, h.Until)
		}
	}
	h.Until, h.Blocked = now(), false
	return h, selected, nil
}

func (a *adapter) addTab(ctx context.Context, h *handle, host window, url string) (selected bool, err error) {
	failure := a.call(ctx, "newTab", args{"window": host.id, "url": url}, nil)
	if failure != nil && errorNumber(failure) == 0 {
		return false, a.explainChange(failure)
	}
	a.greetQuickPage(ctx, h)
	// Safari may report a failure and make the tab all the same, so look.
	var after layout
	index := -1
	_, err = eventually(ctx, timing.SafariChange, func() (bool, error) {
		var err error
		after, err = a.list(ctx, columns{current: true})
		index = inserted(host.row(), after.window(host.id).row(), h.URL)
		return index >= 0 || failure != nil, err
	})
	switch {
	case err != nil:
		return false, a.describe(err).With(fault.Unknown)
	case index < 0 && failure != nil:
		return false, a.explainChange(failure)
	case index < 0:
		return false, fault.New(fault.NotVerified, "%s accepted a new tab, but it cannot be told among the window's tabs", a.name).
			Then(findTheTab).With(fault.Unknown)
	}
	h.moveTo(place{host.id, index}, after)
	if selected = after.window(host.id).current == index; selected && host.current >= 0 {
		theirs := host.current
		if index <= theirs {
			theirs++
		}
		if err := a.call(ctx, "select", place{host.id, theirs}.with(nil), nil); err != nil {
			a.options.Log.Warn().Int("number", errorNumber(err)).Msg("could not give the user's tab back")
		}
	}
	return selected, nil
}

// greetQuickPage looks without a pause for a page that comes at once, as from the
// cache, since the listings that follow would make us too late to wake it.
// Whatever goes wrong here, they show.
func (a *adapter) greetQuickPage(ctx context.Context, h *handle) {
	for until := time.Now().Add(timing.QuickLoad); time.Now().Before(until); {
		seen, err := a.lookFor(ctx, h, h.place, timing.Probe)
		if err != nil || seen.page == nil || seen.page.kind != blankPage {
			return
		}
	}
}

// inserted gives the index of the tab that we added, or -1.
func inserted(before, after []digest, want digest) int {
	var fresh []int
	for i, address := range after {
		if address == want {
			fresh = append(fresh, i)
		}
	}
	had := 0
	for _, address := range before {
		if address == want {
			had++
		}
	}
	if had == 0 && len(fresh) == 1 {
		return fresh[0]
	}
	if len(after) != len(before)+1 {
		return -1
	}
	// It has been redirected, shows no URL yet, or has a twin. Take the index
	// that leaves the other tabs most as they were; Safari is said to add last.
	agree := 0
	for i := range before {
		if before[i] == after[i] {
			agree++
		}
	}
	best, most := len(before), agree
	for i := len(before) - 1; i >= 0; i-- {
		if before[i] == after[i] {
			agree--
		}
		if before[i] == after[i+1] {
			agree++
		}
		if agree > most {
			best, most = i, agree
		}
	}
	return best
}
