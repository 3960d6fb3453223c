package page

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// scripted is a page that answers with the given replies in turn.
type scripted struct {
	browser.Adapter
	replies  []string
	ops      []string
	inputs   []browser.Input
	specs    []spec
	inputErr error
}

func (s *scripted) Evaluate(_ context.Context, _ *browser.Tab, script browser.Script) (string, error) {
	var sent spec
	if err := json.Unmarshal([]byte(script.Spec), &sent); err != nil || len(s.replies) == 0 {
		return "", fault.New(fault.Crashed, "no reply is left")
	}
	reply := s.replies[0]
	s.specs = append(s.specs, sent)
	s.ops, s.replies = append(s.ops, sent.Op), s.replies[1:]
	return reply, nil
}

func (s *scripted) Input(_ context.Context, _ *browser.Tab, input browser.Input) error {
	s.inputs = append(s.inputs, input)
	return s.inputErr
}

func from(document, value string) string {
	return fmt.Sprintf(`{"document":%q,"url":"http://a.test/","now":%d,"value":%s}`, document, time.Now().UnixMilli(), value)
}

func changeIn(replies []string, inputs ...browser.Input) (*scripted, error) {
	fake, document, nextRef := &scripted{replies: replies}, "one", 1
	_, p := New(Config{Browser: fake, Tab: &browser.Tab{}, Document: &document, NextRef: &nextRef}, time.Minute, time.Minute)
	_, err := p.Change(context.Background(), Change{request: Request{Op: "click"}, inputs: inputs})
	return fake, err
}

const done = `{"state":"done","value":{}}`

func TestALostReplyIsAskedForAndNeverRepeated(t *testing.T) {
	fake, err := changeIn([]string{"", from("one", done)})
	require.NoError(t, err)
	assert.Equal(t, []string{"click", "recall"}, fake.ops)

	fake, err = changeIn([]string{"", from("two", `{"state":"unheard-of"}`)})
	assert.Equal(t, fault.Unknown, fault.From(err).Effect)
	assert.Equal(t, []string{"click", "recall"}, fake.ops)
}

func TestARequestIsSentAgainOnlyOnceThePageHasBarredIt(t *testing.T) {
	fake, err := changeIn([]string{"", from("one", `{"state":"unheard-of"}`), from("one", `{"state":"late"}`), from("one", done)})
	require.NoError(t, err)
	assert.Equal(t, []string{"click", "recall", "click", "click"}, fake.ops)
}

// silent is a page that never answers. It notes how long each call would have waited.
type silent struct {
	browser.Adapter
	waits []time.Duration
}

func (s *silent) Evaluate(ctx context.Context, _ *browser.Tab, _ browser.Script) (string, error) {
	deadline, _ := ctx.Deadline()
	s.waits = append(s.waits, time.Until(deadline))
	return "", fault.New(fault.Timeout, "no answer").With(fault.Unknown)
}

func TestALongTimeoutIsNotWaitedOutTwice(t *testing.T) {
	fake, document, nextRef := &silent{}, "one", 1
	_, p := New(Config{Browser: fake, Tab: &browser.Tab{}, Document: &document, NextRef: &nextRef}, time.Hour, time.Hour)
	_, err := p.Change(context.Background(), Click(Pointer{}, LeftButton, 1))
	assert.Equal(t, fault.Unknown, fault.From(err).Effect)
	require.Len(t, fake.waits, 3, "the click, the question after it, and the clean-up")
	assert.LessOrEqual(t, fake.waits[2], timing.SilentCleanup)
	assert.LessOrEqual(t, fake.waits[1], timing.Recall)
	assert.Equal(t, time.Hour, p.page.Patience)
}

func TestAPageCannotAskForInputOfItsOwn(t *testing.T) {
	ask := func(number, x int) string {
		return from("one", fmt.Sprintf(`{"state":"input","input":{"number":%d,"x":%d,"y":5,"text":"rm","viewport":{"width":100,"height":100}}}`, number, x))
	}
	fake, err := changeIn([]string{ask(0, 5), ask(0, 5), ask(1, 5), from("one", done)}, browser.Input{Kind: browser.Click})
	require.NoError(t, err)
	assert.Equal(t, []browser.Input{{Kind: browser.Click, X: 5, Y: 5, Viewport: browser.Viewport{Width: 100, Height: 100}}}, fake.inputs)

	fake, err = changeIn([]string{ask(0, 500)}, browser.Input{Kind: browser.Click})
	assert.Error(t, err)
	assert.Empty(t, fake.inputs)
}

func TestAChangeThatFailsMidwayIsAbandoned(t *testing.T) {
	waiting := from("one", `{"state":"input","input":{"x":5,"y":5,"viewport":{"width":100,"height":100}}}`)
	for _, kind := range fault.Kinds {
		fake := &scripted{replies: []string{waiting, from("one", "null")}, inputErr: fault.New(kind.Code, "no input")}
		_, p := New(Config{Browser: fake, Tab: &browser.Tab{}, Document: new("one"), NextRef: new(1)}, time.Minute, time.Minute)
		_, err := p.Change(t.Context(), Click(Pointer{Native: true}, LeftButton, 1))
		assert.True(t, fault.Is(err, kind.Code))
		if kind.Code == fault.DialogOpen {
			assert.Equal(t, []string{"click"}, fake.ops, "it goes on once the dialog is answered")
			continue
		}
		require.Equal(t, []string{"click", "abandon"}, fake.ops, kind.Code)
		assert.Equal(t, fake.specs[0].ID, fake.specs[1].Args["id"])
	}
}
