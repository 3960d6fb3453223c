package observe

import (
	"context"
	"fmt"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/reply"
)

func storageActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "cookies", Group: "observe", Needs: command.ATab,
			Summary: "List the names of the page's cookies, never their values", Example: "safari cookies",
			Details: "HttpOnly cookies are hidden from the page, and so from this list.",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			return listNames(c, c.Tab.Page.Cookies, "no cookies that the page can see; HttpOnly ones are hidden")
		}),
		engine.Define(command.Action{
			Name: "storage", Group: "observe", Needs: command.ATab,
			Summary: "List the names in local and session storage, never their values", Example: "safari storage",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			return listNames(c, c.Tab.Page.Storage, "nothing is stored")
		}),
	}
}

func listNames(c *engine.Call, list func(context.Context) ([]page.StoredName, error), none string) (*reply.Reply, error) {
	names, err := list(c.Ctx)
	if err != nil {
		return nil, err
	}
	for i, stored := range names {
		names[i] = page.StoredName{Area: shortLabel(stored.Area), Name: redact.Clip(redact.Text(stored.Name), MaxObservedCharacters)}
	}
	out := reply.New()
	if len(names) == 0 {
		out.Say("%s", none)
	}
	return reply.List(out, c.Action.Name, names, func(stored page.StoredName) string {
		return strings.TrimSpace(fmt.Sprintf("%s %q", stored.Area, stored.Name))
	}), nil
}
