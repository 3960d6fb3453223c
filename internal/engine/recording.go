package engine

import (
	"context"
	"slices"

	"safari/internal/command"
	"safari/internal/memory"
	"safari/internal/memory/recorder"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/timing"
)

// takeNote looks at the elements of an action that belongs in the session's recording, before it changes them.
func (c *Call) takeNote() {
	if c.Session == nil || !c.Session.Recording {
		return
	}
	if c.parent != nil {
		if _, isWhole := c.parent.Input.(recorder.Input); isWhole {
			return
		}
	}
	var acts []recorder.Act
	if input, ok := c.Input.(recorder.Input); ok {
		acts = input.Acts(c.Action.Name)
	} else if c.Action.ChangesPage() && c.Action.Needs == command.ATab && slices.Contains([]string{"act", "guarded input", "dialogs"}, c.Action.Group) {
		acts = []recorder.Act{{}}
	}
	if len(acts) > 0 {
		var shown *page.Page
		if c.Tab != nil {
			shown = c.Tab.Page
			// Where a step leads, and what it sends, is how a run will know that it worked.
			shown.CommitWait, shown.Patient = timing.Load, true
		}
		c.note = recorder.Take(c.Ctx, c.Action.Name, acts, shown)
	}
}

// addNote puts the finished action in the recording.
func (c *Call) addNote(result *reply.Result) {
	if c.note == nil {
		return
	}
	var warnings []string
	folder, err := c.Memory()
	if err == nil {
		_, err = folder.UpdateRecording(context.WithoutCancel(c.Ctx), c.Options.Session, c.Options.Browser, func(recording *memory.Recording) {
			warnings = c.note.Add(recording, result)
		})
	}
	if err != nil {
		warnings = []string{"this step was not recorded: " + err.Error()}
	}
	for _, warning := range warnings {
		result.Warn(c.redact(warning))
	}
}
