// Command gendocs writes the parts of the manual that come from the action
// list. Run it from the project's top folder: go run ./tests/tools/gendocs
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"safari/internal/cli"
	"safari/internal/command"
	"safari/internal/fault"
)

const tableStart, tableEnd = "<!-- actions -->\n", "<!-- /actions -->"

func main() {
	files, err := generate(".")
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(name, []byte(text), 0o644))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gendocs:", err)
		os.Exit(1)
	}
}

// generate returns what each file should hold, by its path under root.
func generate(root string) (map[string]string, error) {
	skill, err := os.ReadFile(filepath.Join(root, "SKILL.md"))
	if err != nil {
		return nil, err
	}
	before, rest, _ := strings.Cut(string(skill), tableStart)
	_, after, found := strings.Cut(rest, tableEnd)
	if !found {
		return nil, fmt.Errorf("SKILL.md lacks the lines %q and %q", tableStart, tableEnd)
	}
	return map[string]string{
		"SKILL.md":              before + tableStart + table() + tableEnd + after,
		"references/actions.md": reference(),
	}, nil
}

func byGroup(visit func(group string, actions []*command.Action)) {
	for _, group := range command.Groups {
		var actions []*command.Action
		for _, a := range cli.Actions() {
			if a.Group == group {
				actions = append(actions, a)
			}
		}
		if len(actions) > 0 {
			visit(group, actions)
		}
	}
}

func table() string {
	text := "| group | actions (**bold** are guarded) |\n|---|---|\n"
	byGroup(func(group string, actions []*command.Action) {
		var names []string
		for _, a := range actions {
			name := "`" + a.Name + "`"
			if a.Kind == command.Guarded {
				name = "**" + name + "**"
			}
			names = append(names, name)
		}
		text += fmt.Sprintf("| %s | %s |\n", group, strings.Join(names, ", "))
	})
	return text
}

func reference() string {
	var out strings.Builder
	out.WriteString("<!-- Written by `go run ./tests/tools/gendocs` from the action list. Do not edit. -->\n\n# Actions\n\n" +
		"What this page says of Safari was tested only on a simulated Mac over real WebKit, and never in real Safari.\n\n" +
		"    safari ACTION [ARGS] [FLAGS]\n\n" +
		"All of an action's words come before any flag, and `--` ends the flags. Ask the user before a guarded action.\n\n")
	byGroup(func(group string, _ []*command.Action) {
		fmt.Fprintf(&out, "[%s](#%s-actions) · ", group, strings.ToLower(strings.ReplaceAll(group, " ", "-")))
	})
	out.WriteString("[common flags](#flags-of-every-action) · [exit codes](#exit-codes)\n")
	byGroup(func(group string, actions []*command.Action) {
		fmt.Fprintf(&out, "\n## %s%s actions\n", strings.ToUpper(group[:1]), group[1:])
		for _, a := range actions {
			out.WriteString(section(a))
		}
	})
	out.WriteString("\n## Flags of every action\n\n" + paramList(command.CommonParams()))
	out.WriteString("\n## Exit codes\n\nSuccess is 0. A failure names its own next step; these are the usual ones.\n\n" +
		"| exit | `error.code` | next |\n|---|---|---|\n")
	for _, kind := range fault.Kinds {
		fmt.Fprintf(&out, "| %d | `%s` | %s |\n", kind.Exit, kind.Code, strings.ReplaceAll(prose(kind.Next), "|", `\|`))
	}
	return out.String()
}

func section(a *command.Action) string {
	sentences := []string{prose(a.Summary) + "."}
	if a.Kind == command.Guarded {
		sentences[0] = "**Guarded.** " + sentences[0]
	}
	if a.Details != "" {
		sentences = append(sentences, prose(a.Details))
	}
	if a.Stdin != "" {
		sentences = append(sentences, "Standard input: "+prose(a.Stdin)+".")
	}
	if len(a.Aliases) > 0 {
		sentences = append(sentences, "Also: `"+strings.Join(a.Aliases, "`, `")+"`.")
	}
	text := fmt.Sprintf("\n### %s\n\n    safari %s\n\n%s\n\n", a.Name, a.Usage(), strings.Join(sentences, "\n"))
	if params := a.Params(); len(params) > 0 {
		text += paramList(params) + "\n"
	}
	return text + "Example: `" + a.Example + "`\n"
}

func paramList(params []command.Param) string {
	var out strings.Builder
	for _, param := range params {
		label := param.Label()
		if param.Letter != "" {
			label = "-" + param.Letter + ", " + label
		}
		fmt.Fprintf(&out, "- `%s`: %s\n", label, prose(param.Help))
	}
	return out.String()
}

// prose escapes, outside code spans, what Markdown would take for markup.
func prose(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("*", `\*`, "<", `\<`, "~", `\~`).Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
