package conformance

import (
	"context"
	"runtime"
	"testing"
	"time"

	"safari/cgwindow"
	"safari/internal/browser"
	"safari/safari"
	"safari/tests/internal/harness"
	"safari/tests/macsim/standin"
)

// useSafari is the subject of `make test-safari`: the Safari of the Mac that
// the tests run on, with nothing but what its user could do.
func useSafari(t *testing.T) browser.Factory {
	harness.Need(t, harness.Safari)
	mac := safari.Mac{
		System: runtime.GOOS, Osascript: "/usr/bin/osascript", Screencapture: "/usr/sbin/screencapture", WindowServer: cgwindow.System,
	}
	if folder := harness.SimulatedMac(); folder != "" {
		mac = standin.Mac(folder)
	}
	return func(options browser.Options) (browser.Adapter, error) {
		adapter, err := safari.Browsers(mac)["safari"](options)
		if err != nil {
			return nil, err
		}
		return bounded{adapter.(safariAdapter), adapter.(browser.Downloader)}, nil
	}
}

func skipsInSafari() map[string]string {
	skips := map[string]string{"SpinningPageTimesOutAndCloses": busyLooksLikeDialog}
	if harness.SimulatedMac() != "" {
		skips["DialogStaysWithinReach"] = dialogHoldsUpSimulator
	}
	return skips
}

// bounded gives each script a deadline, as the command does, since in Safari
// a dialog shows only as a deadline that passes.
type bounded struct {
	safariAdapter
	browser.Downloader
}

func (b bounded) Evaluate(ctx context.Context, tab *browser.Tab, script browser.Script) (string, error) {
	limit := 5 * time.Second
	if len(script.Private) > 1<<20 { // it raises no dialog, and is slow to send on a busy machine
		limit = patience
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return b.safariAdapter.Evaluate(ctx, tab, script)
}
