package engine

import (
	"cmp"
	"time"

	"safari/internal/browser"
	"safari/internal/consent"
	"safari/internal/download"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/session"
	"safari/internal/timing"
)

// Download prepares to get one file with the tab's login. It ends with the call.
func (t *Tab) Download() *download.Download {
	c := t.browser.call
	options := download.Options{Watch: t.downloads, Wait: cmp.Or(time.Duration(c.Options.Timeout), timing.Load), Progress: c.Progress, Warn: c.Warn}
	started := download.New(c.Ctx, downloadTab{t}, options)
	c.Defer(started.Close)
	return started
}

// downloadTab is a tab as package download sees it.
type downloadTab struct{ tab *Tab }

func (d downloadTab) Page() *page.Page { return d.tab.Page }
func (d downloadTab) Document() string { return d.tab.State.Document }

func (d downloadTab) Change(change page.Change) error {
	_, err := d.tab.Change(change)
	return err
}

func (d downloadTab) AdmitRequest(address string, offered bool) error {
	return d.tab.Consent.AdmitFile(address, offered)
}

func (d downloadTab) AdmitAnswer(address string) error { return d.judge().CheckSite(address) }
func (d downloadTab) DeniesAnySite() bool              { return d.judge().DeniesAnySite() }
func (d downloadTab) Saved(path string)                { d.judge().NoteSaved(path) }
func (d downloadTab) judge() *consent.Judge            { return d.tab.browser.call.Judge }

func (d downloadTab) OpenBeside(address string) (*download.SideTab, error) {
	b, c := d.tab.browser, d.tab.browser.call
	ctx, cancel := c.Within(timing.Prompt)
	defer cancel()
	state, err := b.openTab(ctx, address, browser.Placement{Beside: d.tab.handle()})
	if err != nil {
		return nil, err
	}
	side := b.tab(state, "") // --origin is for the tab that the file was asked from
	return &download.SideTab{Tab: downloadTab{side}, ID: state.ID, Close: func() error {
		err := b.close(state)
		if fault.Is(err, fault.Stale) { // Safari closes a new tab whose load has become a download
			c.Session.Forget(func(other *session.Tab) bool { return other == state })
			return nil
		}
		return err
	}}, nil
}

// watchDownloads lets a load end early when it has become a download.
func (t *Tab) watchDownloads() {
	var folder browser.DownloadFolder
	if downloader, ok := t.browser.adapter.(browser.Downloader); ok {
		folder = downloader.DownloadFolder()
	}
	t.downloads = download.NewWatch(folder, t.browser.call.started)
	t.downloads.Follow(t.Page)
}

// Downloaded reports whether a load has become a download.
func (t *Tab) Downloaded() bool { return t.downloads.Began() }

// nameDownloads adds to a reply the files that the action has made the browser save.
func (t *Tab) nameDownloads(out *reply.Reply) *reply.Reply {
	c := t.browser.call
	if !t.Downloaded() && len(t.Page.Downloads) == 0 {
		return out
	}
	t.browser.sweepDownloads()
	if c.Judge.FileFlag() != "" {
		return out // it says more itself
	}
	return t.downloads.Report(out, t.Page.Downloads, c.Judge.DeniesAnySite(), c.Warn)
}

func (b *Browser) sweepDownloads() {
	if !b.shared() {
		download.SweepSessions()
	}
}
