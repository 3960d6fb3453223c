// Package sheet reads and writes rows in the files that spreadsheets use.
package sheet

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"safari/internal/article"
	"safari/internal/fault"
	"safari/internal/reply"
)

// Format is a kind of file that rows are written to.
type Format string

// The formats, by their files' extensions.
const (
	CSV  Format = ".csv"
	JSON Format = ".json"
)

// FormatOf goes by a file's name.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(filepath.Ext(path)))
	if format != CSV && format != JSON {
		return "", fault.New(fault.BadPath, "%s is not the name of a CSV or JSON file", path).Then("give a path that ends in .csv or .json")
	}
	return format, nil
}

// Writer writes rows as they come, and keeps none.
type Writer struct {
	out     *bufio.Writer
	format  Format
	keys    []string
	written int
}

// NewWriter starts a file. A header may have several rows, or none.
func NewWriter(out io.Writer, format Format, header [][]string) *Writer {
	w := &Writer{out: bufio.NewWriter(out), format: format}
	if format == JSON {
		w.keys = keysOf(header)
		_, _ = w.out.WriteString("[")
		return w
	}
	_, _ = w.out.WriteString("\ufeff") // or Excel takes UTF-8 for the system's old encoding
	for _, row := range header {
		_ = w.Write(row)
	}
	return w
}

// keysOf joins each column's headings.
func keysOf(header [][]string) (keys []string) {
	if len(header) == 0 {
		return nil
	}
	for column := range header[0] {
		var headings []string
		for _, row := range header {
			headings = append(headings, row[column])
		}
		keys = withKey(keys, reply.Squash(strings.Join(slices.Compact(headings), " ")))
	}
	return keys
}

// withKey adds a key that no other column has, so that no cell is lost.
func withKey(keys []string, heading string) []string {
	heading = cmp.Or(heading, fmt.Sprintf("column %d", len(keys)+1))
	key := heading
	for count := 2; slices.Contains(keys, key); count++ {
		key = fmt.Sprintf("%s %d", heading, count)
	}
	return append(keys, key)
}

// Write adds a row.
func (w *Writer) Write(row []string) error {
	if w.format == CSV {
		_, err := w.out.WriteString(article.CSVRow(row) + "\r\n")
		return err
	}
	members := make([]string, len(row))
	for column, cell := range row {
		if column == len(w.keys) {
			w.keys = withKey(w.keys, "")
		}
		members[column] = reply.JSON(w.keys[column]) + ":" + reply.JSON(cell)
	}
	if w.written++; w.written > 1 {
		_, _ = w.out.WriteString(",")
	}
	_, err := w.out.WriteString("\n{" + strings.Join(members, ",") + "}")
	return err
}

// Close ends the file.
func (w *Writer) Close() error {
	if w.format == JSON {
		_, _ = w.out.WriteString("\n]\n")
	}
	return w.out.Flush()
}
