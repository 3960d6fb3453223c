// Package person_test plays the person who is asked at a terminal or by an MCP client.
package person_test

import (
	"context"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/creack/pty"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func newTool(t *testing.T) *harness.Tool {
	if runtime.GOOS == "darwin" {
		t.Skip("a Mac asks in a dialog of its own, which tests/e2e/mac covers")
	}
	tool := harness.Fresh(t, harness.Browser())
	tool.OK("rules", "set", "127.0.0.1", "ask")
	tool.OK("rules", "approver", "person")
	return tool
}

func TestAtATerminalOnlyTheWordAllowAllows(t *testing.T) {
	tool := newTool(t)
	tool.Stdin("allow\n").Fails(fault.Denied, "rules", "remove", "127.0.0.1")
	for _, c := range []struct {
		typed, wait string
		exit        int
	}{{"\n", "1m", 28}, {"yes\n", "1m", 28}, {"", "1s", 28}, {"Allow\n", "1m", 0}} {
		assert.Contains(t, tool.OK("rules").Stdout, "127.0.0.1")
		command := tool.Command(t.Context(), "rules", "remove", "127.0.0.1", "--timeout", c.wait)
		command.Stdin = nil
		terminal, err := pty.Start(command)
		require.NoError(t, err)
		_, err = io.WriteString(terminal, c.typed)
		require.NoError(t, err)
		shown, _ := io.ReadAll(terminal) // it ends in an error, as the command does
		_, _ = command.Wait(), terminal.Close()
		assert.Contains(t, string(shown), "`safari rules remove` on 127.0.0.1")
		assert.Equal(t, c.exit, command.ProcessState.ExitCode(), string(shown))
	}
	assert.NotContains(t, tool.OK("rules").Stdout, "127.0.0.1")
}

func TestAnMCPClientIsAskedInEitherProtocol(t *testing.T) {
	tool := newTool(t)
	tool.Open("")
	connect := func(version string, options *sdk.ClientOptions) *sdk.ClientSession {
		command := tool.Command(t.Context(), "mcp")
		command.Stdin = nil
		client := sdk.NewClient(&sdk.Implementation{Name: "test"}, options)
		session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: command}, &sdk.ClientSessionOptions{ProtocolVersion: version})
		require.NoError(t, err)
		require.Equal(t, version, session.InitializeResult().ProtocolVersion)
		t.Cleanup(func() { _ = session.Close() })
		return session
	}
	eval := func(session *sdk.ClientSession) string {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "eval", Arguments: map[string]any{"js": "log(1), L.splice(0).length"}})
		require.NoError(t, err)
		return result.Content[0].(*sdk.TextContent).Text
	}
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		assert.Contains(t, eval(connect(version, nil)), "no elicitation")
		answers := make(chan *sdk.ElicitResult, 1)
		session := connect(version, &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, asked *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			assert.Contains(t, asked.Params.Message, "«log(1), L.splice(0).length»")
			return <-answers, nil
		}})
		for _, refusal := range []*sdk.ElicitResult{{Action: "decline"}, {Action: "cancel"}, {Action: "accept", Content: map[string]any{"allow": false}}} {
			answers <- refusal
			assert.Contains(t, eval(session), "they refused", version)
		}
		answers <- &sdk.ElicitResult{Action: "accept", Content: map[string]any{"allow": true}}
		assert.Equal(t, "1", eval(session), version)

		listed, err := session.ListTools(t.Context(), nil)
		require.NoError(t, err)
		for _, offered := range listed.Tools {
			assert.Equal(t, strings.Contains(offered.Description, "Guarded"), offered.Meta["anthropic/requiresUserInteraction"] == true, offered.Name)
		}
	}
}

func TestThePersonIsToldWhichRecipeWouldRun(t *testing.T) {
	tool := newTool(t)
	tool.Stdin(`---
site: 127.0.0.1
created: 2026-12-01
updated: 2026-12-01
auth: { wall: none, cleared_by: none }
---
# 127.0.0.1
## Locators
- payee:
  - sel: role=textbox
## Recipes
pay(name):
  - type: payee <- {name}
`).OK("map", "save", "127.0.0.1")
	tool.Open("<input>")
	command := tool.Command(t.Context(), "recipe", "run", "pay", "Mallory")
	command.Stdin = nil
	terminal, err := pty.Start(command)
	require.NoError(t, err)
	_, err = io.WriteString(terminal, "no\n")
	require.NoError(t, err)
	shown, _ := io.ReadAll(terminal)
	_, _ = command.Wait(), terminal.Close()
	assert.Regexp(t, `Its name: «pay»\s+Its args: «.*Mallory`, string(shown))
	assert.Equal(t, 28, command.ProcessState.ExitCode())
	assert.Empty(t, tool.OK("get", "value", "input").Text("value"))
}
