// Package engine is the one pipeline that every call takes (pipeline.go), and the
// guarded browser and tab that are all a handler gets.
package engine

import (
	"reflect"

	"safari/internal/command"
	"safari/internal/reply"
)

type handler func(*Call, any) (*reply.Reply, error)

// Define joins an action to its handler. The fields of In are its parameters:
// see command.Param. A handler may return a reply beside an error, to give the
// failure fields.
//
// *In may have the method Validate() error, which parsing calls, and those of
// Loader, LesserNeed and TabNamer, and of consent.WriteNamer and consent.FileTaker.
func Define[In any](action command.Action, run func(*Call, *In) (*reply.Reply, error)) *command.Action {
	action.Input = reflect.TypeFor[In]()
	action.Handler = handler(func(c *Call, in any) (*reply.Reply, error) { return run(c, in.(*In)) })
	return &action
}

// Loader is an input that reads standard input or checks files. That comes before
// anything is locked, as another command of the session may be writing to our pipe.
type Loader interface{ Load(*Call) error }

// LesserNeed is an input that may need less than its action declares.
type LesserNeed interface{ Needs() command.Need }

// TabNamer is an input that names its tab by an argument. "" leaves it to --tab.
type TabNamer interface{ TabID() string }
