package harness

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// raiseScript puts in front the window that has a tab at an address. No action does that.
const raiseScript = `(address) => {
	const windows = Application("com.apple.Safari").windows;
	const id = windows.id().find((id) => {
		try {
			return windows.byId(id).tabs.url().includes(address);
		} catch {
			return false; // a window without tabs
		}
	});
	windows.byId(id).index = 1;
}`

// windowPage is the address of the first tab of the tests' own window, once that is open.
var windowPage string

// showOwnWindow brings a window of the tests' own to the front of Safari, on
// its first tab. What a test opens is then a background tab of that window,
// and `--tab front` is no page of the user's.
func showOwnWindow(t testing.TB) {
	t.Helper()
	window := newTool(t, Safari, filepath.Join(scratch, "window"))
	shared.LoadOrStore(window.Home, window)
	if windowPage == "" {
		address := window.Serve("/test-window", Head+"<h1>The tests of safari are running in this window</h1>")
		windowPage = window.OK("open", address, "--window").Text("url")
	}
	window.OK("tab", "show")
	osascript := "/usr/bin/osascript"
	if SimulatedMac() != "" {
		osascript = filepath.Join(SimulatedMac(), "system", "osascript")
	}
	script := "(" + raiseScript + ")(" + strconv.Quote(windowPage) + ")"
	out, err := exec.CommandContext(t.Context(), osascript, "-l", "JavaScript", "-e", script).CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Equal(t, windowPage, window.OK("get", "url", "--tab", "front").Get("value"), "the tests' window is not in front")
}
