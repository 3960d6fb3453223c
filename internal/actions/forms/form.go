package forms

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/safepath"
	"safari/internal/textfile"
)

type discoverInput struct {
	Target page.Target `arg:"target,optional" help:"a form or other part of the page"`
}

type formFillInput struct {
	Spec string `arg:"spec,optional" help:"the spec itself"`
	File string `flag:"file" help:"read the spec from this file"`

	specs []page.FieldSpec
}

func formActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "form discover", Group: "forms", Needs: command.ATab, WholePage: true,
			Summary: "List the fields that can be filled, and those that cannot", Example: "safari form discover",
		}, discoverForm),
		engine.Define(command.Action{
			Name: "form fill", Group: "forms", Kind: command.Changes, Needs: command.ATab, Stdin: "the spec, unless an argument, --file or FORM_SPEC_JSON gives it",
			Summary: "Fill many fields in one call and read each back; never submits",
			Details: `The spec is [{"selector" or "label": ..., "value": ...}]. A value is text, a number, true, false, or a list for a multiple select.`,
			Example: `safari form fill '[{"label": "Email", "value": "ap@northwind.example"}]'`,
		}, fillForm),
	}
}

func fieldLine(f page.Field) string {
	const optionsShown = 20
	line := fmt.Sprintf("%s %q %s", reply.FirstWord(f.Type), f.Label, reply.OneLine(f.Selector))
	if f.Group != "" {
		line += fmt.Sprintf(" in %q", f.Group)
	}
	if f.Required {
		line += " [required]"
	}
	if state := stateText(f.Value, f.Checked); state != `""` {
		line += " = " + state
	}
	var labels []string
	for _, option := range f.Options[:min(len(f.Options), optionsShown)] {
		labels = append(labels, fmt.Sprintf("%q", option.Label))
	}
	if f.OptionCount > len(labels) {
		labels = append(labels, fmt.Sprintf("and %d more", f.OptionCount-len(labels)))
	}
	if labels != nil {
		line += " of " + strings.Join(labels, ", ")
	}
	return line
}

func stateText(value any, checked *bool) string {
	if checked != nil {
		value = *checked
	}
	return reply.JSON(value)
}

func discoverForm(c *engine.Call, in *discoverInput) (*reply.Reply, error) {
	got, err := c.Tab.Page.DiscoverForm(c.Ctx, in.Target)
	if err != nil {
		return nil, err
	}
	const excludedShown = 100
	out := reply.New().Set("excluded_count", len(got.Excluded))
	if c.Options.MaxBytes != 0 && len(got.Excluded) > excludedShown {
		out.Note("only the first %d of %d excluded fields are listed; --max-bytes 0 lists all", excludedShown, len(got.Excluded))
		got.Excluded = got.Excluded[:excludedShown]
	}
	for _, field := range got.Excluded {
		if field.Reason != "hidden" {
			out.Say("excluded, %s: %q %s", reply.OneLine(field.Reason), field.Label, reply.OneLine(field.Selector))
		}
	}
	if len(got.Fields) == 0 {
		out.Say("(no field can be filled)")
	}
	return reply.List(out.Set("excluded", got.Excluded), "fields", got.Fields, fieldLine), nil
}

func readFormSpec(c *engine.Call, given, path string) ([]byte, error) {
	if given != "" && path != "" {
		return nil, fault.New(fault.Usage, "give the spec or --file, not both")
	} else if given != "" {
		return textfile.ReadLimited(strings.NewReader(given), MaxSpecBytes, "the spec")
	}
	if path != "" {
		file, err := safepath.Open(path, false)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return textfile.ReadLimited(file, MaxSpecBytes, "the spec")
	}
	// A tool call's own text comes before a variable that its server inherited.
	_, isPiped := c.Stdin.(*os.File)
	if spec := os.Getenv("FORM_SPEC_JSON"); spec != "" && (isPiped || c.Stdin == nil) {
		return textfile.ReadLimited(strings.NewReader(spec), MaxSpecBytes, "FORM_SPEC_JSON")
	}
	return c.ReadStdin(MaxSpecBytes)
}

type filledField struct {
	Selector string       `json:"selector,omitempty"`
	Label    string       `json:"label,omitempty"`
	Matched  string       `json:"matched,omitempty"`
	OK       bool         `json:"ok"`
	Value    any          `json:"value,omitempty"`
	Checked  *bool        `json:"checked,omitempty"`
	Taken    bool         `json:"taken,omitempty"`
	Typed    bool         `json:"typed,omitempty"`
	Error    *fault.Error `json:"error,omitempty"`
}

func (f filledField) line() string {
	name := reply.OneLine(cmp.Or(f.Selector, f.Label))
	if f.Matched != "" {
		name += " (a part of " + reply.OneLine(f.Matched) + ")"
	}
	if f.Error != nil {
		return fmt.Sprintf("failed %s (%s): %s", name, f.Error.Code, f.Error.Message)
	}
	if f.Taken {
		return fmt.Sprintf("ok %s: the page took the text and shows it", name)
	}
	line := fmt.Sprintf("ok %s = %s", name, stateText(f.Value, f.Checked))
	if f.Typed {
		line += " (as text: its list has no such option)"
	}
	return line
}

func (in *formFillInput) Load(c *engine.Call) error {
	data, err := readFormSpec(c, in.Spec, in.File)
	if err == nil {
		in.specs, err = parseFormSpec(data)
	}
	return err
}

func fillForm(c *engine.Call, in *formFillInput) (*reply.Reply, error) {
	specs := in.specs
	var got page.Filled
	out, err := c.Tab.Change(page.FillForm(specs, &got, c.Tab.Page.Timeout))
	if len(got.Fields) != len(specs) {
		return out, cmp.Or(err, error(fault.New(fault.NotVerified, "the page did not account for every field").With(fault.Unknown)))
	}
	fields := make([]filledField, len(specs))
	failed, touched := 0, false
	for i, result := range got.Fields {
		fields[i] = filledField{specs[i].Selector, specs[i].Label, result.Matched, result.OK, result.Value, result.Checked, result.Taken, result.Typed, nil}
		if result.Checked != nil {
			fields[i].Value = *result.Checked
		}
		if !result.OK {
			failed++
			fields[i].Error = cmp.Or(result.Error, &page.Refusal{Code: fault.NotVerified}).Fault()
		}
		touched = touched || result.Touched
	}
	if failed > 0 && (err == nil || fault.Is(err, fault.Partial)) {
		effect := fault.None
		if touched {
			effect = fault.Done
		}
		err = fault.New(fault.Partial, "%d of %s failed", failed, reply.Counted(len(fields), "field")).With(effect)
		out.Say("partial: %d of %s failed", failed, reply.Counted(len(fields), "field"))
	}
	c.Options.MaxBytes = 0 // each value is capped, and no field's result may be lost
	return reply.List(out, "fields", fields, filledField.line), err
}
