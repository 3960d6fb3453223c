package process

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

const (
	scratchPrefix = "safari-scratch-"
	// Browsers put sockets in the scratch folder, and a socket's whole path
	// has about 100 bytes.
	maxTemporaryRoot = 32
	scratchAttempts  = 20
)

func temporaryRoot() string {
	if root := os.TempDir(); filepath.IsAbs(root) && len(root) <= maxTemporaryRoot {
		return root
	}
	return "/tmp"
}

// newScratch makes a private folder, claimed so that RemoveAbandoned leaves it alone.
func newScratch() (*os.File, error) {
	var err error
	for range scratchAttempts {
		var path string
		if path, err = os.MkdirTemp(temporaryRoot(), scratchPrefix); err != nil {
			break
		}
		var folder *os.File
		if folder, err = claim(path, os.O_RDONLY); err == nil {
			return folder, nil
		}
		if !errors.Is(err, ErrClaimed) && !errors.Is(err, fs.ErrNotExist) {
			break // anything but a call to RemoveAbandoned that came between the two steps
		}
	}
	return nil, fault.New(fault.CannotWrite, "cannot make a temporary folder: %v", err).With(fault.None)
}

// removeScratch tries again because a process that was just killed may finish
// one last write.
func removeScratch(path string) {
	for range scratchAttempts {
		if os.RemoveAll(path) == nil {
			return
		}
		time.Sleep(timing.RemovePause)
	}
}

// RemoveAbandoned removes the scratch folders of this user's groups that died whole.
func RemoveAbandoned() {
	root := temporaryRoot()
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		path := filepath.Join(root, entry.Name())
		if !strings.HasPrefix(entry.Name(), scratchPrefix) || !IsPrivateFolder(path) {
			continue
		}
		if folder, err := claim(path, os.O_RDONLY); err == nil {
			_ = os.RemoveAll(path)
			_ = folder.Close()
		}
	}
}
