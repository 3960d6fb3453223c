package download

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"safari/internal/browser"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/timing"
)

const maxNamed = 20

// Watch notices what the browser starts to save during a command.
type Watch struct {
	folder browser.DownloadFolder
	since  time.Time
	names  []string // of what a load has become

	listing <-chan outcome[[]Arrival] // a read of the folder that has not returned yet
}

// NewWatch reads nothing yet.
func NewWatch(folder browser.DownloadFolder, since time.Time) *Watch {
	return &Watch{folder: folder, since: since}
}

// errStillListing is a look that found the folder's last read still waiting.
var errStillListing = errors.New("the folder has not answered")

// look lists the new files, for a caller that has waited so long for one.
func (w *Watch) look(waited time.Duration) ([]Arrival, error) {
	if w.folder.Path == "" || w.folder.Shared && waited < timing.UsersFolder {
		return nil, nil
	}
	if w.listing == nil {
		w.listing = inBackground(func() ([]Arrival, error) { return Arrivals(w.folder, w.since) })
	}
	select {
	case got := <-w.listing:
		w.listing = nil
		return got.value, got.err
	case <-time.After(timing.ListFolder):
		return nil, errStillListing
	}
}

// Follow lets a page's wait for a load end when that has become a download.
func (w *Watch) Follow(p *page.Page) {
	p.Diverted = func(waited time.Duration) bool {
		arrivals, _ := w.look(waited)
		w.names = namesOf(slices.DeleteFunc(arrivals, func(arrival Arrival) bool { return w.folder.Shared && !mayBeFrom(p.URL, arrival.Source) }))
		return w.Began()
	}
}

func namesOf(arrivals []Arrival) (names []string) {
	for _, arrival := range arrivals[:min(len(arrivals), maxNamed)] {
		names = append(names, arrival.Name)
	}
	return names
}

// Began reports whether the last look found a download.
func (w *Watch) Began() bool { return len(w.names) > 0 }

// Report adds to a reply the files that the browser is saving. The page's
// names for them stand in where the folder's are unknown, or may be a denied site's.
func (w *Watch) Report(out *reply.Reply, pageNames []string, deniesAnySite bool, warn func(string, ...any)) *reply.Reply {
	names := w.names
	if len(names) == 0 || deniesAnySite {
		names = nil
		for _, name := range pageNames[:min(len(pageNames), maxNamed)] {
			names = append(names, cmp.Or(SafeName(name), "download"))
		}
	}
	if len(names) == 0 {
		warn("the browser is saving a file, which is not named as it may come from a site that the user's rules deny; `safari download` checks that")
		return out
	}
	out = cmp.Or(out, reply.New()).Set("downloads", names)
	if w.folder.Path != "" {
		out.Set("downloads_folder", w.folder.Path)
	}
	return out.Say("the browser is saving %s in %s", reply.OneLine(strings.Join(names, ", ")), cmp.Or(w.folder.Path, "its own folder"))
}
