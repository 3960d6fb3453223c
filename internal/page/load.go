package page

import (
	"context"
	"errors"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

// Document is the state of the document in a tab.
type Document struct {
	Title      string  `json:"title"`
	Ready      string  `json:"ready"`  // its readyState
	Status     int     `json:"status"` // 0 where the browser does not tell
	Redirected bool    `json:"redirected"`
	Blank      bool    `json:"blank"`  // the empty page that a new tab starts with
	Failed     bool    `json:"failed"` // the browser's own error page
	Moves      int     `json:"moves"`  // counts its history moves and returns from the page cache
	There      bool    `json:"there"`  // going to the address asked about would load nothing
	Alerts     Outline `json:"alerts"` // such as why a form was refused
}

// Departure is where a navigation starts from.
type Departure struct {
	Document string // "" in a new tab
	URL      string
	Moves    int
}

// AnyMoves as a Departure's Moves says that only a new address or document counts.
const AnyMoves = -1

// Describe reads the state of the document, and notes it as a starting point.
func (p *Page) Describe(ctx context.Context) (Document, Departure, error) {
	return p.DescribeBefore(ctx, "")
}

// DescribeBefore is Describe ahead of a navigation to address.
func (p *Page) DescribeBefore(ctx context.Context, address string) (Document, Departure, error) {
	var document Document
	err := p.peek(ctx, Request{Op: "document", Private: address}, &document)
	return document, Departure{*p.config.Document, p.URL, document.Moves}, err
}

// ErrNotCommitted is a navigation that has not replaced the page: a slow
// server, a download, a 204, or nowhere to go.
var ErrNotCommitted = fault.New(fault.Timeout, "no new page arrived in time").
	Then("check with `safari get url`; a download or an empty response loads no page").With(fault.Unknown)

// AwaitLoad waits up to commit for the tab to leave from, and up to load for
// the new document to be ready. The old document's readyState never counts.
func (p *Page) AwaitLoad(ctx context.Context, from Departure, commit, load time.Duration) (Document, error) {
	p.config.Tab.Navigating = true
	// Some browsers hold a script back until the navigation commits.
	defer func(patience time.Duration) { p.Patience = patience }(p.Patience)
	started := time.Now()
	var arrived time.Time
	var document Document
	for poll := pollFor(commit); ; {
		p.Patience = min(p.Patience, max(time.Until(poll.deadline), time.Second))
		err := p.send(ctx, newID(), Request{Op: "document", Args: Args{"alerts": true}, purpose: Following, arriving: p.mustRace()}, &document)
		switch {
		case errors.Is(err, errNoReply), fault.Is(err, fault.Timeout):
		case err != nil:
			return document, fault.From(err).With(fault.Unknown)
		case document.Blank && (from.Document == "" || document.Ready != "complete"):
		case *p.config.Document == from.Document && p.URL == from.URL && (from.Moves == AnyMoves || document.Moves == from.Moves):
		case document.Failed:
			return document, fault.New(fault.Network, "the browser could not load the page").With(fault.Done)
		case *p.config.Document == from.Document, document.Ready == "complete":
			return document, nil
		case arrived.IsZero():
			arrived = time.Now()
			poll.deadline, poll.pause = started.Add(max(load, commit)), timing.FirstPause
		case document.Ready == "interactive" && (time.Since(arrived) > timing.Resources || time.Now().After(poll.deadline)):
			return document, nil
		}
		if p.mustRace() && arrived.IsZero() && time.Since(started) < timing.Race {
			poll.pause = timing.RacePause
		}
		if arrived.IsZero() && p.Diverted != nil && p.Diverted(time.Since(started)) {
			return document, ErrNotCommitted
		}
		if poll.again(ctx) {
			continue
		}
		if arrived.IsZero() {
			return document, cause(ctx, ErrNotCommitted)
		}
		return document, cause(ctx, fault.New(fault.Timeout, "the page is still loading").
			Then("wait for what you need with `safari wait TARGET`").With(fault.Done))
	}
}
