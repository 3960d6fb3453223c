// Package setup_test plays the person who runs `safari setup` at a terminal.
package setup_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
	"safari/tests/macsim/sim"
)

func TestMain(m *testing.M) { harness.Main(m) }

// newcomer has an empty home folder, and only our command on the PATH. Doctor finds its browser, which never starts.
func newcomer(t *testing.T) *harness.Tool {
	tool := harness.Fresh(t, "chromium").Setenv("HOME="+t.TempDir(), "PATH="+t.TempDir(), "SAFARI_CHROMIUM=/bin/sh")
	require.NoError(t, os.Symlink(tool.Binary, filepath.Join(tool.Getenv("PATH"), "safari")))
	return tool
}

// simulatedMac returns its controls, and a function that moves a user there.
func simulatedMac(t *testing.T) (control func(words ...string), move func(*harness.Tool) *harness.Tool) {
	harness.NeedSimulator(t)
	server, err := sim.Start(harness.Binary(t, "./tests/macsim"))
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	control = func(words ...string) { require.NoError(t, sim.Dial(server.Folder).Control(words, nil)) }
	return control, func(tool *harness.Tool) *harness.Tool {
		tool = tool.Setenv("SAFARI_BROWSER=safari", sim.FolderVariable+"="+server.Folder)
		tool.Binary = filepath.Join(server.Folder, "bin", "safari")
		return tool
	}
}

func inClaude(tool *harness.Tool, name string) string {
	return filepath.Join(tool.Getenv("HOME"), ".claude", name)
}

// person is at the terminal of a running setup.
type person struct {
	t        testing.TB
	command  *exec.Cmd
	terminal *os.File
	unread   string
}

func start(tool *harness.Tool) *person {
	ctx, cancel := context.WithTimeout(tool.T.Context(), 2*harness.Patience)
	tool.T.Cleanup(cancel)
	command := tool.Command(ctx, "setup")
	command.Stdin = nil
	terminal, err := pty.Start(command)
	require.NoError(tool.T, err)
	tool.T.Cleanup(func() { _ = terminal.Close() })
	return &person{t: tool.T, command: command, terminal: terminal}
}

// sees reads up to the text, and returns all that came before it.
func (p *person) sees(text string) string {
	p.t.Helper()
	for buffer := make([]byte, 4096); !strings.Contains(p.unread, text); {
		n, err := p.terminal.Read(buffer)
		require.NoError(p.t, err, "setup ended without %q, after:\n%s", text, p.unread)
		p.unread += string(buffer[:n])
	}
	before, after, _ := strings.Cut(p.unread, text)
	p.unread = after
	return before
}

func (p *person) answers(question, answer string) string {
	p.t.Helper()
	before := p.sees(question)
	_, err := io.WriteString(p.terminal, answer+"\n")
	require.NoError(p.t, err)
	return before
}

// ends requires the exit status, and returns the rest of the output.
func (p *person) ends(exit int) string {
	p.t.Helper()
	rest, _ := io.ReadAll(p.terminal)
	_ = p.command.Wait()
	require.Equal(p.t, exit, p.command.ProcessState.ExitCode(), "%s%s", p.unread, rest)
	return p.unread + string(rest)
}

func assertNothingStored(tool *harness.Tool) {
	assert.NoDirExists(tool.T, inClaude(tool, ""))
	assert.NoFileExists(tool.T, filepath.Join(tool.Home, "rules.yaml"))
}

func TestWithoutATerminalItOnlyPrintsTheSteps(t *testing.T) {
	tool := newcomer(t).Stdin(strings.Repeat("y\n", 9))
	reply := tool.OK("setup")
	assert.Equal(t, "none", reply.Get("effect"))
	assert.Len(t, reply.Get("steps"), 6)
	assert.Regexp(t, `(?s)safari doctor.*safari skill install.*"Bash\(safari submit\*\)".*excludedCommands.*safari rules set default ask.*"command":"/`, tool.Exec("setup").Stdout)
	assertNothingStored(tool)
}

func TestAYesToEverythingGivesAWorkingAgent(t *testing.T) {
	tool := newcomer(t)
	settings := inClaude(tool, "settings.json")
	require.NoError(t, os.MkdirAll(filepath.Dir(settings), 0o700))
	require.NoError(t, os.WriteFile(settings, []byte(`{"model":"mine"}`), 0o600))

	p := start(tool)
	p.answers("Install or update", "y")
	shown := p.answers("Add them to", "Yes")
	p.answers("Add it to", "y")
	p.answers("every site?", "y")
	assert.Equal(t, 6, strings.Count(p.ends(0), "done "))

	assert.FileExists(t, inClaude(tool, "skills/safari/SKILL.md"))
	assert.FileExists(t, settings+".backup")
	assert.Equal(t, "ask", tool.OK("rules").Get("default"))
	var saved struct {
		Model       string
		Permissions struct{ Ask []string }
	}
	data, _ := os.ReadFile(settings)
	require.NoError(t, json.Unmarshal(data, &saved))
	assert.Equal(t, "mine", saved.Model)
	assert.ElementsMatch(t, rulesOfGuarded(tool), saved.Permissions.Ask)
	for _, rule := range saved.Permissions.Ask {
		assert.Contains(t, shown, rule)
	}

	p = start(tool)
	p.answers("Install or update", "y")
	assert.Regexp(t, "(?s)is up to date.*json is up to date.*json is up to date.*is under ask", p.ends(0))
	assert.NoFileExists(t, settings+".backup3")
}

// rulesOfGuarded goes by what the command and its MCP server list as guarded.
func rulesOfGuarded(tool *harness.Tool) (rules []string) {
	actions := tool.OK("actions", "--max-bytes", "0")
	for i := 0; actions.Get("actions", i) != nil; i++ {
		if actions.Get("actions", i, "guarded") == true {
			rules = append(rules, "Bash(safari "+actions.Text("actions", i, "name")+"*)")
		}
	}
	list := tool.Stdin(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
		{"jsonrpc":"2.0","id":2,"method":"tools/list"}`).Exec("mcp").Stdout
	for _, found := range regexp.MustCompile(`Guarded: ask the user first.*?"name":"(\w+)"}`).FindAllStringSubmatch(list, -1) {
		rules = append(rules, "mcp__safari__"+found[1])
	}
	require.Subset(tool.T, rules, []string{"Bash(safari setup*)", "mcp__safari__dialog_accept"})
	require.NotContains(tool.T, rules, "mcp__safari__setup")
	return rules
}

func TestOnlyAYesChangesAnything(t *testing.T) {
	tool := newcomer(t)
	p := start(tool)
	p.answers("Install or update", "n")
	for _, answer := range []string{"", "maybe", "no"} {
		p.answers("Add them to", answer)
	}
	p.answers("Add it to", "n")
	p.answers("every site?", "n")
	p.answers("One site", "")
	assert.Equal(t, 4, strings.Count(p.ends(0), "declined "))

	for _, stop := range []func(){
		func() { _ = p.command.Process.Signal(os.Interrupt) },
		func() { _, _ = io.WriteString(p.terminal, "\x04") }, // Control-D
	} {
		p = start(tool)
		p.sees("Install or update")
		stop()
		assert.Contains(t, p.ends(fault.Interrupted.Exit()), "safari setup")
	}
	assertNothingStored(tool)
}

func TestAFailedStepDoesNotStopTheRest(t *testing.T) {
	tool := newcomer(t)
	tool = tool.Setenv("CLAUDE_CONFIG_DIR=" + filepath.Dir(tool.File("settings.json", "{\n,}")))
	p := start(tool)
	p.answers("Install or update", "n")
	assert.Contains(t, p.answers("every site?", "n"), "line 2 is not JSON")
	p.answers("One site", "two words")
	p.answers("One site", "https://Bank.example/login")
	assert.Contains(t, p.ends(fault.Usage.Exit()), "failed   Approval rules")
	assert.Contains(t, tool.Exec("rules").Stdout, "bank.example")
}

func TestEachMissingPermissionIsOpenedAndAwaited(t *testing.T) {
	mac, simulated := simulatedMac(t)
	tool := simulated(newcomer(t))
	mac("user", "open", tool.Page(""))
	mac("set", "automation=denied", "javascript=off", "screen=denied", "accessibility=denied")

	p := start(tool)
	assert.Contains(t, p.answers("check again", "skip"), "> Automation")
	for _, question := range []string{"only for screenshots", "--native input", "Install or update", "Add them to", "Add it to"} {
		p.answers(question, "n")
	}
	p.ends(fault.Permission.Exit())

	p = start(tool)
	p.answers("check again", "")
	assert.Contains(t, p.sees("check again"), "automation: ", "Return alone mends nothing")
	mac("set", "automation=granted")
	assert.Contains(t, p.answers("skip:", "")+p.sees("check again"), "Allow JavaScript from Apple Events")
	mac("set", "javascript=on")
	p.answers("skip:", "")
	p.answers("only for screenshots", "y")
	p.sees("check again")
	mac("set", "screen=granted")
	p.answers("skip:", "")
	p.answers("--native input", "n")
	assert.Regexp(t, `(?s)ok +javascript.*ok +screen_recording.*fail +accessibility`, p.sees("Install or update"))

	var state sim.State
	require.NoError(t, sim.Dial(tool.Getenv(sim.FolderVariable)).Control([]string{"state"}, &state))
	const pane = "x-apple.systempreferences:com.apple.preference.security?Privacy_"
	assert.Equal(t, []string{pane + "Automation", pane + "Automation", "-a Safari", pane + "ScreenCapture"}, state.Opened)
	assert.Equal(t, []string{"screen_recording"}, state.Asked)
}
