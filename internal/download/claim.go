package download

import (
	"crypto/rand"
	"net/url"
	"strings"

	"safari/internal/browser"
	"safari/internal/command"
)

// claim tells our file from the others in the user's folder, by what the browser has
// recorded about each. A file's name, and the time when it came, prove nothing.
type claim struct {
	address string // that the browser was asked for, if it is known
	page    string // the address of the page that asked, or "" for a tab of its own
	tag     string
}

// tagged is the address with a fragment that no other download has. No server is sent it, and a redirect keeps it.
func (c *claim) tagged() string {
	c.tag = "#safari-" + rand.Text()
	address, _, _ := strings.Cut(c.address, "#")
	return address + c.tag
}

// isExactly reports whether the file is the answer to our very address.
func (c *claim) isExactly(source browser.FileSource) bool {
	return c.tag != "" && strings.HasSuffix(source.URL, c.tag) || c.address != "" && plain(source.URL) == plain(c.address)
}

func (c *claim) covers(arrival Arrival) bool {
	source := arrival.Source
	switch {
	case c.isExactly(source):
		return true
	case c.page == "": // a browser may record no more than the origin
		return source.Referrer == "" && sameOrigin(source.URL, c.address) && strings.TrimSuffix(source.URL, "/") == string(command.OriginOf(c.address))
	case !arrival.Finished: // it has no referrer yet, and is only waited for
		return sameOrigin(source.URL, c.page)
	}
	return isReferrer(source.Referrer, c.page) || strings.HasPrefix(source.URL, "blob:") && sameOrigin(source.URL, c.page)
}

// isReferrer tells our page from the user's other pages of its site, where the browser has recorded more than the origin.
func isReferrer(referrer, page string) bool {
	pathOf := func(address string) string {
		path, _, _ := strings.Cut(strings.TrimPrefix(plain(address), string(command.OriginOf(address))), "?")
		return strings.TrimSuffix(path, "/")
	}
	return sameOrigin(referrer, page) && (pathOf(referrer) == "" || pathOf(referrer) == pathOf(page))
}

// mayBeFrom reports whether a tab on that page may have loaded a file. It is enough to name the file, and not to take it.
func mayBeFrom(page string, source browser.FileSource) bool {
	return source.URL != "" && (source.Referrer == "" || sameOrigin(source.Referrer, page))
}

// plain is an address as Safari records it, with its escapes undone, and without a fragment.
func plain(address string) string {
	address, _, _ = strings.Cut(address, "#")
	if unescaped, err := url.PathUnescape(address); err == nil {
		return unescaped
	}
	return address
}

func sameOrigin(a, b string) bool {
	origin := command.OriginOf(strings.TrimPrefix(a, "blob:"))
	return origin != "" && origin == command.OriginOf(b)
}
