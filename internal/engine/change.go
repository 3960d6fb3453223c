package engine

import (
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/session"
	"safari/internal/timing"
)

// Change runs one change, and starts the reply that every change gives: where
// the tab is, what changed there, and what tabs opened.
func (t *Tab) Change(change page.Change) (*reply.Reply, error) {
	c := t.browser.call
	if err := requireChosen(t.State); err != nil {
		return nil, err
	}
	if change.Native() {
		if _, err := capability[browser.Inputter](t.browser, "native input"); err != nil {
			return nil, err
		}
		restore, err := t.stage(true)
		if err != nil {
			return nil, err
		}
		defer restore()
	}
	outcome, err := t.changer.Change(c.Ctx, change)
	c.Session.NoteSecretNames(outcome.SecretNames)
	if err != nil && fault.From(err).Effect == fault.None {
		return nil, c.Judge.Outcome(err)
	}
	err = c.Judge.Outcome(err)
	return t.report(outcome, err), err
}

// Resume is Change for the one that a dialog interrupted, if there is one.
func (t *Tab) Resume() (*reply.Reply, error) {
	outcome, err := t.changer.Resume(t.browser.call.Ctx)
	return t.report(outcome, t.browser.call.Judge.Outcome(err)), err
}

func (t *Tab) report(outcome page.Outcome, err error) *reply.Reply {
	c, out := t.browser.call, reply.New()
	c.Judge.NoteWatched()
	if t.Page.URL != "" {
		out.Set("url", t.Page.URL)
	}
	out.Set("navigated", outcome.Navigated)
	if outcome.Redirected {
		out.Set("redirected", true)
	}
	if outcome.Pending {
		out.Set("pending", true)
		c.Judge.NoteUnseenLoad()
	}
	ok := "ok: "
	if err != nil {
		ok = ""
	}
	switch {
	case outcome.Closed:
		out.Set("closed", true).Say("%sthe tab has closed itself; `safari tabs` and `safari tab use ID` lead back to its opener", ok)
	case outcome.Pending && !t.Downloaded():
		out.Say("%sa navigation began and has not arrived; it may be slow, a download or an empty response", ok)
	case outcome.Navigated && outcome.Title != "":
		out.Set("title", outcome.Title).Say("%snow at %q %s", ok, outcome.Title, t.Page.URL)
	case outcome.Navigated:
		out.Say("%snow at %s", ok, t.Page.URL)
	case err == nil && c.Action.Gesture && !outcome.Pending && outcome.Changes == "" && len(t.Page.Downloads) == 0 && len(outcome.Popups) == 0:
		out.Say("ok, but no change was seen on the page")
	case err == nil:
		out.Say("ok")
	}
	if err == nil && !outcome.Navigated && !outcome.Pending && outcome.Changes == "" && (c.Action.Gesture || c.Action.Name == "press") {
		c.Judge.NoteIgnored()
	}
	if outcome.Matched != "" {
		out.Set("matched", outcome.Matched).Say("the target matched a part of %s", reply.OneLine(outcome.Matched))
	}
	if outcome.Posted && outcome.Navigated {
		t.State.Posted = t.State.Document
	}
	if outcome.Busy {
		out.Set("busy", true).Say("the page is still waiting for a request; `safari wait --idle` can wait for its result")
	}
	if outcome.Warning != "" {
		c.Warn("the indicator could not be shown")
	}
	opened := t.adoptPopups(outcome.Popups)
	if out.Set("new_tabs", opened); len(opened) > 0 {
		out.Say("new tab: %s", strings.Join(opened, ", "))
	}
	changes := outcome.Changes.String()
	if limit := c.Options.MaxBytes; len(changes) > limit && limit > 0 {
		changes = changes[:max(strings.LastIndexByte(changes[:limit], '\n'), 0)]
		out.Set("truncated", true)
	}
	if out.Set("changes", changes); changes != "" {
		out.Say("%s", changes)
	}
	return out
}

// adoptPopups gives ids to the tabs that a change opened. They are the
// session's own, since its action opened them.
func (t *Tab) adoptPopups(urls []string) []string {
	c, ids := t.browser.call, []string{}
	if len(urls) == 0 {
		return ids
	}
	ctx, cancel := c.Within(timing.Answer)
	defer cancel()
	tabs, err := t.browser.adapter.Popups(ctx, t.handle(), urls)
	switch {
	case err != nil:
		c.Warn("the page may have opened a tab; see `safari tabs`: %v", err)
	case len(tabs) == 0:
		c.Warn("the page asked for a new tab at %s and none appeared; the browser may have blocked it", urls[0])
	}
	for _, tab := range tabs {
		c.Session.Forget(func(known *session.Tab) bool { return known.Handle == tab.Handle && known != t.State })
		ids = append(ids, c.Session.Add(tab, true).ID)
	}
	return ids
}
