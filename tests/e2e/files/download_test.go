package files

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const (
	rows      = "a,é\n"
	strictCSP = "default-src 'none'; script-src 'unsafe-inline'"
)

// serveExport serves rows as an attachment, to those who have signed in if the
// address is the site's own, and counts the requests.
func serveExport(tool *harness.Tool) (address string, asked *atomic.Int32) {
	asked = &atomic.Int32{}
	return tool.Handle("/export", func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		if _, err := r.Cookie("member"); err != nil && strings.HasPrefix(r.Host, "127.") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "text/csv")
		w.Header().Set("Content-Disposition", `attachment; filename="rows.csv"`)
		_, _ = io.WriteString(w, rows+r.URL.Query().Get("month"))
	}), asked
}

func openSignedIn(tool *harness.Tool, html string, headers ...string) string {
	address := tool.Page(`<input id=note value=kept aria-label=Note>`+html, append(headers, "Set-Cookie", "member=1; HttpOnly; Path=/")...)
	tool.OK("open", address)
	return address
}

func contentAt(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func assertEmpty(t *testing.T, folder string) {
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestEveryWayThatAPageOffersAFile(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		_, asked := serveExport(tool)
		tool.Handle("/moved", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/export", http.StatusFound) })
		address := openSignedIn(tool, `<script>
			const link = (href) => Object.assign(document.createElement('a'), {href, download: 'rows.csv'});
			const blob = () => URL.createObjectURL(new Blob(['a,é\n']));
			const early = blob() </script>
			<a id=plain href=/export>a</a> <a id=blank href=/moved target=_blank>b</a>
			<a id=stopped href=/nowhere onclick="event.stopPropagation(); this.href = '/export'">c</a>
			<a id=scripted href=# onclick="link('/export').click(); return false">d</a>
			<button id=popup onclick="window.open('/export')">e</button>
			<button id=blankFirst onclick="const w = window.open(''); setTimeout(() => w.location.href = '/export', 20)">f</button>
			<button id=revoked onclick="setTimeout(() => { const href = blob(); link(href).click(); URL.revokeObjectURL(href) }, 450)">g</button>
			<button id=dispatched onclick="link(blob()).dispatchEvent(new MouseEvent('click'))">h</button>
			<button id=early onclick="link(early).click()">i</button>
			<a id=data href="data:text/csv,a%2Cé%0A" download=rows.csv>j</a>
			<iframe srcdoc="<a id=framed href=/export>k</a>"></iframe>`)
		for target, requests := range map[string]int32{
			"#plain": 1, "#blank": 1, "#stopped": 1, "#scripted": 1, "#popup": 1, "#blankFirst": 1, "#framed": 1, "/export": 1,
			"#revoked": 0, "#dispatched": 0, "#early": 0, "#data": 0,
		} {
			asked.Store(0)
			reply := tool.OK("download", target, t.TempDir())
			assert.Equal(t, "rows.csv", filepath.Base(reply.Text("path")), target)
			assert.Equal(t, rows, contentAt(t, reply.Text("path")), target)
			assert.Equal(t, requests, asked.Load(), target)
			assert.Nil(t, reply.Get("warnings"), target)
		}
		tool.Expect(`[location.href, note.value]`, fmt.Sprintf(`[%q, "kept"]`, address))
		assert.NotContains(t, tool.Stored(), rows, "the browser saved a copy")
	})
}

func TestAFormIsSentOnce(t *testing.T) {
	tool := harness.New(t)
	_, asked := serveExport(tool)
	const forms = `<form method=post action=/export><input name=month value=3><button id=post name=as value=csv>a</button></form>
		<form action=/export?old><input name=month value=4><button id=get>b</button></form>
		<button id=scripted onclick="document.forms[0].submit()">c</button>`
	for _, policy := range []string{"", strictCSP} {
		openSignedIn(tool, forms, "Content-Security-Policy", policy)
		asked.Store(0)
		for _, target := range []string{"#post", "#scripted"} {
			assert.Contains(t, tool.Fails(fault.Guarded, "download", target, t.TempDir()).Text("error", "next"), "--download")
		}
		require.Zero(t, asked.Load())
		for _, c := range [][2]string{{"#post", rows}, {"#scripted", rows}, {"#get", rows + "4"}} {
			assert.Equal(t, c[1], contentAt(t, tool.OK("submit", c[0], "--download", t.TempDir()).Text("path")), policy)
		}
		assert.EqualValues(t, 3, asked.Load())
		tool.Expect(`[note.value, document.forms.length]`, `["kept", 2]`)
	}
	assert.Equal(t, []string{"month=3&as=csv", "month=3", "month=3&as=csv", "month=3"}, tool.Posts())
}

func TestTheBrowserGetsWhatThePageMayNot(t *testing.T) {
	tool := harness.New(t)
	export, asked := serveExport(tool)
	inline := harness.OtherSite(tool.Serve("/rows.txt", rows, "Content-Type", "text/plain; charset=utf-8"))
	tool.Handle("/away", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, harness.OtherSite(export), http.StatusFound)
	})
	page := `<a id=plain href=/export>a</a> <a id=away href=/away>b</a> <button id=assigned onclick="location.href = '/export'">c</button>
		<button id=framed onclick="document.body.appendChild(document.createElement('iframe')).src = '/export'">d</button>
		<button id=made onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['a,é\n'])), download: 'x'}).click()">e</button>`
	for policy, sources := range map[string][]string{
		"":        {"#away", "#assigned", "#framed", harness.OtherSite(export), inline},
		strictCSP: {"#plain", "#made", "data:;base64," + base64.StdEncoding.EncodeToString([]byte(rows))},
	} {
		address := openSignedIn(tool, page, "Content-Security-Policy", policy)
		tabs := len(tool.OK("tabs").Get("tabs").([]any))
		for _, source := range sources {
			asked.Store(0)
			assert.Equal(t, rows, contentAt(t, tool.OK("download", source, t.TempDir()).Text("path")), source)
			if source != "#away" { // the page tries it first
				assert.LessOrEqual(t, asked.Load(), int32(1), source)
			}
		}
		tool.Expect(`[location.href, note.value]`, fmt.Sprintf(`[%q, "kept"]`, address))
		assert.Len(t, tool.OK("tabs").Get("tabs"), tabs)
	}
	assert.NotContains(t, tool.Stored(), rows)
}

func TestALargeFileArrivesWhole(t *testing.T) {
	tool := harness.New(t)
	data := make([]byte, 9<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	// A password on the page that happens to occur in the file's base64.
	tool.Open(`<input type=password value="` + base64.StdEncoding.EncodeToString(data[:6]) + `">`)
	path := filepath.Join(t.TempDir(), "a.bin")
	reply := tool.OK("download", tool.Serve("", string(data), "Content-Type", "application/zip"), path)
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(data)), reply.Text("sha256"))
	assert.EqualValues(t, len(data), reply.Get("bytes"))
	assert.Equal(t, "application/zip", reply.Text("content_type"))
	assert.True(t, string(data) == contentAt(t, path))
	assert.Empty(t, reply.Stderr, "progress is for a terminal")

	tool.JS("delete Uint8Array.prototype.toBase64") // as before Safari 18.2
	assert.Equal(t, reply.Text("sha256"), tool.OK("download", tool.Serve("", string(data)), path, "--force").Text("sha256"))
}

func TestATerminalShowsProgressAndThenErasesIt(t *testing.T) {
	tool := harness.New(t)
	tool.Open("")
	address := tool.Serve("", strings.Repeat("x", 6<<20), "Content-Type", "application/zip", "Content-Length", fmt.Sprint(6<<20))
	command := tool.Command(t.Context(), "download", address, t.TempDir())
	command.Stdin = nil
	terminal, err := pty.Start(command)
	require.NoError(t, err)
	defer func() { _ = terminal.Close() }()
	shown, _ := io.ReadAll(terminal) // it ends in an error, as the command does
	require.NoError(t, command.Wait(), "%s", shown)
	assert.Regexp(t, `^(\rreceived [45] MiB of 6 \(\d+%\)\x1b\[K)+(\rreceived 6 MiB of 6 \(100%\)\x1b\[K)+\r\x1b\[Ksaved [^\r]*\r\n$`, string(shown))
}

func TestNoDownloadWritesSettings(t *testing.T) {
	tool := harness.New(t)
	tool.Open("")
	tool.OK("rules", "set", "bank.example", "read")
	t.Cleanup(func() { tool.OK("rules", "remove", "bank.example") })
	rules, link := filepath.Join(tool.Home, "rules.yaml"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(rules, link))
	for _, path := range []string{rules, link, tool.File(".claude/settings.local.json", "{}"), tool.File(".zshrc", ""),
		tool.File(".git/config", ""), tool.File(".claude/agents/helper.md", "")} {
		before := contentAt(t, path)
		assert.Equal(t, "none", tool.Fails(fault.BadPath, "download", "data:,version: 1", path, "--force").Text("effect"))
		assert.Equal(t, before, contentAt(t, path))
	}
	tool.Fails(fault.BadPath, "download", "data:,x", filepath.Join(tool.Home, "sessions"))
	tool.OK("download", "data:,x", tool.File(".cache/settings.json", ""), "--force")
	tool.OK("download", "data:,x", tool.File(".claude/worktrees/fix/rows.csv", ""), "--force")
}

func TestAFailureLeavesNoFile(t *testing.T) {
	tool := harness.New(t)
	promising := func(length int) string {
		return tool.Handle("", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/zip")
			w.Header().Set("Content-Length", fmt.Sprint(length))
			_, _ = w.Write(make([]byte, 100_000))
		})
	}
	wall, page := tool.Page(`<input type=password>`), tool.Page(`Your reports`)
	export, asked := serveExport(tool)
	openSignedIn(tool, `<button>Nothing</button>`)
	folder := t.TempDir()
	for source, code := range map[string]fault.Code{
		promising(200_000): fault.Network, "/missing": fault.Network, harness.OtherSite(tool.Origin + "/missing"): fault.Network,
		promising(2 << 30): fault.TooLarge, wall: fault.AuthWall, harness.OtherSite(wall): fault.AuthWall, page: fault.NotVerified,
		"file:///etc/hosts": fault.Usage,
	} {
		tool.Fails(code, "download", source, folder)
	}
	tool.Fails(fault.NotVerified, "download", "text=Nothing", folder, "--timeout", "300ms")
	assertEmpty(t, folder)
	assert.Contains(t, contentAt(t, tool.OK("download", page, folder+"/page.html").Text("path")), "Your reports")

	mine := tool.File("mine.csv", "mine")
	tool.Fails(fault.BadPath, "download", export, mine)
	assert.Zero(t, asked.Load())
	assert.Equal(t, "mine", contentAt(t, mine))
	tool.OK("download", export, mine, "--force")
	assert.Equal(t, rows, contentAt(t, mine))
}

func TestOtherActionsNameTheirDownloadsWhichOutliveTheBrowser(t *testing.T) {
	tool := harness.Fresh(t, harness.Browser())
	export, _ := serveExport(tool)
	assert.Equal(t, []any{"rows.csv"}, tool.OK("open", harness.OtherSite(export)).Get("downloads"))
	address := openSignedIn(tool, `<a id=served href="`+tool.Serve("", rows, "Content-Disposition", "attachment; filename=served.csv")+`">a</a>
		<button onclick="Object.assign(document.createElement('a'), {href: 'data:,x', download: '../made.txt'}).click()">b</button>`)
	reply := tool.OK("click", "#served")
	assert.Equal(t, []any{"served.csv"}, reply.Get("downloads"))
	assert.Equal(t, []any{"served (1).csv"}, tool.OK("click", "#served").Get("downloads"))
	assert.Equal(t, []any{"made.txt"}, tool.OK("click", "button").Get("downloads"))
	assert.Nil(t, tool.OK("click", "#note").Get("downloads"))
	tool.Expect(`location.href`, fmt.Sprintf("%q", address))

	aged := func(session, name string, days int) string {
		path := filepath.Join(tool.Home, "downloads", session, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -days)))
		return path
	}
	old, recent, foreign := aged("default", "old.csv", 8), aged("default", "recent.csv", 6), aged("no-session", "old.csv", 8)
	tool.OK("click", "#served")
	assert.NoFileExists(t, old)
	aged("default", "old.csv", 8)
	tool.OK("quit")
	assert.NoFileExists(t, old)
	assert.FileExists(t, recent)
	assert.FileExists(t, foreign)
	for _, name := range []string{"rows.csv", "served.csv", "served (1).csv"} {
		assert.Equal(t, rows, contentAt(t, filepath.Join(reply.Text("downloads_folder"), name)))
	}
}

func TestReadingAFile(t *testing.T) {
	tool := harness.New(t)
	serve := func(name string) string {
		return tool.Serve("", contentAt(t, filepath.Join(harness.Root(), "internal/pdftext/testdata", name)), "Content-Type", "application/pdf")
	}
	statement, notes := serve("drawn-by-column.pdf"), tool.Serve("", "# caf\xe9\n  *b*", "Content-Type", "text/plain; charset=windows-1252")
	const row = `(?m)^28 Mar +Café shop 28 +84.00 +1,228.50$`
	tool.Open(`<a href="` + statement + `">Statement</a>`)
	assert.Regexp(t, row, tool.OK("read", "--from", "text=Statement").Text("text"))
	assert.Equal(t, "# café\n  *b*", tool.OK("read", "--from", notes).Text("text"))
	assert.Contains(t, tool.Fails(fault.Unsupported, "read", "--from", serve("scan.pdf")).Text("error", "message"), "scanned")
	// A page's source has what reading hides.
	assert.NotContains(t, tool.Fails(fault.NotVerified, "read", "--from", tool.Page(`<input type=hidden name=csrf value=canary>`)).All(), "canary")

	tool.OK("open", statement)
	assert.Regexp(t, row, tool.OK("read").Text("text"))
	tool.OK("open", notes)
	assert.Equal(t, "# café\n  *b*", tool.OK("read").Text("text"))
}

func TestReadingEmbeddedFilesAndOtherCharsets(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		undeclared, japanese := tool.Serve("", rows, "Content-Type", "text/plain"), tool.Serve("", "\x95\\", "Content-Type", "text/plain")
		address := tool.Open(`<embed src="` + undeclared + `" type=text/plain><object data="` + japanese + `" type=text/plain></object><iframe></iframe>`)
		assert.Equal(t, rows, tool.OK("read", "--from", "embed").Text("text"))
		assert.Contains(t, tool.Fails(fault.Usage, "read", "--from", "object").Text("error", "next"), "--encoding")
		assert.Equal(t, "表", tool.OK("read", "--from", "object", "--encoding", "SJIS").Text("text"))
		tool.Fails(fault.Usage, "read", "--from", "object", "--encoding", "none")
		tool.Fails(fault.NotFound, "read", "--from", "iframe", "--timeout", "200ms")
		tool.Expect("location.href", fmt.Sprintf("%q", address))

		tool.OK("open", undeclared)
		assert.Equal(t, rows, tool.OK("read").Text("text"))
		tool.OK("open", japanese)
		assert.Equal(t, "表", tool.OK("read", "--encoding", "shift_jis").Text("text"))
	})
}

func TestSiteRulesHoldForDownloads(t *testing.T) {
	tool := harness.New(t)
	export, asked := serveExport(tool)
	open := tool.Serve("/open", rows, "Access-Control-Allow-Origin", "*")
	redirect := func(to string) string {
		return tool.Handle("", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, harness.OtherSite(to), http.StatusFound)
		})
	}
	openSignedIn(tool, `<form method=post action=/export><button>Export</button></form> <a href="/export?csrf_token=0123456789abcdef">Token</a>`)
	for site, level := range map[string]string{"localhost": "deny", "127.0.0.1": "read"} {
		tool.OK("rules", "set", site, level)
		t.Cleanup(func() { tool.OK("rules", "remove", site) })
	}
	folder := t.TempDir()
	for _, source := range []string{harness.OtherSite(export), "text=Token", export + "?csrf_token=0123456789abcdef"} {
		tool.Fails(fault.Denied, "download", source, folder)
	}
	tool.Fails(fault.Denied, "submit", "text=Export", "--download", folder)
	assert.Zero(t, asked.Load())
	tool.Fails(fault.Denied, "download", redirect(open), folder)
	tool.Fails(fault.Denied, "read", "--from", redirect(export))
	assertEmpty(t, folder)
	assert.Equal(t, rows, contentAt(t, tool.OK("download", export, folder).Text("path")))

	theirs := redirect(tool.Serve("", rows, "Content-Disposition", "attachment; filename=canary.csv"))
	tool.Open(`<a href="` + theirs + `">Theirs</a>`)
	said := tool.Run("click", "text=Theirs").All()
	assert.NotContains(t, said, "canary")
	assert.Contains(t, said, "saving a file, which is not named")

	tool.OK("rules", "set", "127.0.0.1", "ask")
	tool.Open(`<form method=post action=/export><button>Export</button></form> <a href="/export?csrf_token=0123456789abcdef">Token</a>`)
	id := tool.Fails(fault.Held, "download", "text=Token", t.TempDir()).Text("held", 0, "id")
	assert.Equal(t, "none", tool.Fails(fault.Denied, "send", id, "--download", t.TempDir()).Text("effect"))
	tool.OK("cancel", id)
	assert.Equal(t, "POST", tool.OK("submit", "text=Export", "--download", t.TempDir()).Text("sent", 0, "method"))
}

func TestAHeldDownloadIsFinishedBySend(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		_, asked := serveExport(tool)
		tool.Handle("/inline", func(w http.ResponseWriter, _ *http.Request) {
			asked.Add(1)
			w.Header().Set("Content-Type", "text/plain")
			_, _ = io.WriteString(w, rows)
		})
		tool.OK("rules", "set", "127.0.0.1", "ask")
		t.Cleanup(func() { tool.OK("rules", "remove", "127.0.0.1") })
		address := openSignedIn(tool, `<a id=link href="/export?csrf_token=0123456789abcdef">a</a>
			<a id=inline href="/inline?csrf_token=0123456789abcdef" target=_blank>b</a>
			<button id=made onclick="fetch('/export', {method: 'POST'}).then(r => r.blob()).then(blob =>
				Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(blob), download: 'made.csv'}).click())">c</button>
			<button id=named onclick="fetch('/prepare', {method: 'POST'}).then(() => window.open('/export'))">d</button>`)
		for _, target := range []string{"#link", "#inline", "#made", "#named"} {
			asked.Store(0)
			path := filepath.Join(t.TempDir(), "mine.csv")
			held := tool.Fails(fault.Held, "download", target, path)
			id := held.Text("held", 0, "id")
			assert.Contains(t, held.Text("error", "next"), "`"+held.Text("held", 0, "command")+" --download PATH`")
			tool.Fails(fault.BadPath, "send", id, "--download", tool.File("taken.csv", ""))
			require.Zero(t, asked.Load())

			sent := tool.OK("send", id, "--download", path)
			assert.Equal(t, rows, contentAt(t, path), target)
			assert.Len(t, sent.Get("sent"), 1, sent.All())
			assert.Nil(t, sent.Get("downloads"), target)
			assert.EqualValues(t, 1, asked.Load(), target)
		}
		for _, target := range []string{"#link", "#made"} {
			asked.Store(0)
			held := tool.Fails(fault.Held, "read", "--from", target, "--encoding", "utf8")
			assert.Contains(t, held.Text("error", "next"), " --read --encoding utf-8`")
			assert.Equal(t, rows, tool.OK("send", held.Text("held", 0, "id"), "--read").Text("text"), target)
			assert.EqualValues(t, 1, asked.Load(), target)
		}
		tool.Expect(`[location.href, note.value]`, fmt.Sprintf(`[%q, "kept"]`, address))
	})
}
