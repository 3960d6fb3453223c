package recorder

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"safari/internal/memory"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/reply"
)

// A page repeats what was typed, as in the link that a search finds. A step that names such a
// text gets the parameter's slot in its place. Shorter texts recur by chance, and longer ones name nothing.
const minEcho, maxEcho = 3, 200

// Start begins a recording at a page.
func Start(name, address string) (memory.Recording, bool) {
	app, _ := site.ParseApp(address)
	w := &writer{Recording: &memory.Recording{Name: name, App: app, Salt: rand.Text()}}
	w.Steps = []profile.Recorded{{Action: profile.Navigate, Subject: w.address(address)}}
	return *w.Recording, w.Steps[0].Subject != ""
}

func (w *writer) hash(text string) string {
	sum := sha256.Sum256([]byte(w.Salt + strings.ToLower(text)))
	return fmt.Sprintf("%x", sum[:3])
}

func (w *writer) noteTyped(param, text string) {
	text = reply.Squash(text)
	if length := len([]rune(text)); length >= minEcho && length <= maxEcho && !memory.HoldsSecret(text) {
		w.Typed = append(w.Typed, memory.Typed{Param: param, Length: length, Hash: w.hash(text)})
		if slug := slugOf(text); strings.Contains(slug, "-") {
			w.Slugs = append(w.Slugs, memory.Typed{Param: param, Length: len(slug), Hash: w.hash(slug)})
		}
	}
}

// isSecret also knows one that a reply has redacted already.
func isSecret(text string) bool {
	return memory.HoldsSecret(text) || strings.Contains(text, redact.Marker)
}

func slugOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

// holdsSlug reports whether an address has a typed text in a form that no slot can give.
func (w *writer) holdsSlug(address string) bool {
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	text := slugOf(address)
	return slices.ContainsFunc(w.Slugs, func(slug memory.Typed) bool {
		for at := 0; at+slug.Length <= len(text); at++ {
			if (at == 0 || text[at-1] == '-') && w.hash(text[at:at+slug.Length]) == slug.Hash {
				return true
			}
		}
		return false
	})
}

// paramFor returns the parameter whose text this is, or "".
func (w *writer) paramFor(text string) string {
	for _, typed := range w.Typed {
		if typed.Length == len([]rune(text)) && typed.Hash == w.hash(text) {
			return typed.Param
		}
	}
	return ""
}

// withSlots replaces the typed texts that stand as whole words.
func (w *writer) withSlots(text string) string {
	letters := []rune(text)
	isInWord := func(at int) bool {
		isPart := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Digit) }
		return at > 0 && at < len(letters) && isPart(letters[at-1]) && isPart(letters[at])
	}
	longestFirst := slices.SortedStableFunc(slices.Values(w.Typed), func(a, b memory.Typed) int { return b.Length - a.Length })
	var out strings.Builder
	for at := 0; at < len(letters); {
		found := slices.IndexFunc(longestFirst, func(typed memory.Typed) bool {
			end := at + typed.Length
			return end <= len(letters) && !isInWord(at) && !isInWord(end) && w.hash(string(letters[at:end])) == typed.Hash
		})
		if found < 0 {
			out.WriteRune(letters[at])
			at++
		} else {
			out.WriteString("{" + longestFirst[found].Param + "}")
			at += longestFirst[found].Length
		}
	}
	return out.String()
}

// selectorWithSlots leaves alone a field's label and a button's whole name, which are the site's own words.
func (w *writer) selectorWithSlots(selector, role string) string {
	rewritten := profile.MapTexts(selector, func(step page.Step) string {
		isField := step.Engine == "label" || step.Engine == "placeholder" || slices.Contains([]string{"textbox", "searchbox", "combobox"}, step.Value)
		if isButton := step.Value == "button" || step.Engine == "text" && role == "button"; isField || isButton && w.paramFor(step.Text.Value) != "" {
			return step.Text.Value
		}
		return w.withSlots(step.Text.Value)
	})
	if rewritten != selector {
		w.warn("the target names what was typed, so the recipe has it as %s", rewritten)
	}
	return rewritten
}

// address writes an address of the site as a recipe has it, without the parameters that hold secrets. It is "" if it cannot.
func (w *writer) address(address string) string {
	authority, path, rest := site.Split(address)
	if app, err := site.ParseApp(address); !strings.HasPrefix(address, "/") && (err != nil || app.Host != w.App.Host) || strings.HasPrefix(address, "//") {
		return ""
	} else if authority != "" && app != w.App {
		path = address[:strings.Index(address, authority)] + authority + path
	}
	slot := func(part string, unescape func(string) (string, error)) string {
		if text, err := unescape(part); err == nil && w.paramFor(text) != "" {
			return "{" + w.paramFor(text) + "}"
		}
		return strings.NewReplacer("{", "%7B", "}", "%7D", " ", "%20", "<", "%3C", ">", "%3E").Replace(part)
	}
	inPath := func(path string) string {
		segments := strings.Split(path, "/")
		for i, segment := range segments {
			segments[i] = slot(segment, url.PathUnescape)
		}
		return strings.Join(segments, "/")
	}
	query, fragment, hasFragment := strings.Cut(strings.TrimPrefix(rest, "?"), "#")
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, hasValue := strings.Cut(pair, "="); hasValue && !isSecret("https://"+string(w.App.Host)+"/?"+pair) {
			pairs = append(pairs, slot(name, func(string) (string, error) { return "", nil })+"="+slot(value, url.QueryUnescape))
		} else if !hasValue && pair != "" && !isSecret(pair) {
			pairs = append(pairs, slot(pair, url.QueryUnescape))
		}
	}
	written := strings.TrimSuffix(inPath(path)+"?"+strings.Join(pairs, "&"), "?")
	if hasFragment && fragment != "" && !isSecret("https://"+string(w.App.Host)+"/#"+fragment) {
		written += "#" + inPath(fragment)
	}
	if isSecret(written) {
		return ""
	}
	return written
}

// lastingPath is the start of a path that names no record, or "" if that says nothing.
func (w *writer) lastingPath(address string) string {
	if host, err := site.ParseHost(address); err != nil || host != w.App.Host {
		return ""
	}
	_, path, _ := site.Split(address)
	segments := strings.Split(strings.TrimSuffix(path, "/"), "/")
	end := slices.IndexFunc(segments, func(segment string) bool {
		return w.withSlots(segment) != segment || strings.ContainsFunc(segment, func(r rune) bool { return !unicode.IsLetter(r) && r != '.' && r != '_' })
	})
	if end < 0 && len(segments) == 2 {
		return strings.Join(segments, "/")
	} else if end < 0 {
		end = len(segments) - 1 // the last of several may be a record's name
	}
	if end < 2 {
		return ""
	}
	return strings.Join(segments[:end], "/") + "/"
}
