package jobs

import (
	"testing"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAPageHasItsSizeAsItLoads(t *testing.T) {
	tool := harness.New(t)
	address := tool.Page("<script>log(innerWidth)</script>")
	tool.OK("open", address, "--new-tab")
	tool.Expect("L[0] >= 1280", "true")
	tool.OK("open", address, "--size", "1500x900", "--new-tab")
	tool.Expect("[L[0], innerWidth, innerHeight]", "[1500, 1500, 900]")
	tool.OK("open", address+"?again", "--size", "800x600")
	tool.Expect("[L[0], innerWidth, innerHeight]", "[800, 800, 600]")
	tool.Fails(fault.Usage, "open", address, "--size", "wide")
	tool.OK("quit")
}
