package system

import (
	"cmp"

	manual "safari"
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/host"
	"safari/internal/reply"
	"safari/internal/skill"
	"safari/internal/timing"
)

type skillInput struct {
	Host  string `flag:"host" choices:"claude|codex|gemini" help:"the program that is to read it (claude)"`
	Dir   string `flag:"dir" help:"the skill's own folder, in place of the host's"`
	Model string `flag:"model" choices:"inherit|sonnet" help:"for Claude Code: inherit keeps the session's model and effort; the choice is remembered"`
	Force bool   `flag:"force" help:"replace files that were edited, keeping a copy of each"`
}

func (in *skillInput) Validate() error {
	if in.Host = cmp.Or(in.Host, string(host.Claude)); in.Model != "" && in.Host != string(host.Claude) {
		return fault.New(fault.Usage, "only Claude Code reads a skill's model").Then("leave out --model")
	}
	return nil
}

func skillActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "skill install", Group: "agents", Kind: command.Changes, Verbatim: true,
			Summary: "Install or update SKILL.md and its references for an agent", Example: "safari skill install --model inherit",
			Details: "Claude Code's is in ~/.claude/skills/safari, or under CLAUDE_CONFIG_DIR. Codex and Gemini CLI share ~/.agents/skills/safari.\n" +
				"An older copy is updated. If a file was edited, nothing is written without --force.",
		}, installSkill),
	}
}

func installSkill(c *engine.Call, in *skillInput) (*reply.Reply, error) {
	ctx, cancel := c.Within(timing.Target)
	defer cancel()
	reader := host.Get(host.ID(in.Host))
	outcome, err := skill.Install(ctx, manual.Files, skill.Options{
		Folder: cmp.Or(in.Dir, reader.Skill), Model: in.Model, NoModel: reader.ID != host.Claude, Force: in.Force,
	})
	if err != nil && len(outcome.Written)+len(outcome.Saved) == 0 {
		return nil, err
	}
	out := reply.New().Set("path", outcome.Folder).Set("written", len(outcome.Written))
	if len(outcome.Written) == 0 && err == nil {
		return out.Say("%s is up to date", outcome.Folder).Effect(fault.None), nil
	}
	out.Say("wrote %s in %s", reply.Counted(len(outcome.Written), "file"), outcome.Folder).Effect(fault.Done)
	if len(outcome.Saved) > 0 {
		out.Set("saved", outcome.Saved)
	}
	for _, path := range outcome.Saved {
		out.Say("the edited copy is now %s", path)
	}
	return out, err
}
