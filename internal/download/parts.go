package download

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"safari/internal/config"
	"safari/internal/process"
	"safari/internal/store"
	"safari/internal/timing"
)

// A file is written as a hidden part beside its final path. While that lasts, a locked note in the
// data folder has the part's name and holds its folder's path, so what a killed command leaves can be found.
const (
	partPrefix, partSuffix = ".download-", ".part"
)

func notesFolder() (string, error) {
	home, err := config.Home()
	return filepath.Join(home, "parts"), err
}

// createPart makes a part in a folder. The caller must call remove, also after renaming it.
func createPart(folder string) (part *os.File, remove func(), err error) {
	name := partPrefix + rand.Text() + partSuffix
	forget := notePart(folder, name)
	if part, err = os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, store.FileMode); err != nil {
		forget()
		return nil, nil, err
	}
	return part, func() {
		_ = part.Close()
		_ = os.Remove(part.Name())
		forget()
	}, nil
}

// notePart gives up quietly: a data folder that cannot be written is no reason to lose the file.
func notePart(folder, name string) (forget func()) {
	notes, err := notesFolder()
	if err != nil || store.MakeFolder(notes) != nil {
		return func() {}
	}
	note, err := process.Claim(filepath.Join(notes, name))
	if err != nil {
		return func() {}
	}
	_, _ = note.WriteString(folder)
	return func() {
		_ = os.Remove(note.Name())
		_ = note.Close()
	}
}

// SweepParts removes what killed commands have left of their files.
func SweepParts() {
	notes, err := notesFolder()
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(notes)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, partPrefix) && strings.HasSuffix(name, partSuffix) {
			_, _ = within(timing.ClearParts, name, func() (any, error) { return nil, sweepPart(notes, name) })
		}
	}
}

func sweepPart(notes, name string) error {
	note, err := process.Claim(filepath.Join(notes, name))
	if err != nil {
		return err // its command is still running
	}
	defer note.Close()
	folder, err := os.ReadFile(note.Name())
	if err == nil && filepath.IsAbs(string(folder)) {
		err = os.Remove(filepath.Join(string(folder), name))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Remove(note.Name())
}
