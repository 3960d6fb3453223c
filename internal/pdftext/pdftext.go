// Package pdftext reads the text of a PDF, with a table's rows on their lines.
//
// The parser is PDFium, compiled to WebAssembly. It runs without cgo, sees no
// files, and is bounded in memory and time, since a PDF comes from a site.
package pdftext

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"safari/internal/fault"
)

const (
	// MaxPages bounds a PDF that is read as text.
	MaxPages = 2000
	// maxInterpretedPages is where compiling PDFium, which takes seconds, starts to pay.
	maxInterpretedPages = 30
	// memoryPages is PDFium's memory: 512 MiB, in WebAssembly's pages.
	memoryPages = 8192
	// lineEndHyphen is what PDFium gives for a hyphen at the end of a line.
	lineEndHyphen = 2
)

var errWorthCompiling = errors.New("too many pages for the interpreter")

// IsPDF goes by the header, which readers look for in the first kilobyte.
func IsPDF(data []byte) bool { return bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) }

// Pages returns the text of each page. A page without text, such as a scan, is "".
func Pages(ctx context.Context, data []byte) ([]string, error) {
	pages, err := read(ctx, wazero.NewRuntimeConfigInterpreter(), data, maxInterpretedPages)
	if errors.Is(err, errWorthCompiling) {
		pages, err = read(ctx, wazero.NewRuntimeConfig(), data, MaxPages)
	}
	switch {
	case err == nil, fault.Is(err, fault.TooLarge, fault.Unsupported):
		return pages, err
	case ctx.Err() != nil:
		return nil, fault.From(ctx.Err())
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return nil, fault.New(fault.Unsupported, "the PDF is locked with a password").
			Then("save it with `safari download`, and ask the user to open it")
	}
	return nil, fault.New(fault.Unsupported, "the PDF is damaged, or too complex to read").
		Then("save it with `safari download`, and open it in a PDF reader")
}

func read(ctx context.Context, runtime wazero.RuntimeConfig, data []byte, pageLimit int) ([]string, error) {
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: runtime.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(memoryPages).WithCloseOnContextDone(true),
	})
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	parser, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	defer parser.Close()
	opened, err := parser.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return nil, err
	}
	count, err := parser.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	switch {
	case err != nil:
		return nil, err
	case count.PageCount > MaxPages:
		return nil, fault.New(fault.TooLarge, "the PDF has %d pages, over the limit of %d", count.PageCount, MaxPages).
			Then("save it with `safari download`")
	case count.PageCount > pageLimit:
		return nil, errWorthCompiling
	}
	return readPages(parser, opened.Document, count.PageCount)
}

func readPages(parser pdfium.Pdfium, document references.FPDF_DOCUMENT, count int) ([]string, error) {
	// Such a form is drawn from XML, and its pages only ask for another reader.
	if kind, err := parser.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: document}); err == nil && kind.FormType == enums.FPDF_FORMTYPE_XFA_FULL {
		return nil, fault.New(fault.Unsupported, "the PDF is an XFA form, whose content cannot be read here").
			Then("save it with `safari download`, and ask the user to open it in Adobe Reader")
	}
	filled, err := openForm(parser, document)
	if err != nil {
		return nil, err
	}
	defer filled.close()
	pages := make([]string, count)
	for index := range pages {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: document, Index: index}}
		words, err := wordsOn(parser, page)
		if err != nil {
			return nil, err
		}
		entries, err := filled.entriesOn(page, usualTurns(words))
		if err != nil {
			return nil, err
		}
		pages[index] = layOut(append(words, entries...))
	}
	return pages, nil
}

// wordsOn returns a page's words in the order in which it draws them. PDFium
// puts a space wherever the page leaves a gap.
func wordsOn(parser pdfium.Pdfium, page requests.Page) ([]phrase, error) {
	loaded, err := parser.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	text := loaded.TextPage
	defer func() { _, _ = parser.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text}) }()
	chars, err := parser.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})
	if err != nil {
		return nil, err
	}
	var words []phrase
	var units []uint16
	for index := range chars.Count {
		char, err := parser.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: index})
		if err != nil {
			return nil, err
		}
		end := index + 1
		switch letter := rune(char.Unicode); {
		case unicode.IsSpace(letter):
			end = index
		case letter == lineEndHyphen:
			units = append(units, '-')
		default:
			if unicode.IsControl(letter) {
				letter = unicode.ReplacementChar
			}
			if units = append(units, uint16(letter)); end < chars.Count {
				continue
			}
		}
		if len(units) > 0 {
			word, err := placeWord(parser, text, end-len(units), end-1)
			if err != nil {
				return nil, err
			}
			word.text, units = string(utf16.Decode(units)), units[:0]
			words = append(words, word)
		}
	}
	return words, nil
}

// placeWord measures a word by its first and last characters, turned upright.
func placeWord(parser pdfium.Pdfium, text references.FPDF_TEXTPAGE, first, last int) (phrase, error) {
	angle, err := parser.FPDFText_GetCharAngle(&requests.FPDFText_GetCharAngle{TextPage: text, Index: first})
	if err != nil {
		return phrase{}, err
	}
	word := phrase{turns: int(math.Round(float64(angle.CharAngle)/(math.Pi/2))) % 4, left: math.Inf(1), right: math.Inf(-1)}
	for _, index := range []int{last, first} {
		box, err := parser.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: index})
		if err != nil {
			return phrase{}, err
		}
		left, right, bottom, top := upright(box.Rect, word.turns)
		word.left, word.right = min(word.left, left), max(word.right, right)
		word.middle, word.height = (top+bottom)/2, top-bottom
	}
	return word, nil
}

func upright(box structs.FPDF_FS_RECTF, turns int) (left, right, bottom, top float64) {
	left, right = float64(min(box.Left, box.Right)), float64(max(box.Left, box.Right))
	bottom, top = float64(min(box.Bottom, box.Top)), float64(max(box.Bottom, box.Top))
	for range turns {
		left, right, bottom, top = -top, -bottom, left, right
	}
	return left, right, bottom, top
}

func usualTurns(words []phrase) int {
	counts := make([]int, 4)
	for _, word := range words {
		counts[word.turns]++
	}
	return slices.Index(counts, slices.Max(counts))
}
