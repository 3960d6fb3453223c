package consent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"safari/internal/fault"
	"safari/internal/store"
)

// MaxLogBytes is the size at which the log starts anew. One full log is kept beside it.
const MaxLogBytes = 4 << 20

const logVersion = 1

// Entry is one action on a site under a rule. It holds no typed text or body, and of a query only what routes it.
type Entry struct {
	Version   int       `json:"version,omitempty"`
	Time      time.Time `json:"time"`
	Session   string    `json:"session"`
	Site      string    `json:"site"`
	Action    string    `json:"action"`
	Target    string    `json:"target"`
	Outcome   string    `json:"outcome"` // ok, or the error's code
	Sent      []Request `json:"sent"`
	Held      []Request `json:"held,omitempty"`
	Stopped   []Request `json:"stopped,omitempty"`
	Unchecked []Request `json:"unchecked,omitempty"`
	File      string    `json:"file,omitempty"` // where it saved one
}

func logPaths(folder string) (full, current string) {
	return filepath.Join(folder, "log.1.jsonl"), filepath.Join(folder, "log.jsonl")
}

// appendEntry adds an entry to a data folder's log.
func appendEntry(ctx context.Context, folder string, entry Entry) error {
	full, path := logPaths(folder)
	entry.Version = logVersion
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	unlock, err := store.Lock(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if info, err := os.Stat(path); err == nil && info.Size()+int64(len(line)) >= MaxLogBytes {
		if err := os.Rename(path, full); err != nil {
			return err
		}
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, store.FileMode)
	if err != nil {
		return err
	}
	// The newline comes first, so that a line cut short by a full disk spoils no other.
	_, err = log.Write(append([]byte{'\n'}, line...))
	return errors.Join(err, log.Close())
}

// readEntries returns a data folder's entries, oldest first, and how many lines were damaged.
func readEntries(folder string) (entries []Entry, damaged int, err error) {
	full, current := logPaths(folder)
	for _, path := range []string{full, current} {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, 0, fault.New(fault.BadPath, "cannot read the log: %v", err).Then("ask the user to check that file")
		}
		for line := range bytes.Lines(data) {
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			var entry Entry
			switch err := json.Unmarshal(line, &entry); {
			case entry.Version > logVersion:
				return nil, 0, fault.Newer(path, entry.Version, logVersion)
			case err != nil || entry.Version != logVersion:
				damaged++
			default:
				entry.Version = 0
				entries = append(entries, entry)
			}
		}
	}
	return entries, damaged, nil
}
