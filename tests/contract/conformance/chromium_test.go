package conformance

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestChromiumProfilePersistsAndHasOneUser(t *testing.T) {
	options := browser.Options{Home: t.TempDir(), Profile: "work"}
	first := newTrial(t, subject{}, newAdapter(t, needChromium(t), options))
	second := newTrial(t, subject{}, newAdapter(t, needChromium(t), options))
	first.open("", "Set-Cookie", "visit=1; Max-Age=3600")
	_, err := second.adapter.Open(second.ctx, second.serve(""))
	assert.Equal(t, fault.None, second.fails(fault.Usage, err))

	require.NoError(t, capability[browser.Quitter](first).Quit(first.ctx))
	assert.Equal(t, "visit=1", second.value(second.open(""), "document.cookie"))
	assert.DirExists(t, filepath.Join(options.Home, "chromium", "work"))

	_, err = needChromium(t)(browser.Options{Profile: "../elsewhere"})
	first.fails(fault.Usage, err)
}

func TestChromiumLeaving(t *testing.T) {
	adapter := newAdapter(t, needChromium(t), browser.Options{})

	t.Run("beforeunload waits for its answer", func(tt *testing.T) {
		t := newTrial(tt, subject{}, adapter)
		dialogs := capability[browser.DialogHandler](t)
		tab, next := t.open("<title>Draft</title>"), t.serve("")
		t.value(tab, "onbeforeunload = event => event.preventDefault()")
		for _, leave := range []bool{false, true} {
			if err := adapter.Navigate(t.ctx, tab, next); err != nil {
				t.fails(fault.DialogOpen, err)
			}
			t.awaitDialog(tab)
			require.NoError(t, dialogs.Answer(t.ctx, tab, browser.Answer{Accept: leave}))
			if !leave {
				assert.Equal(t, "Draft", t.value(tab, "document.title"))
			}
		}
		t.awaitLoad(tab, next)
	})

	t.Run("a dialog that holds up a load is never called missing", func(tt *testing.T) {
		t := newTrial(tt, subject{}, adapter)
		// Nothing tells when the new page is ready, and until then the dialog takes its answer. So each try waits longer.
		var err error
		for wait := 100 * time.Millisecond; err == nil && wait < harness.Patience; wait *= 2 {
			answer := make(chan struct{})
			slow := t.handle(func(_ http.ResponseWriter, r *http.Request) {
				select {
				case <-answer:
				case <-r.Context().Done():
				}
			})
			tab := t.open("")
			_, _ = t.try(tab, "(location = '"+slow+"', setTimeout(() => confirm('Go on?'), 100))") // the dialog may beat the reply
			t.awaitDialog(tab)
			close(answer)
			time.Sleep(wait)
			err = capability[browser.DialogHandler](t).Answer(t.ctx, tab, browser.Answer{})
			require.NoError(t, adapter.Close(t.ctx, tab))
		}
		assert.Equal(t, fault.None, t.fails(fault.Unsupported, err))
		assert.Contains(t, fault.From(err).Next, "`safari tab close`")
		assert.Equal(t, "Next", t.value(t.open("<title>Next</title>"), "document.title"))
	})

	t.Run("a load that never commits leaves a loading page usable", func(tt *testing.T) {
		t := newTrial(tt, subject{}, adapter)
		endless := t.handle(harness.Never)
		asked := make(chan struct{}, 8)
		empty := t.handle(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusNoContent)
			asked <- struct{}{}
		})
		tab := t.start(t.serve(`<title>Stays</title><img src="` + endless + `">`))
		t.await(tab, "document.title", "Stays")
		tab.Navigating = false
		for _, start := range []func(){
			func() { t.value(tab, "location.href = "+browser.Literal(empty)) },
			func() { require.NoError(t, adapter.Navigate(t.ctx, tab, empty)) },
		} {
			start()
			t.awaitRequest(asked)
			t.await(tab, "document.title", "Stays")
		}
	})

	t.Run("another address replaces one that hangs", func(tt *testing.T) {
		t := newTrial(tt, subject{}, adapter)
		tab := t.start(t.handle(harness.Never))
		assert.Contains(t, []string{"", "about:blank"}, t.value(tab, "location.href"))
		next := t.serve("")
		require.NoError(t, adapter.Navigate(t.ctx, tab, next))
		t.awaitLoad(tab, next)
	})

	t.Run("a crashed tab can load again", func(tt *testing.T) {
		t := newTrial(tt, subject{}, adapter)
		tab := t.open("")
		_ = adapter.Navigate(t.ctx, tab, "chrome://kill")
		var err error
		for err == nil {
			_, err = t.try(tab, "1")
		}
		t.fails(fault.Crashed, err)
		next := t.serve("")
		require.NoError(t, adapter.Navigate(t.ctx, tab, next))
		t.awaitLoad(tab, next)
	})
}
