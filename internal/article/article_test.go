package article

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"safari/internal/fault"
)

// tree parses markup into what Decode would give for it.
func tree(t testing.TB, markup string) *html.Node {
	t.Helper()
	document, err := html.Parse(strings.NewReader("<!doctype html><body>" + markup))
	require.NoError(t, err)
	body := first(document, tagged(atom.Body))
	body.Parent.RemoveChild(body)
	return body
}

func paragraphs(topic string, count int) string {
	return strings.Repeat("<p>"+strings.Repeat(topic+" comes twice a day, and the harbour fills with it. ", 6)+"</p>", count)
}

func TestMarkdown(t *testing.T) {
	for name, c := range map[string][2]string{
		"blocks":         {"<h1>A</h1><p>b  c<br>d</p><div>e</div><div>f</div>", "# A\n\nb c\nd\n\ne\nf"},
		"nested lists":   {"<ol start=9><li>a<ul><li><p>b</ul><li>c<br>d</ol>", "9. a\n   - b\n10. c\n    d"},
		"list numbers":   {"<ol reversed=true><li>a<li>b</ol><ol><li value=7>c<li>d</ol>", "2. a\n1. b\n\n7. c\n8. d"},
		"quotation":      {"<p>a<blockquote><p>b<p>c</blockquote>d", "a\n\n> b\n>\n> c\n\nd"},
		"link":           {`see<a href="http://a.test/x_(y)"> the [1] </a>now`, `see [the \[1\]](http://a.test/x_%28y%29) now`},
		"empty link":     {`a<a href=http://a.test/></a>b`, "ab"},
		"image link":     {`<a href=http://a.test/><img alt=Home></a>`, "[Home](http://a.test/)"},
		"card":           {`<a href=http://a.test/><div>New</div><h3>Kettle</h3><p>Boils</p></a>`, "New\n\n### [Kettle](http://a.test/)\n\nBoils"},
		"permalink":      {`<h2>Use<a anchor=x>¶</a></h2><a anchor=x>Top</a>`, "## Use\n\nTop"},
		"code":           {"<p><code>a`b</code><pre><code class=language-go>x\n\n  ```\n</code></pre>", "`` a`b ``\n\n````go\nx\n\n  ```\n````"},
		"old price":      {"~~$~~<span>~~10~~</span> 8, 10<sup>3</sup>, 1<sup>st</sup>", "~~$10~~ 8, 10^3, 1st"},
		"boxes in a row": {"<span box=apart>1</span><span box=apart>2</span><span>3</span><span>4</span>", "1 2 34"},
		"table":          {"<table><caption>C</caption><tr><th>a<th>b<tr><td>x|y<td><p>1<p>2</table>", "C\n\n| a | b |\n|---|---|\n| x\\|y | 1 2 |"},
		"no header":      {"<table><tr><td>a<td>b<tr><td colspan=2>c<tr><td>d<td>e</table>", "| | |\n|---|---|\n| a | b |\n| c |  |\n| d | e |"},
		"layout table":   {"<table><tr><td><h2>A</h2><td>b<tr><td>c<td>d</table>", "## A\n\nb\nc\nd"},
		"frame":          {`<iframe alt=Pay href=https://pay.test/></iframe>`, "[frame: Pay](https://pay.test/)"},
	} {
		assert.Equal(t, c[1], Write(tree(t, c[0]), Markdown), name)
	}
}

func TestTextHasNoMarks(t *testing.T) {
	got := Write(tree(t, "<h1># A</h1><ul><li><a href=http://a.test/>b</a><img alt=pic></ul><pre> c</pre><table><tr><th>d<th>e</table>"), Text)
	assert.Equal(t, "# A\n\nb\n\n c\n\nd\te", got)
}

func TestPageTextCannotPoseAsStructure(t *testing.T) {
	for text, want := range map[string]string{
		"# Title": `\# Title`, "<span>#</span># x": `\## x`, "- item": `\- item`, "1. item": `1\. item`, "> said": `\> said`,
		"| a | b |": `\| a | b |`, "```": "\\```", "===": `\===`,
		"[bank](http://evil.test)": `[bank]\(http://evil.test)`, "[bank]<span>(http://evil.test)</span>": `[bank]\(http://evil.test)`,
		"#1 of -5 * access_token": "#1 of -5 * access_token", "3.5 stars": "3.5 stars",
	} {
		assert.Equal(t, want, Write(tree(t, "<p>"+text), Markdown))
	}
}

func TestOutline(t *testing.T) {
	body := tree(t, "<h1>A</h1><p>b<h3><a href=http://a.test/>C</a></h3><h2></h2>")
	assert.Equal(t, "# A\n### C", Outline(body, Markdown))
	assert.Equal(t, "A\n    C", Outline(body, Text))
}

func TestAnArticleKeepsItsParts(t *testing.T) {
	body := tree(t, `<nav landmark=navigation><a href=http://a.test/>Menu</a></nav><h1>Site</h1><div role=alert>Closed today</div>
		<div><h1>Tides</h1><p class=byline>By the editors</p><div class=content>`+paragraphs("Water", 5)+
		`<h2 class=meta>Code</h2><pre>x <span class=comment>// why</span></pre>
		<table><tr><th>Port<th>By<tr><td>Brest<td class=author>Office</table>`+paragraphs("Mud", 5)+`</div></div>
		<div class=sidebar><p>Buy our calendar, which is the finest of all calendars.</p></div>`)
	share := KeepMain(body)
	got := Write(body, Markdown)
	for _, part := range []string{"Closed today", "# Tides", "By the editors", "## Code", "x // why", "| Brest | Office |", "Mud"} {
		assert.Contains(t, got, part)
	}
	for _, part := range []string{"Menu", "Site", "calendar"} {
		assert.NotContains(t, got, part)
	}
	assert.Equal(t, sizeOf(body), share.Kept)
	assert.Less(t, share.Kept, share.Whole)
}

func TestAnApplicationKeepsAllButFurniture(t *testing.T) {
	var orders strings.Builder
	for i := range 60 {
		fmt.Fprintf(&orders, "<div><a href=http://a.test/%d>Order %d</a> <button box=apart>Cancel</button></div>", i, i)
	}
	body := tree(t, `<header landmark=banner><h1>Orders</h1>Sign out</header>`+orders.String()+`<aside>Total 12</aside><div>`+paragraphs("Post", 2)+`</div>`)
	KeepMain(body)
	got := Write(body, Text)
	for _, part := range []string{"Orders", "Order 0 ", "Order 59", "Total 12", "Post"} {
		assert.Contains(t, got, part)
	}
	assert.NotContains(t, got, "Sign out")
}

func TestAShortArticleLosesItsMenu(t *testing.T) {
	body := tree(t, "<nav landmark=navigation><a href=http://a.test/>Menu</a></nav><main><h1>Tides</h1><p>"+strings.Repeat("Water comes. ", 70))
	KeepMain(body)
	assert.NotContains(t, Write(body, Text), "Menu")
}

func TestSmallPrintIsNoArticle(t *testing.T) {
	for _, entry := range []string{"<div><span>Paid to the baker</span></div>", "<table><tr><th>Paid to the baker</table>"} {
		body := tree(t, "<h1>Statement</h1><div>"+strings.Repeat(entry, 200)+"</div><div><div class=content>"+paragraphs("Interest", 8))
		KeepMain(body)
		assert.Equal(t, 200, strings.Count(Write(body, Text), "baker"))
	}
}

func TestAPageIsNeverEmptied(t *testing.T) {
	for _, markup := range []string{"", "<nav landmark=navigation>Home</nav>Saved", "<nav landmark=navigation>" + strings.Repeat("<div>Chapter</div>", 200)} {
		body := tree(t, markup)
		whole := Write(body, Text)
		KeepMain(body)
		assert.Equal(t, whole, Write(body, Text))
	}
}

func TestDecode(t *testing.T) {
	body := Decode(">\n<pre\tclass=language-c\n\"a\tb\n'>\n>\n?\n\n<a\thref=http://a.test/?q=1\n\"never closed")
	assert.Equal(t, "```c\na\tb\n>\n```\n\n[never closed](http://a.test/?q=1)", Write(body, Markdown))
}

func TestDeepNestingLosesNoText(t *testing.T) {
	const levels = 20_000
	for _, tag := range []string{"div", "blockquote", "li", "table"} {
		body := Decode(strings.Repeat("<"+tag+"\n\"in\n", levels) + strings.Repeat("\"out\n>\n", levels))
		KeepMain(body)
		got := Write(body, Markdown)
		assert.Equal(t, levels, strings.Count(got, "in"), tag)
		assert.NotContains(t, got, "outout", tag)
	}
	wrapped := Decode(strings.Repeat("<div\n", levels) + "<h1\n\"Found")
	assert.Equal(t, "# Found", Write(wrapped, Markdown))
}

func TestTableRows(t *testing.T) {
	for name, c := range map[string][2]string{
		"spans":             {"<tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td rowspan=2>e<tr><td>f", "a,a,b c,d,e c,f,e"},
		"header first":      {"<tfoot><tr><td>z<tbody><tr><td>m<thead><tr><th>a", "a m z"},
		"span to group end": {"<tbody><tr><td rowspan=0>a<td>b<tr><td>c<tbody><tr><td>d<td>e", "a,b a,c d,e"},
		"a total":           {"<tr><th>a<th>b<th>c<tr><td>d<td>1<td>2.50<tr><td>e<td colspan=2>$4<tr><td>Total<td colspan=2>2.50", "a,b,c d,1,2.50 e,$4,$4 Total,,2.50"},
		"huge spans":        {"<tr><td colspan=999999999 rowspan=999999999>a<td>b<tr><td>c", "a,b a,c"},
		"bad spans":         {"<tr><td colspan=-1 rowspan=x>a<td colspan=0>b<tr><td>c", "a,b c,"},
		"column indexes":    {"<tr><td>a<td>b<tr><td colindex=2>c", "a,b ,c"},
		"nested":            {"<tr><td>a<td><table><tr><td>b<td>c</table>", "a,b c"},
	} {
		table, err := ReadTable(tree(t, "<table>"+c[0]+"</table>"))
		require.NoError(t, err, name)
		var rows []string
		for _, row := range table.Rows {
			rows = append(rows, strings.Join(row, ","))
		}
		assert.Equal(t, c[1], strings.Join(rows, " "), name)
	}
}

func TestSpansCannotMultiplyATable(t *testing.T) {
	for name, rows := range map[string]string{
		"cells":   "<tr>" + strings.Repeat("<th rowspan=0>x", 3000) + strings.Repeat("<tr>", 3000),
		"columns": "<tr>" + strings.Repeat("<th colspan=1000>x", 100),
		"bytes":   "<tr><th rowspan=0>" + strings.Repeat("x", 1<<20) + strings.Repeat("<tr>", 100),
	} {
		body := tree(t, "<table>"+rows+"</table>")
		_, err := ReadTable(body)
		assert.True(t, fault.Is(err, fault.TooLarge), name)
		assert.Equal(t, sizeOf(body), strings.Count(Write(body, Markdown), "x"), name)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", " =1": "' =1", "＝1": "'＝1",
		"-12": "-12", "-1,200.50": "-1,200.50", "+3.5%": "+3.5%", "-": "-", `a "b", c`: `a "b", c`, "": "",
	} {
		got, err := csv.NewReader(strings.NewReader(CSVRow([]string{cell}))).Read()
		require.NoError(t, err, cell)
		assert.Equal(t, []string{want}, got)
	}
}

// The time an element should be about the same at both sizes.
func BenchmarkRead(b *testing.B) {
	section := "<div\n<h2\n\"Tides\n>\n<p\n\"" + strings.Repeat("Water comes, and goes. ", 8) + "\n<a\thref=http://a.test/\n\"more\n>\n>\n>\n"
	for _, elements := range []int{10_000, 100_000} {
		lines := strings.Repeat(section, elements/4)
		b.Run(fmt.Sprint(elements), func(b *testing.B) {
			for b.Loop() {
				body := Decode(lines)
				KeepMain(body)
				Write(body, Markdown)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*elements), "ns/element")
		})
	}
}

func TestAReportHasOnlyItsRealColumns(t *testing.T) {
	for name, c := range map[string][2]string{
		"signs, brackets and spacers": {
			`<tr><td><td><td><td><td><td><td><td><tr><td><td colspan=7>Year<tr><td><td colspan=3>2026<td><td colspan=3>2025
			<tr><td>Sales<td>$<td>1,200<td><td><td>$<td>(56<td>)<tr><td colspan=8><tr><td>Cost<td colspan=2>789<td><td><td colspan=2>—<td>
			<tr><td>Margin<td colspan=2>12.5<td>%<td><td colspan=2>(3<td>)%`,
			"|Year|Year;|2026|2025;Sales|$1,200|$(56);Cost|789|—;Margin|12.5%|(3)%",
		},
		"every cell in threes": {
			`<tr><td colspan=3><td colspan=3>2026<td colspan=3><td colspan=3>2025<tr><td colspan=3>Cash<td>$<td>5<td><td colspan=3><td>$<td>6<td>
			<tr><td colspan=3>Debt<td colspan=2>7<td><td colspan=3><td colspan=2><td>`,
			"|2026|2025;Cash|$5|$6;Debt|7|",
		},
		"only spacers":     {"<tr><th>Item<th><th colspan=2>Q1<tr><td>a<td><td colspan=2>1.5<tr><td>b<td><td><td>2", "Item|Q1;a|1.5;b|2"},
		"trailing signs":   {"<tr><th>Posten<th colspan=2>A<th colspan=2>B<tr><td>a<td>1.234,50<td>€<td>7<td>€", "Posten|A|B;a|1.234,50 €|7 €"},
		"debit and credit": {"<tr><td>a<td>$<td>1<td><td><td><tr><td>b<td><td><td><td>$<td>2", "a|$1|;b||$2"},
		"a footnote":       {"<tr><td>a<td>(7<td>)(a)<td>&#8203;<td>1<tr><td>b<td>8<td><td>&#8203;<td>2", "a|(7)(a)|1;b|8|2"},
		"an amount once":   {"<tr><td>a<td>$<td>1<td>$<td>2<tr><td>Both<td colspan=4>3", "a|$1|$2;Both|3|"},
		"a real currency":  {"<tr><th>Item<th>Currency<th>Sum<tr><td>a<td>$<td>1", "Item|Currency|Sum;a|$|1"},
		"empty by chance":  {"<tr><th><th>Item<th>Note<th><th>Sum<th><tr><td><td>a<td><td><input><td>1<td>", "|Item|Note||Sum|;|a|||1|"},
	} {
		table, err := ReadTable(tree(t, "<table>"+c[0]+"</table>"))
		require.NoError(t, err, name)
		var rows []string
		for _, row := range table.Rows {
			rows = append(rows, strings.Join(row, "|"))
		}
		assert.Equal(t, c[1], strings.Join(rows, ";"), name)
	}
	report := "<table><tr><td><td colspan=2>2026<td><td colspan=2>2025<tr><td>Sales<td>$<td>1<td><td colspan=2>2</table>"
	assert.Equal(t, "\t2026\t2025\nSales\t$1\t2", Write(tree(t, report), Text))
}
