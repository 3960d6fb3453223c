package article

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"safari/internal/fault"
)

// Limits on a table once its spans are filled in.
const (
	MaxCells      = 2_000_000
	MaxTableBytes = 64 << 20

	// maxColumnSpan is HTML's own: https://html.spec.whatwg.org/multipage/tables.html#attr-tdth-colspan
	maxColumnSpan = 1000
	maxColumns    = 20_000
	// maxDataCell is the most text in a cell of a table without a header that is not a page's layout.
	maxDataCell = 500
	// maxGrowth bounds how many times over spans may repeat a table's cells within a page's text.
	maxGrowth = 20
)

// Table is a rectangle of text.
type Table struct {
	Rows      [][]string
	HasHeader bool
	// Declared is the number of rows that the page says there are, drawn or
	// not: 0 if it does not say, and -1 if it does not know.
	Declared int
}

// ReadTable returns the first table in root, its header first and a spanning
// cell's text in every place that it covers, but for a total.
func ReadTable(root *html.Node) (Table, error) {
	table := first(root, tagged(atom.Table))
	if table == nil {
		return Table{}, nil
	}
	return layOut(table, plainLine, true)
}

func isCell(node *html.Node) bool { return is(node, atom.Td, atom.Th) }

// isDataTable tells a table of data from one that lays a page out.
func isDataTable(node *html.Node) bool {
	if !is(node, atom.Table) || attr(node, "role") == "none" || first(node, tagged(atom.Pre)) != nil {
		return false
	}
	// A grid may draw each of its sides as a table, but a table in a cell is layout.
	if first(node, func(inner *html.Node) bool { return isCell(inner) && first(inner, tagged(atom.Table)) != nil }) != nil {
		return false
	}
	if first(node, tagged(atom.Th)) != nil {
		return true
	}
	wideRows := 0
	for row := range outermost(node, tagged(atom.Tr)) {
		cells := slices.Collect(outermost(row, isCell))
		if slices.ContainsFunc(cells, func(cell *html.Node) bool { return sizeOf(cell) > maxDataCell || first(cell, isHeading) != nil }) {
			return false
		}
		if len(cells) > 1 {
			wideRows++
		}
	}
	return wideRows > 1
}

// rowGroups returns the rows in the order in which they are drawn. No cell
// spans from one group into the next.
func rowGroups(table *html.Node) [][]*html.Node {
	var parts [3][][]*html.Node // head, bodies, foot
	var last *html.Node
	for row := range outermost(table, tagged(atom.Tr)) {
		group := row.Parent
		for group != table && !is(group, atom.Thead, atom.Tbody, atom.Tfoot) {
			group = group.Parent
		}
		part := &parts[1]
		if is(group, atom.Thead) {
			part = &parts[0]
		} else if is(group, atom.Tfoot) {
			part = &parts[2]
		}
		if group != last {
			*part, last = append(*part, nil), group
		}
		(*part)[len(*part)-1] = append((*part)[len(*part)-1], row)
	}
	return slices.Concat(parts[:]...)
}

// cellsOf goes by aria-colindex where every cell has one, since a grid moves
// columns without moving their cells. A row that was read in several views has
// some cells twice.
func cellsOf(row *html.Node) []*html.Node {
	cells := slices.Collect(outermost(row, isCell))
	column := func(cell *html.Node) int { return number(cell, "colindex", 0) }
	if slices.ContainsFunc(cells, func(cell *html.Node) bool { return column(cell) == 0 }) {
		return cells
	}
	slices.SortStableFunc(cells, func(a, b *html.Node) int { return cmp.Compare(column(a), column(b)) })
	return slices.CompactFunc(cells, func(a, b *html.Node) bool { return column(a) == column(b) && plainLine(a) == plainLine(b) })
}

// placed is a cell with the rows and columns that it covers, ends excluded.
type placed struct {
	text                     string
	blank                    bool // it has neither text nor a control
	top, bottom, left, right int
}

// place follows https://html.spec.whatwg.org/multipage/tables.html#forming-a-table.
func place(groups [][]*html.Node, textOf func(*html.Node) string) (cells []placed, height int, err error) {
	var freeFrom []int // for each column, the first row that no cell above covers
	steps := 0
	for _, rows := range groups {
		end := height + len(rows)
		for _, row := range rows {
			column := 0
			for _, cell := range cellsOf(row) {
				column = max(column, min(number(cell, "colindex", 0), maxColumns)-1)
				for ; column < len(freeFrom) && freeFrom[column] > height; column++ {
					steps++
				}
				at := placed{text: textOf(cell), top: height, bottom: end, left: column}
				at.right = column + min(max(number(cell, "colspan", 1), 1), maxColumnSpan)
				at.blank = strings.Trim(at.text, "\u200b") == "" && first(cell, tagged(atom.Input, atom.Select, atom.Textarea, atom.Button, atom.A, atom.Img)) == nil
				if span := number(cell, "rowspan", 1); span != 0 {
					at.bottom = height + min(max(span, 1), end-height)
				}
				if at.right > maxColumns || steps > MaxCells {
					return nil, 0, tooLarge()
				}
				for ; at.bottom > height+1 && column < at.right; column++ {
					freeFrom = append(freeFrom, make([]int, max(0, column+1-len(freeFrom)))...)
					freeFrom[column] = at.bottom
				}
				cells, column = append(cells, at), at.right
			}
			height++
		}
	}
	return cells, height, nil
}

// layOut fills the rectangle. As data, a cell repeats across columns as well
// as down rows; in a page's text that would be noise.
func layOut(table *html.Node, textOf func(*html.Node) string, asData bool) (Table, error) {
	groups := rowGroups(table)
	cells, height, err := place(groups, textOf)
	if err != nil {
		return Table{}, err
	}
	// Only a column in which a cell starts is real: colspan=100 means "all of them".
	var columns []int
	ownBytes := 0
	for _, cell := range cells {
		columns, ownBytes = append(columns, cell.left), ownBytes+len(cell.text)+1
	}
	slices.Sort(columns)
	columns = slices.Compact(columns)
	report, isReport := asReport(cells, columns)
	// A grid's columns are its author's, however empty.
	if isReport = isReport && !strings.Contains(attr(table, "role"), "grid"); isReport {
		cells, columns = report.cells, report.columns
	}
	cellsLeft, bytesLeft := MaxCells, MaxTableBytes
	if !asData {
		cellsLeft, bytesLeft = min(cellsLeft, maxGrowth*len(cells)), min(bytesLeft, maxGrowth*ownBytes)
	}
	if height*len(columns) > cellsLeft {
		return Table{}, tooLarge()
	}

	rows := make([][]string, height)
	for i := range rows {
		rows[i] = make([]string, len(columns))
	}
	for i, cell := range cells {
		left, _ := slices.BinarySearch(columns, cell.left)
		right := left + 1
		end, _ := slices.BinarySearch(columns, cell.right)
		switch {
		case !isReport && end > right && i > 0 && isTotal(cells[i-1], cell): // it stands under the last of its columns
			left, right = end-1, end
		case asData && (!isReport || !isAmount(cell.text)):
			right = end
		}
		if bytesLeft -= (cell.bottom - cell.top) * (right - left) * (len(cell.text) + 1); bytesLeft < 0 {
			return Table{}, tooLarge()
		}
		for _, row := range rows[cell.top:cell.bottom] {
			for column := left; column < right; column++ {
				row[column] = cell.text
			}
		}
	}
	isBlank := func(row []string) bool {
		return !slices.ContainsFunc(row, func(cell string) bool { return cell != "" })
	}
	top := slices.IndexFunc(rows, func(row []string) bool { return !isBlank(row) })
	result := Table{Rows: rows, Declared: number(table, "rowcount", 0)}
	result.HasHeader = (top == 0 || top > 0 && isReport) && isHeader(slices.Concat(groups...)[top])
	if !asData || isReport || len(columns) == 0 {
		result.Rows = slices.DeleteFunc(rows, isBlank)
	}
	return result, nil
}

func isHeader(row *html.Node) bool {
	isData := func(node *html.Node) bool { return is(node, atom.Td) && sizeOf(node) > 0 }
	return is(row.Parent, atom.Thead) || first(row, isData) == nil && first(row, tagged(atom.Th)) != nil
}

func tooLarge() error {
	return fault.New(fault.TooLarge, "with its spans filled in, the table is over the limit of %d columns, %d cells or %d bytes",
		maxColumns, MaxCells, MaxTableBytes).Then("use `safari read TARGET` for its text")
}
