package sim

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jezek/xgb/xproto"
)

const (
	// settleWait bounds the wait for a page to learn that it was shown or hidden.
	settleWait = 5 * time.Second
	// suspendAfter is how long a hidden page runs on after a script's reply.
	suspendAfter = 25 * time.Millisecond
)

// view is how WebKit shows a tab.
type view struct {
	window xproto.Window // in X, or 0 until it is found
	mapped bool
	shows  int // how often the tab has become visible
	hidden bool
	// disguised says that the tab is hidden and yet mapped, so that WebKit updates
	// its rendering. page.js then keeps up the pretence.
	disguised bool
	processes []int
	hasBar    bool // it has begun a download since it was last fitted
	loaded    bool // its page had loaded at the last script, so it can be suspended
}

// isHidden follows WebKit's PageClientImplMac.mm: a page is visible while it is
// the current tab of a window that is neither minimised nor fully covered.
func (m *mac) isHidden(t *tab) bool {
	w := m.windowOf(t)
	return w == nil || w.current != t || w.minimized || m.on.is("covered=yes") && (m.frontPID != safariPID || w != m.windows[0])
}

// redraw makes WebKit's windows agree with the model. The pages learn of it a
// moment later, and a script waits for that.
func (m *mac) redraw() {
	for _, t := range m.tabs() {
		if t.engine == nil {
			continue
		}
		v, hidden := &t.view, m.isHidden(t)
		if !hidden && v.hidden {
			v.shows, v.disguised = v.shows+1, false
		}
		v.hidden = hidden
		if v.window == 0 {
			v.window = t.engine.display.claim()
		}
		if mapped := !hidden || v.disguised; mapped != v.mapped && v.window != 0 {
			v.mapped = mapped
			t.engine.display.show(v.window, mapped)
		}
		if !hidden || m.on.is("suspend=no") {
			t.engine.resume(v.processes)
		}
	}
}

// suspendSoon stops the processes of the engine's hidden pages, unless it is
// used again first (WebKit's WebProcessActivityState.cpp).
func (m *mac) suspendSoon(e *engine) {
	if e.uses++; m.on.is("suspend=no") {
		return
	}
	uses := e.uses
	time.AfterFunc(suspendAfter, func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if e.uses != uses || len(e.turn) > 0 || m.on.is("suspend=no") {
			return
		}
		alive := e.webProcesses()
		for _, t := range m.tabs() {
			if t.engine != e || !t.view.loaded || !m.isHidden(t) {
				continue
			}
			for _, pid := range t.view.processes {
				if slices.Contains(alive, pid) && syscall.Kill(pid, syscall.SIGSTOP) == nil {
					e.stopped = append(e.stopped, pid)
				}
			}
		}
	})
}

// resume continues those of the processes that are stopped.
func (e *engine) resume(processes []int) {
	e.stopped = slices.DeleteFunc(e.stopped, func(pid int) bool {
		if slices.Contains(processes, pid) {
			_ = syscall.Kill(pid, syscall.SIGCONT)
		}
		return slices.Contains(processes, pid)
	})
}

// processOf is the tab's latest web process, or nil.
func (m *mac) processOf(t *tab) any {
	if t.engine == nil || m.on.is("tab-pid=missing") {
		return nil
	}
	alive := t.engine.webProcesses()
	for _, pid := range slices.Backward(t.view.processes) {
		if slices.Contains(alive, pid) {
			return pid
		}
	}
	return nil
}

// adoptProcesses gives the tab the web processes that have started since the last call.
func (e *engine) adoptProcesses(t *tab) {
	alive := e.webProcesses()
	for _, pid := range alive {
		if !slices.Contains(e.adopted, pid) {
			t.view.processes = append(t.view.processes, pid)
		}
	}
	e.adopted = alive
}

// webProcesses lists those in the driver's process group.
func (e *engine) webProcesses() (pids []int) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		pid, _ := strconv.Atoi(filepath.Base(folder))
		if group, err := syscall.Getpgid(pid); err != nil || group != e.driver.Process.Pid {
			continue
		}
		if name, _ := os.ReadFile(filepath.Join(folder, "comm")); strings.HasPrefix(string(name), "WebKitWebProc") {
			pids = append(pids, pid)
		}
	}
	return pids
}
