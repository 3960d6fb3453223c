package download

import (
	"net/http"
	"strings"
	"time"

	"safari/internal/command"
	"safari/internal/fault"
	"safari/internal/page"
)

// SaveFlag has `submit` or `send` save the file that it leads to.
const SaveFlag = "--download PATH"

// SubmitInstead is the advice for a file that only a write gives.
const SubmitInstead = "with the user's consent, run `safari submit TARGET " + SaveFlag + "`"

// request is a file that is yet to be asked for.
type request struct {
	page.Offer
	// address is for the page to ask for. If it is "", the page asks for the offer that it has kept.
	address string
}

func (r request) posts() bool { return r.Method == http.MethodPost }

func requestFor(address string) request {
	if !strings.HasPrefix(address, "http") {
		return request{address: address}
	}
	return request{page.Offer{URL: address}, address}
}

// Fetch starts to download a file: it finds out what to ask for, has that admitted, and asks for it.
func (d *Download) Fetch(source Source) (*File, error) {
	wanted, file, err := d.find(source)
	if file != nil || err != nil {
		return file, d.failure(err)
	}
	if wanted.URL != "" {
		if err := d.tab.AdmitRequest(wanted.URL, wanted.address == ""); err != nil {
			return nil, d.failure(err)
		}
	}
	file, err = d.ask(wanted)
	return file, d.failure(err)
}

// find turns a source into a request. It gives a file instead if the page has gone
// straight to one, in a way that cannot be caught.
func (d *Download) find(source Source) (request, *File, error) {
	if address, err := source.addressIn(d.ctx, d.tab.Page()); address != "" || err != nil {
		return requestFor(address), nil, err
	}
	d.released = len(source.Held) > 0
	offer, file, err := d.provoke(d.tab, source.change(), nil)
	switch {
	case fault.Is(err, fault.Guarded):
		return request{}, nil, fault.From(err).Then(SubmitInstead)
	case offer == nil:
		return request{}, file, err
	case offer.Method != "" && !source.Submits && !d.released:
		return request{}, nil, fault.New(fault.Guarded, "the page tried to submit a form for the file, and was stopped").Then(SubmitInstead)
	}
	return request{Offer: *offer}, nil, nil
}

// provoke runs a change, and waits for the file in each place where it can turn up: as the tab's
// new document, in the browser's folder and, unless the change hands over a request, in an offer.
func (d *Download) provoke(tab Tab, change page.Change, handedOver *request) (*page.Offer, *File, error) {
	document, saving := tab.Document(), d.expect(handedOver, tab.Page().URL)
	if err := tab.Change(change); err != nil {
		return nil, nil, err
	}
	d.effect = fault.Done
	d.extend()
	for started := time.Now(); ; {
		state, err := tab.Page().FileState(d.ctx)
		switch {
		case err != nil && !fault.Is(err, fault.Timeout):
			return nil, nil, err
		case handedOver == nil && state.Offer != nil:
			return state.Offer, nil, nil
		case tab.Document() != document:
			file, err := d.followLoad(tab, state, d.released || handedOver != nil && handedOver.posts())
			return nil, file, err
		}
		if file, err := saving.take(time.Since(started)); file != nil || err != nil {
			return nil, file, err
		}
		if !d.again() {
			return nil, nil, d.timedOut(saving.nothingCame())
		}
	}
}

// followLoad gets the file that the tab has gone to. The answer to a write cannot be asked for again.
func (d *Download) followLoad(tab Tab, state page.FileState, wrote bool) (*File, error) {
	address := tab.Page().URL
	switch {
	case MediaType(state.Shows) != "text/html" && !wrote:
		return d.askShown(tab)
	case state.HasPassword || AsksToSignIn(address, nil):
		return nil, signInWall(address)
	}
	return nil, fault.New(fault.NotVerified, "the tab went to %s, and no file came", address).Then("look at it with `safari read`")
}

// ask has the page ask for the file, and the browser if the page may not.
func (d *Download) ask(wanted request) (*File, error) {
	// Another origin seldom lets the page read its answer, but under a deny rule nothing else can be checked.
	isFar := wanted.URL != "" && command.OriginOf(wanted.URL) != command.OriginOf(d.tab.Page().URL)
	if isFar && wanted.posts() {
		return d.handOver(d.tab, wanted)
	} else if isFar && !d.tab.DeniesAnySite() {
		return d.openBeside(wanted)
	}
	if err := d.tab.Change(page.FetchFile(wanted.address)); err != nil {
		return nil, err
	}
	if wanted.posts() {
		d.effect = fault.Done
	}
	answer, err := d.awaitAnswer(d.tab)
	switch {
	case err != nil:
		return nil, err
	case answer.Failure == "":
		return d.receive(d.tab, wanted, answer)
	case answer.Failure == page.Blocked:
		return d.handOver(d.tab, wanted)
	case wanted.posts():
		return nil, fault.New(fault.Network, "the form may have been sent, and its answer failed or lies on another origin").
			Then("if it is safe to send again, run `safari submit` without --download: the browser then saves the file").With(fault.Unknown)
	case wanted.URL == "":
		return nil, fault.New(fault.Network, "the page no longer has the file that it made").Then("name the button that makes it")
	}
	return d.openBeside(wanted) // most often a redirect to another origin
}

// askShown has a tab's document ask for its own address.
func (d *Download) askShown(tab Tab) (*File, error) {
	if err := tab.Page().FetchShownFile(d.ctx); err != nil {
		return nil, err
	}
	wanted := requestFor(tab.Page().URL)
	answer, err := d.awaitAnswer(tab)
	switch {
	case err != nil:
		return nil, err
	case answer.Failure == page.Blocked:
		return d.handOver(tab, wanted)
	case answer.Failure != "":
		return nil, fault.New(fault.Network, "the file at %s could not be fetched", wanted.address)
	}
	return d.receive(tab, wanted, answer)
}

func (d *Download) awaitAnswer(tab Tab) (page.Answer, error) {
	for d.extend(); ; {
		state, err := tab.Page().FileState(d.ctx)
		if err != nil || state.Answer.Status != 0 || state.Answer.Failure != "" {
			return state.Answer, err
		}
		if !d.again() {
			return state.Answer, d.timedOut(fault.New(fault.Network, "the server did not answer in time").Then("give it longer with --timeout"))
		}
	}
}

// receive checks that an answer is the file, and opens it.
func (d *Download) receive(tab Tab, wanted request, answer page.Answer) (*File, error) {
	if answer.URL != "" {
		if err := tab.AdmitAnswer(answer.URL); err != nil {
			return nil, err
		}
	}
	if answer.Length > MaxBytes {
		return nil, TooLarge()
	}
	file := &File{
		Reader: &pieces{download: d, page: tab.Page(), length: answer.Length}, ContentType: answer.ContentType, Size: answer.Length,
		Name: Name(decodeHeader(answer.Disposition, answer.Charset), wanted.Name, answer.URL, answer.ContentType),
	}
	offered := answer.URL == "" || strings.HasPrefix(strings.ToLower(answer.Disposition), "attachment") || IsPageName(wanted.Name)
	start, err := file.peek()
	isPage := IsPage(answer.ContentType, start)
	switch {
	case answer.Status == http.StatusUnauthorized, isPage && !offered && AsksToSignIn(answer.URL, start):
		return nil, signInWall(answer.URL)
	case answer.Status < 200 || answer.Status >= 300 || answer.Status == http.StatusNoContent || answer.Status == http.StatusAccepted:
		return nil, fault.New(fault.Network, "the server answered %d %s, with no file", answer.Status, http.StatusText(answer.Status)).
			Then("check the link, and that the user may have the file")
	}
	file.IsPage = isPage && !offered
	return file, err
}

func signInWall(address string) error {
	return fault.New(fault.AuthWall, "the site asked for a sign-in in the file's place, at %s", address)
}
