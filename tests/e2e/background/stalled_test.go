package background_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAFrameAskedForBeforeWeCameIsAStall(t *testing.T) {
	tool := harness.Shared(t, harness.Hidden)
	// The first script of a page runs before any of ours can.
	address := tool.Open(`<ul id=list></ul><button>More</button><script>requestAnimationFrame(() => { list.innerHTML = "<li>Rent" })</script>`)
	for _, args := range [][]string{{"snapshot"}, {"get", "count", "li"}, {"click", "text=More"}} {
		reply := tool.OK(args...)
		assert.Equal(t, true, reply.Get("stalled"), args)
		assert.Contains(t, reply.Text("next"), "--window", args)
	}
	assert.Contains(t, tool.Exec("read").All(), "stalled: still\n", "it has been explained")
	assert.Contains(t, tool.Exec("open", address).All()+tool.Exec("read").All(), "tab show")
	assert.Contains(t, tool.Soon(fault.NotFound, "click", "text=Rent").Text("error", "next"), "--window")
}

func TestAMissedFrameThatIsCancelledIsNoStall(t *testing.T) {
	tool := harness.Shared(t, harness.Hidden)
	tool.Open(`<button onclick=redraw()>Draw</button><script>let id;
		function redraw() { cancelAnimationFrame(id); id = requestAnimationFrame(() => log("drawn")) } redraw()</script>`)
	assert.Equal(t, true, tool.OK("snapshot").Get("stalled"))
	assert.Nil(t, tool.OK("click", "button").Get("stalled"))
	tool.Expect("L", `["drawn"]`)
}

func TestAFunctionSavedBeforeWeCameStillGetsFrames(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<button onclick=draw()>Draw</button><script>
			const request = requestAnimationFrame, cancel = cancelAnimationFrame;
			function draw() {
				cancel.call(window, request.call(window, () => log("cancelled")));
				request.call(window, () => request.apply(window, [() => log("drawn")]));
			}</script>`)
		assert.Nil(t, tool.OK("click", "button").Get("stalled"))
		tool.Expect("L", `["drawn"]`)
	})
}

func TestAnObserverMadeBeforeWeCameIsSuspected(t *testing.T) {
	tool := harness.Shared(t, harness.Hidden)
	tool.Open(`<p id=end style="margin-top:3000px">End</p><script>
		new IntersectionObserver(([entry]) => entry.isIntersecting && end.append("More stories")).observe(end)</script>`)
	assert.Nil(t, tool.Soon(fault.NotFound, "click", "text=More").Get("stalled"), "nothing would have loaded yet")
	tool.OK("scroll", "bottom")
	assert.Equal(t, true, tool.Soon(fault.NotFound, "click", "text=More").Get("stalled"))
}

func TestAWorkingPageIsNotStalled(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		reply := start(tool, "<iframe srcdoc=Inside></iframe>", `cancelAnimationFrame(requestAnimationFrame(log)); requestAnimationFrame(done)`)
		assert.Nil(t, reply.Get("stalled"))
		assert.Nil(t, tool.OK("snapshot").Get("stalled"))
	})
}

const streamedByReact = `
	import {createElement as h, Suspense, use} from "react";
	import {renderToPipeableStream} from "react-dom/server";
	const late = new Promise((resolve) => setTimeout(resolve, 50, "Balance 120"));
	const stream = renderToPipeableStream(h("main", null, h(Suspense, {fallback: "Loading"}, h(() => h("p", null, use(late))))),
		{onShellReady: () => stream.pipe(process.stdout)});`

func TestReactsStreamedContentAppears(t *testing.T) {
	tool := harness.Shared(t, harness.Hidden)
	render := exec.Command("node", "--input-type=module", "--eval", streamedByReact)
	render.Dir = harness.Root() + "/tests"
	html, err := render.Output()
	require.NoError(t, err, "run `make setup`")
	require.Contains(t, string(html), "Loading")

	tool.Open(string(html))
	tool.OK("wait", "--text", "Balance 120")
	reply := tool.OK("snapshot")
	assert.NotContains(t, reply.Text("text"), "Loading")
	assert.Nil(t, reply.Get("stalled"))
}
