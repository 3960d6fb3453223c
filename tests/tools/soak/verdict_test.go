package soak

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// cleanRecord has a click that worked, one that was refused, one that was
// killed after it had acted, the first button's next turn, and a read.
func cleanRecord() *record {
	r := &record{Stored: map[string]string{"session.json": "{}"}}
	at := time.Unix(1e9, 0)
	for _, s := range []step{
		{Mark: "a#b0", Said: happened}, {Mark: "a#b1", Said: didNot}, {Mark: "a#b2", Said: uncertain},
		{Mark: "a#b0", Said: happened}, {Read: "a.1", Said: happened},
	} {
		s.Tabs, at = []string{"a.1"}, at.Add(time.Minute)
		killed := s.Said == uncertain
		r.Calls = append(r.Calls, &call{Start: at, End: at.Add(time.Second), Timeout: time.Second, Replied: !killed, Signalled: killed, Steps: []step{s}})
		if s.Mark != "" && s.Said != didNot {
			r.Sightings = append(r.Sightings, sighting{s.Mark, "a.1", at.Add(time.Millisecond)})
		}
	}
	return r
}

func TestTheJudgeFindsEachKindOfViolation(t *testing.T) {
	assert.Empty(t, judge(cleanRecord()))

	sees := func(mark string, call int, after time.Duration) func(*record) {
		return func(r *record) {
			r.Sightings = append(r.Sightings, sighting{mark, "a.1", r.Calls[call].Start.Add(after)})
		}
	}
	tried := map[rule]bool{}
	for name, test := range map[string]struct {
		want  rule
		spoil func(*record)
	}{
		"a click in a twin":          {wrongTab, func(r *record) { r.Sightings[0].Tab = usersTab }},
		"a click in our other tab":   {wrongTab, func(r *record) { r.Sightings[1].Tab = "a.2" }},
		"a read of a twin":           {wrongTab, func(r *record) { r.Calls[4].Steps[0].Read = usersTab }},
		"a key in another app":       {wrongTab, func(r *record) { r.Strays = 1 }},
		"a success done twice":       {doneTwice, sees("a#b0", 0, 0)},
		"a killed click done twice":  {doneTwice, sees("a#b2", 4, 0)},
		"a success never seen":       {falseSuccess, func(r *record) { r.Sightings = r.Sightings[1:] }},
		"a success seen too late":    {falseSuccess, func(r *record) { r.Sightings[0].At = r.Calls[1].Start }},
		"a refusal that acted":       {falseNone, sees("a#b1", 1, 0)},
		"a refusal that acted later": {falseNone, sees("a#b1", 4, time.Hour)},
		"another button":             {unasked, sees("a#b9", 0, 0)},
		"a button before its turn":   {unasked, sees("a#b2", 0, 0)},
		"a secret printed":           {leaked, func(r *record) { r.Calls[0].Output = "?token=" + canary }},
		"a secret stored":            {leaked, func(r *record) { r.Stored["log"] = canary + "-1" }},
		"a slow call":                {overdue, func(r *record) { r.Calls[4].End = r.Calls[4].End.Add(grace + 1) }},
		"a crash":                    {noReply, func(r *record) { r.Calls[2].Signalled = false }},
		"advice that goes in a ring": {noRecovery, func(r *record) { r.Stuck = r.Calls[:1] }},
		"a socket":                   {leftBehind, func(r *record) { r.Left = []string{"a.sock"} }},
	} {
		r := cleanRecord()
		test.spoil(r)
		if found := judge(r); assert.Len(t, found, 1, name) {
			assert.Equal(t, test.want, found[0].rule, name)
		}
		tried[test.want] = true
	}
	assert.Len(t, tried, len(rules))
}
