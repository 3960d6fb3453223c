package read

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

type getInput struct {
	What   string      `arg:"what" choices:"title|url|text|html|value|attr|count|box" help:"what to get"`
	Target page.Target `arg:"target,optional" help:"the element; text and html default to the page"`
	Name   string      `arg:"name,optional" help:"the attribute, for attr"`
}

func (in *getInput) Validate() error {
	ofPage := in.What == "title" || in.What == "url"
	switch {
	case ofPage && in.Target.Given():
		return fault.New(fault.Usage, "get %s takes no target", in.What)
	case !ofPage && in.What != "text" && in.What != "html" && !in.Target.Given():
		return fault.New(fault.Usage, "get %s needs a target", in.What)
	case (in.What == "attr") != (in.Name != ""):
		return fault.New(fault.Usage, "get attr, and no other, takes a name after its target")
	}
	return nil
}

type isInput struct {
	What   string      `arg:"what" choices:"visible|enabled|checked" help:"the state"`
	Target page.Target `arg:"target" help:"the element"`
}

type queryInput struct {
	Target page.Target `arg:"target" help:"the elements"`
	Attr   []string    `flag:"attr" help:"an attribute to give; can be repeated"`
}

func queryActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "get", Group: "read", Needs: command.ATab,
			Summary: "Get one fact about the page or an element", Example: "safari get value label=Email",
		}, func(c *engine.Call, in *getInput) (*reply.Reply, error) {
			value, incomplete, err := c.Tab.Page.Get(c.Ctx, in.What, in.Target, in.Name)
			out, err := valueReply(value, err)
			if incomplete && err == nil {
				markIncomplete(c, out, "these are only the lines that the editor has drawn; `safari read TARGET --scroll` gives its exact text")
			}
			return out, err
		}),
		engine.Define(command.Action{
			Name: "is", Group: "read", Needs: command.ATab,
			Summary: "Say true or false of an element's state", Example: "safari is checked label=Agree",
		}, func(c *engine.Call, in *isInput) (*reply.Reply, error) {
			return valueReply(c.Tab.Page.Is(c.Ctx, in.What, in.Target))
		}),
		engine.Define(command.Action{
			Name: "query", Group: "read", Needs: command.ATab, WholePage: true,
			Summary: "List every match of a target, hidden ones too", Example: "safari query a --attr href",
		}, query),
	}
}

func valueReply(value json.RawMessage, err error) (*reply.Reply, error) {
	if err != nil {
		return nil, err
	}
	return reply.New().Value(value), nil
}

func elementLine(e page.Element) string {
	states := ""
	if !e.Visible {
		states += " hidden"
	}
	if e.Sensitive {
		states += " sensitive"
	}
	var attrs []string
	for _, name := range slices.Sorted(maps.Keys(e.Attrs)) {
		attrs = append(attrs, fmt.Sprintf("%s=%q", name, e.Attrs[name]))
	}
	return page.Row(e.Role, e.Name, e.Ref, states, strings.Join(attrs, " "))
}

func query(c *engine.Call, in *queryInput) (*reply.Reply, error) {
	got, err := c.Tab.Page.Query(c.Ctx, in.Target, in.Attr, c.Budget())
	if err != nil {
		return nil, err
	}
	out := reply.New().Set("count", got.Count)
	if got.Count == 0 {
		out.Say("(no match)")
	}
	return reply.List(out, "elements", got.Elements, elementLine).Unfinished(got.Count > len(got.Elements)), nil
}
