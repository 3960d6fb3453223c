package tabs

import (
	"errors"
	"strings"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory/profile"
	"safari/internal/memory/recorder"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/timing"
)

type openInput struct {
	URL       command.Address `arg:"url" help:"an http or https address"`
	NewTab    bool            `flag:"new-tab" help:"keep the session's tab as it is"`
	Window    bool            `flag:"window" help:"use a window of our own, behind the user's, where the page is really visible"`
	Size      browser.Size    `flag:"size" help:"the page's size, such as 1500x900; in Safari it implies --window"`
	ExpectURL string          `flag:"expect-url" help:"fail unless the final address has this text"`
}

func (in *openInput) Acts(string) []recorder.Act {
	return []recorder.Act{{Action: profile.Navigate, Subject: string(in.URL)}}
}

type moveInput struct{}

// Acts goes to the address that the move led to.
func (in *moveInput) Acts(string) []recorder.Act { return []recorder.Act{{Action: profile.Navigate}} }

type discardInput struct {
	Step string `arg:"step" choices:"close|reload|back|forward" help:"what to do to the tab"`
}

func navigateActions() command.List {
	move := func(name, alias, summary string) *command.Action {
		return engine.Define(command.Action{
			Name: name, Aliases: []string{alias}, Group: "tabs", Kind: command.Changes, Needs: command.ATab, Timeout: timing.Load,
			Summary: summary, Example: "safari " + name,
		}, func(c *engine.Call, _ *moveInput) (*reply.Reply, error) { return moveInHistory(c, name) })
	}
	return command.List{
		engine.Define(command.Action{
			Name: "open", Aliases: []string{"goto"}, Group: "tabs", Kind: command.Changes, Needs: command.ASession, Timeout: timing.Load,
			Summary: "Load a page in the session's own background tab", Example: "safari open https://example.com",
			Details: "If the session's tab is the user's, or is gone, a new one is opened. With --origin, the address or the tab must be on it.",
		}, open),
		move("back", "go-back", "Go back a page"),
		move("forward", "go-forward", "Go forward a page"),
		move("reload", "refresh", "Load the page again"),
		engine.Define(command.Action{
			Name: "discard", Group: "tabs", Kind: command.Guarded, Needs: command.ATab, Timeout: timing.Load,
			Summary: "Close, reload or leave a tab that the user opened", Example: "safari discard reload",
		}, discard),
	}
}

func open(c *engine.Call, in *openInput) (*reply.Reply, error) {
	document, err := c.Browser.Open(in.URL, engine.Destination{NewTab: in.NewTab, Window: in.Window, Size: in.Size, NeedsView: needsView(c, in.URL)})
	if c.Tab == nil {
		return nil, err
	}
	if c.Tab.Downloaded() && err != nil {
		return reply.New().Set("tab", c.Tab.State.ID).Set("navigated", false).Say("ok: the address is a download, so no page was loaded"), nil
	}
	if fault.Is(err, fault.Network) {
		err = fault.New(fault.Network, "the browser could not load %s", in.URL).With(fault.Done)
	}
	if err != nil {
		return reply.New().Set("tab", c.Tab.State.ID), err
	}
	out := arrival(c, document)
	if window := c.Tab.Window(); window != "" {
		out.Set("window", window).Say("window: %s", window)
	}
	offerProfile(c, out, in.URL)
	if !strings.Contains(c.Tab.Page.URL, in.ExpectURL) {
		return out, fault.New(fault.Assertion, "the page is at %s, which lacks %q", c.Tab.Page.URL, in.ExpectURL).
			Then("read the page: the site may want the user to sign in").With(fault.Done)
	}
	return out, nil
}

// arrival says where the tab is.
func arrival(c *engine.Call, document page.Document) *reply.Reply {
	out := reply.New().Set("tab", c.Tab.State.ID).Set("url", c.Tab.Page.URL).Set("title", document.Title).
		Say("%s %q %s", c.Tab.State.ID, document.Title, c.Tab.Page.URL)
	if document.Status != 0 {
		out.Set("status", document.Status)
	}
	if document.Status >= 400 {
		out.Say("HTTP status %d", document.Status)
	}
	return out
}

func discard(c *engine.Call, in *discardInput) (*reply.Reply, error) {
	if in.Step == "close" {
		return closeTab(c)
	}
	return moveInHistory(c, in.Step)
}

func moveInHistory(c *engine.Call, step string) (*reply.Reply, error) {
	if err := c.Tab.RequireOwned(step); err != nil {
		return nil, err
	}
	c.Tab.Page.Timeout = min(c.Timeout, timing.Target)
	_, from, err := c.Tab.Page.Describe(c.Ctx)
	if err != nil {
		return nil, err
	}
	resend := c.Judge.MayResend()
	if step == "reload" {
		if err := c.Judge.CheckLoad(c.Tab.Page.URL); err != nil {
			return nil, err
		}
	}
	if step == "reload" && c.Action.Kind != command.Guarded && c.Tab.State.Posted == from.Document {
		return nil, fault.New(fault.Guarded, "this page may be the answer to a form, which reloading would send again").
			Then("run `safari open URL` for a fresh copy or, with the user's consent, `safari discard reload`")
	}
	certain, err := c.Tab.Page.StartHistory(c.Ctx, step, resend)
	if err != nil {
		return nil, err
	}
	commit := c.Timeout
	if !certain {
		commit = min(commit, timing.Commit)
	}
	document, err := c.Tab.Page.AwaitLoad(c.Ctx, from, commit, c.Timeout)
	if errors.Is(err, page.ErrNotCommitted) && !certain {
		err = fault.New(fault.NotVerified, "the tab stayed where it was; there may be no page to go %s to", step).
			Then("run `safari open URL` instead").With(fault.Unknown)
	}
	if document.Failed && step != "reload" {
		c.Tab.State.Posted = c.Tab.State.Document // Chromium shows an error page in place of the answer to a form
	}
	if err != nil {
		return nil, err
	}
	return arrival(c, document).Set("navigated", true), nil
}
