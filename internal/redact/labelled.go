package redact

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var labelledValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|account|secret|private)[ _-]?key)["']?(=|[ \t]*[:=][ \t]*)["']?([^\s;"']+)`)
})

// Labelled redacts the value after a secret's name in a file's text, of which the page scripts see
// only the start. After a colon it must have a digit, since prose says "Password: required".
func Labelled(text string) string {
	text = withoutSecretColumns(text)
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

var secretColumn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\w ]{0,20}(pass(word|phrase)|secret|token|(api|access|secret|private)[ _]?key)$`)
})

// withoutSecretColumns redacts the columns of a CSV file that their header marks, as in an export of passwords.
func withoutSecretColumns(text string) string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.LazyQuotes = true
	header, err := reader.Read()
	if err != nil || len(header) < 2 || !slices.ContainsFunc(header, secretColumn().MatchString) {
		return text
	}
	rows, err := reader.ReadAll()
	if err != nil {
		return text
	}
	for column, title := range header {
		if !secretColumn().MatchString(title) {
			continue
		}
		for _, row := range rows {
			if row[column] != "" {
				row[column] = Marker
			}
		}
	}
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(append([][]string{header}, rows...))
	return out.String()
}
