package mac

import (
	"archive/zip"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// openStatementLink has a link that leads, by a redirect, to a file on another origin.
func (m *mac) openStatementLink(beforeAnswer func()) {
	file := harness.OtherSite(m.Serve("", "a,b\n", "Content-Type", "text/csv", "Content-Disposition", "attachment; filename=March.csv"))
	m.Open(`<a href="` + m.Handle("", func(w http.ResponseWriter, r *http.Request) {
		beforeAnswer()
		http.Redirect(w, r, file, http.StatusFound)
	}) + `">Statement</a>`)
}

func TestSafariSavesWhatThePageMayNotFetch(t *testing.T) {
	m := newMac(t)
	folder := m.server.DownloadFolder()
	var usersOwn atomic.Bool
	m.openStatementLink(func() {
		if usersOwn.Load() {
			assert.NoError(t, os.WriteFile(filepath.Join(folder, "March.csv"), nil, 0o600))
		}
	})
	earlier := filepath.Join(folder, "earlier.txt")
	require.NoError(t, os.WriteFile(earlier, nil, 0o600))
	require.NoError(t, os.Chtimes(earlier, time.Time{}, time.Now().Add(-time.Minute)))
	tabs := m.tabs()

	saved, err := os.ReadFile(m.OK("download", "text=Statement", t.TempDir()).Text("path"))
	require.NoError(t, err)
	assert.Equal(t, "a,b\n", string(saved))
	assert.NoFileExists(t, filepath.Join(folder, "March.csv"))
	assert.FileExists(t, earlier)
	assert.Equal(t, tabs, m.tabs())

	// A file of the user's, of the very name, comes first.
	usersOwn.Store(true)
	assert.Equal(t, "a,b\n", m.OK("read", "--from", "text=Statement").Text("text"))
	assert.Equal(t, []string{"March.csv", "earlier.txt"}, m.downloads())

	m.set("where-from=none")
	assert.Contains(t, m.Fails(fault.Network, "download", "text=Statement", t.TempDir(), "--timeout", "6s").Text("error", "message"), "March-2.csv")
	assert.Equal(t, []string{"March-2.csv", "March.csv", "earlier.txt"}, m.downloads())
}

func (m *mac) downloads() (names []string) {
	entries, err := os.ReadDir(m.server.DownloadFolder())
	require.NoError(m.T, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestADownloadUnderWayIsWaitedForAsLongAsItGrows(t *testing.T) {
	m := newMac(t)
	const pieces, size = 28, 100_000
	slow := harness.OtherSite(m.Handle("", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=big.bin")
		for range pieces {
			_, _ = w.Write(make([]byte, size))
			time.Sleep(250 * time.Millisecond)
		}
	}))
	m.Open("")
	assert.EqualValues(t, pieces*size, m.OK("download", slow, t.TempDir(), "--timeout", "6s").Get("bytes"))
	assert.Empty(t, m.downloads())
}

func TestTheTabStaysWhileSafariAsksAboutADownload(t *testing.T) {
	m := newMac(t, "downloads=asks")
	m.openStatementLink(func() {})
	tabs := m.tabs()
	// The limit is also for opening a tab, which takes a busy machine seconds.
	assert.Contains(t, m.Fails(fault.Network, "download", "text=Statement", t.TempDir(), "--timeout", "10s").Text("error", "next"), "allow downloads")
	assert.Len(t, m.tabs(), len(tabs)+1)
	m.set("downloads=saved")
	m.eventually(func() bool { return slices.Equal(m.downloads(), []string{"March.csv"}) })
	m.OK("quit")
	assert.Empty(t, m.tabs())
}

func TestADownloadsFolderThatMacOSAsksAboutHangsNothing(t *testing.T) {
	m := newMac(t, "downloads-folder=prompt")
	m.openStatementLink(func() {})
	assert.Contains(t, m.Fails(fault.Permission, "download", "text=Statement", t.TempDir(), "--timeout", "6s").Text("error", "message"), "may be asking")
	m.set("downloads-folder=denied")
	assert.Contains(t, m.Fails(fault.Permission, "download", "text=Statement", t.TempDir()).Text("error", "next"), "Files and Folders")
}

func TestAnUnpackedArchiveIsNotTakenForTheFile(t *testing.T) {
	m := newMac(t, "archives=unpacked")
	m.Open("")
	for left, names := range map[string][]string{"year": {"a.csv", "b.csv"}, "only.csv": {"only.csv"}} {
		var data strings.Builder
		archive := zip.NewWriter(&data)
		for _, name := range names {
			_, err := archive.Create(name)
			require.NoError(t, err)
		}
		require.NoError(t, archive.Close())
		address := harness.OtherSite(m.Serve("", data.String(), "Content-Type", "application/zip", "Content-Disposition", "attachment; filename=year.zip"))
		path := filepath.Join(t.TempDir(), "year.zip")
		assert.Regexp(t, "unpacked.*"+left, m.Fails(fault.Unsupported, "download", address, path).Text("error", "message"))
		assert.Contains(t, m.downloads(), left)
		assert.NoFileExists(t, path)
	}
}

func TestAFileIsAskedForInTheWindowOfTheUsersTab(t *testing.T) {
	m := newMac(t)
	var profiles []string
	file := harness.OtherSite(m.Handle("", func(w http.ResponseWriter, _ *http.Request) {
		for _, window := range m.state().Windows {
			if len(window.Tabs) > 1 {
				profiles = append(profiles, window.Profile)
			}
		}
		w.Header().Set("Content-Disposition", "attachment; filename=a.csv")
		_, _ = w.Write([]byte("a,b"))
	}))
	m.userOpens(`<button onclick="location.href = '`+harness.OtherSite(m.Serve("", "c", "Content-Disposition", "attachment; filename=c.csv"))+`'">Go</button>`, "--profile", "Work")
	m.OK("tab", "use", "front")
	assert.Equal(t, "c.csv", filepath.Base(m.OK("download", "text=Go", t.TempDir()).Text("path")))
	m.userOpens("", "--profile", "Personal")
	m.OK("download", file, t.TempDir())
	assert.Equal(t, []string{"Work"}, profiles)
}

func TestWithTheNavigationAPIThePageFetchesWhatItGoesTo(t *testing.T) {
	m := newMac(t, "navigation-api=yes", "downloads=asks")
	m.Open(`<button onclick="location.href = '` + m.Serve("", "a,b\n", "Content-Disposition", "attachment; filename=March.csv") + `'">Export</button>`)
	assert.Equal(t, "March.csv", filepath.Base(m.OK("download", "text=Export", t.TempDir()).Text("path")))
	m.set("navigation-api=no")
	m.Open("")
	m.Expect("typeof navigation", `"undefined"`)
}

func TestATabCanBePicturedAfterItHasDownloaded(t *testing.T) {
	m := newMac(t)
	m.Open(`<a href="` + m.Serve("", "a,b\n", "Content-Type", "text/csv") + `" download=March.csv>Statement</a>`)
	m.OK("click", "text=Statement")
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(m.server.DownloadFolder(), "March.csv"))
		return err == nil
	}, harness.Patience, 20*time.Millisecond)
	assert.FileExists(t, m.OK("screenshot", filepath.Join(t.TempDir(), "page.png")).Text("path"))
}
