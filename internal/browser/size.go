package browser

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

const (
	// UsualWidth is the least that a window of ours starts with. Below it, many applications switch to a layout for tablets.
	UsualWidth = 1280

	minSide, maxSide = 200, 5000
	// A zoomed page changes by less or more than its window, so fitting it takes several tries.
	maxResizes = 3
)

// Size is a page's innerWidth and innerHeight. The zero value is none.
type Size struct{ Width, Height int }

// Set reads a size written as WIDTHxHEIGHT.
func (s *Size) Set(text string) error {
	if *s = parseSize(text); min(s.Width, s.Height) < minSide || max(s.Width, s.Height) > maxSide {
		return fault.New(fault.Usage, "a size is two numbers of pixels, each from %d to %d", minSide, maxSide).Then("write it like 1500x900")
	}
	return nil
}

func parseSize(text string) (size Size) {
	width, height, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	size.Width, _ = strconv.Atoi(strings.TrimSpace(width))
	size.Height, _ = strconv.Atoi(strings.TrimSpace(height))
	return size
}

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// Sizer can set the size of a tab's page.
type Sizer interface {
	// Resize returns the size that the page then has, which a screen may limit.
	Resize(ctx context.Context, tab *Tab, size Size) (Size, error)
}

// Fit is Resize for a browser that sets the size of a window, bars and all. grow changes that by a number of points.
func Fit(ctx context.Context, adapter Adapter, tab *Tab, want Size, grow func(by Size) error) (Size, error) {
	measure := func() (Size, error) {
		text, err := adapter.Evaluate(ctx, tab, Script{Function: `function(){return innerWidth+"x"+innerHeight}`})
		return parseSize(text), err
	}
	size, err := measure()
	for tries, before := 0, (Size{}); err == nil && size != want && size != before && tries < maxResizes; tries++ {
		before, err = size, grow(Size{want.Width - size.Width, want.Height - size.Height})
		for until := time.Now().Add(timing.Resize); err == nil && size == before && time.Now().Before(until); {
			time.Sleep(timing.Resize / 100)
			size, err = measure()
		}
	}
	return size, err
}
