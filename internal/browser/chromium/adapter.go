// Package chromium drives Chromium or Chrome over the DevTools protocol,
// through a pipe, so that no port is open.
package chromium

import (
	"context"
	"slices"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// adapter starts its browser at the first Open, and again after it has gone.
type adapter struct {
	options  browser.Options
	instance *instance
	front    string // the target last opened or shown
}

var _ interface {
	browser.Adapter
	browser.Quitter
	browser.Capturer
	browser.Inputter
	browser.DialogHandler
	browser.Downloader
} = (*adapter)(nil)

// New is Chromium or Chrome: the one in SAFARI_CHROMIUM, or the first found.
func New(options browser.Options) (browser.Adapter, error) {
	if err := checkProfileName(options.Profile); err != nil {
		return nil, err
	}
	return &adapter{options: options}, nil
}

func (a *adapter) Release() {}

func (a *adapter) DownloadFolder() browser.DownloadFolder { return a.options.DownloadFolder() }

func (a *adapter) Quit(ctx context.Context) error {
	if a.instance != nil {
		a.instance.stop(ctx)
		a.instance = nil
	}
	return nil
}

// page finds the tab's page. Target ids are random, so a handle from another
// run of the browser matches none.
func (a *adapter) page(ctx context.Context, tab *browser.Tab) (*page, error) {
	in := a.instance
	switch {
	case ctx.Err() != nil:
		return nil, fault.From(ctx.Err()).With(fault.None)
	case in == nil:
		return nil, browser.TabGone()
	case in.isClosed():
		return nil, a.explain(ctx, errDisconnected, fault.None)
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if p := in.find(func(p *page) bool { return p.target == tab.Handle }); p != nil {
		return p, nil
	}
	return nil, browser.TabGone()
}

func (a *adapter) Open(ctx context.Context, url string) (browser.Tab, error) {
	if a.instance != nil && a.instance.isClosed() {
		_ = a.Quit(ctx)
	}
	if a.instance == nil {
		var err error
		if a.instance, err = launch(ctx, a.options); err != nil {
			return browser.Tab{}, err
		}
	}
	in := a.instance
	// A window each, since only the front tab of a window is sure to be drawn.
	var created struct{ TargetID string }
	err := in.call(ctx, "", "Target.createTarget", object{"url": url, "newWindow": true}, &created)
	if err == nil {
		err = in.until(ctx, func() bool {
			p := in.find(func(p *page) bool { return p.target == created.TargetID })
			if p != nil {
				p.claimed = true
			}
			return p != nil
		})
	}
	if err != nil {
		return browser.Tab{}, a.explain(ctx, err, fault.Unknown)
	}
	a.front = created.TargetID
	return browser.Tab{Handle: created.TargetID, Navigating: true}, nil
}

func (a *adapter) Navigate(ctx context.Context, tab *browser.Tab, url string) error {
	p, err := a.page(ctx, tab)
	if err != nil {
		return err
	}
	in := a.instance
	// Navigating would dismiss it.
	before := in.state(p)
	if before.dialog.Open {
		return browser.DialogOpen()
	}
	// The reply comes with the commit, so it is enough that the load has begun.
	var reply *message
	in.update(func() { p.crashed = false })
	in.send(p.session, "Page.navigate", object{"url": url}, func(m message) {
		in.update(func() { reply = &m })
	})
	var refused error
	err = in.until(ctx, func() bool {
		if reply != nil {
			refused = reply.decode(nil)
		}
		return reply != nil || p.loads != before.loads || p.blocked()
	})
	tab.Navigating = true
	switch {
	case refused != nil:
		return fault.New(fault.Usage, "the browser refused the address: %v", refused).With(fault.None)
	case in.state(p).dialog.Open:
		return browser.DialogOpen().With(fault.Unknown)
	}
	return a.explain(ctx, err, fault.Unknown)
}

func (a *adapter) Tabs(ctx context.Context, known []browser.Tab) ([]browser.Listing, error) {
	in := a.instance
	if in == nil || in.isClosed() {
		return nil, nil
	}
	type target struct{ TargetID, URL, Title string }
	var found struct{ TargetInfos []target }
	if err := in.call(ctx, "", "Target.getTargets", nil, &found); err != nil {
		if err = a.explain(ctx, err, fault.None); fault.Is(err, fault.Crashed) {
			return nil, nil
		}
		return nil, err
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	var listings []browser.Listing
	for _, p := range in.pages {
		at := slices.IndexFunc(found.TargetInfos, func(t target) bool { return t.TargetID == p.target })
		if at < 0 {
			continue
		}
		listing := browser.Listing{
			Tab:   browser.Tab{Handle: p.target},
			Known: slices.IndexFunc(known, func(k browser.Tab) bool { return k.Handle == p.target }),
			URL:   found.TargetInfos[at].URL,
			Title: found.TargetInfos[at].Title,
			Front: p.target == a.front,
		}
		p.claimed = p.claimed || listing.Known != browser.Unknown
		listings = append(listings, listing)
	}
	return listings, nil
}

func (a *adapter) Popups(ctx context.Context, opener *browser.Tab, urls []string) ([]browser.Tab, error) {
	if _, err := a.page(ctx, opener); err != nil {
		return nil, err
	}
	in := a.instance
	ctx, cancel := context.WithTimeout(ctx, timing.Popup)
	defer cancel()
	var popups []browser.Tab
	_ = in.until(ctx, func() bool {
		for _, p := range in.pages {
			if p.opener == opener.Handle && !p.claimed {
				p.claimed = true
				popups = append(popups, browser.Tab{Handle: p.target, Navigating: true})
			}
		}
		return len(popups) >= len(urls)
	})
	return popups, nil
}

func (a *adapter) Show(ctx context.Context, tab *browser.Tab) error {
	p, err := a.page(ctx, tab)
	if err != nil {
		return err
	}
	a.front = p.target
	return a.explain(ctx, a.instance.call(ctx, "", "Target.activateTarget", object{"targetId": p.target}, nil), fault.Unknown)
}

func (a *adapter) Close(ctx context.Context, tab *browser.Tab) error {
	p, err := a.page(ctx, tab)
	if err != nil {
		return err
	}
	in := a.instance
	if err = in.call(ctx, "", "Target.closeTarget", object{"targetId": p.target}, nil); err == nil {
		err = in.until(ctx, func() bool { return p.closed })
	}
	if in.state(p).closed {
		return nil
	}
	return a.explain(ctx, err, fault.Unknown)
}
