package webdriver

import (
	"context"
	"errors"

	"safari/internal/browser"
	"safari/internal/fault"
)

func dialogElsewhere() *fault.Error {
	return fault.New(fault.DialogOpen, "another tab has a dialog open, and WebDriver could not come back to it").
		Then("go to the tab that you used last (`safari tabs`, `safari tab use ID`), then answer its dialog or close it").
		With(fault.None)
}

func unreachable(ctx context.Context) *fault.Error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return fault.From(ctx.Err()).With(fault.None)
	}
	return fault.New(fault.Timeout, "the tab does not answer: its script is busy, or it raised a dialog "+
		"while another tab was in use, which WebDriver cannot reach").
		Then("try again; if it stays so, use another tab or run `safari quit`, which closes them all").With(fault.None)
}

// explain turns the failure of a command into a fault. The effect is what the
// command may have had. The driver's own message is left out, since it can
// quote a script or typed text.
func (a *adapter) explain(ctx context.Context, w *window, err error, effect fault.Effect) error {
	if _, known := errors.AsType[*fault.Error](err); known || err == nil {
		return err
	}
	code := codeOf(err)
	switch code {
	case codeAlertOpen:
		return browser.DialogOpen()
	case codeNoWindow:
		a.session.forget(w)
		return browser.TabGone()
	case codeBadArgument, codeOutOfBounds:
		return fault.New(fault.Usage, "the browser refused the request: %s", code).With(fault.None)
	case codeUnknownCommand, codeUnsupported:
		return fault.New(fault.Unsupported, "this WebDriver server cannot do that: %s", code).With(fault.None)
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return fault.From(ctx.Err()).With(effect)
	case ctx.Err() != nil, code == codeTimeout, code == codeScriptTimeout:
		return browser.NoAnswer().With(effect)
	case a.session.dead(ctx):
		_ = a.Quit(ctx)
		if code == codeNoSession {
			effect = fault.None
		}
		return browser.Stopped().With(effect)
	case code == codeTabCrashed:
		return fault.New(fault.Crashed, "the tab has crashed").
			Then("run `safari open URL --new-tab`").Advising("open --new-tab").With(effect)
	}
	return fault.New(fault.Internal, "WebDriver failed: %v", err).With(effect)
}
