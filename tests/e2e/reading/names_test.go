package reading

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

func TestRoles(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<a data-want=generic>a</a><a href=/ data-want=link>a</a>
		<div role="widget SWITCH checkbox" data-want=switch></div><nav role=region data-want=navigation></nav>
		<h2 role=none data-want=generic>a</h2><button role=presentation data-want=button>a</button>
		<header data-want=banner></header><article><header data-want=generic></header><aside data-want=generic></aside></article>
		<section data-want=generic></section><section aria-label=A data-want=region></section>
		<img alt="" data-want=generic><img alt=A data-want=img>
		<input type=password data-want=textbox><input type=number data-want=spinbutton>
		<input list=l data-want=combobox><datalist id=l></datalist><select multiple data-want=listbox></select>
		<div contenteditable data-want=textbox></div>
		<table><tr><td></td><th data-want=columnheader>a<tr><th data-want=rowheader>b<td data-want=cell>c</table>
		<table role=grid><tr><td data-want=gridcell>a</table><table role=none><tr data-want=generic><td>a</table>
		<form data-want=form><input name=getAttribute><input name=localName></form>`)
	expectMarked(tool, "role")
}

func TestNames(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<style>.new::before{content:"New \"" attr(data-kind) "\" "} .icon::before{content:"\e001"}
		.star::after{content:url("data:,a/b") " now"}</style>
		<span id=a hidden>Delete <b hidden>old</b></span><button id=b aria-labelledby="a b" aria-label=file data-want="Delete old file">x</button>
		<label for=c>First</label><label>second <input id=c value=own data-want="First second"></label>
		<label><input type=checkbox data-want="Repeat 3 times a week">Repeat <input value=3> times a
		  <select><option>day<option selected>week</select></label>
		<button data-want="Save all">Sa<b>ve</b><div>all</div><span hidden>no</span><span aria-hidden=true>no</span></button>
		<button class=new data-kind=bug data-want='New "bug" report'>report</button><button class=star data-want="Go now">Go</button>
		<button class=icon title=Close data-want=Close></button><button data-want="Save draft">Save&nbsp;draft</button>
		<a href=/ data-want="Home page"><img alt=Home>page</a><button data-want=Find><svg><title>Find</title></svg></button>
		<input type=submit data-want=Submit><input placeholder=Words data-want=Words><textarea data-want="">text</textarea>
		<fieldset data-want=Billing><legend>Billing</legend>text</fieldset><p data-want="">text</p>
		<i id=x aria-labelledby=y>x</i><i id=y aria-labelledby=x>y</i><button aria-labelledby=x data-want=x></button>
		<div id=host>slotted</div><script>host.attachShadow({mode: 'open'}).innerHTML =
		  '<button data-want="Is slotted">Is <slot></slot></button><label for=c>Inner</label><input id=c data-want=Inner>'</script>`)
	expectMarked(tool, "name")
}

func TestANameFollowsItsLabel(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<label id=l for=a>Town</label><input id=a><input id=b>`)
	assert.Equal(t, "Town", tool.OK("query", "#a").Text("elements", 0, "name"))
	tool.JS("l.htmlFor = 'b'")
	reply := tool.OK("query", "input")
	assert.Equal(t, []string{"", "Town"}, []string{reply.Text("elements", 0, "name"), reply.Text("elements", 1, "name")})
}

func TestNoNameHoldsASecret(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<label><input type=checkbox data-want=Keep>Keep <input name=cvv value=CANARY-1></label>
		<input id=otp autocomplete=one-time-code value=CANARY-2><button aria-labelledby=otp data-want=Go>Go</button>
		<div hidden id=w>Use <textarea name=api_key>CANARY-3</textarea></div><button aria-labelledby=w data-want=Use></button>
		<div contenteditable aria-label="Private key"><a href=/ id=in data-want="">CANARY-4</a></div>
		<button aria-labelledby=in data-want=Copy>Copy</button>
		<table><tr data-want=Row><td>Row<td><div role=textbox aria-label=PIN>CANARY-5</div></table>`)
	expectMarked(tool, "name")
	lacks(t, tool.Snapshot()+tool.OK("read", "--all").All()+tool.OK("links").All()+tool.OK("table", "table").All()+
		tool.OK("read", "#in").All()+tool.OK("get", "text", "body").All(), "CANARY")
}
