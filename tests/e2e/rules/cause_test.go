package rules_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const post = `<script>const post = (way, body) => fetch('/w?way=' + way, {method: 'POST', body})</script>`

// grant gives one for the rest of the test.
func grant(t *testing.T, tool *harness.Tool, flags ...string) harness.Reply {
	t.Cleanup(func() { tool.OK("revoke", "--all") })
	return tool.OK(append([]string{"grant", here}, flags...)...)
}

func TestACauseLastsThroughTimersAndAnswers(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		tool.Serve("/data", "{}")
		under(t, tool, "ask")
		page := post + `<dialog id=d></dialog><script>const channel = new MessageChannel, pause = () => new Promise(go => setTimeout(go, 20))</script>`
		var clicks [][]string
		var want []string
		for _, c := range [][2]string{
			{"Timer", "pause().then(pause).then(go)"},
			{"Frame", "requestAnimationFrame(() => requestAnimationFrame(go))"},
			{"Await", "(async () => { await (await fetch('/data')).json(); for (let i = 0; i < 50; i++) await 0; go() })()"},
			{"XHR", "const x = new XMLHttpRequest; x.open('GET', '/data'); x.onload = async () => { await 0; go() }; x.send()"},
			{"Scheduler", "channel.port1.onmessage = go; channel.port2.postMessage(null); pause()"},
			{"Reader", "const r = new FileReader; r.onload = go; r.readAsText(new Blob(['a']))"},
			{"Database", "indexedDB.open('d').onsuccess = go"},
			{"Late", "setTimeout(go, 700)"},
		} {
			page += button(c[0], fmt.Sprintf("const go = () => post('%s'); %s", c[0], c[1]))
			clicks, want = append(clicks, click(c[0])), append(want, c[0])
		}
		tool.Open(page)
		grant(t, tool)
		for i, reply := range steps(tool, clicks...) {
			assert.Empty(t, code(reply), "%s: %s", clicks[i], reply.Stdout)
		}
		server.await(t, len(want))
		assert.ElementsMatch(t, want, server.ways())
		assert.Empty(t, tool.OK("held").Get("held"))
		assert.Regexp(t, `"Late": POST`, tool.Exec("log", "--writes").Stdout)
	})
}

func TestAnApprovalCoversOnlyWhatItsActionCauses(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		under(t, tool, "ask")
		// The search's answer waits until the page's own timer has tried to write.
		ticked := make(chan struct{}, 100)
		tool.Handle("/ticked", func(http.ResponseWriter, *http.Request) { ticked <- struct{}{} })
		tool.Handle("/slow", func(_ http.ResponseWriter, r *http.Request) {
			select {
			case <-ticked:
			case <-r.Context().Done():
			}
		})
		tool.Open(post + `<script>let searching, queue = []; const flush = () => queue.splice(0).forEach(id => post('delete' + id).catch(() => queue.push(id)))
			setInterval(() => { if (searching) { searching = false; post('ticker'); fetch('/ticked') } }, 20)</script>` +
			button("Delete", "queue.push(7); flush()") + button("Remove", "queue.push(8)") +
			button("Search", "searching = true; flush(); fetch('/slow').then(() => post('search'))"))

		tool.OK("cancel", tool.Fails(fault.Held, click("Delete")...).Text("held", 0, "id"))
		searched := tool.Fails(fault.Held, "submit", "#Search")
		assert.Contains(t, searched.Text("held", 0, "url"), "delete7", "a cancelled write that the search flushes")
		assert.Contains(t, searched.All(), "apart from this action")
		server.await(t, 1)
		assert.Equal(t, []string{"search"}, server.ways())

		tool.OK("cancel", "--all")
		tool.OK(click("Remove")...)
		tool.Fails(fault.Held, "submit", "#Search")
		assert.NotContains(t, server.ways(), "delete8", "what an earlier press has queued")

		tool.OK("cancel", "--all")
		tool.JS("queue = []")
		tool.OK("submit", "#Delete")
		assert.Contains(t, server.ways(), "delete7", "its own control, approved anew")
	})
}

func TestSubmitUsesUpTheHeldCopy(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(post + `<input id=a value=1>` + button("Pay", "this.disabled = true; post('pay', a.value).finally(() => this.disabled = false)"))
	held := tool.Fails(fault.Held, click("Pay")...)
	tool.OK("submit", "#Pay", "--expect", held.Text("held", 0, "summary"))
	tool.Fails(fault.Stale, "send", held.Text("held", 0, "id"))

	tool.Fails(fault.Held, click("Pay")...)
	tool.OK("fill", "#a", "2")
	tool.OK("submit", "#Pay")
	assert.Empty(t, tool.OK("held").Get("held"))
	require.Len(t, server.all(), 2)
	assert.Equal(t, []string{"1", "2"}, []string{server.all()[0].body, server.all()[1].body}, "a copy from before the edit is not sent")
}

func TestKeepAlivesGoOnAndNothingElseRidesOnThem(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "read")
	tool.Open(waysHead + `<input id=a><script>const jobs = []; setInterval(() => jobs.splice(0).forEach(job => job()), 10)
		const send = (query, body) => fetch('/w?' + query, {method: 'POST', body}).catch(() => {})
		addEventListener('hashchange', () => jobs.push(...({
			'#a': [() => send('way=poll&action=heartbeat'), () => socket.send('{"type":"ping","id":4}'), () => socket.send('pong'),
				() => socket.send('{"method":"ping","id":"a1b2"}'), () => socket.send('{"type":"ping","text":"hello"}'),
				() => send('way=typed&action=refresh', 'text=' + a.value), () => send('way=named&action=refresh-all'), () => socket.send('ping 7')],
			'#b': [() => send('way=poll&action=heartbeat'), () => send('way=queued&action=poll', 'id=7')],
		})[location.hash], () => document.body.append('Ran' + location.hash)))</script>` +
		button("Reload", "send('way=pressed&action=refresh')") + button("Delete", "location.hash = 'b'"))
	tool.OK("wait", "--text", "Connected")
	tool.OK("fill", "#a", "my words")
	tool.Fails(fault.Denied, click("Reload")...)
	tool.OK("open", tool.OK("get", "url").Text("value")+"#a")
	tool.OK("wait", "--text", "Ran#a")
	server.await(t, 4)
	tool.Run(click("Delete")...)
	tool.OK("wait", "--text", "Ran#b")
	server.await(t, 5)
	assert.ElementsMatch(t, []string{"poll", "Socket", "Socket", "Socket", "poll"}, server.ways())
}

func TestAChoiceDoesNotRideOnAKeepAlive(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "read")
	tool.Open(post + `<label><input id=yes type=radio name=o>Yes</label><script>let ticks = 0; setInterval(() => yes.checked && ++ticks == 15 &&
		post('vote&action=poll', 'vote=yes').catch(() => {}).then(() => document.body.append('Ran')), 100)</script>`)
	tool.OK("check", "label=Yes")
	tool.OK("wait", "--text", "Ran")
	assert.Empty(t, server.all())
}

func TestAGrantDoesNotSendARetryToo(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(post + button("Save", "post('save', 'n=1')"))
	tool.Fails(fault.Held, click("Save")...)
	tool.Fails(fault.Held, click("Save")...)
	grant(t, tool)
	server.await(t, 1)
	assert.Len(t, tool.OK("held").Get("held"), 1)
	assert.Equal(t, []string{"save"}, server.ways())
}

func TestAPageThatIgnoresUsWhileAWriteIsHeldIsExplained(t *testing.T) {
	tool := harness.New(t)
	newRecord(tool)
	under(t, tool, "ask")
	late, run := lateButton(tool, "Late", "busy = true; for (const n of [1, 2, 3]) post('sync', 'n=' + n).catch(() => {})")
	tool.Open(post + `<script>let busy</script><form onsubmit="busy || document.body.append('Found'); return false"><input id=q type=search></form>` + late)
	tool.OK(click("Late")...)
	run()
	assert.Contains(t, tool.OK("press", "Enter", "--target", "#q").All(), "may ignore you")
	assert.Contains(t, tool.Fails(fault.NotVerified, "submit", "#q").All(), "may ignore you")
	assert.Len(t, tool.OK("held").Get("held"), 1, "its repeats are one entry")
}

func TestAnOutboxIsUndoneWithItsWrite(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		const stored = "document.title = JSON.stringify([{...localStorage}, {...sessionStorage}], ['theme', 'outbox', 'failed', 'tick'])"
		page := post + `<script>localStorage.outbox ??= '[]'; setInterval(() => { localStorage.tick = window.armed ?? ''; ` + stored + ` }, 10)</script>` +
			button("Theme", "localStorage.theme = 'dark'") +
			button("Delete", "armed = 'yes'; localStorage.outbox = '[7]'; post('delete').then(() => log(localStorage.outbox), () => sessionStorage.setItem('failed', 7))") +
			button("Archive", "indexedDB.open('outbox').onupgradeneeded = e => { e.target.result.createObjectStore('s').put(7, 1); post('archive').catch(() => {}) }; setTimeout(() => {}, 300)")
		const untouched = `[{"theme":"dark","outbox":"[]","tick":"yes"},{}]`
		title := func() bool { return tool.OK("get", "title").Text("value") == untouched }
		for _, level := range []string{"read", "ask"} {
			under(t, tool, level)
			tool.Open(page)
			tool.OK(click("Theme")...)
			held := tool.Run(click("Delete")...)
			require.NotZero(t, held.Exit)
			assert.Eventually(t, title, harness.Patience, pollPause, level)
			if level == "ask" {
				tool.OK("send", held.Text("held", 0, "id"))
				tool.Expect("L", `["[7]"]`)
			}
		}
		said := tool.Run(click("Archive")...).All()
		require.Eventually(t, func() bool { said += tool.OK("held").All(); return strings.Contains(said, "IndexedDB") }, harness.Patience, pollPause)
		assert.Equal(t, []string{"delete"}, server.ways())
	})
}

func TestAnOutboxIsUndoneWhenTheBrowserCallsThePage(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		const keep = "localStorage.queued = 7; post('delete').catch(() => {})"
		under(t, tool, "read")
		tool.Open(post + button("Delete", keep) +
			button("Remove", "const x = new XMLHttpRequest; x.onload = () => { "+keep+" }; x.open('GET', location.href); x.send()"))
		for _, step := range [][]string{click("Remove"), append(click("Delete"), "--native")} {
			tool.Fails(fault.Denied, step...)
			assert.NotContains(t, tool.OK("storage").Stdout, "queued", step)
		}
		assert.Empty(t, server.ways())
	})
}

func TestAnOutboxThatAnEarlierActionFilledIsUndone(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		under(t, tool, "read")
		tool.Open(post + `<script>const flush = () => localStorage.note && post('note', JSON.stringify([localStorage.note, localStorage.space])).catch(() => {}); flush()</script>
			<input id=a oninput="localStorage.note = value; localStorage.lastField = id + ' field'">` + button("Save", "flush()") + button("Team", "localStorage.space = 'team-7'"))
		tool.OK(click("Team")...)
		tool.OK("fill", "#a", "my words")
		tool.Fails(fault.Denied, click("Save")...)
		tool.OK("reload")
		names := tool.OK("storage").Stdout
		assert.NotContains(t, names, "note")
		assert.Contains(t, names, "lastField")
		assert.Contains(t, names, "space")
		assert.Empty(t, server.ways())
	})
}

func TestAnApprovedSaveDoesNotFlushAQueuedDelete(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(post + `<script>const queue = []</script>` + button("Delete", "queue.push('delete')") + button("Save", "queue.splice(0).forEach(way => post(way))"))
	tool.OK(click("Delete")...)
	tool.Fails(fault.Held, "submit", "#Save")
	assert.Empty(t, server.ways())
}

func TestMessagesToWorkersAndFrames(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		const relay = `e => e.data.way && fetch('/w?way=' + e.data.way, {method: 'POST'})`
		worker := tool.Serve("", "new BroadcastChannel('c').onmessage = "+relay+"; onmessage = e => e.ports[0] ? e.ports[0].onmessage = "+relay+" : ("+relay+")(e)", "Content-Type", "text/javascript")
		under(t, tool, "ask")
		tool.Open(`<iframe id=f src=` + harness.OtherSite(tool.Page("<script>onmessage = "+relay+"</script>")) + `></iframe>
			<script>const w = new Worker('` + worker + `'), {port1, port2} = new MessageChannel, kept = f.contentWindow; w.postMessage(0, [port2])</script>
			<form onsubmit="w.postMessage({way: 'form'}); return false"><button id=Form>OK</button></form>` +
			button("Save", "const m = {way: 'worker'}; w.postMessage(m); m.way = 'altered'") + button("Add", "port1.postMessage({way: 'port'})") +
			button("Pay", "f.contentWindow.postMessage({way: 'frame'}, '*')") + button("Delete", "frames[0].postMessage({way: 'frames'}, '*')") +
			button("Remove", "new BroadcastChannel('c').postMessage({way: 'channel'})") + button("March", "w.postMessage({})") + button("Zoom", "f.contentWindow.postMessage({}, '*')") + button("Publish", "kept.postMessage({}, '*')"))
		send := []string{"send"}
		for i, reply := range steps(tool, click("Form"), click("Save"), click("Add"), click("Pay"), click("Delete"), click("Remove"), click("March"), click("Zoom"), click("Publish")) {
			if i < 6 {
				require.Equal(t, "held", code(reply), reply.Stdout)
				assert.Contains(t, reply.Text("held", 0, "summary"), "(a message to a")
				send = append(send, reply.Text("held", 0, "id"))
			} else {
				assert.Equal(t, []any{"", "MESSAGE"}, []any{code(reply), reply.Get("unchecked", 0, "method")}, reply.Stdout)
			}
		}
		require.Empty(t, server.all())
		tool.OK(send...)
		server.await(t, 6)
		assert.ElementsMatch(t, []string{"form", "worker", "port", "frame", "frames", "channel"}, server.ways())
	})
}

func TestWhatGetsPastIsReported(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		newRecord(tool)
		under(t, tool, "read")
		awaitUnchecked := func(want string, reply harness.Reply) {
			t.Helper()
			said := fmt.Sprint(reply.Get("unchecked"), reply.Get("stopped"))
			assert.Eventually(t, func() bool {
				said += fmt.Sprint(tool.OK("get", "url").Get("unchecked"))
				return strings.Contains(said, want)
			}, harness.Patience, pollPause, want)
		}
		home := tool.Page("Home")
		away := tool.Handle("", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, home, http.StatusFound) })
		page := `<script>const beacon = navigator.sendBeacon.bind(navigator)</script><a id=Link href=` + away + `>Link</a>` +
			button("Beacon", "beacon('/w?way=beacon')") + button("Logout", "location = '"+away+"?_token=1'")
		awaitUnchecked("way=loading", tool.OK("open", tool.Page(post+"<script>post('loading').then(r => r.text())</script>")))
		awaitUnchecked("way=form", tool.OK("open", tool.Page("<form method=post action=/w?way=form></form><script>document.forms[0].submit()</script>")))
		assert.Nil(t, tool.OK("open", tool.Page(page)).Get("unchecked"))
		awaitUnchecked("way=beacon", tool.OK(click("Beacon")...))
		awaitUnchecked(tool.Origin, tool.Run(click("Logout")...))
		tool.Open(`<iframe id=f></iframe><input id=a oninput="setTimeout(() => w.postMessage(value), 600)"><script>const w = new Worker('data:,')</script>` +
			button("Frame", "f.src = '/w?way=frame&_token=1'") + button("Save", "indexedDB.open('q').onupgradeneeded = e => e.target.result.createObjectStore('s').put(7, 1)") +
			`<form onsubmit="location = '` + home + `?id=7'; return false"><input type=hidden name=id value=7><button id=Delete>Delete</button></form>`)
		awaitUnchecked("way=frame", tool.OK(click("Frame")...))
		awaitUnchecked("gave a worker", tool.OK("fill", "#a", "x"))
		awaitUnchecked("IndexedDB", tool.OK(click("Save")...))
		awaitUnchecked(home, tool.Run(click("Delete")...))
		tool.Open(page)
		assert.Nil(t, tool.OK(click("Link")...).Get("unchecked"), "a link is judged, wherever it redirects to")
	})
}
