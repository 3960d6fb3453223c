package sim

import (
	"context"
	_ "embed"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf16"

	"safari/internal/browser"
	"safari/internal/fault"
)

var (
	//go:embed page.js
	prepareSource string
	//go:embed updates.js
	updatesSource string
)

const (
	kindSeparator = "\u2063"
	// eventTimeout is AppleScript's default, which JXA cannot change.
	eventTimeout = 120 * time.Second
	// errorLocation is what script sees on Safari's page for a failed load.
	errorLocation = `new URL("safari-resource:/ErrorPage.html")`
)

// doJavaScript takes one expression, since statements would need eval, which a
// page's CSP can forbid. Any result but a string comes back empty.
func (m *mac) doJavaScript(caller context.Context, t *tab, source string) (any, error) {
	if m.on.is("javascript=off") {
		return nil, m.failure(errJavaScriptOff)
	}
	caller, cancel := context.WithTimeout(caller, eventTimeout)
	defer cancel()
	lose, late := m.on.once("lose-reply", source), m.on.once("late-reply", source)
	result, err := m.runScript(caller, t, source)
	if late {
		delay, _ := time.ParseDuration(m.on["late-by"])
		due := time.Now().Add(delay)
		m.await(caller, func() bool { return time.Now().After(due) })
	}
	text, isText := strings.CutPrefix(result, "=")
	switch {
	case caller.Err() != nil:
		return nil, m.failure(errTimedOut)
	case err != nil:
		return nil, err
	case result == "" && m.on.is("script-errors=raised"):
		return nil, &Failure{Number: errThrown, Message: "A JavaScript exception occurred."}
	case isText && !lose && len(utf16.Encode([]rune(text))) <= m.on.number("result-limit"):
		return text, nil
	case m.on.is("empty-result=undefined"):
		return map[string]bool{"undefined": true}, nil
	}
	return nil, nil
}

const silence = "silence"

// runScript gives "=" and the result, "" when the script failed, or silence.
func (m *mac) runScript(caller context.Context, t *tab, source string) (string, error) {
	queue := caller
	if m.on.is("killed-script=runs") {
		var cancel context.CancelFunc
		queue, cancel = context.WithTimeout(context.WithoutCancel(caller), eventTimeout)
		defer cancel()
	}
	gone := func() bool { return m.windowOf(t) == nil }
	for onErrorPage := false; ; {
		if t.engine == nil && t.url != "" && t.url != blankURL && m.on.is("unloaded-tabs=hang") {
			m.await(caller, gone)
		}
		// A dialog blocks script (PsychQuant/safari-browser, Tests/e2e-reference-form-edges.sh).
		free := m.await(queue, func() bool { return gone() || t.dialog == nil && (t.engine == nil || !m.blocked(t.engine)) })
		if !free || gone() || t.engine == nil || m.on.is("background-js=off") && m.windowOf(t).current != t {
			return silence, nil
		}
		result, err := m.evaluate(caller, t, source, onErrorPage)
		switch {
		case fault.Is(err, fault.DialogOpen):
			m.noteDialog(t)
			if fault.From(err).Effect == fault.Unknown { // it ran, and WebDriver loses its result
				m.await(caller, func() bool { return gone() || t.dialog == nil })
				return silence, nil
			}
			if t.dialog == nil { // in another of the engine's tabs, raised by a timer
				m.unlocked(func() { time.Sleep(10 * waitStep) })
			}
		case fault.Is(err, fault.Stale, fault.Crashed):
			m.remove(t)
			return silence, nil
		case err != nil:
			m.await(caller, gone) // a busy page never answers
			return silence, nil
		case result == "error-page" && m.on.is("error-page=scripted"):
			onErrorPage = true
		default:
			return result, nil
		}
		if queue.Err() != nil {
			return silence, nil
		}
	}
}

func (m *mac) evaluate(caller context.Context, t *tab, source string, onErrorPage bool) (result string, err error) {
	// WebKit is left waiting only a little longer than the caller.
	ctx, cancel := context.WithCancel(context.WithoutCancel(caller))
	defer cancel()
	defer context.AfterFunc(caller, func() { time.AfterFunc(syncWait, cancel) })()

	call := `((value) => typeof value === "string" ? "=" + value : "other")((` + source + "\n))"
	if onErrorPage {
		call = "((location) => " + call + ")(" + errorLocation + ")"
	}
	err = m.drive(ctx, t.engine, func() (err error) {
		m.driven = t
		m.makeUpForBar(ctx, t)
		page, adapter := t.page, t.engine.adapter
		for giveUp := time.Now().Add(settleWait); ; m.redraw() {
			wanted, holdBack := m.wanted(t, onErrorPage, time.Now().Before(giveUp)), "null"
			if m.on.is("hidden-updates=run") {
				holdBack = updatesSource
			}
			script := browser.Script{Function: "() => (" + prepareSource + ")(" + wanted + "," + holdBack + ") ?? " + call}
			m.unlocked(func() { result, err = adapter.Evaluate(ctx, &page, script) })
			if result == "disguised" {
				t.view.disguised = true
			} else if result != "settling" {
				break
			}
		}
		if err == nil && m.on.is("suspend=yes") {
			var state string
			const loadState = `() => location.href === "about:blank" ? "" : document.readyState`
			m.unlocked(func() { state, _ = adapter.Evaluate(ctx, &page, browser.Script{Function: loadState}) })
			t.view.loaded = state == "complete"
			t.engine.adoptProcesses(t)
		}
		return err
	})
	return result, err
}

// wanted is page.js's argument.
func (m *mac) wanted(t *tab, onErrorPage, settle bool) string {
	encoded, _ := json.Marshal(map[string]any{
		"hidden":             m.isHidden(t),
		"mapped":             t.view.mapped,
		"shows":              t.view.shows,
		"sizeless":           m.on.is("hidden-viewport=zero") && t.view.shows == 0 && m.isHidden(t),
		"settle":             settle,
		"updates":            m.on.is("hidden-updates=run"),
		"focused":            !m.isHidden(t) && m.keyboardTab() == t,
		"onErrorPage":        onErrorPage,
		"refuseTrustedTypes": m.on.is("trusted-types=blocks"),
		"loseStorage":        m.on.is("session-storage=lost"),
		"noGesture":          m.on.is("user-gesture=no"),
		"kindSeparator":      kindSeparator,
	})
	return string(encoded)
}

// peek runs the simulator's own script, whatever the switches say.
func (m *mac) peek(t *tab, source string) string {
	if t.engine == nil || m.blocked(t.engine) {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	result, err := m.evaluate(ctx, t, source, false)
	if fault.Is(err, fault.DialogOpen) {
		m.noteDialog(t)
	}
	return strings.TrimPrefix(result, "=")
}
