package records_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestADrawnSelectIsNotNamedAfterItsNeighbour(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div><p>No project</p><div role=combobox tabindex=0>Assignees</div></div>
		<div><label>Owner</label><div role=combobox tabindex=0>Ann</div></div>`)
	reply := tool.OK("form", "discover")
	assert.Empty(t, reply.Text("fields", 0, "label"))
	assert.Equal(t, "Owner", reply.Text("fields", 1, "label"))
}

func TestAScopeOutOfSightStillGivesItsFixedPanel(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		const away = ` style="position:absolute;top:-9999px">`
		tool.Open(`<div id=shown` + away + `Unseen<p style="position:fixed;top:0"><button>Publish</button></div><div id=unseen` + away + `Unseen</div>`)
		assert.Regexp(t, `^- button "Publish" \[ref=e\d+\]$`, tool.Snapshot("-s", "#shown"))
		tool.Soon(fault.Hidden, "snapshot", "-s", "#unseen")
	})
}

func TestOnlyNearbyTextTellsTwinsApart(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<p>First comment</p><aside><section><div><button>Change</button></div></section></aside>
			<footer><p>Newsletter</p><span><button>Change</button></span></footer>`)
		snapshot := tool.Snapshot("-i")
		assert.NotContains(t, snapshot, "First comment")
		assert.Regexp(t, `Newsletter\n.*button "Change"`, snapshot)
	})
}
