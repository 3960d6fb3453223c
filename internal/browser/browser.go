// Package browser is the narrow interface between actions and browsers.
//
// Every method ends when its context does, and fails with a *fault.Error.
// A request that may have reached the page is never sent twice; when it gets
// no answer, its error has the effect fault.Unknown.
package browser

import (
	"context"

	"github.com/rs/zerolog"
)

// Adapter is what every browser offers. Making one starts no process.
// Calls on one adapter come one at a time.
type Adapter interface {
	// Tabs lists the open tabs, and says which of the known ones each is. It
	// works while a dialog is open, and never starts a browser.
	Tabs(ctx context.Context, known []Tab) ([]Listing, error)
	// Open starts loading url in a new tab, leaving the user's selection
	// alone. The tab that it returns is Navigating.
	Open(ctx context.Context, url string) (Tab, error)
	// Navigate starts loading url in tab and returns at once.
	Navigate(ctx context.Context, tab *Tab, url string) error
	// Evaluate calls the script in the tab's top frame, in the page's world,
	// without waiting for promises. It follows Safari's rule: the reply is ""
	// when the script throws, does not parse, or loses its document.
	//
	// A tab that is gone or cannot be proved ours is fault.Stale; an open
	// dialog is fault.DialogOpen, also when this very script opened it.
	Evaluate(ctx context.Context, tab *Tab, script Script) (string, error)
	// Popups returns the tabs that opener has just opened, given the
	// addresses that the page asked for. It returns each tab once.
	Popups(ctx context.Context, opener *Tab, urls []string) ([]Tab, error)
	// Show makes tab the current one of its window, and leaves it so.
	Show(ctx context.Context, tab *Tab) error
	// Close closes tab, and verifies that it went.
	Close(ctx context.Context, tab *Tab) error
	// Doctor checks what the adapter needs. It starts no browser.
	Doctor(ctx context.Context) []Check
	// Release frees what this process holds. Tabs stay open.
	Release()
}

// Options configure an adapter for one session.
type Options struct {
	Home    string // the data folder; it may not exist yet
	Session string // a name that is safe in a path
	Headed  bool   // show the window of a browser that we start
	Profile string // a name for a persistent profile, or "" for none
	Log     zerolog.Logger
	// Greeting is statements for a hidden document that has just arrived in a tab
	// of ours. An adapter that needs several calls to recognise one sends them with the first.
	Greeting func() string
	// Notify tells a waiting person why nothing is happening.
	Notify func(message string)
}

// Factory makes the adapter for one value of --browser.
type Factory func(Options) (Adapter, error)

// Tab is our hold on one tab.
type Tab struct {
	// Handle belongs to the adapter, which may rewrite it in any call. It is
	// stored between commands, so it holds no URL, title or page content.
	Handle string `json:"handle"`
	// Navigating says that the running command may have started a load in
	// this tab, which is evidence that a new document there is ours.
	Navigating bool `json:"-"`
}

// Unknown is the Known of a listing that is none of the caller's tabs.
const Unknown = -1

// Listing is one open tab.
type Listing struct {
	Tab   Tab
	Known int // index into the caller's tabs, or Unknown
	URL   string
	Title string
	Front bool // what the user is looking at; true for at most one tab
}
