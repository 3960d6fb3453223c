package mac

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
)

func TestSpecsGoByEnvironmentAndTypedTextByNeitherItNorArguments(t *testing.T) {
	m := newMac(t)
	const typed = "canary-4471 'a' \"b\" $(c) `d` \\n é 日本語 🔒"
	m.Open(`<input id=the-field><input id=other>`)
	assert.Equal(t, [2]int{1, 1}, m.cost(func() { m.Setenv("API_TOKEN=canary-token").OK("get", "value", "#the-field") }))
	m.Stdin(typed).OK("fill", "#the-field", "--stdin")
	m.Stdin(`[{"selector": "#other", "value": "é $(x)"}]`).OK("form", "fill")
	assert.Equal(t, []any{typed, "é $(x)"}, m.JS("[...document.querySelectorAll('input')].map(field => field.value)"))

	state := m.state()
	env, argv := fmt.Sprint(state.Env), fmt.Sprint(state.Argv)
	assert.Regexp(t, `SAFARI_SPEC_JSON=\S*the-field`, env)
	assert.Regexp(t, `FORM_SPEC_JSON=\[.*#other`, env)
	assert.NotContains(t, env+argv, "canary")
	assert.NotContains(t, argv, "the-field")
}

func TestTheRunnerRefusesAFormThatIsNoArray(t *testing.T) {
	m := newMac(t)
	m.userOpens("")
	adapter := m.adapter()
	listings, err := adapter.Tabs(t.Context(), nil)
	require.NoError(t, err)
	script := browser.Script{Function: "(_, __, form) => (log(1), L + form)", Form: `{"selector": "#a"}`}
	_, err = adapter.Evaluate(t.Context(), &listings[1].Tab, script)
	assert.True(t, fault.Is(err, fault.Usage), "%v", err)
	script.Form = `[ 1,  "a" ]`
	text, err := adapter.Evaluate(t.Context(), &listings[1].Tab, script)
	require.NoError(t, err)
	assert.Equal(t, `1[1,"a"]`, text)
}

// github.com/PsychQuant/safari-browser/issues/4
func TestLargeOutputArrivesWhole(t *testing.T) {
	m := newMac(t, "stderr-noise=100000")
	m.Open("")
	for _, count := range []int{17_000, 850_000} {
		assert.Zero(t, strings.Compare(strings.Repeat("ab🔒", count), m.JS(fmt.Sprintf("'ab🔒'.repeat(%d)", count)).(string)))
	}
}

// github.com/PsychQuant/safari-browser/issues/5, github.com/achiya-automation/safari-mcp/pull/53
func TestALostOrLateReplyNeverRepeatsTheAction(t *testing.T) {
	m := newMac(t)
	m.Open(`<button id=pay-once onclick=log(1)>Pay</button>`)
	m.set("lose-reply=pay-once")
	assert.Equal(t, "done", m.OK("click", "#pay-once").Text("effect"))
	m.Expect("L", "[1]")

	m.set("late-reply=pay-once")
	results := m.Stdin("click '#pay-once' --timeout 2s\nget text button\nget title\n").OK("batch")
	assert.Equal(t, []any{"done", "Pay", "Test"},
		[]any{results.Get("results", 0, "effect"), results.Get("results", 1, "value"), results.Get("results", 2, "value")})
	m.Expect("L", "[1, 1]")
}

func TestAKilledOsascriptNeverRepeatsTheAction(t *testing.T) {
	m := newMac(t)
	m.Open(`<button id=pay-once onclick="log(1); navigator.sendBeacon('/paid', 'paid')">Pay</button>`)
	m.set("late-reply=pay-once", "late-by=60s")
	click := m.Command(t.Context(), "click", "#pay-once", "--timeout", "60s")
	require.NoError(t, click.Start())
	m.eventually(func() bool { return len(m.Posts()) > 0 })
	running := m.state().OsascriptPIDs
	require.Len(t, running, 1)
	require.NoError(t, syscall.Kill(running[0], syscall.SIGKILL))
	require.NoError(t, click.Wait())
	m.Expect("L", "[1]")

	m.set("late-reply=never-answered")
	read := m.Command(t.Context(), "get", "count", "#never-answered", "--timeout", "60s")
	require.NoError(t, read.Start())
	m.eventually(func() bool { return len(m.state().OsascriptPIDs) == 1 })
	require.NoError(t, read.Process.Signal(os.Interrupt))
	require.Error(t, read.Wait())
	assert.Equal(t, fault.Interrupted.Exit(), read.ProcessState.ExitCode())
	m.eventually(func() bool { return len(m.state().OsascriptPIDs) == 0 })
}

// One adapter lives as long as an MCP server does.
func TestALongSessionSurvivesARestartOfSafari(t *testing.T) {
	m := newMac(t)
	adapter, script := m.adapter(), browser.Script{Function: `() => "here"`}
	for _, habit := range []string{"reached", "lost", "refused"} {
		m.set("after-restart=" + habit)
		tab, err := adapter.Open(t.Context(), m.Page(""))
		require.NoError(t, err)
		tab.Navigating = false
		m.set("running=no", "running=yes")
		_, err = adapter.Evaluate(t.Context(), &tab, script)
		assert.True(t, fault.Is(err, fault.Stale), "%s: %v", habit, err)

		m.set("running=no", "running=yes")
		listings, err := adapter.Tabs(t.Context(), nil)
		require.NoError(t, err, habit)
		assert.Len(t, listings, 1)

		m.set("running=no")
		_, err = adapter.Tabs(t.Context(), nil)
		assert.True(t, fault.Is(err, fault.NotRunning), "%s: %v", habit, err)
		m.set("running=yes")
	}
}

func TestABusyPageIsReportedAndCanBeClosed(t *testing.T) {
	m := newMac(t)
	m.Open("")
	assert.Equal(t, "unknown", m.Fails(fault.Timeout, "eval", "for (;;);", "--timeout", "2s").Text("effect"))
	assert.Contains(t, m.Fails(fault.Timeout, "get", "title").All(), "busy with its own script")
	m.set("tab-pid=missing")
	assert.Contains(t, m.Fails(fault.DialogOpen, "get", "title").All(), "or the page is busy")
	m.OK("tab", "close")
	assert.Empty(t, m.tabs())
}

func TestAPageThatIsBusyAsItLoadsIsNoDialog(t *testing.T) {
	m := newMac(t)
	m.Open("")
	m.Open(`<script>for (const end = Date.now() + 2500; Date.now() < end; ); log("ready")</script>`)
	m.Expect("L", `["ready"]`)
}
