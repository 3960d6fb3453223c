package consent

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"safari/internal/command"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/reply"
	"safari/internal/rules"
)

// The lengths of a summary's parts, in characters. It must be read at a glance in a host's prompt.
const (
	maxName, maxPlace, maxLabel = 80, 200, 40
	// The first fields are the decisive ones.
	leadingFields, maxLeadingValue, maxValue = 3, 160, 60
	// maxList is for one of those that lists recipients or amounts, where the last matters as much as the first.
	maxList = 400
	// maxFieldsLength is where no further field is begun.
	maxFieldsLength = 320
	maxRoute        = 120
)

// plain is page text on one line, without anything that could end its quotation or turn its direction.
func plain(text string) string {
	return reply.Squash(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Quotation_Mark, r) && r != '’', r == '`', r == '″', r == 'ʺ':
			return '\''
		case !unicode.IsPrint(r):
			return ' '
		}
		return r
	}, text))
}

func clipped(text string, limit int) string {
	if short := redact.Clip(text, limit); short != text {
		return short + "…"
	}
	return text
}

func quoted(text string, limit int) string { return `"` + clipped(plain(text), limit) + `"` }

// causeWords names the control behind a write.
func causeWords(cause *page.Cause) string {
	if cause == nil {
		return "no known control"
	}
	name := quoted(cause.Name, maxName)
	switch cause.How {
	case "typing":
		return "typing in " + cmp.Or(unlessEmpty(name), "a field")
	case "key":
		return "a key pressed in " + cmp.Or(unlessEmpty(name), "the page")
	case "passing":
		return "moving to " + cmp.Or(unlessEmpty(name), "a part of the page")
	}
	return cmp.Or(unlessEmpty(name), "a control with no name")
}

func unlessEmpty(quotation string) string { return strings.TrimPrefix(quotation, `""`) }

// fieldWords is a field under its label. A value that could be taken for more fields, or for our words, is quoted.
func fieldWords(field page.ShownField, limit int) string {
	label := clipped(strings.Trim(plain(strings.NewReplacer(":", " ", ",", " ", "(", "[", ")", "]").Replace(field.Label)), " *"), maxLabel)
	whole := plain(redact.Body(field.Value, field.Length > 0))
	value := clipped(whole, limit)
	if value == "" || strings.ContainsAny(value, ",()，") {
		value = `"` + value + `"`
	}
	switch length := max(field.Length, utf8.RuneCountInString(whole)); {
	case field.Count > 1:
		value += fmt.Sprintf(" (%d values)", field.Count)
	case length > limit:
		value += fmt.Sprintf(" (%d characters)", length)
	}
	if label == "" {
		return `"` + strings.Trim(value, `"`) + `"`
	}
	return label + ": " + value
}

// routeWords is the method and route, without the host if that is the site's own.
func routeWords(write page.Write, host string) string {
	if write.Method == messageMethod || write.Route == "" {
		return requestWords(write)
	}
	_, route, _ := strings.Cut(write.Route, "://")
	if at := strings.IndexByte(route, '/'); at >= 0 && rules.HostOf(write.Route) == host {
		route = route[at:]
	}
	return cmp.Or(write.Meant, write.Method) + " " + clipped(strings.NewReplacer("(", "%28", ")", "%29", `"`, "%22", "`", "%60").Replace(route), maxRoute)
}

// summarize is the one line that a person approves: the site, the control, the fields and the route.
func (j *Judge) summarize(host string, write page.Write) string {
	line := host + ": " + causeWords(write.Cause)
	if write.Cause != nil && write.Cause.Place != "" {
		line += " in " + quoted(write.Cause.Place, maxPlace)
	}
	var fields []string
	for i, field := range write.Fields {
		limit := maxValue
		if i < leadingFields {
			limit = maxLeadingValue
			if field.Count > 1 || strings.Count(field.Value, "@") > 1 {
				limit = maxList
			}
		} else if utf8.RuneCountInString(strings.Join(fields, ", ")) > maxFieldsLength {
			break
		}
		fields = append(fields, fieldWords(field, limit))
	}
	if more := len(write.Fields) - len(fields) + max(write.More, 0); more > 0 {
		fields = append(fields, "and "+reply.Counted(more, "more field"))
	}
	if len(fields) > 0 {
		line += " with " + strings.Join(fields, ", ")
	}
	if write.Method != "" {
		line += " (" + routeWords(write, host) + ")"
	}
	// As the reply will redact it, so that what is printed is what is compared.
	return j.call.Redact(line)
}

func (j *Judge) summarizeDialog(host, text string) string {
	return j.call.Redact(host + ": OK to " + quoted(redact.Text(text), 2*maxPlace))
}

// commandFor is a whole guarded command that shows what it would do, for the call's session and tab.
func (j *Judge) commandFor(words, summary string) string {
	line := "safari " + words + " --expect " + command.Quote(summary)
	options, usual := j.call.Options, command.DefaultOptions()
	for _, flag := range [][3]string{{"browser", options.Browser, usual.Browser}, {"session", options.Session, usual.Session}} {
		if !strings.EqualFold(flag[1], flag[2]) {
			line += " --" + flag[0] + " " + command.Quote(flag[1])
		}
	}
	if j.session != nil && options.Tab != "" && options.Tab != j.session.Current {
		line += " --tab " + command.Quote(options.Tab)
	}
	return line
}

// Expect refuses a guarded action unless what the person approved, if they were shown anything, is what it would do.
func Expect(expected *string, summary string) error {
	if expected == nil || strings.TrimSpace(*expected) == summary {
		return nil
	}
	return fault.New(fault.Stale, "--expect is not what this would do, which is: %s", summary).
		Then("show that to the user and, with their consent, give it as --expect").With(fault.None)
}

func (t *Tab) host() string { return rules.HostOf(t.Page.URL) }

// SummarizeSubmit is the summary of `submit` on a target.
func (t *Tab) SummarizeSubmit(target page.Target) (string, error) {
	aim, err := t.Page.DescribeAim(t.judge.call.Ctx, target)
	return t.judge.summarize(t.host(), t.judge.checked(aim.Write)), err
}

// SummarizeDialog is the summary of accepting a dialog of the page at an address, and the command that does it.
func (t *Tab) SummarizeDialog(address, text string) (summary, accept string) {
	summary = t.judge.summarizeDialog(rules.HostOf(address), text)
	return summary, t.judge.commandFor("dialog accept", summary)
}
