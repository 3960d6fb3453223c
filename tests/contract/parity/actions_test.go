package parity

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/cli"
	"safari/internal/command"
)

// parseExample reads the command in an example, without the shell's pipes around it.
func parseExample(t *testing.T, a *command.Action) command.Request {
	words, err := command.SplitWords(a.Example)
	require.NoError(t, err, a.Name)
	start := slices.Index(words, "safari")
	require.GreaterOrEqual(t, start, 0, "the example of %s runs no safari", a.Name)
	words = words[start+1:]
	if end := slices.IndexFunc(words, func(word string) bool { return word == "<" || word == ">" || word == "|" }); end >= 0 {
		words = words[:end]
	}
	request, err := cli.Actions().Parse(words, command.Options{Session: "default", Page: 1})
	require.NoError(t, err, a.Example)
	return request
}

func TestEveryExampleParsesAsItsAction(t *testing.T) {
	for _, a := range cli.Actions() {
		assert.Equal(t, a.Name, parseExample(t, a).Action.Name, a.Example)
		assert.NotContains(t, a.Example, " #", "a shell would take the rest for a comment")
	}
}

func TestEveryNameMeansOneAction(t *testing.T) {
	all := cli.Actions()
	for _, a := range all {
		assert.Contains(t, command.Groups, a.Group, a.Name)
		for _, name := range append([]string{a.Name}, a.Aliases...) {
			assert.Same(t, a, all.Find(name), name)
		}
		if a.Kind == command.Guarded {
			assert.Empty(t, a.Aliases, "an alias would dodge an approval rule for %s", a.Name)
		}
	}
}
