package agents

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/cli"
	"safari/internal/command"
	"safari/tests/internal/harness"
)

func TestEveryGuardedToolThatReachesATabOffersOrigin(t *testing.T) {
	_, answer, _ := strings.Cut(harness.Fresh(t, harness.Browser()).Stdin(
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`+"\n"+
			`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`).Exec("mcp").Stdout, "\n")
	var list struct {
		Result struct {
			Tools []struct {
				Name        string
				InputSchema struct{ Properties map[string]any }
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(answer), &list))
	var checked []string
	for _, tool := range list.Result.Tools {
		if a := cli.Actions().Find(strings.ReplaceAll(tool.Name, "_", " ")); a != nil && a.Kind == command.Guarded && a.Needs >= command.ASession {
			assert.Contains(t, tool.InputSchema.Properties, "origin", tool.Name)
			checked = append(checked, tool.Name)
		}
	}
	assert.Contains(t, checked, "upload")
}
