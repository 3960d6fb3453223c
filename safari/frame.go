package safari

import (
	"context"
	"math"

	"safari/cgwindow"
	"safari/internal/browser"
	"safari/internal/fault"
)

const (
	// maxToolbar is the most that Safari's bars take from the top of a window,
	// in points. More than that means something else shares the window.
	maxToolbar = 140
	// roundingSlack allows for innerWidth and innerHeight being whole numbers.
	roundingSlack = 4
)

// fittedFrame finds the page in its window with no permission: if at one of
// Safari's zoom levels it is as wide as the window, it lies along the bottom.
func fittedFrame(window cgwindow.Rect, viewport browser.Viewport) (cgwindow.Rect, bool) {
	for _, zoom := range []float64{1, 0.5, 0.75, 0.85, 1.15, 1.25, 1.5, 1.75, 2, 2.5, 3} {
		toolbar := math.Round(window.Height - viewport.Height*zoom)
		if math.Abs(viewport.Width*zoom-window.Width) <= zoom+1 && toolbar >= 0 && toolbar <= maxToolbar {
			return cgwindow.Rect{X: window.X, Y: window.Y + toolbar, Width: window.Width, Height: window.Height - toolbar}, true
		}
	}
	return cgwindow.Rect{}, false
}

// measuredFrame asks the Accessibility tree for the one web area that has the
// viewport's shape.
func (a *adapter) measuredFrame(ctx context.Context, id windowID, viewport browser.Viewport) (frame cgwindow.Rect, found bool, err error) {
	window, err := a.axWindow(ctx, id)
	if err != nil {
		return frame, false, err
	}
	areas, err := window.webAreas(ctx)
	if err != nil {
		return frame, false, err
	}
	matches := 0
	for _, area := range areas {
		rect, err := window.viewportOf(ctx, area)
		if err != nil {
			return frame, false, err
		}
		if rect.Width > 0 && math.Abs(viewport.Height*rect.Width/viewport.Width-rect.Height) <= roundingSlack {
			frame = rect
			matches++
		}
	}
	return frame, matches == 1, nil
}

func checkViewport(viewport browser.Viewport) error {
	if viewport.Width >= 1 && viewport.Height >= 1 {
		return nil
	}
	return fault.New(fault.Hidden, "the page has no size").Then("run `safari tab show`").Advising("tab show").With(fault.None)
}

func unplaced() *fault.Error {
	return fault.New(fault.Unsupported, "the page shares its window with a sidebar or the inspector, and its place there is unknown").
		Then("ask the user to close those, or to grant Accessibility (see `safari doctor`)").With(fault.None)
}
