package mac

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// github.com/achiya-automation/safari-mcp/issues/54
func TestOurTabIsFollowedAndNeverReplaced(t *testing.T) {
	m := newMac(t)
	first, second := m.userHas(), m.userHas()
	ours := m.Open(button)
	m.OK("click", "#b")
	for _, move := range [][]string{{"close", first}, {"move", ours, "1"}, {"detach", ours}} {
		m.user(move...)
		m.Expect("L", "[1]")
	}
	assert.Zero(t, m.state().Activations)
	assert.NotContains(t, m.Stored(), ours[len("http://"):])

	m.user("close", ours)
	m.refused(fault.Stale, "reload")
	next := m.Open("")
	assert.Equal(t, []string{second, next}, m.tabs())
}

// WebKit sends no pagehide to a document whose load has not ended, as one that embeds a PDF never does in WebKitGTK.
func TestOurTabIsFollowedFromAPageThatNeverFinishedLoading(t *testing.T) {
	m := newMac(t)
	m.Open("")
	next := m.Page(`<img src="` + m.Handle("", harness.Never) + `"><title>Next</title>`)
	m.Open(`<embed type=application/pdf src="` + m.Serve("", "%PDF-1.7", "Content-Type", "application/pdf") + `"><a href="` + next + `">On</a>`)
	m.OK("click", "text=On")
	last := m.Open(button)
	m.OK("click", "#b")
	m.Expect("L", "[1]")
	assert.Equal(t, []string{last}, m.tabs())
}

func TestATabInOurPlaceIsNotOurs(t *testing.T) {
	m := newMac(t)
	ours := m.Open(button)
	m.user("close", ours)
	for _, c := range [][2]string{{ours, "2"}, {harness.OtherSite(ours), "1"}} {
		m.set("user-tab-history=" + c[1])
		m.user("open", c[0])
		m.refused(fault.Stale, "click", "#b")
		m.refused(fault.Stale, "tab", "close")
		assert.NotContains(t, m.OK("tabs").Stdout, `"owned":true`)
		m.OK("tab", "use", "front", "--session", "other")
		assert.Equal(t, []any{}, m.OK("eval", "L", "--session", "other").Get("value"))
		m.user("close", c[0])
	}
	m.user("blank")
	m.Fails(fault.Stale, "get", "title")
}

func TestATabThatTheUserOpensOnOurSiteIsNotOursAfterItRedirects(t *testing.T) {
	m := newMac(t)
	for _, looksAway := range []bool{false, true} {
		theirs := harness.OtherSite(m.Page(button))
		m.user("close", m.Open(""))
		m.userOpens(fmt.Sprintf(`<script>location.replace(%q)</script>`, theirs))
		m.eventually(func() bool { return slices.Contains(m.tabs(), theirs) })
		if looksAway {
			m.eventually(func() bool {
				return m.Run("eval", "performance.getEntriesByType('paint').length", "--session", m.userSession()).Get("value") == 1.0
			})
			m.user("select", "")
		}
		m.refused(fault.Stale, "click", "#b")
		m.OK("quit")
		assert.Equal(t, []string{theirs}, m.tabs())
		m.user("close", theirs)
	}
}

// userSession names a session whose tab is the one that the user is looking at.
func (m *mac) userSession() string {
	m.OK("tab", "use", "front", "--session", "user")
	return "user"
}

// A load that changes process starts its clock again (github.com/WebKit/WebKit/pull/66437).
func TestASlowRedirectIntoAnotherProcessIsFollowed(t *testing.T) {
	m := newMac(t)
	for _, flags := range [][]string{nil, nil, {"--window"}} { // a new tab, the same again, and a window
		landing := m.Page("", "Cross-Origin-Opener-Policy", "same-origin")
		if len(m.tabs()) == 1 {
			landing = harness.OtherSite(landing)
		}
		redirect := m.Handle("", func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(1500 * time.Millisecond)
			http.Redirect(w, r, landing, http.StatusFound)
		})
		assert.Equal(t, landing, m.OK(append([]string{"open", redirect}, flags...)...).Text("url"))
	}
}

func TestAPopupIsItsOwnTab(t *testing.T) {
	m := newMac(t)
	for _, popup := range []string{m.Page(""), harness.OtherSite(m.Page(""))} {
		ours := m.Open("")
		m.OK("reload") // so that there is a mark for the popup to copy
		m.OK("eval", fmt.Sprintf("void window.open(%q)", popup))
		m.eventually(func() bool { return slices.Contains(m.tabs(), popup) })
		assert.Equal(t, ours, m.JS("location.href"))
		m.user("close", ours)
		m.refused(fault.Stale, "get", "title")
		m.user("close", popup)
	}
}

func TestAPageThatNavigatesByItselfIsFollowed(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"hidden-updates=stop", "hidden-updates=run"} { // with run, hidden pages are painted
		t.Run(setting, func(t *testing.T) { followAPageThatNavigatesByItself(t, newMac(t, setting)) })
	}
}

func followAPageThatNavigatesByItself(t *testing.T, m *mac) {
	signal := make(chan string, 1)
	m.Handle("/next", func(w http.ResponseWriter, r *http.Request) {
		select {
		case script := <-signal:
			_, _ = fmt.Fprint(w, script)
		case <-r.Context().Done():
		}
	})
	const obedient = `Text<script>onload = () => setTimeout(() => fetch("/next").then(r => r.text()).then(eval), 50)</script>`
	m.Open(obedient)
	for _, c := range [][2]string{
		{"location.href = %q", m.Page(obedient)},
		{"location.href = %q", harness.OtherSite(m.Page(obedient))},
		{"location.replace(%q)", m.Page("")},
	} {
		signal <- fmt.Sprintf(c[0], c[1])
		m.eventually(func() bool { return slices.Contains(m.tabs(), c[1]) })
		assert.Equal(t, c[1], m.OK("get", "url").Text("value"))
	}

	ours := m.tabs()[0]
	m.user("reload", ours)
	m.user("move", ours, "1")
	assert.Equal(t, ours, m.OK("get", "url").Text("value"))
	m.user("go", ours, harness.OtherSite(m.Page("The user's bank")))
	m.refused(fault.Stale, "read")
}

func TestLoadsThatWeCauseAreFollowed(t *testing.T) {
	m := newMac(t, "loading-url=null", "new-tab-position=next", "new-tab-selected=yes", "start-page=favorites", "empty-result=undefined")
	theirs := m.userHas()
	last := m.Page("")
	landing := harness.OtherSite(m.Page(`<a id=a rel=noreferrer href="` + last + `">On</a>`))
	redirect := m.Handle("", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(300 * time.Millisecond)
		http.Redirect(w, r, landing, http.StatusFound)
	})
	assert.Equal(t, landing, m.OK("open", redirect).Text("url"))
	assert.Equal(t, last, m.OK("click", "#a").Text("url"))
	assert.Equal(t, landing, m.OK("back").Text("url"))
	assert.Equal(t, []string{"favorites://", landing, theirs}, m.tabs())
	assert.Equal(t, "favorites://", m.front())
}

func TestATabThatSlidesIntoOurPlaceIsNotChanged(t *testing.T) {
	m := newMac(t)
	const bank = "https://bank.example/" // never loaded
	m.Open("")
	m.set("before-change=swap")
	next := m.Open("")
	assert.Equal(t, []string{bank, next}, m.tabs())
	m.set("before-change=swap")
	m.OK("tab", "close")
	assert.Equal(t, []string{bank, bank}, m.tabs())

	m.set("tab-filter=unsupported")
	m.Open("")
	m.Open("")
	m.set("tab-filter=fails")
	next = m.Open("")
	assert.Equal(t, []string{bank, bank, next}, m.tabs())
	m.OK("quit")
	assert.Equal(t, []string{bank, bank}, m.tabs())
}

// github.com/achiya-automation/safari-mcp/issues/68
func TestCloseWithLostStateClosesNothing(t *testing.T) {
	m := newMac(t)
	ours := m.Open("")
	theirs := m.userHas()
	states, _ := filepath.Glob(filepath.Join(m.Home, "*", "*.json"))
	require.Len(t, states, 1)
	require.NoError(t, os.WriteFile(states[0], []byte(`{"ver`), 0o600))
	assert.Zero(t, m.cost(func() { m.refused(fault.NoTab, "tab", "close") })[1])
	assert.Equal(t, []string{ours, theirs}, m.tabs())
}

// github.com/achiya-automation/safari-mcp/issues/82
func TestSessionsAtOnceKeepTheirOwnTabs(t *testing.T) {
	m := newMac(t)
	const sessions = 5
	address := m.Page("") // the same for all, so that no URL tells them apart
	each := func(from int, work func(session string)) {
		var group sync.WaitGroup
		for i := from; i < sessions; i++ {
			group.Go(func() { work(fmt.Sprint("s", i)) })
		}
		group.Wait()
	}
	// The sessions queue for one WebKit, so on a busy machine an answer outlasts the usual limit.
	as := func(session string, args ...string) harness.Reply {
		return m.OK(append(args, "--session", session, "--timeout", harness.Patience.String())...)
	}
	each(0, func(session string) {
		as(session, "open", address)
		as(session, "eval", fmt.Sprintf("log(%q)", session))
	})
	as("s0", "quit")
	each(1, func(session string) {
		assert.Equal(t, []any{session}, as(session, "eval", "L").Get("value"))
		as(session, "quit")
	})
	assert.Empty(t, m.tabs())
}

func TestTwoSessionsShareATab(t *testing.T) {
	m := newMac(t)
	m.userOpens(`<a id=a href="` + m.Page(button) + `">On</a>`)
	for _, session := range []string{"default", "other"} {
		m.OK("tab", "use", "front", "--session", session)
	}
	m.OK("click", "#a")
	m.OK("click", "#b", "--session", "other")
	m.Expect("L", "[1]")
}

// github.com/raycast/extensions/issues/1349, github.com/PsychQuant/safari-browser/issues/96
func TestAWindowWithoutTabs(t *testing.T) {
	m := newMac(t, "ghost-window=yes")
	theirs := m.userOpens("", "--unloaded", "--new-window")
	for _, bulk := range []string{"null", "fails"} {
		m.set("ghost-bulk=" + bulk)
		listed := m.OK("tabs")
		assert.Equal(t, []any{theirs, "", nil}, []any{listed.Get("tabs", 0, "url"), listed.Get("tabs", 1, "url"), listed.Get("tabs", 2)})
		m.refused(fault.NoTab, "read", "--tab", "front")
	}
	m.user("close", theirs)
	m.user("close", "")
	assert.Equal(t, []string{m.Open("")}, m.tabs(), "with only a ghost, open makes a window")
}

func TestManyTabsCostNoMoreAndKeepTheirIDs(t *testing.T) {
	m := newMac(t, "unloaded-tabs=hang")
	address := m.Page("<p>Theirs")
	m.user("open", address, "--unloaded", "--count", "200")
	var listed harness.Reply
	assert.Equal(t, [2]int{1, 4}, m.cost(func() { listed = m.OK("tabs", "--max-bytes", "0") }))
	require.Equal(t, address+"?n=7", listed.Text("tabs", 7, "url"))
	id := listed.Text("tabs", 7, "id")
	assert.Less(t, len(m.Stored()), 201*150)

	m.user("close", address+"?n=1")
	m.user("select", address+"?n=7")
	assert.Equal(t, id, m.OK("tabs").Text("tabs", 6, "id"))
	m.user("close", address+"?n=2") // an unloaded tab, which hangs, slides into its place
	m.refused(fault.Timeout, "read", "--tab", id, "--timeout", "2s")
	assert.Contains(t, m.OK("read", "--tab", id).Text("text"), "Theirs")
	assert.Equal(t, [2]int{1, 1}, m.cost(func() { m.OK("get", "title", "--tab", id) }))

	m.set("unloaded-tabs=empty")
	m.user("close", address+"?n=8")
	m.Fails(fault.Stale, "read", "--tab", listed.Text("tabs", 8, "id"))
}

func TestWhereBackgroundTabsRunNoScript(t *testing.T) {
	m := newMac(t)
	ours := m.Open(button)
	m.Expect("document.hidden", "true")
	m.set("background-js=off")
	assert.Contains(t, m.refused(fault.Hidden, "click", "#b").Text("error", "next"), "tab show")
	m.OK("tab", "show")
	m.Expect("[L, document.hidden]", "[[], false]")

	m.Fails(fault.Hidden, "open", m.Page(""), "--new-tab")
	m.OK("tab", "close")
	assert.Equal(t, []any{[]string{ours}, ours}, []any{m.tabs(), m.front()})
}
