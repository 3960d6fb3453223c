package jobs

import (
	"fmt"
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

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func serveTracker(tool *harness.Tool) {
	const form = `<form method=post action=/issues><label>Subject <input name=subject></label><button>Create</button></form>`
	tool.Serve("/issues/new", harness.Head+form)
	tool.Serve("/issues/7", harness.Head+"<h1>Created</h1>")
	tool.Handle("/issues", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("subject") == "Taken":
			_, _ = io.WriteString(w, harness.Head+"<p class=form-error>Subject has been taken</p>"+form)
		case r.Method == http.MethodPost:
			http.Redirect(w, r, "/issues/7", http.StatusSeeOther)
		case r.FormValue("page") == "":
			_, _ = io.WriteString(w, harness.Head+"<table class=issues><tr><th>Id<tr><td>1</table><a href=/issues.csv>CSV</a> "+nextLink(2))
		default:
			_, _ = io.WriteString(w, harness.Head+"<table class=issues><tr><th>Id<tr><td>2</table>")
		}
	})
	tool.Serve("/issues.csv", "Id\n1\n2\n", "Content-Type", "text/csv")
	tool.Serve("/receipt", harness.Head+"<h1>Receipt JR-7781</h1>")
	const order = `<p class=order><a href=/orders/%d>Tea</a> <b class=sum>9.50</b></p>`
	tool.Serve("/orders", harness.Head+fmt.Sprintf(order+`<button onclick="this.outerHTML = '`+order+`'">Load more</button>`, 1, 2))
}

func TestEachJobOfTheManualRuns(t *testing.T) {
	harness.NeedLinux(t)
	tool := harness.New(t)
	serveTracker(tool)
	manual, script := readFile(t, filepath.Join(harness.Root(), "references", "jobs.md")), ""
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		script += block[1]
	}
	tool.OK("rules", "set", "127.0.0.1", "ask") // as every site is in Safari
	defer tool.OK("rules", "remove", "127.0.0.1")
	folder := t.TempDir()
	shell := exec.CommandContext(t.Context(), "bash", "-euc", strings.NewReplacer("https://tracker.example", tool.Origin, "tracker.example", tool.Origin).Replace(script))
	shell.Dir, shell.Env = folder, tool.Setenv("PATH="+filepath.Dir(tool.Binary)+":"+os.Getenv("PATH")).Env
	out, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", out)

	assert.Equal(t, [][]string{{"Id"}, {"1"}, {"2"}}, readCSV(t, folder+"/issues.csv"))
	assert.JSONEq(t, fmt.Sprintf(`[{"total": "9.50", "link": "%s/orders/1"}, {"total": "9.50", "link": "%[1]s/orders/2"}]`, tool.Origin), readFile(t, folder+"/orders.json"))
	assert.Equal(t, "Receipt JR-7781", textOf(t, folder+"/receipt.pdf"))
	assert.Contains(t, readFile(t, folder+"/profile.md"), regexp.MustCompile("(?s)```\n(new-issue.*?)```").FindStringSubmatch(manual)[1])
	assert.Equal(t, []string{"subject=The+kettle+leaks", "subject=The+lid+rattles", "subject=The+tin+is+dented", "subject=The+label+is+smudged"}, tool.Posts())
	assert.Equal(t, "Id\n1\n2\n", readFile(t, folder+"/april.csv"))

	refused := tool.Fails(fault.Partial, "recipe", "run", "new-issue", "--each", tool.File("rows.csv", "subject\nTaken\nNever"))
	assert.Contains(t, refused.Text("error", "message"), "Subject has been taken")
	assert.Len(t, tool.Posts(), 5)
}
