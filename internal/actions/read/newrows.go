package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"safari/internal/page"
)

// record is a row of a list, with its cells.
type record struct {
	page.ListRow
	at    int // its position among all the list's rows
	cells []string
}

// newRecords returns those of a list that the page before did not have, and
// whether the list grew instead of being replaced. Two records that read the same
// are two, unless the page shows that they are one: by keeping the whole list
// before, or the same element, or the same id.
func newRecords(before, now []record) (fresh []record, grew bool) {
	if len(before) == 0 {
		return now, false
	}
	if fresh, ok := addedTo(before, now); ok {
		return fresh, true
	}
	marks, ids := map[int]uint32{}, map[int32]record{}
	for _, old := range before {
		marks[old.at], ids[old.ID] = old.Mark, old
	}
	isKept := func(row record) bool { mark, ok := marks[row.Was]; return ok && mark == row.Mark }
	kept, moved := 0, 0
	for _, row := range now {
		if isKept(row) {
			kept++
			if row.Was != row.at {
				moved++
			}
		}
	}
	// The list has grown while a few rows, such as "1 min ago", have changed.
	if len(now) > len(before) && (2*kept > len(before) || keepsElements(before, now)) {
		return slices.DeleteFunc(slices.Clone(now), func(row record) bool { _, ok := marks[row.Was]; return ok }), true
	}
	// An element or id that stays in its position may only be that position's.
	// One that has moved is a record: the list drops its oldest rows, or a new record has pushed one over the page's edge.
	return slices.DeleteFunc(slices.Clone(now), func(row record) bool {
		old, hasID := ids[row.ID]
		return moved == kept && isKept(row) || hasID && row.ID != 0 && old.Mark == row.Mark && old.at != row.at
	}), false
}

// keepsElements reports whether each record is still in its element, and starts as it did.
func keepsElements(before, now []record) bool {
	leads, column := map[int]string{}, leadColumn(before)
	for _, row := range now {
		leads[row.Was] = row.lead(column)
	}
	return !slices.ContainsFunc(before, func(old record) bool { return old.lead(column) == "" || leads[old.at] != old.lead(column) })
}

// lead is a record's first text from a column on.
func (r record) lead(column int) string { return cmp.Or(r.cells[min(column, len(r.cells)):]...) }

// leadColumn passes over a first column that only numbers a page's rows, if the next tells them apart.
func leadColumn(records []record) int {
	seen := map[string]bool{}
	for i, row := range records {
		if strings.TrimSuffix(row.lead(0), ".") != strconv.Itoa(i+1) || seen[row.lead(1)] {
			return 0
		}
		seen[row.lead(1)] = true
	}
	return 1
}

// addedTo returns what now has beyond before, if it has all of that and more.
func addedTo(before, now []record) (added []record, ok bool) {
	left := map[uint32]int{}
	for _, row := range before {
		left[row.Mark]++
	}
	for _, row := range now {
		if left[row.Mark]--; left[row.Mark] < 0 {
			added = append(added, row)
		}
	}
	return added, len(added) > 0 && len(now)-len(added) == len(before)
}

func sameRecords(before, now []record) bool {
	return slices.EqualFunc(before, now, func(a, b record) bool { return a.Mark == b.Mark })
}

// onlyTicked reports whether the records look like those before with a few cells
// brought up to date, as prices and ages are.
func onlyTicked(before, now []record) bool {
	if len(before) != len(now) || len(now) < 3 {
		return false
	}
	first := leadColumn(before)
	keys, same, all := map[string]bool{}, 0, 0
	for i, row := range now {
		key := row.lead(first)
		if key == "" || len(row.cells) != len(before[i].cells) || key != before[i].lead(first) || keys[key] {
			return false
		}
		keys[key] = true
		for column, cell := range row.cells {
			if all++; cell == before[i].cells[column] {
				same++
			}
		}
	}
	return 2*same > all
}
