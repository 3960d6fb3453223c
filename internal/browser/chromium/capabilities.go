package chromium

import (
	"context"
	"errors"

	"safari/internal/browser"
	"safari/internal/fault"
)

func (a *adapter) Capture(ctx context.Context, tab *browser.Tab, _ browser.Viewport) ([]byte, error) {
	p, err := a.page(ctx, tab)
	if err != nil {
		return nil, err
	}
	var picture struct{ Data []byte }
	err = a.instance.ask(ctx, p, false, command{"Page.captureScreenshot", object{"format": "png"}}, &picture)
	if err != nil {
		return nil, fault.From(a.explain(ctx, err, fault.None)).With(fault.None)
	}
	return picture.Data, nil
}

func (a *adapter) Resize(ctx context.Context, tab *browser.Tab, size browser.Size) (browser.Size, error) {
	p, err := a.page(ctx, tab)
	if err != nil {
		return browser.Size{}, err
	}
	metrics := object{"width": size.Width, "height": size.Height, "deviceScaleFactor": 0, "mobile": false}
	return size, a.explain(ctx, a.instance.call(ctx, p.session, "Emulation.setDeviceMetricsOverride", metrics, nil), fault.None)
}

func (a *adapter) Dialog(ctx context.Context, tab *browser.Tab) (browser.Dialog, error) {
	p, err := a.page(ctx, tab)
	if err != nil {
		return browser.Dialog{}, err
	}
	return a.instance.state(p).dialog, nil
}

func (a *adapter) Answer(ctx context.Context, tab *browser.Tab, answer browser.Answer) error {
	p, err := a.page(ctx, tab)
	if err != nil {
		return err
	}
	state := a.instance.state(p)
	if !state.dialog.Open {
		return browser.NoDialog()
	}
	text := state.defaultAnswer
	if answer.Text != nil {
		text = *answer.Text
	}
	err = a.instance.call(ctx, p.session, "Page.handleJavaScriptDialog", object{"accept": answer.Accept, "promptText": text}, nil)
	if _, refused := errors.AsType[*refusal](err); refused {
		return a.instance.state(p).unanswerable()
	}
	return a.explain(ctx, err, fault.Unknown)
}
