// Package rules has the actions on the person's site rules, on the writes that those hold, and on their log.
package rules

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/reply"
	"safari/internal/rules"
)

const group = "rules"

// site is a host, an address or "default".
type site string

// Set parses an argument.
func (s *site) Set(text string) error {
	parsed, err := rules.ParseSite(text)
	*s = site(parsed)
	return err
}

type setInput struct {
	Site  string   `arg:"site" help:"a host, which covers its subdomains; an address; or default"`
	Level string   `arg:"level" choices:"deny|read|ask|allow" help:"what an agent may do there"`
	Pass  []string `flag:"pass" help:"a request that only reads, as 'POST /api/search'; repeat it for more"`

	rule rules.Rule
}

func (in *setInput) Validate() error {
	host, err := rules.ParseSite(in.Site)
	if err != nil {
		return err
	}
	in.rule = rules.Rule{Site: host, Level: rules.Level(in.Level)}
	if len(in.Pass) > 0 && !in.rule.Level.Gated() {
		return fault.New(fault.Usage, "--pass means nothing under %s", in.Level).Then("use it with read or ask")
	}
	for _, text := range in.Pass {
		pass, err := rules.ParsePass(text)
		if err != nil {
			return err
		}
		path, _, _ := strings.Cut(string(pass), "?")
		if slices.ContainsFunc(strings.Split(path, "/"), func(segment string) bool { return segment != "*" && strings.Contains(segment, "*") }) {
			return fault.New(fault.Usage, "a * stands for a whole segment of the path, and in %q it is a part of one", pass).Then("name each path in a --pass of its own")
		}
		in.rule.Pass = append(in.rule.Pass, pass)
	}
	return nil
}

type removeInput struct {
	Site site `arg:"site" help:"as rules lists it"`
}

type approverInput struct {
	Approver string `arg:"approver" choices:"host|person" help:"the program that runs the agent, or the person in a prompt of ours"`
}

// Actions lists the package's actions.
func Actions() command.List {
	return slices.Concat(command.List{
		engine.Define(command.Action{
			Name: "rules", Aliases: []string{"rules list"}, Group: group, Verbatim: true,
			Summary: "List the user's rules for sites", Example: "safari rules",
		}, list),
		engine.Define(command.Action{
			Name: "rules set", Group: group, Kind: command.Guarded, Verbatim: true,
			Summary: "Say what an agent may do on a site", Example: "safari rules set bank.example read --pass 'POST /api/search'",
			Details: "deny: nothing is opened or read. read: writes are stopped. ask: writes are held until `send`. allow: nothing is held.\n" +
				"A site with no rule is ask in Safari and in Chromium with --profile, and otherwise allow.\n" +
				"It replaces the site's rule, with its passes. The longest matching host wins.",
		}, set),
		engine.Define(command.Action{
			Name: "rules remove", Group: group, Kind: command.Guarded, Verbatim: true,
			Summary: "Remove a site's rule", Example: "safari rules remove bank.example",
		}, remove),
		engine.Define(command.Action{
			Name: "rules approver", Group: group, Kind: command.Guarded, Verbatim: true,
			Summary: "Say who approves guarded actions on sites under a rule, and changes of the rules", Example: "safari rules approver person",
		}, setApprover),
	}, heldActions(), grantActions(), logActions())
}

func levelOf(rule rules.Rule) string {
	words := []string{string(rule.Level)}
	for _, pass := range rule.Pass {
		words = append(words, fmt.Sprintf("pass %q", pass))
	}
	return strings.Join(words, ", ")
}

func list(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	home, err := config.Home()
	if err != nil {
		return nil, err
	}
	out := reply.New().Set("path", rules.Path(home))
	all, err := c.Judge.Rules()
	if err != nil {
		return out, err
	}
	out.Say("file: %s", rules.Path(home))
	for _, folder := range all.Folders {
		if folder != home {
			out.Set("also", rules.Path(folder)).Say("also, where it is stricter: %s", rules.Path(folder))
		}
	}
	byDefault := all.ForHost("")
	out.Set("default", byDefault.Level).Set("approver", all.Approver).Say("approver: %s", all.Approver).Say("default: %s", levelOf(byDefault))
	grants := c.Judge.Grants()
	out.Set("grants", grants)
	for _, grant := range grants {
		out.Say("grant: %s", grantLine(grant))
	}
	return reply.List(out, "sites", all.Sites(), func(rule rules.Rule) string { return rule.Site + ": " + levelOf(rule) }), nil
}

const stricterElsewhere = "the rules in the default data folder are stricter, and hold whatever SAFARI_HOME says"

func set(c *engine.Call, in *setInput) (*reply.Reply, error) {
	if before, err := c.Judge.Rules(); err == nil {
		if err := rules.CheckPath(in.Site, in.rule, before.ForHost(in.rule.Site)); err != nil {
			return nil, err
		}
	}
	all, err := c.Judge.ChangeRules(in.rule.Site, levelOf(in.rule), func(ctx context.Context, folder string) error { return rules.Set(ctx, folder, in.rule) })
	if err != nil {
		return nil, err
	}
	holds := all.ForHost(in.rule.Site)
	if levelOf(holds) != levelOf(in.rule) {
		c.Warn(stricterElsewhere)
	}
	out := reply.New().Set("site", in.rule.Site).Set("level", holds.Level).Say("%s: %s", in.rule.Site, levelOf(holds))
	if whole := rules.WholeSiteOf(in.rule.Site); whole != "" && all.ForHost(whole).Site == in.rule.Site {
		out.Say("it covers all of %s", whole)
	}
	if regexp.MustCompile(`:\d+(/|$)`).MatchString(in.Site) {
		out.Say("it covers every port of the host")
	}
	return out, nil
}

func remove(c *engine.Call, in *removeInput) (*reply.Reply, error) {
	site := string(in.Site)
	all, err := c.Judge.ChangeRules(site, "no rule of its own", func(ctx context.Context, folder string) error { return rules.Remove(ctx, folder, site) })
	if err != nil {
		return nil, err
	}
	holds := all.ForHost(site)
	return reply.New().Set("site", site).Set("level", holds.Level).Say("removed; %s is now under %s", site, holds), nil
}

func setApprover(c *engine.Call, in *approverInput) (*reply.Reply, error) {
	approver := rules.Approver(in.Approver)
	all, err := c.Judge.ChangeRules("every site", in.Approver, func(ctx context.Context, folder string) error { return rules.SetApprover(ctx, folder, approver) })
	if err != nil {
		return nil, err
	}
	if all.Approver != approver {
		c.Warn(stricterElsewhere)
	}
	return reply.New().Set("approver", all.Approver).Say("approver: %s", all.Approver), nil
}
