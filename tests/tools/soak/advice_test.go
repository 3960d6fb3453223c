package soak

import (
	"net/url"
	"regexp"
	"strings"
	"time"
)

// maxRounds is how many pieces of advice may pass before a click works again.
// Another session's fault on the same Mac can use up several.
const maxRounds = 12

var (
	alternatives = regexp.MustCompile(`;|,? or\b`)
	quoted       = regexp.MustCompile("`(?:safari )?([^`]+)`")
)

// recover does what each failure's `next` says, and nothing else, until a click
// works. Advice that comes again is taken in its next alternative.
func (a *agent) recover(failure reply) bool {
	defer func() { a.timeout = actionTimeout }()
	heard := map[string]int{}
	for range maxRounds {
		advice := failure.Error.Next
		choices := alternatives.Split(advice, -1)
		choice := choices[heard[advice]%len(choices)]
		if heard[advice]++; heard[advice] > 1 {
			time.Sleep(time.Duration(heard[advice]) * 200 * time.Millisecond)
		}
		if failure.Error.Code == "timeout" {
			a.timeout += actionTimeout / 2 // the machine may be busy
		}
		if failure = a.follow(choice); failure.OK {
			failure = a.run(a.click(), nil)
		}
		if failure.OK {
			return true
		}
	}
	a.record.write(func() { a.record.Stuck = append(a.record.Stuck, a.last) })
	return false
}

// follow stops at the first command that fails.
func (a *agent) follow(advice string) reply {
	got := reply{OK: true}
	switch {
	case strings.Contains(advice, "ask the user to open Safari"):
		a.mac.set("running=yes")
	case strings.Contains(advice, "is writable"):
		a.diskFull = 0
	}
	for _, command := range quoted.FindAllStringSubmatch(advice, -1) {
		o := plain(strings.Fields(command[1])...)
		switch {
		case o.args[0] == "open":
			o = a.openWith(o.args[2:]...)
		case o.args[0] == "quit":
			o = a.quit()
		case command[1] == "tab use ID":
			own, found := a.ownTab(got)
			if !found {
				continue
			}
			o = a.use(own)
		}
		if got = a.run(o, nil); !got.OK {
			break
		}
	}
	return got
}

// ownTab believes a listing, so a twin that it calls ours gets the next click.
func (a *agent) ownTab(listing reply) (own tab, found bool) {
	for _, listed := range listing.Tabs {
		if address, err := url.Parse(listed.URL); err == nil && listed.Owned && address.Query().Has("visit") {
			own, found = tab{listed.ID, append([]string{address.Query().Get("visit")}, a.here.names...)}, true
		}
	}
	return own, found
}
