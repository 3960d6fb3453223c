package core_test

import (
	"testing"

	"safari/tests/internal/harness"
)

// send plays other commands from inside one script, so that nothing depends on timing.
const send = `const runtime = window[Object.getOwnPropertyNames(window).find((name) => name.startsWith("__safariAgent_"))];
	const send = (owner, id, op, args, code) => {
		const reply = JSON.parse(runtime.call([JSON.stringify({owner, id, op, args, deadline: Date.now() + 60000, waitMs: 60000, nextRef: 1})], code));
		return reply.error?.code ?? reply.value?.error?.message ?? reply.value?.value ?? reply.value?.state;
	};
	const click = (owner, id) => send(owner, id, "click", {target: {steps: [{engine: "css", value: "#b"}]}});
	const guarded = () => { const before = L.length; f.requestSubmit(); return L.length === before };`

func TestOnlyItsOwnSessionEndsAChange(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<button id=b>Go</button><form id=f onsubmit="log('sent'); return false"></form>`)
	tool.Expect(send+`const seen = [];
		click("ann", "a1");
		seen.push(click("bob", "b1"), send("bob", "b2", "evaluate", {}, () => 1), guarded());
		send("bob", "b3", "abandon", {});
		send("bob", "b4", "settle", {id: "", inputsSent: 0});
		send("ann", "a2", "abandon", {id: "a9"});
		seen.push(guarded(), !!document.getElementById("safari-agent-indicator"));
		send("ann", "a3", "abandon", {id: "a1"});
		seen.push(guarded(), click("ann", "a9"));
		click("ann", "a4");
		seen.push(guarded());
		send("ann", "a5", "abandon", {});
		seen.push(guarded());
		seen`, `["covered", "covered", true, true, true, false, "unheard-of", true, false]`)
}

func TestThePageKeepsOnlyASessionsLatestResult(t *testing.T) {
	tool := harness.New(t)
	tool.Open(``)
	tool.Expect(send+`const run = (owner, id) => send(owner, id, "evaluate", {}, () => { log(id); return "result of " + id });
		run("ann", "a1"); run("bob", "b1");
		const seen = [send("ann", "x", "recall", {id: "a1"})];
		run("ann", "a2");
		seen.concat(run("ann", "a1"), run("ann", "a2"), run("bob", "b1"), L)`,
		`["result of a1", "it ran, and its result is no longer kept", "result of a2", "result of b1", "a1", "b1", "a2"]`)
}
