// Package reading tests how the command sees a page: roles, names, which
// controls are sensitive, and the actions that read text.
package reading

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// expectMarked checks one field of `query` for each element against its data-want attribute.
func expectMarked(tool *harness.Tool, field string) {
	tool.T.Helper()
	reply := tool.OK("query", "[data-want]", "--attr", "data-want", "--max-bytes", "0")
	elements, _ := reply.Get("elements").([]any)
	require.NotEmpty(tool.T, elements)
	for i := range elements {
		assert.Equal(tool.T, reply.Text("elements", i, "attrs", "data-want"), reply.Text("elements", i, field), "element %d: %v", i, elements[i])
	}
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.Contains(t, text, part)
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.NotContains(t, text, part)
	}
}
