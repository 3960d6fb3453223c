package engine

import (
	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/consent"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/timing"
)

// Open loads an address in the session's tab if that is our own and still there,
// or else in a new one. That tab becomes the call's Tab, which is nil if no load began.
func (b *Browser) Open(address command.Address, to Destination) (page.Document, error) {
	c := b.call
	if err := c.Judge.CheckLoad(string(address)); err != nil {
		return page.Document{}, err
	}
	from, loads, err := b.startLoad(address, to)
	if err != nil {
		if c.Tab != nil {
			c.Tab.State.Navigating, c.Tab = false, nil
		}
		return page.Document{}, err
	}
	if !loads {
		document, _, err := c.Tab.Page.Describe(c.Ctx)
		return document, err
	}
	document, err := c.Tab.Page.AwaitLoad(c.Ctx, from, c.Timeout, c.Timeout)
	if _, isShared := b.adapter.(browser.Placer); isShared && err == nil {
		// Only a page can tell how much of its window the bars take.
		ctx, cancel := c.Within(timing.Load)
		defer cancel()
		err = c.Tab.resize(ctx, to.Size)
	}
	return document, err
}

func (b *Browser) startLoad(address command.Address, to Destination) (from page.Departure, loads bool, err error) {
	c := b.call
	ctx, cancel := c.Within(timing.Prompt)
	defer cancel()
	if c.Options.Origin == command.OriginOf(string(address)) {
		c.Options.Origin = "" // going to the origin meets it; going elsewhere must start from it
	}
	err = b.Enter(c.Options.Tab)
	if err != nil && (c.Options.Tab != "" || !fault.Is(err, fault.NoTab)) {
		return from, false, err
	}
	if err := b.requireOrigin(c.Tab); err != nil {
		return from, false, err
	}
	var current *consent.Tab
	if c.Tab != nil {
		current = c.Tab.Consent
	}
	if err := c.Judge.CheckComposed(string(address), current); err != nil {
		return from, false, err
	}
	if tab := c.Tab; b.reusable(tab, to) {
		tab.Page.Timeout, tab.Page.Patience = timing.Target, min(tab.Page.Patience, timing.Answer)
		var document page.Document
		c.Judge.Leave(func() { document, from, err = tab.Page.DescribeBefore(c.Ctx, string(address)) })
		if err == nil {
			err = tab.resize(ctx, to.Size)
		}
		switch {
		case fault.Is(err, fault.Denied):
			// A denied page tells us nothing, so its leaving could not be told from a new denied page.
			defer func() { _ = b.close(tab.State) }() // last, as a browser may stop with its only tab
		case err == nil && document.There:
			return from, false, nil
		case err == nil:
			from.Moves = page.AnyMoves
			return from, true, b.adapter.Navigate(ctx, tab.handle(), string(address))
		case !fault.Is(err, fault.Stale, fault.Crashed, fault.Timeout):
			return from, false, err
		}
	}
	c.Judge.Leave(c.runner.tabLock.Release)
	from = page.Departure{}
	// A page may choose its layout once, so it must have its size before it loads.
	_, isShared := b.adapter.(browser.Placer)
	first := string(address)
	if to.Size.Width > 0 && !isShared {
		first = "about:blank"
	}
	state, err := b.openTab(ctx, first, b.placement(to))
	if err != nil {
		return from, false, err
	}
	// Saved now, so that `quit` finds the tab even if this command is killed.
	if err := c.Session.Choose(state); err != nil {
		_ = b.close(state)
		return from, false, fault.From(err).With(fault.Unknown) // the site may have been asked for the page
	}
	if err = b.enter(state); err == nil && first != string(address) {
		if err = c.Tab.resize(ctx, to.Size); err == nil {
			err = b.adapter.Navigate(ctx, c.Tab.handle(), string(address))
		}
	}
	return from, true, err
}
