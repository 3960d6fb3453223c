package sites

import (
	"path/filepath"
	"slices"
	"strings"

	"safari/internal/article"
	"safari/internal/command"
	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
	"safari/internal/reply"
	"safari/internal/safepath"
)

type recipeInput struct {
	Name    string   `arg:"name" help:"a recipe of the site's profile"`
	Args    []string `arg:"args,optional" help:"its arguments, in order"`
	Each    *string  `flag:"each" help:"run once for each row of this CSV file, whose header names the parameters"`
	FromRow *int     `flag:"from-row" help:"with --each, start at this row; the first after the header is 1"`
	Force   bool     `flag:"force" help:"let the steps replace files that exist"`
	hostFlag
}

func (in *recipeInput) Validate() error {
	switch {
	case in.Each != nil && len(in.Args) > 0:
		return fault.New(fault.Usage, "with --each, the arguments come from the file").Then("give each parameter a column")
	case in.FromRow != nil && (in.Each == nil || *in.FromRow < 1):
		return fault.New(fault.Usage, "--from-row goes with --each, and counts from 1")
	}
	return nil
}

type runRecipeInput struct {
	recipeInput
	Step    bool   `flag:"step" help:"report each step as it goes (the default)"`
	Fast    bool   `flag:"fast" help:"report only the end; needs --approve"`
	Approve string `flag:"approve" help:"the approval that recipe show gave"`
}

func (in *runRecipeInput) Validate() error {
	if in.Step && in.Fast {
		return fault.New(fault.Usage, "give --step or --fast, not both")
	}
	return in.recipeInput.Validate()
}

type showRecipeInput struct{ recipeInput }

func (in *showRecipeInput) Needs() command.Need { return tabUnless(in.Host) }

func recipeActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "recipe show", Group: "memory", Needs: command.ASession, Verbatim: true,
			Summary: "Print what a recipe would do, and the approval for --fast", Example: "safari recipe show open-ticket T-1",
		}, showRecipe),
		engine.Define(command.Action{
			Name: "recipe run", Group: "memory", Kind: command.Guarded, Needs: command.ASession,
			Summary: "Run a recipe of the site's profile", Example: "safari recipe run open-ticket T-1",
			Details: "It stops at the first step that fails, at a page that has drifted, at a sign-in, and on any other host. " +
				"With --each, all rows are checked first, and a run that stops says which are done and where to go on.",
		}, runRecipe),
		engine.Define(command.Action{
			Name: "recipe record", Group: "memory", Kind: command.Changes, Needs: command.ATab, AnyTab: true,
			Summary: "Start noting this session's steps as a recipe, from the open page", Example: "safari recipe record new-issue",
			Details: "Each typed text and each path becomes a parameter, named after its field. Neither they nor a sign-in are stored.",
		}, recordRecipe),
		engine.Define(command.Action{
			Name: "recipe draft", Group: "memory", Kind: command.Changes, Needs: command.ASession, AnyTab: true, Verbatim: true,
			Summary: "End the recording, and print the site's profile with the new recipe, for `map save`", Example: "safari recipe draft > profile.md",
		}, draftRecipe),
	}
}

// job is a recipe with its arguments: those of the command line, or those of each row of a file.
type job struct {
	folder   memory.Folder
	app      site.App
	plans    []profile.Plan
	first    int // the position of the first plan to run
	approval string
}

func compileRecipe(c *engine.Call, in *recipeInput) (*job, error) {
	folder, app, err := siteMemory(c, in.Host)
	if err != nil {
		return nil, err
	}
	parsed, err := folder.Profile(app)
	if err != nil {
		return nil, err
	}
	j := &job{folder: folder, app: app}
	if in.Each != nil {
		return j, j.compileRows(c, parsed, in)
	}
	plan, err := parsed.Compile(in.Name, in.Args)
	j.plans, j.approval = []profile.Plan{plan}, plan.Approval
	if err == nil {
		err = checkSteps(plan, in.Force, map[string]bool{})
	}
	return j, err
}

// checkSteps refuses before anything is done what a step would refuse midway. written has the paths of earlier steps.
func checkSteps(plan profile.Plan, force bool, written map[string]bool) error {
	for _, step := range plan.Steps {
		if step.Action == profile.Select && step.Value != nil && *step.Value == "" {
			return fault.New(fault.Usage, "the option for %s is empty", step.Locator).Then("name an option")
		}
		if step.Action == profile.Upload && step.Value != nil && !safepath.IsFolder(*step.Value) {
			file, err := safepath.Open(*step.Value, false)
			if err != nil {
				return err
			}
			_ = file.Close()
		}
		if step.File == "" {
			continue
		}
		if _, err := download.To(step.File, force); err != nil {
			return err
		}
		// A Mac's disk ignores case.
		path, _ := filepath.Abs(strings.ToLower(step.File))
		if written[path] && !safepath.IsFolder(step.File) {
			return fault.New(fault.BadPath, "%s would be written twice", step.File).Then("give each file its own path")
		}
		written[path] = true
	}
	return nil
}

func showRecipe(c *engine.Call, in *showRecipeInput) (*reply.Reply, error) {
	j, err := compileRecipe(c, &in.recipeInput)
	if err != nil {
		return nil, err
	}
	plan := j.plans[j.first]
	submits := slices.ContainsFunc(plan.Steps, func(step profile.Step) bool { return step.Action == profile.Submit })
	// It is never cut: an approval is for every step.
	out := reply.New().Set("host", j.app.Host).Set("steps", plan.Steps).Set("submits", submits).Set("approval", j.approval)
	if count := len(j.plans) - j.first; in.Each != nil {
		out.Set("rows", count).Say("on %s, once for each of %s; row %d is:", j.app.Host, reply.Counted(count, "row"), j.first+1)
	} else {
		out.Say("on %s:", j.app.Host)
	}
	for i, step := range plan.Steps {
		out.Say("%d. %s", i+1, step)
	}
	return out.Say("approval: %s", j.approval), nil
}

func runRecipe(c *engine.Call, in *runRecipeInput) (*reply.Reply, error) {
	j, err := compileRecipe(c, &in.recipeInput)
	if err != nil {
		return nil, fault.From(err).With(fault.None)
	}
	if (in.Fast || in.Approve != "") && in.Approve != j.approval {
		return nil, fault.New(fault.Guarded, "there is no approval for this recipe with these arguments, as the profile now has it").
			Then("show the user the output of `safari recipe show`, and pass its approval with --approve")
	}
	steps := c.Sequence()
	steps.Patient = true
	run := &recipeRun{
		Call: c, steps: steps, app: j.app, origin: command.Origin(j.app.String()),
		force: in.Force, outcome: outcome{hasNext: in.Each != nil}, effect: fault.None,
	}
	if run.fingerprints, err = j.folder.Fingerprints(j.app.Host); err != nil {
		return nil, err
	}
	if in.Each != nil {
		return run.eachRow(j, in.Fast)
	}
	reports, err := run.follow(j.plans[0], !in.Fast)
	out := run.reply(reports)
	switch {
	case err != nil && run.effect != fault.None:
		return out, fault.From(err).Then("%s; what the recipe did so far is not undone", fault.From(err).Next)
	case err != nil:
		return out, err
	case run.rows != nil:
		return reply.List(out, "rows", run.rows, article.CSVRow), nil
	case run.value != nil:
		return out.Content("value", *run.value), nil
	}
	return out.Say("ok: %d steps", len(reports)), nil
}
