// Package recorder turns what a session does into the steps of a recipe.
package recorder

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"safari/internal/fault"
	"safari/internal/memory"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
	"safari/internal/page"
	"safari/internal/reply"
)

// Act is what an action does, in a recipe's terms.
type Act struct {
	Action  string      // a step's; "" for what no step can repeat
	Target  page.Target // or else
	Subject string      // an address, or a word such as `page`
	Typed   *string     // text that becomes a parameter
	Literal *string     // text that stays as it is
	Reads   bool        // it takes a file's path, which becomes a parameter
	Saves   bool        // it writes one
}

// Input is an action's input that says what the action does. A change whose input does not is reported as missing.
type Input interface{ Acts(action string) []Act }

// The Actions of an Act that are no step's.
const (
	// Send and Cancel answer a held write. A recipe needs neither, as its run is approved as a whole.
	Send   = "send"
	Cancel = "cancel"
	// Enter types or selects, as the element needs.
	Enter = "enter"
	// Skip is left out with a warning.
	Skip = "skip"
)

// Note is an action that is about to run, with its elements as they are before it.
type Note struct {
	action string
	from   string // the page's address
	acts   []located
}

type located struct {
	Act
	page.Locator
}

// Take looks at an action's elements. If one is not there, the action will say so itself.
func Take(ctx context.Context, action string, acts []Act, shown *page.Page) *Note {
	note := &Note{action: action}
	for _, act := range acts {
		found := located{Act: act}
		if act.Target.Given() {
			found.Locator, _ = shown.Locator(ctx, act.Target)
			note.from = shown.URL
		}
		if act.Action == Enter && found.Chooses {
			found.Action, found.Literal, found.Typed = profile.Select, act.Typed, nil
		} else if act.Action == Enter {
			found.Action = profile.Type
		}
		note.acts = append(note.acts, found)
	}
	return note
}

// Add puts the action in the recording, as far as it was done, and returns what must be said about it.
func (n *Note) Add(recording *memory.Recording, result *reply.Result) []string {
	w := &writer{Recording: recording, action: n.action}
	isHeld := result.Err != nil && result.Err.Code == fault.Held
	switch {
	case result.Err == nil, isHeld, result.Err.Code == fault.DialogOpen && result.Effect != fault.None:
	case result.Effect != fault.None:
		return []string{"this step failed, so it is not in the recipe"}
	default:
		return nil
	}
	var address string
	var navigated bool
	var sent []struct{ Method string }
	result.Field("url", &address)
	result.Field("navigated", &navigated)
	result.Field("sent", &sent)
	result.Field("redirected", &w.redirected)
	before := len(w.Steps)
	for _, act := range n.acts {
		if act.Action == profile.Navigate {
			act.Subject = cmp.Or(act.Subject, address)
		}
		w.add(act, n.from)
	}
	if isHeld && len(w.Steps) > before {
		w.Held = len(w.Steps)
	}
	if last := w.Steps[len(w.Steps)-1]; (len(w.Steps) > before || w.answered) && last.File == "" && profile.MaySend(last.Action) {
		w.expect(isHeld || len(sent) > 0, navigated && (w.answered || last.Action == profile.Submit), address)
	} else if w.answered && last.Action == profile.Expect {
		w.expect(false, navigated, address)
	}
	return w.warnings
}

type writer struct {
	*memory.Recording
	action     string
	answered   bool // a held write was let go
	redirected bool
	warnings   []string
}

func (w *writer) warn(format string, args ...any) {
	w.warnings = append(w.warnings, fmt.Sprintf(format, args...))
}

// lack leaves a mark that keeps the recipe from running without the step.
func (w *writer) lack(reason string) {
	w.warn("the recipe cannot repeat this step: %s. It will have a todo there, and not run until that is replaced or deleted", reason)
	w.Steps = append(w.Steps, profile.Recorded{Action: profile.Todo, Subject: w.action + ", not recorded since " + reason})
}

func (w *writer) add(act located, from string) {
	at, _ := site.ParseHost(from)
	switch {
	case len(w.Steps) >= profile.MaxSteps-2:
		w.warn("the recipe is at its limit of %d steps, so this one is left out", profile.MaxSteps)
		return
	case act.Action == Send, act.Action == Cancel:
		w.answer(act.Act)
		return
	case act.Action == Skip:
		w.warn("a recipe has no %s, so it is left out", w.action)
		return
	case act.SignIn:
		w.warn("a sign-in is never recorded; a run that meets one stops for `safari handoff`")
		w.Restart = w.Restart || len(w.Steps) == 1
		return
	case act.Sensitive || act.Action == "" && act.Typed != nil:
		w.lack("a secret is never recorded")
		return
	case act.Action == "":
		w.lack("a recipe has no such step")
		return
	case from != "" && at != w.App.Host:
		w.lack("it is on another site")
		return
	case w.Restart && (from != "" || act.Action == profile.Navigate):
		w.Steps[0].Subject, w.Restart = cmp.Or(w.address(cmp.Or(from, act.Subject)), w.Steps[0].Subject), false
	}
	step, problem := w.stepOf(act)
	if problem != "" {
		w.lack(problem)
		return
	}
	// The later of two such steps undoes the earlier.
	last := w.Steps[len(w.Steps)-1]
	if last.Action == step.Action && last.Selector == step.Selector && (step.Action == profile.Type || step.Action == profile.Navigate && (len(w.Steps) == 1 || last.Subject == step.Subject)) {
		w.Steps = w.Steps[:len(w.Steps)-1]
		w.Typed = slices.DeleteFunc(w.Typed, func(typed memory.Typed) bool { return typed.Param == last.Param })
	}
	switch {
	case act.Typed != nil && *act.Typed == "":
		step.Literal = act.Typed
	case act.Typed != nil:
		step.Param = w.newParam(step.Name)
		w.noteTyped(step.Param, *act.Typed)
	case act.Reads:
		step.Param = w.newParam(cmp.Or(step.Name, "file"))
	case act.Saves:
		step.File = w.newParam("file")
	}
	w.Steps = append(w.Steps, step)
}

func (w *writer) stepOf(act located) (step profile.Recorded, problem string) {
	step = profile.Recorded{Action: act.Action, Subject: act.Subject, Role: act.Role, Literal: act.Literal}
	if act.Action == profile.Click && act.Submits {
		step.Action = profile.Submit
	}
	if literal := act.Literal; literal != nil {
		if memory.HoldsSecret(*literal) || strings.ContainsFunc(*literal, unicode.IsControl) {
			return step, "its text cannot be stored"
		}
		if param := w.paramFor(*literal); param != "" && act.Action == profile.Select {
			step.Literal, step.Param = nil, param
		}
	}
	if act.Action == profile.Navigate || act.Action == profile.Download && !act.Target.Given() {
		if step.Subject = w.address(act.Subject); step.Subject == "" {
			return step, "its address is on another site, or holds a secret"
		} else if w.holdsSlug(step.Subject) {
			return step, "its address is made from what was typed"
		}
	} else if act.Action == profile.WaitURL || act.Action == profile.WaitText {
		if step.Subject = w.withSlots(reply.Squash(act.Subject)); memory.HoldsSecret(act.Subject) || strings.Contains(act.Subject, "{") {
			return step, "its text cannot be stored"
		} else if strings.ContainsFunc(step.Subject, unicode.IsDigit) {
			w.warn("each run will wait for %q, number and all; take out of the draft what differs between runs", step.Subject)
		}
	}
	if !act.Target.Given() {
		return step, ""
	}
	// The caller's own target may be meant to match another element each time.
	for _, selector := range []string{act.Target.Source, act.Selector} {
		if profile.IsDurable(selector) && !isSecret(selector) {
			step.Selector = w.selectorWithSlots(selector, act.Role)
			break
		}
	}
	if step.Selector == "" {
		return step, "its element has no durable locator: only a ref or a position tells it from others"
	}
	if !memory.HoldsSecret(act.Name) {
		step.Name = w.withSlots(act.Name)
	}
	return step, ""
}

func (w *writer) newParam(label string) string {
	base := profile.ParamName(label)
	param := base
	for count := 2; slices.Contains(profile.Params(w.Steps), param); count++ {
		param = fmt.Sprintf("%s-%d", base, count)
	}
	return param
}

// answer amends the step whose write was held.
func (w *writer) answer(act Act) {
	if w.Held == 0 || w.Held > len(w.Steps) {
		return
	}
	switch step := &w.Steps[w.Held-1]; {
	case act.Action == Cancel && profile.MaySend(step.Action):
		end := w.Held
		if end < len(w.Steps) && w.Steps[end].Action == profile.Expect {
			end++
		}
		w.warn("the %s whose write was held is taken out of the recipe", step.Action)
		w.Steps = slices.Delete(w.Steps, w.Held-1, end)
	case act.Saves && step.File == "" && (step.Action == profile.Click || step.Action == profile.Submit):
		step.Action, step.File = profile.Submit, w.newParam("file")
	default:
		w.answered = act.Action == Send
	}
	w.Held = 0
}

// expect adds the checks by which a run knows that its step worked as this one did.
func (w *writer) expect(wrote, wasAnswered bool, address string) {
	if wrote {
		w.Steps = append(w.Steps, profile.Recorded{Action: profile.Expect, Subject: profile.AWrite})
	}
	if wasAnswered && w.redirected {
		w.Steps = append(w.Steps, profile.Recorded{Action: profile.Expect, Subject: profile.ARedirect})
	}
	if part := w.lastingPath(address); wasAnswered && part != "" {
		w.Steps = append(w.Steps, profile.Recorded{Action: profile.WaitURL, Subject: part})
	}
}
