package rules_test

import (
	"image/color"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/internal/rules"
	"safari/tests/internal/harness"
)

// canary is in the denied site's address, title and text. That site is also all red.
const canary = "Balance9120"

// serveBank returns the denied site's front page, an address here that redirects to it, and its count of visits.
func serveBank(tool *harness.Tool) (front, redirect string, visits *atomic.Int64) {
	visits = &atomic.Int64{}
	account := harness.OtherSite(tool.Handle("/"+canary, func(w http.ResponseWriter, _ *http.Request) {
		visits.Add(1)
		_, _ = w.Write([]byte("<title>" + canary + "</title><body bgcolor=red><button id=Fetch>" + canary + "</button><script>localStorage." + canary + " = 1</script>"))
	}))
	redirect = tool.Handle("/bank", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, account, http.StatusFound) })
	return harness.OtherSite(redirect), redirect, visits
}

func showsRed(t *testing.T, path string) bool {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	require.NoError(t, err)
	for y := 0; y < picture.Bounds().Dy(); y += 8 {
		for x := 0; x < picture.Bounds().Dx(); x += 8 {
			if harness.Primary(picture.At(x, y)) == (color.RGBA{R: 255, A: 255}) {
				return true
			}
		}
	}
	return false
}

func TestADeniedSiteLeaksNothing(t *testing.T) {
	tool := harness.New(t)
	front, redirect, visits := serveBank(tool)
	picture := filepath.Join(t.TempDir(), "a.png")
	tool.Open(`<iframe src=` + redirect + `></iframe>`)
	tool.OK("screenshot", picture)
	require.True(t, showsRed(t, picture))
	setRules(t, tool, "sites:\n  "+other+": deny")
	tool.OK("screenshot", picture)
	assert.False(t, showsRed(t, picture))

	visits.Store(0)
	tool.Open(`<a id=Link href=` + front + `>Link</a><a id=Redirect href=` + redirect + `>Redirect</a>` + button("Popup", "window.open('"+front+"')"))
	var said strings.Builder
	refused := func(commands ...[]string) {
		for i, reply := range steps(tool, commands...) {
			assert.Equal(t, "denied", code(reply), "%s: %s", commands[i], reply.Stdout)
			said.WriteString(reply.Stdout)
		}
	}
	refused(click("Link"), click("Popup"), []string{"open", front}, []string{"open", strings.Replace(front, other, "LOCALHOST.", 1)})
	assert.Zero(t, visits.Load())

	refused(click("Redirect"), []string{"snapshot"}, []string{"get", "url"}, []string{"get", "url", "--origin", tool.Origin}, []string{"storage"},
		[]string{"screenshot", picture}, []string{"dialog", "status"}, []string{"reload"}, click("Fetch"), []string{"open", redirect})
	tabs := tool.OK("tabs")
	assert.Contains(t, tabs.All(), `"denied":true`)
	said.WriteString(tabs.All() + tool.Exec("tabs").All() + tool.Fails(fault.Denied, "eval", "document.title").All() + tool.OK("log").All() + tool.Stored())
	assert.NotContains(t, said.String(), canary)

	tool.Open("<p>Elsewhere")
	assert.NotContains(t, tool.OK("tabs").All(), "denied")
}

func TestTheDefaultFoldersRulesHoldWhateverSafariHomeSays(t *testing.T) {
	user := t.TempDir()
	tool := harness.Fresh(t, harness.Browser()).Setenv("HOME="+user, "XDG_DATA_HOME=")
	person := tool.Setenv("SAFARI_HOME=")
	person.OK("rules", "set", other, "deny")
	assert.Contains(t, tool.OK("rules", "set", other, "allow").All(), "stricter")
	tool.Fails(fault.Denied, "open", harness.OtherSite(tool.Origin))
	assert.Regexp(t, `localhost \[default\] open: refused`, person.Exec("log", "--since", "1d", "--site", other).Stdout)
	assert.Empty(t, person.OK("log", "--site", here).Get("entries"))

	require.NoError(t, os.WriteFile(person.OK("rules").Text("path"), []byte("\nsites: deny"), 0o600))
	for _, args := range [][]string{{"open", tool.Origin}, {"tabs"}, {"rules", "set", here, "ask"}} {
		assert.Contains(t, tool.Fails(fault.Denied, args...).Text("error", "message"), "line 2")
	}
	tool.OK("quit")
}

func TestABrokenRulesFileStopsATabThatIsAlreadyOpen(t *testing.T) {
	tool := harness.New(t)
	tool.Open(button("Go", "log(1)"))
	setRules(t, tool, "sites: [")
	tool.Fails(fault.Denied, "snapshot")
	tool.Fails(fault.Denied, click("Go")...)
	require.NoError(t, os.Remove(rules.Path(tool.Home)))
	tool.Expect("L", "[]")
}

func TestTheLogHoldsNoTypedText(t *testing.T) {
	tool := harness.New(t)
	newRecord(tool)
	under(t, tool, "ask")
	tool.Open("<input aria-label=Memo id=m>" + button("Pay", "fetch('/w?memo=' + m.value, {method: 'POST', body: m.value})"))
	tool.OK("fill", "#m", "PrivateWords")
	tool.OK("send", tool.Fails(fault.Held, "click", tool.Ref(`button "Pay"`)).Text("held", 0, "id"))
	assert.Regexp(t, `fill textbox "Memo" \(#m\): done\n.* snapshot http\S+: done\n.* click button "Pay" \(#Pay\): held for approval\n  held POST \S+/w\n.* send \S+: done\n  sent POST \S+/w \(status 201\)\n$`,
		tool.Exec("log", "--max-bytes", "0").Stdout)
	assert.NotContains(t, tool.Stored(), "PrivateWords")
}

func TestTheLogNamesADownloadedFile(t *testing.T) {
	tool := harness.New(t)
	under(t, tool, "read")
	tool.Open(`<a href="` + tool.Serve("/march.csv", "a,b\n", "Content-Type", "text/csv") + `?for=PrivateWords">Statement</a>`)
	tool.OK("download", "text=Statement", t.TempDir())
	assert.Regexp(t, `download link "Statement" http\S+/march.csv: done\n  saved \S+/march.csv\n$`, tool.Exec("log").Stdout)
}

func TestTheLogShowsNothingThatADeniedSiteSaid(t *testing.T) {
	tool := harness.New(t)
	newRecord(tool)
	under(t, tool, "ask")
	tool.OK("open", tool.Serve("/"+canary, harness.Head+button(canary, "fetch('/w?action="+canary+"', {method: 'POST'})")))
	tool.OK("submit", "button")
	assert.Regexp(t, `"`+canary+`": POST \S+/w\?action=`+canary+` \(status 201\)\n$`, tool.Exec("log", "--writes").Stdout)
	under(t, tool, "deny")
	said := tool.Exec("log").Stdout + tool.OK("log").All() + tool.Exec("log", "--writes").Stdout
	assert.Contains(t, said, "submit")
	assert.NotContains(t, said, canary)
}
