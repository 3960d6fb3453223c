package safari

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"
	"unicode/utf16"

	"safari/internal/browser"
	"safari/internal/fault"
)

const (
	handleVersion = 1
	// maxNonces is how many earlier documents of a tab we recognise when they
	// come back from the back-forward cache.
	maxNonces = 8
	// loadSlack is how long after our last call a load may start and still
	// count as its consequence.
	loadSlack = 2 * time.Second
)

// windowID is AppleScript's id for a window, and no other API's.
type windowID int

// place is where a tab sits. It is whatever sits there at each use.
type place struct {
	Window windowID `json:"w"`
	Index  int      `json:"i"` // from 0
}

func (p place) with(more args) args {
	all := args{"window": p.Window, "index": p.Index}
	maps.Copy(all, more)
	return all
}

// digest stands for a URL or an origin. guard.js computes the same.
type digest uint32

func digestOf(text string) digest {
	sum := uint32(2166136261) // FNV-1a, over UTF-16 units
	for _, unit := range utf16.Encode([]rune(text)) {
		sum = (sum ^ uint32(unit)) * 16777619
	}
	return digest(sum)
}

// instant is a time in Unix milliseconds.
type instant int64

func now() instant { return instant(time.Now().UnixMilli()) }

func (t instant) plus(length time.Duration) instant { return t + instant(length.Milliseconds()) }

// handle is all that we know about one tab. A tab that was only listed has a
// place and a URL; one that is opening has a load too; one that has run our
// guard is bound to a document.
type handle struct {
	Version int `json:"v"`
	place
	URL digest `json:"url"`
	// Duplicate says that another tab showed the same URL when this one was listed.
	Duplicate bool `json:"twinned,omitempty"`

	// Nonces holds the nonces of the tab's documents, the present one first.
	Nonces  []string `json:"trail,omitempty"`
	Origin  digest   `json:"origin,omitempty"`
	History int      `json:"history,omitempty"`
	Opener  bool     `json:"opener,omitempty"`
	// Empty says that the tab holds no site's page: it is new, blank or an error.
	Empty bool    `json:"empty,omitempty"`
	Seen  instant `json:"seen,omitempty"`
	// Unfinished says that the present document was still loading. WebKit sends such a one no
	// pagehide, so it leaves no mark. One stalled image or frame can keep it so for ever.
	Unfinished bool `json:"unfinished,omitempty"`
	// Unseen says that nobody has had the present document in view.
	Unseen bool `json:"unseen,omitempty"`
	// PaintsHidden says that an unseen document was painted all the same.
	PaintsHidden bool `json:"paintsHidden,omitempty"`

	// Seed gives the nonces of a tab that we opened, and Named counts those used.
	// So a command knows the documents that one before it named and never saved.
	Seed  string `json:"seed,omitempty"`
	Named int    `json:"named,omitempty"`

	// OwnWindow is the window that we made for the tab, and Pinned the tabs that it came with.
	OwnWindow windowID `json:"ownWindow,omitempty"`
	Pinned    []digest `json:"pinned,omitempty"`
	Profile   string   `json:"profile,omitempty"`

	// Blocked says that the tab last gave no answer. Script sent to it now would
	// wait behind its dialog, and run when nobody expects it.
	Blocked bool `json:"blocked,omitempty"`

	// WindowURLs is the URLs of the window's tabs when we last listed them, and ListedIndex
	// our index among them. Index may be newer than both.
	WindowURLs  []digest `json:"row,omitempty"`
	ListedIndex int      `json:"seat,omitempty"`

	// From and Until span the latest run of calls that may have started a load.
	From  instant `json:"from,omitempty"`
	Until instant `json:"until,omitempty"`
	// Want is the address that we asked for, until a page arrives.
	Want       digest  `json:"want,omitempty"`
	WantOrigin digest  `json:"wantOrigin,omitempty"`
	Asked      instant `json:"asked,omitempty"`

	read       instant // when the present call began
	navigating bool    // the running command may start a load
	selected   bool    // the present call found the tab selected
	patient    bool    // the caller's deadline says how long our tab may be busy
	presented  bool    // the person has been handed the tab, and we only watch
	greets     bool    // a document that arrives is to be woken
}

func readHandle(tab browser.Tab) (*handle, error) {
	h := &handle{navigating: tab.Navigating, read: now()}
	err := json.Unmarshal([]byte(tab.Handle), h)
	switch {
	case err == nil && h.Version > handleVersion:
		return nil, fault.New(fault.NewerFormat, "a newer safari recorded this tab").With(fault.None)
	case err != nil || h.Version != handleVersion || h.Index < 0 || h.ListedIndex < 0 || h.ListedIndex > max(0, len(h.WindowURLs)-1):
		return nil, fault.New(fault.NoTab, "the record of this tab is damaged").With(fault.None)
	}
	// The call that starts a load may come just before the flag.
	if h.navigating && h.Seen > h.Until && now() <= h.Seen.plus(loadSlack) {
		h.noteLoadCall(h.Seen)
	}
	return h, nil
}

func (h *handle) tab() browser.Tab {
	h.Version = handleVersion
	encoded, _ := json.Marshal(h) // numbers and strings always marshal
	return browser.Tab{Handle: string(encoded), Navigating: h.navigating}
}

// holding runs work on the tab's handle, and keeps what work learns.
func holding(tab *browser.Tab, work func(*handle) error) error {
	h, err := readHandle(*tab)
	if err != nil {
		return err
	}
	defer func() { tab.Handle = h.tab().Handle }()
	return work(h)
}

func (h *handle) bound() bool { return len(h.Nonces) > 0 }

func (h *handle) onlyListed() bool { return !h.bound() && h.From == 0 }

// opening reports that no page has arrived yet for the address we asked for.
func (h *handle) opening() bool { return h.Empty && h.Want != 0 }

// loading reports that the running command has reached this tab, recently, with
// a call that may start a load. The flag alone is set before anything is sent.
func (h *handle) loading() bool {
	return h.navigating && h.From != 0 && h.read <= h.Until.plus(loadSlack)
}

// noteLoadCall records a call, sent at the given time, that may have started a load.
func (h *handle) noteLoadCall(sent instant) {
	switch {
	case sent <= h.Until.plus(loadSlack), h.opening():
		// The same run goes on.
	case h.Blocked: // and so does one that a dialog held up
		if h.Seen > h.Until {
			h.From = h.Seen
		}
	default:
		h.From, h.Want = sent, 0
	}
	h.Until = now()
}

// noteUnansweredCall is noteLoadCall for a call that got no answer. Unless the tab was
// there a moment before, the call may have gone to whatever took its place.
func (h *handle) noteUnansweredCall(sent instant) {
	if h.bound() && sent <= max(h.Seen, h.Until).plus(loadSlack) {
		h.noteLoadCall(sent)
	}
}

// noteRequest records that Safari was told, from the given time until now, to load an address.
func (h *handle) noteRequest(address string, sent instant) {
	h.Want, h.WantOrigin = addressDigest(address), originDigest(address)
	h.From, h.Asked, h.Until = sent, now(), now()
}

// moveTo records where the tab is among its neighbours.
func (h *handle) moveTo(at place, all layout) {
	h.place, h.ListedIndex, h.WindowURLs = at, at.Index, all.window(at.Window).row()
	if h.ListedIndex >= len(h.WindowURLs) {
		h.ListedIndex, h.WindowURLs = 0, nil
	}
}

// bind records a document that the guard accepted.
func (h *handle) bind(page *facts, sent instant) {
	changed := !h.bound() || h.Nonces[0] != page.nonce
	if changed {
		h.Named += h.unsaved(page.nonce) + 1
		h.Unseen = !h.selected && h.OwnWindow != h.Window && (h.loading() || !page.painted)
		earlier := slices.DeleteFunc(h.Nonces, func(nonce string) bool { return nonce == page.nonce })
		h.Nonces = append([]string{page.nonce}, earlier[:min(len(earlier), maxNonces-1)]...)
	}
	h.Unseen = h.Unseen && !page.visible && page.visibilityChanges == 0
	h.PaintsHidden = h.PaintsHidden || h.Unseen && page.painted
	arrived := page.url == h.Want && page.url != h.URL
	if arrived || changed && page.kind != blankPage {
		h.Want, h.WantOrigin, h.Asked = 0, 0, 0
	}
	if page.kind == sitePage || h.Want == 0 && page.kind == blankPage {
		h.URL = page.url // otherwise Safari lists the address that it tried
	}
	h.Origin, h.History, h.Opener, h.Empty = page.origin, page.history, page.opener, page.kind != sitePage
	h.Duplicate, h.Blocked, h.Seen, h.Unfinished = false, false, sent, page.unfinished
	if h.navigating {
		h.noteLoadCall(sent)
	}
}

const nonceBytes = 8

// nonce is the name for the tab's next document, or for one that many after it.
// A page that knows its own cannot work out another.
func (h *handle) nonce(ahead int) string {
	if h.Seed == "" {
		return newNonce()
	}
	sum := sha256.Sum256([]byte(h.Seed + strconv.Itoa(h.Named+ahead)))
	return hex.EncodeToString(sum[:nonceBytes])
}

// unsaved says how far ahead of our count the nonce is, or -1 if it is not.
func (h *handle) unsaved(nonce string) int {
	for ahead := 0; h.Seed != "" && ahead < maxNonces; ahead++ {
		if h.nonce(ahead) == nonce {
			return ahead
		}
	}
	return -1
}

func newNonce() string {
	var random [nonceBytes]byte
	_, _ = rand.Read(random[:]) // it never fails
	return hex.EncodeToString(random[:])
}

func isNonce(text string) bool {
	decoded, err := hex.DecodeString(text)
	return err == nil && len(decoded) == nonceBytes
}
