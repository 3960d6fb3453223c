package input

import (
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

type selectInput struct {
	Target  page.Target `arg:"target" help:"a select of any make, closed or open"`
	Options []string    `arg:"option" help:"an option's label or value; several for a multiple select"`
}

func chooseActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "select", Group: "act", Kind: command.Changes, Needs: command.ATab, Summary: "Choose options of a select or a custom combobox",
			Details: "A custom one is opened, and searched or scrolled if need be. If it takes several options, they are added to those chosen.",
			Example: "safari select label=Country Norway",
		}, func(c *engine.Call, in *selectInput) (*reply.Reply, error) {
			var chosen page.Entered
			out, err := c.Tab.Change(page.Select(in.Target, in.Options, &chosen))
			// Typing may need a grant, but the site's own options are no text of the agent's.
			if refusal := err; refusal != nil && fault.From(refusal).Advises == "grant" {
				if out, err = c.Tab.Change(page.SelectListed(in.Target, in.Options, &chosen)); fault.Is(err, fault.NotFound) {
					err = fault.From(err).Then("to search the list by typing, %s", fault.From(refusal).Next)
				}
			}
			if err == nil && chosen.Taken {
				out.Set("taken", true).Say("the page took the choice and reset the menu; do not choose it again")
			}
			return out, err
		}),
		engine.Define(command.Action{
			Name: "check", Group: "act", Kind: command.Changes, Needs: command.ATab, Summary: "Turn a checkbox, radio or switch on", Example: "safari check label=Agree",
		}, setChecked),
		engine.Define(command.Action{
			Name: "uncheck", Group: "act", Kind: command.Changes, Needs: command.ATab, Summary: "Turn a checkbox or switch off", Example: "safari uncheck label=Newsletter",
		}, setChecked),
	}
}

func setChecked(c *engine.Call, in *targetInput) (*reply.Reply, error) {
	return c.Tab.Change(page.Check(in.Target, c.Action.Name == "check"))
}
