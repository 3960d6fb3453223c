// Package command says what an action is, and reads a command line as a call of
// one. It runs nothing.
package command

import (
	"reflect"
	"slices"
	"strings"
	"time"
)

// Kind says what an action may do.
type Kind int

const (
	// Reads leave pages and stored data as they are.
	Reads Kind = iota
	// Changes are ordinary changes.
	Changes
	// Guarded actions submit data, reveal or enter secrets, discard state or
	// run code. Nothing runs one but a call under its own name.
	Guarded
)

// Need is what the pipeline prepares for a handler. Each includes the last.
type Need int

const (
	// Nothing is for actions that touch no browser.
	Nothing Need = iota
	// ABrowser is for actions on the browser as a whole.
	ABrowser
	// ASession also locks the session, for actions on its list of tabs.
	ASession
	// ATab is for actions that work in one tab.
	ATab
)

// Groups orders the actions in help.
var Groups = []string{"tabs", "read", "act", "wait", "guarded input", "forms", "observe", "dialogs", "rules", "Mac", "memory", "agents"}

// Action is one thing that safari can do.
type Action struct {
	Name    string   // one or two words
	Aliases []string // other tools' names for it; never for a guarded action
	Group   string
	Summary string // one line
	Details string // more, for `help ACTION`
	Example string // a whole command line
	Kind    Kind
	Needs   Need          // the most that a call needs; its input may ask for less
	Timeout time.Duration // the default for --timeout, if not timing.Target
	// AnyTab marks a change that leaves the page as it is. Like a read, it may
	// be given a tab of the user's that the session has not chosen.
	AnyTab bool
	// Uncounted keeps an action about the command itself out of the statistics.
	Uncounted bool
	// WholePage allows one page call the time to cross a very large page.
	WholePage bool
	// MayClick marks a read that one of its flags can make click.
	MayClick bool
	// Verbatim skips redaction, for replies that are the user's own text.
	Verbatim bool
	// Gesture marks input with nothing to read back, whose reply says so when nothing changed.
	Gesture bool
	// Writes marks an action that a site under the rule `read` refuses outright.
	Writes bool
	// NeedsOrigin makes --origin required.
	NeedsOrigin bool
	// Stdin says what the action reads from standard input, if anything.
	Stdin string

	// Input is the struct whose fields are the parameters: see Param.
	Input reflect.Type
	// Handler is for the engine, whose Define sets it and Input.
	Handler any
}

// NoInput is the input of an action without parameters.
type NoInput struct{}

// Usage is the action with its parameters, as in `find TEXT [--all]`.
func (a *Action) Usage() string {
	words := []string{a.Name}
	for _, param := range a.Params() {
		words = append(words, param.usage())
	}
	return strings.Join(words, " ")
}

// ChangesPage reports whether the action works only in a tab that the session opened or chose.
func (a *Action) ChangesPage() bool { return a.Kind != Reads && !a.AnyTab }

// List is a set of actions. Parsing, help, completion, batch and MCP derive from it.
type List []*Action

// ByGroup returns a copy in the order of Groups.
func (l List) ByGroup() List {
	return slices.SortedStableFunc(slices.Values(l), func(a, b *Action) int {
		return slices.Index(Groups, a.Group) - slices.Index(Groups, b.Group)
	})
}

// Find returns the action with that name or alias, or nil.
func (l List) Find(name string) *Action {
	for _, action := range l {
		if action.Name == name || slices.Contains(action.Aliases, name) {
			return action
		}
	}
	return nil
}
