package webdriver

import (
	"context"
	_ "embed" // for the scripts
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

//go:embed call.js
var callSource string

//go:embed repair.js
var repairSource string

func (a *adapter) Evaluate(ctx context.Context, tab *browser.Tab, script browser.Script) (string, error) {
	w, err := a.enterIdle(ctx, tab)
	if err != nil {
		return "", err
	}
	started := time.Now()
	text, err := a.session.run(ctx, w, script.Expression())
	a.session.repair(ctx, err)
	switch codeOf(err) {
	case codeScript, codeNoFrame:
		return "", nil
	case codeUnknown, codeScriptTimeout, codeTimeout:
		// When they come early, these are how drivers report a lost document.
		if ctx.Err() == nil && time.Since(started) < timing.DriverAnswer && !a.session.dead(ctx) {
			return "", nil
		}
	}
	return text, a.explain(ctx, w, err, fault.Unknown)
}

// run evaluates an expression in w, the current window, in one request.
func (s *session) run(ctx context.Context, w *window, expression string) (string, error) {
	// The expression stands outside the helper, so it sees none of its names.
	body := "return (" + callSource + ")(function () { return " + expression + " })"
	var reply *string
	if err := s.ask(ctx, w, scriptPath, object{"script": body, "args": []any{}}, &reply); err != nil {
		return "", err
	}
	if s.strayed() {
		return "", fault.New(fault.Timeout, "a tab that was not answering woke up, and the driver may have turned to it").
			With(fault.Unknown)
	}
	if reply == nil {
		dialog, err := s.dialog(ctx)
		if dialog.Open {
			return "", browser.DialogOpen().With(fault.Unknown)
		}
		if codeOf(err) == codeNoWindow {
			err = nil // the script closed its window
		}
		return "", err
	}
	lines := strings.SplitN(*reply, "\n", 3)
	if len(lines) < 3 {
		return "", nil
	}
	// Copies, so that a large reply is not kept alive.
	w.url, w.title = strings.Clone(lines[0]), strings.Clone(lines[1])
	return lines[2], nil
}

// repair is for WebKit's driver, whose own script in the page fails where the page has a Map or
// a Promise of its own. A javascript: address is the one way into the page that does not use it.
func (s *session) repair(ctx context.Context, err error) {
	refused, ok := errors.AsType[*refusal](err)
	// JavaScriptCore's errors quote the code that failed.
	inDriver := func(quote string) bool { return strings.Contains(refused.Message, quote) }
	if ok && s.driver != nil && slices.ContainsFunc([]string{"Promise", "this._", "(evaluating '", "(In '"}, inDriver) {
		_ = s.do(ctx, http.MethodPost, "/url", object{"url": "javascript:" + url.PathEscape("void("+repairSource+")()")}, nil)
	}
}
