// Command demo sends a payment reminder on a bundled page, as an agent would,
// and shows each command with its reply.
package main

import (
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"

	"safari/fixtures"
)

type demo struct {
	binary string
	env    []string
	failed error
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: demo PATH-OF-SAFARI")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "The demo stopped:", err)
		fmt.Fprintf(os.Stderr, "If a permission or the browser is missing, `%s setup` leads you through it.\n", os.Args[1])
		fmt.Fprintln(os.Stderr, "Your own site rules hold in the demo too, so they must not stop writes to 127.0.0.1.")
		os.Exit(1)
	}
}

func run(binary string) error {
	var received atomic.Value
	var posts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.Method != http.MethodPost {
			_, _ = io.WriteString(w, fixtures.Invoices)
			return
		}
		summary := fmt.Sprintf("%s reminder for invoice %s to %s", r.FormValue("tone"), r.FormValue("invoice"), r.FormValue("email"))
		received.Store(summary)
		posts.Add(1)
		_, _ = fmt.Fprintf(w, "<!doctype html><title>Sent</title><h1>Sent</h1><p>%s.", html.EscapeString(summary))
	}))
	defer server.Close()
	home, err := os.MkdirTemp("", "safari-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)

	d := &demo{binary: binary, env: append(os.Environ(), "SAFARI_HOME="+home)}
	d.step("Open the page in a tab of our own.", 0, "", "open", server.URL)
	d.step("See what can be acted on.", 0, "", "snapshot", "-i")
	d.step("Three buttons match, so it stops rather than guess.", 14, "", "click", "text=Remind")
	row := d.step("Find the overdue invoice's own button.", 0, "", "find", "Overdue")
	d.step("The reply says what changed. The token is listed without its value.", 0, "", "click", "@"+regexp.MustCompile(`e\d+`).FindString(row))
	d.step("Fill the form in one call. Each field is read back.", 0,
		`[{"label":"Email","value":"billing@northwind.example"},{"label":"Tone","value":"Firm"},{"label":"Send me a copy","value":true}]`, "form", "fill")
	d.step("A click never submits.", 29, "", "click", "text=Send reminder")
	d.step("The user makes this site read-only. The demo's rules are thrown away at its end.", 0, "", "rules", "set", "127.0.0.1", "read")
	d.step("Now even submit cannot send the form.", 28, "", "submit", "text=Send reminder")
	d.step("Under ask, a write needs the user's approval.", 0, "", "rules", "set", "127.0.0.1", "ask")
	d.step("Submitting has its own name, so that the agent's host can ask for that approval.", 0, "", "submit", "text=Send reminder")
	d.step("Read the result.", 0, "", "read")
	failed := d.failed
	d.failed = nil
	d.step("Close what we opened.", 0, "", "quit")
	if failed = errors.Join(failed, d.failed); failed != nil {
		return failed
	}
	if want := "Firm reminder for invoice 1042 to billing@northwind.example"; received.Load() != want {
		return fmt.Errorf("the server received %v, not %q", received.Load(), want)
	}
	if posts.Load() != 1 {
		return fmt.Errorf("the server received %d reminders, not one", posts.Load())
	}
	fmt.Printf("The server received: %s.\n", received.Load())
	return nil
}

// step shows and runs one command, unless an earlier one went wrong.
func (d *demo) step(why string, wantExit int, stdin string, args ...string) string {
	if d.failed != nil {
		return ""
	}
	line := "safari"
	if stdin != "" {
		line = "echo '" + stdin + "' | safari"
	}
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			arg = "'" + arg + "'"
		}
		line += " " + arg
	}
	fmt.Printf("# %s\n$ %s\n", why, line)
	var out strings.Builder
	command := exec.Command(d.binary, args...)
	command.Env, command.Stdin = d.env, strings.NewReader(stdin)
	command.Stdout = io.MultiWriter(os.Stdout, &out)
	command.Stderr = command.Stdout
	if err := command.Run(); command.ProcessState == nil || command.ProcessState.ExitCode() != wantExit {
		d.failed = fmt.Errorf("`safari %s` was to exit %d: %w", args[0], wantExit, errors.Join(err, errors.New("see its reply above")))
	}
	fmt.Println()
	return out.String()
}
