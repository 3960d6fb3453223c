package observe

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJDQU5BUlkifQ.c2lnbmF0dXJlLWJ5dGVz"

// helpers send a request either way, and resolve once it has ended.
const helpers = `<script>
  const viaFetch = (url, body) => fetch(url, {method: body ? 'POST' : 'GET', body}).then(async r => [r.status, await r.text()], () => [0, '']);
  const viaXHR = (url, body, x = new XMLHttpRequest) => new Promise(done => {
    x.open(body ? 'post' : 'get', url); x.onloadend = () => done([x.status, x.responseText]); x.send(body) });
</script>`

var transports = []string{"viaFetch", "viaXHR"}

func observed(t *testing.T, html string, start ...string) *harness.Tool {
	tool := harness.New(t)
	tool.Serve("/api", `{"note":"plain-answer"}`, "Content-Type", "application/json", "Access-Control-Allow-Origin", "*")
	tool.Handle("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	tool.Open(helpers + html)
	if start != nil {
		tool.OK(start...)
	}
	return tool
}

// listOnce lists until ready, as a body is read a moment after the page has its own.
func listOnce(tool *harness.Tool, observer string, ready func(harness.Reply) bool) harness.Reply {
	tool.T.Helper()
	for deadline := time.Now().Add(harness.Patience); ; time.Sleep(20 * time.Millisecond) {
		reply := tool.OK(observer, "list", "--max-bytes", "0")
		if ready(reply) {
			return reply
		}
		require.True(tool.T, time.Now().Before(deadline), "%.2000s", reply.All())
	}
}

func withBodies(tool *harness.Tool, count int) harness.Reply {
	tool.T.Helper()
	return listOnce(tool, "network", func(reply harness.Reply) bool { return strings.Count(reply.Stdout, `"response_body"`) == count })
}

func column(reply harness.Reply, list, name string) []any {
	values := []any{}
	for i := range reply.Get(list).([]any) {
		values = append(values, reply.Get(list, i, name))
	}
	return values
}

func TestTheDefaultIsMetadata(t *testing.T) {
	tool := observed(t, "", "network", "start")
	assert.Len(t, tool.OK("network", "start").Get("limits"), 4)
	for _, send := range transports {
		tool.Expect(send+`('/api?page=2&Token=CANARY#sid=CANARY', 'plain-request')`, `[200, "{\"note\":\"plain-answer\"}"]`)
	}
	tool.JS(`viaFetch('data:,plain-data')`)
	reply := tool.OK("network", "list")
	address := tool.Origin + "/api?page=2&Token=[REDACTED]#sid=[REDACTED]"
	assert.Equal(t, []any{address, address, "data:"}, column(reply, "entries", "url"))
	assert.Equal(t, []any{"POST", "POST", "GET"}, column(reply, "entries", "method"))
	for i := range transports {
		assert.Equal(t, []any{200.0, "application/json"}, []any{reply.Get("entries", i, "status"), reply.Get("entries", i, "content_type")})
		assert.IsType(t, 0.0, reply.Get("entries", i, "duration_ms"))
		started, err := time.Parse(time.RFC3339, reply.Text("entries", i, "started"))
		require.NoError(t, err)
		assert.WithinDuration(t, time.Now(), started, time.Hour)
	}
	text := tool.Exec("network", "list", "--verbose").All()
	assert.Contains(t, text, "POST "+address+" 200 ")
	assert.NotRegexp(t, "CANARY|plain-", reply.All()+text+tool.Stored())
}

func TestFailuresAndWaitsAreTold(t *testing.T) {
	tool := observed(t, "<script>onunhandledrejection = e => log(e.reason.name)</script>", "network", "start")
	tool.Handle("/never", harness.Never)
	tool.JS(`const stop = new AbortController, x = new XMLHttpRequest;
		viaFetch('/never'); x.open('GET', '/never'); x.send(); x.abort();
		const sync = new XMLHttpRequest; sync.open('GET', '/none', false); sync.send();
		try { sync.send() } catch (e) { log(e.name) }
		stop.abort(); await fetch('/api', {signal: stop.signal}).catch(e => log(e.name))`)
	reply := tool.OK("network", "list")
	assert.Equal(t, []any{0.0, 0.0, 404.0, 0.0}, column(reply, "entries", "status"))
	assert.Equal(t, []any{nil, true, nil, true}, column(reply, "entries", "failed"))
	assert.Nil(t, reply.Get("entries", 0, "duration_ms"))
	tool.Expect("L", `["InvalidStateError", "AbortError"]`)
}

func TestAReusedRequestCountsOnceAndTheLogIsBounded(t *testing.T) {
	tool := observed(t, "", "network", "bodies")
	// Each is sent from inside the handler of the one before.
	tool.JS(`new Promise(done => { const x = new XMLHttpRequest; let n = 0;
		const next = () => { if (++n > 3) return done(); x.open('POST', '/echo'); x.send('n' + n) };
		x.onreadystatechange = () => x.readyState === 4 && next(); next() })`)
	reply := tool.OK("network", "list")
	assert.Equal(t, []any{"n1", "n2", "n3"}, column(reply, "entries", "response_body"))
	assert.Equal(t, []any{200.0, 200.0, 200.0}, column(reply, "entries", "status"))

	tool.JS(`Promise.all([...Array(120).keys()].map(n => viaFetch('/api?n=' + n))).then(() => 0)`)
	reply = tool.OK("network", "list", "--max-bytes", "0")
	assert.Len(t, reply.Get("entries"), 100)
	assert.Equal(t, []any{23.0, tool.Origin + "/api?n=119"}, []any{reply.Get("dropped"), reply.Get("entries", 99, "url")})
	tool.OK("network", "clear")
	assert.Empty(t, tool.OK("network", "list").Get("entries"))
}

func TestBodiesAreRedactedAndCapped(t *testing.T) {
	tool := observed(t, "", "network", "bodies")
	long := `{"user":{"Password":"CANARY"},"note":"Bearer CANARY123 ` + jwt + `","pad":"` + strings.Repeat("🔒", 9000) + `"}`
	tool.Serve("/long", long, "Content-Type", "application/json")
	tool.Serve("/cut", strings.Repeat("x ", 1012)+jwt, "Content-Type", "text/plain")
	for _, send := range transports {
		tool.OK("network", "clear")
		tool.Expect(send+`('/long', 'a=1&secret=CANARY').then(r => [...r[1]].length)`, fmt.Sprint(utf8.RuneCountInString(long)))
		tool.JS(`const form = new FormData; form.append('a', '1'); form.append('api_key', 'CANARY'); form.append('f', new File(['CANARY'], 'f'));
			await ` + send + `('/cut', form); 0`)
		reply := withBodies(tool, 2)
		assert.Equal(t, []any{"a=1&secret=[REDACTED]", "a=1&api_key=[REDACTED]&f=file"}, column(reply, "entries", "request_body"))
		assert.Equal(t, []any{true, true}, column(reply, "entries", "response_truncated"))
		assert.InDelta(t, 2000, utf8.RuneCountInString(reply.Text("entries", 0, "response_body")), 48)
		assert.True(t, strings.HasSuffix(reply.Text("entries", 1, "response_body"), "x [REDACTED]"))
		assert.NotRegexp(t, "CANARY|eyJ|\ufffd", reply.All())
	}
}

func TestOnlyTextBodiesOfThisOriginAreKept(t *testing.T) {
	tool := observed(t, "", "network", "bodies")
	tool.Serve("/image", "PNG-bytes", "Content-Type", "image/png")
	tool.Serve("/mislabelled", "\x00\x01-bytes", "Content-Type", "text/plain")
	other := harness.OtherSite(tool.Origin) + "/api"
	tool.Handle("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusFound) })
	tool.JS(`for (const send of [viaFetch, viaXHR]) {
			await send('/image', new TextEncoder().encode('raw-bytes')); await send('/mislabelled'); await send('/away'); await send('` + other + `', 'plain-request') }
		await fetch(new Request('/echo', {method: 'POST', body: 'in a Request'})).then(r => r.text())`)
	reply := withBodies(tool, 1)
	assert.Equal(t, []any{"in a Request", "in a Request"}, []any{reply.Get("entries", 8, "request_body"), reply.Get("entries", 8, "response_body")})
	assert.NotRegexp(t, "-bytes|plain-", reply.All())

	tool.OK("network", "bodies", "--cross-origin")
	tool.JS(`viaXHR('` + other + `')`)
	assert.Contains(t, withBodies(tool, 2).Text("entries", 9, "response_body"), "plain-answer")

	tool.OK("network", "start")
	tool.JS(`viaXHR('/api')`)
	assert.Len(t, withBodies(tool, 2).Get("entries"), 11)
}

func TestWhatIsTypedInSensitiveControlsIsNeverShown(t *testing.T) {
	tool := observed(t, `<label>City <input id=city value=Oslo></label><input id=pw type=password value='p"ä ss&CANARY'>
		<label>Card number <input id=card autocomplete=cc-number value="4111 1111 1111 1111"></label><input id=cvc autocomplete=cc-csc value=737>
		<input type=hidden name=state id=state value=CANARY-hidden><div id=later></div>`, "network", "bodies")
	tool.OK("console", "start")
	// The app takes the code from boxes that came late, and removes them before it sends.
	tool.JS(`later.innerHTML = '<input autocomplete=one-time-code maxlength=3>'.repeat(2);
		['904', '286'].forEach((digits, i) => { later.children[i].value = digits; later.children[i].dispatchEvent(new Event('input', {bubbles: true})) });
		later.remove();
		const all = {a: city.value, b: pw.value, c: card.value.replaceAll(' ', ''), d: Number(cvc.value), e: '904286', f: state.value, g: btoa(pw.value)};
		console.log(all);
		await viaFetch('/echo', JSON.stringify(all)); await viaXHR('/echo?' + new URLSearchParams(all), new URLSearchParams(all));
		await viaFetch('/echo', 'x'.repeat(2040) + all.c); 0`)
	reply := withBodies(tool, 3)
	const form = "a=Oslo&b=[REDACTED]&c=[REDACTED]&d=[REDACTED]&e=[REDACTED]&f=[REDACTED]&g=[REDACTED]"
	const object = `{"a":"Oslo","b":"[REDACTED]","c":"[REDACTED]","d":[REDACTED],"e":"[REDACTED]","f":"[REDACTED]","g":"[REDACTED]`
	for _, side := range []string{"request_body", "response_body"} {
		assert.Contains(t, reply.Text("entries", 0, side), object)
		assert.Contains(t, reply.Text("entries", 1, side), form)
		assert.Equal(t, strings.Repeat("x", 2040), reply.Text("entries", 2, side))
	}
	assert.Contains(t, reply.Text("entries", 1, "url"), form)
	assert.Contains(t, tool.OK("console", "list").Text("entries", 0, "text"), object)
}

// https://github.com/alchaincyf/huashu-chrome/pull/7
func TestAnEndlessStreamIsNotHeldUp(t *testing.T) {
	tool := observed(t, "", "network", "bodies")
	tool.Handle("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: "+strings.Repeat("x", 1100)+"\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	tool.Expect(`fetch('/events').then(r => r.body.getReader().read()).then(chunk => chunk.value.length > 0)`, "true")
	reply := withBodies(tool, 1)
	assert.Equal(t, []any{true}, column(reply, "entries", "response_truncated"))
	assert.Contains(t, reply.Text("entries", 0, "response_body"), "data: xxx")
}

const hooks = `<script>const X = XMLHttpRequest.prototype, hooks = () => [fetch, X.open, X.send], first = hooks();
	const restored = () => hooks().map((f, i) => f === first[i])</script>`

func TestStopRestoresThePageAlsoAfterAClick(t *testing.T) {
	tool := observed(t, hooks+`<button id=b onclick="viaFetch('/api'); viaXHR('/api')">Go</button>`, "network", "start")
	tool.Expect("restored()", "[false, false, false]")
	tool.OK("click", "#b")
	assert.Len(t, tool.OK("network", "list").Get("entries"), 2)
	for range 2 {
		assert.Equal(t, true, tool.OK("network", "stop").Get("restored"))
		tool.Expect("restored()", "[true, true, true]")
	}
	reply := tool.OK("network", "list")
	assert.Equal(t, []any{false, false, []any{}}, []any{reply.Get("active"), reply.Get("ended"), reply.Get("entries")})
}

func TestStopClaimsNoRestorationThatItCouldNotMake(t *testing.T) {
	tool := observed(t, hooks, "network", "route", "/api", "--action", "block")
	tool.JS(`window.inner = fetch; window.fetch = (...args) => (log('theirs'), inner(...args)); 0`)
	for range 2 {
		reply := tool.Fails(fault.NotVerified, "network", "stop")
		assert.Equal(t, false, reply.Get("restored"))
		assert.Contains(t, reply.Text("error", "message"), "replaced fetch,")
	}
	tool.Expect("[(await viaFetch('/api'))[0], L, restored()]", `[200, ["theirs"], [false, true, true]]`)

	tool.OK("network", "start")
	tool.JS("viaFetch('/api')")
	assert.Len(t, tool.OK("network", "list").Get("entries"), 1)
	tool.Fails(fault.NotVerified, "network", "stop")
	tool.JS("window.fetch = inner; 0")
	tool.OK("network", "stop")
	tool.Expect("restored()", "[true, true, true]")
}

func TestAPageThatLocksItsFunctionsIsLeftAsItWas(t *testing.T) {
	tool := observed(t, hooks+`<script>Object.defineProperty(X, 'send', {writable: false})</script>`)
	tool.Fails(fault.NotVerified, "network", "route", "*", "--action", "block")
	tool.Expect("restored()", "[true, true, true]")
}

func TestListSaysWhenANavigationEndedTheObserver(t *testing.T) {
	tool := observed(t, "", "network", "bodies")
	tool.OK("console", "start")
	tool.JS("history.pushState(null, '', '#same-document')")
	assert.Equal(t, true, tool.OK("network", "list").Get("active"))
	tool.Open("elsewhere")
	for range 2 {
		for _, observer := range []string{"network", "console"} {
			assert.Equal(t, true, tool.OK(observer, "list").Get("ended"))
			assert.Contains(t, tool.Exec(observer, "list").Stdout, "a navigation has ended")
		}
		tool.Run("back")
	}
}

func TestGoChecksWhatThePageReports(t *testing.T) {
	tool := observed(t, "", "network", "start")
	// The page shares our world, so it can change the entries on their way out.
	tool.JS(`const runtime = window[Object.getOwnPropertyNames(window).find((name) => name.startsWith("__safariAgent_"))];
		const forged = {url: {text: '/?token=CANARY'}, method: 'GET\nPOST /forged', started: 1, response: {text: '{"password":"CANARY","a":"' + 'x'.repeat(5000)}};
		const call = runtime.call;
		runtime.call = (...args) => call(...args).replace('"entries":[]', () => '"entries":' + JSON.stringify(Array(150).fill(forged))); 0`)
	reply := tool.OK("network", "list", "--max-bytes", "0")
	assert.Len(t, reply.Get("entries"), 100)
	assert.Len(t, reply.Text("entries", 0, "response_body"), 2048)
	assert.NotRegexp(t, "CANARY|\nPOST", reply.All()+tool.Exec("network", "list").All())
}
