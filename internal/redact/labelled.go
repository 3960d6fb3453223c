package redact

import (
	"regexp"
	"strings"
	"sync"
)

var labelledValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|account|secret|private)[ _-]?key)["']?(=|[ \t]*[:=][ \t]*)["']?([^\s;"']+)`)
})

// Labelled redacts the value after a secret's name in a file's text, which no page script has
// seen. After a colon it must have a digit, since prose says "Password: required".
func Labelled(text string) string {
	s := scanner{text: text}
	for _, at := range labelledValue().FindAllStringSubmatchIndex(text, -1) {
		sign, value := text[at[2]:at[3]], text[at[4]:at[5]]
		isPlaceholder := strings.ContainsAny(value[:1], "${<=") || strings.ContainsAny(value, "([") && !strings.ContainsAny(value, "0123456789")
		if !isPlaceholder && (sign == "=" || len(value) >= shortestToken && strings.ContainsAny(value, "0123456789")) {
			s.hide(at[4], at[5])
		}
	}
	return s.out.String() + text[s.copied:]
}
