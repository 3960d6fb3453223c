package timing

import "time"

// Safari.
const (
	// PromptNotice is how long the first event may take before we say that a permission prompt is the likely cause.
	PromptNotice = 2 * time.Second
	// SafariLock bounds the wait for another session's open, close or capture.
	SafariLock = 60 * time.Second
	// SafariChange is how long Safari has to show a change that it accepted.
	SafariChange = 2 * time.Second
	// SafariPopup is how long a popup has to appear and start answering.
	SafariPopup = 1500 * time.Millisecond
	// QuickLoad is kept short, as the user may be waiting to have their tab back.
	QuickLoad = 300 * time.Millisecond
	// Paint lets Safari draw a tab that has just been selected. No event tells.
	Paint = 150 * time.Millisecond
	// Capture bounds a screencapture that hangs.
	Capture = 20 * time.Second
	// Probe is how long a tab has to answer a script that does nothing.
	Probe = 1500 * time.Millisecond
	// OwnTabProbe is the same for our own tab, within the caller's deadline.
	OwnTabProbe = 30 * time.Second
	// Diagnosis is our own allowance, past the caller's deadline, for telling a dialog from a slow reply: a new
	// osascript, two listings and a probe, on a busy Mac too.
	Diagnosis = Probe + 4500*time.Millisecond
	// Drain is how long the output of a child that has ended is still read.
	Drain = time.Second
)

// The self-test. No time here counts what Safari takes to answer us.
const (
	// CheckStep bounds one request that hangs.
	CheckStep = 20 * time.Second
	// CheckLoad is how long a local page has to arrive.
	CheckLoad = 10 * time.Second
	// CheckEvent is how long it has to notice something.
	CheckEvent = 2 * time.Second
	// CheckSilence is how long a hidden tab is left alone. WebKit may suspend one that was never shown 3 s after it
	// has loaded (NavigationState.mm).
	CheckSilence = 10 * time.Second
)

// Headless browsers.
const (
	// Popup is how long a window that a page asked for may take to appear.
	Popup = time.Second
	// ChromiumCommit is how long a script waits for a load that its own command started. Chromium runs none between a
	// load's start and its commit, so after this the reply is that of a script that lost its document.
	ChromiumCommit = 250 * time.Millisecond
	// SaveProfile is how long Chromium gets to write its persistent profile.
	SaveProfile = 4 * time.Second
	// WindowTitle is how long a listing waits for one window's title.
	WindowTitle = time.Second
	// DriverAnswer bounds a question that the driver answers without the page.
	DriverAnswer = 2 * time.Second
	// DriverLeave is how long a WebDriver server gets to end our session.
	DriverLeave = 5 * time.Second
	// SilencePause is how often we look into why a page is silent.
	SilencePause = 150 * time.Millisecond
)

// The keeper of a headless browser.
const (
	// KeeperAccount is how long past a deadline we wait for the keeper's own account, which knows the cause and the
	// effect.
	KeeperAccount = 250 * time.Millisecond
	// KeeperWatch is how often a keeper looks for its files and the time.
	KeeperWatch = 500 * time.Millisecond
	// KeeperTransfer bounds reading a request and writing a reply.
	KeeperTransfer = 30 * time.Second
	// KeeperRest passes after a large reply before its memory is given back, since more pieces may follow.
	KeeperRest = 100 * time.Millisecond
	// BrowserStop is how long the browser gets to stop in good order.
	BrowserStop = 6 * time.Second
	// KeeperQuit is longer than BrowserStop. After it the keeper is killed.
	KeeperQuit = 8 * time.Second
)
