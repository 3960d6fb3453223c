package jobs

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const (
	signIn = `<form method=post action=/login><label>User <input name=u></label><label>Password <input type=password name=p></label><button>Sign in</button></form>`
	entry  = `<label>Full name <input id=n></label><label><input type=checkbox id=v> Member</label><label>Team <select id=s><option>Red<option>Blue</select></label>
		<button onclick="n.value.length > 1 && fetch('/add', {method: 'POST', body: [n.value, v.checked, s.value]})">Add</button>`
)

// saveDraft ends the recording, and saves it in place of any profile.
func saveDraft(tool *harness.Tool) string {
	draft := tool.OK("recipe", "draft")
	tool.Stdin(draft.Text("text")).OK("map", "save", draft.Text("save_as"))
	return draft.Text("text")
}

func TestARecordedJobRunsForEachRowOnOneApproval(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		var signedOut atomic.Bool
		tool.Handle("/add", func(w http.ResponseWriter, r *http.Request) {
			switch body, _ := io.ReadAll(r.Body); {
			case strings.HasPrefix(string(body), "Bad"):
				w.WriteHeader(http.StatusUnprocessableEntity)
			case strings.HasPrefix(string(body), "Last"):
				signedOut.Store(true)
			}
		})
		tool.OK("open", tool.Handle("/members", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, harness.Head+map[bool]string{false: entry, true: signIn}[signedOut.Load()])
		}))
		tool.OK("rules", "set", "127.0.0.1", "ask")
		defer tool.OK("rules", "remove", "127.0.0.1")
		tool.OK("recipe", "record", "add")
		tool.OK("fill", tool.Ref(`"Full name"`), "typed-canary")
		tool.OK("form", "fill", `[{"label": "Member", "value": true}, {"label": "Team", "value": "Blue"}]`)
		tool.OK("cancel", tool.Fails(fault.Held, "click", "text=Add").Text("held", 0, "id"))
		tool.OK("send", tool.Fails(fault.Held, "click", tool.Ref(`"Add"`)).Text("held", 0, "id"))
		assert.NotContains(t, tool.Stored(), "typed-canary")
		assert.Equal(t, 1, strings.Count(saveDraft(tool), "click:"))

		rows := tool.File("rows.csv", "Full Name;Age\nBob;3\nX;4\nBad;5\nLast;6\nDi;7\n")
		shown := tool.OK("recipe", "show", "add", "--each", rows)
		assert.Equal(t, 5.0, shown.Get("rows"))
		assert.Contains(t, shown.Text("warnings", 0), "Age")
		run := func(from, message, next string) {
			reply := tool.Fails(fault.Partial, "recipe", "run", "add", "--each", rows, "--from-row", from, "--fast", "--approve", shown.Text("approval"))
			assert.Regexp(t, message, reply.Text("error", "message"))
			assert.Regexp(t, next, reply.Text("error", "next"))
		}
		run("1", "row 1 is done; row 2 .* was not sent", "--from-row 2")
		run("3", "no row is done; row 3 .* may have been sent.* 422", "--from-row 4")
		run("4", "row 4 is done; row 5 .* auth_wall, and was not sent", "handoff.*--from-row 5")
		assert.Contains(t, tool.Fails(fault.AuthWall, "recipe", "run", "add", "Di").Text("error", "next"), "handoff")
		assert.Equal(t, []string{"typed-canary,true,Blue", "Bob,true,Blue", "Bad,true,Blue", "Last,true,Blue"}, tool.Posts())
	})
}

func TestWhatARecordingCannotHold(t *testing.T) {
	tool := harness.New(t)
	tool.Serve("/login", harness.Head+`<ul><li><button>Go</button><li><button>Go</button></ul>`)
	tool.OK("open", tool.Serve("/start", harness.Head+signIn))
	tool.OK("recipe", "record", "job")
	tool.OK("fill", "label=User", "ada")
	assert.Contains(t, tool.Stdin("CANARY-pass").OK("secret", "label=Password", "--secret-stdin", "--origin", tool.Origin, "--submit").All(), "never recorded")
	assert.Contains(t, tool.OK("click", tool.Ref(`"Go"`)).Text("warnings", 0), "no durable locator")
	draft := saveDraft(tool)
	assert.Contains(t, draft, "job():\n  - navigate: /login\n  - todo: click")
	assert.NotRegexp(t, "CANARY|ada", draft)
	assert.Contains(t, tool.Fails(fault.Usage, "recipe", "run", "job").All(), "todo")
}

func TestARecipeFindsWhatWasTypedAndSavesFiles(t *testing.T) {
	tool := harness.New(t)
	tool.Handle("/file", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		_, _ = io.WriteString(w, r.FormValue("of"))
	})
	tool.OK("open", tool.Page(`<input placeholder=Customer onkeydown="if (event.key == 'Enter') o.innerHTML = '<a href=/file?of=' + value + '>Statement of ' + value + '</a>'">
		<p id=o></p><a href=/file?of=all>Statement of all</a><table><tr><th>A<tr><td>1</table>`)+"?token=CANARY-0a1b2c3d4e5f&view=wide")
	const old = "---\nsite: 127.0.0.1\n---\n## Recipes\nother():\n  - return: url\n\n## Gotchas\n- Mine.\n"
	tool.Stdin(old).OK("map", "save", tool.Origin)
	folder := t.TempDir()
	tool.OK("recipe", "record", "statement")
	tool.OK("fill", tool.Ref("textbox"), "Juniper")
	tool.OK("press", "Enter")
	tool.OK("download", tool.Ref(`"Statement of Juniper"`), folder+"/first.csv")
	tool.OK("table", "table", "--out", folder+"/first.json")
	draft := saveDraft(tool)
	assert.NotRegexp(t, "(?i)juniper|first|CANARY", draft)
	assert.Regexp(t, `(?s)version: 2.*other\(\):.*statement\(customer, file, file-2\):.*view=wide.*- Mine\.`, draft)

	second := []string{"recipe", "run", "statement", "Oak", folder + "/second.csv", folder + "/second.json"}
	assert.Len(t, tool.OK(second...).Get("files"), 2)
	assert.Equal(t, "Oak", readFile(t, folder+"/second.csv"))
	assert.Equal(t, "none", tool.Fails(fault.BadPath, second...).Text("effect"))

	rows := tool.File("rows.csv", "customer,file,file-2\nElm,"+folder+"/a.csv,"+folder+"/a.json\nAsh,"+folder+"/a.csv,"+folder+"/b.json")
	assert.Contains(t, tool.Fails(fault.BadPath, "recipe", "run", "statement", "--each", rows).All(), "row 2")
	files, err := os.ReadDir(filepath.Clean(folder))
	require.NoError(t, err)
	assert.Len(t, files, 4)
}

func TestARowIsDoneOnlyOnceItIsSentAndTaken(t *testing.T) {
	const form = `<form method=post action=/add><label>Name <input name=t></label><button>Create</button></form>`
	const late = `<label>Name <input id=t></label><button onclick="fetch('/seen'); setTimeout(() => fetch('/add', {method: 'POST', body: new URLSearchParams({t: t.value})}), 1200)">Create</button>`
	for name, c := range map[string]struct{ page, refusal string }{
		"an error page": {form, "<h1>Internal Server Error</h1>"},
		"a message":     {form, "<p class=text-danger role=alert>That name is taken</p>" + form},
		"an alert":      {form, "<h1>Members</h1><p role=alert>Error: could not save</p>"},
		"a late write":  {late, ""},
	} {
		t.Run(name, func(t *testing.T) {
			tool := harness.Shared(t, harness.Hidden)
			tool.Handle("/add", func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.WriteString(w, harness.Head+map[bool]string{false: "Saved", true: c.refusal}[r.FormValue("t") == "Bad"])
			})
			tool.OK("rules", "set", "127.0.0.1", "ask")
			defer tool.OK("rules", "remove", "127.0.0.1")
			tool.Open(c.page)
			tool.OK("recipe", "record", "add")
			tool.OK("fill", "label=Name", "Ann")
			tool.OK("submit", "text=Create")
			assert.Contains(t, saveDraft(tool), "expect: write")
			reply := tool.Run("recipe", "run", "add", "--each", tool.File("rows.csv", "name\nBob\nBad\nDi"))
			if c.refusal == "" {
				assert.Equal(t, []string{"t=Ann", "t=Bob", "t=Bad", "t=Di"}, tool.Posts(), reply.All())
			} else {
				assert.Equal(t, []any{2.0, 3}, []any{reply.Get("failed_row"), len(tool.Posts())}, reply.All())
			}
		})
	}
}

func TestARowFailsOnARefusalThatThePageDoesNotMark(t *testing.T) {
	const field = `<label>Name <input id=t name=t></label><script>const add = path => fetch(path, {method: 'POST', body: new URLSearchParams({t: t.value})})</script>`
	for name, page := range map[string]string{
		"a form":           `<form method=post action=/add>` + field + `<button>Create</button></form>`,
		"a slow answer":    field + `<button onclick="add('/add?slow=1')">Create</button>`,
		"a second request": field + `<p id=o></p><button onclick="add('/check').then(() => { o.append('Saving…'); setTimeout(() => add('/add').then(() => o.replaceChildren()), 900) })">Create</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			tool := harness.Shared(t, harness.Hidden)
			home := tool.Page("Members")
			tool.Handle("/check", func(http.ResponseWriter, *http.Request) {})
			tool.Handle("/add", func(w http.ResponseWriter, r *http.Request) {
				if r.FormValue("t") != "Bad" {
					http.Redirect(w, r, home, http.StatusSeeOther)
					return
				}
				if r.FormValue("slow") != "" {
					time.Sleep(2500 * time.Millisecond)
				}
				http.Error(w, "Members", http.StatusUnprocessableEntity)
			})
			tool.OK("rules", "set", "127.0.0.1", "ask")
			defer tool.OK("rules", "remove", "127.0.0.1")
			tool.Open(page)
			tool.OK("recipe", "record", "add")
			tool.OK("fill", "label=Name", "Ann")
			tool.OK("submit", "text=Create")
			saveDraft(tool)
			reply := tool.Fails(fault.Partial, "recipe", "run", "add", "--each", tool.File("rows.csv", "name\nBob\nBad\nDi"))
			assert.Equal(t, 2.0, reply.Get("failed_row"), reply.All())
			assert.Contains(t, tool.Posts(), "t=Bob")
			assert.NotContains(t, tool.Posts(), "t=Di")
		})
	}
}

func TestEachRowStartsFromAFreshPage(t *testing.T) {
	tool := harness.Shared(t, harness.Hidden)
	tool.Handle("/add", func(http.ResponseWriter, *http.Request) {})
	tool.OK("open", tool.Page(`<label>Tag <input id=t></label><script>const tags = []</script>
		<button onclick="tags.push(t.value); fetch('/add', {method: 'POST', body: tags.join()})">Create</button>`)+"#/new")
	tool.OK("recipe", "record", "add")
	tool.OK("fill", "label=Tag", "red")
	tool.OK("submit", "text=Create")
	saveDraft(tool)
	tool.OK("recipe", "run", "add", "--each", tool.File("rows.csv", "tag\nblue\ngreen"))
	assert.Equal(t, []string{"red", "blue", "green"}, tool.Posts())
}

func TestAnAddressMadeOfTypedTextIsNotRecorded(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<label>Title <input></label>`)
	tool.OK("recipe", "record", "publish")
	tool.OK("fill", "label=Title", "Annabel Lee, divorce")
	assert.Contains(t, tool.OK("open", tool.Serve("/wiki/7-annabel-lee-divorce", "Page")).All(), "made from what was typed")
	assert.NotContains(t, tool.OK("recipe", "draft").All()+tool.Stored(), "annabel")
}
