package page

import "context"

// ItemField is one column that is taken from each item of a list.
type ItemField struct {
	Target    Target `json:"target"` // inside the item; none means the item itself
	Attribute string `json:"attribute"`
}

// ListQuery names a table or, with Fields, the items of a list.
type ListQuery struct {
	Target Target      `json:"target"`
	Fields []ItemField `json:"fields,omitempty"`
	Next   Target      `json:"next"`
}

// ListRow is what tells a row from others.
type ListRow struct {
	Mark     uint32 // a hash of its text and links
	ID       int32  // a hash of the id that the page gave it, or 0
	Was      int    // its element's position on the page before, or -1
	IsRecord bool   // not the pager's own row, or one that stands in for records
}

// NextControl is the control that leads to a list's next page.
type NextControl struct {
	SaysMore         bool // its pager counts more pages or rows than were shown
	Ref, Name        string
	Disabled, IsLink bool
	Place            string // a hash of its address and of the page numbers around it
}

// List is one look at a list.
type List struct {
	Digest     string // changes when Rows do
	Rows       []ListRow
	Head, Foot int // how many rows of a table come before and after Rows
	// Skipped counts the first Rows, which are as on the page before, and so have no text here.
	Skipped int
	Content string     // a table, in the form that article.Decode reads
	Cells   [][]string // or the items' fields
	Virtual bool       // the items are drawn only as they are scrolled to

	HasTable, HasPlaceholders, Busy bool
	Failures                        int    // how many requests have failed in this document since the first look
	Alert                           string // the text of the page's alerts
	Notice                          string // what a page without records says
	SaysEmpty                       bool   // and whether that is such as "No results"
	Failure                         string // why it has no records, if it says that it has failed
	IsSignIn                        bool   // it asks the user to sign in; told only of the first page, and of one with no control
	IsMidway                        bool   // the first page that was looked at is not the list's first
	Next                            *NextControl
}

// ListTurn says which page of a list is being looked at.
type ListTurn struct {
	Run   string // names the command
	Page  int    // from 1
	Known string // a Digest whose text need not be sent again
}

// List looks at a list. It waits for the first page, and takes a later one as it is.
func (p *Page) List(ctx context.Context, query ListQuery, turn ListTurn) (got List, err error) {
	request := Request{Op: "list", Args: Args{"query": query, "run": turn.Run, "page": turn.Page, "known": turn.Known}}
	if turn.Page > 1 {
		p.config.Tab.Navigating = true // the click may lead to a load at any time
	}
	err = p.read(ctx, request, &got)
	return got, err
}

// EndList takes off the page what List has put there to watch it.
func (p *Page) EndList(ctx context.Context) error {
	return p.peek(ctx, Request{Op: "list.end"}, nil)
}

// Pager is a control that leads to other pages of a list.
type Pager struct{ Name, Target string }

// PagerBeside looks for one near the list. Its Target is "" if there is none.
func (p *Page) PagerBeside(ctx context.Context, query ListQuery) (got Pager, err error) {
	err = p.peek(ctx, Request{Op: "list.pager", Args: Args{"query": query}}, &got)
	return got, err
}

// CollectItems scrolls through a list's items, and back.
func CollectItems(query ListQuery, limits SweepLimits, swept *Swept) Change {
	return Change{request: Request{Op: "items.collect", Args: Args{"query": query, "limits": limits}}, out: swept}
}

// CollectedItems returns the fields of every item that CollectItems has met.
func (p *Page) CollectedItems(ctx context.Context) (got [][]string, err error) {
	err = p.peek(ctx, Request{Op: "items.collected"}, &got)
	return got, err
}
