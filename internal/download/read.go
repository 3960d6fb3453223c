package download

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"safari/internal/fault"
	"safari/internal/pdftext"
	"safari/internal/redact"
	"safari/internal/reply"
	"safari/internal/timing"
)

const (
	// maxReadBytes bounds a file that is read as text, since it is held in memory.
	maxReadBytes = 64 << 20
	// maxShownToPage is 16 replies of the usual size, and fits in one script.
	maxShownToPage = 256 << 10
	nameEncoding   = "add --encoding NAME, such as windows-1252, shift_jis or gbk"
)

// Encoding is the caller's name for a text file's charset, or "".
type Encoding string

// Set parses an argument.
func (e *Encoding) Set(text string) error {
	known, name := charset.Lookup(text)
	if known == nil || name == "replacement" {
		return fault.New(fault.Usage, "%.40q is not an encoding that browsers know", text).Then("give one such as utf-8, windows-1252, shift_jis or gbk")
	}
	*e = Encoding(name)
	return nil
}

// ReadFlags have `send` give the text of the file that it leads to.
func (e Encoding) ReadFlags() string {
	if e == "" {
		return "--read"
	}
	return "--read --encoding " + string(e)
}

// Read gives the text of a PDF or a text file, and keeps no file.
func (d *Download) Read(source Source, encoding Encoding) (*reply.Reply, error) {
	file, err := d.Fetch(source)
	if err != nil {
		return nil, err
	}
	out, err := d.read(file, encoding)
	if err != nil && d.released {
		err = fault.From(err).Then("the held write has gone out; if it is safe to ask again, %s", fault.From(err).Next)
	}
	return out, d.failure(err)
}

// ReadShown is Read for the file that the tab shows.
func (d *Download) ReadShown(encoding Encoding) (*reply.Reply, error) {
	file, err := d.askShown(d.tab)
	if err != nil {
		return nil, d.failure(err)
	}
	return d.read(file, encoding)
}

// ShowsRight reports whether the text that the tab shows of a file is sure to be what ReadShown would give.
// Where nothing declares a charset, a browser falls back on a legacy one, even for UTF-8.
func (d *Download) ShowsRight(text string) bool {
	if utf8.RuneCountInString(text) == len(text) {
		return true
	}
	state, err := d.tab.Page().FileState(d.ctx)
	return err == nil && strings.EqualFold(state.Charset, "utf-8") && !strings.ContainsRune(text, utf8.RuneError)
}

func (d *Download) read(file *File, encoding Encoding) (out *reply.Reply, err error) {
	tooLarge := fault.New(fault.TooLarge, "the file is over the limit of %d MiB for reading", maxReadBytes>>20).Then("save it with `safari download`")
	if file.IsPage {
		return nil, gaveAPage("to read the page, open it and run `safari read`")
	} else if file.Size > maxReadBytes {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, maxReadBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxReadBytes {
		return nil, tooLarge
	}
	out = reply.New().Set("name", file.Name).Set("content_type", MediaType(file.ContentType))
	var text string
	if pdftext.IsPDF(data) {
		text, err = d.textOfPDF(data, out)
	} else if text, err = Text(data, file.ContentType, encoding); strings.ContainsRune(text, utf8.RuneError) {
		d.Warn("some characters could not be decoded; if the file's charset is another, %s", nameEncoding)
	}
	if err != nil {
		return nil, err
	}
	if text, err = d.withoutSecrets(text); err != nil {
		return nil, err
	}
	file.read = true
	return out.Content("text", text), nil
}

// withoutSecrets shows the page the start of the text, since it knows more labels, and what was entered on the site.
func (d *Download) withoutSecrets(text string) (string, error) {
	text = redact.Labelled(text)
	end := reply.PageEnd(text, maxShownToPage)
	start, err := d.tab.Page().WithoutSecrets(d.ctx, text[:end])
	return start + text[end:], err
}

func (d *Download) textOfPDF(data []byte, out *reply.Reply) (string, error) {
	ctx, cancel := context.WithTimeout(d.ctx, max(d.Wait, timing.PDFText))
	defer cancel()
	pages, err := pdftext.Pages(ctx, data)
	if err != nil {
		return "", err
	}
	blank := 0
	for i, text := range pages {
		if text == "" {
			blank, text = blank+1, "(no text)"
		}
		if pages[i] = text; len(pages) > 1 {
			pages[i] = fmt.Sprintf("--- page %d ---\n%s", i+1, text)
		}
	}
	if blank == len(pages) {
		return "", fault.New(fault.Unsupported, "the PDF has no text; it may be scanned").Then("save it with `safari download`, and look at its pages as pictures")
	} else if blank > 0 {
		d.Warn("%d of the PDF's %d pages have no text; they may be scanned", blank, len(pages))
	}
	out.Set("pdf_pages", len(pages))
	return strings.Join(pages, "\n\n"), nil
}

// Text decodes a text file by its byte order mark, the caller's encoding or the server's. With none, it must be UTF-8.
func Text(data []byte, contentType string, named Encoding) (string, error) {
	if named != "" {
		contentType = "text/plain; charset=" + string(named)
	}
	encoding, name, isDeclared := charset.DetermineEncoding(data, contentType)
	if sniffed := MediaType(http.DetectContentType(data)); !strings.HasPrefix(sniffed, "text/") && !strings.HasPrefix(name, "utf-16") {
		return "", fault.New(fault.Unsupported, "the file is neither a PDF nor text; it looks like %s", sniffed).Then("save it with `safari download`")
	}
	if isDeclared {
		data, _ = encoding.NewDecoder().Bytes(data) // it writes U+FFFD for what it cannot read
	} else if !utf8.Valid(data) {
		return "", fault.New(fault.Usage, "the file is not in UTF-8, and nothing declares its charset").Then(nameEncoding)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff")), nil
}
