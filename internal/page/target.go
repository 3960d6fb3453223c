package page

import (
	"strconv"
	"strings"

	"safari/internal/fault"
)

// MaxTargetBytes bounds a target.
const MaxTargetBytes = 8 << 10

const targetForms = "use @e3, role=button[name=\"Save\"], text=, label=, placeholder=, testid= or CSS, joined by >>"

// Target names elements: each step searches inside the matches of the last.
// Its zero value is "no target".
type Target struct {
	Source string `json:"source,omitempty"`
	Steps  []Step `json:"steps,omitempty"`
}

// Step is one link of a target's chain.
type Step struct {
	Engine string `json:"engine"` // ref, css, role, text, label, placeholder, testid, visible or nth
	Value  string `json:"value,omitempty"`
	Text   *Match `json:"text,omitempty"` // for role, the name
	// States are a role's other filters, such as checked and level.
	States map[string]string `json:"states,omitempty"`
}

// Match is a way to compare text.
type Match struct {
	Kind  string `json:"kind"` // exact, part or regex
	Value string `json:"value"`
	Flags string `json:"flags,omitempty"`
}

// Given reports whether there is a target.
func (t Target) Given() bool { return len(t.Steps) > 0 }

// Set parses a command's argument.
func (t *Target) Set(source string) (err error) {
	*t, err = ParseTarget(source)
	return err
}

// ParseTarget reads a target. CSS and regular expressions are checked by the
// page, which knows its own dialect.
func ParseTarget(source string) (Target, error) {
	if len(source) > MaxTargetBytes {
		return Target{}, fault.New(fault.TooLarge, "the target is over the limit of %d bytes", MaxTargetBytes).Then(targetForms)
	}
	target := Target{Source: strings.TrimSpace(source)}
	for rest, more := target.Source, true; more; {
		step, length, problem := parseStep(rest)
		if problem == "" {
			rest, more = strings.CutPrefix(strings.TrimSpace(rest[length:]), ">>")
			rest = strings.TrimSpace(rest)
			switch first := len(target.Steps) == 0; {
			case !more && rest != "":
				problem = "unexpected " + strconv.Quote(rest)
			case first && (step.Engine == "visible" || step.Engine == "nth"):
				problem = step.Engine + "= filters an earlier step"
			case !first && step.Engine == "ref":
				problem = "a ref must come first"
			}
		}
		if problem != "" {
			return Target{}, fault.New(fault.Usage, "cannot read the target %q: %s", source, problem).Then(targetForms)
		}
		target.Steps = append(target.Steps, step)
	}
	return target, nil
}

// parseStep reads the step that text starts with.
func parseStep(text string) (step Step, length int, problem string) {
	engine, body, found := strings.Cut(text, "=")
	if engine = strings.ToLower(engine); !found || !isWord(engine) {
		engine, body = "css", text
	}
	start := len(text) - len(body)
	switch engine {
	case "css":
		length = cssLength(body)
		step, problem = cssOrRef(strings.TrimSpace(body[:length]))
	case "role":
		step, length, problem = parseRole(body)
	case "text", "label", "placeholder", "testid":
		step.Engine = engine
		step.Text, length, problem = parseMatch(body, ">>")
		if problem == "" && step.Text.Kind == "part" && engine == "testid" {
			step.Text.Kind = "exact"
		}
	case "visible":
		length = lengthBefore(body, ">>")
		step = Step{Engine: engine, Value: strings.ToLower(strings.TrimSpace(body[:length]))}
		if step.Value != "true" && step.Value != "false" {
			problem = "visible= takes true or false"
		}
	case "nth":
		length = lengthBefore(body, ">>")
		step = Step{Engine: engine, Value: strings.TrimSpace(body[:length])}
		if _, err := strconv.ParseInt(step.Value, 10, 32); err != nil {
			problem = "nth= takes a position, counted from 0, or from the end as -1"
		}
	default:
		problem = engine + "= is not supported"
	}
	return step, start + length, problem
}

func cssOrRef(text string) (Step, string) {
	digits, isRef := strings.CutPrefix(strings.TrimPrefix(text, "@"), "e")
	switch {
	case text == "":
		return Step{}, "a step is empty"
	case isRef && digits != "" && len(digits) < 16 && strings.Trim(digits, "0123456789") == "":
		return Step{Engine: "ref", Value: digits}, ""
	case text[0] == '@':
		return Step{}, "a ref looks like @e3"
	case text[0] == '/':
		return Step{}, "XPath is not supported"
	}
	return Step{Engine: "css", Value: text}, ""
}

// cssLength finds the first >> outside quotes and escapes.
func cssLength(text string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"' || text[i] == '\'':
			if _, length, closed := unquote(text[i:]); closed {
				i += length - 1
			}
		case strings.HasPrefix(text[i:], ">>"):
			return i
		}
	}
	return len(text)
}

func parseRole(text string) (step Step, length int, problem string) {
	length = min(lengthBefore(text, "["), lengthBefore(text, ">>"))
	step = Step{Engine: "role", Value: strings.ToLower(strings.TrimSpace(text[:length]))}
	if !isWord(step.Value) {
		return step, 0, "role= needs a role, such as button"
	}
	for strings.HasPrefix(text[length:], "[") {
		length++
		keyLength := min(lengthBefore(text[length:], "="), lengthBefore(text[length:], "]"))
		key := strings.TrimSpace(text[length : length+keyLength])
		length += keyLength
		value := &Match{Kind: "exact", Value: "true"}
		if strings.HasPrefix(text[length:], "=") {
			var valueLength int
			if value, valueLength, problem = parseMatch(text[length+1:], "]"); problem != "" {
				return step, 0, problem
			}
			length += 1 + valueLength
		}
		if !strings.HasPrefix(text[length:], "]") {
			return step, 0, "a ] is missing"
		}
		length++
		switch key {
		case "name":
			if step.Text = value; value.Kind == "part" {
				value.Kind = "exact"
			}
		case "checked", "disabled", "expanded", "pressed", "selected", "level":
			if step.States == nil {
				step.States = map[string]string{}
			}
			step.States[key] = value.Value
		default:
			return step, 0, "a role has no filter " + strconv.Quote(key)
		}
	}
	return step, length, ""
}

// parseMatch reads "exact text", /a pattern/, or bare text up to end.
func parseMatch(text, end string) (match *Match, length int, problem string) {
	body := strings.TrimLeft(text, " ")
	start := len(text) - len(body)
	// Text that only begins like a quotation or a pattern is bare text.
	ends := func(at int) bool {
		rest := strings.TrimLeft(body[at:], " ")
		length = len(text) - len(rest)
		return rest == "" || strings.HasPrefix(rest, end)
	}
	if value, at, closed := unquote(body); closed && ends(at) {
		return &Match{Kind: "exact", Value: value}, length, ""
	} else if !closed && strings.HasPrefix(body, `"`) {
		return nil, 0, "a closing quote is missing"
	}
	if at := regexLength(body); at > 0 {
		flags := len(body[at:]) - len(strings.TrimLeft(body[at:], "imsu"))
		if ends(at + flags) {
			return &Match{Kind: "regex", Value: body[1 : at-1], Flags: body[at : at+flags]}, length, ""
		}
	}
	length = lengthBefore(body, end)
	if value := strings.TrimSpace(body[:length]); value != "" {
		return &Match{Kind: "part", Value: value}, start + length, ""
	}
	return nil, 0, "the text to match is empty"
}

// unquote reads a string in single or double quotes, where \ escapes the next character.
func unquote(text string) (value string, length int, closed bool) {
	if text == "" || (text[0] != '"' && text[0] != '\'') {
		return "", 0, false
	}
	var out strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return out.String(), i + 1, true
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		out.WriteByte(text[i])
	}
	return "", 0, false
}

// regexLength is the length of the /…/ that text starts with, or 0.
func regexLength(text string) int {
	if !strings.HasPrefix(text, "/") || strings.HasPrefix(text, "//") {
		return 0
	}
	inClass := false
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = text[i] == '['
		case '/':
			if !inClass {
				return i + 1
			}
		}
	}
	return 0
}

func lengthBefore(text, end string) int {
	before, _, _ := strings.Cut(text, end)
	return len(before)
}

func isWord(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz-") == ""
}
