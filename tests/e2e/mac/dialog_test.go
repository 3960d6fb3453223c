package mac

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
)

const asks = `<button id=b onclick="log(confirm('Delete all?'))">Delete</button><button id=c onclick="log('late')">Other</button>`

// github.com/vercel-labs/agent-browser/issues/992
func TestADialogIsReportedAndAnsweredOnRequestOnly(t *testing.T) {
	m := newMac(t, "locale=zh", "dialog-buttons=reversed")
	m.Open(asks)
	theirs := m.userOpens("")
	assert.Equal(t, "unknown", m.Fails(fault.DialogOpen, "click", "#b", "--timeout", "2s").Text("effect"))
	m.refused(fault.DialogOpen, "click", "#c")
	assert.Equal(t, true, m.OK("tabs").Get("tabs", 1, "owned"))
	assert.Equal(t, "Delete all?", m.OK("dialog", "status").Text("text"))

	m.userOpens("", "--unloaded", "--new-window")
	m.set("same-bounds=yes", "accessibility-titles=drift")
	m.refused(fault.Ambiguous, "dialog", "dismiss")
	m.set("accessibility-titles=same")
	m.user("select", theirs)

	m.set("dialog-buttons=unnamed")
	m.refused(fault.Ambiguous, "dialog", "dismiss")
	m.set("dialog-buttons=reversed-unnamed")
	m.refused(fault.Ambiguous, "dialog", "accept")
	m.set("dialog-tree=hidden")
	m.refused(fault.Unsupported, "dialog", "dismiss")
	m.set("accessibility=denied")
	m.refused(fault.Permission, "dialog", "dismiss")

	m.set("accessibility=granted", "dialog-tree=shown", "dialog-buttons=reversed")
	m.OK("dialog", "dismiss")
	m.Expect("L", "[false]")
	assert.Equal(t, theirs, m.front())
	assert.Zero(t, m.state().Activations)
}

func TestAPromptTakesAnAnswerAndDoesNotShowIt(t *testing.T) {
	t.Parallel()
	for _, role := range []string{"AXTextField", "AXTextArea"} {
		t.Run(role, func(t *testing.T) {
			m := newMac(t, "prompt-field="+role)
			m.Open(`<button id=b onclick="log(prompt('Code?'))">Ask</button>`)
			m.Fails(fault.DialogOpen, "click", "#b", "--timeout", "2s")
			m.user("answer", m.tabs()[0], "canary")
			assert.Equal(t, "Code?", m.OK("dialog", "status").Text("text"))
			m.OK("dialog", "accept", "é 42")
			m.Expect("L", `["é 42"]`)
		})
	}
}

func TestButtonsWithoutTitles(t *testing.T) {
	m := newMac(t, "dialog-buttons=untitled")
	m.Open(`<button id=b onclick="alert('Saved'); log(confirm('Again?'))">Save</button>`)
	m.Fails(fault.DialogOpen, "click", "#b", "--timeout", "2s")
	m.OK("dialog", "accept")
	m.refused(fault.Ambiguous, "dialog", "accept")
}

func TestTheUsersDialogIsNeverAnswered(t *testing.T) {
	m := newMac(t)
	ours := m.Open(button)
	theirs := m.userHas()
	m.user("dialog", theirs, "Send the money?")
	assert.Equal(t, false, m.OK("dialog", "status").Get("open"))
	m.refused(fault.NotFound, "dialog", "accept")

	// Their blocked tab takes our place, and then ours goes.
	m.user("move", theirs, "2")
	assert.Contains(t, m.refused(fault.Timeout, "click", "#b", "--timeout", "2s").All(), "had moved")
	m.OK("click", "#b")
	m.Expect("L", "[1]")
	m.user("move", theirs, "3")
	m.user("close", ours)
	m.refused(fault.Stale, "dialog", "accept")
	assert.True(t, m.state().Windows[0].Tabs[1].Dialog)
}

// A script that waits behind a dialog may run after its osascript was killed.
func TestAnActionSentDuringADialogNeverRunsLate(t *testing.T) {
	t.Parallel()
	for _, fate := range []string{"runs", "cancelled"} {
		t.Run(fate, func(t *testing.T) {
			m := newMac(t, "killed-script="+fate, "dialog-buttons=unnamed")
			m.user("dialog", m.Open(asks), "Raised by a timer")
			m.Fails(fault.DialogOpen, "click", "#c", "--timeout", "2s")
			m.OK("dialog", "accept")
			m.Expect("L", "[]")
		})
	}
}

func TestTabsThatStaySilentLeaveAWayOn(t *testing.T) {
	m := newMac(t, "dialog-tree=hidden", "unloaded-tabs=hang")
	m.user("dialog", m.Open(button), "Hidden from Accessibility")
	assert.Contains(t, m.Fails(fault.Unsupported, "dialog", "status").Text("error", "next"), "`safari tab close`")
	m.OK("tab", "close")

	// Ours moves behind more silent tabs than there is time to ask.
	ours := m.Open(button)
	m.userOpens("", "--unloaded", "--count", "6")
	m.user("go", ours, ours+"?elsewhere")
	m.user("move", ours+"?elsewhere", "99")
	assert.Contains(t, m.Fails(fault.Timeout, "get", "title", "--timeout", "2s").Text("error", "next"), "`safari open URL --new-tab`")
}
