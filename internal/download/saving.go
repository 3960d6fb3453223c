package download

import (
	"cmp"
	"errors"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

// saving is a file that the browser may be saving in its folder.
type saving struct {
	*Download
	wanted *request // nil if only a click is known
	claim  claim

	begun  bool
	last   Arrival   // ours, at the last look
	others []Arrival // the new files that nothing shows to be ours
	unseen error     // why the last look failed
}

// expect is for a file that the page at an address asks for or, with "", a tab of its own.
func (d *Download) expect(wanted *request, from string) *saving {
	return &saving{Download: d, wanted: wanted, claim: claim{address: cmp.Or(wanted, &request{}).URL, page: from}}
}

// look lists the new files that are ours. All are, in the folder of a browser that we started.
func (s *saving) look(waited time.Duration) (ours []Arrival, err error) {
	arrivals, err := s.Watch.look(waited)
	if s.unseen = err; err != nil {
		return nil, err
	}
	s.others = nil
	for _, arrival := range arrivals {
		if !s.Watch.folder.Shared || s.claim.covers(arrival) {
			ours, s.begun = append(ours, arrival), true
		} else {
			s.others = append(s.others, arrival)
		}
	}
	return ours, nil
}

func (s *saving) hasBegun(waited time.Duration) bool {
	_, err := s.look(waited)
	return s.begun || fault.Is(err, fault.Permission)
}

// mayBeDenied reports whether the file could be a denied site's.
func (s *saving) mayBeDenied() bool {
	isPagesOwn := s.wanted != nil && s.wanted.URL == ""
	return !isPagesOwn && s.tab.DeniesAnySite()
}

func (s *saving) await() (*File, error) {
	for {
		if file, err := s.take(timing.UsersFolder); file != nil || err != nil {
			return file, err
		}
		if !s.again() {
			return nil, s.timedOut(s.nothingCame())
		}
	}
}

// take returns the file once the browser has saved it, and until then nothing.
func (s *saving) take(waited time.Duration) (*File, error) {
	folder := s.Watch.folder
	ours, err := s.look(waited)
	before := s.last
	switch {
	case errors.Is(err, errStillListing), err != nil && s.wanted == nil: // the page may still offer it
		return nil, nil
	case err != nil:
		return nil, err
	case s.mayBeDenied() && (len(ours) > 1 || len(ours) == 1 && folder.Shared):
		return nil, errUnseenSource // before anything names it; one in our own folder is awaited, to be removed
	case len(ours) > 1:
		return nil, fault.New(fault.Ambiguous, "%s has several new files: %s", folder.Path, strings.Join(namesOf(ours), ", ")).
			Then("take the right one from there")
	case len(ours) == 0:
		return nil, s.checkVanished()
	}
	// A finished file is seen twice, as a browser may make it before its mark of one under way.
	if s.last = ours[0]; s.last != before {
		s.extend()
		s.showProgress(s.last.Bytes, 0)
		if s.last.Finished && s.isUnpacked(before) {
			return nil, unpacked(filepath.Join(folder.Path, s.last.Name))
		}
		return nil, nil
	} else if !before.Finished {
		return nil, nil
	}
	return s.open(filepath.Join(folder.Path, before.Name))
}

// checkVanished explains a file that was under way, and is no longer there.
func (s *saving) checkVanished() error {
	// Safari records a file's source some time after it has finished.
	isUnmarked := slices.ContainsFunc(s.others, func(other Arrival) bool { return other.Name == s.last.Name })
	switch {
	case s.last.Name == "" || isUnmarked:
		return nil
	case isArchiveName(s.last.Name) && len(s.others) > 0:
		return unpacked(s.Watch.folder.Path + ", which now has " + strings.Join(namesOf(s.others), ", "))
	}
	return fault.New(fault.Network, "the browser's download failed").Then("try again")
}

// isUnpacked knows an archive's contents: a folder or, if it held one file, that file.
func (s *saving) isUnpacked(before Arrival) bool {
	address, _, _ := strings.Cut(plain(s.last.Source.URL), "?")
	return s.last.IsFolder || (isArchiveName(before.Name) || isArchiveName(address)) && !isArchiveName(s.last.Name)
}

func isArchiveName(name string) bool {
	return slices.Contains([]string{".zip", ".gz", ".tgz", ".bz2", ".tbz"}, strings.ToLower(filepath.Ext(name)))
}

func unpacked(place string) *fault.Error {
	return fault.New(fault.Unsupported, "the browser has unpacked the archive into %s", place).
		Then(`take its files from there; to get archives whole, the user can turn off Open "safe" files in Safari's General settings`)
}

func (s *saving) open(path string) (*File, error) {
	shared := s.Watch.folder.Shared
	if !shared && s.mayBeDenied() {
		_ = os.Remove(path)
		return nil, errUnseenSource
	}
	if s.last.Bytes > MaxBytes {
		return nil, fault.From(TooLarge()).Then("take it from %s", path)
	}
	content, err := within(timing.Load, path, func() (*os.File, error) { return os.Open(path) })
	if err != nil {
		return nil, fault.New(fault.Permission, "cannot read the browser's download: %v", err).Then(allowFolder)
	}
	file := &File{Reader: timedFile{content, timing.Load}, Name: cmp.Or(SafeName(s.last.Name), "download"), Size: s.last.Bytes}
	if shared {
		file.path = path
	}
	s.atClose(func() {
		_ = content.Close()
		// A file in the user's folder may be moved. It is deleted only if it is beyond doubt, and has been of use.
		if !shared || file.saved || file.read && s.claim.isExactly(s.last.Source) {
			_ = os.Remove(path)
		} else {
			s.Warn("the browser's copy is still at %s", path)
		}
	})
	start, err := file.peek()
	if IsPage("", start) && AsksToSignIn("", start) {
		return nil, signInWall(cmp.Or(s.claim.address, path))
	}
	// The charset that comes with either is a guess, and not the server's word.
	file.ContentType = MediaType(cmp.Or(mime.TypeByExtension(filepath.Ext(path)), http.DetectContentType(start)))
	file.IsPage = IsPage("", start) && slices.Contains([]string{"", ".html", ".htm", ".pdf"}, filepath.Ext(path)) && !IsPageName(cmp.Or(s.wanted, &request{}).Name)
	return file, err
}

// nothingCame says what was seen by the deadline.
func (s *saving) nothingCame() *fault.Error {
	folder, next := s.Watch.folder, "for a slow site, add --timeout 2m"
	if folder.Shared {
		next += "; Safari may be asking the user whether to allow downloads, or save elsewhere than " + folder.Path + " (set SAFARI_DOWNLOADS)"
	}
	var others string
	if len(s.others) > 0 && !s.tab.DeniesAnySite() {
		others = "; new in " + folder.Path + ", and left there as nothing shows it to be this download: " + strings.Join(namesOf(s.others), ", ")
		if slices.ContainsFunc(s.others, func(other Arrival) bool { return other.IsFolder }) {
			others += " (a folder may be an archive that Safari has unpacked)"
		}
		next = "ask the user whether that is the file; " + next
	}
	switch {
	case errors.Is(s.unseen, errStillListing):
		return folderSilent(folder.Path)
	case s.unseen != nil:
		next += "; " + folder.Path + " could not be read, so " + allowFolder
	}
	switch {
	case s.last.Name != "" && others == "":
		return fault.New(fault.Network, "the browser's download has stalled").Then("try again")
	case s.claim.address != "":
		return fault.New(fault.Network, "the browser was asked for %s, and no file came%s", s.claim.address, others).Then("%s", next)
	}
	return fault.New(fault.NotVerified, "the target was clicked, and no file came%s", others).Then("run `safari snapshot -i`, as it may have opened a menu; %s", next)
}
