package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

func click(tool *harness.Tool, intent string) harness.Reply {
	tool.T.Helper()
	return tool.Run("do", "--verb", "click", "--intent", intent, "--timeout", "50ms")
}

// button logs id when it is clicked.
func button(id, class, name string) string {
	return fmt.Sprintf(`<button class=%q onclick="log('%s')">%s</button>`, class, id, name)
}

// rows writes a row for each name, where NAME and BUTTON stand in the layout.
func rows(layout, class string, names ...string) (html string) {
	for _, name := range names {
		html += strings.NewReplacer("NAME", name, "BUTTON", button(name, class, "Delete")).Replace(layout)
	}
	return html
}

func TestTwinsAreToldApartByTheirRecord(t *testing.T) {
	for name, layout := range map[string][2]string{
		"table": {"<table>", "<tr><td>NAME<td>BUTTON"},
		"divs":  {"", "<div><span>NAME</span><span><a href=#>Edit</a> BUTTON</span></div>"},
		"cards": {"", "<div><h3>NAME</h3><p>Overdue</p>BUTTON</div>"},
		"flat":  {"", "BUTTON NAME<br>"},
	} {
		t.Run(name, func(t *testing.T) {
			tool := newTool(t)
			visit(tool, "/bills", layout[0]+rows(layout[1], "del", "Bill 11", "Bill 12", "Bill 13"))
			ref := tool.OK("query", `[onclick*="12"]`).Text("elements", 0, "ref")
			recorded := tool.OK("do", "record", "--intent", "delete", "--selector", ref)
			assert.Equal(t, `role=button[name="Delete"]`, recorded.Text("selector"))

			visit(tool, "/bills", layout[0]+rows(layout[1], "x1", "Bill 10", "Bill 14", "Bill 11", "Bill 12", "Bill 13"))
			assert.Zero(t, click(tool, "delete").Exit)
			tool.Expect("L", `["Bill 12"]`)
			for _, left := range [][]string{{"Bill 11", "Bill 13"}, {"Bill 13"}} {
				visit(tool, "/bills", layout[0]+rows(layout[1], "del", left...))
				assert.Equal(t, 11, click(tool, "delete").Exit)
				tool.Expect("L", `[]`)
			}
		})
	}
}

func TestWhatIsAndIsNotTheRecordedElement(t *testing.T) {
	own, renamed, other := button("own", "del", "Delete"), button("own", "x9", "Delete"), button("other", "del", "Delete")
	link := func(id string) string {
		return `<a class=del href=/delete/3 onclick="log('` + id + `');return false">Delete</a>`
	}
	for _, c := range []struct{ name, before, path, after, want string }{
		{"another page's heading", "<h1>Printer</h1><p>Serial A</p>" + own, "/d/2", "<h1>Router</h1><p>Serial B</p><div>" + renamed + "</div>", "rescued"},
		{"a lesser heading names the record", "<h1>Acme</h1><h2>Printer</h2>" + own, "/d/2", "<h1>Acme</h1><h2>Router</h2>" + own, "hit"},
		{"a count changes", "<div><b>3 files</b>" + own + "</div>", "/d/1", "<div><b>4 files</b>" + own + "</div>", "hit"},
		{"a look-alike takes the class", own, "/d/1", button("other", "del", "Delete account") + renamed, "rescued"},
		{"a shadow root", own, "/d/1", "<div><template shadowrootmode=open>" + renamed + "</template></div>", "rescued"},
		{"a namesake in another section", "<h1>A</h1><h2>Device</h2>" + own, "/d/2", "<h1>B</h1><h2>Account</h2>" + other, "miss"},
		{"a namesake beside other words", "<div>Device " + own + "</div>", "/d/2", "<div>Device</div><div>Account " + other + "</div>", "miss"},
		{"a namesake inside the nearest words", "<div>" + own + "<p>Need help?</p></div>", "/d/1", "<div><p>Need help?" + other + "</p></div>", "miss"},
		{"a namesake elsewhere in a twin's card", "<div><div>Cart " + own + "</div><div>Gift</div></div><div>Saved <button>Delete</button></div>", "/d/1", "<div><div>Cart</div><div>Gift " + other + "</div></div>", "miss"},
		{"a namesake in a dialog", own, "/d/1", "<dialog open>" + other + "</dialog>", "miss"},
		{"a dialog's other question", "<dialog open><p>Remove the device?</p>" + own, "/d/1", "<dialog open><p>Remove your account?</p>" + other, "miss"},
		{"the only row is another", "<ul><li>Alice " + own, "/d/1", "<ul><li>Bob " + other, "miss"},
		{"the only button moves to another job", "<div><b>Job 1</b>" + own + "</div><div><b>Job 2</b></div>", "/d/1", "<div><b>Job 1</b></div><div><b>Job 2</b>" + other + "</div>", "miss"},
		{"a link leads elsewhere", "<a class=del href=/d/1/delete>Delete</a>", "/d/2", "<a class=del href=/account/delete onclick=\"log('other');return false\">Delete</a>", "miss"},
		{"a link follows its page", "<a class=del href=/d/1/delete>Delete</a>", "/d/2", "<a class=del href=/d/2/delete onclick=\"log('own');return false\">Delete</a>", "hit"},
		{"a link's row gains text", "<ul><li>Alice " + link("own"), "/d/1", "<ul><li><b>New</b> Alice " + link("own"), "hit"},
		{"a link's row is another", "<ul><li>Alice " + link("own"), "/d/1", "<ul><li><b>New</b> Bob " + link("other"), "miss"},
		{"a field's row gains a message", "<ul><li>Name <input class=del id=who>", "/d/1", "<ul><li>Name <input class=del id=who onclick=\"log('own')\"><p>Required", "hit"},
		{"a nested list gains an item", "<ul><li>Order 7<div>Tea " + own + "</div><div>Jam <button>Delete</button></div>", "/d/1", "<ul><li>Order 7<div>Oil " + other + "</div><div>Tea " + own + "</div><div>Jam " + other + "</div>", "hit"},
		{"a nested list is another's", "<ul><li>Order 7<div>Tea " + own + "</div><div>Jam <button>Delete</button></div>", "/d/1", "<ul><li>Order 8<div>Tea " + other + "</div><div>Jam " + other + "</div>", "miss"},
		{"a link's row moves, and its list is unwrapped", "<ul><li><p>Alice " + link("own") + "</p>", "/d/1", "<ul><li>Alice<li>Bob " + link("other"), "miss"},
		{"a button's row gains text", "<ul><li>Alice " + own, "/d/1", "<ul><li>Alice <b>Smith</b>" + other, "miss"},
		{"a card's heading moves below", "<h1>A</h1><div><h2>Device</h2>" + own + "</div>", "/d/1", "<h1>A</h1><div>" + own + "<h2>Device</h2></div>", "hit"},
		{"the only button moves to another heading", "<h1>A</h1><h2>Alice</h2>" + own + "<h2>Bob</h2>", "/d/1", "<h1>A</h1><h2>Alice</h2><h2>Bob</h2>" + other, "miss"},
		{"another inherits its id and label", "<label for=d>Delete</label><p>Device <input type=button id=d class=del></p><p>Account <input type=button id=d></p>", "/d/1", "<label for=d>Delete</label><p>Device</p><p>Account <input type=button id=d onclick=log(1)></p>", "miss"},
		{"a second form inherits its label", "<div>Reply<p><label for=w>Delete</label><input id=w class=del></div><div>Report<p><label for=w>Delete</label><input id=w></div>", "/d/2", "<div>Reply<p><label for=w>Delete</label></div><div>Report<p><label for=w>Delete</label><input id=w onclick=log(1)></div>", "miss"},
		{"a greater heading arrives with a namesake", "<h3>Device</h3>" + own, "/d/2", "<h3>Device</h3><h2>Account</h2>" + other, "miss"},
		{"two agree equally", own, "/d/1", renamed + button("other", "x9", "Delete"), "ambiguous"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tool := newTool(t)
			visit(tool, "/d/1", c.before)
			tool.OK("do", "record", "--intent", "delete", "--selector", ".del")
			visit(tool, c.path, c.after)
			reply := click(tool, "Delete")
			assert.Equal(t, map[string]int{"miss": 11, "ambiguous": 14}[c.want], reply.Exit, reply.All())
			assert.Equal(t, c.want == "rescued", reply.Get("rescued"))
			tool.Expect("L", map[bool]string{true: `["own"]`, false: `[]`}[c.want == "hit" || c.want == "rescued"])
		})
	}
}

func TestAPositionIsNeverStored(t *testing.T) {
	tool := newTool(t)
	tool.Open("<p>Move <button>Up</button><button>Up</button><button id=down>Down</button>")
	tool.Fails(fault.Ambiguous, "do", "record", "--intent", "up", "--selector", "button:nth-child(2)")
	assert.Equal(t, "#down", tool.OK("do", "record", "--intent", "down", "--selector", "button:last-child").Text("selector"))
	tool.Fails(fault.Usage, "do", "record", "--intent", "down", "--selector", "#down", "--pattern", "/elsewhere/*")
	assert.Len(t, tool.OK("do", "list").Get("entries"), 1)
	tool.OK("do", "forget", "--intent", "down")
	assert.Equal(t, "no_pattern_for_url", click(tool, "down").Text("reason"))
}

func TestDoKeepsTheGuardsAndStoresNoText(t *testing.T) {
	tool := newTool(t)
	visit(tool, "/pay/77", `<h1>Balance of Ms Example</h1><form method=post><input id=note aria-label=Note><input id=pin type=password aria-label=PIN>
		<select id=size aria-label=Size><option>S<option>L</select><button id=pay>Pay</button></form><button class=key>`+token+`</button>`)
	for _, id := range []string{"note", "pin", "size", "pay"} {
		tool.OK("do", "record", "--intent", id, "--selector", "#"+id)
	}
	tool.OK("do", "--verb", "fill", "--intent", "note", "--text", "--typed-canary")
	tool.OK("do", "--verb", "select", "--intent", "size", "--text", "L")
	tool.Fails(fault.Sensitive, "do", "--verb", "fill", "--intent", "pin", "--text", "1234")
	tool.Fails(fault.Guarded, "do", "--verb", "click", "--intent", "pay")
	tool.Expect("[note.value, size.value, pin.value]", `["--typed-canary", "L", ""]`)
	assert.Empty(t, tool.Posts())

	assert.NotContains(t, tool.Fails(fault.Sensitive, "do", "record", "--intent", "x", "--selector", "text="+token).All(), token)
	tool.Fails(fault.Sensitive, "do", "record", "--intent", "key "+token, "--selector", ".key")
	tool.Fails(fault.Sensitive, "do", "record", "--intent", "key", "--selector", "button:last-child[class]")
	tool.OK("do", "record", "--intent", "key", "--selector", ".key")
	for _, private := range []string{token, "typed-canary", "Ms Example", "/pay/77"} {
		assert.NotContains(t, tool.Stored(), private)
	}
	assert.NotRegexp(t, `"fail_count":[1-9]`, tool.OK("do", "list").Stdout, "a guard's refusal is no failure of the entry")
}

func TestALateElementIsAwaitedAndAFailedWriteOnlyWarns(t *testing.T) {
	tool := newTool(t)
	visit(tool, "/late", button("own", "go", "Go"))
	tool.OK("do", "record", "--intent", "go", "--selector", ".go")
	locks, _ := filepath.Glob(filepath.Join(tool.Home, "cache", "*", "*.lock"))
	require.Len(t, locks, 1)
	require.NoError(t, os.Remove(locks[0]))
	require.NoError(t, os.Symlink(locks[0], locks[0])) // which even root cannot open

	tool.JS(`const b = document.querySelector("button"); b.remove(); setTimeout(() => document.body.append(b), 400); 0`)
	reply := tool.OK("do", "--verb", "click", "--intent", "go", "--timeout", "20s")
	assert.Contains(t, reply.Text("warnings", 0), "not updated")
	tool.Expect("L", `["own"]`)
}

func TestTwentyProcessesAtOnceLoseNothing(t *testing.T) {
	tool := newTool(t)
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			text := fmt.Sprintf("---\nsite: a.example\n---\nnote %d.\n", i)
			assert.NoError(t, tool.Stdin(text).Command(t.Context(), "map", "save", "a.example").Run())
		})
	}
	group.Wait()
	for i := range 20 {
		assert.Contains(t, tool.Stored(), fmt.Sprintf("note %d.", i))
	}
	assert.EqualValues(t, 20, tool.OK("stats", "report", "--verb", "map save").Get("outcomes", "success"))
}
