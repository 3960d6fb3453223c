package setup_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/cli"
	"safari/internal/command"
	"safari/tests/internal/harness"
)

// agrees says yes to every question, and returns the output.
func agrees(tool *harness.Tool) string {
	p := start(tool)
	_, err := p.terminal.WriteString(strings.Repeat("y\n", 20))
	require.NoError(tool.T, err)
	return p.ends(0)
}

func installs(tool *harness.Tool, host string) *harness.Tool {
	require.NoError(tool.T, os.Symlink("/bin/sh", filepath.Join(tool.Getenv("PATH"), host)))
	return tool
}

func inHome(tool *harness.Tool, name string) string { return filepath.Join(tool.Getenv("HOME"), name) }

func content(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// stamps has the time of each file in the home folder.
func stamps(tool *harness.Tool) map[string]int64 {
	found := map[string]int64{}
	require.NoError(tool.T, filepath.Walk(tool.Getenv("HOME"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			found[path] = info.ModTime().UnixNano()
		}
		return err
	}))
	return found
}

func TestANewUserOfEachHostNeedsSetupAlone(t *testing.T) {
	mac, simulated := simulatedMac(t)
	for host, files := range map[string][2]string{
		"claude": {".claude/skills/safari", ".claude/settings.json"},
		"codex":  {".agents/skills/safari", ".codex/rules/safari.rules"},
		"gemini": {".agents/skills/safari", ".gemini/policies/safari.toml"},
	} {
		tool := installs(simulated(newcomer(t)), host).Setenv("SHELL=/bin/zsh")
		require.NoError(t, os.Remove(filepath.Join(tool.Getenv("PATH"), "safari")), "as after go install")
		mac("user", "open", tool.Page(""))
		shown := agrees(tool)
		assert.Contains(t, shown, `"command":"`+tool.Binary+`"`)
		assert.FileExists(t, inHome(tool, files[1]))
		assert.Contains(t, shown, "is under ask")
		assert.Equal(t, "ask", tool.OK("doctor").Get("default"))
		assert.NoFileExists(t, filepath.Join(tool.Home, "rules.yaml"), "the default needs no file")
		skill := content(t, inHome(tool, files[0]+"/SKILL.md"))
		assert.Equal(t, host == "claude", regexp.MustCompile(`(?m)^(model|effort):`).MatchString(skill), host)
		folders, _ := filepath.Glob(inHome(tool, ".[cg]*"))
		assert.Len(t, folders, 1, "no other host's folder is made")

		agent := exec.Command("/bin/sh", "-ec", `. ~/.zprofile; safari open "$0"; safari read; safari quit`, tool.Page("<p>Working</p>"))
		agent.Env = tool.Env
		out, err := agent.CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Contains(t, string(out), "Working")

		before := stamps(tool)
		assert.NotContains(t, agrees(tool), "Add ", host)
		assert.Equal(t, before, stamps(tool), "a second run changes nothing")
	}
}

// disguises are ways to write an action that a shell reads as the action.
func disguises(name string) (lines []string) {
	words := strings.Fields(name)
	for i, word := range words {
		head, tail := word[:1], word[1:]
		for _, written := range []string{
			word, "'" + word + "'", `"` + word + `"`, `\` + word, head + `\` + tail, head + "''" + tail, head + `"` + tail + `"`, "$'" + word + "'",
			"''" + word, word + `""`, " " + word, "\t" + word, "\\\n" + word, head + "\\\n" + tail, "$NOTHING " + word, "${NOTHING}" + word,
			"${NOTHING:-" + word + "}", "{" + word + ",}", "$(echo " + word + ")", "`echo " + word + "`", "2>&1 " + word,
		} {
			changed := slices.Clone(words)
			changed[i] = written
			lines = append(lines, "safari "+strings.Join(changed, " ")+" x")
		}
	}
	for _, program := range []string{"'safari'", `\safari`, "A=1 safari", "command safari", "safari version; safari", "safari version && safari", "safari version\nsafari"} {
		lines = append(lines, program+" "+name+" x")
	}
	return append(lines, "safari "+strings.Join(words, "${IFS}")+"${IFS}x")
}

// checkRules takes a host's decision on one simple command. A line runs unasked if all of its commands may.
func checkRules(t *testing.T, allows func(command string) bool) {
	separator := regexp.MustCompile(`; | && |([^\\])\n`)
	unasked := func(line string) bool {
		return !slices.ContainsFunc(strings.Split(separator.ReplaceAllString(line, "$1\x00"), "\x00"), func(command string) bool { return !allows(command) })
	}
	for _, a := range cli.Actions() {
		if a.Kind != command.Guarded {
			assert.True(t, unasked("safari "+a.Name) && unasked("safari "+a.Name+" --json"), a.Name)
			continue
		}
		for _, line := range disguises(a.Name) {
			assert.False(t, unasked(line), line)
		}
	}
	for _, future := range []string{"future", "opened", "rules future", "dialog future", "network future", "map future", "recipe future"} {
		assert.False(t, unasked("safari "+future+" x"), future)
	}
}

func TestEachDisguiseIsTheActionToAShell(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "safari"), []byte("#!/bin/sh\n[ $1 = version ] || echo $#: $*"), 0o700))
	lines := disguises("rules set")
	out, err := exec.Command("bash", "-c", `PATH=$0; `+strings.Join(lines, "\n"), folder).CombinedOutput()
	require.NoError(t, err)
	assert.Equal(t, strings.Repeat("3: rules set x\n", len(lines)), string(out))
}

// The matcher follows https://code.claude.com/docs/en/permissions. It leaves out
// the ask rules, and so holds whatever the host makes of them.
func TestClaudeCodeAllowsNoGuardedActionInAnyQuoting(t *testing.T) {
	tool := newcomer(t)
	path := tool.File("settings.json", `{"permissions":{"allow":["Bash(safari *)","mcp__safari"],"ask":["Bash(safari submit*)"]}}`)
	tool = tool.Setenv("CLAUDE_CONFIG_DIR=" + filepath.Dir(path))
	assert.Regexp(t, `Bash\(safari \*\).*safari setup`, tool.OK("doctor").Text("warnings", 0))
	assert.Regexp(t, `These go.*Bash\(safari \*\)`, agrees(tool))
	assert.Nil(t, tool.OK("doctor").Get("warnings"))
	assert.FileExists(t, filepath.Join(filepath.Dir(path), "skills/safari/SKILL.md"))

	var settings struct{ Permissions struct{ Allow []string } }
	require.NoError(t, json.Unmarshal([]byte(content(t, path)), &settings))
	assert.NotContains(t, settings.Permissions.Allow, "mcp__safari")
	assert.NotContains(t, settings.Permissions.Allow, "mcp__safari__submit")
	var patterns []string
	for _, rule := range settings.Permissions.Allow {
		if pattern, ok := strings.CutPrefix(strings.TrimSuffix(rule, ")"), "Bash("); ok {
			patterns = append(patterns, strings.NewReplacer(` \*`, "( .*)?", `\*`, ".*").Replace(regexp.QuoteMeta(pattern)))
		}
	}
	checkRules(t, regexp.MustCompile(`(?s)^(\w+=\w+ |command )?(`+strings.Join(patterns, "|")+`)$`).MatchString)
}

// The matcher follows buildArgsPatterns in Gemini CLI's packages/core/src/policy/utils.ts, and leaves out the ask rules too.
func TestGeminiAllowsNoGuardedActionInAnyQuoting(t *testing.T) {
	tool := installs(newcomer(t), "gemini")
	agrees(tool)
	var patterns []string
	for rule := range strings.SplitSeq(content(t, inHome(tool, ".gemini/policies/safari.toml")), "[[rule]]") {
		if !strings.Contains(rule, `decision = "allow"`) {
			continue
		}
		if _, expression, ok := strings.Cut(rule, "commandRegex = "); ok {
			patterns = append(patterns, strings.Trim(expression, "'\n"))
		} else if _, array, ok := strings.Cut(rule, "commandPrefix = "); ok {
			var prefixes []string
			require.NoError(t, json.Unmarshal([]byte(array), &prefixes))
			patterns = append(patterns, "("+strings.Join(prefixes, "|")+`)([\s"]|\\")`)
		}
	}
	allowed := regexp.MustCompile(`"command":"(` + strings.Join(patterns, "|") + ")")
	checkRules(t, func(command string) bool {
		arguments, _ := json.Marshal(map[string]string{"command": command})
		return allowed.Match(arguments)
	})
}

// Codex undoes a shell's quoting before it applies its rules, and applies none to a script that is not plain.
func TestCodexItselfAcceptsItsRules(t *testing.T) {
	if testing.Short() {
		t.Skip("starts Codex once for each action")
	}
	programs, _ := filepath.Glob(filepath.Join(harness.Root(), "tests/node_modules/@openai/codex-*/vendor/*/bin/codex"))
	require.NotEmpty(t, programs, "run `make setup`")
	tool := newcomer(t)
	tool = tool.Setenv("CODEX_HOME=" + t.TempDir())
	agrees(tool)
	decision := func(words ...string) string {
		check := exec.Command(programs[0], append([]string{"execpolicy", "check", "--rules", filepath.Join(tool.Getenv("CODEX_HOME"), "rules/safari.rules"), "--"}, words...)...)
		check.Env = tool.Env
		out, err := check.Output()
		require.NoError(t, err)
		var answer struct{ Decision string }
		require.NoError(t, json.Unmarshal(out, &answer))
		return answer.Decision
	}
	for _, a := range cli.Actions() {
		want := map[bool]string{true: "prompt", false: "allow"}[a.Kind == command.Guarded]
		assert.Equal(t, want, decision(strings.Fields("safari "+a.Name+" --json")...), a.Name)
	}
	for _, words := range [][]string{{"safari", "future"}, {"safari", "rules", "future"}, {"safari", "'submit'"}, {"safari", "rules set"}, {"bash", "-lc", "safari ${A}submit"}} {
		assert.Empty(t, decision(words...), words)
	}
}
