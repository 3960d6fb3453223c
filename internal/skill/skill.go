// Package skill installs the agent's manual. It records what it wrote, which
// is how it tells an older copy from one that the user has edited.
package skill

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"safari/internal/fault"
	"safari/internal/safepath"
	"safari/internal/store"
	"safari/internal/textfile"
)

const (
	// Inherit as the model leaves the model and the effort to the user's session.
	Inherit = "inherit"

	mainFile      = "SKILL.md"
	recordFile    = ".installed.json"
	lockFile      = ".installed.lock"
	formatVersion = 1
)

// record is what the last installation wrote.
type record struct {
	Version int               `json:"version"`
	Model   string            `json:"model,omitempty"`
	Files   map[string]string `json:"files"` // digests, by path
}

// Options say how to install.
type Options struct {
	Folder string
	Model  string // "" keeps the last installation's choice
	// NoModel leaves out the model and the effort, which only Claude Code reads.
	NoModel bool
	Force   bool // replace edited files, keeping a copy of each
}

// Outcome is what an installation did.
type Outcome struct {
	Folder  string
	Written []string
	Saved   []string // the copies of edited files
}

// Install copies source into the folder. If it would replace an edited file
// unasked, it writes nothing.
func Install(ctx context.Context, source fs.FS, options Options) (outcome Outcome, err error) {
	if outcome.Folder, err = safepath.Folder(options.Folder); err != nil {
		return outcome, err
	}
	unlock, err := store.Lock(ctx, filepath.Join(outcome.Folder, lockFile))
	if err != nil {
		return outcome, err
	}
	defer unlock()
	last, err := readRecord(outcome.Folder)
	if err != nil {
		return outcome, err
	}
	next := record{Version: formatVersion, Model: cmp.Or(options.Model, last.Model), Files: map[string]string{}}
	contents, err := readSource(source)
	if err != nil {
		return outcome, err
	}
	if options.NoModel {
		contents[mainFile] = withModel(contents[mainFile], "")
	} else if next.Model == Inherit {
		contents[mainFile] = withModel(contents[mainFile], Inherit)
	}
	var outdated, edited []string
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		next.Files[name] = digest(contents[name])
		found, err := digestOfFile(filepath.Join(outcome.Folder, name))
		if err != nil {
			return outcome, err
		}
		if found != next.Files[name] {
			outdated = append(outdated, name)
			if found != "" && found != last.Files[name] {
				edited = append(edited, name)
			}
		}
	}
	if len(edited) > 0 && !options.Force {
		return outcome, fault.New(fault.CannotWrite, "nothing was installed, as %s has edits in %s", outcome.Folder, strings.Join(edited, ", ")).
			Then("if the user agrees, add --force, which keeps a copy of each edited file; or choose another --dir")
	}
	for _, name := range outdated {
		if err := outcome.write(name, contents[name], slices.Contains(edited, name)); err != nil {
			return outcome, err
		}
	}
	if next.Model == last.Model && maps.Equal(next.Files, last.Files) {
		return outcome, nil
	}
	removeRetired(outcome.Folder, last, next)
	data, _ := json.MarshalIndent(next, "", "  ")
	return outcome, store.Write(filepath.Join(outcome.Folder, recordFile), append(data, '\n'))
}

// readRecord takes a damaged record for none, so that every difference counts as an edit.
func readRecord(folder string) (record, error) {
	var last record
	path := filepath.Join(folder, recordFile)
	data, _ := os.ReadFile(path)
	err := json.Unmarshal(data, &last)
	if last.Version > formatVersion {
		return record{}, fault.Newer(path, last.Version, formatVersion)
	} else if err != nil {
		return record{}, nil
	}
	return last, nil
}

// digest ignores what an editor changes by merely saving: line ends and a byte order mark.
func digest(data []byte) string {
	if text, err := textfile.Decode(data, ""); err == nil {
		data = []byte(text)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// digestOfFile is "" if there is no such file.
func digestOfFile(path string) (string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	file, err := safepath.Open(path, false)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	const maxBytes = 64 << 20
	data, err := textfile.ReadLimited(file, maxBytes, path)
	return digest(data), err
}

func (o *Outcome) write(name string, data []byte, edited bool) error {
	path := filepath.Join(o.Folder, name)
	if err := store.MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	path, err := safepath.Output(path, false)
	if err != nil {
		return err
	}
	if edited {
		saved := path + ".edited"
		for n := 2; exists(saved); n++ {
			saved = path + ".edited" + strconv.Itoa(n)
		}
		if err := os.Rename(path, saved); err != nil {
			return fault.New(fault.CannotWrite, "cannot keep a copy of the edits: %v", err)
		}
		o.Saved = append(o.Saved, saved)
	}
	if err := store.Write(path, data); err != nil {
		return err
	}
	o.Written = append(o.Written, name)
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// removeRetired removes the unedited files that are no longer part of the skill.
func removeRetired(folder string, last, next record) {
	for name, written := range last.Files {
		if next.Files[name] != "" || !filepath.IsLocal(name) {
			continue
		}
		if found, err := digestOfFile(filepath.Join(folder, name)); err == nil && found == written {
			_ = os.Remove(filepath.Join(folder, name))
		}
	}
}
