package mac

import (
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// These test the simulated Mac itself. The pages are the user's and report to
// the server, so nothing of ours wakes them.

// reporter tells the server its state at its first script, and each thing that fires.
const reporter = `<p id=p onanimationend="say('animation')">Text</p>
<script>const say = (what) => fetch("/say?" + what)
say(document.visibilityState)
document.onvisibilitychange = () => say(document.visibilityState)
requestAnimationFrame(() => say("frame"))
new ResizeObserver(() => say("observer")).observe(p)
setInterval(() => say("tick"), 200)</script>`

type reports struct {
	sync.Mutex
	said []string
}

func (m *mac) listen() *reports {
	heard := &reports{}
	m.Handle("/say", func(_ http.ResponseWriter, r *http.Request) {
		heard.Lock()
		defer heard.Unlock()
		heard.said = append(heard.said, r.URL.RawQuery)
	})
	return heard
}

// all gives the count of ticks, and the other reports in the alphabet's order.
func (r *reports) all() (ticks int, others []string) {
	r.Lock()
	defer r.Unlock()
	others = slices.DeleteFunc(slices.Sorted(slices.Values(r.said)), func(what string) bool { return what == "tick" })
	return len(r.said) - len(others), others
}

func (r *reports) ticks() int {
	ticks, _ := r.all()
	return ticks
}

func (m *mac) expectReports(heard *reports, want ...string) {
	m.T.Helper()
	before := heard.ticks()
	m.eventually(func() bool { ticks, others := heard.all(); return len(others) >= len(want) && ticks >= before+2 })
	_, others := heard.all()
	assert.Equal(m.T, want, others)
}

func TestATabIsHiddenFromItsFirstScriptUntilItIsInView(t *testing.T) {
	m := newMac(t, "covered=yes")
	heard := m.listen()
	m.userOpens(`<style>@keyframes fade{to{opacity:.5}}#p{animation:fade .1s}</style>` + reporter)
	m.expectReports(heard, "hidden")
	m.set("covered=no")
	m.expectReports(heard, "animation", "frame", "hidden", "observer", "visible")
	m.user("blank")
	m.expectReports(heard, "animation", "frame", "hidden", "hidden", "observer", "visible")
}

func TestObserversCanRunInAHiddenTab(t *testing.T) {
	m := newMac(t, "covered=yes", "hidden-updates=run")
	heard := m.listen()
	m.userOpens(reporter)
	m.expectReports(heard, "hidden", "observer")
}

func TestAHiddenTabCanBeSuspended(t *testing.T) {
	m := newMac(t, "covered=yes", "suspend=yes")
	heard := m.listen()
	m.userOpens(reporter)
	m.eventually(func() bool {
		before := heard.ticks()
		time.Sleep(1500 * time.Millisecond)
		return heard.ticks() == before
	})
	assert.Equal(t, "Text", m.OK("get", "text", "#p", "--tab", "front").Text("value"))
	m.set("suspend=no")
	m.expectReports(heard, "hidden")
}
