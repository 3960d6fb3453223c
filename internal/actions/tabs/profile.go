package tabs

import (
	"slices"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
	"safari/internal/reply"
)

// needsView reports whether the site's profile asks for a window. One that
// cannot be read is for offerProfile to report.
func needsView(c *engine.Call, address command.Address) bool {
	app, err := site.ParseApp(string(address))
	if err != nil {
		return false
	}
	folder, err := c.Memory()
	if err != nil {
		return false
	}
	text, err := folder.ReadProfile(app)
	return err == nil && profile.ReadHeader(text).Window
}

// offerProfile adds to the reply the profile of the host that the tab arrived
// at or, behind a sign-in elsewhere, was sent to. A session gets each once.
func offerProfile(c *engine.Call, out *reply.Reply, asked command.Address) {
	for _, address := range slices.Compact([]string{c.Tab.Page.URL, string(asked)}) {
		app, err := site.ParseApp(address)
		if err != nil || slices.Contains(c.Session.Visited, app.String()) {
			continue
		}
		folder, err := c.Memory()
		if err != nil {
			return
		}
		text, err := folder.ReadProfile(app)
		if err != nil {
			if !fault.Is(err, fault.NoProfile) {
				c.Warn("the site's profile was not read: %v", err)
			}
			continue
		}
		if end := reply.PageEnd(text, c.Options.MaxBytes); end < len(text) {
			text = text[:strings.LastIndexByte(text[:end], '\n')+1]
			out.Cut("the profile is longer; `safari map show %s` has the rest", app)
		}
		c.Session.Visited = append(c.Session.Visited, app.String())
		out.Set("profile", text).Say("profile of %s:\n%s", app, strings.TrimSpace(text))
		return
	}
}
