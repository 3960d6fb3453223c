// Package jobs tests lists over many pages, PDFs and recorded recipes through the built command.
package jobs

import (
	"encoding/csv"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func readCSV(t *testing.T, path string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(readFile(t, path), "\ufeff"))).ReadAll()
	require.NoError(t, err)
	return rows
}

// firstColumn joins the first cell of each row of a reply, after the header.
func firstColumn(reply harness.Reply) string {
	var cells []string
	for row := 1; reply.Get("rows", row) != nil; row++ {
		cells = append(cells, reply.Text("rows", row, 0))
	}
	return strings.Join(cells, " ")
}
