package consent

import (
	"maps"
	"slices"
	"strings"
	"time"

	"safari/internal/approval"
	"safari/internal/fault"
	"safari/internal/rules"
)

const (
	grantAction = "grant"
	// UsualGrant and LongestGrant are how long a grant lasts.
	UsualGrant, LongestGrant = time.Hour, 24 * time.Hour
)

// Grant lets a session's routine writes out on a host and its subdomains.
type Grant struct {
	Site  string    `json:"site"`
	Until time.Time `json:"until"`
}

// Grants lists those of the session that have not run out.
func (j *Judge) Grants() []Grant {
	all, grants := j.knownSession().Grants, []Grant{}
	for _, site := range slices.Sorted(maps.Keys(all)) {
		if until := time.UnixMilli(all[site]); time.Now().Before(until) {
			grants = append(grants, Grant{site, until})
		}
	}
	return grants
}

// grantedUntil is zero for a host without a grant.
func (j *Judge) grantedUntil(host string) (until time.Time) {
	for _, grant := range j.Grants() {
		if rules.Covers(grant.Site, host) && grant.Until.After(until) {
			until = grant.Until
		}
	}
	return until
}

// Grant gives the session a grant for all of the sites, or for none.
func (j *Judge) Grant(sites []string, length time.Duration) ([]Grant, error) {
	all, err := j.Rules()
	if err != nil {
		return nil, err
	}
	named := strings.Join(sites, ", ")
	j.host, j.entry.Target = sites[0], named+" for "+shortDuration(length)
	for _, site := range sites {
		if rule := all.ForHost(site); rule.Level == rules.Deny || rule.Level == rules.Read && rule.Site != rules.Default {
			return nil, fault.New(fault.Denied, "%s allows no grant", rule).With(fault.None)
		}
	}
	q := question{named, grantAction, []detail{{"It asks to make routine changes there without further questions, for", shortDuration(length)}}}
	switch {
	case all.Approver == rules.Person:
		err = j.askPerson(q)
	case j.call.ByHostsShell && approval.LetsRunUnasked(grantAction):
		if err = j.askPerson(q); fault.Is(err, fault.Denied) {
			refusal := fault.From(err)
			err = refusal.Then("%s; Claude Code's settings let `grant` run unasked, which the user mends with `safari setup`", refusal.Next)
		}
	}
	if err != nil {
		return nil, err
	}
	j.keepGrants(func(string) bool { return true })
	var given []Grant
	for _, site := range sites {
		until := time.Now().Add(length).Truncate(time.Millisecond)
		j.session.Grants[site], given = until.UnixMilli(), append(given, Grant{site, until})
	}
	return given, nil
}

// Revoke ends the grants for a host and its subdomains or, with "", every grant. It returns their sites.
func (j *Judge) Revoke(site string) (revoked []string) {
	revoked = []string{}
	j.keepGrants(func(granted string) bool {
		// A wider grant would go on covering the host.
		ends := site == "" || rules.Covers(site, granted) || rules.Covers(granted, site)
		if ends {
			revoked = append(revoked, granted)
		}
		return !ends
	})
	return revoked
}

func (j *Judge) keepGrants(keep func(site string) bool) {
	kept := map[string]int64{}
	for _, grant := range j.Grants() {
		if keep(grant.Site) {
			kept[grant.Site] = grant.Until.UnixMilli()
		}
	}
	j.session.Grants = kept
}

// shortDuration writes 1h0m0s as 1h.
func shortDuration(length time.Duration) string {
	return strings.Replace(strings.Replace(length.String(), "m0s", "m", 1), "h0m", "h", 1)
}
