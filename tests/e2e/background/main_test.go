// Package background_test checks that pages keep working in a tab that nobody
// is looking at. Most tests run visible too, where the browser is the reference.
package background_test

import (
	"testing"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// start opens a page whose Go button runs script, and clicks that. In the
// script, done() shows the text that finish waits for.
func start(tool *harness.Tool, html, script string, headers ...string) harness.Reply {
	tool.T.Helper()
	source := tool.Serve("", `window.L = []; const log = (x) => L.push(x), done = () => { out.textContent = "Finished" };
		go.onclick = () => {`+script+`}`, "Content-Type", "text/javascript")
	tool.OK("open", tool.Serve("", `<!doctype html><title>Test</title><button id=go>Go</button><p id=out></p>`+html+
		`<script src="`+source+`"></script>`, headers...))
	return tool.OK("click", "#go")
}

func finish(tool *harness.Tool, wantLog string) {
	tool.T.Helper()
	tool.OK("wait", "--text", "Finished")
	tool.Expect("L", wantLog)
}
