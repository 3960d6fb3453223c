// Package redact takes secrets out of text. Every string of every reply passes
// through it, so it is one linear scan that allocates only to replace something.
// assets/src/secrets/redact.js has the same rules and reads the same table of
// shapes; testdata/cases.json tests both.
package redact

import (
	"strings"
	"unicode/utf8"
)

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// Text redacts what is a secret wherever it appears: the secret parameters and
// userinfo of URLs, Bearer credentials, JWTs, well-known kinds of key and card numbers.
func Text(text string) string {
	s := scanner{text: text}
	return s.run()
}

// Body is Text for data rather than prose. It also redacts the values of secret
// keys in JSON at any depth, forms, multipart parts, headers and markup. If the
// text was cut, its end is taken for the start of whatever secret it resembles.
func Body(text string, cut bool) string {
	s := scanner{text: text, body: true, cut: cut}
	return s.run()
}

// Finds reports whether text holds something that Text takes for a secret.
func Finds(text string) bool { return Text(text) != text }

// Clip cuts redacted text to limit characters, and leaves no part of a marker.
func Clip(text string, limit int) string {
	end := 0
	for ; limit > 0 && end < len(text); limit-- {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	if open := strings.LastIndexByte(text[:end], '['); open >= 0 && open+len(Marker) > end && strings.HasPrefix(text[open:], Marker) {
		end = open
	}
	return text[:end]
}

type scanner struct {
	text      string
	body, cut bool
	names     []string // of more secret parameters, as an address writes them

	out    strings.Builder
	copied int // text before this is in out

	word     word
	header   int  // where the value of the last Authorization header may start
	named    bool // the open tag or object has a secret's name, so its value is one
	noJWT    int  // no JWT starts before this, which keeps the scan linear
	noKey    int  // nor any key of a known kind
	noField  int  // nor any field
	cardEnd  int  // where the last card number ended
	replaced bool
}

// word is what has been seen since the last white space.
type word struct {
	start                         int
	address                       bool // it looks like a URL, where ; parts parameters
	paren, bracket, brace, quoted bool // something is open whose end also ends a URL
}

func (s *scanner) run() string {
	var previous byte
	for at := 0; at < len(s.text); {
		u := unit{char: s.text[at], end: at + 1}
		if isAlphanumeric(u.char) && isAlphanumeric(previous) && u.char != 'e' {
			at++
			continue
		}
		u = s.unitAt(at)
		if end := s.match(at, u, previous); end > at {
			at, previous = end, ']'
		} else {
			at, previous = u.end, u.char
		}
	}
	if !s.replaced {
		return s.text
	}
	s.out.WriteString(s.text[s.copied:])
	return s.out.String()
}

// match applies the rule that starts here, and returns where it ended, or 0.
func (s *scanner) match(at int, u unit, previous byte) int {
	if isAlphanumeric(u.char) || u.char == '_' {
		if isDigit(s.text[at]) && !isAlphanumeric(previous) {
			if end := s.card(at); end > 0 {
				return end
			}
		}
		if s.body && at >= s.noField {
			if end := s.field(at, previous); end > 0 {
				return end
			}
		}
		return s.credential(at, !isAlphanumeric(previous))
	}
	switch u.char {
	case ' ', '\t', '\n', '\r':
		if u.depth == 0 {
			s.word = word{start: u.end}
		}
	case '?', '&', '#':
		s.word.address = true
		return s.parameter(u.end, 0)
	case ';':
		if s.word.address {
			return s.parameter(u.end, 0)
		}
	case '=':
		return s.parameter(u.end, u.depth+1) // state=token%3D…
	case '/':
		s.word.address = true
		return s.userinfo(u, previous)
	case '"':
		if u.depth > 0 {
			return s.encodedMember(u)
		}
	case '-':
		return s.privateKey(at)
	case '[':
		if strings.HasPrefix(s.text[at:], Marker) {
			return at + len(Marker)
		}
		s.word.bracket = s.word.bracket || u.depth == 0
	case '(':
		s.word.paren = s.word.paren || u.depth == 0
	case '{':
		s.word.brace = s.word.brace || u.depth == 0
	case '\'':
		s.word.quoted = s.word.quoted || u.depth == 0
	case '>', '}':
		s.named = false
	}
	return 0
}

// replace puts pieces in the place of text[start:end], and returns end.
func (s *scanner) replace(start, end int, pieces ...string) int {
	if len(pieces) == 1 && s.text[start:end] == pieces[0] {
		return end
	}
	if !s.replaced {
		s.replaced = true
		s.out.Grow(len(s.text) + len(Marker))
	}
	s.out.WriteString(s.text[s.copied:start])
	for _, piece := range pieces {
		s.out.WriteString(piece)
	}
	s.copied = end
	return end
}

// hide replaces text[start:end] with the marker, unless there is nothing to hide.
func (s *scanner) hide(start, end int) int {
	if end <= start {
		return 0
	}
	return s.replace(start, end, Marker)
}

// cutAt reports whether the text was cut at this offset.
func (s *scanner) cutAt(offset int) bool { return s.cut && offset == len(s.text) }
