package sim

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"safari/cgwindow"
	"safari/internal/browser"
)

const (
	safariPID   = 501
	terminalPID = 377

	defaultProfile = "Personal"

	// WebKit's own viewport, and what Safari puts around it, in points.
	pageWidth, pageHeight = browser.UsualWidth, 730
	toolbarHeight         = 83
	sidebarWidth          = 220

	// keptSpawns bounds the argument lists and environments in the state.
	keptSpawns = 200
	waitStep   = 20 * time.Millisecond
)

// mac is the whole model. Every handler holds the mutex, except while it waits.
type mac struct {
	mutex  sync.Mutex
	on     switches
	folder string

	windows         []*window // front first
	ghost           *window
	ghostBehind     bool
	keptKey         *window // has the keyboard although another was put in front of it
	lastWindowID    int
	frontPID        int
	olderThanSafari map[int]bool // osascripts, by process id
	engines         []*engine
	features        string // that the engines were started with
	driven          *tab   // the last to get script or input, so the likely opener of a popup
	lastLoaded      *tab   // the last to be given an address, until that becomes a download
	buttonDown      bool

	downloads map[string]*download          // by their paths in WebKit's folder
	sources   map[string]browser.FileSource // by their paths in Downloads

	counts  State // only its counters and records
	running map[int]bool
}

type window struct {
	id        int
	tabs      []*tab
	current   *tab
	minimized bool
	profile   string
	moved     float64 // to the right, in points
	grown     browser.Size
}

type tab struct {
	url, title string
	asked      string // the address that is loading, or that failed to
	engine     *engine
	page       browser.Tab
	dialog     *dialog
	pushed     bool // made with its URL, so with no Start Page in its history
	view       view
}

type dialog struct {
	kind, text, entry string
	modelled          bool // it exists only here, not in WebKit
}

func newMac(folder string) *mac {
	m := &mac{folder: folder, running: map[int]bool{}, lastWindowID: 4000}
	m.restart()
	return m
}

func (m *mac) restart() {
	m.on, m.counts, m.frontPID, m.windows, m.driven = defaultSwitches(), State{}, terminalPID, nil, nil
	m.ghost, m.ghostBehind = &window{id: 17}, false
	m.add(m.newWindow(), &tab{}, 0, true)
	m.applyFeatures()
}

// unlocked lets other handlers run during work.
func (m *mac) unlocked(work func()) {
	m.mutex.Unlock()
	defer m.mutex.Lock()
	work()
}

// await waits for a condition of the model, and gives up when ctx ends.
func (m *mac) await(ctx context.Context, condition func() bool) bool {
	for !condition() {
		if ctx.Err() != nil {
			return false
		}
		m.unlocked(func() { time.Sleep(waitStep) })
	}
	return true
}

func (m *mac) newWindow() *window {
	m.lastWindowID += 7
	w := &window{id: m.lastWindowID, profile: defaultProfile}
	m.keptKey = nil
	m.windows = slices.Insert(m.windows, 0, w)
	return w
}

// listed is the windows as scripts see them.
func (m *mac) listed() []*window {
	if m.on.is("ghost-window=no") {
		return m.windows
	}
	return slices.Insert(slices.Clone(m.windows), min(count(m.ghostBehind), len(m.windows)), m.ghost)
}

// keyWindow is the one that takes keys and pointer moves, or nil.
func (m *mac) keyWindow() *window {
	switch {
	case slices.Contains(m.windows, m.keptKey):
		return m.keptKey
	case len(m.windows) == 0:
		return nil
	}
	return m.windows[0]
}

func (m *mac) raise(w *window) {
	m.keptKey = nil
	m.ghostBehind = w != m.ghost && m.on.is("ghost-window=yes")
	if index := slices.Index(m.windows, w); index >= 0 {
		m.windows = slices.Insert(slices.Delete(m.windows, index, index+1), 0, w)
	}
}

func (m *mac) activate() {
	m.counts.Activations++
	m.frontPID = safariPID
}

func (m *mac) windowOf(t *tab) *window {
	for _, w := range m.windows {
		if slices.Contains(w.tabs, t) {
			return w
		}
	}
	return nil
}

func (m *mac) tabs() (all []*tab) {
	for _, w := range m.windows {
		all = append(all, w.tabs...)
	}
	return all
}

func (m *mac) add(w *window, t *tab, index int, selected bool) {
	w.tabs = slices.Insert(w.tabs, min(index, len(w.tabs)), t)
	if selected || w.current == nil {
		w.current = t
	}
}

// remove takes a tab out of the model. A window goes with its last tab.
func (m *mac) remove(t *tab) {
	w := m.windowOf(t)
	if w == nil {
		return
	}
	index := slices.Index(w.tabs, t)
	w.tabs = slices.Delete(w.tabs, index, index+1)
	if len(w.tabs) == 0 {
		m.windows = slices.DeleteFunc(m.windows, func(other *window) bool { return other == w })
	} else if w.current == t {
		w.current = w.tabs[min(index, len(w.tabs)-1)]
	}
}

// address is the tab's URL property: null for a blank tab (raycast/extensions#505).
func (m *mac) address(t *tab) any {
	switch {
	case t.url == "" && m.on.is("start-page=favorites"):
		return "favorites://"
	case t.url == "", t.url == blankURL && t.asked != "" && m.on.is("loading-url=null"):
		return nil
	case t.url == blankURL && t.asked != "":
		return t.asked
	}
	return t.url
}

func (t *tab) name() string { return cmp.Or(t.title, "Untitled") }

// name has a profile's prefix, which a tab's has not (raycast/extensions#17965).
func (m *mac) name(w *window) string {
	switch {
	case w.current == nil:
		return ""
	case m.on.is("profile-titles=none"):
		return w.current.name()
	}
	return w.profile + " — " + w.current.name()
}

func (m *mac) bounds(w *window) cgwindow.Rect {
	bounds := cgwindow.Rect{X: 40 + w.moved, Y: 25, Width: float64(w.pageSize().Width), Height: float64(w.pageSize().Height) + toolbarHeight}
	if m.on.is("sidebar=yes") {
		bounds.Width += sidebarWidth
	}
	if !m.on.is("same-bounds=yes") {
		cascade := float64(w.id % 61 * 5)
		bounds.X, bounds.Y = bounds.X+cascade, bounds.Y+cascade
	}
	return bounds
}

func (m *mac) pageFrame(w *window) cgwindow.Rect {
	bounds := m.bounds(w)
	width, height := float64(w.pageSize().Width), float64(w.pageSize().Height)
	return cgwindow.Rect{X: bounds.X + bounds.Width - width, Y: bounds.Y + toolbarHeight, Width: width, Height: height}
}

func (w *window) pageSize() browser.Size {
	return browser.Size{Width: pageWidth + w.grown.Width, Height: pageHeight + w.grown.Height}
}

// State is what `macsim state` prints. Its counts start at the last reset.
type State struct {
	Windows     []WindowState `json:"windows"`
	Frontmost   bool          `json:"frontmost"` // whether Safari is the active app
	Launches    int           `json:"launches"`
	Activations int           `json:"activations"`
	Spawns      int           `json:"spawns"`
	Events      int           `json:"events"`
	Argv        [][]string    `json:"argv"`
	Env         [][]string    `json:"env"`
	// OsascriptPIDs are the stand-ins that are running now.
	OsascriptPIDs []int `json:"osascript_pids"`
	// Inputs counts the keys and clicks sent, and StrayInputs those that went
	// to a toolbar, a shortcut or another app.
	Inputs      int `json:"inputs"`
	StrayInputs int `json:"stray_inputs"`
	// Prompts are the texts of the dialogs that osascript showed.
	Prompts []string `json:"prompts"`
	// Asked lists the permissions that macOS was told to prompt for.
	Asked []string `json:"asked"`
	// Opened lists the arguments of each run of open(1).
	Opened []string `json:"opened"`
	// Violations are the requests for something that no dictionary has.
	Violations []string `json:"violations"`
}

// WindowState has no tabs when it is a ghost.
type WindowState struct {
	ID      int           `json:"id"`
	Key     bool          `json:"key"` // whether keys go to it while Safari is active
	Profile string        `json:"profile"`
	Bounds  cgwindow.Rect `json:"bounds"`
	Tabs    []TabState    `json:"tabs"`
}

// TabState has a nil URL when it is blank.
type TabState struct {
	URL     any  `json:"url"`
	Current bool `json:"current"`
	Dialog  bool `json:"dialog"`
}

func (m *mac) state() State {
	state := m.counts
	state.Frontmost, state.Windows = m.frontPID == safariPID, []WindowState{}
	state.Argv, state.Env = append([][]string{}, state.Argv...), append([][]string{}, state.Env...)
	state.Prompts = append([]string{}, state.Prompts...)
	state.OsascriptPIDs = append([]int{}, slices.Sorted(maps.Keys(m.running))...)
	for _, w := range m.listed() {
		shown := WindowState{ID: w.id, Key: w == m.keyWindow(), Profile: w.profile, Bounds: m.bounds(w)}
		for _, t := range w.tabs {
			shown.Tabs = append(shown.Tabs, TabState{URL: m.address(t), Current: t == w.current, Dialog: t.dialog != nil})
		}
		state.Windows = append(state.Windows, shown)
	}
	return state
}

// spawn answers, and then stays open for as long as its osascript lives.
func (m *mac) spawn(w http.ResponseWriter, r *http.Request) {
	var started Spawn
	if body, err := io.ReadAll(r.Body); err != nil || json.Unmarshal(body, &started) != nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.counts.Spawns++
	dropped := max(0, len(m.counts.Argv)+1-keptSpawns)
	m.counts.Argv, m.counts.Env = append(m.counts.Argv[dropped:], started.Argv), append(m.counts.Env[dropped:], started.Env)
	m.running[started.PID] = true
	noise := strings.Repeat("!", m.on.number("stderr-noise"))
	m.unlocked(func() {
		_ = json.NewEncoder(w).Encode(noise)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	delete(m.running, started.PID)
	delete(m.olderThanSafari, started.PID)
}
