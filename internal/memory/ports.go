package memory

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"safari/internal/memory/site"
)

// HOST@PORT.md is the profile for one port, and HOST.md that for every port without its own.

func (f Folder) hostProfilePath(host site.Host) string {
	return filepath.Join(f.sites(), string(host)+".md")
}

func (f Folder) portProfilePath(app site.App) string {
	return filepath.Join(f.sites(), string(app.Host)+"@"+app.Port+".md")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// ProfilePath is where an app's profile is, or would be.
func (f Folder) ProfilePath(app site.App) string {
	if path := f.savePath(app); exists(path) || !exists(f.hostProfilePath(app.Host)) {
		return path
	}
	return f.hostProfilePath(app.Host)
}

// savePath is ProfilePath for saving. What is saved for one port never replaces the profile of all.
func (f Folder) savePath(app site.App) string {
	f.migratePort(app.Host)
	if own := f.portProfilePath(app); app.HasOwnPort() || app.Port == site.UsualPort && exists(own) {
		return own
	}
	return f.hostProfilePath(app.Host)
}

// ProfileName is the name under which `map save` replaces the profile that an app uses.
func (f Folder) ProfileName(app site.App) string {
	switch {
	case f.ProfilePath(app) == f.hostProfilePath(app.Host):
		return string(app.Host)
	case app.Port == site.UsualPort:
		return "https://" + string(app.Host)
	}
	return app.String()
}

// portsWithProfiles lists the apps of a host that have a profile of their own.
func (f Folder) portsWithProfiles(host site.Host) (apps []string) {
	files, _ := os.ReadDir(f.sites())
	for _, file := range files {
		if port, ok := strings.CutPrefix(file.Name(), string(host)+"@"); ok && strings.HasSuffix(port, ".md") {
			apps = append(apps, f.ProfileName(site.App{Host: host, Port: strings.TrimSuffix(port, ".md")}))
		}
	}
	return apps
}

// portRecord is the one entry of HOST.port.json, by which earlier releases kept HOST.md to one port.
type portRecord struct {
	Port string `json:"port"`
}

func (r portRecord) isWhole() bool { return r.Port != "" && strings.Trim(r.Port, "0123456789") == "" }

const portSuffix = ".port.json"

// migratePort gives such a profile the name of its port.
func (f Folder) migratePort(host site.Host) {
	record, old := filepath.Join(f.sites(), string(host)+portSuffix), f.hostProfilePath(host)
	if !exists(record) {
		return
	}
	unlock, err := lock(context.Background(), old+".lock")
	if err == nil {
		defer unlock()
		err = f.moveToPort(host, record, old)
	}
	if err != nil {
		f.Warn("%s is meant for one port, and could not be renamed for it: %v", old, err)
	}
}

func (f Folder) moveToPort(host site.Host, record, old string) error {
	records, _, err := decodeEntries[portRecord](record)
	if err == nil && len(records) > 0 && exists(old) {
		if path := f.portProfilePath(site.App{Host: host, Port: records[0].Port}); !exists(path) {
			err = os.Rename(old, path)
		} else if _, err = f.keepCopy(old); err == nil { // that one was in use already
			err = os.Remove(old)
		}
	}
	if err == nil {
		err = os.RemoveAll(record) // last, so that a move which is cut short is finished later
	}
	return err
}
