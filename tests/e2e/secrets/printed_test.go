package secrets

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

const markers = `<p>Marker 0</p><table id=t><tr><td>Marker<td>0</table><button>One</button><button>Two</button>`

func TestTextThatALabelMarksAsASecretIsWithheld(t *testing.T) {
	shapes := []string{
		`<dl><dt>Client secret<dd><code id=one>8fQ3c1a7be2d9405</code> <button data-x=8fQ3c1a7be2d9405>Copy</button></dl>`,
		`<h2>Recovery codes</h2><p>Keep these somewhere safe. Each works once.</p><button>Print</button><ol><li>7fQa9-c21d4<li>abcde-fghiQ</ol>`,
		`<h2>Backup codes</h2><pre>1. 9aQ8b7c6   2. 9aZ8b7c7` + "\n" + `3. 9aJ8b7c8</pre>`,
		`<p>Server=db;Pwd=hunterQ;Timeout=5</p>`,
		`<pre>AWS_SECRET_ACCESS_KEY=wJalrXUtnFEMI/K7MDENG` + "\n" + `{"api_key": "k3Q9x7b2m1"}</pre>`,
		`<p>Hello. Your temporary password is Tr0ub4dor&amp;Q. Change it soon.</p>`,
		`<p><b>Passwort</b>: <span>Qui</span><i>77</i><span>Zebra</span></p>`,
		`<table><tr><th>Name<th>Token<tr><td>ci<td>a1Q2c3d4e5f6<tr><td>bot<td><span>z9Z8x7w6v5u4</span></table>`,
		`<table><tr><td>Signing secret (keep private)<td>q1J2e3r4t5y6<tr><td>Region<td>eu-west-1</table>`,
		`<div><div><span>API key</span><span hidden>Copied!</span></div><div><div hidden>m4Q5b6v7c8x9</div></div></div>`,
		`<p>Make sure to copy your access token now. You will not see it again.</p><code>t5Q6u7i8o9p0</code>`,
		`<p>Setup key: JBSW Y3DP EHPQ 3PXP</p>`,
		`<table><tr><th colspan=2>Recovery codes<tr><td>1aQ2-b3c4<td>5dZ6-e7f8<tr><td>Used<td>9gJ0-h1i2</table>`,
		`<p>7Q29Z1 is your Northwind verification code.</p>`,
		`<input aria-label=Database readonly value="Server=db;User Id=ann;Password=hunterZ;">`,
		`<p>密码：aQ12345678</p>`,
		`<pre>SECRET_KEY_BASE=s1Q2k3b4a5s6e7` + "\n" + `DB_PASS=hunterJ5` + "\n" + `MAIL_PASSWORD_PROD=hunterJ` + "\n" + `API_KEY_LIVE: l1Q2i3v4e5</pre>`,
		`<pre>define('DB_PASSWORD', 'Hunter2Q8');` + "\n" + `'password' => 'Hunter2Z9',</pre>`,
		`<table><tr><th colspan=2>User<th>Password<th>Order<tr><td>1<td>ann<td>Xk29!mfQ21<td>A1</table>`,
		`<table><tr><th>Team<th>User<th>Password<tr><td rowspan=2>Tea<td>ann<td>Xk29!mfQ22<tr><td>bob<td>Xk29!mfQ23</table>`,
		`<table><tr><td>Username<td>Password<tr><td>admin<td>Xk29!mfQ20</table>`,
		`<div style="display:grid;grid-template-columns:1fr 1fr"><p>Client ID<p>Client secret<p>app8812739912ab<p>g1Q2r3i4d5s6</div>`,
		`<div style="display:grid;grid-template-columns:1fr 1fr"><p>Client secret<p>Client ID<p>g1Z2r3i4d5s7<p>app8812739912ab</div>`,
		`<p>Password: $Qecret99<p>Passwort: Größe!2024Q<p>Hasło: Xk29!mfQ15<p>Password: Quetzal`,
		`<p>Can't scan it? Enter this key manually: <code>JBSW Y3DP EHPZ 3P12</code></p>`,
		`<p><code aria-label="Webhook secret">w1Q2h3k4s5c6</code></p>`,
		`<h3>Private key</h3><x-copy></x-copy><script>document.querySelector('x-copy').attachShadow({mode: 'open'}).innerHTML = '<b>p0Q9k8e7y6v5</b>'</script>`,
		`<p>The password for your new account is Xk29mfQ6.<p>Password for ann@example.com on db1: Xk29mfQ5`,
		`<p>Your password has been set to Xk29mfQ3<p>Login: ann / Password - Xk29mfQ2<p>User ann, pw Xk29mfQ1`,
		`<p>Kennwort für das Konto: Xk29mfZ1<p>Votre mot de passe temporaire est : Xk29mfZ2<p>Su contraseña temporal es Xk29mfZ3`,
		`<p>Wi-Fi password: <code>Blue Quay 42!</code><p>Security answer: Quentin<p>Pre-shared key: Xk29mfQ8zz`,
		`<h2>API keys</h2><table><tr><th>Name<th>Key<tr><td>CI<td>k1Q2e3y4t5a6</table>`,
		`<h2>Backup codes</h2><h3>Unused</h3><ul><li>4Q21-9930<li>1Z23-8842</ul>`,
		`<h2>API key created</h2><p>Copy it now.</p><pre>c1Q2r3e4a5t6</pre><h3>Client secret for Acme CI</h3><code>f1Q2o3r4a5c6</code>`,
		`<dl><dt>OAuth2 secret<dd>o1Q2a3u4t5h6<dt>Client secret 2<dd><a href=#>l1Q2i3n4k5s6</a></dl><p>Your verification code</p><h1>4Q8291</h1>`,
		`<h3>Your new runner authentication token</h3><span>Required</span><pre>r1Q2u3n4n5e6</pre>`,
		`<pre>mysql --password Hunter2Q7` + "\n- name: DB_PASSWORD\n  value: Hunter2Q6\n" + `Pwd={Hunter2Q5};` + "\n" + `Password=Ab3&amp;9Qq!w2</pre>`,
		`<p>Client secret: •••••• <button data-clipboard-text=m1Q2a3s4k5>Copy</button></p>`,
		`<textarea aria-label=Settings>HOST=db` + "\n" + `DB_PASSWORD=Kettle77Q</textarea>`,
		`<h2>Recovery codes</h2><ul><li>QWHTKZMR<li>XBNVCDLZ<li>MZPQRTUV<li>KDJFHGYT</ul>`,
		`<p><code aria-labelledby=after>a1Q2f3t4e5r6</code> is the <span id=after>Client secret</span></p>`,
		`<label for=far>Client secret</label><h4>Shown once</h4><output id=far>f1Q2a3r4o5u6</output>`,
		`<ul><li>Client secret<li>i1Q2t3e4m5s6</ul><div><div>c1Q2a3p4t5i6</div><small>API key</small></div>`,
		`<div style=display:flex><div><p>Client ID<p>Client secret</div><div><p>app8812739912ab<p>s1Q2t3a4c5k6</div></div>`,
		`<p><code title="Client secret">t1Q2i3t4l5e6</code><table><tr><td data-label="API key">d1Q2a3t4a5l6</table>`,
		`<p>Recovery <b>codes</b>: s1Q2p-3l4i5<p>API&nbsp;key: n1Q2b3s4p5a6<p>Backup` + "\n   " + `codes: w1Q2r-3a4p5`,
		`<p>Setup key: JBSWYDPEHPKQPXPZ`,
		`<div style=display:flex><div><p>Client secret<p>c1Q2a3r4d5s6</div><div><p>Client ID<p>app8812739912ab</div></div>`,
		`<div style=display:flex><div><i>*</i><b>Client secret</b></div><div><code>i1Q2c3o4n5s6</code><button>Copy</button></div></div>`,
		`<div style=display:flex;flex-direction:column-reverse><div>r1Q2e3v4e5r6</div><div>Client secret</div></div>`,
		`<iframe srcdoc="<p>Your verification code is 4Q82Z9</p>"></iframe>`,
	}
	plain := `<section><dl><dt>Wi-Fi password<dd>sunflower<dt>PIN<dd>4821</dl><h3>Recovery phrase</h3><ol><li>` +
		strings.ReplaceAll("abandon ability able about above absent absorb abstract absurd abuse zebra accident", " ", "<li>") + `</ol></section>
		<p>Passphrase: correct horse battery staple<p>Ihr Bestätigungscode lautet <b>482921</b>.<p>Your code is 482922. Do not share it.
		<p>Il tuo codice di verifica è 482923<p>Ваш код подтверждения: 482924<p>인증번호: 482925
		<p>Ann 1043 378282246310005<p>6011–1111–1111–1117<p>Use code 482920 to sign in.</p><p>Paid with 4012 8888 8888 1881</p><div style=display:flex><div>5555</div><div>5555</div><div>5555</div><div>4444</div></div>
		<button>` + strings.Repeat("w", 146) + ` 4242 4242 4242 4242</button>`
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open("<main>" + markers + "<section>" + strings.Join(shapes, "</section><section>") + "</section>" + plain + "</main>")
		// The first look is at the value alone, without its label.
		first := tool.OK("get", "text", "#one").Text("value")
		assert.Equal(t, "[REDACTED]", first)
		said := readAll(tool)
		assertNoneShows(t, said, telltales)
		for _, secret := range []string{"sunflower", "horse", "37828", "6011", "48292", "4821\n", "abandon", "zebra", "8888 1881", ">5555<", "text: 5555", "4242 4242"} {
			assert.NotContains(t, strings.Join(said, "\n"), secret)
		}
		tool.JS(`document.body.insertAdjacentHTML('beforeend', '<p>New token: n3Q4e5w6t7</p>')`)
		assert.Contains(t, tool.Snapshot(), "New token: [REDACTED]")
	})
}

func TestWhatOnlyLooksLikeASecretStaysReadable(t *testing.T) {
	shapes := map[string]string{
		"112-7366106-4421855":                      `<dl><dt>Order number<dd>%s</dl>`,
		"4012888888881881":                         `<p>Order no. %s</p>`,
		"DE89 3704 0044 0532 0130 00":              `<p>IBAN %s</p>`,
		"1Z999AA10123456784":                       `<p>Tracking code: %s</p>`,
		"9400 1000 0000 0000 0000 00":              `<p>%s</p>`,
		"473d98e1c0ffee5a7be2d94056ab17c9e0d4f2b6": `<table><tr><td>Rotate API key<td><code>%s</code></table>`,
		"b8be1ed":                 `<ul><li><a href=/c>Hash the password</a> <code>%s</code></ul>`,
		"a1b2c3d4e5":              `<div><div>Refresh token</div><a href=/c>%s</a></div>`,
		"8fceb02d":                `<table><tr><td>Hash password<td>%s</table>`,
		"b1b2c3d4":                `<table><tr><td>Refresh expired token<td>%s</table>`,
		"$35.88":                  `<table><tr><td>1Password<td>%s</table>`,
		"125.00":                  `<table><tr><td>Card purchase with PIN<td>%s</table>`,
		"ann2024":                 `<table><tr><th colspan=2>User<th>Password<tr><td>1<td>%s<td>none</table>`,
		"app8812739912ab":         `<div style="display:grid;grid-template-columns:1fr 1fr"><p>Client ID<p>Client secret<p>%s<p>none</div>`,
		"/run/secrets/db2":        `<pre>DB_PASSWORD_FILE=%s</pre>`,
		"K7X9P2":                  `<p>Confirmation code: %s</p>`,
		"Iv1.8a61f9b3a7aba766":    `<h3>Client secret</h3><p>None yet</p><h3>Client ID</h3><p>%s</p>`,
		"Last changed 2026-11-30": `<dl><dt>Password<dd>%s</dl>`,
		"2026-12-01":              `<table><tr><th>User<th>Password<tr><td>ann<td>%s</table>`,
		"required":                `<p>Password: %s</p>`,
		"at least 12 characters":  `<p>Your password is %s long.</p>`,
		"1234567":                 `<dl><dt>Input tokens<dd>%s</dl>`,
		"48213377":                `<p>Confirmation code: %s</p>`,
		"c1b2c3d4":                `<p>Rotate the token for staging - %s</p>`,
		"GPIO13":                  `<p>The default pin for the status LED is %s</p>`,
		"ALTER USER postgres":     `<p>Set a password for the database: <code>%s</code></p>`,
		"available":               `<p>The password for the guest network is %s.</p>`,
		"12-character":            `<p>Passwords for new accounts are %s strings</p>`,
		"Office365":               `<p>Change your password - %s help</p>`,
		"minimum twelve letters":  `<p>Password: %s</p>`,
		"INC0012399":              `<table><tr><th>Subject<th>Ticket<tr><td>Lost password<td>%s</table>`,
		"4000056655665556":        `<p>Your order number is %s.</p>`,
		"SPRING2026":              `<p>Your code is %s</p>`,
		"bob2025":                 `<p>Password for user: %s</p>`,
		"INC0012345":              `<p>The password for the printer has expired. Ticket: %s</p>`,
		"ask your administrator":  `<p>Password: %s</p>`,
		"ERC-20":                  `<p>Token: %s</p>`,
		`os.environ["TOKEN"]`:     `<pre>token = %s</pre>`,
		"${DB_PASSWORD}":          `<pre>password=%s</pre>`,
		"client_id=shop2026":      "<pre>response_type=token\n%s</pre>",
		"print":                   `<h3>Recovery codes</h3><ul><li>%s<li>share<li>reset<li>close</ul>`,
		"d1b2c3d4e5":              `<p><code title="Fix the refresh token">%s</code></p>`,
		"app5512739912cd":         `<div style=display:flex><div><p>Client ID<p>Client secret</div><div><p>%s<p>none</div></div>`,
		"SKU12345678":             `<table><tr><th>Product<th>Key<tr><td>Tea<td>%s</table>`,
		"1250000":                 `<div><div>%s</div><small>Tokens</small></div>`,
		"INC0012777":              `<div><div>%s</div><div>Lost password</div></div>`,
		"*Passcode":               `<label title=*Passcode>%s</label>`,
		"user2026name":            `<label>Password <input type=password></label><p>%s</p>`,
	}
	var page string
	for text, shape := range shapes {
		page += "<section><h2>Part</h2>" + fmt.Sprintf(shape, text) + "</section>"
	}
	tool := harness.New(t)
	tool.Open(page)
	for _, args := range [][]string{{"read", "--all"}, {"snapshot"}, {"get", "text"}} {
		said := tool.Exec(args...).Stdout
		for text := range shapes {
			assert.Contains(t, said, text)
		}
	}
}

func TestASecretThatWeEnteredIsKnownOnLaterPages(t *testing.T) {
	const secret = "QZ-jay 77&J"
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		later := tool.Page(`<main>` + markers + `<p>Welcome! We have <b>QZ-jay</b> 77&amp;J on file. <a href="/x?v=QZ-jay+77%26J">More</a></main>
			<script>document.title = 'Hello QZ-jay 77&J'</script>`)
		tool.Open(`<input type=password><a href="` + later + `" onclick=sessionStorage.clear()>Next</a>`)
		tool.Stdin(secret).OK("secret", "input", "--secret-stdin", "--origin", tool.Origin)
		said := tool.OK("click", "text=Next").All()
		assertNoneShows(t, append(readAll(tool), said), telltales)
		file := tool.Serve("", "We have "+secret+"\nRecovery codes\n7fQa9-c21d4\n", "Content-Type", "text/plain")
		assert.Equal(t, "We have [REDACTED]\nRecovery codes\n[REDACTED]\n", tool.OK("read", "--from", file).Text("text"))
		tool.OK("reload")
		assert.Contains(t, tool.OK("read").Text("text"), "We have [REDACTED] on file")
		assert.NotContains(t, tool.Stored()+fmt.Sprint(tool.JS("JSON.stringify(sessionStorage)")), "jay")
		assert.NotContains(t, tool.OK("storage").All(), "safariAgent")
	})
}

func TestADialogDoesNotGiveAwayALabelledSecret(t *testing.T) {
	tool := harness.New(t)
	tool.NeedSelectedTab()
	tool.Open(`<button onclick="alert('Your new password is ' + 'Ww7xQlm33')">Reset</button>`)
	tool.Run("click", "button")
	assert.Equal(t, "Your new password is [REDACTED]", tool.OK("dialog", "status").Text("text"))
	tool.OK("dialog", "dismiss")
}

func TestAPictureHidesSecretTextAndOtherOriginsPaymentFrames(t *testing.T) {
	tool := harness.New(t)
	tool.NeedSelectedTab()
	picture := func(html string) []byte {
		tool.Open(`<style>body { font: 16px monospace } iframe { height: 40px }</style>` + html)
		path := filepath.Join(t.TempDir(), "page.png")
		tool.OK("screenshot", path)
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return data
	}
	frame := func(attributes, path, text string) string {
		return `<iframe ` + attributes + ` src="` + harness.OtherSite(tool.Serve(path+text, harness.Head+text)) + `"></iframe>`
	}
	page := func(card, key, place string) string {
		return `<p style=zoom:1.5>Paid with ` + card + ` today<dl><dt>Client secret<dd>` + key + `</dl><p>Map</p>` + frame(`title=Map`, "/m", place) +
			frame(`allow=payment`, "/a", key) + frame(`title="Sign in"`, "/b", key) + frame("", "/oauth/", key) +
			`<div id=card-element>` + frame("", "/c", key) + `</div><p>Card number</p>` + frame("", "/d", key)
	}
	first := picture(page("4012 8888 8888 1881", "a1b2c3d4e5f6", "Oslo"))
	assert.True(t, bytes.Equal(first, picture(page("5555 5555 5555 4444", "z9y8x7w6v5u4", "Oslo"))), "a secret shows")
	assert.False(t, bytes.Equal(first, picture(page("4012 8888 8888 1881", "a1b2c3d4e5f6", "Bern"))), "an ordinary frame is hidden")
}
