package safari

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// slowRedirect is too late for a load's start to tell that we caused it.
const slowRedirect = 1500 * time.Millisecond

// hiddenTab is a tab of the self-test that is never shown.
type hiddenTab struct {
	tab      browser.Tab
	obstacle error // why it cannot be tested
	leftAt   time.Time
}

// hiddenReport is what selftest.html has noted since it loaded.
type hiddenReport struct {
	Hidden, Painted, Resized, Intersected bool
	Frames, Ticks, LongestGap             int
}

// openHidden opens a tab that the other checks leave alone while they run.
func (t *trial) openHidden(ctx context.Context) *hiddenTab {
	address := t.address(t.site, "hidden")
	h, selected, err := t.open(ctx, address, browser.Placement{}, unrecorded)
	if err != nil {
		return &hiddenTab{obstacle: err}
	}
	hidden := &hiddenTab{tab: h.tab()}
	if h.OwnWindow != 0 {
		t.windows = append(t.windows, h)
	}
	if selected || h.OwnWindow != 0 {
		hidden.obstacle = fault.New(fault.NoTab, "the new tab was in view").Then("open a window, and see new_tab_background")
	} else {
		hidden.obstacle = t.in(&hidden.tab, func() error { return t.awaitLoad(ctx, address) })
	}
	hidden.leftAt = time.Now()
	return hidden
}

func (t *trial) checkHidden(ctx context.Context, hidden *hiddenTab) {
	var report hiddenReport
	read := func() error {
		got, err := t.stepIn(ctx, &hidden.tab, "report", "", "")
		if err == nil && json.Unmarshal([]byte(got), &report) != nil {
			return unmet("the hidden page gave no report")
		}
		return err
	}
	if hidden.obstacle == nil {
		hidden.obstacle = errors.Join(pause(ctx, timing.CheckSilence-time.Since(hidden.leftAt)), read())
	}
	check := func(id string, test func() (string, error)) {
		t.check(ctx, id, func(context.Context) (string, error) {
			if hidden.obstacle != nil {
				return "", inapplicable{hidden.obstacle}
			}
			return test()
		})
	}
	check("hidden_timers", func() (string, error) {
		silent := report
		ticking, err := poll(ctx, timing.CheckLoad, func() (bool, error) {
			err := read()
			return report.Ticks > silent.Ticks+1, err
		})
		seen, failure := expect(ticking, fmt.Sprintf("left alone for %.0f s, a hidden page's timer ticked %d times, at most %d ms apart; it ticks while we poll",
			time.Since(hidden.leftAt).Seconds(), silent.Ticks, report.LongestGap), "a hidden page's timers stand still, even while we poll")
		return seen, errors.Join(err, failure)
	})
	check("hidden_frames", func() (string, error) {
		return expect(report.Hidden || report.Frames > 0, fmt.Sprintf("in a background tab document.hidden is %t, and %d of 1 frame ran", report.Hidden, report.Frames),
			"a background tab gets no frames, and does not say that it is hidden")
	})
	check("hidden_observers", func() (string, error) {
		state := map[bool]string{true: "run", false: "stop"}
		return expect(report.Resized == report.Intersected, "both kinds of observer "+state[report.Resized]+" in a hidden page",
			"in a hidden page resize observers "+state[report.Resized]+", and intersection observers "+state[report.Intersected])
	})
	check("hidden_paint", func() (string, error) {
		h, err := readHandle(hidden.tab)
		if err != nil || !report.Painted {
			return "a page that was never shown records no paint", err
		}
		return expect(h.PaintsHidden, "a page that was never shown records a paint, so only its being selected shows that a tab was looked at",
			"a page that was never shown records a paint, and that went unnoticed")
	})
	check("hidden_click", func() (string, error) {
		got, err := t.stepIn(ctx, &hidden.tab, "click", "", "")
		seen, failure := expect(got == "true", "a tab that was never shown has a viewport, and a click finds its target there",
			"a tab that was never shown has no viewport, or a click misses its target there")
		return seen, errors.Join(err, failure)
	})
	check("cross_site_redirect", func() (string, error) {
		h, _, err := t.open(ctx, t.address(t.site, "redirect"), browser.Placement{}, unrecorded)
		if err != nil {
			return "", err
		}
		return "our tab is followed through a slow redirect into another site and process",
			t.in(new(h.tab()), func() error { return t.awaitLoad(ctx, t.address(t.farSite(), "isolated")) })
	})
}

// checkOwnWindow leaves its window for cleanUp.
func (t *trial) checkOwnWindow(ctx context.Context) {
	var h *handle
	var before, after layout
	made := t.check(ctx, "own_window", func(ctx context.Context) (_ string, err error) {
		if before, err = t.list(ctx, columns{profiles: true}); err != nil {
			return "", t.explain(err)
		}
		address := t.address(t.site, "window")
		if h, _, err = t.open(ctx, address, browser.Placement{OwnWindow: true}, unrecorded); err != nil {
			return "", err
		}
		t.windows = append(t.windows, h)
		var inView string
		err = t.in(new(h.tab()), func() (err error) {
			if err = t.awaitLoad(ctx, address); err == nil {
				inView, err = t.await(ctx, timing.CheckEvent, "drawn", "", func(got string) bool { return got == "true" })
			}
			return err
		})
		if err != nil {
			return "", err
		}
		if after, err = t.list(ctx, columns{}); err != nil {
			return "", t.explain(err)
		}
		if front, _ := t.hostWindow(after, ""); front.id == h.Window {
			return "", unmet("a window of our own stays in front of the user's")
		}
		if inView != "true" {
			return "", inapplicable{fault.New(fault.Hidden, "a window of our own gets no frames; it may be fully covered").
				Then("make the windows in front of it smaller, then run this again")}
		}
		return "a window of our own goes behind the user's, and its page is drawn", nil
	})
	check := func(id string, test func(context.Context) (string, error)) {
		t.check(ctx, id, func(ctx context.Context) (string, error) {
			if !made {
				return "", inapplicable{fault.New(fault.Hidden, "there is no window of our own in view").Then("see own_window")}
			}
			return test(ctx)
		})
	}
	check("window_profile", func(context.Context) (string, error) {
		front, _ := t.hostWindow(before, "")
		if front.profile == "" {
			return "", inapplicable{fault.New(fault.NotFound, "the front window's title names no profile").
				Then("if Safari has profiles, --profile cannot find them; otherwise there is nothing to do")}
		}
		return expect(h.Profile == front.profile, "a window's title names its profile, and a new window takes the front one's",
			"a new window does not take the front one's profile")
	})
	check("window_size", func(ctx context.Context) (string, error) {
		want := browser.Size{Width: 900, Height: 500}
		got, err := t.Resize(ctx, new(h.tab()), want)
		seen, failure := expect(got == want, "setting a window's bounds gives its page the size asked for", "a page asked to be "+want.String()+" is "+got.String())
		return seen, errors.Join(err, failure)
	})
	check("window_move", func(ctx context.Context) (string, error) {
		frames, err := t.framing(ctx, h.Window)
		if err != nil {
			return "", err
		}
		const still = unmet("setting a window's bounds does not move it, so windows of one size and title will be ambiguous")
		return "a window can be moved and put back, which tells it from others of its size", t.whileMoved(ctx, h.Window, frames.ours.Bounds, still, func() (bool, error) {
			moved, err := t.framing(ctx, h.Window)
			return !moved.ours.Bounds.Near(frames.ours.Bounds), err
		})
	})
}
