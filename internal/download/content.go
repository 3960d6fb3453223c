package download

import (
	"bytes"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// SniffBytes is how much of a file's start IsPage and AsksToSignIn want.
const SniffBytes = 1 << 20

// IsPage reports whether an answer is a web page. Servers often leave that
// type on an export, so it must also start as markup does.
func IsPage(contentType string, start []byte) bool {
	switch MediaType(contentType) {
	case "text/html", "application/xhtml+xml":
		return bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("<"))
	case "":
		return MediaType(http.DetectContentType(start)) == "text/html"
	}
	return false
}

// AsksToSignIn judges a page by its fields, or by its address if its script draws them.
func AsksToSignIn(address string, page []byte) bool {
	signIn := regexp.MustCompile(`(?i)(^|[^a-z])(log[-_]?[io]n|sign[-_]?[io]n|sso|saml2?|o?auth2?|authori[sz]e|authenticate)([^a-z]|$)`)
	if parsed, err := url.Parse(address); err == nil && signIn.MatchString(parsed.Host+parsed.Path) {
		return true
	}
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type != html.TextToken && token.Data == "input" {
			for _, attribute := range token.Attr {
				switch attribute.Key + "=" + strings.ToLower(attribute.Val) {
				case "type=password", "autocomplete=username", "autocomplete=one-time-code":
					return true
				}
			}
		}
	}
	return false
}
