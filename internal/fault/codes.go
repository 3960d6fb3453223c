package fault

// Code names a kind of failure. Codes and their exit statuses never change.
type Code string

// Every failure has one of these codes.
const (
	Internal       Code = "internal"
	ScriptError    Code = "script_error"
	Drift          Code = "drift"
	Usage          Code = "usage"
	BadPath        Code = "bad_path"
	TooLarge       Code = "too_large"
	NotFound       Code = "not_found"
	CacheMiss      Code = "cache_miss"
	Partial        Code = "partial"
	NotVerified    Code = "not_verified"
	Assertion      Code = "assertion"
	Ambiguous      Code = "ambiguous"
	Stale          Code = "stale"
	Covered        Code = "covered"
	Hidden         Code = "hidden"
	Disabled       Code = "disabled"
	Readonly       Code = "readonly"
	NotEditable    Code = "not_editable"
	NoTab          Code = "no_tab"
	DialogOpen     Code = "dialog_open"
	Permission     Code = "permission"
	NotRunning     Code = "not_running"
	BrowserMissing Code = "browser_missing"
	AuthWall       Code = "auth_wall"
	NoProfile      Code = "no_profile"
	Sensitive      Code = "sensitive"
	Denied         Code = "denied"
	Guarded        Code = "guarded"
	Held           Code = "held"
	Network        Code = "network"
	CannotWrite    Code = "cannot_write"
	NewerFormat    Code = "newer_format"
	Unsupported    Code = "unsupported"
	Crashed        Code = "crashed"
	Timeout        Code = "timeout"
	Interrupted    Code = "interrupted"
)

// Kind is a code with its exit status and the step that usually helps.
type Kind struct {
	Code Code
	Exit int
	Next string
}

const lookAgain = "run `safari snapshot -i` to see the page as it is now"

// Kinds lists every code, by exit status.
var Kinds = []Kind{
	{Internal, 1, "run `safari doctor`, and report this if it finds nothing"},
	{ScriptError, 1, "correct the script; what ran before the error is not undone"},
	{Drift, 1, "look at the page, update its profile, then run `safari map capture`"},
	{Usage, 2, "run `safari help`"},
	{BadPath, 2, "give the path of an ordinary file"},
	{TooLarge, 2, "split the work into smaller parts"},
	{NotFound, 11, lookAgain},
	{CacheMiss, 11, "find the element, then run `safari do record`"},
	{Partial, 12, "read each item's error, and repeat only those that failed"},
	{NotVerified, 13, lookAgain},
	{Assertion, 13, lookAgain},
	{Ambiguous, 14, "choose one of the candidates"},
	{Stale, 14, "run `safari snapshot -i` for fresh refs"},
	{Covered, 14, "close or answer what covers the target first"},
	{Hidden, 14, "do what reveals the target first"},
	{Disabled, 14, "do what enables the target first"},
	{Readonly, 14, "look for the control that sets this field"},
	{NotEditable, 14, "choose a control of the right kind from `safari form discover`"},
	{NoTab, 14, "run `safari open URL`, or `safari tabs` and `safari tab use ID`"},
	{DialogOpen, 15, "run `safari dialog status`, then `dialog dismiss` or, with the user's consent, `dialog accept`"},
	{Permission, 20, "run `safari doctor`"},
	{NotRunning, 20, "ask the user to open Safari"},
	{BrowserMissing, 21, "run `safari doctor`"},
	{AuthWall, 22, "have the user sign in with `safari handoff MESSAGE`, then try again"},
	{NoProfile, 23, "run `safari map draft` on a page of the site"},
	{Sensitive, 28, "have the user do this by hand, with `safari handoff MESSAGE`"},
	{Denied, 28, "tell the user; only they may change the site's rule"},
	{Guarded, 29, "run the guarded action by itself, with the user's consent"},
	{Held, 29, "with the user's consent, run `safari send ID`; or run `safari cancel ID`"},
	{Network, 30, "check the address and the connection"},
	{CannotWrite, 31, "check that the folder exists, is writable and has space"},
	{NewerFormat, 33, "upgrade safari; the file was left as it is"},
	{Unsupported, 41, "use another --browser for this action"},
	{Crashed, 42, "run `safari open URL` to start again"},
	{Timeout, 43, "look at the page before trying again with a longer --timeout"},
	{Interrupted, 130, lookAgain},
}

// usualCommands are the Advises of the usual next steps.
var usualCommands = map[Code]string{
	Internal: "doctor", Permission: "doctor", BrowserMissing: "doctor",
	NotFound: "snapshot -i", NotVerified: "snapshot -i", Assertion: "snapshot -i", Stale: "snapshot -i",
}

func (c Code) kind() (Kind, bool) {
	for _, kind := range Kinds {
		if kind.Code == c {
			return kind, true
		}
	}
	return Kinds[0], false
}

// Exit is the process status for the code.
func (c Code) Exit() int {
	kind, _ := c.kind()
	return kind.Exit
}

// Valid reports whether the code is one of ours; pages can send any text.
func (c Code) Valid() bool {
	_, ok := c.kind()
	return ok
}
