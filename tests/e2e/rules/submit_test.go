package rules_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAnOrdinaryActionNeverSubmits(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		server := newRecord(tool)
		const form = `<form method=post action=/w><input name=a value=1><button>Pay</button></form>`
		page := form + `<div id=host></div><iframe src="` + tool.Page(form+`<iframe src="`+tool.Page(form)+`"></iframe>`) + `"></iframe><script>
			host.attachShadow({mode: 'open'}).innerHTML = '` + form + `';
			class Fields extends FormData {}
			const submit = HTMLFormElement.prototype.submit, requestSubmit = HTMLFormElement.prototype.requestSubmit;
			const everyForm = () => [document, host.shadowRoot, frames[0].frames[0].document].map(root => root.querySelector('form'));
			addEventListener('submit', e => window.early && (e.preventDefault(), fetch('/w?way=early', {method: 'POST'})), true)</script>`
		var clicks [][]string
		for name, script := range map[string]string{
			"saved": "submit.call(everyForm()[0])", "savedInShadow": "submit.call(everyForm()[1])", "savedInFrame": "submit.call(everyForm()[2])",
			"inFrame": "everyForm()[2].submit()", "buttonInFrame": "everyForm()[2].querySelector('button').click()", "requestInShadow": "requestSubmit.call(everyForm()[1])",
			"made": "const f = document.body.appendChild(everyForm()[0].cloneNode()); submit.call(f); f.remove()",
		} {
			page, clicks = page+button(name, script), append(clicks, click(name))
		}
		tool.Open(page + button("read", "log(new FormData(everyForm()[0]).get('a'))") + button("readSaved", "new Fields(everyForm()[0])") +
			button("heard", "window.early = true; everyForm()[0].querySelector('button').click()"))
		for i, reply := range steps(tool, clicks...) {
			assert.Equal(t, "guarded", code(reply), "%s: %s", clicks[i], reply.Stdout)
		}
		tool.OK(click("read")...)
		if harness.Browser() != "chromium" { // which gives no way to tell
			tool.OK(click("readSaved")...)
		}
		tool.Expect("[L, everyForm().map(form => form.a.value), document.forms.length]", `[["1"], ["1", "1", "1"], 1]`)
		assert.Empty(t, server.all())

		reply := tool.Fails(fault.Guarded, click("heard")...)
		assert.Contains(t, reply.Text("error", "message"), "the page's own script sent data")
		assert.Equal(t, []string{"early"}, server.ways())

		tool.JS("window.early = false")
		tool.OK("submit", "#host >> form")
		assert.Len(t, server.all(), 2, "a form that was stopped can still be submitted")
	})
}

func TestNothingPostsTwice(t *testing.T) {
	for _, browser := range []string{harness.Browser(), "chromium"} {
		tool := harness.Shared(t, browser)
		tool.Handle("/paid", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte(harness.Head + `<h1>Paid</h1><a id=Next href=` + tool.Page("") + `>Next</a>` + button("Refresh", "location.reload()")))
		})
		const form = `<form id=f method=post action=/paid><button>Pay</button></form>`
		tool.Open(form)
		tool.OK("submit", "#f")
		steps(tool, click("Refresh"), click("Next"), []string{"back"}, []string{"reload"})
		assert.Len(t, tool.Posts(), 1, browser)

		for i, again := range [][]string{{"reload"}, click("Refresh")} {
			late, run := lateButton(tool, again[0], "setTimeout(() => f.submit(), 50)")
			tool.Open(form + late)
			tool.OK(click(again[0])...)
			run()
			tool.OK("wait", "--text", "Paid")
			tool.OK(again...)
			assert.Len(t, tool.Posts(), 2+i, browser)
		}
	}
}

func TestASavedFetchIsWaitedFor(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Handle("/save", func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(150 * time.Millisecond) // longer than a page that sent nothing is watched
			w.WriteHeader(http.StatusInternalServerError)
		})
		tool.Open(`<script>const saved = fetch.bind(window), undo = box => () => box.checked = false</script>
			<input type=checkbox id=a onchange="saved('/save', {method: 'POST'}).then(undo(a))">
			<input type=checkbox id=b onchange="saved(new Request('/save', {method: 'DELETE'})).then(undo(b))">
			<input type=checkbox id=c onchange="saved('/save', {headers: {}}).then(undo(c))">`)
		for i, reply := range steps(tool, []string{"check", "#a", "--timeout", "300ms"}, []string{"check", "#b", "--timeout", "300ms"}, []string{"check", "#c", "--timeout", "300ms"}) {
			assert.Equal(t, "not_verified", code(reply), reply.Stdout)
			if i < 2 {
				assert.EqualValues(t, 500, reply.Get("sent", 0, "status"), reply.Stdout)
			}
		}
	})
}
