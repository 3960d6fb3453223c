package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// tool is one command with its own browser.
type tool struct {
	binary string
	env    []string
	mark   string   // an entry of env that only its processes have
	stop   string   // the action that ends its browser
	whole  []string // the flags that lift its output cap
}

// usualBrowser is the command's default. On a Mac that is the real Safari,
// where the benchmark works in background tabs of its own.
func usualBrowser() string {
	if runtime.GOOS == "darwin" {
		return "safari"
	}
	return "webkit"
}

func (b *bench) ours(browser string) *tool {
	mark := "SAFARI_HOME=" + filepath.Join(b.scratch, browser)
	env := append(os.Environ(), mark, "SAFARI_BROWSER="+browser)
	return &tool{binary: filepath.Join(b.bin, "safari"), env: env, mark: mark, stop: "quit", whole: []string{"--max-bytes", "0"}}
}

func (b *bench) theirs() *tool {
	var found struct{ Checks []struct{ Seen string } }
	report, _ := b.ours("chromium").command("doctor", "--json").Output()
	_ = json.Unmarshal(report, &found)
	mark := "AGENT_BROWSER_SOCKET_DIR=" + filepath.Join(b.scratch, "peer")
	flags := "--disable-background-networking,--disable-component-update,--disable-sync,--disable-quic,--use-mock-keychain," +
		"--no-first-run,--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
	if os.Geteuid() == 0 {
		flags = "--no-sandbox," + flags // Chromium does not start as root without it
	}
	env := append(os.Environ(), mark, "HOME="+b.scratch, "AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_ARGS="+flags)
	if len(found.Checks) > 0 {
		env = append(env, "AGENT_BROWSER_EXECUTABLE_PATH="+found.Checks[0].Seen) // the same program as ours
	}
	return &tool{binary: b.peer, env: env, mark: mark, stop: "close"}
}

// timed runs one process, and fails unless it succeeds and prints want.
func (t *tool) timed(want string, args ...string) (time.Duration, error) {
	return timeCommand(t.command(args...), want)
}

func (t *tool) command(args ...string) *exec.Cmd {
	command := exec.Command(t.binary, args...)
	command.Env = t.env
	return command
}

func timeCommand(command *exec.Cmd, want string) (time.Duration, error) {
	var out bytes.Buffer
	command.Stdout, command.Stderr = &out, &out
	started := time.Now()
	err := command.Run()
	took := time.Since(started)
	if err != nil || !bytes.Contains(out.Bytes(), []byte(want)) {
		return 0, fmt.Errorf("%.80q was to succeed and print %q; it printed %.300s", command.Args, want, out.Bytes())
	}
	return took, nil
}

func (t *tool) do(args ...string) error {
	_, err := t.timed("", args...)
	return err
}

func (t *tool) close() { _ = t.do(t.stop) }

// backgroundMiB is the resident memory of the process that the tool has left
// running, without its browser. Safari needs none.
func (t *tool) backgroundMiB() float64 {
	program, _ := filepath.EvalSymlinks(t.binary) // which is the name that it starts itself by
	// With e, ps adds each process's environment to its command.
	listing, _ := exec.Command("ps", "axeww", "-o", "rss=", "-o", "command=").Output()
	for line := range strings.Lines(string(listing)) {
		size, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(strings.TrimSpace(command), program) && strings.Contains(command, t.mark) {
			kib, _ := strconv.ParseFloat(size, 64)
			return kib / 1024
		}
	}
	return 0
}

func medianMs(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Millisecond)
}
