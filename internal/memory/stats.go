package memory

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"safari/internal/fault"
	"safari/internal/store"
	"safari/internal/timing"
)

const (
	// MaxStatsBytes is the size at which the log starts anew. One full log is
	// kept beside it.
	MaxStatsBytes = 4 << 20
	rescueTool    = "browser-do.fingerprint_rescue"
)

// Event is one finished action. It holds no address, argument or page content.
type Event struct {
	Span, Trace   uint64
	Verb, Adapter string
	Err           *fault.Error
	Duration      time.Duration

	ArgvBytes, StdoutBytes, StderrBytes int

	// Rescued is nil where no rescue was tried.
	Rescued *bool
	// From and To are the selectors of a rescue.
	From, To string
}

// outcome goes by the error's code, never its text.
func (e Event) outcome() (outcome, failureMode string) {
	if e.Err == nil {
		return "success", ""
	}
	if e.Rescued != nil && !*e.Rescued {
		return "fail", "stale_ref"
	}
	switch e.Err.Code {
	case fault.Partial:
		return "partial", "unknown_failure"
	case fault.NotVerified:
		return "partial", "oblivious_success"
	case fault.Guarded, fault.Held, fault.Denied, fault.Sensitive, fault.CacheMiss, fault.Unsupported:
		return "skipped", ""
	case fault.NotFound:
		return "fail", "element_not_found"
	case fault.Ambiguous:
		return "fail", "element_ambiguous"
	case fault.Stale:
		return "fail", "stale_ref"
	case fault.Timeout:
		return "fail", "action_timeout"
	case fault.Drift:
		return "fail", "navigation_mismatch"
	case fault.Hidden, fault.Disabled:
		return "fail", "js_not_ready"
	case fault.Network:
		return "fail", "network_error"
	case fault.AuthWall:
		return "fail", "auth_required"
	case fault.Covered, fault.DialogOpen:
		return "fail", "popup_intercept"
	case fault.Assertion:
		return "fail", "extraction_mismatch"
	}
	return "fail", "unknown_failure"
}

// lineHead is what all lines of the log have.
type lineHead struct {
	Version int    `json:"schema_version"`
	Time    string `json:"ts"`
	Span    string `json:"span_id"`
	Trace   string `json:"trace_id"`
	Verb    string `json:"verb"`
	Adapter string `json:"adapter_route"`
	Outcome string `json:"outcome"`
	Rescued *bool  `json:"rescued"`
}

type callLine struct {
	lineHead
	Exit        int    `json:"rc"`
	DurationMs  int64  `json:"duration_ms"`
	ArgvBytes   int    `json:"argv_bytes"`
	StdoutBytes int    `json:"stdout_bytes"`
	StderrBytes int    `json:"stderr_bytes"`
	FailureMode string `json:"failure_mode,omitempty"`
}

type rescueLine struct {
	lineHead
	Tool string `json:"gen_ai_tool_name"`
	From string `json:"fingerprint_from_selector"`
	To   string `json:"fingerprint_to_selector"`
}

func (e Event) lines() []byte {
	outcome, mode := e.outcome()
	head := lineHead{formatVersion, timestamp(), fmt.Sprintf("%016x", e.Span), fmt.Sprintf("%016x", e.Trace), e.Verb, e.Adapter, outcome, e.Rescued}
	call := callLine{head, 0, e.Duration.Milliseconds(), e.ArgvBytes, e.StdoutBytes, e.StderrBytes, mode}
	if e.Err != nil {
		call.Exit = e.Err.Code.Exit()
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(call) // plain data
	if e.Rescued != nil && *e.Rescued {
		head.Adapter, head.Outcome = "browser-do", "success"
		_ = encoder.Encode(rescueLine{head, rescueTool, withoutQuery(e.From), withoutQuery(e.To)})
	}
	return out.Bytes()
}

// withoutQuery cuts a selector such as a[href="/find?q=…"].
func withoutQuery(selector string) string {
	before, _, _ := strings.Cut(selector, "?")
	return before
}

func (f Folder) statsPaths() (current, full string) {
	return filepath.Join(f.Path, "stats.jsonl"), filepath.Join(f.Path, "stats.1.jsonl")
}

// Log appends an event in one write, which needs no lock and does not wait
// for the disk. Statistics are never worth a failure, so it reports none.
func (f Folder) Log(event Event) {
	path, full := f.statsPaths()
	open := func() (int, error) {
		return syscall.Open(path, syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CREAT|syscall.O_CLOEXEC|syscall.O_NONBLOCK, store.FileMode)
	}
	file, err := open()
	if errors.Is(err, syscall.ENOENT) && store.MakeFolder(f.Path) == nil {
		file, err = open()
	}
	if err != nil {
		return
	}
	_, _ = syscall.Write(file, event.lines())
	size, _ := syscall.Seek(file, 0, io.SeekCurrent)
	_ = syscall.Close(file)
	if size >= MaxStatsBytes {
		rotate(path, full)
	}
}

func rotate(path, full string) {
	ctx, cancel := context.WithTimeout(context.Background(), timing.StatsLock)
	defer cancel()
	unlock, err := store.Lock(ctx, path+".lock")
	if err != nil {
		return
	}
	defer unlock()
	// Another process may have been quicker.
	if info, err := os.Stat(path); err == nil && info.Size() >= MaxStatsBytes {
		_ = os.Rename(path, full)
	}
}
