package agents

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/mcp"
	"safari/tests/internal/harness"
)

const greeting = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func TestMCPWithTheOfficialClient(t *testing.T) {
	tool := harness.New(t)
	tool.Open("") // the browser starts outside the temporary folder that the script watches
	command := exec.CommandContext(t.Context(), "node", "client.mjs", tool.Binary, tool.Page(workPage))
	command.Env = tool.Setenv("TMPDIR=" + t.TempDir()).Env
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s\n(it needs Node, and `npm ci` in tests/)", out)
	assert.Equal(t, "all passed\n", string(out))
	tool.Expect("a.value", `"two"`) // the command line shares the session
}

// answers runs the server on these lines, and checks that it printed only protocol.
func answers(t *testing.T, tool *harness.Tool, lines ...string) (all []harness.Reply) {
	done := tool.Stdin(greeting+strings.Join(lines, "\n")).Exec("mcp", "--json")
	require.Zero(t, done.Exit, done.Stderr)
	for line := range strings.Lines(done.Stdout) {
		answer := harness.Reply{Stdout: line}
		require.NoError(t, json.Unmarshal([]byte(line), &answer.Fields))
		require.Equal(t, "2.0", answer.Get("jsonrpc"), line)
		if answer.Get("id") != 0.0 {
			all = append(all, answer)
		}
	}
	return all
}

func TestTheToolListIsSmall(t *testing.T) {
	list := answers(t, harness.Fresh(t, harness.Browser()), `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)[0]
	assert.Contains(t, list.Stdout, `"name":"snapshot"`)
	assert.Less(t, len(list.Stdout), 15_000)
	t.Log(len(list.Stdout), "bytes")
}

func TestMalformedMessagesDoNotEndTheServer(t *testing.T) {
	malformed := []string{
		"not json", `{"jsonrpc":"2.0","id":1,`, "[]", `[{"jsonrpc":"2.0","id":1,"method":"ping"}]`, "null", "\xff\xfe", `{"id":2,"method":"ping"}`,
		`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `{"jsonrpc":"2.0","id":3,"method":"nothing"}`, `{"jsonrpc":"2.0","id":4,"method":"tools/call"}`,
		`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":7}`, strings.Repeat("[", 100_000), strings.Repeat("x", mcp.MaxMessageBytes+1),
	}
	all := answers(t, harness.Fresh(t, harness.Browser()), append(malformed, "", " \r",
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":[]}`, `{"jsonrpc":"2.0","id":99,"result":{}}`,
		`{"jsonrpc":"2.0","id":6,"method":"tools/call","params":{"name":"tabs","arguments":[1]}}`,
		`{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"run","arguments":{"args":["version"]}}}`+"\r")...)
	require.Len(t, all, len(malformed)+2)
	for _, answer := range all {
		switch answer.Get("id") {
		case "last":
			assert.Contains(t, answer.Text("result", "content", 0, "text"), `"ok":true`)
		case 6.0:
			assert.Equal(t, true, answer.Get("result", "isError"))
		default:
			assert.NotEmpty(t, answer.Text("error", "message"), answer.Stdout)
		}
	}
}

func TestClosingTheInputEndsTheWork(t *testing.T) {
	tool := harness.New(t)
	tool.Open(workPage)
	answers(t, tool,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"batch","arguments":{"text":"fill #a x\nwait #never --timeout 10m"}}}`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"click","arguments":{"target":"#b"}}}`)
	tool.Expect("[L, shown()]", "[[], 0]")
}
