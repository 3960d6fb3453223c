package background_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

const pane = `<div id=pane style="height:100px;overflow:auto;scroll-behavior:smooth"><div style="height:900px"></div><p id=end>End</p></div>`

var pages = []struct{ name, html, script, want string }{
	{"frames keep their order, time and cancelling", "", `
		let first;
		requestAnimationFrame((time) => { first = time; log("a"); Promise.resolve().then(() => log("promise")); cancelAnimationFrame(c) });
		requestAnimationFrame(() => { throw new Error("one callback fails") });
		requestAnimationFrame((time) => { log(time === first); requestAnimationFrame((next) => { log(next > first); done() }) });
		const c = requestAnimationFrame(() => log("cancelled"));`,
		`["a", "promise", true, true]`},
	// Slowed to one a second, these would outlast the wait.
	{"chains of timers", "", `(async () => {
			for (let i = 0; i < 60; i++) await new Promise((resolve) => setTimeout(resolve, 2));
			clearTimeout(setTimeout(log, 0, "cancelled"));
			let ticks = 0;
			const id = setInterval((word) => { if (++ticks >= 60) { clearInterval(id); log(word); setTimeout(done, 50) } }, 5, "cleared");
		})()`, `["cleared"]`},
	{"a transition", `<p id=box style="transition:opacity .1s">Box</p>`, `
		for (const phase of ["run", "start", "end"]) box.addEventListener("transition" + phase, (e) => log(phase + " " + e.propertyName));
		box.addEventListener("transitionend", (e) => { log(e.elapsedTime); log(getComputedStyle(box).opacity); setTimeout(done, 50) });
		box.style.opacity = 0.5;`,
		`["run opacity", "start opacity", "end opacity", 0.1, "0.5"]`},
	{"an animation takes its time, and a cancelled one never ends", `<style>@keyframes fade{to{opacity:0}}</style><p id=a>A</p><p id=b>B</p>`, `
		const began = performance.now();
		a.style.animation = "fade .3s"; b.style.animation = "fade 60s";
		b.onanimationstart = () => { b.style.animation = "" };
		b.onanimationend = () => log("b ended");
		b.addEventListener("animationcancel", () => log("b cancelled"));
		a.onanimationend = (e) => { b.style.animation = ""; log(e.animationName); log(performance.now() - began > 250); setTimeout(done, 50) };`,
		`["b cancelled", "fade", true]`},
	{"script animations", `<p id=box>Box</p>`, `
		const animation = box.animate({opacity: [1, 0]}, 80);
		animation.startTime = performance.now();
		animation.finished.then(() => log("promise"));
		animation.onfinish = () => { log("event"); setTimeout(done, 50) };
		const paused = box.animate({color: ["red", "blue"]}, 10);
		paused.pause();
		paused.onfinish = () => log("paused finished");`,
		`["promise", "event"]`},
	{"a shadow root", `<div id=host></div>`, `
		const inner = host.attachShadow({mode: "closed"}).appendChild(document.createElement("p"));
		inner.style.cssText = "transition:width 50ms;width:10px";
		inner.offsetWidth;
		inner.ontransitionend = () => { log(inner.offsetWidth); done() };
		inner.style.width = "40px";`, `[40]`},
	{"a same-origin frame", "", `
		const frame = document.body.appendChild(document.createElement("iframe"));
		frame.onload = () => frame.contentWindow.requestAnimationFrame(() => {
			frame.contentDocument.body.animate({opacity: [0, 1]}, 50).onfinish = () => { log("framed"); done() } });
		frame.srcdoc = "<p>Inside";`, `["framed"]`},
	{"sizes", `<div id=box style="width:50px;padding:5px;border:1px solid">Box</div>`, `
		const observer = new ResizeObserver(([{contentRect, borderBoxSize}]) => {
			log([contentRect.width, borderBoxSize[0].inlineSize]);
			if (L.length === 1) return requestAnimationFrame(() => { box.style.width = "80px" });
			observer.disconnect(); box.style.width = "90px"; setTimeout(done, 80) });
		observer.observe(box);`, `[[50, 62], [80, 92]]`},
	{"intersections after smooth scrolling", pane, `
		new IntersectionObserver(([entry]) => {
			log(entry instanceof IntersectionObserverEntry && entry.isIntersecting);
			if (entry.isIntersecting) setTimeout(done, 80); else pane.scrollTop = 2000;
		}).observe(end);`, `[false, true]`},
	{"one scroll event for one move", pane + `<div style="height:3000px"></div>`, `
		pane.onscroll = () => { log("pane"); scrollTo(0, 300) };
		onscroll = () => { log(scrollY); setTimeout(done, 80) };
		pane.scrollTo({top: 200, behavior: "instant"});`, `["pane", 300]`},
	{"a lazy image", "", `
		const image = Object.assign(new Image(20, 20), {loading: "lazy", onerror: () => { log("asked for"); done() }});
		document.body.append(image);
		image.src = "/no-picture";`, `["asked for"]`},
}

func TestAPageRunsAsIfItWereShown(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		for _, page := range pages {
			t.Log(page.name)
			start(tool, page.html, page.script)
			finish(tool, page.want)
			assert.Equal(t, tool.Hidden, tool.JS("document.hidden"), "it is never faked")
		}
	})
}

func TestWakingUnderAStrictPolicy(t *testing.T) {
	tool := harness.Shared(t, harness.Hidden)
	start(tool, "", `document.onsecuritypolicyviolation = (e) => log(e.violatedDirective);
		addEventListener("securitypolicyviolation", (e) => log(e.violatedDirective));
		new ResizeObserver(() => requestAnimationFrame(() => { go.animate({opacity: [0, 1]}, 50).onfinish = done })).observe(go);`,
		"Content-Security-Policy", "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'")
	finish(tool, `[]`)
}

func TestSkippedContentCanBeWorked(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<div style="height:3000px"></div><section style="content-visibility:auto"><p>Clause</p><button onclick=log(1)>Agree</button></section>`)
		assert.Contains(t, tool.OK("read", "--all").Text("text"), "Clause")
		tool.OK("click", "text=Agree")
		tool.Expect("L", `[1]`)
	})
}

func TestOurOwnScrollingIsAnnounced(t *testing.T) {
	harness.Both(t, func(_ *testing.T, tool *harness.Tool) {
		tool.Open(pane + `<script>pane.onscroll = () => log(pane.scrollTop > 0)</script>`)
		tool.OK("click", "#end")
		tool.OK("scroll", "top", "#pane")
		tool.Expect("L", `[true, false]`)
	})
}
