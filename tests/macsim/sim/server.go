// Package sim models a Mac with Safari, over real WebKit. It is unkind on
// purpose: it offers only what Apple's dictionaries have, with the quirks that
// other projects report, and a switch wherever the truth is unconfirmed.
package sim

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// FolderVariable names the running Mac's folder in the environment.
const FolderVariable = "MACSIM_FOLDER"

const socketName = "socket"

// Server is a running Mac. Its programs reach it through a socket in its folder.
type Server struct {
	Folder string
	mac    *mac
	http   *http.Server
	stop   context.CancelFunc
}

// Start makes a Mac whose programs are links to the macsim binary. WebKit
// starts with the first page.
func Start(macsim string) (*Server, error) {
	folder, err := os.MkdirTemp("", "macsim")
	if err != nil {
		return nil, err
	}
	for _, program := range []string{"bin/macsim", "bin/safari", "system/osascript", "system/screencapture"} {
		path := filepath.Join(folder, program)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(macsim, path))
	}
	m := newMac(folder)
	err = errors.Join(err, m.resetDownloads())
	var listener net.Listener
	if err == nil {
		listener, err = net.Listen("unix", filepath.Join(folder, socketName))
	}
	if err != nil {
		_ = os.RemoveAll(folder)
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("/control", serve(m.control))
	routes.Handle("/event", serve(m.event))
	routes.Handle("/local", serve(m.local))
	routes.Handle("/dialog", serve(m.displayDialog))
	routes.Handle("/screen", serve(m.screen))
	routes.Handle("/mouse", serve(m.mouse))
	routes.Handle("/capture", serve(m.capture))
	routes.Handle("/attribute", serve(m.attribute))
	routes.Handle("/downloads", serve(m.mayReadDownloads))
	routes.HandleFunc("/spawn", m.spawn)
	ctx, stop := context.WithCancel(context.Background())
	go m.saveDownloads(ctx)
	server := &Server{Folder: folder, mac: m, stop: stop, http: &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}}
	go func() { _ = server.http.Serve(listener) }()
	return server, nil
}

// Environment is the names and values that put a command inside this Mac.
func (s *Server) Environment() [][2]string {
	return [][2]string{
		{FolderVariable, s.Folder},
		{"SAFARI_DOWNLOADS", s.DownloadFolder()},
		{"PATH", filepath.Join(s.Folder, "bin") + string(os.PathListSeparator) + os.Getenv("PATH")},
		{"SAFARI_BROWSER", cmp.Or(os.Getenv("SAFARI_BROWSER"), "safari")},
	}
}

// Stop ends WebKit and removes the folder.
func (s *Server) Stop() {
	s.stop()
	_ = s.http.Close()
	s.mac.shutDown()
	_ = os.RemoveAll(s.Folder)
}

// Failure is an error with Apple's number for it, or 0.
type Failure struct {
	Number  int    `json:"number"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

type envelope struct {
	Value   any      `json:"value"`
	Failure *Failure `json:"failure"`
}

func serve[In any](handle func(context.Context, In) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		var reply envelope
		var body bytes.Buffer
		_, err := body.ReadFrom(r.Body) // to its end, so that a caller's death is noticed
		if err == nil {
			err = json.Unmarshal(body.Bytes(), &in)
		}
		if err == nil {
			reply.Value, err = handle(r.Context(), in)
		}
		if err != nil && !errors.As(err, &reply.Failure) {
			reply.Failure = &Failure{Message: err.Error()}
		}
		_ = json.NewEncoder(w).Encode(reply)
	}
}

// Client is a program's line to its Mac.
type Client struct{ http *http.Client }

// Dial connects at the first call.
func Dial(folder string) *Client {
	return &Client{&http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, "unix", filepath.Join(folder, socketName))
		},
	}}}
}

func (c *Client) post(route string, in any) (*http.Response, error) {
	body, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Post("http://macsim/"+route, "application/json", bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("the simulated Mac is not running: %w", err)
	}
	return response, nil
}

// Call sends in to a route, and decodes the answer into out unless that is nil.
func (c *Client) Call(route string, in, out any) error {
	response, err := c.post(route, in)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct {
		Value   json.RawMessage
		Failure *Failure
	}
	switch err := json.NewDecoder(response.Body).Decode(&reply); {
	case err != nil:
		return err
	case reply.Failure != nil:
		return reply.Failure
	case out == nil:
		return nil
	}
	return json.Unmarshal(reply.Value, out)
}

// Control carries out the words of a macsim command.
func (c *Client) Control(words []string, out any) error { return c.Call("control", words, out) }

// Spawn is one start of osascript.
type Spawn struct {
	PID  int
	Argv []string
	Env  []string
}

// Announce records this process as a running osascript, until leave is called
// or it dies. It also gives what the process should first write to stderr.
func (c *Client) Announce(spawn Spawn) (noise string, leave func(), err error) {
	response, err := c.post("spawn", spawn) //nolint:bodyclose // leave closes it
	if err != nil {
		return "", nil, err
	}
	err = json.NewDecoder(response.Body).Decode(&noise)
	return noise, func() { _ = response.Body.Close() }, err
}
