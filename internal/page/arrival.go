package page

import "safari/assets"

// Nothing lets us run before a page's own scripts, and a library that saves
// requestAnimationFrame as it loads never gets a frame in a hidden tab. So while
// a hidden tab of ours loads, we ask without a real pause, and the first script
// to reach the new document wakes it. That beats most scripts that must be fetched.
func (p *Page) mustRace() bool { return p.config.Ours && !p.shown }

// Greeting is the statements that wake a hidden document.
func Greeting() string { return "(" + assets.Waker() + ")(true);" }

// greeter is an adapter that runs the greeting itself, sooner than any script of ours could.
type greeter interface{ GreetsArrivals() }

// firstScript is for a hidden document that lacks the runtime.
func (p *Page) firstScript() string {
	var script string
	if *p.config.Document == "" {
		// Installing the runtime in a new tab's empty page would make us late for the real one.
		// WebKitGTK's page for a failed load has the same address, and text.
		script = `if(location.href==="about:blank"&&!document.body?.textContent)return"";`
	}
	if _, greets := p.config.Browser.(greeter); !greets {
		script += Greeting()
	}
	return script
}
