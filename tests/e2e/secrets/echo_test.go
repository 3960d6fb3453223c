// Package secrets checks that no reading action shows a secret, however a page repeats it.
package secrets

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// telltales are letters of the secrets that nothing else on a page or in a reply has.
const telltales = "QZJ"

func randomSecret(random *rand.Rand) string {
	awkward := strings.Split(`& < > " ' \ % %41 + # ? / | * _ $1 [ ) é 密 🔑 &amp; - . `+"`", " ")
	awkward = append(awkward, " ", "  ")
	var secret strings.Builder
	for range 4 + random.IntN(4) {
		if random.IntN(3) > 0 {
			secret.WriteString(awkward[random.IntN(len(awkward))])
		}
		fmt.Fprintf(&secret, "%c%c%d", telltales[random.IntN(3)], telltales[random.IntN(3)], random.IntN(10))
	}
	return secret.String()
}

// echoes are the ways in which a page repeats a secret, as HTML.
func echoes(random *rand.Rand, secret string) []string {
	escaped := html.EscapeString(secret)
	split := func(before, after string) (out string) {
		for rest := []rune(secret); len(rest) > 0; {
			size := min(1+random.IntN(4), len(rest))
			out, rest = out+before+html.EscapeString(string(rest[:size]))+after, rest[size:]
		}
		return out
	}
	asJSON, _ := json.Marshal(map[string]string{"draft": secret})
	return []string{
		"<p>You typed " + escaped + ".</p>",
		"<h2>" + escaped + "</h2>",
		"<pre>" + escaped + "</pre>",
		"<button>Copy " + escaped + "</button>",
		"<button>" + strings.Repeat("w", 149) + escaped + "</button>",
		`<img alt="` + escaped + `" src="data:," width=9 height=9>`,
		`<input aria-label=Copy value="` + escaped + `">`,
		`<select aria-label=Pick><option>` + escaped + `</select>`,
		`<p data-x="` + escaped + `">x</p>`,
		`<p data-x="` + html.EscapeString(string(asJSON)) + `">x</p>`,
		`<a href="/a?draft=` + url.QueryEscape(secret) + `">link</a>`,
		`<a href="/a?to=` + url.QueryEscape("/b?draft="+url.QueryEscape(secret)) + `">link</a>`,
		`<a href="/a?draft=` + escaped + `">link</a>`,
		"<p>" + split("<b>", "</b>") + "</p>",
		"<p>" + split("", " ") + "</p>",
		"<p>" + split("<span style='display:inline-block'>", "</span>") + "</p>",
		"<div>" + split("<div>", "</div>") + "</div>",
		"<ul>" + split("<li>", "</li>") + "</ul>",
		"<table><tr>" + split("<td>", "</td>") + "</table>",
		"<table><tr><td>a<td>" + split("<i>", "</i>") + "</table>",
	}
}

var readings = [][]string{
	{"snapshot"}, {"snapshot", "-i"}, {"snapshot", "-s", "main"}, {"find", "Marker"}, {"find", "0"}, {"read"}, {"read", "--all", "--format", "text"},
	{"read", "--outline"}, {"get", "text"}, {"get", "html"}, {"get", "title"}, {"get", "url"}, {"links"}, {"meta"}, {"tabs"},
	{"query", "a, button, input, img, [data-x]", "--attr", "href", "--attr", "data-x", "--attr", "alt"},
	{"table", "#t"}, {"table", "#t", "--csv"}, {"form", "discover"}, {"map", "draft"}, {"click", "button"},
}

// readAll returns what each reading action prints, as text and as JSON.
func readAll(tool *harness.Tool) []string {
	steps, _ := json.Marshal(readings)
	batch := []string{"batch", "--keep-going", "--max-bytes", "0", "--timeout", "1ms"}
	text := tool.Stdin(string(steps)).Exec(batch...).All()
	require.GreaterOrEqual(tool.T, strings.Count(text, "Marker"), 6, text)
	return strings.Split(text+tool.Stdin(string(steps)).Run(batch...).All(), "\n")
}

func assertNoneShows(t *testing.T, lines []string, letters string) {
	t.Helper()
	for _, line := range lines {
		if at := strings.IndexAny(line, letters); at >= 0 {
			assert.Fail(t, "a part of a secret is shown", line[max(at-150, 0):min(at+60, len(line))])
			return
		}
	}
}

func TestNoReadingShowsAnEchoedSecret(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		for seed := range uint64(seeds) {
			if tool.Hidden {
				seed += seeds
			}
			random := rand.New(rand.NewPCG(seed, 0))
			var parts []string
			var secret string
			for range 6 {
				secret = randomSecret(random)
				parts = append(parts, `<input type=password aria-label=Password value="`+html.EscapeString(secret)+`">`)
				parts = append(parts, slices.DeleteFunc(echoes(random, secret), func(string) bool { return random.IntN(2) == 0 })...)
			}
			random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
			literal, _ := json.Marshal(secret)
			t.Logf("seed %d", seed)
			tool.Open(`<main><p>Marker 0</p><button>One</button><button>Two</button>` + strings.Join(parts, "<p>and</p>") +
				`<table id=t><tr><td>Marker<td>` + html.EscapeString(secret) + `</table></main>` +
				`<script>document.title = ` + string(literal) + `; history.replaceState(0, "", "?draft=" + document.querySelector("#t td + td").textContent)</script>`)
			assertNoneShows(t, readAll(tool), telltales)
		}
	})
}

const seeds = 2
