package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestWhatASnapshotPrintsIsATarget(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<style>i,svg{display:inline-block;width:9px;height:9px}</style>
		<p><span>Payee</span><span hidden>Unseen words</span> <input id=payee></p><p><input type=checkbox id=copy> Send a copy</p>
		<p><input name=memo id=memo></p>
		<button onclick=log(1)><i class="bi bi-trash icon-lg"></i></button><button onclick=log(2)><svg><use href="#gear"/></svg></button>
		<button id=close-panel onclick=log(3)></button><a id=plain style=cursor:pointer>Details</a><div style=cursor:grab>Timer</div>
		<section><div><b>Rent</b> <button onclick=log(4)>Pay</button></div><div><b>Water</b> <button onclick=log(5)>Pay</button></div></section>
		<table><tr><td>Ann<td>12<td><button onclick=log(6)>Open</button></table><script>plain.addEventListener("click", () => log(7))</script>`)
	snapshot := tool.Snapshot("-i")
	for _, line := range []string{`textbox "Payee"`, `checkbox "Send a copy"`, `textbox "memo"`, `button "trash"`, `button "gear"`, `button "close-panel"`} {
		assert.Regexp(t, line+` \[ref=e\d+\] \[hint\]`, snapshot)
	}
	assert.Regexp(t, `"Timer" \[ref=e\d+\] \[draggable\]`, snapshot)

	tool.OK("fill", "label=Payee", "Ada")
	tool.OK("fill", `role=textbox[name="memo"]`, "June")
	tool.OK("check", "label=Send a copy")
	for _, target := range []string{
		`role=button[name="trash"]`, `role=button[name="gear"]`, `role=button[name="close-panel"]`, "text=Pay >> nth=1",
		`role=row[name="Water"] >> role=button`, `role=row[name="Ann | 12"] >> role=button`, `role=generic[name="Details"]`,
	} {
		tool.OK("click", target)
	}
	tool.Expect("[payee.value, memo.value, copy.checked, L]", `["Ada", "June", true, [1, 2, 3, 4, 5, 6, 7]]`)

	tool.Soon(fault.NotFound, "click", `role=button[name="Pay"] >> nth=2`)
	tool.Fails(fault.Usage, "click", "button >> nth=last")
	tool.Soon(fault.NotFound, "click", `role=button[name="Pay"] >> nth=-3`)
	tool.OK("click", "text=Pay >> nth=-1")
	tool.Expect("L.slice(7)", "[5]")
	recorded := tool.OK("do", "record", "--intent", "close", "--selector", "button >> nth=2")
	assert.Equal(t, "#close-panel", recorded.Text("selector"), "a position is never stored")
}

func TestWhatAModalCoversIsLeftOut(t *testing.T) {
	tool := harness.New(t)
	var fields strings.Builder
	for n := range 100 {
		fmt.Fprintf(&fields, "<p>Advice %d</p><input aria-label=F%d>", n, n)
	}
	tool.Open(`<h1>Inbox</h1><button onclick="layer.hidden=false">Compose</button>
		<div role=dialog aria-modal=true style="position:fixed;bottom:0">Cookies <button>Accept</button></div>
		<div id=layer hidden><div style="position:fixed;inset:0;background:#0008"></div>
		<div role=dialog style="position:fixed;inset:20% 30%;overflow:auto;background:#fff">` + fields.String() + `<button>Send</button></div>
		<div role=listbox style="position:absolute;top:0;right:0;background:#fff"><div role=option>Bob</div></div></div>`)
	assert.Contains(t, tool.Snapshot(), "Compose", "a banner that calls itself modal covers nothing")

	changes := tool.OK("click", "text=Compose").Text("changes")
	assert.Contains(t, changes, `"F60"`)
	assert.Contains(t, changes, `"Send"`)
	assert.NotContains(t, changes, "Advice 60")
	assert.Contains(t, changes, "more; run `safari snapshot`")

	snapshot := tool.Snapshot()
	assert.Contains(t, snapshot, `option "Bob"`, "its menu lies outside it, and on top")
	assert.Contains(t, snapshot, "behind the dialog")
	assert.NotContains(t, snapshot, "Inbox")
	assert.Contains(t, tool.Snapshot("-s", "body"), "Inbox")
}

func TestFindGivesWhatBelongsToTheWords(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<h2>Account</h2><div><div><p>Branch</p><p>Harbour Road</p></div><button>Change</button></div>
		<dl><dt>Opened<dd>2019<dt>Closed<dd>Never</dl>
		<div><div><p>Owner</p><p>Ada</p></div><div><p>Adviser</p><p>Grace</p></div></div>`)
	for words, want := range map[string]string{
		"branch": `^- text: Branch\n- text: Harbour Road\n- button "Change" \[ref=e\d+\]$`,
		"opened": `^- text: Opened\n- text: 2019$`,
		"owner":  `^- text: Owner\n- text: Ada$`,
	} {
		assert.Regexp(t, want, tool.OK("find", words).Text("text"))
	}
}

func TestACaptionWinsOverAPartOfAnotherName(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div><label>Licence</label><div><input type=hidden name=l><input id=licence></div></div>
		<div><label>Owner</label><div role=combobox tabindex=0 id=owner>ada <i class=icon-down></i></div></div>
		<p><label><input id=notes> Notes on the licence and its owner</label></p>`)
	assert.Regexp(t, `(?s)textbox "Licence".*combobox "Owner"`, tool.Snapshot("-i"))
	tool.OK("fill", "label=Licence", "MIT")
	tool.OK("focus", "label=Owner")
	tool.Expect("[licence.value, notes.value, document.activeElement.id]", `["MIT", "", "owner"]`)
}

func TestTextWrittenOnceForTheEyeAndOnceForScreenReaders(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<style>.spoken{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(1px,1px,1px,1px)}</style>
		<p><span class=spoken>green (1 of 1)</span><span aria-hidden=true>green</span></p>
		<p><span aria-hidden=true>$12.50</span><span class=spoken>$12.50</span></p>
		<button><span aria-hidden=true>delete_forever</span><span class=spoken>Remove</span></button>
		<div id=slot></div><script>slot.onclick = () => {}</script>`)
	assert.Regexp(t, `^- text: green\n- text: \$12.50\n- button "Remove" \[ref=e\d+\]\s*$`, tool.Snapshot())
}
