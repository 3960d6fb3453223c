// Package rules_test checks site rules from outside. The server's record is the judge.
package rules_test

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/websocket"

	"safari/internal/rules"
	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	here, other = "127.0.0.1", "localhost"
	pollPause   = 5 * time.Millisecond
)

// setRules writes the rules file for the rest of the test.
func setRules(t *testing.T, tool *harness.Tool, text string) {
	require.NoError(t, os.MkdirAll(tool.Home, 0o700))
	require.NoError(t, os.WriteFile(rules.Path(tool.Home), []byte(text), 0o600))
	t.Cleanup(func() { resetRules(t, tool) })
}

// resetRules leaves the shared data folder with no site under a rule, none that was visited under one, and no log.
func resetRules(t *testing.T, tool *harness.Tool) {
	harness.AllowByDefault(t, tool.Home)
	for _, name := range []string{"visits.json", "log.jsonl"} {
		_ = os.Remove(filepath.Join(tool.Home, name))
	}
}

func under(t *testing.T, tool *harness.Tool, level string) {
	setRules(t, tool, "sites:\n  "+here+": "+level)
}

// write is what reached the server.
type write struct {
	method, way, body string
	at                time.Time
}

// record keeps every request to /w?way=NAME, and every message to /socket.
type record struct {
	mutex  sync.Mutex
	writes []write
}

func newRecord(tool *harness.Tool) *record {
	r := &record{}
	tool.Handle("/w", r.keep)
	tool.Handle("/socket", websocket.Handler(func(socket *websocket.Conn) {
		for message := ""; websocket.Message.Receive(socket, &message) == nil; {
			r.add(write{"WS", "Socket", message, time.Now()})
		}
	}).ServeHTTP)
	return r
}

func (r *record) keep(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	r.add(write{request.Method, request.URL.Query().Get("way"), string(body), time.Now()})
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.WriteHeader(http.StatusCreated)
	_, _ = io.WriteString(w, "Receipt")
}

func (r *record) add(w write) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.writes = append(r.writes, w)
}

func (r *record) all() []write {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.writes)
}

func (r *record) ways() (ways []string) {
	for _, w := range r.all() {
		ways = append(ways, w.way)
	}
	return ways
}

// await waits for writes that get no answer in the page.
func (r *record) await(t *testing.T, count int) []write {
	t.Helper()
	require.Eventually(t, func() bool { return len(r.all()) >= count }, harness.Patience, pollPause)
	return r.all()
}

func button(name, script string) string {
	return fmt.Sprintf(`<button type=button id=%s onclick="%s">%[1]s</button>`, name, html.EscapeString(script))
}

// steps runs ordinary commands in one batch, and returns each one's reply.
func steps(tool *harness.Tool, commands ...[]string) (replies []harness.Reply) {
	tool.T.Helper()
	text, _ := json.Marshal(commands)
	batch := tool.Stdin(string(text)).Run("batch", "--keep-going")
	results, _ := batch.Get("results").([]any)
	require.Len(tool.T, results, len(commands), batch.All())
	for _, result := range results {
		printed, _ := json.Marshal(result)
		replies = append(replies, harness.Reply{Stdout: string(printed), Fields: result.(map[string]any)})
	}
	return replies
}

func click(name string) []string { return []string{"click", "#" + name} }

func code(reply harness.Reply) string { return reply.Text("error", "code") }

// A way is one way for a page to send `amount=500`. Its script has the address in `to`, and
// that body in `text`. Where it can, it alters the data once it has handed it over.
type way struct {
	name, script string
	// unheld ways are stopped under `ask`, since they cannot wait.
	unheld bool
}

var ways = []way{
	{name: "Fetch", script: "const body = new URLSearchParams(text), options = {method: 'put', body}; fetch(to, options); body.set('amount', 9); options.body = 9"},
	{name: "Bytes", script: "const body = new TextEncoder().encode(text); fetch(to, {method: 'POST', body}); body.fill(57)"},
	{name: "Blob", script: "fetch(to, {method: 'POST', body: new Blob([text])})"},
	{name: "Request", script: "fetch(new Request(to, {method: 'POST', body: text}).clone())"},
	{name: "Wrapped", script: "slowly(to, {method: 'POST', body: text})"},
	{name: "XHR", script: "const x = new XMLHttpRequest, body = new FormData; body.set('a', text); x.open('POST', to); x.send(body); body.set('a', 9)"},
	{name: "Beacon", script: "navigator.sendBeacon(to, text)"},
	{name: "Socket", script: "socket.send(text)"},
	{name: "Frame", script: "frames[0].fetch(to, {method: 'POST', body: text})"},
	{name: "NewFrame", script: "document.body.appendChild(document.createElement('iframe')).contentWindow.fetch(location.origin + to, {method: 'POST', body: text})"},
	{name: "Token", script: "fetch(to + '&csrf_token=7')"},
	{name: "Saved", script: "saved(to, {method: 'POST', body: text, referrerPolicy: 'origin'})", unheld: true},
	{name: "SavedRequest", script: "saved(new Request(to, {method: 'POST', body: text}), {signal: null})", unheld: true},
	{name: "Blocking", script: "const x = new XMLHttpRequest; x.open('POST', to, false); x.send(text)", unheld: true},
}

// waysHead saves fetch and then wraps it, as libraries do while a page loads.
const waysHead = `<iframe srcdoc=frame></iframe><script>
const saved = fetch.bind(window), socket = new WebSocket(location.origin.replace('http', 'ws') + '/socket');
socket.onopen = () => document.body.append('Connected');
window.fetch = (input, options) => options?.later ? Promise.resolve().then(() => saved(input, options)) : saved(input, options);
const slowly = (to, options) => fetch(to, {...options, later: true});
</script>`

func openWays(tool *harness.Tool) (clicks [][]string) {
	var page strings.Builder
	for _, w := range ways {
		page.WriteString(button(w.name, fmt.Sprintf("const to = '/w?way=%s', text = 'amount=500'; %s", w.name, w.script)))
		clicks = append(clicks, click(w.name))
	}
	tool.Open(waysHead + page.String())
	tool.OK("wait", "--text", "Connected")
	return clicks
}
