package rules

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
)

func folderWith(t *testing.T, text string) string {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(Path(folder), []byte(text), 0o600))
	return folder
}

func load(t *testing.T, folders ...string) *Rules {
	rules, err := Load(folders...)
	require.NoError(t, err)
	return rules
}

func TestEverySpellingOfAHostMeetsItsRule(t *testing.T) {
	rules := load(t, folderWith(t, "sites:\n  bank.example: deny\n  help.bank.example: read\n  127.0.0.1: deny\n  Bücher.example: ask\n  '[::1]': deny\n"))
	for want, addresses := range map[Level][]string{
		Deny: {
			"https://bank.example", "https://BANK.example./x", "http://a.b.bank.example:8443", "https://ｂａｎｋ。example", "https://%62ank.example",
			"https://shop.example@bank.example", `https://bank.example\@shop.example`, "blob:https://bank.example/1", "https://ba\tnk.example",
			"http://0x7f.1", "http://2130706433", "http://0177.0.0.1.", "http://[::ffff:127.0.0.1]", "http://[0:0::1]:80",
		},
		Read:  {"https://help.bank.example", "https://en.help.bank.example"},
		Ask:   {"https://xn--bcher-kva.example", "https://BÜCHER.example"},
		Allow: {"https://notbank.example", "https://bank.example.org", "https://bank.example@shop.example", "https://shop.example/bank.example"},
	} {
		for _, address := range addresses {
			assert.Equal(t, want, rules.For(address).Level, address)
		}
	}
}

func TestADefaultOfDenyLeavesOnlyTheBrowsersOwnPages(t *testing.T) {
	rules := load(t, folderWith(t, "default: deny"))
	for address, want := range map[string]Level{"about:blank": Allow, "chrome-error://chromewebdata/": Allow, "file:///a": Deny, "https://a.example": Deny} {
		assert.Equal(t, want, rules.For(address).Level, address)
	}
}

func TestASiteIsItsRegistrableDomain(t *testing.T) {
	for host, want := range map[string]string{"www.bank.co.uk": "bank.co.uk", "a.github.io": "a.github.io", "127.0.0.1": "127.0.0.1", "localhost": "localhost"} {
		assert.Equal(t, want, SiteOf(host))
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"\ufeff# mine\r\nSites:\r\n\r\n  https://Bank.example/login?a=b: Read\r\n",
		"---\nsites: {'*.bank.example': {Level: read, pass: post /find}}\n---\n",
		"default: &strict read\nsites:\n  bank.example:443: *strict\n",
		"\xff\xfed\x00e\x00f\x00a\x00u\x00l\x00t\x00:\x00 \x00r\x00e\x00a\x00d\x00",
	} {
		assert.Equal(t, Read, load(t, folderWith(t, text)).For("https://www.bank.example").Level, text)
	}
	for _, text := range []string{"", "# nothing yet\n", "sites:\n"} {
		assert.Empty(t, load(t, folderWith(t, text)).Stamp())
	}
}

func TestAFileThatCannotBeUnderstoodNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"sites:\n  a.example: raed":                         `line 2: "raed"`,
		"sites:\n  a.example:":                              "line 2",
		"sites:\n  a.example:deny":                          "line 2",
		"sites:\n\ta.example: deny":                         "line 2",
		"sites:\na.example: deny":                           `line 2: "a.example"`,
		"sites:\n  - a.example: deny":                       "line 2",
		"sites:\n  a.example, b.example: deny":              "line 2",
		"sites:\n  a.example: deny\n  A.example.: allow":    "line 3: a.example already has a rule, in line 2",
		"sites: {a.example: deny}\nsites: {}":               "line 2",
		"default: deny\n---\ndefault: allow":                "line 3",
		"sites:\n  a.example: {pass: [POST /a]}":            "line 2: a.example has no level",
		"sites:\n  a.example: {level: read, pass: [/find]}": `line 2: "/find"`,
		"sites:\n  https//a.example: deny":                  "line 2",
		"sites:\n  192.168.1.0/24: deny":                    "line 2",
		"approver: me":                                      `line 1: "me"`,
		strings.Repeat("#", MaxFileBytes+1):                 "limit",
	} {
		_, err := Load(folderWith(t, text))
		require.True(t, fault.Is(err, fault.Denied), "%.80q: %v", text, err)
		assert.ErrorContains(t, err, want)
	}
	_, err := Load(folderWith(t, "colour: red\nversion: 2"))
	assert.True(t, fault.Is(err, fault.NewerFormat))

	folder := t.TempDir()
	require.NoError(t, os.Symlink(filepath.Join(folder, "gone"), Path(folder)))
	_, err = Load(folder)
	assert.True(t, fault.Is(err, fault.Denied))
}

func TestTheStricterFileWins(t *testing.T) {
	persons := folderWith(t, "approver: person\nsites:\n  bank.example: {level: read, pass: [POST /find]}\n  shop.example: ask")
	agents := folderWith(t, "approver: host\nsites:\n  www.bank.example: allow\n  pay.bank.example: {level: ask, pass: [POST /pay, POST /find]}\n  shop.example: deny")
	for _, rules := range []*Rules{load(t, persons, agents), load(t, agents, persons)} {
		assert.Equal(t, Person, rules.Approver)
		assert.Equal(t, Deny, rules.ForHost("shop.example").Level)
		for _, host := range []string{"www.bank.example", "pay.bank.example"} {
			assert.Equal(t, Rule{"bank.example", Read, []Pass{"POST /find"}}, rules.ForHost(host))
		}
	}
}

func TestEditsKeepCommentsAndLinks(t *testing.T) {
	kept := folderWith(t, "# mine\nsites:\n  HTTPS://Bank.example/: deny # savings\n  old.example: ask\n")
	folder := t.TempDir()
	require.NoError(t, os.Symlink(Path(kept), Path(folder)))
	before := load(t, folder).Stamp()
	require.NoError(t, Set(t.Context(), folder, Rule{"bank.example", Read, []Pass{"POST /find"}}))
	require.NoError(t, Set(t.Context(), folder, Rule{Site: "[::1]", Level: Ask}))
	require.NoError(t, Set(t.Context(), folder, Rule{Site: Default, Level: Deny}))
	require.NoError(t, Remove(t.Context(), folder, "old.example"))
	require.NoError(t, SetApprover(t.Context(), folder, Person))
	assert.True(t, fault.Is(Remove(t.Context(), folder, "old.example"), fault.NotFound))

	rules := load(t, kept)
	assert.Equal(t, []Rule{{Site: "[::1]", Level: Ask}, {"bank.example", Read, []Pass{"POST /find"}}}, rules.Sites())
	assert.Equal(t, Deny, rules.ForHost("old.example").Level)
	assert.Equal(t, Person, rules.Approver)
	assert.NotEqual(t, before, rules.Stamp())
	text, _ := os.ReadFile(Path(kept))
	assert.Regexp(t, `(?s)# mine.*# savings.*version: 1`, string(text))
}

func TestEditsAtOnceLoseNothing(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() { assert.NoError(t, Set(t.Context(), folder, Rule{Site: "s" + strconv.Itoa(i), Level: Read})) })
	}
	all.Wait()
	assert.Len(t, load(t, folder).Sites(), 8)
}

func TestPasses(t *testing.T) {
	for text, want := range map[string]Pass{
		"post  /a/../größe": "POST /gr%C3%B6%C3%9Fe", "POST https://API.example:8/q?op=find#x": "POST api.example/q?op=find", "WS localhost/": "WS localhost/",
		"/find": "", "POST find": "", "POST api/find": "", "POST /a /b": "", "P0ST /a": "",
	} {
		got, err := ParsePass(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == "", err != nil, text)
	}
	// The page's gate is tested by the same table.
	data, err := os.ReadFile("testdata/passes.json")
	require.NoError(t, err)
	var table struct {
		Passes    []Pass
		Addresses map[string]Pass
	}
	require.NoError(t, json.Unmarshal(data, &table))
	rule := Rule{Level: Read, Pass: table.Passes}
	for address, want := range table.Addresses {
		got, stops := rule.StopsLoad("https://a.example" + address)
		assert.Equal(t, want, got, address)
		assert.Equal(t, want != "", stops, address)
	}
}

func TestWithLoginsTheDefaultIsAskUnlessAFileGivesOne(t *testing.T) {
	for want, texts := range map[Level][][]string{
		Ask:   {{}, {"sites: {shop.example: allow}"}, {"sites: {shop.example: allow}", "approver: host"}},
		Allow: {{"default: allow"}, {"sites: {bank.example: read}", "default: allow"}},
		Read:  {{"default: read", "default: allow"}},
	} {
		for _, files := range texts {
			var folders []string
			for _, text := range files {
				folders = append(folders, folderWith(t, text))
			}
			rules := load(t, folders...).WithLogins()
			assert.Equal(t, want, rules.ForHost("other.example").Level, files)
			if want == Ask && len(files) > 0 {
				assert.Equal(t, Allow, rules.ForHost("shop.example").Level, files)
			}
		}
	}
}
