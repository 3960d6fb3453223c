package core_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestDiscoverThenFillEveryKind(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<form onsubmit="log('sent'); return false"><label>Name <input name="a[b]'c"></label><label>Note <textarea id="x:1.y"></textarea></label>
		<label>Land <select><option value=us>USA<option value=de>Germany</select></label><label>Tags <select multiple><option>a<option>b</select></label>
		<label><input type=checkbox> Agree</label><label><input type=radio name=r value=s> Small</label><label><input type=radio name=r value='l"'> Large</label>
		<div contenteditable aria-label=Bio>old</div><input id=twin aria-label=Twin><input id=twin aria-label=Twin>
		<input aria-label=Locked readonly><input aria-label=Off disabled><input name=unseen hidden><input type=password aria-label=Pass><input type=file aria-label=CV></form>`)
	found := tool.OK("form", "discover")
	values := map[string]any{"Name": `O'Neil "$x"`, "Note": "a\nb", "Land": "Germany", "Tags": []string{"a", "b"}, "Agree": true, "Large": true, "Bio": "new", "Twin": 7}
	var spec []map[string]any
	for _, field := range found.Get("fields").([]any) {
		field := field.(map[string]any)
		if value, ok := values[field["label"].(string)]; ok {
			spec = append(spec, map[string]any{"selector": field["selector"], "value": value})
		}
	}
	var reasons []string
	for i := range found.Get("excluded").([]any) {
		reasons = append(reasons, found.Text("excluded", i, "reason"))
	}
	assert.Equal(t, []string{"readonly", "disabled", "hidden", "sensitive (password)", "file"}, reasons)

	text, err := json.Marshal(spec)
	require.NoError(t, err)
	filled := tool.Setenv("FORM_SPEC_JSON="+string(text)).OK("form", "fill")
	assert.Equal(t, []any{"de", true}, []any{filled.Get("fields", 2, "value"), filled.Get("fields", 4, "value")})
	tool.Expect("[[...new FormData(document.forms[0])].slice(0, 2), [...document.forms[0].elements].slice(1, 9).map(e => e.checked || e.value), document.querySelector('div').textContent, L]",
		`[[["a[b]'c", "O'Neil \"$x\""], ["r", "l\""]], ["a\nb", "de", "a", true, "s", true, "7", "7"], "new", []]`)
}

func TestOneBadFieldDoesNotStopTheRest(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=r readonly><input id=d disabled><input class=x><input class=x><input id=p type=password><p id=t>x</p>
		<input id=n type=number><input id=undone><label>City <input id=ok oninput="undone.value = ''"></label>`)
	var spec []string
	for _, selector := range []string{"#r", "#d", ".x", "#none", "#p", "#t", "#n", "#undone"} {
		spec = append(spec, `{"selector": "`+selector+`", "value": "CANARY"}`)
	}
	reply := tool.Stdin("["+strings.Join(spec, ",")+`, {"label": "City", "value": "Oslo"}]`).Soon(fault.Partial, "form", "fill")
	var codes []string
	for i := range 9 {
		codes = append(codes, reply.Text("fields", i, "error", "code"))
	}
	assert.Equal(t, []string{"readonly", "disabled", "ambiguous", "not_found", "sensitive", "not_editable", "usage", "not_verified", ""}, codes)
	assert.NotContains(t, reply.All(), "CANARY")
	tool.Expect("[p.value, ok.value]", `["", "Oslo"]`)
}

func TestFieldsThatDependOnEarlierOnes(t *testing.T) {
	tool := harness.New(t)
	regions := tool.Serve("", "<option>Bavaria<option>Saxony")
	tool.Open(`<label>Country <select onchange="fetch('` + regions + `').then(r => r.text()).then(t => region.innerHTML = t)"><option>US<option>DE</select></label>
		<label>Region <select id=region><option>Ohio</select></label>
		<fieldset><legend>Delivery</legend><label><input type=radio name=d checked>Pick up</label>
		<label><input type=radio name=d id=post onchange="setTimeout(() => more.hidden = false, 600)">By post</label></fieldset>
		<label id=more hidden>Street <input id=street></label>`)
	tool.Stdin(`[{"label":"Country","value":"DE"},{"label":"Region","value":"Saxony"},{"label":"Delivery","value":"By post"},{"label":"Street","value":"Elbweg 1"}]`).OK("form", "fill")
	tool.Expect("[region.value, post.checked, street.value]", `["Saxony", true, "Elbweg 1"]`)
}

func TestOnlySubmitSubmits(t *testing.T) {
	tool := harness.New(t)
	done := tool.Serve("/done", "<title>Thanks</title><p>Thanks")
	page := `<form id=f method=post action=/done><input id=q name=q required><input id=auto oninput=f.requestSubmit()>
		<select id=s onchange=f.submit()><option>A<option>B</select><button id=b><b id=in>Send</b></button><input id=img type=image alt=Go></form>
		<button id=out form=f>Out</button><label id=l for=b>Label</label><button id=js onclick=f.submit()>Script</button>
		<a id=href href="javascript:f.submit()">Link</a><button id=relay onclick=b.click()>Relay</button>
		<button id=late onclick="setTimeout(() => f.submit(), 150)">Late</button>`
	tool.Open(page)
	blocked := tool.Fails(fault.NotVerified, "submit", "#b")
	assert.Contains(t, blocked.All(), "#q")
	assert.Equal(t, "none", blocked.Text("effect"))
	tool.OK("fill", "#q", "x")
	for _, args := range [][]string{
		{"press", "Enter"}, {"click", "#b"}, {"click", "#in"}, {"dblclick", "#b"}, {"click", "#img"}, {"click", "#out"}, {"click", "#l"},
		{"press", "Space", "--target", "#b"}, {"click", "#js"}, {"click", "#href"}, {"click", "#relay"}, {"click", "#late"},
		{"select", "#s", "B"}, {"fill", "#auto", "x"},
	} {
		assert.Contains(t, tool.Fails(fault.Guarded, args...).Text("error", "next"), "safari submit", args)
	}
	tool.Stdin(`[{"selector":"#auto","value":"y"}]`).Fails(fault.Guarded, "form", "fill")
	tool.Fails(fault.Stale, "submit", "#b", "--origin", "https://bank.example")
	assert.Empty(t, tool.Posts())

	for i, target := range []string{"#b", "#f", "#q", "#js"} {
		tool.Open(page)
		tool.OK("fill", "#q", "x")
		reply := tool.OK("submit", target, "--origin", tool.Origin)
		assert.Equal(t, []string{done, "Thanks"}, []string{reply.Text("url"), reply.Text("title")})
		assert.Len(t, tool.Posts(), i+1)
	}
	tool.Fails(fault.Guarded, "reload")
	assert.Len(t, tool.Posts(), 4)
}

func TestAFormThatItsScriptRefusesIsNotSubmitted(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<form id=a novalidate onsubmit="this.append('Email is required'); return false"><input required><button>Go</button></form>
		<form id=b onsubmit="this[0].className = 'is-invalid'; this.append('Too short'); return false"><input><button>Go</button></form>
		<form id=c novalidate onsubmit="log(this[0].value); this.append('Added'); this.reset(); return false"><input id=item required><button>Go</button></form>`)
	for _, form := range []string{"#a", "#b"} {
		assert.Contains(t, tool.Fails(fault.NotVerified, "submit", form).All(), "invalid")
	}
	tool.OK("fill", "#item", "tea")
	tool.OK("submit", "#c")
	tool.Expect("L", `["tea"]`)
}

func TestSubmitToAScript(t *testing.T) {
	tool := harness.New(t)
	api := tool.Handle("", func(http.ResponseWriter, *http.Request) {})
	tool.Open(`<form onsubmit="event.preventDefault(); q.ariaInvalid = !q.value; if (q.value) fetch('` + api + `', {method: 'POST', body: q.value}).then(() => o.textContent = 'Saved')">
		<input id=q aria-label=Title></form><p id=o role=status></p><button id=dead>Nothing</button>`)
	assert.Contains(t, tool.Fails(fault.NotVerified, "submit", "form").All(), "Title")
	tool.Fails(fault.NotVerified, "submit", "#dead")
	tool.OK("fill", "#q", "x")
	assert.Contains(t, tool.OK("submit", "#q").Text("changes"), "Saved")
	assert.Equal(t, []string{"x"}, tool.Posts())
}

func TestUpload(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=f type=file><input id=many type=file multiple hidden><button id=pick onclick="const i = document.createElement('input');
		i.type = 'file'; i.onchange = () => log(i.files[0].name); i.click()">Choose</button>`)
	content := strings.Repeat("\x00\x01\xfe\xff-", 200_001)
	path, empty, key := tool.File("résumé 1.pdf", content), tool.File("empty.txt", ""), tool.File(".ssh/id_rsa", "k")
	link := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.Symlink(key, link))
	for _, bad := range []string{path + "x", filepath.Dir(path), key, link} {
		tool.Fails(fault.BadPath, "upload", "#f", bad)
	}
	tool.Fails(fault.Usage, "upload", "#f", path, empty)
	huge := tool.File("huge.bin", "")
	require.NoError(t, os.Truncate(huge, 257<<20))
	tool.Fails(fault.TooLarge, "upload", "#f", huge)
	tool.Expect("f.files.length", "0")

	tool.OK("upload", "#many", path, empty)
	tool.Expect("const bytes = new Uint8Array(await many.files[0].arrayBuffer()); [[...many.files].map(f => [f.name, f.type, f.size]), bytes.every((b, i) => b === [0, 1, 254, 255, 45][i % 5])]",
		`[[["résumé 1.pdf", "application/pdf", 1000005], ["empty.txt", "text/plain", 0]], true]`)
	tool.Fails(fault.Guarded, "click", "#pick")
	tool.OK("upload", "#pick", key, "--allow-sensitive")
	tool.Expect("L", `["id_rsa"]`)
}
