package mac

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
)

const (
	red  = `<script>document.title = "Red"</script><div style="position:fixed;inset:0;background:#f00"></div>`
	blue = `<div style="position:fixed;inset:0;background:#00f"></div>`
)

// redShot takes a screenshot that must be red to its corners, and gives its size.
func (m *mac) redShot() image.Point {
	m.T.Helper()
	path := filepath.Join(m.T.TempDir(), "a b.png")
	m.OK("screenshot", path)
	data, err := os.ReadFile(path)
	require.NoError(m.T, err)
	picture, err := png.Decode(bytes.NewReader(data))
	require.NoError(m.T, err)
	box := picture.Bounds()
	for _, at := range []image.Point{box.Min, box.Max.Sub(image.Pt(1, 1))} {
		assert.Equal(m.T, color.NRGBA{R: 255, A: 255}, color.NRGBAModel.Convert(picture.At(at.X, at.Y)))
	}
	return box.Size()
}

// noShot requires a refusal that leaves the old file as it was.
func (m *mac) noShot(code fault.Code) string {
	m.T.Helper()
	path := m.File("old.png", "old")
	reply := m.refused(code, "screenshot", path)
	data, _ := os.ReadFile(path)
	assert.Equal(m.T, "old", string(data))
	return reply.All()
}

// github.com/imshaikot/browsentic/pull/13
func TestAScreenshotIsOfOurTabOrOfNothing(t *testing.T) {
	m := newMac(t)
	m.Open(red)
	theirs := m.userOpens(blue)
	retina := m.redShot()
	m.set("retina=no", "window-ids=equal")
	assert.Equal(t, retina, m.redShot().Mul(2))
	for _, c := range []struct {
		setting string
		code    fault.Code
	}{
		{"during-capture=switch", fault.Hidden}, {"during-capture=glance", fault.Hidden},
		{"capture=fails", fault.Unsupported}, {"capture=empty", fault.Unsupported}, {"capture=black", fault.Unsupported},
		{"window-bounds=differ", fault.Hidden}, {"screen=denied", fault.Permission},
	} {
		m.set(c.setting)
		m.noShot(c.code)
		assert.Equal(t, theirs, m.front(), c.setting)
	}
	assert.Zero(t, m.state().Activations)
}

// github.com/PsychQuant/safari-browser/issues/23
func TestLookAlikeWindowsNeverGiveTheWrongPicture(t *testing.T) {
	m := newMac(t, "retina=no", "same-bounds=yes")
	ours := m.Open(red)
	theirs := m.userOpens(blue, "--new-window")
	m.redShot()
	listed := m.OK("windows")
	assert.Equal(t, []any{"Personal — Test", "Personal — Untitled", nil},
		[]any{listed.Get("windows", 0, "title"), listed.Get("windows", 1, "title"), listed.Get("windows", 2)})
	m.JS("document.title = 'Test'")
	for _, titles := range []string{"missing", "drift", "same"} {
		m.set("window-titles="+titles, "window-moves=yes")
		m.redShot()
		m.set("window-moves=no")
		m.noShot(fault.Ambiguous)
	}
	windows := m.state().Windows
	assert.Equal(t, windows[0].Bounds, windows[1].Bounds, "our window is put back")

	m.user("minimize", theirs)
	m.set("ghost-window=yes")
	m.redShot()
	m.user("minimize", ours)
	m.noShot(fault.Hidden)
}

func TestAPictureOfACoveredWindowSaysThatItMayBeStale(t *testing.T) {
	m := newMac(t, "retina=no")
	m.Open(red)
	path := filepath.Join(t.TempDir(), "page.png")
	assert.Nil(t, m.OK("screenshot", path).Get("warnings"))
	m.set("covered=yes")
	assert.Contains(t, m.OK("screenshot", path).Text("warnings", 0), "covered")
}

func TestASidebarIsKeptOutOfThePicture(t *testing.T) {
	m := newMac(t, "retina=no", "sidebar=yes")
	m.Open(red)
	m.redShot()
	m.set("accessibility=denied")
	assert.Contains(t, m.noShot(fault.Unsupported), "sidebar")
}

const controls = `<input id=a onkeydown=log(event.isTrusted)><button id=b style="margin:200px" onclick=log(event.isTrusted)>Go</button>`

func TestNativeInputReachesOurTabAndGivesEverythingBack(t *testing.T) {
	m := newMac(t, "keyboard-focus=toolbar", "sidebar=yes")
	m.Open(controls)
	theirs := m.userOpens("", "--unloaded", "--new-window")
	const text = "More than 16 keys: 'e ~n"
	m.OK("type", "#a", text, "--native")
	assert.Equal(t, text, m.JS("a.value"))
	m.OK("fill", "#a", "xy", "--native")
	m.OK("press", "Backspace", "--native")
	m.Expect("[a.value, L.splice(0).every(Boolean)]", `["x", true]`)
	m.OK("click", "#b", "--native")
	m.set("web-area=none", "sidebar=no")
	m.OK("click", "#b", "--native")
	m.Expect("L", "[true, true]")

	state := m.state()
	assert.Equal(t, []any{false, 0, theirs, true}, []any{state.Frontmost, state.StrayInputs, m.front(), state.Windows[1].Tabs[0].Current})
}

func TestWhereARaisedWindowDoesNotGetTheKeyboard(t *testing.T) {
	m := newMac(t, "window-index=orders")
	m.Open(controls)
	theirs := m.userOpens("", "--unloaded", "--new-window")
	m.OK("type", "#a", "x", "--native")
	m.OK("click", "#b", "--native")
	m.Expect("[a.value, L]", `["x", [true, true]]`)

	// Twins cannot be told apart in the Accessibility tree.
	m.set("same-bounds=yes")
	m.JS("document.title = 'Tab 1'")
	m.refused(fault.Ambiguous, "type", "#a", "y", "--native")
	state := m.state()
	assert.Equal(t, []any{theirs, true, 0}, []any{m.front(), state.Windows[0].Key, state.StrayInputs})
}

// github.com/achiya-automation/safari-mcp/issues/29
func TestNativeInputThatGoesNowhereIsNoSuccess(t *testing.T) {
	m := newMac(t)
	m.Open(controls)
	click, keys := []string{"click", "#b", "--native"}, []string{"type", "#a", "abc", "--native"}
	m.set("accessibility=denied")
	assert.Contains(t, m.refused(fault.Permission, click...).All(), "Accessibility")
	m.set("accessibility=granted", "system-events=denied")
	assert.Contains(t, m.refused(fault.Permission, keys...).All(), "System Events")
	assert.Zero(t, m.state().Activations)

	m.set("system-events=granted", "keyboard-focus=stuck", "web-area=shifted")
	m.Fails(fault.NotVerified, keys...)
	m.Fails(fault.NotVerified, click...)
	assert.Zero(t, m.state().Inputs, "nothing is sent unless it will land")

	m.set("keyboard-focus=page", "web-area=true", "native-input=dropped")
	assert.Contains(t, m.Fails(fault.NotVerified, click...).All(), "no effect observed")
	m.set("native-input=delivered", "secure-input=drops")
	m.Fails(fault.NotVerified, keys...)
	m.Expect("[a.value, L]", `["", []]`)
}

// github.com/keeweb/keeweb/issues/279
func TestTextThatTheLayoutWouldGarbleIsRefused(t *testing.T) {
	m := newMac(t)
	m.Open(`<input id=a value=kept>`)
	for layout, text := range map[string]string{"us": "¼ é 日本", "international": "'e", "russian": "abc", "pinyin": "abc", "unknown": "~n"} {
		m.set("keyboard=" + layout)
		m.Fails(fault.Unsupported, "type", "#a", text, "--native")
		m.Fails(fault.Unsupported, "fill", "#a", text, "--native")
	}
	m.Expect("a.value", `"kept"`)
	m.set("keyboard=international")
	m.OK("type", "#a", "!", "--native")
	m.Expect("a.value", `"kept!"`)
}

func TestNamedKeysArriveAndShortcutsAreNotSent(t *testing.T) {
	m := newMac(t)
	m.Open(`<input id=a onkeydown="log(event.key); event.preventDefault()">`)
	m.JS("a.focus()")
	for _, key := range strings.Fields("F11 Control+Enter Control+Shift+ArrowLeft Meta+Shift+ArrowDown") {
		m.refused(fault.Unsupported, "press", key, "--native")
	}
	assert.Zero(t, m.state().Inputs)

	keys := strings.Fields("Enter Tab Backspace Escape Delete Home End PageUp PageDown ArrowLeft ArrowRight ArrowUp ArrowDown")
	m.Stdin("press --native " + strings.Join(keys, "\npress --native ")).OK("batch")
	assert.Equal(t, strings.Join(keys, " "), m.JS("L.join(' ')"))
}
