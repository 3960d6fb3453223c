package core_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestButtonsModifiersAndPoints(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div style="height:100px;overflow:auto"><div id=pad style=height:3000px></div></div>
		<p id=text contenteditable style="font:20px monospace">red green blue</p><a id=link href=/other>Other</a><script>
		for (const type of ['mousedown', 'contextmenu', 'mouseup', 'click', 'auxclick'])
			pad.addEventListener(type, e => log([type, e.button, e.buttons].join(':') + (e.shiftKey && e.metaKey ? '+' : '')));
		onkeydown = onkeyup = e => log(e.type + e.key);
		pad.ondblclick = e => L = [e.offsetX, e.offsetY];
		window.open = address => log(new URL(address).pathname)</script>`)
	for flags, want := range map[string]string{
		"--button right":        "mousedown:2:2 contextmenu:2:2 mouseup:2:0 auxclick:2:0",
		"--button middle":       "mousedown:1:4 mouseup:1:0 auxclick:1:0",
		"--modifiers shift,Cmd": "keydownShift keydownMeta mousedown:0:1+ mouseup:0:0+ click:0:0+ keyupMeta keyupShift",
	} {
		tool.OK(append([]string{"click", "#pad"}, strings.Fields(flags)...)...)
		assert.Equal(t, want, tool.JS("L.splice(0).join(' ')"), flags)
	}
	tool.OK("dblclick", "#pad", "--at", "30,1500")
	tool.Expect("L.splice(0)", "[30, 1500]")
	tool.OK("dblclick", "#text", "--at", "75,10")
	tool.Expect("`${getSelection()}`", `"green"`)
	assert.Equal(t, false, tool.OK("click", "#link", "--button", "middle").Get("navigated"))
	tool.Expect("L", `["/other"]`)

	for _, line := range []string{
		"click #pad --at 5,3000", "click #pad --at -1,0", "hover #pad --at 5", "click #pad --at NaN,1", "click #pad --modifiers Fn",
		"drag #pad", "drag #pad #text --by 1,1", "drag #pad --by 0,0", "drag #pad --by 9,9 --at 1,1",
	} {
		assert.Equal(t, "none", tool.Fails(fault.Usage, strings.Fields(line)...).Text("effect"), line)
	}
}

func TestAClickThatIsNeverDeliveredFails(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=redraws onblur=draw()><input id=disables onblur="box.firstChild.disabled = true"><div id=box></div>
		<div id=again onmousedown="this.innerHTML += ''"><button onclick=log('again')>Again</button></div>
		<ul id=menu><li onmousedown="log('chosen'); menu.remove()">Choose</ul><script>
		function draw() { box.innerHTML = '<button onclick=log(1)>Save</button>' } draw()</script>`)
	for _, field := range []string{"#redraws", "#disables"} {
		tool.OK("focus", field)
		assert.Contains(t, tool.Fails(fault.NotVerified, "click", "text=Save").All(), "not clicked")
	}
	tool.Fails(fault.NotVerified, "click", "text=Again")
	tool.OK("click", "text=Choose")
	tool.Expect("L", `["chosen"]`)
}

func TestHoverRevealsWhatCSSReveals(t *testing.T) {
	tool := harness.New(t)
	css := tool.Serve("", `li button { display: none } @media screen { .md\:hover\:row:hover button { display: inline } }
		li:not(:hover) i { visibility: hidden } li:hover b { color: red } li b.own { color: blue }`, "Content-Type", "text/css")
	rows := `><ul><li class=md:hover:row id=a>Ann <i>note</i><b class=own>!</b><button onclick=log(1)>Edit</button>
		<li class=md:hover:row id=b>Bob <button id=other>Drop</button></ul><p id=away>Away</p>`
	tool.OK("open", tool.Page("<link rel=stylesheet href="+css+rows, "Content-Security-Policy", "style-src 'self'"))
	assert.Contains(t, tool.OK("hover", "#a").Text("changes"), "Edit")
	tool.Expect(`[getComputedStyle(a.children[0]).visibility, getComputedStyle(a.children[1]).color, other.offsetWidth]`, `["visible", "rgb(0, 0, 255)", 0]`)
	assert.NotContains(t, tool.OK("get", "html", "ul").All(), "data-safari")
	tool.OK("click", "text=Edit")
	tool.OK("click", "#away")
	tool.Expect("[L, a.lastElementChild.offsetWidth]", "[[1], 0]")

	tool.Open("<link rel=stylesheet href=" + harness.OtherSite(css) + rows)
	assert.Contains(t, tool.Exec("hover", "#b").Stdout, "--native")
	assert.Contains(t, tool.Soon(fault.Hidden, "click", "#other").Text("error", "next"), "--native")
}

func TestScrollTurnsTheWheel(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div id=map style=height:90vh onwheel="log('zoom' + event.deltaY); return false"></div><div style=height:3000px></div>
		<script>addEventListener('wheel', e => e.defaultPrevented || log(e.deltaY))</script>`)
	assert.Equal(t, "done", tool.OK("scroll", "#map", "down", "50").Text("effect"))
	tool.OK("scroll", "down", "70")
	tool.Expect("[L, scrollY]", `[["zoom50", 70], 70]`)
}
