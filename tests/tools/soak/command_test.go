package soak

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// order is a command that an agent is about to give.
type order struct {
	args    []string
	stdin   string
	marks   []string // one for each step; "" if the page sees nothing of it
	timeout time.Duration
	// opens names the tab whose first page it loads.
	opens string
	// learn updates what the agent believes of its tabs.
	learn func(reply)
}

type reply struct {
	OK     bool
	Effect string
	Error  struct{ Code, Next string }
	Tab    string
	Text   string
	Value  any
	Tabs   []struct {
		ID, URL string
		Owned   bool
	}
	Results []reply
}

func (r reply) claim() claim {
	switch {
	case r.OK:
		return happened
	case r.Effect == "none":
		return didNot
	}
	return uncertain
}

// fullDisk runs its arguments where no file may grow, which stops root too.
const fullDisk = `ulimit -f 0 && exec "$@"`

var tabShown = regexp.MustCompile(`tab=([\w.]+);`)

// run gives the order as a process of its own, and records what it said.
func (a *agent) run(o order, f *blow) reply {
	if o.timeout == 0 {
		o.timeout = a.timeout
	}
	c := &call{Session: a.name, Browser: a.browser, Args: o.args, Timeout: o.timeout, Steps: make([]step, len(o.marks))}
	words := slices.Concat([]string{a.binary}, o.args, []string{"--json", "--timeout", o.timeout.String()})
	if a.diskFull > 0 {
		a.diskFull, c.Fault = a.diskFull-1, "disk full"
		words = append([]string{"/bin/sh", "-c", fullDisk, "sh"}, words...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), c.deadline()+time.Second)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env, command.Stdin, command.Stdout, command.Stderr = a.env, strings.NewReader(o.stdin), &stdout, &stderr

	if a.mac != nil && slices.Contains(o.args, "--native") {
		defer a.mac.handsOff()()
	}
	f.arm(a, o)
	c.Start = time.Now()
	err := command.Start()
	if err == nil {
		f.begin(command.Process)
		_ = command.Wait()
	} else {
		stderr.WriteString(err.Error())
	}
	c.End = time.Now()
	if f.end() {
		c.Fault = f.name
	}

	var got reply
	c.Replied = json.Unmarshal(stdout.Bytes(), &got) == nil && (got.OK || got.Error.Next != "")
	c.Signalled = err == nil && !command.ProcessState.Exited() && c.Fault != ""
	c.Output, c.Code = stdout.String()+stderr.String(), got.Error.Code
	for i, mark := range o.marks {
		c.Steps[i] = a.stepOf(o, mark, got.ofStep(i))
	}
	a.record.write(func() { a.record.Calls = append(a.record.Calls, c) })
	a.last = c
	if got.OK && len(o.marks) == 1 {
		a.pace = (7*a.pace + min(c.End.Sub(c.Start), time.Second)) / 8
	}
	if o.learn != nil {
		o.learn(got)
	}
	return got
}

// ofStep is a batch's word on one step. It has none for a step that it did not run.
func (r reply) ofStep(index int) reply {
	switch {
	case r.Results == nil:
		return r
	case index < len(r.Results):
		return r.Results[index]
	}
	return reply{Effect: "none"}
}

func (a *agent) stepOf(o order, mark string, got reply) step {
	s := step{Mark: mark, Tabs: slices.Clone(a.here.names), Said: got.claim()}
	if o.opens != "" {
		s.Tabs = []string{o.opens}
	}
	value, _ := got.Value.(string)
	if shown := tabShown.FindStringSubmatch(got.Text + value); shown != nil {
		s.Read = shown[1]
	}
	return s
}
