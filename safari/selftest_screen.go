package safari

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// staged runs test on the trial's tab as a screenshot or native input would.
func (t *trial) staged(focus bool, test func(context.Context, browser.Viewport) (string, error)) func(context.Context) (string, error) {
	return func(ctx context.Context) (seen string, err error) {
		restore, err := t.Stage(ctx, &t.tab, focus)
		if fault.Is(err, fault.Permission, fault.Unsupported) {
			return "", inapplicable{err}
		} else if err != nil {
			return "", err
		}
		defer func() { err = errors.Join(err, restore()) }()
		measured, err := t.step(ctx, "viewport", "")
		if err != nil {
			return "", err
		}
		var viewport browser.Viewport
		if _, err := fmt.Sscan(measured, &viewport.Width, &viewport.Height, &viewport.PixelRatio); err != nil {
			return "", unmet("the page could not be measured")
		}
		return test(ctx, viewport)
	}
}

func (t *trial) checkScreen(ctx context.Context) {
	var found bool // a window whose titles differ can still be captured
	t.check(ctx, "window_match", t.staged(false, func(ctx context.Context, _ browser.Viewport) (seen string, err error) {
		var sameTitle bool
		if sameTitle, err = t.matchTitles(ctx); err != nil {
			return "", err
		}
		found = true
		return expect(sameTitle, "AppleScript and CoreGraphics agree on our window's bounds and title",
			"AppleScript and CoreGraphics give our window different titles, so windows of one size are told apart by moving ours")
	}))
	t.check(ctx, "capture", t.staged(false, func(ctx context.Context, viewport browser.Viewport) (string, error) {
		if !found {
			return "", inapplicable{fault.New(fault.Hidden, "the window was not matched").Then("see window_match")}
		}
		return t.capture(ctx, viewport)
	}))
	t.check(ctx, "accessibility_match", t.accessibilityMatch)
	t.check(ctx, "native_pointer", t.staged(true, t.nativePointer))
	t.check(ctx, "native_keys", t.staged(true, t.nativeKeys))
	t.check(ctx, "comes_forward", t.comesForward)
}

// comesForward shows the tab as a handoff does.
func (t *trial) comesForward(ctx context.Context) (seen string, err error) {
	if err := t.needAccessibility(); err != nil { // the focus could not be given back
		return "", inapplicable{err}
	}
	giveBack, err := t.Present(ctx, &t.tab)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, giveBack()) }()
	inFront, err := poll(ctx, timing.CheckEvent, func() (inFront bool, err error) {
		err = t.call(ctx, "frontmost", nil, &inFront)
		return inFront, err
	})
	seen, failure := expect(inFront, "Safari comes to the front for a handoff", "Safari stays behind other apps during a handoff")
	return seen, errors.Join(t.explain(err), failure)
}

// matchTitles finds the trial's window on the screen, and compares its two titles.
func (t *trial) matchTitles(ctx context.Context) (same bool, err error) {
	h, err := readHandle(t.tab)
	if err != nil {
		return false, err
	}
	frames, err := t.framing(ctx, h.Window)
	if err != nil {
		return false, err
	}
	window, err := t.screenWindow(ctx, h.Window)
	return window.Title == frames.ours.Title, err
}

func (t *trial) accessibilityMatch(ctx context.Context) (string, error) {
	if err := t.needAccessibility(); err != nil {
		return "", inapplicable{err}
	}
	h, err := readHandle(t.tab)
	if err != nil {
		return "", err
	}
	frames, err := t.framing(ctx, h.Window)
	if err != nil {
		return "", err
	}
	window, err := t.axWindow(ctx, h.Window)
	if fault.Is(err, fault.Permission) {
		return "", inapplicable{err}
	} else if err != nil {
		return "", err
	}
	return expect(window.name == frames.ours.Title, "AppleScript and Accessibility agree on our window's bounds and title",
		"AppleScript and Accessibility give our window different titles, so among windows of one size a dialog cannot be answered")
}

func (t *trial) capture(ctx context.Context, viewport browser.Viewport) (string, error) {
	data, err := t.Capture(ctx, &t.tab, viewport)
	if err != nil {
		return "", err
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	// The page is red to its edges; a window's corners are rounded.
	const inset = 4
	box, red := picture.Bounds(), true
	for _, at := range []image.Point{{box.Dx() / 2, inset}, {box.Dx() / 2, box.Dy() - inset}, {inset, box.Dy() / 2}} {
		r, g, b, _ := picture.At(box.Min.X+at.X, box.Min.Y+at.Y).RGBA()
		red = red && r > 2*max(g, b)
	}
	return expect(red, "a screenshot holds the page and nothing else", "a screenshot's edges are not the page's")
}

func (t *trial) nativePointer(ctx context.Context, viewport browser.Viewport) (string, error) {
	input := browser.Input{Kind: browser.MovePointer, X: 200, Y: 120, Viewport: viewport}
	if err := t.Input(ctx, &t.tab, input); err != nil {
		return "", err
	}
	onTarget := func(got string) bool {
		var trusted bool
		var x, y float64
		_, err := fmt.Sscan(got, &trusted, &x, &y)
		return err == nil && trusted && math.Hypot(x-input.X, y-input.Y) <= roundingSlack
	}
	if got, err := t.await(ctx, timing.CheckEvent, "seen", "moved", onTarget); err != nil || !onTarget(got) {
		return "", errors.Join(err, unmet("the page did not see the pointer where it was sent"))
	}
	input.Kind = browser.Click
	if err := t.Input(ctx, &t.tab, input); err != nil {
		return "", err
	}
	got, err := t.await(ctx, timing.CheckEvent, "seen", "clicked", func(got string) bool { return got == "true" })
	seen, failure := expect(got == "true", "the pointer arrives where it is sent, and its click is trusted", "the page saw no trusted click")
	return seen, errors.Join(err, failure)
}

func (t *trial) nativeKeys(ctx context.Context, _ browser.Viewport) (string, error) {
	const text = "Abc 123!"
	if _, err := t.step(ctx, "focus", ""); err != nil {
		return "", err
	}
	if err := t.Input(ctx, &t.tab, browser.Input{Kind: browser.TypeText, Text: text}); fault.Is(err, fault.Unsupported) {
		return "", inapplicable{err}
	} else if err != nil {
		return "", err
	}
	got, err := t.await(ctx, timing.CheckEvent, "typed", "", func(got string) bool { return got == text })
	seen, failure := expect(got == text, "typed text arrives exactly", "typed text was dropped or changed")
	return seen, errors.Join(err, failure)
}

// checkDialogs raises a dialog only if it has the means to answer it.
func (t *trial) checkDialogs(ctx context.Context) {
	const question = "safari selftest will answer this"
	obstacle := t.needAccessibility()
	next := func(id string, test func(context.Context) (string, error)) {
		held := t.check(ctx, id, func(ctx context.Context) (string, error) {
			if obstacle != nil {
				return "", inapplicable{obstacle}
			}
			return test(ctx)
		})
		if !held && obstacle == nil {
			obstacle = fault.New(fault.Unsupported, "not tested, because %s failed", id).Then("see %s", id)
		}
	}
	next("dialog_blocks", func(ctx context.Context) (string, error) { return t.raiseDialog(ctx, question) })
	next("dialog_tree", func(ctx context.Context) (string, error) {
		open, err := t.Dialog(ctx, &t.tab)
		if fault.Is(err, fault.Permission) {
			return "", inapplicable{err}
		} else if err != nil {
			return "", err
		}
		return expect(strings.Contains(open.Text, question), "Accessibility shows a dialog and its text", "Accessibility does not show a dialog's text")
	})
	next("dialog_buttons", func(ctx context.Context) (string, error) {
		if err := t.Answer(ctx, &t.tab, browser.Answer{Accept: true}); err != nil {
			return "", err
		}
		got, err := t.await(ctx, timing.CheckEvent, "seen", "answer", func(got string) bool { return got != "" })
		seen, failure := expect(got == "true", "the button that accepts is known", "the button that should accept did not")
		return seen, errors.Join(err, failure)
	})
}

// raiseDialog stops waiting for its script once the page says that the dialog is
// next. A deadline could pass before the script had even begun.
func (t *trial) raiseDialog(ctx context.Context, question string) (string, error) {
	if err := t.Show(ctx, &t.tab); err != nil {
		return "", err
	}
	untilAsking, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-t.asking:
			cancel()
		case <-untilAsking.Done():
		}
	}()
	_, _ = t.step(untilAsking, "confirm", question)
	var silence error
	err := holding(&t.tab, func(h *handle) (err error) {
		silence, err = t.silence(ctx, h)
		return err
	})
	seen, failure := expect(fault.Is(silence, fault.DialogOpen), "a dialog blocks script, and not property reads", "a dialog was not recognised")
	return seen, errors.Join(err, failure)
}

// ownDialog lets the dialog give up, since only a person can answer it.
func (t *trial) ownDialog(ctx context.Context) (string, error) {
	defer t.runner.Close()
	ctx, cancel := context.WithTimeout(ctx, timing.CheckStep)
	defer cancel()
	err := t.call(ctx, "prompt", args{"text": "safari selftest is checking that it can ask you. This closes by itself.", "seconds": 1}, nil)
	return expect(err == nil || errorNumber(err) == errUserCancelled, "a dialog of ours can be shown, and ends",
		fmt.Sprintf("a dialog of ours is refused or never ends (error %d), so `approver: person` denies everything", errorNumber(err)))
}
