package jxa

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fake is a runner whose osascript is a shell script. tests/e2e/mac runs the real JXA.
func fake(t *testing.T, script string) *Runner {
	path := filepath.Join(t.TempDir(), "osascript")
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700))
	runner := New(path, "app")
	t.Cleanup(runner.Close)
	return runner
}

const eachRequest = `while read -r line; do id=${line#*:}; id=${id%%,*}; `

func TestOnlyAFirstSmallSpecGoesByEnvironment(t *testing.T) {
	t.Setenv("API_TOKEN", "canary")
	runner := fake(t, eachRequest+`printf '{"id":%s,"value":{"spec":%s,"token":"%s","request":%s}}\n' "$id" "${SPEC:-null}" "$API_TOKEN" "$line"; done`)
	var got struct {
		Spec    any
		Token   string
		Request wireRequest
	}
	call := func(spec string) {
		got.Request = wireRequest{}
		require.NoError(t, runner.Call(t.Context(), Request{Args: map[string]any{"spec": spec}, Env: map[string]string{"spec": "SPEC"}}, &got))
	}
	call(`"é $(x)"`)
	assert.Equal(t, []any{"é $(x)", "", map[string]any{}}, []any{got.Spec, got.Token, got.Request.Args})
	call("2")
	assert.Equal(t, []any{"é $(x)", "2"}, []any{got.Spec, got.Request.Args["spec"]})
	runner.Close()
	large := `"` + strings.Repeat("x", maxEnvBytes) + `"`
	call(large)
	assert.Equal(t, []any{nil, large}, []any{got.Spec, got.Request.Args["spec"]})
}

// Pairing replies by order once made one time-out spoil those after it
// (github.com/achiya-automation/safari-mcp/pull/53).
func TestALateReplyNeverMeetsAnotherRequest(t *testing.T) {
	runner := fake(t, eachRequest+`case $line in *slow*) read -r next;; esac; echo "{\"id\":$id,\"value\":$id}"; done`)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	err := runner.Call(ctx, Request{Op: "slow"}, nil)
	require.ErrorAs(t, err, new(*Unanswered))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	for want := 2; want <= 3; want++ {
		var got int
		require.NoError(t, runner.Call(t.Context(), Request{}, &got))
		assert.Equal(t, want, got)
	}
	assert.Equal(t, context.DeadlineExceeded, runner.Call(ctx, Request{}, nil), "an ended context sends nothing")
}

func TestABrokenChildIsReportedWithoutItsWords(t *testing.T) {
	for script, want := range map[string]string{
		`read -r line; echo 'execution error: Error: canary (-2700)' >&2; exit 1`: "with error -2700",
		`read -r line; kill -9 $$`:                              "killed",
		`read -r line; echo canary; read -r line`:               "not JSON",
		`read -r line; echo '{"id":9,"value":1}'; read -r line`: "request 9",
	} {
		err := fake(t, script).Call(t.Context(), Request{}, nil)
		require.ErrorAs(t, err, new(*Unanswered), script)
		assert.Contains(t, err.Error(), want)
		assert.NotContains(t, err.Error(), "canary")
	}
	require.ErrorIs(t, New("/nowhere/osascript", "app").Call(t.Context(), Request{}, nil), os.ErrNotExist)
}

func FuzzRequestsAreOneLineOfASCII(f *testing.F) {
	f.Add("a 'b' \"c\" \\ \n\x00 é 日本語 🔒 \u2028 \xff")
	f.Fuzz(func(t *testing.T, text string) {
		line, err := (&wireRequest{Op: text}).encode()
		require.NoError(t, err)
		require.False(t, strings.ContainsFunc(string(line[:len(line)-1]), func(r rune) bool { return r >= utf8.RuneSelf || r == '\n' }))
		var back wireRequest
		require.NoError(t, json.Unmarshal(line, &back))
		require.Equal(t, string([]rune(text)), back.Op)
	})
}

func FuzzReplies(f *testing.F) {
	for _, seed := range []string{`{"id":1,"value":"x"}`, `{"id":1,"error":{"number":8}}`, `{"id":2,"value":"x"}`, `{"id":1}`, `null`, ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var text string
		if decodeReply(line, 1, &text) == nil {
			var reply struct{ ID int }
			require.NoError(t, json.Unmarshal(line, &reply))
			require.Equal(t, 1, reply.ID)
		}
	})
}
