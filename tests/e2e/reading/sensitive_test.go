package reading

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// expectVerdicts serves each snippet in a frame of its own, so that none is
// another's context, and checks the verdict on its controls of class x.
func expectVerdicts(t *testing.T, sensitive bool, snippets []string) {
	t.Helper()
	tool := harness.New(t)
	var frames strings.Builder
	for _, snippet := range snippets {
		frames.WriteString(`<iframe src="` + tool.Page(snippet) + `"></iframe>`)
	}
	tool.Open(frames.String())
	verdicts, _ := tool.OK("query", ".x", "--max-bytes", "0").Get("elements").([]any)
	var sources []string
	for _, snippet := range snippets {
		for range strings.Count(snippet, "class=x") {
			sources = append(sources, snippet)
		}
	}
	require.Len(t, verdicts, len(sources))
	for i, verdict := range verdicts {
		assert.Equal(t, sensitive, isSensitive(verdict), sources[i])
	}
}

func isSensitive(element any) bool {
	verdict := element.(map[string]any)["sensitive"]
	return verdict != nil && verdict != false && verdict != ""
}

const cardNumber = `<label>Card number <input></label>`

func TestSecretFieldsAreWithheld(t *testing.T) {
	expectVerdicts(t, true, []string{
		`<input class=x type=password><input class=x type=file><input class=x type=hidden><input class=x style=-webkit-text-security:disc>`,
		`<input class=x name=txtUserPwd><input class=x id=cardCvc2><input class=x name="user[otp_attempt]"><input class=x autocomplete="billing cc-exp">`,
		`<input class=x placeholder="Mot de passe"><input class=x aria-label=Contraseña><input class=x title=Пароль><input class=x aria-label=安全码>`,
		`<label>Kartenprüfnummer <input class=x></label><label>確認コード <input class=x></label><label>Email password <input class=x></label>`,
		`<label>Enter the code we sent to your email <input class=x></label><label>PIN <input class=x></label>`,
		`<table><tr><td>Password:<td><input class=x name=f2></table>`,
		`<h1>Verify it is you</h1><form><label>Code <input class=x></label></form>`,
		`<div>` + strings.Repeat(`<span><input class=x maxlength=1></span>`, 6) + `</div>`,
		`<form>` + cardNumber + `<label>Month <select class=x></select></label><input class=x placeholder=YY><label>Code <input class=x maxlength=3></label></form>`,
		`<p>Card no. <input class=x maxlength=4>-<input class=x maxlength=4>-<input class=x maxlength=4></p>`,
		`<label>API key <textarea class=x></textarea></label><div class=x contenteditable aria-label="Recovery phrase"></div><div class=x role=textbox aria-label=Token></div>`,
		`<h1>Your seed phrase</h1><input class=x aria-label="Word 1"><input class=x aria-label="Word 2">`,
		`<label>Character 3 of your password <select class=x></select></label>`,
		`<input class=x name=a value="4242 4242 4242 4242"><textarea class=x name=message>see eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln</textarea>`,
		`<p>a</p><my-field id=f label="Security code"></my-field><script>f.attachShadow({mode: 'open'}).innerHTML = '<input class=x>'</script>`,
	})
}

func TestOrdinaryFieldsStayUsable(t *testing.T) {
	expectVerdicts(t, false, []string{
		`<label><input class=x type=checkbox> Show password</label><input class=x type=radio name=cvv><button class=x name=token>Password</button>`,
		`<form>` + cardNumber + `<label>Postal code <input class=x maxlength=6 inputmode=numeric></label><input class=x placeholder="Promo code">
			<label>Name on card <input class=x name=creditCardName></label><label>Card type <select class=x></select></label>
			<label>House number <input class=x></label><fieldset><legend>Date of birth</legend><select class=x name=month></select></fieldset></form>`,
		`<input class=x placeholder="Search passwords"><label>Key words <input class=x></label><input class=x name=passenger><input class=x name=shipping>`,
		`<p>Forgot your password?</p><textarea class=x name=message></textarea><label>Email <input class=x id=forgot-password-email></label>`,
		`<label>Tell us what happened when you tried your password <textarea class=x></textarea></label>`,
		`<input type=password><p>Your password needs eight characters or more</p><input class=x placeholder=Birthday>`,
		`<label>Token name <input class=x name=token_name></label><label>Password hint <input class=x></label>`,
		`<label>City <input class=x autocomplete=new-password></label><label>PIN code <input class=x></label>`,
		`<label>Passport expiry date <input class=x placeholder=MM/YY></label><label>Year <input class=x></label><label>Code <input class=x></label>`,
		`<label>Order <input class=x value=4242424242424241></label><label>IMEI <input class=x value=490154203237518></label>`,
	})
}

func TestAPasswordStaysSecretWhenShown(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=a type=password value=CANARY><button onclick="a.type='text'">Show</button>`)
	tool.OK("click", "button")
	tool.Expect("a.type", `"text"`)
	assert.True(t, isSensitive(tool.OK("query", "#a").Get("elements", 0)))
	lacks(t, tool.Snapshot(), "CANARY")
}

func TestAFieldIsJudgedAsItIsNow(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<form><label>Month <input id=a oninput="more.innerHTML = '` + cardNumber + `'"></label>
		<p id=more></p><label>Year <input id=b></label></form>`)
	reply := tool.Stdin(`[{"selector":"#a","value":"1"},{"selector":"#b","value":"2030"}]`).Fails(fault.Partial, "form", "fill")
	assert.Equal(t, "sensitive", reply.Text("fields", 1, "error", "code"))
	tool.Expect("b.value", `""`)
}

func TestACardCodeIsNoPassword(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<form><input id=a type=password name=cvv>` + cardNumber + `<label>Security code <input id=b></label></form>
		<form><input name=user><label>Security code <input id=c></label></form>`)
	enter := func(target string) []string {
		return []string{"secret", target, "--secret-stdin", "--origin", tool.Origin}
	}
	tool.Stdin("123").Fails(fault.Sensitive, enter("#a")...)
	tool.Stdin("123").Fails(fault.Sensitive, enter("#b")...)
	tool.Stdin("123456").OK(enter("#c")...)
	tool.Expect("[a, b, c].map(field => field.value.length)", "[0, 0, 6]")
}
