package safari

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"safari/internal/browser"
	"safari/internal/timing"
	"safari/jxa"
)

//go:embed guard.js
var guardFile string

// guardSource goes with every call, so it travels without its comment lines.
var guardSource = sync.OnceValue(func() string {
	var code strings.Builder
	for line := range strings.Lines(guardFile) {
		line = strings.TrimLeft(line, " ")
		if !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "/**\n") && !strings.HasPrefix(line, "*") {
			code.WriteString(line)
		}
	}
	return code.String()
})

const (
	// blockedWait is the same for a tab that did not answer last time.
	blockedWait = timing.Probe / 2
	// clockSlack covers the rounding of a page's clock.
	clockSlack = 5 * time.Millisecond
)

// nothing is the script for calls that only want the guard's verdict.
var nothing = browser.Script{Function: `() => ""`}

// claim says which document is ours. The zero claim fits none.
type claim struct {
	Nonce  string `json:"nonce,omitempty"`
	Origin digest `json:"origin,omitempty"`
	Stamp  string `json:"stamp,omitempty"`
	URL    digest `json:"url,omitempty"`

	Name   string   `json:"name"`
	Ticket string   `json:"ticket"`
	Nonces []string `json:"trail"`

	greeting string // runs first, whatever the verdict
}

// claim is what to try first, at the handle's own place.
func (h *handle) claim() (claim, bool) {
	if h.bound() {
		return claim{Nonce: h.Nonces[0], Origin: h.Origin}, !h.Blocked
	}
	return claim{URL: h.URL}, h.onlyListed() && !h.Blocked
}

type pageKind string

const (
	sitePage  pageKind = "site"
	blankPage pageKind = "blank"
	errorPage pageKind = "error"
)

// facts is what the guard reports about a document. The page could forge all
// of it, but it cannot know the nonces of a tab on another origin.
type facts struct {
	ours              bool
	nonce             string // "" until some session names the document
	ticket            string // of the last call that it accepted before this one
	stamp             string
	kind              pageKind
	origin            digest
	url               digest
	referrer          digest // of its origin
	history           int
	loadStart         instant // when its load began, at the latest
	entry             string  // navigate, reload or back_forward
	opener            bool
	mark              int  // the index among our nonces of the latest document that left this storage, or -1
	marked            bool // some document left a nonce in this storage
	visibilityChanges int  // how often it was hidden or shown
	focused           bool
	visible           bool
	painted           bool
	unfinished        bool // its load has not ended
	result            string
}

// parseFacts gives nil for a reply that is not the guard's.
func parseFacts(reply string, received instant) *facts {
	const maxLine = 512
	line, result, whole := strings.Cut(reply, "\n")
	if !whole || len(line) > maxLine {
		return nil
	}
	f := &facts{result: result}
	var age int64
	_, err := fmt.Sscan(line, &f.ours, &f.nonce, &f.ticket, &f.stamp, &f.kind, &f.origin, &f.url,
		&f.referrer, &f.history, &age, &f.entry, &f.opener, &f.mark, &f.marked, &f.visibilityChanges, &f.focused, &f.visible, &f.painted, &f.unfinished)
	if !isNonce(f.nonce) {
		f.nonce = ""
	}
	if err != nil || age < 0 || f.ours && f.nonce == "" {
		return nil
	}
	f.loadStart = received - instant(age)
	return f
}

// guarded sends one Apple event. The facts are nil when the reply was empty:
// the script did not parse, the tab runs none, or the reply was lost.
func (a *adapter) guarded(ctx context.Context, at place, c claim, script browser.Script) (*facts, error) {
	c.Name, c.Ticket, c.Nonces = cmp.Or(c.Name, newNonce()), cmp.Or(c.Ticket, newNonce()), append([]string{}, c.Nonces...)
	encoded, _ := json.Marshal(c) // numbers and strings always marshal
	// The caller's function is an argument, so it sees none of the guard's names.
	head := c.greeting + "(" + guardSource() + ")(" + string(encoded) + ",()=>(" + script.Function + "\n)("
	reply, err := a.script(ctx, at, head, script, "))")
	if err != nil {
		return nil, err
	}
	return parseFacts(reply, now()), nil
}

// GreetsArrivals tells callers that their own scripts need not carry the greeting.
func (*adapter) GreetsArrivals() {}

// greeting wakes a document before it is proved ours, since the proof takes more
// events than a page needs to start. It reads nothing, and runs only in a hidden
// page at our place whose load began after we asked for one.
func (a *adapter) greeting(h *handle, at place) string {
	if !h.greets || a.options.Greeting == nil || !h.loading() || at != h.place {
		return ""
	}
	return fmt.Sprintf(`(()=>{try{if(document.hidden&&!window.__safariAgentTab&&/^http/.test(location.protocol)&&performance.timeOrigin>=%d){%s}}catch{}})(),`,
		h.From.plus(-clockSlack), a.options.Greeting())
}

// script runs head, the script's three strings and tail in whatever tab is at the place.
func (a *adapter) script(ctx context.Context, at place, head string, script browser.Script, tail string) (string, error) {
	var reply string
	err := a.send(ctx, jxa.Request{
		Op:   "script",
		Args: at.with(args{"head": head, "tail": tail, "spec": script.Spec, "private": script.Private, "form": script.Form}),
		Env:  map[string]string{"spec": "SAFARI_SPEC_JSON", "form": "FORM_SPEC_JSON"},
	}, &reply)
	a.permitted = a.permitted || err == nil
	return reply, err
}

// bare runs a function with no guard, for a look that can do no harm.
func (a *adapter) bare(ctx context.Context, at place, function string) (string, error) {
	return a.script(ctx, at, "("+function+")(", browser.Script{}, ")")
}
