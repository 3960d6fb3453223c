package safari

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
)

func row(names string) []digest { return window{urls: strings.Fields(names)}.row() }

// Each case is one document in our tab's place, after ours has gone from there.
func TestOnlyEvidenceMakesASuccessor(t *testing.T) {
	const ours, bank, wanted digest = 1, 2, 3
	const second = instant(time.Second / time.Millisecond)
	at := now()
	idle := handle{Nonces: []string{"a", "b"}, Origin: ours, History: 1, Seen: at - 60*second, From: at - 61*second, Until: at - 60*second}
	clicking := handle{Nonces: []string{"a"}, Origin: ours, History: 1, Seen: at - second, From: at - second, Until: at - second, navigating: true}
	justClicked := clicking
	justClicked.navigating = false
	opening := handle{Empty: true, Want: wanted, WantOrigin: wanted, From: at - 9*second, Asked: at - 9*second, Until: at, navigating: true}
	killed, unseen, painting := opening, clicking, idle
	killed.navigating, killed.Until = false, killed.From
	unseen.Unseen, painting.PaintsHidden = true, true
	unfinished := clicking
	unfinished.Nonces, unfinished.Unfinished = []string{"a", "b"}, true
	page := func(f facts) facts {
		f.kind, f.mark = sitePage, f.mark-1
		if f.entry == "" {
			f.entry = "navigate"
		}
		return f
	}
	for name, c := range map[string]struct {
		handle handle
		page   facts // with mark counting from 1
		match  layoutMatch
		ours   bool
	}{
		"a reload":                       {idle, facts{origin: ours, mark: 1, history: 1}, tabsMoved, true},
		"a twin":                         {idle, facts{origin: ours, history: 2, loadStart: at}, allTabsUnchanged, false},
		"a twin, just after a click":     {justClicked, facts{origin: ours, history: 2, loadStart: at - second + 1}, allTabsUnchanged, false},
		"a twin, during a click":         {clicking, facts{origin: ours, history: 2, loadStart: at}, allTabsUnchanged, false},
		"a popup with an older mark":     {idle, facts{origin: ours, mark: 2, marked: true, referrer: ours, history: 1, loadStart: at}, allTabsUnchanged, false},
		"a link from an unfinished page": {unfinished, facts{origin: ours, mark: 2, marked: true, referrer: ours, history: 2, loadStart: at}, allTabsUnchanged, true},
		"another's tab, in its place":    {unfinished, facts{origin: ours, marked: true, referrer: ours, history: 2, loadStart: at}, allTabsUnchanged, false},
		"a popup without one":            {justClicked, facts{origin: ours, referrer: ours, history: 1, loadStart: at - second}, allTabsUnchanged, false},
		"a popup with our mark":          {idle, facts{origin: ours, mark: 1, history: 1, opener: true}, allTabsUnchanged, false},
		"an early popup elsewhere":       {idle, facts{origin: bank, referrer: ours, history: 1, loadStart: idle.From}, allTabsUnchanged, false},
		"a link to another site":         {idle, facts{origin: bank, referrer: ours, history: 2, loadStart: at}, leftTabsUnchanged, true},
		"the same, once tabs moved":      {idle, facts{origin: bank, referrer: ours, history: 2, loadStart: at}, tabsMoved, false},
		"a replace to another site":      {idle, facts{origin: bank, referrer: ours, history: 1, loadStart: at}, allTabsUnchanged, true},
		"the same, beside a new tab":     {idle, facts{origin: bank, referrer: ours, history: 1, loadStart: at}, leftTabsUnchanged, false},
		"the user's bank":                {idle, facts{origin: bank, history: 5, loadStart: at}, allTabsUnchanged, false},
		"their bank, during a click":     {clicking, facts{origin: bank, history: 2, loadStart: at - 600*second}, allTabsUnchanged, false},
		"a click with no referrer":       {clicking, facts{origin: bank, history: 2, loadStart: at - second + 5}, allTabsUnchanged, true},
		"a server's redirect":            {opening, facts{origin: bank, history: 1, loadStart: opening.From + 5}, leftTabsUnchanged, true},
		"their bank, while ours hung":    {opening, facts{origin: bank, history: 1, loadStart: at - second, visible: true}, allTabsUnchanged, false},
		"a slow redirect":                {opening, facts{origin: bank, history: 1, loadStart: at - second}, leftTabsUnchanged, true},
		"the same, once a tab moved":     {opening, facts{origin: bank, history: 1, loadStart: at - second}, tabsMoved, false},
		"the same, after a killed open":  {killed, facts{origin: bank, referrer: digestOf(""), loadStart: at}, leftTabsUnchanged, true},
		"a background link, after one":   {killed, facts{origin: bank, referrer: bank, loadStart: at}, allTabsUnchanged, false},
		"their bank, long after one":     {killed, facts{origin: bank, referrer: digestOf(""), loadStart: at + 600*second}, allTabsUnchanged, false},
		"their redirect, in view":        {idle, facts{origin: bank, referrer: ours, history: 2, loadStart: at, visible: true}, allTabsUnchanged, false},
		"their redirect, once in view":   {idle, facts{origin: bank, referrer: ours, history: 2, loadStart: at, painted: true}, allTabsUnchanged, false},
		"their redirect, during a click": {unseen, facts{origin: bank, referrer: ours, history: 2, loadStart: at, visible: true}, allTabsUnchanged, false},
		"a link, where all is painted":   {painting, facts{origin: bank, referrer: ours, history: 2, loadStart: at, painted: true}, allTabsUnchanged, true},
		"another session's new tab":      {opening, facts{url: wanted, nonce: "c", history: 1, loadStart: opening.From + 5}, allTabsUnchanged, false},
	} {
		f := page(c.page)
		c.handle.Window = 1
		found := c.handle.claimants([]candidate{{at: place{Window: 1}, listed: 9, newcomer: true, page: &f}}, c.match)
		assert.Equal(t, c.ours, len(found) == 1, name)
	}
}

func TestProfileOf(t *testing.T) {
	for _, c := range [][3]string{
		{"Work — Inbox", "Inbox", "Work"}, {"Work — Inbox (1)", "Inbox (2)", "Work"}, {"Inbox", "Inbox", ""},
		{"Work — A page", "Work — A page", ""}, {"Work — Work — A page", "Work — A page", "Work"}, {"Home — Work — A", "Work — A", "Home"},
	} {
		assert.Equal(t, c[2], profileOf(c[0], c[1]), c)
	}
}

// Release b8be1ed stored this handle.
func TestAHandleOfTheFirstReleaseOpensWhole(t *testing.T) {
	const stored = `{"v":1,"w":4007,"i":1,"url":7,"twinned":true,"trail":["0123456789abcdef"],"origin":8,"history":2,"opener":true,` +
		`"empty":true,"seen":9,"blocked":true,"row":[6,7],"seat":1,"from":3,"until":4,"want":5,"wantOrigin":6,"asked":4}`
	h, err := readHandle(browser.Tab{Handle: stored})
	require.NoError(t, err)
	assert.JSONEq(t, stored, h.tab().Handle)
	assert.True(t, h.recognises(&facts{nonce: "0123456789abcdef", origin: 8}))
}

func TestLayoutMatch(t *testing.T) {
	h := handle{place: place{1, 1}, ListedIndex: 1, WindowURLs: row("a ours c")}
	for tabs, want := range map[string]layoutMatch{
		"a x c": allTabsUnchanged, "a x c d": leftTabsUnchanged, "a x d": leftTabsUnchanged, "z x c": noTabMoved,
		"a c": tabsMoved, "a c x": tabsMoved, "x c d": tabsMoved, "x a c": tabsMoved,
	} {
		assert.Equal(t, want, h.layoutMatch(layout{{id: 1, urls: strings.Fields(tabs)}}), tabs)
	}
}

func TestInsertedFindsTheNewTab(t *testing.T) {
	for _, c := range []struct {
		before, after string
		index         int
	}{
		{"a b", "a b new", 2}, {"a b", "a new b", 1}, {"a b", "a b redirected", 2}, {"a b", "a redirected b", 1},
		{"a new", "a new new", 2}, {"a b", "b new", 1}, {"a b", "a b", -1}, {"a b", "a b x y", -1},
	} {
		assert.Equal(t, c.index, inserted(row(c.before), row(c.after), digestOf("new")), c)
	}
}

func TestADamagedOrNewerHandleIsNeverGuessedAt(t *testing.T) {
	for text, code := range map[string]fault.Code{
		"": fault.NoTab, "{}": fault.NoTab, `{"v":1,"i":-1}`: fault.NoTab, `{"v":1,"seat":3,"row":[1]}`: fault.NoTab, `{"v":2}`: fault.NewerFormat,
	} {
		_, err := readHandle(browser.Tab{Handle: text})
		assert.True(t, fault.Is(err, code), "%s: %v", text, err)
	}
}

// What a page puts in the guard's line must not reach a stored handle.
func FuzzFacts(f *testing.F) {
	f.Add("true 0123456789abcdef - 1/2 site 1 2 3 1 40 navigate false -1 false 0 true true true false\nresult")
	f.Add("true https://secret.example - 1/2 site 1 2 3 1 40 navigate false -1 false 0 true true true false\n")
	f.Fuzz(func(t *testing.T, reply string) {
		if page := parseFacts(reply, now()); page != nil && page.ours {
			h := &handle{}
			h.bind(page, now())
			require.Regexp(t, `^[0-9a-fA-F]{16}$`, h.Nonces[0])
			_, err := readHandle(h.tab())
			require.NoError(t, err)
		}
	})
}
