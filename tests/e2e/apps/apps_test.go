// Package apps_test drives small applications built on real libraries, and
// checks the state that each library holds, not only what the page shows.
package apps_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func openApp(t *testing.T, name string) *harness.Tool {
	tool := harness.New(t)
	bundler := exec.Command(filepath.Join(harness.Root(), "tests/node_modules/.bin/esbuild"), "src/"+name+".js", "--bundle", "--minify", "--loader:.css=text", "--log-level=error")
	bundle, err := bundler.Output()
	require.NoError(t, err, "run `make setup`")
	tool.Open(`<div id=app></div><script src="` + tool.Serve("", string(bundle), "Content-Type", "text/javascript") + `"></script>`)
	return tool
}

func TestReact(t *testing.T) {
	tool := openApp(t, "react")
	tool.OK("fill", "label=Name", "")
	tool.Expect("state.name", `""`)
	tool.Stdin(`[{"label":"Name","value":"Ada"},{"label":"Note","value":"a"},{"label":"Size","value":"L"},
		{"label":"Gift","value":true},{"label":"Greeting","value":"Hi"}]`).OK("form", "fill")
	tool.OK("type", "label=Note", "bc")
	tool.Fails(fault.NotVerified, "fill", "label=Fixed", "other")

	remove := tool.Ref(`button "Remove"`)
	assert.Contains(t, tool.OK("click", remove).Text("changes"), "Ann")
	tool.Fails(fault.Stale, "click", remove)
	tool.Expect("state", `{"name":"Ada","note":"abc","size":"L","gift":true,"greeting":"Hi","people":["Bob","Cy"]}`)
}

func TestVue(t *testing.T) {
	tool := openApp(t, "vue")
	tool.Stdin(`[{"label":"Title","value":"Plan"},{"label":"Count","value":12},{"label":"Tags","value":["a","c"]},
		{"label":"Team","value":true},{"label":"Seats","value":5}]`).OK("form", "fill")
	tool.OK("type", "placeholder=New task", "Ship it")
	assert.Contains(t, tool.OK("press", "Enter").Text("changes"), "+ text: Ship it")
	tool.Expect("state", `{"title":"Plan","count":12,"tags":["a","c"],"plan":"team","seats":"5","tasks":["Ship it"],"draft":""}`)
}

func TestLit(t *testing.T) {
	tool := openApp(t, "lit")
	for target, guest := range map[string]string{tool.Ref(`textbox "Guest"`): "Ann", "text-field": "Bob"} {
		tool.OK("fill", target, guest)
		assert.Contains(t, tool.OK("click", "text=Add").Text("changes"), guest)
	}
	tool.Expect("state.toSorted()", `["Ann", "Bob"]`)
}

func TestJQueryUI(t *testing.T) {
	tool := openApp(t, "jquery-ui")
	tool.OK("select", "role=combobox", "Fast")
	assert.Contains(t, tool.OK("type", "label=City", "Os").Text("changes"), "Osaka")
	for _, key := range []string{"ArrowDown", "ArrowDown", "Enter"} {
		tool.OK("press", key)
	}
	tool.OK("click", "label=Day")
	tool.OK("click", `role=link[name="14"]`)
	tool.OK("drag", "text=One", "text=Three")
	tool.Expect("[speed.value, city.value, day.value, order.textContent]", `["Fast", "Osaka", "2027-02-14", "TwoThreeOne"]`)
}

func TestQuill(t *testing.T) {
	tool := openApp(t, "quill")
	tool.OK("fill", ".ql-editor", "first <b>\nsecond")
	tool.OK("type", ".ql-editor", " line!")
	tool.OK("press", "Backspace")
	tool.OK("press", "Enter")
	tool.OK("type", ".ql-editor", "third")
	tool.Expect("editor.getText()", `"first <b>\nsecond line\nthird\n"`)
	tool.OK("fill", ".ql-editor", "")
	tool.Expect("editor.getText()", `"\n"`)
}

func TestProseMirror(t *testing.T) {
	tool := openApp(t, "prosemirror")
	tool.OK("fill", "label=Body", "first\nsecond")
	tool.OK("type", "label=Body", " line")
	tool.OK("press", "Control+a")
	tool.OK("press", "Control+b")
	tool.Expect("editor.state.doc.toString()", `"doc(paragraph(strong(\"first\")), paragraph(strong(\"second line\")))"`)
}
