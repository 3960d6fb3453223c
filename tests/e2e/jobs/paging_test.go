package jobs

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// servePages serves a list whose pages are documents, and opens the first.
func servePages(tool *harness.Tool, body func(page int) string) {
	tool.OK("open", tool.Handle("", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		_, _ = io.WriteString(w, harness.Head+body(max(page, 1)))
	}))
}

func orders(page int) string {
	return fmt.Sprintf(`<table><thead><tr><th>Order<th>Note<tbody><tr><td>%[1]da<td><a href=/wrong>Next day delivery</a><tr><td>%[1]db<td>=1+1
		<tfoot><tr><td>Sum<td>2</table>`, page)
}

func nextLink(page int) string { return fmt.Sprintf(`<a href="?page=%d">Next</a>`, page) }

// inPlace is a table whose pages are drawn by turn(), with pages as the names in each.
func inPlace(pages, script string) string {
	return `<table><thead><tr><th>Payee<th>Sum<tbody id=b></table><p><button id=n onclick=turn()>Next</button><script>
		const pages = ` + pages + `; let at = 0
		const html = names => names.map(name => '<tr><td>' + name + '<td>3.20').join('')
		function draw() { b.innerHTML = html(pages[at]); n.disabled = at == pages.length - 1 }
		function turn() { at++; draw() }
		draw(); ` + script + `</script>`
}

func TestPagesThatAreDocuments(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		// The same pager is above and below, and its link ends as plain text.
		servePages(tool, func(page int) string {
			pager := nextLink(page + 1)
			if page == 3 {
				pager = "<span>Next</span>"
			}
			return pager + orders(page) + pager
		})
		all := tool.OK("table", "table", "--all")
		assert.Equal(t, true, all.Get("incomplete"))
		assert.Contains(t, all.All(), "--next")

		path := filepath.Join(t.TempDir(), "orders.csv")
		reply := tool.OK("table", "@"+tool.OK("query", "table").Text("elements", 0, "ref"), "--next", "text=Next", "--out", path)
		rows := readCSV(t, path)
		assert.Len(t, rows, 7)
		assert.Equal(t, [][]string{{"Order", "Note"}, {"3b", "'=1+1"}}, [][]string{rows[0], rows[6]})
		assert.Equal(t, []any{6.0, 3.0, nil, "done"}, []any{reply.Get("count"), reply.Get("pages"), reply.Get("incomplete"), reply.Get("effect")})
		assert.NotContains(t, reply.All(), "2a")
		tool.Expect("location.search", `"?page=3"`)
		tool.Fails(fault.BadPath, "table", "table", "--out", path)
	})
}

func TestHowAPagerEnds(t *testing.T) {
	tool := harness.New(t)
	for name, body := range map[string]func(int) string{
		"it goes round": func(page int) string { return orders(page) + nextLink(page%2+1) },
		"each page offers a sign-in": func(page int) string {
			return "<form><input><input type=password><button>Log in</button></form>" + orders(page) + []string{"", nextLink(2), ""}[page]
		},
		"a class disables it": func(page int) string {
			return orders(page) + []string{"", "<li>", "<li class=disabled>"}[page] + nextLink(page+1)
		},
		"a page says that there is no more": func(page int) string {
			if page > 2 {
				return "<p>No orders found."
			}
			return orders(page) + nextLink(page+1)
		},
		"the last page comes again": func(page int) string { return orders(min(page, 2)) + nextLink(min(page, 2)+1) },
	} {
		servePages(tool, body)
		reply := tool.OK("table", "table", "--next", "text=Next", "--timeout", "400ms")
		assert.Equal(t, "1a 1b 2a 2b", firstColumn(reply), name)
		assert.Nil(t, reply.Get("incomplete"), name)
	}

	servePages(tool, func(page int) string { return orders(page) + nextLink(page+1) })
	reply := tool.OK("table", "table", "--next", "text=Next", "--pages", "2")
	assert.Equal(t, []any{"1a 1b 2a 2b", true}, []any{firstColumn(reply), reply.Get("incomplete")})
}

func TestAFailureMidwayKeepsTheRows(t *testing.T) {
	tool := harness.New(t)
	servePages(tool, func(page int) string {
		if page == 2 {
			return "<h1>Try again later</h1>"
		}
		return orders(page) + nextLink(page+1)
	})
	path := filepath.Join(t.TempDir(), "orders.json")
	assert.Contains(t, tool.Fails(fault.Partial, "table", "table", "--next", "text=Next", "--out", path, "--timeout", "400ms").All(), "Try again later")
	assert.JSONEq(t, `[{"Order":"1a","Note":"Next day delivery"},{"Order":"1b","Note":"=1+1"}]`, readFile(t, path))

	tool.Open(inPlace(`[['a'], ['b']]`, `turn = () => fetch('/missing')`))
	assert.Equal(t, "a", firstColumn(tool.Fails(fault.Partial, "table", "table", "--next", "#n", "--timeout", "400ms")))

	tool.Soon(fault.NotFound, "table", "#none", "--next", "#n", "--out", path+".csv")
	files, _ := os.ReadDir(filepath.Dir(path))
	assert.Len(t, files, 1)
}

func TestPagesThatAreDrawnInPlace(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		// Each page comes in another way: after a row that says so, late, and a row at a time.
		tool.Open(inPlace(`[['a', 'a'], ['a', 'b'], ['c', 'd'], ['e', 'f']]`, `turn = () => [
			() => { b.innerHTML = '<tr><td colspan=2>Loading…'; setTimeout(draw, 600) },
			() => setTimeout(draw, 1300),
			() => { b.innerHTML = html(['e']); setTimeout(draw, 700) },
		][at++]()`))
		assert.Equal(t, "a a a b c d e f", firstColumn(tool.OK("table", "table", "--next", "#n", "--timeout", "400ms")))
		tool.Expect("at", "3")
	})
}

func TestWholePagesThatReadAlikeAllStay(t *testing.T) {
	tool := harness.New(t)
	tool.Open(inPlace(`[['a', 'a'], ['a', 'a'], ['b']]`, ""))
	assert.Equal(t, "a a a a b", firstColumn(tool.OK("table", "table", "--next", "#n", "--timeout", "400ms")))
}

func TestAnAgeThatTicksIsNoNewPage(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<table id=b></table><button id=n onclick="disabled = true; draw(2)">Next</button><script>
		function draw(age) { b.innerHTML = '<tr><th>Job<th>State<th>Age' + [...'abc'].map(job => '<tr><td>' + job + '<td>done<td>' + age).join('') } draw(1)</script>`)
	assert.Equal(t, "a b c", firstColumn(tool.OK("table", "table", "--next", "#n", "--timeout", "400ms")))
}

func TestNoRecordIsLostOrDoubledWhereRowsLookAlike(t *testing.T) {
	const turn = `<button id=n onclick="at++; draw(); at == 2 && this.remove()">Next</button><script>let at = 0; const names = () => [1, 2, 3].map(i => 'r' + (3 * at + i));`
	table, items := []string{"table", "table"}, []string{"extract", ".r", "--field", "name=b"}
	tool := harness.New(t)
	for name, c := range map[string]struct {
		list, draw string
		command    []string
	}{
		"numbered on each page": {"<table id=b></table>", `b.innerHTML = '<tr><th>#<th>Payee<th>State<th>Unit' + names().map((name, i) => '<tr><td>' + (i + 1) + '<td>' + name + '<td>Paid<td>EUR').join('')`, table},
		"a bold header":         {"<table id=b></table>", `b.innerHTML = '<tr><td><b>Payee</b><td><b>Sum</b>' + names().map(name => '<tr><td>' + name + '<td>1').join('')`, table},
		"in fields":             {"<table id=b><tr><th>Payee<th>Sum" + strings.Repeat("<tr><td><input><td>1", 3) + "</table>", `b.querySelectorAll('input').forEach((field, i) => field.value = names()[i])`, table},
		"in shadow roots":       {"<div id=b></div>", `b.innerHTML = '<div class=r>Buy</div>'.repeat(3); names().forEach((name, i) => b.children[i].attachShadow({mode: 'open'}).innerHTML = '<b>' + name + '</b><slot>')`, items},
		"every age ticks":       {"<ul id=b></ul>", `b.querySelectorAll('i').forEach(age => age.textContent = at + ' min'); b.insertAdjacentHTML('beforeend', names().map(name => '<li class=r><b>' + name + '</b> <i>now</i>').join(''))`, items},
	} {
		tool.Open(c.list + turn + "function draw() { " + c.draw + " } draw()</script>")
		reply := tool.OK(append(c.command, "--next", "#n", "--timeout", "400ms")...)
		assert.Equal(t, []any{9.0, nil}, []any{reply.Get("count"), reply.Get("incomplete")}, name)
		assert.Regexp(t, "r1.*r5.*r9", reply.Stdout, name)
	}
}

func TestRecordsThatTheSiteRepeatsComeOnce(t *testing.T) {
	tool := harness.New(t)
	for pages, want := range map[[3]string][]any{
		{"abc", "cde", "efg"}: {"a b c d e f g", nil}, // new records push one over each edge
		{"abc", "dbe", "fag"}: {"a b c d e f g", true},
	} {
		servePages(tool, func(page int) (html string) {
			for _, name := range pages[page-1] {
				html += fmt.Sprintf("<tr id=post-%[1]c><td>%[1]c<td>1", name)
			}
			return "<table><thead><tr><th>Name<th>Sum<tbody>" + html + "</table>" + []string{"", nextLink(2), nextLink(3), ""}[page]
		})
		reply := tool.OK("table", "table", "--next", "text=Next", "--timeout", "400ms")
		assert.Equal(t, want, []any{firstColumn(reply), reply.Get("incomplete")}, pages)
	}
}

func TestAPagerThatCountsMoreLeavesTheListIncomplete(t *testing.T) {
	tool := harness.New(t)
	tool.Open(inPlace(`[['a'], ['b']]`, `turn = () => {}; n.before('Page 1 of 2 ')`))
	assert.Equal(t, true, tool.OK("table", "table", "--next", "#n", "--timeout", "400ms").Get("incomplete"))
}

func TestItemsBehindLoadMore(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<input type=password value=CANARY-pass><ul><li id=m><button onclick=more()>Load more</button></ul><script>
			const batches = [['Tea', 'Tea'], ['Tea', 'CANARY-pass'], ['ghp_' + 'aB3'.repeat(12)]]
			function more() {
				for (const name of batches.shift()) m.insertAdjacentHTML('beforebegin', '<li data-n=1><a href=/tea>' + name + '</a> <i>hot</i> <i>green</i><i hidden>no</i>')
				if (!batches.length) m.hidden = true
			} more()</script>`)
		path := filepath.Join(t.TempDir(), "teas.csv")
		tool.OK("extract", "li", "--field", "name=a", "--field", "tags=i", "--field", "link=a@href", "--field", "n=@data-n", "--field", "none=b",
			"--next", "text=Load more", "--out", path)
		rows := readCSV(t, path)
		assert.Len(t, rows, 6)
		assert.Equal(t, []string{"Tea", "hot; green", tool.Origin + "/tea", "1", ""}, rows[3])
		assert.NotRegexp(t, "CANARY|aB3aB3", readFile(t, path))
	})
}

func TestEachPageOfAVirtualListIsScrolled(t *testing.T) {
	tool := harness.Shared(t, harness.Hidden)
	tool.Open(`<div id=p style="height:300px;overflow:auto"><div id=s style="height:1800px;position:relative"></div></div>
		<button id=n onclick="first = 60; n.disabled = true; p.scrollTop = 0; draw()">Next</button><script>let first = 0
		function draw() { const top = Math.floor(p.scrollTop / 30); s.innerHTML = ''
			for (let i = top; i < Math.min(top + 12, 60); i++) s.innerHTML += '<div class=r style="position:absolute;width:200px;height:30px;top:' + 30 * i + 'px">r' + (first + i) + '</div>' }
		p.onscroll = draw; draw()</script>`)
	assert.Equal(t, true, tool.OK("extract", ".r", "--field", "name=").Get("incomplete"))
	want := "r0"
	for row := 1; row < 120; row++ {
		want += fmt.Sprint(" r", row)
	}
	assert.Equal(t, want, firstColumn(tool.OK("extract", ".r", "--field", "name=", "--next", "#n")))
}

func TestAFailedPageIsNotTheEnd(t *testing.T) {
	tool := harness.New(t)
	for _, failed := range []string{
		"<table><tr><th>Order<th>Note</table><p>Could not load orders.", "<h1>Too many requests</h1><p>No results can be shown now",
		"<script>document.title = '503 Service Unavailable'</script>No data received",
		"<form><table><tr><td>User<td><input><tr><td>Password<td><input type=password></table><button>Sign in</button></form>",
	} {
		servePages(tool, func(page int) string { return []string{"", orders(1) + nextLink(2), failed}[page] })
		assert.Equal(t, "1a 1b", firstColumn(tool.Fails(fault.Partial, "table", "table", "--next", "text=Next", "--timeout", "400ms")), failed)
	}
	tool.Open(inPlace(`[['a', 'b'], []]`, `turn = () => fetch('/missing').then(() => { b.innerHTML = '<tr><td>Failed to load<td>'; n.disabled = true })`))
	assert.Equal(t, "a b", firstColumn(tool.Fails(fault.Partial, "table", "table", "--next", "#n", "--timeout", "400ms")))
	tool.Open(inPlace(`[['a', 'b'], []]`, `turn = () => n.insertAdjacentHTML('beforebegin', '<div class=error>Something went wrong</div>')`))
	assert.Equal(t, "a b", firstColumn(tool.Fails(fault.Partial, "table", "table", "--next", "#n", "--timeout", "400ms")))
	tool.Open(inPlace(`[['a', 'b'], ['Failed to pay']]`, ""))
	assert.Equal(t, "a b Failed to pay", firstColumn(tool.OK("table", "table", "--next", "#n", "--timeout", "400ms")))
}

func TestAListThatIsBegunMidwayIsIncomplete(t *testing.T) {
	tool := harness.New(t)
	servePages(tool, func(page int) string {
		return `<a href="?page=1">Previous</a>` + orders(page) + []string{"", nextLink(2), nextLink(3), ""}[page]
	})
	assert.Nil(t, tool.OK("table", "table", "--next", `text="Next"`, "--timeout", "400ms").Get("incomplete"))
	tool.OK("back")
	reply := tool.OK("table", "table", "--next", `text="Next"`, "--timeout", "400ms")
	assert.Equal(t, []any{"2a 2b 3a 3b", true}, []any{firstColumn(reply), reply.Get("incomplete")})
}

func TestALoadMoreControlMayComeBackLate(t *testing.T) {
	tool := harness.New(t)
	tool.Open(inPlace(`[['a'], ['b'], ['c']]`,
		`turn = () => { n.hidden = true; b.insertAdjacentHTML('beforeend', html(pages[++at])); Promise.resolve(fetch('/missing')).then(() => setTimeout(() => n.hidden = at == 2, 2000)) }`))
	assert.Equal(t, "a b c", firstColumn(tool.OK("table", "table", "--next", "#n", "--timeout", "4s")))
}

func TestATableHasTheValuesOfItsFields(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<table><tr><th>Name<th>State<th>Count<th>Paid<th>PIN<tr><td>a<td><select><option>Open<option selected>Closed</select>
		<td><input value=4><td><input type=checkbox checked><td><input type=password value=CANARY></table>`)
	assert.Equal(t, []any{"a", "Closed", "4", "checked", ""}, tool.OK("table", "table").Get("rows", 1))
}
