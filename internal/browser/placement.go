package browser

import "context"

// Placement says which window a tab is in. The zero value asks for the front one.
type Placement struct {
	OwnWindow bool   // a window that we made, behind the user's
	Profile   string // the browser profile, as its windows' titles name it
	Beside    *Tab   // a tab whose window, and so whose logins, the new one shares
	Width     int    // of a window of our own, in points; if 0, UsualWidth or more
}

// Placer is a browser whose windows are the user's, and whose tabs outlive us.
type Placer interface {
	// OpenIn is Open in a chosen window; a profile with no window is
	// fault.NotFound. It first gives record the tab that it is about to make, so
	// that the caller can find that tab even if this process is killed.
	OpenIn(ctx context.Context, url string, where Placement, record func(Tab) error) (Tab, error)
	// PlacementOf says where OpenIn put the tab. It asks the browser nothing.
	PlacementOf(tab Tab) Placement
}
