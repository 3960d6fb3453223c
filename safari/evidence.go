package safari

import "time"

// This file decides which tab is ours once every document that we named is
// gone. A place alone proves nothing: the user may have closed our tab and
// opened their bank where it was.
//
// The evidence is thin in these cases:
//
//   - The user closes our tab and opens a link in the background in its place. That tab is
//     taken for ours if it has our site as its referrer, or arrives while we wait for a page.
//   - If Safari paints hidden pages, we cannot tell that a tab was looked at earlier. One that
//     the user opened on our site, that redirected to another and that they have left again
//     can then be taken for ours.
//   - Our tab is stale if it goes to another site by itself while the user looks at it or,
//     during a handoff, loads with no referrer over 2 s after our last look.
//   - An `open --window` that is killed just as its window appears leaves it open and empty.
//   - A tab that answers no script is known only by its place and URL. That is enough to
//     answer its dialog or close it.
//   - A selection or a key press follows its check by one Apple event, in which the user
//     can still switch tabs.

const (
	// watchSlack is how long after a call a load may start and still count as one
	// that we saw begin. Nobody closes a tab and opens another in less.
	watchSlack = 150 * time.Millisecond
	// slowestAnswer is how long a server may take over an address that we asked for.
	slowestAnswer = 2 * time.Minute
)

// candidate is what a look into one tab showed.
type candidate struct {
	at       place
	listed   digest // its URL as Safari lists it
	newcomer bool   // no known neighbour accounts for it
	selected bool   // it is the current tab of its window
	inFront  bool   // and that is the front window
	page     *facts // nil when it gave no answer
	hung     bool   // it did not even answer with nothing
}

// evidence is what speaks for one candidate.
type evidence struct {
	hasOurMark      bool // one of our documents left its nonce in the tab's storage
	inOurPlace      bool // it has our window and index, and no tab has moved
	leftUnchanged   bool // and the tabs to its left show what they did
	loadedByUs      bool // its load began during a call of ours, and follows from our page
	hasRival        bool // so did another tab's
	expected        bool // it has the address that we asked for, our referrer or our next history entry
	answersRequest  bool // it could be the late answer to the address that we asked for
	navigatedItself bool // our page could have sent the tab there
	unseen          bool // nobody has looked at it, so the user did not open it
}

// identityRules go from the strongest evidence to the weakest. The first rule
// that any candidate meets gives the verdict: one candidate is our tab, and
// several are a doubt. When no rule is met, our tab is gone.
var identityRules = []func(evidence) bool{
	func(e evidence) bool { return e.hasOurMark },
	func(e evidence) bool { return e.loadedByUs && e.leftUnchanged },
	func(e evidence) bool { return e.loadedByUs && e.expected },
	func(e evidence) bool { return e.loadedByUs && (e.inOurPlace || e.hasRival) },
	func(e evidence) bool { return e.answersRequest && e.leftUnchanged && e.unseen },
	func(e evidence) bool { return e.navigatedItself && e.leftUnchanged && e.unseen },
}

// claimants lists the candidates that meet the first rule that any of them meets.
func (h *handle) claimants(candidates []candidate, match layoutMatch) (found []candidate) {
	all := make([]evidence, len(candidates))
	loaded := 0
	for i, c := range candidates {
		if all[i] = h.evidenceFor(c, match); all[i].loadedByUs {
			loaded++
		}
	}
	for _, rule := range identityRules {
		for i, e := range all {
			if e.hasRival = loaded > 1; rule(e) {
				found = append(found, candidates[i])
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (h *handle) evidenceFor(c candidate, match layoutMatch) (e evidence) {
	// A tab can lose its opener, but never gain one.
	if c.page == nil || c.page.opener && !h.Opener {
		return e
	}
	e.hasOurMark = h.leftMarkIn(c)
	// Had it followed our document on the same origin, it would hold our mark and not another.
	markedByAnother := c.page.marked && c.page.origin == h.Origin && (!h.Unfinished || c.page.mark < 0)
	if !c.newcomer || markedByAnother {
		return e
	}
	e.inOurPlace = c.at == h.place && match >= noTabMoved
	e.leftUnchanged = c.at == h.place && match >= leftTabsUnchanged
	e.loadedByUs = h.loadedByUs(c, e.leftUnchanged)
	e.expected = h.expects(c)
	e.answersRequest = h.answersRequest(c)
	e.navigatedItself = h.navigatedItself(c, match)
	// The tab in a window of our own is always in view, and ours until the user goes there.
	e.unseen = !h.wasLookedAt(c) || c.at.Window == h.OwnWindow && (!c.inFront || h.loading())
	return e
}

// leftMarkIn allows for an older mark being in the popups of the documents after it too.
func (h *handle) leftMarkIn(c candidate) bool {
	cameBack := c.newcomer && c.page.mark > 0 && c.page.entry == "back_forward" && c.page.history >= h.History
	return c.page.mark == 0 && c.page.history >= min(h.History, 2) || cameBack
}

// wasLookedAt takes a painted page for one that has been in view, unless this
// Safari paints hidden pages too. A running command would have seen it selected.
func (h *handle) wasLookedAt(c candidate) bool {
	return c.selected || c.page.visible || c.page.painted && !h.PaintsHidden && !h.loading()
}

func (h *handle) loadedByUs(c candidate, leftUnchanged bool) bool {
	if c.page.kind == blankPage { // its age says nothing
		return !h.bound() && leftUnchanged && c.page.nonce == "" && (c.listed == h.Want || c.listed == digestOf(""))
	}
	// Another session may have named it first, but only if it is in our place.
	if c.page.nonce != "" && (!leftUnchanged || h.opening()) {
		return false
	}
	if c.page.loadStart < h.From || c.page.loadStart > h.Until.plus(loadSlack) {
		return false
	}
	if h.Want != 0 {
		return h.followsRequest(c)
	}
	return h.followsPage(c)
}

// followsRequest knows that a quick redirect by the server keeps the load's
// start, and that one by script has a referrer.
func (h *handle) followsRequest(c candidate) bool {
	redirected := c.page.loadStart <= h.Asked.plus(loadSlack/2) && (h.opening() || c.page.history > 1)
	watched := !h.opening() && !h.Unseen && h.watchedArrive(c)
	return h.showsRequest(c) || redirected || watched || c.page.referrer == h.WantOrigin
}

// followsPage rules out a tab that the user has just opened, which came from
// nowhere or is suddenly in view, and a popup, which has a short history.
func (h *handle) followsPage(c candidate) bool {
	userCame := h.Unseen && h.wasLookedAt(c) || c.at.Window == h.OwnWindow && c.inFront
	if userCame && c.page.loadStart > h.Seen.plus(watchSlack) {
		return false
	}
	if !h.loading() {
		return c.page.referrer == h.Origin && c.page.history > h.History
	}
	reloaded := c.page.entry == "reload" && c.listed == h.URL
	moved := c.page.entry == "back_forward" && c.page.history == h.History
	return c.page.referrer == h.Origin || reloaded || moved || h.watchedArrive(c)
}

// watchedArrive allows for a new tab of the user's having two history entries,
// one of them the Start Page.
func (h *handle) watchedArrive(c candidate) bool {
	slack := watchSlack
	if h.presented { // the person's own click starts the load, at any time between two of our looks
		slack = loadSlack
	}
	return h.loading() && c.page.loadStart <= h.Until.plus(slack) && (c.page.history == h.History+1 || c.page.history > 2)
}

func (h *handle) showsRequest(c candidate) bool {
	return h.Want != 0 && (c.listed == h.Want || c.page.url == h.Want)
}

func (h *handle) expects(c candidate) bool {
	followed := c.page.referrer == h.Origin && (c.page.history > 1 || c.at == h.place)
	stepped := c.page.history == h.History+1 || c.page.entry != "navigate"
	return h.showsRequest(c) || followed || c.at == h.place && h.bound() && stepped
}

// answersRequest cannot go by the load's start, which begins again when a
// redirect leads into another process (github.com/WebKit/WebKit/pull/66437).
func (h *handle) answersRequest(c candidate) bool {
	timely := h.From <= c.page.loadStart && c.page.loadStart <= h.Asked.plus(slowestAnswer)
	if h.Want == 0 || !timely || c.page.kind == blankPage || c.page.nonce != "" {
		return false
	}
	// With no command watching, it must also not be a link that the user opened in the background.
	return h.loading() || c.page.referrer == digestOf("") || c.page.referrer == h.WantOrigin
}

// navigatedItself allows for a page whose history has not grown being a popup,
// so then nothing else may have changed.
func (h *handle) navigatedItself(c candidate, match layoutMatch) bool {
	if !h.bound() || c.page.referrer != h.Origin || c.page.history < h.History {
		return false
	}
	return c.page.history > h.History || match == allTabsUnchanged && c.page.loadStart > h.Seen && c.page.origin != h.Origin
}

func keep(candidates []candidate, wanted func(candidate) bool) (kept []candidate) {
	for _, c := range candidates {
		if wanted(c) {
			kept = append(kept, c)
		}
	}
	return kept
}
