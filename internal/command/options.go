package command

import (
	"net/url"
	"reflect"
	"strings"
	"time"

	"safari/internal/config"
	"safari/internal/fault"
	"safari/internal/timing"
)

// DefaultMaxBytes caps the page content of one reply.
const DefaultMaxBytes = 16384

// Options are the flags that every action takes.
type Options struct {
	Browser  string   `flag:"browser" help:"safari, safari-preview, webkit, chromium or webdriver (SAFARI_BROWSER)"`
	Session  string   `flag:"session" help:"a name with its own tabs and refs (SAFARI_SESSION)"`
	Tab      string   `flag:"tab" help:"a tab's id, or front to read what the user is looking at"`
	JSON     bool     `flag:"json" help:"print one JSON object"`
	Timeout  Duration `flag:"timeout" help:"how long to wait, such as 500ms or 10s"`
	MaxBytes int      `flag:"max-bytes" help:"the most page content in a reply; 0 is no cap (16384)"`
	Page     int      `flag:"page" help:"which part of a cut reply to give"`
	Origin   Origin   `flag:"origin" help:"refuse unless the tab is on this origin"`
	Headed   bool     `flag:"headed" help:"show Chromium's window, when it starts (SAFARI_HEADED=1)"`
	Profile  string   `flag:"profile" help:"the Safari profile that open uses; or a name to keep Chromium's logins under, when it starts (SAFARI_PROFILE)"`
	Verbose  bool     `flag:"verbose" help:"log steps to stderr, never with page content"`
}

// CommonParams describes Options.
func CommonParams() []Param { return paramsOf(reflect.TypeFor[Options]()) }

// DefaultOptions come from the environment.
func DefaultOptions() Options {
	set := config.FlagDefaults()
	return Options{Browser: set.Browser, Session: set.Session, Headed: set.Headed, Profile: set.Profile, MaxBytes: DefaultMaxBytes, Page: 1}
}

// Duration is a length of time with its unit; zero is "not given".
type Duration time.Duration

// Set parses a flag's value.
func (d *Duration) Set(text string) error {
	value, err := time.ParseDuration(strings.ToLower(text))
	if err != nil || value < 0 || value > timing.MaxTimeout {
		return fault.New(fault.Usage, "%q is not a time of up to an hour", text).Then("give it with a unit, such as 500ms or 10s")
	}
	*d = Duration(max(value, time.Nanosecond))
	return nil
}

// Origin is a scheme, host and port as location.origin writes them.
type Origin string

// Set parses a flag's value.
func (o *Origin) Set(text string) error {
	address, err := url.Parse(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || address.Hostname() == "" || address.User != nil || defaultPort(address.Scheme) == "" {
		return fault.New(fault.Usage, "--origin is not an origin").Then("give a scheme and host, such as https://example.com")
	}
	host, err := asciiHost(address)
	if err != nil {
		return err
	}
	*o = Origin(address.Scheme + "://" + strings.TrimSuffix(host, ":"+defaultPort(address.Scheme)))
	return nil
}

// OriginOf returns the origin of a page's address, or "" if it is no web page.
func OriginOf(address string) Origin {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	var origin Origin
	_ = origin.Set(scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:])
	return origin
}
