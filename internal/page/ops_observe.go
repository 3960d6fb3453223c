package page

import (
	"context"

	"safari/internal/fault"
)

// Excerpt is text that the page scripts have redacted and cut.
type Excerpt struct {
	Text string `json:"text"`
	Cut  bool   `json:"cut"`
}

// Observed is what an observer has recorded.
type Observed[Entry any] struct {
	Active  bool    `json:"active"`
	Dropped int     `json:"dropped"`
	Entries []Entry `json:"entries"`
}

// Latest keeps to the limit, whatever the page has sent.
func (o *Observed[Entry]) Latest(limit int) []Entry {
	extra := max(len(o.Entries)-limit, 0)
	o.Dropped = max(o.Dropped, 0) + extra
	return o.Entries[extra:]
}

// ObserverState is an observer's answer to being started, cleared or stopped.
type ObserverState struct {
	Active bool   `json:"active"`
	Origin string `json:"origin"`
	Rules  int    `json:"count"`
	// Left names the functions that a stop could not put back.
	Left []string `json:"left"`
}

// adjust calls an operation that changes an observer, and is safe to repeat.
func (p *Page) adjust(ctx context.Context, request Request) (state ObserverState, err error) {
	err = p.peek(ctx, request, &state)
	if fault.Is(err, fault.Timeout, fault.Crashed, fault.Interrupted) {
		err = fault.From(err).With(fault.Unknown)
	}
	return state, err
}

// StartConsole begins to record messages.
func (p *Page) StartConsole(ctx context.Context) (ObserverState, error) {
	return p.adjust(ctx, Request{Op: "console.start"})
}

// ClearConsole forgets them.
func (p *Page) ClearConsole(ctx context.Context) (ObserverState, error) {
	return p.adjust(ctx, Request{Op: "console.clear"})
}

// StopConsole restores the console.
func (p *Page) StopConsole(ctx context.Context) (ObserverState, error) {
	return p.adjust(ctx, Request{Op: "console.stop"})
}

// Message is an entry of the console.
type Message struct {
	Level   string
	Time    int64
	Message Excerpt
}

// ListConsole returns the recorded messages.
func (p *Page) ListConsole(ctx context.Context) (got Observed[Message], err error) {
	err = p.peek(ctx, Request{Op: "console.list"}, &got)
	return got, err
}

// StartNetwork begins to record requests, with the bodies of "none", the "origin" or "all".
func (p *Page) StartNetwork(ctx context.Context, bodies string) (ObserverState, error) {
	return p.adjust(ctx, Request{Op: "network.start", Args: Args{"bodies": bodies}})
}

// ClearNetwork forgets them.
func (p *Page) ClearNetwork(ctx context.Context) (ObserverState, error) {
	return p.adjust(ctx, Request{Op: "network.clear"})
}

// StopNetwork restores fetch and XHR.
func (p *Page) StopNetwork(ctx context.Context) (ObserverState, error) {
	return p.adjust(ctx, Request{Op: "network.stop"})
}

// Exchange is a request and its response.
type Exchange struct {
	URL, Request, Response Excerpt
	Method, Type, Route    string
	Started                int64
	Duration               *int64
	Status                 int
	Failed                 bool
}

// ListNetwork returns the recorded requests.
func (p *Page) ListNetwork(ctx context.Context) (got Observed[Exchange], err error) {
	err = p.peek(ctx, Request{Op: "network.list"}, &got)
	return got, err
}

// Route says what becomes of the requests that match its pattern.
type Route struct {
	Pattern string `json:"pattern"`
	Action  string `json:"action"`
	Status  int    `json:"status"`
	Type    string `json:"type"`
	Body    string `json:"body"`
}

// AddRoute adds a route, and starts the network observer.
func (p *Page) AddRoute(ctx context.Context, route Route) (ObserverState, error) {
	return p.adjust(ctx, Request{Op: "network.route", Private: route, purpose: Composing})
}

// StoredName names a cookie or an item in storage.
type StoredName struct {
	Area string `json:"area,omitempty"`
	Name string `json:"name"`
}

// Cookies lists the cookies that the page can see.
func (p *Page) Cookies(ctx context.Context) (got []StoredName, err error) {
	err = p.peek(ctx, Request{Op: "cookies"}, &got)
	return got, err
}

// Storage lists what is in local and session storage.
func (p *Page) Storage(ctx context.Context) (got []StoredName, err error) {
	err = p.peek(ctx, Request{Op: "storage"}, &got)
	return got, err
}

// ShowIndicator puts the lasting sign up, or takes it down.
func (p *Page) ShowIndicator(ctx context.Context, show bool) error {
	return p.peek(ctx, Request{Op: "indicator", Args: Args{"show": show}}, nil)
}
