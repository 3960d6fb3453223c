package records_test

import (
	_ "embed"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

//go:embed testdata/lists.html
var lists string

var (
	firstSeed = flag.Uint64("seed", 1, "the first list's seed")
	listCount = flag.Uint64("lists", 40, "how many lists of random shape to try")
)

func TestARefFollowsNoNodeToAnotherRecord(t *testing.T) {
	tool := harness.New(t)
	tool.Open(lists)
	for seed := *firstSeed; seed < *firstSeed+*listCount; seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		shape := tool.JS(fmt.Sprintf("build(%d)", seed))
		elements := tool.OK("query", "[data-act]")
		row := random.IntN(len(elements.Get("elements").([]any)))
		ref := elements.Text("elements", row, "ref")
		about := fmt.Sprintf("seed %d, row %d, %v", seed, row, shape)

		tool.JS("clock.textContent++")
		reply := tool.Run("is", "enabled", ref)
		assert.Zero(t, reply.Exit, "the ref did not outlast a change elsewhere: %s: %s", about, reply.All())

		records := [][]any{{5, 6, 7, 8, 9}, {1, 2, 3, 4, 5}, {0, 1, 2, 3, 4}}[random.IntN(3)]
		records[row] = 11
		tool.JS(fmt.Sprintf("show([%d, %d, %d, %d, %d])", records...))
		verb := "click"
		if elements.Text("elements", row, "role") == "checkbox" {
			verb = "check"
		}
		assert.Equal(t, string(fault.Stale), tool.Run(verb, ref).Text("error", "code"), about)
		assert.Empty(t, tool.JS("L"), about)
	}
}
