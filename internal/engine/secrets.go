package engine

import (
	"slices"
	"strings"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/redact"
	"safari/internal/session"
)

func (c *Call) redact(text string) string {
	if c.Session != nil {
		c.secret.Names = c.Session.SecretNames
	}
	return c.secret.Text(text)
}

// HideSecret keeps a secret that the call was given out of all that it prints.
func (c *Call) HideSecret(secret string) { c.secret.SetValue(secret) }

// ShownTabs is Tabs for printing. Only a page can tell whether its title or address
// repeats one of its secrets, so each that has held one is asked for both.
func (b *Browser) ShownTabs() ([]ListedTab, error) {
	listed, err := b.Tabs()
	b.redactListed(listed)
	return listed, err
}

// ShownWindows is Windows for printing. A window bears the title of its tab.
func (b *Browser) ShownWindows() ([]browser.Window, error) {
	windows, err := b.Windows()
	if err != nil || !slices.ContainsFunc(b.call.Session.Tabs, func(tab *session.Tab) bool { return tab.HeldSecrets }) {
		return windows, err
	}
	listed, err := b.Tabs()
	if err != nil {
		return nil, err
	}
	shown := slices.Clone(listed)
	b.redactListed(shown)
	for i := range windows {
		for at, tab := range listed {
			if tab.Title != "" && tab.Title != shown[at].Title && strings.HasSuffix(windows[i].Title, tab.Title) {
				windows[i].Title = shown[at].Title
			}
		}
	}
	return windows, nil
}

func (b *Browser) redactListed(listed []ListedTab) {
	for i := range listed {
		shown := &listed[i]
		state := b.call.Session.Find(shown.ID)
		if state == nil || !state.HeldSecrets || shown.Denied {
			continue
		}
		tab := b.tab(state, b.call.Options.Origin)
		if document, err := tab.glance(); err == nil {
			shown.URL, shown.Title, state.HeldSecrets = tab.Page.URL, document.Title, tab.Page.HeldSecrets
		} else {
			shown.URL, shown.Title = string(command.OriginOf(shown.URL)), redact.Marker
			b.call.Warn("%s has held a secret and does not answer, so its title and path are left out", shown.ID)
		}
	}
}

// noteSecrets records for ShownTabs what the tab's page last said.
func (t *Tab) noteSecrets() {
	if t.Page.URL != "" {
		t.State.HeldSecrets = t.Page.HeldSecrets
	}
}
