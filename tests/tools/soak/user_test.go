package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"safari/tests/macsim/sim"
)

// maxTabs is where the user starts to close tabs, as each costs a WebKit window.
const maxTabs = 6

// mac is a simulated Mac and its user.
type mac struct {
	server *sim.Server
	client *sim.Client
	site   *site
	hands  sync.RWMutex
	turns  sync.RWMutex
}

// enter starts an agent's turn. A page's dialog holds up the one WebKit behind
// all the tabs, which Safari is not known to do, so that turn is taken alone,
// and the user then closes a tab that was given up with its dialog.
func (m *mac) enter(alone bool) (leave func()) {
	if !alone {
		m.turns.RLock()
		return m.turns.RUnlock
	}
	m.turns.Lock()
	return func() {
		defer m.turns.Unlock()
		for _, w := range m.state().Windows {
			for _, t := range w.Tabs {
				for address, _ := t.URL.(string); t.Dialog && m.user("close", address); {
				}
			}
		}
	}
}

// handsOff keeps the user still during native input. No program can check what
// is in front and post an event in one step.
func (m *mac) handsOff() (release func()) {
	m.hands.RLock()
	return m.hands.RUnlock
}

func (m *mac) set(settings ...string) bool {
	return m.client.Control(append([]string{"set"}, settings...), nil) == nil
}

// user fails when the tab has gone, which is as it should be.
func (m *mac) user(words ...string) bool {
	return m.client.Control(append([]string{"user"}, words...), nil) == nil
}

func (m *mac) state() (state sim.State) {
	_ = m.client.Control([]string{"state"}, &state)
	return state
}

func (m *mac) addresses() (addresses []string) {
	for _, w := range m.state().Windows {
		for _, t := range w.Tabs {
			if address, _ := t.URL.(string); address != "" {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// position is the first tab's with that address, counted from 1 in its window.
func (m *mac) position(address string) string {
	for _, w := range m.state().Windows {
		if at := slices.IndexFunc(w.Tabs, func(t sim.TabState) bool { return t.URL == address }); at >= 0 {
			return strconv.Itoa(at + 1)
		}
	}
	return "1"
}

// habit is something that the user does, given the address of the agent's tab.
type habit func(m *mac, random *rand.Rand, ours string) bool

func byUser(act habit) func(*blow) bool {
	return func(b *blow) bool {
		m := b.agent.mac
		m.hands.Lock()
		defer m.hands.Unlock()
		if open := m.addresses(); len(open) > maxTabs {
			for _, address := range open[:len(open)-maxTabs] {
				m.user("close", address)
			}
		}
		return b.address != "" && act(m, b.random, b.address)
	}
}

func (m *mac) raiseDialog(_ *rand.Rand, ours string) bool { return m.user("dialog", ours, "Go on?") }

// openTwin may then move the first of the two, so that the twin is where ours was.
func (m *mac) openTwin(random *rand.Rand, ours string) bool {
	return m.user("open", ours) && (random.IntN(2) == 0 || m.user("move", ours, strconv.Itoa(2*maxTabs)))
}

func (m *mac) openOwn(random *rand.Rand, _ string) bool {
	address := fmt.Sprintf("%s&n=%d", m.site.address(usersTab), random.Uint32())
	return m.user(pick(random, []string{"open", address}, []string{"open", address, "--new-window"})...)
}

func (m *mac) moveAny(random *rand.Rand, ours string) bool {
	address := pick(random, append(m.addresses(), ours)...)
	return m.user(pick(random, []string{"move", address, strconv.Itoa(1 + random.IntN(maxTabs))}, []string{"move", address, "1"},
		[]string{"detach", address}, []string{"select", address})...)
}

func (m *mac) closeAny(random *rand.Rand, ours string) bool {
	return m.user("close", pick(random, append(m.addresses(), ours)...))
}

func (m *mac) replaceWithTwin(_ *rand.Rand, ours string) bool {
	place := m.position(ours)
	return m.user("close", ours) && m.user("open", ours) && m.user("move", ours, place)
}
