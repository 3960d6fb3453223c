package safari

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

const (
	// chunkUnits is the largest piece of a reply that the page scripts send, with room for the guard's line.
	chunkUnits  = 262144 + 1024
	timedEvents = 5
	awkwardText = "a 'b' \"c\" \\ $(d) é 日本語 🔒 \u2028"
)

// run checks each assumption that the adapter makes about Safari. It fails only
// when nothing can be checked.
func (t *trial) run(ctx context.Context) error {
	t.check(ctx, "spawn_time", t.timeSpawn)
	t.check(ctx, "event_time", t.timeEvent)
	t.check(ctx, "bulk_listing", t.bulkListing)
	t.check(ctx, "process_list", func(context.Context) (string, error) {
		return expect(t.processRuns(), "the kernel lists Safari's process under its name",
			"Safari's process is not found, so a sandbox or a restart will look like a Safari that is not running")
	})
	var wasInFront bool
	if err := t.call(ctx, "frontmost", nil, &wasInFront); err != nil {
		return err
	}
	hidden := t.openHidden(ctx)
	if err := t.checkOpening(ctx, wasInFront); err != nil {
		return err
	}
	t.check(ctx, "transport", t.transport)
	t.check(ctx, "page_world", func(ctx context.Context) (string, error) {
		got, err := t.step(ctx, "seen", "answer")
		seen, failure := expect(got != "unseen", "script sees the page's globals", "script does not see the page's globals")
		return seen, errors.Join(err, failure)
	})
	t.check(ctx, "script_errors", t.scriptErrors)
	t.check(ctx, "large_result", func(ctx context.Context) (string, error) {
		got, err := t.step(ctx, "repeat", strconv.Itoa(chunkUnits))
		seen, failure := expect(got == strings.Repeat("é", chunkUnits), "a reply of 256 Ki characters arrives whole", "a reply of 256 Ki characters is lost")
		return seen, errors.Join(err, failure)
	})
	t.check(ctx, "tab_filter", t.tabFilter)
	t.check(ctx, "departure_mark", t.departureMark)
	t.check(ctx, "cross_origin_load", t.crossOriginLoad)
	t.check(ctx, "form_data", t.formData)
	t.check(ctx, "scripted_load", t.scriptedLoad)
	t.check(ctx, "tab_process", t.tabProcess)
	t.checkScreen(ctx)
	t.check(ctx, "popup", t.popup)
	t.check(ctx, "strict_csp", t.runsUnder("strict", "a Content-Security-Policy that allows nothing"))
	t.check(ctx, "trusted_types", t.runsUnder("trusted", "Trusted Types"))
	t.check(ctx, "error_page", t.errorPage)
	t.checkOwnWindow(ctx)
	t.checkHidden(ctx, hidden)
	t.checkDialogs(ctx)
	t.check(ctx, "own_dialog", t.ownDialog)
	t.checkDownloads(ctx)
	return nil
}

func (t *trial) timeSpawn(ctx context.Context) (string, error) {
	t.runner.Close()
	began := time.Now()
	_, err := t.pid(ctx)
	return fmt.Sprintf("starting osascript took %d ms", time.Since(began).Milliseconds()), err
}

func (t *trial) timeEvent(ctx context.Context) (string, error) {
	began := time.Now()
	for range timedEvents {
		if err := t.call(ctx, "frontmost", nil, nil); err != nil {
			return "", t.explain(err)
		}
	}
	return fmt.Sprintf("an Apple event took %.1f ms", time.Since(began).Seconds()*1000/timedEvents), nil
}

func (t *trial) bulkListing(ctx context.Context) (string, error) {
	var wire wireLayout
	if err := t.call(ctx, "list", args{"titles": true, "current": true}, &wire); err != nil {
		return "", t.explain(err)
	}
	return expect(wire.Bulk, "one event reads a property of every tab", "a bulk read failed, so listing costs events for each window")
}

func (t *trial) checkOpening(ctx context.Context, wasInFront bool) error {
	before, err := t.list(ctx, columns{})
	if err != nil {
		return err
	}
	address := t.address(t.site, "first")
	h, selected, err := t.open(ctx, address, browser.Placement{}, unrecorded)
	if err != nil {
		return err
	}
	t.tab = h.tab()
	t.check(ctx, "new_tab_position", func(context.Context) (string, error) {
		return expect(h.Index == len(before.window(h.Window).urls), "a new tab goes last", "a new tab does not go last")
	})
	t.check(ctx, "new_tab_background", func(context.Context) (string, error) {
		return expect(!selected, "a new tab is not selected", "a new tab is selected, and has to be deselected")
	})

	err = t.awaitLoad(ctx, address)
	if err != nil && !fault.Is(err, fault.Hidden) {
		return err
	}
	t.check(ctx, "background_script", func(context.Context) (string, error) {
		return expect(err == nil, "script runs in a background tab", "script does not run in a background tab")
	})
	var isInFront bool
	if err := errors.Join(t.Show(ctx, &t.tab), t.awaitLoad(ctx, address), t.call(ctx, "frontmost", nil, &isInFront)); err != nil {
		return err
	}
	t.check(ctx, "stays_behind", func(context.Context) (string, error) {
		if wasInFront {
			return "", inapplicable{fault.New(fault.Hidden, "%s was in front already", t.name).Then("run this with another app in front")}
		}
		return expect(!isInFront, "opening and selecting a tab leave the focus alone", "opening or selecting a tab brings Safari to the front")
	})
	return nil
}

func (t *trial) transport(ctx context.Context) (string, error) {
	t.runner.Close() // so that the spec goes by the environment
	private := strings.Repeat(awkwardText, 4000)
	got, err := t.stepIn(ctx, &t.tab, "echo", awkwardText, private)
	if err != nil {
		return "", err
	}
	return expect(got == awkwardText+private, "text passes unchanged by environment, stdin and reply", "text changes on its way to the page or back")
}

// raw runs a function in the trial's tab with nothing between it and Safari.
func (t *trial) raw(ctx context.Context, function string) (string, error) {
	h, err := readHandle(t.tab)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, timing.CheckStep)
	defer cancel()
	return t.bare(ctx, h.place, function)
}

func (t *trial) scriptErrors(ctx context.Context) (string, error) {
	for _, function := range []string{"() => null.missing", "((", "() => new Promise(() => {})"} {
		if got, err := t.raw(ctx, function); err != nil || got != "" && got != "[object Promise]" {
			return "", unmet(fmt.Sprintf("%s gave an answer or error %d instead of nothing", function, errorNumber(err)))
		}
	}
	return "a throw, a syntax error and a promise each come back empty, at once", nil
}

func (t *trial) tabFilter(ctx context.Context) (string, error) {
	h, err := readHandle(t.tab)
	if err != nil {
		return "", err
	}
	address := t.address(t.site, "first")
	if err := t.call(ctx, "navigate", h.with(args{"showing": address + "#other", "url": address + "#wrong"}), nil); err == nil {
		if got, _ := t.await(ctx, timing.CheckEvent/4, "ready", "", func(got string) bool { return strings.HasSuffix(got, "#wrong") }); strings.HasSuffix(got, "#wrong") {
			return "", unmet("a filter on a tab's URL is ignored")
		}
	}
	if err := t.call(ctx, "navigate", h.with(args{"showing": address, "url": address + "#right"}), nil); err != nil {
		return "", unmet(fmt.Sprintf("a filter on a tab's index and URL is refused (error %d)", errorNumber(err)))
	}
	return "Safari checks a tab's index and URL in the event that changes it", t.awaitLoad(ctx, address+"#right")
}

// follow has the page go to an address, and reports on the new document before
// anything has named it.
func (t *trial) follow(ctx context.Context, address string) (before *handle, page *facts, err error) {
	t.tab.Navigating = true
	if _, err := t.step(ctx, "go", address); err != nil {
		return nil, nil, err
	}
	if before, err = readHandle(t.tab); err != nil {
		return nil, nil, err
	}
	arrived, err := poll(ctx, timing.CheckLoad, func() (bool, error) {
		s, err := t.look(ctx, before, before.place)
		page = s.page
		return page != nil && page.url == digestOf(address), err
	})
	if err != nil || !arrived {
		return nil, nil, errors.Join(t.explain(err), unmet("a test page did not load in time"))
	}
	return before, page, t.awaitLoad(ctx, address)
}

func (t *trial) departureMark(ctx context.Context) (string, error) {
	_, page, err := t.follow(ctx, t.address(t.site, "second"))
	if err != nil {
		return "", err
	}
	return expect(page.mark == 0, "what a page stores as it leaves reaches the next one in its tab",
		"what a page stores as it leaves is lost, so a tab that reloads by itself will be stale")
}

func (t *trial) crossOriginLoad(ctx context.Context) (string, error) {
	before, page, err := t.follow(ctx, t.address(t.other, "third"))
	if err != nil {
		return "", err
	}
	return expect(page.referrer == before.Origin && page.history >= before.History && page.loadStart >= before.From,
		"a page on another origin has our referrer, history and load time", "a page on another origin lacks our referrer, history or load time")
}

func (t *trial) popup(ctx context.Context) (string, error) {
	address := t.address(t.site, "popup")
	if opened, err := t.step(ctx, "popup", address); err != nil || opened != "true" {
		return "", errors.Join(err, unmet("a popup that script opens is blocked"))
	}
	// How soon it appears is not what is checked.
	if _, err := poll(ctx, timing.CheckLoad, func() (bool, error) {
		all, err := t.list(ctx, columns{})
		return len(all.showing(digestOf(address))) > 0, err
	}); err != nil {
		return "", t.explain(err)
	}
	popups, err := t.Popups(ctx, &t.tab, []string{address})
	if err != nil {
		return "", err
	}
	return expect(len(popups) == 1, "script counts as a user's gesture, and its popup is found", "a popup opened, and was not found")
}

func (t *trial) runsUnder(name, policy string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		address := t.address(t.site, name)
		return t.visit(ctx, address, func() (string, error) { return "script runs under " + policy, t.awaitLoad(ctx, address) })
	}
}

func (t *trial) errorPage(ctx context.Context) (string, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_ = listener.Close() // so its port refuses
	return t.visit(ctx, t.address("http://"+listener.Addr().String(), "refused"), func() (string, error) {
		isError := func(got string) bool { return strings.Contains(got, " safari-resource:") }
		got, err := t.await(ctx, timing.CheckLoad, "ready", "", isError)
		if err != nil {
			return "", err
		}
		return expect(isError(got), "a failed load shows as safari-resource:", "a failed load does not show as safari-resource:")
	})
}
