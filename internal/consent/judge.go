// Package consent is the one judge. It decides, by the person's rules and grants, whether an
// action may run on a site and what becomes of its writes, asks the person, and keeps the log.
// The gate in the page only applies the rule that it is sent from here.
package consent

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/rules"
	"safari/internal/session"
	"safari/internal/timing"
)

// Call is what a judge needs of the call that it judges.
type Call struct {
	*command.Request
	Ctx context.Context
	// Parent judges the call that this one is a step of.
	Parent *Judge
	Ask    Asker
	// ByHostsShell says that the host approves the call by its command line, and not as an MCP tool.
	ByHostsShell bool
	Within       func(usual time.Duration) (context.Context, context.CancelFunc)
	Warn         func(format string, args ...any)
	Redact       func(string) string
}

// WriteNamer is an input that names the held writes which its action lets go, and approves no others.
type WriteNamer interface{ WriteIDs() []string }

// FileTaker is an input that may set out to get a file. FileFlag is the flag with
// which `send` gets that file if its request is held, or "" if none is wanted.
type FileTaker interface{ FileFlag() string }

// Judge decides for one call.
type Judge struct {
	call    Call
	session *session.Session
	rules   *rules.Rules
	visits  *visits
	// site is the first one under a rule that the call met, or the denied one that stopped it.
	site
	approval string   // names a guarded call to the page
	allowed  []string // the hosts for which the person has allowed it
	entry    Entry    // what the log gets besides writes
	heard
}

type site struct {
	rule rules.Rule
	host string
}

// New reads nothing yet.
func New(call Call) *Judge {
	j := &Judge{call: call}
	if call.Parent != nil {
		j.session = call.Parent.session
	}
	return j
}

// Join gives the judge the call's session, once that is locked.
func (j *Judge) Join(s *session.Session) {
	j.session = s
	// Chromium is told its profile only as it starts.
	s.HasLogins = s.HasLogins || j.call.Options.Browser == "chromium" && j.call.Options.Profile != ""
}

// knownSession is the call's session or, for an action that locks none, a copy as it was last saved.
func (j *Judge) knownSession() *session.Session {
	if j.session == nil {
		home, _ := config.Home() // without one, the rules cannot be read either
		return session.Peek(home, j.call.Options.Session, j.call.Options.Browser)
	}
	return j.session
}

// holdsLogins reports whether the browser is the user's own, or keeps their logins.
func (j *Judge) holdsLogins() bool {
	switch j.call.Options.Browser {
	case "safari", "safari-preview":
		return true
	case "chromium":
		return j.call.Options.Profile != "" || j.knownSession().HasLogins
	}
	return false
}

// Rules returns the person's rules as they hold in the call's browser. They are read once.
func (j *Judge) Rules() (*rules.Rules, error) {
	if j.rules != nil {
		return j.rules, nil
	}
	folders, err := config.RuleFolders()
	if err != nil {
		return nil, err
	}
	all, err := rules.Load(folders...)
	if err == nil && j.holdsLogins() {
		all = all.WithLogins()
	}
	j.rules = all
	return all, err
}

// ChangeRules has the person approve a change of the rules if they ask for that, makes it,
// and returns the rules that then hold.
func (j *Judge) ChangeRules(site, change string, write func(ctx context.Context, folder string) error) (*rules.Rules, error) {
	all, err := j.Rules()
	if err != nil {
		return nil, err
	}
	j.host, j.entry.Target = site, change
	if all.Approver == rules.Person {
		if err := j.askPerson(question{site, j.call.Action.Name, []detail{{"The new setting", change}}}); err != nil {
			return nil, err
		}
	}
	home, err := config.Home()
	if err != nil {
		return nil, err
	}
	ctx, cancel := j.call.Within(timing.Load)
	defer cancel()
	if err := write(ctx, home); err != nil {
		return nil, err
	}
	j.rules = nil
	return j.Rules()
}

// DeniesAnySite reports whether some site is denied, or the rules cannot be read.
func (j *Judge) DeniesAnySite() bool {
	all, err := j.Rules()
	return err != nil || all.Denies()
}

// Restricts reports whether any site is under a rule.
func (j *Judge) Restricts() (bool, error) {
	all, err := j.Rules()
	return err == nil && all.Restricts(), err
}

// meet returns the rule for an address, and notes it for the reply and the log.
func (j *Judge) meet(address string) (rules.Rule, error) {
	all, err := j.Rules()
	if err != nil {
		return rules.Rule{}, err
	}
	rule := all.For(address)
	if rule.Level == rules.Deny {
		// The host is not named: the agent may not know where the tab is.
		j.site = site{rule, rule.Site}
		return rule, fault.New(fault.Denied, "%s keeps that site closed to you", rule).
			Then("tell the user, who alone may change it; `safari open URL` goes on to another site").With(fault.None)
	}
	if rule.Level.Gated() && j.host == "" {
		j.site = site{rule, rules.HostOf(address)}
	}
	return rule, nil
}

// CheckSite refuses an address on a denied site.
func (j *Judge) CheckSite(address string) error {
	_, err := j.meet(address)
	return err
}

// CheckLoad refuses an address that the browser is to load by itself, where no gate
// sees it: one on a denied site, or one that is a write under its site's rule.
func (j *Judge) CheckLoad(address string) error {
	rule, err := j.meet(address)
	pass, isWrite := rule.StopsLoad(address)
	if j.letLoad = true; err != nil || !isWrite || rule.Level == rules.Ask && j.approvalID() != "" {
		return err
	}
	j.writes = append(j.writes, page.Write{Method: "GET", URL: address, Route: rules.RouteOf(address), State: page.Stopped, Pass: string(pass)})
	next := "tell the user"
	if rule.Level == rules.Ask {
		next = "open it without the token, or name the link that leads there, which can be held for approval"
	}
	return fault.New(fault.Denied, "the address carries a CSRF token, so loading it is a write, which %s stops", rule).
		Then("%s%s", next, j.passAdvice()).With(fault.None)
}

// Leave runs what reads the page that `open` is about to leave. The reply and the log are about the one that it opens.
func (j *Judge) Leave(read func()) {
	destination := j.site
	read()
	j.site, j.from, j.opens = destination, "", true
}

// MayResend reports whether a reload may send again the form that led to the page.
func (j *Judge) MayResend() bool { return j.guarded() != nil && j.rule.Level != rules.Read }

// guarded judges the call that needed approval: this one, or the outermost that it is a step of.
func (j *Judge) guarded() (found *Judge) {
	for ; j != nil; j = j.call.Parent {
		if j.call.Action.Kind == command.Guarded {
			found = j
		}
	}
	return found
}

// approvalID names the guarded call whose writes go out under `ask`, or is "".
func (j *Judge) approvalID() string {
	guarded := j.guarded()
	if _, names := j.call.Input.(WriteNamer); guarded == nil || names || j.call.Action.Name == grantAction {
		return ""
	}
	if guarded.approval == "" {
		guarded.approval = rand.Text()[:10]
	}
	return guarded.approval
}

// admit is the one place where a site's rule decides whether an action may go on there.
func (j *Judge) admit(tab *Tab, address string, purpose page.Purpose) (rules.Rule, error) {
	rule, err := j.meet(address)
	switch {
	case err != nil && purpose == page.Following:
		return rule, fault.From(err).With(fault.Done)
	case err != nil, purpose == page.Following, purpose == page.Describing:
		return rule, err
	case rule.Level == rules.Read && j.call.Action.Writes:
		return rule, fault.New(fault.Denied, "%s does not allow `%s`", rule, j.call.Action.Name).With(fault.None)
	}
	host := rules.HostOf(address)
	if purpose == page.Composing {
		if err := j.checkCarrying(host, "typed text"); err != nil {
			return rule, err
		}
	}
	if !rule.Level.Gated() || !j.needsPerson() || slices.Contains(j.guarded().allowed, host) {
		return rule, nil
	}
	return rule, j.guarded().askAbout(tab, host)
}

// stamp changes whenever what a page is told of its rule could.
func (j *Judge) stamp() string {
	stamp := fmt.Sprint(j.rules.Stamp(), j.recentHosts())
	if grants := j.Grants(); len(grants) > 0 {
		stamp += fmt.Sprint(j.session.Owner, grants)
	}
	return digest(stamp)
}
