// Package harness drives the built command from outside, as an agent does,
// against pages served on loopback.
//
// SAFARI_TEST_BROWSER chooses where tests run: webkit (the default), hidden,
// navigation-api, chromium or safari. With -short, every test that needs a browser is skipped.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"safari/tests/internal/hidden"
)

var (
	scratch string // removed by Main
	builds  sync.Map
	shared  sync.Map // a tool for each session that outlasts its test, by data folder
)

// Main runs a package's tests, then stops the browsers that they shared,
// and runs any clean-up of the package's own.
func Main(m *testing.M, cleanUps ...func()) {
	hidden.ServeIfCalled()
	var err error
	if scratch, err = os.MkdirTemp("", "st"); err == nil {
		err = os.Mkdir(filepath.Join(scratch, "user"), 0o700)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	shared.Range(func(_, tool any) bool {
		tool.(*Tool).quit()
		return true
	})
	for _, cleanUp := range cleanUps {
		cleanUp()
	}
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// Root is the project's top folder.
func Root() string {
	folder, _ := os.Getwd()
	for ; folder != "/"; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}

// Binary builds a main package, such as ./cmd/safari, once a test run.
// `make test` builds them beforehand and names their folder in SAFARI_TEST_BIN.
func Binary(t testing.TB, pkg string) string {
	t.Helper()
	require.NotEmpty(t, scratch, "call harness.Main from TestMain")
	if folder := os.Getenv("SAFARI_TEST_BIN"); folder != "" {
		path := filepath.Join(folder, filepath.Base(pkg))
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	path := filepath.Join(scratch, "bin", filepath.Base(pkg))
	build, _ := builds.LoadOrStore(pkg, sync.OnceValue(func() error {
		command := exec.Command("go", "build", "-o", path, pkg)
		command.Dir = Root()
		if out, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
		return nil
	}))
	require.NoError(t, build.(func() error)())
	return path
}

// New gives a test its own site, and the session that the package's tests
// share. Such a test must not be parallel, or leave a dialog open.
func New(t testing.TB) *Tool {
	t.Helper()
	return Shared(t, Browser())
}

// Both runs a test in a visible tab and again in a hidden one, each time with
// a tool as from New. If SAFARI_TEST_BROWSER is set, it runs only there.
func Both(t *testing.T, test func(t *testing.T, tool *Tool)) {
	t.Helper()
	browsers := []string{"webkit", Hidden}
	if os.Getenv(browserVariable) != "" {
		browsers = []string{Browser()}
	}
	for _, browser := range browsers {
		t.Run(browser, func(t *testing.T) { test(t, Shared(t, browser)) })
	}
}

// Shared is New in the named browser.
func Shared(t testing.TB, browser string) *Tool {
	t.Helper()
	browser = actual(browser)
	Need(t, browser)
	tool := newTool(t, browser, filepath.Join(scratch, browser))
	shared.LoadOrStore(tool.Home, tool)
	// A failed test may leave a dialog or a busy page, which would fail the next ones too.
	t.Cleanup(func() {
		if t.Failed() {
			tool.quit()
		}
	})
	return tool
}

// Fresh gives a test a data folder and a browser of its own. No browser
// starts, and none is needed, until the first `open`.
func Fresh(t testing.TB, browser string) *Tool {
	t.Helper()
	browser = actual(browser)
	home, err := os.MkdirTemp(scratch, "h")
	require.NoError(t, err)
	tool := newTool(t, browser, filepath.Join(home, "h"))
	tool.beforeOpen = func(t testing.TB) { Need(t, browser) }
	t.Cleanup(tool.quit)
	return tool
}
