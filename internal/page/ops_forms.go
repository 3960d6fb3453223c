package page

import (
	"context"
	"encoding/json"
	"time"

	"safari/internal/timing"
)

// Field is a control that can be filled.
type Field struct {
	Selector  string `json:"selector"`
	Label     string `json:"label"`
	Type      string `json:"type"`
	Group     string `json:"group,omitempty"`
	Required  bool   `json:"required"`
	Value     any    `json:"value"`
	Truncated bool   `json:"truncated,omitempty"` // the value is only the start of the text
	Checked   *bool  `json:"checked,omitempty"`
	Options   []struct {
		Value    string `json:"value"`
		Label    string `json:"label"`
		Disabled bool   `json:"disabled,omitempty"`
	} `json:"options,omitempty"`
	OptionCount int `json:"option_count,omitempty"`
}

// Form is what a page or a part of it has to fill.
type Form struct {
	Fields   []Field
	Excluded []struct {
		Selector string `json:"selector"`
		Label    string `json:"label"`
		Reason   string `json:"reason"`
	}
}

// DiscoverForm lists the fields in the target, or in the page.
func (p *Page) DiscoverForm(ctx context.Context, target Target) (got Form, err error) {
	err = p.read(ctx, Request{Op: "form.discover", Args: Args{"target": target}}, &got)
	return got, err
}

// FieldSpec is one field to fill.
type FieldSpec struct {
	Selector string `json:"selector,omitempty"`
	Label    string `json:"label,omitempty"`
	Value    any    `json:"value"` // a string, a bool or strings
	Target   Target `json:"target"`
	// Checked holds unless Value differs from the control's own.
	Checked *bool `json:"checked,omitempty"`
	// Discovered marks a field as DiscoverForm lists one, which is left alone unless it was edited.
	Discovered bool `json:"discovered,omitempty"`
}

// Filled has a result for each field of FillForm, in order.
type Filled struct {
	Fields []struct {
		OK, Touched, Taken, Typed bool
		Matched                   string
		Value                     any
		Checked                   *bool
		Error                     *Refusal
	}
}

// FillForm fills many fields, and reads each back. Each may use up the timeout.
func FillForm(fields []FieldSpec, filled *Filled, timeout time.Duration) Change {
	form, _ := json.Marshal(fields) // plain data
	return Change{request: Request{Op: "form.fill", Form: form, purpose: Composing}, out: filled}.Lasting(time.Duration(len(fields)) * (timing.FormField + timeout))
}

// Submit submits the form of the target.
func Submit(target Target) Change {
	return Change{request: Request{Op: "submit", Args: Args{"target": target}}}
}
