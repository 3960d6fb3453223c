package consent

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/fault"
	"safari/internal/rules"
	"safari/internal/store"
	"safari/internal/timing"
)

const (
	// carryingLasts is how long what was read on a site is taken to be in the agent's mind.
	carryingLasts = 30 * time.Minute
	// visitPrecision spares most commands a write. A visit is stored as that much later than it was.
	visitPrecision = 30 * time.Second
	visitsVersion  = 1
)

// visits are the hosts under a rule that any session has been on, with the last time in Unix seconds.
type visits struct {
	Version int              `json:"version"`
	Hosts   map[string]int64 `json:"hosts"`
}

func visitsPath() (string, error) {
	home, err := config.Home()
	return filepath.Join(home, "visits.json"), err
}

// unknownSite stands for those of a file that cannot be read, which could be any.
const unknownSite = "a site"

func readVisits() *visits {
	v := &visits{Version: visitsVersion, Hosts: map[string]int64{}}
	path, err := visitsPath()
	if err != nil {
		return v
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return v
	}
	if err != nil || json.Unmarshal(data, v) != nil || v.Hosts == nil {
		v.Hosts = map[string]int64{}
		if info, err := os.Stat(path); err == nil {
			v.Hosts[unknownSite] = info.ModTime().Unix()
		}
	}
	maps.DeleteFunc(v.Hosts, func(_ string, at int64) bool { return time.Since(time.Unix(at, 0)) > carryingLasts })
	return v
}

// recentHosts leaves out those that the person has since allowed.
func (j *Judge) recentHosts() []string {
	if j.visits == nil {
		j.visits = readVisits()
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(j.visits.Hosts)), func(host string) bool {
		return j.rules.WithLogins().ForHost(host).Level == rules.Allow
	})
}

// noteVisit records that the agent has been on a host, if that is under a rule.
func (j *Judge) noteVisit(rule rules.Rule, host string) {
	if !rule.Level.Gated() || host == "" || slices.Contains(j.recentHosts(), host) && time.Now().Unix() <= j.visits.Hosts[host] {
		return
	}
	at := time.Now().Add(visitPrecision).Unix()
	j.visits.Hosts[host] = at
	if err := j.storeVisit(host, at); err != nil {
		j.call.Warn("this visit could not be recorded, so what is read here is not kept from other sites: %v", err)
	}
}

func (j *Judge) storeVisit(host string, at int64) error {
	path, err := visitsPath()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(j.call.Ctx), timing.LogLock)
	defer cancel()
	unlock, err := store.Lock(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	stored := readVisits()
	if stored.Version > visitsVersion {
		return fault.Newer(path, stored.Version, visitsVersion)
	}
	stored.Hosts[host] = at
	data, _ := json.Marshal(stored)
	return store.WriteVolatile(path, data)
}

// carriedFrom names a site from which the agent could carry something to the host, unless the host may be given it.
func (j *Judge) carriedFrom(host string) string {
	if host == "" || j.rules.ForHost(host).Site != rules.Default || !j.grantedUntil(host).IsZero() {
		return ""
	}
	for _, visited := range j.recentHosts() {
		if visited != host && rules.SiteOf(visited) != rules.SiteOf(host) {
			if j.rules.ForHost(visited).Level == rules.Deny {
				return unknownSite
			}
			return visited
		}
	}
	return ""
}

// checkCarrying refuses to give a host something that the agent has composed.
func (j *Judge) checkCarrying(host, what string) error {
	from := j.carriedFrom(host)
	if from == "" || j.guarded() != nil {
		return nil
	}
	j.host = host // for the log
	return fault.New(fault.Guarded, "you have been on %s in the last %.0f minutes, so %s is given no %s of yours without a grant", from, carryingLasts.Minutes(), host, what).
		Then("if the user's job needs it, run `safari grant %s` with their consent, then repeat this; a link in the page can be followed without one", command.Quote(host)).
		Advising("grant").With(fault.None)
}

// CheckComposed refuses an address that could carry what the agent has read to another site.
// The tab, which may be nil, is the session's.
func (j *Judge) CheckComposed(address string, tab *Tab) error {
	if _, err := j.Rules(); err != nil {
		return err
	}
	parsed, err := url.Parse(address)
	isBare := err == nil && parsed.User == nil && strings.TrimPrefix(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment == ""
	host := rules.HostOf(address)
	if isBare || j.carriedFrom(host) == "" {
		return nil
	}
	isLinked := false
	if before := j.site; tab != nil {
		isLinked, _ = tab.Page.LinksTo(j.call.Ctx, address) // a page that cannot say has no link
		j.site = before
	}
	if isLinked {
		return nil
	}
	return j.checkCarrying(host, "address")
}
