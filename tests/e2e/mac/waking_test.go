package mac

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Its Go button starts one of everything that waking gives.
const busyPage = `<button id=go>Go</button><p id=box style="transition:opacity 50ms">Box</p><p id=out></p>
	<div id=pane style="height:50px;overflow:auto"><p style="height:500px"></p></div><script>
	const logOnce = (name) => () => { log(name); if (L.length === 7) out.textContent = "Finished" };
	go.onclick = () => {
		requestAnimationFrame(logOnce("frame"));
		box.ontransitionstart = logOnce("start"); box.ontransitionend = logOnce("end"); box.style.opacity = 0.5;
		go.animate({opacity: [0, 1]}, 50).onfinish = logOnce("finish");
		new ResizeObserver(logOnce("size")).observe(box);
		new IntersectionObserver(logOnce("seen")).observe(box);
		pane.onscroll = logOnce("scroll"); pane.scrollTop = 100;
	}</script>`

const eachOnce = `["end", "finish", "frame", "scroll", "seen", "size", "start"]`

func TestNothingFiresTwiceHiddenOrThenShown(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"hidden-updates=stop", "hidden-updates=run", "suspend=yes"} {
		t.Run(setting, func(t *testing.T) {
			m := newMac(t, setting)
			m.Open(busyPage)
			m.OK("click", "#go")
			assert.Nil(t, m.OK("wait", "--text", "Finished").Get("stalled"))
			m.Expect("[document.hidden, L.toSorted()]", `[true, `+eachOnce+`]`)

			m.OK("tab", "show")
			m.Expect(`const frame = () => new Promise(requestAnimationFrame); await frame(); await frame(); await frame();
				[document.hidden, L.toSorted()]`, `[false, `+eachOnce+`]`)
			m.Expect(`await new Promise((resolve) => { box.ontransitionend = () => resolve("a later one arrives"); box.style.opacity = 1 })`,
				`"a later one arrives"`)
		})
	}
}

func TestAMissedFrameIsAStallWhereUpdatesRun(t *testing.T) {
	m := newMac(t, "hidden-updates=run")
	m.Open(`<p id=out>Loading</p><script>requestAnimationFrame(() => { out.textContent = "Dashboard" })</script>`)
	assert.Equal(t, true, m.OK("snapshot").Get("stalled"))
	m.Expect("out.textContent", `"Loading"`)
}

func TestShowingTheTabEndsAStall(t *testing.T) {
	m := newMac(t)
	m.Open(`<p id=out>Loading</p><script>requestAnimationFrame(() => { out.textContent = "Dashboard" })</script>`)
	assert.Equal(t, true, m.OK("snapshot").Get("stalled"))
	m.OK("tab", "show")
	m.OK("wait", "--text", "Dashboard")
	m.userOpens("")
	assert.Nil(t, m.OK("snapshot").Get("stalled"), "hidden again, with nothing missed")
}

func TestTheUsersTabIsWokenOnlyDuringAChange(t *testing.T) {
	m := newMac(t)
	// The title tells whether the page has its own functions, without a change of ours to ask.
	m.userOpens(`<button onclick="requestAnimationFrame(() => { this.textContent = 'Drawn' })">Go</button><script>
		const own = () => [requestAnimationFrame, setTimeout, setInterval, ResizeObserver, scrollTo, Element.prototype.animate, history.pushState, fetch], before = own();
		Object.defineProperty(HTMLElement.prototype, "localName", { get() {
			document.title = own().every((value, i) => value === before[i]) ? "its own" : "patched" } })</script>`)
	m.OK("tab", "use", "front")
	m.userOpens("")
	title := func() string {
		m.Snapshot()
		m.OK("get", "text", "button")
		return m.OK("get", "title").Text("value")
	}
	assert.Equal(t, "its own", title())
	assert.Contains(t, m.OK("click", "button").Text("changes"), "Drawn")
	assert.Equal(t, "its own", title())
}
