package profile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"safari/internal/fault"
)

// Step is a recipe's step with its arguments filled in.
type Step struct {
	Line   int    `json:"line"`
	Action string `json:"action"`
	// Target is a selector, an address, or for return also url or title.
	Target  string  `json:"target"`
	Locator string  `json:"locator,omitempty"`
	Value   *string `json:"value,omitempty"`
	// File is the path that the step writes.
	File string `json:"file,omitempty"`
	// Into names an extracted value, which a later step enters as its From.
	Into string `json:"into,omitempty"`
	From string `json:"from,omitempty"`
}

// Plan is a recipe, ready to run.
type Plan struct {
	Steps []Step
	// Approval changes with the host, the steps, their locators and the arguments.
	Approval string
}

// Recipe finds one that can run.
func (p *Profile) Recipe(name string) (*Recipe, error) {
	at := slices.IndexFunc(p.Recipes, func(recipe *Recipe) bool { return recipe.Name == key(name) })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "the profile of %s has no recipe %q", p.Host, name).Then("run `safari map validate %s` for its recipes", p.Host)
	}
	for _, step := range p.Recipes[at].steps {
		if step.action == Todo {
			return nil, fault.New(fault.Usage, "the recipe lacks a step, on line %d: %s", step.line, step.subject).
				Then("write the step in place of that todo, or delete the line if the job does without it")
		}
	}
	return p.Recipes[at], nil
}

// Compile fills in a recipe's parameters, each escaped for where it lands.
func (p *Profile) Compile(name string, args []string) (Plan, error) {
	recipe, err := p.Recipe(name)
	if err != nil {
		return Plan{}, err
	}
	if len(args) != len(recipe.Params) {
		return Plan{}, fault.New(fault.Usage, "%s takes %d arguments, and got %d", recipe.Signature(), len(recipe.Params), len(args)).
			Then("give them in that order; quote one that has spaces")
	}
	values := map[string]string{}
	for i, param := range recipe.Params {
		values[param] = args[i]
	}
	var plan Plan
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q %q\n", p.Host, recipe.Signature(), args)
	for _, written := range recipe.steps {
		step, err := p.compileStep(written, values)
		if err != nil {
			return Plan{}, fault.New(fault.Usage, "line %d: %v", written.line, err).Then("give another argument")
		}
		plan.Steps = append(plan.Steps, step)
		fmt.Fprintf(sum, "%q %q\n", step.Locator, step.String())
	}
	plan.Approval = hex.EncodeToString(sum.Sum(nil)[:12])
	return plan, nil
}

func (p *Profile) compileStep(written writtenStep, values map[string]string) (step Step, err error) {
	step = Step{Line: written.line, Action: written.action, Target: written.subject, Into: written.into}
	value, given := values[written.param]
	if written.literal != nil {
		value, given = *written.literal, true
	}
	if written.takesLocator() {
		step.Locator, step.Target = written.subject, p.Locators[written.subject].Selector
	}
	valueOf := func(slot string) string { return values[slot] }
	switch {
	case written.entersText() && given:
		step.Value = &value
	case written.entersText():
		step.From = written.param
	case given && len(slotsOf(step.Target)) == 1:
		valueOf = func(string) string { return value }
	}
	if file := written.file; file != nil {
		if step.File = *cmp.Or(file.literal, new(values[file.param])); strings.TrimSpace(step.File) == "" {
			return step, errors.New("the file's path is empty")
		}
	}
	if written.action == WaitText {
		step.Target = fillSlots(step.Target, func(slot, _ string) string { return valueOf(slot) })
	} else if written.takesAddress() {
		step.Target, err = fillAddress(step.Target, valueOf)
	} else if written.takesLocator() {
		step.Target, err = fillSelector(step.Target, valueOf)
	}
	return step, err
}

// String is the step for a person to approve.
func (s Step) String() string {
	var out strings.Builder
	out.WriteString(s.Action + " " + s.Target)
	switch {
	case s.Value != nil:
		fmt.Fprintf(&out, " <- %q", *s.Value)
	case s.From != "":
		fmt.Fprintf(&out, " <- {%s}", s.From)
	case s.Into != "":
		fmt.Fprintf(&out, " -> {%s}", s.Into)
	case s.Action == Submit:
		out.WriteString("  ** SUBMITS THE FORM **")
	}
	if s.File != "" {
		fmt.Fprintf(&out, " -> %q", s.File)
	}
	return out.String()
}
