package mcp

import (
	"context"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/reply"
)

const hostLimit = 60 * time.Second

// host is a client of a server whose tool `slow` takes 100 s, and `asks` waits for the person.
type host struct {
	*testing.T
	session        *sdk.ClientSession
	runs, finishes atomic.Int32
	progress       chan time.Time
	person         func() // returns when they allow it
}

// onFakeClock runs a test whose minutes take no time.
func onFakeClock(t *testing.T, version string, test func(*host)) {
	t.Setenv("SAFARI_HOME", t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		h := &host{T: t, progress: make(chan time.Time, 1000)}
		runner := &engine.Runner{Stderr: io.Discard}
		define := func(name string, work func(context.Context) error) *command.Action {
			return engine.Define(command.Action{Name: name, Kind: command.Guarded}, func(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
				h.runs.Add(1)
				if err := work(c.Ctx); err != nil {
					return nil, err
				}
				h.finishes.Add(1)
				return reply.New().Say("%s finished", name), nil
			})
		}
		runner.Actions = command.List{
			define("quick", func(context.Context) error { return nil }),
			define("slow", func(ctx context.Context) error {
				working, cancel := context.WithTimeout(ctx, 100*time.Second)
				defer cancel()
				<-working.Done()
				return ctx.Err()
			}),
			define("asks", func(ctx context.Context) error {
				if allowed, _ := runner.AskClient(ctx, "May I?"); !allowed {
					return fault.New(fault.Denied, "refused")
				}
				return nil
			}),
		}
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		served := make(chan error)
		go func() { served <- Serve(t.Context(), runner, command.DefaultOptions(), serverIn, serverOut) }()
		var err error
		h.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { h.progress <- time.Now() },
			ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				h.person()
				return &sdk.ElicitResult{Action: "accept", Content: map[string]any{allowField: true}}, nil
			},
		}).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, &sdk.ClientSessionOptions{ProtocolVersion: version})
		require.NoError(t, err)
		defer func() { _, _ = h.session.Close(), <-served }()
		test(h)
	})
}

// try gives up at the limit, and then returns "".
func (h *host) try(ctx context.Context, limit time.Duration, params *sdk.CallToolParams) string {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer synctest.Wait()
	result, err := h.session.CallTool(ctx, params)
	if err != nil {
		return ""
	}
	var texts []string
	for _, content := range result.Content {
		texts = append(texts, content.(*sdk.TextContent).Text)
	}
	return strings.Join(texts, "\n")
}

func (h *host) call(name string) string {
	return h.try(h.Context(), hostLimit, &sdk.CallToolParams{Name: name})
}

func withProgress(name string) *sdk.CallToolParams {
	return &sdk.CallToolParams{Name: name, Meta: sdk.Meta{"progressToken": "p"}}
}

func (h *host) ran(runs, finishes int32) {
	h.Helper()
	assert.Equal(h, []int32{runs, finishes}, []int32{h.runs.Load(), h.finishes.Load()}, "runs and finishes")
}

func TestNoCallOutlastsAHostInSilence(t *testing.T) {
	onFakeClock(t, "", func(h *host) {
		assert.Contains(h, h.call(resumeTool), "no call to resume")
		assert.Regexp(h, "(?s)slow is still running.*effect: unknown.*the tool resume", h.call("slow"))
		assert.Contains(h, h.call("quick"), "was not run")
		assert.Contains(h, h.call("slow"), "still running")
		assert.Equal(h, "slow finished", h.call(resumeTool))
		h.ran(1, 1)

		assert.Contains(h, h.call("slow"), "still running", "once its result is known, the same call runs again")
		assert.Contains(h, h.try(h.Context(), hostLimit, &sdk.CallToolParams{Name: resumeTool, Arguments: map[string]any{"stop": true}}), "interrupted")
		assert.Equal(h, "quick finished", h.call("quick"))
		assert.Equal(h, "quick finished", h.call("quick"))
		h.ran(4, 3)

		h.call("slow")
		time.Sleep(hostLimit)
		assert.Regexp(h, "(?s)^quick finished.*slow ended with:\nslow finished", h.call("quick"))
	})
}

func TestAHostThatHearsProgressGetsTheResultInOneCall(t *testing.T) {
	onFakeClock(t, "", func(h *host) {
		last := time.Now()
		assert.Equal(h, "slow finished", h.try(h.Context(), time.Hour, withProgress("slow")))
		for len(h.progress) > 0 {
			heard := <-h.progress
			assert.Less(h, heard.Sub(last), 10*time.Second)
			last = heard
		}
		assert.Less(h, time.Since(last), 10*time.Second)

		assert.Regexp(h, "(?s)^slow finished.*not run again", h.call("slow"), "it may have given up without a word")
		h.ran(1, 1)
		assert.Contains(h, h.call("slow"), "still running")
		h.ran(2, 1)
	})
}

func TestAHostThatGivesUpRepeatsNothing(t *testing.T) {
	for _, second := range []string{"slow", resumeTool} {
		for _, pause := range []time.Duration{0, 5 * time.Minute} {
			onFakeClock(t, "", func(h *host) {
				assert.Empty(h, h.try(h.Context(), hostLimit, withProgress("slow")))
				time.Sleep(pause)
				assert.Regexp(h, "^slow finished", h.call(second))
				h.ran(1, 1)
			})
		}
	}
	onFakeClock(t, "", func(h *host) { // without cancelling
		go func() { _, _ = h.session.CallTool(h.Context(), withProgress("slow")) }()
		time.Sleep(hostLimit)
		assert.Equal(h, "slow finished", h.call("slow"))
		h.ran(1, 1)
	})
}

func TestTheUsersCancellationEndsTheWork(t *testing.T) {
	onFakeClock(t, "", func(h *host) {
		ctx, escape := context.WithCancel(h.Context())
		time.AfterFunc(70*time.Second, escape)
		assert.Empty(h, h.try(ctx, time.Hour, withProgress("slow")))
		time.Sleep(hostLimit)
		assert.Regexp(h, "(?s)interrupted.*not run again", h.call("slow"))
		h.ran(1, 0)
	})
}

func TestThePersonIsAskedOnceHoweverLongTheyTake(t *testing.T) {
	for _, version := range []string{"2025-06-18", firstRoundTripVersion} {
		onFakeClock(t, version, func(h *host) {
			var asked atomic.Int32
			h.person = func() { asked.Add(1); time.Sleep(80 * time.Second) }
			if version < firstRoundTripVersion {
				assert.Contains(h, h.call("asks"), "still running")
			} // else no call is open while they think
			assert.Equal(h, "asks finished", h.try(h.Context(), time.Hour, &sdk.CallToolParams{Name: "asks"}))
			assert.EqualValues(h, 1, asked.Load())
			h.ran(1, 1)
		})
	}
}
