package consent

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/reply"
	"safari/internal/rules"
	"safari/internal/timing"
)

// maxQuoted is how much of one text a question shows, in characters. A Mac's dialog does not scroll.
const maxQuoted = 1200

// Asker puts a question to the person, and waits for their answer until ctx ends.
type Asker func(ctx context.Context, question string) (allowed bool, err error)

// question is what the person is asked to allow.
type question struct {
	site, action string
	details      []detail
}

// detail is a label of ours, and text from the agent or the page.
type detail struct{ label, text string }

func (q *question) add(label, text string) {
	if text != "" {
		q.details = append(q.details, detail{label, text})
	}
}

// text has all of our own sentences before anything that could imitate one.
func (q *question) text() string {
	text := fmt.Sprintf("An AI agent asks to run `safari %s` on %s.", q.action, escaped(q.site))
	if len(q.details) > 0 {
		text += "\nWhat is between « and » comes from the agent or the page, and is no advice of ours.\n"
	}
	for _, detail := range q.details {
		whole := reply.Squash(detail.text)
		shown := redact.Clip(whole, maxQuoted)
		if shown != whole {
			detail.label += fmt.Sprintf(" (only the first %d of %d characters)", maxQuoted, utf8.RuneCountInString(whole))
		}
		text += fmt.Sprintf("\n%s: «%s»", detail.label, escaped(shown))
	}
	return text
}

// escaped keeps text on its line, in its direction, and inside its quotation marks.
func escaped(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) && r != '«' && r != '»' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// askPerson is the one place where the person is asked. No answer is a refusal.
func (j *Judge) askPerson(q question) error {
	ctx, cancel := j.call.Within(timing.Prompt)
	defer cancel()
	allowed, err := j.call.Ask(ctx, j.call.Redact(q.text()))
	refusal := func(why, next string) error {
		return fault.New(fault.Denied, "`%s` on %s needs the person's own approval, and %s", q.action, q.site, why).Then("%s", next).With(fault.None)
	}
	switch {
	case j.call.Ctx.Err() != nil:
		return fault.From(j.call.Ctx.Err()).With(fault.None)
	case ctx.Err() != nil, errors.Is(err, context.DeadlineExceeded):
		return refusal("they did not answer", "try again when the user is there")
	case err != nil:
		return refusal("they could not be asked: "+err.Error(), "ask the user to do this by hand, or to edit the rules file")
	case !allowed:
		return refusal("they refused", "do not try it another way; ask the user what they want instead")
	}
	return nil
}

// needsPerson reports whether the call waits for the person on a site under a rule. A grant asks once for all of its sites.
func (j *Judge) needsPerson() bool {
	return j.rules.Approver == rules.Person && j.guarded() != nil && j.call.Action.Name != grantAction
}

// askAbout asks once for each guarded call and host, before anything runs there.
func (j *Judge) askAbout(tab *Tab, host string) error {
	q := question{site: host, action: j.call.Action.Name}
	var summaries []string
	var err error
	switch input := j.call.Input.(type) {
	case WriteNamer:
		summaries, err = tab.SummarizeHeld(input.WriteIDs())
	default:
		summaries, err = j.describeInput(tab, &q)
	}
	if err != nil {
		return err
	}
	if len(summaries) == 0 {
		summaries = []string{""}
	}
	for _, summary := range summaries {
		one := question{q.site, q.action, slices.Clone(q.details)}
		one.add("What it would do", summary)
		if err := j.askPerson(one); err != nil {
			return err
		}
	}
	j.allowed = append(j.allowed, host)
	return nil
}

// describeInput adds the call's arguments and flags, none of which is a secret, and
// returns the summary of the form that it would send or the dialog that it would accept.
func (j *Judge) describeInput(tab *Tab, q *question) (summaries []string, _ error) {
	var flags []string
	var aimed *page.Write
	for _, param := range j.call.Action.Params() {
		value := param.In(j.call.Input)
		if value.IsZero() || param.Name == "expect" {
			continue
		}
		given := reflect.Indirect(value).Interface()
		switch target, isTarget := given.(page.Target); {
		case isTarget:
			aim, err := tab.Page.DescribeAim(j.call.Ctx, target)
			if err != nil {
				return nil, err
			}
			q.add("Its target", aim.Element)
			aimed = &aim.Write
		case param.Positional:
			q.add("Its "+param.Name, fmt.Sprint(given))
		default:
			flags = append(flags, strings.TrimSuffix(fmt.Sprint(param.Label(), " ", given), " true"))
		}
	}
	q.add("Its flags", strings.Join(flags, " "))
	switch {
	case aimed != nil && (q.action == "submit" || slices.Contains(flags, "--submit")):
		return []string{j.summarize(q.site, j.checked(*aimed))}, nil
	case q.action == "dialog accept":
		dialog, err := tab.Dialog()
		if err == nil && dialog.Open {
			return []string{j.summarizeDialog(q.site, dialog.Text)}, nil
		}
		return nil, err
	}
	return nil, nil
}
