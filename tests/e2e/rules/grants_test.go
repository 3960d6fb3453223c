package rules_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/internal/rules"
	"safari/tests/internal/harness"
)

func TestAGrantHoldsWhatIsHighRisk(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		under(t, tool, "ask")
		tool.Open(post + `<input id=Note aria-label=Note oninput="post('typed', value)" onkeydown="event.key == 'Enter' && post('chat')">
			<p id=List tabindex=0 onkeydown="post('key')">Mail</p><button id=Icon onclick="post('icon')">×</button>
			<div role=dialog><p>Permanently delete 3 files?</p>` + button("OK", "post('dialog')") + `</div>
			<div><select id=Bulk aria-label=Bulk><option>Mark as read<option>Move to Trash</select>` + button("Apply", "post('bulk')") + `</div>
			<div><div><div>` + button("Star", "post('star')") + button("Tidy", "post('tidy', new URLSearchParams('_method=delete'))") +
			button("Run", "fetch('/w?way=run&action=send', {method: 'POST'})") +
			button("Query", "post('query', JSON.stringify({query: 'mutation M { deleteIssue(id: 1) }'}))") +
			button("Remove", "") + button("Yes", "post('yes')") + `</div></div></div>`)
		tool.Fails(fault.Held, click("Star")...)
		tool.Fails(fault.Held, click("Tidy")...)
		assert.Len(t, grant(t, tool).Get("sent"), 1, "what was held and is routine")
		tool.OK("cancel", "--all")
		jobs := []struct {
			step []string
			risk any
		}{
			{[]string{"fill", "#Note", "delete everything"}, nil}, {click("Apply"), nil}, {click("Star"), nil},
			{[]string{"press", "Enter", "--target", "#Note"}, "unknown"}, {[]string{"press", "#", "--target", "#List"}, "unknown"}, {click("Icon"), "unknown"},
			{click("OK"), "delete"}, {click("Tidy"), "delete"}, {click("Run"), "send"}, {click("Query"), "delete"},
			{[]string{"select", "#Bulk", "Move to Trash"}, nil}, {click("Apply"), "delete"}, {click("Remove"), nil}, {click("Yes"), "delete"},
		}
		var all [][]string
		for _, job := range jobs {
			all = append(all, job.step)
		}
		for i, reply := range steps(tool, all...) {
			assert.Equal(t, jobs[i].risk, reply.Get("held", 0, "risk"), "%s: %s", all[i], reply.Stdout)
			assert.Equal(t, jobs[i].risk == nil, code(reply) == "", reply.Stdout)
		}
		assert.Equal(t, []string{"star", "typed", "bulk", "star"}, server.ways())
	})
}

func TestAGrantHoldsWhatOnlyItsFieldsOrItsRouteGiveAway(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	tool.Open(post + `<select id=Role aria-label=Role onchange="post('role')"><option>Viewer<option>Editor</select>
		<select id=Tone aria-label=Tone onchange="post('tone')"><option>Firm<option>Kind</select>
		<form onsubmit="post('team'); return false"><label><input id=Admin type=checkbox>Administrator</label><button id=Save>Save changes</button></form>
		<div><div><div><button id=Plan onclick="post('plan')">Subscribe for $49/month</button>` +
		button("Confirm", "post('wire', JSON.stringify({toAccount: 'DE89', paymentAmount: 90}))") +
		button("Yes", "fetch('/orders/4/cancel', {method: 'POST'})") + `</div></div></div>`)
	grant(t, tool)
	for _, job := range []struct {
		step []string
		risk any
	}{
		{[]string{"select", "#Tone", "Kind"}, nil}, {click("Save"), nil}, {[]string{"select", "#Role", "Editor"}, "access"},
		{[]string{"check", "#Admin"}, nil}, {click("Save"), "access"}, {click("Plan"), "pay"}, {click("Confirm"), "pay"}, {click("Yes"), "delete"},
	} {
		assert.Equal(t, job.risk, tool.Run(job.step...).Get("held", 0, "risk"), job.step)
	}
	assert.Equal(t, []string{"tone", "team"}, server.ways())
}

func TestAGrantHoldsWhatItsQuestionOrItsDataGivesAway(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	answer := func(name string) string { return `<button id=Go onclick="post('go')">` + name + `</button>` }
	sends := func(body string) string { return button("Go", "post('go', JSON.stringify("+body+"))") }
	form := func(fields string) string {
		return `<form method=post action="/w?way=go">` + fields + `<button id=Go>Continue</button></form>`
	}
	press := [][]string{click("Go")}
	routine := 0
	for _, job := range []struct {
		page  string
		steps [][]string
		risk  any
	}{
		{"<div>Delete Apollo? " + answer("OK") + "</div>", press, "delete"},
		{"<p>Do you want to remove Ann?</p><p>She has 3 tasks.</p>" + form(""), press, "delete"},
		{"<div>Rename Apollo? " + answer("OK") + "</div>", press, nil},
		{"<dialog open><p>Your card will be charged $499.</p>" + answer("Continue") + "</dialog>", press, "pay"},
		{"<dialog open><h2>Confirm your order</h2>" + answer("Confirm") + "</dialog>", press, "pay"},
		{"<dialog open><h2>Sure?</h2><p>This will delete it. " + strings.Repeat("Forks remain. ", 40) + answer("I understand") + "</dialog>", press, "delete"},
		{"<dialog open><label><input type=checkbox>Send me a reminder</label>" + answer("Save") + "</dialog>", press, nil},
		{form("<input type=password name=a value=hunter22><input type=password name=b value=hunter33>"), press, "access"},
		{form("<input autocomplete=cc-number name=a value=4242424242424242>"), press, "pay"},
		{form("<input name=to value=ann><input name=subject value=Hi>"), press, "send"},
		{form("<select id=s name=s><option>Draft<option>Published</select>"), [][]string{{"select", "#s", "Published"}, click("Go")}, "send"},
		{form("<select name=s><option>Published</select>"), press, nil},
		{`<select id=s onchange="post('go')"><option>Viewer<option>Admin</select>`, [][]string{{"select", "#s", "Admin"}}, "access"},
		{sends("{id: 7, deleted: true}"), press, "delete"},
		{sends("{id: 7, deleted: false}"), press, nil},
		{sends("{params: {method: 'unlink', args: [7]}}"), press, "delete"},
		{sends("{delivery: {method: 'transfer'}, filters: {deleted: true}}"), press, nil},
		{"<p>Want to remove ads?</p><input>" + answer("Continue"), press, nil},
		{`<ul><li id=a draggable=true>Walk<li id=b ondragover="return false" ondrop="post('go')">Buy milk</ul>`, [][]string{{"drag", "#a", "#b"}}, nil},
		{button("Go", `post('go', '42["mail:delete",7]')`), press, "delete"},
		{"<textarea id=s></textarea>" + answer("Reply"), [][]string{{"fill", "#s", "Thanks"}, click("Go")}, "send"},
		{answer("Reply"), press, nil},
		{"<dialog open><p>Publish with ease.</p>" + answer("Close dialog") + "</dialog>", press, nil},
		{`<p id=a draggable=true>Report</p><p id=b ondragover="return false" ondrop="post('go')">Trash</p>`, [][]string{{"drag", "#a", "#b"}}, "delete"},
		{
			button("Delete", "d.show()") + "<dialog id=d>Delete it?" + button("Cancel", "d.close()") + "</dialog>" + answer("Star"),
			[][]string{click("Delete"), click("Cancel"), click("Go")}, nil,
		},
	} {
		tool.Open(post + job.page)
		grant(t, tool)
		replies := steps(tool, job.steps...)
		assert.Equal(t, job.risk, replies[len(replies)-1].Get("held", 0, "risk"), job.page)
		if job.risk == nil {
			routine++
		}
		assert.Len(t, server.all(), routine, job.page)
	}
}

func TestASummaryNamesWhatWasChosen(t *testing.T) {
	tool := harness.New(t)
	under(t, tool, "ask")
	tool.Open(post + `<form method=post><label><input type=radio name=mode value=1 checked>Drop the posts</label><label><input type=radio name=mode value=2>Keep</label>
		<input type=hidden name=again value=0><label><input type=checkbox name=again value=1 checked>Monthly</label>
		<select id=m name=action aria-label=Bulk><option value=0>None<option value=7>Erase</select><button id=Apply>Apply</button></form>
		<div><div class=card><h3>Apollo</h3><button>Delete</button></div><div class=card><h3>Gemini</h3>` + button("Delete", "post('card')") + `</div></div>`)
	tool.OK("select", "#m", "Erase")
	summary := tool.Fails(fault.Held, click("Apply")...).Text("held", 0, "summary")
	for _, want := range []string{"mode: Drop the posts", "Monthly: 1", "Bulk: Erase"} {
		assert.Contains(t, summary, want)
	}
	assert.Contains(t, tool.Fails(fault.Held, click("Delete")...).Text("held", 0, "summary"), `"Delete" in "Gemini"`)
}

func TestASummaryHasEveryAmountAndRecipient(t *testing.T) {
	tool := harness.New(t)
	under(t, tool, "ask")
	tool.Open(post + `<form method=post><label>Street <input name=a value=1></label><label>Town <input name=b value=2></label><label>Zip <input name=c value=3></label>
		<input type=hidden name=x1 value=w><input type=hidden name=x2 value=w><input type=hidden name=x3 value=w>
		<input type=hidden name=paymentAmount value=9000><button id=Pay>Pay</button></form>` +
		button("Run", "post('run', JSON.stringify([['Ann Lee', 100], ['Bob', 100], ['Cy', 900]].map(([payee, amount]) => ({payee, amount}))))") +
		button("Mail", "post('mail', JSON.stringify({to: [...'abcdefg'].map(a => a + '.colleague@northwind.example').concat('x@outside.example')}))"))
	for name, want := range map[string]string{
		"Pay": `"Pay" with paymentAmount: 9000`, "Run": "payee: Ann Lee | Bob | Cy (3 values), amount: 100 100 900 (3 values)", "Mail": "x@outside.example",
	} {
		assert.Contains(t, tool.Fails(fault.Held, click(name)...).Text("held", 0, "summary"), want)
	}
}

func TestTheLogHasAWriteThatLeftJustBeforeItsTabClosed(t *testing.T) {
	for _, closing := range [][]string{{"quit"}, {"tab", "close"}} {
		tool := harness.Fresh(t, harness.Browser())
		server := newRecord(tool)
		tool.OK("rules", "set", here, "ask")
		tool.Open(post + button("Archive", "setTimeout(() => post('archive'), 1500)"))
		tool.OK("grant", here)
		tool.OK(click("Archive")...)
		server.await(t, 1)
		tool.OK(closing...)
		assert.Contains(t, tool.Exec("log", "--writes").Stdout, `"Archive": POST`, closing)
	}
}

func TestARevokedGrantCoversNothingThatComesLate(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	under(t, tool, "ask")
	// The timers keep their cause, and wait for the test.
	tool.Open(post + button("Star", "const wait = () => location.hash ? post('late') : setTimeout(wait, 450); wait()"))
	grant(t, tool)
	assert.Equal(t, here, tool.OK("rules").Text("grants", 0, "site"))
	tool.OK(click("Star")...)
	tool.OK("revoke", here)
	tool.JS("location.hash = 'now'")
	require.Eventually(t, func() bool { return tool.OK("held").Get("held", 0) != nil }, harness.Patience, pollPause)
	assert.Empty(t, server.all())
}

func TestWhatMayBeGranted(t *testing.T) {
	tool := harness.Fresh(t, harness.Browser())
	setRules(t, tool, "default: read\nsites: {bank.example: read, evil.example: deny}")
	for _, args := range [][]string{{"default"}, {"*"}, {"co.uk"}, {"github.io"}, {"shop.example", "--for", "25h"}} {
		tool.Fails(fault.Usage, append([]string{"grant"}, args...)...)
	}
	tool.Fails(fault.Denied, "grant", "shop.example", "www.bank.example")
	tool.Fails(fault.Denied, "grant", "evil.example")
	assert.Empty(t, tool.OK("rules").Get("grants"))
	tool.OK("grant", "https://Shop.example/cart")
	assert.Equal(t, "shop.example", tool.OK("rules").Text("grants", 0, "site"))
	assert.Empty(t, tool.OK("rules", "--session", "other").Get("grants"))

	// The rule that an earlier `setup` wrote would let the agent grant itself anything.
	settings := tool.File("settings.json", `{"permissions": {"allow": ["Bash(safari *)"], "ask": ["Bash(safari submit*)"]}}`)
	refused := tool.Setenv("CLAUDE_CONFIG_DIR="+filepath.Dir(settings)).Fails(fault.Denied, "grant", "mail.example")
	assert.Contains(t, refused.Text("error", "next"), "safari setup")
}

func TestWhatWasReadIsNotCarriedToAnotherSite(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	elsewhere := harness.OtherSite(tool.Page(`<input id=a oninput="log(value)"><input id=city role=combobox aria-label=City oninput="log(value)">
		<select id=size><option>S<option>M</select>`))
	setRules(t, tool, "default: allow\nsites: {"+here+": read}")
	tool.Open(`<p>` + canary + `</p><a href="` + elsewhere + `?article=4">More</a>`)
	leak := harness.OtherSite(tool.Origin) + "/w?way=" + canary
	for _, reply := range steps(tool, []string{"open", leak}, []string{"open", leak, "--new-tab"}, []string{"read", "--from", leak},
		[]string{"download", leak, t.TempDir()}, []string{"open", elsewhere + "?article=4#" + canary}) {
		assert.Equal(t, []string{"guarded", "none"}, []string{code(reply), reply.Text("effect")}, reply.Stdout)
		assert.Contains(t, reply.Text("error", "next"), "safari grant "+other)
	}
	assert.Empty(t, server.all())

	tool.OK("open", elsewhere+"?article=4")
	for _, reply := range steps(tool, []string{"fill", "#a", "9"}, []string{"type", "#a", "9"}, []string{"press", "9", "--target", "#a"}) {
		assert.Equal(t, "guarded", code(reply), reply.Stdout)
	}
	tool.Stdin(`[{"selector": "#a", "value": "9"}]`).Fails(fault.Guarded, "form", "fill")
	tool.OK("press", "Tab")
	tool.OK("select", "#size", "M")
	assert.Contains(t, tool.Soon(fault.NotFound, "select", "#city", "9").Text("error", "next"), "safari grant "+other)
	tool.Expect("L", "[]")
	visits, err := os.ReadFile(filepath.Join(tool.Home, "visits.json"))
	require.NoError(t, err)
	assert.Regexp(t, `^{"version":1,"hosts":{"127.0.0.1":\d+}}$`, string(visits))

	// The site's own rule lifts it, and so does time.
	setRules(t, tool, "default: allow\nsites: {"+here+": read, "+other+": allow}")
	tool.OK("fill", "#a", "1")
	setRules(t, tool, "default: allow\nsites: {"+here+": read}")
	tool.Fails(fault.Guarded, "fill", "#a", "2")
	require.NoError(t, os.WriteFile(filepath.Join(tool.Home, "visits.json"), []byte(`{"version":1,"hosts":{"127.0.0.1":1}}`), 0o600))
	tool.OK("fill", "#a", "3")
}

func TestTheDefaultIsAskWhereTheUsersLoginsAre(t *testing.T) {
	m := newMac(t, post+button("Star", "post('star')"))
	server := newRecord(m.Tool)
	require.NoError(t, os.Remove(rules.Path(m.Home)))
	m.Fails(fault.Held, click("Star")...)
	assert.Equal(t, "ask", m.OK("rules").Text("default"))
	assert.Equal(t, "allow", m.OK("rules", "--browser", "webkit").Text("default"))
	assert.Empty(t, server.all())
	m.OK("rules", "set", "default", "allow")
	m.OK(click("Star")...)
	assert.Equal(t, []string{"star"}, server.ways())

	// Chromium is told its profile once, and keeps it until `quit`.
	tool := harness.Fresh(t, "chromium")
	tool.OK("open", tool.Page(post+button("Star", "post('star')")), "--profile", "work")
	tool.Fails(fault.Held, click("Star")...)
	tool.OK("quit")
	assert.Equal(t, "allow", tool.OK("rules").Text("default"))
}
