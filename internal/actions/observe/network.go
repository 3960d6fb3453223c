package observe

import (
	"fmt"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/reply"
)

// MaxNetworkEntries is how many of the latest requests are kept.
const MaxNetworkEntries = 100

const networkObserver observer = "network"

// networkLimits are what an observer inside the page cannot see.
var networkLimits = []string{
	"no requests of service workers, other workers or frames",
	"not the top-level document's request, nor images, scripts or other resources",
	"nothing from before the start, and nothing after a navigation",
	"no guaranteed headers: only the content type is kept",
}

type bodiesInput struct {
	CrossOrigin bool `flag:"cross-origin" help:"also those of requests to other origins"`
}

func networkActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "network start", Group: "observe", Kind: command.Changes, Needs: command.ATab,
			Summary: "Record the page's fetch and XHR calls, without bodies", Example: "safari network start",
			Details: "This is an observer inside the page, not native interception. It sees\n  " + strings.Join(networkLimits, ";\n  ") + ".",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) { return startNetwork(c, "none") }),
		engine.Define(command.Action{
			Name: "network bodies", Group: "observe", Kind: command.Guarded, Needs: command.ATab,
			Summary: "Record fetch and XHR calls with their bodies, for this tab and origin", Example: "safari network bodies",
			Details: fmt.Sprintf("The first %d characters of each text body are kept. Secrets that can be recognised are redacted; other private data is not.\n", MaxObservedCharacters) +
				"`network start` goes back to recording without bodies.",
		}, func(c *engine.Call, in *bodiesInput) (*reply.Reply, error) {
			if in.CrossOrigin {
				return startNetwork(c, "all")
			}
			return startNetwork(c, "origin")
		}),
		engine.Define(command.Action{
			Name: "network list", Aliases: []string{"network requests"}, Group: "observe", Needs: command.ATab,
			Summary: fmt.Sprintf("List the latest %d recorded requests", MaxNetworkEntries), Example: "safari network list",
		}, listNetwork),
		engine.Define(command.Action{
			Name: "network clear", Group: "observe", Kind: command.Changes, Needs: command.ATab,
			Summary: "Forget the recorded requests, and go on recording", Example: "safari network clear",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			return networkObserver.clear(c, c.Tab.Page.ClearNetwork)
		}),
		engine.Define(command.Action{
			Name: "network stop", Group: "observe", Kind: command.Changes, Needs: command.ATab,
			Summary: "Stop recording, drop the routes, and restore fetch and XHR", Example: "safari network stop",
		}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
			return networkObserver.stop(c, c.Tab.Page.StopNetwork)
		}),
	}
}

func startNetwork(c *engine.Call, bodies string) (*reply.Reply, error) {
	got, err := c.Tab.Page.StartNetwork(c.Ctx, bodies)
	if err != nil {
		return nil, err
	}
	networkObserver.noteStarted(c)
	origin := shortLabel(got.Origin)
	scope := map[string]string{
		"none": "without bodies", "all": "with bodies",
		"origin": "with the bodies of requests to " + origin + " (--cross-origin adds the others)",
	}[bodies]
	return reply.New().Set("active", true).Set("bodies", bodies != "none").Set("origin", origin).Set("limits", networkLimits).
		Say("recording fetch and XHR inside the page, %s", scope).Say("limits: %s", strings.Join(networkLimits, "; ")), nil
}

type networkEntry struct {
	URL               string `json:"url"`
	Method            string `json:"method"`
	Status            int    `json:"status"`
	ContentType       string `json:"content_type"`
	Started           string `json:"started"`
	DurationMs        *int64 `json:"duration_ms"` // null while it waits
	Failed            bool   `json:"failed,omitempty"`
	Route             string `json:"route,omitempty"`
	RequestBody       string `json:"request_body,omitempty"`
	RequestTruncated  bool   `json:"request_truncated,omitempty"`
	ResponseBody      string `json:"response_body,omitempty"`
	ResponseTruncated bool   `json:"response_truncated,omitempty"`
}

func checkedEntry(e page.Exchange) networkEntry {
	request, response := checked(e.Request), checked(e.Response)
	return networkEntry{
		URL: redact.Clip(redact.Text(e.URL.Text), MaxObservedCharacters), Method: shortLabel(e.Method),
		Status: e.Status, ContentType: shortLabel(e.Type), Started: timestamp(e.Started), DurationMs: e.Duration,
		Failed: e.Failed, Route: shortLabel(e.Route),
		RequestBody: request.Text, RequestTruncated: request.Cut, ResponseBody: response.Text, ResponseTruncated: response.Cut,
	}
}

func (e networkEntry) line() string {
	line := e.Method + " " + onOneLine(e.URL)
	switch kind, _, _ := strings.Cut(e.ContentType, ";"); {
	case e.DurationMs == nil:
		line += " pending"
	case e.Failed:
		line += fmt.Sprintf(" failed %dms", *e.DurationMs)
	default:
		line += strings.TrimRight(fmt.Sprintf(" %d %dms %s", e.Status, *e.DurationMs, kind), " ")
	}
	if e.Route != "" {
		line += " (route: " + e.Route + ")"
	}
	if e.RequestBody != "" {
		line += "\n  > " + excerptLine(e.RequestBody, e.RequestTruncated)
	}
	if e.ResponseBody != "" {
		line += "\n  < " + excerptLine(e.ResponseBody, e.ResponseTruncated)
	}
	return line
}

func listNetwork(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	got, err := c.Tab.Page.ListNetwork(c.Ctx)
	if err != nil {
		return nil, err
	}
	var entries []networkEntry
	for _, exchange := range got.Latest(MaxNetworkEntries) {
		entries = append(entries, checkedEntry(exchange))
	}
	return reply.List(networkObserver.listing(c, got.Active, len(entries), got.Dropped), "entries", entries, networkEntry.line), nil
}
