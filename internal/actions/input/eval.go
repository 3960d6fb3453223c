package input

import (
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory/recorder"
	"safari/internal/reply"
	"safari/internal/textfile"
	"safari/internal/timing"
)

// MaxScriptBytes bounds the script of eval.
const MaxScriptBytes = 2 << 20

type evalInput struct {
	JS    *string `arg:"js,optional" help:"an expression or statements; the last one's value is the result"`
	Stdin bool    `flag:"stdin" help:"read the script from standard input"`
}

func (in *evalInput) Validate() error {
	if (in.JS != nil) == in.Stdin {
		return fault.New(fault.Usage, "give exactly one of JS and --stdin")
	}
	return nil
}

func evalActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "eval", Group: "guarded input", Kind: command.Guarded, Writes: true, Needs: command.ATab, Timeout: timing.Load, Verbatim: true,
			Stdin:   "the script, with --stdin",
			Summary: "Run JavaScript in the page, past every other guard", Example: `safari eval "document.links.length"`,
			Details: "Promises are awaited, and await works at the top level. The result is not redacted.",
		}, eval),
	}
}

func (in *evalInput) Load(c *engine.Call) error {
	if !in.Stdin {
		return nil
	}
	data, err := c.ReadStdin(MaxScriptBytes)
	if err != nil {
		return err
	}
	source, err := textfile.Decode(data, "the script")
	in.JS = &source
	return err
}

func eval(c *engine.Call, in *evalInput) (*reply.Reply, error) {
	value, err := c.Tab.Page.Evaluate(c.Ctx, *in.JS)
	if err != nil {
		return nil, err
	}
	return reply.New().Value(value), nil
}

// Acts leaves a script out of a recipe. Most only look at the page.
func (in *evalInput) Acts(string) []recorder.Act { return []recorder.Act{{Action: recorder.Skip}} }
