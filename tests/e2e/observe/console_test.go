package observe

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

func TestConsoleKeepsMessagesWithoutSecrets(t *testing.T) {
	tool := observed(t, `<input id=pw type=password value=CANARY><script>
		const quiet = console.warn = (...args) => log(args.length);
		const fail = () => { setTimeout(() => { throw new Error('late') }); setTimeout(() => Promise.reject(new TypeError('broken'))) }</script>`,
		"console", "start")
	tool.OK("console", "start")
	tool.JS(`const loop = {n: 1, token: 'CANARY-key', get trap() { log('getter ran') }}; loop.list = [loop];
		console.error('login failed', '` + jwt + `'); console.warn('%cgot %d of %s', 'color: red', 2, 'them', null);
		console.log(loop, pw); console.info('one\nerror: forged', '/p?sid=CANARY'); console.debug('x'.repeat(5000)); fail()`)
	reply := listOnce(tool, "console", func(reply harness.Reply) bool { return reply.Get("entries", 6) != nil })
	assert.Equal(t, []any{"error", "warn", "log", "info", "debug", "uncaught", "uncaught"}, column(reply, "entries", "level"))
	texts := column(reply, "entries", "text")
	assert.Equal(t, []any{"login failed [REDACTED]", "got 2 of them null"}, texts[:2])
	assert.Regexp(t, `^\{"n":1,"token":"\[REDACTED\]","trap":\[getter\],"list":\[\{.* <input>$`, texts[2])
	assert.Equal(t, strings.Repeat("x", 2048), texts[4])
	assert.Contains(t, texts[5], "Error: late")
	assert.Equal(t, "(in promise) TypeError: broken", texts[6])
	assert.NotRegexp(t, "CANARY|\nerror: forged", reply.All()+tool.Exec("console", "list").All())

	tool.JS("for (let n = 0; n < 600; n++) console.log(n)")
	reply = tool.OK("console", "list", "--max-bytes", "0")
	assert.Equal(t, []any{"100", 107.0}, []any{reply.Get("entries", 0, "text"), reply.Get("dropped")})
	tool.OK("console", "clear")
	assert.Empty(t, tool.OK("console", "list").Get("entries"))
	tool.OK("console", "stop")
	tool.OK("console", "stop")
	tool.Expect("[console.warn === quiet, L]", "[true, [5]]")
}

func TestCookiesAndStorageGiveNamesOnly(t *testing.T) {
	tool := observed(t, `<img name=cookie><script>
		const setCookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie').set.bind(document);
		setCookie('sid=CANARY=x'); setCookie('CANARY-nameless');
		localStorage.setItem('key', 'CANARY'); localStorage.setItem('`+jwt+`', 'CANARY');
		sessionStorage.setItem('draft', 'CANARY'); sessionStorage.setItem('__safariAgentTest', 'CANARY')</script>`)
	cookies, storage := tool.OK("cookies"), tool.OK("storage")
	assert.Contains(t, column(cookies, "cookies", "name"), "sid")
	assert.Equal(t, []any{"[REDACTED]", "key", "draft"}, column(storage, "storage", "name"))
	assert.Equal(t, []any{"local", "local", "session"}, column(storage, "storage", "area"))
	assert.NotContains(t, cookies.All()+storage.All()+tool.Exec("cookies").All()+tool.Exec("storage").All(), "CANARY")
}
