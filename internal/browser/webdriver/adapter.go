// Package webdriver drives a browser over the W3C WebDriver protocol: WebKitGTK
// on a display of its own, or whatever answers at a given address.
package webdriver

import (
	"context"
	"net/http"
	"slices"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// maxDismissals is how many dialogs in a row Close dismisses.
const maxDismissals = 10

// adapter starts its browser at the first Open, and again after it has gone.
type adapter struct {
	start  func(context.Context) (*session, error)
	doctor func(context.Context) []browser.Check
	// downloads has no path for a remote browser.
	downloads browser.DownloadFolder
	session   *session
}

var _ interface {
	browser.Adapter
	browser.Quitter
	browser.Capturer
	browser.Inputter
	browser.DialogHandler
	browser.Downloader
} = (*adapter)(nil)

func (a *adapter) Doctor(ctx context.Context) []browser.Check { return a.doctor(ctx) }

func (a *adapter) Release() {}

func (a *adapter) DownloadFolder() browser.DownloadFolder { return a.downloads }

func (a *adapter) Quit(ctx context.Context) error {
	s := a.session
	if s == nil {
		return nil
	}
	a.session = nil
	s.end()
	return s.stop(ctx)
}

// enter makes the tab's window the current one.
func (a *adapter) enter(ctx context.Context, tab *browser.Tab) (*window, error) {
	if err := ctx.Err(); err != nil {
		return nil, fault.From(err).With(fault.None)
	}
	if a.session == nil {
		return nil, browser.TabGone()
	}
	w := a.session.find(tab.Handle)
	if w == nil {
		return nil, browser.TabGone()
	}
	return w, a.explain(ctx, w, a.session.enter(ctx, w), fault.None)
}

// enterIdle is enter for a command that the page must answer. Behind an
// unanswered one it would run late, after its caller had given up.
func (a *adapter) enterIdle(ctx context.Context, tab *browser.Tab) (*window, error) {
	w, err := a.enter(ctx, tab)
	if err != nil || !w.unanswered.pending() {
		return w, err
	}
	if err := a.session.await(ctx, w); w.unanswered.pending() && err != nil {
		return nil, fault.From(a.explain(ctx, w, err, fault.None)).With(fault.None)
	}
	return a.enter(ctx, tab)
}

func (a *adapter) Open(ctx context.Context, url string) (browser.Tab, error) {
	if a.session != nil && a.session.dead(ctx) {
		_ = a.Quit(ctx)
	}
	if a.session == nil {
		if err := a.launch(ctx); err != nil {
			return browser.Tab{}, err
		}
	}
	w, err := a.session.vacant(ctx)
	if err != nil {
		return browser.Tab{}, a.explain(ctx, nil, err, fault.None)
	}
	tab := a.session.tab(w)
	if err := a.Navigate(ctx, &tab, url); err != nil {
		w.spare = fault.From(err).Effect == fault.None
		return browser.Tab{}, err
	}
	w.spare = false
	return tab, nil
}

func (a *adapter) launch(ctx context.Context) error {
	s, err := a.start(ctx)
	if err != nil {
		return err
	}
	a.session = s
	if err := s.refresh(ctx); err != nil {
		err = a.explain(ctx, nil, err, fault.None)
		_ = a.Quit(ctx)
		return err
	}
	// More than one window is a browser in use, whose windows are not blank.
	for _, w := range s.windows {
		w.claimed, w.spare = true, len(s.windows) == 1
	}
	return nil
}

func (a *adapter) Navigate(ctx context.Context, tab *browser.Tab, url string) error {
	w, err := a.enter(ctx, tab)
	if err != nil {
		return err
	}
	err = a.session.do(ctx, http.MethodPost, "/url", object{"url": url}, nil)
	// chromedriver reports a failed load, which callers learn from the page.
	if err != nil && (codeOf(err) != codeUnknown || a.session.dead(ctx)) {
		return a.explain(ctx, w, err, fault.Unknown)
	}
	tab.Navigating = true
	w.url, w.title = url, ""
	return nil
}

func (a *adapter) Tabs(ctx context.Context, known []browser.Tab) ([]browser.Listing, error) {
	s := a.session
	if s == nil {
		return nil, nil
	}
	front := s.current
	// Some drivers answer nothing while a page is busy; then memory must do.
	brief, cancel := context.WithTimeout(ctx, timing.DriverAnswer)
	defer cancel()
	if err := s.refresh(brief); err == nil {
		s.glanceAtAll(ctx)
	} else if brief.Err() == nil || ctx.Err() != nil {
		if err = a.explain(ctx, nil, err, fault.None); fault.Is(err, fault.Crashed) {
			return nil, nil
		}
		return nil, err
	}
	var listings []browser.Listing
	for _, w := range s.windows {
		if w.spare {
			continue
		}
		tab := s.tab(w)
		at := slices.IndexFunc(known, func(k browser.Tab) bool { return k.Handle == tab.Handle })
		w.claimed = w.claimed || at != browser.Unknown
		listings = append(listings, browser.Listing{Tab: tab, Known: at, URL: w.url, Title: w.title, Front: w == front})
	}
	return listings, nil
}

// glanceAtAll reads the address and title of each window that can tell them,
// and comes back, so that a dialog of the tab in use stays within reach.
func (s *session) glanceAtAll(ctx context.Context) {
	home := s.current
	if home != nil && !s.glance(ctx, home) {
		return
	}
	for _, w := range s.windows {
		if w != home && !w.spare {
			s.glance(ctx, w)
		}
	}
	if home != nil {
		_ = s.enterBriefly(ctx, home)
	}
}

func (s *session) glance(ctx context.Context, w *window) bool {
	ctx, cancel := context.WithTimeout(ctx, timing.WindowTitle)
	defer cancel()
	if w.unanswered.pending() || s.enter(ctx, w) != nil {
		return false
	}
	_, err := s.run(ctx, w, `""`)
	return err == nil
}

// Popups takes every window that nobody holds, as WebDriver names no opener.
func (a *adapter) Popups(ctx context.Context, opener *browser.Tab, urls []string) ([]browser.Tab, error) {
	s := a.session
	if s == nil || s.find(opener.Handle) == nil {
		return nil, browser.TabGone()
	}
	var popups []browser.Tab
	for giveUp := time.Now().Add(timing.Popup); ; time.Sleep(timing.DriverPause) {
		if err := s.refresh(ctx); err != nil {
			if len(popups) > 0 {
				return popups, nil
			}
			return nil, a.explain(ctx, nil, err, fault.None)
		}
		for _, w := range s.windows {
			if !w.claimed {
				w.claimed = true
				popups = append(popups, browser.Tab{Handle: s.tab(w).Handle, Navigating: true})
			}
		}
		if len(popups) >= len(urls) || time.Now().After(giveUp) {
			return popups, nil
		}
	}
}

func (a *adapter) Show(ctx context.Context, tab *browser.Tab) error {
	_, err := a.enter(ctx, tab)
	return err
}

func (a *adapter) Close(ctx context.Context, tab *browser.Tab) error {
	w, err := a.enter(ctx, tab)
	if err != nil {
		return err
	}
	// The driver closes no window that has a dialog.
	for range maxDismissals {
		if err = a.session.close(ctx, w); codeOf(err) != codeAlertOpen && !fault.Is(err, fault.DialogOpen) {
			return a.explain(ctx, w, err, fault.Unknown)
		}
		_ = a.session.do(ctx, http.MethodPost, "/alert/dismiss", object{}, nil)
	}
	if len(a.session.windows) == 1 {
		return a.Quit(ctx)
	}
	return fault.New(fault.DialogOpen, "the tab raises one dialog after another, so WebDriver cannot close it").
		Then("run `safari quit`, which closes every tab").With(fault.Unknown)
}

// close closes w, the current window.
func (s *session) close(ctx context.Context, w *window) error {
	if err := s.refresh(ctx); err != nil {
		return err
	}
	if s.current != w {
		return browser.TabGone()
	}
	// A session ends with its last window.
	if len(s.windows) == 1 {
		if _, err := s.vacant(ctx); err != nil {
			return err
		}
	}
	if err := s.do(ctx, http.MethodDelete, "/window", nil, nil); err != nil {
		return err
	}
	s.current = nil
	for {
		if err := s.refresh(ctx); err != nil || !slices.Contains(s.windows, w) {
			return err
		}
		time.Sleep(timing.DriverPause)
	}
}
