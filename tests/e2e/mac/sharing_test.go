package mac

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/internal/session"
)

func TestAnotherSessionCannotTakeDownASubmitGuard(t *testing.T) {
	m := newMac(t)
	var waiting atomic.Bool
	release := make(chan struct{})
	held := m.Handle("", func(_ http.ResponseWriter, r *http.Request) {
		waiting.Store(true)
		hold(r, release)
	})
	// The first session's change lasts until the list that it asked for has come.
	m.userOpens(button + `<form id=f method=post></form>
		<input id=c role=combobox aria-controls=l onclick="this.onclick = null; fetch('` + held + `').then(() => { f.requestSubmit(); l.innerHTML = '<li role=option>A' })"><ul id=l role=listbox></ul>`)
	for _, session := range []string{"first", "second"} {
		m.OK("tab", "use", "front", "--session", session)
	}

	first, out := m.start("", "select", "#c", "A", "--session", "first", "--timeout", "60s", "--json")
	m.eventually(waiting.Load)
	second := m.refused(fault.Timeout, "click", "#b", "--session", "second", "--timeout", "1ms")
	assert.Contains(t, second.Text("error", "message"), "another session")
	close(release)
	_ = first.Wait()

	assert.Contains(t, out.String(), `"guarded"`)
	assert.Empty(t, m.Posts())
	m.OK("click", "#b", "--session", "second")
	assert.Equal(t, []any{1.0}, m.OK("eval", "L", "--session", "second").Get("value"))
}

func TestAChangeWaitsForTheLockOfTheDocumentThatIsThere(t *testing.T) {
	m := newMac(t)
	m.userOpens(button)
	for _, name := range []string{"first", "second"} {
		m.OK("tab", "use", "front", "--session", name)
	}
	// The first session still knows the tab by the document that has gone.
	m.OK("discard", "reload", "--session", "second")
	second := session.Peek(m.Home, "second", "safari")
	var lock session.TabLock
	require.NoError(t, lock.Hold(t.Context(), m.Home, second.Find(second.Current).Document))
	refused := m.refused(fault.Timeout, "click", "#b", "--session", "first", "--timeout", "2s")
	assert.Contains(t, refused.Text("error", "message"), "another session")
	lock.Release()
	assert.Empty(t, m.OK("eval", "L", "--session", "first").Get("value"))
	m.OK("click", "#b", "--session", "first")
}
