package safari

import (
	"context"
	"errors"
	"slices"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

// maxProbes bounds how many tabs one search looks into.
const maxProbes = 16

// errChanging says that our tab is between documents, so ask again soon.
var errChanging = errors.New("the tab is between documents")

// search finds our tab when it is not simply where it was. It moves the handle
// there and returns the document, which the guard has yet to accept.
func (a *adapter) search(ctx context.Context, h *handle) (*facts, error) {
	all, err := a.list(ctx, columns{})
	if err != nil {
		return nil, err
	}
	for range maxRereads {
		seen, sure, err := a.probeAll(ctx, h, all)
		if err != nil {
			return nil, err
		}
		if sure != nil {
			h.moveTo(sure.at, all)
			h.Blocked = false
			return sure.page, nil
		}
		// Lesser evidence rests on places, so they must have held still.
		later, err := a.list(ctx, columns{current: true})
		if err != nil {
			return nil, err
		}
		if all.sameShape(later) {
			return a.decide(ctx, h, seen, later)
		}
		all = later
	}
	if h.loading() {
		return nil, errChanging
	}
	return nil, a.keptChanging()
}

// probeAll looks into each tab that could be ours, until one surely is.
func (a *adapter) probeAll(ctx context.Context, h *handle, all layout) (seen []candidate, sure *candidate, err error) {
	newcomers := h.newcomers(all)
	for _, at := range h.likelyPlaces(all, newcomers) {
		// With a good answer in our own place, only a rival is worth an event.
		settled := len(seen) > 0 && seen[0].at == h.place && h.layoutMatch(all) >= leftTabsUnchanged &&
			len(h.claimants(seen[:1], h.layoutMatch(all))) == 1
		if settled && originDigest(all.url(at)) != h.Origin {
			continue
		}
		s, err := a.lookFor(ctx, h, at, h.wait(at, all))
		if err != nil {
			return nil, nil, err
		}
		s.listed, s.newcomer = digestOf(all.url(at)), slices.Contains(newcomers, at) || at.Window != h.Window
		if s.page != nil && (h.onlyListed() && s.page.url == h.URL || h.recognises(s.page)) {
			return nil, &s, nil
		}
		if seen = append(seen, s); len(seen) == maxProbes || s.hung && at == h.place && h.matchesPlaceAndURL(all) {
			break
		}
	}
	return seen, nil, nil
}

// recognises reports that the document is one that we named.
func (h *handle) recognises(page *facts) bool {
	index := slices.Index(h.Nonces, page.nonce)
	return index > 0 || index == 0 && page.origin == h.Origin || h.unsaved(page.nonce) >= 0
}

// likelyPlaces lists the places worth a look, the likeliest first.
func (h *handle) likelyPlaces(all layout, newcomers []place) []place {
	alike := all.showing(h.URL)
	if h.onlyListed() {
		switch {
		case slices.Contains(alike, h.place):
			return []place{h.place}
		case len(alike) == 1 && !h.Duplicate:
			return alike
		}
		return nil
	}
	var places []place
	add := func(more ...place) {
		for _, at := range more {
			if !slices.Contains(places, at) {
				places = append(places, at)
			}
		}
	}
	if slices.Contains(newcomers, h.place) {
		add(h.place)
	}
	if h.bound() {
		add(alike...)
	}
	add(newcomers...)
	// Our tab may have gone to the address of a neighbour that has since closed.
	if h.bound() && all.has(h.place) {
		add(h.place)
	}
	return places
}

// wait is how long the tab at a place gets to answer a look. A heavy page keeps
// its thread for seconds as it loads, and that must not pass for a dialog.
func (h *handle) wait(at place, all layout) time.Duration {
	switch {
	case at != h.place:
		return timing.Probe
	case h.Blocked:
		return blockedWait
	case h.patient && (h.matchesPlaceAndURL(all) || h.loading() && h.layoutMatch(all) >= leftTabsUnchanged):
		return timing.OwnTabProbe
	}
	return timing.Probe
}

// look asks a tab for its facts, and changes nothing in it.
func (a *adapter) look(ctx context.Context, h *handle, at place) (candidate, error) {
	return a.lookFor(ctx, h, at, h.wait(at, nil))
}

func (a *adapter) lookFor(ctx context.Context, h *handle, at place, wait time.Duration) (candidate, error) {
	brief, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	page, err := a.guarded(brief, at, claim{Nonces: h.Nonces, greeting: a.greeting(h, at)}, nothing)
	switch {
	case err == nil, missing(err):
		return candidate{at: at, page: page}, nil
	case overdue(err) && ctx.Err() == nil:
		return candidate{at: at, hung: true}, nil
	case ctx.Err() != nil:
		return candidate{}, ctx.Err()
	}
	return candidate{}, err
}

func (a *adapter) decide(ctx context.Context, h *handle, seen []candidate, all layout) (*facts, error) {
	// Safari may list another address than script sees, as for a failed load.
	if h.onlyListed() && len(seen) == 1 && seen[0].page != nil && all.shows(seen[0].at, h.URL) {
		h.moveTo(seen[0].at, all)
		return seen[0].page, nil
	}
	for i, s := range seen {
		seen[i].selected = all.window(s.at.Window).current == s.at.Index
		seen[i].inFront = len(all) > 0 && all[0].id == s.at.Window
	}
	match := h.layoutMatch(all)
	claimants := h.claimants(seen, match)
	// An empty tab that the user has opened is not ours between two documents.
	unread := keep(seen, func(s candidate) bool {
		unnamed := !h.bound() && s.at == h.place && match >= leftTabsUnchanged
		if s.page != nil && s.at == h.place && h.OwnWindow == h.Window && h.opening() && s.page.loadStart < h.From {
			return true // the home page of our new window
		}
		return s.newcomer && (s.page == nil || s.page.kind == blankPage) && (unnamed || isWebAddress(all.url(s.at)))
	})
	here := keep(seen, func(s candidate) bool { return s.at == h.place && s.page == nil })
	if len(unread) > 0 && unread[0].at == h.place && h.loading() && match >= leftTabsUnchanged {
		// This is all that can be known of a page that opens a dialog as it loads.
		h.URL = digestOf(all.url(h.place))
		h.moveTo(h.place, all)
	}
	switch {
	case len(here) == 1 && h.matchesPlaceAndURL(all):
		return nil, a.whySilent(ctx, h, here[0])
	case len(claimants) == 1 && (claimants[0].at == h.place || !h.loading() || len(unread) == 0):
		h.moveTo(claimants[0].at, all)
		h.selected = claimants[0].selected
		if claimants[0].page.kind == errorPage {
			h.URL = claimants[0].listed
		}
		return claimants[0].page, nil
	case h.loading() && (len(claimants) > 1 || len(unread) > 0):
		return nil, errChanging
	}
	// Our tab may have moved and fallen silent at once.
	if moved := keep(unread, func(s candidate) bool { return s.page == nil && s.listed == h.URL }); len(moved) == 1 {
		return nil, fault.New(fault.Stale, "the session's tab is not where it was, and the tab that shows its address runs no script now, so it cannot be proved ours").
			Then("ask the user to select that tab and answer any dialog in it; or %s", findTheTab)
	}
	return nil, lost(len(claimants), len(all.showing(h.URL)))
}

func lost(claimants, alike int) *fault.Error {
	switch {
	case claimants > 1:
		return fault.New(fault.Stale, "%d tabs could each be the session's tab", claimants).Then(findTheTab)
	case alike > 0:
		return fault.New(fault.Stale, "the session's tab is gone; %d other tab(s) show its address, but none can be proved ours", alike).Then(findTheTab)
	}
	return fault.New(fault.Stale, "the session's tab was closed, or went where it cannot be proved ours").Then(findTheTab)
}

// whySilent explains a tab that looks like ours and gives no answer.
func (a *adapter) whySilent(ctx context.Context, h *handle, s candidate) error {
	if h.Blocked = s.hung; s.hung {
		return a.blocked()
	}
	if h.loading() {
		var loaded bool
		if err := a.call(ctx, "loaded", h.with(nil), &loaded); err != nil {
			return err
		}
		if !loaded || now() < h.From.plus(loadSlack) {
			return errChanging
		}
	}
	// A reply is also lost when the document changes under it, so look again.
	if again, err := a.look(ctx, h, h.place); err != nil {
		return err
	} else if again.page != nil {
		return errChanging
	}
	all, err := a.list(ctx, columns{current: true})
	if err != nil {
		return err
	}
	if all.window(h.Window).current != h.Index {
		return fault.New(fault.Hidden, "%s runs no script in this tab while it is in the background", a.name).
			Then("run `safari tab show`, which selects it").Advising("tab show")
	}
	return fault.New(fault.Unsupported, "%s runs no script in this tab; it does so on its own pages, such as the Start Page", a.name).
		Then("run `safari open URL --new-tab`, or `safari selftest` if this is an ordinary page").Advising("open --new-tab")
}
