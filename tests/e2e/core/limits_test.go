package core_test

import (
	"context"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestEndlessInputIsRefusedUnderACapOnMemory(t *testing.T) {
	tool := harness.New(t)
	tool.Open("<input id=a><input id=p type=password>")
	for _, line := range []string{
		"batch", "form fill", "fill '#a' --stdin", "eval --stdin", "map save a.test", "secret '#p' --secret-stdin --origin " + tool.Origin,
		"network route '*' --action fulfill --status 200 --body-stdin",
	} {
		command := exec.CommandContext(context.Background(), "bash", "-c", `ulimit -d 262144; yes | "$0" `+line+" --json", tool.Binary)
		command.Env = tool.Env
		out, _ := command.CombinedOutput()
		assert.Regexp(t, `"effect":"none","error":{"code":"too_large","message":"[^"]*limit`, string(out), line)
		assert.Equal(t, 2, command.ProcessState.ExitCode(), line)
	}
	tool.Expect("[a.value, p.value]", `["", ""]`)
}

func TestAnOversizeResultIsRefusedInThePage(t *testing.T) {
	tool := harness.New(t)
	tool.Open("<div id=d></div>")
	tool.Fails(fault.TooLarge, "eval", "'x'.repeat(65 * 1024 * 1024)")

	tool.JS(`let at = d; for (let i = 0; i < 1200; i++) { at = at.appendChild(document.createElement('div')); at.style.display = 'contents' }
		at.append('Deep'); document.body.append('After')`)
	assert.Equal(t, "- omitted: nested deeper than 1000 levels; use -s\n- text: After", tool.Snapshot())
}
