package safari

import (
	"context"
	"slices"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
)

// keyboard is the user's input source, from the com.apple.HIToolbox defaults.
type keyboard struct {
	Layout  string
	Sources []map[string]any
}

// checkTypable refuses text that System Events would garble: it types through
// the current layout, where a missing character becomes "a" and a dead key joins
// the next letter (github.com/keeweb/keeweb/issues/279).
func (a *adapter) checkTypable(ctx context.Context, text string) error {
	var current keyboard
	if err := a.call(ctx, "keyboard", nil, &current); err != nil {
		return a.explain(err)
	}
	if why := current.garbles(text); why != "" {
		return fault.New(fault.Unsupported, "native typing would garble this text: %s", why).
			Then("leave out --native, which enters any text exactly").With(fault.None)
	}
	return nil
}

// garbles gives the reason, which never quotes the text, or "".
func (k keyboard) garbles(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "it has characters outside ASCII"
	}
	for _, source := range k.Sources {
		if mode, _ := source["Input Mode"].(string); mode != "" && !strings.HasSuffix(mode, ".Roman") {
			return "an input method is active"
		}
	}
	layout := strings.TrimPrefix(k.Layout, "com.apple.keylayout.")
	if slices.Contains(strings.Fields("US ABC British Australian Canadian Irish Dvorak Colemak"), layout) {
		return ""
	}
	latin := strings.Fields(`US ABC British Canadian Irish Dvorak DVORAK Austrian Belgian Brazilian Danish Dutch
		Finnish French German Italian Norwegian Polish Portuguese Spanish Swedish Swiss`)
	if layout != "" && !slices.ContainsFunc(latin, func(family string) bool { return strings.HasPrefix(layout, family) }) {
		return "the keyboard layout is not one that is known to have Latin letters"
	}
	if strings.ContainsAny(text, "`~^'\"") {
		return "it has characters that may be dead keys in this keyboard layout"
	}
	return ""
}

// keyCode gives the virtual key codes of Carbon's Events.h, which for these
// keys are the same in every layout.
func keyCode(name string) (int, bool) {
	code, known := map[string]int{
		"Enter": 36, "Tab": 48, " ": 49, "Backspace": 51, "Escape": 53, "Delete": 117,
		"Home": 115, "End": 119, "PageUp": 116, "PageDown": 121,
		"ArrowLeft": 123, "ArrowRight": 124, "ArrowDown": 125, "ArrowUp": 126,
		"F1": 122, "F2": 120, "F3": 99, "F4": 118, "F5": 96, "F6": 97,
		"F7": 98, "F8": 100, "F9": 101, "F10": 109, "F11": 103, "F12": 111,
	}[name]
	return code, known
}

func modifiers(key browser.Key) (using []string) {
	for i, isDown := range []bool{key.Meta, key.Control, key.Alt, key.Shift} {
		if isDown {
			using = append(using, []string{"command down", "control down", "option down", "shift down"}[i])
		}
	}
	return using
}

// reachesSafari reports a key that Safari or macOS would act on: Command-Q
// quits, Command-W closes, Control-Tab moves to the user's tab, and the
// clipboard is the user's. Only the editing keys pass.
func reachesSafari(key browser.Key) bool {
	switch {
	case key.Name == "F11": // shows the desktop
		return true
	case key.Meta:
		// With Shift, the vertical arrows change the tab group.
		editing := []string{"a", "Backspace", "Enter", "ArrowUp", "ArrowDown"}
		return key.Control || key.Alt || key.Shift || !slices.Contains(editing, key.Name)
	case key.Control:
		// Arrows change the Space, with Shift too. Enter opens a context menu
		// (github.com/WebKit/WebKit/pull/39530).
		return key.Name == " " || len(key.Name) > 1
	}
	return false
}
