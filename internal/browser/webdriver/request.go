package webdriver

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// bytesPerFollower is how much of a script the driver surely reads while it answers a later one.
const bytesPerFollower = 128 << 10

const scriptPath = "/execute/sync"

// errOvertaken is what other drivers say of a script whose document has gone.
var errOvertaken = &refusal{Code: codeNoFrame}

// request is a command that goes on after its caller has stopped waiting.
type request struct {
	path      string
	done      chan struct{}
	err       error
	answering atomic.Bool
	abandon   context.CancelCauseFunc
	follower  *request // an empty script, sent after a silent one
	// unread is how much of the script the driver may not have read yet. Until
	// it has all, a follower reaches the page first, and proves nothing.
	unread int
}

func (r *request) pending() bool {
	if r == nil {
		return false
	}
	select {
	case <-r.done:
		return false
	default:
		return true
	}
}

func (s *session) post(path string, body, result any) *request {
	ctx, abandon := context.WithCancelCause(s.life)
	r := &request{path: path, done: make(chan struct{}), abandon: abandon}
	if fields, ok := body.(object); ok {
		script, _ := fields["script"].(string)
		r.unread = len(script)
	}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotFirstResponseByte: func() { r.answering.Store(true) }})
	go func() {
		defer close(r.done)
		defer abandon(nil)
		if r.err = s.do(ctx, http.MethodPost, path, body, result); r.err != nil && errors.Is(context.Cause(ctx), errOvertaken) {
			r.err = errOvertaken
		}
	}()
	return r
}

// ask posts a command that w's page must answer. If ctx ends first, the window
// counts as busy until the answer comes, and result must not be read.
func (s *session) ask(ctx context.Context, w *window, path string, body, result any) error {
	if err := ctx.Err(); err != nil {
		return fault.From(err).With(fault.None)
	}
	w.unanswered = s.post(path, body, result)
	return s.await(ctx, w)
}

// await waits for w's unanswered command. One that meets a dialog just as it
// opens is neither refused nor answered, so a slow one prompts a look.
func (s *session) await(ctx context.Context, w *window) error {
	for {
		select {
		case <-w.unanswered.done:
			return w.unanswered.err
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(timing.SilencePause):
		}
		if s.current != w {
			continue
		}
		if dialog, _ := s.dialog(ctx); dialog.Open && w.unanswered.pending() {
			return browser.DialogOpen().With(fault.Unknown)
		}
		s.abandonIfOvertaken(w.unanswered)
	}
}

// abandonIfOvertaken ends the wait for a script that will never be answered, as
// when WebKit puts its document in the page cache. A page answers in order, so
// an answer to a later script tells that from a page that is only busy.
func (s *session) abandonIfOvertaken(r *request) {
	switch {
	case r.path != scriptPath || r.answering.Load() || r.follower.pending():
	case r.follower == nil || r.follower.err != nil:
		r.follower = s.post(scriptPath, object{"script": "return 0", "args": []any{}}, nil)
	case r.unread > bytesPerFollower:
		r.unread, r.follower = r.unread-bytesPerFollower, nil
	default:
		r.abandon(errOvertaken)
	}
}
