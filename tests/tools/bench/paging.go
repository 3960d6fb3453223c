package main

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	listPages, pageRows = 100, 100
	// pagingGoal is the most time that --next may take, against a batch that only clicks through the pages.
	pagingGoal = 1.5
	// flatGoal is the most memory that ten times the pages may take.
	flatGoal = 1.25
)

func serveListPage(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(r.FormValue("page"))
	_, _ = io.WriteString(w, head+"<table><tr><th>Order<th>Customer<th>Date<th>Sum")
	for row := range pageRows {
		_, _ = fmt.Fprintf(w, "<tr><td><a href=/order/%d>%[1]d</a><td>Customer %d<td>2026-12-01<td>9.50", page*pageRows+row, row)
	}
	if _, _ = io.WriteString(w, "</table>"); page+1 < listPages {
		_, _ = fmt.Fprintf(w, `<a rel=next href="?page=%d">Next</a>`, page+1)
	}
}

// paging saves a list of many pages, and clicks through the same pages in a batch.
func (b *bench) paging() error {
	t := b.ours(usualBrowser())
	defer t.close()
	save := []string{"table", "table", "--next", "text=Next", "--out", filepath.Join(b.scratch, "list.csv"), "--force"}
	runs := []struct {
		name, stdin, want string
		args              []string
		cost
	}{
		{name: "`--next`, a tenth of the pages", args: append([]string{save[0], save[1], "--pages", strconv.Itoa(listPages / 10)}, save[2:]...)},
		{name: "`--next`", args: save, want: fmt.Sprint(listPages*pageRows, " rows")},
		{name: "`batch` of `click`", args: []string{"batch"}, stdin: strings.Repeat("click text=Next\n", listPages-1)},
	}
	for i, run := range runs {
		if err := t.do("open", b.site+"/list"); err != nil {
			return err
		}
		took, mib, err := b.underTime(t, run.args, run.stdin, run.want)
		if err != nil {
			return err
		}
		runs[i].cost = cost{float64(took.Milliseconds()), mib}
	}
	fmt.Printf("\n| %d pages of %d rows, in %s | s | MiB |\n|---|---|---|\n", listPages, pageRows, usualBrowser())
	for _, run := range runs {
		fmt.Printf("| %s | %.1f | %.0f |\n", run.name, run.ms/1000, run.mib)
	}
	slower, larger := runs[1].ms/runs[2].ms, runs[1].mib/runs[0].mib
	fmt.Printf("| against clicking; against a tenth | %.2f | %.2f |\n| goal | %s | %s |\n", slower, larger,
		b.judge("time for paging", slower, pagingGoal), b.judge("memory for paging", larger, flatGoal))
	return nil
}
