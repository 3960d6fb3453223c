package sim

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"safari/internal/browser"
	"safari/internal/browser/webdriver"
	"safari/internal/fault"
)

const (
	blankURL = "about:blank"
	// engineWait bounds starting WebKit and opening a window in it.
	engineWait = 60 * time.Second
	// closeWait bounds closing a window; one that is stuck stays until the reset.
	closeWait = 3 * time.Second
	// barWait lets the bar of downloads slide in.
	barWait = 500 * time.Millisecond
	// syncWait is how long a property read waits for a busy WebKit before it
	// answers from memory, since in Safari such reads never wait for a page.
	syncWait = 400 * time.Millisecond
)

// engine is one WebKit. Its driver cannot leave a window that has a dialog, so
// until that is answered its other tabs wait, and new tabs go to another engine.
type engine struct {
	adapter webKit
	turn    chan struct{}
	closed  []browser.Tab // gone from the model, and not yet from WebKit

	driver  *exec.Cmd
	display *display
	uses    int
	adopted []int // the web processes that are some tab's
	stopped []int
}

type webKit interface {
	browser.Adapter
	browser.Quitter
	browser.Capturer
	browser.Sizer
	browser.Inputter
	browser.DialogHandler
	Driver() *exec.Cmd
}

// drive runs work with the engine to itself. Work holds the model's mutex, and
// lets go of it around each call to WebKit.
func (m *mac) drive(ctx context.Context, e *engine, work func() error) error {
	var err error
	m.unlocked(func() {
		select {
		case e.turn <- struct{}{}:
		case <-ctx.Done():
			err = ctx.Err()
		}
	})
	if err != nil {
		return err
	}
	e.resume(slices.Clone(e.stopped))
	m.redraw()
	defer func() {
		<-e.turn
		m.suspendSoon(e)
	}()
	return work()
}

// use is drive for work that does not touch the model.
func (m *mac) use(ctx context.Context, e *engine, work func() error) error {
	return m.drive(ctx, e, func() (err error) {
		m.unlocked(func() { err = work() })
		return err
	})
}

func (m *mac) blocked(e *engine) bool {
	return slices.ContainsFunc(m.tabs(), func(t *tab) bool { return t.engine == e && t.dialog != nil && !t.dialog.modelled })
}

// load starts loading an address in the tab. Like Safari, it returns at once.
func (m *mac) load(t *tab, address string) error {
	ctx, cancel := context.WithTimeout(context.Background(), engineWait)
	defer cancel()
	if m.lastLoaded = t; t.engine != nil {
		t.asked, t.view.loaded = address, false
		m.await(ctx, func() bool { return !m.blocked(t.engine) })
		if t.view.disguised && !strings.Contains(address, "#") {
			t.view.disguised = false
			m.peek(t, `""`)
		}
		page := t.page
		return m.use(ctx, t.engine, func() error { return t.engine.adapter.Navigate(ctx, &page, address) })
	}
	t.url, t.asked = blankURL, address
	for index := 0; ; index++ {
		if index == len(m.engines) {
			adapter, err := webdriver.WebKitWith(m.webKitOptions(), m.features)
			if err != nil {
				return err
			}
			m.engines = append(m.engines, &engine{adapter: adapter.(webKit), turn: make(chan struct{}, 1)})
		}
		e := m.engines[index]
		if err := m.drive(ctx, e, func() error { return m.open(ctx, e, t, address) }); !fault.Is(err, fault.DialogOpen) {
			return err
		}
	}
}

// open gives the tab a window, which is shown or hidden before its page loads.
func (m *mac) open(ctx context.Context, e *engine, t *tab, address string) (err error) {
	var page browser.Tab
	if m.unlocked(func() { page, err = e.adapter.Open(ctx, blankURL) }); err != nil {
		return err
	}
	if driver := e.adapter.Driver(); driver != e.driver {
		if e.display, err = connectDisplay(driver); err != nil {
			return err
		}
		e.driver = driver
	}
	t.engine, t.page = e, page
	m.await(ctx, func() bool { m.redraw(); return t.view.window != 0 || m.windowOf(t) == nil })
	if m.windowOf(t) == nil {
		if t.view.window == 0 {
			e.display.claim()
		}
		e.closed = append(e.closed, page)
		return nil
	}
	if err := m.fit(ctx, t, false); err != nil {
		return err
	}
	// WebKit keeps its first, blank page in the history unless the load replaces it.
	// That page's own load may still be on its way, and would cancel ours.
	const leaveBlank = `(address, hidden) => {
		if (location.href !== "about:blank" || document.body?.textContent || document.leaving) return "left";
		if (!document.settled || String(document.hidden) !== hidden) return void (document.settled = true);
		if (!address) return "left";
		document.leaving = true;
		location.replace(address);
	}`
	script := browser.Script{Function: leaveBlank}
	if address != blankURL && (t.pushed || m.on.is("user-tab-history=1")) {
		script.Spec = address
	}
	for state := ""; err == nil && state != "left"; {
		script.Private = strconv.FormatBool(!t.view.mapped)
		m.unlocked(func() { state, err = e.adapter.Evaluate(ctx, &page, script) })
	}
	e.adoptProcesses(t)
	if err == nil && script.Spec == "" && address != blankURL {
		m.unlocked(func() { err = e.adapter.Navigate(ctx, &page, address) })
	}
	if fault.Is(err, fault.DialogOpen, fault.Stale) { // the page has arrived
		return nil
	}
	return err
}

// grow changes the size of a window, and of the pages in it.
func (m *mac) grow(w *window, width, height int) error {
	w.grown.Width, w.grown.Height = w.grown.Width+width, w.grown.Height+height
	ctx, cancel := context.WithTimeout(context.Background(), engineWait)
	defer cancel()
	for _, t := range slices.Clone(w.tabs) {
		if t.engine == nil || width == 0 && height == 0 {
			continue
		}
		if err := m.drive(ctx, t.engine, func() error { return m.fit(ctx, t, false) }); err != nil {
			return err
		}
	}
	return nil
}

// makeUpForBar gives back the room that WebKit's window takes for a bar of downloads, which Safari does not have.
// The window is laid out anew when it is shown.
func (m *mac) makeUpForBar(ctx context.Context, t *tab) {
	if v := &t.view; v.hasBar && !v.hidden {
		v.hasBar = false
		m.unlocked(func() { time.Sleep(barWait) })
		_ = m.fit(ctx, t, true) // the script that follows meets any failure
	}
}

// fit gives a tab's page its window's size. GTK lays out only a window that is mapped.
func (m *mac) fit(ctx context.Context, t *tab, resizes bool) (err error) {
	w, page := m.windowOf(t), t.page
	if w == nil {
		return nil
	}
	size, resizes := w.pageSize(), resizes || w.grown != browser.Size{}
	t.engine.display.show(t.view.window, true)
	m.unlocked(func() {
		const measure = `() => document.hidden ? "" : innerWidth + "x" + innerHeight`
		for seen, until := "", time.Now().Add(closeWait); err == nil && seen != size.String() && time.Now().Before(until); {
			if seen, err = t.engine.adapter.Evaluate(ctx, &page, browser.Script{Function: measure}); seen != "" && seen != size.String() && resizes {
				_, err = t.engine.adapter.Resize(ctx, &page, size)
			}
		}
	})
	t.engine.display.show(t.view.window, t.view.mapped)
	return err
}

// discard closes a tab.
func (m *mac) discard(t *tab) {
	m.remove(t)
	if t.engine != nil {
		t.engine.closed = append(t.engine.closed, t.page)
		m.closeDiscarded(t.engine)
	}
}

func (m *mac) closeDiscarded(e *engine) {
	for _, page := range slices.Clone(e.closed) {
		ctx, cancel := context.WithTimeout(context.Background(), closeWait)
		err := m.use(ctx, e, func() error { return e.adapter.Close(ctx, &page) })
		cancel()
		if err != nil && !fault.Is(err, fault.Stale) {
			return
		}
		e.closed = slices.DeleteFunc(e.closed, func(other browser.Tab) bool { return other.Handle == page.Handle })
	}
}

// closeAll keeps the first engine running, unless it is stuck.
func (m *mac) closeAll() {
	for _, e := range m.engines {
		m.sync(e, closeWait)
	}
	tabs := m.tabs()
	slices.SortStableFunc(tabs, func(a, b *tab) int { return count(b.dialog != nil) - count(a.dialog != nil) })
	for _, t := range tabs {
		if m.remove(t); t.engine != nil {
			t.engine.closed = append(t.engine.closed, t.page)
		}
	}
	for index, e := range slices.Clone(m.engines) {
		if index == 0 {
			m.closeDiscarded(e)
		}
		if index > 0 || len(e.closed) > 0 {
			m.quit(e)
		}
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (m *mac) quit(e *engine) {
	ctx, cancel := context.WithTimeout(context.Background(), engineWait)
	defer cancel()
	_ = m.use(ctx, e, func() error { return e.adapter.Quit(ctx) })
	e.closed = nil
}

// navigationFeature gives WebKitGTK the Navigation API.
const navigationFeature = "+NavigationAPI"

// applyFeatures closes every tab if WebKit must start again with other features.
func (m *mac) applyFeatures() {
	features := ""
	if m.on.is("navigation-api=yes") {
		features = navigationFeature
	}
	if features == m.features {
		return
	}
	if len(m.engines) > 0 {
		m.closeAll()
		m.quit(m.engines[0])
		m.add(m.newWindow(), &tab{}, 0, true)
	}
	m.engines, m.features = nil, features
}

func (m *mac) shutDown() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, e := range slices.Clone(m.engines) {
		m.quit(e)
	}
}

func (m *mac) syncAll(patience time.Duration) {
	for _, e := range slices.Clone(m.engines) {
		m.sync(e, patience)
	}
}

// sync learns what pages did by themselves: loads, titles, popups and closing.
func (m *mac) sync(e *engine, patience time.Duration) {
	waiting, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	_ = m.drive(waiting, e, func() (err error) {
		ctx, cancel := context.WithTimeout(context.Background(), closeWait)
		defer cancel()
		var listings []browser.Listing
		m.unlocked(func() { listings, err = e.adapter.Tabs(ctx, nil) })
		if err != nil {
			return err
		}
		ours := map[string]*tab{}
		for _, t := range m.tabs() {
			if t.engine == e {
				ours[t.page.Handle] = t
			}
		}
		for _, listing := range listings {
			t := ours[listing.Tab.Handle]
			delete(ours, listing.Tab.Handle)
			if t == nil && !slices.ContainsFunc(e.closed, func(page browser.Tab) bool { return page.Handle == listing.Tab.Handle }) {
				t = m.adoptPopup(e, listing.Tab)
			}
			if t != nil {
				t.saw(cmp.Or(listing.URL, blankURL), listing.Title)
			}
		}
		for _, gone := range ours {
			m.remove(gone)
		}
		m.redraw()
		return nil
	})
}

func (t *tab) saw(address, title string) {
	if address != t.url && address != blankURL && address != t.asked || address == t.asked && title != "" {
		t.asked = ""
	}
	t.url, t.title = address, title
}

// adoptPopup puts a popup next to its opener, as Safari does.
func (m *mac) adoptPopup(e *engine, page browser.Tab) *tab {
	popup := &tab{engine: e, page: page}
	e.adoptProcesses(popup)
	if w := m.windowOf(m.driven); w != nil {
		m.add(w, popup, slices.Index(w.tabs, m.driven)+1, w.current == m.driven)
	} else if len(m.windows) > 0 {
		m.add(m.windows[0], popup, len(m.windows[0].tabs), false)
	} else {
		m.add(m.newWindow(), popup, 0, true)
	}
	return popup
}

// noteDialog asks WebKit whether the tab has a dialog of its own.
func (m *mac) noteDialog(t *tab) {
	if t.engine == nil || t.dialog != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	page := t.page
	_ = m.drive(ctx, t.engine, func() (err error) {
		var found browser.Dialog
		m.unlocked(func() { found, err = t.engine.adapter.Dialog(ctx, &page) })
		if found.Open && t.dialog == nil {
			text, kind, _ := strings.Cut(found.Text, kindSeparator)
			t.dialog = &dialog{kind: cmp.Or(kind, "confirm"), text: text}
		}
		return err
	})
}

func (m *mac) answer(t *tab, accept bool) error {
	open, page := t.dialog, t.page
	if open == nil {
		return errors.New("the dialog has gone")
	}
	if open.modelled {
		t.dialog = nil
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), engineWait)
	defer cancel()
	reply := browser.Answer{Accept: accept}
	if open.entry != "" {
		reply.Text = &open.entry
	}
	return m.drive(ctx, t.engine, func() (err error) {
		m.unlocked(func() { err = t.engine.adapter.Answer(ctx, &page, reply) })
		t.dialog, m.driven = nil, t
		return err
	})
}
