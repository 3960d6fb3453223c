package sites

import (
	"slices"
	"time"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory/profile"
	"safari/internal/memory/recorder"
	"safari/internal/memory/site"
	"safari/internal/reply"
)

type recordRecipeInput struct {
	Name string `arg:"name" help:"the new recipe's name"`
}

func (in *recordRecipeInput) Validate() (err error) {
	in.Name, err = profile.CheckRecipeName(in.Name)
	return err
}

func recordRecipe(c *engine.Call, in *recordRecipeInput) (*reply.Reply, error) {
	folder, app, err := siteMemory(c, site.App{})
	if err != nil {
		return nil, err
	}
	recording, ok := recorder.Start(in.Name, c.Tab.Page.URL)
	if !ok {
		return nil, fault.New(fault.Sensitive, "the page's address holds what looks like a secret, so a recipe cannot start there").
			Then("start from a page that leads to this one")
	}
	if err := folder.StartRecording(c.Ctx, c.Options.Session, c.Options.Browser, recording); err != nil {
		return nil, err
	}
	if c.Session.Recording {
		c.Warn("the recording that was under way is discarded")
	}
	c.Session.Recording = true
	return reply.New().Set("name", in.Name).Set("host", app.Host).
		Say("recording %s from %s; do the job once, then run `safari recipe draft`", in.Name, recording.Steps[0].Subject), nil
}

func draftRecipe(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	folder, err := c.Memory()
	if err != nil {
		return nil, err
	}
	c.Session.Recording = false
	recording, err := folder.EndRecording(c.Ctx, c.Options.Session, c.Options.Browser)
	if err == nil {
		_, _, err = siteMemory(c, recording.App)
	}
	if err != nil {
		return nil, err
	}
	old, err := folder.ReadProfile(recording.App)
	if err != nil && !fault.Is(err, fault.NoProfile) {
		return nil, err
	}
	text, replaced, err := profile.WithRecipe(old, recording.App.Host, recording.Name, recording.Steps, time.Now())
	if err != nil {
		return nil, err
	}
	if replaced {
		c.Warn("this replaces the recipe %s that the profile has", recording.Name)
	}
	if slices.ContainsFunc(recording.Steps, func(step profile.Recorded) bool { return step.Action == profile.Todo }) {
		c.Warn("the recipe has a todo for each step that could not be recorded, and does not run until they are replaced or deleted")
	}
	c.Options.MaxBytes = 0 // saving a part of a profile would lose the rest
	name := folder.ProfileName(recording.App)
	return reply.New().Set("host", recording.App.Host).Set("save_as", name).Set("params", append([]string{}, profile.Params(recording.Steps)...)).
		Content("text", text).Note("next: read it, then with the user's consent run `safari map save %s` with it on standard input", name), nil
}
