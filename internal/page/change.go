package page

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// Change is a request that must run at most once.
type Change struct {
	request Request
	// inputs are sent natively, each when the page says that it is ready. The
	// page chooses a point for them and nothing else.
	inputs []browser.Input
	// out receives the operation's last value.
	out any
	// lasting is how much longer than usual the operation may run.
	lasting time.Duration
}

// Lasting allows for an operation that takes up to that long.
func (c Change) Lasting(limit time.Duration) Change {
	c.lasting = limit
	return c
}

// Native reports whether the change uses the real pointer or keyboard.
func (c Change) Native() bool { return len(c.inputs) > 0 }

// Outcome is what a change did.
type Outcome struct {
	Navigated   bool
	Redirected  bool // on the way to its new document
	Pending     bool // a navigation began, and has not committed
	Closed      bool // the tab closed itself once the work was done
	Busy        bool // requests that it started are still out
	Posted      bool // it sent a form by POST
	Title       string
	Changes     Outline
	Popups      []string
	Warning     string
	SecretNames []string // of the sensitive fields that it filled or sent
	Matched     string   // its element's text, quoted, if the target gave only a part
}

// progress is the page's account of a change.
type progress struct {
	State       string          `json:"state"` // late, busy, input, done, or unheard-of
	Value       json.RawMessage `json:"value"`
	Error       *Refusal        `json:"error"`
	Effect      fault.Effect    `json:"effect"` // of a failure, where the page knows it
	PauseMs     int             `json:"pauseMs"`
	From        string          `json:"from"`
	Leaving     bool            `json:"leaving"`
	Closable    bool            `json:"closable"`
	Busy        bool            `json:"busy"`
	Posted      bool            `json:"posted"`
	Changes     Outline         `json:"changes"`
	Popups      []string        `json:"popups"`
	Downloads   []string        `json:"downloads"`
	Warning     string          `json:"warning"`
	Matched     string          `json:"matched"`
	SecretNames []string        `json:"secretNames"`
	Input       struct {
		Number   int              `json:"number"`
		X        float64          `json:"x"`
		Y        float64          `json:"y"`
		Viewport browser.Viewport `json:"viewport"`
	} `json:"input"`
}

// closedBy reports whether err is the end of a popup whose work was done.
func (state *progress) closedBy(err error) bool {
	return state.Closable && len(state.Value) > 0 && fault.Is(err, fault.Stale)
}

func (state *progress) effect() fault.Effect {
	if state.Effect == fault.None || state.Effect == fault.Done {
		return state.Effect
	}
	return fault.Unknown
}

// Change waits for the target, acts once, and follows the page's reaction and
// any navigation.
func (c Changer) Change(ctx context.Context, change Change) (Outcome, error) {
	p := c.page
	id, state, err := p.begin(ctx, change.request)
	if err != nil && fault.From(err).Effect == fault.None {
		return Outcome{}, err
	} else if err != nil {
		return Outcome{}, p.abandon(ctx, id, err)
	}
	first := state
	defer func(timeout time.Duration) { p.Timeout = timeout }(p.Timeout)
	p.Timeout += change.lasting
	outcome, err := p.follow(ctx, id, &state, change.inputs, change.out)
	outcome.Matched, outcome.SecretNames = first.Matched, first.SecretNames
	if err != nil && state.State != "done" {
		err = p.abandon(ctx, id, err)
	}
	return outcome, err
}

// Resume follows the change that a dialog interrupted, if there is one.
func (c Changer) Resume(ctx context.Context) (Outcome, error) {
	p := c.page
	p.config.Tab.Navigating = true
	state := progress{State: "busy"}
	outcome, err := p.follow(ctx, "", &state, nil, nil)
	if err != nil && state.State != "done" {
		err = p.abandon(ctx, "", err)
	}
	return outcome, err
}

// begin repeats the request only while the page says that nothing ran.
func (p *Page) begin(ctx context.Context, request Request) (id string, state progress, err error) {
	for poll := pollFor(p.Timeout); ; {
		id, state = newID(), progress{}
		err = p.sendOnce(ctx, id, request, &state)
		if err == nil && state.State != "late" {
			return id, state, nil
		}
		if err == nil {
			err = errNotRun
		}
		if !isRetryable(err) && !errors.Is(err, errNotRun) || !poll.again(ctx) {
			return id, state, cause(ctx, err)
		}
	}
}

var (
	errNotRun = fault.New(fault.Timeout, "the request did not reach the page in time, and will not run").With(fault.None)
	errLost   = fault.New(fault.NotVerified, "the reply was lost and the page has changed since, so the action may have run").
			Then("look at the page before repeating anything").With(fault.Unknown)
)

// sendOnce sends a request that the page records by id. After a lost reply it
// asks what became of the id, which also bars a request still on its way.
func (p *Page) sendOnce(ctx context.Context, id string, request Request, state *progress) error {
	request.once = true
	err := p.send(ctx, id, request, state)
	if err != nil && fault.From(err).Effect != fault.Unknown {
		return err
	}
	p.config.Tab.Navigating = true
	if !errors.Is(err, errNoReply) && !fault.Is(err, fault.Timeout, fault.Crashed) {
		return err
	}
	document := *p.config.Document
	if fault.Is(err, fault.Timeout) {
		defer func(patience time.Duration) { p.Patience = patience }(p.Patience)
		p.Patience = min(p.Patience, timing.Recall)
	}
	for poll := pollFor(p.Patience); ; {
		asked := p.send(ctx, newID(), Request{Op: "recall", Args: Args{"id": id}, purpose: Following}, state)
		switch {
		case asked == nil && state.State != "unheard-of":
			return nil
		case asked == nil && *p.config.Document == document:
			return errNotRun
		case asked == nil:
			return errLost
		case !errors.Is(asked, errNoReply) || !poll.again(ctx):
			return fault.From(asked).With(fault.Unknown)
		}
	}
}

func (p *Page) follow(ctx context.Context, id string, state *progress, inputs []browser.Input, out any) (Outcome, error) {
	from := Departure{Document: *p.config.Document, Moves: AnyMoves}
	sent := 0
	for poll := pollFor(p.Timeout + timing.Settle); state.State != "done" && *p.config.Document == from.Document; {
		switch {
		case state.State == "input" && state.Input.Number == sent && sent < len(inputs):
			if err := p.input(ctx, inputs[sent], *state); err != nil {
				return Outcome{}, err
			}
			sent++
			poll = pollFor(p.Timeout + timing.Settle)
		case time.Now().After(poll.deadline) || !sleep(ctx, min(time.Duration(state.PauseMs)*time.Millisecond, timing.LongestPause)):
			return Outcome{}, fault.From(cause(ctx, fault.New(fault.Timeout, "the page did not come to rest"))).With(fault.Unknown)
		}
		var next progress
		err := p.send(ctx, newID(), Request{Op: "settle", Args: Args{"id": id, "inputsSent": sent}, purpose: Following}, &next)
		switch {
		case errors.Is(err, errNoReply):
			state.PauseMs = 10
		case fault.Is(err, fault.Timeout) && state.Leaving:
			return Outcome{Pending: true, Popups: state.Popups}, decode(state.Value, out)
		case state.closedBy(err):
			return Outcome{Closed: true}, decode(state.Value, out)
		case err != nil:
			return Outcome{}, fault.From(err).With(fault.Unknown)
		case next.State == "unheard-of":
			state.State = "done"
		default:
			*state = next
		}
	}

	p.Downloads = append(p.Downloads, state.Downloads...)
	outcome := Outcome{Busy: state.Busy, Posted: state.Posted, Changes: state.Changes, Popups: state.Popups, Warning: state.Warning}
	if err := decode(state.Value, out); err != nil {
		return outcome, fault.From(err).With(fault.Unknown)
	}
	if state.Error != nil {
		return outcome, state.Error.Fault().With(state.effect())
	}
	// An operation gives a value once it has done its work.
	if id != "" && (len(state.Value) == 0 || sent < len(inputs)) {
		return outcome, fault.New(fault.NotVerified, "the page changed before the action was complete").With(fault.Unknown)
	}
	if !state.Leaving && *p.config.Document == from.Document {
		outcome.Navigated = state.From != "" && state.From != p.URL
		return outcome, nil
	}
	from.URL = state.From
	document, err := p.AwaitLoad(ctx, from, max(p.CommitWait, timing.Commit), timing.Load)
	if state.closedBy(err) {
		return Outcome{Closed: true}, nil
	}
	if errors.Is(err, ErrNotCommitted) {
		outcome.Pending = true
		return outcome, nil
	}
	outcome.Navigated, outcome.Redirected, outcome.Title, outcome.Changes = true, document.Redirected, document.Title, document.Alerts
	return outcome, err
}

func (p *Page) input(ctx context.Context, input browser.Input, state progress) error {
	input.X, input.Y, input.Viewport = state.Input.X, state.Input.Y, state.Input.Viewport
	if input.X < 0 || input.Y < 0 || input.X > input.Viewport.Width || input.Y > input.Viewport.Height {
		return fault.New(fault.Hidden, "the target lies outside the window").With(fault.None)
	}
	// A keyboard needs its time for each character.
	ctx, cancel := context.WithTimeout(ctx, p.Patience+time.Duration(len(input.Text))*timing.NativeKey)
	defer cancel()
	return p.config.Browser.(browser.Inputter).Input(ctx, p.config.Tab, input)
}
