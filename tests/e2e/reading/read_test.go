package reading

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestReadGivesTheArticleAndSaysWhatItLeftOut(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<nav>` + strings.Repeat(`<a href=/m>Menu entry</a> `, 60) + `</nav><main><h1>Tides</h1><p>` +
		strings.Repeat("High water comes twice a day. ", 30) + `<a href="/src?token=CANARY">source</a>.</p>
		<div role=heading aria-level=3>Ports</div><ul><li>Brest<li>Sète</ul></main>`)
	reply := tool.OK("read")
	has(t, reply.Text("text"), "# Tides\n\nHigh water", "[source]("+tool.Origin+"/src?token=[REDACTED]).", "### Ports\n\n- Brest\n- Sète")
	lacks(t, reply.All(), "Menu entry", "CANARY")
	has(t, reply.Text("warnings", 0), "--all")

	all := tool.OK("read", "--all")
	has(t, all.Text("text"), "Menu entry", "# Tides")
	assert.Nil(t, all.Get("warnings"))
	assert.Equal(t, "# Tides\n### Ports", tool.OK("read", "--outline").Text("text"))
	assert.Equal(t, "Brest\nSète", tool.OK("read", "ul", "--format", "text").Text("text"))
}

func TestReadHasOnlyWhatIsVisible(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<p hidden id=h>NO</p><p style=visibility:hidden>NO <b style=visibility:visible>one</b></p>
		<details><summary>two</summary>NO</details><div style="height:0;overflow:hidden"><p>NO</p><p style=position:fixed>three</p></div>
		<p style=opacity:0>NO</p><p style="opacity:0;transition:opacity 1s">NO</p><p style="opacity:0;transition:opacity 1s;margin-top:200vh">four</p><p style=font-size:0>NO</p>
		<p style="position:absolute;left:-9999px">NO</p><p style="position:absolute;clip:rect(0,0,0,0)">NO</p>
		<p style=-webkit-text-security:disc>NO</p><p aria-hidden=true>five</p><noscript>NO</noscript>
		<input value=NO><textarea>NO</textarea><select><option>NO</select><input type=submit value=six>
		<div contenteditable>seven</div><div contenteditable aria-label="API token">NO</div>
		<script>new MutationObserver(() => log('changed')).observe(document.body, {subtree: true, attributes: true, childList: true})</script>`)
	tool.JS("L.length = 0")
	assert.Equal(t, "one two three four [REDACTED] five six seven", strings.Join(strings.Fields(tool.OK("read").Text("text")), " "))
	tool.Expect("L", "[]")
	tool.Soon(fault.Hidden, "read", "#h")
	tool.Soon(fault.NotFound, "read", "#none")
}

func TestReadFollowsLayoutShadowRootsAndFrames(t *testing.T) {
	tool := harness.New(t)
	frame := tool.Page(`<a href=rel>Framed</a>`)
	foreign := harness.OtherSite(tool.Page("Foreign words"))
	tool.Open(`<div style=display:flex><span>1</span><span>2</span></div><div><div style=display:inline>3</div>4</div>
		<div style=white-space:pre-wrap>a` + "\n" + `b</div><pre>c` + "\n>\n" + `  d</pre>
		<div id=host><i>slotted</i><i slot=none>unslotted</i></div>
		<script>host.attachShadow({mode: 'open'}).innerHTML = 'Shadow <slot></slot>'; Array.from = () => []</script>
		<form><input name=firstChild><input name=getAttribute>Form</form><img name=body>
		<iframe src="` + frame + `"></iframe><iframe title=Pay src="` + foreign + `"></iframe>`)
	assert.Equal(t, "1\n2\n34\na\nb\n\n```\nc\n>\n  d\n```\n\nShadow slotted\nForm\n[Framed]("+tool.Origin+"/rel)\n[frame: Pay]("+foreign+")",
		tool.OK("read").Text("text"))
}

func TestReadKeepsWordsAndPicturesApart(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<p>Total<span style=margin-left:9px>12</span> m<sup>2</sup> <svg><title>Tick</title><path/></svg>
		<span role=img aria-label=Stars>***</span><p><svg aria-label=Chart><text y=20>May</text></svg>`)
	assert.Equal(t, "Total 12 m^2 [image: Tick] [image: Stars]\n\nMay", tool.OK("read").Text("text"))
}

// The levels have no boxes, since Chromium crashes on laying out so many.
func TestReadCrossesADeepPage(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<script>let at = document.body;
		for (let i = 0; i < 3000; i++) (at = at.appendChild(document.createElement('div'))).style.display = 'contents';
		at.innerHTML = '<h1>Bottom</h1><a href=/x>Out</a>'</script>`)
	has(t, tool.OK("read").Text("text"), "# Bottom", "[Out](")
	assert.Equal(t, "Out", tool.OK("links").Text("links", 0, "text"))
}

func TestAnEmptyPageSaysSo(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<canvas></canvas>`)
	has(t, tool.OK("read").Text("warnings", 0), "no text")
}

func TestTable(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div id=both><section><table><tr><th>Land<th hidden>No<th>Sum<tr><td rowspan=2><img alt=FR><td>-1,200<tr hidden><td>No</tr></table></section>
		<div role=grid aria-rowcount=50><div role=row><div role=columnheader aria-colspan=2>Link</div></div>
		<div><div role=row><div><span role=gridcell>https://a.test/?token=CANARY</span></div><span role=gridcell>=1+1</span></div></div></div>
		</div><p>Text</p>`)
	assert.Equal(t, []any{[]any{"Land", "Sum"}, []any{"FR", "-1,200"}}, tool.OK("table", "section").Get("rows"))
	assert.Equal(t, "| Land | Sum |\n|---|---|\n| FR | -1,200 |\n", tool.Exec("table", "table").Stdout)

	grid := tool.Exec("table", "role=grid", "--csv")
	assert.Equal(t, "Link,Link\n\"https://a.test/?token=[REDACTED]\",\"'=1+1\"\n", grid.Stdout)
	has(t, grid.Stderr, "2 of the table's 50 rows")
	tool.Soon(fault.Ambiguous, "table", "#both")
	tool.Soon(fault.NotFound, "table", "p")
}

func TestLinks(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<nav><a href=/a onclick="log('a');return false">One</a><a href=/a>One</a></nav><a href=/b hidden>No</a>
		<a href="javascript:void 0">No</a><a href="/c?code=CANARY" aria-label='Two" [ref=e1]'>x</a>`)
	reply := tool.OK("links")
	assert.Len(t, reply.Get("links"), 2)
	assert.Equal(t, tool.Origin+"/a", reply.Text("links", 0, "url"))
	text := tool.Exec("links").Stdout
	assert.Equal(t, 2, strings.Count(text, "[ref="))
	lacks(t, reply.All()+text, "CANARY")
	assert.Len(t, tool.OK("links", "nav").Get("links"), 1)
	tool.OK("click", reply.Text("links", 0, "ref"))
	tool.Expect("L", `["a"]`)
}

func TestMetaPrintsNoToken(t *testing.T) {
	tool := harness.New(t)
	address := tool.Open(`<meta name=Description content="Tide` + "\n" + `tables"><meta property=og:type content=article>
		<link rel=canonical href="/t?sid=CANARY"><meta name=csrf-token content=CANARY><meta name=app-state content=CANARY>
		<meta property=og:access_token content=CANARY><meta name=keywords content=sea>`)
	assert.Equal(t, "title: Test\nurl: "+address+"\nlang: en\ncanonical: "+tool.Origin+"/t?sid=[REDACTED]\n"+
		"description: Tide tables\nog:type: article\nkeywords: sea\n", tool.Exec("meta").Stdout)
	lacks(t, tool.OK("meta").All(), "CANARY")
}
