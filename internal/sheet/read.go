package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"safari/internal/article"
	"safari/internal/fault"
	"safari/internal/safepath"
	"safari/internal/textfile"
)

// Limits on a file that is read.
const (
	MaxBytes = 16 << 20
	MaxRows  = 10_000
	// maxTitleRows is how many rows may stand above the header.
	maxTitleRows = 20
)

// Row is the wanted cells of one record, in the order of their columns' names.
type Row struct {
	Line  int
	Cells []string
}

// Read returns the named columns of a CSV file, and the headings of the others. Its header is the first row that has
// all the names, with commas, semicolons or tabs between them. A heading is a name if key makes the same of both.
func Read(path string, names []string, key func(string) string) (rows []Row, ignored []string, err error) {
	file, err := safepath.Open(path, false)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, err := textfile.ReadLimited(file, MaxBytes, path)
	if err != nil {
		return nil, nil, err
	}
	text, err := textfile.Decode(data, path)
	if err != nil {
		return nil, nil, fault.From(err).Then("save it from the spreadsheet as CSV UTF-8")
	}
	var nearest []string // the fewest names that any row lacked
	for _, separator := range ",;\t" {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		for range maxTitleRows {
			header, err := reader.Read()
			if err == io.EOF {
				break
			}
			lacking := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(columnsOf(header, name, key)) > 0 })
			if err == nil && len(lacking) == 0 {
				return readRows(reader, trimmed(header), names, key)
			} else if nearest == nil || len(lacking) < len(nearest) {
				nearest = lacking
			}
		}
	}
	if nearest == nil {
		return nil, nil, fault.New(fault.Usage, "%s is empty", path).Then("start it with the header %s", strings.Join(names, ","))
	}
	return nil, nil, fault.New(fault.Usage, "%s has no column for %s", path, strings.Join(nearest, ", ")).
		Then("its header must name each of these: %s", strings.Join(names, ", "))
}

func columnsOf(header []string, name string, key func(string) string) (columns []int) {
	for column, heading := range header {
		if strings.TrimSpace(heading) != "" && key(heading) == key(name) {
			columns = append(columns, column)
		}
	}
	return columns
}

// trimmed leaves out the spaces around cells, and the empty cells at the end.
func trimmed(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func readRows(reader *csv.Reader, header, names []string, key func(string) string) (rows []Row, ignored []string, err error) {
	var columns []int
	for _, name := range names {
		found := columnsOf(header, name, key)
		if len(found) > 1 {
			return nil, nil, fault.New(fault.Usage, "the header has %d columns for %s", len(found), name).Then("rename or delete all but one")
		}
		columns = append(columns, found[0])
	}
	for column, heading := range header {
		if heading != "" && !slices.Contains(columns, column) {
			ignored = append(ignored, heading)
		}
	}
	for {
		cells, err := reader.Read()
		if failure, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, nil, fault.New(fault.Usage, "line %d of the file has a quotation mark out of place", failure.StartLine).
				Then(`put the whole cell in quotation marks, and double each one inside it`)
		} else if err != nil {
			break
		}
		line, _ := reader.FieldPos(0)
		given := len(cells)
		switch cells = trimmed(cells); {
		case len(cells) == 0, slices.Equal(cells, header):
			continue
		case len(cells) > len(header), given <= slices.Max(columns):
			return nil, nil, fault.New(fault.Usage, "line %d of the file has %d cells, and the header has %d", line, given, len(header)).
				Then("put a cell with a %q in quotation marks, and delete any line that is no record", reader.Comma)
		case isNoRecord(cells, len(rows) == 0):
			return nil, nil, fault.New(fault.Usage, "line %d of the file looks like a total or a row of units, and not a record", line).Then("delete that line")
		case len(rows) == MaxRows:
			return nil, nil, fault.New(fault.TooLarge, "the file is over the limit of %d rows", MaxRows).Then("split it")
		}
		row := Row{Line: line}
		for _, column := range columns {
			cell := ""
			if column < len(cells) {
				cell = withoutApostrophe(cells[column])
			}
			row.Cells = append(row.Cells, cell)
		}
		if !slices.ContainsFunc(row.Cells, func(cell string) bool { return cell != "" }) {
			return nil, nil, fault.New(fault.Usage, "line %d of the file has text only in columns that are ignored", line).Then("fill it in, or delete it")
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return nil, nil, fault.New(fault.Usage, "the file has a header and no rows").Then("add a line for each run")
	}
	return rows, ignored, nil
}

// isNoRecord knows the rows that people put above and below the records of several columns.
func isNoRecord(cells []string, isFirst bool) bool {
	filled := strings.Join(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }), "\t")
	return len(cells) > 1 && (isFirst && patterns().units.MatchString(filled) || !isFirst && patterns().total.MatchString(filled))
}

var patterns = sync.OnceValue(func() (p struct{ total, units *regexp.Regexp }) {
	p.total = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|summe|gesamt|合计|合計):?(\t[-+\d.,% $€£¥]+)+$`)
	p.units = regexp.MustCompile(`^([(\[][^\t]{1,12}[)\]]\t?)+$`)
	return p
})

// withoutApostrophe undoes what Writer does to keep a cell from being run as a formula.
func withoutApostrophe(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && strings.HasPrefix(strings.TrimPrefix(article.CSVRow([]string{rest}), `"`), "'") && !strings.HasPrefix(rest, "'") {
		return rest
	}
	return cell
}
