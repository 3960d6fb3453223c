package conformance

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/browser/chromium"
	"safari/internal/browser/keeper"
	"safari/internal/browser/webdriver"
	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// kept is a real browser in a keeper, with folders that nothing else uses.
type kept struct {
	*trial
	home, temporary string
}

func forEachKept(t *testing.T, test func(kept)) {
	harness.NeedLinux(t)
	for name, factory := range map[string]browser.Factory{"webkit": webdriver.WebKit, "chromium": chromium.New} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			temporary, err := os.MkdirTemp("/tmp", "kept")
			require.NoError(t, err)
			t.Cleanup(func() { _ = os.RemoveAll(temporary) })
			t.Setenv("TMPDIR", temporary)
			t.Setenv("HOME", home)
			adapter := newAdapter(t, keeper.Keep(name, factory), browser.Options{Home: home})
			test(kept{newTrial(t, subject{}, adapter), home, temporary})
		})
	}
}

func readProc(id int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id, name))
	return string(data)
}

// processes are the keeper and all that it started, even those that left its
// family: each has our temporary folder in its environment, arguments or
// working folder. The dead that await their reaper have none of the three.
func (k kept) processes() []int {
	var ids []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		folder, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", id))
		if strings.Contains(folder+readProc(id, "environ")+readProc(id, "cmdline"), k.temporary) {
			ids = append(ids, id)
		}
	}
	return ids
}

// process finds the one whose arguments hold the text.
func (k kept) process(texts ...string) int {
	for _, id := range k.processes() {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(readProc(id, "cmdline"), text) }) {
			return id
		}
	}
	k.Fatalf("no process has any of %q", texts)
	return 0
}

func (k kept) keeper() int { return k.process("\x00keeper\x00") }

func (k kept) awaitNoProcesses() {
	require.EventuallyWithT(k, func(c *assert.CollectT) {
		for _, id := range k.processes() {
			c.Errorf("still running: %q", readProc(id, "cmdline"))
		}
	}, patience, pollInterval)
}

func (k kept) assertNoFiles() {
	for _, folder := range []string{k.temporary, filepath.Join(k.home, "keepers"), filepath.Join(k.home, "Downloads")} {
		left, _ := os.ReadDir(folder)
		assert.Empty(k, left, folder)
	}
}

func (k kept) quit() { require.NoError(k, capability[browser.Quitter](k.trial).Quit(k.ctx)) }

func TestKilledKeeperTakesItsBrowserAlong(t *testing.T) {
	forEachKept(t, func(k kept) {
		tab := k.open("")
		k.value(tab, "setTimeout(() => { for (;;); }, 100)")
		require.Greater(k, len(k.processes()), 4)
		require.NoError(k, syscall.Kill(k.keeper(), syscall.SIGKILL))
		k.awaitNoProcesses()
		left, _ := os.ReadDir(k.temporary)
		assert.Empty(k, left)

		// With its guard killed first, the files wait for the next Quit.
		k.open("")
		require.NoError(k, syscall.Kill(k.process("safari-guard"), syscall.SIGKILL))
		require.NoError(k, syscall.Kill(k.keeper(), syscall.SIGKILL))
		k.awaitNoProcesses()
		k.quit()
		k.assertNoFiles()
	})
}

func TestOpenReplacesADeadBrowser(t *testing.T) {
	forEachKept(t, func(k kept) {
		old := k.open("")
		require.NoError(k, syscall.Kill(k.process("/MiniBrowser\x00", "--no-startup-window"), syscall.SIGKILL))
		var err error
		for err == nil {
			_, err = k.try(old, "1")
		}
		k.fails(fault.Crashed, err)
		assert.Equal(k, "Again", k.value(k.open("<title>Again</title>"), "document.title"))
		_, err = k.try(old, "1")
		k.fails(fault.Stale, err)
		k.quit()
		k.awaitNoProcesses()
		k.assertNoFiles()
	})
}

func TestPrivateTextReachesOnlyThePage(t *testing.T) {
	const canary = "canary7f3a9"
	forEachKept(t, func(k kept) {
		checkDownloadLeavesThePage(k.trial)
		tab := k.open("<input id=a type=password>")
		k.value(tab, "a.focus()")
		require.NoError(k, capability[browser.Inputter](k.trial).Input(k.ctx, tab, browser.Input{Kind: browser.TypeText, Text: canary}))
		for _, function := range []string{"(_, text) => { log(text); throw new Error(text) }", "does not parse"} {
			text, err := k.adapter.Evaluate(k.ctx, tab, browser.Script{Function: function, Private: canary})
			require.NoError(k, err)
			assert.Empty(k, text)
		}
		k.await(tab, "[a.value, L]", canary+","+canary)

		for _, id := range k.processes() {
			assert.NotContains(k, readProc(id, "cmdline")+readProc(id, "environ"), canary)
		}
		for _, stream := range []string{"1", "2"} {
			target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%s", k.keeper(), stream))
			assert.Equal(k, os.DevNull, target)
		}
		for _, root := range []string{k.home, k.temporary} {
			_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() {
					data, _ := os.ReadFile(path)
					assert.False(k, bytes.Contains(data, []byte(canary)), path)
				}
				return nil
			})
		}
		k.quit()
		k.assertNoFiles()
	})
}
