package conformance

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const (
	patience = harness.Patience
	// brief is the deadline of a call that is meant to miss it.
	brief        = 700 * time.Millisecond
	pollInterval = 20 * time.Millisecond
)

// check is one promise, named after its function.
type check struct {
	name string
	run  func(*trial)
}

func named(functions ...func(*trial)) []check {
	var list []check
	for _, function := range functions {
		name := runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name()
		list = append(list, check{strings.TrimPrefix(name[strings.LastIndex(name, ".")+1:], "check"), function})
	}
	return list
}

// trial is one check's use of an adapter, with a site of its own.
type trial struct {
	*testing.T
	subject subject
	adapter browser.Adapter
	ctx     context.Context
	site    *harness.Site
}

func newTrial(t *testing.T, s subject, adapter browser.Adapter) *trial {
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	t.Cleanup(cancel)
	return &trial{T: t, subject: s, adapter: adapter, ctx: ctx, site: harness.NewSite(t)}
}

// handle serves a new address.
func (t *trial) handle(handler http.HandlerFunc) string { return t.site.Handle("", handler) }

// awaitRequest waits until a handler has reported on the channel.
func (t *trial) awaitRequest(asked <-chan struct{}) {
	t.Helper()
	select {
	case <-asked:
	case <-t.ctx.Done():
		t.Fatal("the browser never made the request")
	}
}

// serve gives the address of a page, in which log(x) appends to the array L.
// Headers are names and values in turn.
func (t *trial) serve(body string, headers ...string) string {
	return t.site.Serve("", `<!doctype html><link rel=icon href="data:,"><script>L=[];log=x=>L.push(x)</script>`+body, headers...)
}

// start opens a tab that is closed when the check ends.
func (t *trial) start(url string) *browser.Tab {
	tab, err := t.adapter.Open(t.ctx, url)
	require.NoError(t, err)
	require.True(t, tab.Navigating)
	t.closeLater(&tab)
	return &tab
}

func (t *trial) closeLater(tab *browser.Tab) {
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if err := t.adapter.Close(ctx, tab); !fault.Is(err, fault.Stale) {
			require.NoError(t, err)
		}
	})
}

// open shows a page in a new tab, and waits for it.
func (t *trial) open(body string, headers ...string) *browser.Tab {
	url := t.serve(body, headers...)
	tab := t.start(url)
	t.awaitLoad(tab, url)
	return tab
}

func (t *trial) awaitLoad(tab *browser.Tab, url string) {
	t.Helper()
	t.await(tab, "location.href + ' ' + document.readyState", url+" complete")
	tab.Navigating = false
}

func script(expression string) browser.Script {
	return browser.Script{Function: "() => String(" + expression + ")", Spec: "{}"}
}

func (t *trial) try(tab *browser.Tab, expression string) (string, error) {
	return t.adapter.Evaluate(t.ctx, tab, script(expression))
}

func (t *trial) value(tab *browser.Tab, expression string) string {
	t.Helper()
	text, err := t.try(tab, expression)
	require.NoError(t, err)
	return text
}

func (t *trial) await(tab *browser.Tab, expression, want string) {
	t.Helper()
	for giveUp := time.Now().Add(patience); t.value(tab, expression) != want; time.Sleep(pollInterval) {
		if time.Now().After(giveUp) {
			require.Equal(t, want, t.value(tab, expression), expression)
		}
	}
}

// listing finds the tab among those listed.
func (t *trial) listing(tab *browser.Tab) (browser.Listing, bool) {
	t.Helper()
	listings, err := t.adapter.Tabs(t.ctx, []browser.Tab{*tab})
	require.NoError(t, err)
	for _, listing := range listings {
		if listing.Known == 0 {
			return listing, true
		}
	}
	return browser.Listing{}, false
}

func (t *trial) briefly() context.Context {
	ctx, cancel := context.WithTimeout(t.ctx, brief)
	t.Cleanup(cancel)
	return ctx
}

// fails requires an error with the code and a next step, and returns its effect.
func (t *trial) fails(code fault.Code, err error) fault.Effect {
	t.Helper()
	var failure *fault.Error
	require.ErrorAs(t, err, &failure)
	require.Equal(t, code, failure.Code, failure.Message)
	require.NotEmpty(t, failure.Next)
	return failure.Effect
}

// capability skips the check when the adapter does not offer it.
func capability[Capability any](t *trial) Capability {
	offered, ok := t.adapter.(Capability)
	if !ok {
		t.Skipf("the adapter is no %s", reflect.TypeFor[Capability]())
	}
	return offered
}

// stage readies the tab for capture or input, and measures it.
func (t *trial) stage(tab *browser.Tab, focus bool) browser.Viewport {
	if stager, ok := t.adapter.(browser.Stager); ok {
		restore, err := stager.Stage(t.ctx, tab, focus)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, restore()) })
	}
	var v browser.Viewport
	_, err := fmt.Sscan(t.value(tab, "[innerWidth, innerHeight, devicePixelRatio].join(' ')"), &v.Width, &v.Height, &v.PixelRatio)
	require.NoError(t, err)
	return v
}
