// Package batch runs many ordinary actions in one call.
package batch

import (
	"fmt"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/textfile"
)

const (
	// MaxBatchSteps bounds the steps of one batch.
	MaxBatchSteps = 20_000
	// MaxBatchBytes bounds its text.
	MaxBatchBytes = 16 << 20
	// MaxBatchResultBytes is how much its results may hold before it stops.
	MaxBatchResultBytes = 64 << 20
)

type batchInput struct {
	Lines     []string `arg:"step,optional" help:"a command, in quotes"`
	KeepGoing bool     `flag:"keep-going" help:"run the remaining steps after one fails"`
	Quiet     bool     `flag:"quiet" help:"print only failures, warnings and the last step"`

	steps []batchStep
}

// Actions lists the package's actions.
func Actions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "batch", Group: "agents", Kind: command.Changes, Needs: command.ASession,
			Verbatim: true, // each step has redacted its own result
			Summary:  "Run many ordinary actions in one call, stopping at the first failure",
			Stdin:    "a command a line, or a JSON array of argument arrays",
			Details: "Every step is checked before the first runs, and none may be guarded. The batch's flags are its steps' defaults.\n" +
				"Give the steps as arguments, or else on standard input; in an agent's sandbox, a pipe or here-document may not reach Safari.\n" +
				"Lines are quoted as in a shell, with no expansion. A # starts a comment at the start of a line, or before a space.\n" +
				fmt.Sprintf("A batch has at most %d steps and %d MiB, and stops once its results pass %d MiB.", MaxBatchSteps, MaxBatchBytes>>20, MaxBatchResultBytes>>20),
			Example: `safari batch 'fill label=Search "blue whale"' 'press Enter' --quiet`,
		}, batch),
	}
}

// Load checks every step before the first runs.
func (in *batchInput) Load(c *engine.Call) error {
	text, err := in.text(c)
	if err != nil {
		return err
	}
	if in.steps, err = readBatch(text); err != nil {
		return err
	}
	for i := range in.steps {
		if err := in.steps[i].check(c.Actions(), c.Options); err != nil {
			return in.steps[i].refusal(err)
		}
	}
	return nil
}

func (in *batchInput) text(c *engine.Call) (string, error) {
	if len(in.Lines) > 0 {
		return strings.Join(in.Lines, "\n"), nil
	}
	data, err := c.ReadStdin(MaxBatchBytes)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data, "the batch")
}

// batchStep is one command of a batch.
type batchStep struct {
	number, line int
	args         []string
	request      command.Request
}

func (s *batchStep) String() string { return fmt.Sprintf("step %d (line %d)", s.number, s.line) }

func (s *batchStep) refusal(err error) error {
	refusal := fault.From(err).With(fault.None)
	refusal.Message = fmt.Sprintf("nothing ran: %s: %s", s, refusal.Message)
	return refusal
}

func (s *batchStep) check(actions command.List, defaults command.Options) (err error) {
	defaults.Page = 1
	if s.request, err = actions.ParseOrdinary(s.args, defaults); err != nil {
		return err
	}
	s.request.Options.JSON = defaults.JSON
	own := s.request.Options
	switch flag := s.request.StdinFlag(); {
	case s.request.Action.Name == "batch":
		return fault.New(fault.Usage, "a batch cannot hold a batch").Then("list its steps in this one")
	case flag != "":
		return fault.New(fault.Usage, "a step has no standard input for --%s", flag).Then("give the text as an argument, or run that command by itself")
	case own.Session != defaults.Session || own.Browser != defaults.Browser || own.Profile != defaults.Profile || own.Headed != defaults.Headed:
		return fault.New(fault.Usage, "a step cannot change the session or the browser").Then("give that flag to batch itself")
	}
	return nil
}
