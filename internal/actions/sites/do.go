package sites

import (
	"cmp"
	"fmt"

	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
	"safari/internal/page"
	"safari/internal/reply"
)

type intentFlag struct {
	Intent memory.Intent `flag:"intent,required" help:"what the element is for, in a few words"`
}

type doInput struct {
	Verb string `flag:"verb,required" choices:"click|fill|hover|select" help:"what to do to the element"`
	intentFlag
	Text *string `flag:"text" help:"the text for fill, or the option for select; never stored"`
}

func (in *doInput) Validate() error {
	switch takesText := in.Verb == "fill" || in.Verb == "select"; {
	case takesText && in.Text == nil:
		return fault.New(fault.Usage, "--verb %s needs --text", in.Verb)
	case !takesText && in.Text != nil:
		return fault.New(fault.Usage, "--verb %s takes no --text", in.Verb)
	}
	return nil
}

type doRecordInput struct {
	intentFlag
	Selector storableTarget `flag:"selector,required" help:"the element; a ref or position is stored as a durable selector"`
	Pattern  site.Pattern   `flag:"pattern" help:"the paths to use it on, such as /docs/:slug; this page's if left out"`
}

// storableTarget looks for secrets before parsing, whose errors quote the text.
type storableTarget struct{ page.Target }

func (t *storableTarget) Set(text string) error {
	return cmp.Or(memory.RefuseSecret("the selector", text), t.Target.Set(text))
}

type doForgetInput struct {
	intentFlag
	hostFlag
}

func (in *doForgetInput) Needs() command.Need { return tabUnless(in.Host) }

func doActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "do", Group: "memory", Kind: command.Changes, Needs: command.ATab,
			Summary: "Act on a remembered element, without a snapshot", Example: `safari do --verb click --intent "new ticket"`,
			Details: "It acts only on an element that agrees with the record, and says when it had to rescue the selector.",
		}, doIntent),
		engine.Define(command.Action{
			Name: "do record", Group: "memory", Kind: command.Changes, Needs: command.ATab, WholePage: true,
			Summary: "Remember an element for this kind of page", Example: `safari do record --intent "new ticket" --selector @e3`,
		}, recordIntent),
		engine.Define(command.Action{
			Name: "do list", Group: "memory", Needs: command.ASession, Verbatim: true,
			Summary: "List a site's remembered elements", Example: "safari do list",
		}, listIntents),
		engine.Define(command.Action{
			Name: "do forget", Group: "memory", Kind: command.Changes, Needs: command.ASession,
			Summary: "Remove a remembered element", Example: `safari do forget --intent "new ticket"`,
		}, forgetIntent),
	}
}

func recordIntent(c *engine.Call, in *doRecordInput) (*reply.Reply, error) {
	folder, err := c.Memory()
	if err != nil {
		return nil, err
	}
	found, err := c.Tab.Page.Remember(c.Ctx, in.Selector.Target)
	if err != nil {
		return nil, err
	}
	at, err := locationOf(c.Tab.Page.URL)
	if err != nil {
		return nil, err
	}
	entry := memory.Entry{Intent: in.Intent, Pattern: cmp.Or(in.Pattern, site.PatternOf(at.path)), Selector: in.Selector.Source, Anchors: found.Anchors}
	if !entry.Pattern.Matches(at.path) {
		return nil, fault.New(fault.Usage, "--pattern %s does not match this page, %s", entry.Pattern, site.PatternOf(at.path)).
			Then("use :name for one segment, and * for anything")
	}
	if profile.Fleeting(in.Selector.Target) {
		if entry.Selector = found.Selector; !isDurable(entry.Selector) {
			return nil, fault.New(fault.Sensitive, "the element has no selector that can be stored: its name or id looks like a secret").
				Then("give a selector by its class or test id")
		}
	}
	if err := folder.Cache(at.host).Record(c.Ctx, entry); err != nil {
		return nil, err
	}
	return reply.New().Set("intent", entry.Intent).Set("selector", entry.Selector).Set("pattern", entry.Pattern).
		Say("recorded %q on %s as %s", entry.Intent, entry.Pattern, entry.Selector), nil
}

// isDurable checks a selector that a page wrote.
func isDurable(selector string) bool {
	target, err := page.ParseTarget(selector)
	return err == nil && !profile.Fleeting(target) && !memory.HoldsSecret(selector)
}

// recognise waits for the cached selector, and only then tries a rescue. The
// page has not been touched yet, so nothing can be done twice.
func recognise(c *engine.Call, entry memory.Entry, at location, threshold float64) (found page.Recognition, err error) {
	target, err := page.ParseTarget(entry.Selector)
	if err != nil {
		return found, fault.From(err).Then("run `safari do record` again")
	}
	defer c.Tab.Page.Pin(string(at.origin))()
	record := page.Record{Target: target, Anchors: entry.Anchors, Path: at.path, Threshold: threshold}
	if found, err = c.Tab.Page.Recognise(c.Ctx, record); !fault.Is(err, fault.NotFound) {
		return found, err
	}
	if found, err = c.Tab.Page.Rescue(c.Ctx, record); err != nil || found.Selector != "" {
		c.Event.Rescued = new(bool)
	}
	if found.Selector != "" && !isDurable(found.Selector) {
		found.Selector = entry.Selector
	}
	return found, err
}

func doIntent(c *engine.Call, in *doInput) (*reply.Reply, error) {
	threshold, err := config.RescueThreshold()
	if err != nil {
		return nil, err
	}
	folder, err := c.Memory()
	if err != nil {
		return nil, err
	}
	at, err := locate(c)
	if err != nil {
		return nil, err
	}
	cache := folder.Cache(at.host)
	entry, miss, err := cache.Lookup(in.Intent, at.path)
	if miss != "" {
		return reply.New().Set("reason", miss), err
	} else if err != nil {
		return nil, err
	}

	out := reply.New()
	found, err := recognise(c, entry, at, threshold)
	if err == nil {
		args := []string{"@" + found.Ref}
		if in.Text != nil {
			args = append(args, *in.Text)
		}
		out, err = c.Step(at.origin, []string{in.Verb}, args...).AsReply()
	}

	rescued := err == nil && found.Selector != ""
	out.Set("rescued", rescued).Set("selector", cmp.Or(found.Selector, entry.Selector))
	if rescued {
		c.Event.Rescued, c.Event.From, c.Event.To = &rescued, entry.Selector, found.Selector
		out.Say("rescued: %s no longer finds the element; it is now %s", entry.Selector, found.Selector)
	}
	var unsaved error
	if err == nil {
		unsaved = cache.Succeeded(c.Ctx, entry, found.Selector)
	} else if fault.Is(err, fault.NotFound, fault.NotVerified, fault.Assertion) {
		unsaved = cache.Failed(c.Ctx, entry)
	}
	if unsaved != nil {
		c.Warn("the cache was not updated: %v", unsaved)
	}
	return out, err
}

func listIntents(c *engine.Call, in *hostInput) (*reply.Reply, error) {
	folder, app, err := siteMemory(c, in.Host)
	if err != nil {
		return nil, err
	}
	host := app.Host
	entries, err := folder.Cache(host).Entries()
	if err != nil {
		return nil, err
	}
	type listed struct {
		memory.Entry
		Archetype string `json:"archetype"`
	}
	all := make([]listed, len(entries))
	for i, entry := range entries {
		entry.Anchors = nil
		all[i] = listed{entry, entry.Pattern.Archetype()}
	}
	out := reply.New().Set("host", host)
	if len(all) == 0 {
		out.Say("nothing is recorded for %s", host)
	}
	return reply.List(out, "entries", all, func(entry listed) string {
		line := fmt.Sprintf("%q %s %s (%d ok, %d failed)", entry.Intent, entry.Pattern, entry.Selector, entry.SuccessCount, entry.FailCount)
		if entry.Disabled {
			return line + " disabled"
		}
		return line
	}), nil
}

func forgetIntent(c *engine.Call, in *doForgetInput) (*reply.Reply, error) {
	folder, app, err := siteFolder(c, in.Host)
	if err != nil {
		return nil, err
	}
	count, err := folder.Cache(app.Host).Forget(c.Ctx, in.Intent)
	if err != nil {
		return nil, err
	}
	return reply.New().Set("removed", count).Say("forgot %q", in.Intent), nil
}
