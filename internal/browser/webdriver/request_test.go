package webdriver

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/timing"
)

// silentPage is a session whose driver answers only the scripts that answers accepts.
func silentPage(t *testing.T, answers func(script string) bool) (*session, *window) {
	s := &session{current: &window{}}
	s.life, s.end = context.WithCancel(t.Context())
	driver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.URL.Path != scriptPath:
			http.Error(w, `{"value": {"error": "no such alert"}}`, http.StatusNotFound)
		case answers(string(body)):
			_, _ = io.WriteString(w, `{"value": "url\ntitle\nanswer"}`)
		default:
			<-r.Context().Done()
		}
	}))
	t.Cleanup(driver.Close)
	t.Cleanup(s.end)
	s.client = newClient(driver.URL)
	return s, s.current
}

func TestAScriptLostWithItsDocumentLeavesTheTabUsable(t *testing.T) {
	s, w := silentPage(t, func(script string) bool { return !strings.Contains(script, "lostOne") })
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	_, err := s.run(ctx, w, "lostOne")
	require.Equal(t, codeNoFrame, codeOf(err))
	assert.False(t, w.unanswered.pending())
	text, err := s.run(ctx, w, "nextOne")
	require.NoError(t, err)
	assert.Equal(t, "answer", text)
}

func TestALargeScriptIsNotLostBecauseSmallOnesPassIt(t *testing.T) {
	followed := make(chan struct{}, 100)
	s, w := silentPage(t, func(script string) bool {
		if len(script) < bytesPerFollower {
			followed <- struct{}{}
			return true
		}
		for range 3 {
			select {
			case <-followed:
			case <-t.Context().Done():
			}
		}
		return true
	})
	text, err := s.run(t.Context(), w, strings.Repeat("x", 3_000_000))
	require.NoError(t, err)
	assert.Equal(t, "answer", text)
}

func TestABusyPageIsWaitedForAndAskedOnlyOnceMore(t *testing.T) {
	var scripts atomic.Int32
	s, w := silentPage(t, func(string) bool { return scripts.Add(1) < 0 })
	ctx, cancel := context.WithTimeout(t.Context(), 5*timing.SilencePause)
	defer cancel()
	_, err := s.run(ctx, w, "spin")
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.True(t, w.unanswered.pending())
	assert.LessOrEqual(t, scripts.Load(), int32(2))
}
