package read

import (
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/page"
	"safari/internal/reply"
)

type linksInput struct {
	Target page.Target `arg:"target,optional" help:"only the links in this element"`
}

func linkActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "links", Group: "read", Kind: command.Reads, Needs: command.ATab, WholePage: true,
			Summary: "List the visible links, with their addresses", Example: "safari links nav",
		}, listLinks),
		engine.Define(command.Action{
			Name: "meta", Group: "read", Kind: command.Reads, Needs: command.ATab,
			Summary: "Show the page's title, language, description and other metadata", Example: "safari meta",
			Details: "Only tags known to describe a page are shown, since sites keep tokens in others.",
		}, readMeta),
	}
}

func listLinks(c *engine.Call, in *linksInput) (*reply.Reply, error) {
	links, err := c.Tab.Page.Links(c.Ctx, in.Target)
	if err != nil {
		return nil, err
	}
	if len(links) == 0 {
		c.Warn("no link is visible")
	}
	return reply.List(reply.New(), "links", links, func(link page.Link) string {
		return page.Row("link", link.Text, link.Ref, "", link.URL)
	}), nil
}

func readMeta(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	meta, err := c.Tab.Page.Meta(c.Ctx)
	if err != nil {
		return nil, err
	}
	line := func(tag page.MetaTag) string { return reply.Squash(tag.Name + ": " + tag.Content) }
	out := reply.New()
	for _, field := range []page.MetaTag{{Name: "title", Content: meta.Title}, {Name: "url", Content: c.Tab.Page.URL}, {Name: "lang", Content: meta.Lang}} {
		if out.Set(field.Name, field.Content); field.Content != "" {
			out.Say("%s", line(field))
		}
	}
	return reply.List(out, "meta", meta.Tags, line), nil
}
