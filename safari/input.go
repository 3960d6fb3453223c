package safari

import (
	"context"
	"slices"
	"time"

	"safari/cgwindow"
	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// keysAtOnce is the most that goes astray if the user takes the focus mid-text.
const keysAtOnce = 16

func (a *adapter) Input(ctx context.Context, tab *browser.Tab, input browser.Input) error {
	if err := a.needAccessibility(); err != nil {
		return err
	}
	return holding(tab, func(h *handle) error {
		defer h.noteUnansweredCall(now())
		switch input.Kind {
		case browser.MovePointer, browser.Click:
			return a.point(ctx, h, input)
		case browser.TypeText:
			return a.typeText(ctx, h, input.Text)
		case browser.PressKey:
			return a.pressKey(ctx, h, input.Key)
		}
		return fault.New(fault.Unsupported, "there is no native input of kind %q", input.Kind).With(fault.None)
	})
}

// point uses CoreGraphics, since System Events' click is no mouse event.
func (a *adapter) point(ctx context.Context, h *handle, input browser.Input) error {
	viewport := input.Viewport
	if err := checkViewport(viewport); err != nil {
		return err
	}
	if !(input.X >= 0 && input.X < viewport.Width && input.Y >= 0 && input.Y < viewport.Height) {
		return fault.New(fault.Hidden, "the point is outside the page's viewport").With(fault.None)
	}
	page, err := a.pageOnScreen(ctx, h, viewport)
	if err != nil {
		return err
	}
	zoom := page.Width / viewport.Width
	x, y := page.X+input.X*zoom, page.Y+input.Y*zoom
	server, err := a.server()
	if err != nil {
		return err
	}
	if err := a.checkInFront(ctx, h); err != nil {
		return err
	}
	if input.Kind == browser.MovePointer {
		if err := server.PostMouse(cgwindow.MouseMoved, x, y); err != nil {
			return noCoreGraphics(err)
		}
		return nil
	}
	if err := server.PostMouse(cgwindow.LeftMouseDown, x, y); err != nil {
		return noCoreGraphics(err)
	}
	time.Sleep(timing.ButtonHeld) // not cut short, or the button would stay down
	if err := server.PostMouse(cgwindow.LeftMouseUp, x, y); err != nil {
		return noCoreGraphics(err).With(fault.Unknown)
	}
	return nil
}

func (a *adapter) checkInFront(ctx context.Context, h *handle) error {
	var inFront bool
	if err := a.call(ctx, "inFront", h.with(nil), &inFront); err != nil || inFront {
		return a.explain(err)
	}
	return a.notInFront()
}

func (a *adapter) pageOnScreen(ctx context.Context, h *handle, viewport browser.Viewport) (cgwindow.Rect, error) {
	if _, err := a.prove(ctx, h); err != nil {
		return cgwindow.Rect{}, err
	}
	page, found, err := a.measuredFrame(ctx, h.Window, viewport)
	if found || err != nil && !fault.Is(err, fault.Ambiguous) {
		return page, err
	}
	// Our window is in front, so look-alikes behind it do not matter.
	frames, err := a.framing(ctx, h.Window)
	if err != nil {
		return page, err
	}
	if page, found = fittedFrame(frames.ours.Bounds, viewport); !found {
		return page, unplaced()
	}
	return page, nil
}

func (a *adapter) typeText(ctx context.Context, h *handle, text string) error {
	if err := a.checkTypable(ctx, text); err != nil {
		return err
	}
	begun := false
	for part := range slices.Chunk([]byte(text), keysAtOnce) {
		if err := a.sendKeys(ctx, h, args{"text": string(part)}); err != nil {
			if begun {
				return fault.From(err).With(fault.Unknown)
			}
			return err
		}
		begun = true
	}
	return nil
}

func (a *adapter) pressKey(ctx context.Context, h *handle, key browser.Key) error {
	request := args{}
	if code, named := keyCode(key.Name); named {
		request["code"] = code
	} else if len([]rune(key.Name)) != 1 {
		return fault.New(fault.Unsupported, "there is no native key %q", key.Name).Then("leave out --native").With(fault.None)
	} else if err := a.checkTypable(ctx, key.Name); err != nil {
		return err
	} else {
		request["text"] = key.Name
	}
	if using := modifiers(key); len(using) > 0 {
		request["using"] = using
	}
	if reachesSafari(key) {
		return fault.New(fault.Unsupported, "that key is a shortcut of %s or macOS, and could act outside our tab", a.name).
			Then("leave out --native, which sends the key to the page alone").With(fault.None)
	}
	return a.sendKeys(ctx, h, request)
}

func (a *adapter) sendKeys(ctx context.Context, h *handle, request args) error {
	if err := a.focusPage(ctx, h); err != nil {
		return err
	}
	var sent bool
	if err := a.call(ctx, "keys", h.with(request), &sent); err != nil {
		return a.explainSystem(err, a.explainChange)
	}
	if !sent {
		return a.notInFront()
	}
	return nil
}

// focusPage makes sure that keys reach the page. In the address bar they would
// go to a search engine.
func (a *adapter) focusPage(ctx context.Context, h *handle) error {
	page, err := a.prove(ctx, h)
	if err != nil || page.focused {
		return err
	}
	if err := a.checkInFront(ctx, h); err != nil {
		return err
	}
	window, err := a.axWindow(ctx, h.Window)
	if err != nil {
		return err
	}
	areas, err := window.webAreas(ctx)
	if err == nil && len(areas) == 1 {
		err = window.read(ctx, "axFocus", areas[0], nil, nil)
	}
	if err != nil {
		return err
	}
	focused, err := eventually(ctx, timing.SafariChange/2, func() (bool, error) {
		page, err := a.prove(ctx, h)
		return err == nil && page.focused, err
	})
	if err == nil && !focused {
		return fault.New(fault.NotVerified, "the keyboard focus is in %s's toolbar, not in the page, so nothing was typed", a.name).
			Then("click the field with --native first, or leave out --native").With(fault.None)
	}
	return a.explain(err)
}
