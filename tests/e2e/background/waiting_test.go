package background_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

func TestAnActionFollowsWhatItStarted(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		for _, script := range []string{
			`requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => requestAnimationFrame(done), 20)))`,
			`go.style.transition = "margin .5s"; go.offsetWidth; go.ontransitionend = done; go.style.margin = "20px"`,
			`go.animate({opacity: [0, 1]}, 500).finished.then(() => requestAnimationFrame(done))`,
		} {
			assert.Contains(t, start(tool, "", script).Text("changes"), "Finished", script)
		}
	})
}

func TestAnActionDoesNotWaitForWhatNeverEnds(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		reply := start(tool, `<style>@keyframes life{to{opacity:.9}}</style>`, `
			out.textContent = "Card declined"; out.style.animation = "life 600s"; out.onanimationend = () => out.remove();
			go.animate({rotate: ["0deg", "1deg"]}, {duration: 100, iterations: Infinity});
			(function loop() { requestAnimationFrame(loop) })();`)
		assert.Contains(t, reply.Text("changes"), "Card declined")
		assert.Contains(t, tool.Snapshot(), "Card declined", "time is never skipped")
	})
}

func TestATargetThatIsStillOpeningIsWaitedFor(t *testing.T) {
	harness.Both(t, func(_ *testing.T, tool *harness.Tool) {
		tool.Open(`<div role=dialog id=box><button onclick="log(window.opening.playState)">Confirm</button></div>`)
		tool.JS(`window.opening = box.animate({translate: ["0 -5px", "0 0"]}, 1200); 0`)
		tool.OK("click", "text=Confirm")
		tool.Expect("L", `["finished"]`)
	})
}
