package consent

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/page"
	"safari/internal/rules"
	"safari/internal/session"
)

// Tab joins a judge to the gate in one tab's page. It is that page's page.Gate.
type Tab struct {
	judge *Judge
	state *session.Tab
	// Page and Dialog tell what a guarded action would do.
	Page   *page.Page
	Dialog func() (browser.Dialog, error)
}

// Tab starts to judge what happens in a tab.
func (j *Judge) Tab(state *session.Tab) *Tab { return &Tab{judge: j, state: state} }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Policy is nil where nothing is restricted.
func (t *Tab) Policy(purpose page.Purpose) *page.Policy {
	j := t.judge
	restricts, err := j.Restricts()
	if err != nil {
		return &page.Policy{Stamp: "unreadable"} // so the page asks, and Admit refuses
	}
	composes := purpose == page.Composing && j.guarded() == nil
	if !restricts && (!composes || len(j.recentHosts()) == 0) {
		return nil
	}
	policy := &page.Policy{Stamp: j.stamp(), Approval: j.approvalID(), Composes: composes}
	switch {
	case purpose == page.Following, purpose == page.Describing:
	case j.needsPerson():
		policy.Consult = []string{string(rules.Read), string(rules.Ask)}
	case j.call.Action.Writes:
		policy.Consult = []string{string(rules.Read)}
	}
	return policy
}

// Admit decides whether a call may run in a document, and gives the document its rule.
func (t *Tab) Admit(address string, purpose page.Purpose) (*page.Rule, error) {
	j, host := t.judge, rules.HostOf(address)
	rule, err := j.admit(t, address, purpose)
	if err != nil {
		t.Page.URL = ""
		return nil, err
	}
	j.noteVisit(rule, host)
	told := &page.Rule{
		Stamp: j.stamp(), Address: address, Level: string(rule.Level), Site: rules.SiteOf(host),
		Denied: j.rules.DeniedDigests(), RefusesText: j.carriedFrom(host) != "",
	}
	if until := j.grantedUntil(host); !until.IsZero() {
		told.Grant = &page.Grant{Owner: j.session.Owner, Until: until.UnixMilli()}
	}
	for _, pass := range rule.Pass {
		told.Pass = append(told.Pass, string(pass))
	}
	return told, nil
}

// AdmitListed is Admit by the address that the browser lists, for what needs no script in the tab.
func (t *Tab) AdmitListed(address string, purpose page.Purpose) error {
	_, err := t.judge.admit(t, address, purpose)
	return err
}

// AdmitFile refuses the address of a file that may not be asked for, and logs one that may.
// What the page has offered has passed its gate, and is no composition of the agent's.
func (t *Tab) AdmitFile(address string, offered bool) error {
	j := t.judge
	err := j.CheckSite(address)
	if err == nil && !offered {
		err = cmp.Or(j.CheckLoad(address), j.CheckComposed(address, t))
	}
	if err == nil {
		j.entry.Target = strings.TrimSpace(j.entry.Target + " " + rules.RouteOf(address))
	}
	return err
}

// Hear takes what a reply tells of the gate.
func (t *Tab) Hear(document string, news page.News) {
	j, state := t.judge, t.state
	if news.Address != "" {
		if rule, err := j.meet(news.Address); err == nil { // a denied page would have asked first
			j.noteVisit(rule, rules.HostOf(news.Address))
		}
	}
	if state.HoldingIn != document {
		j.lost += state.Holding
		if state.Holding > 0 { // what the page tried as it went cannot be sent any more
			j.writes = slices.DeleteFunc(j.writes, func(write page.Write) bool { return write.State == page.Held && write.Late })
		}
	}
	if state.Holding, state.HoldingIn = min(max(news.Holding, 0), maxWrites), ""; state.Holding > 0 {
		state.HoldingIn = document
	}
	j.holding, j.offer = state.Holding, cmp.Or(news.Offer, j.offer)
	j.entry.Target = cmp.Or(j.entry.Target, news.Target)
	j.acts = j.acts || news.Acts
	j.beacons += max(news.DroppedBeacons, 0)
	j.untold += max(news.Untold, 0)
	if j.rule.Level != rules.Deny {
		j.address = t.Page.URL
	}
	if news.Arrival != nil && j.arrivedUnchecked(*news.Arrival) {
		j.note(page.Write{ID: document, Method: unknownMethod, URL: t.Page.URL, Route: news.Arrival.Route, State: page.Unchecked, Why: "load"})
	}
	if j.letLoad = j.letLoad || news.LetLoad; !j.opens {
		j.from = cmp.Or(j.from, t.Page.URL)
	}
	for _, write := range news.Writes {
		j.note(write)
		if write.State == page.Unchecked && j.session.IsNews(digest(j.host+" "+write.Why)) {
			j.newReasons = append(j.newReasons, write.Why)
		}
	}
}

// arrivedUnchecked reports whether a write may have led to a new document without passing the gate:
// a script has gone to an address that we could not see, or a page has moved on as soon as it loaded.
func (j *Judge) arrivedUnchecked(arrival page.Arrival) bool {
	hasMovedOn := arrival.Referrer != "" && (j.opens || j.from != "" && !isReferrerOf(arrival.Referrer, j.from))
	isScriptedForm := j.acts && len(j.writes) == 0
	return hasMovedOn || !j.letLoad && (arrival.HasToken || isScriptedForm || arrival.Redirected && j.from != "")
}

// isReferrerOf allows for a browser that tells only the origin.
func isReferrerOf(referrer, address string) bool {
	rest, ok := strings.CutPrefix(address, referrer)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], "?#") || referrer == string(command.OriginOf(address))+"/")
}

func (j *Judge) note(write page.Write) {
	if write = j.checked(write); write.State == page.ToDenied {
		_, _ = j.meet(write.URL) // for the log
	}
	switch at := slices.IndexFunc(j.writes, func(known page.Write) bool { return known.ID == write.ID }); {
	case at >= 0:
		j.writes[at] = write
	case len(j.writes) < maxWrites:
		j.writes = append(j.writes, write)
	default:
		j.untold++
	}
}

// Closed notes that a tab has gone, with the writes that it held.
func (j *Judge) Closed(tab *session.Tab) { j.lost += tab.Holding }
