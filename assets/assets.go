// Package assets holds the scripts that run inside pages. They are the same
// in every browser, and keep to Safari's rules everywhere. The sources are the
// modules in src; the bundle is committed, so that a build needs nothing but Go.
package assets

import (
	_ "embed"
	"strings"
)

//go:generate go run ./bundler

// bundle is a comment line that ends in the version, and then the scripts, each under a heading.
//
//go:embed bundle.js
var bundle string

func script(name string) string {
	_, rest, _ := strings.Cut(bundle, "\n//# "+name+"\n")
	source, _, _ := strings.Cut(rest, "\n//# ")
	return source
}

// Installer returns the source of a function that installs the page runtime,
// given the name of its global and a name for the document.
func Installer() string { return script("installer") }

// Changes returns the source of a function that gives the runtime the everyday
// operations that change a page. It is part 1 for the runtime's extend.
func Changes() string { return script("changes") }

// Extension returns the source of a function that gives the runtime its less
// common operations. It is part 2 for the runtime's extend.
func Extension() string { return script("extension") }

// Waker returns the source of a function that gives a hidden page what wakes it,
// and with the argument true also wakes it. It is small enough to arrive before
// a page's own scripts.
func Waker() string { return script("waker") }

// Version changes with any of the scripts.
func Version() string {
	header, _, _ := strings.Cut(bundle, "\n")
	return strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:])
}
