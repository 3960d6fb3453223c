package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/reply"
)

const (
	// MaxObservedCharacters bounds each body, address and message of an observer.
	MaxObservedCharacters = 2048
	// maxLabel bounds a method, a content type or a function's name.
	maxLabel = 100
)

// observer is the network's or the console's. It lives in one document.
type observer string

// checked redacts and cuts an excerpt again, since the page could have written it.
func checked(e page.Excerpt) page.Excerpt {
	whole := redact.Body(e.Text, e.Cut)
	text := redact.Clip(whole, MaxObservedCharacters)
	return page.Excerpt{Text: text, Cut: e.Cut || len(text) < len(whole)}
}

// onOneLine keeps page text from posing as a line of ours.
func onOneLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r", `\r`), "\n", `\n`)
}

func excerptLine(text string, cut bool) string {
	if cut {
		return onOneLine(text) + " …"
	}
	return onOneLine(text)
}

func shortLabel(text string) string { return onOneLine(redact.Clip(redact.Text(text), maxLabel)) }

func timestamp(milliseconds int64) string {
	return time.UnixMilli(milliseconds).UTC().Format("2006-01-02T15:04:05.000Z")
}

func (o observer) noteStarted(c *engine.Call) {
	if !slices.Contains(c.Tab.State.Observers, string(o)) {
		c.Tab.State.Observers = append(c.Tab.State.Observers, string(o))
	}
}

// state starts a reply that says whether the observer runs and, if not, why.
func (o observer) state(c *engine.Call, active bool) *reply.Reply {
	out := reply.New().Set("active", active)
	if active {
		return out
	}
	ended := slices.Contains(c.Tab.State.Observers, string(o))
	note := fmt.Sprintf("the %s observer is not running; run `safari %[1]s start` first", o)
	if ended {
		note = fmt.Sprintf("a navigation has ended the %s observer, and its entries went with the page; run `safari %[1]s start` again", o)
	}
	return out.Set("ended", ended).Set("note", note).Say("%s", note)
}

// listing is state for list, with what the entries leave unsaid.
func (o observer) listing(c *engine.Call, active bool, count, dropped int) *reply.Reply {
	out := o.state(c, active).Set("dropped", dropped)
	if dropped > 0 {
		out.Say("the latest %d; %d earlier ones were dropped", count, dropped)
	} else if active && count == 0 {
		out.Say("no entries")
	}
	return out
}

type adjustment func(context.Context) (page.ObserverState, error)

func (o observer) clear(c *engine.Call, clear adjustment) (*reply.Reply, error) {
	got, err := clear(c.Ctx)
	if err != nil {
		return nil, err
	}
	if !got.Active {
		return o.state(c, false).Effect(fault.None), nil
	}
	return o.state(c, true).Say("cleared"), nil
}

func (o observer) stop(c *engine.Call, stop adjustment) (*reply.Reply, error) {
	got, err := stop(c.Ctx)
	if err != nil {
		return nil, err
	}
	c.Tab.State.Observers = slices.DeleteFunc(c.Tab.State.Observers, func(name string) bool { return name == string(o) })
	out := reply.New().Set("active", false).Set("restored", len(got.Left) == 0)
	if len(got.Left) > 0 {
		return out, fault.New(fault.NotVerified, "the %s observer has stopped and its data is gone, but the page has since replaced %s, so the original was not put back",
			o, shortLabel(strings.Join(got.Left, ", "))).
			Then("nothing is needed: what is left only passes calls on, and goes when the page is reloaded").With(fault.Done)
	}
	return out.Say("stopped; the page has its own functions back"), nil
}
