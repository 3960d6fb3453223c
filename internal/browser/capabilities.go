package browser

import (
	"context"
)

// Quitter is a browser that we start, and so must stop.
type Quitter interface {
	// Quit stops the browser with all its tabs. It can be repeated.
	Quit(ctx context.Context) error
}

// Stager is a browser whose screen and keyboard are shared with the user.
// Capture and Input are called only between Stage and its restore.
type Stager interface {
	// Stage selects tab, and with focus also brings the browser to the front.
	// Restore puts back what moved, and works after ctx has ended.
	Stage(ctx context.Context, tab *Tab, focus bool) (restore func() error, err error)
}

// Viewport is the visible part of a page, as the page measures it.
type Viewport struct {
	Width      float64 `json:"width"`  // innerWidth, in CSS pixels
	Height     float64 `json:"height"` // innerHeight
	PixelRatio float64 `json:"pixelRatio"`
}

// Capturer takes pictures.
type Capturer interface {
	// Capture returns a PNG of the viewport alone, at any scale.
	Capture(ctx context.Context, tab *Tab, viewport Viewport) ([]byte, error)
}

// ScreenCapturer takes its pictures from the screen, where a page that is out of
// view may show as it was when last drawn.
type ScreenCapturer interface {
	Capturer
	// CapturedHidden reports whether the page was out of view at the last Capture.
	CapturedHidden() bool
}

// InputKind names a kind of trusted input.
type InputKind string

// The kinds of trusted input.
const (
	MovePointer InputKind = "move"
	Click       InputKind = "click"
	TypeText    InputKind = "text"
	PressKey    InputKind = "key"
)

// Key is a key with its modifiers.
type Key struct {
	// Name is a KeyboardEvent.key value: one character, Enter, Tab, Backspace,
	// Delete, Escape, Home, End, PageUp, PageDown, an Arrow key, or F1 to F12.
	Name    string `json:"key"`
	Alt     bool   `json:"altKey"`
	Control bool   `json:"ctrlKey"`
	Meta    bool   `json:"metaKey"`
	Shift   bool   `json:"shiftKey"`
}

// Input is one piece of trusted input.
type Input struct {
	Kind     InputKind
	X, Y     float64 // CSS pixels from the viewport's top left
	Viewport Viewport
	Text     string // no control characters; as private as Script.Private
	Key      Key
}

// Inputter sends input that the page sees as trusted.
type Inputter interface {
	// Input sends it, and the caller checks that the page saw it. Text that
	// would be garbled is fault.Unsupported, before any of it is sent.
	Input(ctx context.Context, tab *Tab, input Input) error
}

// Dialog is the state of a tab's alert, confirm or prompt.
type Dialog struct {
	Open bool
	Text string
}

// Answer is a reply to a dialog.
type Answer struct {
	Accept bool
	Text   *string // for a prompt; nil keeps its default
}

// DialogHandler reads and answers the dialog of the given tab, and no other.
type DialogHandler interface {
	Dialog(ctx context.Context, tab *Tab) (Dialog, error)
	// Answer is fault.NotFound when no dialog is open.
	Answer(ctx context.Context, tab *Tab, answer Answer) error
}

// Window is a window on the screen, in points.
type Window struct {
	ID     uint32  `json:"id"` // CoreGraphics' number, not AppleScript's
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Title  string  `json:"title"`
}

// WindowLister lists the browser's windows, front first.
type WindowLister interface {
	Windows(ctx context.Context) ([]Window, error)
}

// PermissionAsker is a browser that needs permissions from the system.
type PermissionAsker interface {
	// AskPermission has the system prompt for the permission of one of Doctor's
	// checks, if there is such a prompt. It does not wait for the answer.
	AskPermission(ctx context.Context, checkID string) error
}

// SelfTester checks our assumptions against the real browser, in tabs of its
// own, and cleans up. Its checks hold no personal data.
type SelfTester interface {
	SelfTest(ctx context.Context) ([]Check, error)
}
