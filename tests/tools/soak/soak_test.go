// Package soak runs many commands while things go wrong, and judges them by
// what the pages saw.
//
// The command, keeper, driver, renderer, browser or osascript is killed or paused
// past the timeout. A reply is lost or late. The page navigates, spins, hangs or
// raises a dialog. The data folder cannot be written. The simulated user opens,
// moves and closes tabs, and puts a copy of our page in our tab's place.
//
// Each page tells the test's server what was done to it. These are violations:
//
//   - An action ran in a wrong tab, ran twice, or was not asked for.
//   - A reply claimed a success that no page saw, or no effect for what a page did see.
//   - A planted secret appeared in any output or stored file, or in the arguments or environment of osascript.
//   - A call lasted 20 s longer than its --timeout.
//   - A failure had no next step, or its next steps did not lead back to a working tab.
//   - A process, socket or temporary file was left after `quit`.
//
// The seed fixes the choices but not the timing, so a failure prints the commands
// that led to it. The simulated user keeps still during native input, because no
// program can check what is in front and post an event in one step. Dialog faults
// on the simulated Mac run while its other sessions pause.
package soak

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
	"safari/tests/macsim/sim"
)

var (
	seed     = flag.Uint64("seed", 1, "chooses the actions and the faults")
	commands = flag.Int("commands", 240, "the least number of commands")
	sessions = flag.Int("sessions", 4, "how many run at once")
	every    = flag.Int("every", 8, "aim a fault at one action in this many")
	browsers = flag.String("browsers", "safari,webkit,chromium,safari", "dealt to the sessions in turn; two sessions share a simulated Mac")
	trace    = flag.String("trace", "", "write every command and its reply to this file")
)

func TestMain(m *testing.M) { harness.Main(m) }

// soak is one run. All that it makes is under its folder.
type soak struct {
	folder string
	record *record
	site   *site
	macs   []*mac
	agents []*agent
}

func TestSoak(t *testing.T) {
	harness.NeedLinux(t)
	s, started := newSoak(t), time.Now()
	var working sync.WaitGroup
	for _, a := range s.agents {
		working.Go(func() { a.work(*commands, *every) })
	}
	working.Wait()
	s.finish()

	found := judge(s.record)
	for _, v := range found[:min(len(found), 20)] {
		if v.call != nil {
			v.detail += "\n" + s.record.leadUp(v.call, map[bool]int{true: 3 * maxRounds, false: 4}[v.rule == noRecovery])
		}
		t.Errorf("%s: %s", v.rule, v.detail)
	}
	t.Log("\n" + summary(s.record, found, time.Since(started)))
	if *trace != "" {
		require.NoError(t, os.WriteFile(*trace, []byte(s.record.transcript()), 0o600))
	}
	require.GreaterOrEqual(t, len(s.record.Calls), *commands)
}

func newSoak(t *testing.T) *soak {
	command, macsim := harness.Binary(t, "./cmd/safari"), harness.Binary(t, "./tests/macsim")
	folder, err := os.MkdirTemp("/tmp", "soak") // short, for the sockets in it
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	for _, name := range []string{"tmp", "pictures"} {
		require.NoError(t, os.Mkdir(filepath.Join(folder, name), 0o700))
	}
	t.Setenv("TMPDIR", filepath.Join(folder, "tmp"))

	s := &soak{folder: folder, record: &record{Stored: map[string]string{}}}
	s.site = newSite(t, s.record)
	names, onMacs := strings.Split(*browsers, ","), 0
	for i := range *sessions {
		a := &agent{
			name: fmt.Sprintf("%s_%d", filepath.Base(folder), i), browser: names[i%len(names)],
			binary: command, home: filepath.Join(folder, "home"), pictures: filepath.Join(folder, "pictures"),
			site: s.site, record: s.record, random: rand.New(rand.NewPCG(*seed, uint64(i))),
			turns: map[string]int{}, timeout: actionTimeout, pace: 50 * time.Millisecond,
		}
		a.env = harness.Environment()
		if a.browser == "safari" {
			if onMacs++; onMacs%2 == 1 {
				server, err := sim.Start(macsim)
				require.NoError(t, err)
				t.Cleanup(server.Stop)
				s.macs = append(s.macs, &mac{server: server, client: sim.Dial(server.Folder), site: s.site})
			}
			a.mac, a.home = s.macs[len(s.macs)-1], fmt.Sprintf("%s%d", a.home, len(s.macs))
			harness.AllowByDefault(t, a.home)
			a.binary = filepath.Join(a.mac.server.Folder, "bin", "safari")
			a.env = append(a.env, sim.FolderVariable+"="+a.mac.server.Folder)
		}
		a.env = append(a.env, "SAFARI_HOME="+a.home, "SAFARI_BROWSER="+a.browser, "SAFARI_SESSION="+a.name)
		s.agents = append(s.agents, a)
	}
	return s
}

// finish reads what was stored, quits every session, and looks for what is left.
func (s *soak) finish() {
	s.readStored()
	for _, a := range s.agents {
		a.run(a.quit(), nil)
	}
	for i, m := range s.macs {
		state := m.state()
		s.record.Strays += state.StrayInputs
		s.record.Stored[fmt.Sprintf("the arguments and environments of Mac %d", i+1)] = fmt.Sprint(state.Argv, state.Env)
		m.server.Stop()
	}
	s.record.Left = leftovers(s.folder)
}

func (s *soak) readStored() {
	for _, a := range s.agents {
		_ = filepath.WalkDir(a.home, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				data, _ := os.ReadFile(path)
				s.record.Stored[path] = string(data)
			}
			return nil
		})
	}
}

func summary(r *record, found verdict, took time.Duration) string {
	perBrowser, struck, codes, said := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
	var overrun time.Duration
	actions := 0
	for _, c := range r.Calls {
		perBrowser[c.Browser]++
		struck[c.Fault]++
		codes[c.Code]++
		actions += len(c.Steps)
		overrun = max(overrun, c.End.Sub(c.Start)/time.Duration(len(c.Steps))-c.Timeout)
		for _, s := range c.Steps {
			if s.Mark != "" {
				said[string(s.Said)]++
			}
		}
	}
	lines := []string{
		fmt.Sprintf("seed %d: %d commands (%d actions) in %d sessions, %v", *seed, len(r.Calls), actions, *sessions, took.Round(time.Second)),
		"commands: " + tally(perBrowser), "faults: " + tally(struck), "errors: " + tally(codes),
		fmt.Sprintf("changes: %s; pages saw %d", tally(said), len(r.Sightings)),
		fmt.Sprintf("longest past --timeout: %v of %v allowed", overrun.Round(100*time.Millisecond), grace),
	}
	for _, broken := range rules {
		count := len(slices.DeleteFunc(slices.Clone(found), func(v violation) bool { return v.rule != broken }))
		lines = append(lines, fmt.Sprintf("%d %s", count, broken))
	}
	return strings.Join(lines, "\n")
}

func tally(counts map[string]int) string {
	delete(counts, "")
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return strings.Join(parts, ", ")
}
