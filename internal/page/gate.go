package page

import (
	"context"
	"strings"
)

// Purpose says what a call to the page is for, and so which checks it meets.
type Purpose int

const (
	// Acting is a read or a change that the agent has asked for.
	Acting Purpose = iota
	// Composing also gives the page text of the agent's own.
	Composing
	// Describing finds out what a guarded action would do, before anybody is asked.
	Describing
	// Following is for an action that has run, so that where it leads is only reported.
	Following
)

// Gate is the pipeline's side of the gate in a page.
type Gate interface {
	// Policy is what each call tells the page of the person's rules, or nil if there are none.
	Policy(Purpose) *Policy
	// Admit is asked when a page has yet to learn its rule, or the policy says to
	// consult. Nothing has run, and with an error nothing will.
	Admit(address string, purpose Purpose) (*Rule, error)
	// Hear takes what each reply tells of writes.
	Hear(document string, news News)
}

// Policy is described in assets/src/gate/rule.js, as is Rule.
type Policy struct {
	Stamp    string   `json:"stamp"`
	Consult  []string `json:"consult,omitempty"`
	Changes  bool     `json:"changes,omitempty"`
	Composes bool     `json:"composes,omitempty"`
	Approval string   `json:"approval,omitempty"`
	UsersTab bool     `json:"usersTab,omitempty"`
	Rule     *Rule    `json:"rule,omitempty"`
}

// Rule is what a page learns of the rule for its own site.
type Rule struct {
	Stamp       string          `json:"stamp"`
	Address     string          `json:"address"`
	Level       string          `json:"level"`
	Site        string          `json:"site"`
	Pass        []string        `json:"pass,omitempty"`
	Denied      map[uint32]bool `json:"denied,omitempty"`
	Grant       *Grant          `json:"grant,omitempty"`
	RefusesText bool            `json:"refusesText,omitempty"`
}

// Grant lets one session's routine writes out until a time, in Unix milliseconds.
type Grant struct {
	Owner string `json:"owner"`
	Until int64  `json:"until"`
}

// WriteState says what has become of a write.
type WriteState string

// The states of a write.
const (
	Sent      WriteState = "sent"
	Held      WriteState = "held"
	Stopped   WriteState = "stopped"
	ToDenied  WriteState = "denied" // a load of a denied site, which was stopped
	Cancelled WriteState = "cancelled"
	Dropped   WriteState = "dropped"   // it was held, and the page gave it up or its frame went
	Unchecked WriteState = "unchecked" // it went out without passing the gate, and may be a read
)

// Write is a request that the gate has judged, as the page tells of it.
type Write struct {
	ID, Method string
	URL        string // "" for a call to a saved fetch that has had no answer
	State      WriteState
	Status     *int   // nil until it ends, and 0 if it failed
	Late       bool   // the running action did not cause it
	Meant      string // the method that a POST says it stands for
	Route      string // its address, with only the parameters that route it
	Logged     string // that, without typed text in its path
	To         string // worker or frame, for a message
	Why        string // it could not be checked
	Cause      *Cause
	Risk       string
	Fields     []ShownField // the decisive ones first
	More       int          // fields past those
	Body       string
	Truncated  bool
	Pass       string // what would let it through
}

// Cause is the control that led to a write: see assets/src/gate/control.js.
type Cause struct{ How, Name, Place string }

// ShownField is a part of a write, as a person is shown it.
type ShownField struct {
	Label, Value string
	Length       int // of the whole value, if this is only its start
	Count        int // how many values it joins
}

// SubmitOffer is an element that `submit` may be given, with what that would do.
type SubmitOffer struct {
	Ref string
	Write
}

// Arrival says how a document came, as it first tells us.
type Arrival struct {
	Referrer, Route      string
	Redirected, HasToken bool
}

// News is what has happened at the gate since the last reply.
type News struct {
	Address        string // of the document's site, while there are rules
	Target         string // what a change is aimed at
	Acts           bool   // that is a form's button which saves or is high-risk
	Writes         []Write
	Offer          *SubmitOffer
	Arrival        *Arrival
	LetLoad        bool // a link or form has passed the gate
	Holding        int
	DroppedBeacons int
	Untold         int // writes past the limit of one reply
}

const (
	needsRule = "!rule "
	// maxAdmissions allows for a tab that moves on while it is given its rule.
	maxAdmissions = 3
)

// admitted makes one call, first giving the document what it lacks: the scripts, then its rule.
func (p *Page) admitted(ctx context.Context, id string, request Request) (reply string, err error) {
	for range maxAdmissions {
		reply, err = p.evaluate(ctx, id, request, false)
		if err == nil && reply == notInstalled {
			reply, err = p.evaluate(ctx, id, request, true)
		}
		address, asks := strings.CutPrefix(reply, needsRule)
		if err != nil || !asks || p.config.Gate == nil {
			break
		}
		if request.rule, err = p.config.Gate.Admit(address, request.purpose); err != nil {
			break
		}
	}
	return reply, err
}

func (p *Page) policy(request Request) *Policy {
	if p.config.Gate == nil {
		return nil
	}
	policy := p.config.Gate.Policy(request.purpose)
	if policy != nil {
		policy.Rule, policy.Changes, policy.UsersTab = request.rule, request.once, !p.config.Ours
	}
	return policy
}

// HeldWrites lists the writes that wait in the page.
func (p *Page) HeldWrites(ctx context.Context) (got []Write, err error) {
	err = p.peek(ctx, Request{Op: "held", purpose: Describing}, &got)
	return got, err
}

// SendHeld lets held writes go, in the order given.
func SendHeld(ids []string) Change {
	return Change{request: Request{Op: "held.send", Args: Args{"ids": ids}}}
}

// SendGranted lets go the held writes that the session's grant covers.
func SendGranted() Change { return Change{request: Request{Op: "held.sendGranted"}} }

// LinksTo reports whether the page has a link to an address.
func (p *Page) LinksTo(ctx context.Context, address string) (got bool, err error) {
	err = p.peek(ctx, Request{Op: "linksTo", Private: address, purpose: Describing}, &got)
	return got, err
}

// CancelHeld fails held writes in the page; with no ids, all of them.
func CancelHeld(ids []string) Change {
	return Change{request: Request{Op: "held.cancel", Args: Args{"ids": ids}}}
}
