package download

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"safari/internal/browser"
	"safari/internal/fault"
)

func TestName(t *testing.T) {
	for _, c := range []struct{ disposition, suggested, address, kind, want string }{
		{`attachment; filename="March.csv"`, "link.csv", "https://a.test/x.csv", "", "March.csv"},
		{`attachment; filename="a.pdf"; filename*=UTF-8''M%C3%A4rz.pdf`, "", "", "", "März.pdf"},
		{`attachment; filename="MÃ¤rz.pdf"`, "", "", "", "März.pdf"},
		{"attachment; filename=\"\u0095\\.csv\"", "", "", "", "表.csv"},
		{"attachment; filename=\ufffd\ufffd.csv", "", "", "", "__.csv"},
		{"attachment; filename=\ufffd\ufffd.csv", "表.csv", "", "", "表.csv"},
		{`attachment; filename=My statement (1).pdf`, "", "", "", "My statement (1).pdf"},
		{`attachment; filename="../../.zshrc"`, "", "", "", "zshrc"},
		{`attachment; filename="..%2F..%2Fup.txt"`, "", "", "", "up.txt"},
		{"", "rows", "", "text/csv; charset=utf-8", "rows.csv"},
		{"", "-rf\u202egnp.exe", "", "", "rfgnp.exe"},
		{"attachment", "", "https://a.test/files/Q1%20report.pdf?x=1", "", "Q1 report.pdf"},
		{"", "..", "https://a.test/", "application/pdf", "download.pdf"},
	} {
		assert.Equal(t, c.want, Name(decodeHeader(c.disposition, "Shift_JIS"), c.suggested, c.address, c.kind), "%+v", c)
	}
}

func TestAnyNameIsMadeSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"..", "/", `\`, ".", "\x00", "\xff", strings.Repeat("é", 90)})))
		name := Name("", strings.Join(parts.Draw(t, "parts"), ""), "", "")
		assert.Regexp(t, `^[^./\\\x00 -][^/\\\x00]*$`, name)
		assert.True(t, utf8.ValidString(name) && len(name) <= maxNameBytes, "%q", name)
	})
}

func namesIn(t *testing.T, folder string) (names []string) {
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestNoFileIsLostOrLeftHalfWritten(t *testing.T) {
	t.Setenv("SAFARI_HOME", t.TempDir())
	folder, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "kept")
	path := filepath.Join(folder, "a.csv")
	to, err := To(path, false)
	require.NoError(t, err)

	cut := fault.New(fault.Network, "cut")
	_, err = to.Save("", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(cut)))
	assert.Equal(t, cut, err)
	assert.Empty(t, namesIn(t, folder))

	_, err = to.Save("", readerFunc(func([]byte) (int, error) {
		require.NoError(t, os.WriteFile(path, []byte("made meanwhile"), 0o600))
		return 0, io.EOF
	}))
	assert.True(t, fault.Is(err, fault.BadPath), "%v", err)
	kept, _ := os.ReadFile(path)
	assert.Equal(t, "made meanwhile", string(kept))
	_, err = To(path, false)
	assert.True(t, fault.Is(err, fault.BadPath), "%v", err)

	to, err = To(folder, true)
	require.NoError(t, err)
	saved, err := to.Save("a.csv", strings.NewReader("abc"))
	require.NoError(t, err)
	assert.Equal(t, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", saved.SHA256)
	assert.Equal(t, []string{"a.csv"}, namesIn(t, folder))

	require.NoError(t, os.WriteFile(elsewhere, nil, 0o600))
	require.NoError(t, os.Symlink(elsewhere, filepath.Join(folder, "link")))
	for _, name := range []string{"link", "id_rsa"} {
		_, err = to.Save(name, strings.NewReader("theirs"))
		assert.True(t, fault.Is(err, fault.BadPath), "%s: %v", name, err)
	}
	_, err = To(folder+"/missing/", false)
	assert.True(t, fault.Is(err, fault.CannotWrite), "%v", err)
}

func TestNoFileGoesWhereItWouldBeRunOrObeyed(t *testing.T) {
	root := t.TempDir()
	t.Setenv("SAFARI_HOME", t.TempDir())
	save := func(path string, siteNamesIt bool) error {
		folder, name := filepath.Split(filepath.Join(root, path))
		require.NoError(t, os.MkdirAll(folder, 0o700))
		to, err := To(map[bool]string{true: folder, false: folder + name}[siteNamesIt], true)
		if err == nil {
			_, err = to.Save(name, strings.NewReader("x"))
		}
		return err
	}
	require.NoError(t, errors.Join(os.Mkdir(root+"/.husky", 0o700), os.Symlink(root+"/.husky", root+"/innocent")))
	for _, siteNamesIt := range []bool{false, true} {
		for _, path := range strings.Fields(`repo.git/config hooks/pre-receive venv/bin/activate lefthook-local.yaml AGENTS.local.md .husky/x innocent/x hooks/pre-push .VSCode/tasks.json CLAUDE.md docs/Agents.md a.code-workspace GNUmakefile x.pth vite.config.mjs setup.py site-packages/a.py
			Library/LaunchAgents/a.plist .github/workflows/a.yml .codex/config.toml .cursor/rules/a.pdf .some-tool/settings.json .local/bin/ls
			.claude/worktrees/fix/CLAUDE.md .claude/worktrees/fix/.claude/settings.json .git/worktrees/fix/config`) {
			assert.True(t, fault.Is(save(path, siteNamesIt), fault.BadPath), path)
			assert.NoFileExists(t, filepath.Join(root, path))
		}
		for _, path := range strings.Fields(`README.md tasks.json hooks/use.js Library/a.pdf .github/logo.png .some-tool/a.csv .tmp4Xa/a.json .codex/worktrees/1/a.md`) {
			assert.NoError(t, save(path, siteNamesIt), path)
		}
	}
	t.Chdir(root + "/.some-tool")
	assert.NoError(t, save(".some-tool/notes.txt", false))
}

func TestOnlyThePartOfADeadCommandIsSwept(t *testing.T) {
	home, folder := t.TempDir(), t.TempDir()
	t.Setenv("SAFARI_HOME", home)
	live, remove, err := createPart(folder)
	require.NoError(t, err)
	// A note without its lock is what a killed command leaves.
	const dead = partPrefix + "X" + partSuffix
	require.NoError(t, errors.Join(os.WriteFile(filepath.Join(home, "parts", dead), []byte(folder), 0o600), os.WriteFile(filepath.Join(folder, dead), nil, 0o600)))
	SweepParts()
	assert.Equal(t, []string{filepath.Base(live.Name())}, namesIn(t, folder))
	remove()
	assert.Empty(t, namesIn(t, folder))
	assert.Empty(t, namesIn(t, filepath.Join(home, "parts")))
}

func TestWhatShowsAFileToBeOurs(t *testing.T) {
	own, fromPage := claim{address: "https://a.test/M%C3%A4rz#page=2"}, claim{page: "https://a.test/bills"}
	_, tag, _ := strings.Cut(own.tagged(), "#")
	for _, c := range []struct {
		claim         claim
		url, referrer string
		want          bool
	}{
		{own, "https://a.test/März", "", true}, {own, "https://files.test/1#" + tag, "", true}, {own, "https://a.test/", "", true},
		{own, "", "", false}, {own, "https://files.test/1", "", false}, {own, "https://a.test/April", "", false}, {own, "https://a.test/", "https://a.test/", false},
		{fromPage, "https://files.test/1", "https://a.test/", true}, {fromPage, "blob:https://a.test/1", "", true},
		{fromPage, "https://a.test/1", "https://a.test/bills?page=2", true}, {fromPage, "https://a.test/1", "https://a.test/payslips", false},
		{fromPage, "", "", false}, {fromPage, "https://a.test/April", "", false}, {fromPage, "https://a.test/April", "https://mail.test/", false},
	} {
		assert.Equal(t, c.want, c.claim.covers(Arrival{Finished: true, Source: browser.FileSource{URL: c.url, Referrer: c.referrer}}), "%+v", c)
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestArrivalsKnowEachBrowsersUnfinishedFiles(t *testing.T) {
	folder, since := t.TempDir(), time.Now().Add(-time.Second)
	for name, content := range map[string]string{
		"done.csv": "abc", ".DS_Store": "", "chrome.zip.crdownload": "a", "gtk.zip": "", "gtk.zip.wkdownload": "ab", "safari.zip.download/safari.zip": "abcd",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	arrivals, err := Arrivals(browser.DownloadFolder{Path: folder, List: os.ReadDir}, since)
	require.NoError(t, err)
	assert.Equal(t, []Arrival{{Name: "chrome.zip", Bytes: 1}, {Name: "done.csv", Bytes: 3, Finished: true}, {Name: "gtk.zip", Bytes: 2}, {Name: "safari.zip", Bytes: 4}}, arrivals)
	arrivals, err = Arrivals(browser.DownloadFolder{Path: folder, List: os.ReadDir}, time.Now().Add(time.Second))
	require.NoError(t, err)
	assert.Empty(t, arrivals)
}

func TestContent(t *testing.T) {
	assert.True(t, IsPage("text/html", []byte("\ufeff\n<!doctype html>")))
	assert.False(t, IsPage("text/html", []byte("a,b\n")))
	assert.True(t, AsksToSignIn("https://a.test/x", []byte(`<INPUT TYPE=Password>`)))
	assert.True(t, AsksToSignIn("https://a.test/users/sign_in", nil))
	assert.False(t, AsksToSignIn("https://a.test/authors/lesson", []byte("type=password")))

	for kind, data := range map[string]string{
		"text/csv": "\xef\xbb\xbfcafé\r\n", "text/plain": "café\n", "text/csv; charset=gbk": "caf\xa8\xa6\n", "": "\xff\xfec\x00a\x00f\x00\xe9\x00\n\x00",
	} {
		text, err := Text([]byte(data), kind, "")
		require.NoError(t, err, kind)
		assert.Equal(t, "café\n", text, kind)
	}
	_, err := Text([]byte(strings.Repeat("a", 2000)+"caf\xe9"), "text/plain", "")
	assert.Contains(t, fault.From(err).Next, "--encoding")
	text, err := Text([]byte("caf\xe9"), "text/plain; charset=utf-8", "windows-1252")
	require.NoError(t, err)
	assert.Equal(t, "café", text)
	_, err = Text([]byte("PK\x03\x04\x00\x00"), "text/plain", "")
	assert.ErrorContains(t, err, "application/zip")
}

func TestALocalPathIsNoSource(t *testing.T) {
	folder := t.TempDir()
	for _, path := range []string{folder + "/mistyped.pdf", "/" + folder + "/a.pdf", "/etc/hosts", "~/a.pdf", "./a.pdf", "file://" + folder} {
		assert.ErrorContains(t, new(Source).Set(path), "on this machine", path)
	}
	for _, source := range []string{"/", "/home", "/media/invoices/1.pdf", "/export?month=3", "//a.test/etc/hosts", "text=./a"} {
		assert.NoError(t, new(Source).Set(source), source)
	}
}
