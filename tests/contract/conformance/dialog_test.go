package conformance

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
)

func dialogChecks() []check {
	return named(checkDialogIsReportedAndLeftOpen, checkDialogsTakeTheirAnswers, checkDialogWhileLoading,
		checkDialogStaysWithinReach)
}

func (t *trial) raise(tab *browser.Tab, expression string) {
	t.Helper()
	_, err := t.try(tab, expression)
	assert.Equal(t, fault.Unknown, t.fails(fault.DialogOpen, err))
}

func (t *trial) awaitDialog(tab *browser.Tab) browser.Dialog {
	t.Helper()
	for {
		dialog, err := capability[browser.DialogHandler](t).Dialog(t.ctx, tab)
		require.NoError(t, err)
		if dialog.Open {
			return dialog
		}
		time.Sleep(pollInterval)
	}
}

func checkDialogIsReportedAndLeftOpen(t *trial) {
	dialogs := capability[browser.DialogHandler](t)
	tab := t.open("<title>Asks</title>")
	t.fails(fault.NotFound, dialogs.Answer(t.ctx, tab, browser.Answer{}))
	t.raise(tab, "log(confirm('Delete all?'))")
	_, err := t.try(tab, "log('refused')")
	assert.Equal(t, fault.None, t.fails(fault.DialogOpen, err))
	listing, _ := t.listing(tab)
	assert.Equal(t, "Asks", listing.Title)
	assert.Contains(t, t.awaitDialog(tab).Text, "Delete all?")

	require.NoError(t, dialogs.Answer(t.ctx, tab, browser.Answer{}))
	assert.Equal(t, "false", t.value(tab, "L"))
	dialog, err := dialogs.Dialog(t.ctx, tab)
	require.NoError(t, err)
	assert.False(t, dialog.Open)
}

func checkDialogsTakeTheirAnswers(t *trial) {
	dialogs := capability[browser.DialogHandler](t)
	tab := t.open("")
	for _, c := range []struct {
		call   string
		answer browser.Answer
		want   string
	}{
		{"alert('?')", browser.Answer{Accept: true}, "undefined"},
		{"confirm('?')", browser.Answer{Accept: true}, "true"},
		{"prompt('?', 'usual')", browser.Answer{Accept: true}, "usual"},
		{"prompt('?', 'usual')", browser.Answer{Accept: true, Text: new("Ada")}, "Ada"},
		{"prompt('?', 'usual')", browser.Answer{}, "null"},
	} {
		t.raise(tab, "log("+c.call+")")
		require.NoError(t, dialogs.Answer(t.ctx, tab, c.answer))
		assert.Equal(t, c.want, t.value(tab, "L.pop()"), c.call)
	}
}

func checkDialogWhileLoading(t *trial) {
	dialogs := capability[browser.DialogHandler](t)
	// The pause has a script already on its way when the dialog opens.
	for _, pause := range []string{"", "for (const end = Date.now() + 200; Date.now() < end;);"} {
		tab := t.start(t.serve("<script>" + pause + "log(confirm('Early?'))</script>"))
		var err error
		for err == nil {
			_, err = t.try(tab, "1")
		}
		t.fails(fault.DialogOpen, err)
		_, err = t.try(tab, "log('refused')")
		assert.Equal(t, fault.None, t.fails(fault.DialogOpen, err))
		assert.Contains(t, t.awaitDialog(tab).Text, "Early?")
		require.NoError(t, dialogs.Answer(t.ctx, tab, browser.Answer{Accept: true}))
		t.await(tab, "window.L", "true")
	}
}

// Another tab either works or is refused, and the dialog can be answered after.
func checkDialogStaysWithinReach(t *trial) {
	dialogs := capability[browser.DialogHandler](t)
	other, tab := t.open(""), t.open("")
	t.raise(tab, "log(confirm('Ours?'))")
	if _, err := t.try(other, "1"); err != nil {
		assert.Equal(t, fault.None, t.fails(fault.DialogOpen, err))
	}
	require.Error(t, dialogs.Answer(t.ctx, other, browser.Answer{}))
	_, listed := t.listing(other)
	assert.True(t, listed)
	require.NoError(t, dialogs.Answer(t.ctx, tab, browser.Answer{Accept: true}))
	assert.Equal(t, "true", t.value(tab, "L"))

	t.raise(tab, "alert('Again')")
	require.NoError(t, t.adapter.Close(t.ctx, tab))
	assert.Equal(t, "0", t.value(other, "L.length"))
}
