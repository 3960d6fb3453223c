package soak

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// canary starts every secret: in addresses, cookies, fields and standard input.
const canary = "Zq7canary"

const clock = "15:04:05.000"

// usersTab is what a page calls its tab when the user opened it.
const usersTab = "user"

// claim is what a reply said of one action.
type claim string

const (
	happened  claim = "ok"
	didNot    claim = "none"
	uncertain claim = "unknown" // also a failure after the effect, and no reply at all
)

// step is one action of a command; a batch has several.
type step struct {
	// Mark is what the page tells the server when the action reaches it.
	Mark string
	// Tabs are where it may land. There are several only after an `open` or a
	// `tab use` that may or may not have happened.
	Tabs []string
	Said claim
	// Read is the tab whose content the reply showed.
	Read string
}

// call is one process of the command.
type call struct {
	Session, Browser string
	Args             []string
	Fault            string // what was aimed at it
	Start, End       time.Time
	Timeout          time.Duration // its --timeout
	Output           string
	Signalled        bool // it died of our signal, so it owes no reply
	Replied          bool // with one object, which on failure names a next step
	Code             string
	Steps            []step
}

func (c *call) String() string {
	return fmt.Sprintf("%s %s %s %q fault=%q %v: %.420s", c.Start.Format(clock), c.Browser, c.Session,
		strings.Join(c.Args, " "), c.Fault, c.End.Sub(c.Start).Round(time.Millisecond), strings.TrimSpace(c.Output))
}

// sighting is an action as a page saw it.
type sighting struct {
	Mark, Tab string
	At        time.Time
}

// record is all that the judge knows. Pages write Sightings through the server,
// and the product has no hand in them.
type record struct {
	mutex     sync.Mutex
	Calls     []*call
	Sightings []sighting
	Stored    map[string]string // files of the data folder, and osascript's arguments and environment
	Stuck     []*call           // the last call of each recovery that failed
	Strays    int               // keys and clicks that the simulated Mac saw miss every page
	Left      []string          // processes and files that outlived `quit`
}

func (r *record) write(change func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change()
}

func (r *record) callCount() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return len(r.Calls)
}

// leadUp lists the calls of a session that end with this one.
func (r *record) leadUp(last *call, count int) string {
	var lines []string
	for _, c := range r.Calls {
		if c.Session == last.Session && !c.Start.After(last.Start) {
			lines = append(lines, c.String())
		}
	}
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

// transcript is every call and sighting, in order of time.
func (r *record) transcript() string {
	var lines []string
	for _, c := range r.Calls {
		lines = append(lines, c.String())
	}
	for _, s := range r.Sightings {
		lines = append(lines, fmt.Sprintf("%s tab %s saw %s", s.At.Format(clock), s.Tab, s.Mark))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n") + "\n"
}
