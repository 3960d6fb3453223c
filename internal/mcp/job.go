package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"safari/internal/command"
	"safari/internal/fault"
	"safari/internal/reply"
)

// job is the work of a tool call. It belongs to the server and not to the
// call, so it can go on after the host has stopped waiting.
type job struct {
	key     string // the same for the same tool and arguments
	request command.Request
	started time.Time
	cancel  context.CancelFunc

	// done is closed once the three below are set.
	done   chan struct{}
	ended  time.Time
	result *sdk.CallToolResult
	effect fault.Effect

	// questions has those that go to the client as a call's answer. open is the one that it has.
	questions chan *question
	open      *question

	// cancelled says that the user stopped it, and answered that its result was sent.
	cancelled, answered bool
}

func keyOf(call *sdk.CallToolRequest) string {
	given, _ := readArguments(call.Params.Arguments)
	sorted, _ := json.Marshal(given)
	return call.Params.Name + string(sorted)
}

// start runs a call in the background. No other job may be running.
func (s *server) start(tool tool, call *sdk.CallToolRequest) *job {
	ctx, cancel := context.WithCancel(s.life)
	j := &job{key: keyOf(call), started: time.Now(), cancel: cancel, done: make(chan struct{}), questions: make(chan *question)}
	s.runner.AskClient = j.asker(call)
	var unsaved string
	var refusal error
	j.request, unsaved, refusal = s.read(tool, call.Params.Arguments)
	go func() {
		defer close(j.done)
		defer cancel()
		var result *reply.Result
		if refusal != nil {
			result = s.runner.Refuse(ctx, j.request, refusal)
		} else {
			result = s.runner.Run(ctx, j.request)
		}
		if unsaved != "" {
			_ = os.RemoveAll(filepath.Dir(unsaved))
		}
		j.result, j.effect, j.ended = present(result, j.request.Options.JSON, unsaved), result.Effect, time.Now()
	}()
	return j
}

// read checks a call. The client gets a picture itself, so it need not name a
// file; unsaved is then one in a new folder.
func (s *server) read(tool tool, raw []byte) (request command.Request, unsaved string, err error) {
	request = command.Request{Action: tool.action, Options: s.defaults}
	given, err := readArguments(raw)
	if err != nil {
		return request, "", err
	}
	if tool.showsPicture() && given[picturePath] == nil {
		folder, err := os.MkdirTemp("", "safari-")
		if err == nil {
			folder, err = filepath.EvalSymlinks(folder)
		}
		if err != nil {
			return request, "", err
		}
		unsaved = filepath.Join(folder, "screenshot.png")
		given[picturePath] = unsaved
	}
	request, err = tool.request(given, s.defaults)
	return request, unsaved, err
}

func present(result *reply.Result, asJSON bool, unsaved string) *sdk.CallToolResult {
	text := result.Transcript()
	if asJSON {
		object, _ := result.MarshalJSON()
		text = string(object)
	}
	if unsaved != "" {
		text = strings.ReplaceAll(text, unsaved, "(no file)")
	}
	content := []sdk.Content{&sdk.TextContent{Text: text}}
	if result.Image != nil {
		content = append(content, imageContent(result.Image)...)
	}
	return &sdk.CallToolResult{Content: content, IsError: result.Err != nil}
}

func (j *job) name() string {
	if j.request.Action == nil {
		return generalTool
	}
	return j.request.Action.Name
}

func (j *job) running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

func (j *job) stop() {
	j.cancel()
	<-j.done
}

func (j *job) progress() string {
	return fmt.Sprintf("%s is still running after %.0f s", j.name(), time.Since(j.started).Seconds())
}

// unfinished answers a call while the job goes on.
func (j *job) unfinished(effect fault.Effect, message string) *sdk.CallToolResult {
	failure := fault.New(fault.Timeout, "%s", message).Then("call the tool %s to wait for its result, or with stop: true to end it", resumeTool)
	return present(&reply.Result{Action: j.name(), Effect: effect, Err: failure}, j.request.Options.JSON, "")
}
