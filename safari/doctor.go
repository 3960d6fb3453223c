package safari

import (
	"context"
	"fmt"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// maxDoctorTabs bounds how many of the user's tabs are asked for 1+1.
const maxDoctorTabs = 3

func passed(id, format string, values ...any) browser.Check {
	return browser.Check{ID: id, Status: browser.Passed, Seen: fmt.Sprintf(format, values...)}
}

func untested(id, seen, next string) browser.Check {
	return browser.Check{ID: id, Status: browser.Untested, Seen: seen, Next: next}
}

func failed(id string, err error) browser.Check {
	failure := fault.From(err)
	return browser.Check{ID: id, Status: browser.Failed, Seen: failure.Message, Next: failure.Next}
}

// Doctor tests each permission by itself, since one error number proves none.
func (a *adapter) Doctor(ctx context.Context) []browser.Check {
	found := map[string]browser.Check{}
	var obstacle browser.Check
	for _, check := range a.examine(ctx) {
		if found[check.ID] = check; check.Status == browser.Failed && obstacle.ID == "" {
			obstacle = check
		}
	}
	var checks []browser.Check
	for _, id := range strings.Fields("host running window automation javascript screen_recording accessibility") {
		check, made := found[id]
		if !made {
			check = untested(id, "not tested, because the "+obstacle.ID+" check failed", "mend that, then run `safari doctor` again")
		}
		checks = append(checks, check)
	}
	return checks
}

func (a *adapter) examine(ctx context.Context) []browser.Check {
	if a.mac.System != "darwin" {
		return []browser.Check{browser.Blocking("host", a.wrongHost())}
	}
	checks := append([]browser.Check{passed("host", "macOS")}, a.examineSafari(ctx)...)
	return append(checks,
		grantCheck("screen_recording", "Screen Recording", a.needScreenRecording()),
		grantCheck("accessibility", "Accessibility", a.needAccessibility()))
}

func grantCheck(id, name string, err error) browser.Check {
	switch {
	case err == nil:
		return passed(id, "%s is granted to %s", name, responsibleApp())
	case fault.Is(err, fault.Permission):
		return failed(id, err)
	}
	return untested(id, fault.From(err).Message, fault.From(err).Next)
}

func (a *adapter) examineSafari(ctx context.Context) []browser.Check {
	running := passed("running", "%s is running", a.name)
	if _, err := a.pid(ctx); fault.Is(err, fault.Permission) {
		return []browser.Check{running, browser.Blocking("automation", err)}
	} else if err != nil {
		return []browser.Check{browser.Blocking("running", err)}
	}
	all, err := a.list(ctx, columns{current: true})
	if overdue(err) {
		err = fault.New(fault.Permission, "%s did not answer an Apple event in time; a permission prompt may be waiting", a.name).
			Then("ask the user to look for the prompt and choose Allow, then run `safari doctor` again")
	}
	if err != nil {
		return []browser.Check{running, browser.Blocking("automation", a.explain(err))}
	}
	checks := []browser.Check{running, passed("automation", "%s answers Apple events from %s", a.name, responsibleApp())}
	var selected []place
	for _, w := range all {
		if w.current >= 0 {
			selected = append(selected, place{w.id, w.current})
		}
	}
	if len(selected) == 0 {
		return append(checks, failed("window", fault.New(fault.NoTab, "%s has no window with a tab", a.name).
			Then("run `safari open URL`, which makes one")))
	}
	return append(checks,
		passed("window", "%d window(s) with tabs; %s does not say which are private", len(selected), a.name),
		a.examineScript(ctx, selected[:min(len(selected), maxDoctorTabs)]))
}

// examineScript runs real script: property reads work while script is refused.
func (a *adapter) examineScript(ctx context.Context, places []place) browser.Check {
	const id = "javascript"
	for _, at := range places {
		brief, cancel := context.WithTimeout(ctx, 2*timing.Probe)
		sum, err := a.bare(brief, at, "() => String(1+1)")
		cancel()
		switch {
		case sum == "2":
			return passed(id, "a tab answered 1+1 with 2")
		case err != nil && !overdue(err) && !missing(err):
			return browser.Blocking(id, a.explain(err))
		}
	}
	return untested(id, "it can be tried only while a window shows a web page, and not the Start Page or a dialog",
		"ask the user to show any web page, then run `safari doctor` again")
}
