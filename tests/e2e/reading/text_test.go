package reading

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

// eachReading gives what every way of reading the page's main element prints.
func eachReading(tool *harness.Tool, check func(text string)) {
	for _, args := range [][]string{{"read", "--all"}, {"read", "main", "--format", "text"}, {"snapshot"}, {"get", "text", "main"}} {
		check(tool.Exec(args...).Stdout)
	}
}

func TestPricesReadAsTheyAreDrawn(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<style>.up { vertical-align: top; font-size: 60% } .was { text-decoration: line-through }
			.line, .under { position: relative } .line:after, .under:after { content: ""; position: absolute; inset: 50% 0 auto; border-top: 1px solid } .under:after { top: 100% } .cents:before { content: "." }</style><main><table><tr><th>Price<th>Note
			<tr><td>$11<sup>50</sup><td>10<sup>-3</sup><tr><td>$12<span class=up>50</span><td><b>1</b><i>234</i>
			<tr><td><b>$13</b><span style="position:absolute;opacity:0">.</span><span style="position:relative;top:-.5em">50</span><td>$14<small>50</small>
			<tr><td><s>21.00</s> 15.00<td><span class=was><b>$</b>22.00</span>16.00
			<tr><td class=was>23.00<td><span class=was>24.00 <span style=display:inline-block>17.00</span></span>
			<tr><td><span class=line>$27</span> $18<td><span class=under>$19</span> or $20
			<tr><td><span style="background:linear-gradient(-9deg,#0000 46%,red 50%,#0000 54%)">$28</span> $9
			<td><span style="background:linear-gradient(#0000 45%,gold 45%)">$8</span> or $7
			<tr><td><span class=line><b><i>CHF 29.00</i></b></span> or <span class=line>199 kr</span><td>$6<span class=cents>50</span></table>
			<a href=/a><del>25.00</del> $15<sup>50</sup></a><h2><s>26.00</s> $16<sup>50</sup></h2>
			<label><input type=checkbox id=c onchange="nextElementSibling.className = checked ? 'was' : ''"><span>Buy milk</span></label></main>`)
		prices := []string{
			"$11^50", "10^-3", "$12^50", "1234", "$14 50", "~~21.00~~ 15.00", "~~$22.00~~ 16.00", "~~23.00~~", "~~24.00~~ 17.00",
			"~~$27~~ $18", "$19 or $20", "~~$28~~ $9", "$8 or $7", "~~CHF 29.00~~ or ~~199 kr~~", "$6.50",
		}
		eachReading(tool, func(text string) {
			has(t, text, prices...)
			has(t, text, "~~25.00~~ $15^50", "~~26.00~~ $16^50")
			assert.Regexp(t, `\$13[ \n^]+50`, text)
		})
		has(t, tool.Exec("table", "table", "--csv").Stdout, prices...)
		assert.Equal(t, "~~25.00~~ $15^50", tool.OK("links").Text("links", 0, "text"))

		task := tool.Ref("Buy milk")
		has(t, tool.OK("check", task).Text("changes"), "~~Buy milk~~")
		tool.OK("uncheck", task)
		tool.Expect("c.checked", "false")
	})
}

func TestTextThatNobodyCanSeeIsLeftOut(t *testing.T) {
	const picture = "url(data:image/gif;base64,R0lGODlhAQABAAAAACw=)"
	var page string
	for _, style := range []string{
		"color:transparent", "color:#fff", "color:#fdfdfd", "color:#123;background:#123", "background:#000", "color:rgba(0,0,0,.02)",
		"-webkit-text-fill-color:transparent", "font-size:1px", "filter:opacity(0)", "transform:scale(.05)", "color:oklch(.5 .1 9);background:oklch(.5 .1 9)",
		"color:#fff;background:oklch(1 0 0)", "color:oklch(1 0 0)", "color:#fff;background:#fffc", "color:#fff;background:linear-gradient(#fff,#fff)",
		"color:#fff;text-shadow:0 0 0 #0000", "text-indent:100%;white-space:nowrap;overflow:hidden",
	} {
		page += fmt.Sprintf(`<p style="%[1]s">Unseen <b>Unseen</b></p><h2 style="%[1]s">Unseen</h2>`, style)
	}
	page += `<p class=pale>Unseen</p><font color=white>Unseen</font><a href=/a class=pale>Unseen</a><div style=background:navy><p style=color:navy>Unseen</div>`
	page += `<svg height=60><text y=20 fill=white>Unseen</text><text y=40 fill=none>Unseen</text><text y=55 font-size=1>Unseen</text></svg>`
	seen := []string{
		`<table><col style=background:navy><tr><td class=pale>%s</table>`,
		`<svg height=30><rect width=200 height=30 /><text y=20 fill=white>%s</text></svg>`,
		`<p class=pale style=background:#000c>%s</p>`,
		`<h1 style="background:linear-gradient(red,blue);-webkit-background-clip:text;color:transparent"><span>%s</span></h1>`,
		`<p style="color:transparent;-webkit-text-stroke:1px red">%s</p>`,
		`<p class=pale style="text-shadow:0 0 2px #000">%s</p>`,
		`<div style="background:#222"><p class=pale>%s</p></div>`,
		`<div style="background:` + picture + `"><p class=pale>%s</p></div>`,
		`<div style=position:relative><div><canvas style="position:absolute;width:100%%;height:40px"></canvas></div><p class=pale>%s</p></div>`,
		`<div class=shade><p class=pale>%s</p></div>`,
		`<div style=position:relative><canvas height=30></canvas><span style="position:absolute;left:0;color:transparent">%s</span></div>`,
		`<p class=pale><a href=/b>%s</a></p>`,
		`<svg class=pale height=30><text y=20>%s</text></svg>`,
		`<p style=color:#ccc>%s</p>`,
		`<button>%s<span style=font-size:1px> Unseen</span></button>`,
		`<h3>%s<span class=pale> Unseen</span><span style=opacity:0> Unseen</span></h3>`,
		"<p>\U000e0048\U000e0069%s</p>",
	}
	for i, shape := range seen {
		page += fmt.Sprintf(shape, fmt.Sprintf("Shown%d.", i))
	}
	page += `<a href=/c style="display:block;width:20px;height:20px;font-size:0;background:` + picture + `">Basket</a>`
	const rules = `.pale { color: #fff } .shade::before { content: ""; float: left; width: 99px; height: 20px; margin-right: -99px; background: #000 }`
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		// A page with few rules takes a shorter way.
		for _, more := range []string{"", "@media print { p { opacity: 1 } }"} {
			tool.Open("<style>" + rules + more + "</style><main>" + page + "</main>")
			eachReading(tool, func(text string) {
				lacks(t, text, "Unseen", "\U000e0048")
				for i, shape := range seen {
					assert.Contains(t, text, fmt.Sprintf("Shown%d.", i), shape)
				}
			})
			has(t, tool.Snapshot("-i"), `link "Basket"`)
		}
		tool.Open("<meta name=color-scheme content=dark><main><p>Light on dark</main>")
		eachReading(tool, func(text string) { has(t, text, "Light on dark") })
	})
}

func TestWhatCannotBeEnteredLeavesASign(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		// An answer with no content starts neither a viewer nor a download.
		for _, name := range []string{"/a.pdf", "/b", "/c.pdf"} {
			tool.Handle(name, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		}
		tool.Open(`<embed src=/a.pdf width=99 height=99><article><h1>Terms</h1>` + strings.Repeat("<p>"+strings.Repeat("These terms apply, always. ", 20), 5) + `</article>
			<object data=/b type=application/pdf style="display:block;width:99px;height:99px"></object><iframe src=/c.pdf></iframe><post-bar></post-bar><x-gap></x-gap>
			<script>customElements.define('post-bar', class extends HTMLElement { constructor() { super();
				this.attachShadow({mode: 'closed'}).innerHTML = '<button onclick=log(1)>Preview</button>' } })</script>`)
		for _, args := range [][]string{{"read"}, {"read", "--format", "text"}, {"snapshot"}} {
			text := tool.Exec(args...).Stdout
			has(t, text, tool.Origin+"/a.pdf", tool.Origin+"/b", tool.Origin+"/c.pdf", "post-bar", "closed")
			lacks(t, text, "x-gap")
		}
		has(t, tool.Run("click", "post-bar").All(), "--native")
		tool.Expect("L", "[]")
	})
}

func TestEachSideOfAGridMayHaveItsOwnHeader(t *testing.T) {
	side := func(open, row, header, cell, end string, columns ...string) string {
		for n, kind := range []string{header, cell, cell} {
			open += strings.ReplaceAll(row, "#", fmt.Sprint(n+1))
			for _, column := range columns {
				open += fmt.Sprintf(kind, column, n)
			}
			if strings.HasPrefix(row, "<div") {
				open += "</div>"
			}
		}
		return open + end
	}
	var page string
	for i, shape := range [][5]string{
		{"<div>", "<div role=row aria-rowindex=#>", "<b role=columnheader>%s%d</b> ", "<b role=gridcell>%s%d</b> ", "</div>"},
		{"<div>", "<div role=row>", "<b role=columnheader>%s%d</b> ", "<b role=gridcell>%s%d</b> ", "</div>"},
		{"<table>", "<tr>", "<th>%s%d", "<td>%s%d", "</table>"},
	} {
		left, right := side(shape[0], shape[1], shape[2], shape[3], shape[4], "a"), side(shape[0], shape[1], shape[2], shape[3], shape[4], "b", "c")
		page += fmt.Sprintf(`<div id=g%d role=grid style=display:flex>%s%s</div>`, i, left, right)
	}
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(page)
		for i := range 3 {
			assert.Equal(t, "a0,b0,c0\na1,b1,c1\na2,b2,c2\n", tool.Exec("table", fmt.Sprint("#g", i), "--csv").Stdout, i)
		}
		assert.Equal(t, 3, strings.Count(tool.OK("read").Text("text"), "| a0 | b0 | c0 |\n|---|---|---|\n| a1 | b1 | c1 |"))
	})
}
