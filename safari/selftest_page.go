package safari

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"safari/internal/fault"
	"safari/internal/timing"
)

// formData checks how the gate stops a form that script submits, and knows one that it has let go.
func (t *trial) formData(ctx context.Context) (string, error) {
	stack, err := t.step(ctx, "post", "stopped")
	if err == nil {
		// The second would replace the first, had that not left yet.
		if err = pause(ctx, timing.CheckEvent/4); err == nil {
			_, err = t.step(ctx, "post", "sent")
		}
	}
	if err == nil {
		_, err = poll(ctx, timing.CheckLoad, func() (bool, error) { return t.posts.Load() > 0, nil })
	}
	var gathered string
	if err == nil {
		gathered, err = t.step(ctx, "seen", "sent")
	}
	switch times, _ := strconv.Atoi(gathered); {
	case err != nil:
		return "", err
	case t.escaped.Load():
		return "", unmet("a form that is taken out of the page during formdata is still sent")
	case stack != "named":
		return "", unmet("a stack does not name the browser's own submit")
	case t.posts.Load() != 1 || times < 1 || times > 2:
		return "", unmet(fmt.Sprintf("one submission fired formdata %d times, and was posted %d times", times, t.posts.Load()))
	}
	return "a form can be stopped during formdata; one that is let go is posted once, and fires it " + gathered + " time(s)", nil
}

func (t *trial) scriptedLoad(ctx context.Context) (string, error) {
	got, err := t.step(ctx, "cancelLoad", "")
	if err != nil || got == "absent" {
		return "this Safari has no Navigation API, so a load that script starts is only reported", err
	}
	got, err = t.await(ctx, timing.CheckEvent, "seen", "cancelled", func(got string) bool { return got != "unseen" })
	err = errors.Join(err, pause(ctx, timing.CheckEvent/4)) // time for the load to arrive
	seen, failure := expect(got == "true" && !t.loaded.Load(), "the Navigation API can stop a load that script starts",
		"the Navigation API does not stop a load that script starts")
	return seen, errors.Join(err, failure)
}

// tabProcess checks what tells a busy page from a dialog.
func (t *trial) tabProcess(ctx context.Context) (string, error) {
	h, err := readHandle(t.tab)
	if err != nil {
		return "", err
	}
	var pid int
	if t.call(ctx, "tabProcess", h.with(nil), &pid) != nil || pid <= 0 {
		return "", inapplicable{fault.New(fault.Unsupported, "this Safari does not name a tab's process").
			Then("expect a page that is busy to be reported as dialog_open")}
	}
	sleeps, _ := poll(ctx, timing.CheckLoad, func() (bool, error) { return !isAtWork(ctx, pid), nil })
	const maxSpins = 10
	var works atomic.Bool
	watching, stop := context.WithCancel(ctx)
	spun := make(chan error, 1)
	go func() {
		defer stop()
		var err error
		for spins := 0; spins < maxSpins && err == nil && !works.Load(); spins++ {
			_, err = t.step(ctx, "spin", "")
		}
		spun <- err
	}()
	_, _ = poll(watching, timing.CheckStep, func() (bool, error) {
		works.Store(isAtWork(ctx, pid))
		return works.Load(), nil
	})
	err = <-spun
	seen, failure := expect(sleeps && works.Load(), "a tab's process sleeps, and runs while its script does", "ps does not show whether a tab's script is running")
	return seen, errors.Join(err, failure)
}

func (t *trial) noteOutgoing(name string) {
	switch name {
	case "sent":
		t.posts.Add(1)
	case "stopped":
		t.escaped.Store(true)
	case "load":
		t.loaded.Store(true)
	}
}
