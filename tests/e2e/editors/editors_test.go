// Package editors_test enters values in editors, selects, sliders and code
// boxes, and checks what the page holds afterwards.
package editors_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// drawnEditor takes keys in an unseen textarea, draws five lines of its text,
// closes each bracket that is typed, and refuses the word DROP.
const drawnEditor = `<div id=frame style="position:relative;height:80px;overflow:hidden">
	<textarea id=keys aria-label=Script style="position:absolute;opacity:0;width:1px;height:1px"></textarea>
	<pre id=lines style="height:900px;margin:0"></pre></div><script>
	var source = Array.from({length: 40}, (_, i) => '  step ' + i).join('\n'), all = false, history_ = [];
	const paint = () => lines.textContent = source.split('\n').slice(0, 5).join('\n');
	const insert = text => { history_.push(source); source = (all ? '' : source) + text.replace('DROP', ''); all = false; paint() };
	paint();
	keys.onkeydown = event => {
		event.preventDefault();
		const shortcut = event.ctrlKey || event.metaKey;
		if (shortcut && event.key === 'z') { source = history_.pop() ?? source; paint() }
		if (event.key === 'Backspace') insert('');
		else if (!shortcut && event.key.length === 1) insert(event.key === '(' ? '()' : event.key);
		all = shortcut && event.key === 'a';
	};
	keys.onpaste = event => { event.preventDefault(); insert(event.clipboardData.getData('text/plain')) };
	keys.oncopy = event => { event.preventDefault(); if (all) event.clipboardData.setData('text/plain', source) };
	</script>`

func TestAnEditorThatDrawsItsOwnText(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(drawnEditor)
		whole := tool.JS("source").(string)
		assert.Regexp(t, `textbox "Script".*step 1`, tool.Snapshot())
		for _, args := range [][]string{{"get", "value", "label=Script"}, {"get", "text", "#frame"}, {"read", "--all"}} {
			part := tool.OK(args...)
			assert.Equal(t, true, part.Get("incomplete"), args)
			assert.Contains(t, part.All(), `  step 3\n  step 4`, args)
		}
		read := tool.OK("read", "label=Script", "--scroll")
		assert.Contains(t, read.Text("text"), whole)
		assert.Nil(t, read.Get("incomplete"))

		assert.Contains(t, tool.Fails(fault.NotVerified, "fill", "#frame", "DROP it").All(), "holds its earlier text")
		tool.Expect("source", asJSON(t, whole))
		const code = "run(\n\tfirst,\n\n  second\n"
		tool.OK("fill", "label=Script", code)
		tool.OK("type", "label=Script", "end(\n")
		tool.Expect("source", asJSON(t, code+"end(\n"))
		assert.Contains(t, tool.Fails(fault.NotVerified, "type", "label=Script", "DROP it").All(), "holds its earlier text")
		tool.Expect("source", asJSON(t, code+"end(\n"))
	})
}

func TestRichTextIsExactOrPutBack(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<div id=free contenteditable>old</div>
			<div id=flat contenteditable oninput="this.textContent = this.textContent.replace('new', 'odd')" ><b>kept</b></div>
			<div><textarea id=term aria-multiline=false style="position:absolute;width:1px;height:1px;padding:0;border:0"></textarea></div>`)
		const text = "one  two\n\n  three"
		tool.OK("fill", "#free", text)
		assert.Equal(t, text, tool.OK("get", "value", "#free").Text("value"))
		tool.Fails(fault.NotVerified, "fill", "#flat", "new\nlines")
		tool.Fails(fault.NotEditable, "fill", "#term", "ls")
		tool.Expect("[free.childNodes.length, flat.textContent, term.value]", `[3, "kept", ""]`)
	})
}

func TestSpacesThatAnEditorWouldDrawAsOne(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		const pastes = `onpaste="event.preventDefault(); textContent = event.clipboardData.getData('text/plain')"`
		tool.Open(`<div id=loose contenteditable ` + pastes + `>old</div>
			<div id=tidy contenteditable ` + pastes + ` oninput="textContent = textContent.replaceAll('\u00a0', ' ')">old</div>`)
		tool.OK("fill", "#loose", "one  two")
		tool.Fails(fault.NotVerified, "fill", "#tidy", "one  two")
		tool.Expect(`[loose.innerText.replaceAll('\u00a0', ' '), tidy.innerText]`, `["one  two", "old"]`)
	})
}

func TestHighlight(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div id=e contenteditable><p>red <b>and</b>
		green</p><p hidden>blue</p><p>red</p></div><input id=i value="one two"><input id=p type=password value=hunter22>`)
	tool.OK("highlight", "#e", "ed and gr")
	tool.Expect("[String(getSelection()), document.activeElement.id]", `["ed and gr", "e"]`)
	tool.Fails(fault.Ambiguous, "highlight", "#e", "red")
	tool.OK("highlight", "#e", "red", "--nth", "1")
	tool.Expect("getSelection().anchorNode.parentNode === e.lastChild", "true")
	tool.Fails(fault.Usage, "highlight", "#e", "red", "--nth=-1")
	tool.Soon(fault.NotFound, "highlight", "#e", "blue")
	tool.Fails(fault.Sensitive, "highlight", "#p", "hunter")
	tool.OK("highlight", "#i", "two")
	tool.Expect("[i.selectionStart, i.selectionEnd]", "[4, 7]")
}

func TestAValueThatThePageTakes(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=add onchange="items.append(Object.assign(document.createElement('li'), {textContent: value})); value = ''"><ul id=items></ul>
		<p id=cell><input id=edit onchange="cell.textContent = '$' + Number(value).toLocaleString('en')"></p>
		<input id=refuse onchange="note.textContent = value + ' is not allowed'; value = ''"><p id=note></p>
		<input id=mask oninput="value = window.shown">`)
	assert.Equal(t, true, tool.OK("fill", "#add", "Feed the cat").Get("taken"))
	assert.Equal(t, true, tool.OK("fill", "#edit", "1200").Get("taken"))
	assert.Contains(t, tool.Fails(fault.NotVerified, "fill", "#refuse", "Feed the cat").Text("error", "next"), "before entering it again")
	tool.Expect("[items.children.length, cell.textContent]", `[1, "$1,200"]`)
	for _, mask := range []struct {
		given, shown string
		same         bool
	}{
		{"202-555-0143", "+1 (202) 555-0143", true},
		{"1234.5", "€ 1.234,50", true},
		{"2025550143", "+1 (202) 555-014", false},
		{"+442025550143", "+1 442025550143", false},
		{"100", "1", false},
		{"5", "-5", false},
		{"1-12-2027", "11-22-027", false},
	} {
		tool.JS("window.shown = " + asJSON(t, mask.shown))
		if mask.same {
			assert.Equal(t, mask.shown, tool.OK("fill", "#mask", mask.given).Text("value"))
		} else {
			tool.Fails(fault.NotVerified, "fill", "#mask", mask.given)
		}
	}
}

func TestARedrawnControlIsReadBack(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div id=app></div><script>var keeps, state = {on: '', size: 'S', name: ''};
		const draw = () => app.innerHTML = '<label><input type=checkbox name=on ' + state.on + '> Alerts</label>' +
			'<select name=size aria-label=Size><option>' + state.size + '<option>M<option>L</select><input name=name aria-label=Name value="' + state.name + '">';
		app.onchange = ({target}) => { if (keeps) state[target.name] = target.checked ? 'checked' : target.value; setTimeout(draw) };
		draw()</script>`)
	steps := [][]string{{"check", `checkbox "Alerts"`}, {"select", `combobox "Size"`, "L"}, {"fill", `textbox "Name"`, "Ada"}}
	for _, step := range steps {
		tool.Fails(fault.NotVerified, append([]string{step[0], tool.Ref(step[1])}, step[2:]...)...)
	}
	tool.JS("keeps = true")
	for _, step := range steps {
		tool.OK(append([]string{step[0], tool.Ref(step[1])}, step[2:]...)...)
	}
	tool.Expect("state", `{"on": "checked", "size": "L", "name": "Ada"}`)
}

func TestDiscoveredFieldsSentBack(t *testing.T) {
	tool := harness.New(t)
	long := strings.Repeat("line of a note\n", 60)
	tool.Open(`<textarea id=note aria-label=Note>` + long + `</textarea><div id=bio contenteditable aria-label=Bio><b>bold</b></div>
		<select id=land aria-label=Land><option disabled selected value="">Choose<option>Peru</select>
		<label><input type=checkbox id=news checked> News</label><label><input type=checkbox id=post checked> Post</label>
		<fieldset><legend>Size</legend><label><input type=radio name=s id=small value=s> Small</label>
		<label><input type=radio name=s id=large value=l checked> Large</label><input aria-label="Other size"></fieldset>`)
	fields := tool.OK("form", "discover").Get("fields").([]any)
	field := func(at int) map[string]any { return fields[at].(map[string]any) }
	assert.Equal(t, true, field(0)["truncated"])
	field(3)["value"], field(4)["checked"], field(5)["value"] = false, false, true
	tool.Stdin(asJSON(t, fields)).OK("form", "fill")
	tool.Expect("[note.value, bio.firstChild.localName, news.checked, post.checked, small.checked]", asJSON(t, []any{long, "b", false, false, true}))

	edited := []any{map[string]any{"label": "Size", "value": "Large"}, map[string]any{"label": "Note", "value": field(0)["value"].(string) + " more"}}
	partial := tool.Stdin(asJSON(t, edited)).Exec("form", "fill")
	assert.NotRegexp(t, "^ok", partial.Stdout)
	assert.Contains(t, partial.Stdout, "partial: 1 of 2")
	tool.Expect("[note.value, large.checked]", asJSON(t, []any{long, true}))
	tool.Stdin(`[{"label": "News", "value": true, "checked": false}]`).Fails(fault.Usage, "form", "fill")
}
