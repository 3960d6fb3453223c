package safari

import (
	"context"
	"errors"
	"math"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
)

func (a *adapter) CanPrompt() bool { return a.mac.System == "darwin" }

func (a *adapter) Prompt(ctx context.Context, text string) (bool, error) {
	// The lock keeps every session's native input from the dialog.
	unlock, err := a.lock(ctx, screenLock)
	if err != nil {
		return false, err
	}
	defer unlock()
	// The dialog goes with its osascript, and so does the focus that it took.
	defer a.runner.Close()
	wait := time.Hour
	if deadline, limited := ctx.Deadline(); limited {
		wait = time.Until(deadline)
	}
	// It also gives up by itself, in case we are killed.
	var button string
	err = a.call(ctx, "prompt", args{"text": text, "seconds": math.Ceil(wait.Seconds()) + 1}, &button)
	switch number := errorNumber(err); {
	case number == errUserCancelled:
		return false, nil
	case number != 0:
		return false, fault.New(fault.Unsupported, "macOS showed no dialog (error %d), as happens over ssh or in a sandbox", number)
	case err == nil && button == "":
		return false, context.DeadlineExceeded
	}
	return button == "Allow", err
}

func (a *adapter) Present(ctx context.Context, tab *browser.Tab) (giveBack func() error, err error) {
	unlock, err := a.lock(ctx, screenLock)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var moved *selection
	var was focusState
	giveBack = func() error {
		defer func() { a.presenting = false }()
		return holding(tab, func(h *handle) error {
			err := a.giveBack(ctx, h, moved)
			if was.window != 0 {
				err = errors.Join(err, a.returnFocus(ctx, h, &was))
			}
			return err
		})
	}
	err = holding(tab, func(h *handle) error {
		all, err := a.list(ctx, columns{})
		if err != nil {
			return a.explain(err)
		}
		if moved, _, err = a.bringUp(ctx, h); err != nil {
			return err
		}
		if len(all) > 0 {
			was.window = all[0].id
		}
		if err := a.bringWindowUp(ctx, h.Window); err != nil {
			return err
		}
		return a.activate(ctx, &was)
	})
	a.presenting = err == nil
	if err != nil {
		return nil, errors.Join(err, giveBack())
	}
	return giveBack, nil
}

// activate brings Safari to the front. That the page is visible would not do
// instead: it says so while any corner of its window shows.
func (a *adapter) activate(ctx context.Context, was *focusState) error {
	if a.needAccessibility() == nil { // without it, the focus cannot be given back
		if focus, err := a.readFocus(ctx); err == nil {
			was.process, was.safari = focus.process, focus.safari
		}
	}
	return a.explain(a.call(ctx, "activate", nil, nil))
}
