package sites

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory/profile"
	"safari/internal/reply"
	"safari/internal/sheet"
)

// compileRows makes a plan of each row of the file, so that a mistake in any stops all.
func (j *job) compileRows(c *engine.Call, parsed *profile.Profile, in *recipeInput) error {
	recipe, err := parsed.Recipe(in.Name)
	if err != nil {
		return err
	}
	if len(recipe.Params) == 0 {
		return fault.New(fault.Usage, "%s has no parameters for the rows to fill", recipe.Signature()).Then("run it without --each")
	}
	rows, ignored, err := sheet.Read(*in.Each, recipe.Params, profile.ParamName)
	if err != nil {
		return err
	}
	if len(ignored) > 0 {
		c.Warn("%s has no parameter for these columns, which are ignored: %s", recipe.Signature(), strings.Join(ignored, ", "))
	}
	if in.FromRow != nil {
		if j.first = *in.FromRow - 1; j.first >= len(rows) {
			return fault.New(fault.Usage, "the file has only %s", reply.Counted(len(rows), "row")).Then("give a smaller --from-row")
		}
	}
	// The approval is for the whole file, so that it holds when a run goes on.
	sum, written := sha256.New(), map[string]bool{}
	for i, row := range rows {
		plan, err := parsed.Compile(in.Name, row.Cells)
		if err == nil && i >= j.first {
			err = checkSteps(plan, in.Force, written)
		}
		if err != nil && i >= j.first {
			failure := fault.From(err)
			return fault.New(failure.Code, "row %d, on line %d of the file: %s", i+1, row.Line, failure.Message).Then("no row was run; %s", failure.Next)
		}
		j.plans = append(j.plans, plan)
		fmt.Fprintln(sum, plan.Approval)
	}
	j.approval = fmt.Sprintf("%x", sum.Sum(nil)[:12])
	return nil
}

type rowValue struct {
	Row   int    `json:"row"`
	Value string `json:"value"`
}

func (r *recipeRun) eachRow(j *job, quiet bool) (*reply.Reply, error) {
	values := []rowValue{}
	summary := func(reports []stepReport, done int) *reply.Reply {
		r.extracted = nil
		out := r.reply(reports).Set("rows", len(j.plans)-j.first).Set("done", done)
		return reply.List(out, "values", values, func(got rowValue) string { return fmt.Sprintf("row %d: %s", got.Row, reply.OneLine(got.Value)) })
	}
	var reports []stepReport
	for i := j.first; i < len(j.plans); i++ {
		var err error
		if reports, err = r.follow(j.plans[i], false); err == nil {
			err = r.settle(j.plans[i])
		}
		if err != nil {
			return summary(reports, i-j.first).Set("failed_row", i+1).Set("may_have_been_sent", r.mayHaveSent), r.stoppedAt(j, i+1, fault.From(err))
		}
		if r.value != nil {
			values = append(values, rowValue{i + 1, *r.value})
		}
		// Should the command be killed, this is all that says how far it came.
		if !quiet {
			_, _ = fmt.Fprintf(r.Stderr(), "row %d of %d: ok\n", i+1, len(j.plans))
		}
	}
	done := len(j.plans) - j.first
	return summary(reports, done).Say("ok: %s done", reply.Counted(done, "row")), nil
}

// settle gives a page that has sent nothing yet the time to, as one that saves after a pause needs.
func (r *recipeRun) settle(plan profile.Plan) error {
	last := plan.Steps[len(plan.Steps)-1]
	if len(r.writes) > 0 || last.File != "" || slices.Contains([]string{profile.Return, profile.Extract, profile.Wait, profile.WaitURL, profile.WaitText}, last.Action) {
		return nil
	}
	if _, err := r.send("", []string{"wait", "--idle", "--timeout=5s"}); err != nil && !fault.Is(err, fault.Timeout) {
		return err
	}
	return r.checkAnswers()
}

// stoppedAt says which rows are done, and where to go on so that none is sent twice.
func (r *recipeRun) stoppedAt(j *job, row int, failure *fault.Error) error {
	done := fmt.Sprintf("rows %d to %d are done", j.first+1, row-1)
	switch row - 1 - j.first {
	case 0:
		done = "no row is done"
	case 1:
		done = fmt.Sprintf("row %d is done", row-1)
	}
	state, next := "was not sent", fmt.Sprintf("then go on with --from-row %d", row)
	if r.mayHaveSent {
		state, next = "may have been sent", fmt.Sprintf("look on the site whether row %d is there, and repeat it only if not", row)
		if row < len(j.plans) {
			next += fmt.Sprintf("; the rest go on with --from-row %d", row+1)
		}
	}
	code := fault.Partial
	if failure.Code == fault.AuthWall && row == j.first+1 {
		code = fault.AuthWall
	}
	return fault.New(code, "%s; row %d of %d failed with %s, and %s: %s", done, row, len(j.plans), failure.Code, state, failure.Message).
		Then("%s; %s", failure.Next, next)
}
