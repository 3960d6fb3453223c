package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"safari/internal/fault"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
	"safari/internal/store"
	"safari/internal/textfile"
)

const (
	// MaxProfileBytes bounds a profile.
	MaxProfileBytes = 1 << 20
	// MaxPreviousCopies is how many replaced copies of a profile are kept.
	MaxPreviousCopies = 50
)

func (f Folder) sites() string { return filepath.Join(f.Path, "sites") }

// ReadProfile reads a profile, mistakes and all.
func (f Folder) ReadProfile(app site.App) (string, error) {
	text, err := readProfile(f.ProfilePath(app), app)
	if app.Port == site.AnyPort && fault.Is(err, fault.NoProfile) {
		if others := f.portsWithProfiles(app.Host); others != nil {
			err = fault.From(err).Then("name the port too: there is a profile of %s", strings.Join(others, " and of "))
		}
	}
	return text, err
}

func readProfile(path string, app site.App) (string, error) {
	data, err := readFile(path, MaxProfileBytes)
	if err != nil {
		return "", err
	} else if data == nil {
		return "", fault.New(fault.NoProfile, "there is no profile of %s", app)
	}
	text, err := textfile.Decode(data, path)
	if version := profile.ReadHeader(text).Version; version > profile.Version {
		return "", fault.Newer(path, version, profile.Version)
	}
	return text, err
}

// Profile reads a profile that has no mistakes.
func (f Folder) Profile(app site.App) (*profile.Profile, error) {
	text, err := f.ReadProfile(app)
	if err != nil {
		return nil, err
	}
	return profile.Parse(text, app.Host, f.ProfilePath(app))
}

// SaveProfile checks a profile and stores it. It returns the path of the copy
// that it replaced, if any.
func (f Folder) SaveProfile(ctx context.Context, app site.App, text string) (previous string, err error) {
	if err := checkProfile(app.Host, text); err != nil {
		return "", err
	}
	path := f.savePath(app)
	unlock, err := lock(ctx, f.hostProfilePath(app.Host)+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	old, err := readProfile(path, app)
	switch {
	case fault.Is(err, fault.NewerFormat, fault.BadPath), old == text:
		return "", err
	case !fault.Is(err, fault.NoProfile):
		if previous, err = f.keepCopy(path); err != nil {
			return "", err
		}
	}
	store.RemoveLeftovers(path)
	return previous, store.Write(path, []byte(text))
}

func checkProfile(host site.Host, text string) error {
	const what = "the profile"
	if len(text) > MaxProfileBytes { // UTF-16 can grow as it is decoded
		return fault.New(fault.TooLarge, "%s is over the limit of %d bytes", what, MaxProfileBytes)
	}
	if version := profile.ReadHeader(text).Version; version > profile.Version {
		return fault.Newer(what, version, profile.Version)
	}
	// Secrets come first, since the parser's messages quote the text.
	if err := RefuseSecret(what, text); err != nil {
		if at := slices.IndexFunc(strings.Split(text, "\n"), HoldsSecret); at >= 0 {
			return RefuseSecret(fmt.Sprintf("line %d of %s", at+1, what), text)
		}
		return err
	}
	_, err := profile.Parse(text, host, what)
	return err
}

func (f Folder) keepCopy(original string) (string, error) {
	folder := filepath.Join(f.sites(), "previous", strings.TrimSuffix(filepath.Base(original), ".md"))
	if err := store.MakeFolder(folder); err != nil {
		return "", err
	}
	data, err := readFile(original, MaxFileBytes)
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, time.Now().UTC().Format(fileTime)+".md")
	if err := store.Write(path, data); err != nil {
		return "", err
	}
	copies, _ := os.ReadDir(folder)
	copies = slices.DeleteFunc(copies, func(file fs.DirEntry) bool {
		_, err := time.Parse(fileTime+".md", file.Name())
		return err != nil || file.Name() == filepath.Base(path)
	})
	for _, oldest := range copies[:max(len(copies)+1-MaxPreviousCopies, 0)] {
		_ = os.Remove(filepath.Join(folder, oldest.Name()))
	}
	return path, nil
}

// Listing is a profile as the index has it.
type Listing struct {
	Host    site.Host    `json:"host"`
	Created string       `json:"created"`
	Updated string       `json:"updated"`
	Auth    profile.Auth `json:"auth"`
	File    string       `json:"file"`
	// Port is set for a profile that is for one port only.
	Port string `json:"port,omitempty"`
}

func (l Listing) isWhole() bool { return l.Host != "" }

// Profiles lists the profiles by host, from their frontmatter.
func (f Folder) Profiles() ([]Listing, error) {
	files, _ := os.ReadDir(f.sites())
	for _, file := range files {
		if host, isOld := strings.CutSuffix(file.Name(), portSuffix); isOld {
			f.migratePort(site.Host(host))
		}
	}
	files, err := os.ReadDir(f.sites())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.BadPath, "cannot list the profiles: %v", err).Then("check the folder's permissions")
	}
	listings := []Listing{}
	for _, file := range files {
		name, isProfile := strings.CutSuffix(file.Name(), ".md")
		name, port, _ := strings.Cut(name, "@")
		host, err := site.ParseHost(name)
		if !isProfile || err != nil {
			continue
		}
		if string(host) != name {
			f.Warn("%s is not listed; rename it to %s.md", filepath.Join(f.sites(), file.Name()), host)
			continue
		}
		path := filepath.Join(f.sites(), file.Name())
		text, err := readProfile(path, site.App{Host: host, Port: port})
		if err != nil {
			f.Warn("%v", err)
		}
		header := profile.ReadHeader(text)
		listings = append(listings, Listing{host, header.Created, header.Updated, header.Auth, path, port})
	}
	return listings, nil
}

// Index is Profiles, and leaves a copy in sites/index.json for other tools.
func (f Folder) Index(ctx context.Context) (listings []Listing, err error) {
	err = updateEntries(ctx, f, filepath.Join(f.sites(), "index.json"), func([]Listing) (_ []Listing, err error) {
		listings, err = f.Profiles()
		return listings, err
	})
	return listings, err
}
