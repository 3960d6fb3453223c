package command

import (
	"slices"
	"strings"

	"safari/internal/fault"
)

const noRepeat = "repeating this will not help: look at the page, or tell the user what failed"

// Advise returns the failure with a next step that does not just run the failed request again.
func (l List) Advise(failure *fault.Error, failed Request) *fault.Error {
	if failure.Advises != "" && failed.Input != nil && l.repeats(failure.Advises, failed) {
		return failure.Then(noRepeat)
	}
	return failure.Advising("")
}

// repeats reports whether a command has the failed request's action and flags.
func (l List) repeats(advised string, failed Request) bool {
	action, flags, err := l.findAction(strings.Fields(advised))
	return err == nil && action.Name == failed.Action.Name && !slices.ContainsFunc(action.Params(), func(param Param) bool {
		isAdvised := slices.Contains(flags, param.Label()) || slices.Contains(flags, "-"+param.Letter)
		return !param.Positional && isAdvised == param.In(failed.Input).IsZero()
	})
}
