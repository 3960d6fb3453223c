package rules

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"safari/internal/fault"
)

// A rule is for a host, and people often paste the address of one page. It is read
// as they meant it where that is stricter, and never as looser than they meant.

// WholeSiteOf returns the site that a www host is the front of, or "".
func WholeSiteOf(host string) string {
	label, site, _ := strings.Cut(host, ".")
	if _, err := publicsuffix.EffectiveTLDPlusOne(site); err != nil || strings.TrimRight(label, "0123456789") != "www" {
		return ""
	}
	return site
}

// widen has the rule for a www host cover the rest of its site, unless that is as strict or has a rule of its own.
func (r *Rules) widen() {
	written := maps.Clone(r.sites)
	for _, host := range slices.Sorted(maps.Keys(written)) {
		rule, site := written[host], WholeSiteOf(host)
		if _, hasOwn := written[site]; site != "" && !hasOwn && rule.Level != Allow && rule.Level.stricterThan(r.ForHost(site).Level) {
			r.sites[site] = stricter(rule, r.ForHost(site))
		}
	}
}

func hasPath(written string) bool {
	_, path, _ := strings.Cut(strings.Replace(unquoted(written), "://", ":", 1), "/")
	return strings.Trim(path, "/*") != ""
}

// CheckPath refuses a site that is written with a path, if its rule would loosen what holds on the rest of the host.
func CheckPath(written string, rule, otherwise Rule) error {
	if hasPath(written) && (rule.Level == Allow || otherwise.Level.stricterThan(rule.Level)) {
		return fault.New(fault.Usage, "a rule cannot be for a path, and %s would hold on all of %s", rule.Level, rule.Site).
			Then("if that is meant, give only the host")
	}
	return nil
}
