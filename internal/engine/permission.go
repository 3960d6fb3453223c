package engine

import (
	"safari/internal/browser"
	"safari/internal/timing"
)

// AskPermission opens the place where a person mends the doctor's check with that id.
func (b *Browser) AskPermission(checkID string) error {
	asker, err := capability[browser.PermissionAsker](b, "permissions to ask for")
	if err != nil {
		return err
	}
	ctx, cancel := b.call.Within(timing.Prompt)
	defer cancel()
	return asker.AskPermission(ctx, checkID)
}
