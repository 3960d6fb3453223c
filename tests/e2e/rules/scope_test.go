package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestARuleHoldsAsThePersonMeantIt(t *testing.T) {
	person := harness.Fresh(t, harness.Browser()).Setenv("HOME="+t.TempDir(), "SAFARI_HOME=")
	person.Stdin("---\nsite: my.bank.example\n---\n## Gotchas\n- canary\n").OK("map", "save", "my.bank.example")
	assert.Contains(t, person.Exec("rules", "set", "“https://www.bank.example/login”", "deny").Stdout, "covers all of bank.example")
	person.Fails(fault.Usage, "rules", "set", "bank.example/help", "read")

	for _, args := range [][]string{{"map", "show", "my.bank.example"}, {"map", "validate", "my.bank.example"}, {"do", "list", "my.bank.example"}} {
		assert.NotContains(t, person.Fails(fault.Denied, args...).All(), "canary")
		person.Setenv("XDG_DATA_HOME="+t.TempDir()).Fails(fault.Denied, args...)
	}
	assert.NotContains(t, person.OK("map", "list").All(), "canary")
	person.OK("rules", "remove", "www.bank.example")
	assert.Contains(t, person.OK("map", "show", "my.bank.example").Text("text"), "canary")
}
