package rules

import (
	"hash/fnv"
	"net/netip"
	"regexp"
	"strings"
	"unicode"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"safari/internal/fault"
)

const maxHostBytes = 253

// HostOf returns the host that a browser would ask for an address, in one
// spelling, or "" if it has none.
func HostOf(address string) string {
	parsed, err := whatwg.Parse(strings.TrimPrefix(strings.TrimPrefix(address, "view-source:"), "blob:"))
	if err != nil {
		return ""
	}
	host := strings.TrimRight(parsed.Hostname(), ".")
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil && ip.Is4In6() {
		return ip.Unmap().String()
	}
	return host
}

// ParseSite takes a host, an address or "default", as a person would type it.
func ParseSite(text string) (string, error) {
	text = unquoted(text)
	if strings.EqualFold(text, Default) || text == "*" {
		return Default, nil
	}
	scheme, rest, found := strings.Cut(text, "://")
	if !found || strings.ContainsAny(scheme, "/?#") {
		scheme, rest = "http", text
	}
	// A rule covers subdomains anyway.
	host := HostOf(scheme + "://" + strings.TrimPrefix(strings.TrimPrefix(rest, "*"), "."))
	isName, _ := regexp.MatchString(`^([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$`, host)
	// Punctuation would be spelt as an international name, which matches no site.
	spelt, _ := idna.ToUnicode(host)
	hasMarks := strings.ContainsFunc(spelt, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsPunct(r) && r != '·' && r != '・' })
	// A mistyped scheme would be taken for the host, and a network for its first address.
	_, notNetwork := netip.ParsePrefix(rest)
	if !isName || hasMarks || host == "http" || host == "https" || notNetwork == nil || len(host) > maxHostBytes {
		return "", fault.New(fault.Usage, "%.80q is not a site", text).Then("give a host such as bank.example, an address, or default")
	}
	return host, nil
}

// unquoted drops the quotes that YAML and shells do not know, such as those that TextEdit has curled.
func unquoted(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r) })
}

// SiteOf returns the registrable domain that a host shares with the rest of its site.
func SiteOf(host string) string {
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

func digest(text string) uint32 {
	sum := fnv.New32a()
	_, _ = sum.Write([]byte(text))
	return sum.Sum32()
}

// Covers reports whether a host is the site or one of its subdomains.
func Covers(site, host string) bool { return strings.HasSuffix("."+host, "."+site) }

// IsPublicSuffix reports whether a host is one under which anybody can have a site, as com and github.io are.
func IsPublicSuffix(host string) bool {
	suffix, official := publicsuffix.PublicSuffix(host)
	_, notIP := netip.ParseAddr(strings.Trim(host, "[]"))
	return notIP != nil && suffix == host && (official || strings.Contains(host, "."))
}
