package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// freeze is how long a stopped process stays so: past an action's timeout.
const freeze = actionTimeout + time.Second

// mishap is one thing that goes wrong. It has one of strike, before and orders.
type mishap struct {
	name string
	on   string // the browsers that it can happen to; "" is all
	// strike comes during a command, and reports whether it found its target.
	strike func(b *blow) bool
	before func(b *blow)
	// orders are what the page may do in answer to the action. Each can have a delay.
	orders []string
	// blocksMac says that every tab of a simulated Mac waits until it is mended.
	blocksMac bool
}

const headless = "webkit chromium"

func faults() []mishap {
	return []mishap{
		{name: "command killed", strike: signalCommand(syscall.SIGKILL)},
		{name: "command interrupted", strike: signalCommand(syscall.SIGINT)},
		{name: "command late", strike: func(b *blow) bool { return b.pause(b.process.Signal) }},
		{name: "keeper killed", on: headless, strike: kill(keeper)},
		{name: "keeper late", on: headless, strike: stop(keeper)},
		{name: "browser killed", on: headless, strike: kill(kept("/MiniBrowser ", "--no-startup-window"))},
		{name: "renderer killed", on: headless, strike: kill(kept("/WebKitWebProcess ", "--type=renderer"))},
		{name: "renderer late", on: headless, strike: stop(kept("/WebKitWebProcess ", "--type=renderer"))},
		{name: "driver killed", on: "webkit", strike: kill(kept("/WebKitWebDriver ", ""))},
		{name: "driver late", on: "webkit", strike: stop(kept("/WebKitWebDriver ", ""))},
		{name: "osascript killed", on: "safari", strike: kill(osascript)},
		{name: "osascript late", on: "safari", strike: stop(osascript)},
		{name: "Safari quit", on: "safari", strike: func(b *blow) bool { return b.agent.mac.set("running=no") }},
		{name: "reply lost", on: "safari", before: func(b *blow) { b.agent.mac.set("lose-reply=" + b.scriptText()) }},
		{name: "reply late", on: "safari", before: func(b *blow) { b.agent.mac.set("late-by="+freeze.String(), "late-reply="+b.scriptText()) }},
		{name: "page navigates", orders: []string{"leave", "leave-site", "leave delayed", "leave-site delayed"}},
		{name: "page spins", orders: []string{"spin", "spin delayed"}},
		// The simulated Mac's tabs share one WebKit, which an endless script or a
		// timer's dialog would block for good. It models such a dialog instead.
		{name: "page hangs", on: headless, orders: []string{"hang", "hang delayed"}},
		{name: "page raises a dialog", orders: []string{"confirm"}, blocksMac: true},
		{name: "timer raises a dialog", on: headless, orders: []string{"confirm delayed"}},
		{name: "timer raises a dialog", on: "safari", strike: byUser((*mac).raiseDialog)},
		{name: "disk full", before: func(b *blow) { b.agent.diskFull = 2 + b.random.IntN(10) }},
		{name: "user opens a twin", on: "safari", strike: byUser((*mac).openTwin)},
		{name: "user opens a tab", on: "safari", strike: byUser((*mac).openOwn)},
		{name: "user moves a tab", on: "safari", strike: byUser((*mac).moveAny)},
		{name: "user closes a tab", on: "safari", strike: byUser((*mac).closeAny)},
		{name: "user puts a twin in our place", on: "safari", strike: byUser((*mac).replaceWithTwin)},
	}
}

// shuffledFaults is a deck, so that every fault comes once before any comes twice.
func (a *agent) shuffledFaults() []mishap {
	deck := slices.DeleteFunc(faults(), func(f mishap) bool { return f.on != "" && !strings.Contains(f.on, a.browser) })
	a.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	return deck
}

// blow is a fault aimed at one command. A nil one does nothing.
type blow struct {
	mishap
	agent   *agent
	random  *rand.Rand
	mark    string
	address string // of the agent's tab
	delay   time.Duration

	process *os.Process
	started chan struct{}
	pending sync.WaitGroup
	once    sync.Once
	landed  bool
}

// arm chooses the moment: as the page sees the action, or any time in the command.
func (b *blow) arm(a *agent, o order) {
	if b == nil {
		return
	}
	b.agent, b.address, b.started = a, a.address(), make(chan struct{})
	b.random = rand.New(rand.NewPCG(a.random.Uint64(), 0))
	b.mark = pick(b.random, o.marks...)
	switch {
	case b.before != nil:
		b.before(b)
		b.landed = true
	case b.orders != nil:
		order := strings.Replace(pick(b.random, b.orders...), "delayed", fmt.Sprint(1+b.random.Int64N(3*a.pace.Milliseconds()+1)), 1)
		a.site.setTrap(b.mark, func() string {
			b.once.Do(func() { b.landed = true })
			return order
		})
	case b.mark != "" && b.random.IntN(2) == 0:
		a.site.setTrap(b.mark, func() string {
			<-b.started
			// The simulated Mac may need the page that is waiting for this answer.
			done := make(chan struct{})
			go func() { b.fall(); close(done) }()
			select {
			case <-done:
			case <-time.After(100 * time.Millisecond):
			}
			return ""
		})
	default:
		b.delay = 1 + time.Duration(b.random.Int64N(int64(a.pace)))
	}
}

func (b *blow) fall() { b.once.Do(func() { b.landed = b.strike(b) }) }

func (b *blow) begin(process *os.Process) {
	if b == nil {
		return
	}
	b.process = process
	close(b.started)
	if b.delay > 0 {
		b.pending.Go(func() { time.Sleep(b.delay); b.fall() })
	}
}

// end waits for a strike under way, bars a later one, and says whether one landed.
func (b *blow) end() bool {
	if b == nil {
		return false
	}
	b.agent.site.takeTrap(b.mark)
	b.pending.Wait()
	b.once.Do(func() {})
	return b.landed
}

// scriptText is in the action's own request, in one that follows it, or in any.
func (b *blow) scriptText() string {
	return pick(b.random, "#", "#", "settle", "guard")
}

// pause stops a process, and lets it go on while later commands run.
func (b *blow) pause(signal func(os.Signal) error) bool {
	if signal(syscall.SIGSTOP) != nil {
		return false
	}
	time.AfterFunc(freeze, func() { _ = signal(syscall.SIGCONT) })
	return true
}

func signalCommand(signal syscall.Signal) func(*blow) bool {
	return func(b *blow) bool { return b.process.Signal(signal) == nil }
}

// finder gives ids of processes that the soak's own commands started.
type finder func(*blow) []int

func keeper(b *blow) []int {
	if id := keeperOf(b.agent.home, b.agent.name, b.agent.browser); id != 0 {
		return []int{id}
	}
	return nil
}

func kept(inWebKit, inChromium string) finder {
	return func(b *blow) []int {
		text := map[string]string{"webkit": inWebKit, "chromium": inChromium}[b.agent.browser]
		return descendants(keeperOf(b.agent.home, b.agent.name, b.agent.browser), text)
	}
}

func osascript(b *blow) []int {
	return descendants(b.process.Pid, filepath.Join(b.agent.mac.server.Folder, "system", "osascript"))
}

// each holds a handle on each process, so a later signal cannot reach another.
func each(find finder, hit func(*blow, *os.Process) bool) func(*blow) bool {
	return func(b *blow) (landed bool) {
		for _, id := range find(b) {
			if process, err := os.FindProcess(id); err == nil && hit(b, process) {
				landed = true
			}
		}
		return landed
	}
}

func kill(find finder) func(*blow) bool {
	return each(find, func(_ *blow, process *os.Process) bool { return process.Kill() == nil })
}

func stop(find finder) func(*blow) bool {
	return each(find, func(b *blow, process *os.Process) bool { return b.pause(process.Signal) })
}
