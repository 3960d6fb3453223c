package sites

import (
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory"
	"safari/internal/memory/site"
)

type hostInput struct {
	Host site.App `arg:"host,optional" help:"a host or URL; that of the session's tab if left out"`
}

type hostFlag struct {
	Host site.App `flag:"host" help:"a host or URL; that of the session's tab if left out"`
}

func (in *hostInput) Needs() command.Need { return tabUnless(in.Host) }

// tabUnless is the need of an action that asks the tab only for its host.
func tabUnless(app site.App) command.Need {
	if app.Host != "" {
		return command.Nothing
	}
	return command.ASession
}

// siteMemory is siteFolder for an action that shows what is remembered. That quotes the site's pages, so a denied site's is refused.
func siteMemory(c *engine.Call, given site.App) (memory.Folder, site.App, error) {
	folder, app, err := siteFolder(c, given)
	if err == nil && given.Host != "" {
		err = c.Judge.CheckSite("http://" + string(given.Host))
	}
	return folder, app, err
}

// siteFolder returns the data folder, and the given host or else the tab's.
func siteFolder(c *engine.Call, given site.App) (memory.Folder, site.App, error) {
	folder, err := c.Memory()
	if err != nil || given.Host != "" {
		return folder, given, err
	}
	at, err := locate(c)
	if fault.Is(err, fault.NoTab) {
		err = fault.From(err).Then("name the host, or run `safari open URL` first")
	}
	return folder, at.app(), err
}

// location is where on the web a tab is.
type location struct {
	host   site.Host
	origin command.Origin
	path   string
}

func (l location) app() site.App {
	app, _ := site.ParseApp(string(l.origin))
	return app
}

func locationOf(address string) (location, error) {
	host, err := site.ParseHost(address)
	origin := command.OriginOf(address)
	if err != nil || origin == "" {
		return location{}, fault.New(fault.NoTab, "the tab shows no web page").Then("run `safari open URL`")
	}
	_, path, _ := site.Split(address)
	return location{host, origin, path}, nil
}

// locate asks the tab where it is.
func locate(c *engine.Call) (location, error) {
	if c.Tab == nil {
		if err := c.Browser.Enter(c.Options.Tab); err != nil {
			return location{}, fault.From(err).With(fault.None)
		}
	}
	if _, _, err := c.Tab.Page.Describe(c.Ctx); err != nil {
		return location{}, err
	}
	return locationOf(c.Tab.Page.URL)
}
