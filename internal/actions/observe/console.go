package observe

import (
	"fmt"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/reply"
)

// MaxConsoleEntries is how many of the latest messages are kept.
const MaxConsoleEntries = 500

const consoleObserver observer = "console"

func consoleActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "console start", Group: "observe", Kind: command.Changes, Needs: command.ATab,
			Summary: "Record the page's console messages and uncaught errors", Example: "safari console start",
			Details: "It sees the top frame only, from now until the next navigation.",
		}, startConsole),
		engine.Define(command.Action{
			Name: "console list", Group: "observe", Needs: command.ATab,
			Summary: fmt.Sprintf("List the latest %d recorded messages", MaxConsoleEntries), Example: "safari console list",
		}, listConsole),
		engine.Define(command.Action{
			Name: "console clear", Group: "observe", Kind: command.Changes, Needs: command.ATab,
			Summary: "Forget the recorded messages, and go on recording", Example: "safari console clear",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			return consoleObserver.clear(c, c.Tab.Page.ClearConsole)
		}),
		engine.Define(command.Action{
			Name: "console stop", Group: "observe", Kind: command.Changes, Needs: command.ATab,
			Summary: "Stop recording, and restore the console", Example: "safari console stop",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			return consoleObserver.stop(c, c.Tab.Page.StopConsole)
		}),
	}
}

func startConsole(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	if _, err := c.Tab.Page.StartConsole(c.Ctx); err != nil {
		return nil, err
	}
	consoleObserver.noteStarted(c)
	return reply.New().Set("active", true).Say("recording the console, from now until the next navigation"), nil
}

type consoleEntry struct {
	Level     string `json:"level"`
	Time      string `json:"time"`
	Text      string `json:"text"`
	Truncated bool   `json:"truncated,omitempty"`
}

func listConsole(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	got, err := c.Tab.Page.ListConsole(c.Ctx)
	if err != nil {
		return nil, err
	}
	var entries []consoleEntry
	for _, logged := range got.Latest(MaxConsoleEntries) {
		message := checked(logged.Message)
		entries = append(entries, consoleEntry{shortLabel(logged.Level), timestamp(logged.Time), message.Text, message.Cut})
	}
	return reply.List(consoleObserver.listing(c, got.Active, len(entries), got.Dropped), "entries", entries, func(entry consoleEntry) string {
		return fmt.Sprintf("%s: %s", entry.Level, excerptLine(entry.Text, entry.Truncated))
	}), nil
}
