package page

import (
	"context"
	"strconv"
	"strings"

	"safari/assets"
	"safari/internal/browser"
)

// How a document says which of our scripts it lacks.
const (
	notInstalled = "!install"
	noWaker      = "!wake"
	notExtended  = "!extend " // and how many parts it has
)

// The parts of the bundle, which a document takes in this order.
const (
	installerPart = iota
	changesPart
	extensionPart
)

// evaluate calls the runtime, and sends the other scripts that it asks for.
func (p *Page) evaluate(ctx context.Context, id string, request Request, install bool) (string, error) {
	reply, err := p.callRuntime(ctx, id, request, install)
	if err == nil && reply == noWaker {
		request.wakes = true
		reply, err = p.callRuntime(ctx, id, request, false)
	}
	if count, asks := strings.CutPrefix(reply, notExtended); asks && err == nil {
		*p.config.Parts, _ = strconv.Atoi(count)
		request.wakes, request.extends = false, true
		reply, err = p.callRuntime(ctx, id, request, false)
	}
	return reply, err
}

// function is the source of a call to the runtime, after the scripts that it brings.
// It declares no variable, so the user's code sees only the page's names.
func (p *Page) function(request Request, install bool) string {
	key := browser.Literal("__safariAgent_" + assets.Version())
	runtime := "window[" + key + "]"
	var first string
	switch {
	case install:
		first, *p.config.Parts = "("+assets.Installer()+")("+key+","+browser.Literal(*p.config.Document)+");", installerPart+1
	case request.wakes:
		first = "(" + assets.Waker() + ")(false);"
	case request.arriving:
		first = "if(document.hidden&&!" + runtime + "){" + p.firstScript() + "}"
	}
	bring := func(part int, source func() string) {
		if *p.config.Parts <= part {
			first += runtime + "?.extend(" + strconv.Itoa(part) + "," + source() + ");"
			*p.config.Parts = part + 1
		}
	}
	// A change does not wait to be asked, which in Safari would cost an Apple event.
	if request.once || request.extends {
		bring(changesPart, assets.Changes)
	}
	if request.extends {
		bring(extensionPart, assets.Extension)
	}
	return "function(){" + first + "return " + runtime + "?" + runtime + ".call(arguments," + request.Code + "):" + browser.Literal(notInstalled) + "}"
}
