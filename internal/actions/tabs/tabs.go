package tabs

import (
	"fmt"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/reply"
	"safari/internal/session"
)

type tabInput struct {
	ID string `arg:"id" help:"an id from tabs, or front"`
}

type closeInput struct {
	ID string `arg:"id,optional" help:"an id from tabs; the session's tab if left out"`
}

func (in *tabInput) TabID() string   { return in.ID }
func (in *closeInput) TabID() string { return in.ID }

func tabsActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "tabs", Aliases: []string{"tab list", "tab-list"}, Group: "tabs", Needs: command.ASession,
			Summary: "List the open tabs; * marks the session's", Example: "safari tabs",
		}, listTabs),
		engine.Define(command.Action{
			Name: "tab use", Group: "tabs", Kind: command.Changes, Needs: command.ATab, AnyTab: true,
			Summary: "Work in another tab, also one that the user opened", Example: "safari tab use front",
		}, useTab),
		engine.Define(command.Action{
			Name: "tab show", Group: "tabs", Kind: command.Changes, Needs: command.ATab,
			Summary: "Make the session's tab the current one of its window", Example: "safari tab show",
		}, showTab),
		engine.Define(command.Action{
			Name: "tab close", Group: "tabs", Kind: command.Changes, Needs: command.ATab, AnyTab: true,
			Summary: "Close a tab that the session opened", Example: "safari tab close t2",
		}, func(c *engine.Call, _ *closeInput) (*reply.Reply, error) { return closeTab(c) }),
		engine.Define(command.Action{
			Name: "quit", Group: "tabs", Kind: command.Changes, Needs: command.ASession,
			Summary: "Close what the session opened, and stop what it started", Example: "safari quit",
		}, quit),
	}
}

func listTabs(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	listed, err := c.Browser.ShownTabs()
	if err != nil {
		return nil, err
	}
	out := reply.New()
	if len(listed) == 0 {
		out.Say("no tabs")
	}
	return reply.List(out, "tabs", listed, func(tab engine.ListedTab) string {
		mark, owner := " ", "user"
		if tab.Current {
			mark = "*"
		}
		if tab.Owned {
			owner = "owned"
		}
		if tab.Front {
			owner += ", front"
		}
		if tab.Denied {
			return fmt.Sprintf("%s %s on a site that the user's rules keep closed (%s)", mark, tab.ID, owner)
		}
		return fmt.Sprintf("%s %s %q %s (%s)", mark, tab.ID, tab.Title, tab.URL, owner)
	}), nil
}

func useTab(c *engine.Call, _ *tabInput) (*reply.Reply, error) {
	// The first call binds the tab. One that cannot answer yet can still be
	// chosen, in order to show it or answer its dialog.
	document, _, err := c.Tab.Page.Describe(c.Ctx)
	if fault.Is(err, fault.Hidden, fault.DialogOpen) {
		c.Warn("%v; %s", err, fault.From(err).Next)
	} else if err != nil {
		return nil, err
	}
	if err := c.Tab.Choose(); err != nil {
		return nil, err
	}
	return arrival(c, document).Set("owned", c.Tab.State.Owned), nil
}

func showTab(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	if err := c.Tab.Show(); err != nil {
		return nil, err
	}
	return reply.New().Set("tab", c.Tab.State.ID).Say("%s is shown", c.Tab.State.ID), nil
}

func closeTab(c *engine.Call) (*reply.Reply, error) {
	if err := c.Tab.Close(); err != nil {
		return nil, err
	}
	return reply.New().Set("tab", c.Tab.State.ID).Say("closed %s", c.Tab.State.ID), nil
}

func quit(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	if len(c.Judge.Revoke("")) > 0 {
		c.Browser.Retell(func(*session.Tab) bool { return true }) // our own too, for the log of what the grant let out late
	}
	closed, err := c.Browser.Quit()
	c.Session.Visited = nil
	if folder, failed := c.Memory(); failed == nil && c.Session.Recording {
		c.Session.Recording = false
		_, _ = folder.EndRecording(c.Ctx, c.Options.Session, c.Options.Browser) // `recipe draft` still prints it
	}
	return reply.New().Set("closed", closed).Say("closed %s", reply.Counted(closed, "tab")), err
}
