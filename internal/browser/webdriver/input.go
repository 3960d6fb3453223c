package webdriver

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// WebDriver names keys by private-use characters:
// https://www.w3.org/TR/webdriver2/#keyboard-actions
const (
	firstKeyCode = '\uE000'
	lastKeyCode  = '\uE05D'
	shiftCode    = '\uE008'
	controlCode  = '\uE009'
	altCode      = '\uE00A'
	metaCode     = '\uE03D'
	pageUpCode   = '\uE00E'
	f1Code       = '\uE031'
	functionKeys = 12
	// lastTypable ends the basic plane. Drivers drop what lies beyond it.
	lastTypable = '\uFFFF'
)

func (a *adapter) Input(ctx context.Context, tab *browser.Tab, input browser.Input) error {
	source, err := inputSource(input)
	if err != nil {
		return err
	}
	w, err := a.enterIdle(ctx, tab)
	if err != nil {
		return err
	}
	if err := a.session.ask(ctx, w, "/actions", object{"actions": []object{source}}, nil); err != nil {
		return a.explain(ctx, w, err, fault.Unknown)
	}
	if dialog, _ := a.session.dialog(ctx); dialog.Open {
		return browser.DialogOpen().With(fault.Unknown)
	}
	return nil
}

func inputSource(input browser.Input) (object, error) {
	switch input.Kind {
	case browser.MovePointer, browser.Click:
		actions := []object{{"type": "pointerMove", "duration": 0, "x": math.Round(input.X), "y": math.Round(input.Y)}}
		if input.Kind == browser.Click {
			actions = append(actions, object{"type": "pointerDown", "button": 0},
				object{"type": "pause", "duration": timing.ButtonHeld.Milliseconds()}, object{"type": "pointerUp", "button": 0})
		}
		return object{"type": "pointer", "id": "mouse", "parameters": object{"pointerType": "mouse"}, "actions": actions}, nil
	case browser.TypeText:
		actions := []object{}
		for _, character := range input.Text {
			if !typable(character) {
				return nil, fault.New(fault.Unsupported, "WebDriver cannot type some of these characters, such as emoji").
					Then("enter the text without --native").With(fault.None)
			}
			actions = append(actions, chord(character)...)
		}
		return keyboard(actions), nil
	case browser.PressKey:
		if code, ok := keyCode(input.Key.Name); ok {
			return keyboard(chord(append(modifierCodes(input.Key), code)...)), nil
		}
	}
	return nil, fault.New(fault.Unsupported, "WebDriver cannot send this input").Then("try without --native").With(fault.None)
}

func typable(character rune) bool {
	return character <= lastTypable && (character < firstKeyCode || character > lastKeyCode)
}

func keyboard(actions []object) object {
	return object{"type": "key", "id": "keyboard", "actions": actions}
}

// chord presses the keys in order, and releases them in reverse.
func chord(codes ...rune) []object {
	var actions []object
	for _, code := range codes {
		actions = append(actions, object{"type": "keyDown", "value": string(code)})
	}
	for _, code := range slices.Backward(codes) {
		actions = append(actions, object{"type": "keyUp", "value": string(code)})
	}
	return actions
}

func modifierCodes(key browser.Key) []rune {
	var codes []rune
	for _, modifier := range []struct {
		held bool
		code rune
	}{{key.Control, controlCode}, {key.Alt, altCode}, {key.Meta, metaCode}, {key.Shift, shiftCode}} {
		if modifier.held {
			codes = append(codes, modifier.code)
		}
	}
	return codes
}

func keyCode(name string) (rune, bool) {
	if character, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return character, typable(character)
	}
	switch name {
	case "Backspace":
		return '\uE003', true
	case "Tab":
		return '\uE004', true
	case "Enter":
		return '\uE006', true
	case "Escape":
		return '\uE00C', true
	case "Delete":
		return '\uE017', true
	}
	consecutive := []string{"PageUp", "PageDown", "End", "Home", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"}
	if at := slices.Index(consecutive, name); at >= 0 {
		return pageUpCode + rune(at), true
	}
	digits, isFunction := strings.CutPrefix(name, "F")
	number, _ := strconv.ParseUint(digits, 10, 8)
	return f1Code + rune(number) - 1, isFunction && number >= 1 && number <= functionKeys
}
