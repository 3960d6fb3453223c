package soak

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	actionTimeout = 2 * time.Second
	// openTimeout leaves time to start a browser on a busy machine.
	openTimeout = 30 * time.Second
)

// agent is one session. It knows only what replies have told it.
type agent struct {
	name, browser string
	binary, home  string
	pictures      string
	env           []string
	site          *site
	record        *record
	mac           *mac // nil for a headless browser
	random        *rand.Rand

	here, spare tab
	turns       map[string]int
	timeout     time.Duration
	pace        time.Duration // how long a command has been taking
	diskFull    int           // for this many more commands
	last        *call
}

// tab is one of the agent's tabs: the product's id, if it is known, and the
// names that its page may give it.
type tab struct {
	id    string
	names []string
}

// work goes on until the sessions have given that many commands between them,
// and aims a fault at one action in every.
func (a *agent) work(total, every int) {
	a.turn(a.open, nil)
	var deck []mishap
	for turn := 1; a.record.callCount() < total; turn++ {
		var f *blow
		o := a.choose
		if turn%every == 0 {
			if len(deck) == 0 {
				deck = a.shuffledFaults()
			}
			if f, deck = (&blow{mishap: deck[0]}), deck[1:]; f.orders != nil {
				o = a.touch
			}
		}
		if !a.turn(o, f) {
			break
		}
	}
	a.diskFull = 0
}

// turn is one action, and the way back if it fails.
func (a *agent) turn(choose func() order, f *blow) (working bool) {
	if a.mac != nil {
		defer a.mac.enter(f != nil && f.blocksMac)()
	}
	got := a.run(choose(), f)
	return got.OK || a.recover(got)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (a *agent) choose() order {
	switch share := a.random.IntN(100); {
	case share < 54:
		return a.touch()
	case share < 74:
		return a.read()
	case share < 80:
		return a.batch()
	}
	return pick(a.random, a.open, a.open, a.link, a.link, a.submit, a.reload, a.otherTab, a.otherTab, a.nativeClick, a.clickRef, a.clickRef,
		a.removePerson, a.removePerson, a.fillDraft, a.fillDraft, a.rare)()
}

// touch is a change that leaves the page where it is.
func (a *agent) touch() order {
	return pick(a.random, a.click, a.click, a.click, a.fill, a.fill, a.formFill, a.eval, a.secret)()
}

func (a *agent) next(counter string) int {
	a.turns[counter]++
	return a.turns[counter]
}

// element aims at the next of the page's elements of one kind.
func (a *agent) element(verb, prefix string, count int) order {
	id := fmt.Sprintf("#%s%d", prefix, a.next(prefix)%count)
	return order{args: []string{verb, id}, marks: []string{a.name + id}}
}

func (a *agent) click() order  { return a.element("click", "b", 12) }
func (a *agent) link() order   { return a.element("click", "l", 4) }
func (a *agent) submit() order { return a.element("submit", "s", 4) }
func (a *agent) reload() order { return plain("reload") }

func plain(args ...string) order { return order{args: args, marks: []string{""}} }

func (a *agent) nativeClick() order {
	o := a.click()
	o.args = append(o.args, "--native")
	return o
}

func (a *agent) clickRef() order {
	o := a.click()
	line := regexp.MustCompile(`"` + o.args[1][1:] + `" \[ref=(e\d+)`)
	if found := line.FindStringSubmatch(a.run(plain("snapshot"), nil).Text); found != nil {
		o.args[1] = "@" + found[1]
	}
	return o
}

var personShown = regexp.MustCompile(`(person-\w+)\s+- button "Remove" \[ref=(e\d+)`)

// removePerson uses a ref whose list may have moved on since. A click that
// reaches anyone else is one that no step asked for.
func (a *agent) removePerson() order {
	found := personShown.FindStringSubmatch(a.run(plain("snapshot"), nil).Text)
	if found == nil {
		return a.click()
	}
	a.run(plain("eval", pick(a.random, "0", "movePeople(false)", "movePeople(true)")), nil)
	return order{args: []string{"click", "@" + found[2]}, marks: []string{found[1]}}
}

// fillDraft writes to a field that is redrawn, and that takes every other word back unseen.
func (a *agent) fillDraft() order {
	word := a.word()
	return order{args: []string{"fill", "[name=draft]", word}, marks: []string{word}}
}

func (a *agent) word() string { return fmt.Sprintf("%s-%d", a.name, a.next("word")) }

func (a *agent) fill() order {
	word := a.word()
	return order{args: []string{"fill", "#note", word}, marks: []string{word}}
}

func (a *agent) formFill() order {
	word := a.word()
	return order{args: []string{"form", "fill"}, stdin: `[{"label":"Note","value":"` + word + `"}]`, marks: []string{word}}
}

func (a *agent) eval() order {
	word := a.word()
	return order{args: []string{"eval", `saw("` + word + `")`}, marks: []string{word}}
}

func (a *agent) secret() order {
	secret := canary + "-" + a.word()
	address, _ := url.Parse(cmp.Or(a.address(), a.site.Origin))
	return order{args: []string{"secret", "#password", "--secret-stdin", "--origin", "http://" + address.Host}, stdin: secret, marks: []string{secret}}
}

// address is where the agent's tab last was, or "".
func (a *agent) address() (address string) {
	for _, name := range a.here.names {
		address = cmp.Or(a.site.addressOf(name), address)
	}
	return address
}

func (a *agent) read() order {
	return plain(pick(a.random, []string{"snapshot"}, []string{"snapshot"}, []string{"get", "text", "#tab"}, []string{"get", "html", "body"},
		[]string{"read", "--all"}, []string{"get", "url"}, []string{"tabs"}, []string{"cookies"}, []string{"form", "discover"}, []string{"links"})...)
}

func (a *agent) rare() order {
	if a.random.IntN(4) == 0 {
		return a.quit()
	}
	o := plain("screenshot", filepath.Join(a.pictures, a.name+".png"))
	o.timeout = 5 * actionTimeout
	return o
}

func (a *agent) batch() order {
	batch := order{args: pick(a.random, []string{"batch"}, []string{"batch", "--keep-going"})}
	steps := []order{a.click(), a.fill(), a.read(), a.click(), a.link()}
	a.random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	var lines [][]string
	for _, s := range steps[:2+a.random.IntN(4)] {
		lines, batch.marks = append(lines, s.args), append(batch.marks, s.marks...)
	}
	text, _ := json.Marshal(lines)
	batch.stdin = string(text)
	return batch
}

func (a *agent) open() order { return a.openWith() }

func (a *agent) openWith(flags ...string) order {
	name := fmt.Sprintf("%s.%d", a.name, a.next("tab"))
	args := append([]string{"open", a.site.address(name), "--expect-url", "visit=" + name + "&"}, flags...)
	return order{args: args, marks: []string{name}, opens: name, timeout: openTimeout, learn: func(got reply) {
		if got.OK && len(flags) > 0 {
			a.spare = a.here
		}
		a.moved(got, tab{got.Tab, []string{name}})
	}}
}

// moved notes a command that was to lead to another tab, or another page.
func (a *agent) moved(got reply, to tab) {
	switch got.claim() {
	case happened:
		a.here = to
	case uncertain:
		a.here = tab{names: slices.Concat(a.here.names, to.names)}
	}
}

// otherTab opens a second tab, goes to it, or closes it.
func (a *agent) otherTab() order {
	spare := a.spare
	if spare.id == "" {
		return a.openWith("--new-tab")
	}
	if a.spare = (tab{}); a.random.IntN(3) == 0 {
		return plain("tab", "close", spare.id)
	}
	return a.use(spare)
}

func (a *agent) use(to tab) order {
	o := plain("tab", "use", to.id)
	o.learn = func(got reply) {
		if a.spare = (tab{}); got.OK && a.here.id != to.id {
			a.spare = a.here
		}
		a.moved(got, to)
	}
	return o
}

func (a *agent) quit() order {
	o := plain("quit")
	o.timeout, a.spare = openTimeout, tab{}
	return o
}
