package safari

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

var (
	//go:embed selftest.html
	selftestPage string
	//go:embed selftest.js
	selftestSteps string
)

// maxLeftovers bounds the tabs that cleaning up closes.
const maxLeftovers = 16

// trial is one run of the self-test. Its addresses all hold a random token, by
// which it finds its tabs again even when they run no script.
type trial struct {
	*adapter
	token       string
	site, other string // two origins on loopback
	tab         browser.Tab
	windows     []*handle // tabs in windows that it made
	checks      []browser.Check
	// asking is told when the page is about to raise its dialog.
	asking chan struct{}
	// posts counts the forms that were let go. The other two say that a form or a load arrived which was stopped.
	posts           atomic.Int32
	escaped, loaded atomic.Bool
}

// unmet is an assumption that does not hold, and inapplicable one that cannot be tested here.
type (
	unmet        string
	inapplicable struct{ error }
)

func (u unmet) Error() string { return string(u) }

func (a *adapter) SelfTest(ctx context.Context) (checks []browser.Check, err error) {
	before, err := a.list(ctx, columns{current: true})
	if err != nil {
		return nil, a.explain(err)
	}
	unlock, err := a.lock(ctx, screenLock)
	if err != nil {
		return nil, err
	}
	defer unlock()
	t := &trial{adapter: a, token: "selftest-" + newNonce(), asking: make(chan struct{}, 1)}
	for _, origin := range []*string{&t.site, &t.other} {
		stop, err := t.serve(origin)
		if err != nil {
			return nil, fault.New(fault.Network, "cannot serve the test pages on loopback: %v", err).With(fault.None)
		}
		defer stop()
	}
	err = t.run(ctx)
	t.check(context.WithoutCancel(ctx), "cleanup", func(ctx context.Context) (string, error) { return t.cleanUp(ctx, before) })
	return t.checks, a.explain(errors.Join(err, ctx.Err()))
}

func (t *trial) serve(origin *string) (stop func(), err error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	*origin = "http://" + listener.Addr().String()
	server := &http.Server{ReadHeaderTimeout: timing.CheckStep, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch {
		case strings.HasSuffix(r.URL.Path, "/asking"):
			select {
			case t.asking <- struct{}{}:
			default:
			}
		case strings.HasSuffix(r.URL.Path, "/strict"):
			w.Header().Set("Content-Security-Policy", "default-src 'none'")
		case strings.HasSuffix(r.URL.Path, "/redirect"):
			_ = pause(r.Context(), slowRedirect)
			http.Redirect(w, r, t.address(t.farSite(), "isolated"), http.StatusFound)
			return
		case strings.Contains(r.URL.Path, "/outgoing/"):
			t.noteOutgoing(path.Base(r.URL.Path))
			w.WriteHeader(http.StatusNoContent) // so the page stays
			return
		case strings.HasSuffix(r.URL.Path, "/moved-download"):
			http.Redirect(w, r, t.address(t.other, "download"), http.StatusFound)
			return
		case strings.HasSuffix(r.URL.Path, "/archive"):
			t.serveArchive(w)
			return
		case strings.HasSuffix(r.URL.Path, "/download"):
			w.Header().Set("Content-Type", "text/plain")
			w.Header().Set("Content-Disposition", "attachment; filename="+t.token+"-text.txt")
		case strings.HasSuffix(r.URL.Path, "/isolated"):
			w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		case strings.HasSuffix(r.URL.Path, "/trusted"):
			w.Header().Set("Content-Security-Policy", "require-trusted-types-for 'script'")
		}
		_, _ = io.WriteString(w, selftestPage)
	})}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}

func (t *trial) address(origin, name string) string { return origin + "/" + t.token + "/" + name }

// farSite is the other origin under another host name, which makes it another site.
func (t *trial) farSite() string { return strings.Replace(t.other, "127.0.0.1", "localhost", 1) }

// in runs work with tab as the trial's tab.
func (t *trial) in(tab *browser.Tab, work func() error) error {
	t.tab, *tab = *tab, t.tab
	defer func() { t.tab, *tab = *tab, t.tab }()
	return work()
}

// check records one assumption. test says what it saw when that holds.
func (t *trial) check(ctx context.Context, id string, test func(context.Context) (string, error)) bool {
	if ctx.Err() != nil {
		return false
	}
	seen, err := test(ctx)
	var skipped inapplicable
	switch {
	case err == nil:
		t.checks = append(t.checks, passed(id, "%s", seen))
	case errors.As(err, &skipped):
		t.checks = append(t.checks, untested(id, skipped.Error(), fault.From(skipped.error).Next))
	default:
		next := "on this Mac, " + effects[id] + "; paste this report into a bug report"
		t.checks = append(t.checks, browser.Check{ID: id, Status: browser.Failed, Seen: err.Error(), Next: next})
	}
	return err == nil
}

func expect(held bool, seen, otherwise string) (string, error) {
	if !held {
		return "", unmet(otherwise)
	}
	return seen, nil
}

// step runs one of selftest.js's steps in the trial's tab.
func (t *trial) step(ctx context.Context, name, text string) (string, error) {
	return t.stepIn(ctx, &t.tab, name, text, "")
}

func (t *trial) stepIn(ctx context.Context, tab *browser.Tab, name, text, private string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timing.CheckStep)
	defer cancel()
	spec, _ := json.Marshal(map[string]string{"name": name, "text": text}) // strings always marshal
	return t.Evaluate(ctx, tab, browser.Script{Function: selftestSteps, Spec: string(spec), Private: private})
}

// poll is eventually with a clock that runs only between looks, so that a busy
// Mac, on which each look is slow, does not fail a check.
func poll(ctx context.Context, within time.Duration, condition func() (bool, error)) (bool, error) {
	for ; ; within -= timing.SafariPause {
		if held, err := condition(); held || err != nil || within <= 0 {
			return held, err
		}
		if err := pause(ctx, timing.SafariPause); err != nil {
			return false, err
		}
	}
}

// await polls a step until it gives what is wanted, and returns the last it gave.
func (t *trial) await(ctx context.Context, within time.Duration, name, text string, wanted func(string) bool) (got string, err error) {
	_, err = poll(ctx, within, func() (bool, error) {
		var err error
		got, err = t.step(ctx, name, text)
		return wanted(got), err
	})
	return got, err
}

func (t *trial) awaitLoad(ctx context.Context, address string) error {
	t.tab.Navigating = true
	defer func() { t.tab.Navigating = false }()
	want := "complete " + address
	got, err := t.await(ctx, timing.CheckLoad, "ready", "", func(got string) bool { return got == want })
	if err == nil && got != want {
		return unmet("a test page did not load in time")
	}
	return err
}

// visit opens and selects another tab, so that script in the background is not
// tested again, and runs test with that as the trial's tab.
func (t *trial) visit(ctx context.Context, address string, test func() (string, error)) (seen string, err error) {
	h, _, err := t.open(ctx, address, browser.Placement{}, unrecorded)
	if err != nil {
		return "", err
	}
	err = t.in(new(h.tab()), func() error {
		if _, err = t.choose(ctx, h); err == nil {
			seen, err = test()
		}
		return err
	})
	return seen, err
}

// cleanUp limits each tab by itself, so that slow ones do not cost the others their turn.
func (t *trial) cleanUp(ctx context.Context, before layout) (string, error) {
	unlock, err := t.lock(ctx, tabsLock)
	if err != nil {
		return "", err
	}
	defer unlock()
	filtered := true
	next := func() (done bool, err error) {
		ctx, cancel := context.WithTimeout(ctx, timing.CheckStep)
		defer cancel()
		all, err := t.list(ctx, columns{})
		if err != nil {
			return true, err
		}
		at, found := t.leftover(all)
		if !found {
			for _, h := range t.windows {
				err = errors.Join(err, t.closeOwnWindow(ctx, h))
			}
			return true, errors.Join(err, t.reselect(ctx, before, all))
		}
		request := at.with(nil)
		if filtered {
			request["showing"] = all.url(at)
		}
		filtered = errorNumber(t.call(ctx, "close", request, nil)) == 0 && filtered
		return false, nil
	}
	for range maxLeftovers {
		if done, err := next(); done {
			return "its tabs are closed, and the user's is selected again", t.explain(err)
		}
	}
	return "", unmet("a test tab could not be closed; close it by hand")
}

func (t *trial) leftover(all layout) (place, bool) {
	for _, w := range all {
		if index := slices.IndexFunc(w.urls, func(address string) bool { return strings.Contains(address, t.token) }); index >= 0 {
			return place{w.id, index}, true
		}
	}
	return place{}, false
}

func (t *trial) reselect(ctx context.Context, before, after layout) error {
	host := slices.IndexFunc(before, func(w window) bool { return len(w.urls) > 0 })
	if host < 0 || before[host].current < 0 {
		return nil
	}
	theirs := place{before[host].id, before[host].current}
	if !after.has(theirs) {
		return nil
	}
	return t.call(ctx, "select", theirs.with(nil), nil)
}
