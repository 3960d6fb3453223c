package safari

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
	"howett.net/plist"

	"safari/internal/browser"
)

const (
	// whereFroms is the extended attribute that Finder shows as "Where from": the
	// file's address, then that of the page which led to it (WebKit's FileSystemMac.mm).
	whereFroms = "com.apple.metadata:kMDItemWhereFroms"
	// maxAttributeBytes leaves room for two long signed addresses.
	maxAttributeBytes = 64 << 10
)

// DownloadFolder is Safari's default, as its settings are closed to other programs.
func (a *adapter) DownloadFolder() browser.DownloadFolder {
	path := os.Getenv("SAFARI_DOWNLOADS")
	if home, err := os.UserHomeDir(); path == "" && err == nil {
		path = filepath.Join(home, "Downloads")
	}
	return browser.DownloadFolder{Path: path, Shared: true, List: a.mac.ReadDir, SourceOf: a.sourceOf}
}

func (a *adapter) sourceOf(path string) browser.FileSource {
	// A download under way is a folder, with its own record.
	if filepath.Ext(path) == ".download" {
		var record struct{ DownloadEntryURL string }
		data, _ := os.ReadFile(filepath.Join(path, "Info.plist"))
		_, _ = plist.Unmarshal(data, &record)
		return browser.FileSource{URL: record.DownloadEntryURL}
	}
	var addresses []string
	if data := a.mac.Attribute(path, whereFroms); len(data) > 0 {
		_, _ = plist.Unmarshal(data, &addresses)
	}
	addresses = append(addresses, "", "")
	return browser.FileSource{URL: addresses[0], Referrer: addresses[1]}
}

func systemAttribute(path, name string) []byte {
	data := make([]byte, maxAttributeBytes)
	size, err := unix.Lgetxattr(path, name, data)
	if err != nil {
		return nil
	}
	return data[:size]
}
