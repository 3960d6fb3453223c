package page

import "context"

// SweepLimits bound the scrolling of a list.
type SweepLimits struct {
	Rows   int   `json:"rows"`
	Ms     int64 `json:"ms"`
	Loads  int   `json:"loads"`  // how many times a feed may grow
	FeedMs int64 `json:"feedMs"` // and for how long
}

// Swept is how the scrolling of a list ended.
type Swept struct {
	Found   bool
	Stopped string // rows, loads, time, loading, failed or stalled, if it was before the list's end
}

// Collect scrolls through the lists in the target, or through its table, and back.
func Collect(target Target, asTable bool, limits SweepLimits, swept *Swept) Change {
	return Change{request: Request{Op: "collect", Args: Args{"target": target, "asTable": asTable, "limits": limits}}, out: swept}
}

// Collected is Content with every row that Collect has met.
func (p *Page) Collected(ctx context.Context) (got string, err error) {
	err = p.peek(ctx, Request{Op: "collected"}, &got)
	return got, err
}

// ScrollToText scrolls the page's lists until one shows the text.
func ScrollToText(text string, limits SweepLimits, swept *Swept) Change {
	return Change{request: Request{Op: "find.scroll", Args: Args{"text": text, "limits": limits}}, out: swept}
}
