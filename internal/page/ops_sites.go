package page

import (
	"context"
	"encoding/json"
)

// Part is a landmark, heading or control, as a page reports it.
type Part struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Subject marks the page's main heading, which names the record on show.
	Subject bool `json:"subject"`
}

// Structure is what a fingerprint is made from.
type Structure struct {
	SignIn bool   `json:"signIn"`
	Parts  []Part `json:"parts"`
}

// Structure lists the page's parts.
func (p *Page) Structure(ctx context.Context) (got Structure, err error) {
	err = p.read(ctx, Request{Op: "structure"}, &got)
	return got, err
}

// Control is an element that a draft proposes as a locator.
type Control struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Selector matched only this element; "" if none that lasts does.
	Selector string `json:"selector"`
	Landmark string `json:"landmark"`
	Submits  bool   `json:"submits"`
}

// Draft is what a first profile is made from.
type Draft struct {
	SignIn   bool      `json:"signIn"`
	Controls []Control `json:"controls"`
	More     int       `json:"more"` // controls past the limit
}

// Draft lists up to limit controls.
func (p *Page) Draft(ctx context.Context, limit int) (got Draft, err error) {
	err = p.read(ctx, Request{Op: "draft", Args: Args{"limit": limit}}, &got)
	return got, err
}

// Locator is how an element can be named in a recipe.
type Locator struct {
	// Selector matched only this element; "" if none that lasts does.
	Selector   string
	Role, Name string
	Sensitive  bool
	Submits    bool // it is a form's submit button
	Chooses    bool // it is a select
	SignIn     bool // the page is a sign-in
}

// Complaints lists the error messages that the page shows. With a target, it lists none once that has gone.
func (p *Page) Complaints(ctx context.Context, target Target) (got []string, err error) {
	err = p.peek(ctx, Request{Op: "complaints", Args: Args{"target": target}}, &got)
	return got, err
}

// SignIn is how much a page looks like a sign-in.
type SignIn struct {
	Possible bool // it asks for one password
	Certain  bool // and for little else, with a button that says so
}

// SignIn looks at the page.
func (p *Page) SignIn(ctx context.Context) (got SignIn, err error) {
	err = p.peek(ctx, Request{Op: "signIn"}, &got)
	return got, err
}

// Locator waits for a target, and describes its element.
func (p *Page) Locator(ctx context.Context, target Target) (got Locator, err error) {
	err = p.read(ctx, Request{Op: "locator", Args: Args{"target": target}}, &got)
	return got, err
}

// Remembered is what an element is known again by.
type Remembered struct {
	Anchors  json.RawMessage `json:"anchors"`
	Selector string          `json:"selector"`
}

// Remember describes an element for the cache.
func (p *Page) Remember(ctx context.Context, target Target) (got Remembered, err error) {
	err = p.read(ctx, Request{Op: "remember", Args: Args{"target": target}}, &got)
	return got, err
}

// Record is a remembered element to look for.
type Record struct {
	Target    Target
	Anchors   json.RawMessage
	Path      string // of the page that the record was chosen for
	Threshold float64
}

// Recognition is the element that a record stands for.
type Recognition struct {
	Ref string `json:"ref"`
	// Selector is a new one, if the record's own did not find the element.
	Selector string `json:"selector"`
}

func (r Record) request(rescue bool) Request {
	return Request{Op: "recognise", Private: r.Path, Args: Args{"target": r.Target, "anchors": r.Anchors, "threshold": r.Threshold, "rescue": rescue}}
}

// Recognise waits for the record's own selector to find its element.
func (p *Page) Recognise(ctx context.Context, record Record) (found Recognition, err error) {
	err = p.read(ctx, record.request(false), &found)
	return Recognition{Ref: found.Ref}, err
}

// Rescue looks for the element by its anchors.
func (p *Page) Rescue(ctx context.Context, record Record) (found Recognition, err error) {
	err = p.peek(ctx, record.request(true), &found)
	return found, err
}
