package mac

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
	"safari/tests/macsim/sim"
)

// againstUs has, for each run of selftest, the switches that it sets and the
// checks that each must fail. A run is slow, so it sets all that do not mask each other.
var againstUs = map[string]map[string]string{
	"tabs": {
		"ghost-window=yes ghost-bulk=fails": "bulk_listing",
		"new-tab-position=next":             "new_tab_position",
		"new-tab-selected=yes":              "new_tab_background",
		"background-js=off":                 "background_script",
		"tab-filter=unsupported":            "tab_filter",
		"window-titles=drift":               "window_match",
		"capture=fails":                     "capture",
		"user-gesture=no":                   "popup",
		"error-page=silent":                 "error_page",
		"dialog-tree=hidden":                "dialog_tree",
		"downloads=asks":                    "download",
		"window-moves=no":                   "window_move window_size",
		"secure-input=drops":                "native_keys",
	},
	"script": {
		"set-activates=yes":               "stays_behind",
		"script-errors=raised":            "script_errors",
		"result-limit=250000":             "large_result",
		"session-storage=lost":            "departure_mark",
		"trusted-types=blocks":            "trusted_types",
		"own-dialog=refused":              "own_dialog",
		"hidden-viewport=zero":            "hidden_click",
		"new-window-profile=default":      "window_profile",
		"where-from=origins":              "download_source",
		"capture=black":                   "capture",
		"web-area=shifted":                "native_pointer",
		"dialog-buttons=reversed-unnamed": "dialog_buttons",
	},
	"bounds": {
		"window-bounds=differ":       "window_match",
		"native-input=dropped":       "native_pointer native_keys",
		"tab-filter=fails":           "tab_filter",
		"accessibility-titles=drift": "accessibility_match",
		"where-from=none":            "download_source download_page",
		"hidden-updates=run":         "",
	},
	"titles": {
		"window-titles=missing":            "window_match",
		"capture=empty":                    "capture",
		"process-list=hidden":              "process_list",
		"accessibility=denied suspend=yes": "",
	},
}

// eitherWay are the unconfirmed facts that the adapter must bear whichever way they are, so that no check fails for them.
const eitherWay = `hidden-updates suspend empty-result killed-script start-page loading-url unloaded-tabs tab-pid
	user-tab-history profile-titles after-restart window-index window-ids prompt-field`

// failures is the lines of a report that did not pass, for a test's message.
func failures(reply harness.Reply) (lines []string) {
	for i := 0; reply.Get("checks", i) != nil; i++ {
		if reply.Text("checks", i, "status") != "ok" {
			lines = append(lines, reply.Text("checks", i, "id")+": "+reply.Text("checks", i, "seen"))
		}
	}
	return append(lines, reply.Text("error", "message"))
}

func TestSelfTestPassesAndCleansUp(t *testing.T) {
	m := newMac(t, "pinned-tab=yes", "navigation-api=yes", "archives=unpacked")
	theirs := m.userOpens(`<script>document.title = "Private matters"</script>`)
	reply := m.Run("selftest")
	assert.Zero(t, reply.Exit, failures(reply))
	assert.Len(t, withStatus(reply, "ok"), 46, failures(reply))
	assert.Empty(t, withStatus(reply, "unknown"))
	effects, err := os.ReadFile(filepath.Join(harness.Root(), "safari", "selftest_effects.go"))
	require.NoError(t, err)
	for _, id := range withStatus(reply, "ok") {
		assert.True(t, strings.Contains(string(effects), `"`+id+`":`), "the check %s does not say what depends on it", id)
	}
	left, _ := os.ReadDir(m.server.DownloadFolder())
	assert.Empty(t, left)
	assert.NotContains(t, reply.All(), "Private matters")
	assert.NotContains(t, reply.All(), "127.0.0.1")
	assert.Equal(t, []any{[]string{theirs}, theirs, false}, []any{m.tabs(), m.front(), m.state().Frontmost})
}

func TestSelfTestFailsTheCheckOfEachSwitchThatIsAgainstUs(t *testing.T) {
	t.Parallel()
	for name, against := range againstUs {
		t.Run(name, func(t *testing.T) {
			m := newMac(t)
			theirs := m.userOpens("", "--unloaded", "--profile", "Work")
			var want []string
			for settings, ids := range against {
				m.set(strings.Fields(settings)...)
				want = append(want, strings.Fields(ids)...)
			}
			reply := m.Fails(fault.Assertion, "selftest")
			assert.ElementsMatch(t, want, withStatus(reply, "fail"), failures(reply))
			assert.Len(t, regexp.MustCompile(`"next":"on this Mac, [^;]`).FindAllString(reply.Stdout, -1), len(want))
			assert.Equal(t, []string{theirs}, m.tabs())
		})
	}
}

func TestEachUnconfirmedFactFailsACheckOrIsBorneEitherWay(t *testing.T) {
	covered := strings.Fields(eitherWay)
	for _, against := range againstUs {
		for settings, ids := range against {
			if name, _, _ := strings.Cut(settings[strings.LastIndex(settings, " ")+1:], "="); ids != "" {
				covered = append(covered, name)
			}
		}
	}
	assert.Subset(t, covered, sim.Unconfirmed())
	assert.Subset(t, sim.Unconfirmed(), strings.Fields(eitherWay))
}
