package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"safari/internal/approval"
	"safari/internal/fault"
	"safari/internal/host"
)

func names(hosts []host.Host) string {
	var all []string
	for _, h := range hosts {
		all = append(all, h.Name)
	}
	return strings.Replace(strings.Join(all, " and "), " and ", ", ", max(0, len(all)-2))
}

// forEach goes on after one host's refusal or failure, and returns the worst.
func forEach(hosts []host.Host, do func(host.Host) error) error {
	var failure, declined error
	for _, h := range hosts {
		switch err := do(h); {
		case fault.Is(err, fault.Interrupted):
			return err
		case errors.Is(err, errDeclined):
			declined = err
		default:
			failure = cmp.Or(failure, err)
		}
	}
	return cmp.Or(failure, declined)
}

func (w *wizard) skillStep() step {
	readers := slices.CompactFunc(slices.Clone(w.hosts), func(a, b host.Host) bool { return a.Skill == b.Skill })
	var byHand []string
	for _, h := range readers {
		byHand = append(byHand, fmt.Sprintf("Run `safari skill install --host %s`.", h.ID))
	}
	return step{"skill", "The skill", strings.Join(byHand, " "), func() error {
		w.say("The skill teaches %s how to use this command.", names(w.hosts))
		return forEach(readers, func(h host.Host) error {
			if err := w.confirm("Install or update it in " + h.Skill + "?"); err != nil {
				return err
			}
			return w.perform([]string{"skill", "install", "--host", string(h.ID)})
		})
	}}
}

// perform runs another action, and shows its reply.
func (w *wizard) perform(words []string, args ...string) error {
	result := w.call.Step("", words, args...)
	w.changed = w.changed || result.Effect != fault.None
	if result.Err != nil {
		return result.Err
	}
	w.say("%s", result.Text)
	return nil
}

func (w *wizard) approvalsStep() step {
	var byHand []string
	for _, h := range w.hosts {
		edit := w.policy.Edit(h)
		byHand = append(byHand, fmt.Sprintf("For %s, put these in %s, and remove any rule that allows all of `safari`:\n%s", h.Name, edit.Path, edit.Whole()))
	}
	return step{"approvals", "Approval rules", strings.Join(byHand, "\n"), func() error {
		err := forEach(w.hosts, func(h host.Host) error {
			return w.offerEdit(w.policy.Edit(h), "Add them to %s?",
				"With these rules, "+h.Name+" runs the ordinary actions without asking, clicks and typing included,\nand asks you before each guarded one.")
		})
		for _, rule := range w.policy.BroadRules() {
			w.say("While %s has the rule %s, guarded actions can run unasked. We advise removing it.", approval.SettingsPath(), rule)
		}
		return err
	}}
}

func (w *wizard) sandboxSteps() []step {
	if !slices.ContainsFunc(w.hosts, func(h host.Host) bool { return h.ID == host.Claude }) {
		return nil
	}
	edit := approval.SandboxEdit()
	return []step{{"sandbox", "Claude Code's sandbox", fmt.Sprintf("If you use it, merge this into %s:\n%s", edit.Path, edit.Whole()), func() error {
		return w.offerEdit(edit, "Add it to %s?", "Inside that sandbox, this command can reach neither Safari nor its own data folder. With this setting it runs outside,\n"+
			"still under the approval rules. In older versions of Claude Code, so does anything else on the same command line.")
	}}}
}

// offerEdit shows a change with its reason, and makes it if the person agrees. The question has a %s for the path.
func (w *wizard) offerEdit(edit approval.Edit, question, reason string) error {
	change, err := edit.Pending()
	if err != nil {
		return err
	} else if change == "" {
		w.say("%s is up to date.", edit.Path)
		return nil
	}
	w.say("%s\n\n%s", change, reason)
	if err := w.confirm(fmt.Sprintf(question, edit.Path)); err != nil {
		return err
	}
	backup, err := edit.Apply()
	if err != nil {
		return err
	}
	if w.changed = true; backup != "" {
		w.say("The file as it was is %s.", backup)
	}
	return nil
}
