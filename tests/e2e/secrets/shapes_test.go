package secrets

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestSecretsThatNoFieldHoldsAnyMore(t *testing.T) {
	tool := harness.New(t)
	boxes := strings.Repeat("<input maxlength=1 autocomplete=one-time-code value=Z>", 6)
	tool.Open(`<meta name=csrf-token content=QZJ0123456789><meta property="csrf:nonce" content=QQ>
		<meta name=config content='{"csrfToken":"ZZ"}'>
		<main><p>Marker 0</p><table id=t><tr><td>Marker<td><code style="-webkit-text-security:disc">QZJ</code></table>
		<p>Key <code style="-webkit-text-security:disc"><b>JJ</b>QQ</code> <button>Copy <i style="-webkit-text-security:circle">ZQ</i></button>
		<p data-x='{"props":{"X-CSRF-Token":"JZ","n":1}}' onclick="post({_wpnonce: 'QJ'})">x</p><div hidden>{"api_key": "JQ"}</div>
		<a href="/out/QZJ0123456789">One</a><a href="/out?t=JJJ9876543210">Two</a><a href="/out?_wpnonce=ZZ&sesskey=QQ">Three</a>
		<form><input type=hidden name=authenticity_token value=JJJ9876543210></form>
		<p>Code ` + boxes + `</p><p>ZZZ-ZZZ</p>
		<input type=password id=p oninput="e.textContent = 'You typed ' + value; value = ''"><p id=e></p></main>`)
	tool.Stdin("QZJQZJ77").Run("secret", "#p", "--secret-stdin", "--origin", tool.Origin)
	tool.Expect("e.textContent", `"You typed QZJQZJ77"`)
	assertNoneShows(t, append(readAll(tool), tool.OK("get", "html", "html").All()), telltales)
}

func TestASecretThatIsOneOfOurWordsBreaksNothing(t *testing.T) {
	tool := harness.New(t)
	var fields string
	for _, word := range strings.Fields("complete button checked not_found section inline heading snapshot") {
		fields += "<input type=password aria-label=Password value=" + word + ">"
	}
	tool.Open(fields + "<section><h1>Hello <b>you</b></h1><button onclick=log(1)>Go</button><input type=checkbox aria-label=On checked></section>")
	assert.Regexp(t, `(?s)heading "Hello you".*button "Go".*\[checked\]`, tool.Snapshot())
	assert.Contains(t, tool.OK("read", "--all").Text("text"), "# Hello you")
	assert.Contains(t, tool.OK("get", "html").Text("value"), "<button")
	assert.Contains(t, tool.Soon(fault.NotFound, "find", "absent").Text("error", "next"), "safari snapshot")
	tool.OK("click", "text=Go")
	tool.Expect("L", "[1]")
}

func TestOrdinaryFieldsRaiseNoAlarm(t *testing.T) {
	tool := harness.New(t)
	forms := map[string]bool{
		`<label>Add a topic <input class=f id=chips-token-input-0></label>`:                                                      false,
		`<label>Fruit <input class=f role=combobox name=tokenField></label>`:                                                     false,
		`<label>To <input></label><label>Cc <input class=f id=composeCc></label><label>Subject <input></label>`:                  false,
		`<label>To <input></label><label>CC <input class=f></label><label>Bcc <input></label><p>Your payment by credit card</p>`: false,
		`<label>Engine (cc) <input class=f></label>`:                                                                             false,
		`<label>Fruit <input class=f readonly role=combobox autocomplete=new-password></label>`:                                  false,
		`<div role=combobox><input class=f aria-label=Fruit autocomplete=new-password></div>`:                                    false,
		`<label>GitHub <input class=f id=token-input></label>`:                                                                   true,
		`<label>Add an API token <input class=f id=token-input></label>`:                                                         true,
		`<label>CC <input class=f></label><label>Expiry <input></label>`:                                                         true,
		`<label>Password <input class=f role=combobox autocomplete=new-password></label>`:                                        true,
		`<label>Generated <input class=f readonly autocomplete=new-password></label>`:                                            true,
	}
	order := slices.Sorted(maps.Keys(forms))
	tool.Open("<form>" + strings.Join(order, "<input aria-label=Other></form><form>") + "<input aria-label=Other></form>")
	found := tool.OK("query", ".f")
	for i, form := range order {
		assert.Equal(t, forms[form], found.Get("elements", i, "sensitive"), form)
	}
}
