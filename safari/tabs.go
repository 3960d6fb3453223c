package safari

import (
	"context"
	"slices"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// Tabs costs four events, and one more for each known tab that is bound: a URL
// and a place would let a twin pass for ours.
func (a *adapter) Tabs(ctx context.Context, known []browser.Tab) ([]browser.Listing, error) {
	all, err := a.list(ctx, columns{titles: true, current: true})
	if err != nil {
		return nil, a.explain(err)
	}
	owners, err := a.recognise(ctx, known, all)
	if err != nil {
		return nil, a.explain(err)
	}
	count := map[string]int{}
	for _, w := range all {
		for _, address := range w.urls {
			count[address]++
		}
	}
	listings := []browser.Listing{}
	for position, w := range all {
		for i, address := range w.urls {
			at := place{w.id, i}
			owner, taken := owners[at]
			if !taken {
				owner.index = browser.Unknown
			}
			if !taken || owner.handle.onlyListed() {
				owner.handle = &handle{place: at, URL: digestOf(address), Duplicate: count[address] > 1}
			}
			listings = append(listings, browser.Listing{
				Tab: owner.handle.tab(), Known: owner.index, URL: address, Title: w.titles[i],
				Front: position == 0 && i == w.current,
			})
		}
	}
	return listings, nil
}

type owner struct {
	index  int
	handle *handle
}

// recognise places the known tabs, those with the best evidence first.
func (a *adapter) recognise(ctx context.Context, known []browser.Tab, all layout) (map[place]owner, error) {
	owners := map[place]owner{}
	give := func(at place, o owner) bool {
		_, taken := owners[at]
		if !taken {
			owners[at] = o
		}
		return !taken
	}
	var listed []owner
	for index, tab := range known {
		h, err := readHandle(tab)
		if err != nil {
			continue // a damaged record is none of the tabs
		}
		if h.onlyListed() {
			listed = append(listed, owner{index, h})
			continue
		}
		there, err := a.confirm(ctx, h, all)
		if err != nil {
			return nil, err
		}
		if there {
			give(h.place, owner{index, h})
		}
	}
	listed = slices.DeleteFunc(listed, func(o owner) bool { return all.shows(o.handle.place, o.handle.URL) && give(o.handle.place, o) })
	if len(listed) == 0 {
		return owners, nil
	}
	showing := map[digest][]place{}
	for _, w := range all {
		for i, address := range w.row() {
			showing[address] = append(showing[address], place{w.id, i})
		}
	}
	for _, o := range listed {
		if alike := showing[o.handle.URL]; len(alike) == 1 && !o.handle.Duplicate {
			give(alike[0], o)
		}
	}
	return owners, nil
}

// confirm reports whether a tab of ours is still open, and moves its handle there.
func (a *adapter) confirm(ctx context.Context, h *handle, all layout) (bool, error) {
	s, err := a.look(ctx, h, h.place)
	if err == nil && s.page != nil && h.recognises(s.page) {
		h.moveTo(h.place, all)
		return true, nil
	}
	if err == nil && s.page == nil && h.matchesPlaceAndURL(all) {
		return true, nil
	}
	if err == nil {
		_, err = a.prove(ctx, h)
	}
	switch {
	case err == nil:
		return true, nil
	case ctx.Err() != nil:
		return false, ctx.Err()
	case fault.Is(err, fault.Stale):
		return false, nil
	}
	return h.matchesPlaceAndURL(all), nil // a listing works while script does not
}

func (a *adapter) Popups(ctx context.Context, opener *browser.Tab, urls []string) (tabs []browser.Tab, err error) {
	if len(urls) == 0 {
		return nil, nil
	}
	err = holding(opener, func(h *handle) error {
		var all layout
		var unread []candidate
		_, err := eventually(ctx, timing.SafariPopup, func() (bool, error) {
			var err error
			if all, err = a.list(ctx, columns{}); err != nil {
				return false, err
			}
			var found []browser.Tab
			found, unread, err = a.bindPopups(ctx, h, all, urls)
			tabs = append(tabs, found...)
			return len(tabs) >= len(urls), err
		})
		if err != nil {
			return a.explain(err)
		}
		for _, s := range unread[:min(len(unread), max(0, len(urls)-len(tabs)))] {
			popup := &handle{URL: s.listed, Empty: true, Opener: true}
			popup.noteRequest(all.url(s.at), h.since())
			popup.moveTo(s.at, all)
			tabs = append(tabs, popup.tab())
		}
		// As neighbours they are never reported again, and never taken for the opener.
		if s, err := a.look(ctx, h, h.place); err == nil && s.page != nil && h.recognises(s.page) {
			h.moveTo(h.place, all)
		}
		return nil
	})
	return tabs, err
}

// since is the earliest that this command can have made the page open a tab.
func (h *handle) since() instant {
	if h.From != 0 && h.Seen <= h.Until {
		return h.From
	}
	return h.Seen.plus(-loadSlack)
}

// bindPopups names the new documents that came from our page. It also lists
// new tabs that show a wanted address and cannot answer yet.
func (a *adapter) bindPopups(ctx context.Context, h *handle, all layout, urls []string) (tabs []browser.Tab, unread []candidate, err error) {
	wanted := func(at place) bool {
		return slices.ContainsFunc(urls, func(address string) bool { return all.shows(at, addressDigest(address)) })
	}
	likelyPlaces := h.newcomers(all)
	for position, w := range all {
		for i := range w.urls {
			// window.open with a size makes a window.
			alone := w.id != h.Window && len(w.urls) == 1 && position == 0
			if at := (place{w.id, i}); (alone || wanted(at)) && !slices.Contains(likelyPlaces, at) {
				likelyPlaces = append(likelyPlaces, at)
			}
		}
	}
	for _, at := range likelyPlaces[:min(len(likelyPlaces), maxProbes)] {
		s, err := a.look(ctx, h, at)
		if err != nil {
			return nil, nil, err
		}
		s.listed = digestOf(all.url(at))
		page := s.page
		switch {
		case at == h.place && (page == nil || !page.opener), page != nil && page.nonce != "":
			// The opener itself, or a tab that a session holds already.
		case page == nil || page.kind == blankPage && all.url(at) != "about:blank":
			if wanted(at) && page != nil && slices.Contains(h.newcomers(all), at) {
				unread = append(unread, s)
			}
		case page.loadStart >= h.since() && page.history <= 1 && (wanted(at) || page.kind == sitePage && page.referrer == h.Origin):
			sent := now()
			named, err := a.guarded(ctx, at, claim{Stamp: page.stamp}, nothing)
			if err == nil && named != nil && named.ours {
				popup := &handle{URL: s.listed, From: h.since(), Until: now()}
				popup.moveTo(at, all)
				popup.bind(named, sent)
				tabs = append(tabs, popup.tab())
			}
		}
	}
	return tabs, unread, nil
}
