package observe

import (
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/reply"
)

func indicatorActions() command.List {
	define := func(name string, show bool, summary string) *command.Action {
		return engine.Define(command.Action{
			Name: name, Group: "observe", Kind: command.Changes, Needs: command.ATab,
			Summary: summary, Example: "safari " + name,
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			if err := c.Tab.Page.ShowIndicator(c.Ctx, show); err != nil {
				return nil, err
			}
			return reply.New().Set("shown", show).Say("ok"), nil
		})
	}
	return command.List{
		define("indicator show", true, `Keep the "AI agent" sign on this page`),
		define("indicator hide", false, "Take the sign down"),
	}
}
