package page

import (
	"context"
	"time"

	"safari/internal/browser"
	"safari/internal/picture"
	"safari/internal/timing"
)

// Area is a part of the viewport, in CSS pixels.
type Area struct{ Left, Top, Right, Bottom float64 }

// Box is the area on a page that is scrolled to a point.
func (a Area) Box(scrolled Point) picture.Box {
	return picture.Box{X: a.Left + scrolled.X, Y: a.Top + scrolled.Y, Width: a.Right - a.Left, Height: a.Bottom - a.Top}
}

// Tour is a page that is being gone through, strip by strip.
type Tour struct {
	Title    string
	Viewport browser.Viewport
}

// StartTour plans the strips of the page, or of one element. EndTour must follow.
func (p *Page) StartTour(ctx context.Context, target Target) (got Tour, err error) {
	err = p.read(ctx, Request{Op: "pdf.start", Args: Args{"target": target}}, &got)
	return got, err
}

// Strip is the part of a view that the strips before have not shown.
type Strip struct {
	Area     *Area `json:"strip"` // nil after the last
	Scrolled Point
	Lacks    []string // what the strips so far leave out: wide, frame, field, stuck or endless
}

// ShowStrip brings a strip into view. They count from 1.
func (p *Page) ShowStrip(ctx context.Context, number int) (got Strip, err error) {
	defer func(timeout time.Duration) { p.Timeout = timeout }(p.Timeout)
	p.Timeout = max(p.Timeout, timing.PDFStrip)
	err = p.read(ctx, Request{Op: "pdf.strip", Args: Args{"number": number}}, &got)
	return got, err
}

// Word is a word as it is drawn, or the part of one that is on a line.
type Word struct {
	Area
	Text    string
	Joined  bool // no space comes before it
	Outside bool // it is only near the strip
	Secret  bool // and so has no Text
}

// StripWords returns the words in and near the strip, in reading order.
func (p *Page) StripWords(ctx context.Context) (got []Word, err error) {
	err = p.peek(ctx, Request{Op: "pdf.words"}, &got)
	return got, err
}

// EndTour puts the page back as it was.
func (p *Page) EndTour(ctx context.Context) error { return p.peek(ctx, Request{Op: "pdf.end"}, nil) }
