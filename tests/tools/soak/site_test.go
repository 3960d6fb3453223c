package soak

import (
	_ "embed"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"safari/tests/internal/harness"
)

//go:embed testdata/page.html
var pageSource string

// site serves the page, and keeps the record of what it saw.
type site struct {
	*harness.Site
	record *record

	mutex  sync.Mutex
	loaded map[string]bool
	latest map[string]string // the last address of each tab
	traps  map[string]func() (order string)
}

func newSite(t *testing.T, r *record) *site {
	s := &site{Site: harness.NewSite(t), record: r, loaded: map[string]bool{}, latest: map[string]string{}, traps: map[string]func() string{}}
	s.Handle("/page", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, r.URL.String(), http.StatusSeeOther)
			return
		}
		w.Header().Set("Set-Cookie", "session="+canary+"-cookie")
		_, _ = io.WriteString(w, strings.ReplaceAll(pageSource, "CANARY", canary))
	})
	s.Handle("/hello", s.hello)
	s.Handle("/saw", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, s.saw(r.FormValue("mark"), r.FormValue("tab")))
	})
	return s
}

// address is where a tab of that name starts.
func (s *site) address(tab string) string {
	return s.Origin + "/page?visit=" + tab + "&access_token=" + canary + "-address"
}

// hello tells a new document which tab it is in.
func (s *site) hello(w http.ResponseWriter, r *http.Request) {
	address := r.FormValue("address")
	parsed, _ := url.Parse(address)
	visit := parsed.Query().Get("visit")
	s.mutex.Lock()
	first, tab := !s.loaded[address], usersTab
	s.loaded[address] = true
	if first && r.FormValue("users") == "" {
		tab, s.latest[visit] = visit, address
	}
	s.mutex.Unlock()
	if first && visit != usersTab && !parsed.Query().Has("hop") {
		s.saw(visit, tab) // the work of `open`
	}
	_, _ = io.WriteString(w, tab)
}

// saw holds the page while a trap is sprung: the action has happened, and its
// command does not know yet.
func (s *site) saw(mark, tab string) (order string) {
	s.record.write(func() { s.record.Sightings = append(s.record.Sightings, sighting{mark, tab, time.Now()}) })
	if trap := s.takeTrap(mark); trap != nil {
		return trap()
	}
	return ""
}

func (s *site) setTrap(mark string, trap func() (order string)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.traps[mark] = trap
}

func (s *site) takeTrap(mark string) func() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer delete(s.traps, mark)
	return s.traps[mark]
}

// addressOf is the last address that the tab loaded, or "".
func (s *site) addressOf(tab string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.latest[tab]
}
