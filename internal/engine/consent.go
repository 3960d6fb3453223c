package engine

import (
	"context"
	"errors"
	"slices"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/consent"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/session"
	"safari/internal/timing"
)

func (c *Call) newJudge() *consent.Judge {
	call := consent.Call{
		Request: &c.Request, Ctx: c.Ctx, Ask: c.ask, ByHostsShell: c.runner.AskClient == nil,
		Within: c.Within, Warn: c.Warn, Redact: c.redact,
	}
	if c.parent != nil {
		call.Parent = c.parent.Judge
	}
	return consent.New(call)
}

// ask uses a Mac's own dialog whatever the browser, and nothing else there: an
// agent could start an MCP client or a terminal of its own, and answer itself.
func (c *Call) ask(ctx context.Context, question string) (bool, error) {
	var adapter browser.Adapter
	if c.Browser != nil {
		adapter = c.Browser.adapter
	}
	if _, prompts := adapter.(browser.Prompter); !prompts && c.runner.Browsers["safari"] != nil {
		var err error
		if adapter, err = c.runner.newAdapter(command.Options{Browser: "safari", Session: c.Options.Session}, c.Log); err != nil {
			return false, err
		}
		defer adapter.Release()
	}
	switch prompter, ok := adapter.(browser.Prompter); {
	case ok && prompter.CanPrompt():
		return prompter.Prompt(ctx, question)
	case c.runner.AskClient != nil:
		return c.runner.AskClient(ctx, question)
	case c.runner.Interactive:
		return consent.AskAtTerminal(ctx, question)
	}
	return false, errors.New("there is no terminal")
}

// listedAddress is where the browser says that the tab is.
func (t *Tab) listedAddress() (string, error) {
	listed, err := t.browser.Tabs()
	if err != nil {
		return "", fault.From(err).With(fault.None)
	}
	at := slices.IndexFunc(listed, func(open ListedTab) bool { return open.ID == t.State.ID })
	if at < 0 {
		return "", fault.New(fault.Stale, "the tab cannot be found, so its site is not known").Then("run `safari tabs`").With(fault.None)
	}
	return listed[at].address, nil
}

// admitListed has the judge admit what needs no script in the tab.
func (t *Tab) admitListed(purpose page.Purpose) error {
	if restricts, err := t.browser.call.Judge.Restricts(); !restricts {
		return err
	}
	address, err := t.listedAddress()
	if err != nil {
		return err
	}
	return t.Consent.AdmitListed(address, purpose)
}

// SummarizeDialog gives the summary of accepting the tab's dialog, and the command that does it.
func (t *Tab) SummarizeDialog(dialog browser.Dialog) (summary, accept string, err error) {
	address, err := t.listedAddress()
	summary, accept = t.Consent.SummarizeDialog(address, dialog.Text)
	return summary, accept, err
}

// EachTab enters each tab that the session has worked in and that is wanted, and visits it.
func (b *Browser) EachTab(wanted func(*session.Tab) bool, visit func(*Tab)) {
	for _, state := range slices.Clone(b.call.Session.Tabs) {
		if state.Document != "" && requireChosen(state) == nil && wanted(state) && b.enter(state) == nil {
			visit(b.call.Tab)
		}
	}
}

// Retell has pages learn their rule anew, so that a grant which has ended covers nothing that they still send.
func (b *Browser) Retell(wanted func(*session.Tab) bool) {
	b.EachTab(wanted, func(tab *Tab) { _, _ = tab.glance() }) // a page that does not answer forgets its causes within seconds
	b.call.Tab = nil
}

// glance describes the page without waiting for it. On the way it gets its rule, and its gate is heard.
func (t *Tab) glance() (page.Document, error) {
	t.Page.Timeout, t.Page.Patience = 0, timing.LeastAnswer
	document, _, err := t.Page.Describe(t.browser.call.Ctx)
	return document, err
}
