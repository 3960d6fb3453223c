package observe

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func route(pattern, action string, more ...string) []string {
	return append([]string{"network", "route", pattern, "--action", action}, more...)
}

func TestRoutesAnswerBlockAndAllow(t *testing.T) {
	tool := observed(t, "")
	reply := tool.Stdin("CANARY 🔒\n").OK(route("*/mock/*", "fulfill", "--status", "201", "--body-stdin", "--verbose")...)
	assert.Equal(t, []any{12.0, 201.0, 1.0}, []any{reply.Get("body_bytes"), reply.Get("fulfill_status"), reply.Get("rule_count")})
	assert.NotContains(t, reply.All()+tool.Stored(), "CANARY")
	tool.OK(route("/api", "block")...)
	tool.OK(route("/api?open=*", "allow")...)
	assert.Equal(t, 3.0, tool.OK(route("/api?open=*", "allow")...).Get("rule_count"))

	for _, send := range transports {
		tool.Expect(send+"('/mock/a?b=1', 'sent')", `[201, "CANARY 🔒\n"]`)
		tool.Expect(send+"('/api', 'sent')", `[0, ""]`)
		tool.Expect(send+"('/api?open=1').then(r => r[0])", "200")
	}
	assert.Empty(t, tool.Posts())
	assert.Equal(t, []any{"fulfill", "block", nil, "fulfill", "block", nil}, column(tool.OK("network", "list"), "entries", "route"))

	tool.JS("window.x = new XMLHttpRequest; viaXHR('/mock/a', null, x)")
	tool.Expect("viaXHR('/api?open=1', null, x).then(r => r[0])", "200")
	tool.JS("viaXHR('/mock/a', null, x)")
	tool.OK("network", "stop")
	tool.Expect("viaXHR('/mock/a', null, x).then(r => r[0])", "404")
}

func TestEveryStatusAndKindOfResponseCanBeMocked(t *testing.T) {
	tool := observed(t, "")
	for _, status := range []string{"100", "204", "304", "599"} {
		tool.OK(route("/m", "fulfill", "--status", status, "--body", `{"a":1}`)...)
		tool.Expect("[(await viaFetch('/m'))[0], (await viaXHR('/m'))[0]]", "["+status+","+status+"]")
	}
	tool.Expect(`const x = new XMLHttpRequest; x.open('GET', '/m'); x.responseType = 'json'; x.send();
		await new Promise(done => x.onload = done); [x.response, x.getResponseHeader('Content-Type')]`, `[{"a":1}, "application/json"]`)
	tool.Expect(`const x = new XMLHttpRequest; x.open('GET', '/m', false); x.send(); x.status`, "599")
	tool.Expect(`const x = new XMLHttpRequest; x.onload = x.onabort = e => log(e.type); x.open('GET', '/m'); x.send(); x.abort();
		await viaFetch('/m'); L`, `["abort"]`)
}

func TestADryRunLeavesThePageAlone(t *testing.T) {
	tool := observed(t, hooks)
	reply := tool.OK(route("*", "fulfill", "--status", "200", "--body", "CANARY", "--dry-run")...)
	assert.Equal(t, []any{6.0, "none"}, []any{reply.Get("body_bytes"), reply.Get("effect")})
	assert.NotContains(t, reply.All(), "CANARY")
	tool.Expect("restored()", "[true, true, true]")
}

func TestBadRoutesAreRefusedWithoutTheirBody(t *testing.T) {
	tool := harness.Fresh(t, harness.Browser()).Stdin("CANARY")
	for _, args := range [][]string{
		{"network", "route", "*"}, route("", "block"), route("*", "drop"), route("*", "block", "--status", "200"),
		route("*", "allow", "--body", "CANARY"), route("*", "block", "--body-stdin"), route("*", "fulfill", "--body", "CANARY"),
		route("*", "fulfill", "--status", "200"), route("*", "fulfill", "--status", "99", "--body-stdin"),
		route("*", "fulfill", "--status", "600", "--body-stdin"), route("*", "fulfill", "--status", "2.5", "--body-stdin"),
		route("*", "fulfill", "--status", "200", "--body", "CANARY", "--body-stdin"),
		route("*", "fulfill", "--status", "200", "--body-stdin", "--content-type", "a\nb"),
	} {
		assert.NotContains(t, tool.Fails(fault.Usage, args...).All(), "CANARY")
	}
	tool.Stdin(strings.Repeat("x", 10<<20+1)).Fails(fault.TooLarge, route("*", "fulfill", "--status", "200", "--body-stdin")...)
	tool.Fails(fault.NoTab, route("*", "block")...)
}
