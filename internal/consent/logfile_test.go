package consent

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
)

func TestTheLogIsBoundedPrivateAndVersioned(t *testing.T) {
	folder := t.TempDir()
	_, path := logPaths(folder)
	for i := range 10 {
		require.NoError(t, appendEntry(t.Context(), folder, Entry{Action: strconv.Itoa(i), Target: strings.Repeat("x", MaxLogBytes/4-200)}))
	}
	entries, damaged, err := readEntries(folder)
	require.NoError(t, err)
	require.Len(t, entries, 6)
	assert.Equal(t, []any{"4", "9", 0}, []any{entries[0].Action, entries[5].Action, damaged})
	info, _ := os.Stat(path)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	require.NoError(t, os.WriteFile(path, []byte(`{"version":1,"act`), 0o600))
	require.NoError(t, appendEntry(t.Context(), folder, Entry{Action: "after"}))
	entries, damaged, _ = readEntries(folder)
	assert.Equal(t, []any{"after", 1}, []any{entries[len(entries)-1].Action, damaged})

	require.NoError(t, os.WriteFile(path, []byte(`{"version":2}`), 0o600))
	_, _, err = readEntries(folder)
	assert.True(t, fault.Is(err, fault.NewerFormat))
}
