package rules

import (
	"net/url"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"safari/internal/fault"
	"safari/internal/redact"
)

const maxPassBytes = 2000

// Pass names a request that only reads, as "POST /api/search". A host before
// the path names another site's. A * stands for one segment of the path, and
// parameters after a ? must be in the request's address or form body.
type Pass string

// ParsePass writes the path as a browser sends it.
func ParsePass(text string) (Pass, error) {
	bad := fault.New(fault.Usage, "%.80q does not name a request", text).Then("give a method and a path, as in 'POST /api/search'")
	words := strings.Fields(text)
	if len(words) != 2 || len(text) > maxPassBytes {
		return "", bad
	}
	method, target := strings.ToUpper(words[0]), words[1]
	const here = "here.invalid"
	switch {
	case strings.HasPrefix(target, "/"):
		target = "http://" + here + target
	case !strings.Contains(target, "/"):
		return "", bad
	case !strings.Contains(target, "://"):
		target = "http://" + target
	}
	parsed, err := whatwg.Parse(target)
	if err != nil || strings.Trim(method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") != "" {
		return "", bad
	}
	host := HostOf(target)
	if host == here {
		host = ""
	} else if !strings.ContainsAny(host, ".[") && host != "localhost" {
		return "", bad // a path without its first slash
	}
	return Pass(method + " " + host + parsed.Pathname() + parsed.Search()), nil
}

// StopsLoad reports whether loading an address is a write under the rule: it
// carries a CSRF token, and no pass names it. It also returns the pass that would.
func (r Rule) StopsLoad(address string) (Pass, bool) {
	if !r.Level.Gated() {
		return "", false
	}
	parsed, err := whatwg.Parse(address)
	if err != nil {
		return "", false
	}
	parameters := url.Values{}
	parsed.SearchParams().Iterate(func(pair *whatwg.NameValuePair) { parameters.Add(pair.Name, pair.Value) })
	carries := false
	for name, values := range parameters {
		// OpenID Connect's sign-in has a nonce too.
		carries = carries || redact.NamesCSRFToken(name) && strings.Join(values, "") != "" && (name != "nonce" || !parameters.Has("client_id"))
	}
	if !carries || slices.ContainsFunc(r.Pass, func(pass Pass) bool { return pass.namesLoad(HostOf(address), parsed.Pathname(), parameters) }) {
		return "", false
	}
	return Pass("GET " + parsed.Pathname() + routingOf(parsed)), true
}

// routingOf returns the part of a query that says what a request does, and cannot be typed text.
func routingOf(address *whatwg.Url) string {
	var kept []string
	address.SearchParams().Iterate(func(pair *whatwg.NameValuePair) {
		if redact.RoutesRequest(pair.Name, pair.Value) {
			kept = append(kept, pair.Name+"="+pair.Value)
		}
	})
	return strings.TrimSuffix("?"+strings.Join(kept, "&"), "?")
}

// RouteOf is an address with only the parameters that route it.
func RouteOf(address string) string {
	bare, _, _ := strings.Cut(strings.Replace(address, "#", "?", 1), "?")
	if parsed, err := whatwg.Parse(address); err == nil {
		return bare + routingOf(parsed)
	}
	return bare
}

// namesLoad matches as isPassed does in the page. One table of cases tests both.
func (p Pass) namesLoad(host, loaded string, parameters url.Values) bool {
	target, isLoad := strings.CutPrefix(string(p), "GET ")
	target, query, _ := strings.Cut(strings.TrimPrefix(target, host), "?")
	wanted, _ := url.ParseQuery(query)
	for name := range wanted {
		if !parameters.Has(name) || len(slices.Compact(slices.Concat(wanted[name], parameters[name]))) > 1 {
			return false
		}
	}
	return isLoad && slices.EqualFunc(strings.Split(target, "/"), strings.Split(loaded, "/"), func(want, got string) bool { return want == "*" || want == got })
}
