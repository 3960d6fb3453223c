package rules_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// withAndWithoutNavigationAPI matters wherever a load is judged. Each engine has its own order of events.
func withAndWithoutNavigationAPI(t *testing.T, test func(*testing.T, *harness.Tool)) {
	for _, browser := range []string{harness.Browser(), harness.NavigationAPI, "chromium"} {
		t.Run(browser, func(t *testing.T) { test(t, harness.Shared(t, browser)) })
	}
}

func TestASearchGoesWithoutItsTokenAndABulkActionDoesNot(t *testing.T) {
	withAndWithoutNavigationAPI(t, func(t *testing.T, tool *harness.Tool) {
		queries := make(chan string, 20)
		list := tool.Handle("/list", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery != "" {
				queries <- r.URL.RawQuery
			}
			_, _ = fmt.Fprint(w, harness.Head+`<form><input id=s name=s type=search><button id=Search>Search posts</button><input type=hidden name=_wpnonce value=5f2a9c1d7e>
				<select id=m name=action><option value=-1>Bulk actions<option value=x>Move to Trash<option value=y>Feature</select><button id=Apply>Apply</button><input id=Box type=checkbox name=post value=7></form>
				<form><select id=n name=n><option>Keep<option>Delete</select><button id=Go>Go</button></form><form><button id=Save name=a>Save</button></form>
				<form><select name=type><option>Refund</select><input name=q type=search><button id=Filter>Search</button></form>
				<form><input type=password name=p value=hunter22><button id=Enter>Continue</button></form>`)
		})
		under(t, tool, "read")
		open, enter := []string{"open", list}, []string{"press", "Enter", "--target", "#s"}
		for _, job := range []struct {
			steps [][]string
			query string
		}{
			{[][]string{{"fill", "#s", "rent"}, enter}, "s=rent&action=-1"},
			{[][]string{click("Search")}, "s=&action=-1"},
			{[][]string{click("Go")}, "n=Keep"},
			{[][]string{click("Filter")}, "type=Refund&q="},
			{[][]string{{"check", "#Box"}, enter}, ""},
			{[][]string{{"select", "#m", "Move to Trash"}, enter}, ""},
			{[][]string{{"select", "#m", "Feature"}, click("Search")}, ""},
			{[][]string{click("Apply")}, ""},
			{[][]string{{"select", "#n", "Delete"}, click("Go")}, ""},
			{[][]string{click("Save")}, ""},
			{[][]string{click("Enter")}, ""},
		} {
			replies := steps(tool, append([][]string{open}, job.steps...)...)
			if last := replies[len(replies)-1]; job.query == "" {
				assert.Equal(t, "denied", code(last), "%s: %s", job.steps, last.Stdout)
			} else if assert.Equal(t, true, last.Get("navigated"), last.Stdout) {
				assert.Equal(t, job.query, <-queries)
			}
			require.Empty(t, queries, job.steps)
		}
		tool.Fails(fault.Guarded, "dblclick", "#Search")
	})
}

func TestAFormGoesOnceHoweverItIsLetOut(t *testing.T) {
	withAndWithoutNavigationAPI(t, func(t *testing.T, tool *harness.Tool) {
		tool.Handle("/pay", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		tool.Serve("/export", "a,b\n", "Content-Type", "text/csv")
		under(t, tool, "ask")
		tool.Open(`<iframe name=sink></iframe><form id=f method=post action=/pay target=sink><label>Amount <input id=a name=f1 value=100></label><button id=Pay>Pay</button></form>
			<form method=post action=/pay><button id=Here>Pay here</button></form>
			<form method=post action=/export><button id=Export name=month value=3>Export</button></form>
			<script>const submit = HTMLFormElement.prototype.submit</script>` + button("Saved", "submit.call(f)"))
		quickly := []string{"--timeout", "1s"}
		held := tool.Fails(fault.Held, "press", "Enter", "--target", "#a")
		assert.Equal(t, []any{here + `: "Pay" with Amount: 100 (POST /pay)`, "pay"}, []any{held.Get("held", 0, "summary"), held.Get("held", 0, "risk")})
		tool.Fails(fault.Stale, "send", held.Text("held", 0, "id"), "--expect", "something else")
		require.Empty(t, tool.Posts())
		for i, approved := range [][]string{{"send", held.Text("held", 0, "id")}, {"submit", "#Pay"}, {"submit", "#Saved"}, {"submit", "#Here"}} {
			tool.OK(append(approved, quickly...)...)
			require.Eventually(t, func() bool { return len(tool.Posts()) > i }, harness.Patience, pollPause)
			assert.Empty(t, tool.OK("held").Get("held"), approved)
			assert.Len(t, tool.Posts(), i+1, approved)
		}

		path := filepath.Join(t.TempDir(), "march.csv")
		tool.OK("send", tool.Fails(fault.Held, click("Export")...).Text("held", 0, "id"), "--download", path)
		assert.FileExists(t, path)
		assert.Equal(t, []string{"month=3"}, tool.Posts()[4:])
	})
}

func TestTheStepThatLeadsToSubmitSaysWhatItWouldSend(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	const summary = here + `: "Pay" with Amount: 100 (POST /w)`
	tool.Open(`<form id=f method=post action=/w><label>Amount <input id=a name=f1 value=100></label><button id=Pay>Pay</button></form>` + button("Send", "f.submit()"))
	assert.Contains(t, tool.Fails(fault.Guarded, click("Pay")...).Text("error", "next"), " --expect '"+summary+"'`")
	scripted := tool.Fails(fault.Guarded, click("Send")...)
	assert.Equal(t, "none", scripted.Text("effect"))
	assert.Regexp(t, `safari submit @e\d+ --expect '`+here+`: "Send"'`, scripted.Text("error", "next"))
	tool.OK("fill", "#a", "900")
	tool.Fails(fault.Stale, "submit", "#Pay", "--expect", summary)
	require.Empty(t, server.all())
	tool.OK("fill", "#a", "100")
	tool.OK("submit", "#a", "--expect", summary)
	assert.Len(t, server.all(), 1)
}

func TestAcceptingADialogQuotesIt(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(post + button("Tidy", "confirm('Delete issue 119?') ? post('yes') : post('no')"))
	grant(t, tool)
	tool.Fails(fault.DialogOpen, click("Tidy")...)
	summary := tool.OK("dialog", "status").Text("summary")
	assert.Equal(t, here+`: OK to "Delete issue 119?"`, summary)
	tool.Fails(fault.Stale, "dialog", "accept", "--expect", "Delete issue 118?")
	tool.OK("dialog", "accept", "--expect", summary)
	tool.Fails(fault.DialogOpen, click("Tidy")...)
	tool.OK("dialog", "dismiss")
	server.await(t, 2)
	assert.Equal(t, []string{"yes", "no"}, server.ways())
}

// The table is that of the unit test in internal/rules, which matches for `open`.
func TestThePageMatchesPassesAsGoDoes(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(harness.Root(), "internal/rules/testdata/passes.json"))
	require.NoError(t, err)
	var table struct {
		Passes    []string
		Addresses map[string]string
	}
	require.NoError(t, json.Unmarshal(data, &table))
	tool := harness.New(t)
	passes, _ := json.Marshal(table.Passes)
	setRules(t, tool, fmt.Sprintf("sites: {%s: {level: read, pass: %s}}", here, passes))
	var page string
	var clicks [][]string
	var wanted []string
	for address, pass := range table.Addresses {
		name := fmt.Sprint("b", len(clicks))
		page, clicks, wanted = page+button(name, "fetch('"+address+"')"), append(clicks, click(name)), append(wanted, pass)
	}
	tool.Open(page)
	for i, reply := range steps(tool, clicks...) {
		if assert.Equal(t, wanted[i] != "", code(reply) == "denied", reply.Stdout); wanted[i] != "" {
			assert.Contains(t, reply.Text("error", "next"), "--pass '"+wanted[i]+"'`")
		}
	}
}

func TestAHeldFormsFrameWaitsForItsAnswer(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(`<form id=f method=post action=/w target=save></form>` + button("Send", `window.frame = document.createElement('iframe');
		Object.assign(frame, {name: 'save', src: '`+tool.Page("Blank")+`', onload: () => { log(frame.contentDocument.body.textContent); frame.remove() }});
		document.body.append(frame); f.submit()`))
	held := tool.Fails(fault.Held, click("Send")...)
	tool.OK("wait", "--text", "Blank")
	tool.OK("send", held.Text("held", 0, "id"))
	server.await(t, 1)
	tool.OK("wait", "iframe", "--gone")
	tool.Expect("L", `["Receipt"]`)
}

func TestAFormThatAnswersASentWriteIsHeldInItsTurn(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(post + `<form id=f method=post action=/w?way=redirect></form>` + button("Comment", "post('comment').then(() => f.submit())"))
	sent := tool.Fails(fault.Held, "send", tool.Fails(fault.Held, click("Comment")...).Text("held", 0, "id"))
	assert.Contains(t, sent.Text("held", 0, "url"), "way=redirect")
	assert.Equal(t, []string{"comment"}, server.ways())
}
