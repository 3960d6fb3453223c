package core_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const strictPolicy = "default-src 'none'; require-trusted-types-for 'script'"

// manaflow-ai/cmux#5158: every evaluation failed under a CSP without unsafe-eval.
func TestEvalUnderAStrictPolicy(t *testing.T) {
	tool := harness.New(t)
	tool.OK("open", tool.Page("<input id=a><input id=c type=checkbox>", "Content-Security-Policy", strictPolicy))
	tool.OK("fill", "#a", "x")
	tool.OK("check", "#c")
	for source, want := range map[string]string{
		"1+1": "2", "2 // note": "2", "const n = 2; n * 3": "6", "{a: 1}": `{"a":1}`, "[a.value, c.checked]": `["x",true]`,
		"let s = 0\nfor (const n of [1, 2]) { s += n }\ns;": "3", "if (c.checked) { 'on' } else { 'off' }": `"on"`,
		"try { null.x } catch { 'caught' }": `"caught"`, "await Promise.resolve(4)": "4", "return 5": "5", "": "null",
		"let t; { t = `a\n  b` } t": `"a\n  b"`, "1767225600123": "1767225600123", "'text';": `"text"`,
		"[undefined, NaN, 1n, () => 1, document.body, window]": "[null,null,null,null,null,null]",
		"const o = {d: new Date(0)}; o.o = o; o":               `{"d":"1970-01-01T00:00:00.000Z","o":null}`,
	} {
		tool.Expect(source, want)
	}
	assert.Regexp(t, "(?i)policy|trusted", tool.Fails(fault.ScriptError, "eval", `eval("1")`).All())
}

// PsychQuant/safari-browser#5: an empty result made the code run twice.
func TestEvalOutcomesDifferAndRunOnce(t *testing.T) {
	tool := harness.New(t)
	tool.Open("")
	tool.Expect("(log(1), '')", `""`)
	assert.Contains(t, tool.Fails(fault.ScriptError, "eval", "log(2); throw new Error('boom')").All(), "boom")
	assert.Equal(t, "none", tool.Fails(fault.ScriptError, "eval", "log('never'); ((").Text("effect"))
	assert.Equal(t, "none", tool.Fails(fault.ScriptError, "eval", "log('never'); /(?<a>.)(?<a>.)[b-a]/").Text("effect"))
	tool.Expect("new Promise(r => (log(3), setTimeout(r, 100, 5)))", "5")
	assert.Contains(t, tool.Fails(fault.ScriptError, "eval", "Promise.reject({why: 'nope'})").All(), "nope")
	assert.Equal(t, "unknown", tool.Soon(fault.Timeout, "eval", "new Promise(() => log(4))").Text("effect"))
	tool.Fails(fault.Stale, "eval", "log('never')", "--origin", "https://bank.example")
	tool.Expect("L", "[1,2,3,4]")
	tool.Fails(fault.TooLarge, "eval", "let a = []; for (let i = 0; i < 500; i++) a = [a]; a")
	assert.Contains(t, tool.Fails(fault.Stale, "eval", "new Promise(() => setTimeout(() => location.reload(), 50))").All(), "page changed")
}

// microsoft/playwright-mcp#1410: half an emoji poisoned the output.
func TestLargeTextIsWholeOrCutBetweenCharacters(t *testing.T) {
	tool := harness.New(t)
	tool.Open("<p id=p></p><script>p.textContent = '\\ud800 ' + 'x🔒 '.repeat(9000)</script>")
	for _, prefix := range []string{"", "a"} { // one of the two puts a pair across each chunk's end
		assert.True(t, tool.JS("'"+prefix+"' + '🔒'.repeat(400000)") == prefix+strings.Repeat("🔒", 400000))
	}
	var whole string
	for _, number := range []string{"1", "2", "3", "4"} {
		reply := tool.OK("get", "text", "#p", "--page", number)
		assert.True(t, utf8.ValidString(reply.Stdout) && len(reply.Text("value")) <= 16384)
		assert.Equal(t, number != "4", reply.Get("truncated") == true)
		whole += reply.Text("value")
	}
	assert.True(t, whole == "\ufffd"+strings.Repeat(" x🔒", 9000))
	tool.Fails(fault.NotFound, "get", "text", "#p", "--page", "5")
}
