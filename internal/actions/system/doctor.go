package system

import (
	"fmt"

	"safari/internal/approval"
	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/reply"
)

func doctorActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "doctor", Group: "Mac", Needs: command.ABrowser,
			Summary: "Check the browser and each permission", Example: "safari doctor",
		}, doctor),
		engine.Define(command.Action{
			Name: "selftest", Group: "Mac", Kind: command.Changes, Needs: command.ABrowser,
			Summary: "Check our assumptions about Safari on this Mac", Example: "safari selftest",
			Details: "It opens and closes tabs of its own on local pages. The report holds no personal data.",
		}, selfTest),
		engine.Define(command.Action{
			Name: "windows", Group: "Mac", Needs: command.ASession,
			Summary: "List Safari's windows, front first, by CoreGraphics id", Example: "safari windows",
			Details: "These ids are not AppleScript's. Titles need Screen Recording.",
		}, listWindows),
	}
}

func checkLine(check browser.Check) string {
	line := fmt.Sprintf("%-7s %s: %s", check.Status, check.ID, check.Seen)
	if check.Status != browser.Passed && check.Next != "" {
		line += "\n        next: " + check.Next
	}
	return line
}

func doctor(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	checks := c.Browser.Doctor()
	out := reply.List(reply.New().Set("browser", c.Options.Browser), "checks", checks, checkLine)
	describeProtection(c, out)
	for _, check := range checks {
		if check.Blocks != "" {
			return out, fault.New(check.Blocks, "page actions cannot work: %s", check.Seen).Then("%s", check.Next)
		}
	}
	return out, nil
}

// describeProtection says what stands between an agent and a write.
func describeProtection(c *engine.Call, out *reply.Reply) {
	if all, err := c.Judge.Rules(); err != nil {
		c.Warn("%v", err)
	} else {
		level := all.ForHost("").Level
		out.Set("default", level).Say("a site with no rule of its own is under %s; `safari rules` lists the rest", level)
	}
	for _, rule := range approval.For(c.Actions(), nil, nil).BroadRules() {
		c.Warn("the rule %s in %s lets Claude Code run guarded actions unasked; ask the user to run `safari setup`, which allows the ordinary ones by name",
			rule, approval.SettingsPath())
	}
}

func selfTest(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	checks, err := c.Browser.SelfTest()
	if fault.Is(err, fault.Unsupported) && checks == nil {
		return nil, err
	}
	failed := 0
	for _, check := range checks {
		if check.Status == browser.Failed {
			failed++
		}
	}
	if err == nil && failed > 0 {
		err = fault.New(fault.Assertion, "%d of %s failed", failed, reply.Counted(len(checks), "check")).Then("paste this report into a bug report")
	}
	return reply.List(reply.New().Set("version", config.Version()).Say("safari %s", config.Version()), "checks", checks, checkLine), err
}

func listWindows(c *engine.Call, _ *command.NoInput) (*reply.Reply, error) {
	windows, err := c.Browser.ShownWindows()
	if err != nil {
		return nil, err
	}
	out := reply.New()
	if len(windows) == 0 {
		out.Say("no window is on the screen")
	}
	return reply.List(out, "windows", windows, func(w browser.Window) string {
		return fmt.Sprintf("%d %gx%g at %g,%g %q", w.ID, w.Width, w.Height, w.X, w.Y, w.Title)
	}), nil
}
