package rules_test

import (
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const payPage = `<button type=button id=Pay onclick="fetch('/w?way=pay', {method: 'POST', body: 'amount=500'})">Pay</button>
	<input id=Note aria-label=Note oninput="fetch('/w?way=note', {method: 'POST', body: value})">
	<form method=post action=/w?way=form><button id=Post>Post</button></form>`

func TestRulesHoldOverMCP(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "read")
	tool.Open(payPage)
	command := tool.Command(t.Context(), "mcp")
	command.Stdin = nil
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: command}, nil)
	require.NoError(t, err)
	defer func() { _ = client.Close() }()
	call := func(name, argument string, value any) string {
		result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: map[string]any{argument: value}})
		require.NoError(t, err)
		text := result.Content[0].(*sdk.TextContent).Text
		assert.Equal(t, strings.Contains(text, "error ("), result.IsError, text)
		return text
	}
	ordinary := func(code string) {
		for _, said := range []string{call("click", "target", "#Pay"), call("run", "args", click("Pay")), call("batch", "text", "click #Pay")} {
			assert.Contains(t, said, "error ("+code+")")
		}
	}
	ordinary("denied")
	assert.Contains(t, call("submit", "target", "#Post"), "error (denied)")
	assert.Contains(t, call("eval", "js", "Pay.click()"), "error (denied)")
	assert.Contains(t, call("run", "args", []string{"rules", "remove", here}), "error (guarded)")

	under(t, tool, "ask") // the running server reads the rules again
	ordinary("held")
	id := tool.OK("held").Text("held", 0, "id")
	assert.Contains(t, call("run", "args", []string{"send", id}), "error (guarded)")
	require.Empty(t, server.all())
	assert.Contains(t, call("send", "id", []string{id}), "sent: POST")
	call("submit", "target", "#Post")
	assert.Equal(t, []string{"pay", "form"}, server.ways())
}

func TestRulesHoldForRememberedElements(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		tool.Open(payPage)
		tool.OK("do", "record", "--intent", "pay", "--selector", "#Pay")
		tool.OK("do", "record", "--intent", "note", "--selector", "#Note")
		pay, note := []string{"do", "--verb", "click", "--intent", "pay"}, []string{"do", "--verb", "fill", "--intent", "note", "--text"}

		under(t, tool, "read")
		stopped := tool.Fails(fault.Denied, pay...)
		assert.Contains(t, stopped.Text("stopped", 0, "url"), "way=pay")
		assert.Contains(t, stopped.Text("error", "next"), "--pass 'POST /w?way=pay'")
		tool.Fails(fault.Denied, append(note, "one")...)

		under(t, tool, "ask")
		held := tool.Fails(fault.Held, pay...)
		assert.Equal(t, []any{"done", "amount=500"}, []any{held.Get("effect"), held.Get("held", 0, "body")})
		tool.Fails(fault.Held, append(note, "two")...)
		require.Empty(t, server.all())
		tool.OK("send", held.Text("held", 0, "id"))
		assert.Equal(t, []string{"pay"}, server.ways())
		for i := range 2 {
			assert.EqualValues(t, 0, tool.OK("do", "list").Get("entries", i, "fail_count"), "a rule says nothing against the element")
		}
	})
}

const payProfile = `---
site: 127.0.0.1
created: 2026-12-01
updated: 2026-12-01
auth: { wall: none, cleared_by: none }
---
# 127.0.0.1
## Locators
- pay:
  - sel: role=button[name="Pay"]
- post:
  - sel: role=button[name="Post"]
## Recipes
pay-and-post(reason):
  - click: pay
  - submit: post
post():
  - submit: post
`

func TestRulesHoldForRecipes(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		tool.Stdin(payProfile).OK("map", "save", here)
		under(t, tool, "read")
		tool.Open(payPage)
		stopped := tool.Fails(fault.Denied, "recipe", "run", "pay-and-post", "rent")
		assert.Len(t, stopped.Get("steps"), 1)
		assert.Len(t, stopped.Get("stopped"), 1)
		tool.Fails(fault.Denied, "recipe", "run", "post")

		setRules(t, tool, "approver: person\ndefault: ask")
		assert.Contains(t, tool.Fails(fault.Denied, "recipe", "run", "pay-and-post", "rent").All(), "the person's own approval")
		require.Empty(t, server.all())

		// A recipe is guarded, so its own writes go out, and no earlier one with them.
		under(t, tool, "ask")
		tool.Fails(fault.Held, "fill", "#Note", "x")
		sent := tool.OK("recipe", "run", "pay-and-post", "rent")
		assert.Len(t, sent.Get("sent"), 2, sent.All())
		assert.Equal(t, []string{"pay", "form"}, server.ways())
	})
}
