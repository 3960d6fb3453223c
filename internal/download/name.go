package download

import (
	"cmp"
	"mime"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
)

const (
	// maxNameBytes leaves room, under the usual 255, for a temporary file's suffix.
	maxNameBytes      = 200
	maxExtensionBytes = 20
)

// Name is the site's name for a file, made safe. As in a browser, the
// Content-Disposition header comes first, then a link's download attribute,
// then the address.
func Name(disposition, suggested, address, contentType string) string {
	var inAddress string
	if parsed, err := url.Parse(address); err == nil && strings.HasPrefix(parsed.Scheme, "http") {
		inAddress = parsed.Path
	}
	inHeader := nameInHeader(disposition)
	if strings.ContainsRune(inHeader, utf8.RuneError) && suggested != "" {
		inHeader = "" // WebKitGTK loses the bytes of a header that is not in UTF-8
	}
	name := cmp.Or(SafeName(inHeader), SafeName(suggested))
	if name != "" && path.Ext(name) != "" {
		return name
	}
	if name = cmp.Or(name, SafeName(inAddress), "download"); path.Ext(name) == "" {
		name += usualExtension(contentType)
	}
	return name
}

// decodeHeader undoes a script's seeing each byte of a header as one character. Servers send UTF-8, or their pages' charset.
func decodeHeader(header, pageCharset string) string {
	raw, err := charmap.ISO8859_1.NewEncoder().String(header)
	if err != nil {
		return header
	} else if utf8.ValidString(raw) {
		return raw
	}
	if encoding, name := charset.Lookup(pageCharset); encoding != nil && !strings.HasPrefix(name, "utf-") {
		header, _ = encoding.NewDecoder().String(raw)
	}
	return header
}

func nameInHeader(header string) string {
	_, parameters, _ := mime.ParseMediaType(header)
	name := parameters["filename"]
	// Browsers also take a name with spaces and no quotes.
	if loose := regexp.MustCompile(`(?i)filename\s*=\s*"?([^";]+)`).FindStringSubmatch(header); name == "" && loose != nil {
		name = loose[1]
	}
	if decoded, err := url.PathUnescape(name); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return name
}

// usualExtension does not ask the system, which lists several in no useful order.
func usualExtension(contentType string) string {
	switch kind := MediaType(contentType); kind {
	case "text/plain":
		return ".txt"
	case "application/pdf", "application/zip", "application/json", "application/xml", "text/xml", "text/csv", "text/html",
		"image/png", "image/jpeg", "image/gif":
		return "." + path.Base(kind)
	}
	return ""
}

// MediaType is a Content-Type without its parameters.
func MediaType(contentType string) string {
	kind, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(kind))
}

// SafeName keeps a name from leaving its folder, hiding, posing as a flag, or
// disguising its extension. It is "" if nothing is left.
func SafeName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r):
			return -1
		case strings.ContainsRune(":*?\"<>|$`", r), r == utf8.RuneError:
			return '_'
		}
		return r
	}, name)
	name = strings.TrimLeft(name, ". -~")
	if extension := path.Ext(name); len(name) > maxNameBytes {
		if len(extension) > maxExtensionBytes {
			extension = ""
		}
		name = strings.ToValidUTF8(name[:maxNameBytes-len(extension)], "") + extension
	}
	return strings.TrimRight(name, ". ")
}
