package consent

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"safari/internal/command"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/rules"
)

const byHand = "have the user do this step, with `safari handoff MESSAGE`"

// FileFlag is the flag with which `send` or `submit` gets the file that the call has set out for, or "".
func (j *Judge) FileFlag() string {
	if input, ok := j.call.Input.(FileTaker); ok {
		return input.FileFlag()
	}
	return ""
}

func (j *Judge) withFileFlag(line string) string { return strings.TrimSpace(line + " " + j.FileFlag()) }

// submitAdvice gives the `submit` that the page has offered, or "".
func (j *Judge) submitAdvice() string {
	if j.offer == nil {
		return ""
	}
	if isRef, _ := regexp.MatchString(`^e\d{1,12}$`, j.offer.Ref); !isRef {
		return ""
	}
	line := j.commandFor("submit @"+j.offer.Ref, j.summarize(rules.HostOf(j.address), j.checked(j.offer.Write)))
	if j.FileFlag() != "" {
		line += " --download PATH"
	}
	return "with the user's consent, run `" + line + "`"
}

// passAdvice gives the command that would let the stopped writes through, with the passes that the rule has.
func (j *Judge) passAdvice() string {
	passes := slices.Clone(j.rule.Pass)
	for _, write := range inState(j.writes, page.Stopped) {
		if slices.Contains([]string{"PATCH", "DELETE"}, cmp.Or(write.Meant, write.Method)) {
			continue // it says itself that it does not only read
		}
		if pass, err := rules.ParsePass(write.Pass); err == nil && !slices.Contains(passes, pass) && len(passes) < len(j.rule.Pass)+maxWriteLines {
			passes = append(passes, pass)
		}
	}
	if len(passes) == len(j.rule.Pass) {
		return ""
	}
	site := j.rule.Site
	if site == rules.Default {
		site = j.host
	}
	line := fmt.Sprintf("safari rules set %s %s", command.Quote(site), j.rule.Level)
	for _, pass := range passes {
		line += " --pass " + command.Quote(string(pass))
	}
	return "; if it only reads, the user may let it through with `" + line + "`"
}

func (j *Judge) heldAdvice(held []HeldWrite) string {
	ids := make([]string, len(held))
	for i, write := range held {
		ids[i] = write.ID
	}
	send, cancel := "`"+j.withFileFlag(held[0].Command)+"`", strings.Join(ids, " ")
	if len(held) > 1 {
		send += ", and likewise for each of the others"
	}
	if len(held) > maxWriteLines {
		cancel = "--all"
	}
	isRoutine := !slices.ContainsFunc(held, func(write HeldWrite) bool { return write.Risk != "" })
	if isRoutine && j.grantedUntil(j.host).IsZero() {
		then := ", which sends this and the job's other routine writes"
		if j.FileFlag() != "" {
			then = " for the job's routine writes, and then repeat this"
		}
		send = fmt.Sprintf("`safari grant %s`%s; for this alone, %s", command.Quote(j.host), then, send)
	}
	return fmt.Sprintf("with the user's consent, run %s; or else `safari cancel %s`", send, cancel)
}

// Outcome makes a stopped or held write the action's outcome. What else went
// wrong, such as a value that the page took back, usually follows from it.
func (j *Judge) Outcome(err error) error {
	if advice := j.submitAdvice(); advice != "" && fault.Is(err, fault.Guarded) {
		return fault.From(err).Then("%s", advice)
	}
	if !j.call.Action.ChangesPage() || err != nil && !fault.Is(err, fault.NotVerified, fault.Partial, fault.ScriptError, fault.Network) {
		return err
	}
	own, _ := split(j.writes)
	stopped, held := inState(own, page.Stopped), inState(own, page.Held)
	switch {
	case len(inState(own, page.ToDenied)) > 0:
		return fault.New(fault.Denied, "that leads to a site which the user's rules keep closed to you, so it was not loaded").With(fault.Done)
	case len(stopped) > 0:
		next := "tell the user"
		if j.rule.Level == rules.Ask {
			next = "it cannot be held: " + cmp.Or(j.submitAdvice(), byHand)
		}
		return fault.New(fault.Denied, "%s stopped %s", j.rule, listed(stopped)).Then("%s%s", next, j.passAdvice()).With(fault.Done)
	case len(held) > 0:
		outcome := ""
		if j.FileFlag() != "" {
			outcome = ", so there is no file yet"
		}
		if slices.ContainsFunc(held, func(write page.Write) bool { return cmp.Or(write.Meant, write.Method) == "GET" }) {
			outcome += " (a GET counts as a write if it carries a token or a secret, or its button says that it acts)"
		}
		return fault.New(fault.Held, "%s holds %s%s", j.rule, listed(held), outcome).
			Then("%s", j.heldAdvice(j.heldWrites(rules.HostOf(j.address), held))).With(fault.Done)
	case fault.Is(err, fault.NotVerified):
		j.NoteIgnored()
	}
	return err
}

// NoteIgnored is for a change to which the page has shown no answer.
func (j *Judge) NoteIgnored() {
	if own, _ := split(inState(j.writes, page.Held)); j.holding > 0 && len(own) == 0 {
		j.call.Warn("the page has %s, and may ignore you until it has an answer; see `safari held`, then send or cancel", reply.Counted(j.holding, "held write"))
	}
}

// NoteUnseenLoad is for a load that has led to a file or to nothing. If the gate did not see it, a script went there.
func (j *Judge) NoteUnseenLoad() {
	if j.rule.Level.Gated() && !j.letLoad {
		j.note(page.Write{ID: "load", Method: unknownMethod, State: page.Unchecked, Why: "load"})
	}
}

// NoteWatched is for a change whose page was followed, so that its reply lists what was sent even if that is nothing.
func (j *Judge) NoteWatched() { j.watched = true }

// Adopt has the reply repeat the writes of a step.
func (j *Judge) Adopt(step *Judge) {
	j.fromSteps = slices.Concat(j.fromSteps, step.fromSteps, step.writes)
	j.fromSteps = j.fromSteps[max(len(j.fromSteps)-maxWrites, 0):]
	j.newReasons = append(j.newReasons, step.newReasons...)
	j.watched, j.address = j.watched || step.watched, cmp.Or(step.address, j.address)
}

// Report puts what the gate has told in the reply.
func (j *Judge) Report(out *reply.Reply) {
	all := slices.Concat(j.fromSteps, j.writes)
	if sent := inState(all, page.Sent); len(sent) > 0 || j.watched {
		out.Set("sent", requestsOf(sent))
		for _, write := range sent[:min(len(sent), maxWriteLines)] {
			out.Say("sent: %s%s", requestWords(write), answerTo(write))
		}
		if more := len(sent) - maxWriteLines; more > 0 {
			out.Say("sent: %d more", more)
		}
	}
	j.reportHeld(out, inState(all, page.Held))
	if stopped := inState(all, page.Stopped); len(stopped) > 0 {
		out.Set("stopped", requestsOf(stopped))
		own, others := split(stopped)
		if len(others) > 0 {
			j.call.Warn("apart from this action, the page has tried to send %s, which was stopped", listed(others))
		}
		if len(others) > 0 && j.rule.Level == rules.Ask {
			j.call.Warn("that write cannot be held; if it matters, have the user repeat the step, with `safari handoff MESSAGE`")
		}
		if len(own) > 0 && j.watched {
			j.call.Warn("a write was stopped, so the page may show a change that the server never got")
		}
	}
	if dropped := j.lost + len(inState(all, page.Dropped)); dropped > 0 {
		out.Set("dropped", dropped)
		j.call.Warn("%s dropped: the page has gone, gave up waiting, or is under another rule now", reply.Counted(dropped, "held write"))
	}
	j.reportUnchecked(out, inState(all, page.Unchecked))
	if j.beacons > 0 {
		out.Set("dropped_beacons", j.beacons)
	}
	if j.untold > 0 {
		j.call.Warn("the page made %s more than one reply lists", reply.Counted(j.untold, "write"))
	}
}

func (j *Judge) reportHeld(out *reply.Reply, all []page.Write) {
	own, others := split(all)
	if len(others) > 0 && j.call.Action.Name != "held" {
		j.call.Warn("apart from this action, the page has tried to send %s, which is held; see `safari held`", listed(others))
	}
	if len(own) == 0 {
		return
	}
	held := j.heldWrites(rules.HostOf(j.address), own)
	shown, size := 0, 0
	for ; shown < len(held) && (shown == 0 || j.call.Options.MaxBytes == 0 || size < j.call.Options.MaxBytes); shown++ {
		size += len(held[shown].Body) + 2*len(held[shown].Command)
		if shown == 0 {
			out.Say("held: %s", held[0].heading()) // the next step has its command
		} else {
			out.Say("held: %s", held[shown].Line())
		}
	}
	if out.Set("held", held[:shown]); shown < len(held) {
		out.Cut("%d more are held; `safari held` lists them", len(held)-shown)
	}
}

func (j *Judge) reportUnchecked(out *reply.Reply, all []page.Write) {
	if len(all) == 0 {
		return
	}
	out.Set("unchecked", requestsOf(all))
	byReason := map[string][]page.Write{}
	for _, write := range all {
		byReason[reasonFor(write)] = append(byReason[reasonFor(write)], write)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		writes := byReason[reason]
		switch isNews := slices.Contains(j.newReasons, writes[0].Why); {
		case !isNews && writes[0].Why == "early": // as on nearly every page of such a site
		case !isNews && (writes[0].URL != "" || writes[0].Method == messageMethod):
			out.Note("unchecked: %s", listed(writes))
		case writes[0].URL == "":
			out.Note("unchecked: %s", reason)
		default:
			out.Note("unchecked: %s: %s", reason, listed(writes))
		}
	}
}

func answerTo(write page.Write) string {
	switch {
	case write.Status == nil:
		return ""
	case *write.Status == 0:
		return " (no answer could be read)"
	case *write.Status >= 400:
		return fmt.Sprintf(" FAILED with status %d", *write.Status)
	}
	return fmt.Sprintf(" %d", *write.Status)
}
