package read

import (
	"strings"
	"time"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/timing"
)

type waitInput struct {
	Target page.Target `arg:"target,optional" help:"wait until this is visible"`
	Gone   bool        `flag:"gone" help:"wait until the target or text is no longer visible"`
	Text   *string     `flag:"text" help:"wait for this text, in the target if there is one"`
	URL    string      `flag:"url" help:"wait until the address has this text"`
	Idle   bool        `flag:"idle" help:"wait until nothing has loaded or changed for half a second"`
}

func (in *waitInput) Validate() error {
	onPage := in.Target.Given() || in.Text != nil
	switch {
	case !onPage && (in.Gone || in.URL == "" && !in.Idle):
		return fault.New(fault.Usage, "wait needs something to wait for")
	case in.Text != nil && strings.TrimSpace(*in.Text) == "":
		return fault.New(fault.Usage, "--text is empty")
	}
	return nil
}

type assertInput struct {
	Target page.Target `arg:"target" help:"what must be visible"`
	Text   *string     `flag:"text" help:"text that it must show"`
	Count  *int        `flag:"count" help:"how many elements must match"`
}

func waitActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "wait", Group: "wait", Needs: command.ATab, Timeout: timing.Load,
			Summary: "Wait for an element, some text, an address or quiet", Example: `safari wait --text "Order saved"`,
		}, wait),
		engine.Define(command.Action{
			Name: "assert", Group: "wait", Needs: command.ATab,
			Summary: "Fail unless an element is there as expected", Example: "safari assert role=status --text Saved",
		}, func(c *engine.Call, in *assertInput) (*reply.Reply, error) {
			if err := c.Tab.Page.Assert(c.Ctx, page.Expectation{Target: in.Target, Text: in.Text, Count: in.Count}); err != nil {
				return nil, err
			}
			return reply.New().Say("ok"), nil
		}),
	}
}

func wait(c *engine.Call, in *waitInput) (*reply.Reply, error) {
	started := time.Now()
	err := c.Tab.Page.Await(c.Ctx, page.Expectation{Target: in.Target, Gone: in.Gone, Text: in.Text, URL: in.URL})
	if err == nil && in.Idle {
		c.Tab.Page.Timeout -= time.Since(started)
		err = c.Tab.Page.AwaitIdle(c.Ctx)
	}
	if fault.Is(err, fault.Assertion) {
		err = fault.New(fault.Timeout, "after %s, %v", c.Timeout, err)
	}
	if err != nil {
		return nil, err
	}
	waited := time.Since(started).Milliseconds()
	return reply.New().Set("url", c.Tab.Page.URL).Set("waited_ms", waited).Say("ok after %d ms", waited), nil
}
