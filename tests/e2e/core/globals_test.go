package core_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

const declaredGlobals = `function EventTarget() {} function Element() {} function Node() {} function Event() {} function MouseEvent() {}
	function KeyboardEvent() {} function scrollTo() {} function addEventListener() {} function getComputedStyle() {}
	function getSelection() {} function Map() { this.put = () => {} } function Set() {} function Promise() {} function Symbol() {}
	function Proxy() {} function Navigator() {} function FormData() {}
	var CSS = "a.css", URL = "/api", Request = {}, Date = "today", Math = "a subject", Number = 7, innerWidth = 0, innerHeight = 0, scrollY = "y"`

// everyMethod breaks the language's methods, but for those that WebKit's driver itself calls in the page.
const everyMethod = `{
	const kept = "constructor toString valueOf call apply exec split startsWith push shift join map charCodeAt parse stringify " +
		"getOwnPropertySymbols getPrototypeOf getOwnPropertyDescriptor defineProperty hasOwn assign get";
	const owners = [Array, String, Number, RegExp, Set, WeakSet, WeakRef].flatMap((each) => [each, each.prototype]);
	const methods = [...owners, Object, Math, Reflect, JSON, CSS, Date].flatMap((owner) =>
		Object.entries(Object.getOwnPropertyDescriptors(owner))
			.filter(([name, { value }]) => typeof value === "function" && !kept.split(" ").includes(name)).map(([name]) => [owner, name]));
	for (const [owner, name] of [...methods, [Function.prototype, "bind"], [Map.prototype, "get"], [WeakMap.prototype, "get"]])
		owner[name] = () => { throw new Error("the page's " + name) };
}`

func TestAPagesOwnGlobalsBreakNothing(t *testing.T) {
	pages := map[string]string{
		"declared": declaredGlobals,
		"lexical": `class EventTarget {} class Map {} class Promise { constructor(run) { run(() => {}) } then() {} }
			const CSS = 1, URL = "/api", history = [], navigator = {}, performance = "good", innerWidth = 0`,
		"late":         `addEventListener("input", () => { window.Promise = Array.prototype.filter = String.prototype.trim = Object.keys = null })`,
		"every method": everyMethod,
		"additions":    `for (const name of "get set each extend merge clone size keys values toJSON".split(" ")) Object.prototype[name] = () => name`,
	}
	if runtime.GOOS == "linux" {
		library, err := os.ReadFile("/usr/share/javascript/prototype/prototype.js")
		require.NoError(t, err, "run `make setup`")
		pages["Prototype"] = string(library)
	}
	for name, globals := range pages {
		t.Run(name, func(t *testing.T) {
			tool := harness.New(t)
			script := tool.Serve("", globals, "Content-Type", "text/javascript")
			tool.Open(`<script>window.L = ""; function log(x) { L += x }</script><script src="` + script + `"></script>
				<input id="a.b" aria-label=Name><select aria-label=Size><option>S<option>M</select>
				<table><tr><th>No<th>Sum<tr><td>71<td>9.50</table><iframe srcdoc="<button onclick='parent.log(1)'>Inner</button>"></iframe>
				<div style="height:3000px"></div><button id=b onclick="log('b'); this.textContent = 'Done'; fetch('/data')">Go</button>`)
			tool.OK("network", "start")
			tool.OK("type", "label=Name", "Ann")
			tool.OK("press", "Escape")
			tool.OK("select", "label=Size", "M")
			tool.OK("click", tool.Ref("Inner"))
			assert.Contains(t, tool.OK("click", "text=Go").Stdout, "Done")
			assert.Contains(t, tool.OK("read").Text("text"), "9.50")
			assert.Equal(t, "71", tool.OK("table", "table").Text("rows", 1, 0))
			assert.Equal(t, `#a\.b`, tool.OK("form", "discover").Text("fields", 0, "selector"))
			assert.Contains(t, tool.OK("network", "list").Stdout, "/data")
			tool.Expect(`[document.querySelector("input").value, document.querySelector("select").value, L, frames.length]`, `["Ann", "M", "1b", 1]`)
			tool.OK("reload")
			tool.Open(`<title>Next</title>`)
		})
	}
}

func TestAnOrdinaryPageGetsNoFrameOfOurs(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<p>Text</p><script>new MutationObserver((records) => log(records.length)).observe(document.documentElement, {childList: true})</script>`)
	tool.OK("console", "start")
	tool.Expect(`console.log("seen"), L`, `[]`)
	assert.Contains(t, tool.OK("console", "list").Stdout, "seen")
}

func TestARuleHoldsOnAPageWithItsOwnGlobals(t *testing.T) {
	tool := harness.Fresh(t, harness.Browser())
	require.NoError(t, os.MkdirAll(tool.Home, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(tool.Home, "rules.yaml"), []byte("version: 1\ndefault: read\n"), 0o600))
	tool.Open(`<script>` + declaredGlobals + `</script>
		<button onclick="navigator.sendBeacon('/a', 'a'); fetch('/b', {method: 'POST', body: 'b'}).catch(() => this.textContent = 'Failed')">Go</button>`)
	assert.Contains(t, tool.Run("click", "text=Go").Stdout, `"stopped"`)
	tool.OK("wait", "text=Failed")
	assert.Empty(t, tool.Posts())
}
