package input

import (
	"strings"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

type pressInput struct {
	Key    key         `arg:"key" help:"such as Enter, Shift+Tab, Control+a or ContextMenu"`
	Target page.Target `flag:"target" help:"focus this first"`
	Native bool        `flag:"native" help:"use the real keyboard; takes the screen for a moment"`
}

type key struct {
	browser.Key
	written string
}

func (k *key) Set(text string) (err error) {
	k.written = text
	k.Key, err = page.ParseKey(text)
	return err
}

// Validate keeps real shortcuts away from the browser's menus and the clipboard.
func (in *pressInput) Validate() error {
	name := strings.ToLower(in.Key.Name)
	isShortcut := in.Key.Meta || in.Key.Control
	isEditing := name == "a" && !in.Key.Shift || name == "z" || name == "enter" || name == "backspace"
	if isShortcut && (name == "v" || name == "c" || name == "x") && !in.Key.Alt {
		return fault.New(fault.Unsupported, "the clipboard is the user's, and is not used").Then("use `safari get` and `safari fill`")
	}
	if in.Native && (name == "contextmenu" || name == "insert") {
		return fault.New(fault.Unsupported, "a Mac's keyboard has no such key").Then("press it without --native")
	}
	isFunction := len(name) > 1 && name[0] == 'f'
	if in.Native && (isShortcut && !isEditing || isFunction || in.Key.Alt && len(name) > 1) {
		return fault.New(fault.Unsupported, "as a real key, this could close, reload or leave the tab").Then("press it without --native")
	}
	return nil
}

func keyActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "press", Group: "act", Kind: command.Changes, Needs: command.ATab, Summary: "Press a key on the focused element", Example: "safari press Shift+Tab",
			Details: "If the key edits a field, `edited` names the field and counts the characters removed and added.",
		}, press),
	}
}

func press(c *engine.Call, in *pressInput) (*reply.Reply, error) {
	var pressed page.Pressed
	out, err := c.Tab.Change(page.Press(in.Key.Key, in.Target, in.Native, &pressed))
	if edit := pressed.Edited; err == nil && edit != nil {
		out.Set("edited", edit).Say("edited %s: %d removed and %d added, in characters", reply.OneLine(edit.Field), edit.Removed, edit.Added)
	}
	return out, err
}
