package safari

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"safari/cgwindow"
	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/process"
	"safari/internal/timing"
)

// Capture photographs the window, which shows whichever tab is selected
// (github.com/imshaikot/browsentic/pull/13), so it checks before and after.
func (a *adapter) Capture(ctx context.Context, tab *browser.Tab, viewport browser.Viewport) (picture []byte, err error) {
	if err := a.needScreenRecording(); err != nil {
		return nil, err
	}
	if err := checkViewport(viewport); err != nil {
		return nil, err
	}
	err = holding(tab, func(h *handle) error {
		before, err := a.proveSelected(ctx, h)
		if err != nil {
			return err
		}
		window, page, err := a.placePage(ctx, h.Window, viewport)
		if err != nil {
			return err
		}
		whole, err := a.screencapture(ctx, window.ID)
		if err != nil {
			return err
		}
		id := h.Window
		after, err := a.proveSelected(ctx, h)
		if err != nil {
			return err
		}
		if after.visibilityChanges != before.visibilityChanges || after.nonce != before.nonce || h.Window != id {
			return fault.New(fault.Hidden, "the window showed something else during the capture, so the picture was dropped").
				Then("try again when the user is not switching tabs").With(fault.None)
		}
		a.capturedHidden = !after.visible
		picture, err = crop(whole, window.Bounds, page)
		return err
	})
	return picture, err
}

func (a *adapter) CapturedHidden() bool { return a.capturedHidden }

func (a *adapter) proveSelected(ctx context.Context, h *handle) (*facts, error) {
	page, err := a.prove(ctx, h)
	if err != nil {
		return nil, err
	}
	return page, a.checkSelected(ctx, h)
}

// placePage finds our window on the screen, and the page in it. The last thing
// that it does is to match the window.
func (a *adapter) placePage(ctx context.Context, id windowID, viewport browser.Viewport) (cgwindow.Window, cgwindow.Rect, error) {
	window, err := a.screenWindow(ctx, id)
	if err != nil {
		return window, cgwindow.Rect{}, err
	}
	page, found := fittedFrame(window.Bounds, viewport)
	if found {
		return window, page, nil
	}
	if a.needAccessibility() == nil {
		if page, found, err = a.measuredFrame(ctx, id, viewport); err != nil {
			return window, page, err
		}
	}
	if !found {
		return window, page, unplaced()
	}
	again, err := a.screenWindow(ctx, id)
	if err == nil && (again.ID != window.ID || again.Bounds != window.Bounds) {
		err = a.keptChanging()
	}
	return window, page, err
}

func (a *adapter) screencapture(ctx context.Context, id cgwindow.ID) (image.Image, error) {
	// A group's folder goes even if we are killed, and the picture with it.
	group, err := process.NewGroup()
	if err != nil {
		return nil, err
	}
	defer group.Stop()
	path := filepath.Join(group.Folder(), "window.png")
	ctx, cancel := context.WithTimeout(ctx, timing.Capture)
	defer cancel()
	command := exec.CommandContext(ctx, a.mac.Screencapture, "-x", "-o", "-tpng", "-l"+strconv.FormatUint(uint64(id), 10), path)
	command.Env, command.WaitDelay = []string{"PATH=/usr/bin:/bin", "HOME=" + os.Getenv("HOME")}, timing.Drain
	output, err := command.CombinedOutput()
	if ctx.Err() != nil {
		return nil, a.explain(ctx.Err())
	}
	if err != nil {
		return nil, noPicture("failed (" + strings.TrimSpace(err.Error()+" "+string(output)) + ")")
	}
	data, _ := os.ReadFile(path) // a missing file fails to decode, like an empty one
	whole, err := png.Decode(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, noPicture("wrote no picture")
	case featureless(whole):
		return nil, noPicture("gave a black picture, without even a toolbar")
	}
	return whole, nil
}

// noPicture comes after the permission has been checked. On macOS 26 one project
// cannot capture Safari's windows at all (achiya-automation/safari-mcp, 2.16.1).
func noPicture(what string) *fault.Error {
	return fault.New(fault.Unsupported, "screencapture %s, although Screen Recording is granted; the screen may be locked, or this macOS may not capture Safari's windows", what).
		Then("use `safari snapshot` or `safari read`; for a picture, ask the user to unlock the screen, and to restart %s if the grant is new", responsibleApp()).
		With(fault.None)
}

// featureless spots the black or clear picture that macOS gives in place of a
// refusal. A full-screen window has no toolbar, so other colours pass.
func featureless(picture image.Image) bool {
	box := picture.Bounds()
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if r, g, b, _ := picture.At(x, y).RGBA(); r|g|b != 0 {
				return false
			}
		}
	}
	return true
}

// crop cuts the page out of its window. The picture is in pixels, which on a
// Retina display are half a point.
func crop(whole image.Image, window, page cgwindow.Rect) ([]byte, error) {
	size := whole.Bounds().Size()
	scale := float64(size.X) / window.Width
	pixels := func(points float64) int { return int(math.Round(points * scale)) }
	box := image.Rect(0, 0, pixels(page.Width), pixels(page.Height)).
		Add(image.Pt(pixels(page.X-window.X), pixels(page.Y-window.Y))).Intersect(whole.Bounds())
	cuttable, ok := whole.(interface {
		SubImage(image.Rectangle) image.Image
	})
	if !ok || box.Empty() || math.Abs(float64(size.Y)/scale-window.Height) > roundingSlack {
		return nil, fault.New(fault.NotVerified, "the picture (%d by %d) has not the shape of our window", size.X, size.Y).
			Then("try again when the window is not being resized").With(fault.None)
	}
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, cuttable.SubImage(box)); err != nil {
		return nil, fault.From(err)
	}
	return encoded.Bytes(), nil
}
