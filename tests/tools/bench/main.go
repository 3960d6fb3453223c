// Command bench times whole processes of safari and of agent-browser, in
// turn, on the same Chromium and pages. It then shows how our time and memory
// grow with the work, and what it costs to download 1 GiB and to keep a hidden
// page awake. It exits with 1 if a goal is missed.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"safari/tests/internal/hidden"
)

type bench struct {
	bin     string // the folder with safari and macsim
	peer    string // agent-browser's native binary
	scratch string
	site    string
	rounds  int
	missed  []string // the work whose goals were missed
}

type part struct {
	name      string
	needsPeer bool
	run       func(*bench) error
}

func parts() []part {
	return []part{
		{"warm", true, (*bench).warm}, {"large", true, (*bench).large}, {"cold", true, (*bench).cold},
		{"growth", false, (*bench).growth}, {"download", false, (*bench).download}, {"idle", false, (*bench).idle},
		{"paging", false, (*bench).paging},
	}
}

func main() {
	hidden.ServeIfCalled()
	var b bench
	pflag.StringVar(&b.bin, "bin", "bin", "the folder with safari and macsim")
	pflag.StringVar(&b.peer, "peer", "", "agent-browser's native binary")
	pflag.IntVar(&b.rounds, "rounds", 41, "runs of each warm command")
	only := pflag.String("only", "", "run one part: warm, large, cold, growth, download, idle or paging")
	pflag.Parse()
	if err := b.run(*only); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only string) (err error) {
	chosen := slices.DeleteFunc(parts(), func(p part) bool { return only != "" && only != p.name })
	if len(chosen) == 0 {
		return fmt.Errorf("there is no part called %s", only)
	}
	if b.peer == "" && chosen[0].needsPeer {
		return fmt.Errorf("--peer is missing; `make bench` installs it")
	}
	if b.bin, err = filepath.Abs(b.bin); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "sb"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	server := serve()
	defer server.Close()
	b.site = server.URL

	for _, part := range chosen {
		if err := part.run(b); err != nil {
			return err
		}
	}
	if len(b.missed) > 0 {
		return fmt.Errorf("goals were missed: %s", strings.Join(b.missed, "; "))
	}
	return nil
}

// judge gives the text of a goal's cell, and remembers a miss. A goal of 0 is none.
func (b *bench) judge(work string, figure, goal float64) string {
	switch {
	case goal == 0:
		return ""
	case figure <= goal:
		return fmt.Sprintf("%g, met", goal)
	}
	b.missed = append(b.missed, work)
	return fmt.Sprintf("%g, MISSED", goal)
}
