// Package safari is the adapter for the user's own Safari, which it drives
// with Apple events through osascript.
//
// Safari's tabs have no id, so most of this package is about proving that a
// tab is ours: see handle.go, guard.js and evidence.go. It has been tested
// against a simulated Mac only; references/verification.md says what that shows.
package safari

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"safari/cgwindow"
	"safari/internal/browser"
	"safari/internal/store"
	"safari/internal/timing"
	"safari/jxa"
)

// Mac is what the adapter uses of its host.
type Mac struct {
	// System is the host's GOOS. Anywhere but on darwin every call fails.
	System        string
	Osascript     string
	Screencapture string
	WindowServer  func() (cgwindow.Server, error)
	// Processes names the user's processes. If it is nil, the kernel is asked.
	Processes func() []string
	// Open is open(1), which shows an app or a pane of System Settings. If it is nil, the system's is run.
	Open func(ctx context.Context, args ...string) error
	// ReadDir lists a folder, and Attribute gives a file's extended attribute or nil. If they are nil, the kernel is asked.
	ReadDir   func(path string) ([]os.DirEntry, error)
	Attribute func(path, name string) []byte
}

// Browsers gives the adapter's factory for each value of --browser.
func Browsers(mac Mac) map[string]browser.Factory {
	if mac.Processes == nil {
		mac.Processes = processNames
	}
	if mac.Open == nil {
		mac.Open = systemOpen
	}
	if mac.ReadDir == nil {
		mac.ReadDir = os.ReadDir
	}
	if mac.Attribute == nil {
		mac.Attribute = systemAttribute
	}
	factory := func(name, bundle string) browser.Factory {
		return func(options browser.Options) (browser.Adapter, error) {
			return &adapter{
				mac: mac, options: options, name: name, screenIDs: map[windowID]cgwindow.ID{},
				runner: jxa.New(mac.Osascript, bundle), windowServer: sync.OnceValues(mac.WindowServer),
			}, nil
		}
	}
	return map[string]browser.Factory{
		"safari":         factory("Safari", "com.apple.Safari"),
		"safari-preview": factory("Safari Technology Preview", "com.apple.SafariTechnologyPreview"),
	}
}

type adapter struct {
	mac          Mac
	options      browser.Options
	name         string
	runner       *jxa.Runner
	windowServer func() (cgwindow.Server, error)
	// permitted is set once Safari has answered, so no prompt can be pending.
	permitted bool
	// presenting is set while the person has been handed our tab.
	presenting bool
	locks      []string // those that we have taken
	// screenIDs are the CoreGraphics windows that a move has proved ours.
	screenIDs      map[windowID]cgwindow.ID
	capturedHidden bool
}

var _ interface {
	browser.Adapter
	browser.Placer
	browser.Prompter
	browser.Presenter
	browser.Stager
	browser.ScreenCapturer
	browser.Downloader
	browser.PermissionAsker
	browser.Inputter
	browser.DialogHandler
	browser.WindowLister
	browser.SelfTester
} = (*adapter)(nil)

type args = map[string]any

func (a *adapter) Release() { a.runner.Close() }

// call carries out one JXA operation. Its errors are the runner's own, so that
// callers can look at the number before they explain it.
func (a *adapter) call(ctx context.Context, op string, arguments args, result any) error {
	return a.send(ctx, jxa.Request{Op: op, Args: arguments}, result)
}

func (a *adapter) send(ctx context.Context, request jxa.Request, result any) error {
	if a.mac.System != "darwin" {
		return a.wrongHost()
	}
	began := time.Now()
	err := a.exchange(ctx, request, result)
	a.options.Log.Debug().Str("op", request.Op).Dur("took", time.Since(began)).
		Bool("ok", err == nil).Int("number", errorNumber(err)).Msg("osascript")
	return err
}

// noticePrompt tells the user about a likely prompt, unless stopped in time.
func (a *adapter) noticePrompt(target string) (stop func()) {
	if a.options.Notify == nil {
		return func() {}
	}
	timer := time.AfterFunc(timing.PromptNotice, func() {
		a.options.Notify("waiting for macOS: if it asks whether " + responsibleApp() + " may control " + target + ", choose Allow")
	})
	return func() { timer.Stop() }
}

// The locks are shared by all sessions. Take screenLock before tabsLock.
const (
	// tabsLock covers opening and closing, which move other sessions' tabs.
	tabsLock = "safari-tabs.lock"
	// screenLock covers the selected tab, the focus, the pointer and the keyboard.
	screenLock = "safari-screen.lock"
)

func (a *adapter) lock(ctx context.Context, name string) (unlock func(), err error) {
	if a.mac.System != "darwin" {
		return nil, a.wrongHost()
	}
	if slices.Contains(a.locks, name) {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timing.SafariLock)
	defer cancel()
	release, err := store.Lock(ctx, filepath.Join(a.options.Home, name))
	if err != nil {
		return nil, err
	}
	a.locks = append(a.locks, name)
	return func() {
		a.locks = slices.DeleteFunc(a.locks, func(taken string) bool { return taken == name })
		release()
	}, nil
}

// afterwards is a context for cleaning up, which works when ctx has ended.
func afterwards(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), timing.Cleanup)
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// eventually polls until the condition holds, fails, or has had its time. The
// last look begins after that time, since on a busy Mac one look can use it all.
func eventually(ctx context.Context, within time.Duration, condition func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(within); ; {
		last := time.Now().After(deadline)
		if isTrue, err := condition(); isTrue || err != nil || last {
			return isTrue, err
		}
		if err := pause(ctx, timing.SafariPause); err != nil {
			return false, err
		}
	}
}
