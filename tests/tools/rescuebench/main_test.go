package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/tests/internal/corpus"
	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// The trials call the page scripts directly, so a change there can break them unnoticed.
func TestTrialsRunOnTheDemoPage(t *testing.T) {
	harness.NeedLinux(t)
	t.Setenv("SAFARI_BROWSER", "webkit")
	browser, err := corpus.NewBrowser(t.Context(), harness.Binary(t, "./cmd/safari"))
	require.NoError(t, err)
	defer browser.Close()

	var results []result
	page := filepath.Join(harness.Root(), "fixtures", "invoices.html")
	require.NoError(t, (&bench{browser: browser}).evalFile(page, "runTrials", map[string]int{"seed": 1, "count": 4}, &results))
	require.NotEmpty(t, results)
	for _, r := range results {
		assert.NotEqual(t, "wrong", r.Outcome, r.Detail)
	}
}
