package keeper

import (
	"context"
	"encoding/json"

	"safari/internal/browser"
	"safari/internal/fault"
)

// dispatch makes the call that head names, and leaves the tab's new state there.
func dispatch(ctx context.Context, adapter browser.Adapter, head *request, parts [][]byte) ([]byte, error) {
	target := (*browser.Tab)(&head.Tab)
	switch head.Operation {
	case opEvaluate:
		if len(parts) != 4 {
			return nil, malformedRequest()
		}
		text, err := adapter.Evaluate(ctx, target, browser.Script{
			Function: string(parts[0]), Spec: string(parts[1]), Private: string(parts[2]), Form: string(parts[3]),
		})
		return []byte(text), err
	case opTabs:
		return with(head, func(known []tab) ([]byte, error) {
			return encode(adapter.Tabs(ctx, convertTabs[browser.Tab](known)))
		})
	case opOpen:
		return with(head, func(url string) (_ []byte, err error) {
			*target, err = adapter.Open(ctx, url)
			return nil, err
		})
	case opNavigate:
		return with(head, func(url string) ([]byte, error) { return nil, adapter.Navigate(ctx, target, url) })
	case opPopups:
		return with(head, func(urls []string) ([]byte, error) {
			popups, err := adapter.Popups(ctx, target, urls)
			return encode(convertTabs[tab](popups), err)
		})
	case opShow:
		return nil, adapter.Show(ctx, target)
	case opClose:
		return nil, adapter.Close(ctx, target)
	default:
		return dispatchCapability(ctx, adapter, head, target)
	}
}

func dispatchCapability(ctx context.Context, adapter browser.Adapter, head *request, target *browser.Tab) ([]byte, error) {
	capturer, captures := adapter.(browser.Capturer)
	sizer, resizes := adapter.(browser.Sizer)
	inputter, inputs := adapter.(browser.Inputter)
	dialogs, handlesDialogs := adapter.(browser.DialogHandler)
	switch op := head.Operation; {
	case op == opCapture && captures:
		return with(head, func(viewport browser.Viewport) ([]byte, error) { return capturer.Capture(ctx, target, viewport) })
	case op == opResize && resizes:
		return with(head, func(size browser.Size) ([]byte, error) { return encode(sizer.Resize(ctx, target, size)) })
	case op == opInput && inputs:
		return with(head, func(input browser.Input) ([]byte, error) { return nil, inputter.Input(ctx, target, input) })
	case op == opDialog && handlesDialogs:
		return encode(dialogs.Dialog(ctx, target))
	case op == opAnswer && handlesDialogs:
		return with(head, func(answer browser.Answer) ([]byte, error) { return nil, dialogs.Answer(ctx, target, answer) })
	}
	return nil, fault.New(fault.Unsupported, "this browser does not offer %q", head.Operation).With(fault.None)
}

// with decodes the request's argument for call.
func with[Argument any](head *request, call func(Argument) ([]byte, error)) ([]byte, error) {
	var argument Argument
	if json.Unmarshal(head.Argument, &argument) != nil {
		return nil, malformedRequest()
	}
	return call(argument)
}

func encode[Result any](result Result, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

func malformedRequest() error {
	return fault.New(fault.Internal, "the browser's background process got a malformed request").With(fault.None)
}
