package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"safari/internal/fault"
	"safari/internal/memory/site"
	"safari/internal/page"
)

// Recorded is a step that was seen being done.
type Recorded struct {
	Action string `json:"action"`
	// Selector, with Role and Name, is the step's element. A step without one has a Subject.
	Selector string `json:"selector,omitempty"`
	Role     string `json:"role,omitempty"`
	Name     string `json:"name,omitempty"`
	Subject  string `json:"subject,omitempty"`
	// Its value is a Literal or a Param, and File is the parameter for the path that it writes.
	Literal *string `json:"literal,omitempty"`
	Param   string  `json:"param,omitempty"`
	File    string  `json:"file,omitempty"`
}

// ParamName is the parameter that a field's label, or a column's heading, stands for.
func ParamName(label string) string {
	name := cmp.Or(slug(label), "text")
	if !unicode.IsLetter([]rune(name)[0]) {
		return "field-" + name
	}
	return name
}

// CheckRecipeName returns the name as a profile has it.
func CheckRecipeName(name string) (string, error) {
	if found := syntax().header.FindStringSubmatch(name + "()"); found == nil || found[1] != name || readLine(0, name).text != name || len(name) > 2*maxLocatorName {
		return "", fault.New(fault.Usage, "%q cannot name a recipe", name).Then("use a few letters, digits and -, as in new-issue")
	}
	return key(name), nil
}

// IsDurable reports whether a profile can hold a selector as it is.
func IsDurable(selector string) bool {
	return selector != "" && !strings.ContainsFunc(selector, unicode.IsControl) && slotsOf(selector) == nil && checkSelector(selector) == nil &&
		withoutBackticks(selector) == selector
}

// MapTexts rewrites the texts that a selector matches. A pattern is left alone.
func MapTexts(selector string, rewrite func(step page.Step) string) string {
	target, err := page.ParseTarget(selector)
	changed := false
	var steps []string
	for _, step := range target.Steps {
		if step.Text != nil && step.Text.Kind != "regex" {
			text := rewrite(step)
			changed, step.Text = changed || text != step.Text.Value, &page.Match{Kind: step.Text.Kind, Value: text}
		}
		steps = append(steps, writeStep(step, func(slot string) string { return "{" + slot + "}" }))
	}
	if rewritten := strings.Join(steps, " >> "); err == nil && changed && len(slotsOf(rewritten)) > 0 {
		return rewritten
	}
	return selector
}

// Params lists the parameters that steps take, in order.
func Params(steps []Recorded) (params []string) {
	for _, step := range steps {
		for _, param := range []string{step.Param, step.File} {
			if param != "" && !slices.Contains(params, param) {
				params = append(params, param)
			}
		}
	}
	return params
}

// WithRecipe returns a profile's text, which may be "", with a recipe added or replaced. All else stays as it was written.
func WithRecipe(text string, host site.Host, name string, steps []Recorded, day time.Time) (_ string, replaced bool, err error) {
	today := day.Format(time.DateOnly)
	if text == "" {
		text = fmt.Sprintf("---\nsite: %q\ncreated: %s\nupdated: %[2]s\n---\n# %[1]s\n", host, today)
	}
	p, err := parse(text, host, "the site's profile")
	if err != nil {
		return "", false, err
	}
	locators, recipe := p.write(name, steps, today)
	// Each line becomes a piece, so that the parser's line numbers hold while text is added.
	pieces := strings.SplitAfter(strings.TrimRight(text, "\n")+"\n", "\n")
	add := func(section, lines string) {
		if end := p.sectionEnds[strings.ToLower(section)]; end > 0 {
			pieces[end-1] += lines
		} else if lines != "" {
			pieces = append(pieces, "## "+section+"\n"+lines)
		}
	}
	add("Locators", locators)
	if at := slices.IndexFunc(p.Recipes, func(old *Recipe) bool { return old.Name == name }); at >= 0 {
		old := p.Recipes[at]
		clear(pieces[old.line-1 : old.steps[len(old.steps)-1].line])
		pieces[old.line-1], replaced = recipe, true
	} else {
		add("Recipes", recipe)
	}
	if p.header.updatedLine > 0 {
		pieces[p.header.updatedLine-1] = "updated: " + today + "\n"
	}
	if version := fmt.Sprintf("version: %d\n", Version); slices.ContainsFunc(steps, Recorded.needsVersion2) {
		if p.header.versionLine > 0 {
			pieces[p.header.versionLine-1] = version
		} else {
			pieces[p.header.siteLine-1] = version + pieces[p.header.siteLine-1]
		}
	}
	return strings.Join(pieces, ""), replaced, nil
}

func (r Recorded) needsVersion2() bool {
	return r.File != "" || !slices.Contains(firstActions, r.Action)
}

// write returns the lines of a recipe, and of the locators that it needs and the profile lacks.
func (p *parser) write(name string, steps []Recorded, today string) (locators, recipe string) {
	recipe = (&Recipe{Name: name, Params: Params(steps)}).Signature() + ":\n"
	for _, step := range steps {
		subject := step.Subject
		if step.Action == WaitText {
			subject = quote(subject)
		} else if step.Selector != "" {
			var isNew bool
			if subject, isNew = p.locatorFor(step); isNew {
				locators += fmt.Sprintf("- %s: [verified %s]\n  - sel: %s\n", subject, today, step.Selector)
			}
		}
		recipe += "  - " + step.Action + ": " + subject
		if step.Literal != nil {
			recipe += " <- " + quote(*step.Literal)
		} else if step.Param != "" {
			recipe += " <- {" + step.Param + "}"
		}
		if step.File != "" {
			recipe += " -> {" + step.File + "}"
		}
		recipe += "\n"
	}
	return locators, recipe
}

func (p *parser) locatorFor(step Recorded) (name string, isNew bool) {
	for _, name := range slices.Sorted(maps.Keys(p.Locators)) {
		if p.Locators[name].Selector == step.Selector && !slices.Contains(keywords, name) {
			return name, false
		}
	}
	base := locatorName(page.Control{Name: step.Name, Role: strings.TrimSuffix(step.Role, "generic")})
	name = base
	for count := 2; p.Locators[name] != nil; count++ {
		name = fmt.Sprintf("%s-%d", base, count)
	}
	p.Locators[name] = &Locator{Selector: step.Selector}
	return name, true
}
