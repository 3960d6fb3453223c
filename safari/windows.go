package safari

import (
	"context"
	"errors"
	"slices"

	"safari/cgwindow"
	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
	"safari/jxa"
)

// pid finds Safari's process. Its name would not do: that is localised.
func (a *adapter) pid(ctx context.Context) (pid int, err error) {
	if err = a.call(ctx, "pid", nil, &pid); err == nil && pid == 0 {
		err = &jxa.Error{Number: errNotRunning}
	}
	return pid, a.explain(err)
}

func (a *adapter) server() (cgwindow.Server, error) {
	if a.mac.System != "darwin" {
		return nil, a.wrongHost()
	}
	server, err := a.windowServer()
	if err != nil {
		return nil, noCoreGraphics(err)
	}
	return server, nil
}

func (a *adapter) needScreenRecording() error {
	return a.need(cgwindow.Server.CanCapture, screenRecordingDenied)
}

func (a *adapter) needAccessibility() error {
	return a.need(cgwindow.Server.Trusted, accessibilityDenied)
}

func (a *adapter) need(permission func(cgwindow.Server) (bool, error), denied func() *fault.Error) error {
	server, err := a.server()
	if err != nil {
		return err
	}
	granted, err := permission(server)
	switch {
	case err != nil:
		return noCoreGraphics(err)
	case !granted:
		return denied()
	}
	return nil
}

func (a *adapter) onScreen(ctx context.Context) ([]cgwindow.Window, error) {
	server, err := a.server()
	if err != nil {
		return nil, err
	}
	pid, err := a.pid(ctx)
	if err != nil {
		return nil, err
	}
	windows, err := server.Windows()
	if err != nil {
		return nil, noCoreGraphics(err)
	}
	return cgwindow.Ordinary(windows, pid), nil
}

func (a *adapter) Windows(ctx context.Context) ([]browser.Window, error) {
	windows, err := a.onScreen(ctx)
	listed := make([]browser.Window, len(windows))
	for i, w := range windows {
		listed[i] = browser.Window{
			ID: uint32(w.ID), X: w.Bounds.X, Y: w.Bounds.Y, Width: w.Bounds.Width, Height: w.Bounds.Height, Title: w.Title,
		}
	}
	return listed, err
}

// framing is our window and its rivals, as AppleScript describes them. A window
// that is minimised or has no tabs is no rival.
type framing struct {
	ours   cgwindow.Frame
	others []cgwindow.Frame
}

func (a *adapter) framing(ctx context.Context, id windowID) (framing, error) {
	for range maxRereads {
		var wire struct {
			IDs, IDsAfter []windowID
			Bounds        []cgwindow.Rect
			Names         []string
			Minimized     []bool
		}
		if err := a.call(ctx, "frames", nil, &wire); err != nil {
			return framing{}, a.explain(err)
		}
		count := len(wire.IDs)
		if !slices.Equal(wire.IDs, wire.IDsAfter) || len(wire.Bounds) != count || len(wire.Names) != count || len(wire.Minimized) != count {
			continue
		}
		ours := slices.Index(wire.IDs, id)
		if ours < 0 {
			return framing{}, lost(0, 0).With(fault.None)
		}
		if wire.Minimized[ours] {
			return framing{}, offScreen()
		}
		found := framing{ours: cgwindow.Frame{Bounds: wire.Bounds[ours], Title: wire.Names[ours]}}
		all, err := a.list(ctx, columns{})
		if err != nil {
			return framing{}, a.explain(err)
		}
		for i, other := range wire.IDs {
			if i != ours && !wire.Minimized[i] && len(all.window(other).urls) > 0 {
				found.others = append(found.others, cgwindow.Frame{Bounds: wire.Bounds[i], Title: wire.Names[i]})
			}
		}
		return found, nil
	}
	return framing{}, a.keptChanging()
}

// match finds our window among another API's. No id crosses between them.
func (f framing) match(candidates []cgwindow.Frame) (int, error) {
	index, err := cgwindow.Match(f.ours, f.others, candidates)
	switch {
	case errors.Is(err, cgwindow.ErrAmbiguous):
		return 0, fault.New(fault.Ambiguous, "our tab's window cannot be identified: %v", err).
			Then("ask the user to move or resize one of Safari's windows").With(fault.None)
	case err != nil:
		return 0, offScreen()
	}
	return index, nil
}

func offScreen() *fault.Error {
	return fault.New(fault.Hidden, "our tab's window is not on the screen: it is minimised, hidden or on another Space").
		Then("ask the user to bring that window onto this desktop").With(fault.None)
}

// screenWindow finds our window in CoreGraphics' list.
func (a *adapter) screenWindow(ctx context.Context, id windowID) (cgwindow.Window, error) {
	window, frames, err := a.matchWindow(ctx, id)
	if fault.Is(err, fault.Ambiguous) {
		window, err = a.proveByMoving(ctx, id, frames.ours.Bounds, err)
	}
	// The two may be a point apart, and the page's frame is measured from this one.
	window.Bounds.X, window.Bounds.Y = frames.ours.Bounds.X, frames.ours.Bounds.Y
	return window, err
}

func (a *adapter) matchWindow(ctx context.Context, id windowID) (cgwindow.Window, framing, error) {
	frames, err := a.framing(ctx, id)
	if err != nil {
		return cgwindow.Window{}, frames, err
	}
	windows, err := a.onScreen(ctx)
	if err != nil {
		return cgwindow.Window{}, frames, err
	}
	candidates := make([]cgwindow.Frame, len(windows))
	for i, w := range windows {
		if w.ID == a.screenIDs[id] && w.Bounds.Near(frames.ours.Bounds) {
			return w, frames, nil
		}
		candidates[i] = cgwindow.Frame{Bounds: w.Bounds, Title: w.Title}
	}
	index, err := frames.match(candidates)
	if err != nil {
		return cgwindow.Window{}, frames, err
	}
	return windows[index], frames, nil
}

// proveByMoving tells our window from look-alikes, whose titles may be alike,
// missing or out of date (github.com/PsychQuant/safari-browser/issues/23): it is
// the one that moves when we move ours.
func (a *adapter) proveByMoving(ctx context.Context, id windowID, home cgwindow.Rect, doubt error) (window cgwindow.Window, err error) {
	err = a.whileMoved(ctx, id, home, doubt, func() (bool, error) {
		var err error
		if window, _, err = a.matchWindow(ctx, id); fault.Is(err, fault.Ambiguous, fault.Hidden) {
			return false, nil
		}
		return err == nil, err
	})
	if err == nil {
		a.screenIDs[id] = window.ID
	}
	return window, err
}

// whileMoved moves a window a few points until the condition holds, and puts it
// back. If it cannot move, or the condition never holds, the error is otherwise.
func (a *adapter) whileMoved(ctx context.Context, id windowID, home cgwindow.Rect, otherwise error, condition func() (bool, error)) (err error) {
	const nudge = 6
	moveTo := func(ctx context.Context, x float64) error {
		return a.call(ctx, "moveWindow", args{"window": id, "bounds": args{"x": x, "y": home.Y, "width": home.Width, "height": home.Height}}, nil)
	}
	if errorNumber(moveTo(ctx, home.X+nudge)) != 0 {
		return otherwise
	}
	defer func() {
		ctx, cancel := afterwards(ctx)
		defer cancel()
		if failure := moveTo(ctx, home.X); err == nil {
			err = a.explain(failure)
		}
	}()
	isTrue, err := eventually(ctx, timing.SafariChange/2, condition)
	if err == nil && !isTrue {
		return otherwise
	}
	return a.explain(err)
}
