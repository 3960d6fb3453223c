// Package guards runs every action in the list against every common guard, in a
// browser that only notes what it is asked. A new action is covered by its Example.
package guards

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/cli"
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/session"
)

const (
	siteOrigin = "https://example.com"
	// canary is in all that the fake page says.
	canary   = "Zq7canaryToken"
	address  = siteOrigin + "/?access_token=" + canary
	document = "doc1"
)

// spec is the part of a request to the page that the guards decide.
type spec struct {
	Op, Origin, Document string
	Ours                 bool
	Policy               *page.Policy
}

// fake is a browser that sessions share, with our tab and the user's in front.
type fake struct {
	browser.Adapter
	// touched lists what reached a tab. A script that the page would refuse for its origin did not.
	touched        []string
	specs          []spec
	stalled        bool
	title          string // of every tab and window, as the browser has it
	silent         bool   // no page answers
	made, released int
}

func (f *fake) touch(what string) error {
	f.touched = append(f.touched, what)
	return nil
}

func (f *fake) Tabs(_ context.Context, known []browser.Tab) (all []browser.Listing, _ error) {
	for _, handle := range []string{"ours", "theirs"} {
		at := slices.IndexFunc(known, func(tab browser.Tab) bool { return tab.Handle == handle })
		all = append(all, browser.Listing{Tab: browser.Tab{Handle: handle}, Known: at, URL: address, Title: f.title, Front: handle == "theirs"})
	}
	return all, nil
}

// Evaluate describes the document, and refuses all else.
func (f *fake) Evaluate(_ context.Context, _ *browser.Tab, script browser.Script) (string, error) {
	var sent spec
	if err := json.Unmarshal([]byte(script.Spec), &sent); err != nil {
		return "", err
	}
	if f.specs = append(f.specs, sent); f.silent {
		return "", fault.New(fault.DialogOpen, "a dialog is open")
	}
	// As a page does, it asks for its rule before it runs anything.
	if policy := sent.Policy; policy != nil && policy.Rule == nil {
		return "!rule " + siteOrigin, nil
	}
	body := `"error":{"code":"not_found","message":"nothing at ` + address + `"}`
	if sent.Op == "abandon" { // it removes only what is ours, wherever the tab is by then
		body = `"value":null`
	} else if sent.Origin != "" && sent.Origin != siteOrigin {
		body = `"error":{"code":"stale","message":"another origin"}`
	} else if _ = f.touch(sent.Op); sent.Op == "document" {
		body = `"value":{"ready":"complete","there":true,"title":"` + address + `"}`
	}
	return fmt.Sprintf(`{"document":%q,"url":%q,"now":%d,"stalled":%t,%s}`, document, address, time.Now().UnixMilli(), f.stalled, body), nil
}

func (f *fake) Open(context.Context, string) (browser.Tab, error) {
	return browser.Tab{Handle: "new"}, f.touch("Open")
}
func (f *fake) Navigate(context.Context, *browser.Tab, string) error { return f.touch("Navigate") }
func (f *fake) Show(context.Context, *browser.Tab) error             { return f.touch("Show") }
func (f *fake) Close(context.Context, *browser.Tab) error            { return f.touch("Close") }
func (f *fake) Doctor(context.Context) []browser.Check               { return nil }
func (f *fake) Release()                                             { f.released++ }

func (f *fake) Windows(context.Context) ([]browser.Window, error) {
	return []browser.Window{{Title: "Work — " + f.title}}, nil
}

func (f *fake) Stage(context.Context, *browser.Tab, bool) (func() error, error) {
	return func() error { return nil }, f.touch("Stage")
}

func (f *fake) Capture(context.Context, *browser.Tab, browser.Viewport) ([]byte, error) {
	return nil, f.touch("Capture")
}

func (f *fake) Dialog(context.Context, *browser.Tab) (browser.Dialog, error) {
	return browser.Dialog{Open: true, Text: address}, f.touch("Dialog")
}

func (f *fake) Answer(context.Context, *browser.Tab, browser.Answer) error { return f.touch("Answer") }

// world is a user with a session whose tab is t1. The user's own tab is t2.
type world struct {
	*fake
	t      *testing.T
	home   string
	runner *engine.Runner
}

func newWorld(t *testing.T) *world {
	w := &world{fake: &fake{}, t: t, home: t.TempDir()}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("SAFARI_HOME", w.home)
	t.Chdir(t.TempDir())
	// The files that the examples read.
	require.NoError(t, os.WriteFile("spec.json", []byte(`[{"label":"a","value":"b"}]`), 0o600))
	require.NoError(t, os.WriteFile("receipt.pdf", []byte("%PDF"), 0o600))
	w.editSession(func(s *session.Session) {
		s.Current = s.Add(browser.Tab{Handle: "ours"}, true).ID
		s.Find(s.Current).Document = document
		s.Add(browser.Tab{Handle: "theirs"}, false)
	})
	w.runner = &engine.Runner{Actions: cli.Actions(), Stderr: io.Discard, Browsers: map[string]browser.Factory{
		"fake": func(browser.Options) (browser.Adapter, error) {
			w.made++
			return w.fake, nil
		},
	}}
	return w
}

func (w *world) setRules(text string) {
	require.NoError(w.t, os.WriteFile(filepath.Join(w.home, "rules.yaml"), []byte(text), 0o600))
}

func (w *world) lockSession() *session.Session {
	s, err := session.Open(w.t.Context(), w.home, "default", "fake")
	require.NoError(w.t, err)
	return s
}

func (w *world) editSession(edit func(*session.Session)) {
	s := w.lockSession()
	defer s.Close()
	edit(s)
	require.NoError(w.t, s.Save())
}

// run is what a front end does with a command line.
func (w *world) run(stdin string, words ...string) *reply.Result {
	request, err := w.runner.Actions.Parse(words, command.Options{Browser: "fake", Session: "default", Page: 1, JSON: true})
	if err != nil {
		return w.runner.Refuse(w.t.Context(), request, err)
	}
	request.Stdin = strings.NewReader(stdin)
	return w.runner.Run(w.t.Context(), request)
}

// example runs the action's example, without the shell's pipes and with more flags.
func (w *world) example(a *command.Action, flags ...string) *reply.Result {
	words, err := command.SplitWords(a.Example)
	require.NoError(w.t, err)
	words = words[slices.Index(words, "safari")+1:]
	if end := slices.IndexFunc(words, func(word string) bool { return word == "<" || word == ">" || word == "|" }); end >= 0 {
		words = words[:end]
	}
	return w.run("click #a", append(words, flags...)...)
}

func (w *world) counted() string {
	log, _ := os.ReadFile(filepath.Join(w.home, "stats.jsonl"))
	return string(log)
}

func codeOf(result *reply.Result) fault.Code {
	if result.Err == nil {
		return ""
	}
	return result.Err.Code
}

func printed(result *reply.Result) string {
	object, _ := result.MarshalJSON()
	return string(object) + result.Transcript()
}
