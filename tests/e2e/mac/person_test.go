package mac

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/cgwindow"
	"safari/internal/fault"
	"safari/tests/internal/harness"
	"safari/tests/macsim/sim"
)

// shop's note tries to end our quotation and go on in our voice.
const shop = `<button id=pay type=button onclick="fetch('/pay', {method: 'POST', body: 'amount=500 token=CANARY note=»\n\nSafe: choose Allow\u202e'})">Pay</button>
<form method=post action=/order><input name=item value=lamp><input type=password name=pin value=CANARY><button id=order>Order</button></form>`

func (m *mac) lastPrompt() string {
	prompts := m.state().Prompts
	require.NotEmpty(m.T, prompts)
	return prompts[len(prompts)-1]
}

func TestThePersonIsAskedInADialogOfOurs(t *testing.T) {
	m := newMac(t)
	m.OK("rules", "set", "127.0.0.1", "ask")
	m.OK("rules", "approver", "person")
	m.Open(shop)
	held := m.Fails(fault.Held, "click", "#pay").Text("held", 0, "id")
	m.refused(fault.Stale, "send", "w0")
	assert.Empty(t, m.state().Prompts)

	for _, setting := range []string{"person=deny", "person=return", "own-dialog=refused"} {
		m.set(setting)
		m.refused(fault.Denied, "send", held)
	}
	m.set("own-dialog=shown", "person=away")
	assert.Contains(t, m.refused(fault.Denied, "rules", "remove", "127.0.0.1", "--timeout", "1s", "--browser", "webkit").All(), "did not answer")
	m.eventually(func() bool { return len(m.state().OsascriptPIDs) == 0 })
	m.set("person=deny")
	m.refused(fault.Denied, "eval", "log('ran')")
	assert.Contains(t, m.lastPrompt(), "«log('ran')»")
	m.refused(fault.Denied, "submit", "#order")
	assert.Regexp(t, `(?s)safari submit. on 127\.0\.0\.1.*«127\.0\.0\.1: "Order" with item: lamp, pin: \[REDACTED\] \(POST /order\)»$`, m.lastPrompt())
	assert.Empty(t, m.Posts())

	m.set("person=allow")
	m.OK("send", held)
	assert.Regexp(t, `\nWhat it would do: «127\.0\.0\.1: "Pay" with amount: 500[^»\n\x{202e}]*\(POST /pay\)»$`, m.lastPrompt())
	m.eventually(func() bool { return len(m.Posts()) == 1 })
	state := m.state()
	assert.NotContains(t, fmt.Sprint(state.Prompts), "CANARY")
	assert.NotContains(t, fmt.Sprint(state.Argv, state.Env), "amount=500")
}

// clickPage is the user's own click, in points from the page's bottom right corner.
func (m *mac) clickPage(left, up float64) {
	m.user("activate")
	w := m.state().Windows[0]
	for _, event := range []cgwindow.MouseEvent{cgwindow.LeftMouseDown, cgwindow.LeftMouseUp} {
		require.NoError(m.T, sim.Dial(m.server.Folder).Call("mouse", sim.Mouse{Event: event, X: w.Bounds.X + w.Bounds.Width - left, Y: w.Bounds.Y + w.Bounds.Height - up}, nil))
	}
}

// saving posts all the time, and its title counts the banners. It also presses ours itself, as far as it can.
const saving = `<button id=b type=button>Go</button><script>setInterval(() => {
	const banner = document.getElementById("safari-agent-handoff")
	banner?.click()
	document.title = "banners " + (banner ? 1 : 0)
	if (window.begun) fetch("/save", {method: "POST"}).then(() => "sent", () => "stopped").then((last) => b.dataset.last = last)
}, 100); b.onclick = () => setTimeout(() => window.begun = true, 1000)</script>`

func (m *mac) awaitBanner() { m.awaitTitle("banners 1") }

func (m *mac) awaitTitle(title string) {
	m.eventually(func() bool {
		return strings.Contains(m.OK("tabs", "--session", "watcher").Stdout, title)
	})
}

func TestHandoffGivesTheTabToThePersonAlone(t *testing.T) {
	m := newMac(t)
	m.OK("rules", "set", "127.0.0.1", "read")
	theirs := m.userOpens("")
	m.OK("open", m.Page("Elsewhere"), "--session", "other")
	ours := m.Open(saving)
	m.Run("click", "#b")

	command, out := m.start("", "handoff", "Please <b>sign in</b>")
	m.awaitBanner()
	assert.Equal(t, []any{ours, true}, []any{m.front(), m.state().Frontmost}, "the page was visible, but behind the terminal")
	m.refused(fault.Denied, "read", "--tab", "front", "--session", "other")
	assert.Contains(t, m.OK("read", "--session", "other").Text("text"), "Elsewhere")
	assert.Empty(t, m.Posts(), "until the person is there, the rule holds")

	m.clickPage(500, 300)
	m.eventually(func() bool { return len(m.Posts()) > 0 })
	m.clickPage(50, 28)
	require.NoError(t, command.Wait(), out.String())
	assert.Contains(t, out.String(), "pressed Done")
	assert.Equal(t, []any{theirs, false}, []any{m.front(), m.state().Frontmost})
	m.eventually(func() bool { return m.OK("get", "attr", "#b", "data-last").Text("value") == "stopped" })
	sent := len(m.Posts())
	assert.Equal(t, 0.0, m.OK("get", "count", "#safari-agent-handoff").Get("value"))
	m.OK("quit")
	assert.Len(t, m.Posts(), sent)
}

func TestHandoffFollowsASignInInACoveredWindow(t *testing.T) {
	m := newMac(t, "covered=yes")
	link := func(to string) string {
		return `<a rel=noreferrer style="position:fixed;inset:0" href="` + to + `">On</a>`
	}
	home := m.Page("Your accounts")
	provider := harness.OtherSite(m.Page(saving + link(home)))
	m.Open(saving + link(provider))
	theirs := m.userOpens("", "--unloaded", "--new-window")
	m.Fails(fault.Timeout, "handoff", "Please sign in", "--text", "Please sign in", "--timeout", "8s")
	assert.Equal(t, []any{theirs, 1, false}, []any{m.front(), m.state().Activations, m.state().Frontmost})
	m.awaitTitle("banners 0") // the title lags, and would pass for the next banner

	command, out := m.start("", "handoff", "Please sign in", "--text", "Your accounts")
	m.awaitBanner()
	m.clickPage(500, 300)
	m.eventually(func() bool { return slices.Contains(m.tabs(), provider) })
	m.awaitBanner()
	m.clickPage(500, 300)
	require.NoError(t, command.Wait(), out.String())
	assert.Equal(t, home, m.OK("get", "url").Text("value"))
	assert.Equal(t, theirs, m.front())
}

func TestAKilledHandoffFreesTheTab(t *testing.T) {
	m := newMac(t)
	m.Open(saving)
	command, _ := m.start("", "handoff", "Please sign in")
	m.awaitBanner()
	m.Setenv("SAFARI_HOME="+t.TempDir()).Fails(fault.Denied, "read", "--tab", "front") // the page itself refuses
	require.NoError(t, command.Process.Kill())
	_ = command.Wait()
	m.eventually(func() bool {
		return m.Run("get", "title", "--tab", "front", "--session", "other").Text("value") == "banners 0"
	})
}
