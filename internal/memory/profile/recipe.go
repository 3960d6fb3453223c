package profile

import (
	"maps"
	"slices"
	"strings"

	"safari/internal/memory/site"
)

// MaxSteps bounds a recipe.
const MaxSteps = 1000

// The actions of a recipe's steps.
const (
	Navigate = "navigate"
	Type     = "type"
	Select   = "select"
	Click    = "click"
	Submit   = "submit"
	Wait     = "wait"
	WaitURL  = "wait-url"
	Extract  = "extract"
	Return   = "return"

	Append   = "append"
	Check    = "check"
	Uncheck  = "uncheck"
	Press    = "press"
	Hover    = "hover"
	Dblclick = "dblclick"
	Focus    = "focus"
	Upload   = "upload"
	Download = "download"
	Table    = "table"
	PDF      = "pdf"
	WaitText = "wait-text"
	Expect   = "expect"
	// Todo stands for a step that could not be recorded. A recipe with one does not run.
	Todo = "todo"
)

// The words that some steps take in place of a locator.
const (
	Focused   = "focused"  // for press
	WholePage = "page"     // for pdf
	AWrite    = "write"    // for expect: the step before sends one
	ARedirect = "redirect" // for expect: the site answers that step with one, as most do only for a form that they take
)

var (
	// firstActions are those of version 1.
	firstActions = []string{Navigate, Type, Select, Click, Submit, Wait, WaitURL, Extract, Return}
	actions      = append(slices.Clone(firstActions), Append, Check, Uncheck, Press, Hover, Dblclick, Focus, Upload, Download, Table, PDF, WaitText, Expect, Todo)
	keywords     = []string{Focused, WholePage}
)

// MaySend reports whether a step is one with which people send things.
func MaySend(action string) bool {
	return slices.Contains([]string{Click, Dblclick, Submit, Press}, action)
}

// Recipe is a named list of steps.
type Recipe struct {
	Name   string
	Params []string

	line  int
	steps []writtenStep
}

// Signature is the recipe as its header writes it.
func (r *Recipe) Signature() string { return r.Name + "(" + strings.Join(r.Params, ", ") + ")" }

// writtenStep is `action: subject [<- value | -> into]`.
type writtenStep struct {
	line    int
	action  string
	subject string
	literal *string // the value, if it is in quotes
	param   string  // the value, if it is a parameter
	into    string
	file    *writtenStep // only a value: the path that the step writes
}

func (s writtenStep) hasValue() bool { return s.literal != nil || s.param != "" }

// entersText tells a value for the page from one for the locator's slot.
func (s writtenStep) entersText() bool {
	return slices.Contains([]string{Type, Append, Select, Press, Upload}, s.action) || s.action == Table && s.literal != nil
}

func (s writtenStep) savesFile() bool {
	return slices.Contains([]string{Download, Submit, Table, PDF}, s.action)
}

func (s writtenStep) takesAddress() bool {
	return s.action == Navigate || s.action == WaitURL || s.action == Download && (strings.HasPrefix(s.subject, "/") || strings.Contains(s.subject, "://"))
}

// takesText is true of a subject that is kept as it is written.
func (s writtenStep) takesText() bool {
	return s.takesAddress() || s.action == WaitText || s.action == Todo
}

func (s writtenStep) takesLocator() bool {
	isKeyword := s.action == Return && (s.subject == "url" || s.subject == "title") ||
		s.action == Press && s.subject == Focused || s.action == PDF && s.subject == WholePage || s.action == Expect
	return !s.takesText() && !isKeyword
}

func recipeHeader(l line) []string {
	return syntax().header.FindStringSubmatch(strings.NewReplacer("*", "", "`", "").Replace(withoutTag(l.text)))
}

func stepAction(l line) (action, rest string, isField bool) {
	action, rest, isField = cutField(withoutBackticks(withoutTag(l.text)))
	return strings.NewReplacer("_", "-", " ", "-").Replace(action), rest, isField
}

func isRecipeStart(l line, after []string) bool {
	if len(after) == 0 || !strings.Contains(l.text, "(") || recipeHeader(l) == nil {
		return false
	}
	action, _, _ := stepAction(readLine(0, after[0]))
	return slices.Contains(actions, action)
}

func (p *parser) readRecipeLine(l line) {
	if header := recipeHeader(l); header != nil {
		p.startRecipe(l, key(header[1]), header[2])
		return
	}
	action, rest, isField := stepAction(l)
	known := isField && slices.Contains(actions, action)
	switch {
	case known && p.recipe != nil:
		p.readStep(writtenStep{line: l.number, action: action}, rest)
	case known, isField && rest == "" && !strings.Contains(trim(l.text), " "):
		p.complain(l.number, "a recipe starts with a line such as `name(param):` or `name():`")
	case l.heading > 0:
		p.recipe = nil
	case p.recipe != nil && (l.bullet || l.indent > 0 || isField && !strings.Contains(action, "-")):
		// To pass over it would be to run the recipe without one of its steps.
		p.complain(l.number, "%q is not a step; write `action: locator`, with one of %s", l.text, strings.Join(actions, ", "))
	}
}

func (p *parser) startRecipe(l line, name, params string) {
	if first, taken := p.recipeLines[name]; taken {
		p.complain(l.number, "the recipe %q is already on line %d", name, first)
	}
	p.recipeLines[name] = l.number
	p.recipe = &Recipe{Name: name, line: l.number}
	p.Recipes = append(p.Recipes, p.recipe)
	seen := map[string]bool{}
	for param := range strings.FieldsSeq(strings.ReplaceAll(params, ",", " ")) {
		if param = key(strings.Trim(param, "{}")); slotName("{"+param+"}") == "" || seen[param] {
			p.complain(l.number, "the parameter %q must start with a letter, and come once", param)
		}
		seen[param] = true
		p.recipe.Params = append(p.recipe.Params, param)
	}
}

func cutArrow(text string, arrows ...string) (before, after string, found bool) {
	for _, arrow := range arrows {
		if before, after, found = strings.Cut(text, arrow); found {
			break
		}
	}
	return withoutBackticks(before), withoutBackticks(after), found
}

func (p *parser) readStep(step writtenStep, rest string) {
	if found := syntax().file.FindStringSubmatch(rest); found != nil && step.savesFile() {
		rest, step.file = found[1], &writtenStep{line: step.line}
		p.readValue(step.file, withoutBackticks(found[2]), "->")
	}
	subject, value, hasValue := cutArrow(rest, "<-", "←")
	if step.action == WaitText || step.action == Todo {
		subject, hasValue = rest, false
	} else if step.action == Press && !hasValue {
		subject, value, hasValue = Focused, quote(subject), true
	}
	if step.action == Extract {
		var named bool
		if hasValue {
			value, step.into, named = cutArrow(value, "->", "→")
		} else {
			subject, step.into, named = cutArrow(subject, "->", "→")
		}
		if step.into = slotName("{" + strings.Trim(step.into, "{}") + "}"); named && step.into == "" {
			p.complain(step.line, "-> needs a name that starts with a letter")
		}
	}
	if step.subject = key(subject); step.takesText() {
		step.subject = subject
		if text, quoted := unquote(subject); quoted {
			step.subject = text
		}
	}
	if hasValue {
		p.readValue(&step, value, "<-")
	}
	if p.recipe.steps = append(p.recipe.steps, step); len(p.recipe.steps) == MaxSteps+1 {
		p.complain(step.line, "the recipe is over the limit of %d steps", MaxSteps)
	}
}

func (p *parser) readValue(step *writtenStep, value, arrow string) {
	if text, quoted := unquote(value); quoted {
		step.literal = &text
	} else if step.param = slotName(value); step.param == "" {
		p.complain(step.line, `after %s comes a {parameter} or "text in quotes"`, arrow)
		step.literal = &value
	}
}

// unquote also takes the curly quotes that editors put in.
func unquote(text string) (string, bool) {
	for _, marks := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		if inner, opened := strings.CutPrefix(text, marks[0]); opened && strings.HasSuffix(inner, marks[1]) {
			return strings.NewReplacer(`\\`, `\`, `\`+marks[1], marks[1]).Replace(strings.TrimSuffix(inner, marks[1])), true
		}
	}
	return "", false
}

func (p *parser) checkRecipe(recipe *Recipe) {
	if len(recipe.steps) == 0 {
		p.complain(recipe.line, "the recipe %q has no steps", recipe.Name)
	}
	params, extracted := map[string]bool{}, map[string]bool{}
	for _, param := range recipe.Params {
		params[param] = true
	}
	for i, step := range recipe.steps {
		slots := p.checkSubject(step)
		switch {
		case step.entersText() && !step.hasValue():
			p.complain(step.line, `%s needs <- {parameter} or <- "text"`, step.action)
		case step.file == nil && (step.action == Download || step.action == PDF):
			p.complain(step.line, `%s needs -> {parameter} or -> "path"`, step.action)
		case step.action == Expect && (step.subject != AWrite && step.subject != ARedirect || i == 0):
			p.complain(step.line, "expect takes the word %s or %s, after the step that causes one", AWrite, ARedirect)
		case step.hasValue() && !step.entersText() && len(slots) == 1:
			slots = nil
		case step.hasValue() && !step.entersText() && !slices.Contains(slots, step.param) && (p.Locators[step.subject] != nil || !step.takesLocator()):
			p.complain(step.line, "%q has no one {slot} for the value after <-", step.subject)
		}
		if step.param != "" && (!step.entersText() || !extracted[step.param]) {
			slots = append(slots, step.param)
		}
		if step.file != nil && step.file.param != "" {
			slots = append(slots, step.file.param)
		}
		for _, slot := range slots {
			if !params[slot] {
				p.complain(step.line, "{%s} is not a parameter of %s", slot, recipe.Name)
			}
		}
		if params[step.into] {
			p.complain(step.line, "%q is already a parameter", step.into)
		}
		extracted[step.into] = true
		if step.action == Return && i+1 < len(recipe.steps) {
			p.complain(step.line, "return must be the last step")
		}
	}
}

// checkSubject returns the subject's slots.
func (p *parser) checkSubject(step writtenStep) []string {
	locator := p.Locators[step.subject]
	switch {
	case step.subject == "":
		p.complain(step.line, "%s: needs something to act on", step.action)
	case step.takesAddress() && step.action != WaitURL && !strings.HasPrefix(step.subject, "/"):
		if host, err := site.ParseHost(step.subject); err != nil || host != p.Host || !strings.Contains(step.subject, "://") || strings.Contains(authorityOf(step.subject), "@") {
			p.complain(step.line, "%s takes a /path, or an http or https address on %s", step.action, p.Host)
		}
		fallthrough
	case step.takesAddress(), step.action == WaitText:
		return slotsOf(step.subject)
	case !step.takesLocator():
	case locator == nil && len(p.problems) > maxProblemsShown:
		p.complain(step.line, "there is no such locator")
	case locator == nil:
		p.complain(step.line, "there is no locator %q; the profile has: %s", step.subject, strings.Join(slices.Sorted(maps.Keys(p.Locators)), ", "))
	case locator.Selector == "":
		p.complain(step.line, "the locator %q on line %d has no sel:", step.subject, locator.line)
	default:
		return slices.Clone(locator.slots)
	}
	return nil
}

func authorityOf(address string) string {
	authority, _, _ := site.Split(address)
	return authority
}
