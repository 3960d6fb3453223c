package download

import (
	"errors"
	"time"

	"safari/internal/fault"
	"safari/internal/page"
)

var errUnseenSource = fault.New(fault.Denied, "only the browser itself can get this file, so it cannot be checked against the sites that the user's rules deny").
	Then("ask the user to download it by hand")

// handOver leaves the download to the browser, by a link or form in the tab.
func (d *Download) handOver(tab Tab, wanted request) (*File, error) {
	if wanted.URL != "" && tab.DeniesAnySite() {
		return nil, errUnseenSource
	}
	if d.Watch.folder.Path == "" {
		return nil, fault.New(fault.Unsupported, "the page may not fetch this file, and this browser's downloads cannot be reached").
			Then("use --browser safari, webkit or chromium")
	}
	_, file, err := d.provoke(tab, page.HandOverFile(wanted.address), &wanted)
	return file, err
}

// openBeside leaves the download to the browser in a tab of its own, so that ours keeps its page whatever the answer is.
func (d *Download) openBeside(wanted request) (*File, error) {
	if d.tab.DeniesAnySite() {
		return nil, errUnseenSource
	}
	d.extend()
	saving, address := d.expect(&wanted, ""), wanted.URL
	if d.Watch.folder.Shared {
		address = saving.claim.tagged()
	}
	side, err := d.tab.OpenBeside(address)
	if err != nil {
		return nil, err
	}
	keep := false
	d.atClose(func() {
		if keep {
			return
		}
		if err := side.Close(); err != nil {
			d.Warn("the tab %s, opened for the download, is still there: %v", side.ID, err)
		}
	})
	side.Page().Diverted = saving.hasBegun
	_, err = side.Page().AwaitLoad(d.ctx, page.Departure{}, time.Until(d.deadline), time.Until(d.deadline))
	switch {
	case err == nil:
		return d.askShown(side)
	case fault.Is(err, fault.Network):
		return nil, fault.New(fault.Network, "the browser could not load %s", wanted.URL)
	case !errors.Is(err, page.ErrNotCommitted) && !fault.Is(err, fault.Stale):
		return nil, err
	}
	isOpen := !fault.Is(err, fault.Stale)
	file, err := saving.await()
	// Safari asks in that tab about a site's first download, and closing it would refuse.
	if keep = isOpen && d.Watch.folder.Shared && !saving.begun && fault.Is(err, fault.Network, fault.Permission); keep {
		failure := fault.From(err)
		return nil, failure.Then("%[1]s. Tab %[2]s stays open for Safari's question: `safari tab show --tab %[2]s` shows it, and `safari tab close %[2]s` ends it", failure.Next, side.ID)
	}
	return file, err
}
