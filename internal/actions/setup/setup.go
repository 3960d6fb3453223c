// Package setup takes a person at a terminal from nothing to a working agent.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"safari/internal/approval"
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/host"
	"safari/internal/reply"
)

// Actions lists the one action. toolNames names the tools that MCP makes of a list.
func Actions(toolNames func(command.List) (ordinary, guarded []string)) command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "setup", Group: "agents", Kind: command.Guarded, Needs: command.ABrowser, Verbatim: true,
			Summary: "Set up permissions, the skill and approval rules for each agent host", Example: "safari setup",
			Details: "It prepares those of Claude Code, Codex and Gemini CLI that are installed, and prints the configuration for MCP hosts.\n" +
				"It is for a person at a terminal, asks before each change, and can be run again. Without a terminal it only prints the steps.",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			ordinary, guarded := toolNames(c.Actions())
			w := &wizard{terminal: terminalOf(c), call: c, policy: approval.For(c.Actions(), ordinary, guarded), hosts: host.Installed()}
			if len(w.hosts) == 0 {
				w.hosts = []host.Host{host.Get(host.Claude)}
			}
			if w.terminal == nil {
				return w.describe(), nil
			}
			return w.run()
		}),
	}
}

// wizard is one run.
type wizard struct {
	*terminal
	call    *engine.Call
	policy  approval.Policy
	hosts   []host.Host
	changed bool
}

// step is one part of the work.
type step struct {
	id, title string
	byHand    string // how to do it without a terminal
	// run returns errDeclined if the person leaves it undone.
	run func() error
}

// outcome is a step in the reply.
type outcome struct {
	ID     string `json:"id"`
	Status string `json:"status"` // done, declined, failed, or todo without a terminal
	Text   string `json:"text"`
}

func (w *wizard) steps() []step {
	return slices.Concat(
		[]step{{"permissions", "Permissions", "Run `safari doctor`, and grant what it says is missing.", w.grantPermissions}},
		w.pathSteps(),
		[]step{w.skillStep(), w.approvalsStep()},
		w.sandboxSteps(),
		[]step{w.ruleStep(), w.mcpStep()},
	)
}

func (w *wizard) run() (*reply.Reply, error) {
	w.say("This prepares %s. Run it again if you install another host, and after an upgrade.", names(w.hosts))
	var outcomes []outcome
	var failure error
	steps := w.steps()
	for i, s := range steps {
		w.say("\n%d of %d: %s", i+1, len(steps), s.title)
		status := "done"
		switch err := s.run(); {
		case errors.Is(err, errDeclined):
			status = "declined"
		case fault.Is(err, fault.Interrupted):
			return w.summary(outcomes), err
		case err != nil:
			status, failure = "failed", cmp.Or(failure, err)
			w.say("%s", fault.From(err).Message)
		}
		outcomes = append(outcomes, outcome{s.id, status, s.title})
	}
	w.say("")
	return w.summary(outcomes), failure
}

func (w *wizard) summary(outcomes []outcome) *reply.Reply {
	out := reply.New().Effect(fault.None)
	if w.changed {
		out.Effect(fault.Done)
	}
	return reply.List(out, "steps", outcomes, func(o outcome) string { return fmt.Sprintf("%-8s %s", o.Status, o.Text) })
}

func (w *wizard) describe() *reply.Reply {
	out := reply.New().Effect(fault.None).Say("Nothing was changed. Run `safari setup` in a terminal, or do these steps yourself:")
	var outcomes []outcome
	for i, s := range w.steps() {
		outcomes = append(outcomes, outcome{s.id, "todo", s.byHand})
		for line := range strings.SplitSeq(fmt.Sprintf("%d. %s. %s", i+1, s.title, s.byHand), "\n") {
			out.Say("%s", line)
		}
	}
	return out.Set("steps", outcomes)
}
