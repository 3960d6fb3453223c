// Package conformance checks that every adapter keeps the promises of
// internal/browser. To add an adapter, add it to subjects.
package conformance

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/browser/chromium"
	"safari/internal/browser/keeper"
	"safari/internal/browser/webdriver"
	"safari/internal/process"
	"safari/tests/internal/harness"
	"safari/tests/macsim/standin"
)

// subject is an adapter under test. All the checks share one browser.
type subject struct {
	name string
	// prepare sets up what the adapter needs for as long as t lasts.
	prepare func(t *testing.T) browser.Factory

	// The rest are the ways in which browsers may differ.

	// holdsScripts: none runs between a load's start and its commit.
	holdsScripts bool
	// hidesTabs: a tab is hidden, and draws no frames, until it is shown.
	hidesTabs bool
	// beforeSpin, if set, readies the browser for a script that never ends.
	beforeSpin func(*trial)
	// skip gives the reason for each check, by name, that does not apply.
	skip map[string]string
}

// subjects run side by side, so the slowest comes first.
var subjects = []subject{
	{name: "simulated-mac", hidesTabs: true, prepare: startMac, skip: map[string]string{
		"SpinningPageTimesOutAndCloses": busyLooksLikeDialog,
		"DialogStaysWithinReach":        dialogHoldsUpSimulator,
	}},
	{name: "safari", hidesTabs: true, prepare: useSafari, skip: skipsInSafari()},
	{name: "webkit", prepare: func(t *testing.T) browser.Factory {
		harness.NeedLinux(t)
		return webdriver.WebKit
	}},
	{name: "chromium", holdsScripts: true, prepare: needChromium},
	{name: "webdriver", holdsScripts: true, prepare: startChromeDriver, beforeSpin: limitChromeDriversScripts, skip: map[string]string{
		"StrictPolicyRefusesEvalButNotUs": "chromedriver exempts its scripts from the page's policy",
		"ReplacedBuiltInsDoNoHarm":        "chromedriver takes the page's JSON.stringify before our script runs",
	}},
	{name: "keeper", holdsScripts: true, prepare: func(t *testing.T) browser.Factory {
		return keeper.Keep("chromium", needChromium(t))
	}},
}

func TestMain(m *testing.M) {
	standin.RunIfCalled() // this test binary is the simulated Mac's osascript too
	keeper.ServeIfAsked(func() map[string]browser.Factory {
		return map[string]browser.Factory{"chromium": chromium.New, "webkit": webdriver.WebKit}
	})
	harness.Main(m)
}

func TestConformance(t *testing.T) {
	for _, s := range subjects {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			adapter := newAdapter(t, s.prepare(t), browser.Options{})
			for _, c := range checks() {
				t.Run(c.name, func(t *testing.T) {
					if reason, skipped := s.skip[c.name]; skipped {
						t.Skip(reason)
					}
					c.run(newTrial(t, s, adapter))
				})
			}
		})
	}
}

// newAdapter makes an adapter that is quit when t ends.
func newAdapter(t *testing.T, factory browser.Factory, options browser.Options) browser.Adapter {
	if options.Home == "" {
		options.Home = t.TempDir()
	}
	options.Session, options.Log, options.Notify = "conformance", zerolog.Nop(), func(string) {}
	adapter, err := factory(options)
	require.NoError(t, err)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		defer adapter.Release()
		if quitter, ok := adapter.(browser.Quitter); ok {
			require.NoError(t, quitter.Quit(ctx))
		}
	})
	return adapter
}

func needChromium(t *testing.T) browser.Factory {
	harness.Need(t, "chromium")
	return chromium.New
}

// startChromeDriver serves as any W3C endpoint that is not ours.
func startChromeDriver(t *testing.T) browser.Factory {
	harness.NeedLinux(t)
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	require.NoError(t, err)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	require.NoError(t, listener.Close())

	group, err := process.NewGroup()
	require.NoError(t, err)
	t.Cleanup(group.Stop)
	command := exec.Command("chromedriver", "--port="+port)
	command.Env = append(os.Environ(), "TMPDIR="+group.Folder(), "HOME="+group.Folder())
	require.NoError(t, group.Start(command), "install chromium-driver")
	address := "http://127.0.0.1:" + port
	require.Eventually(t, func() bool {
		response, err := http.Get(address + "/status")
		return err == nil && response.Body.Close() == nil
	}, patience, pollInterval)

	setenv(t, "SAFARI_WEBDRIVER_URL", address+"/")
	setenv(t, "SAFARI_WEBDRIVER_CAPABILITIES", chromeCapabilities(3*patience))
	return webdriver.Remote
}

// limitChromeDriversScripts starts a session that soon gives up on a script, since
// chromedriver takes no other command until then. An honest script on a busy
// machine could miss that limit, so no other check has it.
func limitChromeDriversScripts(t *trial) {
	quit := func() { require.NoError(t, t.adapter.(browser.Quitter).Quit(context.Background())) }
	quit()
	t.Cleanup(quit)
	setenv(t.T, "SAFARI_WEBDRIVER_CAPABILITIES", chromeCapabilities(4*time.Second))
}

func chromeCapabilities(scriptLimit time.Duration) string {
	return fmt.Sprintf(`{"timeouts": {"script": %d}, "goog:chromeOptions": {"args": ["--headless", "--no-sandbox", "--disable-gpu",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]}}`, scriptLimit.Milliseconds())
}

// setenv is t.Setenv, which refuses a parallel test. Only one subject reads these variables.
func setenv(t *testing.T, name, value string) {
	was := os.Getenv(name)
	require.NoError(t, os.Setenv(name, value))
	t.Cleanup(func() { _ = os.Setenv(name, was) })
}
