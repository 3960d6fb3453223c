package mac

import (
	"fmt"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
)

// These test what safari/selftest_effects.go says of the commands when an
// assumption is false, each beside the same command while it holds.

func TestWhereSettingAPropertyActivatesSafari(t *testing.T) {
	m := newMac(t)
	m.Open(controls)
	assert.False(t, m.state().Frontmost)
	m.set("set-activates=yes")
	m.OK("click", "#b", "--native")
	assert.False(t, m.state().Frontmost, "native input gives the focus back")
	m.Open("")
	assert.True(t, m.state().Frontmost)
}

func TestAFailedScriptRunsOnceHoweverItIsReported(t *testing.T) {
	m := newMac(t)
	m.Open("")
	for _, report := range []string{"empty", "raised"} {
		m.set("script-errors=" + report)
		m.refused(fault.ScriptError, "eval", "log('never'); ((")
		assert.Contains(t, m.Fails(fault.ScriptError, "eval", "log(1); throw new Error('boom')").All(), "boom")
		m.Expect("L.splice(0)", "[1]")
	}
}

func TestAResultThatSafariLosesIsNoEmptySuccess(t *testing.T) {
	m := newMac(t)
	m.Open("")
	const large = "log(1), 'x'.repeat(300000)"
	assert.Len(t, m.JS(large), 300000)
	m.set("result-limit=250000")
	assert.Equal(t, "unknown", m.Fails(fault.Stale, "eval", large).Text("effect"))
	m.Expect("L", "[1, 1]")
}

func TestAReloadByTheUserNeedsTheDepartureMark(t *testing.T) {
	m := newMac(t)
	ours := m.Open("")
	m.user("reload", ours)
	m.user("move", ours, "1")
	m.OK("get", "title")
	m.set("session-storage=lost")
	m.user("reload", ours)
	m.user("move", ours, "2")
	m.refused(fault.Stale, "get", "title")
}

func TestABlockedPopupIsReported(t *testing.T) {
	m := newMac(t, "user-gesture=no")
	ours := m.Open(fmt.Sprintf(`<button id=b onclick='window.open(%q)'>Open</button>`, m.Page("")))
	assert.Contains(t, m.OK("click", "#b").Text("warnings", 0), "none appeared")
	assert.Equal(t, []string{ours}, m.tabs())
	m.set("user-gesture=yes")
	assert.NotEmpty(t, m.OK("click", "#b").Text("new_tabs", 0))
}

func TestWhereTrustedTypesBlockScript(t *testing.T) {
	m := newMac(t)
	m.OK("open", m.Page(button, "Content-Security-Policy", "require-trusted-types-for 'script'"))
	m.OK("click", "#b")
	m.set("trusted-types=blocks")
	m.refused(fault.Hidden, "click", "#b")
	m.OK("tab", "show")
	m.refused(fault.Unsupported, "click", "#b")
	m.set("trusted-types=runs")
	m.Expect("L", "[1]")
}

func TestAFailedLoadIsNoSuccessThoughItsPageIsSilent(t *testing.T) {
	m := newMac(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	refusing := "http://" + listener.Addr().String()
	m.Fails(fault.Network, "open", refusing+"/first")
	m.set("error-page=silent")
	m.Fails(fault.Hidden, "open", refusing+"/second", "--new-tab")
}

func TestWhereATabThatWasNeverShownHasNoViewport(t *testing.T) {
	m := newMac(t, "hidden-viewport=zero")
	m.Open(`<button id=b onclick="log(innerHeight > 0)">Measure</button>`)
	m.OK("click", "#b")
	m.OK("tab", "show")
	m.OK("click", "#b")
	m.Expect("L", "[false, true]")
}
