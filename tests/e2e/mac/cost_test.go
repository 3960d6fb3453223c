package mac

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/rules"
)

// The scripts for changes come with the first change itself, and a document that is only passed through never gets them.
func TestTheFirstChangeInADocumentAsksForNoScript(t *testing.T) {
	m := newMac(t)
	m.Open(`<a href="` + m.Page(button) + `">On</a>`)
	calls := func(args ...string) (scripts, pageCalls int) {
		log := m.OK(append(args, "--verbose")...).Stderr
		return strings.Count(log, `"op":"script"`), strings.Count(log, `"page call"`)
	}
	parts := func() string { return regexp.MustCompile(`"parts":\d`).FindString(m.Stored()) }
	m.OK("click", "text=On")
	m.OK("snapshot")
	assert.Equal(t, `"parts":1`, parts())
	scripts, pageCalls := calls("click", "#b")
	assert.Equal(t, pageCalls, scripts)
	assert.Equal(t, `"parts":2`, parts())
	m.Expect("L", "[1]")
}

// With -v, this prints the counts that references/measurements.md gives.
func TestAppleEventsOfWarmCommands(t *testing.T) {
	m := newMac(t)
	require.NoError(t, os.Remove(rules.Path(m.Home))) // so the gate is up, as on a first run
	m.Open(button + `<input id=name>`)
	m.OK("click", "#b")
	for _, work := range []struct {
		most int
		args []string
	}{{1, []string{"snapshot"}}, {2, []string{"fill", "#name", "Ada"}}, {3, []string{"click", "#b"}}, {5, []string{"tabs"}}} {
		// A busy machine makes a command look again, so the best of a few runs counts.
		cost := m.cost(func() { m.OK(work.args...) })
		for range 4 {
			cost[1] = min(cost[1], m.cost(func() { m.OK(work.args...) })[1])
		}
		t.Logf("%s: %d start of osascript, %d Apple events", work.args[0], cost[0], cost[1])
		assert.Equal(t, 1, cost[0], work.args)
		assert.LessOrEqual(t, cost[1], work.most, work.args)
	}
}
