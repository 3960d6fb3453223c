package webdriver

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

const (
	addressVariable      = "SAFARI_WEBDRIVER_URL"
	capabilitiesVariable = "SAFARI_WEBDRIVER_CAPABILITIES"
	startServer          = "start a WebDriver server, such as `safaridriver -p 4444`, and set " +
		addressVariable + " to its address, such as http://127.0.0.1:4444"
)

// Remote is the browser of the WebDriver server at SAFARI_WEBDRIVER_URL, with
// the capabilities in SAFARI_WEBDRIVER_CAPABILITIES, a JSON object. Only
// starting a session reads them.
func Remote(options browser.Options) (browser.Adapter, error) {
	if options.Profile != "" || options.Headed {
		return nil, fault.New(fault.Unsupported, "the WebDriver server decides on its browser's window and profile").
			Then("ask for them in %s", capabilitiesVariable).With(fault.None)
	}
	return &adapter{start: startRemote, doctor: checkRemote}, nil
}

func remoteSettings() (client, object, error) {
	address := strings.TrimSpace(os.Getenv(addressVariable))
	if address == "" {
		return client{}, nil, fault.New(fault.BrowserMissing, "%s is not set", addressVariable).Then(startServer).With(fault.None)
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return client{}, nil, fault.New(fault.Usage, "%s is not an http or https address", addressVariable).Then(startServer).With(fault.None)
	}
	var capabilities object
	if text := strings.TrimSpace(os.Getenv(capabilitiesVariable)); text != "" && json.Unmarshal([]byte(text), &capabilities) != nil {
		return client{}, nil, fault.New(fault.Usage, "%s is not a JSON object", capabilitiesVariable).
			Then(`set it to capabilities such as {"browserName":"safari"}, or unset it`).With(fault.None)
	}
	return newClient(strings.TrimRight(address, "/")), capabilities, nil
}

func reachRemote(ctx context.Context) (client, object, error) {
	driver, capabilities, err := remoteSettings()
	if err != nil {
		return client{}, nil, err
	}
	if err := driver.do(ctx, http.MethodGet, "/status", nil, &struct{}{}); err != nil {
		return client{}, nil, fault.New(fault.NotRunning, "no WebDriver server answers at %s: %v", addressVariable, err).
			Then(startServer).With(fault.None)
	}
	return driver, capabilities, nil
}

func checkRemote(ctx context.Context) []browser.Check {
	ctx, cancel := context.WithTimeout(ctx, timing.DriverLeave)
	defer cancel()
	if _, _, err := reachRemote(ctx); err != nil {
		return []browser.Check{browser.Blocking("driver", err)}
	}
	return []browser.Check{{ID: "driver", Status: browser.Passed, Seen: "a WebDriver server answers at " + addressVariable}}
}

func startRemote(ctx context.Context) (*session, error) {
	driver, wanted, err := reachRemote(ctx)
	if err != nil {
		return nil, err
	}
	s, granted, err := newSession(ctx, driver, wanted)
	if err != nil {
		return nil, failedStart(ctx, err, "check the server's log and "+capabilitiesVariable)
	}
	// The standard has no say over downloads, which Chrome saves unasked, or
	// over focus, which it gives to its newest window alone.
	if _, isChrome := granted["goog:chromeOptions"]; isChrome {
		devTools := func(ctx context.Context, command string, params object) {
			_ = s.do(ctx, http.MethodPost, "/goog/cdp/execute", object{"cmd": command, "params": params}, nil)
		}
		devTools(ctx, "Browser.setDownloadBehavior", object{"behavior": "deny"})
		s.prepareWindow = func(ctx context.Context) {
			devTools(ctx, "Emulation.setFocusEmulationEnabled", object{"enabled": true})
		}
	}
	s.stop = func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, timing.DriverLeave)
		defer cancel()
		if err := s.do(ctx, http.MethodDelete, "", nil, nil); err != nil && ctx.Err() != nil {
			return fault.New(fault.Timeout, "the WebDriver server did not end the session in time").
				Then("close its browser on the server").With(fault.Unknown)
		}
		return nil
	}
	return s, nil
}
