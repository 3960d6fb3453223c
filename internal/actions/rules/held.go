package rules

import (
	"safari/internal/command"
	"safari/internal/consent"
	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

type sendInput struct {
	IDs      []string          `arg:"id" help:"ids from held"`
	Expect   *string           `flag:"expect" help:"fail unless this is the write's summary; it shows the user what they approve"`
	Download *string           `flag:"download" help:"save the file that they lead to here"`
	Force    bool              `flag:"force" help:"with --download, replace a file"`
	Read     bool              `flag:"read" help:"give the text of the PDF or text file that they lead to"`
	Encoding download.Encoding `flag:"encoding" help:"with --read, a text file's charset"`

	to download.Destination
}

func (in *sendInput) Validate() error {
	if in.Expect != nil && len(in.IDs) > 1 {
		return fault.New(fault.Usage, "--expect is for one write").Then("run the command that `safari held` gives for each")
	}
	if in.Read && in.Download != nil || !in.Read && in.Encoding != "" {
		return fault.New(fault.Usage, "--encoding goes with --read, and --download with neither")
	}
	return nil
}

func (in *sendInput) Load(*engine.Call) (err error) {
	if in.Download != nil {
		in.to, err = download.To(*in.Download, in.Force)
	} else if in.Force {
		err = fault.New(fault.Usage, "--force goes with --download")
	}
	return err
}

func (in *sendInput) WriteIDs() []string { return in.IDs }

func (in *sendInput) FileFlag() string {
	switch {
	case in.Read:
		return in.Encoding.ReadFlags()
	case in.Download != nil:
		return download.SaveFlag
	}
	return ""
}

type cancelInput struct {
	IDs []string `arg:"id,optional" help:"ids from held"`
	All bool     `flag:"all" help:"every held write"`
}

func (in *cancelInput) Validate() error {
	if in.All == (len(in.IDs) > 0) {
		return fault.New(fault.Usage, "give ids or --all").Then("run `safari held` for the ids")
	}
	return nil
}

func heldActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "held", Group: group, Needs: command.ATab,
			Summary: "List the writes that a site's rule holds in the tab", Example: "safari held",
		}, listHeld),
		engine.Define(command.Action{
			Name: "send", Group: group, Kind: command.Guarded, Needs: command.ATab,
			Summary: "Let held writes go, once, exactly as they were shown", Example: "safari send w4k7q1",
			Details: "Run a held write's `command`, whose --expect shows the user what they approve. A write that the page makes in answer is held in its turn. Use --download to finish a `safari download` that was held, and --read for a `safari read --from`.",
		}, send),
		engine.Define(command.Action{
			Name: "cancel", Group: group, Kind: command.Changes, Needs: command.ATab,
			Summary: "Fail held writes in the page, as a network error would", Example: "safari cancel --all",
		}, func(c *engine.Call, in *cancelInput) (*reply.Reply, error) {
			return c.Tab.Change(page.CancelHeld(in.IDs))
		}),
	}
}

func send(c *engine.Call, in *sendInput) (*reply.Reply, error) {
	if in.Expect != nil {
		summaries, err := c.Tab.Consent.SummarizeHeld(in.IDs)
		if err == nil {
			err = consent.Expect(in.Expect, summaries[0])
		}
		if err != nil {
			return nil, err
		}
	}
	if in.Read {
		return c.Tab.Download().Read(download.Source{Held: in.IDs}, in.Encoding)
	}
	if in.Download != nil {
		return c.Tab.Download().Save(download.Source{Held: in.IDs}, in.to)
	}
	return c.Tab.Change(page.SendHeld(in.IDs))
}

func listHeld(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	held, err := c.Tab.Consent.Held()
	if err != nil {
		return nil, err
	}
	out := reply.New()
	if len(held) == 0 {
		out.Say("nothing is held")
	}
	return reply.List(out, "held", held, consent.HeldWrite.Line), nil
}
