package editors_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestSelectsOfEveryMake(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<div id=plain onclick="rows.hidden = !rows.hidden">Weekly</div>
			<div id=rows hidden onclick="plain.textContent = event.target.closest('#rows > *').firstChild.textContent; hidden = true">
			<div>Weekly</div><div>Daily<br><small>at noon</small></div></div>

			<button id=long role=combobox aria-controls=pane aria-expanded=false onclick="show(pane.hidden)" onkeydown="show(false)">None</button>
			<div id=pane role=listbox hidden style="height:100px;overflow:auto" onscroll=paint()
				onclick="long.textContent = event.target.textContent; show(false)"><div id=inner style="height:800px;position:relative"></div></div>

			<div><input id=city role=combobox aria-controls=hits
				oninput="hits.innerHTML = ['Lima', 'Limoges'].filter(n => value && n.startsWith(value)).map(n => '<li role=option>' + n).join('')"></div>
			<ul id=hits role=listbox onclick="if (event.target.textContent === 'Lima') { log('Lima'); innerHTML = '' }"></ul>

			<div id=stuck role=combobox aria-controls=states onclick="states.hidden = false">Not ready</div>
			<ul id=states role=listbox hidden onclick="hidden = true"><li role=option>ready<li role=option>Not ready</ul>
			<button id=erase onclick=log('erased')>Erase</button><script>
			function paint() {
				const first = Math.floor(pane.scrollTop / 20);
				inner.innerHTML = [0, 1, 2, 3, 4].map(i => '<div role=option style="position:absolute;top:' + (first + i) * 20 + 'px">Row ' + (first + i) + '</div>').join('');
			}
			function show(open) { pane.hidden = !open; long.ariaExpanded = open; paint() }</script>`)
		tool.OK("select", "#plain", "Daily")
		tool.OK("select", "#long", "Row 23")
		assert.Contains(t, tool.Soon(fault.NotFound, "select", "#long", "Row 99").All(), `Row 2`)
		tool.Soon(fault.NotFound, "select", "#city", "Quito")
		tool.Expect("[plain.textContent, long.textContent, pane.hidden, city.value]", `["Daily", "Row 23", true, ""]`)
		tool.OK("select", "#city", "Lima")
		tool.Fails(fault.NotVerified, "select", "#city", "Limoges")
		tool.Fails(fault.NotVerified, "select", "#stuck", "ready")
		tool.Fails(fault.NotEditable, "select", "#erase", "All")
		tool.Expect("L", `["Lima"]`)
	})
}

func TestFormFillChoosesInASearchableSelect(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		const suggests = ` role=combobox aria-controls=hits oninput="suggest(this)"`
		tool.Open(`<div><span id=face></span><input id=city aria-label=City` + suggests + ` onblur="value = ''"></div>
			<div><input id=street aria-label=Street` + suggests + `></div>
			<input id=tea aria-label=Tea list=teas><datalist id=teas><option>Sencha</datalist>
			<ul id=hits role=listbox onmousedown="return false" onclick="face.textContent = event.target.textContent; city.value = innerHTML = ''"></ul>
			<script>const suggest = ({value}) => hits.innerHTML =
				['Lima', 'Limoges'].filter(name => value && name.startsWith(value)).map(name => '<li role=option>' + name).join('')</script>`)
		filled := tool.Stdin(`[{"label": "Street", "value": "Mill Lane"}, {"label": "City", "value": "Lima"}, {"label": "Tea", "value": "Assam"}]`).
			OK("form", "fill", "--timeout", "500ms")
		assert.Equal(t, []any{true, "Lima", nil}, []any{filled.Get("fields", 0, "typed"), filled.Get("fields", 1, "value"), filled.Get("fields", 1, "typed")})
		refused := tool.Stdin(`[{"label": "City", "value": "Lim"}]`).Soon(fault.Partial, "form", "fill")
		assert.Contains(t, refused.Text("fields", 0, "error", "message"), `"Limoges"`)
		emptied := tool.Stdin(`[{"label": "City", "value": []}]`).Soon(fault.Partial, "form", "fill")
		assert.Equal(t, "not_editable", emptied.Text("fields", 0, "error", "code"))
		tool.Expect("[street.value, face.textContent, city.value, tea.value]", `["Mill Lane", "Lima", "", "Assam"]`)
	})
}

func TestFormFillStillTypesInABoxWithSuggestions(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<div role=dialog id=sheet onkeydown="if (event.key === 'Escape') hidden = true">
			<div><input id=city aria-label=City role=combobox><p>Popular: <a href=#>Lima</a>, Oslo</p></div>
			<div><input id=town aria-label=Town role=combobox aria-controls=hits onblur="hits.innerHTML = ''"
				oninput="hits.innerHTML = '<li role=option>Springfield<li role=option>Springfield'"></div><ul id=hits role=listbox></ul>
			<div><input id=code aria-label=Area aria-autocomplete=list oninput="note.textContent = value ? '' : 'Required'; value = value.replace(/^(\d{3})(\d)/, '$1-$2')"></div>
			<p id=note></p></div>
			<search><input id=q aria-label=Search role=combobox aria-controls=found oninput="found.innerHTML = '<li role=option>tea'"></search>
			<ul id=found role=listbox onclick="log('left')"></ul>`)
		tool.Stdin(`[{"label": "City", "value": "Lima"}, {"label": "Town", "value": "Springfield"}, {"label": "Area", "value": "5550"},
			{"label": "Search", "value": "tea"}]`).OK("form", "fill", "--timeout", "500ms")
		tool.Expect("[city.value, town.value, code.value, q.value, sheet.hidden, L]", `["Lima", "Springfield", "555-0", "tea", false, []]`)
	})
}

func TestSlidersAndSpinbuttons(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<div id=spin role=spinbutton tabindex=0 aria-valuenow=10 onkeydown="ariaValueNow -= {ArrowUp: -5, ArrowDown: 5}[event.key]">n</div>
			<div style="width:400px;margin:0 50px;position:relative;height:20px">
			<div id=thumb role=slider aria-valuemin=0 aria-valuemax=100 aria-valuenow=0 style="position:absolute;width:20px;height:20px;margin-left:-10px"
				onpointerdown="setPointerCapture(event.pointerId); window.held = true" onpointerup="held = false"
				onpointermove="if (window.held) style.left = (ariaValueNow = Math.round((event.clientX - parentNode.offsetLeft) / 4)) + '%'"></div></div>
			<input id=native type=range max=10 value=3>`)
		tool.OK("fill", "#spin", "95")
		tool.OK("fill", "#thumb", "70")
		tool.Fails(fault.NotVerified, "fill", "#spin", "42")
		tool.Fails(fault.Usage, "fill", "#spin", "many")
		assert.Equal(t, "none", tool.Soon(fault.NotVerified, "fill", "#thumb", "101").Text("effect"))
		tool.Soon(fault.NotVerified, "fill", "#native", "11")
		tool.Expect("[spin.ariaValueNow, thumb.ariaValueNow, native.value]", `["95", "70", "3"]`)
	})
}

func TestASecretIsEnteredAndSentOnce(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Serve("/in", "<title>In</title>")
		const box = `<input name=d inputmode=numeric autocomplete=one-time-code style=width:2em oninput="value = value[0]">`
		const boxes = `<form method=post action=/in><p id=row><span>` + box + box + `</span>-<span>` + box + box + `</span></p><button>Go</button></form>`
		secret := func(target string, flags ...string) []string {
			return append([]string{"secret", target, "--secret-stdin", "--origin", tool.Origin}, flags...)
		}
		tool.Open(boxes)
		tool.Stdin("58204").Soon(fault.NotVerified, secret("#row")...)
		assert.NotContains(t, tool.Stdin("58-20").OK(secret("#row")...).All(), "5820")
		assert.Empty(t, tool.Posts())
		assert.Equal(t, "In", tool.Stdin("7316").OK(secret("#row span:first-child input:first-child", "--submit")...).Text("title"))

		tool.Open(boxes + `<script>oninput = () => [...document.forms[0].d].every(box => box.value) && document.forms[0].requestSubmit()</script>`)
		tool.Stdin("9042").OK(secret("#row", "--submit")...)
		assert.Equal(t, []string{"d=7&d=3&d=1&d=6", "d=9&d=0&d=4&d=2"}, tool.Posts())

		tool.Open(`<form><input name=user required><input id=p type=password></form>
			<input id=loose type=password onkeydown="if (event.key === 'Enter') log(value.length)">`)
		refused := tool.Stdin("tr0ub4dor").Fails(fault.NotVerified, secret("#p", "--submit")...)
		assert.Equal(t, "done", refused.Text("effect"))
		tool.Stdin("tr0ub4dor").OK(secret("#loose", "--submit")...)
		tool.Expect("L", "[9]")
	})
}
