package redact

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/assets"
)

// table has each case as its input and, unless that stays as it is, its output.
type table struct{ Text, Body, Cut [][]string }

func readTable(t testing.TB) table {
	data, err := os.ReadFile("testdata/cases.json")
	require.NoError(t, err)
	var cases table
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases.Text)
	require.NotEmpty(t, cases.Body)
	require.NotEmpty(t, cases.Cut)
	return cases
}

// rules is one implementation of the redactor.
type rules struct {
	text func(string) string
	body func(string, bool) string
}

func eachImplementation(t *testing.T, test func(*testing.T, rules)) {
	t.Run("Go", func(t *testing.T) { test(t, rules{Text, Body}) })
	t.Run("page script", func(t *testing.T) {
		source, err := os.ReadFile("../../assets/src/secrets/redact.js")
		require.NoError(t, err)
		engine := goja.New()
		script := strings.NewReplacer("\nexport ", "\n", `import shapes from "./shapes.json";`, "const shapes = "+string(assets.SecretShapes)+";").Replace(string(source))
		_, err = engine.RunString(script)
		require.NoError(t, err)
		var page rules
		require.NoError(t, engine.ExportTo(engine.Get("redactText"), &page.text))
		require.NoError(t, engine.ExportTo(engine.Get("redactBody"), &page.body))
		test(t, page)
	})
}

func TestCases(t *testing.T) {
	cases := readTable(t)
	eachImplementation(t, func(t *testing.T, r rules) {
		check := func(cases [][]string, redact func(string) string) {
			for _, c := range cases {
				want := c[len(c)-1]
				assert.Equal(t, want, redact(c[0]))
				assert.Equal(t, want, redact(want), "a second pass")
				assert.Equal(t, want, Text(want), "the pipeline's pass")
			}
		}
		check(cases.Text, r.text)
		check(cases.Body, func(text string) string { return r.body(text, false) })
		check(cases.Cut, func(text string) string { return r.body(text, true) })
	})
}

func TestEveryShapeInTheTableIsKnownToBoth(t *testing.T) {
	eachImplementation(t, func(t *testing.T, r rules) {
		for prefix, tail := range shapes().KeyPrefixes {
			key := prefix + strings.Repeat("Q", tail)
			assert.Equal(t, "a "+Marker, r.text("a "+key), key)
			assert.Equal(t, key[:len(key)-1], r.text(key[:len(key)-1]))
		}
		for _, name := range slices.Concat(shapes().SecretNames, shapes().SecretEndings, []string{"_wpnonce", "_ajax_nonce", "form_key", "csrfKey"}) {
			assert.Equal(t, "/a?"+name+"="+Marker, r.text("/a?"+name+"=0f3a"))
		}
	})
}

func TestFinds(t *testing.T) {
	for _, c := range readTable(t).Text {
		assert.Equal(t, len(c) == 2, Finds(c[0]), c[0])
	}
}

func TestCleanTextAllocatesNothing(t *testing.T) {
	for _, c := range readTable(t).Text {
		assert.Zero(t, testing.AllocsPerRun(3, func() { Text(c[len(c)-1]) }), c[0])
	}
}

func TestClip(t *testing.T) {
	assert.Equal(t, "é🔒", Clip("é🔒x", 2))
	assert.Equal(t, "a=", Clip("a="+Marker, 11))
	assert.Equal(t, "a="+Marker, Clip("a="+Marker+"b", 12))
	assert.Equal(t, "[RE", Clip("[REST]", 3))
}

// Each of these would take hours, and so pass the test's deadline, if a rule
// read the rest of the text again from every repeat.
func TestRepeatsAreReadOnce(t *testing.T) {
	for _, piece := range []string{
		"eyJ", "sk-", "?a", "&token=", "://a:", "Bearer ", "bearer+", "a.", "a[", "a]", "a[b]", "=a", `\`, `"token":[`, "%25", "AKIA-", "-----BEGIN ",
		"%22key%22%3A%22", "name=", "name=token ", "form-data; name=key ", "<token>", "authorization:", "key ", "?key={a", "a[redacted]", "4242 ", "4",
	} {
		text := strings.Repeat(piece, 2<<20/len(piece))
		assert.NotEmpty(t, Text(text))
		assert.NotEmpty(t, Body(text, false))
	}
}

func BenchmarkText(b *testing.B) {
	text := strings.Repeat("- link \"The bearer of good news, since 2019\" [ref=e12] https://example.com/news?page=2&sort=new\n", 100_000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Text(text)
	}
}
