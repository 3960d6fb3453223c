package conformance

import (
	"context"
	"net/http"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
)

func scriptChecks() []check {
	return named(checkTextArrivesUnchanged, checkFailedScriptsRunOnceAndReplyNothing, checkScriptSeesOnlyThePagesNames,
		checkStrictPolicyRefusesEvalButNotUs, checkReplacedBuiltInsDoNoHarm, checkEndedContextSendsNothing,
		checkSpinningPageTimesOutAndCloses)
}

func checkTextArrivesUnchanged(t *trial) {
	const awkward = "a 'b' \"c\" `d` ${e} \\n \n\t\x00 </script> é 日本語 🔒 \u2028 %s"
	tab := t.open("")
	text, err := t.adapter.Evaluate(t.ctx, tab, browser.Script{
		Function: "(spec, secret, form) => [spec, secret, form].join('|')",
		Spec:     browser.Literal(awkward), Private: awkward, Form: "[]",
	})
	require.NoError(t, err)
	assert.Equal(t, browser.Literal(awkward)+"|"+awkward+"|[]", text)

	text, err = t.adapter.Evaluate(t.ctx, tab, browser.Script{
		Function: "(_, chunk) => { /*" + strings.Repeat("x", 200<<10) + "*/ return String(chunk.length) }",
		Spec:     "{}", Private: browser.Literal(strings.Repeat("y", 3_000_000)),
	})
	require.NoError(t, err)
	assert.Equal(t, "3000002", text)
	large := t.value(tab, "'ab🔒'.repeat(170000)")
	assert.Zero(t, strings.Compare(strings.Repeat("ab🔒", 170000), large), "got %d bytes", len(large))
}

func checkFailedScriptsRunOnceAndReplyNothing(t *trial) {
	tab := t.open("")
	for _, function := range []string{
		"() => { log(1); return '' }",
		"() => { log(2); throw new Error('no') }",
		"() => { log(3); (( }",
		"() => { log(4); return new Promise(() => {}) }",
		"() => { log(5) }",
	} {
		text, err := t.adapter.Evaluate(t.ctx, tab, browser.Script{Function: function, Spec: "{}"})
		require.NoError(t, err, function)
		assert.Empty(t, text, function)
	}
	assert.Equal(t, "1,2,4,5", t.value(tab, "L"))
}

func checkScriptSeesOnlyThePagesNames(t *trial) {
	const names = "call, script, text, title, reply, theirs, result, value, v, args"
	tab := t.open("<script>var " + strings.ReplaceAll(names, ",", " = 7,") + " = 7</script>")
	assert.Equal(t, "7", t.value(tab, "[...new Set(["+names+"])]"))
}

func checkStrictPolicyRefusesEvalButNotUs(t *trial) {
	tab := t.open("", "Content-Security-Policy", "default-src 'none'")
	assert.Equal(t, "EvalError", t.value(tab, "(() => { try { return eval('1') } catch (error) { return error.name } })()"))
}

func checkReplacedBuiltInsDoNoHarm(t *trial) {
	tab := t.open(`<script>JSON.stringify = window.theirs = () => '"garbled"'; Array.prototype.toJSON = () => 1</script>`)
	assert.Equal(t, "a\"\\\n🔒", t.value(tab, `'a"\\\n🔒'`))
	assert.Equal(t, "true", t.value(tab, "JSON.stringify === window.theirs"))
}

func checkEndedContextSendsNothing(t *trial) {
	tab := t.open("")
	ended, cancel := context.WithCancel(t.ctx)
	cancel()
	_, err := t.adapter.Evaluate(ended, tab, script("log(1)"))
	t.fails(fault.Interrupted, err)
	assert.Equal(t, "0", t.value(tab, "L.length"))
}

func checkSpinningPageTimesOutAndCloses(t *trial) {
	if t.subject.beforeSpin != nil {
		t.subject.beforeSpin(t)
	}
	other := t.open("<title>Other</title>")
	tab := t.open("")
	// The request tells us that the script has begun, however slow the machine.
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	begun := t.handle(func(http.ResponseWriter, *http.Request) { cancel() })
	_, err := t.adapter.Evaluate(ctx, tab, browser.Script{Spec: "{}", Function: `() => {
		const request = new XMLHttpRequest(); request.open("GET", ` + browser.Literal(begun) + `, false); request.send();
		for (;;);
	}`})
	assert.Equal(t, fault.Unknown, t.fails(fault.Interrupted, err))
	_, err = t.adapter.Evaluate(t.briefly(), tab, script("1"))
	t.fails(fault.Timeout, err)

	_, listed := t.listing(tab)
	assert.True(t, listed)
	require.NoError(t, t.adapter.Close(t.ctx, tab))
	assert.Equal(t, "Other", t.value(other, "document.title"))
}
