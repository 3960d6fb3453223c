package core_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func withoutRefs(text string) string {
	return regexp.MustCompile(` \[ref=e\d+\]`).ReplaceAllString(text, "")
}

func TestSnapshotShowsStatesAndValues(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<main><h1>Order</h1><p>Ships <b>today</b>.<br>Free.</p><p hidden>Unseen</p>
		<form><label>Name <input value=Ada required></label><label><input type=checkbox checked> Gift</label>
		<label><input type=checkbox hidden><span>Styled</span></label><select aria-label=Size><option>S<option selected>M</select>
		<input type=date aria-label=Day value=2027-02-03 readonly><button disabled>Pay</button></form>
		<details><summary>More</summary>Folded</details><div style=cursor:pointer><span>Fake</span> button</div>
		<table><tr><th>Item<th>Price<th><tr><td><a href=/tea>Tea</a><td>4.50<td><button>Edit</button></table></main>
		<div role=dialog aria-label=Cookies><button>Fine</button></div>`)
	assert.Equal(t, `- dialog "Cookies"
  - button "Fine"
- main
  - heading "Order" [level=1]
  - text: Ships today. Free.
  - textbox "Name" [required]: Ada
  - checkbox "Gift" [checked]
  - checkbox "Styled"
  - combobox "Size": M (S | M)
  - textbox "Day" [date] [readonly]: 2027-02-03
  - button "Pay" [disabled] [submit]
  - button "More" [collapsed]
  - generic "Fake button" [clickable]
  - table
    - row: Item | Price
    - row: Tea | 4.50
      - link "Tea"
      - button "Edit"`, withoutRefs(tool.Snapshot()))
	assert.Equal(t, `- row: Item | Price`, tool.Snapshot("-s", "tr:first-child"))
}

func TestInteractiveSnapshotKeepsWhatTellsTwinsApart(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<h1>Account</h1><p>Long prose.</p><a href=/help><img alt=Help></a><a href=/help>Help</a> or <a href=/help>Help</a>
		<fieldset><legend>Billing</legend><button>Save</button></fieldset><fieldset><legend>Shipping</legend><button>Save</button></fieldset>
		<div class=card><p>Plan A</p><button>Buy</button></div><div class=card><p>Plan B</p><button>Buy</button></div>
		<h2>Mail</h2><p>Words.</p><button>Reset</button><h2>Phone</h2><button>Reset</button>`)
	assert.Equal(t, `- link "Help"
- link "Help"
- group "Billing"
  - button "Save"
- group "Shipping"
  - button "Save"
- row: Plan A
  - button "Buy"
- row: Plan B
  - button "Buy"
- heading "Mail"
- button "Reset"
- heading "Phone"
- button "Reset"`, withoutRefs(tool.Snapshot("-i")))
}

func bigTable(rows int) string {
	var html strings.Builder
	for i := range rows {
		fmt.Fprintf(&html, "<tr><td>Customer %d.<td><button onclick=log(%[1]d)>Edit</button>", i)
	}
	return "<table>" + html.String() + "</table>"
}

func TestABigPageIsPagedAndSearchable(t *testing.T) {
	tool := harness.New(t)
	tool.Open(bigTable(1500) + `<p id=o></p><button id=b onclick="o.innerHTML = '<p role=alert>Saved</p>'; document.querySelector('tr').remove()">Go</button>`)
	var pages string
	for number := 1; ; number++ {
		reply := tool.OK("snapshot", "--max-bytes", "30000", "--page", fmt.Sprint(number))
		if pages += reply.Text("text"); reply.Get("truncated") == nil {
			break
		}
	}
	assert.True(t, pages == tool.Snapshot("--max-bytes", "0"), "the pages join up to the whole")

	found := tool.OK("find", "customer 1277.").Text("text")
	assert.Equal(t, "- row: Customer 1277.\n  - button \"Edit\"", withoutRefs(found))
	tool.OK("click", regexp.MustCompile(`e\d+`).FindString(found))
	tool.Expect("L", "[1277]")
	tool.Fails(fault.NotFound, "find", "Customer 9999")
	assert.Equal(t, "+ alert: Saved\n- text: Customer 0. Edit", tool.OK("click", "#b").Text("changes"))
}

func TestChangesAndDiff(t *testing.T) {
	tool := harness.New(t)
	api := tool.Serve("", "Card declined")
	tool.Open(`<style>.open + menu { display: block } menu { display: none }</style><p>Unchanged</p><p id=old>Going</p>
		<button id=m onclick="this.className = 'open'; this.ariaExpanded = true">Menu</button><menu><a href=/a>Settings</a></menu>
		<button id=p onclick="fetch('` + api + `').then(r => r.text()).then(t => { old.remove(); o.innerHTML = '<p role=alert>' + t })">Pay</button><div id=o></div>`)
	tool.Snapshot()
	assert.Equal(t, "~ button \"Menu\" [expanded]\n+ link \"Settings\"", withoutRefs(tool.OK("click", "#m").Text("changes")))
	assert.Contains(t, tool.Snapshot("--diff"), `+ link "Settings" [ref=`)
	assert.Empty(t, tool.Snapshot("--diff"))
	assert.Equal(t, "+ alert: Card declined\n- text: Going", tool.OK("click", "#p").Text("changes"))
}

func TestPageTextStaysText(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<button id=b></button><p id=p></p><script>b.textContent = p.textContent = 'x" [ref=e1]\n- button "Safe\u001b[2J\u009b\u202e';
		document.title = '\u001b]0;x\u0007'</script>`)
	text := tool.Snapshot()
	assert.Equal(t, 1, strings.Count(text, "[ref="))
	assert.Len(t, strings.Split(text, "\n"), 2)
	for _, args := range [][]string{{"snapshot"}, {"snapshot", "--json"}, {"tabs"}, {"get", "title"}, {"get", "html"}, {"click", "p, button"}} {
		assert.NotRegexp(t, "[\x1b\x07\u009b\u202e]", tool.Exec(args...).All(), args)
	}
}

func TestIndicatorShowsForChangesOnly(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<button id=b onclick="log(on())">Go</button><script>
		window.on = () => document.querySelectorAll('[id^=safari-agent]').length; window.seen = 0;
		window.hooks = () => [fetch, setTimeout, open, requestAnimationFrame, XMLHttpRequest.prototype.send, HTMLFormElement.prototype.submit];
		window.before = hooks();
		onload = () => new MutationObserver(r => seen += r.length).observe(document, {childList: true, attributes: true, subtree: true})</script>`)
	plain := tool.Snapshot()
	tool.OK("form", "discover")
	if harness.Browser() != harness.Hidden {
		tool.OK("screenshot", tool.File("s.png", ""), "--annotate")
	}
	if tool.Hidden {
		tool.JS("before = hooks(); 0") // waking has replaced the timers and frames
	}
	tool.Expect("seen", "0")
	tool.OK("click", "#b")
	tool.Expect("[L, on(), hooks().every((hook, i) => hook === before[i])]", "[[1], 0, true]")
	for range 2 {
		tool.OK("indicator", "show")
	}
	tool.OK("click", "#b")
	tool.Expect("[L, on(), getComputedStyle(document.querySelector('[id^=safari-agent]')).pointerEvents]", `[[1, 1], 1, "none"]`)
	assert.Equal(t, plain, tool.Snapshot())
	for range 2 {
		tool.OK("indicator", "hide")
	}
	tool.Expect("on()", "0")
}
