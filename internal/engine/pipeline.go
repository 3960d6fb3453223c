package engine

import (
	"cmp"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/fault"
	"safari/internal/reply"
	"safari/internal/session"
	"safari/internal/timing"
)

// run is the pipeline. Every call passes here once: from the command line or MCP,
// as a step of another call, or already refused.
func (c *Call) run(refusal error) *reply.Result {
	c.started = time.Now()
	c.Action = cmp.Or(c.Action, &command.Action{})
	c.Timeout = cmp.Or(time.Duration(c.Options.Timeout), c.Action.Timeout, timing.Target)
	c.Log = zerolog.Nop()
	if c.Options.Verbose {
		c.Log = zerolog.New(c.runner.Stderr).With().Timestamp().Str("action", c.Action.Name).Logger()
	}

	c.Judge = c.newJudge()
	out, err := c.admitAndAct(refusal)
	err = c.Judge.Outcome(err)
	// Before the session is saved. A step's text may never be shown, so only the outermost call uses the news up.
	explainsStall := c.Tab != nil && c.Tab.Page.Stalled && (c.parent != nil || c.Session.IsNews("stalled "+c.Tab.State.Document))
	c.cleanUp()
	c.Judge.Log(err)
	result := c.finish(out, err, explainsStall)
	c.addNote(result)
	c.record(result, time.Since(c.started))
	return result
}

func (c *Call) admitAndAct(refusal error) (out *reply.Reply, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			c.Log.Error().Bytes("stack", debug.Stack()).Msg("panic") // without the problem, which may quote a page
			out, err = nil, fault.New(fault.Internal, "safari failed: %v", problem).With(fault.Unknown)
		}
	}()
	if refusal == nil {
		refusal = c.admit()
	}
	if refusal != nil {
		return nil, fault.From(refusal).With(fault.None)
	}
	if c.Tab != nil && c.sequence != nil {
		c.Tab.Page.Patient, c.Tab.Page.Quiet = c.sequence.Patient, c.sequence.Quiet
	}
	c.takeNote()
	return c.Action.Handler.(handler)(c, c.Input)
}

// admit loads the input and prepares what the call needs. No handler runs unless it succeeds.
func (c *Call) admit() error {
	if input, ok := c.Input.(Loader); ok {
		if err := input.Load(c); err != nil {
			return err
		}
	}
	need := c.Action.Needs
	if input, ok := c.Input.(LesserNeed); ok {
		need = min(need, input.Needs())
	}
	if need >= command.ABrowser {
		adapter, err := c.runner.adapterOf(c.Options, c.Log)
		if err != nil {
			return err
		}
		c.Browser = &Browser{call: c, adapter: adapter}
	}
	if need >= command.ASession && c.Session == nil { // a step has its parent's
		if err := c.openSession(); err != nil {
			return err
		}
	}
	if need < command.ATab {
		return nil
	}
	id := c.Options.Tab
	if input, ok := c.Input.(TabNamer); ok {
		id = cmp.Or(input.TabID(), id)
	}
	return c.Browser.Enter(id)
}

func (c *Call) openSession() error {
	home, err := config.Home()
	if err != nil {
		return err
	}
	ctx, cancel := c.Within(timing.Load)
	defer cancel()
	if c.Session, err = session.Open(ctx, home, c.Options.Session, c.Options.Browser); err == nil {
		c.Judge.Join(c.Session)
	}
	return err
}

// cleanUp runs however the call ended.
func (c *Call) cleanUp() {
	for _, undo := range slices.Backward(c.deferred) {
		undo()
	}
	c.runner.tabLock.Release()
	if c.Tab != nil {
		c.Tab.State.Navigating = false
	}
	if c.Session == nil {
		return
	}
	if err := c.Session.Save(); err != nil {
		c.Warn("the session was not saved, so new refs and tabs may be unknown to the next command: %v", err)
	}
	if c.parent == nil {
		c.Session.Close()
	}
}

const (
	stalledNote = "the page is hidden and waits for something that we cannot give it, so what is shown may be incomplete"
	stalledNext = "for a stalled page, run `safari open URL --window` or, with the user's consent, `safari tab show`"
)

// finish adds what any reply may have to say, then redacts and caps it.
func (c *Call) finish(out *reply.Reply, err error, explainsStall bool) *reply.Result {
	if c.Tab != nil {
		out = c.Tab.nameDownloads(out)
	}
	if c.Tab != nil && c.Tab.Page.Printed {
		out = cmp.Or(out, reply.New()).Set("print", true)
		c.Warn("the page asked to print, and no print sheet was opened; `safari pdf PATH` saves the page")
	}
	if c.Tab != nil && c.Tab.Page.Stalled {
		out = cmp.Or(out, reply.New()).Set("stalled", true).Set("next", stalledNext)
		switch {
		case !explainsStall:
			out.Note("stalled: still")
		case err == nil:
			out.Note("stalled: %s", stalledNote).Note("next: %s", stalledNext)
		default:
			out.Note("stalled: %s", stalledNote)
		}
		if err != nil && !strings.Contains(fault.From(err).Next, stalledNext) {
			err = fault.From(err).Then("%s; %s", fault.From(err).Next, stalledNext)
		}
	}
	out = cmp.Or(out, reply.New())
	c.Judge.Report(out)
	return c.result(out, err)
}

// record adds the finished call to the local statistics.
func (c *Call) record(result *reply.Result, took time.Duration) {
	c.Log.Debug().Int("exit", result.Exit()).Dur("ms", took).Msg("done")
	folder, err := c.Memory()
	if err != nil || c.Action.Uncounted || c.Action.Name == "" {
		return
	}
	event := c.Event
	event.Span, event.Trace, event.Verb, event.Err, event.Duration = rand.Uint64(), c.trace(), c.Action.Name, result.Err, took
	if event.Adapter = "none"; c.Browser != nil {
		event.Adapter = c.Options.Browser
	}
	event.StdoutBytes, event.StderrBytes = result.PrintedBytes(c.Options.JSON)
	// A command that was refused for a secret would tell its length.
	if result.Err == nil || result.Err.Code != fault.Sensitive {
		event.ArgvBytes = c.ArgumentBytes
	}
	folder.Log(event)
}

// trace is shared by a call and its steps.
func (c *Call) trace() uint64 {
	if c.parent != nil {
		return c.parent.trace()
	}
	if c.Event.Trace == 0 {
		c.Event.Trace = rand.Uint64()
	}
	return c.Event.Trace
}
