package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"safari/tests/internal/hidden"
)

const (
	// wakingGoal is the most that waking may add, in percent of a core.
	wakingGoal = 2
	// A page stays awake for about 30 s after a command, so one sample fits
	// within that time, and the other starts well after it.
	sampleLength = 20 * time.Second
	asleepAfter  = 40 * time.Second
	// ticksInSecond is the unit of the times in /proc.
	ticksInSecond = 100
)

// idle measures the whole browser's CPU time on a hidden page that does
// nothing, while it is awake and once waking has stopped.
func (b *bench) idle() error {
	if runtime.GOOS != "linux" {
		fmt.Println("\nThe cost of waking is left out: it is measured in WebKitGTK, on Linux.")
		return nil
	}
	path, err := hidden.Install(b.scratch)
	if err != nil {
		return err
	}
	t := b.ours("webkit")
	t.mark = "PATH=" + path // the browser inherits nothing else
	t.env = append(t.env, t.mark)
	defer t.close()

	fmt.Print("\n| Idle hidden page, % of a core | woken | not woken | difference | goal |\n|---|---|---|---|---|\n")
	for _, page := range []struct{ name, query string }{{"small page", ""}, {"10000 elements", "elements=10000"}} {
		if err := openAll([]*tool{t}, b.site+"/?"+page.query); err != nil {
			return err
		}
		// A hidden page gets a frame only if it is woken.
		if _, err := t.timed("true", "eval", "new Promise(requestAnimationFrame).then(() => document.hidden)"); err != nil {
			return err
		}
		woken := t.cpuShare()
		time.Sleep(asleepAfter - sampleLength)
		asleep := t.cpuShare()
		if t.cpuSeconds() == 0 {
			return errors.New("no process of the browser was found")
		}
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %s |\n", page.name, woken, asleep, woken-asleep, b.judge("waking, "+page.name, woken-asleep, wakingGoal))
	}
	return nil
}

// cpuShare is the percentage of a core that the tool's processes use in one sample.
func (t *tool) cpuShare() float64 {
	before := t.cpuSeconds()
	time.Sleep(sampleLength)
	return 100 * (t.cpuSeconds() - before) / sampleLength.Seconds()
}

// cpuSeconds is what the tool's running processes, and the children that they have reaped, have used.
func (t *tool) cpuSeconds() (sum float64) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		env, _ := os.ReadFile(process + "/environ")
		stat, err := os.ReadFile(process + "/stat")
		if err != nil || !bytes.Contains(env, []byte(t.mark)) {
			continue
		}
		// Fields 14 to 17, counted from the name in brackets, which is field 2: proc_pid_stat(5).
		for _, field := range bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])[11:15] {
			ticks, _ := strconv.ParseFloat(string(field), 64)
			sum += ticks / ticksInSecond
		}
	}
	return sum
}
