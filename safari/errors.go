package safari

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"safari/internal/fault"
	"safari/jxa"
)

// Error texts are localised, so only these numbers are read.
const (
	errJavaScriptOff   = 8
	errBadParameter    = -50
	errUserCancelled   = -128
	errNotRunning      = -600
	errConnectionLost  = -609
	errNoKeystrokes    = 1002
	errWrongType       = -1700
	errNotUnderstood   = -1708
	errEventTimedOut   = -1712
	errInvalidIndex    = -1719
	errNoSuchObject    = -1728
	errNotPermitted    = -1743
	errNotYetPermitted = -1744
	errThrown          = -2700
	errHandlerFailed   = -10000
	errSandboxed       = -10004
	errNoAssistive     = -25211
)

const (
	privacySettings = "System Settings > Privacy & Security > "
	findTheTab      = "run `safari tabs`, then `safari tab use ID` or `safari open URL --new-tab`"
)

func errorNumber(err error) int {
	var reported *jxa.Error
	if errors.As(err, &reported) {
		return reported.Number
	}
	return 0
}

// missing reports that the window or tab was not there, so nothing was done.
func missing(err error) bool {
	return errorNumber(err) == errNoSuchObject || errorNumber(err) == errInvalidIndex
}

// overdue reports that a deadline passed, ours or the event's own.
func overdue(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errorNumber(err) == errEventTimedOut
}

func unanswered(err error) bool {
	var lost *jxa.Unanswered
	return errors.As(err, &lost)
}

// explain words the failure of a request that changes nothing.
func (a *adapter) explain(err error) error {
	if err == nil {
		return nil
	}
	failure := a.describe(err)
	if failure.Effect == "" {
		return failure.With(fault.None)
	}
	return failure
}

// explainChange words the failure of a request that may have changed something.
func (a *adapter) explainChange(err error) error {
	switch errorNumber(err) {
	case errJavaScriptOff, errBadParameter, errNotRunning, errNotPermitted, errNotYetPermitted, errSandboxed,
		errNoSuchObject, errInvalidIndex, errNoKeystrokes, errNoAssistive:
		return a.explain(err) // refused before it began
	case 0:
		if !unanswered(err) {
			return a.explain(err)
		}
	}
	return a.describe(err).With(fault.Unknown)
}

func (a *adapter) describe(err error) *fault.Error {
	var known *fault.Error
	number := errorNumber(err)
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, context.Canceled):
		return fault.From(err)
	case overdue(err):
		return fault.New(fault.Timeout, "%s did not answer in time", a.name).
			Then("run `safari doctor`, which waits out a permission prompt; look at the page before repeating a change")
	case unanswered(err):
		return fault.New(fault.Crashed, "%v", err).Then("look at the page before repeating a change; the next command starts a new osascript")
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return fault.New(fault.BrowserMissing, "cannot start osascript: %v", err).Then("run this outside any sandbox that hides /usr/bin/osascript")
	case number == errJavaScriptOff:
		return fault.New(fault.Permission, "%s refused to run script (error 8), as it does while \"Allow JavaScript from Apple Events\" is off", a.name).
			Then("ask the user to turn on %s > Settings > Advanced > \"Show features for web developers\", then Settings > Developer > \"Allow JavaScript from Apple Events\" (before Safari 17 it is in the Develop menu)", a.name)
	case number == errNotPermitted, number == errNotYetPermitted, number == errSandboxed:
		return automationDenied(a.name, number)
	case number == errNotRunning, number == errConnectionLost:
		return fault.New(fault.NotRunning, "%s is not running", a.name).Then("ask the user to open %s; if it is open, a sandbox hides it, and `safari setup` mends that", a.name)
	case number == errBadParameter:
		return fault.New(fault.Usage, "%v", err)
	case missing(err):
		return fault.New(fault.Stale, "the window or tab went away (error %d)", number).Then(findTheTab)
	case number == errThrown && !a.permitted:
		return fault.New(fault.BrowserMissing, "%s cannot be reached, and may not be installed: %v", a.name, err).
			Then("install %s, or choose another --browser", a.name)
	}
	return fault.New(fault.Internal, "%s failed: %v", a.name, err)
}

// explainSystem words the failure of a request to System Events, where the
// same numbers mean other things.
func (a *adapter) explainSystem(err error, explain func(error) error) error {
	switch number := errorNumber(err); number {
	case errNotPermitted, errNotYetPermitted, errSandboxed:
		return automationDenied("System Events", number).With(fault.None)
	case errNoAssistive, errNoKeystrokes:
		return accessibilityDenied()
	case errNoSuchObject, errInvalidIndex:
		return fault.New(fault.Stale, "System Events could not reach %s's window (error %d): it changed, or Accessibility is denied", a.name, number).
			Then("try again, then run `safari doctor`").With(fault.None)
	}
	return explain(err)
}

func automationDenied(target string, number int) *fault.Error {
	if number == errSandboxed || number == errNotRunning { // no setting of macOS lifts this
		return fault.New(fault.Permission, "macOS refused an Apple event to %s (error %d), as it does from inside a sandbox", target, number).
			Then(fault.LeaveSandbox)
	}
	return fault.New(fault.Permission, "macOS refused an Apple event to %s (error %d): Automation is not granted, or a sandbox blocks it", target, number).
		Then("ask the user to turn on %s under %s in "+privacySettings+"Automation; if it is not listed there and no prompt appeared, have them try `safari doctor` in Terminal", target, responsibleApp())
}

func accessibilityDenied() *fault.Error {
	return fault.New(fault.Permission, "the Accessibility permission is not granted; native input and dialogs need it").
		Then("ask the user to turn on %s in "+privacySettings+"Accessibility", responsibleApp()).With(fault.None)
}

func screenRecordingDenied() *fault.Error {
	return fault.New(fault.Permission, "the Screen Recording permission is not granted; screenshots need it").
		Then("ask the user to run `safari setup`, or to turn on %s in "+privacySettings+"Screen Recording (Screen & System Audio Recording), adding it with + if it is not listed; then restart that app", responsibleApp()).
		With(fault.None)
}

func noCoreGraphics(err error) *fault.Error {
	return fault.New(fault.Unsupported, "CoreGraphics is unavailable: %v", err).
		Then("run this from a desktop login on the Mac, not over ssh").With(fault.None)
}

func (a *adapter) wrongHost() *fault.Error {
	return fault.New(fault.BrowserMissing, "%s needs macOS, and this host is %s", a.name, a.mac.System).
		Then("use --browser webkit here").With(fault.None)
}

func (a *adapter) blocked() *fault.Error {
	return fault.New(fault.DialogOpen, "the tab does not answer script while %s itself answers: a dialog is probably open, or the page is busy", a.name)
}

// responsibleApp names the app that macOS gives the permissions to: the one
// that started this command, not the command.
func responsibleApp() string {
	bundle := os.Getenv("__CFBundleIdentifier")
	switch {
	case bundle == "com.apple.Terminal":
		return "Terminal"
	case bundle == "com.googlecode.iterm2":
		return "iTerm"
	case bundle == "com.microsoft.VSCode":
		return "Visual Studio Code"
	case bundle != "" && !strings.ContainsFunc(bundle, func(r rune) bool { return r < ' ' || r > '~' }):
		return "the app " + bundle
	}
	return "the terminal or editor that runs this command"
}
