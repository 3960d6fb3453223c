package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/assets"
)

// A module imports only from its own folder and those before it. The last is the runtime's.
var folders = strings.Fields("core dom aria secrets locate wake gate change input observe memory ops .")

const (
	// What every document is sent, if it is hidden.
	maxSentBytes = 200_000
	// What the first change in a document brings besides.
	maxChangesBytes = 90_000
)

func TestTheBundleIsCurrent(t *testing.T) {
	built, err := build("../src")
	require.NoError(t, err)
	committed, err := os.ReadFile("../bundle.js")
	require.NoError(t, err)
	require.True(t, bytes.Equal(built, committed), "bundle.js is stale: run `go generate ./assets`")
	for _, part := range []string{" Version " + assets.Version() + "\n", assets.Installer(), assets.Changes(), assets.Extension(), assets.Waker()} {
		assert.True(t, len(part) > 10 && bytes.Contains(built, []byte(part)))
	}
	assert.Less(t, len(assets.Installer())+len(assets.Waker()), maxSentBytes)
	assert.Less(t, len(assets.Changes()), maxChangesBytes)
}

// importsOf maps each module to those that it imports.
func importsOf(t *testing.T, sources, more string) map[string][]string {
	sources, err := filepath.Abs(sources)
	require.NoError(t, err)
	all, err := link(sources, operationLists(sources, func(string) bool { return true })+`import "./runtime.js";`+more)
	require.NoError(t, err)
	return all.imports
}

func violations(graph map[string][]string) (found []string) {
	done := map[string]bool{}
	var visit func(module string, trail []string)
	visit = func(module string, trail []string) {
		if at := slices.Index(trail, module); at >= 0 {
			found = append(found, "cycle: "+strings.Join(trail[at:], ", "))
			return
		}
		if done[module] {
			return
		}
		done[module] = true
		rank := slices.Index(folders, path.Dir(module))
		if rank < 0 {
			found = append(found, module+" is in no known folder")
		}
		for _, imported := range graph[module] {
			if slices.Index(folders, path.Dir(imported)) > rank {
				found = append(found, fmt.Sprintf("%s imports %s, from a later folder", module, imported))
			}
			visit(imported, append(slices.Clone(trail), module))
		}
	}
	for _, module := range slices.Sorted(maps.Keys(graph)) {
		visit(module, nil)
	}
	return found
}

func TestImportsRunOneWay(t *testing.T) {
	graph := importsOf(t, "../src", `import "./gate/entry.js";`+wakerEntry)
	require.Contains(t, graph["runtime.js"], "core/json.js")
	assert.Empty(t, violations(graph))
}

func TestWrongImportsAreFound(t *testing.T) {
	sources := t.TempDir()
	for name, text := range map[string]string{
		"runtime.js": `import "./dom/a.js"; import "./misc/d.js"; export function createRuntime() {}`,
		"dom/a.js":   `import "./b.js"; import "../input/c.js"`,
		"dom/b.js":   `import "./a.js"`,
		"input/c.js": ``,
		"misc/d.js":  ``,
	} {
		require.NoError(t, os.MkdirAll(filepath.Join(sources, path.Dir(name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(sources, name), []byte(text), 0o600))
	}
	assert.ElementsMatch(t, []string{
		"cycle: dom/a.js, dom/b.js", "dom/a.js imports input/c.js, from a later folder", "misc/d.js is in no known folder",
	}, violations(importsOf(t, sources, "")))
}

// run builds a script of one module, and gives its result in an engine where the page's code has run first.
func run(t *testing.T, page, module string) string {
	sources, err := filepath.Abs("../src")
	require.NoError(t, err)
	function, err := script{parameters: []string{"done"}, module: module}.function(sources)
	require.NoError(t, err)
	vm := goja.New()
	_, err = vm.RunString(`var window = globalThis, document = {}, result;
		Function.prototype.toString = function () { return "function " + this.name + "() { [native code] }" };
		function Element() {}
		(` + function + `)((work) => { ` + page + `; result = work() })`)
	require.NoError(t, err)
	return vm.Get("result").String()
}

func TestRewritingKeepsTheMeaning(t *testing.T) {
	for expression, want := range map[string]string{
		`[3, 1, 2].sort().map((n) => Math.max(n, 2)).join("-").toUpperCase()`:                "2-2-3",
		`["abc".slice(1), [1, 2].slice(1), { slice: (n) => n + 6 }.slice(1)]`:                "bc,2,7",
		`[nothing?.trim(fail()).length, nothing?.a.b.map(fail).join(), " a"?.trim().length]`: ",,1",
		`[new Map([[1, 2]]).get(1), new Set([1]).has(1), /b/.test("abc"), 1.25.toFixed(1)]`:  "2,true,true,1.3",
		`Object.keys({ Map, JSON: 1 })`:                                                      "Map,JSON",
		`((Map) => Map.get)({ get: "a parameter" })`:                                         "a parameter",
		`Object.prototype.toString.call([]) + hoisted(...[1])`:                               "[object Array]2",
	} {
		module := `const nothing = window.nothing, fail = () => { throw 1 }; done(() => ` + expression + `); function hoisted(n) { return n + 1 }`
		assert.Equal(t, want, run(t, "", module), expression)
		assert.Equal(t, want, run(t, `for (const name of ["sort", "map", "slice"]) Array.prototype[name] = null;
			String.prototype.slice = String.prototype.trim = Map.prototype.get = Object.keys = Math.max = Set = null`, module), expression)
	}
}

// The rewriting goes through a second parser and its printer, which must lose nothing of any module.
func TestParsingAndPrintingChangeNothing(t *testing.T) {
	files, _ := filepath.Glob("../src/*/*.js")
	require.NotEmpty(t, files)
	normal := func(code string) string {
		result := api.Transform(code, api.TransformOptions{MinifyWhitespace: true, MinifySyntax: true})
		require.Empty(t, result.Errors)
		return string(result.Code)
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		tree, err := parseModule(string(source))
		require.NoError(t, err, file)
		assert.Equal(t, normal(string(source)), normal(tree.JSString()), file)
	}
}
