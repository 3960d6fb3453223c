package mcp

import (
	"context"
	"crypto/rand"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"safari/internal/consent"
)

const (
	// firstRoundTripVersion is the first protocol in which a server sends no
	// requests. It answers a call with its question, and the call is made again.
	firstRoundTripVersion = "2026-07-28"
	allowField            = "allow"
)

// question is one that goes to the client as the answer to a call.
type question struct {
	state  string // comes back with the answer
	form   *sdk.ElicitParams
	answer chan *sdk.ElicitResult
}

func (q *question) asResult() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{allowField: q.form}, RequestState: q.state}
}

// asker words a question as a form with one box, which is not ticked.
func (j *job) asker(call *sdk.CallToolRequest) consent.Asker {
	elicit := j.elicit
	if call.ProtocolVersion() < firstRoundTripVersion {
		elicit = call.Session.Elicit
	}
	return func(ctx context.Context, text string) (bool, error) {
		if able := call.ClientCapabilities(); able == nil || able.Elicitation == nil {
			return false, errors.New("the MCP client offers no elicitation")
		}
		answer, err := elicit(ctx, &sdk.ElicitParams{Message: text, RequestedSchema: map[string]any{
			"type":       "object",
			"properties": map[string]any{allowField: map[string]any{"type": "boolean", "title": "Allow this", "default": false}},
		}})
		return answer != nil && answer.Action == "accept" && answer.Content[allowField] == true, err
	}
}

// elicit hands the question to the call that awaits the job, or to the next that does.
func (j *job) elicit(ctx context.Context, form *sdk.ElicitParams) (*sdk.ElicitResult, error) {
	q := &question{rand.Text(), form, make(chan *sdk.ElicitResult, 1)}
	for unasked := j.questions; ; {
		select {
		case unasked <- q:
			unasked = nil
		case answer := <-q.answer:
			return answer, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (j *job) isAnsweredBy(call *sdk.CallToolRequest) bool {
	return j.open != nil && j.open.state == call.Params.RequestState
}

func (j *job) answer(call *sdk.CallToolRequest) {
	answer, _ := call.Params.InputResponses[allowField].(*sdk.ElicitResult)
	j.open.answer <- answer
	j.open = nil
}
