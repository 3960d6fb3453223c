// Package cli is the command line: it parses, runs one action and prints.
// The actions that describe or serve the others are declared here.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"golang.org/x/term"

	"safari/internal/actions"
	"safari/internal/actions/setup"
	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/mcp"
	"safari/internal/reply"
)

type program struct {
	runner *engine.Runner
	stdout io.Writer
}

func (p *program) actions() command.List {
	return slices.Concat(actions.All(), completionActions(), helpActions(), setup.Actions(mcp.ToolNames), p.mcpActions()).ByGroup()
}

// Actions lists every action of the command, for documents and tests.
func Actions() command.List { return new(program).actions() }

// Main runs the process's command line with these browsers, and returns its exit status.
func Main(browsers map[string]browser.Factory) int {
	// The first signal lets the action clean up; a second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)

	p := &program{stdout: os.Stdout}
	p.runner = &engine.Runner{Actions: p.actions(), Browsers: browsers, Stderr: os.Stderr, Interactive: term.IsTerminal(int(os.Stderr.Fd()))}
	defer p.runner.Close()

	var result *reply.Result
	request, err := p.runner.Actions.Parse(os.Args[1:], command.DefaultOptions())
	if err != nil {
		result = p.runner.Refuse(ctx, request, err)
	} else {
		request.Stdin = os.Stdin
		result = p.runner.Run(ctx, request)
	}
	return show(result, request.Options.JSON, p.stdout, os.Stderr)
}

// show prints a result, and returns the exit status. Output that was lost is a
// failure, unless its reader has simply had enough, as `head` does.
func show(result *reply.Result, asJSON bool, stdout, stderr io.Writer) int {
	var err error
	if asJSON {
		object, _ := result.MarshalJSON()
		_, err = stdout.Write(append(object, '\n'))
	} else {
		if result.Text != "" {
			_, err = io.WriteString(stdout, result.Text+"\n")
		}
		for _, note := range result.Notes {
			_, _ = fmt.Fprintln(stderr, note)
		}
	}
	if result.Err != nil && (!asJSON || err != nil) {
		_, _ = fmt.Fprintln(stderr, result.ErrorText())
	}
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return result.Exit()
	}
	lost := reply.Result{Effect: result.Effect, Err: fault.New(fault.CannotWrite, "the output could not be written: %v", err)}
	if result.Effect != fault.None {
		lost.Err = lost.Err.Then("the action itself ran, so do not repeat it; make room for the output")
	}
	_, _ = fmt.Fprintln(stderr, lost.ErrorText())
	return lost.Exit()
}
