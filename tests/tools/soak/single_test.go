package soak

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/assets"
	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// The faults here come one at a time, at a chosen moment.

// watched puts its state in its title, as eval would end a change by itself.
// Its long timers run ten times as fast.
const watched = `<button id=b onclick="log('b')">Go</button><button id=hold onclick="log('hold'); hold()">Hold</button>
<script>
const hold = () => { const r = new XMLHttpRequest(); r.open("GET", "/hold", false); r.send() }
const hookable = () => [fetch, open, HTMLFormElement.prototype.submit, XMLHttpRequest.prototype.send], original = hookable()
const timer = setTimeout
setTimeout = (run, delay) => timer(run, delay > 10000 ? delay / 10 : delay)
const state = () => "clicks " + L + "; indicators " + document.querySelectorAll("[id^=safari-agent]").length +
	"; hooks " + hookable().some((f, i) => f !== original[i])
setInterval(() => document.title = state(), 20)
</script>`

// holdPage serves /hold, which blocks the page until release.
func holdPage(t *testing.T, tool *harness.Tool) (awaitHeld, release func()) {
	held, released := make(chan struct{}, 1), make(chan struct{})
	tool.Handle("/hold", func(http.ResponseWriter, *http.Request) { held <- struct{}{}; <-released })
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return func() {
		select {
		case <-held:
		case <-time.After(time.Minute):
			t.Fatal("the page never asked to be held")
		}
	}, release
}

func awaitState(t *testing.T, tool *harness.Tool, want string) {
	t.Helper()
	var got string
	for giveUp := time.Now().Add(time.Minute); got != want && time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		got = tool.Run("get", "title").Text("value")
	}
	require.Equal(t, want, got)
}

func TestAKilledCommandsIndicatorAndHooksGoByThemselves(t *testing.T) {
	for name, args := range map[string][]string{"in a change": {"click", "#hold"}, "between a batch's steps": {"batch"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tool := harness.Fresh(t, harness.Browser())
			awaitHeld, release := holdPage(t, tool)
			// The second hold comes when its click is over, with the indicator still up.
			tool.Open(watched + `<button id=later onclick="timer(() => { log('hold'); hold() }, 1000)">Later</button>`)
			command := tool.Stdin("click #later\nwait #never --timeout 60s").Command(t.Context(), args...)
			require.NoError(t, command.Start())
			awaitHeld()
			require.NoError(t, command.Process.Kill())
			_ = command.Wait()
			release()
			awaitState(t, tool, "clicks hold; indicators 0; hooks false")
		})
	}
}

func TestALateRequestNeverRuns(t *testing.T) {
	for _, browser := range []string{"webkit", "chromium"} {
		t.Run(browser, func(t *testing.T) {
			t.Parallel()
			tool := harness.Fresh(t, browser)
			awaitHeld, release := holdPage(t, tool)
			tool.Open(watched)
			tool.Run("eval", "timer(hold, 300)", "--timeout", "2s")
			awaitHeld()
			// The first is on its way to the page when time runs out; the second has to wait behind it.
			tool.Soon(fault.Timeout, "click", "#b")
			assert.Equal(t, "none", tool.Soon(fault.Timeout, "eval", "log('eval')").Text("effect"))
			release()
			tool.OK("click", "#b")
			tool.Expect("L", `["b"]`)
		})
	}
}

// otherVersion is the command with another version of the page scripts.
func otherVersion(t *testing.T, tool *harness.Tool) *harness.Tool {
	program, err := os.ReadFile(tool.Binary)
	require.NoError(t, err)
	changed := bytes.Replace(program, []byte("Version "+assets.Version()), []byte("Version "+strings.Repeat("z", len(assets.Version()))), 1)
	require.False(t, bytes.Equal(program, changed))
	other := *tool
	other.Binary = filepath.Join(t.TempDir(), "safari")
	require.NoError(t, os.WriteFile(other.Binary, changed, 0o700))
	return &other
}

func TestANewBinaryCopesWithAnOldPageRuntime(t *testing.T) {
	tool := harness.New(t)
	old := otherVersion(t, tool)
	old.Open(watched)
	oldRef := old.Ref(`"Hold"`)
	old.OK("click", "#b")
	old.OK("indicator", "show")

	tool.Fails(fault.Stale, "click", oldRef)
	tool.Expect(`Object.getOwnPropertyNames(window).filter((name) => name.startsWith("__safariAgent_")).length`, "2")
	tool.OK("click", tool.Ref(`"Go"`))
	tool.Fails(fault.Stale, "click", oldRef)
	tool.OK("indicator", "hide")
	tool.Expect("state()", `"clicks b,b; indicators 0; hooks false"`)
}

func TestATabIsNotChosenUnlessTheChoiceIsSaved(t *testing.T) {
	tool := harness.New(t)
	first := tool.OK("open", tool.Page("first")).Text("tab")
	tool.OK("open", tool.Page("second"), "--new-tab")
	full := *tool
	full.Binary = "/bin/sh"
	onFullDisk := func(args ...string) harness.Reply {
		return full.Fails(fault.CannotWrite, slices.Concat([]string{"-c", fullDisk, "sh", tool.Binary}, args)...)
	}
	assert.Equal(t, "none", onFullDisk("tab", "use", first).Text("effect"))
	assert.Equal(t, "unknown", onFullDisk("open", tool.Page("third"), "--new-tab").Text("effect"))
	tool.Expect("document.body.innerText", `"second"`)
	assert.Len(t, tool.OK("tabs").Get("tabs"), 2)
}
