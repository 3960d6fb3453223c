package sim

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"safari/internal/browser/webdriver"
)

// A lever is one switch. Its first value is the one after a reset; a lone value
// is only that default, and any other of its kind may be set.
type lever struct {
	name   string
	values string
	about  string
}

func levers() []lever { return slices.Concat(stateLevers(), faultLevers(), unconfirmedLevers()) }

// stateLevers are the state of the Mac.
func stateLevers() []lever {
	return []lever{
		{"running", "yes no", "whether Safari runs"},
		{"app", "safari preview", "which of the two is installed"},
		{"automation", "granted denied prompt sandboxed unreachable invisible", "with prompt, events wait until it is set to another value; the last three are sandboxes, with -10004, -600, and -600 where Safari also seems not to run (anthropics/claude-code#52231)"},
		{"system-events", "granted denied", "Automation of System Events"},
		{"javascript", "on off", "Allow JavaScript from Apple Events"},
		{"screen", "granted denied", "Screen Recording"},
		{"accessibility", "granted denied", "Accessibility"},
		{"window-server", "yes no", "no is a login over ssh"},
		{"locale", "en en-GB zh terse", "error texts, button titles and the app's name; terse is JXA's \"An error occurred.\""},
		{"keyboard", "us international russian pinyin unknown", "the input source"},
		{"keyboard-focus", "page toolbar stuck", "where keys go; stuck is a toolbar that AXFocused cannot leave"},
		{"ghost-window", "no yes", "a front window whose tabs() is null (raycast/extensions#1349)"},
		{"same-bounds", "no yes", "every window is maximised (PsychQuant/safari-browser#23)"},
		{"covered", "no yes", "other apps cover every window, so current tabs are hidden too, until Safari is activated"},
		{"pinned-tab", "no yes", "a new window begins with a pinned tab, and so outlives its own"},
		{"new-window", "start-page homepage", "what a new window shows"},
		{"downloads", "saved asks", "with asks, a download waits until this is set to saved, and is lost if its tab closes first"},
		{"downloads-folder", "granted denied prompt", "reading Downloads; with prompt, a read waits until it is set to another value"},
		{"archives", "kept unpacked", "Open \"safe\" files after downloading, which Safari has on at first"},
		{"navigation-api", "no yes", "Safari 26.2 has it. A change closes every tab. With WEBKIT_FEATURES=+NavigationAPI, yes is the default"},
		{"person", "away allow deny return", "their answer to a dialog of ours; return is the Return key"},
		{"sidebar", "no yes", "a sidebar shares each window with the page"},
		{"retina", "yes no", "two pixels to a point"},
	}
}

func faultLevers() []lever {
	return []lever{
		{"lose-reply", "", "once: the next script with this text runs, and its reply is empty"},
		{"late-reply", "", "once: the next script with this text runs, and its reply waits for late-by"},
		{"late-by", "10s", "how late"},
		{"stderr-noise", "0", "bytes that osascript writes to stderr as it starts"},
		{"during-capture", "nothing switch glance", "once: the user selects another tab for the capture, and with glance comes back"},
		{"before-change", "nothing swap", "once: a tab of the user's takes a tab's place just before it is closed or given a URL"},
	}
}

// unconfirmedLevers are what is not known about real Safari.
func unconfirmedLevers() []lever {
	return []lever{
		{"background-js", "on off", "script in a tab that is not current (on: achiya-automation/safari-mcp; off: sryo/perch)"},
		{"hidden-updates", "stop run", "observers and scroll events in a hidden tab (stop: WebKitGTK; run: WebKit's RemoteLayerTreeDrawingArea.mm)"},
		{"suspend", "no yes", "a hidden page runs only while script is evaluated (WebKit's WebProcessActivityState.cpp)"},
		{"empty-result", "null undefined", "what JXA gets for an empty reply"},
		{"script-errors", "empty raised", "a throw or syntax error (empty: PsychQuant/safari-browser#76)"},
		{"result-limit", "1000000", "longer results come back empty (PsychQuant/safari-browser#1)"},
		{"trusted-types", "runs blocks", "script on a page with Trusted Types (blocks: achiya-automation/safari-mcp)"},
		{"user-gesture", "yes no", "script may open a popup (WebKit/WebKit#14966)"},
		{"killed-script", "runs cancelled", "a script still waiting when its osascript is killed"},
		{"session-storage", "kept lost", "whether what is stored at pagehide reaches the next document"},
		{"error-page", "scripted silent", "script on the page of a failed load"},
		{"start-page", "null favorites", "the Start Page's URL; it runs no script"},
		{"loading-url", "asked null", "a new tab's URL until its page arrives"},
		{"unloaded-tabs", "empty hang", "script in a tab that has no process"},
		{"where-from", "addresses origins none", "what Safari records of a file's source"},
		{"tab-pid", "given missing", "a tab's pid, which only newer dictionaries have"},
		{"ghost-bulk", "null fails", "a bulk read that meets a window without tabs"},
		{"new-tab-position", "last next", "where a pushed tab goes (last: sryo/perch)"},
		{"user-tab-history", "2 1", "history.length in a tab that the user opens: whether the Start Page counts"},
		{"new-tab-selected", "no yes", "whether a pushed tab becomes current"},
		{"set-activates", "no yes", "setting a URL or the current tab activates Safari (macOS 26: sryo/perch)"},
		{"tab-filter", "works unsupported fails", "tabs.whose() on index and URL, or -1700 or -10000"},
		{"hidden-viewport", "sized zero", "the size of a page that has never been shown"},
		{"new-window-profile", "front default", "whose profile a new window gets (both: achiya-automation/safari-mcp, e5f6ddc)"},
		{"profile-titles", "prefix none", "whether a window's title begins with its profile (prefix: raycast/extensions#17965)"},
		{"window-moves", "yes no", "whether setting a window's bounds moves it"},
		{"after-restart", "reached lost refused", "an osascript that is older than Safari reaches it, or gets -609 or -600"},
		{"process-list", "shown hidden", "whether the kernel's list of processes has Safari under its name"},
		{"own-dialog", "shown refused", "whether osascript may show a dialog of its own"},
		{"window-index", "focuses orders", "whether setting a window's index to 1 also gives it the keyboard"},
		{"window-ids", "different equal", "AppleScript's ids and CoreGraphics' (equal: achiya-automation/safari-mcp)"},
		{"window-bounds", "agree differ", "AppleScript's bounds and CoreGraphics' (agree: sryo/perch)"},
		{"window-titles", "same drift missing", "CoreGraphics' titles (PsychQuant/safari-browser#23)"},
		{"accessibility-titles", "same drift", "whether Accessibility gives a window the title that AppleScript does"},
		{"capture", "works fails empty black", "screencapture -l (fails: safari-mcp 2.16.1; black: sonichi/sutando#698)"},
		{"native-input", "delivered dropped", "posted input (dropped: achiya-automation/safari-mcp#29)"},
		{"secure-input", "passes drops", "synthetic keys while secure input is on"},
		{"web-area", "true shifted none", "the frame that Accessibility gives for the page"},
		{"dialog-tree", "shown hidden", "dialogs in the Accessibility tree (hidden: PsychQuant/safari-browser#326)"},
		{"dialog-buttons", "named unnamed reversed reversed-unnamed untitled", "AXDefaultButton and AXCancelButton, whether OK comes last, and AXTitle"},
		{"prompt-field", "AXTextField AXTextArea", "the role of a prompt's answer (PsychQuant/safari-browser, DialogMessageText.swift)"},
	}
}

// Unconfirmed names the switches for what is not known about real Safari.
func Unconfirmed() (names []string) {
	for _, l := range unconfirmedLevers() {
		names = append(names, l.name)
	}
	return names
}

// DescribeSwitches lists the switches, each with its default first.
func DescribeSwitches() string {
	var text strings.Builder
	for _, l := range levers() {
		fmt.Fprintf(&text, "%-52s %s\n", l.name+"="+strings.ReplaceAll(l.values, " ", "|"), l.about)
	}
	return text.String()
}

type switches map[string]string

func defaultSwitches() switches {
	all := switches{}
	for _, l := range levers() {
		all[l.name], _, _ = strings.Cut(l.values, " ")
	}
	if strings.Contains(os.Getenv(webdriver.FeaturesVariable), navigationFeature) {
		all["navigation-api"] = "yes"
	}
	return all
}

// is takes NAME=VALUE.
func (s switches) is(setting string) bool {
	name, value, _ := strings.Cut(setting, "=")
	return s[name] == value
}

func (s switches) number(name string) int {
	number, _ := strconv.Atoi(s[name])
	return number
}

// once reports whether a one-time switch's text is in source, and clears it.
func (s switches) once(name, source string) bool {
	if s[name] == "" || !strings.Contains(source, s[name]) {
		return false
	}
	s[name] = ""
	return true
}

func (s switches) set(setting string) (err error) {
	name, value, assigns := strings.Cut(setting, "=")
	all := levers()
	index := slices.IndexFunc(all, func(l lever) bool { return l.name == name })
	if index < 0 || !assigns {
		return fmt.Errorf("%q is not KEY=VALUE for a switch; run `macsim switches`", setting)
	}
	switch choices := strings.Fields(all[index].values); {
	case name == "late-by":
		_, err = time.ParseDuration(value)
	case len(choices) == 1:
		_, err = strconv.ParseUint(value, 10, 31)
	case len(choices) > 1 && !slices.Contains(choices, value):
		err = fmt.Errorf("%s is one of: %s", name, all[index].values)
	}
	if err == nil {
		s[name] = value
	}
	return err
}
