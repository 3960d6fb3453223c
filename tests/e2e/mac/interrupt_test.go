package mac

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
)

// holds has a button that tells the server and waits for its answer. It drops
// long timers, so only the command itself can take the indicator down.
const holds = `<button id=b onclick="log(shown()); const r = new XMLHttpRequest(); r.open('GET', '/hold', false); r.send()">Go</button>
<script>
const shown = () => document.querySelectorAll("[id^=safari-agent]").length, timer = setTimeout, theirFetch = fetch
setTimeout = (run, delay) => delay > 1000 ? 0 : timer(run, delay)
setInterval(() => document.title = "clicks " + L + ", indicators " + shown() + ", hooks " + (fetch !== theirFetch), 20)
</script>`

func TestCtrlCRemovesTheIndicatorAndGivesTheUsersTabBack(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		stdin string
		args  []string
	}{
		"change":        {"", []string{"click", "#b"}},
		"native change": {"", []string{"click", "#b", "--native"}},
		"batch":         {"hover #b\nclick #b --native\nclick #b", []string{"batch", "--keep-going"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMac(t)
			held, release := make(chan struct{}, 2), make(chan struct{})
			m.Handle("/hold", func(_ http.ResponseWriter, r *http.Request) { held <- struct{}{}; hold(r, release) })
			theirs := m.userOpens("theirs")
			m.Open(holds)
			command, out := m.start(test.stdin, append(test.args, "--timeout", "30s")...)
			m.eventually(func() bool { return len(held) > 0 })
			waiting := m.state().OsascriptPIDs
			require.Len(t, waiting, 1)
			assert.NoError(t, command.Process.Signal(os.Interrupt))
			// The command has given up on the page's answer once it has ended the osascript that waited for it.
			m.eventually(func() bool { return !slices.Contains(m.state().OsascriptPIDs, waiting[0]) })
			close(release)
			_ = command.Wait()

			assert.Equal(t, fault.Interrupted.Exit(), command.ProcessState.ExitCode(), out.String())
			assert.Contains(t, out.String(), "effect: unknown")
			assert.Equal(t, theirs, m.front())
			assert.False(t, m.state().Frontmost)
			// A read, since eval would end the change by itself.
			m.eventually(func() bool { return m.OK("get", "title").Text("value") == "clicks 1, indicators 0, hooks false" })
		})
	}
}

func TestCtrlCDuringAScreenshotGivesTheUsersTabBack(t *testing.T) {
	m := newMac(t)
	theirs := m.userOpens("theirs")
	ours := m.Open(holds)
	path := filepath.Join(t.TempDir(), "page.png")
	command, out := m.start("", "screenshot", path, "--target", "#never", "--timeout", "60s")
	m.eventually(func() bool { return m.front() == ours })
	require.NoError(t, command.Process.Signal(os.Interrupt))
	_ = command.Wait()
	assert.Equal(t, fault.Interrupted.Exit(), command.ProcessState.ExitCode(), out.String())
	assert.Equal(t, theirs, m.front())
	assert.NoFileExists(t, path)
	m.Expect("shown()", "0")
}

func TestTheTabOfAKilledOpenIsStillOurs(t *testing.T) {
	m := newMac(t)
	theirs := m.userHas()
	for _, stage := range []string{"asked", "arrived"} {
		reached, release := make(chan struct{}, 8), make(chan struct{})
		// The page's image holds up its load, and the page tells when the command has named it.
		landing := m.Page(`<img src=/image-`+stage+`><script>const named = setInterval(() => {
			if (window.__safariAgentTab) clearInterval(named), fetch("/named-`+stage+`") }, 10)</script>`, "Cross-Origin-Opener-Policy", "same-origin")
		m.Handle("/image-"+stage, func(_ http.ResponseWriter, r *http.Request) { hold(r, release) })
		m.Handle("/named-"+stage, func(http.ResponseWriter, *http.Request) { reached <- struct{}{} })
		redirect := m.Handle("", func(w http.ResponseWriter, r *http.Request) {
			if stage == "asked" {
				reached <- struct{}{}
				hold(r, release)
			}
			http.Redirect(w, r, landing, http.StatusFound)
		})
		command, _ := m.start("", "open", redirect)
		m.eventually(func() bool { return len(reached) > 0 })
		_ = command.Process.Kill()
		_ = command.Wait()
		close(release)
		m.eventually(func() bool { return slices.Contains(m.tabs(), landing) })
		m.OK("quit")
		assert.Equal(t, []string{theirs}, m.tabs(), stage)
	}
}

func TestAKilledScreenshotLeavesNoPictureBehind(t *testing.T) {
	m := newMac(t)
	temporary, err := os.MkdirTemp("/tmp", "shot")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temporary) })
	m.Tool = m.Setenv("TMPDIR=" + temporary)
	m.Open(button)

	// This screencapture has written its picture, and waits until the command is dead.
	program := filepath.Join(m.server.Folder, "system", "screencapture")
	require.NoError(t, os.Rename(program, program+".real"))
	t.Cleanup(func() { assert.NoError(t, os.Rename(program+".real", program)) })
	script := "#!/bin/sh\necho picture >\"$5\"\nwhile kill -0 $PPID; do sleep 0.1; done\n"
	require.NoError(t, os.Symlink(m.File("screencapture", script), program))
	require.NoError(t, os.Chmod(program, 0o700))

	pictures := func() int {
		found, _ := filepath.Glob(filepath.Join(temporary, "*", "*.png"))
		return len(found)
	}
	command, _ := m.start("", "screenshot", filepath.Join(t.TempDir(), "page.png"))
	m.eventually(func() bool { return pictures() == 1 })
	require.NoError(t, command.Process.Kill())
	_ = command.Wait()
	m.eventually(func() bool { return pictures() == 0 })
}
