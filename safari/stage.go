package safari

import (
	"context"
	"errors"
	"slices"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// selection is a tab of ours that we selected, and the user's that it replaced.
type selection struct {
	ours, theirs place
	theirURL     digest
}

// locate proves our tab, or, when it runs no script, settles for its place and
// URL and returns why it is silent.
func (a *adapter) locate(ctx context.Context, h *handle) (silence, err error) {
	_, err = a.prove(ctx, h)
	if fault.Is(err, fault.Hidden, fault.DialogOpen, fault.Unsupported) {
		return err, nil // these come only from a tab that looks ours
	}
	return nil, err
}

// choose selects the tab at the handle's place. It is nil if that was selected.
func (a *adapter) choose(ctx context.Context, h *handle) (*selection, error) {
	all, err := a.list(ctx, columns{current: true})
	if err != nil {
		return nil, a.explain(err)
	}
	theirs := place{h.Window, all.window(h.Window).current}
	if theirs == h.place {
		return nil, nil
	}
	moved := &selection{ours: h.place, theirs: theirs}
	if theirs.Index >= 0 {
		moved.theirURL = digestOf(all.url(theirs))
	}
	return moved, a.explain(a.call(ctx, "select", h.with(nil), nil))
}

// giveBack selects the user's tab again, unless they have chosen another since.
func (a *adapter) giveBack(ctx context.Context, h *handle, moved *selection) error {
	if moved == nil || moved.theirs.Index < 0 {
		return nil
	}
	ctx, cancel := afterwards(ctx)
	defer cancel()
	all, err := a.list(ctx, columns{current: true})
	if err != nil {
		return a.notRestored("tab", err)
	}
	w, theirs := all.window(moved.theirs.Window), moved.theirs
	current := place{w.id, w.current}
	if w.current < 0 || current != moved.ours && !all.shows(current, h.URL) && all.shows(moved.ours, h.URL) {
		return nil
	}
	if !all.shows(theirs, moved.theirURL) {
		if index := slices.Index(w.row(), moved.theirURL); index >= 0 {
			theirs.Index = index
		}
	}
	if theirs == current || !all.has(theirs) {
		return nil
	}
	return a.notRestored("tab", a.call(ctx, "select", theirs.with(nil), nil))
}

func (a *adapter) notRestored(what string, err error) error {
	if err == nil {
		return nil
	}
	cause := a.describe(err)
	return fault.New(cause.Code, "the user's %s could not be given back: %s", what, cause.Message).
		Then("tell the user that %s was left showing our tab", a.name)
}

// whileSelected runs work with the tab at the handle's place selected.
func (a *adapter) whileSelected(ctx context.Context, h *handle, work func() error) error {
	unlock, err := a.lock(ctx, screenLock)
	if err != nil {
		return err
	}
	defer unlock()
	moved, err := a.choose(ctx, h)
	if err == nil {
		err = work()
	}
	return errors.Join(err, a.giveBack(ctx, h, moved))
}

// bringUp selects our tab, and then makes sure that it was ours.
func (a *adapter) bringUp(ctx context.Context, h *handle) (moved *selection, silence, err error) {
	if silence, err = a.locate(ctx, h); err != nil {
		return nil, nil, err
	}
	chosen := h.place
	if moved, err = a.choose(ctx, h); err != nil || moved == nil || fault.Is(silence, fault.DialogOpen) {
		return moved, silence, err
	}
	// A tab that Safari had unloaded starts to load now.
	_, _ = eventually(ctx, timing.SafariChange, func() (bool, error) {
		silence, err = a.locate(ctx, h)
		return !fault.Is(silence, fault.Unsupported), nil
	})
	if err == nil && h.place != chosen {
		err = a.keptChanging()
	}
	return moved, silence, err
}

func (a *adapter) Show(ctx context.Context, tab *browser.Tab) error {
	return holding(tab, func(h *handle) error {
		unlock, err := a.lock(ctx, screenLock)
		if err != nil {
			return err
		}
		defer unlock()
		moved, _, err := a.bringUp(ctx, h)
		if err != nil {
			return errors.Join(err, a.giveBack(ctx, h, moved))
		}
		if err := a.bringWindowUp(ctx, h.Window); err != nil {
			return err
		}
		return a.checkSelected(ctx, h)
	})
}

// bringWindowUp puts a window, minimised or not, in front of Safari's others.
func (a *adapter) bringWindowUp(ctx context.Context, id windowID) error {
	if err := a.call(ctx, "restoreWindow", args{"window": id}, nil); err != nil {
		return a.explain(err)
	}
	return a.explain(a.call(ctx, "raise", args{"window": id}, nil))
}

func (a *adapter) checkSelected(ctx context.Context, h *handle) error {
	all, err := a.list(ctx, columns{current: true})
	if err != nil {
		return a.explain(err)
	}
	if all.window(h.Window).current != h.Index {
		return fault.New(fault.Hidden, "another tab is selected in our tab's window; the user may be working there").
			Then("try again when the user is not switching tabs").With(fault.None)
	}
	return nil
}

func (a *adapter) Stage(ctx context.Context, tab *browser.Tab, focus bool) (restore func() error, err error) {
	// Refuse before anything moves.
	if focus {
		err = a.needAccessibility()
	} else {
		err = a.needScreenRecording()
	}
	if err != nil {
		return nil, err
	}
	unlock, err := a.lock(ctx, screenLock)
	if err != nil {
		return nil, err
	}
	var undo []func() error
	restore = func() (err error) {
		for _, step := range slices.Backward(undo) {
			err = errors.Join(err, step())
		}
		undo = nil
		return err
	}
	undo = append(undo, func() error { unlock(); return nil })
	err = holding(tab, func(h *handle) error {
		var was *focusState
		if focus { // read first, since selecting a tab can activate Safari
			if was, err = a.readFocus(ctx); err != nil {
				return err
			}
			undo = append(undo, func() error { return a.returnFocus(ctx, h, was) })
		}
		moved, silence, err := a.bringUp(ctx, h)
		undo = append(undo, func() error { return a.giveBack(ctx, h, moved) })
		switch {
		case err != nil || silence != nil:
			return errors.Join(err, silence)
		case focus:
			return a.takeFocus(ctx, h, was)
		case moved != nil:
			return a.explain(pause(ctx, timing.Paint))
		}
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, restore())
	}
	return restore, nil
}

// focusState is which app, and which of Safari's windows, was in front.
type focusState struct {
	process, safari int
	window          windowID
}

func (a *adapter) readFocus(ctx context.Context) (*focusState, error) {
	all, err := a.list(ctx, columns{})
	if err != nil {
		return nil, a.explain(err)
	}
	was := &focusState{}
	if len(all) > 0 {
		was.window = all[0].id
	}
	if was.safari, err = a.pid(ctx); err != nil {
		return nil, err
	}
	defer a.noticePrompt("System Events")()
	return was, a.explainSystem(a.call(ctx, "frontProcess", nil, &was.process), a.explain)
}

func (a *adapter) takeFocus(ctx context.Context, h *handle, was *focusState) error {
	if was.window != h.Window {
		if err := a.raise(ctx, h.Window); err != nil {
			return a.explain(err)
		}
	}
	if was.process != was.safari {
		if err := a.call(ctx, "activate", nil, nil); err != nil {
			return a.explain(err)
		}
	}
	inFront, err := eventually(ctx, timing.SafariChange, func() (inFront bool, err error) {
		err = a.call(ctx, "inFront", h.with(nil), &inFront)
		return inFront, err
	})
	if err == nil && !inFront {
		return a.notInFront()
	}
	return a.explain(err)
}

// raise puts a window in front. Its index may only order it and leave the
// keyboard where it was, so Accessibility raises it too. That may fail, as among
// look-alikes: input has checks of its own.
func (a *adapter) raise(ctx context.Context, id windowID) error {
	if err := a.call(ctx, "raise", args{"window": id}, nil); err != nil {
		return err
	}
	if a.needAccessibility() != nil {
		return nil
	}
	if window, err := a.axWindow(ctx, id); err == nil {
		_ = window.read(ctx, "axRaise", window.root, nil, nil)
	}
	return nil
}

func (a *adapter) notInFront() *fault.Error {
	return fault.New(fault.Hidden, "our tab is not the frontmost thing on the screen, so input would go elsewhere").
		Then("try again when the user is not working, or leave out --native").With(fault.None)
}

// returnFocus undoes takeFocus, except where the user has moved on since.
func (a *adapter) returnFocus(ctx context.Context, h *handle, was *focusState) error {
	ctx, cancel := afterwards(ctx)
	defer cancel()
	all, err := a.list(ctx, columns{})
	if err == nil && was.window != h.Window && len(all) > 1 && all[0].id == h.Window {
		if err = a.raise(ctx, was.window); missing(err) {
			err = nil
		}
	}
	var frontmost bool
	if err == nil && was.process != was.safari {
		err = a.call(ctx, "frontmost", nil, &frontmost)
	}
	if frontmost {
		if err = a.call(ctx, "focusProcess", args{"pid": was.process}, nil); missing(err) {
			err = nil
		}
	}
	return a.notRestored("focus", err)
}
