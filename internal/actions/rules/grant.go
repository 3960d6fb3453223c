package rules

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"safari/internal/command"
	"safari/internal/consent"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/rules"
	"safari/internal/session"
)

type grantInput struct {
	Sites []string `arg:"site" help:"a host, which covers its subdomains"`
	For   age      `flag:"for" help:"how long it lasts, up to 24h (1h)"`
}

func (in *grantInput) Validate() error {
	if time.Duration(in.For) > consent.LongestGrant {
		return fault.New(fault.Usage, "a grant lasts at most %.0f hours", consent.LongestGrant.Hours()).Then("give a shorter --for")
	}
	for i, text := range in.Sites {
		site, err := rules.ParseSite(text)
		if err != nil {
			return err
		}
		if site == rules.Default || rules.IsPublicSuffix(site) {
			return fault.New(fault.Usage, "%q stands for many sites", text).Then("name each site that the job needs")
		}
		in.Sites[i] = site
	}
	return nil
}

type revokeInput struct {
	Site site `arg:"site,optional" help:"as rules lists it"`
	All  bool `flag:"all" help:"every grant of the session"`
}

func (in *revokeInput) Validate() error {
	if in.All == (in.Site != "") {
		return fault.New(fault.Usage, "give a site or --all").Then("run `safari rules` for the grants")
	}
	return nil
}

func grantActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "grant", Group: group, Kind: command.Guarded, Needs: command.ASession,
			Summary: "Let this session's routine writes go out on a site, for a whole job", Example: "safari grant mail.example",
			Details: "Routine writes that are held go out too. One that pays, sends, deletes or changes access is still held. " +
				"It also lets the site be given text after another site was read. It ends at `quit` or `revoke`.",
		}, grant),
		engine.Define(command.Action{
			Name: "revoke", Group: group, Kind: command.Changes, Needs: command.ASession,
			Summary: "End a grant", Example: "safari revoke --all",
		}, revoke),
	}
}

func grantLine(grant consent.Grant) string {
	return fmt.Sprintf("%s until %s", grant.Site, grant.Until.Local().Format(time.DateTime))
}

func grant(c *engine.Call, in *grantInput) (*reply.Reply, error) {
	grants, err := c.Judge.Grant(in.Sites, cmp.Or(time.Duration(in.For), consent.UsualGrant))
	if err != nil {
		return nil, err
	}
	out := reply.New()
	c.Browser.EachTab(func(tab *session.Tab) bool { return tab.Holding > 0 }, func(tab *engine.Tab) {
		switch sent, err := tab.Change(page.SendGranted()); {
		case err != nil && !fault.Is(err, fault.Held):
			c.Warn("the routine writes that %s holds may not have gone; see `safari held`: %v", tab.State.ID, err)
		case tab.State.ID == c.Session.Current:
			out = sent
		}
	})
	for _, grant := range grants {
		out.Say("granted: %s", grantLine(grant))
	}
	return out.Set("grants", grants), nil
}

func revoke(c *engine.Call, in *revokeInput) (*reply.Reply, error) {
	revoked := c.Judge.Revoke(string(in.Site))
	if len(revoked) == 0 {
		return reply.New().Set("revoked", revoked).Say("there was no such grant"), nil
	}
	c.Browser.Retell(func(*session.Tab) bool { return true })
	return reply.New().Set("revoked", revoked).Say("revoked: %s", strings.Join(revoked, ", ")), nil
}
