// Package manual_test does what the manual tells a user to do.
package manual_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/fixtures"
	"safari/internal/cli"
	"safari/internal/command"
	"safari/tests/internal/harness"
	"safari/tests/macsim/sim"
)

func TestMain(m *testing.M) { harness.Main(m) }

func document(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(harness.Root(), name))
	require.NoError(t, err)
	return string(data)
}

func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func run(t *testing.T, folder string, env []string, args ...string) string {
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Dir, command.Env = folder, env
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestEveryExampleInTheSkillRuns(t *testing.T) {
	skill := document(t, "SKILL.md")
	assert.Less(t, len(skill), 7000)
	blocks := captures("(?s)```sh\n(.*?)```", skill)
	require.Len(t, blocks, strings.Count(skill, "```")/2, "every example is one that runs")
	inline := captures("`(safari [^`A-Z]+)`", skill)
	require.NotEmpty(t, inline)

	tool, mac := harness.OnNewMac(t)
	require.NoError(t, sim.Dial(mac).Control([]string{"user", "open", tool.Page("The user's page")}, nil))
	tool.Serve("/", fixtures.Invoices)
	tool.Serve("/invoices.csv", "invoice,amount\n1042,845.50\n", "Content-Type", "text/csv")
	last := len(blocks) - 1 // it quits
	script := strings.Join(blocks[:last], "") + strings.Join(inline, "\n") + "\n" + blocks[last]
	env := tool.Setenv("PATH=" + filepath.Dir(tool.Binary) + ":" + os.Getenv("PATH")).Env
	folder := t.TempDir()
	out := run(t, folder, env, "bash", "-euo", "pipefail", "-c", strings.ReplaceAll(script, "https://billing.example", tool.Origin))

	assert.Contains(t, out, `"Send reminder" with Email: ap@northwind.example, Tone: Firm`)
	assert.Empty(t, tool.Posts())
	assert.True(t, strings.HasSuffix(out, "closed 1 tab\n"), out)
	assert.NotRegexp(t, "demo-token|stalled", out)
	assert.Contains(t, out, "1042,845.50")
	for _, name := range []string{"page.png", "rows.csv", "invoices.csv", "page.pdf"} {
		assert.FileExists(t, filepath.Join(folder, name))
	}
}

func TestTheReadmeShowsARealSession(t *testing.T) {
	const block = "(?s)```console\n(.*?)```"
	sessions := captures(block, document(t, "README.md"))
	require.Len(t, sessions, 1)
	assert.Equal(t, sessions, captures(block, document(t, "README_CN.md")))

	tool, _ := harness.OnNewMac(t)
	tool.Serve("/", fixtures.Invoices)
	tool.Serve("/remind", "<h1>Sent</h1>")
	session := strings.ReplaceAll(sessions[0], "http://localhost:8417", harness.OtherSite(tool.Origin))
	var seen strings.Builder
	for _, line := range captures(`(?m)^\$ safari (.*)$`, session) {
		command := tool.Command(t.Context(), strings.Fields(line)...)
		command.Stdout, command.Stderr = &seen, &seen
		fmt.Fprintln(&seen, "$ safari", line)
		_ = command.Run() // a failure shows in the output
	}
	const heldID = `(?m)^held: (\w+)`
	require.Len(t, captures(heldID, seen.String()), 1, seen.String())
	assert.Equal(t, strings.ReplaceAll(session, captures(heldID, session)[0], captures(heldID, seen.String())[0]), seen.String())
	assert.Empty(t, tool.Posts())

	approved, err := command.SplitWords(captures("`safari (send [^`]+)`", seen.String())[0])
	require.NoError(t, err)
	tool.OK(approved...)
	assert.Len(t, tool.Posts(), 1)
}

func TestTheManualStaysShort(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(harness.Root(), "references", "*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	words := len(strings.Fields(document(t, "README.md")))
	for _, page := range pages {
		if name := filepath.Base(page); name != "actions.md" { // it is generated
			words += len(strings.Fields(document(t, "references/"+name)))
		}
	}
	assert.LessOrEqual(t, words, 13_000)
}

func TestTheWorkflowRepeatsTheReadmesCommands(t *testing.T) {
	commands := captures(`(?m)^(safari [^#\n]*[^#\s])`, document(t, "README.md"))
	require.NotEmpty(t, commands)
	assert.Equal(t, commands, captures(`(?m)^ +(safari [^<\n]*[^<\s])`, document(t, ".github/workflows/safari.yml")))
}

func TestBothReadmesSayTheSame(t *testing.T) {
	// What is the same in any language: each row's width, code, links and figures.
	skeleton := func(name string) (rows []string) {
		text := document(t, name)
		for _, row := range captures(`(?m)^(\|.*)$`, text) {
			rows = append(rows, fmt.Sprint(strings.Count(row, "|"), captures("(`[^`]+`|\\]\\([^)]+|\\d+(?:\\.\\d+)?)", row)))
		}
		return append(rows, captures(`(?m)^((?:make|safari|go) [^#\n]*)`, text)...)
	}
	english := skeleton("README.md")
	require.Greater(t, len(english), 30)
	assert.Equal(t, english, skeleton("README_CN.md"))
}

func TestTheManualListsExactlyTheGuardedActions(t *testing.T) {
	var guarded []string
	for _, a := range cli.Actions() {
		if a.Kind == command.Guarded {
			guarded = append(guarded, a.Name)
		}
	}
	list := captures(`(?s)is \*guarded\*:\n\n(.*?)\n\n`, document(t, "references/safety.md"))
	require.Len(t, list, 1)
	assert.ElementsMatch(t, guarded, captures("`([^`]+)`", list[0]))
}

func TestAnInstalledBinaryNeedsNoOtherFile(t *testing.T) {
	harness.NeedLinux(t)
	dist, gobin := t.TempDir(), t.TempDir()
	run(t, harness.Root(), append(os.Environ(), "GOBIN="+gobin), "go", "install", "./cmd/safari")
	run(t, harness.Root(), nil, "scripts/dist.sh", dist, "linux/"+runtime.GOARCH)
	run(t, dist, nil, "sh", "-ec", "sha256sum -c SHA256SUMS; tar -xzf *.tar.gz --strip-components=1; rm -r references SKILL.md")
	t.Chdir(harness.Root()) // so that leaving it below is undone

	for _, folder := range []string{gobin, dist} {
		tool := harness.Fresh(t, "webkit")
		tool.Binary = filepath.Join(folder, "safari")
		require.NoError(t, os.Chdir(folder))
		tool.OK("open", tool.Serve("/", fixtures.Invoices))
		tool.OK("click", tool.Ref(`button "Remind"`))
		tool.Expect("document.forms[0].invoice.value", `"1041"`)
		tool.OK("skill", "install", "--dir", "skill")
		assert.FileExists(t, "skill/references/safety.md")
		require.NoError(t, os.Chdir(harness.Root()))
	}
}
