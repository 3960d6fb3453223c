package apps_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
)

func TestCodeMirrorAndAce(t *testing.T) {
	tool := openApp(t, "code")
	const code = "def f(a):\n\tif a[\"x\"]:\n\n    return (1,\n"
	for editor, state := range map[string]string{".cm-editor": "mirror.state.doc.toString()", ".ace_editor": "aceEditor.getValue()"} {
		held := tool.OK("get", "value", editor)
		assert.Equal(t, []any{tool.JS(state), nil}, []any{held.Get("value"), held.Get("incomplete")})
		assert.Contains(t, tool.OK("read", editor).Text("text"), held.Text("value"))
		tool.OK("fill", editor, code)
		tool.Expect(state, strconv.Quote(code))
		tool.OK("type", editor, code)
		tool.Expect(state, strconv.Quote(code+code))
		assert.Nil(t, tool.OK("snapshot").Get("incomplete"))
	}
	assert.Equal(t, "none", tool.Fails(fault.Ambiguous, "highlight", ".ace_editor", "return (").Text("effect"))
	tool.OK("highlight", ".ace_editor", "return (", "--nth", "1")
	tool.Expect("aceEditor.getSelectedText()", `"return ("`)
}

func TestChoicesAndNoUiSlider(t *testing.T) {
	tool := openApp(t, "choices")
	tool.OK("select", "#state", "on")
	tool.OK("select", "#state", "Active")
	tool.Soon(fault.NotFound, "select", "#state", "Act")
	tool.OK("fill", "role=slider", "737")
	tool.Expect("[state.value, state.closest('[aria-expanded]').ariaExpanded, slider.get()]", `["on", "false", "737.00"]`)
}
