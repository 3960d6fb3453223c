package rules_test

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/rules"
	"safari/tests/internal/harness"
)

// examples joins the manual page's blocks of one language.
func examples(t *testing.T, language string) (text string) {
	page, err := os.ReadFile(filepath.Join(harness.Root(), "references/rules.md"))
	require.NoError(t, err)
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(page, -1) {
		text += string(block[1])
	}
	return text
}

func TestTheBankStatementJobRuns(t *testing.T) {
	tool := harness.New(t)
	t.Cleanup(func() { resetRules(t, tool) })
	tool.Handle("/accounts", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, harness.Head+`<form><input name=q aria-label=Search></form>
			<button onclick="fetch('/pay', {method: 'POST', body: 'amount=500'})">Pay</button>
			<form method=post action=/export><button name=month value=11>Export</button></form>`)
		if r.FormValue("q") == "November" {
			_, _ = io.WriteString(w, `<a href=/statement>November statement</a>`)
		}
	})
	files := map[string]string{"statement.pdf": "%PDF-1.4 November", "november.csv": "date,amount\n"}
	tool.Serve("/statement", files["statement.pdf"], "Content-Type", "application/pdf")
	tool.Serve("/export", files["november.csv"], "Content-Type", "text/csv")

	script := strings.NewReplacer("https://bank.example", tool.Origin, "bank.example", "127.0.0.1").Replace(examples(t, "sh"))
	folder := t.TempDir()
	shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	shell.Dir, shell.Env = folder, tool.Setenv("PATH="+filepath.Dir(tool.Binary)+":"+os.Getenv("PATH")).Env
	out, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", out)

	assert.Equal(t, []string{"month=11"}, tool.Posts())
	assert.Regexp(t, `(?s)stopped with exit 28.*click button "Pay": refused\n  stopped POST \S+/pay`, string(out))
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}

	require.NoError(t, os.WriteFile(rules.Path(tool.Home), []byte(examples(t, "yaml")), 0o600))
	assert.Equal(t, "POST /api/search", tool.OK("rules").Text("sites", 1, "pass", 0))
}
