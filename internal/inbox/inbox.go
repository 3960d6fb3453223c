// Package inbox keeps the files that a headless browser downloads from replacing one another.
package inbox

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"safari/internal/store"
	"safari/internal/timing"
)

// Inbox is where a headless browser saves its downloads, on their way to the
// session's folder. It cannot be given that folder itself: when a name is taken,
// WebKit deletes the file that has the name, and Chromium overwrites it.
type Inbox struct {
	Path string

	folder     string
	unfinished string // ends the name of a file that the browser is still writing
	// placed has, for each name met in the inbox, its path in the folder.
	placed          map[string]string
	closing, closed chan struct{}
}

// Open moves a browser's downloads to folder until Close. The name must be that browser's alone.
func Open(name, folder, unfinished string) (*Inbox, error) {
	b := &Inbox{
		Path:   filepath.Join(filepath.Dir(folder), "."+name), // beside the folder, since a file cannot be linked to another disk
		folder: folder, unfinished: unfinished, placed: map[string]string{}, closing: make(chan struct{}), closed: make(chan struct{}),
	}
	if err := errors.Join(store.MakeFolder(folder), store.MakeFolder(b.Path)); err != nil {
		return nil, err
	}
	go func() {
		defer close(b.closed)
		for {
			select {
			case <-time.After(timing.FolderPause):
				b.deliver()
			case <-b.closing:
				return
			}
		}
	}()
	return b, nil
}

// deliver moves finished files, and shows the others in the folder by a link.
func (b *Inbox) deliver() {
	entries, _ := os.ReadDir(b.Path)
	present := map[string]bool{}
	for _, entry := range entries {
		if !IsScratch(entry.Name()) {
			present[entry.Name()] = true
		}
	}
	for name, path := range b.placed {
		// A file is seen twice before it is moved, as WebKit makes it empty before it makes the unfinished one.
		if !present[name+b.unfinished] {
			_ = os.Rename(filepath.Join(b.Path, name), path)
			_ = os.Remove(path + b.unfinished)
			delete(b.placed, name)
			delete(present, name)
		}
	}
	for name := range present {
		final, isUnfinished := strings.CutSuffix(name, b.unfinished)
		if b.placed[final] == "" {
			b.placed[final] = b.freePath(final)
		}
		if isUnfinished {
			_ = os.Link(filepath.Join(b.Path, name), b.placed[final]+b.unfinished)
		}
	}
}

// Close delivers the last files, once the browser has ended.
func (b *Inbox) Close() {
	close(b.closing)
	<-b.closed
	b.deliver()
	b.deliver()
	for _, path := range b.placed {
		_ = os.Remove(path + b.unfinished)
	}
	_ = os.RemoveAll(b.Path)
}

// freePath numbers a name that is taken, as other browsers do.
func (b *Inbox) freePath(name string) string {
	promised := slices.Collect(maps.Values(b.placed))
	extension := filepath.Ext(name)
	for number, path := 1, filepath.Join(b.folder, name); ; number++ {
		if _, err := os.Lstat(path); err != nil && !slices.Contains(promised, path) {
			return path
		}
		path = filepath.Join(b.folder, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), number, extension))
	}
}

// IsScratch knows the names of Finder's and the browsers' own files, which are no downloads.
func IsScratch(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "Unconfirmed ") && strings.HasSuffix(name, ".crdownload")
}
