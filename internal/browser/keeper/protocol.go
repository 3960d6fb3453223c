// Package keeper keeps a headless browser alive between commands: a background
// process holds the adapter, and a client passes calls to it over a socket.
//
// A call is one connection: the client sends a request; the keeper sends one
// byte as it begins the work, then a reply. Without that byte nothing has run.
// Closing the connection cancels the call.
package keeper

import (
	"encoding/json"
	"errors"
	"io"

	"safari/internal/browser"
	"safari/internal/fault"
)

// protocolVersion changes with the meaning of any message. So that any binary
// can replace any keeper, four things never change: the framing, the first
// byte, the Version fields, and that a keeper obeys opQuit of any version.
const protocolVersion = 1

const beginByte = '+'

type operation string

const (
	opTabs     operation = "tabs"
	opOpen     operation = "open"
	opNavigate operation = "navigate"
	opEvaluate operation = "evaluate"
	opPopups   operation = "popups"
	opShow     operation = "show"
	opClose    operation = "close"
	opQuit     operation = "quit"
	opCapture  operation = "capture"
	opResize   operation = "resize"
	opInput    operation = "input"
	opDialog   operation = "dialog"
	opAnswer   operation = "answer"
)

// tab is a browser.Tab with all its fields in JSON.
type tab struct {
	Handle     string
	Navigating bool
}

// request is followed by a script's four strings, unescaped. Rare arguments
// are nested JSON, so that a warm command builds no encoder for their types.
type request struct {
	Version   int
	Operation operation
	Timeout   int64 // nanoseconds; 0 is none
	Headed    bool
	Profile   string
	Tab       tab
	Argument  json.RawMessage `json:",omitempty"`
}

// reply is followed by the result: a script's text, a picture, or JSON.
type reply struct {
	Version int
	Tab     tab
	Error   *fault.Error `json:",omitempty"`
}

func scriptParts(script browser.Script) [][]byte {
	return [][]byte{[]byte(script.Function), []byte(script.Spec), []byte(script.Private), []byte(script.Form)}
}

// writeMessage sends head as JSON, then the parts.
func writeMessage(to io.Writer, head any, parts ...[]byte) error {
	encoded, err := json.Marshal(head)
	if err != nil {
		return err
	}
	return writeFrame(to, append([][]byte{encoded}, parts...)...)
}

// readMessage decodes the first part into head, and returns the others.
func readMessage(from io.Reader, head any) ([][]byte, error) {
	parts, err := readFrame(from)
	if err != nil {
		return nil, err
	}
	// Another version may give a field another type, and its Version still counts.
	err = json.Unmarshal(parts[0], head)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return nil, errMalformed
	}
	return parts[1:], nil
}
