package safari

import (
	"context"
	"errors"
	"slices"
	"strings"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// dialog is a page's alert, confirm or prompt in the Accessibility tree: a group
// with the role or subrole AXDialog (PsychQuant/safari-browser, DialogTreeScanner.swift).
type dialog struct {
	window  *axWindow
	node    axNode
	text    string
	field   *axNode
	buttons []button
}

type button struct {
	node  axNode
	title string
}

func (a *adapter) Dialog(ctx context.Context, tab *browser.Tab) (state browser.Dialog, err error) {
	err = a.withDialog(ctx, tab, func(_ *handle, open *dialog) error {
		if open != nil {
			state = browser.Dialog{Open: true, Text: open.text}
		}
		return nil
	})
	return state, err
}

func (a *adapter) Answer(ctx context.Context, tab *browser.Tab, answer browser.Answer) error {
	return a.withDialog(ctx, tab, func(h *handle, open *dialog) error {
		if open == nil {
			return fault.New(fault.NotFound, "no dialog is open in the session's tab").Then("go on with the page").With(fault.None)
		}
		chosen, err := open.choose(ctx, answer.Accept)
		if err != nil {
			return err
		}
		if answer.Accept && answer.Text != nil {
			if err := a.enter(ctx, h, open, *answer.Text); err != nil {
				return err
			}
		}
		sent := now()
		if err := a.operate(ctx, h, open, "axPress", chosen.node, args{"title": chosen.title}); err != nil {
			return err
		}
		h.noteLoadCall(sent) // the script that was waiting may now start a load
		h.Blocked = false
		return a.checkAnswered(ctx, h, open)
	})
}

// withDialog runs work on our tab's dialog, or on nil when it has none.
func (a *adapter) withDialog(ctx context.Context, tab *browser.Tab, work func(*handle, *dialog) error) error {
	return holding(tab, func(h *handle) error {
		silence, err := a.silence(ctx, h)
		if err != nil {
			return err
		}
		if silence == nil {
			return work(h, nil)
		}
		if err := a.needAccessibility(); err != nil {
			return err
		}
		return a.whileSelected(ctx, h, func() error {
			// The lock may have been long in coming.
			if all, err := a.list(ctx, columns{}); err != nil {
				return a.explain(err)
			} else if !h.matchesPlaceAndURL(all) {
				return a.keptChanging()
			}
			var open *dialog
			_, err := eventually(ctx, timing.SafariChange/2, func() (found bool, err error) {
				open, err = a.readDialog(ctx, h)
				return open != nil, err
			})
			if err != nil {
				return a.explain(err)
			}
			if open == nil {
				if silence, err = a.silence(ctx, h); err != nil {
					return err
				} else if fault.Is(silence, fault.DialogOpen) {
					return fault.New(fault.Unsupported, "the tab does not answer script, yet %s shows no dialog to Accessibility: the page is busy, or this version hides its dialogs", a.name).
						Then("wait, or ask the user to look at the tab and answer any dialog; if its script never ends, run `safari tab close`").With(fault.None)
				}
			}
			return work(h, open)
		})
	})
}

// silence says why our tab runs no script, or is nil. It sends nothing that
// could wait behind a dialog and then change the page.
func (a *adapter) silence(ctx context.Context, h *handle) (silence, err error) {
	_, err = a.search(ctx, h)
	switch {
	case fault.Is(err, fault.DialogOpen, fault.Hidden):
		return err, nil
	case err == nil, errors.Is(err, errChanging), fault.Is(err, fault.Unsupported):
		return nil, nil
	}
	return nil, a.explain(err)
}

// readDialog reads the selected tab's dialog, or gives nil.
func (a *adapter) readDialog(ctx context.Context, h *handle) (*dialog, error) {
	window, err := a.axWindow(ctx, h.Window)
	if err != nil {
		return nil, err
	}
	found, err := window.find(ctx, window.root, func(node axNode) bool {
		return node.role == "AXDialog" || node.subrole == "AXDialog" || node.role == "AXSheet"
	})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	if len(found) > 1 || found[0].role == "AXSheet" {
		return nil, fault.New(fault.Unsupported, "the window shows a sheet, such as a file picker, or several dialogs; they may not be our tab's").
			Then("ask the user to answer it").With(fault.None)
	}
	open := &dialog{window: window, node: found[0]}
	parts, err := window.find(ctx, open.node, func(node axNode) bool {
		return slices.Contains([]string{"AXStaticText", "AXTextArea", "AXTextField", "AXButton"}, node.role)
	})
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, part := range parts {
		var text string
		editable := part.role == "AXTextField"
		if part.role == "AXTextArea" { // what the user has typed is not the dialog's text
			if err := window.read(ctx, "axEditable", part, nil, &editable); err != nil {
				return nil, err
			}
		}
		switch {
		case editable:
			open.field = &part
		case part.role == "AXButton":
			err = window.read(ctx, "axTitle", part, nil, &text)
			open.buttons = append(open.buttons, button{part, text})
		default:
			err = window.read(ctx, "axValue", part, nil, &text)
			lines = append(lines, text)
		}
		if err != nil {
			return nil, err
		}
	}
	open.text = strings.TrimSpace(strings.Join(lines, "\n"))
	// What was read is ours only if our tab is still the selected one.
	return open, a.checkSelected(ctx, h)
}

// choose picks a button. Titles are localised and the order is unconfirmed, so
// it asks the dialog which is which, and otherwise wants both signs to agree.
func (d *dialog) choose(ctx context.Context, accept bool) (button, error) {
	if len(d.buttons) == 1 {
		return d.buttons[0], nil
	}
	if len(d.buttons) == 2 && d.buttons[0].title != d.buttons[1].title {
		var accepts, cancels string
		if err := d.window.read(ctx, "axNamedButton", d.node, args{"attribute": "AXDefaultButton"}, &accepts); err != nil {
			return button{}, err
		}
		if err := d.window.read(ctx, "axNamedButton", d.node, args{"attribute": "AXCancelButton"}, &cancels); err != nil {
			return button{}, err
		}
		if index := acceptingButton(d.buttons[0].title, d.buttons[1].title, accepts, cancels); index >= 0 {
			if !accept {
				index = 1 - index
			}
			return d.buttons[index], nil
		}
	}
	return button{}, fault.New(fault.Ambiguous, "the dialog has %d buttons and does not say which one accepts", len(d.buttons)).
		Then("ask the user to answer it").With(fault.None)
}

// acceptingButton is 0 or 1, or -1 when there is no telling.
func acceptingButton(first, last, accepts, cancels string) int {
	switch {
	case accepts == "" && cancels == "" && last == "OK":
		return 1
	case accepts == cancels:
		return -1
	case (accepts == last || accepts == "") && (cancels == first || cancels == ""):
		return 1
	case (accepts == first || accepts == "") && (cancels == last || cancels == ""):
		return 0
	}
	return -1
}

func (a *adapter) enter(ctx context.Context, h *handle, open *dialog, text string) error {
	if open.field == nil {
		return fault.New(fault.Usage, "this dialog takes no text").Then("run `safari dialog accept` without it").With(fault.None)
	}
	if err := a.operate(ctx, h, open, "axEnter", *open.field, args{"text": text}); err != nil {
		return err
	}
	var entered string
	if err := open.window.read(ctx, "axValue", *open.field, nil, &entered); err != nil {
		return err
	}
	if entered != text {
		return fault.New(fault.NotVerified, "the dialog's field did not take the text, so the dialog was left open").
			Then("ask the user to answer it").With(fault.None)
	}
	return nil
}

// operate changes an element, if in the same request it is still under our tab.
func (a *adapter) operate(ctx context.Context, h *handle, open *dialog, op string, node axNode, more args) error {
	var done bool
	if err := a.call(ctx, op, h.with(open.window.address(node, more)), &done); err != nil {
		return a.explainSystem(err, a.explainChange)
	}
	if !done {
		return a.keptChanging()
	}
	return nil
}

func (a *adapter) checkAnswered(ctx context.Context, h *handle, answered *dialog) error {
	gone, err := eventually(ctx, timing.SafariChange, func() (bool, error) {
		open, err := a.readDialog(ctx, h)
		if fault.Is(err, fault.Stale) { // the tree changed under the walk, or the page closed itself
			return true, nil
		}
		return open == nil || open.text != answered.text, err
	})
	switch {
	case err != nil:
		return a.describe(err).With(fault.Unknown)
	case !gone:
		return fault.New(fault.NotVerified, "the button was pressed, and the tab still shows a dialog with the same text").
			Then("run `safari dialog status`; the page may have asked again").With(fault.Unknown)
	}
	return nil
}
