package safari

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// profileSeparator follows the profile's name in a window's title. AppleScript
// has no other sign of profiles (github.com/raycast/extensions/issues/17965).
const profileSeparator = " — "

// profileOf reads a window's profile from its title, and from its current tab's,
// which has no prefix but may look as if it had. It is "" where Safari has no profiles.
func profileOf(windowTitle, tabTitle string) string {
	profile, rest, found := strings.Cut(windowTitle, profileSeparator)
	if prefix := profile + profileSeparator; !found || strings.HasPrefix(tabTitle, prefix) && !strings.HasPrefix(rest, prefix) {
		return ""
	}
	return profile
}

func (a *adapter) PlacementOf(tab browser.Tab) browser.Placement {
	h, err := readHandle(tab)
	if err != nil {
		return browser.Placement{}
	}
	return browser.Placement{OwnWindow: h.OwnWindow == h.Window, Profile: h.Profile}
}

// windowFor is the window that a new tab goes into, or whose profile a new window takes.
func (a *adapter) windowFor(all layout, where browser.Placement) (window, error) {
	if where.Beside == nil {
		return a.hostWindow(all, where.Profile)
	}
	h, err := readHandle(*where.Beside)
	if err != nil {
		return window{}, err
	}
	if host := all.window(h.Window); len(host.urls) > 0 {
		return host, nil
	}
	return window{}, fault.New(fault.Stale, "the tab's window has gone").Then(findTheTab).With(fault.None)
}

// hostWindow is the frontmost window with tabs, of the profile if one is named.
// With no such window and no profile named, it has no tabs.
func (a *adapter) hostWindow(all layout, profile string) (window, error) {
	var there []string
	for _, w := range all {
		switch {
		case len(w.urls) == 0:
		case profile == "" || strings.EqualFold(w.profile, profile):
			return w, nil
		case w.profile == "":
			there = append(there, "one that names no profile")
		default:
			there = append(there, fmt.Sprintf("%q", w.profile))
		}
	}
	if profile == "" {
		return window{}, nil
	}
	if there = slices.Compact(slices.Sorted(slices.Values(there))); len(there) == 0 {
		there = []string{"none"}
	}
	return window{}, fault.New(fault.NotFound, "%s has no window of the profile %q; its windows are: %s", a.name, profile, strings.Join(there, ", ")).
		Then("ask the user to open a window of that profile (File > New Window), or name one of these with --profile").With(fault.None)
}

// addWindow makes a window, puts it behind the user's, and moves the handle to its tab.
func (a *adapter) addWindow(ctx context.Context, h *handle, before layout, host window, profile string) error {
	if front, _ := a.hostWindow(before, ""); len(front.urls) > 0 {
		defer a.putBackInFront(ctx, front.id)
		if host.id != front.id { // a new window is said to take the front one's profile
			if err := a.call(ctx, "raise", args{"window": host.id}, nil); err != nil {
				return a.explain(err)
			}
		}
	}
	if err := a.call(ctx, "newWindow", nil, nil); err != nil {
		return a.explainChange(err)
	}
	var after layout
	made, err := eventually(ctx, timing.SafariChange, func() (bool, error) {
		all, err := a.list(ctx, columns{profiles: true})
		after = slices.DeleteFunc(all, func(w window) bool { return len(w.urls) == 0 || len(before.window(w.id).urls) > 0 })
		return len(after) == 1, err
	})
	if err != nil {
		return a.describe(err).With(fault.Unknown)
	}
	if !made {
		return fault.New(fault.NotVerified, "%s accepted a new window, but it cannot be told among the others", a.name).
			Then(findTheTab).With(fault.Unknown)
	}
	w := after[0]
	if profile != "" && !strings.EqualFold(w.profile, profile) {
		if err := a.call(ctx, "closeWindow", args{"window": w.id}, nil); err != nil {
			return a.describe(err).With(fault.Unknown)
		}
		return fault.New(fault.Unsupported, "%s makes new windows in the profile %q, and not in %q", a.name, w.profile, profile).
			Then("leave out --window, and run `safari tab show` if the page needs to be in view").With(fault.None)
	}
	// Pinned tabs come first in a new window, so its own tab is the last.
	h.moveTo(place{w.id, len(w.urls) - 1}, after)
	h.OwnWindow, h.Pinned, h.Profile = w.id, w.row()[:h.Index], w.profile
	return nil
}

// widen gives a new window its width before the page loads. A window that keeps its own is still of use.
func (a *adapter) widen(ctx context.Context, id windowID, width int) {
	err := a.growWindow(ctx, id, func(now browser.Size) browser.Size {
		return browser.Size{Width: cmp.Or(width, max(now.Width, browser.UsualWidth)) - now.Width}
	})
	if err != nil {
		a.options.Log.Warn().Err(err).Msg("could not widen our window")
	}
}

func (a *adapter) growWindow(ctx context.Context, id windowID, by func(now browser.Size) browser.Size) error {
	frames, err := a.framing(ctx, id)
	if err != nil {
		return err
	}
	now := frames.ours.Bounds
	more := by(browser.Size{Width: int(now.Width), Height: int(now.Height)})
	if more == (browser.Size{}) {
		return nil
	}
	bounds := args{"x": now.X, "y": now.Y, "width": now.Width + float64(more.Width), "height": now.Height + float64(more.Height)}
	if err := a.call(ctx, "moveWindow", args{"window": id, "bounds": bounds}, nil); err != nil {
		return a.explain(err)
	}
	return nil
}

// Resize changes only a window of our own.
func (a *adapter) Resize(ctx context.Context, tab *browser.Tab, size browser.Size) (browser.Size, error) {
	return browser.Fit(ctx, a, tab, size, func(by browser.Size) error {
		h, err := readHandle(*tab)
		if err != nil {
			return err
		}
		if h.OwnWindow != h.Window {
			return fault.New(fault.Unsupported, "the tab is in a window of the user's, whose size is theirs to set").Then("add --new-tab")
		}
		return a.growWindow(ctx, h.Window, func(browser.Size) browser.Size { return by })
	})
}

// putBackInFront undoes a new window's appearing over the user's
// (github.com/Yutianworkshop/background-safari-mcp).
func (a *adapter) putBackInFront(ctx context.Context, id windowID) {
	ctx, cancel := afterwards(ctx)
	defer cancel()
	var active bool
	err := a.call(ctx, "frontmost", nil, &active)
	if active { // the user's keys must go back there too
		err = a.raise(ctx, id)
	} else if err == nil {
		err = a.call(ctx, "raise", args{"window": id}, nil)
	}
	if err != nil {
		a.options.Log.Warn().Int("number", errorNumber(err)).Msg("could not put the user's window back in front")
	}
}

// closeOwnWindow closes a window that we made, if it has outlived our tab with
// no tabs or only the pinned ones that it began with. Any other tab is the user's.
func (a *adapter) closeOwnWindow(ctx context.Context, h *handle) error {
	all, err := a.list(ctx, columns{})
	index := slices.IndexFunc(all, func(w window) bool { return w.id == h.OwnWindow })
	if err == nil && index >= 0 && slices.Equal(all[index].row(), h.Pinned) {
		err = a.call(ctx, "closeWindow", args{"window": h.OwnWindow}, nil)
	}
	if missing(err) || errorNumber(err) == errNotRunning {
		return nil
	}
	return err
}
