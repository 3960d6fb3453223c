package conformance

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/safari"
	"safari/tests/internal/harness"
	"safari/tests/macsim/sim"
	"safari/tests/macsim/standin"
)

const (
	busyLooksLikeDialog    = "Safari cannot tell a busy page from a dialog; tests/e2e/mac checks what it does"
	dialogHoldsUpSimulator = "the simulator's one WebKit holds up its other tabs during a dialog, which Safari is not known to do"
)

func startMac(t *testing.T) browser.Factory {
	harness.NeedSimulator(t)
	self, err := os.Executable()
	require.NoError(t, err)
	mac, err := sim.Start(self)
	require.NoError(t, err)
	t.Cleanup(mac.Stop)
	return func(options browser.Options) (browser.Adapter, error) {
		adapter, err := safari.Browsers(standin.Mac(mac.Folder))["safari"](options)
		return impatient{adapter.(safariAdapter), sim.Dial(mac.Folder)}, err
	}
}

type safariAdapter interface {
	browser.Adapter
	browser.Stager
	browser.Capturer
	browser.Inputter
	browser.DialogHandler
}

// impatient ends a script's deadline once the Mac shows a dialog. On Safari a
// dialog shows only as a deadline that passes, and the checks' own are long.
type impatient struct {
	safariAdapter
	mac *sim.Client
}

func (i impatient) Evaluate(ctx context.Context, tab *browser.Tab, script browser.Script) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for time.Sleep(brief / 2); ctx.Err() == nil; time.Sleep(brief / 2) {
			if i.showsDialog() {
				cancel(context.DeadlineExceeded)
			}
		}
	}()
	return i.safariAdapter.Evaluate(byCause{ctx}, tab, script)
}

func (i impatient) showsDialog() bool {
	var state sim.State
	_ = i.mac.Control([]string{"state"}, &state)
	return slices.ContainsFunc(state.Windows, func(w sim.WindowState) bool {
		return slices.ContainsFunc(w.Tabs, func(tab sim.TabState) bool { return tab.Dialog })
	})
}

// byCause makes a cancelled context look like one whose deadline passed.
type byCause struct{ context.Context }

func (c byCause) Err() error { return context.Cause(c.Context) }
