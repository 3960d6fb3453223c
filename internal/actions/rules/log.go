package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"safari/internal/command"
	"safari/internal/consent"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/reply"
	"safari/internal/rules"
)

// age is a length of time, which may be in days.
type age time.Duration

// Set parses a flag's value.
func (a *age) Set(text string) error {
	text = strings.ToLower(text)
	value, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		value = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || value <= 0 {
		return fault.New(fault.Usage, "%q is not a length of time", text).Then("give one such as 30m, 1h or 7d")
	}
	*a = age(value)
	return nil
}

type logInput struct {
	Since  age  `flag:"since" help:"only this far back, such as 1h or 7d"`
	Site   site `flag:"site" help:"only this host and its subdomains"`
	Writes bool `flag:"writes" help:"one line for each write that went out and each saved file"`
}

func logActions() command.List {
	return command.List{engine.Define(command.Action{
		Name: "log", Group: group,
		Summary: "List what was done and refused on sites under a rule", Example: "safari log --since 1h",
		Details: fmt.Sprintf("Oldest first. It holds no typed text or body. At least the latest %d MiB are kept.", consent.MaxLogBytes>>20),
	}, showLog)}
}

func showLog(c *engine.Call, in *logInput) (*reply.Reply, error) {
	entries, damaged, err := c.Judge.ReadLog()
	if err != nil {
		return nil, err
	}
	if damaged > 0 {
		c.Warn("%s of the log could not be read", reply.Counted(damaged, "line"))
	}
	entries = slices.DeleteFunc(entries, func(entry consent.Entry) bool {
		return in.Since != 0 && time.Since(entry.Time) > time.Duration(in.Since) ||
			in.Site != "" && !rules.Covers(string(in.Site), entry.Site) ||
			in.Writes && len(entry.Sent)+len(entry.Unchecked) == 0 && entry.File == ""
	})
	line := logLine
	if in.Writes {
		line = writeLines
	}
	out := reply.New()
	if len(entries) == 0 {
		out.Say("nothing is in the log")
	}
	return reply.List(out, "entries", entries, line), nil
}

func logLine(entry consent.Entry) string {
	outcome := map[string]string{"ok": "done", "denied": "refused", "guarded": "refused", "sensitive": "refused", "held": "held for approval"}[entry.Outcome]
	if outcome == "" {
		outcome = "failed (" + entry.Outcome + ")"
	}
	line := reply.Squash(fmt.Sprintf("%s %s [%s] %s", entry.Time.Local().Format(time.DateTime), entry.Site, entry.Session, entry.Action+" "+entry.Target)) + ": " + outcome
	for _, list := range []struct {
		verb     string
		requests []consent.Request
	}{{"sent", entry.Sent}, {"held", entry.Held}, {"stopped", entry.Stopped}, {"unchecked", entry.Unchecked}} {
		for _, request := range list.requests {
			line += "\n  " + list.verb + " " + requestLine(request)
		}
	}
	if entry.File != "" {
		line += "\n  saved " + reply.OneLine(entry.File)
	}
	return line
}

func requestLine(request consent.Request) string {
	line := reply.Squash(strings.TrimPrefix(request.Method, "UNKNOWN") + " " + cmp.Or(request.URL, request.Reason))
	if request.Status != 0 {
		line += fmt.Sprintf(" (status %d)", request.Status)
	}
	return line
}

// writeLines gives each write of an entry with the control that caused it, and its file.
func writeLines(entry consent.Entry) string {
	var lines []string
	add := func(control, what string) {
		control = cmp.Or(control, entry.Action+" "+entry.Target)
		lines = append(lines, reply.Squash(fmt.Sprintf("%s %s %s: %s", entry.Time.Local().Format(time.DateTime), entry.Site, control, what)))
	}
	for _, request := range entry.Sent {
		add(request.Control, requestLine(request))
	}
	for _, request := range entry.Unchecked {
		add(request.Control, "unchecked "+requestLine(request))
	}
	if entry.File != "" {
		add("", "saved "+entry.File)
	}
	return strings.Join(lines, "\n")
}
