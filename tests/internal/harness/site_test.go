package harness

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestASiteEndsWithItsTestWhateverItsHandlersDo(t *testing.T) {
	asked, stuck, ended := make(chan struct{}), make(chan struct{}), make(chan error)
	defer close(stuck)
	t.Run("a test", func(t *testing.T) {
		address := NewSite(t).Handle("", func(http.ResponseWriter, *http.Request) { close(asked); <-stuck })
		go func() {
			_, err := http.Get(address) //nolint:bodyclose // there is no response
			ended <- err
		}()
		<-asked
	})
	require.Error(t, <-ended)
}
