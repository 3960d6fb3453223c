package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../../.."

func TestGeneratedDocsAreFresh(t *testing.T) {
	files, err := generate(root)
	require.NoError(t, err)
	require.Len(t, files, 2)
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		assert.Equal(t, want, string(got), "%s is stale: run `go run ./tests/tools/gendocs`", name)
	}
}

func TestTheTableLeavesRoomInTheSkill(t *testing.T) {
	assert.LessOrEqual(t, len(table()), 1800)
}

func TestLostMarkersAreReported(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "SKILL.md"), []byte(tableStart+"no end"), 0o600))
	_, err := generate(folder)
	require.ErrorContains(t, err, "lacks")
}
