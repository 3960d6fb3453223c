package store

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	writerVariable = "STORE_TEST_WRITES"
	fileSize       = 4 << 20
)

// With writerVariable set, the test binary rewrites that file until it is killed.
func TestMain(m *testing.M) {
	for path, fill := os.Getenv(writerVariable), byte(0); path != ""; fill++ {
		if Write(path, bytes.Repeat([]byte{fill}, fileSize)) != nil {
			os.Exit(1)
		}
	}
	os.Exit(m.Run())
}

func TestAKillInMidWriteLeavesAWholeFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "file")
	require.NoError(t, Write(path, make([]byte, fileSize)))
	files := func() int {
		entries, err := os.ReadDir(folder)
		require.NoError(t, err)
		return len(entries)
	}
	for cutShort := 0; cutShort < 5; RemoveLeftovers(path) {
		require.Equal(t, 1, files())
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env = append(os.Environ(), writerVariable+"="+path)
		require.NoError(t, writer.Start())
		require.Eventually(t, func() bool { return files() > 1 }, time.Minute, 100*time.Microsecond)
		require.NoError(t, writer.Process.Kill())
		_ = writer.Wait()
		cutShort += files() - 1

		data, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, fileSize, bytes.Count(data, data[:1]))
	}
}
