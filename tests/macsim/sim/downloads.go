package sim

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"howett.net/plist"

	"safari/internal/browser"
)

const (
	downloadStep = 40 * time.Millisecond
	// unfinished ends the name of a file that WebKitGTK is still writing.
	unfinished = ".wkdownload"
	whereFroms = "com.apple.metadata:kMDItemWhereFroms"
)

// download is a file on its way from WebKit's folder to the user's.
type download struct {
	from     *tab
	source   browser.FileSource
	path     string // in Downloads, once Safari has been allowed to save it
	finished bool
}

func (m *mac) webKitOptions() browser.Options {
	return browser.Options{Home: filepath.Join(m.folder, "webkit"), Session: "mac"}
}

// DownloadFolder is the user's Downloads.
func (s *Server) DownloadFolder() string { return s.mac.downloadFolder() }

func (m *mac) downloadFolder() string { return filepath.Join(m.folder, "Downloads") }

func (m *mac) resetDownloads() (err error) {
	m.downloads, m.sources = map[string]*download{}, map[string]browser.FileSource{}
	for _, folder := range []string{m.downloadFolder(), m.webKitOptions().DownloadFolder().Path} {
		err = errors.Join(err, os.RemoveAll(folder), os.MkdirAll(folder, 0o700))
	}
	return err
}

// saveDownloads does with WebKit's downloads what Safari does with its own, until ctx ends.
func (m *mac) saveDownloads(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(downloadStep) {
		m.mutex.Lock()
		folder := m.webKitOptions().DownloadFolder().Path
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if path := filepath.Join(folder, strings.TrimSuffix(entry.Name(), unfinished)); m.downloads[path] == nil {
				m.downloads[path] = m.newDownload()
				m.downloads[path].from.view.hasBar = true
			}
		}
		for path, d := range m.downloads {
			if m.advance(path, d) {
				delete(m.downloads, path)
			}
		}
		m.mutex.Unlock()
	}
}

// newDownload takes the tab that was last driven for its cause, as WebKitGTK does not tell.
func (m *mac) newDownload() *download {
	if t := m.lastLoaded; t != nil && t.asked != "" && (t.url == blankURL || t == m.driven && t.url != t.asked) {
		m.lastLoaded = nil
		return &download{from: t, source: browser.FileSource{URL: t.asked}}
	}
	t := cmp.Or(m.driven, &tab{})
	return &download{from: t, source: browser.FileSource{URL: t.url, Referrer: t.url}}
}

// advance takes a download one step on, and reports whether that was its last.
func (m *mac) advance(webKitPath string, d *download) (ended bool) {
	switch {
	case d.finished: // the attribute comes after the file (WebKit's FileSystemMac.mm)
		m.sources[d.path] = d.source
		return true
	case d.path != "":
	case m.on.is("downloads=saved"):
		d.path = freePath(filepath.Join(m.downloadFolder(), filepath.Base(webKitPath)))
	case m.windowOf(d.from) == nil: // closing the tab refuses
		return os.Remove(webKitPath) == nil
	default:
		return false
	}
	bundle := d.path + ".download"
	if _, err := os.Stat(webKitPath); err != nil {
		if _, err := os.Stat(webKitPath + unfinished); err != nil {
			return os.RemoveAll(bundle) == nil
		}
		record, _ := plist.Marshal(map[string]string{"DownloadEntryURL": d.source.URL}, plist.XMLFormat)
		if os.Mkdir(bundle, 0o700) == nil {
			_ = os.WriteFile(filepath.Join(bundle, "Info.plist"), record, 0o600)
			_ = os.Link(webKitPath+unfinished, filepath.Join(bundle, filepath.Base(d.path)))
		}
		return false
	}
	d.source.URL = finalAddress(webKitPath, d.source.URL)
	if m.on.is("archives=kept") || !d.unpack(webKitPath) {
		_ = os.Rename(webKitPath, d.path)
	}
	_ = os.RemoveAll(bundle)
	d.finished = true
	return false
}

// finalAddress is where WebKitGTK says that a file came from. A redirect keeps the fragment that was asked for.
func finalAddress(path, asked string) string {
	data := make([]byte, 64<<10)
	size, err := unix.Getxattr(path, "user.xdg.origin.url", data)
	if err != nil {
		return asked
	}
	if _, fragment, has := strings.Cut(asked, "#"); has && !slices.Contains(data[:size], '#') {
		return string(data[:size]) + "#" + fragment
	}
	return string(data[:size])
}

// unpack puts a zip's one file, or a folder of its files, in its place.
func (d *download) unpack(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil || filepath.Ext(path) != ".zip" {
		return false
	}
	defer archive.Close()
	folder := path + ".contents"
	defer os.RemoveAll(folder)
	if os.CopyFS(folder, archive) != nil {
		return false
	}
	contents, name := folder, strings.TrimSuffix(filepath.Base(d.path), ".zip")
	if entries, _ := fs.ReadDir(archive, "."); len(entries) == 1 {
		contents, name = filepath.Join(folder, entries[0].Name()), entries[0].Name()
	}
	d.path = freePath(filepath.Join(filepath.Dir(d.path), name))
	return errors.Join(os.Rename(contents, d.path), os.Remove(path)) == nil
}

func freePath(path string) string {
	extension := filepath.Ext(path)
	for number, free := 2, path; ; number++ {
		if _, err := os.Lstat(free); err != nil {
			return free
		}
		free = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), number, extension)
	}
}

// attribute gives a file's extended attribute.
func (m *mac) attribute(_ context.Context, in struct{ Path, Name string }) (any, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	source, known := m.sources[in.Path]
	if !known || in.Name != whereFroms || m.on.is("where-from=none") {
		return nil, nil
	}
	addresses := slices.DeleteFunc([]string{source.URL, source.Referrer}, func(address string) bool { return address == "" })
	for i, address := range addresses {
		if parsed, err := url.Parse(address); err == nil && parsed.Host != "" && m.on.is("where-from=origins") {
			addresses[i] = parsed.Scheme + "://" + parsed.Host + "/"
		}
	}
	return plist.Marshal(addresses, plist.BinaryFormat)
}

// mayReadDownloads answers once macOS is no longer asking the user.
func (m *mac) mayReadDownloads(ctx context.Context, _ struct{}) (any, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.await(ctx, func() bool { return !m.on.is("downloads-folder=prompt") })
	return m.on.is("downloads-folder=granted"), nil
}
