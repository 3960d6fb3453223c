// Package hidden makes `--browser webkit` work in background tabs, where WebKit
// itself stops frames and animations and slows timers, as it does in Safari.
//
// It stands in for WebKitWebDriver on PATH and passes every request on to the
// real one, except that a new window becomes a tab behind the first, and that
// the first tab is kept out of sight. The command starts and stops it like the
// real driver, and cannot tell them apart.
package hidden

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

const driverName = "WebKitWebDriver"

// Install links the running program into folder as the driver, and returns the
// PATH that leads there. The program must begin with ServeIfCalled.
func Install(folder string) (path string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path = folder + string(os.PathListSeparator) + os.Getenv("PATH")
	return path, os.Symlink(self, filepath.Join(folder, driverName))
}

// ServeIfCalled does not return in a process that was started as the driver.
func ServeIfCalled() {
	if filepath.Base(os.Args[0]) == driverName {
		fmt.Fprintln(os.Stderr, serve())
		os.Exit(1)
	}
}

func serve() error {
	flags := flag.NewFlagSet(driverName, flag.ExitOnError)
	host, port := flags.String("host", "127.0.0.1", ""), flags.String("port", "", "")
	_ = flags.Parse(os.Args[1:])
	listener, err := net.Listen("tcp4", net.JoinHostPort(*host, *port))
	if err != nil {
		return err
	}
	address, command, err := realDriver()
	if err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- command.Run() }()
	go func() { ended <- http.Serve(listener, &proxy{driver: "http://" + address}) }()
	return <-ended
}

// realDriver is the next one on PATH. It joins our process group, and so ends with us.
func realDriver() (address string, command *exec.Cmd, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	var driver string
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if target, err := filepath.EvalSymlinks(filepath.Join(folder, driverName)); err == nil && target != self {
			driver = target
			break
		}
	}
	if driver == "" {
		return "", nil, errors.New(driverName + " is not installed")
	}
	probe, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	port := strconv.Itoa(probe.Addr().(*net.TCPAddr).Port)
	return probe.Addr().String(), exec.Command(driver, "--host=127.0.0.1", "--port="+port), probe.Close()
}

type proxy struct {
	driver string
	front  atomic.Value // the handle of the selected tab, which hides the others
}

var (
	newTab = []byte(`{"type":"tab"}`)
	client = http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
)

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if strings.HasSuffix(r.URL.Path, "/window/new") {
		body = newTab
	}
	status, reply, err := p.forward(r.Method, r.URL.Path, body)
	switch {
	case err != nil || status != http.StatusOK:
	case r.URL.Path == "/session":
		err = p.leaveFront(reply)
	case strings.HasSuffix(r.URL.Path, "/window/handles"):
		reply, err = p.withoutFront(reply)
	}
	if err != nil {
		panic(http.ErrAbortHandler) // a dropped connection, as from the real driver
	}
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

func (p *proxy) forward(method, path string, body []byte) (status int, reply []byte, err error) {
	request, err := http.NewRequest(method, p.driver+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, errors.Join(err, response.Body.Close())
}

// ask sends a request of our own, and decodes the reply's value.
func (p *proxy) ask(method, path string, body []byte, value any) error {
	status, reply, err := p.forward(method, path, body)
	if err != nil || status != http.StatusOK {
		return errors.Join(err, fmt.Errorf("%s answered %s", path, reply))
	}
	return json.Unmarshal(reply, &struct{ Value any }{value})
}

// leaveFront moves a new session from its first tab to one behind it.
func (p *proxy) leaveFront(created []byte) error {
	var session struct{ Value struct{ SessionID string } }
	if err := json.Unmarshal(created, &session); err != nil {
		return err
	}
	window := "/session/" + session.Value.SessionID + "/window"
	var front string
	var behind json.RawMessage
	if err := errors.Join(p.ask(http.MethodGet, window, nil, &front), p.ask(http.MethodPost, window+"/new", newTab, &behind)); err != nil {
		return err
	}
	p.front.Store(front)
	return p.ask(http.MethodPost, window, behind, nil)
}

func (p *proxy) withoutFront(reply []byte) ([]byte, error) {
	var handles struct {
		Value []string `json:"value"`
	}
	if err := json.Unmarshal(reply, &handles); err != nil {
		return nil, err
	}
	handles.Value = slices.DeleteFunc(handles.Value, func(handle string) bool { return handle == p.front.Load() })
	return json.Marshal(handles)
}
