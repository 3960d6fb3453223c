package core_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const secretsPage = `<meta name=csrf-token content=CANARY-meta><form><label>Email <input id=e value=a@example.test></label>
	<input id=pw type=password value=CANARY-password><label>Password <input id=shown value=CANARY-revealed data-last=CANARY-revealed></label>
	<input id=otp autocomplete=one-time-code value=CANARY-otp><label>Card number <input id=cc value=CANARY-card></label>
	<label>API token <textarea id=token>CANARY-token</textarea></label><label>安全码 <input value=CANARY-cvv></label>
	<div id=editor contenteditable aria-label="Private key"><p id=line>CANARY-editor</p></div><div id=host></div>
	<button type=button aria-labelledby="otp token editor">x</button><p id=echo>You typed CANARY-password and CANARY-card</p>
	<input type=hidden id=csrf value=CANARY-hidden><script>var token = 'CANARY-script';
	host.attachShadow({mode: 'open'}).innerHTML = '<input type=password value=CANARY-shadow>'</script></form>`

// microsoft/playwright-mcp#1566: a snapshot printed the password.
func TestNoReadShowsASecret(t *testing.T) {
	tool := harness.New(t)
	tool.OK("open", tool.Page(secretsPage)+"?token=CANARY-url#access_token=CANARY-hash")
	assert.Equal(t, 8, strings.Count(tool.Snapshot(), "[sensitive]"))
	for _, args := range [][]string{
		{"snapshot"}, {"find", "mail"}, {"read", "--all"}, {"get", "html", "html"}, {"get", "text"}, {"form", "discover"},
		{"query", "*", "--attr", "value", "--attr", "data-last", "--attr", "content"}, {"snapshot", "-s", "form"},
	} {
		reply := tool.OK(append(args, "--verbose")...)
		assert.Regexp(t, "Email|a@example", reply.Stdout, args)
		assert.NotContains(t, reply.All(), "CANARY", args)
	}
	for _, args := range [][]string{
		{"get", "value", "#pw"}, {"get", "value", "#csrf"}, {"get", "text", "#token"}, {"get", "text", "#line"}, {"get", "html", "#line"},
		{"get", "attr", "#otp", "VALUE"}, {"fill", "#cc", "x"}, {"type", "#shown", "x"}, {"press", "a", "--target", "#pw"},
		{"assert", "#otp", "--text", "x"},
	} {
		assert.NotContains(t, tool.Soon(fault.Sensitive, args...).All(), "CANARY", args)
	}
	for _, args := range [][]string{{"click", "input"}, {"tabs"}, {"get", "url"}, {"snapshot", "-s", "#line"}, {"query", "#line"}, {"wait", "--url", "zzz"}} {
		assert.NotContains(t, tool.Run(append(args, "--timeout", "50ms")...).All(), "CANARY", args)
	}
	tool.Fails(fault.NotFound, "find", "CANARY-editor")
	assert.NotContains(t, tool.Stored(), "CANARY")
}

func TestSecretsEnterByOneDoor(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=pw type=password oninput="echo.textContent = this.value + ' has ' + this.value.length"><p id=echo></p>
		<label>Card number <input id=cc></label><label>Note <input id=note></label>
		<fieldset><legend>Verification code</legend>` + strings.Repeat("<input class=box maxlength=1 inputmode=numeric>", 6) + `</fieldset>`)
	const secret = "CANARY typed+5519"
	piped := tool.Stdin(secret + "\n")
	enter := func(target, origin string) []string {
		return []string{"secret", target, "--secret-stdin", "--origin", origin, "--verbose"}
	}
	piped.Fails(fault.Sensitive, enter("#cc", tool.Origin)...)
	piped.Fails(fault.NotEditable, enter("#note", tool.Origin)...)
	piped.Fails(fault.Stale, enter("#pw", "https://bank.example")...)
	piped.Fails(fault.Usage, "secret", "#pw", "--secret-stdin")
	assert.NotContains(t, tool.Fails(fault.Usage, append(enter("#pw", tool.Origin), secret)...).All(), "CANARY")
	tool.Expect("[pw.value, cc.value, note.value]", `["", "", ""]`)

	for _, reply := range []harness.Reply{piped.OK(enter("#pw", tool.Origin)...), piped.OK("fill", "#note", "--secret-stdin", "--verbose")} {
		assert.Equal(t, "done", reply.Text("effect"))
		assert.NotRegexp(t, "CANARY|text_bytes|has 17", reply.All())
	}
	tool.Stdin("481516").OK(enter(".box:first-of-type", tool.Origin)...)
	tool.Expect("[pw.value, note.value, [...document.querySelectorAll('.box')].map(b => b.value).join('')]", `["`+secret+`", "`+secret+`", "481516"]`)

	tool.JS("pw.type = 'text'")
	assert.NotRegexp(t, `CANARY|\]: \d`, tool.Snapshot()+tool.OK("read", "--all").All()+tool.Stored())
	tool.Fails(fault.Sensitive, "get", "value", "#note")
}

func TestSuppliedTextIsNotSentBack(t *testing.T) {
	tool := harness.New(t)
	tool.Open("<label>Note <input id=a></label><div id=e contenteditable></div>")
	for _, args := range [][]string{{"fill", "#a", "CANARY🔒"}, {"type", "#a", "CANARY🔒"}, {"fill", "#e", "CANARY🔒"}} {
		reply := tool.OK(append(args, "--verbose")...)
		assert.EqualValues(t, 10, reply.Get("text_bytes"))
		assert.NotContains(t, reply.All()+tool.Stored(), "CANARY")
	}
}
