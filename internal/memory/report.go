package memory

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"safari/internal/fault"
)

// Tally sums up the calls of one verb, or of all.
type Tally struct {
	Verb     string         `json:"verb,omitempty"`
	Calls    int            `json:"calls"`
	Outcomes map[string]int `json:"outcomes"`
	MedianMs int            `json:"p50_ms"`
	SlowMs   int            `json:"p95_ms"`

	durations []int
}

// Report sums up the log.
type Report struct {
	Total        Tally
	Verbs        []*Tally
	FailureModes map[string]int
	Rescued      int
	RescuesTried int
}

type loggedEvent struct {
	Version     int    `json:"schema_version"`
	Tool        string `json:"gen_ai_tool_name"`
	Verb        string `json:"verb"`
	Outcome     string `json:"outcome"`
	FailureMode string `json:"failure_mode"`
	DurationMs  int    `json:"duration_ms"`
	Rescued     *bool  `json:"rescued"`
}

// Report reads the log, for one verb or, if that is "", for all.
func (f Folder) Report(verb string) (*Report, error) {
	report := &Report{Total: Tally{Outcomes: map[string]int{}}, FailureModes: map[string]int{}}
	current, full := f.statsPaths()
	for _, path := range []string{full, current} {
		data, err := readFile(path, MaxFileBytes)
		if err != nil {
			return nil, err
		}
		damaged := 0
		for line := range bytes.Lines(data) {
			var event loggedEvent
			switch err := json.Unmarshal(line, &event); {
			case event.Version > formatVersion:
				return nil, fault.Newer(path, event.Version, formatVersion)
			case err != nil || event.Verb == "":
				damaged++
			case event.Tool != rescueTool && (verb == "" || verb == event.Verb):
				report.add(event)
			}
		}
		if damaged > 0 {
			f.Warn("%d damaged lines of %s were left out", damaged, path)
		}
	}
	report.Total.finish()
	for _, tally := range report.Verbs {
		tally.finish()
	}
	slices.SortFunc(report.Verbs, func(a, b *Tally) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Verb, b.Verb)) })
	return report, nil
}

func (r *Report) add(event loggedEvent) {
	at := slices.IndexFunc(r.Verbs, func(tally *Tally) bool { return tally.Verb == event.Verb })
	if at < 0 {
		at, r.Verbs = len(r.Verbs), append(r.Verbs, &Tally{Verb: event.Verb, Outcomes: map[string]int{}})
	}
	for _, tally := range []*Tally{&r.Total, r.Verbs[at]} {
		tally.Calls++
		tally.Outcomes[event.Outcome]++
		tally.durations = append(tally.durations, event.DurationMs)
	}
	if event.FailureMode != "" {
		r.FailureModes[event.FailureMode]++
	}
	if event.Rescued != nil {
		r.RescuesTried++
		if *event.Rescued {
			r.Rescued++
		}
	}
}

func (t *Tally) finish() {
	if slices.Sort(t.durations); t.Calls > 0 {
		rank := func(percent int) int { return t.durations[(t.Calls*percent+99)/100-1] }
		t.MedianMs, t.SlowMs = rank(50), rank(95)
	}
}

// HealRate is the share of rescues that succeeded; nil if none was tried.
func (r *Report) HealRate() *float64 {
	if r.RescuesTried == 0 {
		return nil
	}
	rate := float64(r.Rescued) / float64(r.RescuesTried)
	return &rate
}

// String is the report as tables.
func (r *Report) String() string {
	if r.Total.Calls == 0 {
		return "no calls are recorded"
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "verb\tcalls\tsuccess\tpartial\tfail\tskipped\tp50 ms\tp95 ms")
	for _, t := range append(slices.Clone(r.Verbs), &r.Total) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n", cmp.Or(t.Verb, "all"), t.Calls,
			t.Outcomes["success"], t.Outcomes["partial"], t.Outcomes["fail"], t.Outcomes["skipped"], t.MedianMs, t.SlowMs)
	}
	if len(r.FailureModes) > 0 {
		fmt.Fprintln(table, "\nfailure mode\tcalls")
	}
	for _, mode := range slices.Sorted(maps.Keys(r.FailureModes)) {
		fmt.Fprintf(table, "%s\t%d\n", mode, r.FailureModes[mode])
	}
	_ = table.Flush()
	if rate := r.HealRate(); rate != nil {
		fmt.Fprintf(&out, "\nheal rate: %.0f%% (%d rescued of %d tried)", 100**rate, r.Rescued, r.RescuesTried)
	}
	return strings.TrimSpace(out.String())
}
