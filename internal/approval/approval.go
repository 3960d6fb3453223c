// Package approval writes the rules with which a host runs the ordinary actions
// unasked, and asks about the guarded ones. The rules allow by name, so an
// action that they do not know, or one in disguise, is asked about too.
package approval

import (
	"encoding/json"
	"slices"
	"strings"

	"safari/internal/command"
	"safari/internal/host"
)

// Policy is what every host's rules say.
type Policy struct {
	// Ordinary and Guarded are the words that may follow `safari`.
	Ordinary, Guarded []string
	// Alone are the ordinary actions whose name also begins a guarded one's, as
	// `rules` does. Only a flag may follow them unasked.
	Alone []string
	// The same for MCP.
	OrdinaryTools, GuardedTools []string
}

// For makes the policy for these actions and MCP tools.
func For(actions command.List, ordinaryTools, guardedTools []string) Policy {
	p := Policy{OrdinaryTools: ordinaryTools, GuardedTools: guardedTools}
	var ordinary []string
	for _, a := range actions {
		if a.Kind == command.Guarded {
			p.Guarded = append(p.Guarded, a.Name)
		} else {
			ordinary = append(append(ordinary, a.Name), a.Aliases...)
		}
	}
	for _, name := range append(ordinary, "--help", "--version") {
		if slices.ContainsFunc(p.Guarded, func(guarded string) bool { return strings.HasPrefix(guarded, name+" ") }) {
			p.Alone = append(p.Alone, name)
		} else {
			p.Ordinary = append(p.Ordinary, name)
		}
	}
	return p
}

// Edit gives a host the policy.
func (p Policy) Edit(h host.Host) Edit {
	switch h.ID {
	case host.Codex:
		return wholeFile(h, "rules/safari.rules", p.codexRules())
	case host.Gemini:
		return wholeFile(h, "policies/safari.toml", p.geminiRules())
	}
	return p.claudeEdit()
}

// each puts every name between two texts.
func each(before string, names []string, after string) (all []string) {
	for _, name := range names {
		all = append(all, before+name+after)
	}
	return all
}

// list writes our own names as JSON, TOML and Starlark all read them, several to a line.
func list(names []string, indent string) string {
	const width = 100
	var text string
	column := width
	for i, name := range names {
		quoted, _ := json.Marshal(name)
		if i > 0 {
			text += ","
		}
		if column += len(quoted) + 2; column > width {
			text, column = text+"\n"+indent+" ", len(indent)+len(quoted)+3
		}
		text += " " + string(quoted)
	}
	return "[" + text + "\n" + indent + "]"
}
