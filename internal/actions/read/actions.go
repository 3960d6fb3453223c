// Package read shows what is on a page, and waits for it.
package read

import (
	"slices"

	"safari/internal/command"
)

// Actions lists the package's actions.
func Actions() command.List {
	return slices.Concat(extractActions(), linkActions(), queryActions(), readActions(), snapshotActions(), waitActions())
}
