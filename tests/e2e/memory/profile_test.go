package memory

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/internal/memory"
	"safari/tests/internal/harness"
)

func TestADraftIsProposedSavedAndOfferedOnce(t *testing.T) {
	tool := newTool(t)
	// No other test has a profile for this name, so the session has not been offered one.
	address := harness.OtherSite(tool.Serve("/t/5", harness.Head+`<input id=q aria-label=Search><button>New "ticket"</button>
		<button>More</button><button>More</button><button>`+token+`</button>`))
	tool.OK("open", address)
	draft := tool.OK("map", "draft").Text("text")
	assert.Contains(t, draft, "- /t/:id [verified")
	assert.Contains(t, draft, "- more-button: has no unique selector [hypothesis]")
	selectors := regexp.MustCompile(`sel: (.*)`).FindAllStringSubmatch(draft, -1)
	require.Len(t, selectors, 2)
	for _, selector := range selectors {
		assert.EqualValues(t, 1, tool.OK("get", "count", selector[1]).Get("value"), selector[1])
	}
	tool.Fails(fault.NoProfile, "map", "show")

	tool.Stdin(draft).OK("map", "save", "LOCALHOST")
	assert.Equal(t, draft, tool.OK("map", "show").Text("text"))
	assert.Equal(t, draft, tool.OK("open", address).Text("profile"))
	assert.Nil(t, tool.OK("open", address).Get("profile"))
}

func TestARefusedSaveChangesNothing(t *testing.T) {
	tool := harness.Fresh(t, "webkit") // which never starts
	const text = "---\nsite: Bücher.example\nupdated: 2026-12-01\n---\n"
	path := tool.Stdin(text).OK("map", "save", "https://BÜCHER.example:8443/x").Text("path")
	assert.Equal(t, filepath.Join(tool.Home, "sites", "xn--bcher-kva.example@8443.md"), path)

	secret := tool.Stdin(text+"- the key is "+token).Fails(fault.Sensitive, "map", "save", "bücher.example")
	assert.Contains(t, secret.All(), "line 5")
	assert.NotContains(t, secret.All()+tool.Stored(), token)
	tool.Stdin(text+strings.Repeat("x", memory.MaxProfileBytes)).Fails(fault.TooLarge, "map", "save", "bücher.example")
	tool.Fails(fault.Usage, "map", "save", "bücher.example")
	assert.Equal(t, text, readFile(t, path))
	assert.Equal(t, "2026-12-01", tool.OK("map", "list").Text("profiles", 0, "updated"))
	tool.Fails(fault.NoTab, "map", "show")
}

const devicePage = `<h1>Printer</h1><table><tr><td>Toner<td><button class=%s onclick="log('toner')">Order</button>
	<tr><td>Paper<td><button class=%s onclick="log('paper')">Order</button></table>`

// The files in testdata/v1 were written by the first release, and never change.
func TestFilesOfFormat1StillWork(t *testing.T) {
	tool := newTool(t)
	require.NoError(t, os.CopyFS(tool.Home, os.DirFS("testdata/v1")))
	visit(tool, "/devices/9", strings.ReplaceAll(devicePage, "%s", "renamed"))

	assert.EqualValues(t, 1, tool.OK("stats", "report", "--verb", "do").Get("rescued"))
	assert.Equal(t, "rescued", tool.OK("do", "list").Text("entries", 0, "self_heal_history", 0, "event"))
	assert.Equal(t, "match", tool.OK("map", "check", "/devices/:id").Text("status"))
	assert.Nil(t, tool.OK("map", "index").Get("warnings"))
	assert.Zero(t, click(tool, "order paper").Exit)
	assert.Equal(t, "Printer", tool.OK("recipe", "run", "order", "Toner").Text("value"))
	tool.Expect("L", `["paper", "toner"]`)
}

func TestFilesOfANewerFormatAreLeftAlone(t *testing.T) {
	tool := newTool(t)
	visit(tool, "/devices/9", strings.ReplaceAll(devicePage, "%s", "a"))
	newer := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS("testdata/v1"), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(tool.Home, name)
		if err != nil || entry.IsDir() {
			return os.MkdirAll(path, 0o700)
		}
		newer[path] = regexp.MustCompile(`(version"?: ?)1`).ReplaceAllString(readFile(t, filepath.Join("testdata/v1", name)), "${1}3")
		return os.WriteFile(path, []byte(newer[path]), 0o600)
	}))
	tool.Stdin(shop).Fails(fault.NewerFormat, "map", "save", "127.0.0.1")
	for _, command := range []string{"map show", "map index", "map capture /devices/:id", "recipe run order Toner", "do list", "stats report"} {
		tool.Fails(fault.NewerFormat, strings.Fields(command)...)
	}
	tool.Fails(fault.NewerFormat, "do", "record", "--intent", "order paper", "--selector", "h1")
	assert.Equal(t, 33, click(tool, "order paper").Exit)
	tool.Expect("L", "[]")
	for path, text := range newer {
		now := readFile(t, path)
		if filepath.Ext(path) == ".jsonl" { // each line of the log has its own format, and more are added
			now = now[:len(text)]
		}
		assert.Equal(t, text, now)
	}
}
