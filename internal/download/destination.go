package download

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"safari/internal/fault"
	"safari/internal/safepath"
	"safari/internal/timing"
)

// MaxBytes bounds one file.
const MaxBytes = 1 << 30

// anyName stands for the site's name while a folder is checked. SafeName gives no such name, so no download has it.
const anyName = "/-download"

// Destination is where a caller wants a file: a path, or a folder in which it
// takes the site's name.
type Destination struct {
	given    string
	isFolder bool
	force    bool
}

// Saved is a whole file on the disk.
type Saved struct {
	Path   string
	Bytes  int64
	SHA256 string
}

// To checks a path before the site is asked for anything. With force, an
// existing file may be replaced.
func To(path string, force bool) (Destination, error) {
	return within(timing.Load, path, func() (Destination, error) { return check(path, force) })
}

func check(path string, force bool) (Destination, error) {
	d := Destination{given: path, force: force, isFolder: strings.HasSuffix(path, "/") || safepath.IsFolder(path)}
	if d.isFolder {
		_, err := output(path + anyName)
		return d, err
	}
	_, err := d.resolve("")
	return d, err
}

// WantsPage reports whether the caller's own name for the file is a web page's.
func (d Destination) WantsPage() bool { return !d.isFolder && IsPageName(d.given) }

// IsPageName reports whether a file of this name would be a web page.
func IsPageName(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".html" || extension == ".htm"
}

func output(path string) (string, error) {
	canonical, err := safepath.Output(path, false)
	if fault.Is(err, fault.BadPath) {
		err = fault.From(err).Then("give another path, with a file name of your own")
	}
	if err != nil {
		return "", err
	}
	return canonical, refuseSettings(path, canonical)
}

func (d Destination) resolve(name string) (string, error) {
	path := d.given
	if d.isFolder {
		path += "/" + name
	}
	canonical, err := output(path)
	if err != nil {
		return "", err
	}
	// The site chose the name, so it must not lead out of the folder by a link.
	if folder, _ := output(d.given + anyName); d.isFolder && filepath.Dir(canonical) != filepath.Dir(folder) {
		return "", fault.New(fault.BadPath, "%s is a link to another folder", path).Then("give a file name of your own")
	}
	if _, err := os.Lstat(canonical); err == nil && !d.force {
		return "", exists(canonical)
	}
	return canonical, nil
}

func exists(path string) error {
	return fault.New(fault.BadPath, "%s exists already", path).Then("give another path, or add --force to replace it")
}

// Save writes content, which appears at its path only once it is whole.
func (d Destination) Save(name string, content io.Reader) (Saved, error) {
	path, err := d.resolve(name)
	if err != nil {
		return Saved{}, err
	}
	SweepParts()
	file, remove, err := createPart(filepath.Dir(path))
	if err != nil {
		return Saved{}, cannotWrite(path, err)
	}
	defer remove()
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, hash), io.LimitReader(content, MaxBytes+1))
	if err == nil && size > MaxBytes {
		err = TooLarge()
	}
	if err == nil {
		err = errors.Join(quarantine(file), file.Sync(), file.Close())
	}
	if err == nil {
		err = d.publish(file.Name(), path)
	}
	if err != nil {
		return Saved{}, cannotWrite(path, err)
	}
	return Saved{Path: path, Bytes: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, nil
}

// Stream is Save for content that is written as it is made. end takes the maker's failure, if any, and must be called.
func (d Destination) Stream() (content io.Writer, end func(error) (Saved, error)) {
	reader, writer := io.Pipe()
	done := inBackground(func() (Saved, error) {
		saved, err := d.Save("", reader)
		reader.CloseWithError(err)
		return saved, err
	})
	return writer, func(failure error) (Saved, error) {
		writer.CloseWithError(failure)
		got := <-done
		return got.value, got.err
	}
}

// publish first takes the name, so that a file made during the transfer is not replaced.
func (d Destination) publish(temporary, path string) error {
	if !d.force {
		placeholder, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if errors.Is(err, fs.ErrExist) {
			return exists(path)
		} else if err != nil {
			return err
		}
		_ = placeholder.Close()
	}
	err := os.Rename(temporary, path)
	if err != nil && !d.force {
		_ = os.Remove(path)
	}
	return err
}

// TooLarge refuses a file over MaxBytes.
func TooLarge() error {
	return fault.New(fault.TooLarge, "the file is over the limit of %d GiB", MaxBytes>>30).Then("ask the user to download it by hand")
}

// cannotWrite passes on a failure that already has its code, such as the source's.
func cannotWrite(path string, err error) error {
	if _, known := errors.AsType[*fault.Error](err); known {
		return err
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fault.New(fault.CannotWrite, "cannot write %s: %v", path, err)
}
