// Package actions joins the lists of its sub-packages, which never import one another.
package actions

import (
	"slices"

	"safari/internal/actions/batch"
	"safari/internal/actions/dialogs"
	"safari/internal/actions/files"
	"safari/internal/actions/forms"
	"safari/internal/actions/handoff"
	"safari/internal/actions/input"
	"safari/internal/actions/observe"
	"safari/internal/actions/pdf"
	"safari/internal/actions/read"
	"safari/internal/actions/rules"
	"safari/internal/actions/screenshot"
	"safari/internal/actions/sites"
	"safari/internal/actions/system"
	"safari/internal/actions/tabs"
	"safari/internal/command"
)

// All lists every action but those of the front end itself.
func All() command.List {
	return slices.Concat(
		tabs.Actions(),
		read.Actions(),
		input.Actions(),
		files.Actions(),
		forms.Actions(),
		observe.Actions(),
		dialogs.Actions(),
		rules.Actions(),
		handoff.Actions(),
		system.Actions(),
		screenshot.Actions(),
		pdf.Actions(),
		sites.Actions(),
		batch.Actions(),
	)
}
