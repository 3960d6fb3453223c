package webdriver

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"safari/internal/browser"
	"safari/internal/timing"
)

// session is one run of a browser.
type session struct {
	client
	// instance starts every handle, as a driver may reuse window names.
	instance string
	// life ends with the session, and with it any request still unanswered.
	life context.Context
	end  context.CancelFunc
	stop func(context.Context) error
	// driver is the process that we started, or nil for a remote one.
	driver *exec.Cmd
	// prepareWindow, if set, is called in each window when it is first current.
	prepareWindow func(context.Context)

	windows []*window // in the order that we first saw them
	current *window   // where the driver sends commands; nil when unsure
	// switches are those that hung. One that ends changes the current window.
	switches []*request
}

// window is a top-level browsing context, which callers know as a tab. Real
// tabs would not do: WebKit draws nothing in one that is behind another.
type window struct {
	name       string
	url, title string // as last seen, for when the window cannot be asked
	spare      bool   // blank, unlisted, and kept for the next Open
	claimed    bool   // given to a caller, so not a new popup
	prepared   bool
	unanswered *request
}

// newSession starts a browser. It also returns the capabilities granted.
func newSession(ctx context.Context, driver client, wanted object) (*session, object, error) {
	capabilities := object{}
	maps.Copy(capabilities, wanted)
	capabilities["pageLoadStrategy"] = "none"
	capabilities["unhandledPromptBehavior"] = "ignore"
	var created struct {
		SessionID    string
		Capabilities object
	}
	err := driver.do(ctx, http.MethodPost, "/session", object{"capabilities": object{"alwaysMatch": capabilities}}, &created)
	if err != nil {
		return nil, nil, err
	}
	driver.base += "/session/" + url.PathEscape(created.SessionID)
	s := &session{client: driver, instance: rand.Text()[:8]}
	s.life, s.end = context.WithCancel(context.Background())
	return s, created.Capabilities, nil
}

func (s *session) tab(w *window) browser.Tab {
	return browser.Tab{Handle: s.instance + ":" + w.name}
}

func (s *session) find(handle string) *window {
	name, ours := strings.CutPrefix(handle, s.instance+":")
	if at := slices.IndexFunc(s.windows, func(w *window) bool { return w.name == name }); ours && at >= 0 {
		return s.windows[at]
	}
	return nil
}

func (s *session) forget(gone *window) {
	s.windows = slices.DeleteFunc(s.windows, func(w *window) bool { return w == gone })
	if s.current == gone {
		s.current = nil
	}
}

// refresh learns of the windows that pages opened and closed.
func (s *session) refresh(ctx context.Context) error {
	var names []string
	if err := s.do(ctx, http.MethodGet, "/window/handles", nil, &names); err != nil {
		return err
	}
	for _, w := range slices.Clone(s.windows) {
		if !slices.Contains(names, w.name) {
			s.forget(w)
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(s.windows, func(w *window) bool { return w.name == name }) {
			s.windows = append(s.windows, &window{name: name})
		}
	}
	return nil
}

// strayed reports whether a switch that hung has ended since the last look.
func (s *session) strayed() bool {
	before := len(s.switches)
	s.switches = slices.DeleteFunc(s.switches, func(r *request) bool { return !r.pending() })
	if len(s.switches) == before {
		return false
	}
	s.current = nil
	return true
}

// enter makes w the current window.
//
// WebKit's driver answers only the current window's dialog, and a switch into
// a window with a dialog never ends. So we never leave a dialog behind.
func (s *session) enter(ctx context.Context, w *window) error {
	if s.strayed(); s.current == w {
		return nil
	}
	if s.current != nil {
		if dialog, _ := s.dialog(ctx); dialog.Open {
			return dialogElsewhere()
		}
	}
	if w.unanswered.pending() {
		if _ = s.await(ctx, w); w.unanswered.pending() {
			return unreachable(ctx)
		}
		s.strayed()
	}
	err := s.ask(ctx, w, "/window", object{"handle": w.name}, nil)
	switch {
	case err == nil:
		s.current = w
		if s.prepareWindow != nil && !w.prepared {
			w.prepared = true
			s.prepareWindow(ctx)
		}
	case errors.Is(err, ctx.Err()):
		s.switches = append(s.switches, w.unanswered)
		return unreachable(ctx)
	}
	return err
}

// dialog reads the current window's dialog.
func (s *session) dialog(ctx context.Context) (browser.Dialog, error) {
	var text string
	err := s.do(ctx, http.MethodGet, "/alert/text", nil, &text)
	if codeOf(err) == codeNoAlert {
		return browser.Dialog{}, nil
	}
	return browser.Dialog{Open: err == nil, Text: text}, err
}

// vacant returns a blank window that nobody holds, making one if need be.
func (s *session) vacant(ctx context.Context) (*window, error) {
	if at := slices.IndexFunc(s.windows, func(w *window) bool { return w.spare }); at >= 0 {
		return s.windows[at], nil
	}
	// The command needs a current window that is still open.
	if err := s.refresh(ctx); err != nil {
		return nil, err
	}
	s.strayed()
	for _, w := range s.windows {
		if s.current == nil && !w.unanswered.pending() {
			_ = s.enterBriefly(ctx, w)
		}
	}
	var created struct{ Handle string }
	if err := s.do(ctx, http.MethodPost, "/window/new", object{"type": "window"}, &created); err != nil {
		switch codeOf(err) {
		case codeAlertOpen:
			return nil, dialogElsewhere()
		case codeNoWindow:
			return nil, unreachable(ctx)
		}
		return nil, err
	}
	w := &window{name: created.Handle, spare: true, claimed: true}
	s.windows = append(s.windows, w)
	return w, nil
}

func (s *session) enterBriefly(ctx context.Context, w *window) error {
	ctx, cancel := context.WithTimeout(ctx, timing.WindowTitle)
	defer cancel()
	return s.enter(ctx, w)
}

// dead asks the driver whether the browser has gone. Silence is not death.
func (s *session) dead(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timing.DriverAnswer)
	defer cancel()
	return s.refresh(ctx) != nil && ctx.Err() == nil
}
