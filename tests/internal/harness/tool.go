package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"safari/internal/fault"
)

const (
	// Patience is how long to wait for what should happen, on a busy machine too.
	Patience = time.Minute
	// commandLimit ends a command that hangs. It is above the five minutes that the slowest allow themselves.
	commandLimit = 7 * Patience
)

// Tool is one user of the command, with a site to visit.
type Tool struct {
	*Site
	T      testing.TB
	Binary string
	Home   string
	Env    []string
	Hidden bool // its tabs are in the background

	stdin      string
	beforeOpen func(testing.TB)
}

func newTool(t testing.TB, browser, home string) *Tool {
	tool := &Tool{Site: NewSite(t), T: t, Binary: Binary(t, "./cmd/safari"), Home: home, Env: Environment()}
	return tool.Setenv("SAFARI_HOME=" + home).in(browser)
}

// Environment is ours without the user's settings. It has a home folder of its
// own, since the site rules in the default data folder hold whatever SAFARI_HOME says.
func Environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "SAFARI_") || slices.Contains([]string{"XDG_DATA_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "ZDOTDIR"}, name)
	})
	return append(env, "HOME="+filepath.Join(scratch, "user"))
}

func (t *Tool) quit() {
	ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
	defer cancel()
	_ = t.Command(ctx, "quit").Run()
}

// AllowByDefault takes the step that a script's user takes in Safari, where a site with no rule is `ask`.
func AllowByDefault(t testing.TB, home string) {
	require.NoError(t, os.MkdirAll(home, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(home, "rules.yaml"), []byte("version: 1\ndefault: allow\n"), 0o600))
}

// Stdin returns the tool with this standard input.
func (t *Tool) Stdin(text string) *Tool {
	changed := *t
	changed.stdin = text
	return &changed
}

// Setenv returns the tool with these KEY=VALUE entries as well.
func (t *Tool) Setenv(entries ...string) *Tool {
	changed := *t
	changed.Env = slices.Concat(t.Env, entries)
	return &changed
}

// Getenv returns a variable's value as the command will see it.
func (t *Tool) Getenv(name string) string {
	for _, entry := range slices.Backward(t.Env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// Command prepares a process, for a test that starts or signals it by itself.
func (t *Tool) Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, t.Binary, args...)
	command.Env, command.Stdin = t.Env, strings.NewReader(t.stdin)
	command.WaitDelay = Patience // a child that keeps the output open must not hang the test
	return command
}

// Reply is what a command printed.
type Reply struct {
	Exit           int
	Stdout, Stderr string
	Fields         map[string]any // with --json
}

// All is everything printed.
func (r Reply) All() string { return r.Stdout + r.Stderr }

// Get follows keys and indexes into the reply, as in Get("fields", 0, "ok").
func (r Reply) Get(path ...any) any {
	var at any = r.Fields
	for _, step := range path {
		object, _ := at.(map[string]any)
		list, _ := at.([]any)
		if key, ok := step.(string); ok {
			at = object[key]
		} else if at = nil; step.(int) < len(list) {
			at = list[step.(int)]
		}
	}
	return at
}

// Text is Get for a string.
func (r Reply) Text(path ...any) string {
	text, _ := r.Get(path...).(string)
	return text
}

// Exec runs the command exactly as given.
func (t *Tool) Exec(args ...string) Reply {
	t.T.Helper()
	if t.beforeOpen != nil && slices.Index(args, "open") == 0 {
		t.beforeOpen(t.T)
	}
	if slices.Index(args, "screenshot") == 0 || slices.Contains(args, "--native") {
		t.NeedSelectedTab()
	}
	ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := t.Command(ctx, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	require.NotNil(t.T, command.ProcessState, "%v", err)
	require.NoError(t.T, ctx.Err(), "%.200q did not end", args)
	return Reply{Exit: command.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}

// Run runs the command with --json, and checks the reply's form.
func (t *Tool) Run(args ...string) Reply {
	t.T.Helper()
	reply := t.Exec(append(slices.Clone(args), "--json")...)
	require.NoError(t.T, json.Unmarshal([]byte(reply.Stdout), &reply.Fields), "%.200q printed %.500s", args, reply.All())
	require.Equal(t.T, reply.Exit == 0, reply.Get("ok"))
	return reply
}

// OK is Run for a command that must succeed.
func (t *Tool) OK(args ...string) Reply {
	t.T.Helper()
	reply := t.Run(args...)
	require.Zero(t.T, reply.Exit, "%.200q printed %.800s", args, reply.All())
	return reply
}

// Fails is Run for a command that must fail with this code and a next step.
func (t *Tool) Fails(code fault.Code, args ...string) Reply {
	t.T.Helper()
	reply := t.Run(args...)
	require.Equal(t.T, string(code), reply.Text("error", "code"), "%.200q printed %.800s", args, reply.All())
	require.Equal(t.T, code.Exit(), reply.Exit)
	require.NotEmpty(t.T, reply.Text("error", "message"))
	require.NotEmpty(t.T, reply.Text("error", "next"))
	return reply
}

// Soon is Fails with almost no wait for the target.
func (t *Tool) Soon(code fault.Code, args ...string) Reply {
	t.T.Helper()
	return t.Fails(code, append(slices.Clone(args), "--timeout", "50ms")...)
}

// Open serves html as a page, opens it, and returns its address.
func (t *Tool) Open(html string) string {
	t.T.Helper()
	address := t.Page(html)
	t.OK("open", address)
	return address
}

// JS returns the value of a script in the page.
func (t *Tool) JS(source string) any {
	t.T.Helper()
	return t.OK("eval", source, "--max-bytes", "0", "--timeout", Patience.String()).Get("value")
}

// Expect asserts the page's state: the script's value, as JSON.
func (t *Tool) Expect(source, wantJSON string) {
	t.T.Helper()
	got, err := json.Marshal(t.JS(source))
	require.NoError(t.T, err)
	require.JSONEq(t.T, wantJSON, string(got), source)
}

// Snapshot returns the text of a snapshot.
func (t *Tool) Snapshot(flags ...string) string {
	t.T.Helper()
	return t.OK(append([]string{"snapshot", "--timeout", Patience.String()}, flags...)...).Text("text")
}

// Ref returns the ref on the first line of a new snapshot that has text.
func (t *Tool) Ref(text string) string {
	t.T.Helper()
	snapshot := t.Snapshot()
	found := regexp.MustCompile(regexp.QuoteMeta(text) + `.*?\[ref=(e\d+)\]`).FindStringSubmatch(snapshot)
	require.NotNil(t.T, found, "no ref for %s in\n%s", text, snapshot)
	return "@" + found[1]
}

// TabsOnSite counts the tabs that `tabs` lists on the test's site. Safari lists its user's as well.
func (t *Tool) TabsOnSite() (count int) {
	t.T.Helper()
	reply := t.OK("tabs", "--max-bytes", "0")
	for i := 0; reply.Get("tabs", i) != nil; i++ {
		if strings.HasPrefix(reply.Text("tabs", i, "url"), t.Origin+"/") {
			count++
		}
	}
	return count
}

// File writes a file for the test, and returns its path.
func (t *Tool) File(name, content string) string {
	t.T.Helper()
	path := filepath.Join(t.T.TempDir(), name)
	require.NoError(t.T, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t.T, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Stored is every file in the data folder, a browser's own profile aside.
func (t *Tool) Stored() string {
	var all strings.Builder
	_ = filepath.WalkDir(t.Home, func(path string, entry fs.DirEntry, err error) error {
		if _, notProfile := os.Stat(filepath.Join(path, "Local State")); notProfile == nil {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			all.Write(data)
		}
		return nil
	})
	return all.String()
}
