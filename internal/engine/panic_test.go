package engine

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/command"
	"safari/internal/fault"
	"safari/internal/reply"
)

func TestAPanicKeepsItsStackForVerbose(t *testing.T) {
	t.Setenv("SAFARI_HOME", t.TempDir())
	actions := command.List{Define(command.Action{Name: "break"}, func(*Call, *command.NoInput) (*reply.Reply, error) { panic("text of a page") })}
	for _, verbose := range []string{"true", "false"} {
		request, err := actions.Parse([]string{"break", "--verbose=" + verbose}, command.DefaultOptions())
		require.NoError(t, err)
		var log strings.Builder
		result := (&Runner{Actions: actions, Stderr: &log}).Run(t.Context(), request)
		assert.Equal(t, fault.Internal, result.Err.Code)
		assert.Equal(t, verbose == "true", strings.Contains(log.String(), "panic_test.go"), log.String())
		assert.NotContains(t, log.String(), "text of a page")
	}
}
