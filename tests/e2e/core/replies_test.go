package core_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAPartOfAWordIsNotItsOpposite(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<button onclick="log('un')">Unsubscribe</button><p>Unpaid</p>`)
	tool.Soon(fault.NotFound, "click", "text=Subscribe")
	tool.Soon(fault.Assertion, "assert", "text=Paid")
	tool.Expect("L", `[]`)
	tool.OK("click", "text=subscr")
	tool.OK("click", "text=UNSUB")
	tool.Expect("L", `["un", "un"]`)
	assert.Contains(t, tool.OK("find", "Paid").Text("text"), "Unpaid")
}

func TestAPartialMatchIsNamed(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<button>Save a copy</button><label>Backup email <input id=a></label><label>Name: <input></label>`)
	assert.Equal(t, `"Save a copy"`, tool.OK("click", "text=Save").Text("matched"))
	assert.Equal(t, `"Backup email"`, tool.OK("fill", "label=Email", "x").Text("matched"))
	assert.Nil(t, tool.OK("fill", "label=name", "x").Get("matched"))
	filled := tool.Stdin(`[{"label": "Email", "value": "y"}, {"label": "Name", "value": "z"}]`).OK("form", "fill")
	assert.Equal(t, []any{`"Backup email"`, nil}, []any{filled.Get("fields", 0, "matched"), filled.Get("fields", 1, "matched")})
	tool.Expect("a.value", `"y"`)
}

func TestChangesTellOfANewOrderAndGiveNewRowsTheirRefs(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<table><tbody id=rows></table><button id=sort onclick="draw(shown.reverse())">Sort</button>
		<button id=drop onclick="draw(shown.slice(1))">Drop</button><button id=next onclick="draw(['Dee'])">Next</button><script>
		const draw = (names) => rows.innerHTML = (window.shown = names).map((name) =>
			"<tr><td>" + name + "<td><button onclick=log(this.parentNode.previousSibling.textContent)>Pay</button>").join("")
		draw(["Ann", "Bob", "Cy"])</script>`)
	assert.Equal(t, `~ order: "Cy" now comes before "Ann"`, tool.OK("click", "#sort").Text("changes"))
	assert.NotContains(t, tool.OK("click", "#drop").Text("changes"), "order")
	assert.Regexp(t, `\+ row: Dee\n\+ button "Pay" \[ref=e\d+\]`, tool.OK("click", "#next").Text("changes"))
}

func TestAFormsOwnEntriesDoNotMakeItsRefsStale(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<table><tr><td>Sizes <input><td><input><td><input></table>`)
	found := tool.OK("form", "discover")
	assert.Equal(t, "Sizes", found.Text("fields", 0, "label"))
	spec := "["
	for i, end := range []string{",", ",", "]"} {
		spec += `{"selector": "` + found.Text("fields", i, "selector") + `", "value": "7"}` + end
	}
	require.Contains(t, spec, "@e")
	tool.Stdin(spec).OK("form", "fill")
	tool.Expect(`[...document.querySelectorAll("input")].map((input) => input.value)`, `["7", "7", "7"]`)
}

func TestSubmitSaysHowThePageAnswered(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<form onsubmit="log('asked'); return false"><button>Go</button></form>`)
	assert.Contains(t, tool.Fails(fault.NotVerified, "submit", "button").All(), "nothing was submitted or changed")
	tool.Expect("L", `["asked"]`)
	refusal := tool.Page(`<p role=alert>Wrong password</p><p role=alert hidden>Locked</p>`)
	tool.Open(`<form method=post action=` + refusal + `><button>Go</button></form>`)
	assert.Equal(t, "+ alert: Wrong password", tool.OK("submit", "button").Text("changes"))
}

func TestASecretStaysOutOfAddressesAndDialogs(t *testing.T) {
	const secret = "open sesame&77"
	tool := harness.New(t)
	received := make(chan string, 1)
	next := tool.Handle("", func(w http.ResponseWriter, r *http.Request) {
		received <- r.FormValue("u[word]")
		_, _ = io.WriteString(w, "<p>in")
	})
	tool.Open(`<form action=` + next + `><input name=who value=ada><input type=password name="u[word]" id=word></form>
		<button id=say onclick="alert('bad: ' + word.value)">Say</button>
		<button id=push onclick="history.pushState(0, '', '?w=' + encodeURIComponent(word.value))">Push</button>`)
	tool.Stdin(secret).OK("secret", "#word", "--secret-stdin", "--origin", tool.Origin)
	tool.Fails(fault.DialogOpen, "click", "#say")
	assert.Equal(t, "bad: [REDACTED]", tool.OK("dialog", "status").Text("text"))
	tool.OK("dialog", "dismiss")
	assert.NotContains(t, tool.OK("click", "#push").All(), "sesame")

	for _, args := range [][]string{{"submit", "#word"}, {"get", "url"}, {"tabs"}} {
		reply := tool.OK(args...).All()
		assert.NotContains(t, reply, "sesame")
		assert.Contains(t, reply, "who=ada")
	}
	assert.Equal(t, secret, <-received)
	assert.NotContains(t, tool.Stored(), "sesame")
}

func TestOneCommandCanFeedAnother(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=a>`)
	shell := *tool
	shell.Binary = "/bin/sh"
	reply := shell.Exec("-c", `(sleep 0.3; "$0" get title) | "$0" fill '#a' --stdin`, tool.Binary)
	require.Zero(t, reply.Exit, reply.All())
	tool.Expect("a.value", `"Test"`)
}

func TestUploadWarnsOfAKindThatTheInputDoesNotAskFor(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input type=file id=a accept=".PDF, image/*">`)
	assert.Contains(t, tool.OK("upload", "#a", tool.File("c.txt", "x")).Text("warnings", 0), ".PDF")
	tool.Expect("a.files[0].name", `"c.txt"`)
	for _, name := range []string{"c.pdf", "c.png"} {
		assert.Nil(t, tool.OK("upload", "#a", tool.File(name, "x")).Get("warnings"))
	}
}

func TestAFieldsCaptionIsNotTakenForItsSecret(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=txtPasswordText value=Password><input type=password id=pin value=Sunshine><p>Password help: Sunshine`)
	assert.Equal(t, "Password help: [REDACTED]", tool.OK("get", "text", "p").Text("value"))
}
