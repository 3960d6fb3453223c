package apps_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// These libraries wait for frames, animations or scroll events, which a hidden
// tab gets only if it is woken. No step waits for the one before it.

func TestBootstrapModal(t *testing.T) {
	tool := openApp(t, "bootstrap")
	tool.OK("click", "text=Rename")
	tool.OK("fill", "label=Title", "Plan B")
	tool.OK("click", "text=Done")
	tool.OK("click", "text=Publish")
	tool.Expect("state", `["shown", "closed with Plan B", "published"]`)
}

func TestMotionWizard(t *testing.T) {
	tool := openApp(t, "motion")
	for _, answer := range [][2]string{{"Name", "Ada"}, {"City", "Oslo"}} {
		tool.OK("fill", "label="+answer[0], answer[1])
		tool.OK("click", "text=Next")
	}
	tool.OK("wait", "--text", "Ada lives in Oslo")
	tool.Expect("state", `{"at":2,"Name":"Ada","City":"Oslo"}`)
}

func TestTanStackVirtual(t *testing.T) {
	tool := openApp(t, "virtual")
	tool.OK("wait", `role=button[name="Order 1"]`)
	assert.NotContains(t, tool.Snapshot(), "Order 5000")
	tool.OK("scroll", "bottom", "#list")
	tool.OK("click", "text=Order 5000")
	tool.Expect("state", `[5000]`)
}
