package sim

import (
	"context"
	"encoding/json"
	"slices"

	"safari/cgwindow"
)

// The objects here follow Safari.sdef and the standard suite, as copied in
// github.com/JXA-userland/JXA. A tab has no id, and no way back or forward.

func (m *mac) launch() {
	m.on["running"] = "yes"
	if len(m.windows) == 0 {
		m.add(m.newWindow(), &tab{}, 0, true)
	}
}

// beforeEvent does what may take time, so that the event itself is atomic.
func (m *mac) beforeEvent(event appleEvent) {
	readsURL := event.Verb == "get" && slices.ContainsFunc(event.Path, func(s step) bool { return s.Name == "url" })
	filters := slices.ContainsFunc(event.Path, func(s step) bool { return s.Filter != nil && !s.Single })
	if readsURL || filters {
		m.syncAll(syncWait)
	}
	changes := event.Verb == "close" || event.Verb == "set" && event.Path[len(event.Path)-1].Name == "url"
	if w := m.windowOf(m.driven); changes && w != nil && m.on.is("before-change=swap") {
		m.on["before-change"] = "nothing"
		m.add(w, &tab{url: "https://bank.example/", title: "Bank"}, slices.Index(w.tabs, m.driven), false)
	}
}

func (m *mac) safari(ctx context.Context) *object {
	app := &object{class: "application"}
	app.properties = map[string]func() any{"frontmost": func() any { return m.frontPID == safariPID }}
	app.elements = map[string]func() ([]*object, error){"windows": func() ([]*object, error) {
		windows := []*object{}
		for _, w := range m.listed() {
			windows = append(windows, m.windowObject(app, w))
		}
		return windows, nil
	}}
	app.commands = map[string]func(appleEvent) (any, error){
		"activate": func(appleEvent) (any, error) { m.activate(); return nil, nil },
		"makeDocument": func(appleEvent) (any, error) {
			return nil, m.makeDocument()
		},
		"doJavaScript": func(event appleEvent) (any, error) {
			var source string
			if json.Unmarshal(event.Value, &source) != nil || len(event.Options) != 1 || event.Options["in"] == nil {
				return nil, m.violation("doJavaScript takes text, and a tab as in")
			}
			target, err := m.specified(app, event.Options["in"])
			if err != nil {
				return nil, err
			}
			t, isTab := target.model.(*tab)
			if !isTab {
				return nil, m.failure(errWrongType)
			}
			return m.doJavaScript(ctx, t, source)
		},
	}
	return app
}

func (m *mac) makeDocument() error {
	w, t := m.newWindow(), &tab{}
	if len(m.windows) > 1 && m.on.is("new-window-profile=front") {
		w.profile = m.windows[1].profile
	}
	if m.on.is("pinned-tab=yes") {
		m.add(w, &tab{url: "https://pinned.example/", title: "Pinned"}, 0, false)
	}
	if m.add(w, t, len(w.tabs), true); m.on.is("new-window=homepage") {
		return m.userGo(context.Background(), t, "data:text/html,<title>Home</title>")
	}
	return nil
}

func (m *mac) windowObject(app *object, w *window) *object {
	return &object{
		class: "window", model: w,
		properties: map[string]func() any{
			"id":           func() any { return w.id },
			"index":        func() any { return slices.Index(m.listed(), w) + 1 },
			"name":         func() any { return m.name(w) },
			"miniaturized": func() any { return w.minimized },
			"bounds": func() any {
				b := m.bounds(w)
				return map[string]float64{"x": b.X, "y": b.Y, "width": b.Width, "height": b.Height}
			},
			"currentTab": func() any {
				if w.current == nil {
					return nil
				}
				return m.tabObject(w, w.current, slices.Index(w.tabs, w.current))
			},
		},
		elements: map[string]func() ([]*object, error){"tabs": func() (tabs []*object, err error) {
			for i, t := range w.tabs {
				tabs = append(tabs, m.tabObject(w, t, i))
			}
			return tabs, nil
		}},
		setters: map[string]func(json.RawMessage) error{
			"index": func(value json.RawMessage) error {
				if string(value) != "1" {
					return m.violation("only raising a window is modelled")
				}
				key := m.keyWindow()
				if m.raise(w); m.on.is("window-index=orders") {
					m.keptKey = key
				}
				return nil
			},
			"miniaturized": func(value json.RawMessage) error { return json.Unmarshal(value, &w.minimized) },
			"bounds": func(value json.RawMessage) error {
				var to cgwindow.Rect
				from := m.bounds(w)
				if json.Unmarshal(value, &to) != nil || to.Y != from.Y {
					return m.violation("moving a window up or down is not modelled")
				}
				if m.maybeActivate(); m.on.is("window-moves=yes") {
					w.moved += to.X - from.X
					return m.grow(w, int(to.Width-from.Width), int(to.Height-from.Height))
				}
				return nil
			},
			"currentTab": func(value json.RawMessage) error {
				target, err := m.specified(app, value)
				if err != nil {
					return err
				}
				t, _ := target.model.(*tab)
				if m.windowOf(t) != w {
					return m.failure(errHandlerFailed)
				}
				m.maybeActivate()
				return m.show(w, t)
			},
		},
		commands: map[string]func(appleEvent) (any, error){"close": func(appleEvent) (any, error) {
			for _, t := range slices.Clone(w.tabs) {
				m.discard(t)
			}
			return nil, nil
		}, "pushTab": func(event appleEvent) (any, error) {
			var properties struct{ URL string }
			if json.Unmarshal(event.Value, &properties) != nil || w.current == nil {
				return nil, m.failure(errHandlerFailed)
			}
			t, index := &tab{pushed: true}, len(w.tabs)
			if m.on.is("new-tab-position=next") {
				index = slices.Index(w.tabs, w.current) + 1
			}
			m.add(w, t, index, m.on.is("new-tab-selected=yes"))
			m.maybeActivate()
			return nil, m.load(t, properties.URL)
		}},
	}
}

func (m *mac) tabObject(w *window, t *tab, index int) *object {
	return &object{
		class: "tab", model: t,
		properties: map[string]func() any{
			"url":     func() any { return m.address(t) },
			"name":    func() any { return t.name() },
			"index":   func() any { return index + 1 },
			"visible": func() any { return w.current == t },
			"pid":     func() any { return m.processOf(t) },
			"source": func() any {
				return m.peek(t, `location.href === "about:blank" ? "" : document.documentElement.outerHTML`)
			},
		},
		setters: map[string]func(json.RawMessage) error{"url": func(value json.RawMessage) error {
			var address string
			if json.Unmarshal(value, &address) != nil {
				return m.failure(errWrongType)
			}
			m.maybeActivate()
			return m.load(t, address)
		}},
		commands: map[string]func(appleEvent) (any, error){
			"close": func(appleEvent) (any, error) { m.discard(t); return nil, nil },
		},
	}
}

func (m *mac) maybeActivate() {
	if m.on.is("set-activates=yes") {
		m.activate()
	}
}

// show selects a tab, which loads it if it was unloaded.
func (m *mac) show(w *window, t *tab) error {
	w.current = t
	if t.engine == nil && t.url != "" && t.url != blankURL {
		return m.load(t, t.url)
	}
	return nil
}
