package conformance

import (
	"crypto/rand"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
)

func checks() []check {
	return slices.Concat(
		named(checkDoctorFindsNothingWrong, checkTabsAreListedAndKeptApart, checkNavigateReturnsBeforeTheCommit,
			checkFailedLoadLeavesTheTabUsable, checkDownloadLeavesThePage, checkPopupsAreReturnedOnce, checkEveryTabIsLive),
		scriptChecks(), dialogChecks(), capabilityChecks(),
		named(checkQuitEndsEveryTab),
	)
}

func checkDoctorFindsNothingWrong(t *trial) {
	found := t.adapter.Doctor(t.ctx)
	require.NotEmpty(t, found)
	for _, finding := range found {
		assert.NotEqual(t, browser.Failed, finding.Status, finding)
		assert.NotEmpty(t, finding.ID)
	}
}

func checkTabsAreListedAndKeptApart(t *trial) {
	first, second := t.open("<title>A &amp; &lt;b></title>"), t.open("<title>Second</title>")
	t.value(first, "log(1)")
	t.value(second, "log(2)")
	assert.Equal(t, "1", t.value(first, "L"))
	assert.Equal(t, "2", t.value(second, "L"))
	assert.NotContains(t, first.Handle, "127.0.0.1")

	require.NoError(t, t.adapter.Show(t.ctx, first))
	listing, _ := t.listing(first)
	assert.Equal(t, []any{"A & <b>", t.value(first, "location.href"), true}, []any{listing.Title, listing.URL, listing.Front})
	listing, _ = t.listing(second)
	assert.Equal(t, []any{"Second", false}, []any{listing.Title, listing.Front})

	require.NoError(t, t.adapter.Close(t.ctx, first))
	_, listed := t.listing(first)
	assert.False(t, listed)
	_, err := t.try(first, "log(3)")
	assert.Equal(t, fault.None, t.fails(fault.Stale, err))
	t.fails(fault.Stale, t.adapter.Navigate(t.ctx, first, t.serve("")))
	t.fails(fault.Stale, t.adapter.Close(t.ctx, first))
	assert.Equal(t, "2", t.value(second, "L"))

	require.NoError(t, t.adapter.Close(t.ctx, second))
	assert.Equal(t, "After", t.value(t.open("<title>After</title>"), "document.title"))
}

func checkNavigateReturnsBeforeTheCommit(t *trial) {
	tab := t.open("<title>Old</title>")
	asked, released := make(chan struct{}), make(chan struct{})
	announce, release := sync.OnceFunc(func() { close(asked) }), sync.OnceFunc(func() { close(released) })
	defer release()
	url := t.handle(func(w http.ResponseWriter, _ *http.Request) {
		announce()
		<-released
		_, _ = io.WriteString(w, "<!doctype html><title>New</title>")
	})
	tab.Navigating = true
	require.NoError(t, t.adapter.Navigate(t.ctx, tab, url))
	t.awaitRequest(asked)
	if t.subject.holdsScripts {
		text, err := t.adapter.Evaluate(t.briefly(), tab, script("document.title"))
		assert.True(t, text == "" && (err == nil || fault.Is(err, fault.Timeout)), "got %q, %v", text, err)
	} else {
		assert.Equal(t, "Old", t.value(tab, "document.title"))
	}
	release()
	t.awaitLoad(tab, url)

	t.value(tab, "window.kept = 'yes'")
	tab.Navigating = true
	require.NoError(t, t.adapter.Navigate(t.ctx, tab, url+"#part"))
	t.await(tab, "location.hash + window.kept", "#partyes")
}

func checkFailedLoadLeavesTheTabUsable(t *trial) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	tab := t.open("<script>mark = 1</script>")
	tab.Navigating = true
	require.NoError(t, t.adapter.Navigate(t.ctx, tab, "http://"+listener.Addr().String()))
	t.await(tab, "window.mark", "undefined")
	url := t.serve("")
	require.NoError(t, t.adapter.Navigate(t.ctx, tab, url))
	t.awaitLoad(tab, url)
}

func checkDownloadLeavesThePage(t *trial) {
	tab := t.open("<title>Stays</title>")
	served, name := make(chan struct{}, 8), "conformance-"+rand.Text()+".bin"
	url := t.handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", "attachment; filename="+name)
		_, _ = io.WriteString(w, "data")
		served <- struct{}{}
	})
	t.value(tab, "location.href = "+browser.Literal(url))
	t.awaitRequest(served)
	assert.Equal(t, "Stays", t.value(tab, "document.title"))
	t.removeFromUsersDownloads(name)
}

// removeFromUsersDownloads gives up quietly, since Safari may be asking whether to save the file.
func (t *trial) removeFromUsersDownloads(name string) {
	downloader, ok := t.adapter.(browser.Downloader)
	if !ok || !downloader.DownloadFolder().Shared {
		return
	}
	path := filepath.Join(downloader.DownloadFolder().Path, name)
	for giveUp := time.Now().Add(patience / 4); time.Now().Before(giveUp); time.Sleep(pollInterval) {
		if data, _ := os.ReadFile(path); len(data) > 0 {
			require.NoError(t, os.Remove(path))
			return
		}
	}
}

func checkPopupsAreReturnedOnce(t *trial) {
	url := t.serve("<title>Popup</title>")
	opener := t.open(`<title>Opener</title><a id=a target=_blank href="` + url + `">Go</a>`)
	for _, opening := range []string{"window.open(a.href)", "a.click()"} {
		t.value(opener, opening)
		var popups []browser.Tab
		for len(popups) == 0 {
			var err error
			popups, err = t.adapter.Popups(t.ctx, opener, []string{url})
			require.NoError(t, err, opening)
		}
		require.Len(t, popups, 1)
		popup := &popups[0]
		t.closeLater(popup)
		t.awaitLoad(popup, url)
		again, err := t.adapter.Popups(t.ctx, opener, nil)
		require.NoError(t, err)
		assert.Empty(t, again)
		assert.Equal(t, "Opener", t.value(opener, "document.title"))
		require.NoError(t, t.adapter.Close(t.ctx, popup))
	}
}

func checkEveryTabIsLive(t *trial) {
	tab := t.open("<input id=a onfocus=log('focus')>")
	t.open("")
	if t.subject.hidesTabs {
		require.NoError(t, t.adapter.Show(t.ctx, tab))
	}
	t.value(tab, "(a.focus(), setTimeout(log, 0, 'timer'), requestAnimationFrame(() => log('frame')))")
	t.await(tab, "[document.visibilityState, ...L.sort()]", "visible,focus,frame,timer")
}

func checkQuitEndsEveryTab(t *trial) {
	quitter := capability[browser.Quitter](t)
	old := t.open("")
	for range 2 {
		require.NoError(t, quitter.Quit(t.ctx))
	}
	listings, err := t.adapter.Tabs(t.ctx, []browser.Tab{*old})
	require.NoError(t, err)
	assert.Empty(t, listings)
	_, err = t.try(old, "1")
	t.fails(fault.Stale, err)

	fresh := t.open("")
	_, err = t.try(old, "log(1)")
	t.fails(fault.Stale, err)
	assert.Equal(t, "0", t.value(fresh, "L.length"))
}
