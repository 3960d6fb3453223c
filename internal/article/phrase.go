package article

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxLinkText is the most text of a link around blocks that goes on one line.
const maxLinkText = 120

// strike stands around each piece of text that the page has struck out.
const strike = "~~"

// phrase writes an element within a line. Bold and italics are left out: they
// cost tokens and seldom change the sense.
func (w *writer) phrase(node *html.Node) {
	switch {
	case is(node, atom.Img):
		w.image(node)
	case is(node, atom.A) && attr(node, "anchor") != "" && isPermalink(node):
	case is(node, atom.Sup) && w.endsInWord() && first(node, tagged(atom.A)) == nil && strings.Trim(plainLine(node), "0123456789-−") == "":
		w.wrap(node, w.format, func(text string) string { return "^" + text })
	case is(node, atom.Rt):
		w.wrap(node, w.format, func(text string) string { return " (" + text + ")" })
	case is(node, atom.Iframe) && (w.format == Markdown || isSealedContent(node)):
		w.sealed(node)
	case w.format == Text:
		w.children(node)
	case is(node, atom.A) && attr(node, "href") != "" && !w.inLink:
		w.link(node, attr(node, "href"))
	case is(node, atom.Code, atom.Kbd, atom.Samp) && first(node, isStructure) == nil:
		w.wrap(node, Text, codeSpan)
	default:
		w.children(node)
	}
}

// sealed writes the sign of content that cannot be entered.
func (w *writer) sealed(node *html.Node) {
	kind := cmp.Or(attr(node, "sealed"), "frame")
	name := escapeBrackets(strings.TrimSuffix(kind+": "+attr(node, "alt"), ": "))
	if address := attr(node, "href"); strings.HasPrefix(address, "http") {
		w.addSpace()
		w.add(markdownLink(name, address))
	} else if kind != "frame" {
		w.addSpace()
		w.add("[" + name + "]")
	}
}

// isSealedContent tells a document or a component from a player or an advertisement.
func isSealedContent(node *html.Node) bool {
	return attr(node, "sealed") == "pdf" || attr(node, "sealed") == "closed component"
}

func isStructure(node *html.Node) bool { return is(node, atom.A, atom.Pre, atom.Br) }

// isPermalink reports whether a link is only a sign, such as ¶ beside a heading.
func isPermalink(link *html.Node) bool {
	text := plainLine(link)
	sign, size := utf8.DecodeRuneInString(text)
	return size == len(text) && strings.ContainsRune("¶§#🔗", sign)
}

func (w *writer) endsInWord() bool {
	last, _ := utf8.DecodeLastRune(w.line)
	return !w.space && (unicode.IsDigit(last) || unicode.IsLetter(last))
}

func (w *writer) image(image *html.Node) {
	switch alt := attr(image, "alt"); {
	case alt == "":
	case w.oneLine:
		w.text(" " + alt + " ")
	case w.format == Markdown:
		w.addSpace()
		w.add("[image: " + escapeBrackets(alt) + "]")
		w.addSpace()
	}
}

func (w *writer) link(link *html.Node, address string) {
	if !w.oneLine {
		// A link around a whole card goes on its heading or its first words.
		bearer := first(link, func(node *html.Node) bool { return isHeading(node) && sizeOf(node) > 0 })
		if bearer != nil {
			w.links[bearer] = address
		} else if sizeOf(link) > maxLinkText && first(link, func(node *html.Node) bool { return boxOf(node) == block }) != nil {
			bearer = first(link, hasWords)
			w.links[bearer] = address
		}
		if bearer != nil {
			w.children(link)
			return
		}
	}
	w.inLink = true
	w.wrap(link, w.format, func(text string) string { return markdownLink(text, address) })
	w.inLink = false
}

func (w *writer) textNode(node *html.Node) {
	if address, ok := w.links[node]; ok {
		w.add(markdownLink(escapeBrackets(strings.Join(strings.Fields(node.Data), " ")), address))
		w.addSpace()
		return
	}
	w.text(node.Data)
}

// within writes the children of node on a line of their own.
func (w *writer) within(node *html.Node, format Format, inLink bool) *writer {
	inner := &writer{format: format, oneLine: true, inLink: inLink}
	inner.children(node)
	return inner
}

// lineOf is the content of a heading or a cell.
func (w *writer) lineOf(node *html.Node) string {
	address, isLinked := w.links[node]
	text := string(w.within(node, w.format, isLinked).line)
	if isLinked {
		return markdownLink(text, address)
	}
	return text
}

func plainLine(node *html.Node) string { return (&writer{format: Text}).lineOf(node) }

// wrap puts marks around an element's words, and its spaces outside them.
func (w *writer) wrap(node *html.Node, format Format, mark func(string) string) {
	inner := w.within(node, format, w.inLink)
	if inner.leading {
		w.addSpace()
	}
	if len(inner.line) > 0 {
		w.add(mark(string(inner.line)))
	}
	if inner.space {
		w.addSpace()
	}
}

// text adds the page's own words.
func (w *writer) text(text string) {
	for text != "" {
		end := strings.IndexFunc(text, unicode.IsSpace)
		if end == 0 {
			w.addSpace()
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
			continue
		}
		if end < 0 {
			end = len(text)
		}
		word := text[:end]
		switch text = text[end:]; {
		case w.format == Text:
		case w.inLink:
			word = escapeBrackets(word)
		case word[0] == '(' && !w.space && len(w.line) > 0 && w.line[len(w.line)-1] == ']':
			word = `\` + breakLinks(word, w.format)
		default:
			word = breakLinks(word, w.format)
		}
		w.add(word)
	}
}

func (w *writer) add(text string) {
	if w.space {
		w.line = append(w.line, ' ')
	} else if bytes.HasSuffix(w.line, []byte(strike)) && strings.HasPrefix(text, strike) {
		w.line, text = w.line[:len(w.line)-len(strike)], text[len(strike):]
	}
	w.line, w.space = append(w.line, text...), false
}

func (w *writer) addSpace() {
	w.space = len(w.line) > 0
	w.leading = cmp.Or(w.leading, !w.space)
}
