package pdftext

import (
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

const (
	// passwordFlag is bit 14 of a text field's flags (ISO 32000-1, table 228).
	passwordFlag = 1 << 13
	// entryHeight is the size at which entries are laid out, in points. A letter is half as wide.
	entryHeight = 12
)

// form reads what has been filled in. That lies in annotations, and is no part of a page's text.
type form struct {
	parser pdfium.Pdfium
	handle references.FPDF_FORMHANDLE
}

// openForm needs callbacks for a screen and a clock, which reading never uses.
func openForm(parser pdfium.Pdfium, document references.FPDF_DOCUMENT) (form, error) {
	opened, err := parser.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{Document: document, FormFillInfo: structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return 0 },
		FFI_ExecuteNamedAction: func(string) {},
	}})
	if err != nil {
		return form{}, err
	}
	return form{parser, opened.FormHandle}, nil
}

func (f form) close() {
	_, _ = f.parser.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: f.handle})
}

// entriesOn returns the values of a page's fields, and the text typed onto it, for a page whose text has those turns.
func (f form) entriesOn(page requests.Page, turns int) ([]phrase, error) {
	annotations, err := f.parser.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil || annotations.Count == 0 {
		return nil, err
	}
	// This finds the fields that the document's own list has lost, as happens when pages are merged.
	if _, err := f.parser.FORM_OnAfterLoadPage(&requests.FORM_OnAfterLoadPage{Page: page, FormHandle: f.handle}); err != nil {
		return nil, err
	}
	defer func() {
		_, _ = f.parser.FORM_OnBeforeClosePage(&requests.FORM_OnBeforeClosePage{Page: page, FormHandle: f.handle})
	}()
	var entries []phrase
	for index := range annotations.Count {
		got, err := f.parser.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: index})
		if err != nil {
			continue // a list may have empty places
		}
		lines, err := f.linesOf(got.Annotation, turns)
		_, _ = f.parser.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation})
		if err != nil {
			return nil, err
		}
		entries = append(entries, lines...)
	}
	return entries, nil
}

func (f form) linesOf(annotation references.FPDF_ANNOTATION, turns int) ([]phrase, error) {
	text, err := f.textOf(annotation)
	if text = strings.TrimSpace(text); text == "" || err != nil {
		return nil, err
	}
	box, err := f.parser.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: annotation})
	if err != nil {
		return nil, err
	}
	left, right, bottom, top := upright(box.Rect, turns)
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\r' || r == '\n' })
	step := min(top-bottom, 2*entryHeight)
	if len(lines) > 1 {
		step = entryHeight
	}
	var phrases []phrase
	for i, line := range lines {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			end := min(right, left+float64(utf8.RuneCountInString(line))*entryHeight/2)
			phrases = append(phrases, phrase{text: line, turns: turns, left: left, right: end, middle: top - (float64(i)+0.5)*step, height: entryHeight})
		}
	}
	return phrases, nil
}

func (f form) textOf(annotation references.FPDF_ANNOTATION) (string, error) {
	flags, err := f.parser.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: annotation})
	if err != nil || flags.Flags&(enums.FPDF_ANNOT_FLAG_HIDDEN|enums.FPDF_ANNOT_FLAG_NOVIEW) != 0 {
		return "", err
	}
	kind, err := f.parser.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annotation})
	switch {
	case err != nil:
		return "", err
	case kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		return f.valueOf(annotation)
	case kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_FREETEXT:
		return "", nil
	}
	contents, err := f.parser.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: "Contents"})
	if err != nil {
		return "", err
	}
	return contents.Value, nil
}

func (f form) valueOf(field references.FPDF_ANNOTATION) (string, error) {
	kind, err := f.parser.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: f.handle, Annotation: field})
	if err != nil {
		return "", nil // it belongs to no field
	}
	switch kind.FormFieldType {
	case enums.FPDF_FORMFIELD_TYPE_CHECKBOX, enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		state, err := f.parser.FPDFAnnot_IsChecked(&requests.FPDFAnnot_IsChecked{FormHandle: f.handle, Annotation: field})
		if err == nil && state.IsChecked {
			return "[x]", nil
		}
		return "[ ]", err
	case enums.FPDF_FORMFIELD_TYPE_COMBOBOX, enums.FPDF_FORMFIELD_TYPE_LISTBOX:
		if chosen := f.chosenIn(field); len(chosen) > 0 {
			return strings.Join(chosen, ", "), nil
		}
	case enums.FPDF_FORMFIELD_TYPE_TEXTFIELD:
		flags, err := f.parser.FPDFAnnot_GetFormFieldFlags(&requests.FPDFAnnot_GetFormFieldFlags{FormHandle: f.handle, Annotation: field})
		if err != nil || flags.Flags&passwordFlag != 0 {
			return "[sensitive]", err
		}
	default:
		return "", nil
	}
	value, err := f.parser.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.handle, Annotation: field})
	if err != nil {
		return "", err
	}
	return value.FormFieldValue, nil
}

// chosenIn gives the labels of the chosen options, since a field's value may be a code.
func (f form) chosenIn(field references.FPDF_ANNOTATION) (labels []string) {
	options, err := f.parser.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: f.handle, Annotation: field})
	for index := 0; err == nil && index < options.OptionCount; index++ {
		state, err := f.parser.FPDFAnnot_IsOptionSelected(&requests.FPDFAnnot_IsOptionSelected{FormHandle: f.handle, Annotation: field, Index: index})
		if err != nil || !state.IsOptionSelected {
			continue
		}
		if label, err := f.parser.FPDFAnnot_GetOptionLabel(&requests.FPDFAnnot_GetOptionLabel{FormHandle: f.handle, Annotation: field, Index: index}); err == nil {
			labels = append(labels, label.OptionLabel)
		}
	}
	return labels
}
