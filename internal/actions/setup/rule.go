package setup

import (
	"errors"
	"fmt"

	"safari/internal/fault"
	"safari/internal/rules"
)

// meanings say what each level does to a site.
var meanings = map[rules.Level]string{
	rules.Allow: "nothing that a page sends is held, so a click can pay or delete unasked",
	rules.Ask:   "the agent can look, search and fill in forms, and what would change something is held for your approval",
	rules.Read:  "the agent can look, search and fill in forms, and what would change something is stopped",
	rules.Deny:  "the agent cannot open it",
}

func (w *wizard) ruleStep() step {
	s := step{id: "rule", title: "Site rules"}
	current, err := w.call.Judge.Rules()
	if err != nil {
		s.byHand, s.run = fault.From(err).Message, func() error { return err }
		return s
	}
	level := current.ForHost("").Level
	inForce := fmt.Sprintf("In %s, a site with no rule of its own is under %s: %s.\n`safari rules` lists the rules, and `safari help rules set` has the levels.",
		w.call.Options.Browser, level, meanings[level])
	if s.byHand = inForce; !current.Restricts() {
		s.byHand += "\nTo have writes held, run `safari rules set default ask`, or name one site in place of default."
	}
	s.run = func() error {
		if w.say("%s", inForce); current.Restricts() { // then changes are for `rules set`
			return nil
		}
		return w.setFirstRule()
	}
	return s
}

func (w *wizard) setFirstRule() (err error) {
	w.say("We recommend ask: %s.", meanings[rules.Ask])
	site := rules.Default
	if err = w.confirm("Use ask for every site?"); errors.Is(err, errDeclined) {
		site, err = w.askSite()
	}
	if err != nil {
		return err
	}
	return w.perform([]string{"rules", "set"}, site, string(rules.Ask))
}

func (w *wizard) askSite() (string, error) {
	for {
		answer, err := w.ask("One site to use ask for, such as bank.example, or Return for none:")
		if err != nil {
			return "", err
		} else if answer == "" {
			return "", errDeclined
		}
		site, err := rules.ParseSite(answer)
		if err == nil {
			return site, nil
		}
		w.say("%s", fault.From(err).Message)
	}
}
