package engine

import "fmt"

// eraseRest has a terminal erase its line from the cursor on.
const eraseRest = "\x1b[K"

// Progress keeps one line up to date for a person at a terminal, and erases it
// when the call ends. Nothing redacts it, so it takes no text of a page's.
func (c *Call) Progress(format string, args ...any) {
	if !c.Interactive() {
		return
	}
	if !c.showsProgress {
		c.showsProgress = true
		c.Defer(func() { _, _ = fmt.Fprint(c.Stderr(), "\r"+eraseRest) })
	}
	_, _ = fmt.Fprintf(c.Stderr(), "\r"+format+eraseRest, args...)
}
