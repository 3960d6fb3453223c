package records_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const save = "<button type=button onclick=log(1)>Save</button>"

func TestOurOwnEditKeepsItsRefs(t *testing.T) {
	const other = "<li><b>Zoe</b><input value=z><i>Saved</i><button>Save</button></ul>"
	for name, page := range map[string]struct{ html, verb, value string }{
		"preview":     {`<ul><li><b id=n>Ann</b><input id=f oninput="n.textContent = value">` + save + other, "fill", "Anna"},
		"status":      {`<ul><li><b>Ann</b><input id=f oninput="n.textContent = 'Changed'"><i id=n>Saved</i>` + save + other, "type", "x"},
		"total":       {`<table><tr><td>Tea<td><input id=f value=1 oninput="n.textContent = '$' + 3 * value"><td id=n>$3<td>` + save + "</table>", "fill", "4"},
		"error goes":  {`<div class=f><label>Mail <input id=f oninput=n.remove()></label><p id=n>Required</p></div><div class=f><label>Name <input></label><p></p></div>` + save, "fill", "a@b.c"},
		"choice":      {`<ul><li><b>Ann</b><select id=f onchange="n.textContent = value"><option>Guest<option>Admin</select><i id=n>Guest</i>` + save + other, "select", "Admin"},
		"checkbox":    {`<ul><li><b>Ann</b><input id=f type=checkbox onchange="n.textContent = 'Done'"><i id=n>Open</i>` + save + other, "check", ""},
		"title":       {`<h1 id=n>Untitled</h1><form><input id=f oninput="n.textContent = value">` + save + "</form>", "fill", "Plans"},
		"autosave":    {`<p id=n>0 words</p><textarea id=f oninput="n.textContent = '2 words'; history.replaceState(0, '', '/drafts/7')"></textarea>` + save, "fill", "Dear Ann"},
		"flat fields": {`<div style="display:grid;grid-template-columns:1fr 1fr"><input id=f value=Ann>` + save + `<input value=Zoe><button>Save</button></div>`, "fill", "Anna"},
	} {
		t.Run(name, func(t *testing.T) {
			tool := harness.New(t)
			tool.Open(page.html)
			button, field := tool.Ref(`button "Save"`), tool.OK("query", "#f").Text("elements", 0, "ref")
			if page.value == "" {
				tool.OK(page.verb, field)
			} else {
				tool.OK(page.verb, field, page.value)
			}
			tool.OK("is", "enabled", field)
			tool.OK("click", button)
			tool.Expect("L", "[1]")
		})
	}
}

func TestARefMadeAfterOurEditHolds(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<ul><li><b>Ann</b><input id=f value=Draft><input value=Draft>` + save + "<li><b>Zoe</b><input><input><button>Save</button></ul>")
	tool.OK("query", "#f")
	tool.OK("fill", "#f", "Plans")
	tool.OK("click", tool.Ref(`button "Save"`))
	tool.Expect("L", "[1]")
}

func TestAnEditThatMovesRecordsEndsTheirRefs(t *testing.T) {
	const list = `<ul id=u><li><b></b><input type=%s oninput="P = %s; draw()"><button onclick=log(P[0])>Save</button><li><b></b><input><button>Save</button></ul>
		<script>var P = ['Ann', 'Bob']; function draw() { P.forEach((p, i) => u.children[i].firstChild.textContent = p) } draw()</script>`
	for name, page := range map[string]struct {
		html string
		edit []string
	}{
		"sorted":    {fmt.Sprintf(list, "text", "[P[1], value]"), []string{"fill", "li:first-child input", "Zed"}},
		"filtered":  {fmt.Sprintf(list, "checkbox", "[P[1], 'Cy']"), []string{"check", "li:first-child input"}},
		"next item": {fmt.Sprintf(list, "checkbox", "['Cy', P[1]]"), []string{"check", "li:first-child input"}},
		"searched": {`<input type=search oninput="n.textContent = value; history.replaceState(0, '', '?q=' + value)"><p id=n>Ann</p>` + save,
			[]string{"fill", "input", "Bob"}},
	} {
		t.Run(name, func(t *testing.T) {
			tool := harness.New(t)
			tool.Open(page.html)
			ref := tool.Ref(`button "Save"`)
			tool.OK(page.edit...)
			tool.Fails(fault.Stale, "click", ref)
			tool.Expect("L", "[]")
		})
	}
}

func TestWhatTellsARecord(t *testing.T) {
	const other = "<li>Zoe <button>Save</button></ul>"
	for name, page := range map[string]struct {
		html, change string
		lasts        bool
	}{
		"reused dialog": {"<dialog open><p id=n>Delete Ann?</p>" + save + "</dialog>", "n.textContent = 'Delete Bob?'", false},
		"countdown":     {"<dialog open><p id=n>Ends in 30 s</p>" + save + "</dialog>", "n.textContent = 'Ends in 29 s'", true},
		"hidden id":     {"<ul><li>Ann <input id=n type=hidden name=user_id value=1>" + save + other, "n.value = 2", false},
		"relative time": {"<ul><li>Ann <time id=n datetime=2027-01-01>now</time>" + save + other, "n.textContent = '1 minute ago'", true},
		"lazy picture":  {"<ul><li>Ann <img id=n data-src=/a.png>" + save + other, "n.src = n.dataset.src", true},
		"row's place":   {"<ul><li id=n data-index=0 aria-posinset=1>Ann " + save + other, "n.dataset.index = n.ariaPosInSet = 2", true},
		"next flat row": {`<div style="display:grid;grid-template-columns:1fr 1fr"><b>Ann</b>` + save + "<b id=n>Bob</b><button>Save</button></div>", "n.textContent = 'Cy'", true},
		"outer record":  {"<table><tr><td id=n>Ann<td><ul><li>Admin " + save + "<li>Guest <button>Save</button></ul></table>", "n.textContent = 'Bob'", false},
		"inner sibling": {"<table><tr><td>Ann<td><ul><li>Admin " + save + "<li id=n>Guest <button>Save</button></ul></table>", "n.remove()", true},
		"shadow rows": {`<x-row></x-row><x-row></x-row><script>var rows = [...document.querySelectorAll('x-row')].map((row) => row.attachShadow({mode: 'open'}));
			rows.forEach((root, i) => root.innerHTML = '<b>Ann ' + i + '</b>` + save + `')</script>`, "rows[0].firstChild.textContent = 'Bob'", false},
	} {
		tool := harness.New(t)
		tool.Open(page.html)
		ref := tool.Ref(`button "Save"`)
		tool.JS(page.change)
		assert.Equal(t, page.lasts, tool.Run("click", ref).Exit == 0, name)
	}
}

func TestWhatEndsAView(t *testing.T) {
	for change, lasts := range map[string]bool{
		"history.replaceState(0, '', '?draft=7')":                                true,
		"history.replaceState(0, '', '/drafts/7'); s.textContent = 'Saved 9:41'": true,
		"history.replaceState(0, '', '?id=18'); n.textContent = 'Invoice 18'":    false,
		"history.replaceState(0, '', '?id=18'); f.value = 'Bob'":                 false,
		"history.pushState(0, '', '?id=18')":                                     false,
		"h.textContent = 'Bob'":                                                  false,
		"h.textContent = 'Ann (2)'":                                              true,
	} {
		tool := harness.New(t)
		tool.Open(`<h1 id=h>Ann (3)</h1><p id=n>Invoice 17</p><input id=f value=Ann><p id=s>Saving…</p><ul><li>Admin ` + save + "</ul>")
		ref := tool.Ref(`button "Save"`)
		tool.JS(change)
		assert.Equal(t, lasts, tool.Run("click", ref).Exit == 0, change)
	}
}

const redrawn = `<ul id=u></ul><script>function draw(...rows) {
	u.innerHTML = rows.map((row) => '<li>' + row + ' <button onclick="log(this.parentNode.firstChild.data.trim())">Edit</button>').join('') }</script>`

func TestAStaleRefOffersOnlyItsOneLookAlike(t *testing.T) {
	tool := harness.New(t)
	tool.Open(redrawn)
	offered := func(before, change string) []string {
		tool.JS("draw(" + before + ")")
		ref := tool.Ref(`button "Edit"`)
		tool.JS(change)
		return regexp.MustCompile(`ref=(e\d+)`).FindStringSubmatch(tool.Fails(fault.Stale, "click", ref).All())
	}
	assert.Empty(t, offered("'Ann', 'Bob'", "draw('Bob')"))
	assert.Empty(t, offered("'Ann', 'Bob'", "draw('Ann', 'Ann')"))
	assert.Empty(t, offered("'Ann', 'Ann'", "u.firstChild.remove()"))
	for _, change := range []string{"draw('Cy', 'Ann')", "u.children[0].firstChild.data = 'Bob '; u.children[1].firstChild.data = 'Ann '"} {
		match := offered("'Ann', 'Bob'", change)
		require.NotEmpty(t, match, change)
		tool.OK("click", match[1])
	}
	tool.Expect("L", `["Ann", "Ann"]`)
}

func TestAStaleRefIsNotGone(t *testing.T) {
	tool := harness.New(t)
	tool.Open(redrawn)
	for change, gone := range map[string]bool{
		"u.firstChild.firstChild.data = 'a.pdf 2% '": false,
		"draw('a.pdf 2%', 'b.pdf 1%')":               false,
		"history.pushState(0, '', '?next')":          false,
		"draw('b.pdf 2%')":                           true,
		"u.firstChild.hidden = true":                 true,
	} {
		tool.JS("draw('a.pdf 1%', 'b.pdf 1%')")
		ref := tool.Ref(`button "Edit"`)
		tool.JS(change)
		reply := tool.Run("wait", ref, "--gone", "--timeout", "1ms")
		assert.Equal(t, gone, reply.Exit == 0, "%s: %s", change, reply.All())
		assert.Equal(t, !gone, strings.Contains(reply.All(), "still there"), change)
	}
	tool.Fails(fault.Stale, "wait", "e999999999", "--gone")
}
