package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

func TestKeysCarryTheirCodes(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=a onkeydown="log(event.code + event.keyCode + (event.shiftKey ? '^' : ''))">
		<button id=b oncontextmenu=log('menu') onkeyup="log('up')" onclick=log('click')>B</button>`)
	tool.OK("type", "#a", `;,?["0@`)
	tool.OK("press", "Shift+1")
	tool.Expect("[a.value, L.splice(0).join(' ')]",
		`[";,?[\"0@!", "Semicolon186 Comma188 Slash191^ BracketLeft219 Quote222^ Digit048 Digit250^ ShiftLeft16^ Digit149^"]`)
	tool.OK("press", "ContextMenu", "--target", "#b")
	tool.OK("press", "Space")
	tool.Expect("L.splice(0).join(' ')", `"menu up up click"`)
	tool.JS(`b.onkeydown = () => queueMicrotask(() => log('drawn')); 0`)
	tool.OK("press", "Delete")
	tool.Expect("L", `["drawn", "up"]`)
}

func TestOneEditSendsOneChange(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=a onchange=log(value)><button id=b>B</button>`)
	for _, step := range [][]string{
		{"fill", "#a", "1"}, {"press", "Enter"}, {"click", "#b"},
		{"type", "#a", "2"}, {"press", "Enter"}, {"press", "Enter"}, {"click", "#b"},
		{"type", "#a", "3"}, {"press", "Tab"},
	} {
		tool.OK(step...)
	}
	tool.Expect("L", `["1", "12", "123"]`)
}

func TestPressReportsWhatItEdited(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<textarea id=a aria-label=Note>Dear Ann</textarea>`)
	assert.Nil(t, tool.OK("press", "Control+a", "--target", "#a").Get("edited"))
	reply := tool.OK("press", "x")
	assert.Equal(t, map[string]any{"field": `textbox "Note" (#a)`, "removed": 8.0, "added": 1.0}, reply.Get("edited"))
	assert.Regexp(t, `textbox "Note".*: "?x`, reply.Text("changes"))
	tool.Expect("a.value", `"x"`)
}
