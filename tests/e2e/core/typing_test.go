package core_test

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAnyTextArrivesUnchanged(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.checks", "15"))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	tool := harness.New(t)
	tool.Open("<textarea id=a></textarea><textarea id=b></textarea>")
	awkward := rapid.SampledFrom([]string{"'", `"`, "`", `\`, "${x}", "$(x)", "</script>", "\u2028", "\n", "\t", " ", "%s", "🔒", "日本", "é", "-", "&;|"})
	piece := rapid.OneOf(awkward, rapid.StringMatching(`[^\x00\r\x{feff}]{1,5}`))
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 1, 20).Draw(r, "pieces"), "")
		assert.EqualValues(r, len(text), tool.Stdin(text).OK("fill", "#a", "--stdin").Get("text_bytes"))
		spec, err := json.Marshal([]map[string]string{{"selector": "#b", "value": text}})
		require.NoError(r, err)
		tool.Stdin(string(spec)).OK("form", "fill")
		assert.Equal(r, []any{text, text}, tool.JS("[a.value, b.value]"))
	})
}

func TestTextNeverLandsInAnotherField(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=a><input id=h hidden><input id=d disabled value=d><input id=r readonly value=r><p id=p>x</p>
		<input id=shy onfocus=a.focus()><input id=hop oninput=a.focus()><div id=e contenteditable onfocus=a.focus()>e</div>`)
	tool.OK("fill", "#a", "first")
	for target, code := range map[string]fault.Code{
		"#h": fault.Hidden, "#d": fault.Disabled, "#r": fault.Readonly, "#p": fault.NotEditable,
		"#shy": fault.NotVerified, "#hop": fault.NotVerified, "#e": fault.NotVerified,
	} {
		assert.NotContains(t, tool.Soon(code, "type", target, "stray").All(), "stray")
	}
	tool.Expect("[a.value, h.value, d.value, r.value, shy.value, hop.value, e.textContent]", `["first", "", "d", "r", "", "s", "e"]`)
}

// manaflow-ai/cmux#2058: the text showed, and the application did not have it.
func TestAChangeThatDoesNotHoldIsReported(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=now oninput="this.value = ''"><input id=later oninput="setTimeout(() => this.value = 'old', 80)">
		<input id=m maxlength=3 value=ok><input id=digits oninput="this.value = this.value.replace(/\D/g, '')">
		<input id=cents oninput="this.value = (this.value / 100).toFixed(2)">
		<input id=phone oninput="this.value = this.value.replace(/^(\d{3})(\d{3})/, '($1) $2-')">
		<input id=c type=checkbox onclick="return false"><select id=s onchange="this.value = 'A'"><option>A<option>B</select>`)
	for target, text := range map[string]string{"#now": "x", "#later": "x", "#m": "too long", "#digits": "1.50", "#cents": "1000"} {
		tool.Fails(fault.NotVerified, "fill", target, text)
	}
	tool.Fails(fault.NotVerified, "check", "#c")
	tool.Fails(fault.NotVerified, "select", "#s", "B")
	assert.Equal(t, true, tool.OK("fill", "#phone", "5551234567").Get("reformatted"))
	tool.Expect("[m.value, phone.value]", `["ok", "(555) 123-4567"]`)
}

func TestTypedInputsAndEditors(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=d type=date><input id=n type=number><input id=r type=range max=10><input id=c type=color>
		<input id=m type=email value=a><textarea id=t>one</textarea><div id=e contenteditable><p>old</p></div>`)
	for target, text := range map[string]string{"#d": "2027-02-03", "#r": "7", "#c": "#33AAFF", "#e": "new <b>\ntext"} {
		tool.OK("fill", target, text)
	}
	tool.Stdin("-1.5\n").OK("type", "#n", "--stdin")
	tool.OK("type", "#m", "@b.test")
	tool.OK("type", "#t", "\ntwo")
	tool.OK("type", "#e", " more")
	tool.Expect("[d.value, n.value, r.value, c.value, m.value, t.value, e.textContent]",
		`["2027-02-03", "-1.5", "7", "#33aaff", "a@b.test", "one\ntwo", "new <b>text more"]`)
	for target, text := range map[string]string{"#d": "2027-02-30", "#n": "abc", "#c": "red", "#m": "a\nb"} {
		tool.Fails(fault.Usage, "fill", target, text)
	}
	tool.Fails(fault.NotVerified, "fill", "#r", "11")
	tool.OK("fill", "#e", "")
	tool.Expect("[d.value, e.textContent]", `["2027-02-03", ""]`)
}

func TestKeysDoWhatKeysDo(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=a onkeydown=log(event.keyCode)><input hidden><button disabled>x</button><input id=c type=checkbox>
		<input type=radio name=r id=r1 checked><input type=radio name=r id=r2><select id=s><option>A<option disabled>B<option>C</select>
		<button id=b onclick=d.showModal()>Open</button><dialog id=d><button>Close</button></dialog>`)
	press := func(keys ...string) {
		for _, key := range keys {
			tool.OK("press", key)
		}
	}
	tool.OK("type", "#a", "abc")
	press("ArrowLeft", "backspace", "Home", "X", "Tab", "Space", "Tab", "ArrowDown", "Tab", "ArrowDown", "Tab", "Enter")
	tool.Expect("[a.value, L, c.checked, r2.checked, s.value, d.open]", `["Xac", [65,66,67,37,8,36,88,9], true, true, "C", true]`)
	press("Escape")
	tool.OK("press", "Shift+Tab", "--target", "#c")
	press("Control+A", "Delete")
	tool.Expect("[d.open, a.value]", `[false, ""]`)
}

func TestSelect(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<select id=s><option value=us>USA<option value=de>Germany<option disabled>Mars</select>
		<select id=m multiple><option selected>A<option>B<option>C</select>
		<div id=c role=combobox aria-label=Fruit aria-controls=l aria-expanded=false tabindex=0
			onclick="setTimeout(() => { l.hidden = false; c.ariaExpanded = true }, 100)">Pick</div>
		<ul id=l role=listbox hidden onclick="if (event.target.textContent !== 'Plum') c.textContent = event.target.textContent; l.hidden = true; c.ariaExpanded = false">
		<li role=option>Apple<li role=option>Pear<li role=option>Plum</ul>`)
	tool.OK("select", "#s", "germany")
	tool.OK("select", "#m", "B", "C")
	tool.OK("select", "label=Fruit", "Pear")
	tool.Soon(fault.Disabled, "select", "#s", "Mars")
	assert.Contains(t, tool.Soon(fault.NotFound, "select", "#s", "Germ").All(), "Germany")
	tool.Fails(fault.Usage, "select", "#s", "us", "de")
	tool.Fails(fault.NotVerified, "select", "#c", "Plum")
	tool.Expect("[s.value, [...m.selectedOptions].map(o => o.value), c.textContent]", `["de", ["B", "C"], "Pear"]`)
}
