package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"safari/internal/fault"
	"safari/internal/process"
	"safari/internal/timing"
)

// TabLock lets one command at a time change a tab, whatever its session. It
// holds one tab at most, so two commands can never wait for each other.
type TabLock struct{ file *os.File }

// Hold locks the tab that shows the document, in place of any other. The system
// frees the lock if the process dies.
func (l *TabLock) Hold(ctx context.Context, home, document string) error {
	// The name came from a page, so it is kept out of the path.
	path := filepath.Join(home, "sessions", fmt.Sprintf("%x.tab", document))
	if l.file != nil && l.file.Name() == path {
		return nil
	}
	l.Release()
	for {
		file, err := process.Claim(path)
		if err == nil {
			l.file = file
			return nil
		}
		if !errors.Is(err, process.ErrClaimed) {
			return fault.New(fault.CannotWrite, "cannot lock the tab: %v", err).With(fault.None)
		}
		select {
		case <-time.After(timing.LockPause):
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.Canceled) {
				return fault.From(ctx.Err()).With(fault.None)
			}
			return fault.New(fault.Timeout, "another session is still working in this tab").
				Then("wait for its command to end, or open a tab of your own").With(fault.None)
		}
	}
}

// Release frees the lock, if one is held.
func (l *TabLock) Release() {
	if l.file != nil {
		_ = os.Remove(l.file.Name())
		_ = l.file.Close()
		l.file = nil
	}
}
