package engine

import (
	"cmp"
	"slices"

	"safari/internal/command"
	"safari/internal/reply"
	"safari/internal/session"
)

// Sequence runs the steps of one call under one lock of the session, with the
// indicator up from the first change until the call ends.
type Sequence struct {
	// Patient and Quiet are those of each step's page.
	Patient, Quiet bool
	parent         *Call
	changed        map[*session.Tab]bool
}

// Sequence starts one. The action needs at least command.ASession.
func (c *Call) Sequence() *Sequence {
	s := &Sequence{parent: c, changed: map[*session.Tab]bool{}}
	c.Defer(s.end)
	return s
}

// Run takes one step through the pipeline. It runs guarded steps too: the
// caller refuses those that it was not approved for.
func (s *Sequence) Run(request command.Request) *reply.Result {
	return s.parent.runStep(s, request, nil)
}

// Step is Call.Step within the sequence.
func (s *Sequence) Step(origin command.Origin, words []string, args ...string) *reply.Result {
	return s.parent.step(s, origin, words, args)
}

// Step takes a command line through the pipeline, in the call's tab and only on
// that origin. Its warnings become the call's. The args are never taken for flags.
// A lone step needs no Sequence, which costs a page call to end.
func (c *Call) Step(origin command.Origin, words []string, args ...string) *reply.Result {
	return c.step(c.sequence, origin, words, args)
}

func (c *Call) step(sequence *Sequence, origin command.Origin, words, args []string) *reply.Result {
	options := c.Options
	options.Origin = cmp.Or(options.Origin, origin)
	if c.Tab != nil {
		options.Tab = c.Tab.State.ID
	}
	request, err := c.Actions().Parse(slices.Concat(words, []string{"--"}, args), options)
	result := c.runStep(sequence, request, err)
	var warnings []string
	result.Field("warnings", &warnings)
	for _, warning := range warnings {
		c.Warn("%s", warning)
	}
	return result
}

func (c *Call) runStep(sequence *Sequence, request command.Request, refusal error) *reply.Result {
	step := &Call{Request: request, Ctx: c.Ctx, Session: c.Session, runner: c.runner, parent: c, sequence: sequence}
	result := step.run(refusal)
	if c.Action.Kind == command.Guarded { // others give each step's own result
		c.Judge.Adopt(step.Judge)
	}
	if c.Tab != nil && step.Tab != nil {
		c.Tab.Page.Stalled = step.Tab.Page.Stalled
	}
	return result
}

// end takes the indicator down, also after an interruption.
func (s *Sequence) end() {
	c := s.parent
	for state := range s.changed {
		if c.Session.Find(state.ID) == nil {
			continue
		}
		if err := c.Browser.tab(state, c.Options.Origin).changer.Tidy(c.Ctx); err != nil {
			c.Warn("the indicator could not be removed from %s, and goes by itself within a minute: %v", state.ID, err)
		}
	}
}
