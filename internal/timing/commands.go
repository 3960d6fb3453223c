// Package timing holds how long we wait for each thing, and why. The page
// scripts have theirs in assets/src/core/timing.js.
package timing

import "time"

// What --timeout replaces.
const (
	// Target is how long an action waits for its target.
	Target = 3 * time.Second
	// Load is how long a page may take to load.
	Load = 30 * time.Second
	// Prompt lets the user answer a prompt of ours, or macOS's first for a permission.
	Prompt = 120 * time.Second
	// Handoff lets the user sign in, with a second factor.
	Handoff = 5 * time.Minute
	// SelfTest is for all of the checks together.
	SelfTest = 5 * time.Minute
	// Answer is how long one page call may go unanswered, and so how long a dialog in Safari takes to be noticed.
	Answer = 5 * time.Second
	// WholePageAnswer is that for a call which crosses a very large page.
	WholePageAnswer = 15 * time.Second
	// LeastAnswer keeps a short --timeout from cutting off a page that is merely busy.
	LeastAnswer = 2 * time.Second
	// Sweep is for scrolling through a list that has an end.
	Sweep = 3 * time.Minute
	// Feed is for one that keeps loading more.
	Feed = 30 * time.Second
	// PDFText is for the text of the longest PDF that we read.
	PDFText = 2 * time.Minute
	// MaxTimeout bounds --timeout itself.
	MaxTimeout = time.Hour
)

// Following a page.
const (
	// Commit is how long a change waits for the navigation that it starts.
	Commit = 5 * time.Second
	// Settle covers the page scripts' own waits for the page to go quiet.
	Settle = 10 * time.Second
	// Recall is how much longer a page gets to say what became of a change, once it has used up its time.
	Recall = 5 * time.Second
	// Resources is how long a parsed document may wait for images and the like.
	Resources = 3 * time.Second
	// FormField is added for each field of a form, since a list may have to be searched.
	FormField = 5 * time.Second
	// NativeKey is added for each key of native typing.
	NativeKey = 20 * time.Millisecond
	// ButtonHeld is how long a native click's button stays down. As under a person's finger, the field that the press
	// has left commits its value meanwhile.
	ButtonHeld = 80 * time.Millisecond
	// PDFStrip is above the time that the page scripts give a view to load.
	PDFStrip = 5 * time.Second
	// Resize is how long a page may take to learn of its window's new size.
	Resize = 2 * time.Second
	// Race is how long we poll a loading tab at RacePause, to arrive before its scripts.
	Race = 10 * time.Second
	// Cleanup is for putting back what we moved or left on a page. After an interruption, on Safari, that includes
	// starting a new osascript.
	Cleanup = 5 * time.Second
	// SilentCleanup is that for a page which has just used up its time.
	SilentCleanup = time.Second
	// ScrollBack is for returning a page to where it was before a picture or a PDF.
	ScrollBack = 2 * time.Second
)

// Turning a list's pages.
const (
	// RowsStill is how long rows must stay as they are, unless they came all at once.
	RowsStill = 300 * time.Millisecond
	// LastPageStill is that for a page which is short or has no way on: it may only be half drawn.
	LastPageStill = 1500 * time.Millisecond
	// RowsBusy is how long a page that has new rows is given to stop loading, which some never do.
	RowsBusy = 10 * time.Second
)

// The time between two looks.
const (
	// RacePause is as short as can be, since a page's scripts do not wait for ours.
	RacePause = time.Millisecond
	// FirstPause is short because most pages answer within a frame. It grows to LongestPause.
	FirstPause = 4 * time.Millisecond
	// LongestPause keeps a suspended page's process running, and lets Safari's adapter see each load begin.
	LongestPause = 100 * time.Millisecond
	// RowsPause gives several looks within RowsStill.
	RowsPause = 50 * time.Millisecond
	// TransferPause is for a download that has nothing new.
	TransferPause = 25 * time.Millisecond
	// FolderPause is for a downloads folder, each look at which lists it.
	FolderPause = 40 * time.Millisecond
	// SafariPause is longer than most, as each look costs an Apple event.
	SafariPause = 40 * time.Millisecond
	// DriverPause is for a WebDriver server, which answers over loopback.
	DriverPause = 10 * time.Millisecond
	// LockPause is for a lock, which is seldom held for longer than one command.
	LockPause = 5 * time.Millisecond
	// RemovePause is for a folder that a dying browser still writes to.
	RemovePause = 10 * time.Millisecond
)

// Files.
const (
	// MemoryLock lets many sessions take their turns at one file of site memory.
	MemoryLock = 20 * time.Second
	// LogLock is for the log and the visits, which other sessions write too.
	LogLock = 2 * time.Second
	// StatsLock is short because no command should wait for its statistics.
	StatsLock = 50 * time.Millisecond
	// ClearParts bounds clearing away killed downloads, as one may be on a disk that no longer answers.
	ClearParts = 2 * time.Second
	// UsersFolder passes before the user's downloads folder is looked in, since macOS asks the user about the first
	// look.
	UsersFolder = 2 * time.Second
	// ListFolder is how long one look waits for that folder.
	ListFolder = 250 * time.Millisecond
)

// The MCP server.
const (
	// HostSilence is how long a call may be silent. Hosts give up after 60 s.
	HostSilence = 45 * time.Second
	// Progress is the time between two notices of progress.
	Progress = 2 * time.Second
	// LastAnswers is how long calls may go on once the client has closed its end.
	LastAnswers = 2 * time.Second
)
