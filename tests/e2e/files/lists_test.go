package files

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// recycled draws the rows in view a frame after each scroll, by reusing twelve
// elements. Rows 40 to 45 read the same, and from 60 on they are fetched.
const recycled = `<div id=pane style="height:300px;overflow:auto"><div id=room style="height:2700px;position:relative"></div></div><script>
	const pool = Array.from({length: 12}, () => room.appendChild(document.createElement('button')));
	let loaded = false;
	function draw() {
		const first = Math.min(Math.floor(pane.scrollTop / 30), 78);
		for (let n = first; n < first + 12; n++) {
			pool[n % 12].style.cssText = 'position:absolute;display:block;height:30px;top:' + 30 * n + 'px';
			pool[n % 12].textContent = n >= 60 && !loaded ? 'Loading' : n >= 40 && n <= 45 ? 'Same' : 'Order ' + n + '.';
		}
		if (first + 11 >= 60 && !loaded) fetch('/rows').then(() => setTimeout(() => { loaded = true; draw() }, 100));
	}
	pane.onscroll = () => requestAnimationFrame(draw); pane.scrollTop = 150; draw() </script>`

func TestAVirtualListIsReadWhole(t *testing.T) {
	var want []string
	for n := range 90 {
		if want = append(want, fmt.Sprintf("Order %d.", n)); n >= 40 && n <= 45 {
			want[n] = "Same"
		}
	}
	tool := harness.Shared(t, harness.Hidden)
	tool.Open(recycled)
	assert.Equal(t, true, tool.OK("snapshot", "-i").Get("incomplete"))
	part := tool.OK("read", "--format", "text")
	assert.Equal(t, true, part.Get("incomplete"))
	assert.Contains(t, part.All(), "--scroll")
	assert.Equal(t, strings.Fields(strings.Join(want[5:17], " ")), strings.Fields(part.Text("text")))

	whole := tool.OK("read", "--scroll", "--format", "text")
	assert.Equal(t, strings.Fields(strings.Join(want, " ")), strings.Fields(whole.Text("text")))
	assert.Nil(t, whole.Get("incomplete"))
	tool.Expect("pane.scrollTop", "150")

	assert.Contains(t, tool.OK("find", "order 33.", "--scroll").Text("text"), `button "Order 33."`)
	tool.Expect("pane.scrollTop < 990 && pane.scrollTop > 720", "true")
}

// grid has a pinned column in a container of its own, a pinned total, and draws
// only the rows and columns in view.
const grid = `<style>[role=row], [role=row] > * { position:absolute; height:30px; width:100px; top:0 }</style>
	<div id=grid role=grid aria-rowcount=32 aria-colcount=7 style="width:420px">
	<div id=head style="position:relative;height:30px;overflow:hidden"></div>
	<div id=pane style="height:240px;overflow-y:auto;display:flex">
		<div id=across style="order:2;height:900px;width:300px;overflow-x:auto"><div id=middle style="position:relative;height:880px;width:600px"></div></div>
		<div id=pinned style="position:relative;height:900px;width:100px"></div></div>
	<div style="position:relative;height:30px"><div role=row aria-rowindex=32><div role=gridcell aria-colindex=1>Total</div></div></div></div><script>
	const row = (n, columns, role, shift) => '<div role=row aria-rowindex=' + (n + 1) + ' style="top:' + Math.max(30 * n - 30, 0) + 'px">' +
		columns.map((c) => '<div role=' + role + ' aria-colindex=' + c + ' style="left:' + 100 * (c - shift) + 'px">' + n + '/' + c + '</div>').join('') + '</div>';
	function draw() {
		const top = Math.floor(pane.scrollTop / 30), left = Math.floor(across.scrollLeft / 100);
		const rows = Array.from({length: 9}, (_, i) => top + 9 - i).filter((n) => n <= 30), columns = [5, 4, 3, 2].map((c) => c + left).filter((c) => c <= 7);
		head.innerHTML = row(0, [1, ...columns], 'columnheader', 1);
		middle.innerHTML = rows.map((n) => row(n, columns, 'gridcell', 2)).join('');
		pinned.innerHTML = rows.map((n) => row(n, [1], 'gridcell', 1)).join('');
	}
	pane.onscroll = across.onscroll = draw; draw() </script>`

func TestAGridsPartsAreJoined(t *testing.T) {
	table := func(rows, columns int) (want []any) {
		for n := range rows + 2 {
			row := make([]any, columns)
			for c := range row {
				if row[c] = fmt.Sprintf("%d/%d", n, c+1); n > rows {
					row[c], row[0] = "", "Total"
				}
			}
			want = append(want, row)
		}
		return want
	}
	tool := harness.New(t)
	tool.Open(grid)
	part := tool.OK("table", "#grid")
	assert.Equal(t, table(9, 5), part.Get("rows"))
	assert.Equal(t, true, part.Get("incomplete"))
	assert.Contains(t, part.All(), "--all")
	whole := tool.OK("table", "#grid", "--all")
	assert.Equal(t, table(30, 7), whole.Get("rows"))
	assert.Nil(t, whole.Get("incomplete"))
	tool.Expect("[pane.scrollTop, across.scrollLeft]", "[0, 0]")

	tool.Open(`<div role=table style="display:flex;flex-direction:column"><div role=row><b role=columnheader>Port</b></div>
		<div role=row style=order:2><b role=cell>Brest</b></div><div role=row style=order:1><b role=cell>Calais</b></div></div>`)
	assert.Equal(t, []any{[]any{"Port"}, []any{"Calais"}, []any{"Brest"}}, tool.OK("table", "role=table").Get("rows"))
}

func TestFeeds(t *testing.T) {
	tool := harness.New(t)
	feed := func(event string, limit int) {
		tool.Open(fmt.Sprintf(`<main id=posts></main><script>
			const more = () => { for (let i = 0; i < 4; i++) posts.insertAdjacentHTML('beforeend', '<p style="height:300px">Post ' + (posts.children.length + 1) + '.') };
			addEventListener('%s', () => scrollY + innerHeight > document.body.offsetHeight - 50 && posts.children.length < %d && more()); more() </script>`, event, limit))
	}
	feed("wheel", 12)
	whole := tool.OK("read", "--scroll")
	assert.Equal(t, 12, strings.Count(whole.Text("text"), "Post"))
	assert.Nil(t, whole.Get("incomplete"))
	tool.Expect("scrollY", "0")

	feed("scroll", 1e9)
	part := tool.OK("read", "--scroll", "--timeout", "500ms")
	assert.Equal(t, true, part.Get("incomplete"))
	assert.Contains(t, part.All(), "limit")
	assert.Equal(t, true, tool.Fails(fault.NotFound, "find", "Nowhere", "--scroll", "--timeout", "500ms").Get("incomplete"))
	tool.Fails(fault.Usage, "read", "--scroll", "--tab", "front")
}

func TestAListThatStopsDrawingIsCalledIncomplete(t *testing.T) {
	tool := harness.Shared(t, harness.Hidden)
	tool.Open(`<div style="height:300px;overflow:auto"><div style="height:3000px">` + strings.Repeat("<p style='height:40px;margin:0'>An item<i></i>", 9) +
		`</div><div style="position:sticky;bottom:0">Total</div></div><script>document.querySelectorAll('i').forEach((i, n) => i.append(n))</script>`)
	part := tool.OK("read", "--scroll")
	assert.Equal(t, true, part.Get("incomplete"))
	assert.Contains(t, part.All(), "stopped drawing")
}

func TestWhatIsWholeIsNotCalledIncomplete(t *testing.T) {
	tool := harness.New(t)
	items := strings.Repeat("<p style='height:40px'>An item", 30)
	tool.Open(`<div style="height:300px;overflow:auto"><div style="padding-bottom:200px">` + items + `</div></div>
		<p>One<p>Two<p>Three<div style="height:4000px"></div><table aria-rowcount=2><tr><th>A<tr><td>1</table>`)
	assert.Nil(t, tool.OK("read", "--all").Get("incomplete"))
	assert.Nil(t, tool.OK("table", "table").Get("incomplete"))
	assert.Nil(t, tool.OK("snapshot").Get("incomplete"))

	tool.Open(`<div style="display:flex"><nav style="width:200px">` + items + `</nav><main>` + strings.Repeat(items, 4) + `</main></div>`)
	assert.Nil(t, tool.OK("read", "--all").Get("incomplete"), "a short column beside a long one")
	assert.Nil(t, tool.OK("snapshot").Get("incomplete"), "a short column beside a long one")
}

func TestASnapshotSaysThatRowsAreNotDrawn(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		prose := "<div id=prose>" + strings.Repeat("<p>Terms <a href=/>apply</a>", 400) + "</div>"
		rows := `<div style="height:90000px">` + strings.Repeat("<p style='height:40px;margin:0'>An item", 40) + "</div>"
		for name, list := range map[string]string{
			"in a pane":      `<div style="height:300px;overflow:auto">` + rows + "</div>",
			"in the page":    rows,
			"a grid":         grid,
			"declared items": `<ul><li aria-setsize=50>One<li aria-setsize=50>Two</ul>`,
		} {
			tool.Open(prose + list)
			part := tool.OK("snapshot")
			assert.Equal(t, true, part.Get("incomplete"), name)
			assert.Contains(t, part.All(), "read --scroll", name)
			assert.Nil(t, tool.OK("snapshot", "-s", "#prose").Get("incomplete"), name)
		}
	})
}

// slowList gets its second 30 rows by a request that we cannot see, after the sweep's wait for an idle page.
func slowList(sign, load string) string {
	return `<style>@keyframes turn { to { rotate: 1turn } }</style><div id=box style="height:300px;overflow:auto"><table id=t><tr><th>Name<tbody id=b></table></div>
		<div id=s hidden>` + sign + `</div><script>const get = fetch.bind(window); let n = 0, asked;
		function add() { for (let i = 0; i < 30; i++) b.insertRow().insertCell().textContent = 'Row ' + ++n + '.' }
		function more() { asked = true; s.hidden = false; ` + load + `.then(() => { add(); s.hidden = true }) }
		box.onscroll = () => !asked && box.scrollTop + 320 > box.scrollHeight && more()</script>`
}

func TestAListThatIsLoadingIsWaitedFor(t *testing.T) {
	const request = "get('/slow')"
	for name, page := range map[string]string{
		"words":           slowList("Weitere Einträge werden geladen…", request) + "<script>add()</script>",
		"no ellipsis":     slowList("Loading next page", request) + "<script>add()</script>",
		"any language":    slowList("Načítání…", request) + "<script>add()</script>",
		"a spinner":       slowList(`<div style="width:9px;height:9px;animation:turn 1s infinite"></div>`, request) + "<script>add()</script>",
		"a timer":         slowList("", "new Promise((done) => setTimeout(done, 2000))") + "<script>add()</script>",
		"from its outset": slowList("Loading", request) + "<script>more(); box.onscroll = () => n < 60 && add()</script>",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tool := harness.Fresh(t, harness.Hidden)
			tool.Handle("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(2200 * time.Millisecond) })
			tool.Open(page)
			if name == "words" {
				assert.Contains(t, tool.OK("find", "Row 60.", "--scroll").Text("text"), "Row 60.")
			} else {
				whole := tool.OK("table", "#t", "--all")
				assert.Len(t, whole.Get("rows"), 61)
				assert.Nil(t, whole.Get("incomplete"))
			}
			tool.Expect("n", "60")
		})
	}
	t.Run("for ever", func(t *testing.T) {
		t.Parallel()
		tool := harness.Fresh(t, harness.Hidden)
		tool.Open(slowList("Loading…", "new Promise(() => {})") + "<script>add()</script>")
		part := tool.OK("table", "#t", "--all")
		assert.Equal(t, true, part.Get("incomplete"))
		assert.Contains(t, part.All(), "still loading")
	})
	for name, load := range map[string]string{
		"refused": "fetch('/busy').then(() => new Promise(() => {}))",
		"a retry": "new Promise(() => s.innerHTML = 'No connection. <button>Retry</button>')",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tool := harness.Fresh(t, harness.Hidden)
			tool.Handle("/busy", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
			tool.Open(slowList("", load) + "<script>add()</script>")
			part := tool.OK("table", "#t", "--all")
			assert.Equal(t, true, part.Get("incomplete"))
			assert.Contains(t, part.All(), "failed to load")
		})
	}
	t.Run("only a status", func(t *testing.T) {
		t.Parallel()
		tool := harness.Fresh(t, harness.Hidden)
		tool.Open(`<table><tr><th>Ship<th>Status<tr><td>Aurora<td>Loading<tr><td>Boreas<td><progress></progress><tr><td>Loading dock 4<td></table>
			<p style="margin-top:400px">Loading…</p><p hidden>Loading…</p>`)
		assert.Nil(t, tool.OK("table", "table", "--all").Get("incomplete"))
	})
}
