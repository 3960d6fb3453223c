// Package memory keeps what is known of sites between sessions: profiles, page
// fingerprints, the selector cache and local statistics.
package memory

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"safari/internal/fault"
	"safari/internal/redact"
	"safari/internal/store"
	"safari/internal/textfile"
	"safari/internal/timing"
)

const (
	formatVersion = 1
	// MaxFileBytes bounds one JSON file.
	MaxFileBytes = 64 << 20
	// sentinel lets anyone test the refusal of secrets. It detects no real one.
	sentinel = "PASSWORD-CANARY"
	// fileTime sorts by age, and has no colon for the Finder to stumble on.
	fileTime = "20060102T150405.000000000Z"
)

// Folder is the data folder.
type Folder struct {
	Path string
	// Warn is told of problems that fail nothing.
	Warn func(format string, args ...any)
}

// HoldsSecret reports whether text must not be stored.
func HoldsSecret(text string) bool {
	return strings.Contains(strings.ToUpper(text), sentinel) || redact.Finds(text)
}

// RefuseSecret names the part that holds one, and never repeats it.
func RefuseSecret(part, text string) error {
	if !HoldsSecret(text) {
		return nil
	}
	return fault.New(fault.Sensitive, "%s holds what looks like a secret, so nothing was stored", part).Then("leave the secret out, and try again")
}

// readFile gives nil for a file that is not there.
func readFile(path string, limit int) ([]byte, error) {
	// Without O_NONBLOCK, a pipe in the file's place would never open.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, fault.New(fault.BadPath, "cannot read a stored file: %v", err).Then("check its permissions")
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fault.New(fault.BadPath, "%s is not an ordinary file", path).Then("move it away")
	}
	return textfile.ReadLimited(file, limit, path)
}

func lock(ctx context.Context, path string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, timing.MemoryLock)
	defer cancel()
	return store.Lock(ctx, path)
}

// document is the envelope of every JSON file.
type document[T any] struct {
	Version int `json:"version"`
	Entries []T `json:"entries"`
}

// stored is an entry that can tell whether it was read in one piece.
type stored interface{ isWhole() bool }

func decodeEntries[T stored](path string) (entries []T, damaged bool, err error) {
	data, err := readFile(path, MaxFileBytes)
	if data == nil {
		return nil, false, err
	}
	var file document[T]
	text, err := textfile.Decode(data, path)
	if err == nil {
		err = json.Unmarshal([]byte(text), &file)
	}
	if file.Version > formatVersion {
		return nil, false, fault.Newer(path, file.Version, formatVersion)
	}
	damaged = err != nil || file.Version < 1 || file.Entries == nil
	for _, entry := range file.Entries {
		damaged = damaged || !entry.isWhole()
	}
	if damaged {
		return nil, true, nil
	}
	return file.Entries, false, nil
}

func readEntries[T stored](f Folder, path string) ([]T, error) {
	entries, damaged, err := decodeEntries[T](path)
	if damaged {
		f.Warn("%s is damaged and was not used; the next write sets it aside", path)
	}
	return entries, err
}

// updateEntries changes a file under its lock.
func updateEntries[T stored](ctx context.Context, f Folder, path string, change func([]T) ([]T, error)) error {
	unlock, err := lock(ctx, strings.TrimSuffix(path, ".json")+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	entries, damaged, err := decodeEntries[T](path)
	if err == nil {
		entries, err = change(entries)
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(document[T]{formatVersion, append([]T{}, entries...)})
	if err != nil {
		return err
	}
	if len(data) >= MaxFileBytes {
		return fault.New(fault.TooLarge, "%s would pass the limit of %d bytes", path, MaxFileBytes).Then("remove entries that are no longer used")
	}
	if damaged {
		aside := path + ".damaged-" + time.Now().UTC().Format(fileTime)
		if err := os.Rename(path, aside); err != nil {
			return fault.New(fault.CannotWrite, "cannot set a damaged file aside: %v", err)
		}
		f.Warn("a damaged file was set aside as %s", aside)
	}
	store.RemoveLeftovers(path)
	return store.Write(path, append(data, '\n'))
}

func timestamp() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }
