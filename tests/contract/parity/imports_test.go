package parity

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

// A package may import its own layer and those below it.
const (
	faultLayer = iota
	leafLayer
	browserLayer
	featureLayer // page, session, rules, command, reply and whatever else serves the engine
	engineLayer
	groupLayer // the packages of actions, which do not import one another
	listLayer
	frontLayer
	mainLayer
	testLayer
)

func layerOf(name string) int {
	switch name {
	case "internal/fault":
		return faultLayer
	case "", "assets", "assets/bundler", "internal/config", "internal/inbox", "internal/redact", "internal/safepath", "internal/store", "internal/textfile", "internal/timing", "internal/process":
		return leafLayer
	case "internal/browser":
		return browserLayer
	case "internal/engine":
		return engineLayer
	case "internal/actions":
		return listLayer
	case "internal/cli", "internal/mcp":
		return frontLayer
	case "cmd/safari":
		return mainLayer
	}
	switch {
	case strings.HasPrefix(name, "internal/actions/"):
		return groupLayer
	case strings.HasPrefix(name, "tests/"):
		return testLayer
	}
	return featureLayer
}

// adapterOf names the adapter that a package is a part of, or is "".
func adapterOf(name string) string {
	for part, adapter := range map[string]string{
		"safari": "safari", "jxa": "safari", "cgwindow": "safari",
		"internal/browser/webdriver": "webdriver", "internal/browser/chromium": "chromium", "internal/browser/keeper": "keeper",
	} {
		if name == part || strings.HasPrefix(name, part+"/") {
			return adapter
		}
	}
	return ""
}

func mayImport(from, to string) bool {
	switch {
	case adapterOf(to) != "":
		return adapterOf(from) == adapterOf(to) || layerOf(from) >= mainLayer
	case adapterOf(from) != "":
		return layerOf(to) <= browserLayer
	case layerOf(from) == groupLayer:
		return layerOf(to) < groupLayer
	case from == "internal/reply":
		return layerOf(to) <= leafLayer
	case from == "internal/page", from == "internal/session":
		return layerOf(to) <= browserLayer || to == "internal/picture"
	}
	return layerOf(to) <= layerOf(from)
}

func goList(t *testing.T, system string, args ...string) []string {
	command := exec.Command("go", append([]string{"list"}, args...)...)
	command.Dir, command.Env, command.Stderr = harness.Root(), append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
	out, err := command.Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func ours(path string) (name string, ok bool) {
	name, ok = strings.CutPrefix(path+"/", "safari/")
	return strings.TrimSuffix(name, "/"), ok
}

func TestImportsRunOneWay(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		checked := 0
		for _, line := range goList(t, system, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
			paths := strings.Fields(line)
			from, _ := ours(paths[0])
			for _, path := range paths[1:] {
				if to, ok := ours(path); ok {
					checked++
					assert.True(t, mayImport(from, to), "%s imports %s on %s", paths[0], path, system)
				}
			}
		}
		assert.Greater(t, checked, 30)
	}
}

func TestTheImportRuleRefuses(t *testing.T) {
	for from, to := range map[string]string{
		"internal/actions/tabs": "safari", "internal/actions/read": "internal/actions/input", "internal/engine": "internal/actions",
		"internal/command": "internal/engine", "internal/reply": "internal/command", "internal/cli": "internal/browser/keeper", "internal/browser/keeper": "internal/browser/chromium", "safari": "internal/page",
		"internal/page": "internal/session", "internal/browser": "internal/session", "internal/redact": "internal/browser", "cmd/safari": "tests/internal/harness",
	} {
		assert.False(t, mayImport(from, to), "%s imports %s", from, to)
	}
}

func TestTheBinaryHoldsNothingThatIsForTests(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		linked := strings.Join(goList(t, system, "-deps", "./cmd/safari"), "\n") + "\n"
		require.Contains(t, linked, "github.com/spf13/pflag\n")
		for _, name := range []string{"safari/tests/", "dop251/goja", "stretchr/testify", "pgregory.net/rapid", "rogpeppe/go-internal", "\ntesting\n"} {
			assert.False(t, strings.Contains(linked, name), "%s is linked on %s", name, system)
		}
	}
}

// An init function costs every command its time, and hides what a package adds.
func TestTheBinaryHasNoInitFunctionOfOurs(t *testing.T) {
	files := goList(t, "linux", "-deps", "-f", `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`, "./cmd/safari")
	require.Greater(t, len(files), 100)
	for _, path := range slices.DeleteFunc(files, func(path string) bool { return path == "" }) {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.False(t, strings.Contains(string(source), "\nfunc init()"), path)
	}
}
