package consent

import (
	"strings"

	"safari/internal/browser"
	"safari/internal/rules"
)

// Conceal takes a denied site's title and address out of a listing, and reports whether it is one.
// A blank tab may have been written by such a site, so it loses its title too.
func (j *Judge) Conceal(tab browser.Listing) (_ browser.Listing, denied bool) {
	switch all, err := j.Rules(); {
	case err == nil && !all.Denies():
	case err != nil, all.For(tab.URL).Level == rules.Deny:
		tab.URL, tab.Title, denied = "", "", true
	case rules.HostOf(tab.URL) == "":
		tab.Title = ""
	}
	return tab, denied
}

// ConcealWindows keeps a window's title only where it is that of a tab which may be listed.
func (j *Judge) ConcealWindows(windows []browser.Window, list func() ([]browser.Listing, error)) error {
	if all, err := j.Rules(); err != nil || !all.Denies() {
		return err
	}
	tabs, err := list()
	for i, window := range windows {
		windows[i].Title = ""
		for _, tab := range tabs {
			// Safari puts a profile's name before the tab's title.
			if tab, _ = j.Conceal(tab); tab.Title != "" && (window.Title == tab.Title || strings.HasSuffix(window.Title, " — "+tab.Title)) {
				windows[i].Title = tab.Title
			}
		}
	}
	return err
}
