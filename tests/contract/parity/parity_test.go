package parity

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/browser/webdriver"
	"safari/internal/cli"
	"safari/internal/command"
	"safari/internal/page"
	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// declaredDifferences are all the ways in which the surfaces may differ.
func declaredDifferences() surfaces {
	const aboutItself = "it describes the command itself, from the action list in the binary"
	const storedData = "it works on the files of the data folder, for a host that is named or for all"
	const rulesFile = "it works on the rules file or their log in the data folder"
	ownRules := exclusion{"an agent must not be offered a way to loosen its own limits", "internal/mcp/tools.go", "the site rules are the person's"}
	return surfaces{
		unregistered: map[string]exclusion{"piece": {
			"it fetches the rest of a large reply, so the runtime answers it before any operation is looked up",
			"assets/src/runtime.js", `request.op === "piece"`,
		}},
		notInMCP: map[string]exclusion{
			"secret": {"a tool's arguments are written by the model and kept in its transcript", "internal/mcp/tools.go", "its value would enter the transcript"},
			"mcp":    {"a second server cannot share the streams of the first one", "internal/mcp/tools.go", "it is this server"},
			"setup":  {"it puts questions to a person at a terminal, which a server does not have", "internal/mcp/tools.go", "it is for a person at a terminal"},

			"rules set": ownRules, "rules remove": ownRules, "rules approver": ownRules,
		},
		clientOnly: map[string]string{
			"help": aboutItself, "actions": aboutItself, "version": aboutItself, "completion": aboutItself,
			"map list": storedData, "map index": storedData, "map save": storedData, "stats report": storedData,
			"rules": rulesFile, "rules set": rulesFile, "rules remove": rulesFile, "rules approver": rulesFile, "log": rulesFile,
			"map selector":  "it only writes a role and a name as a selector, with their escapes",
			"skill install": "it writes the manual that is embedded in the binary to a folder",
			"mcp":           "it only carries calls of other actions, each of which reaches the browser by itself",
		},
	}
}

func readFile(path string) string {
	data, _ := os.ReadFile(filepath.Join(harness.Root(), path))
	return string(data)
}

func readSources(t *testing.T, patterns ...string) map[string]string {
	sources := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(harness.Root(), pattern))
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			if name, _ := filepath.Rel(harness.Root(), path); !strings.HasSuffix(name, "_test.go") {
				sources[name] = readFile(name)
			}
		}
	}
	return sources
}

// askRunningPage asks the runtime in real WebKit. Without WebKit, the check of that one surface is left out.
func askRunningPage(t *testing.T, scripts map[string]string) (answered names) {
	answered, _ = pageOperations(scripts)
	t.Run("ask a running page", func(t *testing.T) {
		harness.NeedLinux(t)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		adapter, err := webdriver.WebKit(browser.Options{Home: t.TempDir(), Session: "parity"})
		require.NoError(t, err)
		defer func() { assert.NoError(t, adapter.(browser.Quitter).Quit(ctx)) }()
		tab, err := adapter.Open(ctx, harness.NewSite(t).Page(""))
		require.NoError(t, err)
		running, _ := page.New(page.Config{Browser: adapter, Tab: &tab, NextRef: new(1), Document: new("")}, time.Minute, time.Minute)
		operations, err := running.Operations(ctx)
		require.NoError(t, err)
		answered = set(operations...)
	})
	return answered
}

func gather(t *testing.T) surfaces {
	s := declaredDifferences()
	s.read, s.skill = readFile, readFile("SKILL.md")
	s.pageScripts, s.pageSenders = readSources(t, "assets/src/*.js", "assets/src/ops/*.js"), readSources(t, "internal/page/*.go")
	s.jxaScripts, s.jxaSenders = readSources(t, "jxa/*.js"), readSources(t, "safari/*.go")
	s.answered = askRunningPage(t, s.pageScripts)
	s.actions = map[string]declaration{}
	for _, a := range cli.Actions() {
		s.actions[a.Name] = declaration{a.Kind == command.Guarded, a.Needs != command.Nothing}
	}
	tool := harness.Fresh(t, harness.Browser())
	s.help = tool.Exec("help").Stdout
	_, s.toolList, _ = strings.Cut(tool.Stdin(
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`+"\n"+
			`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`).Exec("mcp").Stdout, "\n")
	return s
}

func (s surfaces) clone() *surfaces {
	s.pageScripts, s.pageSenders = maps.Clone(s.pageScripts), maps.Clone(s.pageSenders)
	s.jxaScripts, s.jxaSenders = maps.Clone(s.jxaScripts), maps.Clone(s.jxaSenders)
	s.answered, s.actions, s.clientOnly = maps.Clone(s.answered), maps.Clone(s.actions), maps.Clone(s.clientOnly)
	s.unregistered, s.notInMCP = maps.Clone(s.unregistered), maps.Clone(s.notInMCP)
	return &s
}

func replaceIn(sources map[string]string, old, replacement string) {
	for name, text := range sources {
		sources[name] = strings.ReplaceAll(text, old, replacement)
	}
}

func TestSurfacesAgree(t *testing.T) {
	actual := gather(t)
	require.Empty(t, strings.Join(actual.check(), "\n"))

	t.Run("a mention is no dispatch", func(t *testing.T) {
		s := actual.clone()
		s.pageScripts["new.js"] = "// const operations = { a: f }\nconst text = `operations = { b: f }`, other = { c: f };"
		s.pageSenders["new.go"] = "package p\n// Request{Op: \"a\"}\nconst text = `Request{Op: \"b\"}`"
		s.skill = strings.Replace(s.skill, "| tabs |", `| tabs \| windows |`, 1)
		assert.Empty(t, s.check())
	})
	for want, mutate := range mutations() {
		t.Run(want, func(t *testing.T) {
			s := actual.clone()
			mutate(s)
			assert.Contains(t, strings.Join(s.check(), "\n"), want)
		})
	}
}

// mutations break one surface each, and are keyed by the report that must follow.
func mutations() map[string]func(*surfaces) {
	edit := func(text *string, old, replacement string) { *text = strings.Replace(*text, old, replacement, 1) }
	return map[string]func(*surfaces){
		"cookies is in the Go source, but not in the page scripts": func(s *surfaces) {
			replaceIn(s.pageScripts, `cookies:`, `biscuits:`)
		},
		"nested is in the page scripts, but not in the running page": func(s *surfaces) {
			s.pageScripts["new.js"] = `export const operations = { nested: change(f) };`
		},
		"new.js registers an operation whose name is not a literal": func(s *surfaces) { s.pageScripts["new.js"] = "const operations = { [name]: f }" },
		"registers cookies a second time":                           func(s *surfaces) { s.pageScripts["new.js"] = `const operations = { cookies() {} }` },
		"the page scripts cannot be read: new.js does not parse":    func(s *surfaces) { s.pageScripts["new.js"] = "}" },
		"the page scripts cannot be read: it gave 0 names":          func(s *surfaces) { clear(s.pageScripts) },
		"extra is in the running page, but not in the page scripts": func(s *surfaces) { s.answered["extra"] = true },

		"cookies is in the page scripts, but not in the Go source": func(s *surfaces) {
			replaceIn(s.pageSenders, `Op: "cookies"`, `Op: "storage"`)
		},
		"passed is in the Go source, but not in the page scripts": func(s *surfaces) {
			s.pageSenders["new.go"] = `package p; func relay(n int, op string) { send(Request{Op: op}) }; func f() { relay(1, "passed") }`
		},
		"cannot be traced to a literal":                 func(s *surfaces) { s.pageSenders["new.go"] = "package p; var r = Request{Op: pick()}" },
		"the Go source cannot be read: it gave 0 names": func(s *surfaces) { clear(s.pageSenders) },

		"newTab is in the Safari adapter, but not in the JXA": func(s *surfaces) { replaceIn(s.jxaScripts, "newTab(", "addTab(") },
		"raise is in the JXA, but not in the Safari adapter":  func(s *surfaces) { replaceIn(s.jxaSenders, `"raise"`, `"select"`) },
		"the JXA cannot be read":                              func(s *surfaces) { replaceIn(s.jxaScripts, "...safariOperations,", "") },

		"new is in the action list, but not in the help":        func(s *surfaces) { s.actions["new"] = s.actions["click"] },
		"hover is in the MCP tools, but not in the action list": func(s *surfaces) { delete(s.actions, "hover") },
		"tabs is in the actions that reach no browser, but not": func(s *surfaces) { s.actions["tabs"] = declaration{} },
		"click is in the client-only list, but not":             func(s *surfaces) { s.clientOnly["click"] = s.clientOnly["help"] },
		"help is client-only with no real reason":               func(s *surfaces) { s.clientOnly["help"] = "local" },

		"hovel is in the help, but not in the action list":            func(s *surfaces) { edit(&s.help, "\n  hover ", "\n  hovel ") },
		"eval is guarded in only one of the action list and the help": func(s *surfaces) { edit(&s.help, "! eval", "  eval") },
		"the help cannot be read":                                     func(s *surfaces) { s.help = "" },

		"hover is in the action list, but not in the MCP tools":              func(s *surfaces) { edit(&s.toolList, " hover,", "") },
		"eval is offered twice":                                              func(s *surfaces) { edit(&s.toolList, " hover,", " hover, eval,") },
		"secret is excluded from the MCP tools, but is there":                func(s *surfaces) { edit(&s.toolList, `"name":"submit"`, `"name":"secret"`) },
		"is guarded in only one of the action list and the MCP tools":        func(s *surfaces) { edit(&s.toolList, `"destructiveHint":true`, `"a":1`) },
		"the MCP tools cannot be read":                                       func(s *surfaces) { s.toolList = "{}" },
		"the rationale for excluding secret is not in internal/mcp/tools.go": func(s *surfaces) { s.read = func(string) string { return "" } },
		"the exclusion of mcp from the MCP tools has no real reason":         func(s *surfaces) { s.notInMCP["mcp"] = exclusion{reason: "no"} },
		"gone is in the page scripts, but not in the Go source":              func(s *surfaces) { s.unregistered["gone"] = s.unregistered["piece"] },
		"hover is in the action list, but not in SKILL.md":                   func(s *surfaces) { s.skill = strings.ReplaceAll(s.skill, "`hover`", "") },
		"fly is in SKILL.md, but not in the action list":                     func(s *surfaces) { edit(&s.skill, "| tabs |", "| tabs | `fly`,") },
		"eval is guarded in only one of the action list and SKILL.md":        func(s *surfaces) { s.skill = strings.ReplaceAll(s.skill, "**`eval`**", "`eval`") },
		"SKILL.md cannot be read: it has no table":                           func(s *surfaces) { edit(&s.skill, "<!-- actions -->", "") },
		"SKILL.md cannot be read: a row has not two cells":                   func(s *surfaces) { edit(&s.skill, "| tabs |", "| tabs | more |") },
	}
}
