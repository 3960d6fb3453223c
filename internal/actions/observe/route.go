package observe

import (
	"encoding/json"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

// MaxRouteBodyBytes bounds the body of one mocked response.
const MaxRouteBodyBytes = 10 << 20

type networkRouteInput struct {
	Pattern     string  `arg:"pattern" help:"a part of the address or, with * for any text, its whole or its path"`
	Action      string  `flag:"action,required" choices:"allow|block|fulfill" help:"what to do with a request that matches"`
	Status      *int    `flag:"status" help:"the mocked response's status, 100 to 599"`
	Body        *string `flag:"body" help:"its text"`
	BodyStdin   bool    `flag:"body-stdin" help:"read its text from standard input"`
	ContentType string  `flag:"content-type" help:"its type; JSON or plain text, as the body shows, if left out"`
	DryRun      bool    `flag:"dry-run" help:"check the rule, and leave the page alone"`
}

func routeActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "network route", Group: "observe", Kind: command.Changes, Needs: command.ATab,
			Summary: "Block or mock the page's matching fetch and XHR calls", Stdin: "the body, with --body-stdin",
			Details: "This is a mock inside the page, not native interception. It starts the network observer, and ends with it\n" +
				"or with the page. The newest rule that matches wins; a rule replaces an earlier one with the same pattern.",
			Example: "safari network route '*/api/items' --action fulfill --status 200 --body '[]'",
		}, addRoute),
	}
}

func (in *networkRouteInput) Validate() error {
	switch {
	case strings.TrimSpace(in.Pattern) == "" || len(in.Pattern) > MaxObservedCharacters:
		return fault.New(fault.Usage, "PATTERN must have 1 to %d bytes; * matches every request", MaxObservedCharacters)
	case in.Action != "fulfill":
		if in.Status != nil || in.Body != nil || in.BodyStdin || in.ContentType != "" {
			return fault.New(fault.Usage, "a status, a body and a content type are for --action fulfill only")
		}
	case in.Status == nil || *in.Status < 100 || *in.Status > 599:
		return fault.New(fault.Usage, "--action fulfill needs a --status from 100 to 599")
	case (in.Body != nil) == in.BodyStdin:
		return fault.New(fault.Usage, "--action fulfill needs exactly one of --body and --body-stdin")
	case strings.ContainsFunc(in.ContentType, func(r rune) bool { return r < ' ' || r > '~' }):
		return fault.New(fault.Usage, "--content-type is not a type such as text/html")
	case in.Body != nil && len(*in.Body) > MaxRouteBodyBytes:
		return fault.New(fault.TooLarge, "the body is over the limit of %d bytes", MaxRouteBodyBytes)
	}
	return nil
}

func (in *networkRouteInput) Needs() command.Need {
	if in.DryRun {
		return command.Nothing
	}
	return command.ATab
}

func (in *networkRouteInput) Load(c *engine.Call) error {
	if !in.BodyStdin {
		return nil
	}
	body, err := c.ReadStdinText(MaxRouteBodyBytes)
	in.Body = &body
	return err
}

func (in *networkRouteInput) rule() page.Route {
	rule := page.Route{Pattern: in.Pattern, Action: in.Action, Type: in.ContentType}
	if in.Status == nil {
		return rule
	}
	rule.Status, rule.Body = *in.Status, *in.Body
	if rule.Type == "" && json.Valid([]byte(rule.Body)) {
		rule.Type = "application/json"
	} else if rule.Type == "" {
		rule.Type = "text/plain; charset=utf-8"
	}
	return rule
}

func addRoute(c *engine.Call, in *networkRouteInput) (*reply.Reply, error) {
	rule := in.rule()
	// `action` is the command's own field, in every reply.
	out := reply.New().Set("pattern", rule.Pattern).Set("route_action", rule.Action)
	what := rule.Action + " " + rule.Pattern
	if in.Status != nil {
		out.Set("fulfill_status", rule.Status).Set("body_bytes", len(rule.Body))
		what += " with " + reply.Counted(len(rule.Body), "byte")
	}
	if in.DryRun {
		return out.Set("dry_run", true).Say("would %s", what).Effect(fault.None), nil
	}
	got, err := c.Tab.Page.AddRoute(c.Ctx, rule)
	if err != nil {
		return nil, err
	}
	networkObserver.noteStarted(c)
	return out.Set("rule_count", got.Rules).Say("will %s; %s until `network stop` or a navigation", what, reply.Counted(got.Rules, "rule")), nil
}
