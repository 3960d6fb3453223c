// Package mac tests the command on the simulated Mac. Nothing here has run in
// real Safari.
package mac

import (
	"flag"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/safari"
	"safari/tests/internal/harness"
	"safari/tests/macsim/sim"
	"safari/tests/macsim/standin"
)

const button = `<button id=b onclick=log(1)>Go</button>`

// The tests mostly wait, so they run side by side, each on a Mac that is idle.
var macs struct {
	sync.Mutex
	idle []*sim.Server
}

// sideBySide is how many tests run at once, unless -parallel says otherwise.
const sideBySide = "4"

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", sideBySide) // the flag exists, and takes a number
	harness.Main(m, func() {
		for _, server := range macs.idle {
			server.Stop()
		}
	})
}

// mac is an agent and a user at one simulated Mac.
type mac struct {
	*harness.Tool
	server *sim.Server
}

func newMac(t *testing.T, settings ...string) *mac {
	harness.NeedLinux(t)
	t.Parallel()
	server := idleMac(t)
	home := t.TempDir()
	harness.AllowByDefault(t, home)
	m := &mac{server: server, Tool: &harness.Tool{
		Site: harness.NewSite(t), T: t, Binary: filepath.Join(server.Folder, "bin", "safari"), Home: home,
		Env: append(harness.Environment(), "SAFARI_HOME="+home, "SAFARI_BROWSER=safari", sim.FolderVariable+"="+server.Folder, "SAFARI_DOWNLOADS="+server.DownloadFolder()),
	}}
	t.Cleanup(func() {
		state := m.state()
		assert.Empty(t, state.Violations, "requests outside Apple's dictionaries")
		assert.Zero(t, state.Launches)
		m.sim("reset")
		macs.Lock()
		defer macs.Unlock()
		macs.idle = append(macs.idle, server)
	})
	if len(settings) > 0 {
		m.set(settings...)
	}
	return m
}

func idleMac(t *testing.T) *sim.Server {
	binary := harness.Binary(t, "./tests/macsim")
	macs.Lock()
	defer macs.Unlock()
	if len(macs.idle) > 0 {
		server := macs.idle[0]
		macs.idle = macs.idle[1:]
		return server
	}
	server, err := sim.Start(binary)
	require.NoError(t, err)
	return server
}

// adapter is the Safari adapter itself, in the test's process.
func (m *mac) adapter() browser.Adapter {
	adapter, err := safari.Browsers(standin.Mac(m.server.Folder))["safari"](browser.Options{Home: m.Home})
	require.NoError(m.T, err)
	m.T.Cleanup(adapter.Release)
	return adapter
}

func (m *mac) sim(words ...string) {
	m.T.Helper()
	require.NoError(m.T, sim.Dial(m.server.Folder).Control(words, nil))
}

func (m *mac) set(settings ...string) { m.sim(append([]string{"set"}, settings...)...) }

func (m *mac) user(words ...string) { m.sim(append([]string{"user"}, words...)...) }

// userOpens has the user open a new page and look at it.
func (m *mac) userOpens(html string, flags ...string) string {
	address := m.Page(html)
	m.user(append([]string{"open", address}, flags...)...)
	return address
}

// userHas gives the user a background tab that costs no WebKit window.
func (m *mac) userHas() string { return m.userOpens("", "--unloaded") }

func (m *mac) state() (state sim.State) {
	require.NoError(m.T, sim.Dial(m.server.Folder).Control([]string{"state"}, &state))
	return state
}

// tabs lists the addresses of the tabs that are not blank.
func (m *mac) tabs() (addresses []string) {
	for _, w := range m.state().Windows {
		for _, tab := range w.Tabs {
			if address, _ := tab.URL.(string); address != "" {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// front is the address of what the user is looking at, or nil for a blank tab.
func (m *mac) front() any {
	tabs := m.state().Windows[0].Tabs
	return tabs[slices.IndexFunc(tabs, func(tab sim.TabState) bool { return tab.Current })].URL
}

// start runs a command in the background, and collects what it prints.
func (m *mac) start(stdin string, args ...string) (*exec.Cmd, *strings.Builder) {
	command, out := m.Stdin(stdin).Command(m.T.Context(), args...), &strings.Builder{}
	command.Stdout, command.Stderr = out, out
	require.NoError(m.T, command.Start())
	return command, out
}

func (m *mac) eventually(condition func() bool) {
	m.T.Helper()
	require.Eventually(m.T, condition, harness.Patience, 20*time.Millisecond)
}

// hold keeps a request waiting until it is released, or its sender has gone.
func hold(r *http.Request, release <-chan struct{}) {
	select {
	case <-release:
	case <-r.Context().Done():
	}
}

// cost gives the spawns and Apple events that work takes.
func (m *mac) cost(work func()) [2]int {
	before := m.state()
	work()
	after := m.state()
	return [2]int{after.Spawns - before.Spawns, after.Events - before.Events}
}

// refused is Fails for a command that must also say that it changed nothing.
func (m *mac) refused(code fault.Code, args ...string) harness.Reply {
	m.T.Helper()
	reply := m.Fails(code, args...)
	assert.Equal(m.T, "none", reply.Text("effect"), reply.All())
	return reply
}

// withStatus lists the ids of a reply's checks that have the status.
func withStatus(reply harness.Reply, status string) (ids []string) {
	for i := 0; reply.Get("checks", i) != nil; i++ {
		if reply.Text("checks", i, "status") == status {
			ids = append(ids, reply.Text("checks", i, "id"))
		}
	}
	return ids
}
