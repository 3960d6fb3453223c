package forms

import (
	"cmp"

	"safari/internal/command"
	"safari/internal/consent"
	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

type submitInput struct {
	Target   page.Target `arg:"target" help:"the element"`
	Expect   *string     `flag:"expect" help:"fail unless this is the summary of what it would send"`
	Download *string     `flag:"download" help:"save the file that the form gives at this path, or in this folder"`
	Force    bool        `flag:"force" help:"with --download, replace a file that exists"`

	to download.Destination
}

func (in *submitInput) Load(*engine.Call) (err error) {
	if in.Download != nil {
		in.to, err = download.To(*in.Download, in.Force)
	} else if in.Force {
		err = fault.New(fault.Usage, "--force goes with --download")
	}
	return err
}

func (in *submitInput) FileFlag() string {
	if in.Download == nil {
		return ""
	}
	return download.SaveFlag
}

func submitActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "submit", Group: "guarded input", Kind: command.Guarded, Needs: command.ATab, Gesture: true,
			Summary: "Submit a form, given it, its button or one of its fields",
			Details: "Any other element is clicked with submitting allowed, for pages whose script submits.",
			Example: `safari submit "text=Place order" --origin https://example.com`,
		}, func(c *engine.Call, in *submitInput) (*reply.Reply, error) {
			if in.Expect != nil {
				summary, err := c.Tab.Consent.SummarizeSubmit(in.Target)
				if err = cmp.Or(err, consent.Expect(in.Expect, summary)); err != nil {
					return nil, err
				}
			}
			if in.Download != nil {
				return c.Tab.Download().Save(download.Source{Target: in.Target, Submits: true}, in.to)
			}
			return c.Tab.Change(page.Submit(in.Target))
		}),
	}
}
