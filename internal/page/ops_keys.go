package page

import (
	"unicode/utf8"

	"safari/internal/browser"
)

// Edit is what a key did to a field's text, in characters.
type Edit struct {
	Field   string `json:"field"`
	Removed int    `json:"removed"`
	Added   int    `json:"added"`
}

// Pressed is what Press saw.
type Pressed struct{ Edited *Edit }

// Press presses a key on the target, or on the focused element.
func Press(key browser.Key, target Target, native bool, pressed *Pressed) Change {
	change := Change{request: Request{Op: "press", Args: Args{"target": target, "native": native}, Private: key}, out: pressed}
	if utf8.RuneCountInString(key.Name) == 1 && key.Name != " " {
		change.request.purpose = Composing
	}
	if native {
		change.inputs = []browser.Input{{Kind: browser.PressKey, Key: key}}
	}
	return change
}
