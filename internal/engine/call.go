package engine

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/consent"
	"safari/internal/memory"
	"safari/internal/memory/recorder"
	"safari/internal/redact"
	"safari/internal/session"
	"safari/internal/timing"
)

// Call is a running action. Browser, Session and Tab are set as far as the action's Needs go.
type Call struct {
	command.Request
	Ctx     context.Context
	Log     zerolog.Logger
	Timeout time.Duration // --timeout, or the action's default

	Judge   *consent.Judge
	Browser *Browser
	Session *session.Session
	Tab     *Tab

	// Event is what a handler has to add to the statistics.
	Event memory.Event

	started  time.Time
	runner   *Runner
	parent   *Call     // the call that this one is a step of
	sequence *Sequence // set if that call has many
	warnings []string
	secret   redact.Known
	deferred []func()

	showsProgress bool
	note          *recorder.Note // set if the call is being recorded
}

// Within bounds a call to the browser by --timeout, or else by usual.
func (c *Call) Within(usual time.Duration) (context.Context, context.CancelFunc) {
	if c.Options.Timeout != 0 {
		usual = max(time.Duration(c.Options.Timeout), timing.LeastAnswer)
	}
	return context.WithTimeout(c.Ctx, usual)
}

// Warn adds to the reply a problem that does not fail the action.
func (c *Call) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

// Defer has undo run when the call ends, however it ends.
func (c *Call) Defer(undo func()) { c.deferred = append(c.deferred, undo) }

// Budget is how much content a page script should gather for the part
// that was asked for; 0 is all. The surplus allows for what redaction removes.
func (c *Call) Budget() int {
	if c.Options.MaxBytes == 0 {
		return 0
	}
	return (c.Options.Page + 1) * c.Options.MaxBytes
}

// Actions are all that the program has.
func (c *Call) Actions() command.List { return c.runner.Actions }

// Stderr takes word of progress. Nothing redacts what is written to it.
func (c *Call) Stderr() io.Writer { return c.runner.Stderr }

// Interactive reports whether a person is watching Stderr.
func (c *Call) Interactive() bool { return c.runner.Interactive }

// Memory is the data folder's profiles, cache and statistics.
func (c *Call) Memory() (memory.Folder, error) {
	home, err := config.Home()
	return memory.Folder{Path: home, Warn: c.Warn}, err
}

// ActAsChange is for the Load of a read whose flags make it scroll or click. The
// call then has a change's rights and duties towards its tab, and a read's reply.
func (c *Call) ActAsChange() {
	declared, changing := c.Action, *c.Action
	changing.Kind = command.Changes
	c.Action = &changing
	c.Defer(func() { c.Action = declared })
}
