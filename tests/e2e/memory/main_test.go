// Package memory tests profiles, fingerprints, recipes, the selector cache and
// the statistics through the built command.
package memory

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// newTool shares the package's browser, and nothing that it remembers of sites.
func newTool(t *testing.T) *harness.Tool {
	tool := harness.New(t)
	for _, name := range []string{"sites", "cache", "stats.jsonl"} {
		require.NoError(t, os.RemoveAll(filepath.Join(tool.Home, name)))
	}
	return tool
}

func visit(tool *harness.Tool, path, html string) string {
	tool.T.Helper()
	address := tool.Serve(path, harness.Head+html)
	tool.OK("open", address)
	return address
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}
