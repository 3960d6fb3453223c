package rules_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
	"safari/tests/macsim/sim"
)

// mac is a simulated Mac whose user has a tab open, which the agent has chosen.
type mac struct {
	*harness.Tool
	folder string
}

func newMac(t *testing.T, html string) *mac {
	tool, folder := harness.OnNewMac(t)
	harness.AllowByDefault(t, tool.Home)
	m := &mac{tool, folder}
	m.control("user", "open", m.Page(html))
	m.control("user", "activate")
	m.OK("tab", "use", "front")
	return m
}

func (m *mac) control(words ...string) {
	m.T.Helper()
	require.NoError(m.T, sim.Dial(m.folder).Control(words, nil))
}

// userPressesReturn goes by the keyboard alone, so no script of ours runs first.
func (m *mac) userPressesReturn() {
	m.T.Helper()
	const script = `Application("com.apple.systemevents").keyCode(36)`
	command := exec.CommandContext(m.T.Context(), filepath.Join(m.folder, "system", "osascript"), "-l", "JavaScript", "-e", script)
	command.Env = m.Env
	out, err := command.CombinedOutput()
	require.NoError(m.T, err, "%s", out)
}

func TestTheUsersOwnInputLiftsTheGateUntilOurNextChange(t *testing.T) {
	const page = `<input id=a onkeydown="fetch('/w?way=' + (event.isTrusted ? 'user' : 'agent'), {method: 'POST'}); document.body.append('Pressed')">`
	m := newMac(t, page)
	server := newRecord(m.Tool)
	under(t, m.Tool, "ask")
	m.OK("focus", "#a")
	m.Fails(fault.Held, "press", "x")
	require.Empty(t, server.all())

	m.userPressesReturn()
	server.await(t, 1)
	assert.Len(t, m.OK("held").Get("held"), 1, "what was held stays held")
	m.Fails(fault.Held, "press", "x")
	m.Fails(fault.Held, "press", "x", "--native") // trusted too, but ours
	assert.Equal(t, []string{"user"}, server.ways())

	// A tab of our own keeps its gate, even when it is shown.
	m.Open(page)
	m.OK("focus", "#a")
	m.OK("tab", "show")
	m.userPressesReturn()
	m.OK("wait", "--text", "Pressed")
	assert.Len(t, m.OK("held").Get("held"), 1)
	assert.Equal(t, []string{"user"}, server.ways())
}

func TestAFailedNativeActionLeavesTheUsersSubmitAlone(t *testing.T) {
	m := newMac(t, `<iframe name=answer></iframe><form method=post action=/w target=answer><input id=a name=a></form>`)
	server := newRecord(m.Tool)
	for i, c := range []struct {
		fault, cure string
		action      []string
	}{
		{"web-area=shifted", "web-area=true", []string{"click", "#a"}},             // refused while the page waits for it
		{"keyboard=russian", "keyboard=us", []string{"type", "#a", "abc"}},         // the same, with another code
		{"native-input=dropped", "native-input=delivered", []string{"press", "x"}}, // sent, and never seen
	} {
		m.OK("focus", "#a")
		m.control("set", c.fault)
		failed := m.Run(append(c.action, "--native")...)
		require.Contains(t, []string{"not_verified", "unsupported"}, code(failed), failed.All())
		m.control("set", c.cure)
		m.userPressesReturn()
		assert.Len(t, server.await(t, i+1), i+1, c.fault)
		m.Expect(`document.querySelector("[id^=safari-agent]")`, "null")
	}
}
