package memory

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const shop = `---
site: 127.0.0.1
---
## Locators
- note:
  - sel: label=Note
- send:
  - sel: role=button[name="Send"]
- item:
  - sel: [data-id="{id}"]
- away:
  - sel: text=Partner
- code:
  - sel: #code
- pin:
  - sel: #pin
## Recipes
send(text):
  - navigate: /form
  - type: note <- {text}
  - submit: send
send-by-click(text):
  - type: note <- {text}
  - click: send
pick(id):
  - click: item
  - extract: item
leave():
  - click: away
  - type: note <- "too late"
go(place):
  - navigate: /to/{place}
  - type: note <- "too late"
copy():
  - extract: code -> code
  - type: note <- {code}
peek():
  - extract: pin
come-back():
  - click: away
  - navigate: /form
`

const form = `<form method=post><label>Note <input id=note name=note></label><button>Send</button></form>
	<p id=code>held-canary</p><input id=pin type=password value=pin-canary>`

func openShop(t *testing.T, html string) *harness.Tool {
	tool := newTool(t)
	tool.Stdin(shop).OK("map", "save", tool.Origin)
	visit(tool, "/form", html)
	return tool
}

func TestOnlyASubmitStepSubmits(t *testing.T) {
	tool := openShop(t, form)
	stopped := tool.Fails(fault.Guarded, "recipe", "run", "send-by-click", "a")
	assert.Equal(t, "done", stopped.Text("effect"))
	assert.Contains(t, stopped.Text("error", "message"), "step 2 of 2 (click send, line 24)")
	tool.Stdin("recipe run send a").Fails(fault.Guarded, "batch")
	assert.Contains(t, tool.Exec("recipe", "show", "send", "a").Stdout, "SUBMITS THE FORM")
	assert.Empty(t, tool.Posts())

	approval := tool.OK("recipe", "show", "send", "typed-canary").Text("approval")
	sent := tool.OK("recipe", "run", "send", "typed-canary", "--fast", "--approve", approval)
	assert.Equal(t, []string{"note=typed-canary"}, tool.Posts())
	assert.Empty(t, sent.Stderr)
	assert.NotContains(t, sent.All()+tool.Stored(), "typed-canary")

	tool.Stdin(strings.Replace(shop, "label=Note", "#note", 1)).OK("map", "save", tool.Origin)
	tool.Fails(fault.Guarded, "recipe", "run", "send", "typed-canary", "--fast", "--approve", approval)
	assert.Len(t, tool.Posts(), 1)
}

func TestAnArgumentStaysText(t *testing.T) {
	tool := openShop(t, `<button data-id=1 onclick="log(1)">One</button><button data-id='x"], [data-id="1' onclick="log(2)">Odd</button>`)
	reply := tool.OK("recipe", "run", "pick", `x"], [data-id="1`)
	assert.Equal(t, "Odd", reply.Text("value"))
	assert.Contains(t, reply.Stderr, "step 1 of 2")
	tool.Expect("L", "[2]")
}

func TestARecipeStaysOnItsHost(t *testing.T) {
	tool := newTool(t)
	elsewhere := harness.OtherSite(tool.Serve("/partner", harness.Head+form))
	tool.Handle("/to/x", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere, http.StatusFound) })
	tool.Stdin(shop).OK("map", "save", tool.Origin)
	for _, recipe := range [][]string{{"leave"}, {"go", "x"}} {
		visit(tool, "/start", "<a href="+elsewhere+">Partner</a>")
		tool.Fails(fault.Stale, append([]string{"recipe", "run"}, recipe...)...)
		tool.Expect("[location.hostname, note.value]", `["localhost", ""]`)
	}
	tool.Fails(fault.Stale, "recipe", "run", "copy", "--host", tool.Origin)
	tool.Fails(fault.NoProfile, "recipe", "run", "copy")
}

func TestExtractedValuesThatAreNeverPrinted(t *testing.T) {
	tool := openShop(t, form)
	assert.NotContains(t, tool.OK("recipe", "run", "copy").All(), "held-canary")
	tool.Expect("note.value", `"held-canary"`)
	assert.NotContains(t, tool.Fails(fault.Sensitive, "recipe", "run", "peek").All(), "pin-canary")
}

func TestARecipeStopsOnDrift(t *testing.T) {
	tool := openShop(t, "<h1>Write</h1><form><label>Note <input id=note></label><button>Send</button></form>")
	tool.OK("map", "capture", "/form")
	tool.Serve("/form", harness.Head+"<h1>Pay</h1><form method=post><label>Note <input id=note></label><button>Send</button></form>")
	reply := tool.Fails(fault.Drift, "recipe", "run", "send", "a")
	assert.Equal(t, []any{`heading "Pay"`}, reply.Get("added"))
	tool.Expect("note.value", `""`)
	assert.Empty(t, tool.Posts())
}

func TestAFingerprintIsStructureOnly(t *testing.T) {
	tool := newTool(t)
	page := func(name string) string {
		return "<nav><ul><li><a href=/>Home</a></ul></nav><h1>" + name + "</h1><table><tr><th>Part<tr><td>" + name + "<td><button>Order " + name +
			"</button></table><ul><li><h3>" + name + "</h3></ul><input aria-label=Search value=" + name + ">"
	}
	visit(tool, "/d/1", page("Printer"))
	assert.Equal(t, "/d/:id", tool.OK("map", "capture", "/d/1").Text("route"))
	stored := readFile(t, filepath.Join(tool.Home, "sites", "127.0.0.1.fingerprints.json"))
	assert.NotContains(t, stored, "Printer")
	assert.Contains(t, stored, `link \"Home\"`)
	visit(tool, "/d/2", page("Router"))
	assert.Equal(t, "match", tool.OK("map", "check", "/d/:id").Text("status"))

	tool.Fails(fault.Assertion, "map", "capture", "/settings")
	visit(tool, "/d/3", "<input type=password>")
	tool.Fails(fault.AuthWall, "map", "capture", "/d/:id")
	visit(tool, "/sign-in", "<input type=email>")
	tool.Fails(fault.AuthWall, "map", "check", "/d/:id")
	require.Equal(t, stored, readFile(t, filepath.Join(tool.Home, "sites", "127.0.0.1.fingerprints.json")))
}

func TestARecipeKeepsToItsPort(t *testing.T) {
	tool := openShop(t, form)
	other := harness.NewSite(t)
	otherForm := other.Serve("/form", harness.Head+form)

	tool.OK("open", otherForm)
	tool.Fails(fault.Stale, "recipe", "run", "copy", "--host", tool.Origin)
	tool.Expect("note.value", `""`)

	tool.OK("recipe", "run", "send", "a", "--host", tool.Origin)
	require.Equal(t, []string{"note=a"}, tool.Posts())
	assert.Empty(t, other.Posts())

	tool.OK("open", harness.OtherSite(otherForm))
	tool.OK("recipe", "run", "send", "b", "--host", tool.Origin)
	assert.Equal(t, []string{"note=a", "note=b"}, tool.Posts())

	visit(tool, "/start", "<a href="+harness.OtherSite(otherForm)+">Partner</a>")
	tool.OK("recipe", "run", "come-back")
	tool.Expect("location.href", `"`+tool.Origin+`/form"`)
}
