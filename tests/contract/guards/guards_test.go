package guards

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/cli"
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/session"
)

// guard is a check, and the actions that it is for.
type guard struct {
	applies func(*command.Action) bool
	check   func(*testing.T, *world, *command.Action)
}

func always(*command.Action) bool       { return true }
func inTab(a *command.Action) bool      { return a.Needs == command.ATab }
func changesTab(a *command.Action) bool { return inTab(a) && a.ChangesPage() }
func hasSession(a *command.Action) bool { return a.Needs >= command.ASession }

func refused(t *testing.T, w *world, result *reply.Result, code fault.Code) {
	t.Helper()
	assert.Equal(t, code, codeOf(result), printed(result))
	assert.Equal(t, fault.None, result.Effect)
	assert.Empty(t, w.touched)
}

var guards = map[string]guard{
	"another origin": {
		func(a *command.Action) bool { return a.Name != "quit" }, // which is for all of the session's tabs
		func(t *testing.T, w *world, a *command.Action) {
			w.editSession(func(s *session.Session) { s.Find("t2").Owned = true }) // as examples take it to be
			result := w.example(a, "--origin", "https://other.test")
			assert.Empty(t, w.touched)
			if inTab(a) {
				refused(t, w, result, fault.Stale)
			}
		},
	},
	"the front tab is for reading": {changesTab, func(t *testing.T, w *world, a *command.Action) {
		refused(t, w, w.example(a, "--tab", "front"), fault.Usage)
		refused(t, w, w.example(a, "--tab", "FRONT"), fault.Usage)
	}},
	"a tab that was not chosen": {changesTab, func(t *testing.T, w *world, a *command.Action) {
		refused(t, w, w.example(a, "--tab", "T2"), fault.NoTab)
	}},
	"another session is changing the tab": {changesTab, func(t *testing.T, w *world, a *command.Action) {
		var other session.TabLock
		require.NoError(t, other.Hold(t.Context(), w.home, document))
		defer other.Release()
		refused(t, w, w.example(a, "--timeout", "1ms"), fault.Timeout)
	}},
	"another command holds the session": {hasSession, func(t *testing.T, w *world, a *command.Action) {
		defer w.lockSession().Close()
		result := w.example(a, "--timeout", "1ms")
		assert.Empty(t, w.touched)
		if w.made > 0 { // else its input has no need of the session
			refused(t, w, result, fault.Timeout)
		}
	}},
	"it needs no more than it declares": {always, func(t *testing.T, w *world, a *command.Action) {
		if !hasSession(a) {
			defer w.lockSession().Close()
		}
		result := w.example(a)
		assert.NotContains(t, []fault.Code{fault.Internal, fault.Timeout}, codeOf(result), printed(result))
		if a.Needs == command.Nothing {
			assert.Zero(t, w.made)
		}
		if a.Kind == command.Reads && !a.MayClick {
			for _, sent := range w.specs {
				assert.Empty(t, sent.Document, "a read sent the change %s", sent.Op)
			}
		}
	}},
	"it needs the tab that it declares": {inTab, func(t *testing.T, w *world, a *command.Action) {
		w.editSession(func(s *session.Session) { s.Forget(func(*session.Tab) bool { return true }) })
		if !strings.HasSuffix(a.Example, " front") {
			refused(t, w, w.example(a), fault.NoTab)
		}
	}},
	"it leaves no lock": {always, func(t *testing.T, w *world, a *command.Action) {
		w.example(a)
		w.lockSession().Close()
		locks, _ := filepath.Glob(filepath.Join(w.home, "sessions", "*.tab"))
		assert.Empty(t, locks)
	}},
	"its reply is redacted": {always, func(t *testing.T, w *world, a *command.Action) {
		assert.NotContains(t, printed(w.example(a))+w.counted(), canary)
	}},
	"it is counted, also when refused": {
		func(a *command.Action) bool { return !a.Uncounted },
		func(t *testing.T, w *world, a *command.Action) {
			w.example(a)
			refusal := w.example(a, "--no-such-flag")
			assert.Equal(t, fault.Usage, codeOf(refusal))
			assert.Equal(t, 2, strings.Count(w.counted(), `"verb":"`+a.Name+`"`))
		},
	},
	"a stalled page is reported": {inTab, func(t *testing.T, w *world, a *command.Action) {
		w.stalled = true
		result := w.example(a)
		var stalled bool
		result.Field("stalled", &stalled)
		require.Equal(t, len(w.specs) > 0, stalled)
		if !stalled {
			return
		}
		var next string
		if result.Field("next", &next); result.Err != nil {
			next = result.Err.Next
		}
		assert.Regexp(t, "open URL --window.*tab show", next)
		assert.Regexp(t, "(?s)hidden.*incomplete.*--window", result.Transcript())
	}},
	"a denied site": {hasSession, func(t *testing.T, w *world, a *command.Action) {
		w.editSession(func(s *session.Session) { s.Find("t2").Owned = true })
		w.setRules("default: deny")
		w.title = "Balance 9120"
		result := w.example(a)
		assert.NotContains(t, printed(result), "9120")
		// To close or show a tab tells nothing of its page.
		assert.Empty(t, slices.DeleteFunc(w.touched, func(what string) bool { return what == "Close" || what == "Show" || what == "Stage" }))
		if inTab(a) && len(w.specs) > 0 {
			assert.Equal(t, fault.Denied, codeOf(result), printed(result))
		}
	}},
	"a site under read": {func(a *command.Action) bool { return a.Writes }, func(t *testing.T, w *world, a *command.Action) {
		w.setRules("default: read")
		refused(t, w, w.example(a), fault.Denied)
	}},
	"a site under ask": {hasSession, func(t *testing.T, w *world, a *command.Action) {
		w.setRules("default: ask")
		w.example(a)
		approves := a.Kind == command.Guarded && a.Name != "send" && a.Name != "grant"
		for _, sent := range w.specs {
			require.NotNil(t, sent.Policy, sent.Op)
			assert.Equal(t, approves, sent.Policy.Approval != "", sent.Op)
			assert.Equal(t, sent.Document != "", sent.Policy.Changes, "the gate closes before every change")
		}
	}},
	"a person who cannot be asked": {
		func(a *command.Action) bool { return a.Kind == command.Guarded && inTab(a) },
		func(t *testing.T, w *world, a *command.Action) {
			w.setRules("default: ask\napprover: person")
			assert.NotZero(t, w.example(a).Exit())
			assert.Subset(t, []string{"aim", "held", "Dialog"}, w.touched, "only what describes it to them")
		},
	},
	"only by its own name": {
		func(a *command.Action) bool { return a.Kind == command.Guarded },
		func(t *testing.T, w *world, a *command.Action) {
			refused(t, w, w.run("tab show\n"+a.Name, "batch"), fault.Guarded)
		},
	},
}

func TestEveryActionMeetsEveryGuard(t *testing.T) {
	for name, guard := range guards {
		for _, a := range cli.Actions() {
			// mcp would take over the test's own streams.
			if !guard.applies(a) || a.Name == "mcp" {
				continue
			}
			t.Run(name+"/"+a.Name, func(t *testing.T) {
				// Its clock is simulated, so that no wait takes any time.
				synctest.Test(t, func(t *testing.T) { guard.check(t, newWorld(t), a) })
			})
		}
	}
}

func TestEachStepIsCountedAndGuarded(t *testing.T) {
	w := newWorld(t)
	result := w.run("tab show\ntab show --tab front\ntab close --origin https://other.test", "batch", "--keep-going")
	assert.Equal(t, fault.Partial, codeOf(result))
	assert.Equal(t, []string{"Show"}, w.touched)
	assert.Equal(t, 4, strings.Count(w.counted(), "\n"))
}

func TestOpenMeetsItsOriginByTheAddressOrTheTab(t *testing.T) {
	w := newWorld(t)
	assert.Zero(t, w.run("", "open", "https://other.test/a", "--origin", "https://other.test").Exit())
	assert.Zero(t, w.run("", "open", "https://other.test/a", "--origin", siteOrigin).Exit())
}

func TestThePageIsToldWhoseTabItIsAndWhatIsLocked(t *testing.T) {
	w := newWorld(t)
	w.run("", "click", "#a", "--timeout", "1ns")
	w.run("", "get", "title", "--tab", "front", "--timeout", "1ns")
	assert.Equal(t, []spec{{Op: "click", Ours: true, Document: document}, {Op: "get"}}, slices.Compact(w.specs))
}

func TestAReadDoesNotWaitForAnotherSessionsChange(t *testing.T) {
	w := newWorld(t)
	var other session.TabLock
	require.NoError(t, other.Hold(t.Context(), w.home, document))
	defer other.Release()
	assert.Zero(t, w.run("", "dialog", "status").Exit())
}

func TestALongLivedRunnerKeepsOneAdapterAndNoneAfterQuit(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"a", "b", "b", "c"} {
		require.Zero(t, w.run("", "tabs", "--session", name).Exit())
		assert.Equal(t, 1, w.made-w.released)
	}
	assert.Equal(t, 3, w.made)
	require.Zero(t, w.run("", "quit").Exit())
	assert.Equal(t, w.made, w.released)
	require.Zero(t, w.run("quit\ntabs", "batch").Exit())
	assert.Equal(t, w.made, w.released)
}

// Whatever a handler can reach from its call, by field or by result, is no adapter and no unguarded way to change a page.
func TestAHandlerCannotReachAnAdapter(t *testing.T) {
	adapter, seen := reflect.TypeFor[browser.Adapter](), map[reflect.Type]bool{}
	var visit func(path string, at reflect.Type)
	visit = func(path string, at reflect.Type) {
		if seen[at] {
			return
		}
		seen[at] = true
		assert.False(t, at.Implements(adapter), path)
		for method := range at.Methods() {
			visit(path+"."+method.Name, method.Type)
		}
		switch at.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(path, at.Elem())
		case reflect.Func:
			for result := range at.Outs() {
				visit(path+"()", result)
			}
		case reflect.Struct:
			for field := range at.Fields() {
				if field.IsExported() {
					visit(path+"."+field.Name, field.Type)
				}
			}
		}
	}
	visit("Call", reflect.TypeFor[*engine.Call]())
	assert.True(t, seen[reflect.TypeFor[page.Page]()])
	assert.False(t, seen[reflect.TypeFor[page.Changer]()])
}

func TestTheTitleOfATabThatHasHeldASecretIsThePagesOwn(t *testing.T) {
	for _, silent := range []bool{false, true} {
		w := newWorld(t)
		w.title, w.silent = "Check hunter22", silent
		for _, action := range []string{"tabs", "windows"} {
			w.editSession(func(s *session.Session) { s.Find("t1").HeldSecrets, s.Find("t2").HeldSecrets = false, false })
			assert.Contains(t, printed(w.run("", action)), "hunter22")
			w.editSession(func(s *session.Session) { s.Find("t1").HeldSecrets, s.Find("t2").HeldSecrets = true, true })
			result := w.run("", action)
			assert.Zero(t, result.Exit())
			assert.NotContains(t, printed(result), "hunter22")
		}
	}
}
