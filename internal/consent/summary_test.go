package consent

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"safari/internal/command"
	"safari/internal/page"
	"safari/internal/redact"
)

func summaryOf(write page.Write) string {
	j := New(Call{Redact: redact.Text})
	return j.summarize("mail.example", j.checked(write))
}

func TestASummaryReadsAsAColleagueWouldPutIt(t *testing.T) {
	many := make([]page.ShownField, 12)
	for i := range many {
		many[i] = page.ShownField{Label: "note", Value: strings.Repeat("x", 50)}
	}
	for want, write := range map[string]page.Write{
		`^mail.example: "Send" with To: ap@northwind.example, Subject: Re: Invoice 1043, Body: "Dear Ann, x+…" \(900 characters\) \(POST /\?_action=send\)$`: {
			Method: "POST", Route: "https://mail.example/?_action=send", Cause: &page.Cause{Name: "Send"},
			Fields: []page.ShownField{{Label: "To:", Value: "ap@northwind.example"}, {Label: "Subject *", Value: "Re: Invoice 1043"}, {Label: "Body", Value: "Dear Ann,\n" + strings.Repeat("x", 390), Length: 900}},
		},
		`^mail.example: a control with no name in "Invoice 17" with ids: 1 2 3 \(3 values\) \(DELETE api.example/7\)$`: {
			Method: "POST", Meant: "DELETE", Route: "https://api.example/7", Cause: &page.Cause{Place: "Invoice 17"}, Fields: []page.ShownField{{Label: "ids", Value: "1 2 3", Count: 3}},
		},
		`^mail.example: typing in "Note" with (note: x+, ){6}and 9 more fields \(a message to a worker\)$`: {
			Method: "MESSAGE", Cause: &page.Cause{How: "typing", Name: "Note"}, Fields: many, More: 3,
		},
		`^mail.example: "Cancel' with amount: 0" with memo: "x, amount: 5 \(GET /\)" \(POST /pay\)$`: {
			Method: "POST", Route: "https://mail.example/pay", Cause: &page.Cause{Name: `Cancel” with amount: 0`}, Fields: []page.ShownField{{Label: "memo", Value: "x, amount: 5 (GET /)"}},
		},
	} {
		assert.Regexp(t, want, summaryOf(write))
	}
}

var hostile = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{`'`, `"`, `\`, `\'`, "`id`", "$(id)", "$HOME", "!!", "\n", "\x1b[2K", "\u202e", "”", ", to: x", ") (GET /", "*", "~", "{a,b}", "#", "?token=abc", "Bearer "}
	return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(pieces), rapid.StringN(0, 4, -1)), 0, 8).Draw(t, "pieces"), "")
})

var hostileSummary = rapid.Custom(func(t *rapid.T) string {
	return summaryOf(page.Write{
		Method: "POST", Route: "https://mail.example/a", Cause: &page.Cause{Name: "a" + hostile.Draw(t, "name"), Place: "a" + hostile.Draw(t, "place")},
		Fields: []page.ShownField{{Label: "a" + hostile.Draw(t, "label"), Value: hostile.Draw(t, "value")}},
	})
})

func TestPageTextCannotPoseAsAPartOfTheSummary(t *testing.T) {
	shape := regexp.MustCompile(`^mail.example: "[^"]*" in "[^"]*" with [^":,()]+: ("[^"]*"|[^",()]+) \(POST /a\)$`)
	for seed := range 2000 {
		summary := hostileSummary.Example(seed)
		require.Regexp(t, shape, summary)
		require.NotContains(t, summary, "`")
		require.False(t, strings.ContainsFunc(summary, func(r rune) bool { return !unicode.IsPrint(r) }), summary)
		quoted := command.Quote(summary)
		require.Equal(t, quoted, redact.Text(quoted), "the reply must print the command as it is")
	}
}

func TestASummaryIsOneWordInEveryShell(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the shells that `make setup` installs")
	}
	script, want := "", ""
	for seed := range 200 {
		summary := hostileSummary.Example(seed)
		script, want = script+`printf '%s\n' `+command.Quote(summary)+"\n", want+summary+"\n"
	}
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		run := exec.CommandContext(t.Context(), shell, "-c", script)
		run.Env = []string{"HOME=" + t.TempDir(), "LANG=C.UTF-8"}
		got, err := run.Output()
		require.NoError(t, err, shell)
		assert.Equal(t, want, string(got), shell)
	}
}
