// Package screenshot saves a picture of a page.
package screenshot

import (
	"context"
	"path/filepath"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/picture"
	"safari/internal/reply"
	"safari/internal/safepath"
	"safari/internal/store"
	"safari/internal/timing"
)

type screenshotInput struct {
	Path           string      `arg:"path" help:"the PNG file to write"`
	Full           bool        `flag:"full" help:"the whole height of the page"`
	Target         page.Target `flag:"target" help:"only this element"`
	Annotate       bool        `flag:"annotate" help:"label each control with its ref"`
	AllowSensitive bool        `flag:"allow-sensitive" help:"also write where keys and credentials live"`
}

func (in *screenshotInput) Validate() error {
	if in.Full && in.Target.Given() {
		return fault.New(fault.Usage, "give --full or --target, not both")
	}
	return nil
}

// Actions lists the package's actions.
func Actions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "screenshot", Group: "Mac", Kind: command.Changes, Needs: command.ATab, AnyTab: true, WholePage: true,
			Summary: "Save a picture of the page", Example: "safari screenshot page.png --annotate",
			Details: "Safari shows the tab for a moment, then the user's again. " +
				"Sensitive fields, secrets in text, and other origins' payment and sign-in frames are painted over.",
		}, screenshot),
	}
}

// Load checks the path before any browser is asked.
func (in *screenshotInput) Load(*engine.Call) (err error) {
	if in.Path, err = safepath.Output(in.Path, in.AllowSensitive); err != nil {
		return err
	}
	// An ordinary action must not be able to overwrite the user's documents.
	if !strings.EqualFold(filepath.Ext(in.Path), ".png") {
		return fault.New(fault.BadPath, "%s is not the name of a PNG file", in.Path).Then("give a path that ends in .png")
	}
	return nil
}

func screenshot(c *engine.Call, in *screenshotInput) (*reply.Reply, error) {
	path := in.Path
	shot, plan, err := capture(c, in)
	if err != nil {
		return nil, fault.From(err).With(fault.None)
	}
	var legend []string
	for _, label := range plan.Labels {
		if shot.Label(label.Box, reply.FirstWord(label.Ref[:min(len(label.Ref), 12)])) {
			legend = append(legend, label.Row.String())
		}
	}
	data, size, err := shot.PNG()
	if err == nil {
		store.RemoveLeftovers(path)
		err = store.Write(path, data)
	}
	if err != nil {
		return nil, err
	}
	out := reply.New().Set("path", path).Set("width", size.X).Set("height", size.Y).Image(data).Say("saved %s (%dx%d)", path, size.X, size.Y)
	if c.Tab.CaptureMayBeStale() {
		c.Warn("the window is covered, so the picture may show the page as it was earlier; ask the user to uncover it, or trust `safari snapshot`")
	}
	if in.Annotate {
		out.Content("text", strings.Join(legend, "\n"))
	}
	return out, nil
}

// capture takes as many views as the region needs, and scrolls back.
func capture(c *engine.Call, in *screenshotInput) (_ *picture.Picture, plan page.CapturePlan, err error) {
	camera, restore, err := c.Tab.Camera()
	if err != nil {
		return nil, plan, err
	}
	defer restore()
	if plan, err = c.Tab.Page.PlanCapture(c.Ctx, in.Target, in.Annotate); err != nil {
		return nil, plan, err
	}
	shown := plan.Shown
	defer func() {
		if at := (page.Point{X: shown.X, Y: shown.Y}); at != plan.Scrolled {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Ctx), timing.ScrollBack)
			defer cancel()
			if _, _, err := c.Tab.Page.ScrollForCapture(ctx, plan.Scrolled); err != nil {
				c.Warn("the page was not scrolled back: %v", err)
			}
		}
	}()

	shot := &picture.Picture{Region: shown}
	if in.Full {
		shot.Region = plan.Page
	} else if plan.Target != nil {
		shot.Region = plan.Target.Intersect(plan.Page)
	}
	if shot.Region.Empty() {
		return nil, plan, fault.New(fault.Hidden, "there is nothing on the screen to capture")
	}
	bottom := shot.Region.Y + shot.Region.Height
	for top := shot.Region.Y; bottom-top >= 1; top = shown.Y + shown.Height {
		// Even where nothing has to move, a frame is awaited: the tab may only just have been shown.
		to := page.Point{X: shown.X, Y: shown.Y}
		if top < shown.Y || min(bottom, top+shown.Height) > shown.Y+shown.Height+1 {
			to.Y = top
		}
		at, secrets, err := c.Tab.Page.ScrollForCapture(c.Ctx, to)
		if err != nil {
			return nil, plan, err
		}
		if shown.X, shown.Y = at.X, at.Y; shown.Y+shown.Height <= top || shown.Y > top+1 {
			return nil, plan, fault.New(fault.NotVerified, "the page would not scroll to the rest of the picture").Then("take it without --full")
		}
		view, err := camera(plan.Viewport)
		if err == nil {
			err = shot.Add(view, shown, top)
		}
		if err != nil {
			return nil, plan, err
		}
		for _, box := range secrets {
			shot.Mask(box.Intersect(shown))
		}
	}
	return shot, plan, nil
}
