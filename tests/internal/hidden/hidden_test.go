package hidden_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// The page asks for its frame before the command can wake it.
func TestWebKitHidesEveryTabFromItsFirstScript(t *testing.T) {
	const page = `<script>log(document.hidden); requestAnimationFrame(() => document.body.append("drawn"))</script>`
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		for _, flags := range [][]string{nil, {"--new-tab"}} {
			tool.OK(append([]string{"open", tool.Page(page)}, flags...)...)
			tool.Expect("L[0]", strconv.FormatBool(tool.Hidden))
			if tool.Hidden {
				tool.Expect("document.body.innerText", `""`)
			} else {
				tool.OK("wait", "--text", "drawn")
			}
		}
		assert.Len(t, tool.OK("tabs").Get("tabs"), 2)
	})
}
