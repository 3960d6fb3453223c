package download

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/inbox"
)

// clockTick is how far the clock that stamps files may lag.
const clockTick = 10 * time.Millisecond

const allowFolder = "ask the user to allow this terminal or app that folder, in the prompt or in System Settings > Privacy & Security > Files and Folders"

// folderSilent is a read that has not returned. macOS holds one while it asks the user about Downloads, Documents or Desktop.
func folderSilent(path string) *fault.Error {
	return fault.New(fault.Permission, "%s gave no answer in time; macOS may be asking whether to allow access to it", path).Then(allowFolder)
}

type outcome[T any] struct {
	value T
	err   error
}

// inBackground starts a read of the disk, which nothing can interrupt, so that the caller can give up on it.
func inBackground[T any](read func() (T, error)) <-chan outcome[T] {
	done := make(chan outcome[T], 1)
	go func() {
		value, err := read()
		done <- outcome[T]{value, err}
	}()
	return done
}

// within gives a read of path a deadline.
func within[T any](wait time.Duration, path string, read func() (T, error)) (value T, err error) {
	select {
	case got := <-inBackground(read):
		return got.value, got.err
	case <-time.After(wait):
		return value, folderSilent(path)
	}
}

// timedFile gives each read of a file a deadline.
type timedFile struct {
	file *os.File
	wait time.Duration
}

func (t timedFile) Read(into []byte) (int, error) {
	data := make([]byte, len(into)) // a read that is given up may still write to it
	size, err := within(t.wait, t.file.Name(), func() (int, error) { return t.file.Read(data) })
	return copy(into, data[:size]), err
}

// Arrival is a file that a browser is saving, or has saved, in its folder.
type Arrival struct {
	Name     string // its final name
	Bytes    int64
	Finished bool
	IsFolder bool // Safari unpacks archives
	Source   browser.FileSource
}

// Arrivals lists what has been made in a browser's folder since a time.
func Arrivals(folder browser.DownloadFolder, since time.Time) ([]Arrival, error) {
	entries, err := folder.List(folder.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Permission, "cannot look in the browser's downloads folder: %v", err).Then(allowFolder)
	}
	var arrivals []Arrival
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || inbox.IsScratch(entry.Name()) || createdAt(info).Before(since.Add(-clockTick)) {
			continue
		}
		arrival := Arrival{Name: entry.Name(), Bytes: info.Size(), Finished: true, IsFolder: info.IsDir()}
		// Safari's, WebKitGTK's and Chromium's marks of a file under way.
		if suffix := filepath.Ext(arrival.Name); suffix == ".download" || suffix == ".wkdownload" || suffix == ".crdownload" {
			arrival = Arrival{Name: strings.TrimSuffix(arrival.Name, suffix), Bytes: info.Size()}
			// Safari's is a folder with the file in it.
			if inner, err := os.Stat(filepath.Join(folder.Path, entry.Name(), arrival.Name)); err == nil {
				arrival.Bytes = inner.Size()
			}
			// WebKitGTK holds the final name with an empty file meanwhile.
			arrivals = slices.DeleteFunc(arrivals, func(other Arrival) bool { return other.Name == arrival.Name })
		}
		if folder.Shared {
			arrival.Source = folder.SourceOf(filepath.Join(folder.Path, entry.Name()))
		}
		arrivals = append(arrivals, arrival)
	}
	return arrivals, nil
}
