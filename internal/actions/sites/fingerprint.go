package sites

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory"
	"safari/internal/memory/site"
	"safari/internal/reply"
	"safari/internal/timing"
)

// maxDriftLines keeps the text form short; --json has every signal.
const maxDriftLines = 20

type fingerprintInput struct {
	Route site.Pattern `arg:"route" help:"the page's path or pattern, such as /tickets/:id"`
	hostFlag
}

func fingerprintActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "map capture", Group: "memory", Kind: command.Changes, Needs: command.ATab, WholePage: true,
			Summary: "Store the open page's structure as its route's fingerprint", Example: "safari map capture /tickets/:id",
		}, captureFingerprint),
		engine.Define(command.Action{
			Name: "map check", Group: "memory", Needs: command.ATab, WholePage: true,
			Summary: "Compare the open page's structure with its route's fingerprint", Example: "safari map check /tickets/:id",
		}, checkFingerprint),
	}
}

func namesSignIn(address string) bool {
	address = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(address))
	return slices.ContainsFunc(strings.FieldsFunc(address, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool {
		return slices.Contains([]string{"login", "logon", "signin", "signon", "sso", "saml", "auth", "oauth", "authorize", "authenticate"}, word)
	})
}

// takeFingerprint reads the page, which must be the route's and no sign-in in its place.
func takeFingerprint(c *engine.Call, host site.Host, route site.Pattern) (memory.Fingerprint, site.Host, error) {
	found, err := c.Tab.Page.Structure(c.Ctx)
	if err != nil {
		return memory.Fingerprint{}, "", err
	}
	at, err := locationOf(c.Tab.Page.URL)
	elsewhere := !route.Matches(at.path) || host != "" && host != at.host
	switch {
	case err != nil:
	case elsewhere && (found.SignIn || namesSignIn(string(at.host)+at.path)), found.SignIn && !namesSignIn(string(route)):
		err = fault.New(fault.AuthWall, "the tab shows a sign-in at %s%s, not the page of %s", at.origin, at.path, route)
	case elsewhere:
		err = fault.New(fault.Assertion, "the tab is at %s%s, which is not %s%s", at.origin, at.path, host, route).Then("open a page of that route first")
	}
	return memory.NewFingerprint(route, found.Parts), at.host, err
}

func captureFingerprint(c *engine.Call, in *fingerprintInput) (*reply.Reply, error) {
	folder, err := c.Memory()
	if err != nil {
		return nil, err
	}
	fingerprint, host, err := takeFingerprint(c, in.Host.Host, in.Route)
	if err == nil {
		err = folder.Capture(c.Ctx, host, fingerprint)
	}
	if err != nil {
		return nil, err
	}
	return reply.New().Set("host", host).Set("route", in.Route).Set("status", "captured").Set("signals", len(fingerprint.Signals)).
		Say("captured %s: %d signals", in.Route, len(fingerprint.Signals)), nil
}

func checkFingerprint(c *engine.Call, in *fingerprintInput) (*reply.Reply, error) {
	folder, err := c.Memory()
	if err != nil {
		return nil, err
	}
	now, host, err := takeFingerprint(c, in.Host.Host, in.Route)
	if err != nil {
		return nil, err
	}
	all, err := folder.Fingerprints(host)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(all, func(old memory.Fingerprint) bool { return old.Route == in.Route })
	if at < 0 {
		at = site.Best(all, string(in.Route), routeOf)
	}
	if at < 0 {
		return driftReply("new", in.Route, []string{}, []string{}), nil
	}
	if all[at].Route == in.Route {
		if added, removed := now.Since(all[at]); len(added)+len(removed) == 0 {
			return driftReply("match", in.Route, added, removed), nil
		}
	}
	return compareStructure(c, host, all[at])
}

func routeOf(fingerprint memory.Fingerprint) site.Pattern { return fingerprint.Route }

// compareStructure waits for a page that only lacks parts, as it may still be
// drawing them.
func compareStructure(c *engine.Call, host site.Host, old memory.Fingerprint) (*reply.Reply, error) {
	for deadline := time.Now().Add(c.Timeout); ; time.Sleep(timing.LongestPause) {
		now, _, err := takeFingerprint(c, host, old.Route)
		if err != nil {
			return nil, err
		}
		added, removed := now.Since(old)
		if len(added)+len(removed) == 0 {
			return driftReply("match", old.Route, added, removed), nil
		}
		if len(added) > 0 || time.Now().After(deadline) {
			return driftReply("drift", old.Route, added, removed),
				fault.New(fault.Drift, "the structure of %s has changed: %d signals added, %d removed", old.Route, len(added), len(removed))
		}
	}
}

func driftReply(status string, route site.Pattern, added, removed []string) *reply.Reply {
	out := reply.New().Set("route", route).Set("status", status).Set("added", added).Set("removed", removed).Say("%s", status)
	for i, signals := range [][]string{added, removed} {
		for _, signal := range signals[:min(len(signals), maxDriftLines)] {
			out.Say("%c %s", "+-"[i], signal)
		}
		if more := len(signals) - maxDriftLines; more > 0 {
			out.Say("%c and %d more, which --json lists", "+-"[i], more)
		}
	}
	return out
}
