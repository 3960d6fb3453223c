// Package fault defines the errors that reach the user: a stable code, what
// was seen, the next safe step, and whether anything changed.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Effect says whether an action changed anything.
type Effect string

// The three effects. Work whose effect is Unknown is never sent again.
const (
	None    Effect = "none"
	Done    Effect = "done"
	Unknown Effect = "unknown"
)

// Error is a failure that an agent can branch on.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Next    string `json:"next"`
	// Effect is empty when the failure itself says nothing about it.
	Effect Effect `json:"effect,omitempty"`
	// Advises is the command that Next has the agent run, without its arguments, if that could be the one that failed.
	Advises string `json:"advises,omitempty"`

	cause error
}

// New describes what was seen. The next step starts as the code's usual one.
func New(code Code, format string, args ...any) *Error {
	kind, _ := code.kind()
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Next: kind.Next, Advises: usualCommands[code]}
}

// Then returns a copy with a next step that fits the case.
func (e *Error) Then(format string, args ...any) *Error {
	changed := *e
	changed.Next, changed.Advises = fmt.Sprintf(format, args...), ""
	return &changed
}

// Newer refuses a file that a later release has written.
func Newer(path string, version, known int) *Error {
	return New(NewerFormat, "%s has format %d, and this safari reads %d", path, version, known)
}

// Advising returns a copy that names the command in its next step, as in "open --new-tab".
func (e *Error) Advising(command string) *Error {
	changed := *e
	changed.Advises = command
	return &changed
}

// With returns a copy that states its effect.
func (e *Error) With(effect Effect) *Error {
	changed := *e
	changed.Effect = effect
	return &changed
}

func (e *Error) Error() string { return e.Message }

// Unwrap gives the error that From made it of.
func (e *Error) Unwrap() error { return e.cause }

// From gives any non-nil error a code.
func From(err error) *Error {
	var known *Error
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, context.DeadlineExceeded):
		known = New(Timeout, "the deadline passed")
	case errors.Is(err, context.Canceled):
		known = New(Interrupted, "the action was interrupted")
	default:
		known = New(Internal, "%v", err)
	}
	known.cause = err
	return known
}

// Is reports whether err has one of the codes.
func Is(err error, codes ...Code) bool {
	if err == nil {
		return false
	}
	got := From(err).Code
	for _, code := range codes {
		if got == code {
			return true
		}
	}
	return false
}
