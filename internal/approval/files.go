package approval

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"safari/internal/host"
)

// wholeFile is for a host that reads every file in a folder of rules, so that one can be ours.
func wholeFile(h host.Host, name, rules string) Edit {
	rules = "# `safari setup` writes this file. Keep rules of your own in another one beside it.\n" + rules
	return Edit{filepath.Join(h.Folder, name), func(text string) (string, string, error) {
		if text == rules {
			return text, "", nil
		}
		if strings.Contains(text, `"forbidden"`) || strings.Contains(text, `"deny"`) { // we write no such rule
			return "", "", errors.New("it has a rule that forbids a command, which would be lost; move that rule to another file beside it")
		}
		return rules, strings.TrimSpace(rules), nil
	}}
}

// codexRules match a command's words, after the shell's quoting. The strictest rule wins,
// and a command that one allows runs outside the sandbox: https://developers.openai.com/codex/rules
func (p Policy) codexRules() string {
	// No rule can match the end of a command. Bare `rules` only reads, which the sandbox lets it.
	return prefixRules(slices.Concat(p.Ordinary, each("", p.Alone, " --json")), "allow") + prefixRules(p.Guarded, "prompt")
}

func prefixRules(names []string, decision string) string {
	var prefixes []string
	lastWords := map[string][]string{}
	for _, name := range names {
		prefix := `"safari"`
		if first, second, two := strings.Cut(name, " "); two {
			prefix, name = fmt.Sprintf("%s, %q", prefix, first), second
		}
		if lastWords[prefix] == nil {
			prefixes = append(prefixes, prefix)
		}
		lastWords[prefix] = append(lastWords[prefix], name)
	}
	var rules strings.Builder
	for _, prefix := range prefixes {
		fmt.Fprintf(&rules, "prefix_rule(decision = %q, pattern = [%s, %s])\n", decision, prefix, list(lastWords[prefix], ""))
	}
	return rules.String()
}

// geminiRules match a command's text, and the highest priority wins:
// https://geminicli.com/docs/reference/policy-engine/
func (p Policy) geminiRules() string {
	const (
		shell = "toolName = \"run_shell_command\"\n"
		tool  = "mcp_safari_" // with mcpName and bare names, it warns that `get` is a slip for one of its own tools
		// The user's own rules win over these priorities, and plan mode stays read-only.
		rule  = "\n[[rule]]\nmodes = [\"default\", \"autoEdit\", \"yolo\"]\n"
		allow = rule + "decision = \"allow\"\npriority = 1\n"
		ask   = rule + "decision = \"ask_user\"\npriority = 2\n"
	)
	rules := []string{allow + shell + "commandPrefix = " + list(each("safari ", p.Ordinary, ""), "")}
	for _, name := range p.Alone {
		// The expression meets the command as JSON, where a bare " is its end.
		rules = append(rules, allow+shell+`commandRegex = 'safari `+name+`("| --)'`)
	}
	return strings.Join(append(rules,
		allow+"toolName = "+list(each(tool, p.OrdinaryTools, ""), ""),
		ask+shell+"commandPrefix = "+list(each("safari ", p.Guarded, ""), ""),
		ask+"toolName = "+list(each(tool, p.GuardedTools, ""), ""),
	), "\n") + "\n"
}
