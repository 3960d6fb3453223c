package editors_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestABlockThatIsRenamedOnceFilledKeepsItsRef(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<p id=block contenteditable role=document aria-label="Empty block" style="min-height:20px"
		oninput="setAttribute('aria-label', 'Paragraph')"></p>`)
	block := tool.Ref(`document "Empty block"`)
	assert.Contains(t, tool.Snapshot(), `document "Empty block" [ref=`+block[1:]+`] [editable]`)
	tool.OK("fill", block, "one two")
	tool.OK("highlight", block, "two")
	tool.Expect("String(getSelection())", `"two"`)
	tool.JS("block.setAttribute('aria-label', 'Another note')")
	tool.Fails(fault.Stale, "fill", block, "three")
}

func TestLinesPlacedByHandKeepBlankLinesAndLoseTheirNumbers(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<style>#gutter div,#lines div{position:absolute;white-space:pre;height:20px}#gutter div{text-align:right}</style>
		<div style="position:relative;height:110px;overflow:hidden"><div id=gutter></div><div id=lines style="margin-left:30px;height:900px"></div>
		<textarea aria-label=Code style="position:absolute;opacity:0;width:1px;height:1px"></textarea></div><script>
		function draw(text) {
			const rows = part => text.split('\n').map((line, at) => '<div style="top:' + 20 * at + 'px">' + part(line, at) + '</div>').join('');
			gutter.innerHTML = rows((_, at) => at + 1);
			lines.innerHTML = rows(line => '<span style="position:absolute"><span>' + line + '</span></span>');
		}</script>`)
	for _, text := range []string{"", "alone", "if a:\n\nb c\n", "1\n2\nthree"} {
		tool.JS("draw(" + asJSON(t, text) + ")")
		held := tool.OK("get", "value", "label=Code")
		assert.Equal(t, []any{text, nil}, []any{held.Text("value"), held.Get("incomplete")})
	}
	tool.JS(`draw('if a:\n\n  b\n')`)
	indented := tool.OK("get", "value", "label=Code")
	assert.Equal(t, "if a:\n\n  b\n", indented.Text("value"))
	assert.Equal(t, true, indented.Get("incomplete"), "the spaces may stand for a tab")
	for name, script := range map[string]string{
		"folded":        `draw('a\nb'); gutter.lastChild.textContent = 9`,
		"to the bottom": `draw('a\nb\nc\nd\ne\nf')`,
		"scrolled":      `draw('a\nb'); gutter.innerHTML = ''; lines.style.marginTop = '-40px'`,
	} {
		tool.JS("lines.style.marginTop = 0;" + script)
		assert.Equal(t, true, tool.OK("get", "value", "label=Code").Get("incomplete"), name)
	}
}

func TestAPickerThatListsItsChoicesAfterItself(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div role=combobox id=picker tabindex=0 aria-controls=menu aria-expanded=false
		onclick="menu.hidden = !menu.hidden; this.ariaExpanded = !menu.hidden">Labels
		<div role=listbox id=menu hidden><div role=option onclick="chips.innerHTML = '<a>bug</a>'">bug</div>
		<div role=option onclick="chips.innerHTML = '<b>urgent</b> is not allowed'">urgent</div></div></div><div id=chips></div>`)
	tool.OK("select", "#picker", "bug")
	tool.Expect("chips.textContent", `"bug"`)
	tool.Fails(fault.NotVerified, "select", "#picker", "urgent")
}
