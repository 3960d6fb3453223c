package agents

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAQuietBatchPrintsWhatNeedsAttentionAndItsLastStep(t *testing.T) {
	tool := harness.New(t)
	tool.Open("<button onclick=\"o.textContent = 'Count ' + ++window.n\">More</button><p id=o></p><script>n = 0</script>")
	steps := tool.Stdin("click button\nlinks\nget text #absent --timeout 1ms\nclick button\nget text #o")
	text := steps.Exec("batch", "--quiet", "--keep-going")
	assert.Regexp(t, `(?s)^\[2\] links: warning.*\[3\] get: error[^[]*\[5\] get: Count 2\n$`, text.Stdout)
	assert.Contains(t, text.Stderr, "4 done, 1 failed")

	results := steps.Fails(fault.Partial, "batch", "--quiet", "--keep-going")
	assert.Len(t, results.Get("results"), 3)
	assert.Equal(t, []any{5.0, "Count 4"}, []any{results.Get("results", 2, "step"), results.Get("results", 2, "value")})
}

func TestALaterPartOfAChangedPageSaysSo(t *testing.T) {
	tool := harness.New(t)
	tool.Open("<script>for (let i = 0; i < 200; i++) document.write(`<p><a href=/${i}>Row ${i}</a>`)</script>")
	for _, action := range []string{"snapshot", "links"} {
		part := func(number string) any { return tool.OK(action, "--max-bytes", "500", "--page", number).Get("changed") }
		assert.Equal(t, []any{nil, nil, nil}, []any{part("1"), part("2"), part("3")}, action)
		tool.JS("document.querySelector('p').remove()")
		assert.Equal(t, true, part("4"), action)
	}
}
