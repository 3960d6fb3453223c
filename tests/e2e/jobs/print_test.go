package jobs

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

func TestAPagesPrintOpensNoSheet(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		view := tool.Page(`<h1>Receipt</h1><script>onload = () => setTimeout(() => { print(); log("after") }, 1000)</script>`)
		tool.Open(`<button onclick="print(); log('page')">Page</button><a href=` + view + `>View</a>
			<button onclick="const f = document.createElement('iframe'); document.body.append(f); f.contentWindow.print(); log('frame')">Frame</button>`)
		for _, name := range []string{"Page", "Frame"} {
			reply := tool.OK("click", "text="+name)
			assert.Equal(t, true, reply.Get("print"), name)
			assert.Contains(t, reply.All(), "safari pdf")
		}
		tool.Expect("L", `["page", "frame"]`)
		told := tool.OK("click", "text=View").All() + tool.OK("eval", "new Promise(function wait(done) { L.length ? done() : setTimeout(wait, 50, done) })", "--timeout", "1m").All()
		assert.Contains(t, told, "safari pdf")
	})
}
