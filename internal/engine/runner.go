package engine

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/consent"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/session"
)

// Runner runs actions, one at a time. It keeps the last one's adapter, so a batch
// or an MCP server starts osascript once, and never has more than one.
type Runner struct {
	Actions  command.List
	Browsers map[string]browser.Factory
	// Stderr takes logs and notices.
	Stderr io.Writer
	// Interactive says that a person is watching Stderr.
	Interactive bool
	// AskClient, if set, asks the person through the program that we serve, and not at the terminal.
	AskClient consent.Asker

	adapter    browser.Adapter
	adapterFor adapterKey
	tabLock    session.TabLock
}

type adapterKey struct {
	browser, session, profile string
	headed                    bool
}

// Run takes a request through the pipeline.
func (r *Runner) Run(ctx context.Context, request command.Request) *reply.Result {
	return (&Call{Ctx: ctx, Request: request, runner: r}).run(nil)
}

// Refuse is Run for a request that a front end could not accept. Its Action may be nil.
func (r *Runner) Refuse(ctx context.Context, request command.Request, refusal error) *reply.Result {
	return (&Call{Ctx: ctx, Request: request, runner: r}).run(refusal)
}

// Close frees the adapter. Tabs stay open.
func (r *Runner) Close() {
	if r.adapter != nil {
		r.adapter.Release()
	}
	r.adapter = nil
}

func (r *Runner) adapterOf(options command.Options, log zerolog.Logger) (browser.Adapter, error) {
	key := adapterKey{options.Browser, options.Session, options.Profile, options.Headed}
	if r.adapter != nil && key == r.adapterFor {
		return r.adapter, nil
	}
	adapter, err := r.newAdapter(options, log)
	if err != nil {
		return nil, err
	}
	r.Close()
	r.adapter, r.adapterFor = adapter, key
	return adapter, nil
}

func (r *Runner) newAdapter(options command.Options, log zerolog.Logger) (browser.Adapter, error) {
	factory, ok := r.Browsers[options.Browser]
	if !ok {
		return nil, fault.New(fault.Usage, "there is no browser %q", options.Browser).
			Then("set --browser or SAFARI_BROWSER to one of %s", strings.Join(slices.Sorted(maps.Keys(r.Browsers)), ", "))
	}
	home, err := config.Home()
	if err != nil {
		return nil, err
	}
	return factory(browser.Options{
		Home: home, Session: options.Session, Headed: options.Headed, Profile: options.Profile, Log: log,
		Greeting: page.Greeting,
		Notify:   func(message string) { _, _ = fmt.Fprintln(r.Stderr, "safari:", message) },
	})
}
