// Package page makes typed calls into the page scripts: it installs them,
// joins large replies, polls, and sees that a change runs at most once.
// The page shares their JavaScript world, so nothing it returns is trusted.
package page

import (
	"cmp"
	"context"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"safari/internal/browser"
	"safari/internal/fault"
)

// MaxResultBytes bounds one reply from a page.
const MaxResultBytes = 64 << 20

// Config says which tab a Page is, and on whose behalf it is called.
type Config struct {
	Browser browser.Adapter
	Tab     *browser.Tab
	Log     zerolog.Logger

	Owner    string   // the session that owns the refs
	Ours     bool     // the session opened the tab
	NextRef  *int     // the session's counter
	Digests  *Digests // the session's
	Document *string  // the last document seen in the tab
	Parts    *int     // how many parts of the bundle that document has; it may be nil

	Origin        string // if set, the only origin on which calls run
	HoldIndicator bool   // leave the indicator up after a change
	// Lock, if set, keeps other commands from changing the named document.
	Lock func(document string) error
	Gate Gate
	// Posted is the last document that a form's POST led to.
	Posted string
}

// Page is one tab, for the length of one action. Its operations are methods, and
// its changes are values for a Changer; both are in the files named ops_*.go.
type Page struct {
	Timeout  time.Duration // how long to wait for a target
	Patience time.Duration // how long one call may go unanswered

	// URL is the address in the last reply. It is not yet redacted.
	URL string
	// Stalled is from the last reply: the page is hidden, and waits for
	// something that we cannot give it.
	Stalled bool
	// Printed says that the page has called print(), which was caught.
	Printed bool
	// CommitWait, if set, replaces the usual wait for a navigation that a change starts.
	CommitWait time.Duration
	// Patient has a press wait for the longer timers that it sets, which may be what sends its write.
	Patient bool
	// Quiet has a change report no changes, which saves reading the page first.
	Quiet bool
	// HeldSecrets is from the last reply too: the page knows a secret of the user's.
	HeldSecrets bool
	// Downloads are the files that changes have handed to the browser, as the page names them.
	Downloads []string
	// Diverted, if set, reports whether a load has become a download.
	Diverted func(waited time.Duration) bool

	config    Config
	shown     bool          // the last reply came from a visible page
	clockSkew time.Duration // the page's clock less ours
}

// Changer runs a Page's changes. Whoever makes the Page keeps it, so that those
// who are lent the Page cannot go round its maker's checks.
type Changer struct{ page *Page }

// New makes a Page and its Changer. It sends nothing.
func New(config Config, timeout, patience time.Duration) (*Page, Changer) {
	config.Parts = cmp.Or(config.Parts, new(0))
	p := &Page{config: config, Timeout: timeout, Patience: patience}
	return p, Changer{p}
}

// Pin keeps calls to one origin until unpin, unless they are kept to one already.
func (p *Page) Pin(origin string) (unpin func()) {
	before := p.config.Origin
	p.config.Origin = cmp.Or(before, origin)
	return func() { p.config.Origin = before }
}

// Args are an operation's arguments.
type Args map[string]any

// Request is a call to an operation of the page scripts.
type Request struct {
	Op      string
	Args    Args
	Private any             // typed text and content: kept out of environments and logs
	Form    json.RawMessage // the fields of a form fill
	Code    string          // a function expression with the user's own script

	purpose Purpose
	once    bool  // it may change the page
	rule    *Rule // the answer to the page's question
	// arriving is for a document on its way, which is woken before anything else is sent to it.
	arriving bool
	wakes    bool // it brings the waker
	extends  bool // it brings every part of the bundle that the document lacks
}

type spec struct {
	Op       string  `json:"op"`
	Args     Args    `json:"args"`
	ID       string  `json:"id"`
	Deadline int64   `json:"deadline"`
	WaitMs   int64   `json:"waitMs"`
	Owner    string  `json:"owner"`
	NextRef  int     `json:"nextRef"`
	Digests  Digests `json:"digests,omitempty"`
	Origin   string  `json:"origin,omitempty"`
	Ours     bool    `json:"ours,omitempty"`
	// Document is the one that is locked. In any other, a change answers "late".
	Document      string  `json:"document,omitempty"`
	HoldIndicator bool    `json:"holdIndicator,omitempty"`
	Policy        *Policy `json:"policy,omitempty"`
	Posted        bool    `json:"posted,omitempty"`
	Patient       bool    `json:"patient,omitempty"`
	Quiet         bool    `json:"quiet,omitempty"`
}

type envelope struct {
	Document    string          `json:"document"`
	Parts       int             `json:"parts"`
	URL         string          `json:"url"`
	Now         int64           `json:"now"`
	NextRef     int             `json:"nextRef"`
	Hidden      bool            `json:"hidden"`
	Stalled     bool            `json:"stalled"`
	Printed     bool            `json:"printed"`
	HeldSecrets bool            `json:"heldSecrets"`
	Digests     Digests         `json:"digests"`
	Value       json.RawMessage `json:"value"`
	// These are seldom there, and decoded apart: encoding/json works out every type that it is shown, in each process.
	Gate  json.RawMessage `json:"gate"`
	Error json.RawMessage `json:"error"`
}

const maxRefsACall = 10_000_000

// errNoReply is an empty or broken reply: the call may or may not have run.
var errNoReply = fault.New(fault.Stale, "the page changed or gave no answer").
	Then("look at the page with `safari snapshot`; if the result was large, ask for less").With(fault.Unknown)

func newID() string { return strconv.FormatUint(rand.Uint64(), 36) }

// send makes one call, installing the scripts if the document lacks them.
func (p *Page) send(ctx context.Context, id string, request Request, out any) error {
	started := time.Now()
	reply, err := p.admitted(ctx, id, request)
	if err == nil && strings.HasPrefix(reply, "+") {
		reply, err = p.joinPieces(ctx, id, reply)
	}
	p.config.Log.Debug().Str("op", request.Op).Int("bytes", len(reply)).Dur("ms", time.Since(started)).Bool("answered", err == nil).Msg("page call")
	if err != nil {
		return err
	}
	var got envelope
	var news News
	var refusal *Refusal
	if json.Unmarshal([]byte(reply), &got) != nil || got.Document == "" || len(got.Document) > 32 ||
		decode(got.Gate, &news) != nil || decode(got.Error, &refusal) != nil {
		return errNoReply
	}
	p.Printed = p.Printed || got.Printed
	p.URL, p.Stalled, *p.config.Document = got.URL, got.Stalled, got.Document
	p.shown, *p.config.Parts = !got.Hidden, got.Parts
	p.HeldSecrets = got.HeldSecrets
	p.config.Digests.add(got.Digests)
	p.clockSkew = time.Until(time.UnixMilli(got.Now))
	*p.config.NextRef += min(max(got.NextRef-*p.config.NextRef, 0), maxRefsACall)
	if p.config.Gate != nil {
		p.config.Gate.Hear(got.Document, news)
	}
	if refusal != nil {
		return refusal.Fault().With(fault.None)
	}
	return decode(got.Value, out)
}

func decode(value json.RawMessage, out any) error {
	if out == nil || len(value) == 0 {
		return nil
	}
	if json.Unmarshal(value, out) != nil {
		return fault.New(fault.Internal, "the page's reply has the wrong shape").Then("reload the page; it may have altered our scripts")
	}
	return nil
}

func (p *Page) callRuntime(ctx context.Context, id string, request Request, install bool) (string, error) {
	if install {
		*p.config.Document = newID()
	}
	if request.Args == nil {
		request.Args = Args{}
	}
	sent := spec{
		Op: request.Op, Args: request.Args, ID: id, WaitMs: p.Timeout.Milliseconds(),
		Owner: p.config.Owner, Ours: p.config.Ours, NextRef: *p.config.NextRef, HoldIndicator: p.config.HoldIndicator,
		Patient: p.Patient, Quiet: p.Quiet,
		Policy: p.policy(request), Posted: p.config.Posted != "" && p.config.Posted == *p.config.Document,
	}
	if p.config.Digests != nil {
		sent.Digests = *p.config.Digests
	}
	if request.purpose != Following {
		sent.Origin = p.config.Origin
	}
	if request.once && p.config.Lock != nil {
		// No document has the name "?", so an unknown one is learnt before it is changed.
		sent.Document = cmp.Or(*p.config.Document, "?")
		if err := p.config.Lock(*p.config.Document); err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, p.Patience)
	defer cancel()
	deadline, _ := ctx.Deadline()
	sent.Deadline = deadline.Add(p.clockSkew).UnixMilli()
	public, err := json.Marshal(sent)
	var private []byte
	if err == nil && request.Private != nil {
		private, err = json.Marshal(request.Private)
	}
	if err != nil {
		return "", err
	}

	return p.config.Browser.Evaluate(ctx, p.config.Tab, browser.Script{
		Function: p.function(request, install), Spec: string(public), Private: string(private), Form: string(request.Form),
		Arriving: request.arriving,
	})
}

// joinPieces fetches the rest of a large reply: "+" marks a piece, "=" the last.
func (p *Page) joinPieces(ctx context.Context, id, piece string) (string, error) {
	var whole strings.Builder
	for index := 1; ; index++ {
		whole.WriteString(piece[1:])
		if whole.Len() > MaxResultBytes {
			return "", fault.New(fault.TooLarge, "the result is over the limit of %d bytes", MaxResultBytes).Then("ask for a smaller part")
		}
		if piece[0] == '=' {
			return whole.String(), nil
		}
		var err error
		if piece, err = p.evaluate(ctx, id, Request{Op: "piece", Args: Args{"id": id, "index": index}, purpose: Following}, false); err != nil {
			return "", err
		}
		if len(piece) < 2 || (piece[0] != '+' && piece[0] != '=') {
			return "", errNoReply
		}
	}
}
