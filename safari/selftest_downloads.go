package safari

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// checkDownloads comes last, as Safari may ask about them.
func (t *trial) checkDownloads(ctx context.Context) {
	folder := t.DownloadFolder()
	var text string
	obstacle := t.mayListDownloads(ctx)
	if obstacle == nil {
		defer func() {
			for _, path := range t.downloaded("") {
				_ = os.RemoveAll(path)
			}
		}()
	}
	check := func(id string, test func() (string, error)) bool {
		return t.check(ctx, id, func(context.Context) (string, error) {
			if obstacle != nil {
				return "", inapplicable{obstacle}
			}
			return test()
		})
	}
	// Safari writes the record a moment after the file.
	recorded := func(path string, holds func(browser.FileSource) bool) bool {
		held, _ := poll(ctx, timing.CheckEvent, func() (bool, error) { return holds(folder.SourceOf(path)), nil })
		return held
	}
	if saved := check("download", func() (string, error) {
		h, _, err := t.open(ctx, t.address(t.site, "moved-download#tag"), browser.Placement{}, unrecorded)
		if err != nil {
			return "", err
		}
		text = t.awaitDownload(ctx, "-text")
		_ = t.Close(ctx, new(h.tab())) // Safari may have closed it, and cleanUp has the last word
		return expect(text != "", "a download reaches the downloads folder unasked",
			"no download arrived: Safari may be asking whether to allow it, or use another folder, which SAFARI_DOWNLOADS can name")
	}); !saved && obstacle == nil {
		obstacle = fault.New(fault.Unsupported, "not tested, because download failed").Then("see download")
	}
	check("download_source", func() (string, error) {
		return expect(recorded(text, func(source browser.FileSource) bool { return strings.HasSuffix(source.URL, "#tag") }),
			"a file's record has its address with the fragment, also after a redirect", "a file's record lacks its whole address")
	})
	check("download_page", func() (string, error) {
		start := t.address(t.site, "exporting")
		return t.visit(ctx, start, func() (string, error) {
			err := t.awaitLoad(ctx, start)
			if err == nil {
				_, err = t.step(ctx, "go", t.address(t.site, "archive"))
			}
			if err != nil {
				return "", err
			}
			path := t.awaitDownload(ctx, "-archive")
			state := map[bool]string{true: "kept", false: "unpacked"}[filepath.Ext(path) == ".zip"]
			return expect(path != "" && recorded(path, func(source browser.FileSource) bool { return strings.HasPrefix(source.Referrer, t.site) }),
				"an archive that a page downloads is "+state+", and its record names the page", "an archive that a page downloads has no record of that page")
		})
	})
}

// mayListDownloads has a deadline, since a read waits while macOS asks the user about it.
func (t *trial) mayListDownloads(ctx context.Context) error {
	folder, listed := t.DownloadFolder(), make(chan error, 1)
	go func() {
		_, err := folder.List(folder.Path)
		listed <- err
	}()
	ctx, cancel := context.WithTimeout(ctx, timing.CheckStep)
	defer cancel()
	select {
	case err := <-listed:
		if !errors.Is(err, fs.ErrPermission) {
			return nil
		}
	case <-ctx.Done():
	}
	return fault.New(fault.Permission, "the downloads folder may not be read").
		Then("ask the user to turn on Downloads Folder under %s in "+privacySettings+"Files and Folders", responsibleApp())
}

// downloaded lists the trial's files whose names go on with this.
func (t *trial) downloaded(name string) (paths []string) {
	folder := t.DownloadFolder()
	entries, _ := folder.List(folder.Path)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), t.token+name) {
			paths = append(paths, filepath.Join(folder.Path, entry.Name()))
		}
	}
	return paths
}

// awaitDownload is "" if the file does not arrive.
func (t *trial) awaitDownload(ctx context.Context, name string) (path string) {
	_, _ = poll(ctx, timing.CheckLoad, func() (bool, error) {
		if paths := t.downloaded(name); len(paths) == 1 && filepath.Ext(paths[0]) != ".download" {
			path = paths[0]
		}
		return path != "", nil
	})
	return path
}

func (t *trial) serveArchive(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/zip")
	w.Header().Set("Content-Disposition", "attachment; filename="+t.token+"-archive.zip")
	archive := zip.NewWriter(w)
	if file, err := archive.Create(t.token + "-archive.txt"); err == nil {
		_, _ = io.WriteString(file, selftestPage)
	}
	_ = archive.Close()
}
