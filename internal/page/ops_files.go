package page

import (
	"context"

	"safari/internal/timing"
)

// Offer is a file that a click has led to, and that nobody has asked for yet.
type Offer struct {
	URL    string // "" for one that the page has made itself
	Name   string // from a link's download attribute
	Method string // set for a form
}

// Blocked is the Failure of a request that the page's CSP did not let out.
const Blocked = "blocked"

// Answer is the head of the server's answer, or why there is none.
type Answer struct {
	Failure     string // Blocked, or "failed" for anything else
	Status      int
	URL         string // after redirects
	ContentType string
	Disposition string
	Charset     string // the asking page's
	Length      int64  // 0 if it is not known
}

// FileState is how far a download has come.
type FileState struct {
	Offer       *Offer
	Answer      Answer
	Shows       string // the document's content type
	Charset     string // the document's
	HasPassword bool   // the document has a password field
}

// Piece is a part of a file.
type Piece struct {
	Data []byte
	End  string // done or cut, on the last
}

// ClickForFile clicks an element, and holds back the file that it leads to.
func ClickForFile(target Target) Change {
	return Change{request: Request{Op: "file.click", Args: Click(Pointer{Target: target}, LeftButton, 1).request.Args}}
}

// SubmitForFile is ClickForFile for a form.
func SubmitForFile(target Target) Change {
	return Change{request: Request{Op: "file.submit", Args: Submit(target).request.Args}}
}

// SendHeldForFile is ClickForFile for writes that a rule has held.
func SendHeldForFile(ids []string) Change {
	return Change{request: Request{Op: "file.send", Args: Args{"ids": ids, "asFile": true}}}
}

// FetchFile has the page ask for an address or, with "", for what was held back.
func FetchFile(address string) Change {
	return Change{request: Request{Op: "file.fetch", Private: address}}
}

// HandOverFile is FetchFile by the browser's own download.
func HandOverFile(address string) Change {
	return Change{request: Request{Op: "file.handOver", Private: address}}
}

// EmbeddedFile waits for a target, and returns the address of the file that it shows, or "" if it is to be clicked.
func (p *Page) EmbeddedFile(ctx context.Context, target Target) (address string, err error) {
	err = p.read(ctx, Request{Op: "file.embedded", Args: Args{"target": target}}, &address)
	return address, err
}

// FetchShownFile has the page ask for its own address.
func (p *Page) FetchShownFile(ctx context.Context) error {
	return p.peek(ctx, Request{Op: "file.shown"}, nil)
}

// FileState also keeps the page from dropping the download.
func (p *Page) FileState(ctx context.Context) (got FileState, err error) {
	err = p.peek(ctx, Request{Op: "file.state"}, &got)
	return got, err
}

// FilePiece returns what has arrived of the file from offset on, which may be nothing yet.
func (p *Page) FilePiece(ctx context.Context, offset int64) (got Piece, err error) {
	err = p.peek(ctx, Request{Op: "file.piece", Args: Args{"offset": offset}}, &got)
	return got, err
}

// EndFile has the page drop the download, as it would by itself in time. It works after ctx has ended.
func (p *Page) EndFile(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timing.SilentCleanup)
	defer cancel()
	_ = p.send(ctx, newID(), Request{Op: "file.end"}, nil)
}

// WithoutSecrets has the page take from a file's text what labels mark as secret, and the secrets that only the page knows.
func (p *Page) WithoutSecrets(ctx context.Context, text string) (redacted string, err error) {
	err = p.peek(ctx, Request{Op: "file.redact", Private: text}, &redacted)
	return redacted, err
}
