// Package session keeps what one command leaves for the next: which tabs are
// ours and which refs have been given out. It stores no URL or page content.
package session

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/store"
)

const (
	formatVersion = 1
	// MaxNameLength keeps a session's files and sockets within path limits.
	MaxNameLength = 40
	// The newest maxSecretNames are kept, each of up to maxSecretName bytes.
	maxSecretNames, maxSecretName = 64, 200
	maxTold                       = 16
	// refsAfterDamage lies past any ref that the lost file may have counted.
	refsAfterDamage = 10_000_000
)

// Tab is a tab that the session has opened or listed.
type Tab struct {
	browser.Tab
	ID       string `json:"id"`
	Owned    bool   `json:"owned,omitempty"`    // the session opened it
	Chosen   bool   `json:"chosen,omitempty"`   // `tab use` picked it
	Document string `json:"document,omitempty"` // the last document seen there
	Parts    int    `json:"parts,omitempty"`    // how many parts of the page scripts it has
	Posted   string `json:"posted,omitempty"`   // the last document that a form's POST led to
	// Holding counts the writes that a rule held in the document HoldingIn, which go with it.
	Holding   int    `json:"holding,omitempty"`
	HoldingIn string `json:"holding_in,omitempty"`
	// HeldSecrets says that its page knows a secret, which its title or address may repeat.
	HeldSecrets bool `json:"held_secrets,omitempty"`
	// Observers were started and not stopped, so a navigation ended any that is gone.
	Observers []string `json:"observers,omitempty"`
}

// Session is one session's state, locked until Close.
type Session struct {
	Version int      `json:"version"`
	Owner   string   `json:"owner"` // tells its refs from another session's in one page
	NextRef int      `json:"next_ref"`
	NextTab int      `json:"next_tab"`
	Current string   `json:"current"`
	Tabs    []*Tab   `json:"tabs"`
	Visited []string `json:"visited,omitempty"` // hosts whose profile has been offered
	// Recording says that its actions are being noted for a recipe.
	Recording bool `json:"recording,omitempty"`
	// SecretNames are those of sensitive fields, which a form may put in an address.
	SecretNames []string `json:"secret_names,omitempty"`
	// Digests are those of the secrets that it has entered. Their keys are only in the tabs.
	Digests [][2]int32 `json:"digests,omitempty"`

	// Grants are by host, each with its end in Unix milliseconds.
	Grants map[string]int64 `json:"grants,omitempty"`
	// Told names the latest cautions that replies have given in full.
	Told []string `json:"told,omitempty"`
	// HasLogins says that its Chromium was started with a profile.
	HasLogins bool `json:"has_logins,omitempty"`

	// Damaged says that the file could not be read, so no tab is known.
	Damaged bool `json:"-"`

	path     string
	lockPath string
	saved    []byte
	unlock   func()
}

// CleanName returns the name as used in paths. Letter case does not count,
// as it does not on a Mac's disk.
func CleanName(name string) (string, error) {
	name = strings.ToLower(name)
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_"
	if name == "" || len(name) > MaxNameLength || strings.Trim(name, allowed) != "" || name[0] == '-' {
		return "", fault.New(fault.Usage, "%q is not a usable name", name).
			Then("use up to %d letters, digits, - and _", MaxNameLength)
	}
	return name, nil
}

// Open locks and reads a session. Each browser has its own.
func Open(ctx context.Context, home, name, browserName string) (*Session, error) {
	base := filepath.Join(home, "sessions", name+"."+browserName)
	unlock, err := store.Lock(ctx, base+".lock")
	if err != nil {
		return nil, err
	}
	s, err := load(base + ".json")
	if err != nil {
		unlock()
		return nil, err
	}
	s.unlock, s.lockPath = unlock, base+".lock"
	s.NextRef = max(s.NextRef, s.unsavedRefs())
	return s, nil
}

// Peek reads a session without its lock. One that cannot be read is empty.
func Peek(home, name, browserName string) *Session {
	if s, err := load(filepath.Join(home, "sessions", name+"."+filepath.Base(browserName)+".json")); err == nil {
		return s
	}
	return &Session{}
}

// Names lists the sessions that have been used in a data folder, in any browser.
func Names(home string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(home, "sessions"))
	for _, entry := range entries {
		if name, _, _ := strings.Cut(entry.Name(), "."); name != "" && filepath.Ext(entry.Name()) == ".json" {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

func load(path string) (*Session, error) {
	data, err := os.ReadFile(path)
	s := &Session{path: path, saved: data}
	if err == nil {
		err = json.Unmarshal(data, s)
	}
	switch {
	case s.Version > formatVersion:
		return nil, fault.Newer(path, s.Version, formatVersion)
	case err == nil && s.isWhole():
		return s, nil
	}
	s = &Session{Version: formatVersion, Owner: rand.Text()[:10], NextRef: 1, NextTab: 1, path: path}
	if s.Damaged = !errors.Is(err, fs.ErrNotExist); s.Damaged {
		s.NextRef = refsAfterDamage
	}
	s.saved, _ = json.Marshal(s) // nothing is written until there is something to keep
	return s, nil
}

func (s *Session) isWhole() bool {
	return s.Version == formatVersion && s.Owner != "" && s.NextRef > 0 && s.NextTab > 0 &&
		!slices.ContainsFunc(s.Tabs, func(tab *Tab) bool { return tab == nil || tab.ID == "" || tab.Handle == "" })
}

// Save writes the state if it has changed.
func (s *Session) Save() error {
	data, err := json.Marshal(s)
	if err != nil || bytes.Equal(data, s.saved) {
		return err
	}
	store.RemoveLeftovers(s.path)
	if err := store.WriteVolatile(s.path, data); err != nil {
		s.noteUnsavedRefs()
		return err
	}
	s.saved = data
	return nil
}

// Choose makes tab the one that later commands work in, and saves that at once.
// A choice that cannot be saved is not made: the next command would act in the old tab.
func (s *Session) Choose(tab *Tab) error {
	current, chosen := s.Current, tab.Chosen
	s.Current, tab.Chosen = tab.ID, !tab.Owned
	err := s.Save()
	if err != nil {
		s.Current, tab.Chosen = current, chosen
	}
	return err
}

// NoteSecretNames adds to SecretNames.
func (s *Session) NoteSecretNames(names []string) {
	for _, name := range names {
		if name != "" && len(name) <= maxSecretName && !slices.Contains(s.SecretNames, name) {
			s.SecretNames = append(s.SecretNames[max(len(s.SecretNames)+1-maxSecretNames, 0):], name)
		}
	}
}

// Close frees the lock.
func (s *Session) Close() { s.unlock() }

// Add gives a tab an id that is never used again.
func (s *Session) Add(tab browser.Tab, owned bool) *Tab {
	added := &Tab{Tab: tab, ID: "t" + strconv.Itoa(s.NextTab), Owned: owned}
	s.NextTab++
	s.Tabs = append(s.Tabs, added)
	return added
}

// Find returns the tab with that id, or nil.
func (s *Session) Find(id string) *Tab {
	for _, tab := range s.Tabs {
		if tab.ID == id {
			return tab
		}
	}
	return nil
}

// Forget drops the tabs that are gone. No other tab takes the current one's place.
func (s *Session) Forget(gone func(*Tab) bool) {
	s.Tabs = slices.DeleteFunc(s.Tabs, gone)
	if s.Find(s.Current) == nil {
		s.Current = ""
	}
}

// IsNews reports whether a caution has yet to be given, and notes that it now has been.
// One that holds for command after command is worth its words only once.
func (s *Session) IsNews(caution string) bool {
	if slices.Contains(s.Told, caution) {
		return false
	}
	s.Told = append(s.Told[max(len(s.Told)-maxTold+1, 0):], caution)
	return true
}
