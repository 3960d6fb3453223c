package rules_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestWithNoRuleEveryWriteGoesOutAndIsListed(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	clicks := openWays(tool)
	tool.JS("window.before = [fetch, Request, FormData, XMLHttpRequest.prototype.send, Object.getOwnPropertyNames(Object.prototype).length]; 0")
	for i, reply := range steps(tool, clicks...) {
		name := ways[i].name
		assert.Len(t, reply.Get("sent"), 1, reply.Stdout)
		if assert.Empty(t, code(reply), name); name != "Socket" && name != "Beacon" {
			assert.Contains(t, reply.Text("sent", 0, "url"), "/w?way="+name)
			assert.EqualValues(t, 201, reply.Get("sent", 0, "status"), name)
		}
	}
	assert.Len(t, server.await(t, len(ways)), len(ways))
	tool.Expect("[fetch, Request, FormData, XMLHttpRequest.prototype.send, Object.getOwnPropertyNames(Object.prototype).length].every((v, i) => v === before[i]) && !('then' in Response.prototype)", "true")
}

func TestUnderReadEveryWriteIsStopped(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		under(t, tool, "read")
		for i, reply := range steps(tool, openWays(tool)...) {
			assert.Equal(t, "denied", code(reply), "%s: %s", ways[i].name, reply.Stdout)
			assert.Contains(t, reply.Stdout, "a change that the server never got")
			assert.NotContains(t, reply.Stdout, "unchecked")
		}
		assert.Empty(t, server.all())
	})
}

func TestUnderAskEveryWriteGoesOnceAndAsItWasShown(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		under(t, tool, "ask")
		send, want := []string{"send"}, []string{}
		for i, reply := range steps(tool, openWays(tool)...) {
			if ways[i].unheld {
				assert.Equal(t, "denied", code(reply), reply.Stdout)
				assert.Contains(t, reply.Text("error", "next"), "safari submit")
				continue
			}
			require.Equal(t, "held", code(reply), "%s: %s", ways[i].name, reply.Stdout)
			assert.Len(t, reply.Get("held"), 1)
			assert.Regexp(t, "amount(=|%3D)500|csrf_token=.REDACTED", reply.Stdout)
			send, want = append(send, reply.Text("held", 0, "id")), append(want, ways[i].name)
		}
		assert.Len(t, tool.OK("held").Get("held"), len(want))
		tool.Fails(fault.Stale, "send", send[1], "w0")
		require.Empty(t, server.all())

		assert.Len(t, tool.OK(send...).Get("sent"), len(want))
		tool.Fails(fault.Stale, send[:2]...)
		for _, w := range server.await(t, len(want)) {
			assert.True(t, w.way == "Token" || assert.Contains(t, w.body, "amount=500", w.way))
		}
		assert.ElementsMatch(t, want, server.ways())

		// What cannot be held goes out by the approved click.
		tool.OK("submit", "#Saved")
		tool.OK("submit", "#SavedRequest")
		assert.Equal(t, []string{"Saved", "SavedRequest"}, server.ways()[len(want):])
	})
}

func TestQueriesAndPassesGoThrough(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	setRules(t, tool, `sites: {127.0.0.1: {level: read, pass: ["POST /w?action=find", "PUT /*", "PATCH localhost/w"]}}`)
	graphQL := func(document string) string {
		return "{body: JSON.stringify({query: " + strconv.Quote(document) + "})}"
	}
	cases := []struct {
		options string
		goes    bool
	}{
		{graphQL(`query Mutation($a: [Int!] = [1]) @x(y: {z: "}) mutation {"}) { mutation: a ...F ... on T { b } } fragment F on T { c }`), true},
		{graphQL("# mutation\n{ a(s: \"\"\" \\\"\"\" ) } mutation { \"\"\") }"), true},
		{"{body: JSON.stringify([{query: '{a}'}, {query: '{b}', variables: {}}])}", true},
		{"{body: new Blob(['{a}']), headers: {'Content-Type': 'application/graphql'}}", true},
		{graphQL("query A { a } mutation B { b }"), false},
		{graphQL("# query\r mutation { a }"), false},
		{graphQL("fragment F on T { a }"), false},
		{graphQL(`{"match": "all"}`), false},
		{graphQL("query"), false},
		{"{body: JSON.stringify([{query: '{a}'}, {query: 'mutation{b}'}])}", false},
		{"{body: JSON.stringify({query: '{a}', amount: 500})}", false},
		{"{body: JSON.stringify({extensions: {persistedQuery: {}}, operationName: 'query'})}", false},
		{"{body: 'action=find'}", true},
		{"{body: 'action=find&action=pay'}", false},
		{"{body: 'action=find&_method=delete'}", false},
		{"{method: 'PUT'}", true},
		{"{method: 'PATCH'}", false},
	}
	var page string
	var clicks [][]string
	var want []string
	for i, c := range cases {
		name := fmt.Sprint("b", i)
		page, clicks = page+button(name, fmt.Sprintf("fetch('/w?way=%s', {method: 'POST', ...%s})", name, c.options)), append(clicks, click(name))
		if c.goes {
			want = append(want, name)
		}
	}
	tool.Open(page + "<script>const saved = fetch.bind(window)</script>" +
		button("saved", "saved('/w?way=saved', {method: 'POST', ..."+graphQL("{a}")+"})") +
		button("foreign", "fetch('"+harness.OtherSite(tool.Origin)+"/w?way=foreign', {method: 'PUT'})") +
		button("beacon", "navigator.sendBeacon('"+harness.OtherSite(tool.Origin)+"/w?way=beacon')") +
		button("blind", "const o = Object.create(null); o.method = 'POST'; saved('/w?way=blind', o).then(r => r.text())"))
	replies := steps(tool, append(clicks, click("saved"), click("foreign"), click("beacon"))...)
	for i, c := range cases {
		assert.Equal(t, c.goes, code(replies[i]) == "", "%s: %s", c.options, replies[i].Stdout)
	}
	assert.Equal(t, append(want, "saved"), server.ways())
	assert.Contains(t, replies[len(cases)+1].Text("error", "next"),
		"`safari rules set 127.0.0.1 read --pass 'POST /w?action=find' --pass 'PUT /*' --pass 'PATCH localhost/w' --pass 'PUT localhost/w?way=foreign'`")
	assert.Equal(t, []any{true, 1.0}, []any{replies[len(cases)+2].Get("ok"), replies[len(cases)+2].Get("dropped_beacons")})

	// A request that gets past is reported.
	said := tool.Run(click("blind")...).All()
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(said, "unchecked") && time.Now().Before(deadline); {
		said = tool.OK("get", "url").All()
	}
	assert.Regexp(t, `"unchecked":.*way=blind`, said)
}

// lateButton runs its script once the test has opened the server's latch, after the click has been answered.
func lateButton(tool *harness.Tool, name, script string) (markup string, run func()) {
	latch, done := make(chan struct{}), make(chan struct{}, 1)
	tool.Handle("/latch-"+name, func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-latch:
		case <-r.Context().Done():
		}
	})
	tool.Handle("/done-"+name, func(http.ResponseWriter, *http.Request) { done <- struct{}{} })
	return button(name, fmt.Sprintf("const i = new Image; i.onerror = () => { %s; new Image().src = '/done-%s' }; i.src = '/latch-%[2]s'", script, name)),
		func() {
			close(latch)
			select {
			case <-done:
			case <-time.After(20 * time.Second):
				require.Fail(tool.T, "the late script did not finish")
			}
		}
}

func TestTheGateOutlastsTheAction(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		under(t, tool, "ask")
		late, run := lateButton(tool, "Late", "p.value = ''; fetch('/w?way=autosave', {method: 'POST', body: 'x=CANARY-42'}).catch(() => log('failed'));"+
			"const g = f; g.submit(); g.requestSubmit(); nativeSubmit.call(g); g.a.value = 9")
		tool.Open(late + `<input type=password id=p value=CANARY-42><form id=f method=post action=/w?way=form><input name=a value=1></form>
			<script>const nativeSubmit = HTMLFormElement.prototype.submit</script>`)
		tool.OK(click("Late")...)
		run()
		assert.Contains(t, tool.OK("get", "url").All(), "apart from this action")
		held := tool.OK("held")
		require.Len(t, held.Get("held"), 2, "the form's three submissions are one entry")
		assert.NotContains(t, held.All(), "CANARY")
		require.Empty(t, server.all())

		tool.OK("cancel", held.Text("held", 0, "id"))
		tool.Expect("[L, f.isConnected]", `[["failed"], true]`)
		sent := tool.OK("send", held.Text("held", 1, "id"))
		assert.Equal(t, []any{true, nil}, []any{sent.Get("navigated"), sent.Get("dropped")}, sent.All())
		require.Len(t, server.all(), 1)
		assert.Equal(t, "a=1", server.all()[0].body)
	})
}

func TestAPageSeesASlowNetworkOrAFailure(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(button("XHR", "window.x = new XMLHttpRequest; x.open('POST', '/w'); x.onloadend = () => log([x.readyState, x.status]); x.send()") +
		button("Abort", "x.abort()") + button("Confirm", "confirm('Sure?') && fetch('/w?way=confirmed', {method: 'POST'})") +
		`<a id=Link href="/w?way=link&_wpnonce=1">Trash</a>`)
	replies := steps(tool, click("XHR"), []string{"cancel", "--all"}, click("XHR"), click("Abort"), click("XHR"))
	assert.EqualValues(t, 1, replies[3].Get("dropped"))
	tool.OK("send", replies[4].Text("held", 0, "id"))
	tool.Expect("L", "[[4,0],[4,0],[4,201]]")

	tool.Fails(fault.DialogOpen, click("Confirm")...)
	tool.OK("dialog", "accept")
	tool.OK("eval", "await fetch('/w?way=eval', {method: 'POST'}); await fetch('/w?way=eval', {method: 'POST'}); 0")
	tool.OK("send", tool.Fails(fault.Held, click("Link")...).Text("held", 0, "id"))
	assert.ElementsMatch(t, []string{"", "confirmed", "eval", "eval", "link"}, server.ways())
}

func TestWhatReadRefusesOutright(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "read")
	tool.Open(`<input type=file><form method=post action=/w><button id=Post>Post</button></form>
		<form method=post action=/w onsubmit="event.stopPropagation()"><button id=Quiet>Quiet</button></form><form action=/w><input type=hidden name=csrf value=1><button id=Get>Get</button></form>` +
		button("Confirm", "confirm('Sure?') && fetch('/w', {method: 'POST'})") + button("Native", "fetch('/w', {method: 'POST'})"))
	tool.Fails(fault.Denied, "eval", "fetch('/w')")
	tool.Fails(fault.Denied, "upload", "input[type=file]", tool.File("a.txt", "a"))
	tool.Fails(fault.Denied, "submit", "#Post")
	tool.Fails(fault.Denied, "submit", "#Quiet")
	tool.Fails(fault.Denied, "submit", "#Get")
	tool.Fails(fault.Denied, "open", tool.Origin+"/w?sesskey=1")
	tool.Fails(fault.Denied, "click", "#Native", "--native")
	tool.Fails(fault.DialogOpen, click("Confirm")...)
	tool.Fails(fault.Denied, "dialog", "accept")
	tool.OK("dialog", "dismiss")

	tool.Open("<script>Object.freeze(XMLHttpRequest.prototype)</script>" + button("Locked", "const x = new XMLHttpRequest; x.open('POST', '/w'); x.send()"))
	assert.Equal(t, "none", tool.Fails(fault.Denied, click("Locked")...).Text("effect"))
	assert.Empty(t, server.all())

	tool.OK("rules", "remove", here)
	tool.OK(click("Locked")...)
	server.await(t, 1)
}

func TestAWriteThatCannotBeHeldSaysWhatToDo(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	late, run := lateButton(tool, "Late", "save()")
	tool.Open(`<script>const saved = fetch.bind(window), save = () => saved('/w', {method: 'POST'}).catch(() => {})</script>
		<input id=Note oninput=save()>` + button("Export", "save()") + late)
	assert.Contains(t, tool.Fails(fault.Denied, "fill", "#Note", "x").Text("error", "next"), "safari handoff")
	assert.Contains(t, tool.Fails(fault.Denied, "download", "#Export", t.TempDir()).Text("error", "next"), "--download PATH")
	tool.OK(click("Late")...)
	run()
	assert.Contains(t, tool.OK("get", "url").All(), "safari handoff")
	assert.Empty(t, server.all())
}

func TestTheNetworkObserverComesAndGoesUnderARule(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "read")
	tool.Open(button("Pay", "fetch('/w', {method: 'POST'})"))
	tool.OK("network", "start")
	tool.Fails(fault.Denied, click("Pay")...)
	assert.Equal(t, true, tool.OK("network", "list").Get("entries", 0, "failed"))
	tool.OK("network", "stop")
	tool.Fails(fault.Denied, click("Pay")...)
	assert.Empty(t, server.all())
}

func TestAHeldWriteIsNotOKThoughTheAddressChanged(t *testing.T) {
	tool := harness.New(t)
	newRecord(tool)
	under(t, tool, "ask")
	tool.Open(button("Pay", "history.pushState(0, '', '/paying'); fetch('/w', {method: 'POST'})"))
	assert.Regexp(t, `^now at http\S+/paying\nheld: `, tool.Exec("click", "text=Pay").Stdout)
}
