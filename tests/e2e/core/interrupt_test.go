package core_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

func TestACommandEndsWhenItOrItsKeeperIsStopped(t *testing.T) {
	harness.NeedLinux(t) // Safari has no keeper
	for name, c := range map[string]struct {
		keeper, command syscall.Signal
		want            string
	}{
		"Ctrl-C":        {command: syscall.SIGINT, want: "interrupted"},
		"keeper killed": {keeper: syscall.SIGKILL, want: "crashed|stale"}, // stale if it died between two polls
	} {
		t.Run(name, func(t *testing.T) {
			tool := harness.New(t)
			begun := make(chan struct{})
			signal := tool.Handle("", func(http.ResponseWriter, *http.Request) { close(begun) })
			tool.Open("<p>")
			locks, _ := filepath.Glob(filepath.Join(tool.Home, "keepers", "*.lock"))
			require.Len(t, locks, 1)
			lock, err := os.ReadFile(locks[0])
			require.NoError(t, err)
			keeper, err := strconv.Atoi(strings.TrimSpace(string(lock)))
			require.NoError(t, err)

			var out bytes.Buffer
			command := tool.Command(t.Context(), "eval", "fetch('"+signal+"').then(() => new Promise(() => {}))", "--json")
			command.Stdout = &out
			require.NoError(t, command.Start())
			select {
			case <-begun:
			case <-time.After(harness.Patience):
				require.Fail(t, "the script did not start")
			}
			if c.keeper != 0 {
				require.NoError(t, syscall.Kill(keeper, c.keeper))
			} else {
				require.NoError(t, command.Process.Signal(c.command))
			}
			_ = command.Wait()
			assert.Regexp(t, `"code":"(`+c.want+`)"`, out.String())
			assert.Contains(t, out.String(), `"effect":"unknown"`)

			tool.Open("<p id=p>again")
			tool.Expect("p.textContent", `"again"`)
		})
	}
}
