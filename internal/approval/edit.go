package approval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"safari/internal/fault"
	"safari/internal/safepath"
	"safari/internal/store"
	"safari/internal/textfile"
)

// maxFileBytes is far above a file that has gathered rules for years.
const maxFileBytes = 4 << 20

// Edit is a change to one of the user's files.
type Edit struct {
	Path string
	// Rewrite gets the file's text, which is "" for no file. It returns the new
	// text, and the change as a person should see it: "" if none is needed.
	Rewrite func(text string) (rewritten, change string, err error)
}

// Whole describes the change to a file that is empty.
func (e Edit) Whole() string {
	_, change, _ := e.Rewrite("")
	return change
}

// Pending describes the change to the file as it is, or is "".
func (e Edit) Pending() (string, error) {
	_, _, change, err := e.prepare()
	return change, err
}

// Apply returns the path of a copy of the file as it was, if there was one and it has changed.
func (e Edit) Apply() (backup string, err error) {
	saved, rewritten, change, err := e.prepare()
	if err != nil || change == "" {
		return "", err
	}
	if _, err := safepath.Folder(filepath.Dir(e.Path)); err != nil {
		return "", err
	}
	path, err := safepath.Output(e.Path, false)
	if err != nil {
		return "", err
	}
	if saved != nil {
		backup = unusedName(path + ".backup")
		if err := store.Write(backup, saved); err != nil {
			return "", err
		}
	}
	return backup, store.Write(path, []byte(rewritten))
}

func (e Edit) prepare() (saved []byte, rewritten, change string, err error) {
	saved, text, err := read(e.Path)
	if err != nil {
		return nil, "", "", err
	}
	if rewritten, change, err = e.Rewrite(text); err != nil {
		return nil, "", "", fault.New(fault.Usage, "%s was left as it is: %v", e.Path, err).Then("mend the file, then run `safari setup` again")
	}
	return saved, rewritten, change, nil
}

// read gives a file as it was saved, and as clean text. A missing one is empty.
func read(path string) (saved []byte, text string, err error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, "", nil
	}
	file, err := safepath.Open(path, false)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = file.Close() }()
	if saved, err = textfile.ReadLimited(file, maxFileBytes, path); err != nil {
		return nil, "", err
	}
	text, err = textfile.Decode(saved, path)
	return saved, text, err
}

func unusedName(first string) string {
	name := first
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprint(first, n)
	}
}
