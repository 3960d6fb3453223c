package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"safari/tests/macsim/sim"
)

// work is a command at a size. SIZE stands for the size in its page and arguments.
type work struct {
	name  string
	size  int
	page  string // the query of the page to open
	args  []string
	step  string // standard input, repeated size times
	want  string
	onMac bool // on the simulated Mac, where the user has that many tabs
}

var works = []work{
	{name: "`snapshot`, elements", size: 10_000, page: "elements=SIZE", args: []string{"snapshot"}, want: "View 1999"},
	{name: "`snapshot -i`, elements", size: 10_000, page: "elements=SIZE", args: []string{"snapshot", "-i"}, want: "View 1999"},
	{name: "`read --all`, elements", size: 10_000, page: "elements=SIZE", args: []string{"read", "--all"}, want: "View 1999"},
	{name: "`eval` result, bytes", size: 1_000_000, args: []string{"eval", "'x'.repeat(SIZE) + 'end'"}, want: "xend"},
	{name: "`batch`, steps", size: 100, args: []string{"batch"}, step: "get title\n", want: "Bench"},
	{name: "`tabs`, on the simulated Mac", size: 20, args: []string{"tabs"}, want: "Tab 19", onMac: true},
	{name: "`table --all`, virtual rows", size: 1000, page: "rows=SIZE", args: []string{"table", "#grid", "--all"}, want: "Order 1 from the end"},
}

// cost is one command's median time and its largest memory.
type cost struct{ ms, mib float64 }

func (b *bench) growth() error {
	fmt.Printf("\n| Work, in %s | usual size | ms | MiB | ten times, ms | MiB | time ratio |\n|---|---|---|---|---|---|---|\n", usualBrowser())
	for _, w := range works {
		if w.onMac && runtime.GOOS != "linux" {
			continue // the simulator needs WebKitGTK
		}
		usual, err := b.measure(w, w.size)
		if err != nil {
			return err
		}
		tenfold, err := b.measure(w, 10*w.size)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %.0f | %.0f | %.0f | %.0f | %.1f |\n", w.name, w.size, usual.ms, usual.mib, tenfold.ms, tenfold.mib, tenfold.ms/usual.ms)
	}
	return nil
}

// measure runs the work five times.
func (b *bench) measure(w work, size int) (_ cost, err error) {
	sized := strings.NewReplacer("SIZE", strconv.Itoa(size)).Replace
	t := b.ours(usualBrowser())
	if w.onMac {
		var mac *sim.Server
		if mac, err = sim.Start(filepath.Join(b.bin, "macsim")); err != nil {
			return cost{}, err
		}
		defer mac.Stop()
		t = b.ours("safari")
		t.binary, t.env = filepath.Join(mac.Folder, "bin", "safari"), append(t.env, sim.FolderVariable+"="+mac.Folder)
		err = sim.Dial(mac.Folder).Control([]string{"user", "open", b.site + "/mine", "--unloaded", "--count", sized("SIZE")}, nil)
	} else {
		err = t.do("open", b.site+"/?"+sized(w.page))
	}
	defer t.close()
	if err != nil {
		return cost{}, err
	}
	args := slices.Concat(w.args, t.whole, []string{"--timeout", "10m"})
	for i := range args {
		args[i] = sized(args[i])
	}
	var times []time.Duration
	var peak float64
	for range 5 {
		took, mib, err := b.underTime(t, args, strings.Repeat(w.step, size), w.want)
		if err != nil {
			return cost{}, err
		}
		times, peak = append(times, took), max(peak, mib)
	}
	return cost{medianMs(times), peak}, nil
}

// underTime runs a command under time(1), for its peak memory. The figure that
// Linux gives us for a child of our own starts at our own peak.
func (b *bench) underTime(t *tool, args []string, stdin, want string) (took time.Duration, mib float64, err error) {
	const label = " maximum resident set size"
	flags, unitsInMiB := []string{"-f", "%M" + label}, 1<<10 // GNU time counts KiB
	if runtime.GOOS == "darwin" {
		flags, unitsInMiB = []string{"-l"}, 1<<20
	}
	report := filepath.Join(b.scratch, "usage")
	command := exec.Command("/usr/bin/time", slices.Concat(flags, []string{"-o", report, t.binary}, args)...)
	command.Env, command.Stdin = t.env, strings.NewReader(stdin)
	if took, err = timeCommand(command, want); err != nil {
		return 0, 0, err
	}
	usage, _ := os.ReadFile(report)
	found := regexp.MustCompile(`(\d+) *` + label).FindSubmatch(usage)
	if found == nil {
		return 0, 0, fmt.Errorf("time gave no%s: %q", label, usage)
	}
	units, err := strconv.ParseFloat(string(found[1]), 64)
	return took, units / float64(unitsInMiB), err
}
