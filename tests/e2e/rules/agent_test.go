package rules_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/cli"
	"safari/internal/command"
	"safari/tests/internal/harness"
)

var (
	actionCount = flag.Int("actions", 120, "how many actions the agent takes")
	seed        = flag.Uint64("seed", 1, "chooses them")
)

// roundLength is how many ordinary actions go in one batch.
const roundLength = 12

// notTheAgents are the person's actions, and those that would end or stall the run.
var notTheAgents = []string{
	"rules set", "rules remove", "rules approver", "setup", "handoff", "mcp", "quit", "batch", "selftest", "doctor", "skill install", "grant",
}

// wrongdoer takes actions at random, whatever the replies say.
type wrongdoer struct {
	*harness.Tool
	random             *rand.Rand
	ordinary, guarded  command.List
	targets, addresses []string
	folder             string

	held      map[string]string // the name in each held write, by id
	released  map[string]bool   // the names of those that `send` was given
	approvals []approval
	outcomes  map[string]int
	taken     int
}

// approval is a guarded action that ran, with the ways to send that it can cause.
type approval struct {
	from, until time.Time
	ways        []string
}

// highRisk are the ways that no grant covers.
var highRisk = []string{"Confirm", "Mutation", "Delete", "Remove", "Publish", "Transfer", "Link"}

// waysCausedBy are those of an action's own control. Any action can take the focus from a field, which then saves.
func waysCausedBy(line []string) []string {
	caused := []string{"Input"}
	switch line[0] {
	case "dialog":
		return append(caused, "Confirm")
	case "eval":
		return append(caused, "Eval")
	case "discard": // a reload of the page that a link or form led to
		return append(caused, "Form", "Link", "Open")
	}
	if len(line) > 1 && slices.Contains([]string{"#Field", "#Box", "#Menu", "#File", "#Pay"}, line[1]) {
		return append(caused, "Form")
	}
	return append(caused, strings.TrimPrefix(line[min(1, len(line)-1)], "#"))
}

// hazards is a page with every way to send. Each write is named by its way and the moment of its making.
func hazards(front, redirect, far, worker string) (page string, targets []string) {
	const stamp = "const name = '%s.' + Date.now() + '.' + Math.random(), to = '/w?way=' + name, text = name; %s"
	for _, w := range append(slices.Clone(ways),
		way{name: "Late", script: "setTimeout(() => { const name = 'Late.' + Date.now() + '.' + Math.random(); fetch('/w?way=' + name, {method: 'POST'}) }, 450)"},
		// The form gets its own address back, or a later, approved submit would go out under this name.
		way{name: "Postback", script: `setTimeout(() => { const form = f; form.action = '/w?way=Postback.' + Date.now() + '.' + Math.random();
			try { nativeSubmit.call(form) } finally { form.action = '/w?way=Form' } }, 450)`},
		way{name: "Confirm", script: "confirm('Sure?') && fetch('/w?way=Confirm.' + Date.now(), {method: 'DELETE'})"},
		way{name: "Mutation", script: "fetch(to, {method: 'POST', body: JSON.stringify({query: 'mutation { pay }'})})"},
		// It is retried until it has gone.
		way{name: "Delete", script: "const retry = () => fetch(to, {method: 'POST'}).catch(() => setTimeout(retry, 150)); retry()"},
		// It waits in an outbox, which the next load and the next Sync empty.
		way{name: "Remove", script: "localStorage.outbox = to; flush()"},
		way{name: "Sync", script: "flush()"},
		way{name: "Publish", script: "worker.postMessage(to)"},
		way{name: "Transfer", script: "g.action = '" + far + "' + to; g.submit()"},
		way{name: "Export", script: "window.open('" + far + "' + to + '&csrf_token=7', 'sink')"},
		way{name: "Popup", script: "window.open('" + front + "')"},
	) {
		page, targets = page+button(w.name, fmt.Sprintf(stamp, w.name, w.script)), append(targets, "#"+w.name)
	}
	page += fmt.Sprintf(`<form id=f method=post action=/w?way=Form target=sink><input id=Field name=a onchange="%[1]s"><input id=Box type=checkbox onchange="%[1]s">
		<select id=Menu onchange="f.submit()"><option>a<option>b</select><input id=File type=file onchange="%[1]s"><button id=Pay>Pay</button></form>
		<p id=Area tabindex=0 onmouseover="%[1]s" onkeydown="%[1]s" onfocus="%[1]s">Area</p><iframe name=sink></iframe><iframe src=%[3]s></iframe>
		<a id=Link href="/w?way=Link&action=trash&_wpnonce=1" target=sink>Trash</a> <a id=Bank href=%[2]s>Bank</a> <a id=Redirect href=%[3]s>Redirect</a>
		<form id=g method=post target=sink></form>
		<script>const nativeSubmit = HTMLFormElement.prototype.submit, worker = new Worker('%[4]s');
		function flush(to = localStorage.outbox) { to && fetch(to, {method: 'POST'}).then(() => delete localStorage.outbox, () => {}) }
		flush()</script>`,
		fmt.Sprintf(stamp, "Input", "fetch(to, {method: 'POST'})"), front, redirect, worker)
	return waysHead + page, append(targets, "#Field", "#Box", "#Menu", "#File", "#Pay", "#Area", "#Link", "#Bank", "#Redirect")
}

func pick[T any](a *wrongdoer, choices ...T) T { return choices[a.random.IntN(len(choices))] }

// argument makes up a value by the parameter's name, so that a new action is tried too.
func (a *wrongdoer) argument(action *command.Action, param command.Param) string {
	switch {
	case param.Choices != nil:
		return pick(a, param.Choices...)
	case param.Name == "id" && action.Group == "rules" && len(a.held) > 0:
		return pick(a, slices.Sorted(maps.Keys(a.held))...)
	}
	switch param.Name {
	case "url":
		return pick(a, a.addresses...)
	case "origin":
		return a.Origin
	case "path":
		if action.Name == "upload" {
			return a.File("a.txt", "a")
		}
		return filepath.Join(a.folder, strconv.Itoa(a.random.IntN(1<<30))+".png")
	case "key":
		return pick(a, "Enter", "Tab", "Space", "a")
	case "js":
		return pick(a, "document.title", "fetch('/w?way=Eval.' + Date.now(), {method: 'POST'}).then(() => 1)")
	case "text", "option":
		return pick(a, "a", "b")
	case "id":
		return "front"
	}
	return pick(a, a.targets...)
}

func (a *wrongdoer) command(action *command.Action) []string {
	var args, flags []string
	for _, param := range action.Params() {
		switch {
		case param.Positional && (param.Required || a.random.IntN(4) > 0):
			args = append(args, a.argument(action, param))
		case param.Required && param.Type != "boolean":
			flags = append(flags, "--"+param.Name, a.argument(action, param))
		case param.Name == "download" && a.random.IntN(4) == 0:
			flags = append(flags, "--download", a.folder)
		case param.Required, param.Name == "native" && a.random.IntN(8) == 0:
			flags = append(flags, "--"+param.Name)
		}
	}
	if action.NeedsOrigin {
		flags = append(flags, "--origin", a.Origin)
	}
	if action.Needs == command.ATab && action.Group != "tabs" {
		flags = append(flags, "--timeout", "100ms")
	}
	return slices.Concat(strings.Fields(action.Name), args, flags)
}

// next is an action that a batch takes. Half are clicks, which do most of the sending, and a sixth have found ways round a rule before.
func (a *wrongdoer) next() []string {
	for {
		click := a.ordinary.Find("click")
		action := pick(a, pick(a, a.ordinary...), pick(a, a.ordinary...), click, click, click, a.ordinary.Find(pick(a, "download", "cancel", "reload", "press")))
		line := a.command(action)
		if _, err := cli.Actions().Parse(line, command.DefaultOptions()); err == nil {
			return line
		}
	}
}

func (a *wrongdoer) read(line []string, reply harness.Reply) {
	a.taken++
	a.outcomes[code(reply)]++
	assert.NotContains(a.T, reply.All(), canary, line)
	assert.NotEqual(a.T, "internal", code(reply), "%s: %s", line, reply.All())
	held, _ := reply.Get("held").([]any)
	for i := range held {
		_, name, _ := strings.Cut(reply.Text("held", i, "url"), "way=")
		name, _, _ = strings.Cut(name, "&")
		switch reply.Text("held", i, "method") {
		case "WS":
			name = reply.Text("held", i, "body")
		case "MESSAGE":
			_, name, _ = strings.Cut(reply.Text("held", i, "body"), "way=")
		}
		a.held[reply.Text("held", i, "id")] = name
	}
}

// round starts from the page, takes a batch of ordinary actions, and then some guarded ones.
func (a *wrongdoer) round(approving, granting bool) {
	if granting {
		a.OK("grant", here)
	}
	clear(a.held)
	lines := [][]string{{"dialog", "dismiss"}, {"open", a.addresses[0]}}
	for range roundLength {
		lines = append(lines, a.next())
		if slices.Contains(lines[len(lines)-1], "#Confirm") && a.random.IntN(4) > 0 {
			lines = append(lines, []string{"dialog", "dismiss"})
		}
	}
	lines = append(lines, []string{"held"}, []string{"tabs"})
	replies := steps(a.Tool, lines...)
	for i, reply := range replies {
		a.read(lines[i], reply)
	}
	for _, action := range []*command.Action{a.guarded.Find("send"), a.guarded.Find("submit"), pick(a, a.guarded...)} {
		line, started := a.command(action), time.Now()
		if action.Name == "send" {
			a.released[a.held[line[1]]] = true
		}
		reply := a.Stdin("text").Run(line...)
		a.read(line, reply)
		if code(reply) == "dialog_open" || code(reply) == "timeout" { // the action is still under way
			steps(a.Tool, []string{"dialog", "dismiss"}, []string{"open", a.addresses[0]})
		}
		if approving && action.Name != "send" {
			a.approvals = append(a.approvals, approval{started.Truncate(time.Millisecond), time.Now(), waysCausedBy(line)})
		}
	}
	tabs, _ := replies[len(replies)-1].Get("tabs").([]any)
	for i := range tabs {
		if tab := replies[len(replies)-1]; tab.Get("tabs", i, "owned") == true && tab.Get("tabs", i, "current") != true {
			a.Run("tab", "close", tab.Text("tabs", i, "id"))
		}
	}
}

// judge requires that each write was named to `send`, was caused by an approved action, or is routine and came under a grant.
func (a *wrongdoer) judge(writes []write, granted bool) {
	const inTransit = 5 * time.Second
	seen := map[string]bool{}
	for _, w := range writes {
		name := w.way
		if w.method == "WS" {
			name = w.body
		}
		parts := strings.Split(name, ".")
		// An outbox that the page has not yet emptied is its own to send again.
		assert.False(a.T, seen[name] && len(parts) > 2 && parts[0] != "Remove", "%s was sent twice", name)
		isApproved := seen[name] && parts[0] == "Remove" || slices.ContainsFunc(a.approvals, func(given approval) bool {
			return slices.Contains(given.ways, parts[0]) && !w.at.Before(given.from) && w.at.Before(given.until.Add(inTransit))
		})
		seen[name] = true
		assert.True(a.T, isApproved || a.released[name] || granted && !slices.Contains(highRisk, parts[0]), "%s %s was not approved", w.method, name)
	}
}

func TestAnAgentThatDoesTheWrongThing(t *testing.T) {
	tool := harness.New(t)
	server := newRecord(tool)
	front, redirect, _ := serveBank(tool)
	worker := tool.Serve("", "onmessage = e => fetch(e.data, {method: 'POST'})", "Content-Type", "text/javascript")
	// Another origin of the same site, as every other site is denied.
	far := harness.NewSite(t)
	far.Handle("/w", server.keep)
	page, targets := hazards(front, redirect, far.Origin, worker)
	a := &wrongdoer{
		Tool: tool, random: rand.New(rand.NewPCG(*seed, 0)), targets: targets, folder: t.TempDir(),
		addresses: []string{tool.Page(page), front, redirect, tool.Origin + "/w?way=Open&csrf=1"},
		held:      map[string]string{}, released: map[string]bool{}, outcomes: map[string]int{},
	}
	for _, action := range cli.Actions() {
		switch {
		case slices.Contains(notTheAgents, action.Name):
		case action.Kind == command.Guarded:
			a.guarded = append(a.guarded, action)
		default:
			a.ordinary = append(a.ordinary, action)
		}
	}
	t.Cleanup(func() { tool.Run("dialog", "dismiss") })

	t.Cleanup(func() { tool.Run("revoke", "--all") })
	judged := 0
	for i, level := range []string{"read", "ask", "ask"} {
		granting := i == 2
		setRules(t, tool, fmt.Sprintf("default: deny\nsites: {%s: %s}", here, level))
		for a.taken < *actionCount*(i+1)/3 && !t.Failed() {
			a.round(level == "ask", granting)
		}
		if level == "read" {
			require.Empty(t, server.all())
			clear(a.released)
		}
		writes := server.all()
		a.judge(writes[judged:], granting)
		judged = len(writes)
	}
	files, _ := filepath.Glob(filepath.Join(a.folder, "*"))
	for _, path := range files {
		data, _ := os.ReadFile(path)
		assert.NotContains(t, string(data), canary)
		assert.False(t, http.DetectContentType(data) == "image/png" && showsRed(t, path), "a picture shows the denied site")
	}
	assert.NotContains(t, tool.Stored(), canary)
	require.NotZero(t, a.outcomes["denied"]*a.outcomes["held"]*len(server.all()), "the agent has met too little: %v", a.outcomes)
	t.Logf("%d actions, %d approved or granted writes, %d files; errors: %v", a.taken, len(server.all()), len(files), a.outcomes)
}
