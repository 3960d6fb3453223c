package chromium

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// The bits of Input.dispatchKeyEvent's modifiers.
const (
	altBit = 1 << iota
	controlBit
	metaBit
	shiftBit
)

// Windows virtual key codes, which Chromium uses everywhere.
const (
	pageUpKeyCode = 33
	f1KeyCode     = 112
	functionKeys  = 12
)

func (a *adapter) Input(ctx context.Context, tab *browser.Tab, input browser.Input) error {
	commands, ok := inputCommands(input)
	if !ok {
		return fault.New(fault.Unsupported, "Chromium cannot send this input").Then("try without --native").With(fault.None)
	}
	p, err := a.page(ctx, tab)
	if err != nil {
		return err
	}
	for i, c := range commands {
		if input.Kind == browser.Click && i == len(commands)-1 {
			time.Sleep(timing.ButtonHeld)
		}
		// Once a key or button is down it may start a load, and then its
		// release has no document to go to.
		if i > 0 && i == len(commands)-1 && a.instance.state(p).leaving {
			return nil
		}
		if err := a.instance.ask(ctx, p, false, c, nil); err != nil {
			if err = a.explain(ctx, err, fault.Unknown); i > 0 {
				return fault.From(err).With(fault.Unknown)
			}
			return err
		}
	}
	return nil
}

func inputCommands(input browser.Input) ([]command, bool) {
	mouse := func(kind, button string, clicks int) command {
		return command{"Input.dispatchMouseEvent", object{"type": kind, "x": input.X, "y": input.Y, "button": button, "clickCount": clicks}}
	}
	switch input.Kind {
	case browser.MovePointer:
		return []command{mouse("mouseMoved", "none", 0)}, true
	case browser.Click:
		return []command{mouse("mouseMoved", "none", 0), mouse("mousePressed", "left", 1), mouse("mouseReleased", "left", 1)}, true
	case browser.TypeText:
		var commands []command
		for _, character := range input.Text {
			press, _ := keyCommands(browser.Key{Name: string(character)})
			commands = append(commands, press...)
		}
		return commands, true
	case browser.PressKey:
		return keyCommands(input.Key)
	}
	return nil, false
}

func keyCommands(key browser.Key) ([]command, bool) {
	physical, ok := describeKey(key.Name)
	modifiers := 0
	for bit, held := range map[int]bool{altBit: key.Alt, controlBit: key.Control, metaBit: key.Meta, shiftBit: key.Shift} {
		if held {
			modifiers |= bit
		}
	}
	up := object{"type": "keyUp", "key": key.Name, "code": physical.code, "windowsVirtualKeyCode": physical.keyCode, "modifiers": modifiers}
	down := maps.Clone(up)
	down["type"] = "rawKeyDown"
	if physical.text != "" && modifiers&^shiftBit == 0 {
		down["type"], down["text"] = "keyDown", physical.text
	}
	if name := editingCommand(key); name != "" && runtime.GOOS == "darwin" {
		down["commands"] = []string{name}
	}
	return []command{{"Input.dispatchKeyEvent", down}, {"Input.dispatchKeyEvent", up}}, ok
}

// editingCommand names what a Meta shortcut does on macOS. There the system, and
// not Chrome, turns such keys into commands, so a key event alone does nothing.
func editingCommand(key browser.Key) string {
	if !key.Meta || key.Control || key.Alt {
		return ""
	}
	movement := map[string]string{
		"ArrowLeft": "moveToLeftEndOfLine", "ArrowRight": "moveToRightEndOfLine",
		"ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
	}[key.Name]
	switch name := strings.ToLower(key.Name); {
	case movement != "" && key.Shift:
		return movement + "AndModifySelection"
	case movement != "":
		return movement
	case key.Shift:
		return map[string]string{"z": "redo"}[name]
	default:
		return map[string]string{
			"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "backspace": "deleteToBeginningOfLine",
		}[name]
	}
}

// physicalKey is a key of a US keyboard. A character that has none has only text.
type physicalKey struct {
	code    string
	keyCode int
	text    string
}

func describeKey(name string) (physicalKey, bool) {
	if character, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return describeCharacter(character), true
	}
	switch name {
	case "Backspace":
		return physicalKey{name, '\b', ""}, true
	case "Tab":
		return physicalKey{name, '\t', ""}, true
	case "Enter":
		return physicalKey{name, '\r', "\r"}, true
	case "Escape":
		return physicalKey{name, 27, ""}, true
	case "Delete":
		return physicalKey{name, 46, ""}, true
	}
	consecutive := []string{"PageUp", "PageDown", "End", "Home", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"}
	if at := slices.Index(consecutive, name); at >= 0 {
		return physicalKey{name, pageUpKeyCode + at, ""}, true
	}
	digits, isFunction := strings.CutPrefix(name, "F")
	number, _ := strconv.ParseUint(digits, 10, 8)
	return physicalKey{name, f1KeyCode + int(number) - 1, ""}, isFunction && number >= 1 && number <= functionKeys
}

func describeCharacter(character rune) physicalKey {
	key := physicalKey{text: string(character)}
	switch upper := unicode.ToUpper(character); {
	case character == ' ':
		key.code, key.keyCode = "Space", ' '
	case character >= '0' && character <= '9':
		key.code, key.keyCode = "Digit"+key.text, int(character)
	case character <= unicode.MaxASCII && unicode.IsLetter(character):
		key.code, key.keyCode = "Key"+string(upper), int(upper)
	}
	return key
}
