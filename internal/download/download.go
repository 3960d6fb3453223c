// Package download gets a file out of a site, with a tab's login. The page fetches
// it if it may, since then the status, the redirects and a cut can all be seen.
// Otherwise the browser saves it, and it is taken from the browser's folder.
// The steps are in fetch.go.
package download

import (
	"cmp"
	"context"
	"slices"
	"time"

	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/timing"
)

// Tab is the guarded tab that a file is asked from. It answers every question about the user's rules.
type Tab interface {
	Page() *page.Page
	// Document names the one that the tab last showed.
	Document() string
	// Change runs a change under the site's rule.
	Change(page.Change) error
	// AdmitRequest refuses an address that may not be asked for, and logs one that may. The page may have offered it.
	AdmitRequest(address string, offered bool) error
	// Saved logs the file.
	Saved(path string)
	// AdmitAnswer refuses what has come from a denied site.
	AdmitAnswer(address string) error
	DeniesAnySite() bool
	// OpenBeside starts to load an address in a new tab with the same logins.
	OpenBeside(address string) (*SideTab, error)
}

// SideTab is a tab that was opened for a download.
type SideTab struct {
	Tab
	ID    string
	Close func() error
}

// Options are what a download takes from its command.
type Options struct {
	Watch    *Watch
	Wait     time.Duration // for the site to begin, or to go on
	Progress func(format string, args ...any)
	Warn     func(format string, args ...any)
}

// Download is the getting of one file.
type Download struct {
	Options
	ctx context.Context
	tab Tab

	effect   fault.Effect // of the steps so far
	released bool         // it began with a held write, which must not be asked for again
	deadline time.Time
	cleanUps []func()
}

// New asks nothing of the tab yet. The caller must Close the download.
func New(ctx context.Context, tab Tab, options Options) *Download {
	d := &Download{Options: options, ctx: ctx, tab: tab, effect: fault.None}
	d.extend()
	d.atClose(func() { tab.Page().EndFile(ctx) })
	return d
}

// Close ends the transfer, after which its File cannot be read.
func (d *Download) Close() {
	for _, cleanUp := range slices.Backward(d.cleanUps) {
		cleanUp()
	}
}

func (d *Download) atClose(cleanUp func()) { d.cleanUps = append(d.cleanUps, cleanUp) }

// extend gives the site its whole time again.
func (d *Download) extend() { d.deadline = time.Now().Add(d.Wait) }

// again waits a moment, and reports whether there is time for another look.
func (d *Download) again() bool {
	select {
	case <-d.ctx.Done():
		return false
	case <-time.After(timing.TransferPause):
		return time.Now().Before(d.deadline)
	}
}

func (d *Download) timedOut(failure *fault.Error) error { return cmp.Or(d.ctx.Err(), error(failure)) }

// failure says what has happened by now, unless a change has said more.
func (d *Download) failure(err error) error {
	if err == nil {
		return nil
	}
	failure := fault.From(err)
	if d.released && d.effect == fault.Done && fault.Is(err, fault.Network, fault.NotVerified) {
		failure = failure.Then("the held write has gone out; look at the page before asking for the file again")
	}
	if failure.Effect == "" || failure.Effect == fault.None {
		return failure.With(d.effect)
	}
	return failure
}
