package agents

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/actions/batch"
	"safari/internal/cli"
	"safari/internal/command"
	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const workPage = `<input id=a><button id=b onclick="log(a.value)">Go</button>
	<script>const shown = () => document.querySelectorAll('[id^=safari-agent]').length</script>`

func outcomes(reply harness.Reply) (all []any) {
	for i := range reply.Get("results").([]any) {
		all = append(all, reply.Get("results", i, "ok"))
	}
	return all
}

func TestBatchAsPeopleTypeIt(t *testing.T) {
	tool := harness.New(t)
	steps := "\ufeff# sign up\r\nsafari open " + tool.Page(workPage) + "?token=CANARY\r\n\r\n" +
		"  fill #a \"it's $HOME\"  # not expanded\r\nclick #b\r\nget value #a"
	reply := tool.Stdin(steps).OK("batch")
	assert.Equal(t, []any{true, true, true, true}, outcomes(reply))
	assert.Equal(t, []any{"done", "it's $HOME"}, []any{reply.Get("effect"), reply.Get("results", 3, "value")})
	tool.Expect("[L, shown()]", `[["it's $HOME"], 0]`)

	text := tool.Stdin(steps).Exec("batch").All()
	assert.Contains(t, text, "[4] get: it's $HOME\n")
	assert.NotContains(t, reply.All()+text, "CANARY")
	assert.Equal(t, "none", tool.Stdin("get title").OK("batch").Get("effect"))
}

func TestBatchStopsOrKeepsGoing(t *testing.T) {
	tool := harness.New(t)
	tool.Open(workPage)
	steps := tool.Stdin(`[["fill", "#a", 5], ["click", "#none", "--timeout", "50ms"], ["click", "#b"]]`)
	reply := steps.Fails(fault.Partial, "batch")
	assert.Equal(t, []any{true, false}, outcomes(reply))
	assert.Equal(t, []any{"done", 1.0, "not_found"}, []any{reply.Get("effect"), reply.Get("skipped"), reply.Get("results", 1, "error", "code")})
	tool.Expect("[L, shown()]", "[[], 0]")

	assert.Equal(t, []any{true, false, true}, outcomes(steps.Fails(fault.Partial, "batch", "--keep-going")))
	tool.Expect("L", `["5"]`)
}

func TestBatchNeverAdvisesRepeatingAStepThatMayHaveActed(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<input id=a oninput="log(1); value = ''">`)
	assert.Contains(t, tool.Stdin("click #none --timeout 50ms").Fails(fault.Partial, "batch").Text("error", "next"), "repeat only")
	assert.Contains(t, tool.Stdin("fill #a text --timeout 50ms").Fails(fault.Partial, "batch").Text("error", "next"), "look at the page before repeating")
	tool.Expect("L.length > 0", "true")
}

func TestBatchIsCheckedWholeBeforeItStarts(t *testing.T) {
	tool := harness.New(t)
	tool.Open(workPage)
	refusals := map[string]fault.Code{
		"clik #b": fault.Usage, "click": fault.Usage, "fill #a 'open": fault.Usage, "safari": fault.Usage, "batch": fault.Usage,
		"fill #a --stdin": fault.Usage, "tabs --session other": fault.Usage, "tabs --browser other": fault.Usage, "safari eval 1": fault.Guarded,
	}
	for _, a := range cli.Actions() {
		if a.Kind == command.Guarded {
			refusals[a.Name] = fault.Guarded
		}
	}
	for line, code := range refusals {
		reply := tool.Stdin("click #b\n\n"+line).Fails(code, "batch")
		assert.Contains(t, reply.Text("error", "message"), "step 2 (line 3)")
		assert.Equal(t, "none", reply.Get("effect"))
	}
	tool.Stdin(strings.Repeat("click #b\n", batch.MaxBatchSteps+1)).Fails(fault.TooLarge, "batch")
	tool.Stdin("click #b\n#"+strings.Repeat(" ", batch.MaxBatchBytes)).Fails(fault.TooLarge, "batch")
	tool.Expect("L", "[]")
}

func TestBatchKeepsEveryResultWhole(t *testing.T) {
	tool := harness.New(t)
	long := strings.Repeat("word ", 2000) + "end"
	tool.Open("<p>" + long)
	reply := tool.Stdin(strings.Repeat("version\n", 1500) + strings.Repeat("get text p\n", 5) + "get text p --max-bytes 100").OK("batch")
	assert.Len(t, reply.Get("results"), 1506)
	assert.Equal(t, []any{long, nil, true}, []any{reply.Get("results", 1504, "value"), reply.Get("truncated"), reply.Get("results", 1505, "truncated")})
}

func TestAnInterruptedBatchStopsAndCleansUp(t *testing.T) {
	tool := harness.New(t)
	reached := make(chan struct{})
	tool.Handle("/reached", func(http.ResponseWriter, *http.Request) { close(reached) })
	tool.Open(workPage + `<button id=c onclick="setTimeout(() => { log(shown()); fetch('/reached') }, 1500)">Later</button>`)
	var out strings.Builder
	command := tool.Stdin("click #c\nwait #never --timeout 60s\nclick #b").Command(t.Context(), "batch", "--keep-going")
	command.Stdout, command.Stderr = &out, &out
	require.NoError(t, command.Start())
	select {
	case <-reached:
	case <-time.After(time.Minute):
	}
	require.NoError(t, command.Process.Signal(os.Interrupt))
	require.Error(t, command.Wait())
	assert.Equal(t, fault.Interrupted.Exit(), command.ProcessState.ExitCode(), out.String())
	tool.Expect("[L, shown()]", "[[1], 0]")
}

// Compare the ns/step of the two sizes: they are alike if growth is linear.
func BenchmarkBatch(b *testing.B) {
	tool := harness.New(b)
	tool.Open(workPage)
	for _, steps := range []int{100, 1000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			for b.Loop() {
				tool.Stdin(strings.Repeat("get value #a\n", steps)).OK("batch")
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/step")
		})
	}
}

// An agent's sandbox keeps hold of a command that has a pipe or a here-document.
func TestABatchAndAFormNeedNoStandardInput(t *testing.T) {
	tool := harness.New(t).Stdin("click #b")
	tool.Open(workPage)
	tool.OK("batch", `fill #a "it's one"`, "click #b", "--quiet", `form fill '[{"selector": "#a", "value": "two"}]'`, "click #b")
	tool.OK("form", "fill", `[{"selector": "#a", "value": "three"}]`)
	assert.Contains(t, tool.Fails(fault.Guarded, "batch", "click #b", "eval log(1)").Text("error", "message"), "step 2")
	tool.Fails(fault.Usage, "form", "fill", "[]", "--file", "spec.json")
	tool.Expect("[L, a.value]", `[["it's one", "two"], "three"]`)
}
