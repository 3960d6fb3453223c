package approval

import (
	"regexp"
	"slices"
	"strings"
)

// LetsRunUnasked reports whether the user's Claude Code settings have a rule that
// allows the action, and none that asks about it or denies it.
func LetsRunUnasked(action string) bool {
	line := "safari " + action + " ARGUMENT"
	return anyMatches(savedList(allowList), line) && !anyMatches(slices.Concat(savedList(askList), savedList(denyList)), line)
}

// BroadRules are those of the user's Claude Code settings that allow a guarded action, whatever its ask rule.
func (p Policy) BroadRules() []string {
	return slices.DeleteFunc(savedList(allowList), func(rule string) bool { return !allowsInDisguise(rule, p.Guarded) })
}

// savedList is empty if the settings cannot be read.
func savedList(key string) []string {
	_, text, _ := read(SettingsPath())
	entries, _ := listIn([]byte(text), key)
	return entries
}

// allowsInDisguise tries each action with its last word in quotes, where no ask rule sees it.
func allowsInDisguise(rule string, guarded []string) bool {
	return slices.ContainsFunc(guarded, func(name string) bool {
		last := strings.LastIndex(name, " ") + 1
		return matches(rule, "safari "+name[:last]+"'"+name[last:]+"' ARGUMENT")
	})
}

func anyMatches(rules []string, line string) bool {
	return slices.ContainsFunc(rules, func(rule string) bool { return matches(rule, line) })
}

// matches applies a rule to one simple command. A * is any text, and a last
// " *", also written ":*", may be nothing: https://code.claude.com/docs/en/permissions
func matches(rule, line string) bool {
	pattern, isBash := strings.CutPrefix(rule, "Bash(")
	pattern, closed := strings.CutSuffix(pattern, ")")
	if !isBash || !closed {
		return rule == "Bash"
	}
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	expression, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	return err == nil && expression.MatchString(line) || pattern == line+" *"
}
