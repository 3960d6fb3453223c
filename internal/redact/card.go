package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	shortestCard, longestCard = 14, 19
	// A cut number of this many digits may be the start of a card's.
	shortestCutCard = 8
	// How far before a number its label may start.
	labelReach = 60
)

var (
	beforeOtherNumber = sync.OnceValue(func() *regexp.Regexp { return endingIn(shapes().BeforeOtherNumbers) })
	// Groups may go on from an IBAN's or a tracking code's.
	beforeOtherGroups = sync.OnceValue(func() *regexp.Regexp { return endingIn(shapes().BeforeOtherGroups) })
)

func endingIn(patterns []string) *regexp.Regexp {
	return regexp.MustCompile("(?i)(?:" + strings.Join(patterns, "|") + ")$")
}

func isIssued(digits []byte) bool {
	for _, issuers := range shapes().CardIssuers {
		if prefix := int(digits[0]-'0')*10 + int(digits[1]-'0'); prefix >= issuers[0] && prefix <= issuers[1] && slices.Contains(issuers[2:], len(digits)) {
			return true
		}
	}
	return false
}

// card redacts a payment card's number, whole or in the groups that are printed on cards.
func (s *scanner) card(at int) int {
	if s.text[at] < '2' || s.text[at] > '6' || s.continuesName(at-1, at-2) && !s.endsCardName(at-1) || at > 0 && s.text[at-1] == '/' {
		return 0
	}
	var buffer [longestCard]byte
	digits := buffer[:0]
	for start := at; ; {
		end := s.span(start, isDigit)
		size, had := end-start, len(digits)
		isGroup := had == 0 || size == 4 && had%4 == 0 || had == 4 && size == 6 || had == 10 && size <= 5 || had == 16 && size == 3
		if size == 0 || had+size > longestCard {
			return 0
		}
		digits = append(digits, s.text[start:end]...)
		if s.cutAt(end) && len(digits) >= shortestCutCard {
			return s.hide(at, end)
		}
		if !isGroup {
			return 0
		}
		if s.isCard(digits, at, end) {
			s.cardEnd = end
			return s.hide(at, end)
		}
		if start = s.afterCardGap(end); start == end || had == 0 && size != 4 {
			return 0
		}
	}
}

func (s *scanner) endsCardName(end int) bool {
	return slices.ContainsFunc(shapes().CardNames, func(name string) bool {
		return strings.EqualFold(s.text[max(end-len(name), 0):end], name)
	})
}

func (s *scanner) afterCardGap(at int) int {
	for _, gap := range [...]string{" - ", "  ", " ", "-", "–", "+", ".", "/", "%20", "\u00a0"} {
		if strings.HasPrefix(s.text[at:], gap) {
			return at + len(gap)
		}
	}
	return at
}

// continuesName reports whether the sign beside a number joins it to what is beyond, as in 0.4 or ORD-4.
func (s *scanner) continuesName(sign, beyond int) bool {
	if min(sign, beyond) < 0 || max(sign, beyond) >= len(s.text) {
		return false
	}
	return s.text[sign] == '.' && isDigit(s.text[beyond]) || isOneOf(s.text[sign], "-_") && isAlphanumeric(s.text[beyond])
}

// isCard asks for an issuer's prefix and length, and the Luhn check digit (ISO/IEC 7812-1).
func (s *scanner) isCard(digits []byte, start, end int) bool {
	if len(digits) < shortestCard || s.span(end, isAlphanumeric) > end || s.continuesName(end, end+1) {
		return false
	}
	sum := 0
	for i := range digits {
		weighted := int(digits[len(digits)-1-i]-'0') * (1 + i%2)
		sum += weighted/10 + weighted%10
	}
	if sum%10 != 0 {
		return false
	}
	before, isGrouped := s.text[max(s.cardEnd, start-labelReach):start], end-start > len(digits)
	return isIssued(digits) && !beforeOtherNumber().MatchString(before) && (!isGrouped || !beforeOtherGroups().MatchString(before))
}
