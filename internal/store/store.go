// Package store writes private files so that no reader sees half of one and
// no writer loses another's work.
package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"safari/internal/fault"
	"safari/internal/timing"
)

// What we store is for its user alone.
const (
	FolderMode = 0o700
	FileMode   = 0o600
)

// Lock takes an exclusive lock on the file at path, making its folder if need
// be. The system frees the lock if the process dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	lock := flock.New(path, flock.SetPermissions(FileMode))
	_, err = lock.TryLockContext(ctx, timing.LockPause)
	if errors.Is(err, fs.ErrNotExist) {
		if err := MakeFolder(filepath.Dir(path)); err != nil {
			return nil, err
		}
		_, err = lock.TryLockContext(ctx, timing.LockPause)
	}
	switch {
	case err == nil:
		return func() { _ = lock.Unlock() }, nil
	case errors.Is(err, context.Canceled):
		return nil, fault.From(err).With(fault.None)
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fault.New(fault.Timeout, "another safari command still holds %s", path).
			Then("wait for that command to end, or use another --session").With(fault.None)
	}
	return nil, cannotWrite(path, err)
}

// MakeFolder makes a private folder and its parents.
func MakeFolder(path string) error {
	if err := os.MkdirAll(path, FolderMode); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// Write replaces the file at path in one step, and survives a power cut.
// Its folder must exist. A read-modify-write needs a Lock around it.
func Write(path string, data []byte) error {
	return replace(path, data, (*renameio.PendingFile).CloseAtomicallyReplace)
}

// WriteVolatile is Write without the wait for the disk, for state that means
// nothing after a restart.
func WriteVolatile(path string, data []byte) error {
	return replace(path, data, func(file *renameio.PendingFile) error {
		if err := file.Close(); err != nil {
			return err
		}
		return os.Rename(file.Name(), path)
	})
}

func replace(path string, data []byte, commit func(*renameio.PendingFile) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(FileMode))
	if err != nil {
		return cannotWrite(path, err)
	}
	if _, err = file.Write(data); err == nil {
		err = commit(file)
	}
	if err != nil {
		_ = file.Cleanup()
		return cannotWrite(path, err)
	}
	return nil
}

// RemoveLeftovers removes what killed writers of path left. Call it under their Lock.
func RemoveLeftovers(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		// renameio adds a random number of up to 19 digits. A short one is more likely the user's own.
		number, isOurs := strings.CutPrefix(entry.Name(), "."+filepath.Base(path))
		if isOurs && len(number) > 12 && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

func cannotWrite(path string, err error) error {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	// A file's mode gives EACCES. These are what a sandbox gives, on macOS and on Linux.
	if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.EROFS) {
		return fault.New(fault.CannotWrite, "cannot write %s: %v, as happens inside a sandbox", path, err).Then(fault.LeaveSandbox)
	}
	return fault.New(fault.CannotWrite, "cannot write %s: %v", path, err)
}
