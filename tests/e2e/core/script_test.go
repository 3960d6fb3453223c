package core_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"safari/fixtures"
	"safari/tests/internal/harness"
)

// TestScripts checks the text form of replies, which is what an agent reads.
func TestScripts(t *testing.T) {
	tool := harness.New(t)
	tool.Serve("/", fixtures.Invoices)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		// The only condition is [headless].
		Condition: func(string) (bool, error) { return harness.Browser() != harness.Safari, nil },
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "SAFARI_BROWSER", "MACSIM_FOLDER"} {
				env.Setenv(name, tool.Getenv(name))
			}
			env.Setenv("PATH", filepath.Dir(tool.Binary)+string(os.PathListSeparator)+tool.Getenv("PATH"))
			env.Setenv("SAFARI_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("SITE", tool.Origin)
			return nil
		},
	})
}
