// Package handoff has the action that gives the tab to the person for a while.
package handoff

import (
	"strings"
	"unicode/utf8"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/timing"
)

const maxMessageLength = 500

type input struct {
	Message string `arg:"message" help:"what the person should do"`
	URL     string `flag:"url" help:"also end when the address has this text"`
	Text    string `flag:"text" help:"also end when the page shows this text"`
}

func (in *input) Validate() error {
	in.Text = strings.TrimSpace(in.Text)
	switch {
	case strings.TrimSpace(in.Message) == "":
		return fault.New(fault.Usage, "the message is empty").Then("say what the person should do")
	case utf8.RuneCountInString(in.Message) > maxMessageLength:
		return fault.New(fault.TooLarge, "the message is over the limit of %d characters", maxMessageLength).Then("shorten it")
	case in.URL != "" && in.Text != "":
		return fault.New(fault.Usage, "give --url or --text, not both")
	}
	return nil
}

// Actions lists the package's actions.
func Actions() command.List {
	return command.List{engine.Define(command.Action{
		Name: "handoff", Group: "rules", Kind: command.Changes, Needs: command.ATab, Timeout: timing.Handoff,
		Summary: "Let the user sign in, pass a check or pay, and wait for them", Example: `safari handoff "Please sign in" --url /accounts`,
		Details: "It shows the tab with the message and a Done button for up to 5 minutes, then gives the user's tab back.\n" +
			"Meanwhile no session can read or act there. From the user's first input, a site's rule stops nothing that the page sends.",
	}, handoff)}
}

func handoff(c *engine.Call, in *input) (*reply.Reply, error) {
	if _, _, err := c.Tab.Page.Describe(c.Ctx); err != nil && !fault.Is(err, fault.Hidden) {
		return nil, err
	}
	if err := c.Tab.HandOver(); err != nil {
		return nil, err
	}
	endedBy, err := c.Tab.Page.AwaitPerson(c.Ctx, page.Handoff(*in))
	if fault.Is(err, fault.Interrupted) { // it has done nothing of its own, so it may be run again
		return nil, fault.From(err).With(fault.None)
	} else if err != nil {
		return nil, fault.From(err).With(fault.Unknown)
	}
	seen := map[string]string{"done": "the user pressed Done", "url": "the address is as expected", "text": "the page shows the text"}[endedBy]
	return reply.New().Set("ended_by", endedBy).Set("url", c.Tab.Page.URL).Say("%s; the tab is at %s", seen, c.Tab.Page.URL), nil
}
