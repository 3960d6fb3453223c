package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// vercel-labs/agent-browser#1434: a click went to the cookie banner and was reported as done.
func TestAClickThatWouldMissIsRefused(t *testing.T) {
	const button = "<button id=b onclick=log(1)>Buy</button>"
	for name, page := range map[string]struct {
		html    string
		code    fault.Code
		mention string
	}{
		"overlay":           {button + `<div id=cookies style="position:fixed;inset:0" onclick=log(2)><p style=margin:0;height:99px></div>`, fault.Covered, "#cookies"},
		"modal":             {button + `<dialog id=d aria-label=Terms>Read</dialog><script>d.showModal()</script>`, fault.Covered, "Terms"},
		"disabled fieldset": {"<fieldset disabled>" + button + "</fieldset>", fault.Disabled, "Buy"},
		"aria-disabled":     {"<div role=group aria-disabled=true>" + button + "</div>", fault.Disabled, "Buy"},
		"folded":            {"<details><summary>x</summary>" + button + "</details>", fault.Hidden, "#b"},
		"off the page":      {"<div style=position:absolute;left:-9999px>" + button + "</div>", fault.Hidden, "Buy"},
		"native menu":       {"<select id=b onclick=log(1)><option>A</select>", fault.NotEditable, "safari select"},
		"file picker":       {"<label id=b onclick=log(1)>Attach<input type=file hidden></label>", fault.Guarded, "safari upload"},
	} {
		t.Run(name, func(t *testing.T) {
			tool := harness.New(t)
			tool.Open(page.html)
			reply := tool.Soon(page.code, "click", "#b")
			assert.Contains(t, reply.All(), page.mention)
			assert.Equal(t, "none", reply.Text("effect"))
			tool.Expect("L", "[]")
		})
	}
}

func TestAClickFindsAPointThatIsReallyOnItsTarget(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<header style="position:fixed;inset:0 0 40%;background:#eee" onclick=log('header')></header><div style=height:3000px></div>
		<p style=width:90px>Some words <a id=w href=# onclick="log('wrapped'); return false">a link that wraps</a></p>
		<div id=row onclick="log(event.target.id)" style=text-align:center>Ann <button id=del style=width:300px>Delete</button></div>
		<div style="height:40px;overflow:auto"><div style=height:500px></div><button id=in onclick=log('pane')>In pane</button></div>
		<label><input id=c type=checkbox style=display:none><span>Agree</span></label><div style=height:3000px></div>
		<script>setTimeout(() => row.insertAdjacentHTML('afterend', '<button id=late onclick=log("late")>Late</button>'), 300)</script>`)
	for _, target := range []string{"#late", "#w", "#row", "#in"} {
		tool.OK("click", target)
	}
	tool.OK("check", "#c")
	tool.OK("check", "#c")
	tool.Expect("[L, c.checked]", `[["late", "wrapped", "row", "pane"], true]`)
}

func TestAFieldBehindABackdropIsCovered(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=a><select id=s><option>A<option>B</select><div id=shade style="position:fixed;inset:0"></div>
		<div role=dialog style="position:fixed;top:40%;left:40%"><input id=b><button id=idle>Nothing</button></div>`)
	tool.Soon(fault.Covered, "fill", "#a", "x")
	tool.Soon(fault.Covered, "select", "#s", "B")
	tool.OK("fill", "#b", "y")
	tool.Expect("[a.value, s.value, b.value]", `["", "A", "y"]`)
	assert.Contains(t, tool.Exec("click", "#idle").Stdout, "no change was seen")
}

func TestGesturesSendWholeSequences(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<button id=a>A</button><button id=b>B</button><script>
		for (const e of ['mouseenter', 'mouseleave', 'pointerdown', 'mousedown', 'focus', 'blur', 'pointerup', 'mouseup', 'click', 'dblclick'])
		b.addEventListener(e, () => log(e))</script>`)
	tool.OK("dblclick", "#b")
	tool.OK("hover", "#a")
	tool.OK("focus", "#a")
	tool.Expect("L.join(' ')", `"mouseenter pointerdown mousedown focus pointerup mouseup click pointerdown mousedown pointerup mouseup click dblclick mouseleave blur"`)
}

func TestDragAndDrop(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<p id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card 7')">Card</p><p id=wall>Wall</p>
		<p id=bin ondragover="return false" ondrop="log(event.dataTransfer.getData('text/plain')); return false">Bin</p>`)
	tool.Fails(fault.NotVerified, "drag", "#card", "#wall")
	tool.Fails(fault.NotVerified, "drag", "#wall", "#bin")
	tool.OK("drag", "#card", "#bin")
	tool.Expect("L", `["card 7"]`)
}

func TestScroll(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div id=pane style="height:100px;overflow:auto"><p id=item style=height:900px>x</div><div style=height:4000px></div><p id=end>End`)
	tool.OK("scroll", "#item", "down", "250")
	tool.Expect("[pane.scrollTop, scrollY]", "[250, 0]")
	assert.Equal(t, "none", tool.OK("scroll", "up").Text("effect"))
	assert.EqualValues(t, 300, tool.OK("scroll", "--pixels", "300").Get("y"))
	tool.OK("scroll", "#end")
	tool.Expect("end.getBoundingClientRect().bottom <= innerHeight", "true")
	tool.OK("scroll", "top")
	tool.Expect("scrollY", "0")
}

func TestNativeInputIsTrustedAndStillGuarded(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<form method=post><input id=a value=old onkeydown=log(event.isTrusted)><button id=s>Send</button></form>
		<div style=height:2000px></div><button id=b onclick=log(event.isTrusted)>Go</button>`)
	tool.OK("fill", "#a", "ab", "--native")
	tool.OK("type", "#a", "cd", "--native")
	tool.OK("press", "Backspace", "--native")
	tool.Fails(fault.Guarded, "press", "Enter", "--native")
	tool.Fails(fault.Guarded, "click", "#s", "--native")
	tool.Fails(fault.Unsupported, "press", "Meta+w", "--native")
	tool.Fails(fault.Unsupported, "click", "#b", "--button", "right", "--native")
	tool.OK("click", "#b", "--native")
	tool.Expect("[a.value, L]", `["abc", [true, true, true, true, true, true]]`)
	assert.Empty(t, tool.Posts())
}
