package input

import (
	"slices"
	"strconv"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

type targetInput struct {
	Target page.Target `arg:"target" help:"the element"`
}

type keysInput struct {
	Modifiers page.Modifiers `flag:"modifiers" help:"keys to hold, such as Shift,Meta"`
}

type pointInput struct {
	targetInput
	At *page.Point `flag:"at" help:"the point, as X,Y in CSS pixels from the target's top left"`
	keysInput
}

func (in *pointInput) Validate() error { return requireInside(in.At) }

func (in *pointInput) pointer(native bool) page.Pointer {
	return page.Pointer{Target: in.Target, At: in.At, Keys: in.Modifiers, Native: native}
}

func requireInside(points ...*page.Point) error {
	for _, point := range points {
		if point != nil && (point.X < 0 || point.Y < 0) {
			return fault.New(fault.Usage, "a point in a target cannot be negative").Then("count from the target's top left")
		}
	}
	return nil
}

type hoverInput struct {
	pointInput
	Native bool `flag:"native" help:"use the real pointer; takes the screen for a moment"`
}

func (in *hoverInput) Validate() error {
	if in.Native && in.Modifiers.Given() {
		return fault.New(fault.Unsupported, "the real pointer is used without keys").Then("leave out --native")
	}
	return in.pointInput.Validate()
}

type clickInput struct {
	hoverInput
	Button string `flag:"button" choices:"left|right|middle" help:"the mouse button"`
}

func (in *clickInput) button() page.Button {
	return map[string]page.Button{"middle": page.MiddleButton, "right": page.RightButton}[in.Button]
}

func (in *clickInput) Validate() error {
	if in.Native && in.button() != page.LeftButton {
		return fault.New(fault.Unsupported, "another real button could open the browser's own menu, which stops the page").Then("leave out --native")
	}
	return in.hoverInput.Validate()
}

type dragInput struct {
	From page.Target `arg:"from" help:"what to drag"`
	To   page.Target `arg:"to,optional" help:"where to drop it"`
	At   *page.Point `flag:"at" help:"the point to drop at, as X,Y in CSS pixels from the top left of TO"`
	By   *page.Point `flag:"by" help:"in place of TO: how far to drag, as DX,DY"`
	Grab *page.Point `flag:"grab" help:"the point to press at, as X,Y from the top left of FROM"`
	keysInput
}

func (in *dragInput) Validate() error {
	switch {
	case in.To.Given() == (in.By != nil):
		return fault.New(fault.Usage, "give exactly one of TO and --by")
	case in.By != nil && in.At != nil:
		return fault.New(fault.Usage, "--at is a point of TO, and --by has none").Then("use --grab for the point to start from")
	case in.By != nil && *in.By == page.Point{}:
		return fault.New(fault.Usage, "--by 0,0 moves nothing")
	}
	return requireInside(in.At, in.Grab)
}

type scrollInput struct {
	Where  []string `arg:"where,optional" help:"up, down, left, right, top or bottom; a target to bring into view; or both, to scroll the target's pane"`
	Pixels *int     `flag:"pixels" help:"how far; most of a view if left out"`

	direction string
	target    page.Target
}

func (in *scrollInput) Validate() error {
	for _, word := range in.Where {
		isDirection := slices.Contains([]string{"up", "down", "left", "right", "top", "bottom"}, word)
		pixels, notNumber := strconv.Atoi(word)
		switch {
		case notNumber == nil && pixels >= 0 && in.Pixels == nil:
			in.Pixels = &pixels
		case isDirection && in.direction == "":
			in.direction = word
		case isDirection || in.target.Given():
			return fault.New(fault.Usage, "scroll takes one direction and one target at most")
		default:
			if err := in.target.Set(word); err != nil {
				return err
			}
		}
	}
	if in.direction == "" && (!in.target.Given() || in.Pixels != nil) {
		in.direction = "down"
	}
	return nil
}

func pointerActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "click", Group: "act", Kind: command.Changes, Needs: command.ATab, Gesture: true, Summary: "Click an element", Example: "safari click @e3",
		}, func(c *engine.Call, in *clickInput) (*reply.Reply, error) {
			return c.Tab.Change(page.Click(in.pointer(in.Native), in.button(), 1))
		}),
		engine.Define(command.Action{
			Name: "dblclick", Group: "act", Kind: command.Changes, Needs: command.ATab, Gesture: true, Summary: "Double-click an element", Example: "safari dblclick text=Rename",
		}, func(c *engine.Call, in *pointInput) (*reply.Reply, error) {
			return c.Tab.Change(page.Click(in.pointer(false), page.LeftButton, 2))
		}),
		engine.Define(command.Action{
			Name: "hover", Group: "act", Kind: command.Changes, Needs: command.ATab, Gesture: true, Summary: "Move the pointer onto an element", Example: "safari hover text=Account",
			Details: "What CSS :hover reveals stays until the pointer leaves. A style sheet from another origin may need --native.",
		}, hover),
		engine.Define(command.Action{
			Name: "focus", Group: "act", Kind: command.Changes, Needs: command.ATab, Summary: "Give an element the keyboard focus", Example: "safari focus label=Search",
		}, func(c *engine.Call, in *targetInput) (*reply.Reply, error) {
			return c.Tab.Change(page.Focus(in.Target))
		}),
		engine.Define(command.Action{
			Name: "drag", Group: "act", Kind: command.Changes, Needs: command.ATab, Summary: "Drag an element onto another, or by an offset", Example: "safari drag @e4 text=Done",
			Details: "It always lets go, and fails if nothing moved.",
		}, func(c *engine.Call, in *dragInput) (*reply.Reply, error) {
			return c.Tab.Change(page.Drag(page.Way{From: in.From, To: in.To, Grab: in.Grab, At: in.At, By: in.By, Keys: in.Modifiers}))
		}),
		engine.Define(command.Action{
			Name: "scroll", Group: "act", Kind: command.Changes, Needs: command.ATab, Summary: "Scroll the page or a pane, or bring an element into view", Example: "safari scroll down",
		}, scroll),
	}
}

func hover(c *engine.Call, in *hoverInput) (*reply.Reply, error) {
	var hovered page.Hovered
	out, err := c.Tab.Change(page.Hover(in.pointer(in.Native), &hovered))
	if err == nil && hovered.UnreadStyles {
		out.Set("unread_styles", true).Say("a style sheet of another origin could not be read; what its :hover reveals needs --native")
	}
	return out, err
}

func scroll(c *engine.Call, in *scrollInput) (*reply.Reply, error) {
	var at page.Scrolled
	out, err := c.Tab.Change(page.Scroll(in.target, in.direction, in.Pixels, &at))
	if err != nil {
		return out, err
	}
	out.Set("moved", at.Moved).Set("x", at.X).Set("y", at.Y).Set("max_y", at.MaxY)
	if !at.Moved && at.Taken {
		return out.Say("the page took the wheel, and scrolls or zooms by itself"), nil
	}
	if !at.Moved && in.direction != "" {
		return out.Effect(fault.None).Say("did not move: already at the end (%d of %d)", at.Y, at.MaxY), nil
	}
	return out.Say("at %d of %d", at.Y, at.MaxY), nil
}
