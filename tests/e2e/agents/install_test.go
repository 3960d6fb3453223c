package agents

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	manual "safari"
	"safari/internal/cli"
	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestSkillInstall(t *testing.T) {
	home := t.TempDir()
	tool := harness.Fresh(t, harness.Browser()).Setenv("HOME=" + home)
	folder := filepath.Join(home, ".claude/skills/safari")
	tool.OK("skill", "install")
	references, err := fs.Glob(manual.Files, "references/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, references)
	unlinked := regexp.MustCompile(`\]\([^)]*\)|[\[\]]`)
	for _, name := range append(references, "SKILL.md") {
		if regexp.MustCompile("architecture|measurements|verification").MatchString(name) {
			assert.NoFileExists(t, filepath.Join(folder, name), "it is for contributors")
			continue
		}
		want, _ := os.ReadFile(filepath.Join(harness.Root(), name))
		got, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		assert.Equal(t, unlinked.ReplaceAllString(string(want), ""), unlinked.ReplaceAllString(string(got), ""))
	}
	assert.Equal(t, "none", tool.OK("skill", "install").Get("effect"))

	skill := filepath.Join(folder, "SKILL.md")
	require.NoError(t, os.WriteFile(skill, []byte("mine"), 0o600))
	tool.Fails(fault.CannotWrite, "skill", "install", "--dir", folder)
	assert.FileExists(t, tool.OK("skill", "install", "--force", "--model", "inherit").Text("saved", 0))
	text, _ := os.ReadFile(skill)
	assert.Contains(t, string(text), "\nmodel: inherit\n")

	tool.Fails(fault.BadPath, "skill", "install", "--dir", "~/.ssh")
	tool.Fails(fault.Usage, "skill", "install", "--host", "codex", "--model", "inherit")
}

// Each script takes the completion's file and a command line, and prints the offers.
var completers = map[string]string{
	"bash": `source "$0"; read -ra COMP_WORDS <<< "$1"; [[ $1 == *' ' ]] && COMP_WORDS+=(''); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_safari; echo "${COMPREPLY[@]}"`,
	// Outside the line editor there is no compadd, so this one stands in.
	"zsh": `compdef() { : }; _files() { : }; compadd() { shift; echo ${(M)@:#${words[CURRENT]}*} }
		source "$0"; words=("${(@s: :)1}"); CURRENT=$#words; _safari`,
	"fish": `source $argv[1]; complete -C "$argv[2]"`,
}

func TestCompletionInEachShell(t *testing.T) {
	for shell, completer := range completers {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil && shell != "bash" {
				t.Skip(shell, "is not installed")
			}
			tool := harness.Fresh(t, harness.Browser())
			script := tool.File("completion", tool.Exec("completion", shell).Stdout)
			offers := func(line string) []string {
				command := exec.Command(shell, "-c", completer, script, "safari "+line)
				command.Dir, command.Env = t.TempDir(), tool.Setenv("HOME="+t.TempDir()).Env
				out, err := command.CombinedOutput()
				require.NoError(t, err, "%s", out)
				return strings.Fields(string(out))
			}
			first := offers("")
			for _, a := range cli.Actions() {
				assert.Contains(t, first, strings.Fields(a.Name)[0])
			}
			for line, want := range map[string][]string{
				"netw": {"network"}, "network st": {"start", "stop"}, "get ti": {"title"}, "help snap": {"snapshot"},
				"batch --ke": {"--keep-going"}, "tabs --js": {"--json"}, "tabs --ke": nil, "click ": nil,
				"network route x --action ": {"allow", "block", "fulfill"}, "network route x --action block --dr": {"--dry-run"},
			} {
				assert.ElementsMatch(t, want, offers(line), line)
			}
		})
	}
}
