package download

import (
	"context"
	"net/url"
	"os"
	"path"
	"strings"

	"safari/internal/command"
	"safari/internal/fault"
	"safari/internal/page"
)

// Source is where a file comes from: an address, what an element leads to, or the answer to held writes.
type Source struct {
	Target  page.Target
	Submits bool     // the target may send a form
	Held    []string // the ids of writes to let go
	address string
}

// Address is "" for an element.
func (s Source) Address() string { return s.address }

// Set parses an argument. No target starts as an address or a path does.
func (s *Source) Set(text string) error {
	text = strings.TrimSpace(text)
	switch scheme, rest, _ := strings.Cut(strings.ToLower(text), ":"); {
	case scheme == "file" && strings.HasPrefix(rest, "/"), isLocalPath(text):
		return fault.New(fault.Usage, "that is a path on this machine, and a file can only be taken from a site").
			Then("read a local file with your own tools; for a file of the site, give its whole address")
	case strings.HasPrefix(text, "/"), scheme == "data" && strings.Contains(rest, ","), scheme == "blob" && strings.HasPrefix(rest, "http"):
		s.address = text
		return nil
	case strings.HasPrefix(rest, "//") && !strings.ContainsAny(scheme, "=[ "):
		var address command.Address
		err := address.Set(text)
		s.address = string(address)
		return err
	}
	return s.Target.Set(text)
}

// isLocalPath knows a path of this machine, also a mistyped one, from a site's. A site
// may share a top folder's name, such as /media, but hardly the name of one inside it.
func isLocalPath(text string) bool {
	if strings.HasPrefix(text, "~/") || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
		return true
	}
	parts := strings.SplitN(path.Clean(text), "/", 4)
	if parts[0] != "" || len(parts) < 2 {
		return false
	}
	info, err := os.Stat(strings.Join(parts[:min(len(parts), 3)], "/"))
	return err == nil && (len(parts) > 2 || !info.IsDir()) || len(parts) > 2 && parts[1] == "tmp"
}

// Given reports whether there is a source.
func (s Source) Given() bool { return s.address != "" || s.Target.Given() }

// change is the one that makes the page give the file, unless the source is an address.
func (s Source) change() page.Change {
	switch {
	case len(s.Held) > 0:
		return page.SendHeldForFile(s.Held)
	case s.Submits:
		return page.SubmitForFile(s.Target)
	}
	return page.ClickForFile(s.Target)
}

// addressIn is the source's address in a page, or "" if only a change can tell it.
func (s Source) addressIn(ctx context.Context, p *page.Page) (string, error) {
	if s.Target.Given() && !s.Submits {
		return p.EmbeddedFile(ctx, s.Target)
	}
	if _, err := p.FileState(ctx); err != nil {
		return "", err
	}
	return s.addressFrom(p.URL)
}

// addressFrom completes a path with the page's origin.
func (s Source) addressFrom(pageURL string) (string, error) {
	if !strings.HasPrefix(s.address, "/") {
		return s.address, nil
	}
	base, err := url.Parse(string(command.OriginOf(pageURL)))
	if err != nil || base.Host == "" {
		return "", fault.New(fault.Usage, "the tab is on no site, so %s is no whole address", s.address).Then("give the address with https://")
	}
	if strings.HasPrefix(s.address, "//") {
		return base.Scheme + ":" + s.address, nil
	}
	return base.String() + s.address, nil
}
