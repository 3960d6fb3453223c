package engine

import "fmt"

// eraseLine has a terminal go back to the start of its line, and erase it.
const eraseLine = "\r\x1b[K"

// Progress keeps one line up to date for a person at a terminal, and erases it
// when the call ends. Nothing redacts it, so it takes no text of a page's.
func (c *Call) Progress(format string, args ...any) {
	if !c.Interactive() {
		return
	}
	if !c.showsProgress {
		c.showsProgress = true
		c.Defer(func() { _, _ = fmt.Fprint(c.Stderr(), eraseLine) })
	}
	_, _ = fmt.Fprintf(c.Stderr(), eraseLine+format, args...)
}
