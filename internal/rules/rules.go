// Package rules holds the person's rules for sites: the file, which rule covers
// a host, and the log of what was done under them.
package rules

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Level says what an agent may do on a site.
type Level string

// The levels, from the loosest to the strictest.
const (
	Allow Level = "allow"
	Ask   Level = "ask"
	Read  Level = "read"
	Deny  Level = "deny"
)

var levels = []Level{Allow, Ask, Read, Deny}

// Gated reports whether writes are held or stopped at this level.
func (l Level) Gated() bool { return l == Ask || l == Read }

func (l Level) stricterThan(other Level) bool {
	return slices.Index(levels, l) > slices.Index(levels, other)
}

// Approver says who approves guarded actions on a site under a rule.
type Approver string

// The approvers.
const (
	Host   Approver = "host"   // the program that runs the agent
	Person Approver = "person" // asked in a prompt of ours
)

// Default stands for every site that has no rule of its own.
const Default = "default"

// Rule is what holds on one site and its subdomains.
type Rule struct {
	Site  string `json:"site"` // a host, or Default
	Level Level  `json:"level"`
	Pass  []Pass `json:"pass,omitempty"`
}

// String names the rule in a message.
func (r Rule) String() string {
	if r.Site == Default {
		return fmt.Sprintf("the default rule (%s)", r.Level)
	}
	return fmt.Sprintf("the rule for %s (%s)", r.Site, r.Level)
}

// Rules are those of every file that applies, merged so that the stricter wins.
type Rules struct {
	Approver Approver
	// Folders are the data folders that have a rules file.
	Folders []string

	sites        map[string]Rule // always has Default
	givesDefault bool            // a file does
}

func noRules() *Rules {
	return &Rules{Approver: Host, sites: map[string]Rule{Default: {Site: Default, Level: Allow}}}
}

// WithLogins returns the rules as they hold in a browser with the user's logins,
// where the default is `ask` unless a file gives one.
func (r *Rules) WithLogins() *Rules {
	if r.givesDefault {
		return r
	}
	changed := *r
	changed.sites = maps.Clone(r.sites)
	changed.sites[Default] = Rule{Site: Default, Level: Ask}
	return &changed
}

// Load reads the rules file of each data folder that has one.
func Load(folders ...string) (*Rules, error) {
	merged := noRules()
	for _, folder := range slices.Compact(slices.Clone(folders)) {
		file, err := readFile(Path(folder))
		if err != nil {
			return nil, err
		}
		if file.exists {
			merged = merged.merge(file.rules, folder)
		}
	}
	return merged, nil
}

func (r *Rules) merge(other *Rules, folder string) *Rules {
	merged := &Rules{Approver: r.Approver, Folders: append(r.Folders, folder), sites: map[string]Rule{}, givesDefault: r.givesDefault || other.givesDefault}
	if other.Approver == Person {
		merged.Approver = Person
	}
	for _, sites := range []map[string]Rule{r.sites, other.sites} {
		for site := range sites {
			merged.sites[site] = stricter(r.ForHost(site), other.ForHost(site))
		}
	}
	return merged
}

// stricter lets a request pass only if every rule that would stop it names it.
func stricter(a, b Rule) Rule {
	if b.Level.stricterThan(a.Level) || a.Level == b.Level && a.Site == Default {
		a, b = b, a
	}
	if b.Level.Gated() {
		a.Pass = slices.DeleteFunc(slices.Clone(a.Pass), func(pass Pass) bool { return !slices.Contains(b.Pass, pass) })
	}
	return a
}

// ForHost returns the rule with the longest match for a host from HostOf.
func (r *Rules) ForHost(host string) Rule {
	for rest := host; rest != ""; _, rest, _ = strings.Cut(rest, ".") {
		if rule, ok := r.sites[rest]; ok {
			return rule
		}
	}
	return r.sites[Default]
}

// For returns the rule for the document at an address. The browser's own pages,
// such as a blank tab, belong to no site and are allowed.
func (r *Rules) For(address string) Rule {
	if !r.Restricts() {
		return r.sites[Default]
	}
	scheme, _, _ := strings.Cut(address, ":")
	if slices.Contains([]string{"", "about", "chrome-error", "safari-resource", "favorites"}, scheme) {
		return Rule{Site: Default, Level: Allow}
	}
	return r.ForHost(HostOf(address))
}

// Sites lists the rules by site, without the default.
func (r *Rules) Sites() []Rule {
	sites := []Rule{}
	for _, site := range slices.Sorted(maps.Keys(r.sites)) {
		if rule := r.sites[site]; site != Default {
			rule.Site = site
			sites = append(sites, rule)
		}
	}
	return sites
}

func (r *Rules) has(matches func(Level) bool) bool {
	for _, rule := range r.sites {
		if matches(rule.Level) {
			return true
		}
	}
	return false
}

// Restricts reports whether any site is under a rule.
func (r *Rules) Restricts() bool { return r.has(func(level Level) bool { return level != Allow }) }

// Denies reports whether any site is denied.
func (r *Rules) Denies() bool { return r.has(func(level Level) bool { return level == Deny }) }

// Stamp changes whenever the rules do. It is "" when they restrict nothing.
func (r *Rules) Stamp() string {
	if !r.Restricts() {
		return ""
	}
	sum := sha256.Sum256(fmt.Append(nil, r.sites[Default].Level, r.sites[Default].Pass, fmt.Sprintf("%#v", r.Sites())))
	return hex.EncodeToString(sum[:8])
}

// DeniedDigests lets a page tell whether a link leads to a denied site without
// being handed the list of the person's sites. Each key is the 32-bit FNV-1a
// digest of a site, with "" for the default.
func (r *Rules) DeniedDigests() map[uint32]bool {
	if !r.Denies() {
		return nil
	}
	digests := map[uint32]bool{}
	for site, rule := range r.sites {
		if site == Default {
			site = ""
		}
		digests[digest(site)] = digests[digest(site)] || rule.Level == Deny
	}
	return digests
}
