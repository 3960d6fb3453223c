package approval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/sjson"

	"safari/internal/config"
)

// The lists of Claude Code's settings that concern us. It tries deny, then
// ask, then allow: https://code.claude.com/docs/en/permissions
const (
	allowList    = "permissions.allow"
	askList      = "permissions.ask"
	denyList     = "permissions.deny"
	excludedList = "sandbox.excludedCommands"
)

// SettingsPath is Claude Code's settings file for all of a user's projects.
func SettingsPath() string { return filepath.Join(config.ClaudeFolder(), "settings.json") }

// listChange is what one list of the settings must have, and what it must lose.
type listChange struct {
	key    string
	add    []string
	remove func(entry string) bool
}

func (p Policy) claudeEdit() Edit {
	return settingsEdit(listChange{
		key: allowList,
		add: slices.Concat(each("Bash(safari ", p.Ordinary, " *)"), each("Bash(safari ", p.Alone, ")"), each("Bash(safari ", p.Alone, " --*)"),
			each(toolPrefix, p.OrdinaryTools, "")),
		// A rule for every command is the user's own decision.
		remove: func(rule string) bool {
			return strings.HasPrefix(rule, "Bash(safari") && allowsInDisguise(rule, p.Guarded) || rule == "mcp__safari" || rule == toolPrefix+"*"
		},
	}, listChange{key: askList, add: slices.Concat(each("Bash(safari ", p.Guarded, "*)"), each(toolPrefix, p.GuardedTools, ""))})
}

const toolPrefix = "mcp__safari__"

// SandboxEdit has Claude Code run our command outside its sandbox. The bare
// name would match only a command with no arguments.
func SandboxEdit() Edit {
	return settingsEdit(listChange{key: excludedList, add: []string{"safari *"}})
}

// settingsEdit changes lists under one key, and keeps all else in the file, in its order.
func settingsEdit(changes ...listChange) Edit {
	return Edit{SettingsPath(), func(text string) (_, shown string, err error) {
		settings := []byte(cmp.Or(strings.TrimSpace(text), "{}"))
		var section string
		var additions []string
		for _, change := range changes {
			have, err := listIn(settings, change.key)
			if err != nil {
				return "", "", err
			}
			kept := slices.DeleteFunc(slices.Clone(have), func(entry string) bool { return change.remove != nil && change.remove(entry) })
			added, removed := without(change.add, kept), without(have, kept)
			if len(removed) > 0 {
				shown += fmt.Sprintf("\nThese go from %s, since they allow guarded actions too: %q", change.key, removed)
			}
			if len(added) > 0 {
				var name string
				section, name, _ = strings.Cut(change.key, ".")
				additions = append(additions, fmt.Sprintf("  %q: %s", name, list(added, "  ")))
			}
			if len(added)+len(removed) > 0 {
				if settings, err = withList(settings, change.key, append(kept, added...)); err != nil {
					return "", "", err
				}
			}
		}
		if additions != nil {
			shown = fmt.Sprintf("{%q: {\n%s\n}}%s", section, strings.Join(additions, ",\n"), shown)
		}
		var indented bytes.Buffer
		err = json.Indent(&indented, settings, "", "  ")
		return indented.String() + "\n", strings.TrimSpace(shown), err
	}}
}

func without(all, these []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(entry string) bool { return slices.Contains(these, entry) })
}

// listIn goes by maps, since a struct would match keys in any case, and the host does not.
func listIn(settings []byte, key string) (entries []string, err error) {
	var top, lists map[string]json.RawMessage
	if err := json.Unmarshal(settings, &top); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d is not JSON", 1+bytes.Count(settings[:syntax.Offset], []byte("\n")))
		}
		return nil, errors.New("it is not a JSON object")
	}
	section, name, _ := strings.Cut(key, ".")
	decodes := func(value json.RawMessage, into any) bool { return value == nil || json.Unmarshal(value, into) == nil }
	if !decodes(top[section], &lists) || !decodes(lists[name], &entries) {
		return nil, fmt.Errorf("%q is not an object whose %q is a list of text", section, name)
	}
	return entries, nil
}

func withList(settings []byte, key string, entries []string) ([]byte, error) {
	var value bytes.Buffer
	encoder := json.NewEncoder(&value)
	encoder.SetEscapeHTML(false) // the person's own rules have && and > in them
	_ = encoder.Encode(entries)
	settings, err := sjson.SetRawBytes(settings, key, value.Bytes())
	// A key that is given twice would hide the new rules, and allow without asking.
	if now, unreadable := listIn(settings, key); err != nil || unreadable != nil || !slices.Equal(now, entries) {
		return nil, errors.New("the change would not take effect; it may give a key twice")
	}
	return settings, nil
}
