package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestATextAreaDoesNotChooseAmongSubmitButtons(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div onsubmit="log(event.submitter.textContent); document.body.append('sent'); return false">
		<form><input id=line><textarea id=comment></textarea><button>Close</button><button>Comment</button></form>
		<form><textarea id=note></textarea><button>Save</button></form></div>`)
	assert.Regexp(t, `(?s)Close.*Comment.*use the ref`, tool.Fails(fault.Ambiguous, "submit", "#comment").All())
	tool.OK("submit", "#line")
	tool.OK("submit", "#note")
	tool.Expect("L", `["Close", "Save"]`)
}
