package records_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAHighRiskRefGoesWithItsDescription(t *testing.T) {
	const pay = "<button type=button id=b onclick=log(1)>Pay</button>"
	const next = "n.textContent = n.textContent.replace('17', '18')"
	tool := harness.New(t)
	for name, page := range map[string]struct {
		html, change string
		lasts        bool
	}{
		"above":       {"<p id=n>Invoice 17</p>" + pay, next, false},
		"below":       {pay + "<p id=n>Invoice 17</p>", next, false},
		"in a table":  {"<table><tr><th>To<td>Ann<tr><th>No<td id=n>17</table><div><small>Secure</small><ul><li>" + pay + "</ul></div>", next, false},
		"in a grid":   {"<div style='display:grid;grid-template-columns:1fr 1fr'><p id=n>Invoice 17</p><p>Due</p><p>Card</p>" + pay + "</div>", next, false},
		"in a header": {"<header>" + pay + "</header>" + strings.Repeat("<p>Line</p>", 8) + "<p id=n>Invoice 17</p>", next, false},
		"in a field":  {"<label>To <input id=n readonly value=Ann></label>" + pay, "n.value = 'Bob'", false},
		"swapped":     {"<p id=n>Invoice 17</p><p id=m hidden>Invoice 18</p>" + pay, "n.hidden = true; m.hidden = false", false},
		"a fee comes": {"<p id=n>Invoice 17</p>" + pay, "n.after('Fee: 900.00')", false},
		"in a dialog": {"<dialog open><b>Delete it?</b><p>For good.</p><p id=n>17.txt</p><button id=b onclick=log(1)>OK</button></dialog>", next, false},
		"an approval": {"<p id=n>Invoice 17</p><button id=b onclick=log(1)>Approve</button>", next, false},
		"in a footer": {"<footer id=n>Total $17.00</footer>" + pay, next, false},
		"a selection": {"<p role=status id=n>17 files selected</p>" + pay, next, false},
		"a status":    {"<p>Invoice 9</p><p role=status id=n>17 people online</p>" + pay, next, true},
		"a message":   {"<p id=n>Invoice 17</p>" + pay, "n.after('Choose a card first')", true},
		"a countdown": {"<p>Invoice 9</p><p id=n>Expires in 17 s</p>" + pay, next, true},
		"routine":     {"<p id=n>Invoice 17</p><button id=b onclick=log(1)>Preview</button>", next, true},
	} {
		tool.Open(page.html)
		ref := tool.OK("query", "#b").Text("elements", 0, "ref")
		tool.JS(page.change)
		reply := tool.Run("click", ref)
		assert.Equal(t, page.lasts, reply.Exit == 0, "%s: %s", name, reply.All())
		assert.Equal(t, page.lasts, tool.JS("L.length > 0"), name)
	}
}

func TestAHighRiskRefOutlastsOurOwnEdits(t *testing.T) {
	harness.Both(t, func(_ *testing.T, tool *harness.Tool) {
		tool.Open(`<p id=d>Invoice 17</p><input id=note value=Hi oninput="c.textContent = value.length + ' letters'"><p id=c>2 letters</p>
			<input id=box type=checkbox onchange="s.textContent = '1 selected'"><p id=s>0 selected</p>
			<select id=which onchange="d.textContent = 'Invoice ' + value"><option>17<option>18</select><button onclick=log(d.textContent)>Send</button>`)
		ref := tool.Ref(`button "Send"`)
		tool.OK("fill", "#note", "Hello")
		tool.OK("check", "#box")
		tool.OK("click", ref)
		tool.OK("select", "#which", "18")
		tool.Fails(fault.Stale, "click", ref)
		tool.Expect("L", `["Invoice 17"]`)
	})
}

func TestARedrawAlwaysOffersTheLookAlike(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<table id=u></table><script>let ids = 0; function draw(...rows) { u.innerHTML = rows.map((row) =>
		'<tr id=r' + ids++ + '><td>' + row.join('<td>') + '<td><button onclick="log(\'' + row + '\')">Edit</button>').join('') }</script>`)
	offered := func(before, after string) []string {
		tool.JS("draw(" + before + ")")
		ref := tool.Ref(`button "Edit"`)
		tool.JS("draw(" + after + ")")
		return regexp.MustCompile(`ref=(e\d+)`).FindStringSubmatch(tool.Fails(fault.Stale, "click", ref).All())
	}
	const annAndBob = "['Ann', 'new'], ['Bob', 'new']"
	for _, after := range []string{annAndBob, "['Bob', 'new'], ['Ann', 'read']"} {
		match := offered(annAndBob, after)
		require.NotEmpty(t, match, after)
		tool.OK("click", match[1])
	}
	tool.Expect("L", `["Ann,new", "Ann,read"]`)
	assert.Empty(t, offered("['Open', 'Ann'], ['Done', 'Bob'], ['Open', 'Cy']", "['Done', 'Bob'], ['Open', 'Cy']"))
}

func TestAPinnedButtonIsListedWithItsRow(t *testing.T) {
	rows := func(format string, names ...string) (html string) {
		for _, name := range names {
			html += strings.NewReplacer("NAME", name, "INDEX", fmt.Sprint(name[0])).Replace(format)
		}
		return html
	}
	const button = `<button onclick="log('NAME')">Delete</button>`
	all := []string{"Ann", "Bob", "Cy"}
	tool := harness.New(t)
	for name, page := range map[string]string{
		"by index": `<div role=grid class=side><div role=rowgroup>` + rows(`<div role=row class=r aria-rowindex=INDEX><b role=gridcell>NAME</b><b role=gridcell>Active</b></div>`, all...) +
			`</div><div role=rowgroup>` + rows(`<div role=row class=r aria-rowindex=INDEX><b role=gridcell>`+button+`</b></div>`, "Cy", "Ann", "Bob") + `</div></div>`,
		"two tables":               `<div class=side><table>` + rows(`<tr class=r><td>`+button, all...) + `</table><table>` + rows(`<tr class=r><td>NAME<td>Active`, all...) + `</table></div>`,
		"each side says something": `<div class=side><table>` + rows(`<tr class=r><td>NAME`, all...) + `</table><table>` + rows(`<tr class=r><td>INDEX<td>`+button, all...) + `</table></div>`,
		"no roles":                 `<div class=side><div>` + rows(`<div class=r><b>NAME</b></div>`, all...) + `</div><div>` + rows(`<div class=r>`+button+`</div>`, all...) + `</div></div>`,
	} {
		tool.Open(`<style>.side { display: flex } .r { height: 40px }</style>` + page)
		for _, text := range []string{tool.Snapshot(), tool.Snapshot("-i"), tool.OK("find", "Bob").Text("text")} {
			match := regexp.MustCompile(`(?s)Bob.*?ref=(e\d+)`).FindStringSubmatch(text)
			require.NotEmpty(t, match, "%s: %s", name, text)
			tool.OK("click", match[1])
		}
		tool.Expect("L", `["Bob", "Bob", "Bob"]`)
		assert.Contains(t, tool.Fails(fault.Ambiguous, "click", "text=Delete").All(), "Bob", name)
		if name == "by index" {
			assert.Equal(t, "who,does\nAnn,Delete\nBob,Delete\nCy,Delete\n",
				tool.Exec("extract", "role=row", "--field", "who=b:first-child:not(:only-child)", "--field", "does=button", "--csv").Stdout)
		}
	}
}
