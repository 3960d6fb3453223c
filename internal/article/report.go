package article

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Financial reports align their figures with cells: one for the currency sign,
// one for a closing bracket, and empty ones between columns. An amount without
// a sign spans the sign's cell too.

const currency = `(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|RMB)`

var amountParts = sync.OnceValue(func() (parts struct{ amount, year, sign, opener, closer, total *regexp.Regexp }) {
	parts.amount = regexp.MustCompile(`^[-−+( ]*` + currency + `?[-−+( ]*(?:\.?\d[\d.,' ]*|[-–—]+)[%) ]*` + currency + `?(?:\^?\(?\d\)?|\^?\([a-z]\))?$`)
	parts.year = regexp.MustCompile(`^(?:19|20)\d\d$`)
	parts.sign = regexp.MustCompile(`^` + currency + `$`)
	parts.opener = regexp.MustCompile(`^(?:\( ?` + currency + `?|` + currency + ` ?\()$`)
	parts.closer = regexp.MustCompile(`^(?:\) ?%?|% ?\)?)(?:\^?\([a-z]\))?$`)
	parts.total = regexp.MustCompile(`(?i)total|summe|gesamt|balance|due\b|合[计計]`)
	return parts
})

// maxAmountBytes spares prose the patterns.
const maxAmountBytes = 40

// isAmount takes a bare year for a heading.
func isAmount(text string) bool { return isFigure(text) && !amountParts().year.MatchString(text) }

// isTotal tells a row's one sum from a price that holds for several columns.
func isTotal(label, cell placed) bool {
	return label.top == cell.top && isAmount(cell.text) && amountParts().total.MatchString(label.text)
}

func isFigure(text string) bool {
	return len(text) <= maxAmountBytes && amountParts().amount.MatchString(text)
}

// report is a table without the cells that only align it.
type report struct {
	cells   []placed
	columns []int // a place that each real column covers
}

// asReport finds the fewest columns that keep every cell apart from its neighbours. It
// reports false for a table that is not laid out so, whose columns stay as they are.
func asReport(cells []placed, columns []int) (report, bool) {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell placed) bool { return cell.blank })
	r := report{cells: joinAmounts(filled)}
	byEnd := slices.Clone(r.cells)
	slices.SortFunc(byEnd, func(a, b placed) int { return cmp.Compare(a.right, b.right) })
	for _, cell := range byEnd {
		if len(r.columns) == 0 || r.columns[len(r.columns)-1] < cell.left {
			r.columns = append(r.columns, cell.right-1)
		}
	}
	if len(r.cells) < len(filled) {
		return r, true
	}
	if len(r.columns) < 2 {
		return r, false
	}
	// An empty column at an edge is more often one for icons.
	first, last := r.columns[0], r.columns[len(r.columns)-1]
	between := len(slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return column <= first || column > last }))
	return r, between >= len(r.columns) && slices.ContainsFunc(filled, func(cell placed) bool { return isAmount(cell.text) })
}

// joinAmounts gives each amount the signs and brackets in the cells beside it. The cells are in reading order.
func joinAmounts(cells []placed) []placed {
	const maxAffixBytes = 8
	isShort := func(cell placed) bool {
		return len(cell.text) <= maxAffixBytes && !strings.ContainsAny(cell.text, "0123456789")
	}
	isSign := func(cell placed) bool { return isShort(cell) && amountParts().sign.MatchString(cell.text) }
	isOpener := func(cell placed) bool { return isShort(cell) && amountParts().opener.MatchString(cell.text) }
	isCloser := func(cell placed) bool { return isShort(cell) && amountParts().closer.MatchString(cell.text) }
	// A column of currencies or units with its own heading is a real one.
	headed := map[[2]int]bool{}
	for _, cell := range cells {
		if span := [2]int{cell.left, cell.right}; !headed[span] && !isSign(cell) && !isOpener(cell) && !isCloser(cell) {
			headed[span] = true
		}
	}
	var joined []placed
	for len(cells) > 0 {
		end := slices.IndexFunc(cells, func(cell placed) bool { return cell.top != cells[0].top })
		if end < 0 {
			end = len(cells)
		}
		row, start := cells[:end], len(joined)
		cells = cells[end:]
		signsTrail := isSign(row[end-1])
		for _, cell := range row {
			if len(joined) == start {
				joined = append(joined, cell)
				continue
			}
			last := &joined[len(joined)-1]
			switch {
			case last.right != cell.left:
				joined = append(joined, cell)
				continue
			case !headed[[2]int{last.left, last.right}] && (isOpener(*last) || isSign(*last) && !signsTrail) && (isFigure(cell.text) || isOpener(cell)),
				!headed[[2]int{cell.left, cell.right}] && isCloser(cell) && isFigure(last.text):
				last.text += spaceAfter(last.text) + cell.text
			case !headed[[2]int{cell.left, cell.right}] && signsTrail && isSign(cell) && isFigure(last.text):
				last.text += " " + cell.text
			default:
				joined = append(joined, cell)
				continue
			}
			last.right = cell.right
		}
	}
	return joined
}

// spaceAfter parts a currency's code from its amount.
func spaceAfter(text string) string {
	if last := text[len(text)-1]; last >= 'A' && last <= 'Z' {
		return " "
	}
	return ""
}
