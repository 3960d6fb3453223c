package mcp

import (
	"context"
	"fmt"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"safari/internal/fault"
	"safari/internal/reply"
	"safari/internal/timing"
)

const (
	resumeTool = "resume"

	// resultLife is how long the same call gets an ended job's result, and does not run again.
	resultLife = 10 * time.Minute
)

func describeResume() *sdk.Tool {
	return &sdk.Tool{
		Name: resumeTool, Description: "Get the result of a call that is still running or timed out. It repeats nothing.",
		InputSchema: &schema{Type: "object", Properties: map[string]schema{"stop": {Type: "boolean", Description: "end it first"}}},
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}, // so that no host asks again about work that it has approved
	}
}

// call starts a job, unless it is the call that started the last one and the
// host may not have that one's result.
func (s *server) call(ctx context.Context, tool tool, call *sdk.CallToolRequest) *sdk.CallToolResult {
	last := s.last
	if last == nil {
		return s.await(ctx, s.start(tool, call), call)
	}
	same := last.key == keyOf(call)
	if last.open != nil && !same { // the client has moved on without an answer
		last.stop()
	}
	switch {
	case last.isAnsweredBy(call), same && last.running():
		return s.await(ctx, last, call)
	case last.running():
		return last.unfinished(fault.None, "this call was not run, because "+last.progress())
	case same && last.effect != fault.None && time.Since(last.ended) < resultLife:
		s.last = nil
		result := withText(last.result, "This is the result of the same call made earlier, which was not run again. To run it again, call it once more.")
		result.IsError = result.IsError || last.answered // a caller that did hear it must not take it for a second success
		return result
	}
	result := s.await(ctx, s.start(tool, call), call)
	if !last.answered && (!last.cancelled || last.effect != fault.None) && result.InputRequests == nil {
		return withText(result, fmt.Sprintf("Before this call, %s ended with:\n%s", last.name(), last.result.Content[0].(*sdk.TextContent).Text))
	}
	return result
}

func (s *server) resume(ctx context.Context, call *sdk.CallToolRequest) *sdk.CallToolResult {
	given, err := readArguments(call.Params.Arguments)
	stop := given["stop"] == true || given["stop"] == "true"
	if delete(given, "stop"); err == nil {
		err = given.refuseTheRest()
	}
	if err == nil && s.last == nil {
		err = fault.New(fault.Usage, "there is no call to resume").Then("look at the page before repeating a change")
	}
	if err != nil {
		return present(&reply.Result{Action: resumeTool, Effect: fault.None, Err: fault.From(err)}, s.defaults.JSON, "")
	}
	if stop {
		s.last.stop()
	}
	return s.await(ctx, s.last, call)
}

// await answers a call with its job's result or question or, before the host
// would give up, with word that the job goes on.
func (s *server) await(ctx context.Context, j *job, call *sdk.CallToolRequest) *sdk.CallToolResult {
	s.last = j
	if j.isAnsweredBy(call) {
		j.answer(call)
	} else if j.open != nil && j.running() {
		return j.open.asResult()
	}
	began, token := time.Now(), call.Params.GetProgressToken()
	ticks := time.NewTicker(timing.Progress)
	defer ticks.Stop()
	for {
		select {
		case <-j.done:
			j.open, j.answered = nil, ctx.Err() == nil
			// After a longer wait the host may have given up without saying so.
			if j.answered && time.Since(began) <= timing.HostSilence+timing.Progress {
				s.last = nil
			}
			return j.result
		case j.open = <-j.questions:
			return j.open.asResult()
		case <-ctx.Done():
			if !s.stream.timedOut() {
				j.stop()
				j.cancelled = true
				return j.result
			}
			return j.unfinished(fault.Unknown, j.progress())
		case <-ticks.C:
			// A host that hears progress may wait on, but its next call would be silent.
			if time.Since(began) >= timing.HostSilence && (token == nil || s.stream.hasWaiting()) {
				return j.unfinished(fault.Unknown, j.progress())
			}
			if token != nil {
				_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ // a broken output ends the session
					ProgressToken: token, Progress: time.Since(j.started).Seconds(), Message: j.progress(),
				})
			}
		}
	}
}

func withText(result *sdk.CallToolResult, text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: append(slices.Clone(result.Content), &sdk.TextContent{Text: text}), IsError: result.IsError}
}
