package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"safari/internal/timing"
)

const (
	// MaxMessageBytes bounds one message from the client.
	MaxMessageBytes = 32 << 20
	// MaxWaitingCalls bounds the calls that wait for their turn.
	MaxWaitingCalls = 1000
)

// stream is the stdio transport. The SDK's own ends the session at the first
// malformed line, and lets calls race; this one answers such a line with an
// error, and hands over tool calls one at a time, in the order sent.
type stream struct {
	in    io.Reader
	ended func() // called when no more will be read

	lines    chan []byte // a nil line was too long
	answered chan struct{}
	closed   chan struct{}
	close    func()
	giveUp   <-chan time.Time // set once the input has ended

	writing sync.Mutex
	out     io.Writer

	mutex   sync.Mutex
	open    map[jsonrpc.ID]bool // requests that have no answer yet
	waiting []*jsonrpc.Request
	running jsonrpc.ID
	reason  string // why the client cancelled the running call
}

func newStream(in io.Reader, out io.Writer, ended func()) *stream {
	s := &stream{
		in: in, out: out, ended: ended, open: map[jsonrpc.ID]bool{},
		lines: make(chan []byte), answered: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	s.close = sync.OnceFunc(func() { close(s.closed) })
	return s
}

func (s *stream) Connect(context.Context) (sdk.Connection, error) {
	go s.readLines(s.lines)
	return s, nil
}

func (s *stream) SessionID() string { return "" }

func (s *stream) Close() error {
	s.close()
	return nil
}

func (s *stream) readLines(lines chan<- []byte) {
	defer close(lines)
	reader := bufio.NewReader(s.in)
	for err := error(nil); err == nil; {
		line := []byte{}
		for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
			var piece []byte
			if piece, err = reader.ReadSlice('\n'); line != nil && len(line)+len(piece) <= MaxMessageBytes {
				line = append(line, piece...)
			} else {
				line = nil
			}
		}
		select {
		case lines <- line:
		case <-s.closed:
			return
		}
	}
}

func (s *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		call, idle := s.nextCall()
		if call != nil {
			return call, nil
		}
		if idle && s.lines == nil {
			break
		}
		select {
		case <-s.answered:
			continue
		case line, more := <-s.lines:
			if !more {
				s.lines, s.giveUp = nil, time.After(timing.LastAnswers)
			} else if message := s.admit(line); message != nil {
				return message, nil
			}
			continue
		case <-s.giveUp:
		case <-s.closed:
		case <-ctx.Done():
		}
		break
	}
	s.ended()
	return nil, io.EOF
}

// nextCall returns the tool call whose turn it is, and whether all is answered.
func (s *stream) nextCall() (call *jsonrpc.Request, idle bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.waiting) > 0 && !s.running.IsValid() {
		call, s.waiting = s.waiting[0], s.waiting[1:]
		s.running, s.reason = call.ID, ""
	}
	return call, len(s.open) == 0
}

// admit returns the message if the server is to have it now.
func (s *stream) admit(line []byte) jsonrpc.Message {
	if line == nil {
		s.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d bytes", MaxMessageBytes))
		return nil
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		s.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		var sent struct{ ID any }
		_ = json.Unmarshal(line, &sent)
		id, _ := jsonrpc.MakeID(sent.ID)
		s.refuse(id.Raw(), jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
		return nil
	}
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		return message
	}
	held, problem := s.note(request)
	if problem != "" {
		s.refuse(request.ID.Raw(), jsonrpc.CodeInvalidRequest, problem)
	}
	if held || problem != "" {
		return nil
	}
	return request
}

// note records a request, and holds it back if it is a tool call.
func (s *stream) note(request *jsonrpc.Request) (held bool, problem string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch isTool := request.Method == "tools/call"; {
	case !request.IsCall():
		if request.Method == "notifications/cancelled" {
			s.noteCancellation(request.Params)
		}
	case s.open[request.ID]:
		return false, "a request with this id has not been answered yet"
	case isTool && len(s.waiting) >= MaxWaitingCalls:
		return false, fmt.Sprintf("the limit of %d waiting calls is reached", MaxWaitingCalls)
	default:
		if s.open[request.ID] = true; isTool {
			s.waiting = append(s.waiting, request)
		}
		return isTool, ""
	}
	return false, ""
}

func (s *stream) noteCancellation(cancellation []byte) {
	var params sdk.CancelledParams
	_ = json.Unmarshal(cancellation, &params)
	id, _ := jsonrpc.MakeID(params.RequestID)
	if id == s.running {
		s.reason = strings.ToLower(params.Reason)
	}
	if at := slices.IndexFunc(s.waiting, func(call *jsonrpc.Request) bool { return call.ID == id }); at >= 0 {
		s.waiting = slices.Delete(s.waiting, at, at+1)
		delete(s.open, id)
	}
}

// timedOut reports that the running call was cancelled by the host's clock, and
// not by its user. Only the reason tells, in the words of the official SDKs.
func (s *stream) timedOut() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.ContainsFunc([]string{"timed out", "timeout", "deadline"}, func(words string) bool { return strings.Contains(s.reason, words) })
}

func (s *stream) hasWaiting() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.waiting) > 0
}

func (s *stream) refuse(id any, code int64, message string) {
	data, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: message}})
	_ = s.writeLine(data) // a broken output also fails the next answer, which ends the session
}

func (s *stream) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	response, ok := message.(*jsonrpc.Response)
	if !ok {
		return s.writeLine(data)
	}
	// Held across the write, so that the id is free when the client learns of
	// the answer, and the session does not end before the answer is out.
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if delete(s.open, response.ID); s.running == response.ID {
		s.running = jsonrpc.ID{}
	}
	select {
	case s.answered <- struct{}{}:
	default:
	}
	return s.writeLine(data)
}

func (s *stream) writeLine(data []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := s.out.Write(append(data, '\n'))
	return err
}
