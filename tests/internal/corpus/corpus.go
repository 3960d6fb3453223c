// Package corpus shows saved pages to the built command, for the programs
// that score it on them.
package corpus

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
)

// Browser is a session of the command, with a data folder and a server of its own.
type Browser struct {
	ctx    context.Context
	binary string
	home   string
	server *httptest.Server
	page   atomic.Pointer[[]byte]
}

// NewBrowser uses the browser that SAFARI_BROWSER names. The caller must Close it.
func NewBrowser(ctx context.Context, binary string) (*Browser, error) {
	home, err := os.MkdirTemp("", "corpus")
	if err != nil {
		return nil, err
	}
	b := &Browser{ctx: ctx, binary: binary, home: home}
	b.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		// A saved page must not reach the site that it came from.
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'")
		_, _ = w.Write(*b.page.Load())
	}))
	return b, nil
}

// Close ends the session and removes its files.
func (b *Browser) Close() {
	b.Quit()
	b.server.Close()
	_ = os.RemoveAll(b.home)
}

// Quit ends the session, also after an interrupt. The next page starts a new one.
func (b *Browser) Quit() { _ = b.command(context.WithoutCancel(b.ctx), "quit").Run() }

// Show opens the page that is saved at path.
func (b *Browser) Show(path string) error {
	html, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return b.Open(html)
}

// Open opens html as a page.
func (b *Browser) Open(html []byte) error {
	b.page.Store(&html)
	return b.Run(&struct{}{}, "", "open", b.server.URL+"/item/123")
}

// Run runs an action with no cap on its reply, and decodes that into reply.
func (b *Browser) Run(reply any, stdin string, args ...string) error {
	command := b.command(b.ctx, slices.Concat(args, []string{"--json", "--max-bytes", "0", "--timeout", "5m"})...)
	command.Stdin = strings.NewReader(stdin)
	out, err := command.Output()
	if err != nil {
		return fmt.Errorf("safari %s: %w: %s", args[0], err, bytes.TrimSpace(out))
	}
	return json.Unmarshal(out, reply)
}

func (b *Browser) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, b.binary, args...)
	command.Env = append(os.Environ(), "SAFARI_HOME="+b.home)
	return command
}
