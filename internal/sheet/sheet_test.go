package sheet

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, text string) (cells [][]string, ignored []string, err error) {
	path := filepath.Join(t.TempDir(), "rows.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	rows, ignored, err := Read(path, []string{"name", "note"}, strings.ToLower)
	for _, row := range rows {
		cells = append(cells, row.Cells)
	}
	return cells, ignored, err
}

func TestRowsAsSpreadsheetsSaveThem(t *testing.T) {
	for _, text := range []string{
		"name,note\nBob,a\n\"Díaz, Cy\",\n",
		"\ufeffNOTE;Name;;\r\n\r\na;Bob;;\r\n;;;\r\n;Díaz, Cy;;",
		"sep=\t\nOur people\n\nName\tNote\n Bob \ta\nName\tNote\nDíaz, Cy\t\n",
		"name, note\rBob, \"a\"\r\"Díaz, Cy\", \r",
	} {
		rows, ignored, err := read(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, [][]string{{"Bob", "a"}, {"Díaz, Cy", ""}}, rows, text)
		assert.Empty(t, ignored)
	}
}

func TestARowInDoubtStopsAll(t *testing.T) {
	for text, cause := range map[string]string{
		"name,age\nBob,3":               "no column for note",
		"name,note,Name\na,b,c":         "2 columns for name",
		"name,note\nBob,a\nDíaz, Cy,b":  "line 3 of the file has 3 cells",
		"name,note\nBob,a\nTotal":       "line 3 of the file has 1 cells",
		"name,note\n\"Bob,a\nCy,b\n":    "line 2 of the file has a quotation mark",
		"name,note,age\nBob,a,3\n,,7\n": "line 3 of the file has text only",
		"name,note\nBob,3\nTotal,3":     "line 3 of the file looks like a total",
		"name,note\n,(kg)\nBob,3":       "line 2 of the file looks like",
		"name,note\n":                   "no rows",
		"name,note\nD\xedaz,a":          "UTF-8",
		"":                              "empty",
	} {
		_, _, err := read(t, text)
		assert.ErrorContains(t, err, cause)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rows := [][]string{{"=1+1", "'quoted'"}, {"-3", "a \"b\",\nc"}}
	var file strings.Builder
	writer := NewWriter(&file, CSV, [][]string{{"Name", "Note", "Other"}})
	for _, row := range rows {
		require.NoError(t, writer.Write(append(row[:2:2], "x")))
	}
	require.NoError(t, writer.Close())
	got, ignored, err := read(t, file.String())
	require.NoError(t, err)
	assert.Equal(t, rows, got)
	assert.Equal(t, []string{"Other"}, ignored)
}

func TestEveryColumnHasAKeyOfItsOwn(t *testing.T) {
	var file strings.Builder
	writer := NewWriter(&file, JSON, [][]string{{"", "Sum", "Sum", "Tax", "Tax"}, {"", "net", "gross", "Tax", "Tax"}})
	require.NoError(t, writer.Write([]string{"a", "b", "c", "d", "e", "f"}))
	require.NoError(t, writer.Close())
	assert.JSONEq(t, `[{"column 1":"a","Sum net":"b","Sum gross":"c","Tax":"d","Tax 2":"e","column 6":"f"}]`, file.String())
}
