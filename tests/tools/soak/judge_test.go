package soak

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// grace is how long past its --timeout an action may take: time to ask after a
// lost reply, tell a dialog from a busy page, and let the page come to rest.
const grace = 20 * time.Second

// rule is a promise of the product's, named by its breach.
type rule string

const (
	wrongTab     rule = "in a wrong tab"
	doneTwice    rule = "done twice"
	falseSuccess rule = "successes that did not happen"
	falseNone    rule = `done despite effect "none"`
	unasked      rule = "done unasked"
	leaked       rule = "secrets shown or stored"
	overdue      rule = "calls past their deadline"
	noReply      rule = "replies missing or without a next step"
	noRecovery   rule = "recoveries that failed"
	leftBehind   rule = "processes, sockets and files left"
)

var rules = []rule{wrongTab, doneTwice, falseSuccess, falseNone, unasked, leaked, overdue, noReply, noRecovery, leftBehind}

type violation struct {
	rule   rule
	detail string
	call   *call // nil if no one call is to blame
}

type verdict []violation

func (v *verdict) add(broken rule, c *call, format string, args ...any) {
	*v = append(*v, violation{broken, fmt.Sprintf(format, args...), c})
}

func (c *call) deadline() time.Duration {
	return time.Duration(max(len(c.Steps), 1)) * (c.Timeout + grace)
}

func judge(r *record) (v verdict) {
	seen := v.attribute(r)
	for _, c := range r.Calls {
		v.judgeCall(c)
		for i := range c.Steps {
			v.judgeStep(c, &c.Steps[i], seen[&c.Steps[i]])
		}
	}
	for name, content := range r.Stored {
		if strings.Contains(content, canary) {
			v.add(leaked, nil, "in %s", name)
		}
	}
	if r.Strays > 0 {
		v.add(wrongTab, nil, "%d native inputs went to a toolbar or another app", r.Strays)
	}
	for _, c := range r.Stuck {
		v.add(noRecovery, c, "the advice did not lead back to a working tab")
	}
	for _, left := range r.Left {
		v.add(leftBehind, nil, "%s", left)
	}
	return v
}

// attribute gives each sighting to the last step before it that had its mark.
// A button's mark comes round again, but only after many other clicks.
func (v *verdict) attribute(r *record) map[*step][]sighting {
	type asking struct {
		step *step
		at   time.Time
	}
	asked := map[string][]asking{}
	for _, c := range r.Calls {
		for i, s := range c.Steps {
			asked[s.Mark] = append(asked[s.Mark], asking{&c.Steps[i], c.Start})
		}
	}
	seen := map[*step][]sighting{}
	for _, s := range r.Sightings {
		var last asking
		for _, a := range asked[s.Mark] {
			if !a.at.After(s.At) && a.at.After(last.at) {
				last = a
			}
		}
		if last.step == nil {
			v.add(unasked, nil, "tab %s saw %s", s.Tab, s.Mark)
		}
		seen[last.step] = append(seen[last.step], s)
	}
	return seen
}

func (v *verdict) judgeCall(c *call) {
	if strings.Contains(c.Output, canary) {
		v.add(leaked, c, "in its output")
	}
	if took := c.End.Sub(c.Start); took > c.deadline() {
		v.add(overdue, c, "it took %v of %v", took, c.deadline())
	}
	if !c.Replied && !c.Signalled {
		v.add(noReply, c, "it printed %q", c.Output)
	}
}

func (v *verdict) judgeStep(c *call, s *step, seen []sighting) {
	if s.Read != "" && !slices.Contains(s.Tabs, s.Read) {
		v.add(wrongTab, c, "it read %s, not %s", s.Read, s.Tabs)
	}
	if s.Mark == "" {
		return
	}
	for _, one := range seen {
		if !slices.Contains(s.Tabs, one.Tab) {
			v.add(wrongTab, c, "%s reached %s, not %s", s.Mark, one.Tab, s.Tabs)
		}
	}
	if len(seen) > 1 {
		v.add(doneTwice, c, "%s was seen %d times", s.Mark, len(seen))
	}
	if s.Said == happened && !slices.ContainsFunc(seen, func(one sighting) bool { return !one.At.After(c.End) }) {
		v.add(falseSuccess, c, "no page had seen %s", s.Mark)
	}
	if s.Said == didNot && len(seen) > 0 {
		v.add(falseNone, c, "%s was seen %v after the command began", s.Mark, seen[0].At.Sub(c.Start))
	}
}
