package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestARefNeverActsOnAnotherRecord(t *testing.T) {
	const button = "<button onclick=log(1)>Delete</button>"
	for name, page := range map[string]struct{ html, change string }{
		"list row":       {"<ul><li><b id=n>Ann</b>" + button + "<li><b>Zoe</b><button>Delete</button></ul>", "n.textContent = 'Bob'"},
		"longer number":  {"<ul><li><b id=n>Invoice 1</b>" + button + "</ul>", "n.textContent = 'Invoice 12'"},
		"action cell":    {"<table><tr><td id=n>Ann<td><a href=#>Edit</a> " + button + "</table>", "n.textContent = 'Bob'"},
		"action list":    {"<table><tr><td id=n>Ann<td><ul><li><a href=#>Edit</a><li>" + button + "</ul></table>", "n.textContent = 'Bob'"},
		"div rows":       {"<div class=r><p id=n>Ann</p><div><a href=#>Edit</a>" + button + "</div></div><div class=r><p>Zoe</p><div></div></div>", "n.textContent = 'Bob'"},
		"lone card":      {"<div><p id=n>Ann</p><div><a href=#>Edit</a>" + button + "</div></div>", "n.textContent = 'Bob'"},
		"row of fields":  {"<table><tr><td><input id=n value=Ann readonly><td>" + button + "</table>", "n.value = 'Bob'"},
		"row key":        {"<ul><li id=n data-id=1>Draft " + button + "</ul>", "n.dataset.id = 2"},
		"detail heading": {"<h1>Mail</h1><h2 id=n>From Ann</h2><p>Hello</p>" + button, "n.textContent = 'From Bob'"},
		"new route":      {button, "history.pushState(0, '', '?id=2')"},
		"hash route":     {button, "location.hash = '/2'"},
		"new name":       {button, "document.querySelector('button').textContent = 'Delete all'"},
		"replaced":       {"<div id=n>" + button + "</div>", "n.innerHTML += ''"},
	} {
		t.Run(name, func(t *testing.T) {
			tool := harness.New(t)
			tool.Open(page.html)
			ref := tool.Ref(`button "Delete"`)
			tool.JS(page.change)
			tool.Fails(fault.Stale, "click", ref)
			tool.Expect("L", "[]")
			assert.NotEqual(t, ref, tool.Ref(`button "Delete`))
		})
	}
}

func TestARefOutlastsWhatDoesNotChangeItsMeaning(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<h1 id=top>Orders</h1><nav><a href=/home onclick="log('home'); return false">Home</a></nav><p id=o>0</p>
		<button onclick="o.textContent++">More</button>
		<ul id=u><li>Ann <button onclick=log('ann')>Open</button><li id=z>Zoe <button>Open</button></ul>`)
	more, open, home := tool.Ref(`button "More"`), tool.Ref(`button "Open"`), tool.Ref(`link "Home"`)
	tool.OK("click", more)
	tool.OK("click", more)
	tool.JS("u.prepend(z); u.lastChild.append(' (unsaved)'); location.hash = 'top'")
	tool.OK("click", open)
	assert.Equal(t, more, tool.Ref(`button "More"`))
	tool.JS("history.pushState(0, '', '/elsewhere')")
	tool.OK("click", home)
	tool.Expect("[o.textContent, L]", `["2", ["ann", "home"]]`)

	tool.Open(`<table><tr><td><input id=a value=Ann><td><button onclick=log(a.value)>Save</button></table>
		<div><h2>Basket</h2><p id=n>1 item</p><button onclick="n.textContent = parseInt(n.textContent) + 1 + ' item'">Add</button></div>`)
	save, add := tool.Ref(`button "Save"`), tool.Ref(`button "Add"`)
	tool.OK("fill", "#a", "Anna")
	for _, ref := range []string{save, add, add} {
		tool.OK("click", ref)
	}
	tool.Expect("[L, n.textContent]", `[["Anna"], "3 item"]`)
}

// siropkin/chrome-bridge#47: a re-render was blamed on a navigation.
func TestStaleRefsSayWhy(t *testing.T) {
	tool := harness.New(t)
	tool.Open("<div id=v><button onclick=log(1)>Save</button></div>")
	ref := tool.Ref(`button "Save"`)
	tool.JS("v.innerHTML += ''")
	assert.Contains(t, tool.Fails(fault.Stale, "click", ref).All(), "replaced")
	tool.OK("reload")
	tool.Snapshot()
	assert.Contains(t, tool.Fails(fault.Stale, "click", ref).All(), "page changed")
	tool.Expect("L", "[]")
}

func TestLocators(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<ul><li><a href=#1 onclick=log(1)>T-1 Printer</a><li><a href=#2 onclick=log(2)>T-22 <b>Mail</b> box</a></ul>
		<button onclick=log(3) data-testid=new>New "ticket" >> now</button><button hidden class=x>Twin</button>
		<button class=x onclick=log(4)>Twin</button><input type=button value=Print onclick=log(5)>
		<label>Name * <input id=a></label><label>Last name <input id=b placeholder=Family></label><p hidden>Secret door</p>`)
	for _, target := range []string{
		"role=link[name=/^t-1 /i]", "ul >> text=22 mail box", `role=button[name="New \"ticket\" >> now"]`, "testid=new",
		".x >> visible=true", "text=Twin", `text="Print"`,
	} {
		tool.OK("click", target)
	}
	tool.OK("fill", "label=name", "x")
	tool.OK("type", "placeholder=family", "y")
	tool.Expect("[L, a.value, b.value]", `[[1,2,3,3,4,4,5], "x", "y"]`)

	assert.Contains(t, tool.Fails(fault.Ambiguous, "click", "a").All(), "T-22 Mail box")
	assert.Contains(t, tool.Soon(fault.NotFound, "click", `role=button[name="Prnt"]`).All(), "Print")
	tool.Soon(fault.Hidden, "click", "text=Secret door")
	tool.Fails(fault.Usage, "click", "a[[")
	tool.Fails(fault.Usage, "click", "text=/(/")
	assert.EqualValues(t, 2, tool.OK("get", "count", ".x").Get("value"))
	assert.Equal(t, false, tool.OK("is", "visible", "#none").Get("value"))
}

// Epistates/MCPSafari#57: controls in web components were missing.
func TestShadowRootsAndFrames(t *testing.T) {
	tool := harness.New(t)
	inner := tool.Page("<div style=height:900px></div><button onclick=parent.log('frame')>In frame</button><input aria-label=Note>")
	foreign := harness.OtherSite(tool.Page("<p>Foreign words"))
	tool.Open(`<div id=h>Slotted</div><div id=c></div><iframe src="` + inner + `"></iframe><iframe title=Pay src="` + foreign + `"></iframe><script>
		const outer = h.attachShadow({mode: 'open'}); outer.innerHTML = '<div><slot></slot></div>';
		window.root = outer.firstChild.attachShadow({mode: 'open'});
		root.innerHTML = '<label>City <input></label><button onclick=log(1)><slot></slot></button>';
		c.attachShadow({mode: 'closed'}).innerHTML = '<button>Closed</button>'</script>`)
	assert.Equal(t, `- textbox "City"
- button "Slotted"
- iframe
  - button "In frame"
  - textbox "Note"
- iframe "Pay" [cross-origin]: `+foreign, withoutRefs(tool.Snapshot()))
	tool.OK("click", tool.Ref(`button "Slotted"`))
	tool.OK("click", "text=Slotted")
	tool.OK("click", "text=In frame")
	tool.OK("type", "label=City", "Oslo")
	tool.OK("type", "label=Note", "hi")
	tool.Expect("[L, root.querySelector('input').value, frames[0].document.querySelector('input').value]", `[[1,1,"frame"], "Oslo", "hi"]`)
}

func TestAClickThatEmptiesTheDocument(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<button onclick="document.open()">Wipe</button>`)
	assert.Contains(t, tool.OK("click", "button").Text("changes"), `- button "Wipe"`)
	tool.Expect("document.documentElement", `null`)
}

func TestPagesThatRedefineBuiltIns(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<form><input name=id><input name=parentNode><input name=children><input name=getAttribute><input name=firstChild>
		<input name=matches><input name=localName><input name=nodeType><input id=q name=tagName></form>
		<img name=body><img name=querySelectorAll><img name=title><img name=activeElement><img name=documentElement><img name=hidden>
		<button id=b onclick="this.textContent = 'Done'">Go</button><script>
		Array.prototype.toJSON = () => 'x'; Object.prototype.extra = 1; Array.from = () => [];
		window.Event = function () {}; window.WeakRef = null; window.Set = function () {}; window.Node = 1; Date.now = () => 0</script>`)
	assert.Contains(t, tool.Snapshot(), `button "Go"`)
	tool.OK("type", "#q", "x")
	tool.OK("fill", "[name=id]", "y")
	assert.Contains(t, tool.OK("click", "#b").Text("changes"), "Done")
	assert.Len(t, tool.OK("form", "discover").Get("fields"), 9)
	assert.Equal(t, "Test", tool.OK("get", "title").Get("value"))
	tool.Expect("[q.value, document.forms[0].id.value, frames.length]", `["x", "y", 0]`)

	tool.OK("open", tool.Serve("", "<title>x</title><button>Caf\xe9</button><input id=q>", "Content-Type", "text/html; charset=windows-1252"))
	assert.Contains(t, tool.Snapshot(), `button "Café"`)
	tool.OK("fill", "#q", "日本")
	tool.Expect("q.value", `"日本"`)
}
