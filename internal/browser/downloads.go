package browser

import (
	"os"
	"path/filepath"
)

// DownloadFolder is where a browser saves the files that it downloads itself.
type DownloadFolder struct {
	Path   string
	Shared bool // the user's own downloads go there too
	// List reads the folder. It may wait while the system asks the user about that.
	List func(path string) ([]os.DirEntry, error)
	// SourceOf is set for a shared folder.
	SourceOf func(path string) FileSource
}

// FileSource is what a browser has recorded about a download. It is empty for any other file.
type FileSource struct {
	URL      string // perhaps after redirects
	Referrer string // the page that led to it, if one did
}

// Downloader is a browser whose downloads land on this machine.
type Downloader interface {
	// DownloadFolder has an empty Path if the folder is not known. It starts no browser.
	DownloadFolder() DownloadFolder
}

// DownloadFolder is the session's folder for a browser that we start. It is in
// the data folder, so its files outlive the browser.
func (o Options) DownloadFolder() DownloadFolder {
	if o.Home == "" {
		return DownloadFolder{}
	}
	return DownloadFolder{Path: filepath.Join(o.Home, "downloads", o.Session), List: os.ReadDir}
}
