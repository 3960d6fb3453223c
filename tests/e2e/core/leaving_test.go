package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAFieldCommitsBeforeThePressEnds(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<script>var amount, commit = (f) => () => { amount = f.value }, saved = setTimeout.bind(window)</script>
			<input id=promise onblur="Promise.resolve().then(commit(this))">
			<input id=frames onblur="requestAnimationFrame(() => requestAnimationFrame(commit(this)))">
			<input id=unseen onblur="saved(commit(this), 10)">
			<input id=slow onblur="setTimeout(commit(this), 150)">
			<button id=add onclick=log(amount)>Add</button><input id=box type=checkbox onclick=log(amount)>
			<select id=kind onchange=log(amount)><option>a<option>b</select>
			<form onsubmit="log(amount); event.preventDefault(); this.append('sent')"><input id=note><button id=send>Send</button></form>`)
		var want []string
		for i, step := range [][]string{
			{"#promise", "click", "#add"}, {"#frames", "click", "#add"}, {"#unseen", "click", "#add"}, {"#slow", "click", "#add"},
			{"#unseen", "check", "#box"}, {"#unseen", "select", "#kind", "b"}, {"#unseen", "submit", "#send"}, {"#unseen", "submit", "#note"},
		} {
			tool.OK("fill", step[0], fmt.Sprint(i))
			tool.OK(step[1:]...)
			want = append(want, fmt.Sprintf(`"%d"`, i))
		}
		tool.Expect("L", "["+strings.Join(want, ",")+"]")
	})
}

const germanAmount = `<script>function german(f) {
	f.value = parseFloat(f.value.replaceAll('.', '').replace(',', '.')).toLocaleString('de-DE', {minimumFractionDigits: 2}) + ' €' }</script>
	<input id=a lang=de aria-label=Betrag onblur=german(this)><input id=b>
	<input id=late lang=de onblur="setTimeout(german, 10, this)"><input id=drops onblur="value = ''">
	<p><input id=redrawn lang=de onblur="german(this); setTimeout(() => this.replaceWith(this.cloneNode()))"></p>
	<p><input id=cell lang=de onblur="german(this); setTimeout(() => this.replaceWith(value))"></p>
	<button id=book onmouseup=log(0) onclick=log(1)>Buchen</button><a id=link href=/next onclick="log(2); return false">Weiter</a>
	<nav><a href=#start id=home>Start</a></nav>`

func TestAValueThatChangesWhenLeftStopsTheJob(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(germanAmount)
		for _, step := range [][]string{
			{"#a", "click", "#book"}, {"#late", "click", "#book"}, {"#redrawn", "click", "#book"}, {"#a", "fill", "#b", "x"}, {"#a", "press", "Tab"},
			{"#a", "click", "#link"}, {"#cell", "click", "#book"},
		} {
			tool.OK("fill", step[0], "135.55")
			assert.Contains(t, tool.Fails(fault.NotVerified, step[1:]...).All(), "13.555,00", step)
		}
		tool.OK("fill", "#drops", "135.55")
		assert.Contains(t, tool.Fails(fault.NotVerified, "submit", "#book").All(), "emptied")
		tool.Expect("L", "[]")
		tool.OK("fill", "#a", "135.55")
		tool.OK("click", "#home")
		tool.OK("fill", "#a", "1.135,5")
		tool.OK("click", "#book")
		tool.Expect("[L, a.value.slice(0, 8)]", `[[0, 1], "1.135,50"]`)
	})
}

func TestANativePressLetsTheFieldCommit(t *testing.T) {
	tool := harness.New(t)
	tool.NeedSelectedTab()
	tool.Open(germanAmount + `<input id=c onblur="setTimeout(() => log(value), 10)">`)
	tool.OK("fill", "#late", "135.55")
	tool.Fails(fault.NotVerified, "click", "#book", "--native")
	tool.OK("fill", "#a", "135.55", "--native")
	tool.Fails(fault.NotVerified, "click", "#book")
	tool.OK("fill", "#c", "7")
	tool.OK("click", "#book", "--native")
	tool.Expect("L", `["7", 0, 1]`)
}

func TestLeavingAFieldForItsSuggestions(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<input id=city onblur="setTimeout(() => list.hidden = true, 200)" onfocus="list.hidden = false">
			<div id=list><p onclick="city.value = 'Oslo'; log(list.hidden)">Oslo</p><p onmousedown="city.value = 'Oulu'" onclick=log(2)>Oulu</p></div>
			<input id=tags onblur="if (value) chips.insertAdjacentHTML('beforeend', '<b>' + value + '</b>'); value = ''"><p id=chips></p>
			<button onclick=log(3)>Keep</button>`)
		for _, step := range [][]string{{"#city", "O", "text=Oslo"}, {"#city", "O", "text=Oulu"}, {"#tags", "tea", "text=Keep"}} {
			tool.OK("fill", step[0], step[1])
			tool.OK("click", step[2])
		}
		tool.Expect("L.slice(1)", "[2, 3]")
	})
}

func TestWhatCountsAsFormatting(t *testing.T) {
	cases := []struct {
		lang, given, held string
		same              bool
	}{
		{"de", "135,55", "135,55 €", true}, {"de", "1234", "1.234", true}, {"de", "1.234", "1.234,00 €", true},
		{"fr", "1234,5", "1 234,50 €", true}, {"de-CH", "1234.5", "CHF 1’234.50", true}, {"sv", "-5", "−5,00 kr", true},
		{"en", "1,234", "$1,234.00", true}, {"en-IN", "123456", "₹1,23,456", true}, {"pt_BR", "9,9", "R$ 9,90", true},
		{"de", "030 12345678", "+49 30 12345678", true}, {"de", "12,5", "12,5 kg", true}, {"de", "12,5", "125 kg", false},
		{"de", "2027-02-03", "03.02.2027", true}, {"de", "3.2.2027", "03.02.2027", true},
		{"en", "-45.5", "($45.50)", true}, {"en", "45.5", "($45.50)", false}, {"en-ZA", "12.5", "R 12.50", true},
		{"en", "9:30", "09:30", true}, {"en", "9:30", "21:30", false}, {"en", "7.5", "7.5 h", true},
		{"de", "135.55", "13.555,00 €", false}, {"de", "1.5", "1.500", false}, {"en", "1,5", "15.00", false},
		{"en", "1.234", "1,234", false}, {"en", "-5", "$5.00", false}, {"en", "€5", "$5.00", false}, {"en", "1.005", "1.01", false},
		{"en", "INV17", "17", false}, {"en", "007", "7", false}, {"en-US", "2027-02-03", "03/02/2027", false},
	}
	var page strings.Builder
	var spec []string
	for i, c := range cases {
		fmt.Fprintf(&page, `<input id=f%d lang=%s oninput="value = '%s'">`, i, c.lang, c.held)
		spec = append(spec, fmt.Sprintf(`{"selector": "#f%d", "value": "%s"}`, i, c.given))
	}
	tool := harness.New(t)
	tool.Open(page.String())
	reply := tool.Stdin("["+strings.Join(spec, ",")+"]").Fails(fault.Partial, "form", "fill")
	for i, c := range cases {
		assert.Equal(t, c.same, reply.Get("fields", i, "ok"), "%+v", c)
	}
}

func TestAMenuThatResetsItself(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		menu := func(id, script string) string {
			return fmt.Sprintf(`<select id=%s onchange="%s"><option value="">Choose<option>Subject</select>`, id, script)
		}
		tool.Open(`<ul id=u></ul><script>function put(html) { u.insertAdjacentHTML('beforeend', '<li>' + html) }</script>` +
			menu("filter", "put(value + ' <input>'); value = ''") + menu("action", "put('3 marked'); value = ''") +
			menu("later", "setTimeout(() => { put(value); value = '' }, 20)") +
			menu("ignores", "value = ''") + menu("refuses", "put(value + ' is not available'); value = ''") +
			`<select id=reverts onchange="put('Saving'); value = 'Date'"><option>Date<option>Subject</select>
			<select id=valued onchange="put('4 marked'); selectedIndex = 0"><option>Actions<option>Subject</select>
			<div id=drawn role=combobox tabindex=0 aria-controls=l onclick="l.hidden = false">Add a column</div>
			<ul id=l role=listbox hidden onclick="put(event.target.textContent); hidden = true"><li role=option>Owner</ul>`)
		for _, id := range []string{"#filter", "#action", "#later", "#valued"} {
			assert.Equal(t, true, tool.OK("select", id, "Subject").Get("taken"), id)
		}
		assert.Equal(t, true, tool.OK("select", "#drawn", "Owner").Get("taken"))
		tool.Expect("u.children.length", "5")
		for _, id := range []string{"#ignores", "#refuses", "#reverts"} {
			tool.Fails(fault.NotVerified, "select", id, "Subject")
		}
	})
}

func TestAPressOutsideAPopoverClosesIt(t *testing.T) {
	harness.Both(t, func(_ *testing.T, tool *harness.Tool) {
		tool.Open(`<button popovertarget=p>Sort</button><button>Elsewhere</button><div id=m popover=manual style=margin-bottom:0>Note</div>
			<div id=p popover><b>By date</b><button popovertarget=q>More</button></div><div id=q popover style=margin-top:0>By size</div>`)
		tool.JS("m.showPopover()")
		for _, step := range [][]string{{"Sort", "mp"}, {"Sort", "m"}, {"Sort", "mp"}, {"More", "mpq"}, {"By size", "mpq"}, {"By date", "mp"}, {"Elsewhere", "m"}} {
			tool.OK("click", "text="+step[0])
			tool.Expect("[...document.querySelectorAll(':popover-open')].map((at) => at.id).join('')", `"`+step[1]+`"`)
		}
	})
}
