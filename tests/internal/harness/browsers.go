package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"safari/tests/internal/hidden"
)

// These name browsers for Shared, Fresh and SAFARI_TEST_BROWSER, beside webkit and chromium.
const (
	// Hidden is WebKit with every tab in the background.
	Hidden = "hidden"
	// NavigationAPI is Hidden with the Navigation API, as Safari has it from 26.2.
	NavigationAPI = "navigation-api"
	// Safari is the Safari of the Mac that the tests run on: a real one, or
	// the simulated one inside `macsim run`.
	Safari = "safari"
)

const browserVariable = "SAFARI_TEST_BROWSER"

// Browser is the one that tests use unless they name another: real WebKit,
// or what SAFARI_TEST_BROWSER says.
func Browser() string { return cmp.Or(os.Getenv(browserVariable), "webkit") }

// actual gives a test that asks for a hidden tab one of Safari's, in a run that uses Safari.
func actual(browser string) string {
	if (browser == Hidden || browser == NavigationAPI) && Browser() == Safari {
		return Safari
	}
	return browser
}

// Need skips a test that this run has no browser for, and says why. On Linux
// a missing headless browser is a failure.
func Need(t testing.TB, browser string) {
	t.Helper()
	switch {
	case testing.Short():
		t.Skip("needs a browser")
	case browser == Safari && Browser() == Safari:
		showOwnWindow(t)
	case browser == Safari:
		t.Skip("needs Safari; run `make test-safari`")
	case Browser() == Safari || runtime.GOOS != "linux":
		t.Skip("needs the headless browsers of Linux")
	}
}

// NeedLinux is Need for a test that starts a headless browser by itself.
func NeedLinux(t testing.TB) {
	t.Helper()
	Need(t, "webkit")
}

// NeedSimulator is Need for a test that starts a simulated Mac, to play the
// user or to set its switches.
func NeedSimulator(t testing.TB) {
	t.Helper()
	if Browser() == Safari {
		t.Skip("needs the simulated Mac's controls")
	}
	NeedLinux(t)
}

// NeedSelectedTab skips the rest of a test in WebKitGTK's hidden tabs, which
// its driver cannot select and its browser lets open no popup. Exec calls it
// for a screenshot and for native input.
func (t *Tool) NeedSelectedTab() {
	t.T.Helper()
	if t.Hidden && t.Getenv("SAFARI_BROWSER") != Safari {
		t.T.Skip("a background tab of WebKitGTK has no screenshots, native input or popups")
	}
}

// SimulatedMac is the folder of the simulated Mac that the whole run is inside, or "".
func SimulatedMac() string { return os.Getenv("MACSIM_FOLDER") }

// in returns the tool set up for a browser.
func (t *Tool) in(browser string) *Tool {
	if browser == NavigationAPI {
		return t.Setenv("WEBKIT_FEATURES=+NavigationAPI").in(Hidden)
	}
	t.Hidden = browser == Hidden || browser == Safari
	if browser == Safari {
		AllowByDefault(t.T, t.Home)
	}
	if browser == Safari && SimulatedMac() != "" {
		t.Binary = filepath.Join(SimulatedMac(), "bin", "safari")
		t = t.Setenv("SAFARI_DOWNLOADS=" + os.Getenv("SAFARI_DOWNLOADS"))
	}
	if browser != Hidden {
		return t.Setenv("SAFARI_BROWSER=" + browser)
	}
	path, err := hiddenPath()
	require.NoError(t.T, err)
	return t.Setenv("SAFARI_BROWSER=webkit", "PATH="+path)
}

var hiddenPath = sync.OnceValues(func() (string, error) { return hidden.Install(scratch) })
