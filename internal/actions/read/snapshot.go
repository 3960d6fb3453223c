package read

import (
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

type snapshotInput struct {
	Interactive bool        `flag:"interactive,i" help:"controls only, with what tells twins apart"`
	Scope       page.Target `flag:"scope,s" help:"only this part of the page"`
	Diff        bool        `flag:"diff" help:"only what differs from the last such snapshot"`
}

type findInput struct {
	Text   string `arg:"text" help:"words to look for, in any letter case"`
	Scroll bool   `flag:"scroll" help:"scroll through virtual lists and feeds until one shows it"`
}

func (in *findInput) Load(c *engine.Call) error {
	if in.Scroll {
		c.ActAsChange()
	}
	return nil
}

func (in *findInput) Validate() error {
	if strings.TrimSpace(in.Text) == "" {
		return fault.New(fault.Usage, "find needs some text")
	}
	return nil
}

func snapshotActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "snapshot", Group: "read", Needs: command.ATab, WholePage: true,
			Summary: "Show the page as a tree, with refs to act on", Example: "safari snapshot -i",
		}, snapshot),
		engine.Define(command.Action{
			Name: "find", Group: "read", Needs: command.ATab, WholePage: true,
			Summary: "Show the rows of the snapshot that have some text", Example: `safari find "Invoice 1042"`,
			Details: "--scroll leaves the list at its match. " + sweepHelp,
		}, find),
	}
}

func snapshot(c *engine.Call, in *snapshotInput) (*reply.Reply, error) {
	got, err := c.Tab.Page.Snapshot(c.Ctx, page.SnapshotOptions{Scope: in.Scope, Interactive: in.Interactive, Diff: in.Diff, Budget: c.Budget()})
	if err != nil {
		return nil, err
	}
	out := reply.New().Set("url", c.Tab.Page.URL).Set("title", got.Title)
	switch {
	case in.Diff && !got.Compared:
		out.Say("(no earlier snapshot of this view, so here is all of it)")
	case got.Rows == "" && in.Diff:
		out.Say("(no change)")
	case got.Rows == "":
		out.Say("(nothing to show)")
	}
	if in.Diff {
		out.Set("compared", got.Compared)
	}
	if got.Incomplete {
		markIncomplete(c, out, "the page has drawn only some rows of a list; `find TEXT --scroll`, `read --scroll` and `table --all` reach the rest")
	}
	return out.Content("text", got.Rows.String()).Unfinished(got.More), nil
}

func find(c *engine.Call, in *findInput) (*reply.Reply, error) {
	got, err := c.Tab.Page.Find(c.Ctx, in.Text, c.Budget())
	if in.Scroll && fault.Is(err, fault.NotFound) {
		if out, err := scrollToText(c, in.Text); err != nil {
			return out, err
		}
		got, err = c.Tab.Page.Find(c.Ctx, in.Text, c.Budget())
	}
	if err != nil {
		return nil, err
	}
	return reply.New().Set("matches", got.Matches).Content("text", got.Rows.String()).Unfinished(got.More), nil
}
