package mac

import (
	"bufio"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
)

// github.com/tedmiston/tab-transporter/issues/1. Every test ends by counting launches.
func TestLookingDoesNotLaunchSafari(t *testing.T) {
	m := newMac(t, "running=no")
	for _, args := range [][]string{{"tabs"}, {"windows"}, {"selftest"}, {"open", m.Page("")}} {
		m.refused(fault.NotRunning, args...)
	}
	reply := m.Fails(fault.NotRunning, "doctor")
	assert.Equal(t, []string{"running"}, withStatus(reply, "fail"))
	assert.Equal(t, []string{"window", "automation", "javascript"}, withStatus(reply, "unknown"))
	assert.Zero(t, m.state().Events)
}

// github.com/modelcontextprotocol/mcpb/issues/34
func TestDeniedPermissionsAreNamedInAnyLanguage(t *testing.T) {
	m := newMac(t)
	m.Open(button)
	for _, locale := range []string{"en", "en-GB", "zh", "terse"} {
		m.set("locale="+locale, "javascript=off", "automation=granted")
		assert.Contains(t, m.refused(fault.Permission, "click", "#b").Text("error", "next"), "Allow JavaScript from Apple Events")
		assert.Equal(t, true, m.OK("tabs").Get("tabs", 1, "owned"))
		m.set("automation=denied")
		next := m.Setenv("__CFBundleIdentifier=com.apple.Terminal").Fails(fault.Permission, "tabs").Text("error", "next")
		assert.Contains(t, next, "Safari under Terminal in System Settings > Privacy & Security > Automation")
	}
}

func TestASandboxIsAPermissionThatNoSettingGrants(t *testing.T) {
	m := newMac(t)
	m.Open(button)
	for _, sandbox := range []string{"sandboxed", "unreachable", "invisible"} {
		m.set("automation=" + sandbox)
		for _, args := range [][]string{{"tabs"}, {"click", "#b"}} {
			assert.Contains(t, m.refused(fault.Permission, args...).Text("error", "next"), "sandbox.excludedCommands")
		}
		assert.Equal(t, []string{"automation"}, withStatus(m.Fails(fault.Permission, "doctor"), "fail"))
	}
	m.set("process-list=hidden")
	assert.Contains(t, m.refused(fault.NotRunning, "tabs").Text("error", "next"), "sandbox")
	m.set("process-list=shown", "running=no")
	m.refused(fault.NotRunning, "tabs")
}

func TestAskingForAPermissionPromptsForThatOne(t *testing.T) {
	m := newMac(t)
	asker := m.adapter().(browser.PermissionAsker)
	for _, id := range []string{"screen_recording", "javascript", "accessibility"} {
		require.NoError(t, asker.AskPermission(t.Context(), id))
	}
	assert.Equal(t, []string{"screen_recording", "accessibility"}, m.state().Asked)
}

func TestDoctorTellsThePermissionsApart(t *testing.T) {
	m := newMac(t, "locale=zh")
	assert.Equal(t, []string{"javascript"}, withStatus(m.OK("doctor"), "unknown"), "the Start Page proves nothing")
	m.userOpens("")
	assert.Len(t, withStatus(m.OK("doctor"), "ok"), 7)
	for _, c := range []struct {
		broken, mended, id string
		exit               int
	}{
		{"automation=denied", "automation=granted", "automation", 20},
		{"javascript=off", "javascript=on", "javascript", 20},
		{"screen=denied", "screen=granted", "screen_recording", 0},
		{"accessibility=denied", "accessibility=granted", "accessibility", 0},
	} {
		m.set(c.broken)
		reply := m.Run("doctor")
		assert.Equal(t, []any{[]string{c.id}, c.exit}, []any{withStatus(reply, "fail"), reply.Exit})
		m.set(c.mended)
	}
	m.set("window-server=no")
	assert.Equal(t, []string{"screen_recording", "accessibility"}, withStatus(m.OK("doctor"), "unknown"))
	assert.Contains(t, m.refused(fault.Unsupported, "windows").All(), "CoreGraphics is unavailable")
}

func TestAFirstPromptIsWaitedOutAndAnnounced(t *testing.T) {
	m := newMac(t, "automation=prompt")
	doctor := m.Command(t.Context(), "doctor")
	stderr, err := doctor.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, doctor.Start())
	notice, err := bufio.NewReader(stderr).ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, notice, "choose Allow")
	m.set("automation=granted")
	_, _ = io.Copy(io.Discard, stderr)
	require.NoError(t, doctor.Wait())
}

func TestTechnologyPreviewIsAnotherApp(t *testing.T) {
	m := newMac(t)
	m.refused(fault.BrowserMissing, "tabs", "--browser", "safari-preview")
	m.set("app=preview")
	assert.NotNil(t, m.OK("tabs", "--browser", "safari-preview").Get("tabs", 0))
}
