package webdriver

import (
	"context"
	"net/http"

	"safari/internal/browser"
	"safari/internal/fault"
)

func (a *adapter) Capture(ctx context.Context, tab *browser.Tab, _ browser.Viewport) ([]byte, error) {
	w, err := a.enterIdle(ctx, tab)
	if err != nil {
		return nil, err
	}
	// Not every driver refuses by itself.
	if dialog, _ := a.session.dialog(ctx); dialog.Open {
		return nil, browser.DialogOpen()
	}
	var picture []byte
	err = a.session.do(ctx, http.MethodGet, "/screenshot", nil, &picture)
	return picture, a.explain(ctx, w, err, fault.None)
}

func (a *adapter) Resize(ctx context.Context, tab *browser.Tab, size browser.Size) (browser.Size, error) {
	return browser.Fit(ctx, a, tab, size, func(by browser.Size) error {
		var window browser.Size
		err := a.session.do(ctx, http.MethodGet, "/window/rect", nil, &window)
		if err == nil {
			err = a.session.do(ctx, http.MethodPost, "/window/rect", object{"width": window.Width + by.Width, "height": window.Height + by.Height}, nil)
		}
		return a.explain(ctx, nil, err, fault.None)
	})
}

func (a *adapter) Dialog(ctx context.Context, tab *browser.Tab) (browser.Dialog, error) {
	w, err := a.enter(ctx, tab)
	if err != nil {
		return browser.Dialog{}, err
	}
	dialog, err := a.session.dialog(ctx)
	return dialog, a.explain(ctx, w, err, fault.None)
}

func (a *adapter) Answer(ctx context.Context, tab *browser.Tab, answer browser.Answer) error {
	w, err := a.enter(ctx, tab)
	if err != nil {
		return err
	}
	path := "/alert/dismiss"
	if answer.Accept {
		path = "/alert/accept"
		if answer.Text != nil {
			err = a.session.do(ctx, http.MethodPost, "/alert/text", object{"text": *answer.Text}, nil)
		}
	}
	// Only a prompt takes text; the other dialogs do without it.
	if code := codeOf(err); err == nil || code == codeNotInteractable || code == codeUnsupported {
		err = a.session.do(ctx, http.MethodPost, path, object{}, nil)
	}
	if codeOf(err) == codeNoAlert {
		return browser.NoDialog()
	}
	return a.explain(ctx, w, err, fault.Unknown)
}
