package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// result is one trial.
type result struct {
	Change string
	// Survives says that the recorded element is still there, as itself.
	Survives bool
	// Outcome is hit, rescued, refused, wrong, or unrecorded if `do record` refused it.
	Outcome string
	Detail  string
}

type scores struct {
	pages int
	// By whether the element survives, the change, and the outcome.
	counts map[bool]map[string]map[string]int
}

func newScores() *scores {
	return &scores{counts: map[bool]map[string]map[string]int{true: {}, false: {}}}
}

func (s *scores) add(results []result) {
	s.pages += min(len(results), 1)
	for _, r := range results {
		if s.counts[r.Survives][r.Change] == nil {
			s.counts[r.Survives][r.Change] = map[string]int{}
		}
		s.counts[r.Survives][r.Change][r.Outcome]++
	}
}

func (s *scores) sum(survives bool) map[string]int {
	sum := map[string]int{}
	for _, outcomes := range s.counts[survives] {
		for outcome, count := range outcomes {
			sum[outcome] += count
		}
	}
	return sum
}

func (s *scores) total(outcome string) int { return s.sum(true)[outcome] + s.sum(false)[outcome] }

func (s *scores) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "change\ttrials\thit\trescued\trefused\twrong\tfound\tnot recorded")
	for _, survives := range []bool{true, false} {
		row := func(name string, n map[string]int) {
			found, trials := n["hit"]+n["rescued"], n["hit"]+n["rescued"]+n["refused"]+n["wrong"]
			share := "-"
			if survives && trials > 0 {
				share = fmt.Sprintf("%.1f%%", 100*float64(found)/float64(trials))
			}
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%s\t%d\n", name, trials, n["hit"], n["rescued"], n["refused"], n["wrong"], share, n["unrecorded"])
		}
		for _, change := range slices.Sorted(maps.Keys(s.counts[survives])) {
			row(change, s.counts[survives][change])
		}
		row(map[bool]string{true: "ALL THAT SURVIVE", false: "ALL THAT ARE GONE"}[survives], s.sum(survives))
	}
	_ = table.Flush()
	return out.String()
}
