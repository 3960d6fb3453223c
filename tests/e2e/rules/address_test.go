package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestASecretInAnAddressIsAWriteAndIsNeverShown(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		for level, refusal := range map[string]fault.Code{"read": fault.Denied, "ask": fault.Held} {
			under(t, tool, level)
			tool.Open(`<form action=/w><label>PIN <input id=pin type=password name=f1 value=8675></label><button id=Form>Save</button></form>
				<input id=word type=password value="CANARY two">` +
				button("Short", "fetch('/verify/' + pin.value, {method: 'POST'})") +
				button("Long", "fetch('/verify/x' + encodeURIComponent(word.value), {method: 'POST'})") +
				button("Get", "fetch('/w?way=get&a=' + encodeURIComponent(word.value))"))
			for _, name := range []string{"Form", "Short", "Long", "Get"} {
				assert.NotRegexp(t, `CANARY|[/=]8675\b`, tool.Fails(refusal, click(name)...).All(), level, name)
			}
		}
		assert.NotRegexp(t, `CANARY|[/=]8675\b`, tool.Stored())
		assert.Empty(t, server.all())
		assert.Empty(t, tool.Posts())
	})
}

func TestTypedTextInAPathIsApprovedButNotLogged(t *testing.T) {
	tool := harness.New(t)
	under(t, tool, "ask")
	tool.Open(`<input id=tag>` + button("Add", "fetch('/tags/' + encodeURIComponent(tag.value), {method: 'PUT'})"))
	tool.OK("fill", "#tag", "divorce lawyer")
	assert.Contains(t, tool.Fails(fault.Held, click("Add")...).Text("held", 0, "summary"), "/tags/divorce")
	assert.Contains(t, tool.OK("log").Stdout, "/tags/[REDACTED]")
	assert.NotContains(t, tool.Stored(), "divorce")
}

func TestAGetFormIsJudgedAlikeWhenAScriptSendsIt(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		under(t, tool, "read")
		form := func(name string) string {
			return `<form onsubmit="fetch('/data?' + new URLSearchParams(new FormData(this))).then(() => log('` + name + `'), () => {}); return false">
				<input type=hidden name=id value=7><button id=` + name + `>` + name + `</button></form>`
		}
		tool.Open(form("Delete") + form("Save") + form("Show"))
		tool.Fails(fault.Denied, click("Delete")...)
		tool.Fails(fault.Denied, click("Save")...)
		tool.OK(click("Show")...)
		under(t, tool, "allow")
		tool.Expect("L", `["Show"]`)
	})
}

func TestALinkWhoseHandlerSendsIsHeldAsThatRequest(t *testing.T) {
	tool := harness.Shared(t, harness.NavigationAPI)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(`<a id=Delete href="/w?way=link&_token=1" data-method=delete onclick="fetch(href, {method: dataset.method}); return false">Delete</a>`)
	tool.OK("send", tool.Fails(fault.Held, click("Delete")...).Text("held", 0, "id"))
	assert.Equal(t, "DELETE", server.await(t, 1)[0].method)
}

func TestASuggestedPassNamesTheOperation(t *testing.T) {
	tool := harness.New(t)
	under(t, tool, "read")
	tool.Open(post + button("Named", "post('g', JSON.stringify({id: 'List', query: 'query List { a }'}))") +
		button("Mode", "post('m', new URLSearchParams('mode=list&page=2'))") + button("Call", "post('x', '<methodCall/>')") +
		button("Bare", "post('g', JSON.stringify({query: 'mutation { a }'}))"))
	assert.Contains(t, tool.Fails(fault.Denied, click("Named")...).All(), "id=List'")
	assert.Contains(t, tool.Fails(fault.Denied, click("Mode")...).All(), "mode=list'")
	for _, name := range []string{"Bare", "Call"} {
		assert.NotContains(t, tool.Fails(fault.Denied, click(name)...).All(), "--pass")
	}
}

func TestNoPassIsOfferedForAMethodThatChanges(t *testing.T) {
	tool := harness.New(t)
	t.Cleanup(func() { resetRules(t, tool) })
	assert.Contains(t, tool.Exec("rules", "set", tool.Origin, "read").Stdout, "every port")
	tool.Open(button("Find", "fetch('/find', {method: 'POST'})") + button("Edit", "fetch('/issues/7', {method: 'POST', body: '_method=patch'})"))
	assert.Contains(t, tool.Fails(fault.Denied, click("Find")...).Text("error", "next"), "--pass 'POST /find'")
	assert.NotContains(t, tool.Fails(fault.Denied, click("Edit")...).Text("error", "next"), "--pass")
}
