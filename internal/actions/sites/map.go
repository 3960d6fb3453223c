package sites

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/textfile"
)

const maxDraftLocators = 60

const profileFormat = `A profile looks like this:

  ---
  site: tickets.example
  updated: 2026-12-01
  ---
  ## Routes
  - /tickets/:id: one ticket [verified 2026-12-01]
  ## Locators
  - ticket-row:
    - sel: role=link[name=/^{id}\b/]
  ## Recipes
  open-ticket(id):
    - click: ticket-row <- {id}
    - return: url
  ## Gotchas
  - The list renders late. [hypothesis]

Steps: navigate, type, select, click, submit, wait, wait-url, extract, return. With version: 2 also check, uncheck,
hover, dblclick, focus, append, upload, wait-text, and these:

    - press: search-box <- "Enter"
    - download: statement-link -> {file}
    - submit: export-button -> {file}
    - table: orders <- "text=Next" -> {file}
    - pdf: page -> {file}
    - expect: write
    - expect: redirect`

type saveProfileInput struct {
	Host site.App `arg:"host" help:"a host or URL; a port limits it to that port"`
}

type selectorInput struct {
	Role   string `arg:"role" help:"a role, such as button"`
	Name   string `arg:"name" help:"its accessible name; may have {slots}"`
	Regex  bool   `flag:"regex" help:"match a part of the name"`
	Anchor bool   `flag:"anchor" help:"match the start of the name"`
}

func mapActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "map list", Group: "memory", Verbatim: true,
			Summary: "List the site profiles", Example: "safari map list",
		}, listProfiles),
		engine.Define(command.Action{
			Name: "map index", Group: "memory", Verbatim: true,
			Summary: "List the profiles, and write their frontmatter to sites/index.json", Example: "safari map index --json",
		}, listProfiles),
		engine.Define(command.Action{
			Name: "map show", Group: "memory", Needs: command.ASession, Verbatim: true,
			Summary: "Print a site's profile", Example: "safari map show tickets.example",
		}, showProfile),
		engine.Define(command.Action{
			Name: "map path", Group: "memory", Needs: command.ASession, Verbatim: true,
			Summary: "Print where a site's profile is, or would be", Example: "safari map path tickets.example",
		}, showProfilePath),
		engine.Define(command.Action{
			Name: "map validate", Group: "memory", Needs: command.ASession, Verbatim: true,
			Summary: "Check a site's profile, and list its recipes", Example: "safari map validate tickets.example",
		}, validateProfile),
		engine.Define(command.Action{
			Name: "map draft", Group: "memory", Needs: command.ATab, WholePage: true,
			Summary: "Propose a profile from the open page, without saving it", Example: "safari map draft",
		}, draftProfile),
		engine.Define(command.Action{
			Name: "map save", Group: "memory", Kind: command.Guarded, Verbatim: true, Stdin: "the profile",
			Summary: "Check a site's profile and store it, keeping the copy that it replaces", Details: profileFormat,
			Example: "safari map save tickets.example < profile.md",
		}, saveProfile),
		engine.Define(command.Action{
			Name: "map selector", Group: "memory", Verbatim: true,
			Summary: "Write an escaped selector for a role and name", Example: `safari map selector button "New ticket"`,
		}, writeSelector),
	}
}

func listProfiles(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	folder, err := c.Memory()
	if err != nil {
		return nil, err
	}
	var listings []memory.Listing
	if c.Action.Name == "map index" {
		listings, err = folder.Index(c.Ctx)
	} else {
		listings, err = folder.Profiles()
	}
	if err != nil {
		return nil, err
	}
	out := reply.New()
	if len(listings) == 0 {
		out.Say("no profiles")
	}
	return reply.List(out, "profiles", listings, func(listing memory.Listing) string {
		return fmt.Sprintf("%s  %s  %s", site.App{Host: listing.Host, Port: listing.Port}, cmp.Or(listing.Updated, "-"), listing.File)
	}), nil
}

func showProfile(c *engine.Call, in *hostInput) (*reply.Reply, error) {
	folder, app, err := siteMemory(c, in.Host)
	if err != nil {
		return nil, err
	}
	text, err := folder.ReadProfile(app)
	if err != nil {
		return nil, err
	}
	return reply.New().Set("host", app.Host).Set("path", folder.ProfilePath(app)).Content("text", text), nil
}

func showProfilePath(c *engine.Call, in *hostInput) (*reply.Reply, error) {
	folder, app, err := siteFolder(c, in.Host)
	if err != nil {
		return nil, err
	}
	return reply.New().Set("host", app.Host).Set("path", folder.ProfilePath(app)).Say("%s", folder.ProfilePath(app)), nil
}

func validateProfile(c *engine.Call, in *hostInput) (*reply.Reply, error) {
	folder, app, err := siteMemory(c, in.Host)
	if err != nil {
		return nil, err
	}
	parsed, err := folder.Profile(app)
	if err != nil {
		return nil, err
	}
	out := reply.New().Set("host", app.Host).Set("path", folder.ProfilePath(app)).
		Set("locators", append([]string{}, slices.Sorted(maps.Keys(parsed.Locators))...)).
		Say("ok: %d locators, %d recipes", len(parsed.Locators), len(parsed.Recipes))
	var recipes []string
	for _, recipe := range parsed.Recipes {
		recipes = append(recipes, recipe.Signature())
	}
	return reply.List(out, "recipes", recipes, func(signature string) string { return signature }), nil
}

func draftProfile(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	found, err := c.Tab.Page.Draft(c.Ctx, maxDraftLocators)
	if err != nil {
		return nil, err
	}
	at, err := locationOf(c.Tab.Page.URL)
	if err != nil {
		return nil, err
	}
	controls := slices.DeleteFunc(found.Controls, func(control page.Control) bool {
		return memory.HoldsSecret(control.Name) || memory.HoldsSecret(control.Selector)
	})
	for i := range controls {
		controls[i].Name = memory.ShortName(controls[i].Name)
	}
	if found.More > 0 {
		c.Warn("%d more controls were left out", found.More)
	}
	if folder, err := c.Memory(); err == nil {
		if _, err := folder.ReadProfile(at.app()); err == nil {
			c.Warn("%s has a profile already; add to what `safari map show` prints", at.host)
		}
	}
	text := profile.Draft(at.host, site.PatternOf(at.path), found.SignIn, controls, time.Now())
	out := reply.New().Set("host", at.host).Content("text", text)
	if app := at.app(); app.HasOwnPort() {
		out.Set("port", app.Port).Note("to keep it from other apps on this host, save it as %s", app)
	}
	return out, nil
}

func saveProfile(c *engine.Call, in *saveProfileInput) (*reply.Reply, error) {
	folder, err := c.Memory()
	if err != nil {
		return nil, err
	}
	data, err := c.ReadStdin(memory.MaxProfileBytes)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data, "the profile")
	if err != nil {
		return nil, err
	}
	previous, err := folder.SaveProfile(c.Ctx, in.Host, text)
	if err != nil {
		return nil, err
	}
	path := folder.ProfilePath(in.Host)
	out := reply.New().Set("host", in.Host.Host).Set("path", path).Set("profile_bytes", len(text)).Say("saved %s", path)
	if previous != "" {
		out.Set("previous", previous).Say("the copy that it replaced is %s", previous)
	}
	return out, nil
}

func writeSelector(_ *engine.Call, in *selectorInput) (*reply.Reply, error) {
	role := strings.ToLower(strings.TrimSpace(in.Role))
	if role == "" || strings.Trim(role, "abcdefghijklmnopqrstuvwxyz-") != "" || strings.TrimSpace(in.Name) == "" {
		return nil, fault.New(fault.Usage, "a selector needs a role of one word, and a name").Then("take both from `safari snapshot -i`")
	}
	selector := profile.Selector(role, in.Name, in.Regex, in.Anchor)
	if _, err := page.ParseTarget(selector); err != nil {
		return nil, err
	}
	return reply.New().Set("selector", selector).Say("%s", selector), nil
}
