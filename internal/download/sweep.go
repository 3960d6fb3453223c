package download

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"safari/internal/browser"
	"safari/internal/config"
	"safari/internal/session"
)

// The limits of a folder where a browser of ours saves files.
const (
	keptFor      = 7 * 24 * time.Hour
	maxKeptBytes = 2 * MaxBytes
	// alwaysKeptFor leaves whoever was told of a file the time to use it, however full the folder is.
	alwaysKeptFor = 24 * time.Hour
)

// SweepSessions keeps the files of the browsers that we start from piling up.
func SweepSessions() {
	home, err := config.Home()
	if err != nil {
		return
	}
	for _, name := range session.Names(home) {
		Sweep(browser.Options{Home: home, Session: name}.DownloadFolder().Path)
	}
}

// Sweep removes the files that are past those limits, the oldest first. It is
// never for a folder of the user's. A file that cannot be removed is left.
func Sweep(folder string) {
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return // a link may lead to one
	}
	entries, _ := os.ReadDir(folder)
	var files []fs.FileInfo
	var total int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files, total = append(files, info), total+info.Size()
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		age := time.Since(file.ModTime())
		if (age > keptFor || age > alwaysKeptFor && total > maxKeptBytes) && os.Remove(filepath.Join(folder, file.Name())) == nil {
			total -= file.Size()
		}
	}
}
