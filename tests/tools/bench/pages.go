package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
)

const head = `<!doctype html><html lang=en><meta charset=utf-8><link rel=icon href="data:,"><title>Bench</title>`

const smallPage = `<h1>Order</h1><nav><a href=/a>Home</a> <a href=/b>Orders</a></nav>
<form><label>Name <input id=name></label><label>Email <input type=email></label>
<label>Size <select><option>S<option>M</select></label><label><input type=checkbox> Gift</label></form>
<button id=add onclick="count.textContent++">Add</button><p id=count>0</p>`

// virtualTable draws only the rows that are in view, of as many as its address asks for.
const virtualTable = `<div id=grid role=grid aria-label=Orders style="height:600px;overflow:auto">
<div role=row><span role=columnheader>Order</span> <span role=columnheader>Total</span></div>
<div id=rows role=rowgroup style="position:relative"></div></div>
<script>
const count = Number(new URLSearchParams(location.search).get("rows")), height = 24
grid.ariaRowCount = count + 1
rows.style.height = count * height + "px"
function draw() {
	const first = Math.max(0, Math.floor(grid.scrollTop / height) - 2)
	let html = ""
	for (let i = first; i < Math.min(count, first + 30); i++) {
		html += "<div role=row aria-rowindex=" + (i + 2) + " style='position:absolute;top:" + i * height + "px'>" +
			"<span role=gridcell>Order " + (count - i) + " from the end</span> <span role=gridcell>" + i * 7 + "</span></div>"
	}
	rows.innerHTML = html
}
grid.onscroll = draw
draw()
</script>`

// serve has the small page at /, one of N elements at /?elements=N, a
// virtual table at /?rows=N, a list of many pages at /list, and a file at /large.bin.
func serve() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/large.bin" {
			serveLargeFile(w, r)
			return
		}
		if r.URL.Path == "/list" {
			serveListPage(w, r)
			return
		}
		_, _ = io.WriteString(w, head+smallPage)
		if r.FormValue("rows") != "" {
			_, _ = io.WriteString(w, virtualTable)
		}
		elements, _ := strconv.Atoi(r.FormValue("elements"))
		for i := range elements / 5 {
			_, _ = fmt.Fprintf(w, `<div class=item><span>Item %d</span> <span>in stock</span> <a href=/item/%[1]d>View %[1]d</a> <button>Edit</button></div>`, i)
		}
	}))
}
