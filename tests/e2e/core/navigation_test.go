package core_test

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func slowPage(tool *harness.Tool, delay time.Duration, html string) string {
	return tool.Handle("", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(delay)
		_, _ = io.WriteString(w, harness.Head+html)
	})
}

// vercel-labs/agent-browser#1059: a fragment fires no load, and an old page stays "complete".
func TestOpenWaitsForTheNewDocumentAndNoLonger(t *testing.T) {
	tool := harness.New(t)
	address := tool.Open("<p>old")
	tool.JS("log('kept')")
	for range 2 {
		assert.Equal(t, address+"#b", tool.OK("open", address+"#b").Text("url"))
	}
	tool.Expect("L", `["kept"]`)

	tool.OK("open", slowPage(tool, time.Second, "<p id=p>new"))
	tool.Expect("p.textContent", `"new"`)
}

func TestOpenReportsWhereItEnded(t *testing.T) {
	tool := harness.New(t)
	login := harness.OtherSite(tool.Page("<p>Sign in"))
	start := tool.Handle("", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, login, http.StatusFound) })
	assert.Equal(t, login, tool.OK("open", start).Text("url"))
	assert.Equal(t, "done", tool.Fails(fault.Assertion, "open", start, "--expect-url", "/inbox").Text("effect"))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	tool.Fails(fault.Network, "open", "http://"+listener.Addr().String())
	tool.Open("<p id=p>works again")
	tool.Expect("p.textContent", `"works again"`)
}

func TestHistory(t *testing.T) {
	tool := harness.New(t)
	first, second := tool.Open("<p>1"), tool.Open("<p>2")
	assert.Equal(t, first, tool.OK("back").Text("url"))
	assert.Equal(t, second, tool.OK("forward").Text("url"))
	tool.JS("history.pushState(0, '', '?step=2'); log(1)")
	assert.Equal(t, second, tool.OK("back").Text("url"))
	tool.Expect("L", `[1]`)
	tool.OK("reload")
	tool.Expect("L", `[]`)
	tool.Open("<p>last")
	tool.Fails(fault.NotVerified, "forward", "--timeout", "300ms")
}

func TestClickFollowsEveryKindOfNavigation(t *testing.T) {
	tool := harness.New(t)
	end := slowPage(tool, 300*time.Millisecond, "<p id=p>there")
	for name, html := range map[string]string{
		"link":        `<a id=a href="` + end + `">Go</a>`,
		"script":      `<button id=a onclick="location.href='` + end + `'">Go</button>`,
		"timer":       `<button id=a onclick="setTimeout(() => location.assign('` + end + `'), 100)">Go</button>`,
		"after fetch": `<button id=a onclick="fetch('` + end + `').then(() => location.assign('` + end + `'))">Go</button>`,
	} {
		tool.Open(html)
		reply := tool.OK("click", "#a")
		assert.Equal(t, []any{true, end}, []any{reply.Get("navigated"), reply.Get("url")}, name)
		tool.Expect("p.textContent", `"there"`)
	}
	here := tool.Open(`<a id=a href=/gone onclick="history.pushState(0, '', '?next'); return false">Go</a><a id=b href=/gone onclick="return false">Stay</a>`)
	assert.Equal(t, false, tool.OK("click", "#b").Get("navigated"))
	assert.Equal(t, here+"?next", tool.OK("click", "#a").Text("url"))
}

func TestAClickWaitsForItsFrame(t *testing.T) {
	tool := harness.New(t)
	first := tool.Page(`<a href="` + slowPage(tool, 300*time.Millisecond, "<p>Second step") + `">Next</a>`)
	tool.Open(`<iframe src="` + first + `"></iframe>`)
	reply := tool.OK("click", "text=Next")
	assert.Equal(t, false, reply.Get("navigated"))
	assert.Contains(t, reply.Text("changes"), "Second step")
}

func TestANavigationThatNeverCommitsIsPending(t *testing.T) {
	tool := harness.New(t)
	empty := tool.Handle("", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	here := tool.Open(`<a id=a href="` + empty + `">Ping</a>`)
	reply := tool.OK("click", "#a")
	assert.Equal(t, []any{true, false, here}, []any{reply.Get("pending"), reply.Get("navigated"), reply.Get("url")})
}

func TestNewTabsAreReportedAndNotEntered(t *testing.T) {
	tool := harness.New(t)
	tool.NeedSelectedTab()
	popup := tool.Page("<p>popup")
	here := tool.Open(`<a id=a href="` + popup + `" target=_blank>More</a><button id=b onclick="window.open('` + popup + `')">Also</button>`)
	for _, opener := range []string{"#a", "#b"} {
		id := tool.OK("click", opener).Text("new_tabs", 0)
		require.NotEmpty(t, id)
		tool.OK("wait", "--text", "popup", "--tab", id)
		tool.Expect("location.href", `"`+here+`"`)
		tool.OK("tab", "close", id)
		tool.Fails(fault.NoTab, "get", "title", "--tab", id)
	}
}

func TestWaitAndAssert(t *testing.T) {
	tool := harness.New(t)
	slow := slowPage(tool, 2600*time.Millisecond, "")
	tool.Open(`<p id=s>Loading</p><ul><li>a<li>b</ul><button id=b onclick="fetch('` + slow + `').then(() => s.textContent = 'Done')">Go</button>`)
	tool.OK("assert", "li", "--count", "2")
	assert.Contains(t, tool.Soon(fault.Assertion, "assert", "li", "--count", "3").All(), "2 elements")
	assert.Contains(t, tool.Soon(fault.Assertion, "assert", "#s", "--text", "Done").All(), "Loading")
	tool.Soon(fault.Ambiguous, "assert", "li", "--text", "a")
	tool.Soon(fault.Timeout, "wait", "#s", "--gone")

	tool.OK("click", "#b")
	tool.OK("wait", "--idle")
	tool.Expect("s.textContent", `"Done"`)
	ref := tool.Ref(`button "Go"`)
	tool.JS("setTimeout(() => { b.remove(); history.pushState(0, '', '?over') }, 200)")
	tool.OK("wait", ref, "--gone")
	tool.OK("wait", "--url", "?over")
}

// vercel-labs/agent-browser#992: an open dialog looked like a slow page.
func TestADialogIsReportedAndAnsweredOnlyOnRequest(t *testing.T) {
	tool := harness.Fresh(t, harness.Browser())
	tool.Open(`<button id=b onclick="log(confirm('Delete all?')); o.textContent = 'Answered ' + L.length">Delete</button>
		<button id=p onclick="log(prompt('Name?', 'x'))">Ask</button><p id=o></p>`)
	assert.Equal(t, "unknown", tool.Fails(fault.DialogOpen, "click", "#b").Text("effect"))
	tool.Fails(fault.DialogOpen, "get", "text", "#b")
	assert.Equal(t, 1, tool.TabsOnSite())
	assert.Equal(t, "Delete all?", tool.OK("dialog", "status").Text("text"))
	tool.Fails(fault.Stale, "dialog", "accept", "--origin", "https://bank.example")
	assert.Contains(t, tool.OK("dialog", "dismiss").Text("changes"), "Answered 1")

	tool.Fails(fault.DialogOpen, "click", "#p")
	tool.OK("dialog", "accept", "Ada", "--origin", tool.Origin)
	tool.Expect("[L, document.querySelectorAll('[id^=safari-agent]').length]", `[[false, "Ada"], 0]`)
	tool.Fails(fault.NotFound, "dialog", "dismiss")

	// achiya-automation/safari-mcp#68: lost state must not fall back to some tab.
	state, err := filepath.Glob(filepath.Join(tool.Home, "sessions", "*.json"))
	require.NoError(t, err)
	whole, err := os.ReadFile(state[0])
	require.NoError(t, err)
	// Without its state, `quit` would leave this tab open in Safari.
	t.Cleanup(func() { assert.NoError(t, os.WriteFile(state[0], whole, 0o600)) })
	require.NoError(t, os.WriteFile(state[0], []byte(`{"version":1,"tabs":[{"id`), 0o600))
	assert.Contains(t, tool.Fails(fault.NoTab, "tab", "close").All(), "damaged")
	assert.Equal(t, 1, tool.TabsOnSite())
}
