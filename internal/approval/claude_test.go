package approval

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/host"
)

var policy = Policy{Ordinary: []string{"open"}, Guarded: []string{"dialog accept"}, GuardedTools: []string{"dialog_accept"}}

// saved makes the text the user's settings.
func saved(t *testing.T, text string) string {
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	require.NoError(t, os.WriteFile(SettingsPath(), []byte(text), 0o600))
	return SettingsPath()
}

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestTheSettingsKeepEverythingElseAndACopy(t *testing.T) {
	const ask = `"ask":["Bash(safari dialog accept*)","mcp__safari__dialog_accept"]`
	const ours = `"allow":["Bash(safari open *)"],` + ask
	squash := strings.NewReplacer(" ", "", "\n", "", "\t", "").Replace
	for before, want := range map[string]string{
		"":                               `{"permissions":{` + ours + `}}`,
		"\ufeff{\r\n}\r\n":               `{"permissions":{` + ours + `}}`,
		`{"permissions":null}`:           `{"permissions":{` + ours + `}}`,
		`{"permissions":{"allow":null}}`: `{"permissions":{` + ours + `}}`,
		`{"Permissions":{` + ours + `}}`: `{"Permissions":{` + ours + `},"permissions":{` + ours + `}}`,
		`{"z":12345678901234567890,"permissions":{"deny":["x"],"ask":["mcp__safari__dialog_accept"],"allow":["Bash(a && b)"]},"a":"é<"}`: `{"z":12345678901234567890,
			"permissions":{"deny":["x"],"ask":["mcp__safari__dialog_accept","Bash(safari dialog accept*)"],
			"allow":["Bash(a && b)","Bash(safari open *)"]},"a":"é<"}`,
		// Broad rules for our command go, and the user's rule for every command stays.
		`{"permissions":{"allow":["Bash(safari *)","mcp__safari","Bash(safari:*)","Bash(safari dialog *)","Bash(*)","Bash(safari-other *)"],` + ask + `}}`: `{
			"permissions":{"allow":["Bash(*)","Bash(safari-other *)","Bash(safari open *)"],` + ask + `}}`,
		`{"permissions":{"allow":["Bash(safari open *)","Bash(safari*)"],` + ask + `}}`: `{"permissions":{` + ours + `}}`,
	} {
		path := saved(t, before)
		backup, err := policy.claudeEdit().Apply()
		require.NoError(t, err, before)
		assert.Equal(t, squash(want), squash(content(t, path)))
		assert.Equal(t, before, content(t, backup))

		backup, err = policy.claudeEdit().Apply()
		require.NoError(t, err)
		assert.Empty(t, backup, "a second time has nothing to write")
	}
}

func TestAFileThatIsNotUnderstoodIsLeftAlone(t *testing.T) {
	for before, cause := range map[string]string{
		"{\n// mine\n}":                          "line 2",
		`{"a":`:                                  "line 1",
		`[]`:                                     "not a JSON object",
		`{"permissions":[]}`:                     `"permissions" is not`,
		`{"permissions":{"ask":"Bash"}}`:         `"permissions" is not`,
		`{"permissions":{},"permissions":{}}`:    "twice",
		`{"permissions":{"ask":[],"ask":["x"]}}`: "twice",
		"\xff{}":                                 "UTF-8",
		strings.Repeat(" ", maxFileBytes+1):      "limit",
	} {
		path := saved(t, before)
		_, err := policy.claudeEdit().Apply()
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, before, content(t, path))
		assert.NoFileExists(t, path+".backup")
	}
}

func TestAnEditFollowsALinkAndKeepsEveryCopy(t *testing.T) {
	target, folder := saved(t, `{"a":1}`), t.TempDir()
	require.NoError(t, os.Symlink(target, filepath.Join(folder, "settings.json")))
	t.Setenv("CLAUDE_CONFIG_DIR", folder)
	first, err := policy.claudeEdit().Apply()
	require.NoError(t, err)
	second, err := SandboxEdit().Apply()
	require.NoError(t, err)
	assert.Equal(t, `{"a":1}`, content(t, first))
	assert.Contains(t, content(t, second), "dialog accept")
	assert.Regexp(t, `"sandbox": {\s+"excludedCommands": \[\s+"safari \*"`, content(t, target))
}

func TestOurOwnFileIsNotReplacedOverARuleThatForbids(t *testing.T) {
	_, _, err := wholeFile(host.Host{}, "safari.rules", "ours").Rewrite(`prefix_rule(pattern=["safari", "eval"], decision="forbidden")`)
	assert.ErrorContains(t, err, "would be lost")
}
