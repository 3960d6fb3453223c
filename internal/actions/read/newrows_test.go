package read

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/page"
)

// recordsOf reads rows written as a letter, then =N for the element that was at N, or #N for an id.
func recordsOf(written string) (records []record) {
	for at, word := range strings.Fields(written) {
		row := page.ListRow{Mark: uint32(word[0]), Was: -1}
		if len(word) == 3 && word[1] == '=' {
			row.Was = int(word[2] - '0')
		} else if len(word) == 3 {
			row.ID = int32(word[2])
		}
		records = append(records, record{row, at, []string{word[:1]}})
	}
	return records
}

func TestWhichRecordsAreNew(t *testing.T) {
	for name, pages := range map[string][3]string{
		"replaced, with equal records":         {"a a", "a b", "a b"},
		"the same elements, redrawn":           {"a a", "a=0 b=1", "a b"},
		"appended":                             {"a a", "a=0 a=1 a b", "a b"},
		"appended, all drawn anew":             {"a b", "a b a c", "a c"},
		"older ones put before":                {"c d", "a b c=0 d=1", "a b"},
		"appended while an age ticked":         {"a b c", "x=0 b=1 c=2 d", "d"},
		"another page in the same elements":    {"a b", "c=0 d=1 e", "c d e"},
		"appended, and the oldest dropped":     {"a b c", "c=2 d e", "d e"},
		"pushed over the edge by a new record": {"a#1 b#2", "b#2 c#3", "c"},
		"ids that only number the positions":   {"a#1 b#2", "a#1 c#2", "a c"},
	} {
		fresh, _ := newRecords(recordsOf(pages[0]), recordsOf(pages[1]))
		var got []string
		for _, row := range fresh {
			got = append(got, row.cells[0])
		}
		assert.Equal(t, pages[2], strings.Join(got, " "), name)
	}
}
