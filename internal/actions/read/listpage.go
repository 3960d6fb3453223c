package read

import (
	"hash/crc32"
	"slices"
	"strings"

	"safari/internal/article"
	"safari/internal/page"
)

// listPage is one look at a list, with its text read into cells.
type listPage struct {
	page.List
	document, url string
	header        [][]string
	records       []record
	footer        [][]string
	isPart        bool // scrolling would draw more
	declared      int  // how many rows a table says that it has, on all its pages
}

// place tells pages apart by all but their rows.
func (p *listPage) place() string {
	if p.Next == nil {
		return p.url
	}
	return p.url + " " + p.Next.Place
}

// look reads the list as it is now. last is an earlier look at the same page, or nil.
func (r *listReader) look(last *listPage) (*listPage, error) {
	turn := page.ListTurn{Run: r.run, Page: r.turns + 1}
	if last != nil {
		turn.Known = last.Digest
	}
	list, err := r.Tab.Page.List(r.Ctx, r.query, turn)
	if err != nil {
		return nil, err
	}
	now := &listPage{List: list, document: r.Tab.State.Document, url: r.Tab.Page.URL, isPart: list.Virtual}
	if last != nil && list.Digest == last.Digest {
		now.header, now.footer, now.isPart, now.declared = last.header, last.footer, last.isPart, last.declared
		now.records = slices.Clone(last.records)
		for i, row := range now.records {
			if row.at < len(list.Rows) {
				now.records[i].ListRow = list.Rows[row.at]
			}
		}
		return now, nil
	}
	body := list.Cells
	if list.HasTable {
		table, err := article.ReadTable(article.Decode(list.Content))
		if err != nil {
			return nil, err
		}
		body, now.isPart = now.takeTable(table), article.IsPart(list.Content)
	}
	skipped := min(max(list.Skipped, 0), len(list.Rows))
	if skipped+len(body) != len(list.Rows) {
		now.takeText(body)
		return now, nil
	}
	if r.shown != nil {
		now.records = slices.DeleteFunc(slices.Clone(r.shown.records), func(row record) bool { return row.at >= skipped })
		for i, row := range now.records {
			now.records[i].Was = row.at
		}
	}
	for i, cells := range body {
		if row := list.Rows[skipped+i]; row.IsRecord {
			now.records = append(now.records, record{row, skipped + i, cells})
		}
	}
	return now, nil
}

// takeTable keeps a table's header and footer, and returns the rows between.
func (p *listPage) takeTable(table article.Table) [][]string {
	head := min(max(p.Head, 0), len(table.Rows))
	end := max(len(table.Rows)-max(p.Foot, 0), head)
	p.header, p.footer, p.declared = table.Rows[:head], table.Rows[end:], table.Declared
	return table.Rows[head:end]
}

// takeText makes records of rows that are known by their cells alone.
func (p *listPage) takeText(rows [][]string) {
	p.records = nil
	for at, cells := range rows {
		mark := crc32.ChecksumIEEE([]byte(strings.Join(cells, "\t")))
		p.records = append(p.records, record{page.ListRow{Mark: mark, Was: -1, IsRecord: true}, at, cells})
	}
}

// scrolledThrough returns the page with every row that scrolling draws, and what is still missing.
func (r *listReader) scrolledThrough(shown *listPage) (whole *listPage, missing string, err error) {
	whole = new(*shown)
	var rows [][]string
	if r.query.Fields == nil {
		var content string
		var table article.Table
		if content, missing, err = sweptContentOf(r.Call, r.query.Target, true); err == nil {
			table, err = article.ReadTable(article.Decode(content))
		}
		rows = whole.takeTable(table)
	} else {
		_, missing, err = sweep(r.Call, func(limits page.SweepLimits, swept *page.Swept) page.Change {
			return page.CollectItems(r.query, limits, swept)
		})
		if err == nil {
			rows, err = r.Tab.Page.CollectedItems(r.Ctx)
		}
	}
	whole.takeText(rows)
	// A table's last row may be its pager.
	if last := len(shown.Rows) - 1; shown.HasTable && last >= 0 && !shown.Rows[last].IsRecord && shown.Next != nil {
		whole.records = slices.DeleteFunc(whole.records, func(row record) bool {
			return row.at == len(rows)-1 && len(slices.Compact(slices.Clone(row.cells))) == 1
		})
	}
	return whole, missing, err
}
