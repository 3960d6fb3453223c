package command

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"safari/internal/fault"
)

// Unknown is the error for words that name no action.
func (l List) Unknown(args []string) error {
	var names, family []string
	for _, action := range l {
		names = append(names, action.Name)
		if second, ok := strings.CutPrefix(action.Name, args[0]+" "); ok {
			family = append(family, second)
		}
	}
	if family != nil {
		return fault.New(fault.Usage, "%s needs one of %s as its next word, before any flag", args[0], strings.Join(family, ", ")).
			Then("run `safari help %s`", args[0])
	}
	near := nearest(args[0], names)
	if near == "" && len(args) > 1 {
		near = nearest(args[0]+" "+args[1], names)
	}
	unknown := fault.New(fault.Usage, "there is no such action")
	if isPlainWord(strings.ToLower(args[0])) {
		unknown = fault.New(fault.Usage, "there is no action %q", args[0])
	}
	if near != "" {
		return unknown.Then("did you mean `safari %s`? `safari help` lists them all", near)
	}
	return unknown
}

// isPlainWord reports whether text looks like a name of ours, and so is safe to repeat.
func isPlainWord(text string) bool {
	return len(text) <= 24 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz-_") == ""
}

// nearest returns the name that text is most likely a slip for, or "".
func nearest(text string, names []string) string {
	if len(text) > 64 {
		return ""
	}
	best, fewest := "", max(2, len(text)/3)+1
	for _, name := range names {
		if edits := levenshtein.ComputeDistance(strings.ToLower(text), name); edits < fewest {
			best, fewest = name, edits
		}
	}
	return best
}
