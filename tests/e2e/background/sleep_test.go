package background_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

func TestWakingEndsAndBeginsAgain(t *testing.T) {
	t.Parallel() // it only waits
	tool := harness.Fresh(t, harness.Hidden)
	restored := make(chan struct{})
	tool.Handle("/restored", func(http.ResponseWriter, *http.Request) { close(restored) })
	// Once it has its own functions back, the page stops one of two loops.
	tool.Open(`<button onclick=start()>Start</button><script>
		const own = () => [requestAnimationFrame, requestAnimationFrame.call, setTimeout, setInterval, IntersectionObserver, Element.prototype.scrollTo];
		const before = own(), every = setInterval.bind(window), stop = clearInterval.bind(window);
		let asleep = false, id;
		const kept = () => asleep ? log("kept") : requestAnimationFrame(kept);
		const cancelled = () => asleep ? log("cancelled") : id = requestAnimationFrame(cancelled);
		function start() {
			kept(); cancelled();
			const check = every(() => {
				if (own().some((value, i) => value !== before[i])) return;
				stop(check); asleep = true; cancelAnimationFrame(id); fetch("/restored");
			}, 1000);
		}</script>`)
	tool.OK("click", "button")
	select {
	case <-restored:
	case <-time.After(2 * time.Minute):
		require.Fail(t, "the page never got its own functions back")
	}
	tool.Expect("await new Promise(requestAnimationFrame); L", `["kept"]`)
}
