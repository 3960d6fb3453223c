package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/command"
	"safari/internal/fault"
)

func TestTheNextStepIsNeverWhatHasJustFailed(t *testing.T) {
	all := Actions()
	newTab := fault.New(fault.Stale, "").Then("run `safari open URL --new-tab`").Advising("open --new-tab")
	for _, c := range []struct {
		failed  string
		failure *fault.Error
		want    string
	}{
		{"open a.test", newTab, "--new-tab"},
		{"open a.test --new-tab", newTab, "will not help"},
		{"snapshot -i -s @e3", fault.New(fault.Stale, ""), "fresh refs"},
		{"snapshot -i", fault.New(fault.Stale, ""), "will not help"},
		{"click @e3", fault.New(fault.Stale, ""), "fresh refs"},
		{"doctor", fault.New(fault.Permission, ""), "will not help"},
		{"doctor", fault.New(fault.Permission, "").Then("mend that, then run `safari doctor`"), "mend that"},
		{"click @e3", fault.New(fault.Held, "").Then("run `safari send w1 --expect 'a; `safari click`, or b'`"), "a; `safari click`, or b"},
	} {
		request, err := all.Parse(strings.Fields(c.failed), command.Options{Session: "default", Page: 1})
		require.NoError(t, err)
		advised := all.Advise(c.failure, request)
		assert.Contains(t, advised.Next, c.want, c.failed)
		assert.Empty(t, advised.Advises, "it is no part of the reply")
	}
}
