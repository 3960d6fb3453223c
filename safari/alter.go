package safari

import (
	"context"
	"slices"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

func (a *adapter) Navigate(ctx context.Context, tab *browser.Tab, url string) error {
	return holding(tab, func(h *handle) error {
		sent, _, err := a.alter(ctx, h, "navigate", args{"url": url})
		if sent != 0 {
			h.noteRequest(url, sent)
		}
		return err
	})
}

func (a *adapter) Close(ctx context.Context, tab *browser.Tab) error {
	return holding(tab, func(h *handle) error {
		err := a.close(ctx, h)
		if !fault.Is(err, fault.Hidden) {
			return err
		}
		return a.whileSelected(ctx, h, func() error { return a.close(ctx, h) })
	})
}

func (a *adapter) close(ctx context.Context, h *handle) error {
	unlock, err := a.lock(ctx, tabsLock)
	if err != nil {
		return err
	}
	defer unlock()
	_, before, err := a.alter(ctx, h, "close", nil)
	if err != nil {
		return err
	}
	address := digestOf(before.url(h.place))
	gone, err := eventually(ctx, timing.SafariChange, func() (bool, error) {
		after, err := a.list(ctx, columns{})
		if errorNumber(err) == errNotRunning {
			return true, nil
		}
		return err == nil && len(after.showing(address)) < len(before.showing(address)), err
	})
	if err == nil && !gone {
		// A twin may have opened meanwhile.
		_, err = a.prove(ctx, h)
		if gone = fault.Is(err, fault.Stale); gone {
			err = nil
		}
	}
	if err == nil && gone && h.OwnWindow == h.Window {
		err = a.closeOwnWindow(ctx, h)
	}
	switch {
	case err != nil:
		return a.describe(err).With(fault.Unknown)
	case !gone:
		return fault.New(fault.NotVerified, "the tab is still open; the page may be asking whether to leave").
			Then("run `safari dialog status`").With(fault.Unknown)
	}
	return nil
}

// alter applies an operation that cannot carry the guard. It proves the tab
// first, and has Safari check the place and the URL in the operation's own event.
func (a *adapter) alter(ctx context.Context, h *handle, op string, more args) (sent instant, all layout, err error) {
	var refused layout
	for range maxRereads {
		if all, err = a.list(ctx, columns{}); err != nil {
			return 0, nil, a.explain(err)
		}
		was := h.place
		// A page that never answers can be closed on its place and URL, if all to its left is as it was.
		_, err := a.prove(ctx, h)
		stuck := op == "close" && fault.Is(err, fault.DialogOpen) && h.matchesPlaceAndURL(all) && h.layoutMatch(all) >= leftTabsUnchanged
		if err != nil && !stuck {
			return 0, nil, err
		}
		if h.place != was || !all.has(h.place) {
			refused = nil
			continue
		}
		h.moveTo(h.place, all)
		request := h.with(more)
		// If Safari refused the filter although nothing had moved, it does not
		// take such filters, and the proof just made has to do.
		if refused == nil || !slices.Equal(refused.window(h.Window).urls, all.window(h.Window).urls) {
			request["showing"] = all.url(h.place)
		}
		sent = now()
		err = a.call(ctx, op, request, nil)
		filterRefused := request["showing"] != nil && slices.Contains([]int{errWrongType, errNotUnderstood, errHandlerFailed}, errorNumber(err))
		if !missing(err) && !filterRefused {
			return sent, all, a.explainChange(err)
		}
		refused = all
	}
	return 0, nil, a.keptChanging()
}
