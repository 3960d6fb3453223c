package harness

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Head starts every test page. A page records what happens with log(x), in L.
const Head = `<!doctype html><html lang=en><meta charset=utf-8><link rel=icon href="data:,">` +
	`<title>Test</title><script>window.L=[];function log(x){L.push(x)}</script><body>`

// Site is a web server on loopback.
type Site struct {
	Origin string

	mutex  sync.Mutex
	routes map[string]http.HandlerFunc
	posts  []string
}

// NewSite starts one for the length of the test.
func NewSite(t testing.TB) *Site {
	site := &Site{routes: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(http.HandlerFunc(site.serve))
	site.Origin = server.URL
	// The test server's own Close waits for every handler, and so for ever if
	// the page, which lives on, asks again for one that never answers.
	t.Cleanup(func() { _ = server.Config.Close() })
	return site
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(strings.NewReader(string(body)))
	s.mutex.Lock()
	handler := s.routes[r.URL.Path]
	if r.Method == http.MethodPost {
		s.posts = append(s.posts, string(body))
	}
	s.mutex.Unlock()
	if handler == nil {
		handler = http.NotFound
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	handler(w, r)
}

// Handle serves a path, or a new one if it is "", and returns its address.
func (s *Site) Handle(path string, handler http.HandlerFunc) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if path == "" {
		path = fmt.Sprintf("/p%d", len(s.routes))
	}
	s.routes[path] = handler
	return s.Origin + path
}

// Serve serves a body as it is, with headers given as names and values in turn.
func (s *Site) Serve(path, body string, headers ...string) string {
	return s.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		_, _ = io.WriteString(w, body)
	})
}

// Never is a handler that does not answer.
func Never(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Page serves html as the body of a new page.
func (s *Site) Page(html string, headers ...string) string { return s.Serve("", Head+html, headers...) }

// Posts returns the bodies of the POST requests so far.
func (s *Site) Posts() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.posts)
}

// OtherSite is the same address on another site.
func OtherSite(address string) string { return strings.Replace(address, "127.0.0.1", "localhost", 1) }
