package mac

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const drawn = `<script>log(document.visibilityState); requestAnimationFrame(() => document.title = "Drawn")</script>`

func TestAWindowOfOurOwnIsInViewBehindTheUsersAndGoesWithItsTab(t *testing.T) {
	m := newMac(t)
	theirs := m.userOpens("", "--unloaded", "--new-window")
	for _, settings := range [][]string{{"pinned-tab=no"}, {"pinned-tab=yes", "new-window=homepage"}} {
		m.set(settings...)
		address := m.Page(drawn)
		reply := m.OK("open", address, "--window")
		assert.Equal(t, []string{address, "Personal (our own)"}, []string{reply.Text("url"), reply.Text("window")})
		m.eventually(func() bool { return m.OK("get", "title").Text("value") == "Drawn" })
		m.Expect("L", `["visible"]`)
		assert.Equal(t, reply.Text("tab"), m.OK("open", m.Page(""), "--window").Text("tab"), "one window is enough")
		assert.Equal(t, []any{3, theirs, 0}, []any{len(m.state().Windows), m.front(), m.state().Activations})
		m.OK("quit")
		assert.Equal(t, []any{2, []string{theirs}}, []any{len(m.state().Windows), m.tabs()})
	}
}

func TestOurWindowStaysWhileItHoldsATabOfTheUsers(t *testing.T) {
	m := newMac(t, "window-index=orders")
	m.user("activate")
	ours := m.Page("")
	m.OK("open", ours, "--window")
	assert.True(t, m.state().Windows[0].Key, "the user's window keeps the keyboard")
	m.user("select", ours)
	theirs := m.userHas()
	m.OK("quit")
	assert.Equal(t, []string{theirs}, m.tabs())
}

func TestInOurWindowATabThatMovesOnIsFollowedUntilTheUserGoesThere(t *testing.T) {
	m := newMac(t)
	next, theirs := harness.OtherSite(m.Page("")), m.Page(button)
	release := make(chan struct{})
	m.Handle("/release", func(_ http.ResponseWriter, r *http.Request) { hold(r, release) })
	m.OK("open", m.Page(fmt.Sprintf(`<script>onload = () => fetch("/release").then(() => location.replace(%q))</script>`, next)), "--window")
	close(release)
	m.eventually(func() bool { return slices.Contains(m.tabs(), next) })
	assert.Equal(t, next, m.OK("get", "url").Text("value"))

	m.user("select", next)
	m.user("open", harness.OtherSite(m.Page(fmt.Sprintf(`<script>location.replace(%q)</script>`, theirs))))
	m.user("close", next)
	m.eventually(func() bool { return slices.Contains(m.tabs(), theirs) })
	m.refused(fault.Stale, "click", "#b")
}

func TestTabShowBringsItsWindowUp(t *testing.T) {
	m := newMac(t)
	ours := m.Open("")
	m.userOpens("", "--unloaded", "--new-window")
	m.user("minimize", ours)
	m.OK("tab", "show")
	assert.Equal(t, []any{ours, 0}, []any{m.front(), m.state().Activations})
	m.Expect("document.hidden", "false")
}

func TestASitesProfileCanAskForAWindow(t *testing.T) {
	m := newMac(t)
	m.Stdin("---\nsite: 127.0.0.1\nwindow: true\n---\n# 127.0.0.1\n").OK("map", "save", "127.0.0.1")
	m.Open(drawn)
	m.Open(drawn)
	m.Expect("L", `["visible"]`)
	assert.Len(t, m.state().Windows, 2)
}

func TestOpenUsesAWindowOfTheProfileThatIsNamed(t *testing.T) {
	m := newMac(t)
	m.userOpens("", "--unloaded", "--profile", "Büro 2")
	theirs := m.userOpens("", "--unloaded", "--new-window")
	open := func(flags ...string) []string { return append([]string{"open", m.Page("")}, flags...) }
	assert.Equal(t, "Personal", m.OK(open()...).Text("window"))
	for range 2 {
		assert.Equal(t, "Büro 2", m.OK(open("--profile", "büro 2")...).Text("window"))
	}
	assert.Len(t, m.state().Windows[1].Tabs, 2)
	assert.Contains(t, m.refused(fault.NotFound, open("--profile", "Work")...).Text("error", "message"), `"Büro 2", "Personal"`)

	m.set("new-window-profile=default")
	m.refused(fault.Unsupported, open("--profile", "Büro 2", "--window")...)
	m.set("new-window-profile=front")
	assert.Equal(t, "Büro 2 (our own)", m.OK(open("--profile", "Büro 2", "--window")...).Text("window"))
	assert.Equal(t, []any{4, theirs}, []any{len(m.state().Windows), m.front()})

	m.set("profile-titles=none")
	m.refused(fault.NotFound, open("--profile", "Personal")...)
	assert.Equal(t, "the user's", m.OK(open("--new-tab")...).Text("window"))
}
