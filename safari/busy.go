package safari

import (
	"context"
	"os/exec"
	"strconv"
	"strings"

	"safari/internal/fault"
	"safari/internal/timing"
)

// busySamples is how many looks in a row must find a tab's process at work.
const busySamples = 4

// unlessBusy tells a slow page from a dialog. Script gets no answer from either,
// but behind a dialog the tab's process sleeps. Where Safari does not name the
// process, or ps may not run, the dialog stays the likelier cause.
func (a *adapter) unlessBusy(ctx context.Context, h *handle, err error) error {
	if !fault.Is(err, fault.DialogOpen) {
		return err
	}
	ctx, cancel := afterwards(ctx)
	defer cancel()
	var pid int
	if a.call(ctx, "tabProcess", h.with(nil), &pid) != nil || pid <= 0 {
		return err
	}
	for range busySamples {
		if !isAtWork(ctx, pid) || pause(ctx, timing.SafariPause) != nil {
			return err
		}
	}
	return fault.New(fault.Timeout, "the page is busy with its own script, and does not answer").
		Then("wait, and look at the page; if its script never ends, run `safari tab close`").With(fault.From(err).Effect)
}

func isAtWork(ctx context.Context, pid int) bool {
	state, _ := exec.CommandContext(ctx, "/bin/ps", "-o", "state=", "-p", strconv.Itoa(pid)).Output()
	return strings.HasPrefix(strings.TrimSpace(string(state)), "R")
}
