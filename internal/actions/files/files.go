// Package files gets files out of a site.
package files

import (
	"safari/internal/command"
	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/memory/profile"
	"safari/internal/memory/recorder"
	"safari/internal/reply"
)

type downloadInput struct {
	Source download.Source `arg:"target" help:"a link or button, or an address"`
	Path   string          `arg:"path" help:"the file to write, or a folder, where it takes the site's name"`
	Force  bool            `flag:"force" help:"replace a file that exists"`

	to download.Destination
}

func (in *downloadInput) Load(*engine.Call) (err error) {
	in.to, err = download.To(in.Path, in.Force)
	return err
}

func (in *downloadInput) FileFlag() string { return download.SaveFlag }

func (in *downloadInput) Acts(string) []recorder.Act {
	return []recorder.Act{{Action: profile.Download, Target: in.Source.Target, Subject: in.Source.Address(), Saves: true}}
}

// Actions lists the package's actions.
func Actions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "download", Group: "act", Kind: command.Changes, Needs: command.ATab,
			Summary: "Save the file that a link, a button or an address gives", Example: "safari download text=Statement ~/Documents",
			Details: "It uses the tab's login, and saves up to 1 GiB. A failed transfer, or a sign-in page in the file's place, leaves no file. " +
				"The site has 30 s, or --timeout, to begin. For a form, use `safari submit TARGET --download PATH`.",
		}, func(c *engine.Call, in *downloadInput) (*reply.Reply, error) {
			return c.Tab.Download().Save(in.Source, in.to)
		}),
	}
}
