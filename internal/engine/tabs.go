package engine

import (
	"slices"
	"strings"

	"safari/internal/browser"
	"safari/internal/config"
	"safari/internal/fault"
	"safari/internal/session"
	"safari/internal/timing"
)

const frontTab = "front"

// ListedTab is an open tab.
type ListedTab struct {
	ID      string `json:"id"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Owned   bool   `json:"owned"`
	Current bool   `json:"current"`
	Front   bool   `json:"front"`
	// Denied says that a rule hides its address and title.
	Denied bool `json:"denied,omitempty"`

	address string
}

// Tabs lists the open tabs. It gives each an id, and forgets ids that no tab has.
func (b *Browser) Tabs() ([]ListedTab, error) {
	c := b.call
	if _, err := c.Judge.Rules(); err != nil {
		return nil, err
	}
	s := c.Session
	known := slices.Clone(s.Tabs)
	handles := make([]browser.Tab, len(known))
	for i, tab := range known {
		handles[i] = tab.Tab
	}
	ctx, cancel := c.Within(timing.Prompt)
	defer cancel()
	listings, err := b.adapter.Tabs(ctx, handles)
	if err != nil {
		return nil, err
	}
	open := map[*session.Tab]bool{}
	listed := make([]ListedTab, len(listings))
	for i, listing := range listings {
		var tab *session.Tab
		if listing.Known == browser.Unknown {
			tab = s.Add(listing.Tab, false)
		} else {
			tab = known[listing.Known]
			tab.Handle = listing.Tab.Handle
		}
		open[tab] = true
		shown, denied := c.Judge.Conceal(listing)
		listed[i] = ListedTab{
			ID: tab.ID, URL: shown.URL, Title: shown.Title, Denied: denied, Owned: tab.Owned, Current: tab.ID == s.Current, Front: listing.Front, address: listing.URL,
		}
	}
	// The current one stays, so that the next action says what became of it.
	s.Forget(func(tab *session.Tab) bool { return !open[tab] && tab.ID != s.Current })
	return listed, nil
}

// find resolves an id, front, or "" for the session's own tab.
func (b *Browser) find(id string) (*session.Tab, error) {
	c := b.call
	switch id {
	case "":
		if tab := c.Session.Find(c.Session.Current); tab != nil {
			return tab, nil
		} else if c.Session.Damaged {
			return nil, fault.New(fault.NoTab, "the session's state file is damaged, so its tab is not known")
		}
		return nil, fault.New(fault.NoTab, "session %s has no tab in %s", c.Options.Session, c.Options.Browser)
	case frontTab:
		listed, err := b.Tabs()
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(listed, func(tab ListedTab) bool { return tab.Front }); at >= 0 {
			return c.Session.Find(listed[at].ID), nil
		}
		return nil, fault.New(fault.NoTab, "the front window shows no tab")
	}
	if tab := c.Session.Find(id); tab != nil {
		return tab, nil
	}
	return nil, fault.New(fault.NoTab, "this session knows no tab %q", id).Then("run `safari tabs` for the ids")
}

// Enter makes the tab with that id the call's Tab; "" is the session's own. Any
// tab may be read, but only one that the session opened or chose may be changed.
// The pipeline calls it for an action that needs command.ATab.
func (b *Browser) Enter(id string) error {
	changes := b.call.Action.ChangesPage()
	if id = strings.ToLower(id); id == frontTab && changes {
		return fault.New(fault.Usage, "--tab front is for reading only").Then("run `safari tab use front` to work in the user's tab")
	}
	state, err := b.find(id)
	if err == nil && changes {
		err = requireChosen(state)
	}
	if err != nil {
		return err
	}
	return b.enter(state)
}

func requireChosen(tab *session.Tab) error {
	if tab.Owned || tab.Chosen {
		return nil
	}
	return fault.New(fault.NoTab, "tab %s is the user's, and has not been chosen", tab.ID).Then("run `safari tab use %s` to work in it", tab.ID)
}

// enter is the one place where a call gets a tab.
func (b *Browser) enter(state *session.Tab) error {
	c := b.call
	if err := b.requireNoHandoff(state); err != nil {
		return err
	}
	c.Tab = b.tab(state, c.Options.Origin)
	c.Defer(c.Tab.noteSecrets)
	if !c.Action.ChangesPage() {
		return nil
	}
	if c.sequence != nil {
		c.sequence.changed[state] = true
	}
	return b.lockTab(state.Document)
}

// lockTab keeps other sessions from changing a tab until this call ends. Tabs
// have no name that sessions share, so the lock goes by the tab's document.
func (b *Browser) lockTab(document string) error {
	if document == "" || !b.shared() {
		return nil
	}
	home, err := config.Home()
	if err != nil {
		return err
	}
	ctx, cancel := b.call.Within(timing.Load)
	defer cancel()
	return b.call.runner.tabLock.Hold(ctx, home, document)
}
