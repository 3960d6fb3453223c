package conformance

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/browser"
	"safari/internal/browser/chromium"
	"safari/internal/browser/webdriver"
	"safari/internal/fault"
)

func TestDoctorAndOpenAgreeOnWhatIsMissing(t *testing.T) {
	notADriver := httptest.NewServer(http.NotFoundHandler())
	defer notADriver.Close()
	const address, capabilities = "SAFARI_WEBDRIVER_URL", "SAFARI_WEBDRIVER_CAPABILITIES"
	for name, c := range map[string]struct {
		factory     browser.Factory
		environment map[string]string
		code        fault.Code
	}{
		"no WebKit":        {webdriver.WebKit, map[string]string{"PATH": t.TempDir()}, fault.BrowserMissing},
		"no such Chromium": {chromium.New, map[string]string{"SAFARI_CHROMIUM": t.TempDir() + "/chrome"}, fault.BrowserMissing},
		"no address":       {webdriver.Remote, map[string]string{address: ""}, fault.BrowserMissing},
		"no scheme":        {webdriver.Remote, map[string]string{address: "localhost:4444"}, fault.Usage},
		"bad capabilities": {webdriver.Remote, map[string]string{address: notADriver.URL, capabilities: "[1]"}, fault.Usage},
		"not a driver": {
			webdriver.Remote, map[string]string{address: strings.Replace(notADriver.URL, "//", "//ada:hunter2@", 1)}, fault.NotRunning,
		},
	} {
		t.Run(name, func(tt *testing.T) {
			for variable, value := range c.environment {
				tt.Setenv(variable, value)
			}
			t := newTrial(tt, subject{}, newAdapter(tt, c.factory, browser.Options{}))
			_, err := t.adapter.Open(t.ctx, t.serve(""))
			assert.Equal(t, fault.None, t.fails(c.code, err))
			assert.NotContains(t, err.Error(), "hunter2")
			finding := t.adapter.Doctor(t.ctx)[0]
			assert.Equal(t, []any{browser.Failed, c.code, fault.From(err).Next}, []any{finding.Status, finding.Blocks, finding.Next})
		})
	}
}
