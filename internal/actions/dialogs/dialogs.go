// Package dialogs reads and answers a tab's alert, confirm or prompt.
package dialogs

import (
	"cmp"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/consent"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/reply"
)

type acceptInput struct {
	Text   *string `arg:"text,optional" help:"the answer to a prompt"`
	Expect *string `flag:"expect" help:"fail unless this is the dialog's summary, from dialog status"`
}

// Actions lists the package's actions.
func Actions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "dialog status", Group: "dialogs", Needs: command.ATab,
			Summary: "Say whether the tab shows an alert, confirm or prompt", Example: "safari dialog status",
		}, dialogStatus),
		engine.Define(command.Action{
			Name: "dialog dismiss", Group: "dialogs", Kind: command.Changes, Needs: command.ATab, Summary: "Cancel the tab's dialog", Example: "safari dialog dismiss",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			return answerDialog(c, browser.Answer{})
		}),
		engine.Define(command.Action{
			Name: "dialog accept", Group: "dialogs", Kind: command.Guarded, Needs: command.ATab, Writes: true, Summary: "Confirm the tab's dialog", Example: "safari dialog accept",
		}, func(c *engine.Call, in *acceptInput) (*reply.Reply, error) {
			if in.Expect != nil {
				_, summary, _, err := describeDialog(c)
				if err = cmp.Or(err, consent.Expect(in.Expect, summary)); err != nil {
					return nil, err
				}
			}
			return answerDialog(c, browser.Answer{Accept: true, Text: in.Text})
		}),
	}
}

// describeDialog gives the tab's dialog with the summary of accepting it, and the command that does so.
func describeDialog(c *engine.Call) (dialog browser.Dialog, summary, accept string, err error) {
	if dialog, err = c.Tab.Dialog(); err != nil || !dialog.Open {
		return dialog, "nothing, as no dialog is open", "", err
	}
	summary, accept, err = c.Tab.SummarizeDialog(dialog)
	return dialog, summary, accept, err
}

func dialogStatus(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	dialog, summary, accept, err := describeDialog(c)
	if err != nil {
		return nil, err
	}
	out := reply.New().Set("open", dialog.Open).Say("no dialog is open")
	if dialog.Open {
		out = reply.New().Set("open", true).Set("summary", summary).Set("command", accept).Say("a dialog is open, which says:").
			Note("next: `safari dialog dismiss` or, with the user's consent, `%s`", accept)
	}
	return out.Content("text", dialog.Text), nil
}

func answerDialog(c *engine.Call, answer browser.Answer) (*reply.Reply, error) {
	if err := c.Tab.Answer(answer); err != nil {
		return nil, err
	}
	out, err := c.Tab.Resume()
	if fault.Is(err, fault.DialogOpen) {
		return out.Set("open", true).Say("answered, and another dialog has opened"), nil
	}
	if err != nil {
		failure := fault.From(err)
		return out, fault.New(failure.Code, "the dialog was answered; then: %s", failure.Message).Then("%s", failure.Next).With(fault.Done)
	}
	return out, nil
}
