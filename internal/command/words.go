package command

import (
	"strings"

	"safari/internal/fault"
)

// SplitWords reads one line as a shell would, but expands nothing, and takes
// #id for a selector. A quote ends on its own line, so that a stray apostrophe
// cannot swallow the commands after it.
func SplitWords(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote byte
	inWord := false
	for i := 0; i < len(line); i++ {
		char, last := line[i], i+1 == len(line)
		switch {
		case quote != 0 && char == quote:
			quote = 0
		case char == '\\' && quote == 0 && last:
			return nil, fault.New(fault.Usage, "the line ends in a backslash").Then("keep each command on one line")
		case char == '\\' && (quote == 0 || quote == '"' && !last && strings.IndexByte("\"\\$`", line[i+1]) >= 0):
			i++
			word.WriteByte(line[i])
			inWord = true
		case quote != 0:
			word.WriteByte(char)
		case char == '\'' || char == '"':
			quote, inWord = char, true
		case char == ' ' || char == '\t':
			if inWord {
				words, inWord = append(words, word.String()), false
				word.Reset()
			}
		case char == '#' && !inWord && (words == nil || last || line[i+1] == ' ' || line[i+1] == '\t'):
			return words, nil
		default:
			word.WriteByte(char)
			inWord = true
		}
	}
	if quote != 0 {
		return nil, fault.New(fault.Usage, "a %c is not closed", quote).Then("close it on the same line; for text with line breaks, give the batch as JSON")
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, nil
}

// Quote makes text one word for sh, bash, zsh and fish alike. Within single quotes, fish reads a backslash.
func Quote(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") == "" {
		return text
	}
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
}
